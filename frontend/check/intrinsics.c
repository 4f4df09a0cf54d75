// The names that C code defines: threadIdx and its kin, and the intrinsics with which the prelude reaches the IR.
//
//     __kc_NAME(x, y)               the operation NAME of ir/ops.def, on operands that already have the right types
//     __kc_NAME<R>(x)               the same with the result type R, which conversions and SHAPE_OTHER need
//     __kc_atomic_NAME<S>(p, v)     the atomic that ir_atomic_name calls NAME, in the IrScope S; also __kc_fence<S>()
//     __kc_hint_NAME(p)             *p, of any type, read or written with the IrHint of that name; with `nc`, its
//                                   value, which nothing writes while the kernel runs
//     __kc_store_copy(p, byte)      *p = byte, where the byte may be part of a value of any type
//     __kc_native_floats()            BUILTIN_NATIVE_FLOATS
//
// Only the prelude can see them, and the IR's validator is all that checks their operands.
#include "frontend/check/checker.h"

#include <string.h>

static const char prefix[] = "__kc_";

// In the order of IrBuiltin, and then the names of the enclosing function.
static const char *const variables[] = {"threadIdx", "blockDim",     "blockIdx",           "gridDim",
                                        "__func__",  "__FUNCTION__", "__PRETTY_FUNCTION__"};

bool names_intrinsic(const Lexeme *name) {
    return !name->position && strncmp(name->symbol->text, prefix, sizeof prefix - 1) == 0;
}

static size_t variable_index(const Lexeme *name) {
    size_t index = 0;
    while (index < COUNT_OF(variables) && !lexeme_is(name, variables[index]))
        index++;
    return index;
}

bool names_builtin_variable(const Lexeme *name) { return variable_index(name) < COUNT_OF(variables); }

static Expression *make_builtin(Checker *checker, IrBuiltin which, unsigned axis, Location location) {
    Expression *component = make(checker, EXPRESSION_BUILTIN, basic_type(TYPE_UNSIGNED), location, NULL, 0);
    component->bits = 3 * which + axis;
    component->is_runtime = true;
    return component;
}

Expression *check_builtin_variable(Checker *checker, const Lexeme *name) {
    const size_t which = variable_index(name);
    if (which > BUILTIN_GRID_SIZE) {
        const Function *function = checker->context.function;
        const char *text = function && function->name ? function->name->text : "";
        return make_string(checker, text, strlen(text), name->location);
    }
    const bool is_size = which == BUILTIN_BLOCK_SIZE || which == BUILTIN_GRID_SIZE;
    const EntityList found = lookup_in(
        checker, checker->global, symbol_intern_string(&checker->symbols, is_size ? "dim3" : "uint3"), 0, WANT_TYPE);
    if (!found.count || !require_complete(checker, found.items[0]->type, name->location))
        return error_expression(checker, name->location);
    const Type *type = found.items[0]->type;
    Expression *parts[3];
    for (unsigned axis = 0; axis < 3; axis++)
        parts[axis] = make_part(checker, type->record->fields.items[axis],
                                make_builtin(checker, (IrBuiltin)which, axis, name->location));
    Expression *whole = make(checker, EXPRESSION_LIST, type, name->location, parts, 3);
    whole->is_literal = true;
    return whole;
}

static bool find_operation(const char *name, IrOp *op, IrAccess *access) {
    static const char atomic[] = "atomic_";
    for (IrAtomicOp kind = 0; kind < ATOMIC_OP_COUNT && strncmp(name, atomic, sizeof atomic - 1) == 0; kind++)
        if (strcmp(name + sizeof atomic - 1, ir_atomic_name(kind)) == 0) {
            access->atomic = kind;
            name = ir_ops[IR_ATOMIC].name;
            break;
        }
    access->is_copy = strcmp(name, "store_copy") == 0;
    if (access->is_copy)
        name = ir_ops[IR_STORE].name;
    for (*op = 0; *op < IR_OP_COUNT; ++*op)
        if (strcmp(name, ir_ops[*op].name) == 0)
            return true;
    return false;
}

static const Type *default_result(IrOp op, ExpressionList operands) {
    const IrShape shape = ir_ops[op].shape;
    if (shape == SHAPE_COMPARE || shape == SHAPE_FLOAT_COMPARE || op == IR_IS_CONSTANT)
        return basic_type(TYPE_BOOL);
    if (op == IR_ATOMIC || op == IR_SELECT)
        return VECTOR_LAST(&operands)->type;
    return (shape == SHAPE_OTHER && !ir_is_intrinsic(op)) || !operands.count ? basic_type(TYPE_VOID)
                                                                             : operands.items[0]->type;
}

static Expression *make_hinted(Checker *checker, const char *name, Expression *pointer, Location location) {
    Expression *place = make_dereference(checker, pointer);
    if (!require_complete(checker, place->type, location))
        return error_expression(checker, location);
    while (place->access.hint < HINT_WT && strcmp(name, ir_hint_name(place->access.hint)) != 0)
        place->access.hint++;
    // Without a change of type, so that a class's own operator= still applies.
    place->access.is_volatile = place->access.hint == HINT_CG;
    if (place->access.hint != HINT_NC)
        return place;
    Expression *load = make_load(checker, place);
    load->access.is_invariant = true;
    return load;
}

Expression *check_intrinsic(Checker *checker, NamePart *name, ExpressionList arguments) {
    const char *text = name->lexeme->symbol->text + sizeof prefix - 1;
    const Location location = name->lexeme->location;
    VECTOR_FOR_EACH (argument, &arguments)
        *argument = make_value(checker, *argument);
    if (starts_with(text, "hint_"))
        return make_hinted(checker, text + strlen("hint_"), arguments.items[0], location);
    if (strcmp(text, "native_floats") == 0)
        return make_builtin(checker, BUILTIN_NATIVE_FLOATS, 0, location);
    IrOp op;
    IrAccess access = {0};
    TypeList given = {0};
    if (!find_operation(text, &op, &access))
        return fail(checker, location, "the IR has no operation '%s'", text);
    if (name->arguments.begin && !template_arguments(checker, name, &given))
        return error_expression(checker, location);
    const Type *result = default_result(op, arguments);
    VECTOR_FOR_EACH (argument, &given)
        if ((*argument)->kind == TYPE_VALUE)
            access.scope = (IrScope)(*argument)->count;
        else
            result = *argument;
    Expression *operation = make_operation(checker, op, result, location, arguments.items, arguments.count);
    if (op == IR_ATOMIC || op == IR_FENCE || access.is_copy) {
        access.alignment = access.is_copy ? 1 : (uint32_t)type_size(result);
        operation->access = access;
    }
    return operation;
}
