#include "passes/determinism/long_float.h"

#include "passes/determinism/soft_float.h"

LongInteger long_from_signed(IrBuilder *b, IrValue *x, unsigned count) {
    LongInteger result = {{ir_convert(b, IR_SIGN_EXTEND, IR_I64, x)}, count};
    for (unsigned i = 1; i < count; i++)
        result.limbs[i] = ir_immediate(b, IR_SHR_S, result.limbs[0], 63);
    return result;
}

LongInteger long_add(IrBuilder *b, LongInteger x, LongInteger y) {
    IrValue *carries = ir_bool(b, false);
    for (unsigned i = 0; i < x.count; i++) {
        IrValue *sum = ir_binary(b, IR_ADD, x.limbs[i], y.limbs[i]);
        x.limbs[i] = ir_binary(b, IR_ADD, sum, ir_resize(b, IR_I64, carries));
        carries = ir_binary(b, IR_OR, ir_binary(b, IR_LT_U, sum, y.limbs[i]), ir_binary(b, IR_LT_U, x.limbs[i], sum));
    }
    return x;
}

// A count that has gone negative is a very large one, and shifts all bits out.
LongInteger long_shift_left(IrBuilder *b, LongInteger x, IrValue *count) {
    LongInteger result = x;
    for (unsigned i = 0; i < x.count; i++) {
        result.limbs[i] = ir_binary(b, IR_SHL, x.limbs[i], count);
        for (unsigned j = 0; j < i; j++) {
            IrValue *up = ir_immediate(b, IR_SUB, count, UINT64_C(64) * (i - j));
            IrValue *bits = ir_binary(b, IR_OR, ir_binary(b, IR_SHL, x.limbs[j], up),
                                      ir_binary(b, IR_SHR_U, x.limbs[j], ir_negate(b, up)));
            result.limbs[i] = ir_binary(b, IR_OR, result.limbs[i], bits);
        }
    }
    return result;
}

// Bit 0 is set if anything is shifted out.
static LongInteger shift_right_sticky(IrBuilder *b, LongInteger x, IrValue *count) {
    LongInteger result = x;
    IrValue *lost = ir_i64(b, 0);
    for (unsigned i = 0; i < x.count; i++) {
        result.limbs[i] = ir_binary(b, IR_SHR_U, x.limbs[i], count);
        for (unsigned j = i + 1; j < x.count; j++) {
            IrValue *down = ir_immediate(b, IR_SUB, count, UINT64_C(64) * (j - i));
            IrValue *bits = ir_binary(b, IR_OR, ir_binary(b, IR_SHR_U, x.limbs[j], down),
                                      ir_binary(b, IR_SHL, x.limbs[j], ir_negate(b, down)));
            result.limbs[i] = ir_binary(b, IR_OR, result.limbs[i], bits);
        }
        IrValue *kept = ir_immediate(b, IR_MAX_S, ir_binary(b, IR_SUB, ir_i32(b, UINT64_C(64) * (i + 1)), count), 0);
        lost = ir_binary(b, IR_OR, lost, ir_binary(b, IR_SHL, x.limbs[i], kept));
    }
    result.limbs[0] = ir_binary(b, IR_OR, result.limbs[0], ir_resize(b, IR_I64, ir_immediate(b, IR_NE, lost, 0)));
    return result;
}

static IrValue *is_negative(IrBuilder *b, LongInteger x) { return ir_immediate(b, IR_LT_S, x.limbs[x.count - 1], 0); }

static LongInteger negate_if(IrBuilder *b, IrValue *condition, LongInteger x) {
    IrValue *borrows = ir_bool(b, false);
    for (unsigned i = 0; i < x.count; i++) {
        IrValue *limb = x.limbs[i];
        x.limbs[i] = ir_select(b, condition, ir_select(b, borrows, ir_not(b, limb), ir_negate(b, limb)), limb);
        borrows = ir_binary(b, IR_OR, borrows, ir_immediate(b, IR_NE, limb, 0));
    }
    return x;
}

static LongInteger choose(IrBuilder *b, IrValue *condition, LongInteger x, LongInteger y) {
    for (unsigned i = 0; i < x.count; i++)
        x.limbs[i] = ir_select(b, condition, x.limbs[i], y.limbs[i]);
    return x;
}

// A magnitude with its leading one at a known bit, and the position of that: far below any other for zero.
typedef struct {
    LongInteger size;
    IrValue *position, *is_negative, *is_zero;
} Normal;

// `position` is that of bit 0, and `headroom` is how many bits stay clear at the top.
static Normal normalise(IrBuilder *b, LongInteger size, IrValue *is_negative, IrValue *position, unsigned headroom) {
    enum { FAR_BELOW = -(1 << 16) };
    const unsigned width = 64 * size.count;
    IrValue *zeros = ir_i32(b, 0);
    for (unsigned i = 0; i < size.count; i++) {
        IrValue *own = ir_low_word(b, ir_unary(b, IR_LEADING_ZEROS, size.limbs[i]));
        zeros = ir_select(b, ir_immediate(b, IR_EQ, own, 64), ir_binary(b, IR_ADD, own, zeros), own);
    }
    IrValue *is_zero = ir_immediate(b, IR_EQ, zeros, width);
    position = ir_binary(b, IR_SUB, ir_immediate(b, IR_ADD, position, width - 1), zeros);
    return (Normal){long_shift_left(b, size, ir_immediate(b, IR_SUB, zeros, headroom)),
                    ir_select(b, is_zero, ir_i32(b, (uint32_t)FAR_BELOW), position), is_negative, is_zero};
}

static Normal normalise_signed(IrBuilder *b, LongInteger x, IrValue *position, unsigned headroom) {
    IrValue *sign = is_negative(b, x);
    return normalise(b, negate_if(b, sign, x), sign, position, headroom);
}

// Both operands end in a zero bit. So nothing is lost where they can cancel, and elsewhere a sticky bit stays one.
IrValue *add_long_to_float(IrBuilder *b, IrType type, IrValue *bits, LongInteger x, IrValue *position) {
    enum { HEADROOM = 2 };
    const FloatFormat format = float_format(type);
    const unsigned width = 64 * x.count;
    const Unpacked parts = unpack_float(b, type, bits);
    const Normal first = normalise_signed(b, x, position, HEADROOM);
    Normal second = normalise(b, (LongInteger){{ir_resize(b, IR_I64, parts.mantissa)}, 1},
                              ir_immediate(b, IR_LT_S, bits, 0), parts.shift, HEADROOM);
    IrValue *top = second.size.limbs[0];
    second.size = long_from_signed(b, ir_i64(b, 0), x.count);
    second.size.limbs[x.count - 1] = top;

    IrValue *swaps = ir_binary(b, IR_LT_S, first.position, second.position);
    IrValue *highest = ir_binary(b, IR_MAX_S, first.position, second.position);
    IrValue *distance = ir_binary(b, IR_SUB, highest, ir_binary(b, IR_MIN_S, first.position, second.position));
    LongInteger small = shift_right_sticky(b, choose(b, swaps, first.size, second.size), distance);
    small = negate_if(b, ir_binary(b, IR_NE, first.is_negative, second.is_negative), small);
    const Normal sum = normalise_signed(b, long_add(b, choose(b, swaps, second.size, first.size), small),
                                        ir_immediate(b, IR_SUB, highest, width - 1 - HEADROOM), 0);

    top = sum.size.limbs[x.count - 1];
    for (unsigned i = 0; i + 1 < x.count; i++)
        top = ir_binary(b, IR_OR, top, ir_resize(b, IR_I64, ir_immediate(b, IR_NE, sum.size.limbs[i], 0)));
    IrValue *size = round_to_float(b, type, top, sum.position);
    IrValue *sign = ir_binary(b, IR_NE, sum.is_negative, ir_select(b, swaps, second.is_negative, first.is_negative));
    return ir_select(b, sum.is_zero, ir_constant(b, format.bits, 0),
                     ir_select(b, sign, ir_immediate(b, IR_OR, size, format.sign), size));
}
