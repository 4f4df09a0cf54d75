// Types, constants and pure operations.
#include <spirv/unified1/GLSL.std.450.h>

#include "codegen/spirv/emitter.h"

// Operations that are one instruction with the same operands: of the core set, on bools, or of GLSL.std.450.
static const struct {
    SpvOp core, on_bools;
    enum GLSLstd450 extended;
} translations[IR_OP_COUNT] = {
    [IR_ADD] = {.core = SpvOpIAdd},
    [IR_SUB] = {.core = SpvOpISub},
    [IR_MUL] = {.core = SpvOpIMul},
    [IR_DIV_S] = {.core = SpvOpSDiv},
    [IR_DIV_U] = {.core = SpvOpUDiv},
    [IR_REM_U] = {.core = SpvOpUMod},
    [IR_MIN_S] = {.extended = GLSLstd450SMin},
    [IR_MIN_U] = {.extended = GLSLstd450UMin},
    [IR_MAX_S] = {.extended = GLSLstd450SMax},
    [IR_MAX_U] = {.extended = GLSLstd450UMax},
    [IR_AND] = {.core = SpvOpBitwiseAnd, .on_bools = SpvOpLogicalAnd},
    [IR_OR] = {.core = SpvOpBitwiseOr, .on_bools = SpvOpLogicalOr},
    [IR_XOR] = {.core = SpvOpBitwiseXor, .on_bools = SpvOpLogicalNotEqual},
    [IR_SHL] = {.core = SpvOpShiftLeftLogical},
    [IR_SHR_U] = {.core = SpvOpShiftRightLogical},
    [IR_SHR_S] = {.core = SpvOpShiftRightArithmetic},
    [IR_POPCOUNT] = {.core = SpvOpBitCount},
    [IR_REVERSE] = {.core = SpvOpBitReverse},
    [IR_EQ] = {.core = SpvOpIEqual, .on_bools = SpvOpLogicalEqual},
    [IR_NE] = {.core = SpvOpINotEqual, .on_bools = SpvOpLogicalNotEqual},
    [IR_LT_S] = {.core = SpvOpSLessThan},
    [IR_LT_U] = {.core = SpvOpULessThan},
    [IR_LE_S] = {.core = SpvOpSLessThanEqual},
    [IR_LE_U] = {.core = SpvOpULessThanEqual},
    [IR_FEQ] = {.core = SpvOpFOrdEqual},
    [IR_FNE] = {.core = SpvOpFUnordNotEqual},
    [IR_FLT] = {.core = SpvOpFOrdLessThan},
    [IR_FLE] = {.core = SpvOpFOrdLessThanEqual},
    [IR_FADD] = {.core = SpvOpFAdd},
    [IR_FSUB] = {.core = SpvOpFSub},
    [IR_FMUL] = {.core = SpvOpFMul},
    [IR_FDIV] = {.core = SpvOpFDiv},
    [IR_FMIN] = {.extended = GLSLstd450NMin},
    [IR_FMAX] = {.extended = GLSLstd450NMax},
    [IR_FMA] = {.extended = GLSLstd450Fma},
    [IR_FNEG] = {.core = SpvOpFNegate},
    [IR_FABS] = {.extended = GLSLstd450FAbs},
    [IR_FLOOR] = {.extended = GLSLstd450Floor},
    [IR_CEIL] = {.extended = GLSLstd450Ceil},
    [IR_ROUND_EVEN] = {.extended = GLSLstd450RoundEven},
    [IR_ROUND_INWARD] = {.extended = GLSLstd450Trunc},
    [IR_FADD_APART] = {.core = SpvOpFAdd},
    [IR_FSUB_APART] = {.core = SpvOpFSub},
    [IR_FMUL_APART] = {.core = SpvOpFMul},
    [IR_ROUGH_EXP2] = {.extended = GLSLstd450Exp2},
    [IR_ROUGH_LOG2] = {.extended = GLSLstd450Log2},
    [IR_ROUGH_SIN] = {.extended = GLSLstd450Sin},
    [IR_ROUGH_COS] = {.extended = GLSLstd450Cos},
    [IR_ROUGH_SQRT] = {.extended = GLSLstd450Sqrt},
    [IR_ROUGH_RSQRT] = {.extended = GLSLstd450InverseSqrt},
    [IR_ROUGH_DIVIDE] = {.core = SpvOpFDiv},
    [IR_ESTIMATE_EXP2] = {.extended = GLSLstd450Exp2},
    [IR_ESTIMATE_LOG2] = {.extended = GLSLstd450Log2},
    [IR_SIGNED_TO_FLOAT] = {.core = SpvOpConvertSToF},
    [IR_UNSIGNED_TO_FLOAT] = {.core = SpvOpConvertUToF},
    [IR_FLOAT_TO_SIGNED] = {.core = SpvOpConvertFToS},
    [IR_FLOAT_TO_UNSIGNED] = {.core = SpvOpConvertFToU},
    [IR_FLOAT_TO_FLOAT] = {.core = SpvOpFConvert},
    [IR_BITCAST] = {.core = SpvOpBitcast},
    [IR_SELECT] = {.core = SpvOpSelect},
    [IR_OPAQUE] = {.core = SpvOpCopyObject},
};

// Without Int64, the bits of a double are a vector of two words.
static bool is_pair(const Emitter *emitter, IrType type) {
    return type == IR_I64 && !target_can(emitter->target, CAN_HOLD_INT64);
}

uint32_t spirv_vector_type(Emitter *emitter, uint32_t word_count) {
    return spirv_declare(&emitter->writer, SpvOpTypeVector, 0, WORDS(spirv_type(emitter, IR_I32), word_count));
}

uint32_t spirv_element_type(Emitter *emitter, IrType cell, uint32_t length) {
    return length > 1 ? spirv_vector_type(emitter, length) : spirv_type(emitter, cell);
}

uint32_t spirv_type(Emitter *emitter, IrType type) {
    Writer *writer = &emitter->writer;
    if (type == IR_VOID || type == IR_BOOL)
        return spirv_declare(writer, type == IR_VOID ? SpvOpTypeVoid : SpvOpTypeBool, 0, NO_WORDS);
    if (ir_is_float(type))
        return spirv_declare(writer, SpvOpTypeFloat, 0, WORDS(ir_width(type)));
    if (is_pair(emitter, type))
        return spirv_vector_type(emitter, 2);
    return spirv_declare(writer, SpvOpTypeInt, 0, WORDS(ir_width(type), 0));
}

// The features for narrow buffers allow no narrow constants or arithmetic. So outside memory a narrow value is a word,
// with zeros above it if it was loaded.
static IrType held_as(IrType type) { return ir_is_narrow(type) ? IR_I32 : type; }

static uint32_t constant(Emitter *emitter, IrType type, uint64_t bits) {
    Writer *writer = &emitter->writer;
    const uint32_t type_id = spirv_type(emitter, type);
    uint32_t words[] = {(uint32_t)bits, (uint32_t)(bits >> 32)};
    if (type == IR_BOOL)
        return spirv_declare(writer, bits ? SpvOpConstantTrue : SpvOpConstantFalse, type_id, NO_WORDS);
    if (!is_pair(emitter, type))
        return spirv_declare(writer, SpvOpConstant, type_id, (Words){words, ir_width(type) == 64 ? 2 : 1});
    for (size_t i = 0; i < COUNT_OF(words); i++)
        words[i] = spirv_word(emitter, words[i]);
    return spirv_declare(writer, SpvOpConstantComposite, type_id, (Words){words, 2});
}

uint32_t spirv_word(Emitter *emitter, uint32_t bits) { return constant(emitter, IR_I32, bits); }

uint32_t spirv_id(Emitter *emitter, const IrValue *value) {
    uint32_t *id = &emitter->ids[value->id];
    if (*id)
        return *id;
    if (ir_is_constant(value))
        return *id = constant(emitter, held_as(value->type), value->bits);
    *id = spirv_new_id(&emitter->writer);
    spirv_name(&emitter->writer, *id, value->name);
    return *id;
}

uint32_t spirv_compute(Emitter *emitter, SpvOp op, uint32_t type, Words operands) {
    return spirv_define(&emitter->writer, SECTION_CODE, op, type, spirv_new_id(&emitter->writer), operands);
}

void spirv_give(Emitter *emitter, const IrValue *value, SpvOp op, Words operands) {
    const uint32_t type = spirv_type(emitter, held_as(value->type));
    spirv_define(&emitter->writer, SECTION_CODE, op, type, spirv_id(emitter, value), operands);
}

static void emit_half(Emitter *emitter, const IrValue *value, uint32_t whole, uint32_t half) {
    if (!is_pair(emitter, IR_I64))
        whole = spirv_compute(emitter, SpvOpBitcast, spirv_vector_type(emitter, 2), WORDS(whole));
    spirv_give(emitter, value, SpvOpCompositeExtract, WORDS(whole, half));
}

// A bit cast of a vector would be shorter, but lavapipe crashes on one when its subgroups are 16 wide, and on an `or`
// if a half is constant. NVIDIA's driver leaves the add in its code, so the switch that only it gets picks the bit
// cast.
static void emit_pack(Emitter *emitter, const IrValue *value, uint32_t low, uint32_t high) {
    if (is_pair(emitter, IR_I64)) {
        spirv_give(emitter, value, SpvOpCompositeConstruct, WORDS(low, high));
        return;
    }
    const uint32_t type = spirv_type(emitter, IR_I64), count = spirv_word(emitter, 32);
    const uint32_t pair =
        spirv_compute(emitter, SpvOpCompositeConstruct, spirv_vector_type(emitter, 2), WORDS(low, high));
    const uint32_t cast = spirv_compute(emitter, SpvOpBitcast, type, WORDS(pair));
    low = spirv_compute(emitter, SpvOpUConvert, type, WORDS(low));
    high = spirv_compute(emitter, SpvOpUConvert, type, WORDS(high));
    high = spirv_compute(emitter, SpvOpShiftLeftLogical, type, WORDS(high, count));
    const uint32_t sum = spirv_compute(emitter, SpvOpIAdd, type, WORDS(low, high));
    spirv_give(emitter, value, SpvOpSelect, WORDS(spirv_is_set(emitter, CONSTANT_NATIVE_FLOATS), cast, sum));
}

static void emit_zero_extend(Emitter *emitter, const IrValue *value, uint32_t operand) {
    if (value->operands[0]->type == IR_BOOL) {
        const uint32_t one = spirv_word(emitter, 1), zero = spirv_word(emitter, 0);
        if (value->type == IR_I32) {
            spirv_give(emitter, value, SpvOpSelect, WORDS(operand, one, zero));
            return;
        }
        operand = spirv_compute(emitter, SpvOpSelect, spirv_type(emitter, IR_I32), WORDS(operand, one, zero));
    }
    if (is_pair(emitter, value->type))
        emit_pack(emitter, value, operand, spirv_word(emitter, 0));
    else
        spirv_give(emitter, value, SpvOpUConvert, WORDS(operand));
}

static void emit_multiply_high(Emitter *emitter, const IrValue *value, Words operands) {
    const uint32_t word = spirv_type(emitter, IR_I32);
    const uint32_t halves = spirv_declare(&emitter->writer, SpvOpTypeStruct, 0, WORDS(word, word));
    const SpvOp op = value->op == IR_MUL_HIGH_S ? SpvOpSMulExtended : SpvOpUMulExtended;
    spirv_give(emitter, value, SpvOpCompositeExtract, WORDS(spirv_compute(emitter, op, halves, operands), 1));
}

// FindUMsb gives -1 for 0.
static void emit_leading_zeros(Emitter *emitter, const IrValue *value, uint32_t operand) {
    const uint32_t top = spirv_compute(emitter, SpvOpExtInst, spirv_type(emitter, IR_I32),
                                       WORDS(emitter->extended_set, GLSLstd450FindUMsb, operand));
    spirv_give(emitter, value, SpvOpISub, WORDS(spirv_word(emitter, 31), top));
}

// `words` has room for two more before the operands.
static void emit_by_table(Emitter *emitter, const IrValue *value, uint32_t *words) {
    const bool on_bools = value->op != IR_SELECT && value->operands[0]->type == IR_BOOL;
    const SpvOp op = on_bools ? translations[value->op].on_bools : translations[value->op].core;
    words[0] = emitter->extended_set;
    words[1] = translations[value->op].extended;
    if (op)
        spirv_give(emitter, value, op, (Words){words + 2, value->operand_count});
    else if (words[1])
        spirv_give(emitter, value, SpvOpExtInst, (Words){words, 2 + value->operand_count});
    else
        spirv_refuse(emitter, value);
    // A driver may otherwise reorder sums as well as fuse them. What may be fused is an fma already.
    if (ir_is_float_arithmetic(value->op))
        spirv_decorate(emitter, WORDS(spirv_id(emitter, value), SpvDecorationNoContraction));
}

static bool converts_narrow_cell(const IrValue *value) {
    const IrValue *x = value->operands[0];
    if (value->op == IR_ZERO_EXTEND)
        return value->type == IR_I32 && ir_is_narrow(x->type) && x->op == IR_LOAD;
    return value->op == IR_TRUNCATE && ir_is_narrow(value->type) && x->type == IR_I32;
}

static bool is_in_form(const IrValue *value) {
    bool has_wide = false;
    for (uint32_t i = 0; i <= value->operand_count; i++) {
        const IrType type = i < value->operand_count ? value->operands[i]->type : value->type;
        if (ir_is_narrow(type) || type == IR_POINTER)
            return false;
        has_wide |= type == IR_I64;
    }
    const IrOp op = value->op;
    return !has_wide || op == IR_PACK || op == IR_ZERO_EXTEND || op == IR_BITCAST || op == IR_TRUNCATE || op == IR_HIGH;
}

void spirv_emit_pure(Emitter *emitter, const IrValue *value) {
    if (converts_narrow_cell(value)) {
        spirv_give(emitter, value, SpvOpCopyObject, WORDS(spirv_operand(emitter, value, 0)));
        return;
    }
    if (!is_in_form(value)) {
        spirv_refuse(emitter, value);
        return;
    }
    uint32_t words[5] = {0};
    uint32_t *operands = words + 2;
    for (uint32_t i = 0; i < value->operand_count; i++)
        operands[i] = spirv_operand(emitter, value, i);
    switch (value->op) {
    case IR_TRUNCATE:
    case IR_HIGH: emit_half(emitter, value, operands[0], value->op == IR_HIGH); break;
    case IR_PACK: emit_pack(emitter, value, operands[0], operands[1]); break;
    case IR_ZERO_EXTEND: emit_zero_extend(emitter, value, operands[0]); break;
    case IR_MUL_HIGH_S:
    case IR_MUL_HIGH_U: emit_multiply_high(emitter, value, (Words){operands, 2}); break;
    case IR_LEADING_ZEROS: emit_leading_zeros(emitter, value, operands[0]); break;
    default: emit_by_table(emitter, value, words);
    }
}
