// What the files of mask_lanes share. It reads the program of one thread, and builds that of a gang beside it.
//
// Memory is touched, and divisions are done, only where the mask has at least one lane.
#ifndef KC_PASSES_GANGS_MASKER_H
#define KC_PASSES_GANGS_MASKER_H

#include "passes/gangs/gangs.h"
#include "passes/gangs/lanes.h"

// What a value becomes. Its shape says which of these it has.
typedef struct {
    IrValue *first;  // the value in lane 0, unless it has no shape
    IrValue *vector; // the value in all lanes, unless the shape is exact
    IrValue *holds;  // whether a likely shape does
} Copies;

typedef struct {
    IrBuilder b;
    Shapes shapes;
    SideTable copies, notes, uses, records;
    IrValue *mask;      // the lanes that are at the cursor
    IrVariable members; // the lanes that have not left the gang, in a kernel that forks or fails
    bool has_warps;
} Masker;

// mask_values.c

static inline Copies *copies_of(Masker *m, const IrValue *value) { return &SIDE(&m->copies, Copies, value); }
IrValue *first_of(Masker *m, IrValue *value);
IrValue *vector_of(Masker *m, IrValue *value);
IrValue *holds_of(Masker *m, IrValue *value);

// For an instruction whose shape is exact with stride 0, or none.
void set_copy(Masker *m, const IrValue *value, IrValue *copy);

void mask_operation(Masker *m, IrValue *value);

// mask_accesses.c: loads and stores.

void mask_access(Masker *m, IrValue *access);

// The form that serves any address and any mask.
IrValue *build_scattered(Masker *m, IrValue *access);

// mask_fields.c: accesses whose stride is a few times their size.

bool is_field(Masker *m, const IrValue *access);

// For a gang with all its lanes.
IrValue *load_field(Masker *m, const IrValue *load);

// False if the store has no neighbours that it fills whole records with.
bool store_with_neighbours(Masker *m, IrValue *store);

// mask_addresses.c

// An address for each lane, as `gather` takes them.
typedef struct {
    IrValue *base, *index;
    uint64_t scale;
} Spread;

Spread spread_of(Masker *m, IrValue *pointer);

// mask_atomics.c
void mask_atomic(Masker *m, IrValue *atomic);

// For any access.
IrValue *mask_lane_by_lane(Masker *m, IrValue *access);

// mask_warps.c
void mask_warp_operation(Masker *m, IrValue *value);

#endif
