#include "passes/shader/wide_arithmetic.h"

#include "ir/known_bits.h"

__extension__ typedef unsigned __int128 Unsigned128;

static IrValue *sign_of(IrBuilder *b, IrValue *x) { return ir_immediate(b, IR_SHR_S, x, ir_width(x->type) - 1); }
static IrValue *high_word(IrBuilder *b, IrValue *x) { return ir_unary(b, IR_HIGH, x); }
static IrValue *wide(IrBuilder *b, IrValue *x) { return ir_resize(b, IR_I64, x); }

IrValue *build_with_sign(IrBuilder *b, IrValue *x, IrValue *sign) {
    return ir_binary(b, IR_SUB, ir_binary(b, IR_XOR, x, sign), sign);
}

static IrValue *multiply_add(IrBuilder *b, IrValue *x, IrValue *y, IrValue *addend) {
    return ir_binary(b, IR_ADD, ir_binary(b, IR_MUL, x, y), addend);
}

// Long multiplication with two digits. No sum overflows: a product of digits leaves room for two more digits.
IrValue *build_multiply_high(IrBuilder *b, IrOp op, IrValue *x, IrValue *y) {
    const unsigned half = ir_width(x->type) / 2;
    IrValue *x0 = ir_immediate(b, IR_AND, x, low_mask(half)), *x1 = ir_immediate(b, IR_SHR_U, x, half);
    IrValue *y0 = ir_immediate(b, IR_AND, y, low_mask(half)), *y1 = ir_immediate(b, IR_SHR_U, y, half);
    IrValue *first = multiply_add(b, x1, y0, ir_immediate(b, IR_SHR_U, ir_binary(b, IR_MUL, x0, y0), half));
    IrValue *second = multiply_add(b, x0, y1, ir_immediate(b, IR_AND, first, low_mask(half)));
    IrValue *high = multiply_add(b, x1, y1, ir_immediate(b, IR_SHR_U, first, half));
    high = ir_binary(b, IR_ADD, high, ir_immediate(b, IR_SHR_U, second, half));
    if (op == IR_MUL_HIGH_U)
        return high;
    high = ir_binary(b, IR_SUB, high, ir_binary(b, IR_AND, sign_of(b, x), y));
    return ir_binary(b, IR_SUB, high, ir_binary(b, IR_AND, sign_of(b, y), x));
}

IrValue *build_wide_leading_zeros(IrBuilder *b, IrValue *x) {
    IrValue *high = high_word(b, x), *is_small = ir_immediate(b, IR_EQ, high, 0);
    IrValue *zeros = ir_unary(b, IR_LEADING_ZEROS, ir_select(b, is_small, ir_low_word(b, x), high));
    return ir_binary(b, IR_ADD, zeros, ir_select(b, is_small, ir_i32(b, 32), ir_i32(b, 0)));
}

// One step of long division in base 2^16, by a word whose top bit is set. `*rest` is below the divisor before and
// after. The guess from the leading digits is two too high at most.
static IrValue *divide_digit(IrBuilder *b, IrValue **rest, IrValue *digit, IrValue *divisor) {
    IrValue *guess = ir_binary(b, IR_DIV_U, *rest, ir_immediate(b, IR_SHR_U, divisor, 16));
    guess = ir_immediate(b, IR_MIN_U, guess, 0xffff);
    IrValue *wide_divisor = wide(b, divisor), *left = ir_immediate(b, IR_SHL, wide(b, *rest), 16);
    left = ir_binary(b, IR_OR, left, wide(b, digit));
    left = ir_binary(b, IR_SUB, left, ir_binary(b, IR_MUL, wide(b, guess), wide_divisor));
    for (unsigned i = 0; i < 2; i++) {
        IrValue *too_high = sign_of(b, high_word(b, left));
        guess = ir_binary(b, IR_ADD, guess, too_high);
        left = ir_binary(b, IR_ADD, left, wide(b, ir_binary(b, IR_AND, divisor, too_high)));
    }
    *rest = ir_low_word(b, left);
    return guess;
}

// The divisor's top bit is set and it is above the upper half of `x`, so the quotient is a word.
static IrValue *divide_by_word(IrBuilder *b, IrValue *x, IrValue *divisor) {
    IrValue *rest = high_word(b, x), *low = ir_low_word(b, x);
    IrValue *upper = divide_digit(b, &rest, ir_immediate(b, IR_SHR_U, low, 16), divisor);
    IrValue *lower = divide_digit(b, &rest, ir_immediate(b, IR_AND, low, 0xffff), divisor);
    return ir_binary(b, IR_OR, ir_immediate(b, IR_SHL, upper, 16), lower);
}

// A divisor of one word takes the dividend's words in turn. For a longer one, its leading 32 bits give a quotient that
// is right or one too high; one less than that is put right by the remainder.
static IrValue *divide_in_full(IrBuilder *b, IrValue *x, IrValue *y, IrValue *upper) {
    IrValue *is_small = ir_immediate(b, IR_EQ, high_word(b, y), 0), *zeros = build_wide_leading_zeros(b, y);
    IrValue *leading = high_word(b, ir_binary(b, IR_SHL, y, ir_immediate(b, IR_AND, zeros, 63)));
    leading = ir_immediate(b, IR_OR, leading, sign_bit(32));
    IrValue *places = ir_immediate(b, IR_AND, zeros, 31), *upper_part = ir_binary(b, IR_PACK, ir_i32(b, 0), upper);
    IrValue *rest = ir_binary(b, IR_SHL, ir_binary(b, IR_SUB, x, ir_binary(b, IR_MUL, upper_part, y)), places);
    IrValue *lower = divide_by_word(b, ir_select(b, is_small, rest, ir_immediate(b, IR_SHR_U, x, 1)), leading);
    IrValue *guess = ir_binary(b, IR_SHR_U, lower, ir_immediate(b, IR_XOR, places, 31));
    guess = ir_immediate(b, IR_SUB, ir_immediate(b, IR_MAX_U, guess, 1), 1);
    IrValue *remainder = ir_binary(b, IR_SUB, x, ir_binary(b, IR_MUL, wide(b, guess), y));
    guess = ir_binary(b, IR_ADD, guess, ir_resize(b, IR_I32, ir_binary(b, IR_LE_U, y, remainder)));
    return ir_binary(b, IR_PACK, ir_select(b, is_small, lower, guess), upper);
}

static IrValue *divide_by_variable(IrBuilder *b, IrValue *x, IrValue *y) {
    IrValue *is_small = ir_immediate(b, IR_EQ, high_word(b, y), 0);
    IrValue *first = ir_binary(b, IR_DIV_U, high_word(b, x), ir_select(b, is_small, ir_low_word(b, y), ir_i32(b, 1)));
    return divide_in_full(b, x, y, ir_select(b, is_small, first, ir_i32(b, 0)));
}

// Multiplies by the reciprocal, rounded up to 65 bits of which the leading one is left out.
static IrValue *divide_by_constant(IrBuilder *b, IrValue *x, uint64_t divisor) {
    if (is_power_of_two(divisor))
        return ir_immediate(b, IR_SHR_U, x, trailing_zeros(divisor));
    const unsigned length = bit_length(divisor);
    const uint64_t reciprocal = (uint64_t)(((Unsigned128)(shift_left(1, length) - divisor) << 64) / divisor) + 1;
    IrValue *product = build_multiply_high(b, IR_MUL_HIGH_U, x, ir_i64(b, reciprocal));
    IrValue *mean = ir_binary(b, IR_ADD, ir_immediate(b, IR_SHR_U, ir_binary(b, IR_SUB, x, product), 1), product);
    return ir_immediate(b, IR_SHR_U, mean, length - 1);
}

static IrValue *divide_unsigned(IrBuilder *b, IrValue *x, IrValue *y) {
    return ir_is_constant(y) && y->bits ? divide_by_constant(b, x, y->bits) : divide_by_variable(b, x, y);
}

static IrValue *divide_signed(IrBuilder *b, IrValue *x, IrValue *y) {
    IrValue *x_sign = sign_of(b, x), *y_sign = sign_of(b, y);
    IrValue *divisor =
        ir_is_constant(y) ? ir_i64(b, ir_is_non_negative(y) ? y->bits : -y->bits) : build_with_sign(b, y, y_sign);
    IrValue *quotient = divide_unsigned(b, build_with_sign(b, x, x_sign), divisor);
    return build_with_sign(b, quotient, ir_binary(b, IR_XOR, x_sign, y_sign));
}

static bool is_quotient(IrOp op) { return op == IR_DIV_S || op == IR_DIV_U; }

static IrValue *divide_any(IrBuilder *b, IrOp op, IrValue *x, IrValue *y) {
    IrValue *quotient = op == IR_DIV_S || op == IR_REM_S ? divide_signed(b, x, y) : divide_unsigned(b, x, y);
    return is_quotient(op) ? quotient : ir_binary(b, IR_SUB, x, ir_binary(b, IR_MUL, quotient, y));
}

// Most 64-bit divisions are of sizes and indices, which are not negative and fit in a word. One by a constant is short
// enough without that test.
IrValue *build_wide_division(IrBuilder *b, IrOp op, IrValue *x, IrValue *y) {
    if (ir_is_constant(y))
        return divide_any(b, op, x, y);
    IrValue *upper = ir_binary(b, IR_OR, high_word(b, x), high_word(b, y));
    IrValue *choice = ir_begin_if(b, ir_immediate(b, IR_EQ, upper, 0));
    IrValue *result =
        wide(b, ir_binary(b, is_quotient(op) ? IR_DIV_U : IR_REM_U, ir_low_word(b, x), ir_low_word(b, y)));
    ir_build(b, IR_BREAK, IR_VOID, &result, 1)->target = choice;
    ir_begin_else(b, choice);
    result = divide_any(b, op, x, y);
    ir_build(b, IR_BREAK, IR_VOID, &result, 1)->target = choice;
    ir_end(b, choice);
    return ir_add_result(b->function, choice, IR_I64);
}
