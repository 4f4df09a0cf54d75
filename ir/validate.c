#include "ir/validate.h"

typedef struct {
    const IrFunction *function;
    bool *visible; // by id: values in reach, and constructs that are open
    const IrValue *offender;
    const char *rule;
} Validator;

static bool require(Validator *validator, const IrValue *value, bool holds, const char *rule) {
    if (!holds && !validator->rule) {
        validator->offender = value;
        validator->rule = rule;
    }
    return holds;
}

// Whether the operands have just these types. IR_VOID fills the places that are not used.
static bool takes(const IrValue *value, IrType first, IrType second, IrType third) {
    const IrType types[] = {first, second, third};
    for (uint32_t i = 0; i < 3; i++)
        if (types[i] != (i < value->operand_count ? value->operands[i]->type : IR_VOID))
            return false;
    return value->operand_count <= 3;
}

static bool is_all_i32(const IrValue *value, uint32_t operand_count) {
    for (uint32_t i = 0; i < value->operand_count; i++)
        if (value->operands[i]->type != IR_I32)
            return false;
    return value->operand_count == operand_count && value->type == IR_I32;
}

static bool is_word(IrType type) { return type == IR_I32 || type == IR_I64; }

static bool conversion_fits(IrOp op, IrType from, IrType to) {
    switch (op) {
    case IR_ZERO_EXTEND: return (ir_is_integer(from) || from == IR_BOOL) && ir_is_integer(to) && from < to;
    case IR_SIGN_EXTEND: return ir_is_integer(from) && ir_is_integer(to) && from < to;
    case IR_TRUNCATE: return ir_is_integer(from) && ir_is_integer(to) && from > to;
    case IR_SIGNED_TO_FLOAT:
    case IR_UNSIGNED_TO_FLOAT: return is_word(from) && ir_is_float(to);
    case IR_FLOAT_TO_SIGNED:
    case IR_FLOAT_TO_UNSIGNED: return ir_is_float(from) && is_word(to);
    case IR_FLOAT_TO_FLOAT: return ir_is_float(from) && ir_is_float(to) && from != to;
    case IR_HIGH: return from == IR_I64 && to == IR_I32;
    default: return ir_width(from) == ir_width(to) && ir_is_integer(from) != ir_is_integer(to);
    }
}

static bool feeds(const IrValue *value, const IrValueList *merges) {
    if (value->operand_count != merges->count)
        return false;
    for (uint32_t i = 0; i < merges->count; i++)
        if (value->operands[i]->type != merges->items[i]->type)
            return false;
    return true;
}

static bool atomic_fits(const IrValue *value) {
    const IrType type = value->type;
    if (value->access.atomic == ATOMIC_CAS)
        return takes(value, IR_POINTER, type, type) && (is_word(type) || type == IR_I16);
    return takes(value, IR_POINTER, type, IR_VOID) &&
           (value->access.atomic >= ATOMIC_FADD ? ir_is_float(type) : is_word(type));
}

static bool gather_fits(const IrValue *value) {
    IrValue *const *operands = value->operands;
    return value->operand_count == (value->op == IR_GATHER ? 4 : 5) && operands[0]->type == IR_POINTER &&
           (is_word(operands[1]->type) || operands[1]->type == IR_POINTER) && ir_is_constant(operands[2]) &&
           operands[value->operand_count - 1]->type == IR_BOOL;
}

static bool other_types_fit(const IrFunction *function, const IrValue *value, IrType second) {
    const IrType type = value->type;
    switch (value->op) {
    case IR_PACK: return takes(value, IR_I32, IR_I32, IR_VOID) && type == IR_I64;
    case IR_FADD_DIRECTED:
    case IR_FMUL_DIRECTED:
    case IR_FDIV_DIRECTED: return ir_is_float(type) && takes(value, type, type, IR_I32);
    case IR_SQRT_DIRECTED: return ir_is_float(type) && takes(value, type, IR_I32, IR_VOID);
    case IR_CONVERT_DIRECTED:
    case IR_CONVERT_UNSIGNED_DIRECTED: return ir_is_float(type) && value->operand_count == 2 && second == IR_I32;
    case IR_IS_CONSTANT: return value->operand_count == 1 && type == IR_BOOL;
    case IR_SELECT: return takes(value, IR_BOOL, type, type);
    case IR_OFFSET: return takes(value, IR_POINTER, IR_I64, IR_VOID) && type == IR_POINTER;
    case IR_CELL: return takes(value, IR_POINTER, IR_I32, IR_I32) && type == IR_POINTER;
    case IR_LOAD: return takes(value, IR_POINTER, IR_VOID, IR_VOID) && type > IR_BOOL;
    case IR_STORE: return takes(value, IR_POINTER, second, IR_VOID) && second > IR_BOOL;
    case IR_ATOMIC: return atomic_fits(value);
    case IR_BARRIER_COUNT: return takes(value, IR_BOOL, IR_VOID, IR_VOID) && type == IR_I32;
    case IR_WARP_SYNC: return takes(value, IR_I32, IR_VOID, IR_VOID);
    case IR_BALLOT: return takes(value, IR_I32, IR_BOOL, IR_VOID) && type == IR_I32;
    case IR_SHUFFLE: return takes(value, IR_I32, IR_I32, IR_I32) && type == IR_I32;
    case IR_MATCH: return takes(value, IR_I32, second, IR_VOID) && is_word(second) && type == IR_I32;
    case IR_SHUFFLE_INDEX:
    case IR_SHUFFLE_UP:
    case IR_SHUFFLE_DOWN:
    case IR_SHUFFLE_XOR: return is_all_i32(value, 4);
    case IR_REDUCE_ADD:
    case IR_REDUCE_MIN_S:
    case IR_REDUCE_MIN_U:
    case IR_REDUCE_MAX_S:
    case IR_REDUCE_MAX_U:
    case IR_REDUCE_AND:
    case IR_REDUCE_OR:
    case IR_REDUCE_XOR: return is_all_i32(value, 2);
    case IR_ACTIVE_MASK: return is_all_i32(value, 0);
    case IR_SUM:
        return value->operand_count == SUM_OPERAND_COUNT && ir_is_constant(value->operands[SUM_LAYOUT]) &&
               type == IR_VOID;
    case IR_OBSERVE: return value->operand_count && value->operands[0]->type == IR_I64 && type == IR_VOID;
    case IR_PRINT: return value->operand_count && value->operands[0]->type == IR_POINTER && type == IR_VOID;
    case IR_FAIL: return value->operand_count >= 4 && value->operands[2]->type == IR_I32 && type == IR_VOID;
    case IR_LANE_BITS: return takes(value, IR_BOOL, IR_VOID, IR_VOID) && type == IR_I32;
    case IR_PICK_LANES: return value->operand_count && value->operands[0]->type == type;
    case IR_LOAD_LANES: return takes(value, IR_POINTER, IR_BOOL, IR_VOID) && type > IR_BOOL;
    case IR_STORE_LANES: return takes(value, IR_POINTER, second, IR_BOOL) && second > IR_BOOL;
    case IR_GATHER:
    case IR_SCATTER: return gather_fits(value);
    case IR_FORK: return !value->operand_count && type == IR_BOOL;
    case IR_APPLY:
    case IR_CALL:
        return value->callee && value->operand_count == value->callee->parameters.count &&
               type == value->callee->result_type;
    case IR_IF: return takes(value, IR_BOOL, IR_VOID, IR_VOID);
    case IR_LOOP: return feeds(value, &value->construct->carried);
    case IR_BREAK: return feeds(value, &value->target->construct->results);
    case IR_REPEAT: return feeds(value, &value->target->construct->carried);
    case IR_RETURN: return takes(value, function->result_type, IR_VOID, IR_VOID);
    case IR_RESULT:
    case IR_CARRIED: return false;
    default:
        return ir_is_intrinsic(value->op) ? is_all_i32(value, value->op < IR_HALVES_ADD ? 3 : 2)
                                          : !value->operand_count && type == IR_VOID;
    }
}

static bool types_fit(const IrFunction *function, const IrValue *value) {
    const IrType type = value->type;
    const IrType first = value->operand_count > 0 ? value->operands[0]->type : IR_VOID;
    const IrType second = value->operand_count > 1 ? value->operands[1]->type : IR_VOID;
    switch (ir_ops[value->op].shape) {
    case SHAPE_LEAF: return false;
    case SHAPE_INTEGER_1: return ir_is_integer(type) && takes(value, type, IR_VOID, IR_VOID);
    case SHAPE_INTEGER_2: return ir_is_integer(type) && takes(value, type, type, IR_VOID);
    case SHAPE_LOGIC: return (ir_is_integer(type) || type == IR_BOOL) && takes(value, type, type, IR_VOID);
    case SHAPE_SHIFT: return ir_is_integer(type) && ir_is_integer(second) && takes(value, type, second, IR_VOID);
    case SHAPE_FUNNEL:
        return (value->op <= IR_FUNNEL_RIGHT ? ir_is_integer(type) : type == IR_I32) &&
               takes(value, type, type, IR_I32);
    case SHAPE_COMPARE:
        return type == IR_BOOL && !ir_is_float(first) && first >= (value->op <= IR_NE ? IR_BOOL : IR_I8) &&
               takes(value, first, first, IR_VOID);
    case SHAPE_FLOAT_COMPARE: return type == IR_BOOL && ir_is_float(first) && takes(value, first, first, IR_VOID);
    case SHAPE_FLOAT_1: return ir_is_float(type) && takes(value, type, IR_VOID, IR_VOID);
    case SHAPE_FLOAT_2: return ir_is_float(type) && takes(value, type, type, IR_VOID);
    case SHAPE_FLOAT_3: return ir_is_float(type) && takes(value, type, type, type);
    case SHAPE_CONVERT: return value->operand_count == 1 && conversion_fits(value->op, first, type);
    case SHAPE_OTHER: return other_types_fit(function, value, second);
    }
    return false;
}

static void set_visible(Validator *validator, const IrValueList *merges, bool visible) {
    for (uint32_t i = 0; i < merges->count; i++) {
        const IrValue *merge = merges->items[i];
        require(validator, merge->merge.owner, merge->merge.index == i, "a result or carried value knows its index");
        validator->visible[merge->id] = visible;
    }
}

static bool check_instruction(Validator *validator, const IrBlock *block, const IrValue *value) {
    require(validator, value, value->block == block && (value->next ? value->next->previous : block->last) == value,
            "an instruction is linked into its block");
    require(validator, value, ir_op_has(value->op, TRAIT_ENDS_BLOCK) == !value->next,
            "the last instruction, and no other, ends a block");
    for (uint32_t i = 0; i < value->operand_count; i++) {
        const IrValue *operand = value->operands[i];
        if (!require(validator, value,
                     operand && operand->type != IR_VOID && operand->id < validator->function->value_count,
                     "an operand is a value of this function"))
            return false;
        require(validator, value, !operand->replacement, "an operand has not been replaced");
        require(validator, value, ir_is_leaf(operand) || validator->visible[operand->id],
                "an operand is defined earlier in an enclosing block");
    }
    if (value->op == IR_BREAK)
        require(validator, value,
                value->target && ir_is_construct(value->target) && validator->visible[value->target->id],
                "a break leaves an enclosing construct");
    if (value->op == IR_REPEAT)
        require(validator, value, block->owner && value->target == block->owner && block->owner->op == IR_LOOP,
                "a repeat ends the block of its loop");
    return !validator->rule &&
           require(validator, value, types_fit(validator->function, value), "the types fit the operation");
}

static void check_block(Validator *validator, const IrBlock *block) {
    require(validator, block->owner, block->first != NULL, "a block is not empty");
    IR_FOR_EACH (value, block) {
        if (!check_instruction(validator, block, value))
            return;
        validator->visible[value->id] = true;
        if (!ir_is_construct(value))
            continue;
        set_visible(validator, &value->construct->carried, true);
        for (unsigned i = 0; i < ir_block_count(value); i++)
            check_block(validator, ir_block(value, i));
        set_visible(validator, &value->construct->carried, false);
        set_visible(validator, &value->construct->results, true);
        validator->visible[value->id] = false;
    }
    IR_FOR_EACH (value, block) {
        validator->visible[value->id] = false;
        if (ir_is_construct(value))
            set_visible(validator, &value->construct->results, false);
    }
}

bool ir_validate(const IrFunction *function, const char *culprit, Diagnostics *diagnostics) {
    Arena *scratch = arena_create_child(function->module->arena);
    Validator validator = {.function = function, .visible = ARENA_ARRAY(scratch, bool, function->value_count)};
    check_block(&validator, &function->body);
    arena_destroy(scratch);
    if (!validator.rule)
        return true;
    const IrValue *offender = validator.offender;
    report_error(diagnostics, offender ? offender->location : function->location,
                 "internal error after %s: '%s' in '%s' breaks the rule that %s", culprit,
                 offender ? ir_ops[offender->op].name : "the body", function->name, validator.rule);
    return false;
}
