// What the files of the CPU back end share.
#ifndef KC_CODEGEN_LLVM_CPU_H
#define KC_CODEGEN_LLVM_CPU_H

#include "codegen/llvm/translator.h"
#include "ir/layout.h"
#include "runtime/kc_cpu.h"

typedef struct {
    const char *symbol_prefix;
    bool as_assembly;
    bool for_this_processor; // it may use every instruction that this machine has
} CpuOptions;

typedef struct {
    Translator translator; // first, so that a hook finds the rest
    const IrModule *module;
    const CpuOptions *options;
    Text *out;
    VECTOR(LLVMValueRef) gang_functions;
    bool has_giant;

    // These are for the function in hand.
    IrLayout shared, frame;
    uint32_t *argument_offsets;
    VECTOR(LLVMBasicBlockRef) resumptions;
    LLVMBasicBlockRef halt; // of a thread's function, or NULL
    struct GangLoop *loop;  // of a gang form's
} Cpu;

static inline Cpu *cpu_of(Translator *t) { return (Cpu *)t; }

// cpu.c

bool cpu_compile(const IrModule *module, const CpuOptions *options, Diagnostics *diagnostics, Text *out);

// A function whose parameters are pointers, of which the first is to the kc_cpu_block.
enum { CPU_BLOCK };
LLVMValueRef cpu_begin_function(Cpu *cpu, const IrFunction *kernel, const Backend *backend, const char *name,
                                unsigned parameter_count);

// For the leaves that all threads of a block share, and the instructions that are alike for a thread and a gang.
LLVMValueRef cpu_block_leaf(Translator *t, const IrValue *leaf);
LLVMValueRef cpu_instruction(Translator *t, const IrValue *value);

LLVMValueRef cpu_read_field(Translator *t, LLVMValueRef record, size_t offset, IrType type);
void cpu_write_field(Translator *t, LLVMValueRef record, size_t offset, LLVMValueRef value);

// Fills a kc_cpu_failure from the operands of a `fail`.
void cpu_write_failure(Translator *t, LLVMValueRef failure, LLVMValueRef *fields);

// cpu_atomics.c: every atomic of every target, since any target may be emulated.
LLVMValueRef cpu_atomic(Translator *t, const IrValue *value);

// cpu_threads.c
extern const Backend thread_backend;
LLVMValueRef cpu_add_thread_function(Cpu *cpu, const IrFunction *kernel);

// cpu_gangs.c: gives the kc_cpu_gang_code.
LLVMValueRef cpu_add_gang_code(Cpu *cpu, const IrFunction *form);

// cpu_vectors.c

void cpu_use_simd(LLVMValueRef function, const Simd *simd);
void cpu_choose_vectors(Translator *t, const IrFunction *form);
LLVMValueRef cpu_widen(Translator *t, LLVMValueRef scalar, LLVMTypeRef type);
LLVMValueRef cpu_lane_bits(Translator *t, const IrValue *mask);

// NULL for an instruction that has nothing to do with vectors.
LLVMValueRef cpu_vector_instruction(Translator *t, const IrValue *value);

// A pure operation, on these vectors in place of its operands.
LLVMValueRef cpu_vector_operation(Translator *t, const IrValue *value, LLVMValueRef *vectors);

// cpu_helpers.c: for an instruction that `is_called`.

LLVMValueRef cpu_call_operation(Translator *t, const IrValue *value, LLVMValueRef *operands);
LLVMValueRef cpu_call_access(Translator *t, const IrValue *access);

#endif
