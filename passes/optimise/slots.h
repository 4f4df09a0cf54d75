// Cuts the local objects that are only accessed at constant offsets into slots: scalars that can live in registers.
//
// An object is cut wherever an access starts or ends, so that each access covers whole slots, even in a union.
#ifndef KC_PASSES_OPTIMISE_SLOTS_H
#define KC_PASSES_OPTIMISE_SLOTS_H

#include "passes/passes.h"

typedef struct {
    IrType type;
    const IrObject *object;
    const char *name;
    IrValueList accesses; // the loads and stores that cover it, in the order of a walk
} Slot;

// The slots that an access covers, lowest address first. `count` is 0 if it stays in memory.
typedef struct {
    uint32_t first, count;
} SlotRange;

typedef struct {
    VECTOR(Slot) slots;
    SideTable ranges;       // of SlotRange
    IrValueList addressing; // the offsets that served only those accesses
} Slots;

// `spared` has the objects that are to stay in memory in any case.
Slots find_slots(Pass *pass, const Table *spared);

#endif
