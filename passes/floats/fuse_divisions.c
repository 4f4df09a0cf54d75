// Divides by multiplying, where the reciprocal is a constant or serves several divisions or every round of a loop.
//
//     fdiv(x, y)                         q = x * r; q = fma(fma(-q, y, x), r, q); is_usual(x, q) ? q : fdiv(x, y)
//
// The result still rounds correctly: with r the nearest number to 1 / y, the remainder x - q * y is exact wherever it
// matters, and q + remainder * r rounds as x / y does (Markstein's theorem). Overflow gives a NaN, which fails the test
// of size that keeps out underflow.
//
// On a shader with native floats this serves only constant doubles. NVIDIA's driver would do a float's rare division
// ahead of its test.
#include <math.h>

#include "ir/evaluate.h"
#include "passes/floats/float_parts.h"
#include "passes/passes.h"

// Reciprocals that are kept through a loop take registers: this many at most, for each outermost loop.
enum { MOST_KEPT_WORDS = 8 };

// Divisions by one value, whose reciprocal can be computed before `place`.
typedef struct {
    IrValue *place;
    IrValueList members;
} Group;

static IrValue *bits_of(IrBuilder *b, IrValue *x) { return ir_reinterpret(b, layout_of(x->type).bits, x); }
static IrValue *is_zero(IrBuilder *b, IrValue *x) { return ir_immediate(b, IR_EQ, size_word(b, bits_of(b, x)), 0); }

// |x| > 2^exponent, by the top words alone, which compare as floats do. False for a NaN, and for a huge double.
static IrValue *is_above(IrBuilder *b, IrValue *x, int exponent) {
    const Layout layout = layout_of(x->type);
    IrValue *top = x->type == IR_F32 ? x : ir_reinterpret(b, IR_F32, top_word(b, bits_of(b, x)));
    IrValue *limit = ir_constant(b, IR_F32, (uint64_t)(exponent + (int)layout.bias) << layout.top_fraction_width);
    return ir_binary(b, IR_FLT, limit, ir_unary(b, IR_FABS, top));
}

// Whether the quotient is normal, and the remainder normal or zero.
static IrValue *is_usual(IrBuilder *b, IrValue *x, const IrValue *y, IrValue *quotient) {
    const Layout layout = layout_of(x->type);
    const int least_dividend = 2 * (int)layout.fraction_width + 4 - (int)layout.bias;
    const int least_quotient = x->type == IR_F32 ? -125 : -1000; // a top word that is a normal float
    if (!ir_is_constant(y))
        return ir_binary(b, IR_AND, is_above(b, x, least_dividend), is_above(b, quotient, least_quotient));
    const int implied = least_dividend + 1 - ilogb(ir_float_from_bits(y->type, y->bits));
    return is_above(b, quotient, implied > least_quotient ? implied : least_quotient);
}

// Zero is a common dividend, and the first product is right for it.
static void replace_division(const Pass *pass, IrValue *division, IrValue *reciprocal) {
    IrBuilder builder = ir_builder_before(pass->kernel, division), *b = &builder;
    IrValue *x = ir_resolve(division->operands[0]), *y = ir_resolve(division->operands[1]);
    IrValue *rough = ir_binary(b, IR_FMUL_APART, x, reciprocal);
    IrValue *quotient =
        ir_ternary(b, IR_FMA, ir_ternary(b, IR_FMA, ir_unary(b, IR_FNEG, rough), y, x), reciprocal, rough);
    IrValue *is_fused = target_can(pass->target, CAN_ROUND_EXACTLY) ? ir_bool(b, true) : has_native_floats(b);

    IrValue *unusual = ir_begin_if(b, ir_not(b, ir_binary(b, IR_AND, is_fused, is_usual(b, x, y, quotient))));
    IrValue *is_easy = ir_binary(b, IR_AND, is_fused, is_zero(b, x));
    if (!ir_is_constant(y))
        is_easy = ir_binary(b, IR_AND, is_easy, is_zero(b, rough));
    IrValue *hard = ir_begin_if(b, ir_not(b, is_easy)), *whole = ir_binary(b, IR_FDIV, x, y);
    end_exception(b, hard, &rough, &whole, 1);
    end_exception(b, unusual, &quotient, &rough, 1);
    ir_replace(division, quotient);
}

// A NaN where it would be subnormal, which sends every division the long way.
static IrValue *reciprocal_of(IrBuilder *b, IrValue *y) {
    if (ir_is_constant(y))
        return ir_float_constant(b, y->type, 1 / ir_float_from_bits(y->type, y->bits));
    IrValue *limit = ir_float_constant(b, y->type, ldexp(1, (int)layout_of(y->type).bias - 1));
    return ir_select(b, ir_binary(b, IR_FLT, ir_unary(b, IR_FABS, y), limit),
                     ir_binary(b, IR_FDIV, ir_float_constant(b, y->type, 1), y), ir_float_constant(b, y->type, NAN));
}

// The outermost loop around an instruction in which `value` does not change, or else the instruction.
static IrValue *furthest_place(IrValue *instruction, const IrValue *value) {
    IrValue *place = instruction;
    for (IrValue *loop; (loop = ir_innermost_loop(place)) && !(value && ir_is_inside(value, loop));)
        place = loop;
    return place;
}

// A division that does not change in its loop is better left whole, to be hoisted. One by a power of two is a multiply.
static bool is_candidate(const Pass *pass, IrValue *value) {
    const bool is_shader = !target_can(pass->target, CAN_ROUND_EXACTLY);
    if (value->op != IR_FDIV || (value->type == IR_F32 && (pass->options->fast_math || is_shader)))
        return false;
    const IrValue *y = value->operands[1];
    if (furthest_place(value, value->operands[0]) != value && furthest_place(value, y) != value)
        return false;
    if (!ir_is_constant(y))
        return !is_shader;
    int exponent;
    const double size = fabs(frexp(ir_float_from_bits(y->type, y->bits), &exponent));
    return size > 0.5 && size < 1 && fabs((double)exponent) < layout_of(y->type).bias - 4;
}

static bool pays(const Group *group, SideTable *kept_words) {
    const IrValue *first = group->members.items[0];
    if (ir_is_constant(first->operands[1]))
        return true;
    if (group->place->op != IR_LOOP)
        return group->members.count >= (first->type == IR_F32 ? 4 : 3);
    unsigned *words = &SIDE(kept_words, unsigned, furthest_place(group->place, NULL));
    *words += ir_size(first->type) / 4;
    return *words <= MOST_KEPT_WORDS;
}

bool fuse_divisions(Pass *pass) {
    if (pass->target->has_divider || !(target_can(pass->target, CAN_ROUND_EXACTLY) || may_use_native_floats(pass)))
        return false;
    SideTable latest = SIDE_TABLE(pass->scratch, Group *), kept_words = SIDE_TABLE(pass->scratch, unsigned);
    VECTOR(Group *) groups = {0};
    IR_WALK (value, &pass->kernel->body) {
        if (!is_candidate(pass, value))
            continue;
        Group **group = &SIDE(&latest, Group *, value->operands[1]);
        if (!*group || !ir_follows(value, (*group)->place)) {
            *group = ARENA_ARRAY(pass->scratch, Group, 1);
            (*group)->place = furthest_place(value, value->operands[1]);
            VECTOR_PUSH(pass->scratch, &groups, *group);
        }
        VECTOR_PUSH(pass->scratch, &(*group)->members, value);
    }
    bool changed = false;
    VECTOR_FOR_EACH (group, &groups) {
        if (!pays(*group, &kept_words))
            continue;
        IrBuilder b = ir_builder_before(pass->kernel, (*group)->place);
        IrValue *reciprocal = reciprocal_of(&b, ir_resolve((*group)->members.items[0]->operands[1]));
        VECTOR_FOR_EACH (member, &(*group)->members)
            replace_division(pass, *member, reciprocal);
        changed = true;
    }
    return changed;
}
