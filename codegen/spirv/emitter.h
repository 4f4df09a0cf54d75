// What the files of the SPIR-V back end share.
#ifndef KC_CODEGEN_SPIRV_EMITTER_H
#define KC_CODEGEN_SPIRV_EMITTER_H

#include "codegen/spirv/spirv.h"
#include "codegen/spirv/writer.h"
#include "ir/bindings.h"

// How the cells of one root are reached.
typedef struct {
    SpvStorageClass storage;
    uint32_t array, length; // a root that is no buffer: its variable, and how many cells make an element of that
    // A buffer: the variables that hold it as cells of each type, and as vectors of each length; 0 where there is none.
    uint32_t cells[IR_F64 + 1], vectors[4 + 1];
    uint64_t start; // in bytes, of an object in the buffer of variables
} RootView;

typedef struct {
    Writer writer;
    const Target *target;
    Variables variables;
    uint32_t extended_set;   // GLSL.std.450
    Table files;             // SourceFile -> its OpString
    const IrValue *offender; // the first instruction that is not in the form of ir/cells.h

    // The rest is about the kernel being written.
    const IrFunction *kernel;
    Bindings bindings;
    Roots roots;
    RootView *views;                     // by place in `roots`
    uint32_t *ids;                       // by a value's id, 0 until it has one
    WordList inputs;                     // the built-in variables that it reads
    uint32_t push_block, argument_block; // 0 until they are read
    uint32_t subgroup_lane;              // the thread's index in its subgroup, if warp operations need it
    uint32_t subgroup_size;              // likewise
    uint32_t label;                      // of the open block
    Location line;                       // what the last OpLine in that block said
} Emitter;

// values.c
uint32_t spirv_type(Emitter *emitter, IrType type);
uint32_t spirv_vector_type(Emitter *emitter, uint32_t word_count);
uint32_t spirv_element_type(Emitter *emitter, IrType cell, uint32_t length); // a cell, or a vector of words
uint32_t spirv_word(Emitter *emitter, uint32_t bits);
uint32_t spirv_id(Emitter *emitter, const IrValue *value); // may come before the value's definition
uint32_t spirv_compute(Emitter *emitter, SpvOp op, uint32_t type, Words operands);
void spirv_give(Emitter *emitter, const IrValue *value, SpvOp op, Words operands); // defines `value`
void spirv_emit_pure(Emitter *emitter, const IrValue *value);

// resources.c
void spirv_declare_block_size(Emitter *emitter);
uint32_t spirv_is_set(Emitter *emitter, uint32_t constant); // a bool: that specialisation constant is not 0
void spirv_declare_resources(Emitter *emitter);             // at the start of a kernel's first block
void spirv_load_from_parameter(Emitter *emitter, const IrValue *load);

// effects.c: accesses, barriers and warp operations
void spirv_emit_effect(Emitter *emitter, const IrValue *value);

// control.c
void spirv_open_block(Emitter *emitter, uint32_t label);
void spirv_emit_body(Emitter *emitter);

// tools.c
bool spirv_validate(const Text *binary, Diagnostics *diagnostics);

static inline void spirv_code(Emitter *emitter, SpvOp op, Words operands) {
    spirv_write(&emitter->writer, SECTION_CODE, op, operands);
}

static inline void spirv_decorate(Emitter *emitter, Words operands) {
    spirv_write(&emitter->writer, SECTION_DECORATIONS, SpvOpDecorate, operands);
}

static inline uint32_t spirv_operand(Emitter *emitter, const IrValue *value, uint32_t index) {
    return spirv_id(emitter, value->operands[index]);
}

static inline uint32_t spirv_pointer_type(Emitter *emitter, SpvStorageClass storage, uint32_t pointee) {
    return spirv_declare(&emitter->writer, SpvOpTypePointer, 0, WORDS(storage, pointee));
}

static inline void spirv_refuse(Emitter *emitter, const IrValue *value) {
    if (!emitter->offender)
        emitter->offender = value;
}

#endif
