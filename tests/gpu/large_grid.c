// Launches 3,762,013 blocks through a generated stub, on the API that -DAPI names.
#include <stdio.h>

#include "pixels.kc.h"

#ifndef API
#define API KC_CPU
#endif

enum { BLOCKS = 3762013 };

static unsigned image[BLOCKS];

static int fails(kc_context *context, unsigned *visit_count) {
    const kc_launch launch = {.grid = {BLOCKS, 1, 1}, .block = {1, 1, 1}};
    kc_buffer pixels;
    kc_buffer visits;
    return kc_alloc(context, sizeof image, &pixels) || kc_zero(context, pixels) ||
           kc_alloc(context, sizeof *visit_count, &visits) || kc_zero(context, visits) ||
           pixels_number(context, launch, pixels, visits) || kc_read(context, pixels, image, sizeof image) ||
           kc_read(context, visits, visit_count, sizeof *visit_count);
}

int main(void) {
    kc_context *context = NULL;
    unsigned visits = 0;
    if (kc_open(API, &context) || fails(context, &visits)) {
        fprintf(stderr, "%s\n", kc_error(context));
        kc_close(context);
        return 1;
    }
    unsigned right = 0;
    for (unsigned block = 0; block < BLOCKS; block++)
        right += image[block] == block + BLOCKS;
    printf("%u blocks ran and %u pixels are right on %s\n", visits, right, kc_device_name(context));
    kc_close(context);
    return visits != BLOCKS || right != BLOCKS;
}
