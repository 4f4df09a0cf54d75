#include "passes/threads/rounds.h"

#include "passes/threads/joins.h"
#include "passes/threads/resumable.h"
#include "passes/threads/warp.h"

// A loop that may be a search rather than a wait goes round this often before it gives way.
enum { TRIES_IN_A_ROUND = 16 };

// After this many rounds in a row in which a block seemed stuck, it is taken to be, then and from then on.
enum { PATIENCE = 16384 };

typedef struct {
    Pass *pass;
    Waits *waits;
    Resumable code;
    IrValue *loop, *is_ready; // the latter tells, in each round, whether the thread runs in it
    IrValue *ready_lanes;     // the same for its warp; made at first need
    IrVariable is_done, has_returned;
    IrVariable is_at_barrier, vote, votes;
    IrVariable has_moved,
        is_stuck;           // whether the thread has got any further in this round; whether none did in the last
    IrVariable idle_rounds; // in a row; it stays at PATIENCE once it is there
    IrVariable is_through;  // the thread has come through a wait, and has released nothing since
    IrVariable owes_turn;   // it has released something inside a wait
    IrVariable has_released, is_quiet; // whether it has done so in this round; whether none did in the last
    Joins joins;
    bool has_barrier, counts_votes, may_leave_joins, takes_turns;
} Rounds;

static IrBuilder before(const Rounds *r, IrValue *value) { return ir_builder_before(r->pass->kernel, value); }

static void turn_on(IrBuilder *b, IrVariable flag) { ir_set(b, flag, ir_bool(b, true)); }

static bool is_in_wait(const Rounds *r, const IrBuilder *b) {
    for (const IrValue *around = b->block->owner; around != r->code.scope; around = ir_parent(around))
        if (wait_in_block(r->waits, around))
            return true;
    return false;
}

// A thread has got further if it comes to a stop anew. What it does inside a wait may just be another try.
static void note_arrival(const Rounds *r, IrBuilder *b) {
    if (!is_in_wait(r, b))
        turn_on(b, r->has_moved);
}

static IrValue *nobody(IrBuilder *b, IrValue *condition) {
    return ir_immediate(b, IR_EQ, build_barrier_count(b, condition), 0);
}

static IrValue *ready_lanes(Rounds *r) {
    IrBuilder b = before(r, r->is_ready->next);
    if (!r->ready_lanes)
        r->ready_lanes = build_ballot(&b, r->is_ready);
    return r->ready_lanes;
}

static void suspend_if(Rounds *r, IrBuilder *b, IrValue *condition, IrValue *point) {
    IrValue *branch = ir_begin_if(b, condition);
    build_suspension(&r->code, b, point);
    ir_end(b, branch);
}

// Whether a wait is for a lock that is released again before the thread is done waiting.
static bool is_taken_again(const Rounds *r, const Wait *wait) {
    for (const IrValue *around = wait->loop; wait->is_lock && around != r->code.scope; around = ir_parent(around))
        if (wait_in_block(r->waits, around) && has_part(r->waits, around, PART_RELEASE))
            return true;
    return false;
}

// A thread that takes a lock, finds nothing to do and gives it back would win it again and again, since the hardware
// settles a tie the same way each time. So it sits out for as long as others are getting their turn.
static void let_others_lock(Rounds *r, IrBuilder *b, IrValue *point) {
    suspend_if(r, b, ir_binary(b, IR_AND, ir_get(b, r->owes_turn), ir_not(b, ir_get(b, r->is_quiet))), point);
    ir_set(b, r->owes_turn, ir_bool(b, false));
    r->takes_turns = true;
}

// The carried values are put in their variables first, since the thread goes on from the top of the loop.
static void give_way(Rounds *r, const Wait *wait) {
    IrValue *repeat = ir_block(wait->loop, 0)->last;
    keep_merges_in_variables(&r->code, wait->loop);
    IrBuilder b = before(r, ir_block(wait->loop, 0)->first);
    IrValue *point = build_resume_point(&r->code, &b);
    if (is_taken_again(r, wait))
        let_others_lock(r, &b, point);
    b = before(r, wait->loop);
    note_arrival(r, &b);
    if ((wait->is_sure || wait->is_lock) && !wait->holds_signal)
        turn_on(&b, r->is_through);
    if (wait->is_sure) {
        b = before(r, repeat);
        build_suspension(&r->code, &b, point);
        ir_remove(repeat);
        return;
    }
    const IrVariable tries = variable_with(&b, ir_i32(&b, 0), "tries");
    b = before(r, repeat);
    ir_set(&b, tries, ir_immediate(&b, IR_ADD, ir_get(&b, tries), 1));
    suspend_if(r, &b, ir_immediate(&b, IR_EQ, ir_immediate(&b, IR_REM_U, ir_get(&b, tries), TRIES_IN_A_ROUND), 0),
               point);
}

// -check runs one block at a time, and would take a long stay for a deadlock.
static uint32_t patience(const Rounds *r) { return r->pass->options->observer ? 8 : PATIENCE; }

// Whether the thread leaves a join if the block is stuck.
static IrValue *may_leave(Rounds *r, IrBuilder *b, const Join *join) {
    IrValue *helps = join->helpers == HELPERS_ALL
                         ? ir_bool(b, true)
                         : ir_immediate(b, IR_EQ, join->construct->operands[0], join->helpers == HELPERS_OF_THEN);
    if (!r->joins.may_only_seem_stuck)
        return helps;
    IrValue *is_time = ir_immediate(b, IR_EQ, ir_get(b, r->idle_rounds), patience(r));
    return ir_binary(b, IR_AND, helps,
                     join->needs_lock_step ? is_time : ir_binary(b, IR_OR, is_time, ir_get(b, r->is_through)));
}

// The thread stays here until those of the lanes that can still run have come too. `join` is NULL at a warp operation.
static void wait_for_lanes(Rounds *r, IrBuilder *b, IrValue *lanes, const Join *join) {
    note_arrival(r, b);
    IrValue *point = build_resume_point(&r->code, b);
    IrValue *wanted = ir_binary(b, IR_AND, lanes, ready_lanes(r));
    IrValue *stays = ir_immediate(b, IR_NE, ir_binary(b, IR_AND, wanted, ir_not(b, ir_active_mask(b))), 0);
    if (join && join->helpers != HELPERS_NONE) {
        IrValue *leaves = may_leave(r, b, join);
        stays = ir_binary(b, IR_AND, stays, ir_not(b, ir_binary(b, IR_AND, leaves, ir_get(b, r->is_stuck))));
        r->may_leave_joins = true;
    }
    suspend_if(r, b, stays, point);
}

static void add_join(Rounds *r, const Join *join) {
    IrBuilder b = before(r, join->construct);
    IrValue *entered = ir_active_mask(&b);
    entered->name = "entered";
    b.before = join->last->next;
    wait_for_lanes(r, &b, entered, join);
}

// Whether the lanes of a mask have met at an earlier operation, with no branch since.
static bool have_met(const IrValue *operation) {
    for (const IrValue *earlier = operation->previous; earlier; earlier = earlier->previous) {
        if (ir_is_warp_operation(earlier->op) && earlier->operand_count)
            return earlier->operands[0] == operation->operands[0];
        if (ir_is_construct(earlier) || ir_is_barrier(earlier->op))
            break;
    }
    return false;
}

// A lane that is done has not really returned, so it is taken out of the mask.
static void wait_at_warp_operation(Rounds *r, IrValue *operation) {
    IrBuilder b = before(r, operation);
    if (!have_met(operation))
        wait_for_lanes(r, &b, operation->operands[0], NULL);
    operation->operands[0] = ir_binary(&b, IR_AND, operation->operands[0], ready_lanes(r));
}

static void wait_at_barrier(Rounds *r, IrValue *barrier) {
    IrBuilder b = before(r, barrier);
    const bool counts = barrier->op == IR_BARRIER_COUNT;
    r->has_barrier = true;
    r->counts_votes |= counts;
    note_arrival(r, &b);
    turn_on(&b, r->is_at_barrier);
    ir_set(&b, r->vote, counts ? barrier->operands[0] : ir_bool(&b, false));
    IrValue *point = build_resume_point(&r->code, &b);
    suspend_if(r, &b, ir_get(&b, r->is_at_barrier), point);
    if (counts)
        ir_replace(barrier, ir_get(&b, r->votes));
    else
        ir_remove(barrier);
}

static void finish_before(Rounds *r, IrValue *jump) {
    IrBuilder b = before(r, jump);
    turn_on(&b, r->has_moved);
    turn_on(&b, r->is_done);
    if (jump->op == IR_RETURN)
        turn_on(&b, r->has_returned);
    jump->op = IR_BREAK;
    jump->target = r->code.scope;
}

static void note_release(Rounds *r, IrValue *release) {
    IrBuilder b = before(r, release);
    ir_set(&b, r->is_through, ir_bool(&b, false));
    if (is_in_wait(r, &b)) {
        turn_on(&b, r->owes_turn);
        turn_on(&b, r->has_released);
    }
}

static void rewrite_instruction(Rounds *r, IrValue *value) {
    if (wait_in_block(r->waits, value))
        give_way(r, wait_in_block(r->waits, value));
    else if (ir_is_barrier(value->op))
        wait_at_barrier(r, value);
    else if (ir_is_warp_operation(value->op) && !takes_active_lanes(value))
        wait_at_warp_operation(r, value);
    else if (value->op == IR_RETURN || (value->op == IR_BREAK && value->target == r->code.scope))
        finish_before(r, value);
    else if (ir_is_access(value) && has_part(r->waits, value, PART_RELEASE))
        note_release(r, value);
}

// It goes backwards, so that what comes before an instruction is still as the source has it.
static void rewrite_code(Rounds *r) {
    const IrBlock *code = ir_block(r->code.scope, 0);
    r->joins = plan_joins(r->pass, r->waits, code);
    IrValueList instructions = {0};
    IR_WALK (value, code)
        if (!ir_op_has(value->op, TRAIT_PURE) && value->op != IR_REPEAT)
            VECTOR_PUSH(r->pass->scratch, &instructions, value);
    for (uint32_t i = instructions.count; i--;)
        rewrite_instruction(r, instructions.items[i]);
    VECTOR_FOR_EACH (join, &r->joins.list)
        add_join(r, join);
}

static IrValue *can_run(const Rounds *r, IrBuilder *b) {
    return ir_not(b, ir_binary(b, IR_OR, ir_get(b, r->is_done), ir_get(b, r->is_at_barrier)));
}

static void note_whether_stuck(Rounds *r, IrBuilder *b) {
    IrValue *is_stuck = nobody(b, ir_get(b, r->has_moved)), *rounds = ir_get(b, r->idle_rounds);
    IrValue *next = ir_select(b, is_stuck, ir_immediate(b, IR_ADD, rounds, 1), ir_i32(b, 0));
    ir_set(b, r->is_stuck, is_stuck);
    ir_set(b, r->idle_rounds, ir_select(b, ir_immediate(b, IR_EQ, rounds, patience(r)), rounds, next));
}

// Once no thread can run, all are done or else a barrier opens.
static void end_round(Rounds *r, IrBuilder *b) {
    if (r->may_leave_joins)
        note_whether_stuck(r, b);
    if (r->takes_turns)
        ir_set(b, r->is_quiet, nobody(b, ir_get(b, r->has_released)));
    IrValue *at_rest = ir_begin_if(b, nobody(b, can_run(r, b)));
    ir_break_if(b, r->has_barrier ? nobody(b, ir_get(b, r->is_at_barrier)) : ir_bool(b, true), r->loop);
    if (r->counts_votes)
        ir_set(b, r->votes,
               build_barrier_count(b, ir_binary(b, IR_AND, ir_get(b, r->vote), ir_get(b, r->is_at_barrier))));
    ir_set(b, r->is_at_barrier, ir_bool(b, false));
    ir_end(b, at_rest);
}

// Arithmetic on earlier values stays outside, where it is still seen to be uniform.
static void move_in(Rounds *r, Stretch stretch, IrValue *scope) {
    for (IrValue *value = stretch.first, *end = stretch.last->next, *next; value != end; value = next) {
        next = value->next;
        bool stays_out = ir_op_has(value->op, TRAIT_PURE);
        for (uint32_t i = 0; stays_out && i < value->operand_count; i++)
            stays_out = !ir_is_inside(value->operands[i], scope);
        ir_remove(value);
        ir_insert(stays_out ? r->loop->block : ir_block(scope, 0), stays_out ? r->loop : NULL, value);
    }
}

static void rewrite_stretch(Pass *pass, Waits *waits, Stretch stretch, IrVariable idle_rounds) {
    IrBuilder b = ir_builder_before(pass->kernel, stretch.first);
    IrValue *no = ir_bool(&b, false);
    Rounds r = {.pass = pass, .waits = waits, .idle_rounds = idle_rounds};
    const IrVariable place = variable_with(&b, ir_i32(&b, 0), "place");
    r.is_done = variable_with(&b, no, "done");
    r.has_returned = variable_with(&b, no, "returned");
    r.is_at_barrier = variable_with(&b, no, "at_barrier");
    r.vote = variable_with(&b, no, "vote");
    r.votes = variable_with(&b, ir_i32(&b, 0), "votes");
    r.is_stuck = variable_with(&b, no, "stuck");
    r.owes_turn = variable_with(&b, no, "owes_turn");
    r.is_quiet = variable_with(&b, no, "quiet");
    r.is_through = variable_with(&b, no, "through");

    r.loop = ir_begin_loop(&b);
    r.loop->construct->unroll = UNROLL_NEVER;
    r.has_moved = variable_with(&b, no, "moved");
    r.has_released = variable_with(&b, no, "released");
    r.is_ready = can_run(&r, &b);
    IrValue *runs = ir_begin_if(&b, r.is_ready), *scope = ir_begin_scope(&b);
    move_in(&r, stretch, scope);
    ir_end(&b, scope);
    ir_end(&b, runs);

    r.code = begin_resumable(pass, scope, place);
    rewrite_code(&r);
    end_round(&r, &b);
    ir_end(&b, r.loop);
    IrValue *leaves = ir_begin_if(&b, ir_get(&b, r.has_returned));
    ir_return(&b, NULL);
    ir_end(&b, leaves);
    end_resumable(&r.code);
}

void run_in_rounds(Pass *pass, Waits *waits, const Stretches *stretches) {
    pass->kernel->keeps_its_flow = true;
    IrBuilder b = ir_builder_before(pass->kernel, pass->kernel->body.first);
    const IrVariable idle_rounds = variable_with(&b, ir_i32(&b, 0), "idle_rounds");
    VECTOR_FOR_EACH (stretch, stretches)
        rewrite_stretch(pass, waits, *stretch, idle_rounds);
}
