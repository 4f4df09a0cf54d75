// Sorts the memory that atomics touch into regions, and finds the cheapest form that gives each the same bits on every
// run. A region is one shared array between two barriers, or one global buffer or variable over the whole launch.
#ifndef KC_PASSES_ATOMICS_REGIONS_H
#define KC_PASSES_ATOMICS_REGIONS_H

#include "passes/analysis/origins.h"
#include "passes/pipeline.h"

typedef enum {
    FORM_ORDER_FREE, // atomics of one commuting kind, with unused results
    FORM_EXACT,      // float and double adds, with unused results
    FORM_ORDERED,    // all else
} Form;

typedef struct {
    uint32_t origin;
    IrValueList accesses;
    IrValueList ends; // of shared memory: the barriers that may be the first to follow an access
    bool is_part;     // of a global buffer or variable, which has other accesses to other fields
    Form form;
    const char *reason;   // why it is ordered,
    const IrValue *cause; // and the access that shows it
} Region;

typedef VECTOR(Region *) RegionList;

typedef struct {
    Origins origins;
    RegionList list;
    SideTable lives, places;
    bool is_fine; // by the rules of the reproducible mode, which tell more apart
} Regions;

bool is_ordered(Regions *regions, const IrValue *access); // whether any of its regions is

// Whether an atomic's region would be order-free but for plain stores. The phased form then need only order those.
bool commutes_within_round(Regions *regions, const IrValue *atomic);

// For passes that leave results alone.
Regions find_regions(Arena *arena, const IrFunction *kernel);

// Those that decide a mode's bits. Only in the reproducible mode is a pointer in a struct parameter a buffer of its
// own.
Regions find_regions_for_mode(Arena *arena, const IrFunction *kernel, AtomicsMode mode);

// Those that an access may fall in.
const RegionList *regions_of(Regions *regions, const IrValue *access);

static inline const Origin *region_origin(const Regions *regions, const Region *region) {
    return &regions->origins.list.items[region->origin];
}

// Of an ordered region, for a warning: its reason, the access that forced the order, and what the user can do.
const char *explain_order(Regions *regions, const Region *region, AtomicsMode mode);

bool result_is_used(Regions *regions, const IrValue *atomic);

// Whether any order of such atomics leaves the same bits.
bool atomic_commutes(const IrValue *atomic);

#endif
