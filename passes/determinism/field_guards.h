// A pointer in a struct parameter has no length, so the runtime cannot tell whether its buffer overlaps another. It
// gives each buffer with atomics a length that stops short of the others (see runtime/fields.c), and the kernel checks
// that its accesses agree:
//
//     atomic through a field              if (it is outside that length) fail the launch
//     load or store through a field       if (it is inside a buffer that must be apart) fail the launch
#ifndef KC_PASSES_DETERMINISM_FIELD_GUARDS_H
#define KC_PASSES_DETERMINISM_FIELD_GUARDS_H

#include "passes/atomics/regions.h"
#include "passes/passes.h"

// For the pairs in the kernel's `needs.apart`, before any of the accesses is rewritten.
void guard_fields(Pass *pass, Regions *regions, const IrValueList *accesses);

#endif
