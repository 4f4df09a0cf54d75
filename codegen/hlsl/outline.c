// Writes a loop that a pass has named, such as the CAS loop of an atomic, as a function and a call. Loops that come out
// the same share one function.
#include "codegen/hlsl/writer.h"

typedef struct {
    const IrValue *value;
    const char *outside; // what `parameters` held for it
} Capture;

typedef struct {
    VECTOR(Capture) captures;
    Text arguments, parameters;
    const char *memory; // the array of its first atomic
} Signature;

static void add_to_list(Text *list, const char *item) { text_format(list, "%s%s", list->length ? ", " : "", item); }

static void capture(Writer *writer, Signature *signature, const IrValue *value, const char *role) {
    VECTOR_FOR_EACH (known, &signature->captures)
        if (known->value == value)
            return;
    add_to_list(&signature->arguments, value_text(writer, value, false));
    VECTOR_PUSH(writer->arena, &signature->captures, (Capture){value, writer->parameters[value->id]});
    Variable parameter = {.source_name = role, .type = value->type};
    add_to_list(&signature->parameters, declare(writer, &parameter));
    writer->parameters[value->id] = parameter.name;
}

static void capture_indices(Writer *writer, Signature *signature, const IrValue *loop) {
    IR_WALK (value, ir_block(loop, 0)) {
        if (value->op != IR_ATOMIC)
            continue;
        if (!signature->memory)
            signature->memory = array_of(writer, value)->name;
        const IrValue *index = ir_access_index(value);
        if (!ir_is_constant(index) && !is_defined_in(writer->placement, index, loop))
            capture(writer, signature, index, "index");
    }
}

static void capture_values(Writer *writer, Signature *signature, const IrValue *loop) {
    IR_WALK (value, ir_block(loop, 0))
        for (uint32_t i = 0; value->op != IR_CELL && i < value->operand_count; i++) {
            const IrValue *operand = written_operand(value, i);
            if (!ir_is_constant(operand) && !is_defined_in(writer->placement, operand, loop))
                capture(writer, signature, operand, "value");
        }
}

// Gives the function's name.
static const char *keep_function(Writer *writer, const IrValue *loop, const Signature *signature, const char *type) {
    const char *text = arena_format(writer->arena, "(%s) {\n%s}\n", text_string(&signature->parameters),
                                    text_string(&writer->body->text));
    const char *name = table_find_string(&writer->helper_names, text);
    if (name)
        return name;
    // The caller's variables must not hide it.
    Names *caller = writer->kernel_names;
    name = names_make(caller, arena_format(writer->arena, "%s_%s", loop->name, signature->memory));
    names_take(&writer->file->names, name);
    table_set_string(&writer->helper_names, text, (void *)name);
    text_format(&writer->helper_text, "\n%s %s%s", type, name, text);
    return name;
}

void write_helper_call(Writer *writer, const IrValue *loop) {
    const IrConstruct *construct = loop->construct;
    Variable *result = construct->results.count ? variable_of(writer->placement, construct->results.items[0]) : NULL;
    const char *result_name = result ? result->name : NULL;
    const char **first_values = ARENA_ARRAY(writer->arena, const char *, loop->operand_count);
    for (uint32_t i = 0; i < loop->operand_count; i++)
        first_values[i] = value_text(writer, loop->operands[i], false);

    Body *caller = writer->body, body = start_body(writer);
    writer->body = &body;
    Signature signature = {.arguments = {.arena = writer->arena}, .parameters = {.arena = writer->arena}};
    capture_indices(writer, &signature, loop);
    capture_values(writer, &signature, loop);
    if (result)
        result->name = NULL;
    for (uint32_t i = 0; i < loop->operand_count; i++) {
        add_to_list(&signature.arguments, first_values[i]);
        add_to_list(&signature.parameters,
                    declare(writer, variable_of(writer->placement, construct->carried.items[i])));
    }
    write_loop(writer, loop, true);
    if (result)
        write_line(writer, "return %s;", result->name);
    const char *name =
        keep_function(writer, loop, &signature, result ? type_name(writer->file, result->type, false) : "void");

    VECTOR_FOR_EACH (known, &signature.captures)
        writer->parameters[known->value->id] = known->outside;
    writer->body = caller;
    const char *call = arena_format(writer->arena, "%s(%s)", name, text_string(&signature.arguments));
    if (result) {
        result->name = result_name;
        write_assignment(writer, result, call);
    } else {
        write_line(writer, "%s;", call);
    }
}
