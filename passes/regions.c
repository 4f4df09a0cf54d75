#include "passes/regions.h"

#include "passes/liveness.h"

// Barriers go by their id, and the kernel's start by this.
#define KERNEL_START (UINT32_MAX - 1)

typedef struct {
    IndexSet starts; // the barriers that reach an instruction by a path with no other; for a loop, its block
    IndexSet exits;  // of a construct: the same for what follows it
    RegionList regions;
} Place;

static Place *place_of(Regions *regions, const IrValue *value) { return &SIDE(&regions->places, Place, value); }

const RegionList *regions_of(Regions *regions, const IrValue *access) { return &place_of(regions, access)->regions; }

bool result_is_used(Regions *regions, const IrValue *atomic) { return SIDE(&regions->lives, Life, atomic).is_used; }

bool ends_region(Regions *regions, const IrValue *barrier, const Region *region) {
    VECTOR_FOR_EACH (start, &place_of(regions, barrier)->starts)
        if (index_set_has(&region->starts, *start))
            return true;
    return false;
}

// Returns whether a loop has learnt of another way to its start.
static bool follow_paths(Regions *regions, const IrBlock *block, IndexSet starts) {
    Arena *arena = regions->origins.arena;
    bool changed = false;
    IR_FOR_EACH (value, block) {
        Place *place = place_of(regions, value);
        if (value->op == IR_LOOP)
            index_set_include(arena, &place->starts, starts);
        else
            place->starts = starts;
        for (unsigned i = 0; i < ir_block_count(value); i++)
            changed |= follow_paths(regions, ir_block(value, i), place->starts);
        if (ir_is_construct(value))
            starts = place->exits;
        else if (ir_is_barrier(value->op))
            starts = index_set_of(arena, value->id);
        else if (value->op == IR_BREAK)
            index_set_include(arena, &place_of(regions, value->target)->exits, starts);
        else if (value->op == IR_REPEAT)
            changed |= index_set_include(arena, &place_of(regions, value->target)->starts, starts);
    }
    return changed;
}

// Accesses of one array that share a barrier are joined, by union-find over the barriers.
typedef struct Group {
    struct Group *parent;
    Region *region;
    bool has_atomic;
} Group;

static Group *group_of(Table *groups, uint32_t start) {
    void **slot = table_slot(groups, &start, sizeof start);
    if (!*slot)
        *slot = ARENA_NEW(groups->arena, Group);
    Group *root = *slot;
    while (root->parent)
        root = root->parent;
    *slot = root;
    return root;
}

static const IndexSet *starts_of(Regions *regions, const IrValue *access, const IndexSet *whole_launch) {
    return whole_launch ? whole_launch : &place_of(regions, access)->starts;
}

static void add_regions(Regions *regions, uint32_t origin, const IrValueList *accesses) {
    Arena *arena = regions->origins.arena;
    const IndexSet launch = index_set_of(arena, KERNEL_START);
    const IndexSet *whole = regions->origins.list.items[origin].space == SPACE_GLOBAL ? &launch : NULL;
    Table groups = {.arena = arena};
    VECTOR_FOR_EACH (access, accesses) {
        Group *first = NULL;
        VECTOR_FOR_EACH (start, starts_of(regions, *access, whole)) {
            Group *group = group_of(&groups, *start);
            first = first ? first : group;
            first->has_atomic |= group->has_atomic || (*access)->op == IR_ATOMIC;
            group->parent = group == first ? NULL : first;
        }
    }
    VECTOR_FOR_EACH (access, accesses) {
        const IndexSet *starts = starts_of(regions, *access, whole);
        Group *group = starts->count ? group_of(&groups, starts->items[0]) : NULL;
        if (!group || !group->has_atomic)
            continue;
        if (!group->region) {
            group->region = ARENA_NEW(arena, Region);
            group->region->origin = origin;
            VECTOR_PUSH(arena, &regions->list, group->region);
        }
        VECTOR_PUSH(arena, &group->region->accesses, *access);
        index_set_include(arena, &group->region->starts, *starts);
        VECTOR_PUSH(arena, &place_of(regions, *access)->regions, group->region);
    }
}

static IrAtomicOp kind_of(const IrValue *atomic) {
    return atomic->access.atomic == ATOMIC_SUB ? ATOMIC_ADD : atomic->access.atomic;
}

bool atomic_commutes(const IrValue *atomic) {
    const IrAtomicOp op = atomic->access.atomic;
    return op <= ATOMIC_XOR || op == ATOMIC_FMIN || op == ATOMIC_FMAX;
}

static const char *why_ordered(Regions *regions, const IrValue *access, const IrValue *first_atomic) {
    if (access->op != IR_ATOMIC)
        return access->op == IR_LOAD ? "a load stands beside the atomics" : "a store stands beside the atomics";
    if (result_is_used(regions, access))
        return "an atomic's result is used";
    if (kind_of(access) != kind_of(first_atomic))
        return "atomics of different kinds meet";
    if (kind_of(access) == ATOMIC_FADD)
        return NULL;
    if (access->type != first_atomic->type)
        return "atomics of different widths meet";
    return atomic_commutes(access) ? NULL : "the outcome of the atomic depends on the order";
}

static void choose_form(Regions *regions, Region *region) {
    IrValue **first = region->accesses.items;
    while ((*first)->op != IR_ATOMIC)
        first++;
    region->form = kind_of(*first) == ATOMIC_FADD ? FORM_EXACT : FORM_ORDER_FREE;
    for (uint32_t i = 0; i < region->accesses.count && !region->reason; i++) {
        region->cause = region->accesses.items[i];
        region->reason = why_ordered(regions, region->cause, *first);
    }
    if (!region->reason && region->form == FORM_EXACT && region_origin(regions, region)->kind == ORIGIN_OUTSIDE)
        region->reason = "it has no known size";
    if (region->reason)
        region->form = FORM_ORDERED;
}

Regions find_regions(Arena *arena, const IrFunction *kernel) {
    Regions regions = {.origins = find_origins(arena, kernel),
                       .lives = find_live_values(arena, kernel),
                       .places = SIDE_TABLE(arena, Place)};
    const IndexSet start = index_set_of(arena, KERNEL_START);
    while (follow_paths(&regions, &kernel->body, start)) {
    }
    IrValueList *accesses = ARENA_ARRAY(arena, IrValueList, regions.origins.list.count);
    IR_WALK (value, &kernel->body)
        if (ir_is_access(value))
            VECTOR_FOR_EACH (origin, origins_of(&regions.origins, value->operands[0]))
                VECTOR_PUSH(arena, &accesses[*origin], value);
    for (uint32_t i = 0; i < regions.origins.list.count; i++)
        if (regions.origins.list.items[i].space == SPACE_SHARED || regions.origins.list.items[i].space == SPACE_GLOBAL)
            add_regions(&regions, i, &accesses[i]);
    VECTOR_FOR_EACH (region, &regions.list)
        choose_form(&regions, *region);
    return regions;
}
