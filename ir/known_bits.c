#include "ir/known_bits.h"

#include "ir/target.h"

static KnownBits at_most(uint64_t bound) { return (KnownBits){.zeros = ~low_mask(bit_length(bound))}; }

static KnownBits inverted(KnownBits x) { return (KnownBits){x.ones, x.zeros}; }

// A bit of a sum is known where both operands and the carry are. The carries of the smallest and the largest possible
// sum bound those of every other.
static KnownBits of_sum(KnownBits x, KnownBits y, unsigned carry) {
    const uint64_t smallest = x.ones + y.ones + carry, largest = ~x.zeros + ~y.zeros + carry;
    const uint64_t carry_is_one = smallest ^ x.ones ^ y.ones, carry_is_zero = ~(largest ^ x.zeros ^ y.zeros);
    const uint64_t known = (x.zeros | x.ones) & (y.zeros | y.ones) & (carry_is_one | carry_is_zero);
    return (KnownBits){~smallest & known, smallest & known};
}

static KnownBits of_product(const IrValue *x, const IrValue *y) {
    uint64_t largest;
    KnownBits known = {0};
    if (!__builtin_mul_overflow(ir_possible_ones(x), ir_possible_ones(y), &largest))
        known = at_most(largest);
    known.zeros |= low_mask(trailing_zeros(ir_possible_ones(x)) + trailing_zeros(ir_possible_ones(y)));
    return known;
}

static KnownBits sign_extended(const IrValue *x) {
    const unsigned width = ir_width(x->type);
    return (KnownBits){(uint64_t)sign_extend(x->known.zeros, width), (uint64_t)sign_extend(x->known.ones, width)};
}

// A shift by a count that may be the width or more is never known to be all zeros on that ground: until
// settle_rotates has run, it may still be half of a rotate.
static KnownBits of_shift(IrOp op, const IrValue *x, const IrValue *count) {
    const uint64_t possible = ir_possible_ones(x);
    if (ir_is_constant(count) && count->bits < ir_width(x->type)) {
        const unsigned n = (unsigned)count->bits;
        if (op == IR_SHL)
            return (KnownBits){~(possible << n), x->known.ones << n};
        if (op == IR_SHR_U)
            return (KnownBits){~(possible >> n), x->known.ones >> n};
        const KnownBits wide = sign_extended(x);
        return (KnownBits){(uint64_t)((int64_t)wide.zeros >> n), (uint64_t)((int64_t)wide.ones >> n)};
    }
    if (op == IR_SHL) {
        const uint64_t top = bit_length(possible) + smaller(ir_possible_ones(count), 64);
        return (KnownBits){.zeros = low_mask(trailing_zeros(possible)) | ~low_mask((unsigned)top)};
    }
    return op == IR_SHR_U || ir_is_non_negative(x) ? at_most(possible) : (KnownBits){0};
}

static KnownBits of_binary(IrOp op, const IrValue *left, const IrValue *right) {
    const KnownBits x = left->known, y = right->known;
    const uint64_t most_x = ir_possible_ones(left), most_y = ir_possible_ones(right);
    switch (op) {
    case IR_ADD: return of_sum(x, y, 0);
    case IR_SUB: return of_sum(x, inverted(y), 1);
    case IR_MUL: return of_product(left, right);
    case IR_DIV_U: return y.ones ? at_most(most_x / y.ones) : (KnownBits){0};
    case IR_REM_U: return at_most(y.ones ? smaller(most_x, most_y - 1) : most_x);
    case IR_MIN_U: return at_most(smaller(most_x, most_y));
    case IR_MAX_S: {
        KnownBits known = known_bits_of_either(x, y);
        known.zeros |= (x.zeros | y.zeros) & sign_bit(ir_width(left->type));
        return known;
    }
    case IR_MIN_S:
    case IR_MAX_U: return known_bits_of_either(x, y);
    case IR_AND: return (KnownBits){x.zeros | y.zeros, x.ones & y.ones};
    case IR_OR: return (KnownBits){x.zeros & y.zeros, x.ones | y.ones};
    case IR_XOR: return (KnownBits){(x.zeros & y.zeros) | (x.ones & y.ones), (x.zeros & y.ones) | (x.ones & y.zeros)};
    case IR_SHL:
    case IR_SHR_U:
    case IR_SHR_S: return of_shift(op, left, right);
    case IR_PACK: return (KnownBits){y.zeros << 32 | x.zeros, y.ones << 32 | x.ones};
    default: return (KnownBits){0};
    }
}

static KnownBits of_funnel(const IrValue *funnel) {
    if (!ir_is_constant(funnel->operands[2]))
        return (KnownBits){0};
    const unsigned width = ir_width(funnel->type), count = (unsigned)(funnel->operands[2]->bits % width);
    const unsigned left = funnel->op == IR_FUNNEL_LEFT ? count : width - count;
    const KnownBits high = funnel->operands[0]->known, low = funnel->operands[1]->known;
    return (KnownBits){shift_left(high.zeros, left) | shift_right(low.zeros, width - left),
                       shift_left(high.ones, left) | shift_right(low.ones, width - left)};
}

static KnownBits of_builtin(IrBuiltin which) {
    if (which == BUILTIN_THREAD_INDEX)
        return at_most(MAX_BLOCK_THREADS - 1);
    if (which == BUILTIN_LANE)
        return at_most(WARP_SIZE - 1);
    return which == BUILTIN_BLOCK_SIZE ? at_most(MAX_BLOCK_THREADS) : (KnownBits){0};
}

static KnownBits of_value(const IrValue *value) {
    IrValue *const *operands = value->operands;
    switch (value->op) {
    case IR_CONSTANT: return (KnownBits){~value->bits, value->bits};
    case IR_BUILTIN: return of_builtin(value->builtin.which);
    case IR_POPCOUNT:
    case IR_LEADING_ZEROS: return at_most(ir_width(value->type));
    case IR_BARRIER_COUNT: return at_most(MAX_BLOCK_THREADS);
    case IR_ZERO_EXTEND: return (KnownBits){~ir_possible_ones(operands[0]), operands[0]->known.ones};
    case IR_SIGN_EXTEND: return sign_extended(operands[0]);
    case IR_TRUNCATE: return operands[0]->known;
    case IR_HIGH: return (KnownBits){operands[0]->known.zeros >> 32, operands[0]->known.ones >> 32};
    case IR_FUNNEL_LEFT:
    case IR_FUNNEL_RIGHT: return of_funnel(value);
    case IR_SELECT: return known_bits_of_either(operands[1]->known, operands[2]->known);
    default: return value->operand_count == 2 ? of_binary(value->op, operands[0], operands[1]) : (KnownBits){0};
    }
}

KnownBits ir_compute_known_bits(const IrValue *value) {
    if (!ir_is_integer(value->type) && value->type != IR_BOOL)
        return (KnownBits){0};
    const KnownBits known = of_value(value);
    const uint64_t mask = low_mask(ir_width(value->type));
    return (KnownBits){known.zeros & mask, known.ones & mask};
}
