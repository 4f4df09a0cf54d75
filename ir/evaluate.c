#include "ir/evaluate.h"

#include <math.h>
#include <string.h>

#include "support/bits.h"

__extension__ typedef __int128 Signed128;
__extension__ typedef unsigned __int128 Unsigned128;

double ir_float_from_bits(IrType type, uint64_t bits) {
    if (type == IR_F32) {
        const uint32_t word = (uint32_t)bits;
        float single;
        memcpy(&single, &word, sizeof single);
        return single;
    }
    double number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

uint64_t ir_float_to_bits(IrType type, double number) {
    if (isnan(number))
        return low_mask(ir_width(type) - 1);
    if (type == IR_F32) {
        const float single = (float)number;
        uint32_t word;
        memcpy(&word, &single, sizeof word);
        return word;
    }
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return bits;
}

// `count` is at most the width.
static uint64_t funnel_left(uint64_t high, uint64_t low, uint64_t count, unsigned width) {
    return shift_left(high, count) | shift_right(low, width - count);
}

static uint64_t permute(uint64_t bytes, uint64_t selector) {
    uint64_t result = 0;
    for (unsigned i = 0; i < 4; i++)
        result |= (bytes >> 8 * (selector >> 4 * i & 7) & 0xff) << 8 * i;
    return result;
}

static uint64_t reverse(uint64_t bits, unsigned width) {
    uint64_t result = 0;
    for (unsigned i = 0; i < width; i++)
        result = result << 1 | (bits >> i & 1);
    return result;
}

static uint64_t evaluate_integer(IrOp op, unsigned width, uint64_t x, uint64_t y, uint64_t z) {
    const int64_t signed_x = sign_extend(x, width), signed_y = sign_extend(y, width);
    switch (op) {
    case IR_ADD:
    case IR_OFFSET: return x + y;
    case IR_SUB: return x - y;
    case IR_MUL: return x * y;
    case IR_MUL_HIGH_S: return (uint64_t)((Signed128)signed_x * signed_y >> width);
    case IR_MUL_HIGH_U: return (uint64_t)((Unsigned128)x * y >> width);
    case IR_DIV_S: return y ? (uint64_t)((Signed128)signed_x / signed_y) : UINT64_MAX;
    case IR_DIV_U: return y ? x / y : UINT64_MAX;
    case IR_REM_S: return y ? (uint64_t)((Signed128)signed_x % signed_y) : x;
    case IR_REM_U: return y ? x % y : x;
    case IR_MIN_S: return signed_x < signed_y ? x : y;
    case IR_MIN_U: return smaller(x, y);
    case IR_MAX_S: return signed_x > signed_y ? x : y;
    case IR_MAX_U: return larger(x, y);
    case IR_AND: return x & y;
    case IR_OR: return x | y;
    case IR_XOR: return x ^ y;
    case IR_SHL: return shift_left(x, y);
    case IR_SHR_U: return shift_right(x, y);
    case IR_SHR_S: return (uint64_t)(signed_x >> smaller(y, 63));
    case IR_FUNNEL_LEFT: return funnel_left(x, y, z & (width - 1), width);
    case IR_FUNNEL_RIGHT: return funnel_left(x, y, width - (z & (width - 1)), width);
    case IR_FUNNEL_LEFT_CLAMP: return funnel_left(x, y, smaller(z, width), width);
    case IR_FUNNEL_RIGHT_CLAMP: return funnel_left(x, y, width - smaller(z, width), width);
    case IR_PERMUTE: return permute(y << 32 | x, z);
    case IR_POPCOUNT: return count_ones(x);
    case IR_LEADING_ZEROS: return width - bit_length(x);
    case IR_REVERSE: return reverse(x, width);
    case IR_EQ: return x == y;
    case IR_NE: return x != y;
    case IR_LT_S: return signed_x < signed_y;
    case IR_LT_U: return x < y;
    case IR_LE_S: return signed_x <= signed_y;
    case IR_LE_U: return x <= y;
    case IR_SIGN_EXTEND: return (uint64_t)signed_x;
    case IR_HIGH: return x >> 32;
    case IR_PACK: return y << 32 | x;
    case IR_SELECT: return x ? y : z;
    default: return x; // the conversions that keep the bits
    }
}

static double ordered_min(double x, double y) { return isnan(x) || y < x || (y == x && signbit(y)) ? y : x; }

// Floats are computed as doubles. For + - * / and sqrt, rounding twice gives what rounding once would.
static double evaluate_float(IrOp op, IrType type, double x, double y, double z) {
    switch (op) {
    case IR_FADD_APART:
    case IR_FADD: return x + y;
    case IR_FSUB_APART:
    case IR_FSUB: return x - y;
    case IR_FMUL_APART:
    case IR_FMUL: return x * y;
    case IR_FDIV_LOOSE:
    case IR_FDIV: return x / y;
    case IR_FMIN: return ordered_min(x, y);
    case IR_FMAX: return -ordered_min(-x, -y);
    case IR_FMA: return type == IR_F32 ? fmaf((float)x, (float)y, (float)z) : fma(x, y, z);
    case IR_SQRT_LOOSE:
    case IR_SQRT: return sqrt(x);
    case IR_ESTIMATE_EXP2: return exp2(x);
    case IR_ESTIMATE_LOG2: return log2(x);
    case IR_ESTIMATE_RECIPROCAL: return 1 / x;
    case IR_ESTIMATE_RSQRT: return 1 / sqrt(x);
    case IR_FLOOR: return floor(x);
    case IR_CEIL: return ceil(x);
    case IR_ROUND_EVEN: return nearbyint(x);
    case IR_ROUND_INWARD: return trunc(x);
    default: return x; // float_to_float
    }
}

static uint64_t float_to_integer(double x, unsigned width, bool is_signed) {
    const unsigned magnitude_bits = width - is_signed;
    const double limit = ldexp(1, (int)magnitude_bits);
    if (isnan(x) || (!is_signed && x <= 0))
        return 0;
    if (x >= limit)
        return low_mask(magnitude_bits);
    if (x <= -limit)
        return sign_bit(width);
    return is_signed ? (uint64_t)(int64_t)x : (uint64_t)x;
}

static uint64_t evaluate(IrOp op, IrType type, IrType operand_type, const uint64_t bits[3]) {
    const unsigned width = ir_width(operand_type);
    const int64_t integer = sign_extend(bits[0], width);
    if (op == IR_IS_CONSTANT)
        return true;
    if (op == IR_SIGNED_TO_FLOAT)
        return ir_float_to_bits(type, type == IR_F32 ? (float)integer : (double)integer);
    if (op == IR_UNSIGNED_TO_FLOAT)
        return ir_float_to_bits(type, type == IR_F32 ? (float)bits[0] : (double)bits[0]);
    if (!ir_is_float(operand_type) || op == IR_BITCAST)
        return evaluate_integer(op, width, bits[0], bits[1], bits[2]);

    const double x = ir_float_from_bits(operand_type, bits[0]), y = ir_float_from_bits(operand_type, bits[1]);
    switch (op) {
    case IR_FNEG: return bits[0] ^ sign_bit(width);
    case IR_FABS: return bits[0] & ~sign_bit(width);
    case IR_FEQ: return x == y;
    case IR_FNE: return x != y;
    case IR_FLT: return x < y;
    case IR_FLE: return x <= y;
    case IR_FLOAT_TO_SIGNED:
    case IR_FLOAT_TO_UNSIGNED: return float_to_integer(x, ir_width(type), op == IR_FLOAT_TO_SIGNED);
    default: return ir_float_to_bits(type, evaluate_float(op, type, x, y, ir_float_from_bits(operand_type, bits[2])));
    }
}

bool ir_evaluate(IrOp op, IrType type, IrType operand_type, const uint64_t operands[3], uint64_t *result) {
    if (!ir_op_has(op, TRAIT_PURE) || op == IR_OPAQUE || op == IR_APPLY || ir_is_rough(op) || ir_is_intrinsic(op))
        return false;
    *result = evaluate(op, type, operand_type, operands) & low_mask(ir_width(type));
    return true;
}
