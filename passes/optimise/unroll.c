// Replaces a loop that is known to end after a few rounds by a copy of its body for each, which simplify then folds.
// That is what makes the counts of rotates constant and puts arrays into registers.
//
//     loop (i = 0) { if (i == 2) break; f(i); repeat(i + 1) }        scope { f(0); f(1); break }
#include "ir/clone.h"
#include "ir/evaluate.h"
#include "passes/analysis/cost.h"
#include "passes/analysis/fold.h"
#include "passes/loops/loop.h"
#include "support/bits.h"

// The most instructions that a loop may grow to: by itself, to free a local array, and at the user's word.
enum { SMALL_LOOP = 400, ARRAY_LOOP = 12000, REQUESTED_LOOP = INSTRUCTION_LIMIT / 4, MOST_ARRAY_ROUNDS = 128 };

// The same in machine instructions, late and for a GPU; and what all such loops of a kernel may grow to.
// Assemblers start all the global loads of a block early, which takes a register each, so long bodies with those get
// less.
enum { LARGER_LOOP = 1200, LOADING_LOOP = 400, LARGER_LOOPS = 4 * LARGER_LOOP };

// What a value is in the round that is being tried.
typedef struct {
    uint32_t round;
    bool is_known;
    uint64_t bits;
    const IrValue *base; // of a pointer, whose bits are then its distance from that
} Trial;

typedef struct {
    Pass *pass;
    SideTable trials;
    IrCloner cloner;
    const IrValue *loop; // that is being tried
    uint32_t round;
    uint64_t size; // of the kernel
    uint64_t room; // that is left for larger loops
} Unroller;

static Trial try_value(Unroller *unroller, const IrValue *value, unsigned depth);

// Pointers into one array compare as their distances from its start, and nothing else can be told of them.
static Trial try_operation(Unroller *unroller, const IrValue *value, unsigned depth) {
    const bool compares = ir_ops[value->op].shape == SHAPE_COMPARE;
    const IrValue *base = NULL;
    uint64_t operands[3] = {0};
    for (uint32_t i = 0; i < value->operand_count; i++) {
        const Trial operand = try_value(unroller, value->operands[i], depth);
        base = i ? base : operand.base;
        if (!operand.is_known || (compares ? operand.base != base : operand.base && value->op != IR_OFFSET))
            return (Trial){0};
        operands[i] =
            operand.bits ^ (compares && base && value->op != IR_LT_S && value->op != IR_LE_S ? sign_bit(64) : 0);
    }
    Trial trial = {.base = compares ? NULL : base};
    trial.is_known = ir_evaluate(value->op, value->type, value->operands[0]->type, operands, &trial.bits);
    return trial;
}

// Whether it is defined before the loop, as far as that is quick to see.
static bool is_fixed(const IrValue *value, const IrValue *loop) {
    return ir_is_leaf(value) || value->block == loop->block || (value->block && !value->block->owner);
}

static Trial try_value(Unroller *unroller, const IrValue *value, unsigned depth) {
    Trial *trial = &SIDE(&unroller->trials, Trial, value);
    if (trial->round == unroller->round)
        return *trial;
    if (ir_is_constant(value))
        *trial = (Trial){.is_known = true, .bits = value->bits};
    else
        *trial = depth && ir_op_has(value->op, TRAIT_PURE) ? try_operation(unroller, value, depth - 1) : (Trial){0};
    if (!trial->is_known && value->type == IR_POINTER && is_fixed(value, unroller->loop))
        *trial = (Trial){.is_known = true, .base = value};
    trial->round = unroller->round;
    return *trial;
}

// Starts a round whose carried values are the operands of `from`: the loop itself, or its repeat.
static void start_round(Unroller *unroller, const IrValue *loop, const IrValue *from, Trial *next) {
    for (uint32_t i = 0; i < from->operand_count; i++)
        next[i] = try_value(unroller, from->operands[i], 16);
    unroller->round++;
    for (uint32_t i = 0; i < from->operand_count; i++) {
        next[i].round = unroller->round;
        SIDE(&unroller->trials, Trial, loop->construct->carried.items[i]) = next[i];
    }
}

// Whether a side of an if always leaves the loop that the if stands in.
static bool side_leaves(const IrValue *branch, unsigned side) {
    const IrBlock *block = ir_block(branch, side);
    IR_WALK (value, block)
        if (value->op == IR_BREAK && value->target == branch)
            return false;
    return true;
}

typedef struct {
    const IrValue *condition;
    bool when;
} Exit;

// The number of times that the body is begun, 0 if that is unknown, or `most + 1` if it is larger.
static uint64_t count_rounds(Unroller *unroller, const IrValue *loop, uint64_t most) {
    Arena *scratch = unroller->pass->scratch;
    const IrBlock *body = ir_block(loop, 0);
    VECTOR(Exit) exits = {0};
    IR_FOR_EACH (value, body)
        for (unsigned side = 0; value->op == IR_IF && side < 2; side++)
            if (side_leaves(value, side))
                VECTOR_PUSH(scratch, &exits, (Exit){value->operands[0], side == 0});
    Trial *next = ARENA_ARRAY(scratch, Trial, loop->operand_count);
    unroller->loop = loop;
    unroller->round++;
    bool any_known = body->last->op == IR_REPEAT;
    for (uint64_t rounds = 1; any_known && rounds <= most; rounds++) {
        start_round(unroller, loop, rounds == 1 ? loop : body->last, next);
        any_known = false;
        VECTOR_FOR_EACH (exit, &exits) {
            const Trial truth = try_value(unroller, exit->condition, 16);
            if (!truth.is_known)
                continue;
            if (truth.bits == exit->when)
                return rounds;
            any_known = true;
        }
    }
    return any_known ? most + 1 : 0;
}

// Whether the value is constant in each copy of the body, given constant carried values.
static bool follows_counters(const IrValue *value, const IrValue *loop, unsigned *budget, bool *uses_counter) {
    if (value->op == IR_CARRIED) {
        *uses_counter |= value->merge.owner == loop;
        return true;
    }
    if (ir_is_constant(value) || value->op == IR_ADDRESS)
        return true;
    if (!*budget || !(ir_op_has(value->op, TRAIT_PURE) || value->op == IR_LOAD))
        return false;
    --*budget;
    if (value->op == IR_LOAD) {
        const IrValue *base = pointer_base(value->operands[0]);
        if (base->op != IR_ADDRESS || !base->object->is_immutable)
            return false;
    }
    for (uint32_t i = 0; i < value->operand_count; i++)
        if (!follows_counters(value->operands[i], loop, budget, uses_counter))
            return false;
    return true;
}

static bool indexes_local_array(const IrValue *access, const IrValue *loop) {
    enum { LARGEST_ARRAY = 1024 };
    const IrValue *base = pointer_base(access->operands[0]);
    if (base->op == IR_CARRIED && base->merge.owner == loop)
        base = pointer_base(loop->operands[base->merge.index]);
    unsigned budget = 64;
    bool uses_counter = false;
    return base->op == IR_ADDRESS && base->object->space == SPACE_LOCAL && base->object->size <= LARGEST_ARRAY &&
           follows_counters(access->operands[0], loop, &budget, &uses_counter) && uses_counter;
}

// A sum is spelled out later, and counts as the part of that which a usual term runs.
static uint64_t measure(const IrValue *loop, bool *frees_array) {
    enum { SUM_SIZE = 70 };
    uint64_t size = 0;
    IR_WALK (value, ir_block(loop, 0)) {
        size += value->op == IR_SUM ? SUM_SIZE : 1 + value->operand_count / 4;
        *frees_array = *frees_array || (ir_is_access(value) && indexes_local_array(value, loop));
    }
    return size;
}

static uint64_t allowed_rounds(const IrValue *loop, uint64_t size, bool frees_array) {
    const uint32_t request = loop->construct->unroll;
    if (request != UNROLL_DEFAULT)
        return request < REQUESTED_LOOP / size ? request + 1 : REQUESTED_LOOP / size;
    if (frees_array)
        return (ARRAY_LOOP / size < MOST_ARRAY_ROUNDS ? ARRAY_LOOP / size : MOST_ARRAY_ROUNDS) + 1;
    return SMALL_LOOP / size < 2 ? 2 : SMALL_LOOP / size + 1;
}

// The loop becomes a scope in place, so that it keeps its results and the breaks that leave it.
static void unroll(Unroller *unroller, IrValue *loop, uint64_t rounds) {
    IrBlock *block = ir_block(loop, 0);
    IrBlock body = {.owner = loop};
    ir_move_tail(block->first, &body, NULL);
    IrValue *repeat = body.last;
    ir_remove(repeat);

    IrBuilder b = ir_builder_at_end(unroller->pass->kernel, block);
    IrCloner *cloner = &unroller->cloner;
    cloner->b = &b;
    IrValue **next = ARENA_ARRAY(unroller->pass->scratch, IrValue *, loop->operand_count);
    for (uint64_t round = 0; round < rounds; round++) {
        for (uint32_t i = 0; i < loop->operand_count; i++)
            next[i] = round ? ir_copy_of(cloner, repeat->operands[i]) : loop->operands[i];
        for (uint32_t i = 0; i < loop->operand_count; i++)
            ir_set_copy(cloner, loop->construct->carried.items[i], next[i]);
        ir_clone_block(cloner, &body);
    }
    ir_build(&b, IR_UNREACHABLE, IR_VOID, NULL, 0);
    cloner->b = NULL;
    loop->op = IR_SCOPE;
    loop->operand_count = loop->construct->carried.count = 0;
}

// The request is dropped, so that neither a later run nor a copy of the loop warns again.
static void refuse_request(Unroller *unroller, IrValue *loop, const char *what, int limit) {
    loop->construct->unroll = UNROLL_DEFAULT;
    report_warning(unroller->pass->diagnostics, loop->location,
                   "this loop is not unrolled: %s would pass the limit of %d instructions", what, limit);
}

static bool try_to_unroll(Unroller *unroller, IrValue *loop) {
    const uint32_t request = loop->construct->unroll;
    if (request == UNROLL_NEVER)
        return false;
    bool frees_array = false;
    const uint64_t size = measure(loop, &frees_array), most = allowed_rounds(loop, size, frees_array);
    const uint64_t rounds = count_rounds(unroller, loop, most);
    const bool fits = unroller->size + rounds * size <= INSTRUCTION_LIMIT;
    if (rounds > most && request >= most && request != UNROLL_DEFAULT)
        refuse_request(unroller, loop, "it", REQUESTED_LOOP);
    else if (rounds && rounds <= most && !fits && request != UNROLL_DEFAULT)
        refuse_request(unroller, loop, "the kernel", INSTRUCTION_LIMIT);
    if (!rounds || rounds > most || !fits)
        return false;
    unroller->size += rounds * size;
    unroll(unroller, loop, rounds);
    return true;
}

// Whether a counter serves for more than ending its loop.
static bool uses_counter(const IrValue *loop, const IrValue *user) {
    const IrValue *repeat = ir_block(loop, 0)->last;
    for (uint32_t i = 0; i < user->operand_count && user->op != IR_BREAK && ir_ops[user->op].shape != SHAPE_COMPARE;
         i++) {
        const IrValue *counter = user->operands[i];
        const IrValue *next =
            counter->op == IR_CARRIED && counter->merge.owner == loop ? repeat->operands[counter->merge.index] : NULL;
        if (next && next != user && (next->op == IR_ADD || next->op == IR_OFFSET) && ir_is_constant(next->operands[1]))
            return true;
    }
    return false;
}

// A loop would gain little if it holds another, or if nothing in a long body would become constant.
static bool try_larger_loop(Unroller *unroller, IrValue *loop) {
    enum { SHORT_BODY = 24 };
    uint64_t cost = 1, size = 0;
    bool folds = false, loads = false;
    IR_WALK (value, ir_block(loop, 0)) {
        if (value->op == IR_LOOP)
            return false;
        cost += machine_cost(value);
        loads |= value->op == IR_LOAD && value->operands[0]->space == SPACE_GLOBAL;
        folds |= uses_counter(loop, value);
        size++;
    }
    if (!folds && cost > SHORT_BODY)
        return false;
    const uint64_t most = smaller(unroller->room, loads && cost > SHORT_BODY ? LOADING_LOOP : LARGER_LOOP) / cost + 1;
    const uint64_t rounds = loop->construct->unroll == UNROLL_DEFAULT ? count_rounds(unroller, loop, most) : 0;
    if (!rounds || rounds > most || unroller->size + rounds * size > INSTRUCTION_LIMIT)
        return false;
    unroller->size += rounds * size;
    unroller->room -= (rounds - 1) * cost;
    unroll(unroller, loop, rounds);
    return true;
}

// Inner loops go first. The loop around one waits for the next run, when simplify has shown its true size.
static bool unroll_in(Unroller *unroller, const IrBlock *block, bool try(Unroller *, IrValue *)) {
    bool changed = false;
    IR_FOR_EACH (value, block) {
        bool inside = false;
        for (unsigned i = 0; i < ir_block_count(value); i++)
            inside |= unroll_in(unroller, ir_block(value, i), try);
        changed |= inside || (value->op == IR_LOOP && try(unroller, value));
    }
    return changed;
}

static bool unroll_all(Pass *pass, bool try(Unroller *, IrValue *)) {
    Unroller unroller = {
        .pass = pass,
        .room = LARGER_LOOPS,
        .trials = SIDE_TABLE(pass->scratch, Trial),
        .cloner = {.copies = SIDE_TABLE(pass->scratch, IrValue *)},
    };
    IR_WALK (value, &pass->kernel->body)
        unroller.size++;
    return unroll_in(&unroller, &pass->kernel->body, try);
}

bool unroll_loops(Pass *pass) { return unroll_all(pass, try_to_unroll); }

bool unroll_larger_loops(Pass *pass) { return wants_unrolling(pass) && unroll_all(pass, try_larger_loop); }
