// Does 8- and 16-bit arithmetic in 32 bits. Each narrow value becomes its zero extension; simplify then drops the
// masks that were not needed. Narrow cells are still loaded and stored as they are. Simplifying may move narrow values
// out from those, so the pass runs again afterwards.
//
//     lt_s(add(x, y), z) on i8           lt_s(sign of (add(x, y) & 255), sign of z) on i32
#include "passes/passes.h"
#include "support/bits.h"

typedef struct {
    IrFunction *kernel;
    SideTable old_types; // of results and carried values, which change type in place
} Widening;

static IrType widened(IrType type) { return ir_is_narrow(type) ? IR_I32 : type; }

static IrType old_type(Widening *widening, const IrValue *value) {
    const IrType noted = SIDE(&widening->old_types, IrType, value);
    return noted ? noted : value->type;
}

static IrValue *with_sign(IrBuilder *b, IrValue *x, IrType type) {
    if (!ir_is_narrow(type))
        return x;
    const unsigned spare = 32 - ir_width(type);
    return ir_immediate(b, IR_SHR_S, ir_immediate(b, IR_SHL, x, spare), spare);
}

static unsigned signed_operand_count(IrOp op) {
    switch (op) {
    case IR_SHR_S:
    case IR_SIGN_EXTEND: return 1;
    case IR_MUL_HIGH_S:
    case IR_DIV_S:
    case IR_REM_S:
    case IR_MIN_S:
    case IR_MAX_S:
    case IR_LT_S:
    case IR_LE_S: return 2;
    default: return 0;
    }
}

// The result may have stray bits above its old width.
static IrValue *compute(IrBuilder *b, const IrValue *value) {
    IrValue *const *operands = value->operands;
    const IrType type = widened(value->type);
    const unsigned width = ir_width(value->type);
    switch (value->op) {
    case IR_ZERO_EXTEND:
    case IR_TRUNCATE: return ir_resize(b, type, operands[0]);
    case IR_SIGN_EXTEND: return ir_convert(b, IR_SIGN_EXTEND, type, operands[0]);
    case IR_MUL_HIGH_S:
    case IR_MUL_HIGH_U: return ir_immediate(b, IR_SHR_U, ir_binary(b, IR_MUL, operands[0], operands[1]), width);
    case IR_LEADING_ZEROS: return ir_immediate(b, IR_SUB, ir_unary(b, value->op, operands[0]), 32 - width);
    case IR_REVERSE: return ir_immediate(b, IR_SHR_U, ir_unary(b, value->op, operands[0]), 32 - width);
    default: return ir_build(b, value->op, type, operands, value->operand_count);
    }
}

static bool widen_merges(Widening *widening, const IrValueList *merges) {
    bool changed = false;
    VECTOR_FOR_EACH (item, merges) {
        IrValue *merge = *item;
        if (!ir_is_narrow(merge->type))
            continue;
        SIDE(&widening->old_types, IrType, merge) = merge->type;
        merge->known.zeros |= low_mask(32) ^ low_mask(ir_width(merge->type));
        merge->type = IR_I32;
        changed = true;
    }
    return changed;
}

// What a store to a narrow cell takes for its old operand.
static IrValue *narrowed(IrBuilder *b, IrValue *operand, IrType cell) {
    if (ir_is_constant(operand))
        return operand;
    IrValue *source = operand->op == IR_TRUNCATE ? operand->operands[0] : operand;
    return ir_resize(b, cell, ir_resolve(source->type == IR_I32 ? source : operand));
}

static IrValue *as_word(IrBuilder *b, IrValue *operand) {
    return ir_is_constant(operand) ? ir_i32(b, operand->bits) : ir_resize(b, IR_I32, ir_resolve(operand));
}

static bool widen(Widening *widening, IrValue *value) {
    IrBuilder b = ir_builder_before(widening->kernel, value);
    const IrType cell = value->op == IR_STORE ? old_type(widening, value->operands[1]) : IR_VOID;
    if (ir_is_narrow(cell)) {
        value->operands[0] = ir_resolve(value->operands[0]);
        value->operands[1] = narrowed(&b, value->operands[1], cell);
        return true;
    }
    bool touches_narrow = ir_is_narrow(value->type);
    for (uint32_t i = 0; i < value->operand_count; i++) {
        IrValue *operand = value->operands[i];
        const IrType type = old_type(widening, operand);
        touches_narrow |= ir_is_narrow(type);
        operand = ir_is_narrow(type) ? as_word(&b, operand) : ir_resolve(operand);
        value->operands[i] = i < signed_operand_count(value->op) ? with_sign(&b, operand, type) : operand;
    }
    if (ir_is_construct(value)) {
        touches_narrow |= widen_merges(widening, &value->construct->results);
        touches_narrow |= widen_merges(widening, &value->construct->carried);
    } else if (touches_narrow && ir_op_has(value->op, TRAIT_PURE)) {
        IrValue *result = compute(&b, value);
        ir_replace(value, ir_is_narrow(value->type) ? ir_immediate(&b, IR_AND, result, low_mask(ir_width(value->type)))
                                                    : result);
    }
    return touches_narrow;
}

bool widen_integers(Pass *pass) {
    Widening widening = {pass->kernel, SIDE_TABLE(pass->scratch, IrType)};
    bool changed = false;
    IR_WALK (value, &pass->kernel->body)
        changed |= widen(&widening, value);
    if (changed)
        remove_dead_code(pass);
    return changed;
}
