// A target's code as text, with the source line that each of its lines came from.
#ifndef KC_DRIVER_REPORT_LISTING_H
#define KC_DRIVER_REPORT_LISTING_H

#include "support/text.h"
#include "support/vector.h"

typedef struct {
    const char *text;
    const char *path; // of the source, or NULL if the line came from none
    uint32_t line;
} ListingLine;

typedef VECTOR(ListingLine) Listing;

// Takes PTX, assembly, SPIR-V assembly or HLSL made with -g, and leaves out the line information itself.
Listing read_listing(Arena *arena, const Text *code);

#endif
