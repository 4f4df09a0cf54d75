// On a target that does not round them correctly, gives division, square root and conversions to float a routine that
// does. The routine is called where the target can do that, and is copied in elsewhere. A device with native floats
// gets its own instruction, or for a root a few.
//
//     fdiv(x, y)                         apply divide(x, y)
#include <math.h>

#include "ir/clone.h"
#include "ir/evaluate.h"
#include "ir/known_bits.h"
#include "passes/floats/float_parts.h"
#include "passes/floats/recipes.h"
#include "passes/passes.h"

enum { FLOAT_DIGITS = 24, MOST_OPERANDS = 2, SEARCH_DEPTH = 4 };

typedef struct {
    Recipe *recipe; // NULL where the instruction is right as it is
    const char *name;
} Choice;

// How many bits hold an i32 with its sign.
static unsigned signed_length(const IrValue *x, unsigned depth) {
    const unsigned known =
        1 + (unsigned)smaller(bit_length(ir_possible_ones(x)), bit_length(~x->known.ones & UINT32_MAX));
    if (x->op == IR_SHR_S && ir_is_constant(x->operands[1]))
        return (unsigned)smaller(known, 32 - smaller(x->operands[1]->bits, 31));
    const bool is_sum = x->op == IR_ADD || x->op == IR_SUB;
    if (!depth || (!is_sum && x->op != IR_MUL && x->op != IR_SELECT))
        return known;
    const unsigned left = signed_length(x->operands[x->operand_count - 2], depth - 1);
    const unsigned right = signed_length(x->operands[x->operand_count - 1], depth - 1);
    return (unsigned)smaller(known, x->op == IR_MUL ? left + right : larger(left, right) + is_sum);
}

static bool converts_exactly(const IrValue *conversion) {
    const IrValue *x = conversion->operands[0];
    const uint64_t possible = ir_possible_ones(x);
    if (conversion->type == IR_F64 || bit_length(possible) <= FLOAT_DIGITS + trailing_zeros(possible))
        return true;
    return conversion->op == IR_SIGNED_TO_FLOAT && signed_length(x, SEARCH_DEPTH) <= FLOAT_DIGITS + 1;
}

// The n of a constant that is 2^n or -2^n, if both it and its reciprocal are normal.
static bool is_scale(const IrValue *y, int *n) {
    if (!ir_is_constant(y) || fabs(frexp(ir_float_from_bits(y->type, y->bits), n)) != 0.5)
        return false;
    --*n;
    const int most = y->type == IR_F32 ? 126 : 1022;
    return *n >= -most && *n <= most;
}

static Choice choose(const IrValue *value) {
    const bool is_double = value->type == IR_F64;
    int exponent;
    switch (value->op) {
    case IR_FDIV:
        if (is_scale(value->operands[1], &exponent))
            return (Choice){build_scaling, is_double ? "divide_double_by_power_of_two" : "divide_by_power_of_two"};
        return (Choice){build_division, is_double ? "divide_double" : "divide"};
    case IR_SQRT: return (Choice){build_square_root, is_double ? "square_root_double" : "square_root"};
    case IR_SIGNED_TO_FLOAT: return (Choice){converts_exactly(value) ? NULL : build_signed_conversion, "int_to_float"};
    case IR_UNSIGNED_TO_FLOAT:
        return (Choice){converts_exactly(value) ? NULL : build_unsigned_conversion, "uint_to_float"};
    case IR_FLOAT_TO_FLOAT: return (Choice){is_double ? NULL : build_narrowing, "double_to_float"};
    default: return (Choice){0};
    }
}

// An integer over a power of two is not subnormal, so a multiply gives it. NULL for any other instruction.
static IrValue *scale_integer(IrBuilder *b, const IrValue *value, SideTable *is_integer) {
    int exponent;
    if (value->op != IR_FDIV || !SIDE(is_integer, bool, value->operands[0]) || !is_scale(value->operands[1], &exponent))
        return NULL;
    const double reciprocal = 1 / ir_float_from_bits(value->type, value->operands[1]->bits);
    return ir_binary(b, IR_FMUL, value->operands[0], ir_float_constant(b, value->type, reciprocal));
}

// A routine that is called serves all operands. One that is copied in is made for the constants among them.
static IrFunction *make_routine(Pass *pass, Choice choice, const IrValue *value, bool is_called) {
    IrModule *module = pass->kernel->module;
    IrFunction *routine = ir_function_create(module, choice.name, (Location){0});
    module->functions.count--; // it is no kernel
    routine->result_type = value->type;
    IrBuilder b = ir_builder_at_end(routine, &routine->body);
    IrValue *operands[MOST_OPERANDS] = {0};
    for (uint32_t i = 0; i < value->operand_count; i++) {
        const IrValue *given = value->operands[i];
        VECTOR_PUSH(module->arena, &routine->parameters, (IrParameter){.name = i ? "y" : "x"});
        operands[i] = ir_is_constant(given) && !is_called ? ir_constant(&b, given->type, given->bits)
                                                          : ir_parameter(&b, given->type, i, 0);
    }
    ir_return(&b, choice.recipe(&b, operands));
    lower_routine(pass, routine, is_called);
    if (!is_called) // in every copy, the names would be a fifth of the code
        IR_WALK (step, &routine->body)
            step->name = NULL;
    return routine;
}

static IrFunction *find_routine(Pass *pass, Table *routines, Choice choice, const IrValue *value, bool is_called) {
    uint64_t key[1 + MOST_OPERANDS] = {(uintptr_t)choice.name};
    for (uint32_t i = 0; i < value->operand_count; i++)
        key[1 + i] = ir_is_constant(value->operands[i]) && !is_called ? value->operands[i]->id + 1 : 0;
    void **slot = table_slot(routines, key, sizeof key);
    if (!*slot)
        *slot = make_routine(pass, choice, value, is_called);
    return *slot;
}

typedef struct {
    IrCloner cloner; // first, so that its callback finds the rest
    IrValue *const *arguments;
} Copier;

static IrValue *copy_leaf(IrCloner *cloner, IrValue *leaf) {
    return ir_is_constant(leaf) ? ir_constant(cloner->b, leaf->type, leaf->bits)
                                : ((Copier *)cloner)->arguments[leaf->parameter.index];
}

static bool is_return(IrCloner *cloner, IrValue *value) {
    (void)cloner;
    return value->op == IR_RETURN;
}

static IrValue *copy_in(Pass *pass, IrBuilder *b, const IrFunction *routine, const IrValue *value) {
    Arena *scratch = arena_create_child(pass->scratch);
    Copier copier = {{b, SIDE_TABLE(scratch, IrValue *), copy_leaf, is_return, &value->location}, value->operands};
    ir_clone_block(&copier.cloner, &routine->body);
    IrValue *result = ir_copy_of(&copier.cloner, routine->body.last->operands[0]);
    arena_destroy(scratch);
    return result;
}

static bool has_branches(const IrFunction *routine) {
    IR_FOR_EACH (step, &routine->body)
        if (ir_is_construct(step))
            return true;
    return false;
}

// What rounds correctly on a device with native floats. It may add a condition to `serves`.
static IrValue *build_native(IrBuilder *b, const IrValue *value, IrValue **serves) {
    IrValue *x = value->operands[0], *y = value->operands[value->operand_count - 1];
    int exponent;
    if (value->op == IR_FDIV && is_scale(y, &exponent))
        return ir_binary(b, IR_FMUL, x, ir_float_constant(b, y->type, 1 / ir_float_from_bits(y->type, y->bits)));
    if (value->op == IR_FDIV)
        return ir_binary(b, IR_FDIV, x, y);
    if (value->op == IR_SQRT) {
        IrValue *is_right, *root = build_checked_root(b, x, &is_right);
        *serves = ir_binary(b, IR_AND, *serves, is_right);
        return root;
    }
    // hide_special_values keeps a driver from seeing through the `opaque`, and so from dropping the rounding.
    IrValue *bits = ir_reinterpret(b, IR_I32, ir_convert(b, value->op, IR_F32, x));
    return ir_reinterpret(b, IR_F32, ir_unary(b, IR_OPAQUE, bits));
}

static IrValue *native_or_copy(Pass *pass, IrBuilder *b, const IrFunction *routine, const IrValue *value) {
    IrValue *serves = has_native_floats(b), *native = build_native(b, value, &serves);
    if (!has_branches(routine))
        return ir_select(b, serves, native, copy_in(pass, b, routine, value));
    IrValue *branch = ir_begin_if(b, ir_not(b, serves)), *portable = copy_in(pass, b, routine, value);
    end_exception(b, branch, &native, &portable, 1);
    return native;
}

static IrValue *use_routine(Pass *pass, Table *routines, IrBuilder *b, const IrValue *value) {
    if (value->op == IR_ESTIMATE_RECIPROCAL || value->op == IR_ESTIMATE_RSQRT)
        return (value->op == IR_ESTIMATE_RSQRT ? estimate_rsqrt : estimate_reciprocal)(b, value->operands[0]);
    const Choice choice = choose(value);
    if (!choice.recipe)
        return NULL;
    const bool is_called = target_can(pass->target, CAN_APPLY) && !pass->options->on_cpu;
    IrFunction *routine = find_routine(pass, routines, choice, value, is_called);
    if (may_use_native_floats(pass))
        return native_or_copy(pass, b, routine, value);
    if (!is_called)
        return copy_in(pass, b, routine, value);
    IrValue *call = ir_build(b, IR_APPLY, value->type, value->operands, value->operand_count);
    call->callee = routine;
    return call;
}

// Which values something other than an approximate quotient or root uses. To those, a last bit makes no difference.
static SideTable find_exact_uses(Pass *pass) {
    SideTable is_used = SIDE_TABLE(pass->scratch, bool);
    IR_WALK (value, &pass->kernel->body)
        for (uint32_t i = 0; i < value->operand_count; i++)
            if (value->op != IR_ROUGH_DIVIDE && value->op != IR_ROUGH_SQRT && value->op != IR_ROUGH_RSQRT)
                SIDE(&is_used, bool, value->operands[i]) = true;
    return is_used;
}

static void report_limit(Pass *pass, const IrValue *value) {
    report_error(
        pass->diagnostics, value->location,
        "on %s the code that rounds the divisions, square roots and conversions of '%s' passes the limit of %d "
        "instructions; unroll less, or approximate floats with -use_fast_math",
        pass->target->name, pass->kernel->name, INSTRUCTION_LIMIT);
}

bool round_floats(Pass *pass) {
    if (target_can(pass->target, CAN_ROUND_EXACTLY))
        return false;
    Table routines = {.arena = pass->scratch};
    SideTable is_integer = SIDE_TABLE(pass->scratch, bool), has_exact_use = find_exact_uses(pass);
    const uint32_t first_new = pass->kernel->value_count;
    IR_WALK (value, &pass->kernel->body) {
        ir_update_operands(value);
        if (ir_ops[value->op].shape == SHAPE_CONVERT && !SIDE(&has_exact_use, bool, value))
            continue;
        IrBuilder b = ir_builder_before(pass->kernel, value);
        IrValue *result = scale_integer(&b, value, &is_integer);
        if (!result)
            result = use_routine(pass, &routines, &b, value);
        if (value->op == IR_SIGNED_TO_FLOAT || value->op == IR_UNSIGNED_TO_FLOAT)
            SIDE(&is_integer, bool, result ? result : value) = true;
        if (result)
            ir_replace(value, named(result, value->name));
        if (pass->kernel->value_count - first_new > INSTRUCTION_LIMIT) {
            report_limit(pass, value);
            break;
        }
    }
    return pass->kernel->value_count != first_new;
}
