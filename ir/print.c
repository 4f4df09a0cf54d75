#include "ir/print.h"

#include <inttypes.h>

#include "ir/evaluate.h"
#include "support/bits.h"

typedef struct {
    const IrFunction *function;
    Text *out;
    uint32_t *numbers; // by id, in order of appearance, so that a dump does not show what passes have thrown away
    uint32_t last_number;
} Printer;

static uint32_t number_of(Printer *printer, const IrValue *value) {
    if (!printer->numbers[value->id])
        printer->numbers[value->id] = ++printer->last_number;
    return printer->numbers[value->id];
}

static void print_constant(const IrValue *value, Text *out) {
    const int64_t number = sign_extend(value->bits, ir_width(value->type));
    if (value->type == IR_BOOL)
        text_append(out, value->bits ? "true" : "false");
    else if (ir_is_float(value->type))
        text_format(out, "%.*g", value->type == IR_F32 ? 9 : 17, ir_float_from_bits(value->type, value->bits));
    else if (number > -4096 && number < 4096)
        text_format(out, "%" PRId64, number);
    else
        text_format(out, "0x%" PRIx64, value->bits);
}

static void print_object_name(const IrObject *object, Text *out) {
    text_format(out, "@%s.%u", object->name ? object->name : "", object->id);
}

static void print_value(Printer *printer, const IrValue *value) {
    Text *out = printer->out;
    switch (value->op) {
    case IR_CONSTANT: print_constant(value, out); break;
    case IR_ADDRESS: print_object_name(value->object, out); break;
    case IR_BUILTIN:
        text_append(out, ir_builtin_name(value->builtin.which));
        if (value->builtin.which != BUILTIN_LANE)
            text_format(out, ".%c", "xyz"[value->builtin.axis]);
        break;
    case IR_PARAMETER:
        text_format(out, "$%s", printer->function->parameters.items[value->parameter.index].name);
        if (value->parameter.offset)
            text_format(out, "+%u", value->parameter.offset);
        break;
    default:
        text_format(out, "%%%s%s%u", value->name ? value->name : "", value->name ? "." : "", number_of(printer, value));
    }
}

static void print_values(Printer *printer, IrValue *const *values, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        text_append(printer->out, i ? ", " : "");
        print_value(printer, values[i]);
    }
}

static void print_access(const IrValue *value, Text *out) {
    const IrAccess *access = &value->access;
    if (value->op == IR_ATOMIC)
        text_format(out, ".%s", ir_atomic_name(access->atomic));
    if (value->operands[0]->space != SPACE_GENERIC)
        text_format(out, ".%s", ir_space_name(value->operands[0]->space));
    if (access->scope != SCOPE_DEVICE)
        text_format(out, ".%s", ir_scope_name(access->scope));
    text_format(out, "%s%s", access->is_volatile ? ".volatile" : "", access->is_invariant ? ".invariant" : "");
    if (access->hint)
        text_format(out, ".%s", ir_hint_name(access->hint));
    if (access->alignment != ir_size(ir_access_type(value)))
        text_format(out, ".align%u", access->alignment);
}

static void print_instruction(Printer *printer, const IrValue *value) {
    Text *out = printer->out;
    if (value->type != IR_VOID) {
        print_value(printer, value);
        text_append(out, " = ");
    }
    text_append(out, ir_ops[value->op].name);
    text_append(out, value->no_wrap ? ".no_wrap" : "");
    text_append(out, value->is_called ? ".called" : "");
    if (ir_is_access(value))
        print_access(value, out);
    if (value->type != IR_VOID || value->op == IR_STORE)
        text_format(out, " %s", ir_type_name(ir_access_type(value)));
    if (value->is_varying)
        text_format(out, "x%u", printer->function->gangs.lanes);
    if (value->op == IR_FENCE)
        text_format(out, " %s", ir_scope_name(value->access.scope));
    if (value->op == IR_CALL || value->op == IR_APPLY)
        text_format(out, " %s", value->callee->name);
    if (value->op == IR_BREAK)
        text_format(out, " ^%u", number_of(printer, value->target));
    text_append(out, value->operand_count ? " " : "");
    print_values(printer, value->operands, value->operand_count);
}

static void print_block(Printer *printer, const IrBlock *block, int depth);

static bool only_falls_out(const IrBlock *block) {
    const IrValue *only = block->first;
    return only && only->op == IR_BREAK && only->target == block->owner && !only->operand_count;
}

static void print_construct(Printer *printer, const IrValue *value, int depth) {
    const IrConstruct *construct = value->construct;
    Text *out = printer->out;
    print_values(printer, construct->results.items, construct->results.count);
    text_format(out, "%s%s ^%u", construct->results.count ? " = " : "", ir_ops[value->op].name,
                number_of(printer, value));
    for (uint32_t i = 0; i < value->operand_count; i++) {
        text_append(out, i ? ", " : " ");
        if (i < construct->carried.count) {
            print_value(printer, construct->carried.items[i]);
            text_append(out, " = ");
        }
        print_value(printer, value->operands[i]);
    }
    print_block(printer, ir_block(value, 0), depth);
    if (value->op == IR_IF && !only_falls_out(ir_block(value, 1))) {
        text_append(out, " else");
        print_block(printer, ir_block(value, 1), depth);
    }
}

static void print_block(Printer *printer, const IrBlock *block, int depth) {
    text_append(printer->out, " {\n");
    IR_FOR_EACH (value, block) {
        text_format(printer->out, "%*s", 2 * depth + 2, "");
        if (ir_is_construct(value))
            print_construct(printer, value, depth + 1);
        else
            print_instruction(printer, value);
        text_append(printer->out, "\n");
    }
    text_format(printer->out, "%*s}", 2 * depth, "");
}

static void print_object(const IrObject *object, Text *out) {
    text_format(out, "%s%s ", object->is_dynamic ? "dynamic " : "", ir_space_name(object->space));
    print_object_name(object, out);
    text_format(out, ": %" PRIu64 " bytes\n", object->size);
}

void ir_print_function(const IrFunction *function, Text *out) {
    Arena *scratch = arena_create_child(out->arena);
    Printer printer = {function, out, ARENA_ARRAY(scratch, uint32_t, function->value_count), 0};
    const IrObjectList objects = ir_used_objects(scratch, function);
    VECTOR_FOR_EACH (object, &objects)
        if ((*object)->space == SPACE_LOCAL)
            print_object(*object, out);
    if (function->simd)
        text_format(out, "%s%s ", function->simd->name, function->gangs.row_multiple > 1 ? " whole" : "");
    text_format(out, "%s %s(", function->is_kernel ? "kernel" : "function", function->name);
    for (uint32_t i = 0; i < function->parameters.count; i++)
        text_format(out, "%s$%s", i ? ", " : "", function->parameters.items[i].name);
    text_append(out, ")");
    print_block(&printer, &function->body, 0);
    text_append(out, "\n\n");
    arena_destroy(scratch);
}
