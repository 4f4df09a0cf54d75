// What the math library and CUDA's intrinsics need of PTX: single instructions, and spellings that LLVM leaves alone.
#include "codegen/llvm/ptx_memory.h"
#include "ir/evaluate.h"
#include "support/bits.h"

typedef enum { PLAIN, DIRECTED_BY_OPERAND, DOWN, UP, INWARD } Direction;

static const struct {
    const char *name;
    Direction direction;
    unsigned version; // of PTX, if it is newer than the targets that have the instruction
} instructions[IR_OP_COUNT] = {
    [IR_ROUGH_TANH] = {"tanh.approx.f32", PLAIN, 70},
    [IR_FADD_DIRECTED] = {"add", DIRECTED_BY_OPERAND, 0},
    [IR_FMUL_DIRECTED] = {"mul", DIRECTED_BY_OPERAND, 0},
    [IR_FDIV_DIRECTED] = {"div", DIRECTED_BY_OPERAND, 0},
    [IR_SQRT_DIRECTED] = {"sqrt", DIRECTED_BY_OPERAND, 0},
    [IR_CONVERT_DIRECTED] = {"cvt", DIRECTED_BY_OPERAND, 0},
    [IR_CONVERT_UNSIGNED_DIRECTED] = {"cvt", DIRECTED_BY_OPERAND, 0},
    [IR_FMA_DOWN] = {"fma", DOWN, 0},
    [IR_FMA_UP] = {"fma", UP, 0},
    [IR_FMA_INWARD] = {"fma", INWARD, 0},
    [IR_DISTANCE_S] = {"sad.s32", PLAIN, 0},
    [IR_DISTANCE_U] = {"sad.u32", PLAIN, 0},
    [IR_BYTE_DISTANCES] = {"vabsdiff4.u32.u32.u32", PLAIN, 0},
    [IR_BYTE_DISTANCE_SUM] = {"vabsdiff4.u32.u32.u32.add", PLAIN, 0},
    [IR_DOT4_S] = {"dp4a.s32.s32", PLAIN, 0},
    [IR_DOT4_U] = {"dp4a.u32.u32", PLAIN, 0},
    [IR_DOT2_S] = {"dp2a.lo.s32.s32", PLAIN, 0},
    [IR_DOT2_U] = {"dp2a.lo.u32.u32", PLAIN, 0},
    [IR_PERMUTE_SIGNS] = {"prmt.b32", PLAIN, 0},
    [IR_HALVES_ADD] = {"add.s16x2", PLAIN, 80},
    [IR_HALVES_MIN_S] = {"min.s16x2", PLAIN, 80},
    [IR_HALVES_MIN_U] = {"min.u16x2", PLAIN, 80},
    [IR_HALVES_MAX_S] = {"max.s16x2", PLAIN, 80},
    [IR_HALVES_MAX_U] = {"max.u16x2", PLAIN, 80},
};

static LLVMValueRef estimate(Translator *t, const IrValue *value) {
    enum { FIRST_WITH_DOUBLE_RSQRT = 40 };
    const bool is_double = value->type == IR_F64;
    if (value->op == IR_ESTIMATE_EXP2 || value->op == IR_ESTIMATE_LOG2)
        return call_with_operands(
            t, value->op == IR_ESTIMATE_EXP2 ? "llvm.nvvm.ex2.approx.ftz" : "llvm.nvvm.lg2.approx.ftz.f", value);
    if (value->op == IR_ESTIMATE_RSQRT && is_double)
        require_version(t, FIRST_WITH_DOUBLE_RSQRT);
    const char *name = value->op == IR_ESTIMATE_RSQRT ? "rsqrt" : "rcp";
    return call_with_operands(t, arena_format(t->arena, "llvm.nvvm.%s.approx.ftz.%c", name, is_double ? 'd' : 'f'),
                              value);
}

// The rounding and the types.
static void append_modifiers(const Translator *t, const IrValue *value, Direction direction, Text *code) {
    if (direction == DIRECTED_BY_OPERAND) {
        const int64_t way = sign_extend(value->operands[value->operand_count - 1]->bits, 32);
        direction = way < 0 ? DOWN : way > 0 ? UP : INWARD;
    }
    const IrType from = value->operands[0]->type;
    const bool flushes = t->kernel->flushes_subnormals && value->type == IR_F32 && ir_is_float(from);
    text_format(code, ".r%c%s.f%u", "mpz"[direction - DOWN], flushes ? ".ftz" : "", ir_width(value->type));
    if (value->op == IR_CONVERT_DIRECTED)
        text_format(code, ".%c%u", ir_is_float(from) ? 'f' : 's', ir_width(from));
    else if (value->op == IR_CONVERT_UNSIGNED_DIRECTED)
        text_format(code, ".u%u", ir_width(from));
}

// The math library makes floats from bits. LLVM would negate one, or take its magnitude, by an instruction on the
// bits, where a float's user does that for free.
static LLVMValueRef float_from_bits(Translator *t, const IrValue *value) {
    const IrOp maker = value->operands[0]->op;
    if (maker != IR_HIGH && maker != IR_SHL && maker != IR_ADD && maker != IR_XOR)
        return NULL;
    return call_intrinsic(t, "llvm.nvvm.move.float", VALUES(translate_operation(t, value)));
}

// LLVM would turn work on a double's upper word into 64-bit arithmetic.
static LLVMValueRef join_words(Translator *t, const IrValue *value) {
    if (value->type != IR_F64 || value->operands[0]->op != IR_PACK)
        return NULL;
    return call_with_operands(t, "llvm.nvvm.lohi.i2d", value->operands[0]);
}

static LLVMValueRef take_word(Translator *t, const IrValue *value) {
    const IrValue *bits = value->operands[0];
    if (value->type != IR_I32 || bits->op != IR_BITCAST || bits->operands[0]->type != IR_F64)
        return NULL;
    return call_with_operands(t, value->op == IR_HIGH ? "llvm.nvvm.d2i.hi" : "llvm.nvvm.d2i.lo", bits);
}

// LLVM would do a division that ends a branch ahead of the test, for the very operands that make it slow.
static LLVMValueRef guarded_division(Translator *t, const IrValue *value) {
    const IrValue *x = value->operands[0], *y = value->operands[1];
    const bool is_scaling = ir_is_constant(y) && !(y->bits & low_mask(y->type == IR_F32 ? 23 : 52));
    if (!ir_parent(value) || ir_parent(value)->op != IR_IF || value->next->op != IR_BREAK || is_scaling ||
        ir_equals(x, ir_float_to_bits(x->type, 1)))
        return NULL;
    const char *code = value->type == IR_F64           ? "div.rn.f64 \t$0, $1, $2;"
                       : t->kernel->flushes_subnormals ? "div.rn.ftz.f32 \t$0, $1, $2;"
                                                       : "div.rn.f32 \t$0, $1, $2;";
    return call_assembly(t, t->types[value->type], code, value->type == IR_F64 ? "=d,d,d" : "=f,f,f", false,
                         generic_operands(t, value), 2);
}

LLVMValueRef ptx_intrinsic(Translator *t, const IrValue *value) {
    if (ir_is_estimate(value->op))
        return estimate(t, value);
    switch (value->op) {
    case IR_BITCAST: return value->type == IR_F32 ? float_from_bits(t, value) : join_words(t, value);
    case IR_HIGH:
    case IR_TRUNCATE: return take_word(t, value);
    case IR_FDIV: return guarded_division(t, value);
    default: break;
    }
    if (!instructions[value->op].name)
        return NULL;
    require_version(t, instructions[value->op].version);
    const Direction direction = instructions[value->op].direction;
    Text code = {.arena = t->arena}, constraints = {.arena = t->arena};
    text_append(&code, instructions[value->op].name);
    if (direction != PLAIN)
        append_modifiers(t, value, direction, &code);
    text_append(&code, " \t$0");
    text_format(&constraints, "=%c", register_class(value->type));
    const uint32_t count = value->operand_count - (direction == DIRECTED_BY_OPERAND);
    for (uint32_t i = 0; i < count; i++) {
        text_format(&code, ", $%u", i + 1);
        text_format(&constraints, ",%c", register_class(value->operands[i]->type));
    }
    text_append(&code, ";");
    return call_assembly(t, t->types[value->type], text_string(&code), text_string(&constraints), false,
                         generic_operands(t, value), count);
}
