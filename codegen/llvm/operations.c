// The form that an operation takes in LLVM's IR where the target has no better one.
#include "codegen/llvm/translator.h"
#include "ir/known_bits.h"

// Operations that are just one of LLVM's.
static const struct {
    LLVMOpcode binary, cast;
    LLVMIntPredicate integer_test;
    LLVMRealPredicate float_test;
    const char *intrinsic;
} forms[IR_OP_COUNT] = {
    [IR_ADD] = {.binary = LLVMAdd},
    [IR_SUB] = {.binary = LLVMSub},
    [IR_MUL] = {.binary = LLVMMul},
    [IR_DIV_S] = {.binary = LLVMSDiv},
    [IR_DIV_U] = {.binary = LLVMUDiv},
    [IR_REM_S] = {.binary = LLVMSRem},
    [IR_REM_U] = {.binary = LLVMURem},
    [IR_MIN_S] = {.intrinsic = "llvm.smin"},
    [IR_MIN_U] = {.intrinsic = "llvm.umin"},
    [IR_MAX_S] = {.intrinsic = "llvm.smax"},
    [IR_MAX_U] = {.intrinsic = "llvm.umax"},
    [IR_AND] = {.binary = LLVMAnd},
    [IR_OR] = {.binary = LLVMOr},
    [IR_XOR] = {.binary = LLVMXor},
    [IR_SHL] = {.binary = LLVMShl},
    [IR_SHR_U] = {.binary = LLVMLShr},
    [IR_SHR_S] = {.binary = LLVMAShr},
    [IR_FUNNEL_LEFT] = {.intrinsic = "llvm.fshl"},
    [IR_FUNNEL_RIGHT] = {.intrinsic = "llvm.fshr"},
    [IR_POPCOUNT] = {.intrinsic = "llvm.ctpop"},
    [IR_REVERSE] = {.intrinsic = "llvm.bitreverse"},
    [IR_EQ] = {.integer_test = LLVMIntEQ},
    [IR_NE] = {.integer_test = LLVMIntNE},
    [IR_LT_S] = {.integer_test = LLVMIntSLT},
    [IR_LT_U] = {.integer_test = LLVMIntULT},
    [IR_LE_S] = {.integer_test = LLVMIntSLE},
    [IR_LE_U] = {.integer_test = LLVMIntULE},
    [IR_FEQ] = {.float_test = LLVMRealOEQ},
    [IR_FNE] = {.float_test = LLVMRealUNE},
    [IR_FLT] = {.float_test = LLVMRealOLT},
    [IR_FLE] = {.float_test = LLVMRealOLE},
    [IR_FADD] = {.binary = LLVMFAdd},
    [IR_FSUB] = {.binary = LLVMFSub},
    [IR_FMUL] = {.binary = LLVMFMul},
    [IR_FDIV] = {.binary = LLVMFDiv},
    [IR_FMIN] = {.intrinsic = "llvm.minimumnum"},
    [IR_FMAX] = {.intrinsic = "llvm.maximumnum"},
    [IR_FMA] = {.intrinsic = "llvm.fma"},
    [IR_FABS] = {.intrinsic = "llvm.fabs"},
    [IR_SQRT] = {.intrinsic = "llvm.sqrt"},
    [IR_FLOOR] = {.intrinsic = "llvm.floor"},
    [IR_CEIL] = {.intrinsic = "llvm.ceil"},
    [IR_ROUND_EVEN] = {.intrinsic = "llvm.rint"},
    [IR_ROUND_INWARD] = {.intrinsic = "llvm.trunc"},
    [IR_FADD_APART] = {.binary = LLVMFAdd},
    [IR_FSUB_APART] = {.binary = LLVMFSub},
    [IR_FMUL_APART] = {.binary = LLVMFMul},
    [IR_FDIV_LOOSE] = {.binary = LLVMFDiv},
    [IR_SQRT_LOOSE] = {.intrinsic = "llvm.sqrt"},
    [IR_ROUGH_EXP2] = {.intrinsic = "llvm.exp2"},
    [IR_ROUGH_LOG2] = {.intrinsic = "llvm.log2"},
    [IR_ROUGH_SIN] = {.intrinsic = "llvm.sin"},
    [IR_ROUGH_COS] = {.intrinsic = "llvm.cos"},
    [IR_ROUGH_TANH] = {.intrinsic = "llvm.tanh"},
    [IR_ROUGH_SQRT] = {.intrinsic = "llvm.sqrt"},
    [IR_ROUGH_DIVIDE] = {.binary = LLVMFDiv},
    [IR_ZERO_EXTEND] = {.cast = LLVMZExt},
    [IR_SIGN_EXTEND] = {.cast = LLVMSExt},
    [IR_TRUNCATE] = {.cast = LLVMTrunc},
    [IR_SIGNED_TO_FLOAT] = {.cast = LLVMSIToFP},
    [IR_UNSIGNED_TO_FLOAT] = {.cast = LLVMUIToFP},
};

static LLVMValueRef upper_half(Translator *t, LLVMValueRef wide, IrType half) {
    LLVMValueRef count = integer_like(t, LLVMTypeOf(wide), ir_width(half));
    return resize_unsigned(t, LLVMBuildLShr(t->builder, wide, count, ""), half);
}

static LLVMValueRef pack(Translator *t, LLVMValueRef low, LLVMValueRef high) {
    LLVMValueRef raised = LLVMBuildShl(t->builder, resize_unsigned(t, high, IR_I64), constant_of(t, IR_I64, 32), "");
    return LLVMBuildOr(t->builder, raised, resize_unsigned(t, low, IR_I64), "");
}

static LLVMValueRef multiply_high(Translator *t, const IrValue *value, LLVMValueRef x, LLVMValueRef y) {
    LLVMTypeRef wide = shaped_like(LLVMIntTypeInContext(t->context, 2 * ir_width(value->type)), LLVMTypeOf(x));
    const bool is_signed = value->op == IR_MUL_HIGH_S;
    x = LLVMBuildIntCast2(t->builder, x, wide, is_signed, "");
    y = LLVMBuildIntCast2(t->builder, y, wide, is_signed, "");
    return upper_half(t, LLVMBuildMul(t->builder, x, y, ""), value->type);
}

// LLVM's shifts give poison for a count of the width or more. NVPTX selects one instruction for the guarded forms.
static LLVMValueRef shift(Translator *t, const IrValue *value, LLVMValueRef x, LLVMValueRef count) {
    const IrType count_type = value->operands[1]->type;
    const unsigned width = ir_width(value->type);
    const uint64_t bound =
        ir_is_constant(value->operands[1]) ? value->operands[1]->bits : ir_possible_ones(value->operands[1]);
    if (bound >= width && value->op == IR_SHR_S)
        count = call_intrinsic(t, "llvm.umin", VALUES(count, constant_of(t, count_type, width - 1)));
    LLVMValueRef shifted =
        LLVMBuildBinOp(t->builder, forms[value->op].binary, x, resize_unsigned(t, count, value->type), "");
    if (value->no_wrap && LLVMIsAInstruction(shifted))
        LLVMSetNSW(shifted, true);
    if (bound < width || value->op == IR_SHR_S)
        return shifted;
    LLVMValueRef fits = LLVMBuildICmp(t->builder, LLVMIntULT, count, constant_of(t, count_type, width), "");
    return LLVMBuildSelect(t->builder, fits, shifted, constant_of(t, value->type, 0), "");
}

static LLVMValueRef clamped_funnel(Translator *t, const IrValue *value, LLVMValueRef *operands) {
    LLVMValueRef both = pack(t, operands[1], operands[0]);
    LLVMValueRef count = call_intrinsic(t, "llvm.umin", VALUES(operands[2], constant_of(t, IR_I32, 32)));
    count = resize_unsigned(t, count, IR_I64);
    if (value->op == IR_FUNNEL_LEFT_CLAMP)
        return upper_half(t, LLVMBuildShl(t->builder, both, count, ""), IR_I32);
    return resize_unsigned(t, LLVMBuildLShr(t->builder, both, count, ""), IR_I32);
}

static LLVMValueRef permute(Translator *t, LLVMValueRef *operands) {
    LLVMBuilderRef b = t->builder;
    LLVMValueRef both = pack(t, operands[0], operands[1]), result = constant_of(t, IR_I32, 0);
    for (unsigned i = 0; i < 4; i++) {
        LLVMValueRef nibble = LLVMBuildLShr(b, operands[2], constant_of(t, IR_I32, 4 * i), "");
        LLVMValueRef index = resize_unsigned(t, LLVMBuildAnd(b, nibble, constant_of(t, IR_I32, 7), ""), IR_I64);
        LLVMValueRef lowered = LLVMBuildLShr(b, both, LLVMBuildShl(b, index, constant_of(t, IR_I64, 3), ""), "");
        LLVMValueRef byte = resize_unsigned(t, resize_unsigned(t, lowered, IR_I8), IR_I32);
        result = LLVMBuildOr(b, result, LLVMBuildShl(b, byte, constant_of(t, IR_I32, 8 * i), ""), "");
    }
    return result;
}

// Pointers of one space are compared as they are. Their addresses lie in the lower half of their range, so a signed
// comparison also orders a pointer that has stepped just below address 0, as in `for (p = end; p >= start; p--)`.
static LLVMValueRef compare(Translator *t, const IrValue *value, LLVMValueRef x, LLVMValueRef y) {
    LLVMIntPredicate test = forms[value->op].integer_test;
    if (LLVMTypeOf(x) != LLVMTypeOf(y) ||
        (value->operands[0]->type == IR_POINTER && (LLVMIsAConstantPointerNull(x) || LLVMIsAConstantPointerNull(y)))) {
        x = value_as(t, value->operands[0], t->types[IR_POINTER]);
        y = value_as(t, value->operands[1], t->types[IR_POINTER]);
    }
    if (value->operands[0]->type == IR_POINTER && LLVMTypeOf(x) != t->types[IR_POINTER])
        test = test == LLVMIntULT ? LLVMIntSLT : test == LLVMIntULE ? LLVMIntSLE : test;
    return LLVMBuildICmp(t->builder, test, x, y, "");
}

static LLVMValueRef saturating_conversion(Translator *t, const IrValue *value, LLVMValueRef x) {
    const char *name = arena_format(t->arena, "llvm.fpto%ci.sat.i%u.f%u", value->op == IR_FLOAT_TO_SIGNED ? 's' : 'u',
                                    ir_width(value->type), ir_width(value->operands[0]->type));
    return call_external(t, t->types[value->type], name, false, &x, 1);
}

// For -emulate. The hardware's estimates flush subnormal numbers, and know only the upper word of a double.
static LLVMValueRef coarsened(Translator *t, IrType type, LLVMValueRef x) {
    LLVMBuilderRef b = t->builder;
    const IrType bits_type = ir_integer_type(ir_width(type));
    LLVMValueRef bits = LLVMBuildBitCast(b, x, t->types[bits_type], "");
    LLVMValueRef exponent = constant_of(t, bits_type, type == IR_F32 ? 0x7f800000 : UINT64_C(0x7ff) << 52);
    LLVMValueRef kept = LLVMBuildSelect(b, LLVMBuildIsNull(b, LLVMBuildAnd(b, bits, exponent, ""), ""),
                                        constant_of(t, bits_type, sign_bit(ir_width(type))),
                                        constant_of(t, bits_type, (uint64_t)UINT32_MAX << (ir_width(type) - 32)), "");
    return LLVMBuildBitCast(b, LLVMBuildAnd(b, bits, kept, ""), t->types[type], "");
}

static LLVMValueRef estimate(Translator *t, IrOp op, LLVMValueRef x) {
    if (op == IR_ESTIMATE_EXP2 || op == IR_ESTIMATE_LOG2)
        return call_intrinsic(t, op == IR_ESTIMATE_EXP2 ? "llvm.exp2" : "llvm.log2", &x, 1);
    LLVMValueRef divisor = op == IR_ESTIMATE_RSQRT ? call_intrinsic(t, "llvm.sqrt", &x, 1) : x;
    return LLVMBuildFDiv(t->builder, real_like(t, LLVMTypeOf(x), 1), divisor, "");
}

static LLVMValueRef bit_cast(Translator *t, const IrValue *value, LLVMValueRef x) {
    if (value->operands[0]->type == IR_POINTER)
        return LLVMBuildPtrToInt(t->builder, value_as(t, value->operands[0], t->types[IR_POINTER]), t->types[IR_I64],
                                 "");
    if (value->type == IR_POINTER)
        return LLVMBuildIntToPtr(t->builder, x, t->types[IR_POINTER], "");
    return LLVMBuildBitCast(t->builder, x, t->types[value->type], "");
}

// A pointer in memory is a generic one.
static LLVMValueRef load_or_store(Translator *t, const IrValue *value, LLVMValueRef pointer) {
    LLVMTypeRef type = t->types[ir_access_type(value)];
    LLVMValueRef access = value->op == IR_LOAD ? load_aligned(t, type, pointer, value->access.alignment)
                                               : store_aligned(t, pointer, value_as(t, value->operands[1], type),
                                                               value->access.alignment);
    LLVMSetVolatile(access, value->access.is_volatile);
    return access;
}

static LLVMValueRef select_between(Translator *t, const IrValue *value, LLVMValueRef condition) {
    LLVMValueRef if_true = value_as(t, value->operands[1], type_of(t, value));
    LLVMValueRef if_false = value_as(t, value->operands[2], type_of(t, value));
    return LLVMBuildSelect(t->builder, condition, if_true, if_false, "");
}

static LLVMValueRef translate_by_table(Translator *t, const IrValue *value, LLVMValueRef *operands) {
    LLVMBuilderRef b = t->builder;
    if (forms[value->op].intrinsic)
        return call_intrinsic(t, forms[value->op].intrinsic, operands, value->operand_count);
    if (forms[value->op].cast)
        return LLVMBuildCast(b, forms[value->op].cast, operands[0], t->types[value->type], "");
    if (forms[value->op].integer_test)
        return compare(t, value, operands[0], operands[1]);
    if (forms[value->op].float_test)
        return LLVMBuildFCmp(b, forms[value->op].float_test, operands[0], operands[1], "");
    if (!forms[value->op].binary)
        return NULL;
    LLVMValueRef result = LLVMBuildBinOp(b, forms[value->op].binary, operands[0], operands[1], "");
    if (value->no_wrap && LLVMIsAInstruction(result))
        LLVMSetNSW(result, true);
    // Where a divisor may be zero, any quotient will do, but poison would spread.
    const bool divides = ir_is_integer(value->type) && ir_op_has(value->op, TRAIT_COSTLY);
    return divides && !value->operands[1]->known.ones ? LLVMBuildFreeze(b, result, "") : result;
}

LLVMValueRef translate_operation(Translator *t, const IrValue *value) {
    LLVMBuilderRef b = t->builder;
    LLVMValueRef operands[3] = {0};
    for (uint32_t i = 0; i < value->operand_count && i < COUNT_OF(operands); i++)
        operands[i] = operand_of(t, value, i);
    LLVMValueRef x = operands[0], y = operands[1];
    switch (value->op) {
    case IR_MUL_HIGH_S:
    case IR_MUL_HIGH_U: return multiply_high(t, value, x, y);
    case IR_SHL:
    case IR_SHR_U:
    case IR_SHR_S: return shift(t, value, x, y);
    case IR_FUNNEL_LEFT:
    case IR_FUNNEL_RIGHT: operands[2] = resize_unsigned(t, operands[2], value->type); break;
    case IR_FUNNEL_LEFT_CLAMP:
    case IR_FUNNEL_RIGHT_CLAMP: return clamped_funnel(t, value, operands);
    case IR_PERMUTE: return permute(t, operands);
    case IR_LEADING_ZEROS:
        return call_intrinsic(t, "llvm.ctlz", VALUES(x, LLVMConstNull(LLVMInt1TypeInContext(t->context))));
    case IR_ROUGH_RSQRT:
        return LLVMBuildFDiv(b, real_like(t, LLVMTypeOf(x), 1), call_intrinsic(t, "llvm.sqrt", &x, 1), "");
    case IR_ROUGH_RECIPROCAL: return LLVMBuildFDiv(b, real_like(t, LLVMTypeOf(x), 1), x, "");
    case IR_ESTIMATE_EXP2:
    case IR_ESTIMATE_LOG2:
    case IR_ESTIMATE_RECIPROCAL:
    case IR_ESTIMATE_RSQRT: return coarsened(t, value->type, estimate(t, value->op, coarsened(t, value->type, x)));
    case IR_FNEG: return LLVMBuildFNeg(b, x, "");
    case IR_FLOAT_TO_SIGNED:
    case IR_FLOAT_TO_UNSIGNED: return saturating_conversion(t, value, x);
    case IR_FLOAT_TO_FLOAT: return LLVMBuildFPCast(b, x, t->types[value->type], "");
    case IR_BITCAST: return bit_cast(t, value, x);
    case IR_HIGH: return upper_half(t, x, IR_I32);
    case IR_PACK: return pack(t, x, y);
    case IR_SELECT: return select_between(t, value, x);
    case IR_OFFSET: return LLVMBuildGEP2(b, LLVMInt8TypeInContext(t->context), x, &y, 1, "");
    case IR_LOAD:
    case IR_STORE: return load_or_store(t, value, x);
    default: break;
    }
    return translate_by_table(t, value, operands);
}
