// Takes the addresses of a gather apart into a base that all lanes share and an index of 32 bits, where it can.
// Whole addresses would take twice the registers and twice the instructions.
//
//     a + 4 * (row + sign_extend j)          base a + 4 * row, index j, scale 4
#include "ir/known_bits.h"
#include "passes/analysis/fold.h"
#include "passes/gangs/masker.h"

enum { LARGEST_SCALE = 1 << 20, DEEPEST_SUM = 8 };

// What a multiplication or a shift to the left multiplies by, if that is a small constant; else 0.
static uint64_t factor_of(const IrValue *value) {
    if ((value->op != IR_MUL && value->op != IR_SHL) || !ir_is_constant(value->operands[1]))
        return 0;
    const uint64_t factor = value->op == IR_MUL ? value->operands[1]->bits : shift_left(1, value->operands[1]->bits);
    return factor <= LARGEST_SCALE ? factor : 0;
}

static void add_to_base(Masker *m, Spread *spread, IrValue *steps) {
    spread->base = ir_binary(&m->b, IR_OFFSET, spread->base, ir_immediate(&m->b, IR_MUL, steps, spread->scale));
}

static IrValue *index_of(Masker *m, Spread *spread, IrValue *term) {
    IrBuilder *b = &m->b;
    if (term->op != IR_SIGN_EXTEND && term->op != IR_ZERO_EXTEND)
        return vector_of(m, term);
    IrValue *narrow = term->operands[0], *index = ir_convert(b, term->op, IR_I32, vector_of(m, narrow));
    if (term->op == IR_SIGN_EXTEND || narrow->type != IR_I32 || ir_is_non_negative(narrow))
        return index;
    add_to_base(m, spread, ir_i64(b, sign_bit(32)));
    return ir_immediate(b, IR_XOR, index, sign_bit(32));
}

static Spread spread_term(Masker *m, IrValue *base, IrValue *term) {
    Spread spread = {.base = base, .scale = 1};
    for (;;) {
        const bool adds = term->op == IR_ADD;
        const unsigned fixed = adds && is_same_in_lanes(&m->shapes, term->operands[1]);
        if (adds && is_same_in_lanes(&m->shapes, term->operands[fixed])) {
            add_to_base(m, &spread, first_of(m, term->operands[fixed]));
            term = term->operands[!fixed];
        } else if (factor_of(term) && spread.scale <= LARGEST_SCALE) {
            spread.scale *= factor_of(term);
            term = term->operands[0];
        } else {
            spread.index = index_of(m, &spread, term);
            return spread;
        }
    }
}

static IrValue *low_word_of(Masker *m, IrValue *term, unsigned depth) {
    IrBuilder *b = &m->b;
    if (term->op == IR_SIGN_EXTEND || term->op == IR_ZERO_EXTEND)
        return ir_convert(b, term->op, IR_I32, vector_of(m, term->operands[0]));
    if (depth && factor_of(term))
        return ir_immediate(b, IR_MUL, low_word_of(m, term->operands[0], depth - 1), factor_of(term));
    if (depth && (term->op == IR_ADD || term->op == IR_SUB))
        return ir_binary(b, term->op, low_word_of(m, term->operands[0], depth - 1),
                         low_word_of(m, term->operands[1], depth - 1));
    return ir_low_word(b, vector_of(m, term));
}

// Within a variable, the low word of an offset is all of it.
static Spread spread_in_variable(Masker *m, IrValue *pointer) {
    IrValue *index = ir_i32(&m->b, 0);
    for (; pointer->op == IR_OFFSET; pointer = pointer->operands[0])
        index = ir_binary(&m->b, IR_ADD, index, low_word_of(m, pointer->operands[1], DEEPEST_SUM));
    return (Spread){pointer, index, 1};
}

Spread spread_of(Masker *m, IrValue *pointer) {
    IrBuilder *b = &m->b;
    IrValue *root = pointer, *term = NULL, *fixed = ir_i64(b, 0);
    unsigned terms = 0;
    for (; root->op == IR_OFFSET && !is_same_in_lanes(&m->shapes, root); root = root->operands[0])
        if (is_same_in_lanes(&m->shapes, root->operands[1])) {
            fixed = ir_binary(b, IR_ADD, fixed, first_of(m, root->operands[1]));
        } else {
            term = root->operands[1];
            terms++;
        }
    Spread spread = {0};
    if (terms == 1 && is_same_in_lanes(&m->shapes, root))
        spread = spread_term(m, ir_binary(b, IR_OFFSET, first_of(m, root), fixed), term);
    if (spread.index && spread.index->type == IR_I32 && spread.scale <= sizeof(uint64_t))
        return spread;
    const IrValue *variable = pointer_base(pointer);
    if (variable->op == IR_ADDRESS && variable->object->size < INT32_MAX)
        return spread_in_variable(m, pointer);
    return spread.index ? spread : (Spread){ir_constant(b, IR_POINTER, 0), vector_of(m, pointer), 1};
}
