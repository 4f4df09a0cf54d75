// Simplify's rules for conversions, halves of 64-bit integers and pointer offsets.
#include <float.h>
#include <math.h>

#include "ir/evaluate.h"
#include "ir/known_bits.h"
#include "passes/optimise/simplify.h"

static bool is_extension(const IrValue *value) { return value->op == IR_ZERO_EXTEND || value->op == IR_SIGN_EXTEND; }

static IrValue *simplify_extension(IrBuilder *b, IrOp op, IrType type, IrValue *x) {
    if (op == IR_SIGN_EXTEND && ir_is_non_negative(x))
        return ir_resize(b, type, x);
    const bool is_number = x->type == IR_BOOL && op == IR_ZERO_EXTEND && type >= IR_I32; // a byte may be a bool still
    IrValue *carry = is_number ? carry_as_shift(b, x, ir_constant(b, type, 1), ir_constant(b, type, 0)) : NULL;
    if (carry)
        return carry;
    if (x->op == op)
        return ir_convert(b, op, type, x->operands[0]);
    if (op == IR_ZERO_EXTEND && x->op == IR_TRUNCATE && !(ir_possible_ones(x->operands[0]) >> ir_width(x->type)))
        return ir_resize(b, type, x->operands[0]);
    return NULL;
}

// Whether truncating it to 32 bits removes instructions, and adds none.
static bool narrows_for_free(const IrValue *value, unsigned depth) {
    if (ir_is_constant(value) || is_extension(value) || value->op == IR_PACK)
        return true;
    const bool is_modular = value->op == IR_ADD || value->op == IR_SUB || value->op == IR_MUL ||
                            ir_ops[value->op].shape == SHAPE_LOGIC || is_immediate(value, IR_SHL);
    return depth && is_modular && narrows_for_free(value->operands[0], depth - 1) &&
           narrows_for_free(value->operands[1], depth - 1);
}

static IrValue *simplify_truncation(IrBuilder *b, IrType type, IrValue *x) {
    if (x->op == IR_TRUNCATE || x->op == IR_PACK)
        return ir_resize(b, type, x->operands[0]);
    if (is_extension(x))
        return ir_convert(b, x->operands[0]->type < type ? x->op : IR_TRUNCATE, type, x->operands[0]);
    const uint64_t kept = low_mask(ir_width(type));
    if (is_immediate(x, IR_AND) && (x->operands[1]->bits & kept) == kept)
        return ir_resize(b, type, x->operands[0]);
    if (type == IR_I32 && x->op == IR_SHR_S && ir_equals(x->operands[1], 32))
        return ir_unary(b, IR_HIGH, x->operands[0]);
    if (type == IR_I32 && narrows_for_free(x, 3))
        return ir_binary(b, x->op, ir_resize(b, type, x->operands[0]), ir_resize(b, type, x->operands[1]));
    return NULL;
}

static IrValue *simplify_pack(IrBuilder *b, IrValue *low, const IrValue *high) {
    if (ir_equals(high, 0))
        return ir_resize(b, IR_I64, low);
    const bool is_whole = low->op == IR_TRUNCATE && high->op == IR_HIGH && low->operands[0] == high->operands[0];
    return is_whole ? low->operands[0] : NULL;
}

// An index as `rest + constant`, where taking the constant out of the scaling and extension changes nothing.
static IrValue *split_index(IrBuilder *b, IrValue *index, uint64_t *constant) {
    if (is_immediate(index, IR_ADD)) {
        *constant = index->operands[1]->bits;
        return index->operands[0];
    }
    if (!is_extension(index) || (!is_immediate(index->operands[0], IR_ADD) && !is_immediate(index->operands[0], IR_OR)))
        return NULL;
    IrValue *x = index->operands[0]->operands[0];
    *constant = index->operands[0]->operands[1]->bits;
    if (index->op == IR_SIGN_EXTEND && index->operands[0]->no_wrap) {
        *constant = (uint64_t)sign_extend(*constant, ir_width(x->type));
        return ir_convert(b, index->op, index->type, x);
    }
    const uint64_t most = low_mask(ir_width(x->type) - (index->op == IR_SIGN_EXTEND));
    const bool never_carries = !(ir_possible_ones(x) & *constant) && *constant <= most;
    const bool never_wraps = index->operands[0]->op == IR_ADD && ir_possible_ones(x) + *constant <= most;
    return never_carries || never_wraps ? ir_convert(b, index->op, index->type, x) : NULL;
}

// Constant offsets gather at the outside of an address, where an instruction can hold them.
static IrValue *simplify_offset(IrBuilder *b, IrValue *pointer, IrValue *bytes) {
    if (ir_equals(bytes, 0))
        return pointer;
    if (is_immediate(pointer, IR_OFFSET)) {
        IrValue *base = pointer->operands[0], *inner = pointer->operands[1];
        if (ir_is_constant(bytes))
            return ir_binary(b, IR_OFFSET, base, ir_i64(b, inner->bits + bytes->bits));
        return ir_binary(b, IR_OFFSET, ir_binary(b, IR_OFFSET, base, bytes), inner);
    }
    const bool is_scaled = is_immediate(bytes, IR_SHL) || is_immediate(bytes, IR_MUL);
    uint64_t constant;
    IrValue *rest = split_index(b, is_scaled ? bytes->operands[0] : bytes, &constant);
    if (!rest)
        return NULL;
    IrValue *fixed = ir_i64(b, constant);
    if (is_scaled) {
        rest = ir_binary(b, bytes->op, rest, bytes->operands[1]);
        fixed = ir_binary(b, bytes->op, fixed, bytes->operands[1]);
    }
    return ir_binary(b, IR_OFFSET, ir_binary(b, IR_OFFSET, pointer, rest), fixed);
}

// The float that a double is exactly, or NULL.
static IrValue *as_float(IrBuilder *b, const IrValue *value) {
    if (!ir_is_constant(value))
        return value->op == IR_FLOAT_TO_FLOAT && value->operands[0]->type == IR_F32 ? value->operands[0] : NULL;
    const double number = ir_float_from_bits(IR_F64, value->bits);
    const bool may_flush = number != 0 && fabs(number) < FLT_MIN;
    return ir_float_from_bits(IR_F32, ir_float_to_bits(IR_F32, number)) == number && !may_flush
               ? ir_float_constant(b, IR_F32, number)
               : NULL;
}

// One of these operations on floats, done in doubles and rounded to a float, gives what it gives in floats. So
// `y = fmax(x, 0)`, `y = pow(x, 2)` and `y = x / 3.0` need no doubles.
static IrValue *narrow_arithmetic(IrBuilder *b, const IrValue *x) {
    IrOp op = x->op;
    switch (op) {
    case IR_FADD: op = IR_FADD_APART; break;
    case IR_FSUB: op = IR_FSUB_APART; break;
    case IR_FMUL: op = IR_FMUL_APART; break;
    case IR_FADD_APART:
    case IR_FSUB_APART:
    case IR_FMUL_APART:
    case IR_FDIV:
    case IR_SQRT:
    case IR_FMIN:
    case IR_FMAX: break;
    default: return as_float(b, x);
    }
    IrValue *operands[] = {as_float(b, x->operands[0]), as_float(b, x->operands[x->operand_count - 1])};
    return operands[0] && operands[1] ? ir_build(b, op, IR_F32, operands, x->operand_count) : NULL;
}

// A word converts in far fewer instructions than its extension to 64 bits.
static IrValue *convert_word(IrBuilder *b, IrOp op, IrType type, const IrValue *x) {
    if (x->type != IR_I64 || !is_extension(x) || (x->op == IR_SIGN_EXTEND && op == IR_UNSIGNED_TO_FLOAT))
        return NULL;
    IrValue *word = ir_convert(b, x->op, IR_I32, x->operands[0]);
    return ir_convert(b, x->op == IR_SIGN_EXTEND ? IR_SIGNED_TO_FLOAT : IR_UNSIGNED_TO_FLOAT, type, word);
}

// The math library takes the size of a double from its upper word, to which the double's sign makes no difference.
static IrValue *simplify_magnitude(IrBuilder *b, const IrValue *x) {
    static const IrOp chain[] = {IR_BITCAST, IR_HIGH, IR_BITCAST};
    for (size_t i = 0; i < COUNT_OF(chain); x = x->operands[0], i++)
        if (x->op != chain[i])
            return NULL;
    if (x->op != IR_FNEG && x->op != IR_FABS)
        return NULL;
    IrValue *top = ir_unary(b, IR_HIGH, ir_reinterpret(b, IR_I64, x->operands[0]));
    return ir_unary(b, IR_FABS, ir_reinterpret(b, IR_F32, top));
}

IrValue *simplify_conversion(IrBuilder *b, const IrValue *value) {
    IrValue *x = value->operands[0];
    switch (value->op) {
    case IR_ZERO_EXTEND:
    case IR_SIGN_EXTEND: return simplify_extension(b, value->op, value->type, x);
    case IR_TRUNCATE: return simplify_truncation(b, value->type, x);
    case IR_HIGH:
        if (x->op == IR_SHL && ir_equals(x->operands[1], 32))
            return ir_resize(b, IR_I32, x->operands[0]);
        return x->op == IR_PACK ? x->operands[1] : NULL;
    case IR_PACK: return simplify_pack(b, x, value->operands[1]);
    case IR_BITCAST: return x->op == IR_BITCAST && x->operands[0]->type == value->type ? x->operands[0] : NULL;
    case IR_OFFSET: return simplify_offset(b, x, value->operands[1]);
    case IR_FLOAT_TO_FLOAT: return value->type == IR_F32 && x->type == IR_F64 ? narrow_arithmetic(b, x) : NULL;
    case IR_SIGNED_TO_FLOAT:
    case IR_UNSIGNED_TO_FLOAT: return convert_word(b, value->op, value->type, x);
    case IR_FABS: return simplify_magnitude(b, x);
    case IR_FNEG: return x->op == IR_FNEG ? x->operands[0] : NULL;
    default: return NULL;
    }
}
