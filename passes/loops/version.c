// Where only the chance that two pointers lead into one buffer keeps a store in a loop, tests for that ahead of it.
//
//     for (k = 0; k < n; k++) *p += a[k]           if (p is outside a[0] to a[n]) { the loop, with *p in a register }
//                                                  else { the loop as it was }
//
// Addresses are compared in their low 32 bits, which is right even if an index wraps. Now and then two buffers meet in
// those, and a thread takes the slow loop. A shader need only ask whether the two are one buffer: see ir/bindings.h.
#include "passes/analysis/fold.h"
#include "passes/loops/counting.h"
#include "support/bits.h"

enum { LARGEST_LOOP = 320, KERNEL_BUDGET = 2000, MOST_GROUPS = 12, MOST_TESTS = 8, WIDEST_GROUP = 1 << 24 };
enum { FAR_APART = 36 }; // a shader reaches nothing 2^36 bytes from its pointer

// Accesses at known distances from each other.
typedef struct {
    IrValueList accesses;
    int64_t start, end; // of their bytes, from the address of the first
    bool is_cell;       // it is stored to, at addresses that do not change
} Group;

typedef struct {
    Group groups[MOST_GROUPS];
    uint32_t group_count;
    struct {
        const Group *cell, *other;
    } pairs[MOST_TESTS];
    uint32_t pair_count;
    IrValue *closing_test;
} Plan;

static IrValue *address_of(const Group *group) { return group->accesses.items[0]->operands[0]; }

static bool add_to_group(Loop *loop, Plan *plan, IrValue *access) {
    int64_t start = 0;
    Group *group = plan->groups;
    while (group < plan->groups + plan->group_count &&
           !(find_distance(loop->aliases, access, group->accesses.items[0], &start) && start > -WIDEST_GROUP &&
             start < WIDEST_GROUP))
        group++;
    if (group == plan->groups + MOST_GROUPS)
        return false;
    if (group == plan->groups + plan->group_count) {
        plan->group_count++;
        start = 0;
    }
    const int64_t end = start + ir_size(ir_access_type(access));
    VECTOR_PUSH(loop->pass->scratch, &group->accesses, access);
    group->start = start < group->start ? start : group->start;
    group->end = end > group->end ? end : group->end;
    group->is_cell |=
        access->op == IR_STORE && !loop_note(loop, access)->is_final && is_invariant_in(loop, address_of(group));
    return true;
}

static bool groups_may_overlap(Aliases *aliases, const Group *group, const Group *other) {
    VECTOR_FOR_EACH (x, &group->accesses)
        VECTOR_FOR_EACH (y, &other->accesses)
            if (may_overlap(aliases, *x, *y))
                return true;
    return false;
}

// The pointer that a group's address comes from. It is a leaf if that is known to be one buffer or variable.
static IrValue *root_of(Loop *loop, const Group *group) {
    const OriginSet *set = origins_of(&loop->aliases->origins, address_of(group));
    IrBuilder b = ir_builder_before(loop->pass->kernel, loop->construct);
    return set->count == 1 && set->items[0] > ORIGIN_OUTSIDE
               ? origin_start(&b, &loop->aliases->origins.list.items[set->items[0]])
               : pointer_base(address_of(group));
}

// Two accesses through one pointer are likely enough to meet.
static bool can_test(Loop *loop, const Plan *plan, const Group *cell, const Group *other) {
    const IrValue *x = root_of(loop, cell), *y = root_of(loop, other);
    if (x == y)
        return false;
    if (!target_can(loop->pass->target, CAN_POINT))
        return x->op == IR_PARAMETER && y->op == IR_PARAMETER;
    return is_invariant_in(loop, address_of(other)) || (plan->closing_test && is_progression(loop, address_of(other)));
}

static bool make_plan(Loop *loop, Plan *plan) {
    plan->closing_test = find_closing_test(loop);
    VECTOR_FOR_EACH (effect, &loop->effects)
        if (!is_plain_access(*effect))
            return false;
    VECTOR_FOR_EACH (access, &loop->accesses) {
        const IrSpace space = (*access)->operands[0]->space;
        if (space == SPACE_GENERIC || (space == SPACE_GLOBAL && !add_to_group(loop, plan, *access)))
            return false;
    }
    const Group *end = plan->groups + plan->group_count;
    for (const Group *cell = plan->groups; cell < end; cell++)
        for (const Group *other = plan->groups; cell->is_cell && other < end; other++) {
            if ((other->is_cell && other <= cell) || !groups_may_overlap(loop->aliases, cell, other))
                continue;
            if (plan->pair_count == MOST_TESTS || !can_test(loop, plan, cell, other))
                return false;
            plan->pairs[plan->pair_count].cell = cell;
            plan->pairs[plan->pair_count++].other = other;
        }
    return plan->pair_count;
}

static IrValue *are_two_buffers(IrBuilder *b, IrValue *x, IrValue *y) {
    IrValue *start = ir_reinterpret(b, IR_I64, x);
    IrValue *distance = ir_binary(b, IR_SUB, start, ir_reinterpret(b, IR_I64, y));
    IrValue *moved = ir_unary(b, IR_HIGH, ir_immediate(b, IR_ADD, distance, UINT64_C(1) << FAR_APART));
    return ir_binary(b, IR_LE_U, ir_i32(b, 2 << (FAR_APART - 32)), moved);
}

// Counting up from the lowest byte that the other group reaches, the cell must start after its last.
static IrValue *is_outside(Counting *counting, const Group *cell, const Group *other, IrValue *last_round) {
    IrBuilder *b = &counting->ahead;
    IrValue *first = low_word_in_first_round(counting, address_of(other));
    IrValue *stride = build_stride(counting, address_of(other)), *falls = ir_immediate(b, IR_LT_S, stride, 0);
    IrValue *pace = ir_resize(b, IR_I64, ir_select(b, falls, ir_negate(b, stride), stride));
    IrValue *span = ir_binary(b, IR_MUL, pace, ir_resize(b, IR_I64, last_round));
    IrValue *lowest = ir_binary(b, IR_SUB, first, ir_select(b, falls, ir_low_word(b, span), ir_i32(b, 0)));
    IrValue *distance = ir_binary(b, IR_SUB, low_word_in_first_round(counting, address_of(cell)), lowest);
    IrValue *to_last_byte = ir_resize(b, IR_I64, ir_immediate(b, IR_ADD, distance, cell->end - 1 - other->start));
    const int64_t sizes = other->end - other->start + cell->end - cell->start;
    return ir_binary(b, IR_LE_U, ir_immediate(b, IR_ADD, span, sizes - 1), to_last_byte);
}

static IrValue *build_test(Loop *loop, const Plan *plan) {
    Arena *arena = arena_create_child(loop->pass->scratch);
    Counting counting;
    start_counting(&counting, loop, arena);
    IrBuilder *b = &counting.ahead;
    const bool needs_ranges = target_can(loop->pass->target, CAN_POINT);
    bool any_moves = false;
    for (uint32_t i = 0; needs_ranges && i < plan->pair_count; i++)
        any_moves |= !is_invariant_in(loop, address_of(plan->pairs[i].other));
    IrValue *all_hold = ir_bool(b, true);
    IrValue *last_round = any_moves ? build_last_round(&counting, plan->closing_test, &all_hold) : ir_i32(b, 0);
    for (uint32_t i = 0; i < plan->pair_count; i++) {
        const Group *cell = plan->pairs[i].cell, *other = plan->pairs[i].other;
        IrValue *holds = needs_ranges ? is_outside(&counting, cell, other, last_round)
                                      : are_two_buffers(b, root_of(loop, cell), root_of(loop, other));
        all_hold = ir_binary(b, IR_AND, all_hold, holds);
    }
    arena_destroy(arena);
    return all_hold;
}

static bool version_loop(Loop *loop) {
    uint32_t *growth = loop->data;
    Plan plan = {0};
    if (loop->has_inner_loop || loop->size > LARGEST_LOOP || *growth + loop->size > KERNEL_BUDGET ||
        !make_plan(loop, &plan))
        return false;
    report_remark(
        loop->pass->diagnostics, loop->construct->location,
        "this loop gets a faster copy for when its buffers do not overlap; __restrict__ would spare the test");
    *growth += loop->size;
    guard_loop(loop);
    copy_loop_unless(loop, build_test(loop, &plan))->construct->unroll = UNROLL_NEVER;
    for (uint32_t i = 0; i < plan.pair_count; i++)
        VECTOR_FOR_EACH (x, &plan.pairs[i].cell->accesses)
            VECTOR_FOR_EACH (y, &plan.pairs[i].other->accesses)
                assume_apart(loop->aliases, *x, *y);
    survey_loop(loop, loop->construct);
    hoist_from_loop(loop, true);
    survey_loop(loop, loop->construct);
    promote_in_loop(loop, false);
    return true;
}

// On the CPU a store costs little, and threads that take two ways cost much. In HLSL each loop would be written twice.
bool version_loops(Pass *pass) {
    uint32_t growth = 0;
    return target_can(pass->target, CAN_OVERLAP_LOADS) && !pass->target->direct3d.is_set &&
           for_each_loop(pass, version_loop, WITH_ALIASES, &growth);
}
