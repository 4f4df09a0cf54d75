// Statements that act on memory or on other threads.
#include "codegen/hlsl/writer.h"

static const char *const atomic_functions[ATOMIC_OP_COUNT] = {
    [ATOMIC_ADD] = "Add",
    [ATOMIC_SUB] = "Add",
    [ATOMIC_MIN_S] = "Min",
    [ATOMIC_MIN_U] = "Min",
    [ATOMIC_MAX_S] = "Max",
    [ATOMIC_MAX_U] = "Max",
    [ATOMIC_AND] = "And",
    [ATOMIC_OR] = "Or",
    [ATOMIC_XOR] = "Xor",
    [ATOMIC_EXCHANGE] = "Exchange",
    [ATOMIC_CAS] = "CompareExchange",
};

// The old value comes back through an argument.
static void write_interlocked(Writer *writer, const IrValue *access, const char *function, const char *arguments,
                              bool gives_old) {
    const char *cell = cell_text(writer, access);
    Variable *variable = variable_of(writer->placement, access);
    if (!gives_old) {
        write_line(writer, "Interlocked%s(%s, %s);", function, cell, arguments);
    } else {
        if (!variable->source_name)
            variable->source_name = "old";
        if (!variable->name)
            write_line(writer, "%s;", declare(writer, variable));
        write_line(writer, "Interlocked%s(%s, %s, %s);", function, cell, arguments, variable->name);
    }
}

static void write_atomic(Writer *writer, const IrValue *atomic) {
    const IrAtomicOp op = atomic->access.atomic;
    const bool is_signed = array_of(writer, atomic)->is_signed;
    if (!atomic_functions[op]) {
        report_error(writer->file->diagnostics, atomic->location, "internal error: HLSL has no atomic %s",
                     ir_atomic_name(op));
        return;
    }
    const char *arguments = value_text(writer, atomic->operands[1], is_signed);
    if (op == ATOMIC_SUB)
        arguments =
            arena_format(writer->arena, "%s - (%s)", literal_text(writer->file, atomic->type, 0, is_signed), arguments);
    if (op == ATOMIC_CAS)
        arguments =
            arena_format(writer->arena, "%s, %s", arguments, value_text(writer, atomic->operands[2], is_signed));
    write_interlocked(writer, atomic, atomic_functions[op], arguments,
                      is_used(writer->placement, atomic) || op == ATOMIC_CAS || op == ATOMIC_EXCHANGE);
}

// HLSL has no volatile memory. An atomic is the one read that no compiler moves or merges. The first guess of a CAS
// loop needs none: if it is stale, the loop goes round again.
static void write_volatile_load(Writer *writer, const IrValue *load) {
    const Array *array = array_of(writer, load);
    const IrValue *next = next_statement(writer->placement, load->next);
    const bool is_guess = is_helper_loop(writer->placement, next) && next->operand_count && next->operands[0] == load;
    if (array->takes_atomics && !is_guess)
        write_interlocked(writer, load, "Or", literal_text(writer->file, load->type, 0, array->is_signed), true);
    else
        write_assignment(writer, variable_of(writer->placement, load), definition_text(writer, load));
}

void write_effect(Writer *writer, const IrValue *value) {
    const char *reach = writer->writes_buffers ? "All" : "Group";
    switch (value->op) {
    case IR_LOAD: write_volatile_load(writer, value); break;
    case IR_STORE: {
        const char *cell = cell_text(writer, value);
        write_line(writer, "%s = %s;", cell,
                   value_text(writer, value->operands[1], array_of(writer, value)->is_signed));
        break;
    }
    case IR_ATOMIC: write_atomic(writer, value); break;
    case IR_BARRIER: write_line(writer, "%sMemoryBarrierWithGroupSync();", reach); break;
    case IR_FENCE:
    case IR_WARP_SYNC: write_line(writer, "%sMemoryBarrier();", reach); break;
    case IR_BALLOT:
    case IR_SHUFFLE:
        write_assignment(writer, variable_of(writer->placement, value), definition_text(writer, value));
        break;
    default:
        report_error(writer->file->diagnostics, value->location, "internal error: HLSL has no '%s'",
                     ir_ops[value->op].name);
        if (value->type != IR_VOID)
            declare(writer, variable_of(writer->placement, value));
    }
}
