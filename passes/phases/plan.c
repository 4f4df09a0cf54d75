// Chooses how each ordered access is served. The choices decide the order, so none may depend on the target.
#include "passes/phases/plan.h"

#include "passes/analysis/fold.h"
#include "passes/analysis/liveness.h"
#include "passes/analysis/polls.h"
#include "passes/analysis/waits.h"
#include "passes/phases/obstacles.h"
#include "passes/phases/pointers.h"
#include "support/bits.h"

typedef struct {
    Phases *phases;
    IrValueList accesses;
    SideTable lives;
    bool keeps_thread_order;
} Planner;

static PhasedAccess *plan_of(Phases *phases, const IrValue *access) {
    return &SIDE(&phases->accesses, PhasedAccess, access);
}

bool is_phased(Phases *phases, const IrValue *access) { return plan_of(phases, access)->is_phased; }
bool stops_by_block(const Phases *phases) { return phases->by_block; }
bool waits_in_phases(const Phases *phases) { return phases->has_waits; }
bool needs_buffers_apart(const Phases *phases) { return phases->claims; }

const char *describe_service(Phases *phases, const IrValue *access) {
    static const char *const services[] = {
        [SERVICE_COUNT] = "the grid runs in rounds, with a scan over its threads between them",
        [SERVICE_CLAIM] = "the grid runs in rounds, and in each the lowest thread that wants a cell gets it",
        [SERVICE_SORT] = "the grid runs in rounds, and between them its requests are sorted by address",
    };
    const uint32_t kind = plan_of(phases, access)->kind;
    return kind ? services[kind_numbered(phases, kind)->service] : "it only reads";
}

static bool is_global(Waits *waits, const IrValue *access) {
    return space_of_origins(&waits->origins, origins_of(&waits->origins, access->operands[0])) == SPACE_GLOBAL;
}

// A loop that follows links may yet wait for one. Elsewhere that ends by itself, but here its writer may have stopped.
// Plain loads count only where the kernel then stays whole, since their buffer often holds much else.
static OriginSet find_watched(Planner *planner, Waits *waits) {
    Phases *phases = planner->phases;
    OriginSet watched = {0};
    VECTOR_FOR_EACH (wait, &waits->list)
        index_set_include(phases->pass->scratch, &watched, wait->watched);
    VECTOR_FOR_EACH (load, &waits->steering)
        if (((*load)->access.is_volatile || planner->keeps_thread_order) && is_global(waits, *load) &&
            !is_phased(phases, *load))
            index_set_include(phases->pass->scratch, &watched, *origins_of(&waits->origins, (*load)->operands[0]));
    return watched;
}

// The thread that would end a wait may have stopped, so the waiting one must stop too, and at a fixed point.
static void list_accesses(Planner *planner, const IrValueList *ordered) {
    Phases *phases = planner->phases;
    VECTOR_FOR_EACH (access, ordered)
        plan_of(phases, *access)->is_phased = true;
    Waits waits = find_waits(phases->pass->scratch, phases->pass->kernel);
    const OriginSet watched = find_watched(planner, &waits);
    phases->has_waits = waits.list.count || watched.count;
    IR_WALK (value, &phases->pass->kernel->body) {
        if (!ir_is_access(value))
            continue;
        const bool keeps_own_form = value->op == IR_ATOMIC && !is_phased(phases, value);
        plan_of(phases, value)->is_phased |= watched.count && !keeps_own_form && is_global(&waits, value) &&
                                             may_share_memory(&waits.origins, value, &watched);
        if (is_phased(phases, value))
            VECTOR_PUSH(phases->pass->scratch, &planner->accesses, value);
    }
}

bool involves_block(Origins *origins, const IrValue *value) {
    if (!ir_is_access(value))
        return ir_is_barrier(value->op) || ir_is_warp_operation(value->op);
    VECTOR_FOR_EACH (origin, origins_of(origins, value->operands[0]))
        if (origins->list.items[*origin].space == SPACE_SHARED)
            return true;
    return false;
}

// A volatile store is how the lanes of a warp talk without a barrier, unless it is a lock's or a flag's business.
static bool works_with_its_block(Planner *planner, const IrValue *value) {
    Phases *phases = planner->phases;
    return !is_phased(phases, value) && (involves_block(&phases->origins, value) ||
                                         (value->op == IR_STORE && value->access.is_volatile && !phases->has_waits));
}

static bool is_same_in_grid(const IrValue *value, unsigned *budget) {
    if (ir_is_leaf(value))
        return value->op != IR_BUILTIN || value->builtin.which == BUILTIN_GRID_SIZE;
    bool is_same = *budget && ir_op_has(value->op, TRAIT_PURE);
    *budget -= is_same;
    for (uint32_t i = 0; is_same && i < value->operand_count; i++)
        is_same = is_same_in_grid(value->operands[i], budget);
    return is_same;
}

static bool is_counter(const IrValue *access) {
    if (access->op != IR_ATOMIC)
        return false;
    const IrAtomicOp op = access->access.atomic;
    unsigned budget = 64;
    return (op == ATOMIC_ADD || op == ATOMIC_SUB ||
            (op == ATOMIC_INCREMENT && is_same_in_grid(access->operands[1], &budget))) &&
           is_same_in_grid(access->operands[0], &budget);
}

// Claims are kept by a hash of the distance from the start, which unlike an address is the same on every run.
static bool can_claim(Planner *planner, const IrValue *access) {
    Origins *origins = &planner->phases->origins;
    const OriginSet *set = origins_of(origins, access->operands[0]);
    return !planner->keeps_thread_order && access->op == IR_ATOMIC && access->access.atomic == ATOMIC_CAS &&
           set->count == 1 && origins->list.items[set->items[0]].kind != ORIGIN_NULL && !set_has_outside(origins, set);
}

static RequestKind kind_of(Planner *planner, const IrValue *access, Service service) {
    Phases *phases = planner->phases;
    const IrAtomicOp op = access->op == IR_STORE ? ATOMIC_EXCHANGE : access->access.atomic;
    RequestKind kind = {service, access, op == ATOMIC_SUB ? ATOMIC_ADD : op, ir_access_type(access),
                        .wants_reply = SIDE(&planner->lives, Life, access).is_used};
    if (access->op == IR_STORE)
        kind.type = ir_integer_type(ir_width(kind.type));
    VECTOR_FOR_EACH (origin, origins_of(&phases->origins, access->operands[0]))
        if (phases->origins.list.items[*origin].space == SPACE_GLOBAL)
            VECTOR_PUSH(phases->pass->scratch, &kind.origins, *origin);
    for (unsigned i = 0; i < operand_count_of(&kind); i++) {
        uint64_t bits;
        kind.is_constant[i] = constant_value(access->operands[1 + i], &bits);
        if (kind.is_constant[i])
            kind.constants[i] = (op == ATOMIC_SUB ? -bits : bits) & low_mask(ir_width(kind.type));
    }
    return kind;
}

static bool are_alike(const RequestKind *one, const RequestKind *other) {
    bool is_alike = one->service != SERVICE_COUNT && one->service == other->service && one->op == other->op &&
                    one->type == other->type && one->wants_reply == other->wants_reply &&
                    one->origins.count == other->origins.count;
    for (uint32_t i = 0; is_alike && i < one->origins.count; i++)
        is_alike = one->origins.items[i] == other->origins.items[i];
    for (unsigned i = 0; i < 2; i++)
        is_alike &= one->is_constant[i] == other->is_constant[i] && one->constants[i] == other->constants[i];
    return is_alike;
}

static void give_kind(Planner *planner, const IrValue *access, Service service) {
    Phases *phases = planner->phases;
    const RequestKind kind = kind_of(planner, access, service);
    uint32_t index = 0;
    while (index < phases->kinds.count && !are_alike(&phases->kinds.items[index], &kind))
        index++;
    if (index == phases->kinds.count)
        VECTOR_PUSH(phases->pass->scratch, &phases->kinds, kind);
    plan_of(phases, access)->kind = index + 1;
    phases->counter_count += service == SERVICE_COUNT;
    phases->claims |= service == SERVICE_CLAIM;
    phases->sorts |= service == SERVICE_SORT;
    if (service != SERVICE_COUNT)
        phases->granule = (unsigned)larger(phases->granule, ir_size(kind.type));
}

// A buffer need not start at a multiple of the wider cell's size, so claims of two widths could miss each other.
static bool claims_alike(Planner *planner, const IrValue *claim) {
    Origins *origins = &planner->phases->origins;
    VECTOR_FOR_EACH (other, &planner->accesses)
        if ((*other)->op == IR_ATOMIC && (*other)->access.atomic == ATOMIC_CAS && (*other)->type != claim->type &&
            may_share_memory(origins, *other, origins_of(origins, claim->operands[0])))
            return false;
    return true;
}

// Where anything has to be sorted, a CAS goes along.
static void choose_services(Planner *planner) {
    Phases *phases = planner->phases;
    bool can_all_claim = true;
    VECTOR_FOR_EACH (access, &planner->accesses)
        if (changes_memory(*access) && is_counter(*access) && phases->counter_count < MOST_COUNTERS)
            give_kind(planner, *access, SERVICE_COUNT);
        else if (changes_memory(*access))
            can_all_claim &= can_claim(planner, *access) && claims_alike(planner, *access);
    VECTOR_FOR_EACH (access, &planner->accesses)
        if (changes_memory(*access) && !plan_of(phases, *access)->kind)
            give_kind(planner, *access, can_all_claim ? SERVICE_CLAIM : SERVICE_SORT);
}

// In a loop with a fence or a barrier, even a plain load sees new values. So it does next to an atomic.
static bool lets_loads_see(const IrValue *loop) {
    IR_WALK (value, ir_block(loop, 0))
        if (ir_op_has(value->op, TRAIT_SYNCHRONISES) || sees_other_threads(value))
            return true;
    return false;
}

// Reading one cell again and again is likely a wait, and soon gives way. Other loops may only be long.
static uint32_t cost_of_read(const IrValue *access) {
    const IrValue *loop = ir_innermost_loop(access);
    if (loop && sees_other_threads(access))
        return is_loop_invariant(access->operands[0], loop) ? FULL_FUEL / 2 : 1;
    while (loop && ir_innermost_loop(loop))
        loop = ir_innermost_loop(loop);
    return loop && lets_loads_see(loop);
}

static void plan_stops(Planner *planner) {
    Phases *phases = planner->phases;
    bool is_bounded = !phases->claims;
    VECTOR_FOR_EACH (item, &planner->accesses) {
        const IrValue *access = *item;
        PhasedAccess *plan = plan_of(phases, access);
        plan->may_skip =
            plan->kind && !planner->keeps_thread_order && access->op == IR_ATOMIC && !is_step(access->access.atomic);
        plan->cost = !plan->kind || plan->may_skip ? cost_of_read(access) : 0;
        is_bounded &= !(plan->kind || plan->cost) || !ir_is_in_loop(access);
        phases->most_stops += plan->kind != 0;
    }
    if (!is_bounded)
        phases->most_stops = 0;
}

static void measure_kept(Planner *planner, Spans *spans) {
    Phases *phases = planner->phases;
    for (uint32_t i = 0; i < phases->origins.list.count; i++) {
        const Origin *origin = &phases->origins.list.items[i];
        bool is_kept = false;
        VECTOR_FOR_EACH (access, &planner->accesses)
            is_kept |= object_is_live_across(spans, i, *access);
        if (is_kept)
            *(origin->space == SPACE_SHARED ? &phases->kept_shared : &phases->kept_local) +=
                align_up(origin->object->size, 4);
    }
}

Phases *plan_phases(Pass *pass, const IrValueList *ordered, bool keeps_thread_order, const char **obstacle) {
    Phases *phases = ARENA_NEW(pass->scratch, Phases);
    *phases = (Phases){pass, find_origins_in(pass->scratch, pass->kernel, VIEW_APART),
                       SIDE_TABLE(pass->scratch, PhasedAccess), .granule = 4};
    Planner planner = {phases, .lives = find_live_values(pass->scratch, pass->kernel),
                       .keeps_thread_order = keeps_thread_order};
    list_accesses(&planner, ordered);
    Spans spans = find_spans(pass->scratch, &phases->origins);
    *obstacle = keeps_thread_order && phases->has_waits ? "a loop may wait for another thread"
                                                        : find_obstacle(pass->scratch, &spans, &planner.accesses);
    if (*obstacle)
        return NULL;
    IR_WALK (value, &pass->kernel->body)
        phases->by_block |= works_with_its_block(&planner, value);
    choose_services(&planner);
    plan_stops(&planner);
    measure_kept(&planner, &spans);
    return phases;
}
