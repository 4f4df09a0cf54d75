// A square root in a few instructions, on hardware whose fma rounds once and to nearest. NVIDIA's driver gives only an
// estimate for a float, and a long routine for a double.
//
// An estimate of the root leaves a remainder, which an fma gives with one rounding. The exact root is the estimate plus
// the remainder times a slope, and the slope too is only estimated. So the last step is made twice, with a slope that
// is surely too small and one that is surely too large. If both round to the same number, so does the exact root.
//
//     s = x * r; rest = fma(-s, s, x)       where r is about 1 / sqrt(x)
//     fma(rest, r / 2 * (1 - margin), s) == fma(rest, r / 2 * (1 + margin), s)
//
// They differ for a few operands in a million, and whenever a NaN has arisen. A test of size keeps out subnormal
// numbers, which the device may flush. Nothing here is simplified afterwards, and all is in the form of ir/cells.h.
#include <math.h>

#include "passes/floats/float_parts.h"
#include "passes/floats/recipes.h"

// Powers of two. The hardware's estimates may be 2^-20 off, and one step of Newton's takes that to below 2^-36.
enum { FLOAT_MARGIN = -18, DOUBLE_MARGIN = -35 };

// From this power of two up, a remainder is normal or zero. Doubles have range to spare, on both sides.
enum { LEAST_FLOAT = -78, DOUBLE_REACH = 900 };

static IrValue *times(IrBuilder *b, IrValue *x, double factor) {
    return ir_binary(b, IR_FMUL, x, ir_float_constant(b, x->type, factor));
}

static IrValue *is_in_range(IrBuilder *b, IrValue *x) {
    if (x->type == IR_F32)
        return ir_binary(b, IR_FLE, ir_float_constant(b, IR_F32, ldexp(1, LEAST_FLOAT)), x);
    const Layout layout = layout_of(IR_F64);
    const uint64_t unit = UINT64_C(1) << layout.top_fraction_width;
    IrValue *top = top_word(b, ir_reinterpret(b, IR_I64, x));
    return ir_immediate(b, IR_LT_U, ir_immediate(b, IR_SUB, top, (layout.bias - DOUBLE_REACH) * unit),
                        2 * unit * DOUBLE_REACH);
}

// `slope` is twice the true one.
IrValue *build_checked_root(IrBuilder *b, IrValue *x, IrValue **is_right) {
    IrValue *slope = estimate_rsqrt(b, x), *root = ir_binary(b, IR_FMUL, x, slope);
    if (x->type == IR_F64) {
        IrValue *error = ir_ternary(b, IR_FMA, root, times(b, slope, -0.5), ir_float_constant(b, IR_F64, 0.5));
        root = ir_ternary(b, IR_FMA, root, error, root);
        slope = ir_ternary(b, IR_FMA, slope, error, slope);
    }
    const double margin = ldexp(1, x->type == IR_F32 ? FLOAT_MARGIN : DOUBLE_MARGIN);
    IrValue *rest = ir_ternary(b, IR_FMA, ir_unary(b, IR_FNEG, root), root, x);
    IrValue *near = ir_ternary(b, IR_FMA, rest, times(b, slope, (1 - margin) / 2), root);
    IrValue *far = ir_ternary(b, IR_FMA, rest, times(b, slope, (1 + margin) / 2), root);
    *is_right = ir_binary(b, IR_AND, ir_binary(b, IR_FEQ, near, far), is_in_range(b, x));
    return near;
}
