// The device's types as C types of the same layout.
//
// A struct is named after the stub, as `grid_Pixel`, so that it clashes neither with another stub's nor with the
// program's own. Its pointers are kc_pointer, since the host's may be narrower and point elsewhere.
#ifndef KC_CODEGEN_STUB_MIRROR_H
#define KC_CODEGEN_STUB_MIRROR_H

#include "codegen/stub/spelling.h"
#include "ir/interface.h"

// Start one with the arena in each table and text.
typedef struct {
    Arena *arena;
    const char *prefix;
    Names *names;
    Table mirrored;   // from each struct to its name
    Text definitions; // for the header
    Text checks;      // of the layouts, for the source file
} Mirror;

// Defines each struct that the type holds or leads to.
void mirror_type(Mirror *mirror, const HostType *type);

// Declares `name`, which may be empty, as a type that has been mirrored.
const char *mirror_declaration(const Mirror *mirror, const HostType *type, const char *name);

#endif
