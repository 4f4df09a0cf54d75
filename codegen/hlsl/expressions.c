// Values as HLSL expressions. Every integer variable is unsigned; an operation that needs a sign casts for it.
#include <inttypes.h>
#include <string.h>

#include "codegen/hlsl/writer.h"
#include "support/bits.h"

typedef struct {
    const char *text;
    Precedence binds;
    bool is_signed;
    const char *symbol; // of the operator at its top, if that is a binary one
} Expression;

typedef struct {
    const char *symbol;
    Precedence binds;
    bool is_signed;
    const char *opposite; // of a comparison of integers
} Operator;

static const Operator operators[IR_OP_COUNT] = {
    [IR_ADD] = {"+", BINDS_SUM, false, NULL},
    [IR_SUB] = {"-", BINDS_SUM, false, NULL},
    [IR_MUL] = {"*", BINDS_PRODUCT, false, NULL},
    [IR_DIV_S] = {"/", BINDS_PRODUCT, true, NULL},
    [IR_DIV_U] = {"/", BINDS_PRODUCT, false, NULL},
    [IR_REM_U] = {"%", BINDS_PRODUCT, false, NULL},
    [IR_AND] = {"&", BINDS_BITWISE, false, NULL},
    [IR_OR] = {"|", BINDS_BITWISE, false, NULL},
    [IR_XOR] = {"^", BINDS_BITWISE, false, NULL},
    [IR_SHL] = {"<<", BINDS_SHIFT, false, NULL},
    [IR_SHR_U] = {">>", BINDS_SHIFT, false, NULL},
    [IR_SHR_S] = {">>", BINDS_SHIFT, true, NULL},
    [IR_EQ] = {"==", BINDS_COMPARISON, false, "!="},
    [IR_NE] = {"!=", BINDS_COMPARISON, false, "=="},
    [IR_LT_S] = {"<", BINDS_COMPARISON, true, ">="},
    [IR_LT_U] = {"<", BINDS_COMPARISON, false, ">="},
    [IR_LE_S] = {"<=", BINDS_COMPARISON, true, ">"},
    [IR_LE_U] = {"<=", BINDS_COMPARISON, false, ">"},
    [IR_FEQ] = {"==", BINDS_COMPARISON, false, NULL},
    [IR_FLT] = {"<", BINDS_COMPARISON, false, NULL},
    [IR_FLE] = {"<=", BINDS_COMPARISON, false, NULL},
    [IR_FADD] = {"+", BINDS_SUM, false, NULL},
    [IR_FSUB] = {"-", BINDS_SUM, false, NULL},
    [IR_FMUL] = {"*", BINDS_PRODUCT, false, NULL},
    [IR_ROUGH_DIVIDE] = {"/", BINDS_PRODUCT, false, NULL},
    [IR_FADD_APART] = {"+", BINDS_SUM, false, NULL},
    [IR_FSUB_APART] = {"-", BINDS_SUM, false, NULL},
    [IR_FMUL_APART] = {"*", BINDS_PRODUCT, false, NULL},
};

static Expression define(Writer *writer, const IrValue *value);

const char *type_name(const File *file, IrType type, bool is_signed) {
    switch (type) {
    case IR_BOOL: return "bool";
    case IR_F32: return "float";
    case IR_F64: return "double";
    case IR_I64: return !target_can(file->target, CAN_INT64) ? "uint2" : is_signed ? "int64_t" : "uint64_t";
    default: return is_signed ? "int" : "uint";
    }
}

static PRINTF_LIKE(3) Expression compose(const Writer *writer, Precedence binds, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_format_list(writer->arena, format, arguments);
    va_end(arguments);
    return (Expression){.text = text, .binds = binds};
}

static Expression with_sign(Expression expression, bool is_signed) {
    expression.is_signed = is_signed;
    return expression;
}

static const char *bound(const Writer *writer, Expression expression, Precedence least) {
    return expression.binds >= least ? expression.text : arena_format(writer->arena, "(%s)", expression.text);
}

static Expression cast(const Writer *writer, IrType type, bool is_signed, Expression operand) {
    const char *name = type_name(writer->file, type, is_signed);
    return with_sign(compose(writer, BINDS_UNARY, "(%s)%s", name, bound(writer, operand, BINDS_UNARY)), is_signed);
}

static Expression literal(Writer *writer, IrType type, uint64_t bits, bool is_signed) {
    const char *text = literal_text(writer->file, type, bits, is_signed);
    return (Expression){text, *text == '-' || *text == '(' ? BINDS_UNARY : BINDS_PRIMARY, is_signed, NULL};
}

static Expression builtin(Writer *writer, const IrValue *value) {
    const uint32_t axis = value->builtin.axis;
    switch (value->builtin.which) {
    case BUILTIN_THREAD_INDEX: return compose(writer, BINDS_PRIMARY, "threadIdx.%c", "xyz"[axis]);
    case BUILTIN_DISPATCH_INDEX: return compose(writer, BINDS_PRIMARY, "groupIdx.%c", "xyz"[axis]);
    case BUILTIN_BLOCK_SIZE: return compose(writer, BINDS_PRIMARY, "blockDim.%c", "xyz"[axis]);
    case BUILTIN_SPLIT_SUMS: return literal(writer, IR_I32, 1, false);
    case BUILTIN_NATIVE_WARPS:
        writer->file->uses_waves = true;
        return compose(writer, BINDS_UNARY, "(uint)KC_NATIVE_WARPS");
    default:
        report_error(writer->file->diagnostics, writer->kernel->location, "internal error: HLSL has no %s",
                     ir_builtin_name(value->builtin.which));
        return compose(writer, BINDS_PRIMARY, "0u");
    }
}

// In whichever signedness it comes.
static Expression mention(Writer *writer, const IrValue *value) {
    if (writer->parameters[value->id])
        return (Expression){.text = writer->parameters[value->id], .binds = BINDS_PRIMARY};
    if (value->op == IR_BUILTIN)
        return builtin(writer, value);
    if (is_nested(writer->placement, value))
        return define(writer, value);
    return (Expression){.text = variable_of(writer->placement, value)->name, .binds = BINDS_PRIMARY};
}

static Expression operand(Writer *writer, const IrValue *value, bool is_signed) {
    if (ir_is_constant(value))
        return literal(writer, value->type, value->bits, is_signed);
    const Expression expression = mention(writer, value);
    return expression.is_signed == is_signed ? expression : cast(writer, value->type, is_signed, expression);
}

const char *value_text(Writer *writer, const IrValue *value, bool is_signed) {
    return operand(writer, value, is_signed).text;
}

// Operators whose order few people know by heart get brackets even where they need none.
static Expression infix(const Writer *writer, Expression left, const char *symbol, Precedence binds, Expression right) {
    const bool is_arithmetic = binds >= BINDS_SUM;
    const Precedence least = is_arithmetic               ? binds
                             : binds == BINDS_LOGIC      ? BINDS_COMPARISON
                             : binds == BINDS_COMPARISON ? BINDS_SUM
                                                         : BINDS_UNARY;
    const bool chains = (binds == BINDS_LOGIC || binds == BINDS_BITWISE) && left.symbol && !strcmp(left.symbol, symbol);
    Expression result = compose(writer, binds, "%s %s %s", chains ? left.text : bound(writer, left, least), symbol,
                                bound(writer, right, is_arithmetic ? least + 1 : least));
    result.symbol = symbol;
    return result;
}

static Expression prefix(const Writer *writer, char symbol, Expression inner) {
    return compose(writer, BINDS_UNARY, "%c%s", symbol,
                   bound(writer, inner, *inner.text == symbol ? BINDS_PRIMARY : BINDS_UNARY));
}

static bool is_negative_constant(const IrValue *value) {
    const int64_t number = ir_is_constant(value) ? sign_extend(value->bits, ir_width(value->type)) : 0;
    return number < 0 && number > -65536;
}

// The operator and right operand of a binary operation, so that `x + 0xffffffffu` reads `x - 1u`.
static Expression right_side(Writer *writer, const IrValue *value, const char **symbol) {
    const IrValue *right = value->operands[1];
    *symbol = operators[value->op].symbol;
    if (value->op == IR_ADD && is_negative_constant(right)) {
        *symbol = "-";
        return literal(writer, right->type, (0 - right->bits) & low_mask(ir_width(right->type)), false);
    }
    if (operators[value->op].binds == BINDS_BITWISE && ir_is_constant(right))
        return (Expression){.text = mask_text(writer->file, right->type, right->bits), .binds = BINDS_PRIMARY};
    Expression side = operand(writer, right, operators[value->op].is_signed);
    // A shift count has 32 bits whatever it shifts.
    return right->type == value->operands[0]->type || ir_is_constant(right)
               ? side
               : cast(writer, value->type, operators[value->op].is_signed, side);
}

static Expression binary(Writer *writer, const IrValue *value, const char *replacement) {
    const Operator *row = &operators[value->op];
    const Expression left = operand(writer, value->operands[0], row->is_signed);
    const char *symbol = NULL;
    const Expression right = right_side(writer, value, &symbol);
    symbol = replacement ? replacement : symbol;
    if (ir_is_constant(value->operands[0]) && row->binds == BINDS_COMPARISON && strchr("<>", *symbol))
        return infix(writer, right, arena_format(writer->arena, "%c%s", *symbol == '<' ? '>' : '<', symbol + 1),
                     row->binds, left);
    return with_sign(infix(writer, left, symbol, row->binds, right), row->is_signed && value->type != IR_BOOL);
}

static Expression call(Writer *writer, const char *name, IrValue *const *arguments, uint32_t count, bool is_signed) {
    Text text = {.arena = writer->arena};
    text_format(&text, "%s(", name);
    for (uint32_t i = 0; i < count; i++)
        text_format(&text, "%s%s", i ? ", " : "", value_text(writer, arguments[i], is_signed));
    text_append(&text, ")");
    return (Expression){text.bytes, BINDS_PRIMARY, is_signed, NULL};
}

static Expression intrinsic(Writer *writer, const char *name, const IrValue *value) {
    return call(writer, name, value->operands, value->operand_count, value->op == IR_MIN_S || value->op == IR_MAX_S);
}

static Expression helper_call(Writer *writer, Helper helper, IrValue *const *arguments, uint32_t count) {
    return call(writer, use_helper(writer->file, helper), arguments, count, false);
}

static Expression routine_call(Writer *writer, const IrValue *value) {
    writer->file->kernel_uses_doubles |= takes_doubles(value);
    return intrinsic(writer, table_find_string(&writer->file->routines, value->callee->name), value);
}

static bool is_inversion(const IrValue *value) {
    return value->op == IR_XOR && ir_equals(value->operands[1], low_mask(ir_width(value->type)));
}

static Expression negation(Writer *writer, const IrValue *condition) {
    if (is_nested(writer->placement, condition) && operators[condition->op].opposite)
        return binary(writer, condition, operators[condition->op].opposite);
    if (is_nested(writer->placement, condition) && is_inversion(condition))
        return operand(writer, condition->operands[0], false);
    return prefix(writer, '!', operand(writer, condition, false));
}

const char *negation_text(Writer *writer, const IrValue *condition) { return negation(writer, condition).text; }

static Expression logic(Writer *writer, const IrValue *value) {
    const IrValue *left = value->operands[0];
    if (is_inversion(value))
        return value->type == IR_BOOL ? negation(writer, left) : prefix(writer, '~', operand(writer, left, false));
    if (value->type != IR_BOOL)
        return binary(writer, value, NULL);
    const Expression first = operand(writer, left, false), second = operand(writer, value->operands[1], false);
    if (value->op == IR_XOR)
        return infix(writer, first, "!=", BINDS_COMPARISON, second);
    return infix(writer, first, value->op == IR_AND ? "&&" : "||", BINDS_LOGIC, second);
}

static Expression funnel(Writer *writer, const IrValue *value) {
    const bool is_rotate = value->operands[0] == value->operands[1];
    const Helper helper = (is_rotate ? HELPER_ROTR : HELPER_FUNNEL_RIGHT) + (value->op == IR_FUNNEL_LEFT);
    return helper_call(writer, helper, value->operands + is_rotate, 3 - is_rotate);
}

// Some compilers fold `x != x`, and some make any `!=` false for a NaN.
static Expression float_equality(Writer *writer, const IrValue *value) {
    const IrValue *left = value->operands[0], *right = value->operands[1];
    const bool tests_nan = left == right;
    Expression test;
    if (tests_nan) {
        test = helper_call(writer, left->type == IR_F64 ? HELPER_IS_NAN_DOUBLE : HELPER_IS_NAN, value->operands, 1);
    } else {
        const Expression first = operand(writer, left, false);
        test = infix(writer, first, "==", BINDS_COMPARISON, operand(writer, right, false));
    }
    return tests_nan == (value->op == IR_FNE) ? test : prefix(writer, '!', test);
}

// HLSL's own functions would round a double to a float first.
static Expression float_function(Writer *writer, const IrValue *value, const char *name, Helper for_doubles) {
    return value->type == IR_F64 ? helper_call(writer, for_doubles, value->operands, 1)
                                 : intrinsic(writer, name, value);
}

static Expression bitcast(Writer *writer, const IrValue *value) {
    const IrValue *from = value->operands[0];
    switch (value->type) {
    case IR_I32: return intrinsic(writer, "asuint", value);
    case IR_F32: return intrinsic(writer, "asfloat", value);
    case IR_I64: return helper_call(writer, HELPER_DOUBLE_BITS, value->operands, 1);
    default:
        return from->op == IR_PACK && is_nested(writer->placement, from)
                   ? intrinsic(writer, "asdouble", from)
                   : helper_call(writer, HELPER_DOUBLE_FROM_BITS, value->operands, 1);
    }
}

// With no 64-bit integers, the bits of a double are a uint2.
static Expression pair_operation(Writer *writer, const IrValue *value) {
    if (value->op == IR_PACK)
        return intrinsic(writer, "uint2", value);
    const Expression inner = operand(writer, value->operands[0], false);
    if (value->op == IR_ZERO_EXTEND)
        return compose(writer, BINDS_PRIMARY, "uint2(%s, 0u)", inner.text);
    return compose(writer, BINDS_PRIMARY, "%s.%c", bound(writer, inner, BINDS_PRIMARY),
                   value->op == IR_HIGH ? 'y' : 'x');
}

static Expression resize(Writer *writer, const IrValue *value) {
    if (!target_can(writer->file->target, CAN_INT64) && (value->type == IR_I64 || value->operands[0]->type == IR_I64))
        return pair_operation(writer, value);
    const Expression inner = operand(writer, value->operands[0], false), half = literal(writer, IR_I32, 32, false);
    if (value->op == IR_HIGH)
        return cast(writer, IR_I32, false, infix(writer, inner, ">>", BINDS_SHIFT, half));
    const Expression resized = cast(writer, value->type, false, inner);
    if (value->op != IR_PACK)
        return resized;
    const Expression high = cast(writer, IR_I64, false, operand(writer, value->operands[1], false));
    return infix(writer, resized, "|", BINDS_BITWISE, infix(writer, high, "<<", BINDS_SHIFT, half));
}

static Expression choice(Writer *writer, const IrValue *value) {
    const char *parts[3];
    for (uint32_t i = 0; i < 3; i++)
        parts[i] = bound(writer, operand(writer, value->operands[i], false), BINDS_LOGIC);
    return compose(writer, BINDS_CHOICE, "%s ? %s : %s", parts[0], parts[1], parts[2]);
}

// A constant index past the end would be a compile error, even in code that never runs.
const char *cell_text(Writer *writer, const IrValue *access) {
    const Array *array = array_of(writer, access);
    const IrValue *index = ir_access_index(access);
    if (ir_access_root(access)->space == SPACE_PARAMETER)
        return arena_format(writer->arena, "%s(%s)", array->name, value_text(writer, index, false));
    if (ir_is_constant(index) && array->is_dynamic && index->bits)
        return arena_format(writer->arena, "%s[min(%" PRIu64 "u, KC_SHARED_WORDS / %uu - 1u)]", array->name,
                            index->bits, ir_size(ir_access_type(access)) / 4);
    if (array->start && ir_equals(index, 0))
        return arena_format(writer->arena, "%s[%s]", array->name, array->start);
    if (array->start)
        return arena_format(writer->arena, "%s[%s + %s]", array->name, array->start,
                            bound(writer, operand(writer, index, false), BINDS_SUM));
    if (!ir_is_constant(index))
        return arena_format(writer->arena, "%s[%s]", array->name, value_text(writer, index, false));
    const uint64_t cell = smaller(index->bits, array->cell_count - 1);
    return arena_format(writer->arena, "%s[%" PRIu64 "%s]", array->name, cell, cell > INT32_MAX ? "u" : "");
}

static Expression define(Writer *writer, const IrValue *value) {
    IrValue *const *operands = value->operands;
    switch (value->op) {
    case IR_AND:
    case IR_OR:
    case IR_XOR: return logic(writer, value);
    case IR_MIN_S:
    case IR_MIN_U: return intrinsic(writer, "min", value);
    case IR_MAX_S:
    case IR_MAX_U: return intrinsic(writer, "max", value);
    case IR_FUNNEL_LEFT:
    case IR_FUNNEL_RIGHT: return funnel(writer, value);
    case IR_MUL_HIGH_U: return helper_call(writer, HELPER_MUL_HIGH, operands, 2);
    case IR_MUL_HIGH_S: return helper_call(writer, HELPER_MUL_HIGH_SIGNED, operands, 2);
    case IR_POPCOUNT: return intrinsic(writer, "countbits", value);
    case IR_REVERSE: return intrinsic(writer, "reversebits", value);
    case IR_LEADING_ZEROS: return compose(writer, BINDS_SUM, "31u - %s", intrinsic(writer, "firstbithigh", value).text);
    case IR_FEQ:
    case IR_FNE: return float_equality(writer, value);
    case IR_FMA: return intrinsic(writer, value->type == IR_F64 ? "fma" : "mad", value);
    case IR_FNEG: return prefix(writer, '-', operand(writer, operands[0], false));
    case IR_FABS: return intrinsic(writer, "abs", value);
    case IR_FLOOR: return float_function(writer, value, "floor", HELPER_FLOOR_DOUBLE);
    case IR_CEIL: return float_function(writer, value, "ceil", HELPER_CEIL_DOUBLE);
    case IR_ROUND_EVEN: return intrinsic(writer, "round", value);
    case IR_ROUND_INWARD: return intrinsic(writer, "trunc", value);
    case IR_ROUGH_EXP2: return intrinsic(writer, "exp2", value);
    case IR_ROUGH_LOG2: return intrinsic(writer, "log2", value);
    case IR_ROUGH_SIN: return intrinsic(writer, "sin", value);
    case IR_ROUGH_COS: return intrinsic(writer, "cos", value);
    case IR_ROUGH_SQRT: return intrinsic(writer, "sqrt", value);
    case IR_ROUGH_RSQRT: return intrinsic(writer, "rsqrt", value);
    case IR_ZERO_EXTEND:
    case IR_TRUNCATE:
    case IR_HIGH:
    case IR_PACK: return resize(writer, value);
    case IR_SIGN_EXTEND: return cast(writer, value->type, true, operand(writer, operands[0], true));
    case IR_SIGNED_TO_FLOAT: return cast(writer, value->type, false, operand(writer, operands[0], true));
    case IR_FLOAT_TO_SIGNED: return cast(writer, value->type, true, operand(writer, operands[0], false));
    case IR_UNSIGNED_TO_FLOAT:
    case IR_FLOAT_TO_UNSIGNED:
    case IR_FLOAT_TO_FLOAT: return cast(writer, value->type, false, operand(writer, operands[0], false));
    case IR_BITCAST: return bitcast(writer, value);
    case IR_APPLY: return routine_call(writer, value);
    case IR_SELECT: return choice(writer, value);
    case IR_OPAQUE: return operand(writer, operands[0], false);
    case IR_LOAD:
        return (Expression){cell_text(writer, value), BINDS_PRIMARY, array_of(writer, value)->is_signed, NULL};
    case IR_BALLOT: return helper_call(writer, HELPER_BALLOT, operands + 1, 1);
    case IR_SHUFFLE: return helper_call(writer, HELPER_SHUFFLE, operands + 1, 2);
    default: break;
    }
    if (operators[value->op].symbol)
        return binary(writer, value, NULL);
    report_error(writer->file->diagnostics, value->location, "internal error: HLSL has no '%s'",
                 ir_ops[value->op].name);
    return compose(writer, BINDS_PRIMARY, "0");
}

const char *definition_text(Writer *writer, const IrValue *value) {
    const Expression expression = define(writer, value);
    return expression.is_signed ? cast(writer, value->type, false, expression).text : expression.text;
}

static bool is_update_of(const Writer *writer, const Variable *variable, const IrValue *value) {
    const Operator *row = &operators[value->op];
    if (!row->symbol || row->is_signed || !ir_is_integer(value->type) || is_inversion(value))
        return false;
    return variable_of(writer->placement, value->operands[0]) == variable;
}

const char *assignment_text(Writer *writer, const Variable *variable, const IrValue *value, bool is_definition) {
    is_definition |= is_nested(writer->placement, value);
    if (is_definition && is_update_of(writer, variable, value)) {
        const char *symbol = NULL;
        const Expression right = right_side(writer, value, &symbol);
        return arena_format(writer->arena, "%s %s= %s", variable->name, symbol, right.text);
    }
    return arena_format(writer->arena, "%s = %s", variable->name,
                        is_definition ? definition_text(writer, value) : value_text(writer, value, false));
}
