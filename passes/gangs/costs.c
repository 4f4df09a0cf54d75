// Guesses which width of gang is fastest, by counting instructions.
//
// Vectors lose where nearly all the work is gathers in a loop that lanes leave at different times, as in a product
// with a sparse matrix. Twice the usual width wins where few values are in use, since one instruction after another
// then waits for the one before it.
#include "passes/gangs/gangs.h"

// In instructions, for each lane.
enum { SCATTERED_LOAD = 4, SCATTERED_STORE = 6, BRANCH_THAT_VARIES = 6 };

// A loop is taken to go round this often. One that is split runs with half its lanes.
enum { ROUNDS = 8, LANES_IN_REGISTER = 8 };

typedef struct {
    double alone, in_vectors; // for each thread
    bool is_ragged;           // it has a split loop, or a scattered access
} Cost;

static bool is_scattered(Shapes *shapes, const IrValue *access) {
    enum { FEW_CELLS = 8 };
    const Shape shape = shape_of(shapes, access->operands[0]);
    const int64_t near = (int64_t)FEW_CELLS * ir_size(ir_access_type(access));
    return access->op == IR_ATOMIC || shape.fit == FIT_NONE || shape.stride > near || shape.stride < -near;
}

// What x86 does as a part of an access.
static bool is_addressing(const IrValue *value) {
    return value->op == IR_OFFSET || (value->type == IR_I64 && (value->op == IR_SIGN_EXTEND ||
                                                                value->op == IR_ZERO_EXTEND || value->op == IR_SHL));
}

static Cost cost_of_block(Shapes *shapes, const IrBlock *block);

static Cost cost_of(Shapes *shapes, const IrValue *value) {
    if (ir_is_access(value) && is_scattered(shapes, value))
        return (Cost){value->op == IR_ATOMIC ? SCATTERED_STORE : 1,
                      value->op == IR_LOAD ? SCATTERED_LOAD : SCATTERED_STORE, true};
    if (is_addressing(value) || ir_op_has(value->op, TRAIT_ENDS_BLOCK))
        return (Cost){0};
    const Flow *flow = flow_of(shapes, value);
    const bool is_loop = value->op == IR_LOOP, thins_out = is_loop && flow->is_split;
    Cost cost = {flow->is_varying ? BRANCH_THAT_VARIES : 1, 1.0 / LANES_IN_REGISTER, thins_out};
    for (unsigned i = 0; i < ir_block_count(value); i++) {
        const Cost inside = cost_of_block(shapes, ir_block(value, i));
        cost.alone += inside.alone * (is_loop ? ROUNDS : 1);
        cost.in_vectors += inside.in_vectors * (is_loop ? ROUNDS : 1) * (thins_out ? 2 : 1);
        cost.is_ragged |= inside.is_ragged;
    }
    return cost;
}

static Cost cost_of_block(Shapes *shapes, const IrBlock *block) {
    Cost sum = {0};
    IR_FOR_EACH (value, block) {
        const Cost cost = cost_of(shapes, value);
        sum = (Cost){sum.alone + cost.alone, sum.in_vectors + cost.in_vectors, sum.is_ragged || cost.is_ragged};
    }
    return sum;
}

// The counts are rough, so vectors get the benefit of the doubt.
Prospect judge_vectors(Shapes *shapes) {
    const Cost cost = cost_of_block(shapes, &shapes->form->body);
    return cost.in_vectors > 1.5 * cost.alone ? VECTORS_LOSE : cost.is_ragged ? VECTORS_WIN : WIDER_VECTORS_MAY_WIN;
}
