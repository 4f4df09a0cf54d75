// Does warp operations and counting barriers through shared memory, where the target lacks them.
//
//     y = shuffle mask, x, lane      ->      cells[thread] = x; barrier; y = cells[first of the warp + lane]; barrier
//
// A target that has votes waits for the warp alone. Any other needs barriers, and so lock step. Lock step also tells
// which lanes are active where the hardware does not. A lane that takes no part gives 0.
#include "ir/layout.h"
#include "passes/analysis/liveness.h"
#include "passes/threads/lock_step.h"
#include "passes/threads/warp.h"
#include "support/bits.h"

// Two shared words for each group of threads that vote together. They take turns, and are never cleared: a result is
// how much its word has grown. So a vote needs one barrier, and that of the next frees its word again.
// Without turns, a group has one word and a vote has a second barrier.
typedef struct {
    IrObject *words;              // NULL until the first vote
    IrVariable turn, seen, other; // the index of the word to use; what it held last, and what the other one did
} Tally;

typedef struct {
    Pass *pass;
    IrBuilder b;
    IrObject *cells; // made at first need; each shuffle ends with a wait, which frees them again
    Tally of_warps, of_block;
    bool takes_turns;
} Lowering;

static IrValue *shared_word(Lowering *l, IrObject **object, const char *name, uint64_t words, IrValue *index) {
    if (!*object)
        *object = ir_object_create(l->b.function->module, SPACE_SHARED, name, 4 * words, 4);
    IrValue *word = ir_element(&l->b, ir_address(&l->b, *object), index, 4);
    word->space = SPACE_SHARED;
    return word;
}

static uint64_t most_threads(const Lowering *l) {
    const uint32_t bound = l->pass->kernel->needs.max_threads;
    return align_up(bound ? smaller(bound, MAX_BLOCK_THREADS) : MAX_BLOCK_THREADS, WARP_SIZE);
}

static IrValue *cell_of(Lowering *l, IrValue *thread) {
    return shared_word(l, &l->cells, "warp_cells", most_threads(l), thread);
}

static IrValue *thread_at_lane(IrBuilder *b, IrValue *lane) {
    return ir_binary(b, IR_OR, ir_immediate(b, IR_AND, thread_index(b), -WARP_SIZE),
                     ir_immediate(b, IR_AND, lane, WARP_SIZE - 1));
}

static IrValue *shuffle_in_warp(Lowering *l, IrValue *mask, IrValue *value, IrValue *lane) {
    IrBuilder *b = &l->b;
    ir_store(b, cell_of(l, thread_index(b)), value)->access.is_volatile = true;
    IrValue *members = ir_ballot(b, mask, ir_bool(b, true));
    IrValue *found = ir_load(b, IR_I32, cell_of(l, thread_at_lane(b, lane)));
    found->access.is_volatile = true;
    ir_warp_sync(b, mask);
    IrValue *takes_part = ir_immediate(b, IR_NE, ir_immediate(b, IR_AND, ir_binary(b, IR_SHR_U, members, lane), 1), 0);
    return ir_select(b, takes_part, found, ir_i32(b, 0));
}

static IrValue *shuffle_in_block(Lowering *l, IrValue *active, IrValue *value, IrValue *lane) {
    IrBuilder *b = &l->b;
    ir_store(b, cell_of(l, thread_index(b)), ir_select(b, active, value, ir_i32(b, 0)));
    ir_barrier(b);
    IrValue *source = thread_at_lane(b, lane), *found = ir_load(b, IR_I32, cell_of(l, source));
    ir_barrier(b);
    return ir_select(b, ir_binary(b, IR_LT_U, source, thread_count(b)), found, ir_i32(b, 0));
}

static IrValue *tally_word(Lowering *l, Tally *tally, IrValue *index) {
    const bool is_of_block = tally == &l->of_block;
    return shared_word(l, &tally->words, is_of_block ? "block_votes" : "warp_votes",
                       (l->takes_turns ? 2 : 1) * (is_of_block ? 1 : most_threads(l) / WARP_SIZE), index);
}

// At the start of the kernel.
static void start_tally(Lowering *l, Tally *tally, uint32_t group_size) {
    IrBuilder *b = &l->b;
    const IrBuilder place = *b;
    *b = ir_builder_before(b->function, b->function->body.first);
    IrValue *thread = thread_index(b), *zero = ir_i32(b, 0);
    IrValue *first = ir_immediate(b, IR_SHL, ir_immediate(b, IR_DIV_U, thread, group_size), l->takes_turns);
    IrValue *clears = ir_begin_if(b, ir_immediate(b, IR_EQ, ir_immediate(b, IR_AND, thread, group_size - 1), 0));
    ir_store(b, tally_word(l, tally, first), zero);
    if (l->takes_turns)
        ir_store(b, tally_word(l, tally, ir_immediate(b, IR_OR, first, 1)), zero);
    ir_end(b, clears);
    ir_barrier(b);
    tally->turn = variable_with(b, group_size == MAX_BLOCK_THREADS ? zero : first, "turn");
    tally->seen = variable_with(b, zero, "votes_seen");
    tally->other = variable_with(b, zero, "other_votes_seen");
    *b = place;
}

// The sum of `term` over the threads of a group that vote.
static IrValue *count_votes(Lowering *l, Tally *tally, uint32_t group_size, IrValue *vote, IrValue *term) {
    IrBuilder *b = &l->b;
    if (!tally->words)
        start_tally(l, tally, group_size);
    IrValue *turn = ir_get(b, tally->turn), *word = tally_word(l, tally, turn), *votes = ir_begin_if(b, vote);
    ir_atomic(b, ATOMIC_ADD, word, term);
    ir_end(b, votes);
    ir_barrier(b);
    IrValue *total = ir_load(b, IR_I32, word), *sum = ir_binary(b, IR_SUB, total, ir_get(b, tally->seen));
    if (!l->takes_turns) {
        ir_barrier(b);
        ir_set(b, tally->seen, total);
        return sum;
    }
    ir_set(b, tally->turn, ir_immediate(b, IR_XOR, turn, 1));
    ir_set(b, tally->seen, ir_get(b, tally->other));
    ir_set(b, tally->other, total);
    return sum;
}

static IrValue *ballot_in_block(Lowering *l, IrValue *vote) {
    IrBuilder *b = &l->b;
    if (warp_can(l->pass, CAN_BALLOT))
        return build_ballot(b, vote);
    return count_votes(l, &l->of_warps, WARP_SIZE, vote, ir_binary(b, IR_SHL, ir_i32(b, 1), own_lane(b)));
}

static IrValue *count_in_block(Lowering *l, IrValue *vote) {
    return count_votes(l, &l->of_block, MAX_BLOCK_THREADS, vote, ir_i32(&l->b, 1));
}

static bool needs_lock_step(void *pass, const IrValue *value) {
    if (value->op == IR_ACTIVE_MASK)
        return !warp_can(pass, CAN_CONVERGE);
    if (value->op == IR_BARRIER_COUNT)
        return !warp_can(pass, CAN_BALLOT) || warp_can(pass, CAN_SUBGROUP);
    return ir_is_warp_operation(value->op) && !warp_can(pass, CAN_BALLOT);
}

static IrValue *lower_site(Lowering *l, const IrValue *value, IrValue *active) {
    IrBuilder *b = &l->b;
    IrValue *const *operands = value->operands;
    switch (value->op) {
    case IR_ACTIVE_MASK: return ballot_in_block(l, active);
    case IR_BALLOT:
        return ir_binary(b, IR_AND, ballot_in_block(l, ir_binary(b, IR_AND, operands[1], active)), operands[0]);
    case IR_SHUFFLE: return shuffle_in_block(l, active, operands[1], operands[2]);
    case IR_BARRIER_COUNT: return count_in_block(l, operands[0]);
    default: return ir_barrier(b);
    }
}

static void move_to(Lowering *l, IrValue *value) {
    ir_update_operands(value);
    l->b = ir_builder_before(l->pass->kernel, value);
}

static void explain(const Lowering *l, const IrValue *value, const char *means) {
    if (value->op != IR_SHUFFLE && value->op != IR_BALLOT)
        return;
    if (warp_can(l->pass, CAN_SUBGROUP))
        report_remark(l->pass->diagnostics, value->location,
                      "warp operation: a subgroup operation where subgroups hold whole warps, else shared memory%s",
                      means);
    else
        report_remark(l->pass->diagnostics, value->location, "warp operation: %s has none, so it uses shared memory%s",
                      l->pass->target->name, means);
}

// In lock step, an operation of the active lanes has no need of their mask.
static void drop_active_masks(Pass *pass) {
    IR_WALK (value, &pass->kernel->body)
        if (ir_is_warp_operation(value->op) && value->operand_count && value->operands[0]->op == IR_ACTIVE_MASK &&
            !warp_can(pass, CAN_BALLOT)) {
            IrBuilder b = ir_builder_before(pass->kernel, value);
            value->operands[0] = ir_i32(&b, UINT32_MAX);
        }
    SideTable uses = count_uses(pass->scratch, pass->kernel);
    IR_WALK (value, &pass->kernel->body)
        if (value->op == IR_ACTIVE_MASK && !SIDE(&uses, uint32_t, value))
            ir_remove(value);
}

// Where lock step finds the active lanes by a ballot, they have met there already. -check needs to see them wait.
static void drop_second_meetings(Pass *pass) {
    if (warp_can(pass, CAN_CONVERGE) || !warp_can(pass, CAN_BALLOT) || pass->options->observer)
        return;
    IR_WALK (value, &pass->kernel->body)
        if (value->op == IR_WARP_SYNC && value->operands[0]->op == IR_ACTIVE_MASK &&
            value->operands[0] == value->previous)
            ir_remove(value);
}

// FXC wants a barrier after a load that decides whether others are reached, and one word is then enough. Elsewhere the
// second words must not be what takes a kernel over a device's limit, which is as a rule a multiple of `sure_shared`.
static bool may_take_turns(const Lowering *l) {
    enum { ROOM_FOR_TALLIES = 512 }; // both, and the padding of other arrays
    const Target *target = l->pass->target;
    bool shuffles = false;
    IR_WALK (value, &l->pass->kernel->body)
        shuffles |= value->op == IR_SHUFFLE;
    const uint64_t bytes =
        ir_layout(l->pass->scratch, l->pass->kernel, SPACE_SHARED).bytes + (shuffles ? 4 * most_threads(l) : 0);
    return !target->direct3d.is_set && bytes % target->sure_shared + ROOM_FOR_TALLIES <= target->sure_shared;
}

bool lower_warp_operations(Pass *pass) {
    bool has_any = false;
    IR_WALK (value, &pass->kernel->body)
        has_any |= ir_is_warp_operation(value->op) || value->op == IR_BARRIER_COUNT;
    if (!has_any || (warp_can(pass, CAN_SHUFFLE) && warp_can(pass, CAN_CONVERGE)))
        return false;
    drop_active_masks(pass);
    drop_second_meetings(pass);

    Lowering l = {.pass = pass};
    l.takes_turns = may_take_turns(&l);
    const LockStepSites sites = lock_step(pass, NULL, needs_lock_step, pass);
    VECTOR_FOR_EACH (site, &sites) {
        move_to(&l, site->instruction);
        explain(&l, site->instruction, " and barriers");
        ir_replace(site->instruction, lower_site(&l, site->instruction, site->active));
    }
    IR_WALK (value, &pass->kernel->body)
        if (value->op == IR_SHUFFLE && !warp_can(pass, CAN_SHUFFLE)) {
            move_to(&l, value);
            explain(&l, value, "");
            ir_replace(value, shuffle_in_warp(&l, value->operands[0], value->operands[1], value->operands[2]));
        }
    return true;
}
