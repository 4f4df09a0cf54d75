#include "passes/phases/wave.h"

#include "passes/threads/threads.h"
#include "support/bits.h"

// So many planes fit the 128 MiB that one buffer has on every device, and their padding fits its header.
enum { PLANES_IN_BUFFER = 30 };
_Static_assert(PLANES_IN_BUFFER * PLANE_ALIGNMENT * 4 <= WAVE_HEADER, "the header must have room for the padding");

static Scratch *scratch_of(const IrFunction *kernel, uint32_t index) {
    return &kernel->parameters.items[index].scratch;
}

uint32_t add_wave_scratch(IrFunction *kernel, const char *name, uint32_t block_bytes, uint64_t thread_bytes) {
    const uint32_t index = ir_add_hidden_parameter(kernel, name, ROLE_SCRATCH);
    *scratch_of(kernel, index) = (Scratch){EXTENT_WAVE, block_bytes, thread_bytes, .is_unset = true};
    return index;
}

Wave begin_wave(IrFunction *kernel, uint32_t counter_count, bool has_claims) {
    Wave wave = {.phase = ir_add_hidden_parameter(kernel, "phase", ROLE_PHASE)};
    wave.control = wave.claims = add_wave_scratch(kernel, "phase_control", counter_count * RECORD_BYTES, 0);
    if (has_claims)
        wave.claims = add_wave_scratch(kernel, "phase_claims", 0, CLAIMS_FOR_EACH_THREAD * sizeof(uint32_t));
    scratch_of(kernel, wave.control)->is_unset = scratch_of(kernel, wave.claims)->is_unset = false;
    return wave;
}

void reserve_planes(IrFunction *kernel, Wave *wave, uint32_t count) {
    Arena *arena = kernel->module->arena;
    for (uint32_t i = 0; i * PLANES_IN_BUFFER < count; i++) {
        if (i == wave->planes.count)
            VECTOR_PUSH(arena, &wave->planes,
                        add_wave_scratch(kernel, arena_format(arena, "phase_threads%u", i), 0, 0));
        Scratch *scratch = scratch_of(kernel, wave->planes.items[i]);
        scratch->bytes_per_cell =
            larger(scratch->bytes_per_cell, 4 * smaller(count - i * PLANES_IN_BUFFER, PLANES_IN_BUFFER));
    }
}

IrValue *phase_field(IrBuilder *b, const Wave *wave, PhaseField field) {
    return ir_parameter(b, IR_I32, wave->phase, 4 * field);
}

IrValue *block_in_wave(IrBuilder *b, const Wave *wave) {
    return ir_binary(b, IR_SUB, linear_index(b, BUILTIN_BLOCK_INDEX, BUILTIN_GRID_SIZE),
                     phase_field(b, wave, PHASE_FIRST_BLOCK));
}

IrValue *thread_in_wave(IrBuilder *b, const Wave *wave) {
    IrValue *first = ir_binary(b, IR_MUL, block_in_wave(b, wave), phase_field(b, wave, PHASE_THREADS));
    return ir_binary(b, IR_ADD, first, thread_index(b));
}

IrValue *threads_in_wave(IrBuilder *b, const Wave *wave) {
    return ir_binary(b, IR_MUL, phase_field(b, wave, PHASE_BLOCKS), phase_field(b, wave, PHASE_THREADS));
}

IrValue *plane_word(IrBuilder *b, const Wave *wave, uint32_t plane, IrValue *thread) {
    IrValue *padded = ir_immediate(b, IR_ADD, threads_in_wave(b, wave), PLANE_ALIGNMENT - 1);
    IrValue *length = ir_immediate(b, IR_AND, padded, -PLANE_ALIGNMENT);
    IrValue *index = ir_binary(b, IR_ADD, ir_immediate(b, IR_MUL, length, plane % PLANES_IN_BUFFER), thread);
    return ir_element(b, ir_parameter(b, IR_POINTER, wave->planes.items[plane / PLANES_IN_BUFFER], 0), index, 4);
}

void store_in_planes(IrBuilder *b, const Wave *wave, uint32_t plane, IrValue *thread, IrValue *value) {
    if (ir_is_float(value->type))
        value = ir_reinterpret(b, ir_integer_type(ir_width(value->type)), value);
    ir_store(b, plane_word(b, wave, plane, thread), ir_resize(b, IR_I32, value));
    if (value->type == IR_I64)
        ir_store(b, plane_word(b, wave, plane + 1, thread), ir_unary(b, IR_HIGH, value));
}

IrValue *load_from_planes(IrBuilder *b, const Wave *wave, uint32_t plane, IrValue *thread, IrType type) {
    IrValue *bits = ir_load(b, IR_I32, plane_word(b, wave, plane, thread));
    if (type == IR_BOOL)
        return ir_immediate(b, IR_NE, bits, 0);
    if (planes_for(type) == 2)
        bits = ir_binary(b, IR_PACK, bits, ir_load(b, IR_I32, plane_word(b, wave, plane + 1, thread)));
    return ir_reinterpret(b, type, ir_resize(b, ir_integer_type(ir_width(type)), bits));
}

IrValue *control_field(IrBuilder *b, const Wave *wave, uint32_t offset) {
    return ir_offset(b, ir_parameter(b, IR_POINTER, wave->control, 0), offset);
}

IrValue *counter_field(IrBuilder *b, const Wave *wave, uint32_t counter, uint32_t offset) {
    return control_field(b, wave, CONTROL_COUNTERS + counter * RECORD_BYTES + offset);
}

IrValue *block_sum(IrBuilder *b, const Wave *wave, uint32_t counter, BlockSum sum) {
    IrValue *first = ir_immediate(b, IR_MUL, phase_field(b, wave, PHASE_BLOCKS), 2 * counter + sum);
    return ir_element(b, control_field(b, wave, CONTROL_BLOCKS), ir_binary(b, IR_ADD, first, block_in_wave(b, wave)),
                      8);
}
