// Address arithmetic in the forms that ptxas makes one instruction of: a widening multiply and add for the index, and
// an immediate in the access for the rest.
//
//     p + 4 * zero_extend(i | 1)      ->      (p + mul.wide.u32 i, 4) + 4
#include "codegen/llvm/ptx.h"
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

static bool fits_word(uint64_t bits, bool is_signed) {
    return bits == (is_signed ? (uint64_t)sign_extend(bits, 32) : (uint32_t)bits);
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

static LLVMValueRef multiply_wide(Translator *t, bool is_signed, LLVMValueRef x, LLVMValueRef y) {
    return call_assembly(t, t->types[IR_I64], is_signed ? "mul.wide.s32 \t$0, $1, $2;" : "mul.wide.u32 \t$0, $1, $2;",
                         LLVMIsAConstantInt(y) ? "=l,r,n" : "=l,r,r", false, VALUES(x, y));
}

static LLVMValueRef scaled_index(Translator *t, const Term *term, IrType type) {
    LLVMValueRef index = value_of(t, term->index);
    if (type == IR_I64 && term->index->type == IR_I32 && term->scale != 1 && term->scale <= INT32_MAX)
        return multiply_wide(t, term->is_signed, index, constant_of(t, IR_I32, term->scale));
    index = LLVMBuildIntCast2(t->builder, index, t->types[type], term->is_signed, "");
    LLVMValueRef scale = constant_of(t, type, term->scale & low_mask(ir_width(type)));
    return term->scale == 1 ? index : LLVMBuildMul(t->builder, index, scale, "");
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
    LLVMValueRef index = scaled_index(t, &term, is_short ? IR_I32 : IR_I64);
    return offset_by(t, LLVMBuildGEP2(t->builder, t->types[IR_I8], base, &index, 1, ""),
                     is_short ? (uint64_t)sign_extend(term.constant, 32) : term.constant);
}

LLVMValueRef ptx_wide_product(Translator *t, const IrValue *value) {
    const IrValue *x = value->operands[0], *y = value->operands[1];
    const bool is_signed = x->op == IR_SIGN_EXTEND;
    if (!is_extended_word(x))
        return NULL;
    if (is_extended_word(y) && y->op == x->op)
        return multiply_wide(t, is_signed, operand_of(t, x, 0), operand_of(t, y, 0));
    if (ir_is_constant(y) && fits_word(y->bits, is_signed))
        return multiply_wide(t, is_signed, operand_of(t, x, 0), constant_of(t, IR_I32, (uint32_t)y->bits));
    return NULL;
}
