// Address arithmetic in the forms that ptxas makes one instruction of: a widening multiply and add for the index, and
// an immediate in the access for the rest.
//
//     p + 4 * zero_extend(i | 1)      ->      (p + mul.wide.u32 i, 4) + 4
//
// The optimiser sees the index of an array, as it would from C. The multiply is spelled after it has run.
#include "codegen/llvm/ptx_spelling.h"
#include "ir/known_bits.h"

// scale * index + constant, modulo 2^64. An index of 32 bits is extended first.
typedef struct {
    const IrValue *index;
    bool is_signed;
    uint64_t scale, constant;
} Term;

static bool is_extended_word(const IrValue *value) {
    return (value->op == IR_ZERO_EXTEND || value->op == IR_SIGN_EXTEND) && value->type == IR_I64 &&
           value->operands[0]->type == IR_I32;
}

// Whether adding a constant to a word gives the same before its extension as after.
static bool cannot_wrap(const IrValue *word, uint64_t constant, bool is_signed) {
    const bool never_carries = !(ir_possible_ones(word) & constant) && constant <= INT32_MAX;
    return never_carries || ir_possible_ones(word) + constant <= (is_signed ? INT32_MAX : UINT32_MAX);
}

// Takes one operation off the index. With `wraps`, only the low 32 bits of the result matter.
static bool peel(Term *term, bool wraps) {
    const IrValue *value = term->index;
    if (is_extended_word(value)) {
        *term = (Term){value->operands[0], value->op == IR_SIGN_EXTEND, term->scale, term->constant};
        return true;
    }
    if (value->operand_count != 2 || !ir_is_constant(value->operands[1]))
        return false;
    const IrValue *inner = value->operands[0];
    const uint64_t bits = value->operands[1]->bits;
    const bool is_modular = wraps || value->type == IR_I64;
    const bool adds = value->op == IR_ADD || (value->op == IR_OR && !(ir_possible_ones(inner) & bits));
    if (adds && (is_modular || cannot_wrap(inner, bits, term->is_signed)))
        term->constant += term->scale * bits;
    else if (is_modular && value->op == IR_MUL)
        term->scale *= bits;
    else if (is_modular && value->op == IR_SHL && bits < ir_width(value->type))
        term->scale <<= bits;
    else
        return false;
    term->index = inner;
    return true;
}

static LLVMValueRef element(Translator *t, LLVMValueRef base, const Term *term, IrType type) {
    LLVMValueRef index = LLVMBuildIntCast2(t->builder, value_of(t, term->index), t->types[type], term->is_signed, "");
    const uint64_t scale = term->scale & low_mask(ir_width(type));
    if (scale > 1 && scale <= INT32_MAX)
        return LLVMBuildGEP2(t->builder, LLVMArrayType2(t->types[IR_I8], scale), base, &index, 1, "");
    index = scale == 1 ? index : LLVMBuildMul(t->builder, index, constant_of(t, type, scale), "");
    return LLVMBuildGEP2(t->builder, t->types[IR_I8], base, &index, 1, "");
}

LLVMValueRef ptx_offset(Translator *t, const IrValue *value) {
    enum { MOST_STEPS = 8 };
    if (ir_is_constant(value->operands[1]))
        return NULL;
    LLVMValueRef base = operand_of(t, value, 0);
    const bool is_short = LLVMTypeOf(base) != t->types[IR_POINTER] && LLVMTypeOf(base) != pointer_type(t, SPACE_GLOBAL);
    Term term = {value->operands[1], .scale = 1};
    for (unsigned i = 0; i < MOST_STEPS && peel(&term, is_short);)
        i++;
    return offset_by(t, element(t, base, &term, is_short ? IR_I32 : IR_I64),
                     is_short ? (uint64_t)sign_extend(term.constant, 32) : term.constant);
}

// A 64-bit value as an extension of the low 32 bits of `bits`.
typedef struct {
    LLVMValueRef bits;
    bool as_signed, as_unsigned; // the extensions that give it
} Word;

static Word as_word(const Translator *t, LLVMValueRef value) {
    if (LLVMIsAConstantInt(value)) {
        const int64_t number = LLVMConstIntGetSExtValue(value);
        return (Word){value, number == (int32_t)number, number == (uint32_t)number};
    }
    const LLVMOpcode opcode = opcode_of(value);
    if (opcode == LLVMZExt || opcode == LLVMSExt) {
        const bool is_small = !has_type(t, LLVMGetOperand(value, 0), IR_I32);
        if (LLVMGetIntTypeWidth(LLVMTypeOf(LLVMGetOperand(value, 0))) <= 32)
            return (Word){value, opcode == LLVMSExt || is_small || LLVMGetNNeg(value), opcode == LLVMZExt};
    }
    if (is_by_constant(value, LLVMAnd))
        return (Word){value, right_constant(value) <= INT32_MAX, right_constant(value) <= UINT32_MAX};
    if (is_by_constant(value, LLVMLShr))
        return (Word){value, right_constant(value) > 32, right_constant(value) >= 32};
    return (Word){value, is_by_constant(value, LLVMAShr) && right_constant(value) >= 32, false};
}

static LLVMValueRef low_half(Translator *t, LLVMValueRef value) {
    const bool is_extension = opcode_of(value) == LLVMZExt || opcode_of(value) == LLVMSExt;
    if (is_extension && has_type(t, LLVMGetOperand(value, 0), IR_I32))
        return LLVMGetOperand(value, 0);
    return resize_unsigned(t, value, IR_I32);
}

// NULL unless both factors are words of one kind.
static LLVMValueRef multiply_wide(Translator *t, Word x, Word y) {
    const bool is_unsigned = x.as_unsigned && y.as_unsigned;
    if (!is_unsigned && !(x.as_signed && y.as_signed))
        return NULL;
    return call_assembly(t, t->types[IR_I64], is_unsigned ? "mul.wide.u32 \t$0, $1, $2;" : "mul.wide.s32 \t$0, $1, $2;",
                         LLVMIsAConstantInt(y.bits) ? "=l,r,n" : "=l,r,r", false,
                         VALUES(low_half(t, x.bits), low_half(t, y.bits)));
}

static LLVMValueRef scale_word(Translator *t, LLVMValueRef index, uint64_t scale) {
    return multiply_wide(t, as_word(t, index), as_word(t, constant_of(t, IR_I64, scale)));
}

LLVMValueRef ptx_spell_address(Translator *t, LLVMValueRef address) {
    if (LLVMGetNumOperands(address) != 2)
        return NULL;
    LLVMValueRef index = LLVMGetOperand(address, 1);
    const uint64_t size =
        LLVMABISizeOfType(LLVMGetModuleDataLayout(t->session->module), LLVMGetGEPSourceElementType(address));
    LLVMValueRef bytes = size > 1 && has_type(t, index, IR_I64) && opcode_of(index) ? scale_word(t, index, size) : NULL;
    return bytes ? LLVMBuildGEP2(t->builder, t->types[IR_I8], LLVMGetOperand(address, 0), &bytes, 1, "") : NULL;
}

LLVMValueRef ptx_spell_product(Translator *t, LLVMValueRef product) {
    LLVMValueRef x = LLVMGetOperand(product, 0), y = LLVMGetOperand(product, 1);
    if (!has_type(t, product, IR_I64))
        return NULL;
    if (opcode_of(product) == LLVMMul)
        return multiply_wide(t, as_word(t, x), as_word(t, y));
    const bool is_scaling = is_by_constant(product, LLVMShl) && right_constant(product) < 16;
    return is_scaling ? scale_word(t, x, UINT64_C(1) << right_constant(product)) : NULL;
}
