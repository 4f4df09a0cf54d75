// Reads and writes the words of a SPIR-V module. The numbers are from its specification.
#ifndef KC_RUNTIME_VULKAN_SPIRV_H
#define KC_RUNTIME_VULKAN_SPIRV_H

#include <stdint.h>
#include <string.h>

enum { HEADER_WORDS = 5, BOUND_WORD = 3 };
enum { STORAGE_INPUT = 1, STORAGE_WORKGROUP = 4, STORAGE_BUFFER = 12 };
enum {
    OP_UNDEF = 1,
    OP_SOURCE_EXTENSION = 4,
    OP_NAME = 5,
    OP_EXTENSION = 10,
    OP_MEMORY_MODEL = 14,
    OP_ENTRY_POINT = 15,
    OP_EXECUTION_MODE = 16,
    OP_CAPABILITY = 17,
    OP_FIRST_TYPE = 19,
    OP_TYPE_POINTER = 32,
    OP_FIRST_CONSTANT = 41,
    OP_CONSTANT = 43,
    OP_SPEC_CONSTANT_OP = 52, // the last kind of constant
    OP_FUNCTION = 54,
    OP_VARIABLE = 59,
    OP_LOAD = 61,
    OP_STORE = 62,
    OP_ACCESS_CHAIN = 65,
    OP_DECORATE = 71,
    OP_CONTROL_BARRIER = 224,
    OP_MEMORY_BARRIER = 225,
    OP_FIRST_ATOMIC = 227,
    OP_LAST_ATOMIC = 242,
    OP_ANY = 335,
    OP_BALLOT = 339,
    OP_SHUFFLE = 345,
    OP_ATOMIC_FLOAT_ADD = 6035,
};

static inline uint32_t op_of(const uint32_t *instruction) { return *instruction & 0xffff; }
static inline uint32_t length_of(const uint32_t *instruction) { return *instruction >> 16; }
static inline uint32_t head(uint32_t op, uint32_t length) { return length << 16 | op; }

static inline uint32_t operand(const uint32_t *instruction, uint32_t index) {
    return index < length_of(instruction) ? instruction[index] : 0;
}

static inline bool is_atomic(const uint32_t *instruction) {
    const uint32_t op = op_of(instruction);
    return (op >= OP_FIRST_ATOMIC && op <= OP_LAST_ATOMIC) || op == OP_ATOMIC_FLOAT_ADD;
}

static inline uint32_t *append(uint32_t *out, const void *words, size_t count) {
    memcpy(out, words, 4 * count);
    return out + count;
}

static inline uint32_t *append_capability(uint32_t *out, uint32_t capability) {
    return append(out, (const uint32_t[]){head(OP_CAPABILITY, 2), capability}, 2);
}

static inline uint32_t *append_extension(uint32_t *out, const char *name, size_t padded_size) {
    *out = head(OP_EXTENSION, 1 + (uint32_t)padded_size / 4);
    return append(out + 1, name, padded_size / 4);
}

#endif
