#include "passes/atomics/regions.h"

#include "passes/analysis/fold.h"
#include "passes/analysis/footprint.h"
#include "passes/analysis/liveness.h"
#include "passes/atomics/atomic_forms.h"

// The paths between barriers form a graph. A stretch starts at a barrier or the kernel's start, or where paths join: at
// the top of a loop and after a construct.
typedef struct Stretch Stretch;
typedef VECTOR(Stretch *) StretchList;

// Accesses of one array that one barrier reaches are joined, by union-find.
typedef struct Group {
    struct Group *parent;
    Region *region;
    StretchList stretches; // from which its ends are still to be sought
    bool has_atomic;
} Group;

struct Stretch {
    StretchList before, after; // joined to it with no barrier between
    IrValueList barriers;      // that end it
    uint32_t origin;           // the last one for which it was visited (0 is null, which never is),
    Group *group;              // and the accesses of that one which it leads to
    const Region *region;      // the last whose ends were sought through it
};

typedef struct {
    Stretch *stretch; // that an access is in; the first of a loop
    Stretch *exit;    // what follows a construct, if that is reached
    RegionList regions;
} Place;

static Place *place_of(Regions *regions, const IrValue *value) { return &SIDE(&regions->places, Place, value); }

const RegionList *regions_of(Regions *regions, const IrValue *access) { return &place_of(regions, access)->regions; }

bool result_is_used(Regions *regions, const IrValue *atomic) { return SIDE(&regions->lives, Life, atomic).is_used; }

static Stretch *flow_into(Arena *arena, Stretch *from, Stretch **to) {
    *to = *to ? *to : ARENA_NEW(arena, Stretch);
    if (!from->after.count || VECTOR_LAST(&from->after) != *to) {
        VECTOR_PUSH(arena, &from->after, *to);
        VECTOR_PUSH(arena, &(*to)->before, from);
    }
    return *to;
}

static void follow_paths(Regions *regions, const IrBlock *block, Stretch *stretch) {
    Arena *arena = regions->origins.arena;
    for (IrValue *value = block->first; value && stretch; value = value->next) {
        Place *place = place_of(regions, value);
        place->stretch = value->op == IR_LOOP ? flow_into(arena, stretch, &place->stretch) : stretch;
        for (unsigned i = 0; i < ir_block_count(value); i++)
            follow_paths(regions, ir_block(value, i), place->stretch);
        if (ir_is_construct(value)) {
            stretch = place->exit;
        } else if (ir_is_barrier(value->op)) {
            VECTOR_PUSH(arena, &stretch->barriers, value);
            stretch = ARENA_NEW(arena, Stretch);
        } else if (value->op == IR_BREAK) {
            flow_into(arena, stretch, &place_of(regions, value->target)->exit);
        } else if (value->op == IR_REPEAT) {
            flow_into(arena, stretch, &place_of(regions, value->target)->stretch);
        }
    }
}

static Group *root_of(Group *group) {
    for (; group->parent; group = group->parent)
        if (group->parent->parent)
            group->parent = group->parent->parent;
    return group;
}

// Goes back from an access as far as the barriers, and joins it with all others that are reached from on the way.
static Group *join_backwards(Arena *arena, Stretch *last, uint32_t origin, StretchList *visited) {
    Group *own = last->origin == origin ? root_of(last->group) : ARENA_NEW(arena, Group);
    uint32_t next = visited->count;
    for (StretchList leads = {&last, 1, 1};; leads = visited->items[next++]->before) {
        VECTOR_FOR_EACH (item, &leads) {
            Stretch *stretch = *item;
            if (stretch->origin != origin) {
                stretch->origin = origin;
                stretch->group = own;
                VECTOR_PUSH(arena, visited, stretch);
            } else if (root_of(stretch->group) != own) {
                own->has_atomic |= root_of(stretch->group)->has_atomic;
                root_of(stretch->group)->parent = own;
            }
        }
        if (next == visited->count)
            return own;
    }
}

// They are sought from the region's own barriers, not from its accesses: a thread that makes one may return, while
// others come to a barrier by another path.
static void find_ends(Arena *arena, Group *group) {
    StretchList *pending = &group->stretches;
    while (pending->count) {
        Stretch *stretch = pending->items[--pending->count];
        if (stretch->region == group->region)
            continue;
        stretch->region = group->region;
        VECTOR_FOR_EACH (barrier, &stretch->barriers)
            VECTOR_PUSH(arena, &group->region->ends, *barrier);
        VECTOR_FOR_EACH (next, &stretch->after)
            VECTOR_PUSH(arena, pending, *next);
    }
}

// `launch` stands for the stretch of each access to global memory.
static void add_regions(Regions *regions, uint32_t origin, const IrValueList *accesses, Stretch *launch) {
    Arena *arena = regions->origins.arena;
    StretchList visited = {0};
    VECTOR_FOR_EACH (access, accesses)
        join_backwards(arena, launch ? launch : place_of(regions, *access)->stretch, origin, &visited)->has_atomic |=
            (*access)->op == IR_ATOMIC || (*access)->access.needs_order;
    VECTOR_FOR_EACH (access, accesses) {
        Group *group = root_of((launch ? launch : place_of(regions, *access)->stretch)->group);
        if (!group->has_atomic)
            continue;
        if (!group->region) {
            group->region = ARENA_NEW(arena, Region);
            group->region->origin = origin;
            VECTOR_PUSH(arena, &regions->list, group->region);
        }
        VECTOR_PUSH(arena, &group->region->accesses, *access);
        VECTOR_PUSH(arena, &place_of(regions, *access)->regions, group->region);
    }
    VECTOR_FOR_EACH (stretch, &visited)
        if (root_of((*stretch)->group)->region)
            VECTOR_PUSH(arena, &root_of((*stretch)->group)->stretches, *stretch);
    VECTOR_FOR_EACH (stretch, &visited)
        find_ends(arena, root_of((*stretch)->group));
}

static IrAtomicOp kind_of(const IrValue *atomic) {
    return atomic->access.atomic == ATOMIC_SUB ? ATOMIC_ADD : atomic->access.atomic;
}

bool atomic_commutes(const IrValue *atomic) {
    const IrAtomicOp op = atomic->access.atomic;
    return op <= ATOMIC_XOR || op == ATOMIC_FMIN || op == ATOMIC_FMAX;
}

// Steps with one bound are all the same function of the cell.
static bool wraps_alike(const IrValue *atomic, const IrValue *other) {
    uint64_t bound, others;
    return (kind_of(atomic) == ATOMIC_INCREMENT || kind_of(atomic) == ATOMIC_DECREMENT) &&
           constant_value(atomic->operands[1], &bound) && constant_value(other->operands[1], &others) &&
           bound == others;
}

static const char *why_ordered(Regions *regions, const IrValue *access, const IrValue *first_atomic) {
    if (access->access.family && access->access.family == first_atomic->access.family)
        return NULL;
    if (access->op != IR_ATOMIC)
        return access->op == IR_LOAD ? "a load stands beside the atomics" : "a store stands beside the atomics";
    if (result_is_used(regions, access))
        return "an atomic's result is used";
    if (kind_of(access) != kind_of(first_atomic) || access->access.family != first_atomic->access.family)
        return "atomics of different kinds meet";
    if (kind_of(access) == ATOMIC_FADD)
        return NULL;
    if (access->type != first_atomic->type)
        return "atomics of different widths meet";
    return atomic_commutes(access) || (regions->is_fine && wraps_alike(access, first_atomic))
               ? NULL
               : "the outcome of the atomic depends on the order";
}

static void choose_form(Regions *regions, Region *region) {
    VECTOR_FOR_EACH (access, &region->accesses)
        if ((*access)->access.needs_order) {
            region->form = FORM_ORDERED;
            region->reason = "a loop waits for it";
            region->cause = *access;
            return;
        }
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

// That of a region with these accesses, and order-free if none is an atomic.
static Form form_for(Regions *regions, uint32_t origin, const IrValueList *accesses) {
    Region trial = {origin, *accesses, .form = FORM_ORDER_FREE};
    VECTOR_FOR_EACH (access, accesses)
        if ((*access)->op == IR_ATOMIC) {
            choose_form(regions, &trial);
            break;
        }
    return trial.form;
}

// Moves the last access, and all that may overlap it or another that has moved, to a list of their own.
static IrValueList take_overlapping(Arena *arena, IrValueList *accesses) {
    bool *is_taken = ARENA_ARRAY(arena, bool, accesses->count);
    IrValueList pending = {0}, taken = {0};
    VECTOR_PUSH(arena, &pending, VECTOR_LAST(accesses));
    while (pending.count) {
        const Footprint footprint = footprint_in_buffer(pending.items[--pending.count]);
        for (uint32_t i = 0; i < accesses->count; i++)
            if (!is_taken[i] && footprints_overlap(footprint, footprint_in_buffer(accesses->items[i]))) {
                is_taken[i] = true;
                VECTOR_PUSH(arena, &pending, accesses->items[i]);
            }
    }
    const uint32_t count = accesses->count;
    accesses->count = 0;
    for (uint32_t i = 0; i < count; i++)
        if (is_taken[i])
            VECTOR_PUSH(arena, &taken, accesses->items[i]);
        else
            accesses->items[accesses->count++] = accesses->items[i];
    return taken;
}

// Where a buffer of structs would be ordered, fields that no access joins get forms of their own. All sums stay
// together, since they share their scratch memory.
static void add_global_regions(Regions *regions, uint32_t origin, IrValueList *accesses) {
    enum { MOST_COMPARED = 1000 };
    Arena *arena = regions->origins.arena;
    const uint32_t first = regions->list.count, count = accesses->count;
    const bool splits = regions->is_fine && origin != ORIGIN_OUTSIDE && count <= MOST_COMPARED &&
                        form_for(regions, origin, accesses) == FORM_ORDERED;
    IrValueList sums = {0};
    while (splits && accesses->count) {
        const IrValueList part = take_overlapping(arena, accesses);
        if (form_for(regions, origin, &part) != FORM_EXACT)
            add_regions(regions, origin, &part, ARENA_NEW(arena, Stretch));
        else
            VECTOR_FOR_EACH (access, &part)
                VECTOR_PUSH(arena, &sums, *access);
    }
    add_regions(regions, origin, splits ? &sums : accesses, ARENA_NEW(arena, Stretch));
    for (uint32_t i = first; i < regions->list.count; i++)
        regions->list.items[i]->is_part = regions->list.items[i]->accesses.count < count;
}

bool is_ordered(Regions *regions, const IrValue *access) {
    VECTOR_FOR_EACH (region, regions_of(regions, access))
        if ((*region)->form == FORM_ORDERED)
            return true;
    return false;
}

// Nothing reads such a region but the settler, between rounds, and there the requests come after all of these.
bool commutes_within_round(Regions *regions, const IrValue *atomic) {
    const RegionList *own = regions_of(regions, atomic);
    if (atomic->op != IR_ATOMIC || own->count != 1 || !atomic_commutes(atomic) || atomic->access.family ||
        !(atomic->type == IR_I32 || splits_into_halves(atomic)) || result_is_used(regions, atomic))
        return false;
    VECTOR_FOR_EACH (access, &own->items[0]->accesses)
        if ((*access)->op != IR_STORE &&
            (regions_of(regions, *access)->count != 1 || why_ordered(regions, *access, atomic)))
            return false;
    return true;
}

static const char *describe_access(Arena *arena, const IrValue *access) {
    const char *kind = access->op == IR_ATOMIC ? describe_atomic(arena, access)
                       : access->op == IR_LOAD ? "load"
                                               : "store";
    const Location place = location_outermost(access->location);
    return place.file ? arena_format(arena, "the %s at line %u", kind, location_line(place))
                      : arena_format(arena, "a %s", kind);
}

// What would free a region from its cause, or NULL if the cause needs an order wherever it is.
static const char *cure_in_source(Regions *regions, const Region *region) {
    const IrValue *cause = region->cause;
    const OriginSet *set = origins_of(&regions->origins, cause->operands[0]);
    const bool is_atomic = cause->op == IR_ATOMIC;
    if (is_atomic && !atomic_commutes(cause) && kind_of(cause) != ATOMIC_FADD)
        return NULL;
    if (is_atomic && result_is_used(regions, cause))
        return "do without its result";
    if (index_set_has(set, ORIGIN_OUTSIDE))
        return "pass its buffer as a pointer parameter";
    VECTOR_FOR_EACH (access, &region->accesses)
        if ((*access)->op == IR_ATOMIC && (!is_atomic || why_ordered(regions, cause, *access)))
            return "move that access to another buffer";
    return NULL;
}

const char *explain_order(Regions *regions, const Region *region, AtomicsMode mode) {
    Arena *arena = regions->origins.arena;
    Text text = {.arena = arena};
    const bool is_vague = index_set_has(origins_of(&regions->origins, region->cause->operands[0]), ORIGIN_OUTSIDE);
    text_format(&text, "%s (%s%s)", region->reason, describe_access(arena, region->cause),
                is_vague ? ", whose pointer may name any buffer" : "");
    const char *cure = cure_in_source(regions, region);
    if (mode != ATOMICS_REPRODUCIBLE)
        text_append(&text, "; use -atomics=reproducible");
    if (cure)
        text_format(&text, "%s%s", mode == ATOMICS_REPRODUCIBLE ? "; " : ", or ", cure);
    return text_string(&text);
}

static Regions find_regions_in(Arena *arena, const IrFunction *kernel, OriginView view) {
    Regions regions = {.origins = find_origins_in(arena, kernel, view),
                       .lives = find_live_values(arena, kernel),
                       .places = SIDE_TABLE(arena, Place),
                       .is_fine = view == VIEW_APART};
    follow_paths(&regions, &kernel->body, ARENA_NEW(arena, Stretch));
    IrValueList *accesses = ARENA_ARRAY(arena, IrValueList, regions.origins.list.count);
    IR_WALK (value, &kernel->body)
        if (ir_is_access(value) && place_of(&regions, value)->stretch)
            VECTOR_FOR_EACH (origin, origins_of(&regions.origins, value->operands[0]))
                VECTOR_PUSH(arena, &accesses[*origin], value);
    for (uint32_t i = 0; i < regions.origins.list.count; i++)
        if (regions.origins.list.items[i].space == SPACE_SHARED)
            add_regions(&regions, i, &accesses[i], NULL);
        else if (regions.origins.list.items[i].space == SPACE_GLOBAL)
            add_global_regions(&regions, i, &accesses[i]);
    VECTOR_FOR_EACH (region, &regions.list)
        choose_form(&regions, *region);
    return regions;
}

Regions find_regions(Arena *arena, const IrFunction *kernel) { return find_regions_in(arena, kernel, VIEW_GENERAL); }

// A field with atomics takes hidden parameters, and a long array of pointers would leave no room for them.
Regions find_regions_for_mode(Arena *arena, const IrFunction *kernel, AtomicsMode mode) {
    enum { MOST_FIELDS = 32 };
    const Regions regions = find_regions_in(arena, kernel, mode == ATOMICS_REPRODUCIBLE ? VIEW_APART : VIEW_COARSE);
    uint32_t fields = 0;
    VECTOR_FOR_EACH (region, &regions.list) {
        const Origin *origin = region_origin(&regions, *region);
        fields += origin->kind == ORIGIN_BUFFER && ir_is_field(kernel, origin->buffer);
    }
    return fields > MOST_FIELDS ? find_regions(arena, kernel) : regions;
}
