// A GPU divides integers by a routine, and a far longer one at 64 bits. So a quotient and its remainder share one
// division, and operands that fit in 32 bits, as sizes and indices do, take the short routine.
//
//     q = div(x, y); r = rem(x, y)       q = div(x, y); r = x - q * y
//     div(x, y) on i64                   high(x | y) == 0 ? div_u(low(x), low(y)) : div(x, y)
//
// It runs before the loop passes, which can speed up the short routine, and again for what later passes have added.
// A constant divisor becomes a multiply later: in LLVM, in the driver, or in passes/shader/wide_arithmetic.c.
#include "passes/floats/float_parts.h"
#include "passes/passes.h"

typedef enum { QUOTIENT, REMAINDER } Part;

// The divisions of one pair of operands, of which the first is done wherever any other is.
typedef struct {
    IrValue *first;
    IrValueList members;
    bool wants[2]; // each Part
} Group;

static Part part_of(const IrValue *division) {
    return division->op == IR_DIV_S || division->op == IR_DIV_U ? QUOTIENT : REMAINDER;
}

static bool is_signed(const IrValue *division) { return division->op == IR_DIV_S || division->op == IR_REM_S; }

// The part that is not wanted is left for the removal of dead code.
static void divide(IrBuilder *b, const Group *group, bool with_sign, IrValue *x, IrValue *y, IrValue *parts[2]) {
    parts[QUOTIENT] = ir_binary(b, with_sign ? IR_DIV_S : IR_DIV_U, x, y);
    parts[REMAINDER] = group->wants[QUOTIENT] ? ir_binary(b, IR_SUB, x, ir_binary(b, IR_MUL, parts[QUOTIENT], y))
                                              : ir_binary(b, with_sign ? IR_REM_S : IR_REM_U, x, y);
}

// Dividing by zero gives all ones, which the short routine would give in one word only.
static void divide_wide(IrBuilder *b, const Pass *pass, const Group *group, IrValue *x, IrValue *y, IrValue *parts[2]) {
    IrValue *is_long = ir_immediate(b, IR_NE, ir_unary(b, IR_HIGH, ir_binary(b, IR_OR, x, y)), 0), *long_parts[2];
    if (guards_division(pass))
        is_long = ir_binary(b, IR_OR, is_long, ir_immediate(b, IR_EQ, ir_low_word(b, y), 0));
    IrValue *branch = ir_begin_if(b, is_long);
    divide(b, group, is_signed(group->first), x, y, long_parts);
    IR_FOR_EACH (step, b->block)
        step->is_long = true;
    ir_build(b, IR_BREAK, IR_VOID, long_parts, 2)->target = branch;
    ir_begin_else(b, branch);
    divide(b, group, false, ir_low_word(b, x), ir_low_word(b, y), parts);
    for (Part part = QUOTIENT; part <= REMAINDER; part++)
        parts[part] = ir_resize(b, IR_I64, parts[part]);
    ir_build(b, IR_BREAK, IR_VOID, parts, 2)->target = branch;
    ir_end(b, branch);
    for (Part part = QUOTIENT; part <= REMAINDER; part++)
        parts[part] = ir_add_result(b->function, branch, IR_I64);
}

static bool rewrite(const Pass *pass, const Group *group) {
    IrValue *first = group->first, *x = ir_resolve(first->operands[0]), *y = ir_resolve(first->operands[1]), *parts[2];
    IrBuilder b = ir_builder_before(pass->kernel, first);
    if (first->type == IR_I64 && !ir_is_constant(y))
        divide_wide(&b, pass, group, x, y, parts);
    else if (group->wants[QUOTIENT] && group->wants[REMAINDER])
        divide(&b, group, is_signed(first), x, y, parts);
    else
        return false;
    VECTOR_FOR_EACH (member, &group->members)
        ir_replace(*member, named(parts[part_of(*member)], (*member)->name));
    return true;
}

bool split_divisions(Pass *pass) {
    if (pass->target->has_divider)
        return false;
    Table latest = {.arena = pass->scratch};
    VECTOR(Group *) groups = {0};
    IR_WALK (value, &pass->kernel->body) {
        if (value->op < IR_DIV_S || value->op > IR_REM_U || value->is_long)
            continue;
        const uint32_t key[] = {is_signed(value), value->operands[0]->id, value->operands[1]->id};
        void **slot = table_slot(&latest, key, sizeof key);
        Group *group = *slot;
        if (!group || !ir_follows(value, group->first)) {
            *slot = group = ARENA_ARRAY(pass->scratch, Group, 1);
            group->first = value;
            VECTOR_PUSH(pass->scratch, &groups, group);
        }
        VECTOR_PUSH(pass->scratch, &group->members, value);
        group->wants[part_of(value)] = true;
    }
    bool changed = false;
    VECTOR_FOR_EACH (group, &groups)
        changed |= rewrite(pass, *group);
    return changed;
}
