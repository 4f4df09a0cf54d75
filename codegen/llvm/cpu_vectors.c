// The varying values of a gang form, as LLVM's vectors.
//
// Without mask registers a varying bool is a vector of words, each 0 or all ones, as the hardware's comparisons give
// them. It becomes a vector of bits only next to an instruction that takes one.
#include <math.h>
#include <string.h>

#include "codegen/llvm/cpu.h"
#include "support/bits.h"

static uint32_t lanes_of(const Translator *t) { return t->kernel->gangs.lanes; }
static LLVMTypeRef bit_vector(const Translator *t) {
    return shaped_like(LLVMInt1TypeInContext(t->context), t->vectors[IR_I32]);
}

void cpu_use_simd(LLVMValueRef function, const Simd *simd) {
    if (*simd->features)
        LLVMAddTargetDependentFunctionAttr(function, "target-features", simd->features);
    LLVMAddTargetDependentFunctionAttr(function, "probe-stack",
                                       "inline-asm"); // a large frame cannot skip the guard page
}

void cpu_choose_vectors(Translator *t, const IrFunction *form) {
    for (IrType type = IR_BOOL; type <= IR_POINTER; type++)
        t->vectors[type] = LLVMVectorType(t->types[type], form->gangs.lanes);
    if (!form->simd->has_mask_registers)
        t->vectors[IR_BOOL] = t->vectors[IR_I32];
}

LLVMValueRef cpu_widen(Translator *t, LLVMValueRef scalar, LLVMTypeRef type) {
    if (LLVMTypeOf(scalar) != LLVMGetElementType(type))
        scalar = LLVMBuildSExt(t->builder, scalar, LLVMGetElementType(type), "");
    return spread_to(t, scalar, type);
}

static LLVMValueRef vector_of(Translator *t, const IrValue *value) {
    return value_as(t, value, t->vectors[value->type]);
}

static LLVMValueRef bits_of(Translator *t, const IrValue *mask) {
    if (!mask->is_varying)
        return spread_to(t, value_of(t, mask), bit_vector(t));
    LLVMValueRef vector = value_of(t, mask);
    if (LLVMTypeOf(vector) == bit_vector(t))
        return vector;
    return LLVMBuildICmp(t->builder, LLVMIntSLT, vector, LLVMConstNull(LLVMTypeOf(vector)), "");
}

LLVMValueRef cpu_lane_bits(Translator *t, const IrValue *mask) {
    if (!mask->is_varying)
        return LLVMBuildSelect(t->builder, value_of(t, mask), constant_of(t, IR_I32, low_mask(lanes_of(t))),
                               constant_of(t, IR_I32, 0), "");
    LLVMTypeRef integer = LLVMIntTypeInContext(t->context, lanes_of(t));
    return resize_unsigned(t, LLVMBuildBitCast(t->builder, bits_of(t, mask), integer, ""), IR_I32);
}

// LLVM would saturate one lane at a time. A select does not pass on the poison of a side that it does not take.
static LLVMValueRef saturate(Translator *t, const IrValue *value) {
    LLVMBuilderRef b = t->builder;
    const bool has_sign = value->op == IR_FLOAT_TO_SIGNED;
    const unsigned digits = ir_width(value->type) - has_sign;
    LLVMValueRef x = vector_of(t, value->operands[0]);
    LLVMTypeRef from = LLVMTypeOf(x), to = t->vectors[value->type];
    LLVMValueRef lowest = real_like(t, from, has_sign ? -ldexp(1, (int)digits) : 0);
    LLVMValueRef raised = LLVMBuildSelect(b, LLVMBuildFCmp(b, LLVMRealOGT, x, lowest, ""), x, lowest, "");
    LLVMValueRef plain = LLVMBuildCast(b, has_sign ? LLVMFPToSI : LLVMFPToUI, raised, to, "");
    LLVMValueRef is_large = LLVMBuildFCmp(b, LLVMRealOGE, x, real_like(t, from, ldexp(1, (int)digits)), "");
    LLVMValueRef result = LLVMBuildSelect(b, is_large, integer_like(t, to, low_mask(digits)), plain, "");
    return has_sign ? LLVMBuildSelect(b, LLVMBuildFCmp(b, LLVMRealORD, x, x, ""), result, LLVMConstNull(to), "")
                    : result;
}

// The common form comes from a translator that sees vectors in place of its scalars.
LLVMValueRef cpu_vector_operation(Translator *t, const IrValue *value, LLVMValueRef *vectors) {
    IrValue stand_ins[3], *operands[3], copy = *value;
    for (uint32_t i = 0; i < value->operand_count; i++) {
        stand_ins[i] = *value->operands[i];
        stand_ins[i].id = i;
        operands[i] = &stand_ins[i];
    }
    copy.operands = operands;
    Translator wide = *t;
    memcpy((void *)wide.types, (const void *)t->vectors, sizeof wide.types);
    wide.values = vectors;
    return translate_operation(&wide, &copy);
}

static LLVMValueRef common_operation(Translator *t, const IrValue *value) {
    const bool is_logic = value->type == IR_BOOL && ir_ops[value->op].shape == SHAPE_LOGIC;
    LLVMValueRef vectors[3];
    for (uint32_t i = 0; i < value->operand_count; i++) {
        const IrValue *operand = value->operands[i];
        vectors[i] = operand->type == IR_BOOL && !is_logic ? bits_of(t, operand) : vector_of(t, operand);
    }
    LLVMValueRef result = (value->is_called ? cpu_call_operation : cpu_vector_operation)(t, value, vectors);
    return result && value->type == IR_BOOL ? LLVMBuildSExtOrBitCast(t->builder, result, t->vectors[IR_BOOL], "")
                                            : result;
}

static LLVMValueRef select_lanes(Translator *t, const IrValue *value) {
    const IrValue *condition = value->operands[0];
    LLVMValueRef bits = condition->is_varying ? bits_of(t, condition) : value_of(t, condition);
    LLVMValueRef if_true = vector_of(t, value->operands[1]);
    return LLVMBuildSelect(t->builder, bits, if_true, vector_of(t, value->operands[2]), "");
}

// Each step takes in the lanes of one more operand.
static LLVMValueRef pick_lanes(Translator *t, const IrValue *value) {
    const uint32_t lanes = lanes_of(t);
    LLVMValueRef result = LLVMGetPoison(t->vectors[value->type]), picks[32];
    for (uint32_t i = 0; i < value->operand_count; i++) {
        for (uint32_t lane = 0; lane < lanes; lane++) {
            const uint32_t pick = value->picks[lane];
            picks[lane] = pick / lanes > i ? LLVMGetPoison(t->types[IR_I32])
                                           : constant_of(t, IR_I32, pick / lanes == i ? lanes + pick % lanes : lane);
        }
        result = LLVMBuildShuffleVector(t->builder, result, vector_of(t, value->operands[i]),
                                        LLVMConstVector(picks, lanes), "");
    }
    return result;
}

static LLVMValueRef addresses_of(Translator *t, const IrValue *access) {
    if (!ir_is_scattered(access->op))
        return operand_of(t, access, 0);
    LLVMValueRef index = vector_of(t, access->operands[1]);
    if (access->operands[1]->type == IR_POINTER)
        return index;
    LLVMTypeRef step = LLVMArrayType2(t->types[IR_I8], access->operands[2]->bits);
    return LLVMBuildGEP2(t->builder, step, operand_of(t, access, 0), &index, 1, "");
}

static LLVMValueRef access_lanes(Translator *t, const IrValue *access) {
    static const char *const names[] = {"llvm.masked.load", "llvm.masked.store", "llvm.masked.gather",
                                        "llvm.masked.scatter"};
    const IrValue *mask = ir_lanes_mask(access);
    LLVMValueRef addresses = addresses_of(t, access);
    LLVMValueRef stored = access->type == IR_VOID ? vector_of(t, ir_lanes_stored(access)) : NULL;
    LLVMTypeRef forms[] = {t->vectors[ir_lanes_type(access)], LLVMTypeOf(addresses)};
    if (ir_equals(mask, true) && !ir_is_scattered(access->op))
        return stored ? store_aligned(t, addresses, stored, 1) : load_aligned(t, forms[0], addresses, 1);
    const char *name = names[access->op - IR_LOAD_LANES];
    LLVMValueRef function = LLVMGetIntrinsicDeclaration(t->session->module, LLVMLookupIntrinsicID(name, strlen(name)),
                                                        forms, COUNT_OF(forms));
    LLVMValueRef arguments[] = {stored, addresses, bits_of(t, mask), LLVMConstNull(forms[0])};
    return LLVMBuildCall2(t->builder, LLVMGlobalGetValueType(function), function, arguments + !stored, 3, "");
}

LLVMValueRef cpu_vector_instruction(Translator *t, const IrValue *value) {
    if (ir_is_lanes_access(value->op))
        return (value->is_called ? cpu_call_access : access_lanes)(t, value);
    if (value->op == IR_LANE_BITS)
        return cpu_lane_bits(t, value->operands[0]);
    if (!value->is_varying)
        return NULL;
    switch (value->op) {
    case IR_PICK_LANES: return pick_lanes(t, value);
    case IR_SELECT: return select_lanes(t, value);
    case IR_OPAQUE: return operand_of(t, value, 0);
    case IR_FLOAT_TO_SIGNED:
    case IR_FLOAT_TO_UNSIGNED: return saturate(t, value);
    default: return common_operation(t, value);
    }
}
