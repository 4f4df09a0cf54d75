// The CPU back end: each kernel as the resumable function of runtime/kc_cpu.h.
//
// Where a thread has to wait it notes the number of that stop and returns; the next call jumps straight back. No value
// lives across a stop, as a pass has put all such values into local objects, and those lie in the thread's frame.
#include "codegen/llvm/cpu.h"

#include <stddef.h>

#include "codegen/llvm/llvm.h"
#include "ir/bindings.h"
#include "ir/layout.h"
#include "support/bits.h"

typedef struct {
    Translator translator; // first, so that a hook finds the rest
    const IrModule *module;
    const CpuOptions *options;
    Text *out;

    // These are for the kernel in hand.
    IrLayout shared, frame;
    uint32_t *argument_offsets;
    VECTOR(LLVMBasicBlockRef) resumptions;
    LLVMBasicBlockRef halt; // or NULL
} Cpu;

enum { BLOCK, THREAD }; // the function's parameters

static Cpu *cpu_of(Translator *t) { return (Cpu *)t; }

static LLVMValueRef read_field(Translator *t, unsigned record, size_t offset, IrType type) {
    return load_aligned(t, t->types[type], offset_by(t, LLVMGetParam(t->function, record), offset), ir_size(type));
}

static void write_thread(Translator *t, size_t offset, IrType type, LLVMValueRef integer) {
    store_aligned(t, offset_by(t, LLVMGetParam(t->function, THREAD), offset), resize_unsigned(t, integer, type),
                  ir_size(type));
}

static LLVMValueRef read_frame(Translator *t) {
    return read_field(t, THREAD, offsetof(kc_cpu_thread, frame), IR_POINTER);
}

static LLVMValueRef read_builtin(Translator *t, const IrValue *leaf) {
    if (ir_is_switch(leaf->builtin.which))
        return constant_of(t, IR_I32, 1);
    static const size_t offsets[] = {
        [BUILTIN_THREAD_INDEX] = offsetof(kc_cpu_thread, index),
        [BUILTIN_BLOCK_SIZE] = offsetof(kc_cpu_block, size),
        [BUILTIN_BLOCK_INDEX] = offsetof(kc_cpu_block, index),
        [BUILTIN_GRID_SIZE] = offsetof(kc_cpu_block, count),
        [BUILTIN_DISPATCH_INDEX] = offsetof(kc_cpu_block, index),
        [BUILTIN_DISPATCH_SIZE] = offsetof(kc_cpu_block, count),
    };
    return read_field(t, leaf->builtin.which == BUILTIN_THREAD_INDEX ? THREAD : BLOCK,
                      offsets[leaf->builtin.which] + sizeof(uint32_t) * leaf->builtin.axis, IR_I32);
}

static LLVMValueRef parameter_address(Translator *t, uint32_t index) {
    LLVMValueRef arguments = read_field(t, BLOCK, offsetof(kc_cpu_block, arguments), IR_POINTER);
    return offset_by(t, arguments, cpu_of(t)->argument_offsets[index]);
}

static LLVMValueRef cpu_leaf(Translator *t, const IrValue *leaf) {
    const Cpu *cpu = cpu_of(t);
    if (leaf->op == IR_BUILTIN)
        return read_builtin(t, leaf);
    if (leaf->op == IR_PARAMETER)
        return load_parameter(t, leaf, parameter_address(t, leaf->parameter.index));
    if (leaf->object->space == SPACE_PARAMETER)
        return parameter_address(t, leaf->object->parameter);
    if (leaf->object->space == SPACE_LOCAL)
        return offset_by(t, read_frame(t), ir_layout_offset(&cpu->frame, leaf->object));
    if (leaf->object->space == SPACE_SHARED)
        return offset_by(t, read_field(t, BLOCK, offsetof(kc_cpu_block, shared), IR_POINTER),
                         ir_layout_offset(&cpu->shared, leaf->object));
    return NULL;
}

static void cpu_end_thread(Translator *t) { LLVMBuildRet(t->builder, constant_of(t, IR_I32, KC_CPU_RETURNED)); }

// Returns to the runtime, and goes on in a new block.
static LLVMBasicBlockRef leave(Translator *t, kc_cpu_stop reason) {
    LLVMBuildRet(t->builder, constant_of(t, IR_I32, reason));
    LLVMBasicBlockRef next = add_block(t);
    LLVMPositionBuilderAtEnd(t->builder, next);
    t->run_length = 0;
    return next;
}

// Gives the runtime's result.
static LLVMValueRef stop(Translator *t, kc_cpu_stop reason, LLVMValueRef contribution) {
    Cpu *cpu = cpu_of(t);
    write_thread(t, offsetof(kc_cpu_thread, value), IR_I64, contribution);
    write_thread(t, offsetof(kc_cpu_thread, resume), IR_I32, constant_of(t, IR_I32, cpu->resumptions.count + 1));
    VECTOR_PUSH(t->arena, &cpu->resumptions, leave(t, reason));
    return read_field(t, THREAD, offsetof(kc_cpu_thread, result), IR_I32);
}

static LLVMValueRef stop_for_warp(Translator *t, kc_cpu_stop reason, const IrValue *value) {
    write_thread(t, offsetof(kc_cpu_thread, mask), IR_I32, operand_of(t, value, 0));
    if (value->op == IR_SHUFFLE)
        write_thread(t, offsetof(kc_cpu_thread, lane), IR_I32, operand_of(t, value, 2));
    return stop(t, reason, value->operand_count > 1 ? operand_of(t, value, 1) : constant_of(t, IR_I64, 0));
}

// The fields are those of a kc_cpu_failure, which all have eight bytes.
static LLVMValueRef fail(Translator *t, LLVMValueRef *fields) {
    LLVMValueRef frame = read_frame(t);
    fields[2] = resize_unsigned(t, fields[2], IR_I64);
    for (uint32_t i = 0; i < sizeof(kc_cpu_failure) / sizeof(uint64_t); i++)
        store_aligned(t, offset_by(t, frame, i * sizeof(uint64_t)), fields[i], sizeof(uint64_t));
    leave(t, KC_CPU_FAILED);
    return frame;
}

// Where the kernel goes when its observer has seen enough.
static LLVMBasicBlockRef add_halt(Translator *t) {
    LLVMBasicBlockRef current = LLVMGetInsertBlock(t->builder), halt = add_block(t);
    LLVMPositionBuilderAtEnd(t->builder, halt);
    LLVMValueRef text = LLVMBuildGlobalString(t->builder, "-check", "");
    fail(t, (LLVMValueRef[]){text, text, constant_of(t, IR_I32, 0), text});
    cpu_end_thread(t);
    LLVMPositionBuilderAtEnd(t->builder, current);
    return halt;
}

static LLVMValueRef observe(Translator *t, const IrValue *value) {
    LLVMValueRef *operands = generic_operands(t, value);
    LLVMValueRef function = LLVMBuildIntToPtr(t->builder, operands[0], t->types[IR_POINTER], "");
    LLVMTypeRef type = signature_of(t, t->types[IR_I8], operands + 1, value->operand_count - 1, false);
    LLVMValueRef verdict = LLVMBuildCall2(t->builder, type, function, operands + 1, value->operand_count - 1, "");
    LLVMBasicBlockRef next = add_block(t);
    if (!cpu_of(t)->halt)
        cpu_of(t)->halt = add_halt(t);
    LLVMBuildCondBr(t->builder, LLVMBuildIsNotNull(t->builder, verdict, ""), cpu_of(t)->halt, next);
    LLVMPositionBuilderAtEnd(t->builder, next);
    return verdict;
}

// Only the emulation of a target without pointers has cells.
static LLVMValueRef cell(Translator *t, const IrValue *value) {
    LLVMValueRef root = operand_of(t, value, 0), index = resize_unsigned(t, operand_of(t, value, 1), IR_I64);
    LLVMValueRef offset = LLVMBuildMul(t->builder, index, constant_of(t, IR_I64, value->operands[2]->bits), "");
    if (value->operands[0]->op == IR_PARAMETER) {
        LLVMValueRef address = LLVMBuildPtrToInt(t->builder, root, t->types[IR_I64], "");
        LLVMValueRef excess = LLVMBuildAnd(
            t->builder, address,
            constant_of(t, IR_I64, binding_alignment(t->kernel->module, value->operands[2]->bits) - 1), "");
        offset = LLVMBuildSub(t->builder, offset, excess, "");
    }
    return LLVMBuildGEP2(t->builder, t->types[IR_I8], root, &offset, 1, "");
}

// All threads of a block run on one thread of the host.
static LLVMValueRef fence(Translator *t, IrScope scope) {
    return LLVMBuildFence(t->builder, LLVMAtomicOrderingSequentiallyConsistent, scope == SCOPE_BLOCK, "");
}

static LLVMValueRef cpu_instruction(Translator *t, const IrValue *value) {
    switch (value->op) {
    case IR_OPAQUE: return call_assembly(t, t->types[value->type], "", "=r,0", false, VALUES(operand_of(t, value, 0)));
    case IR_CELL: return cell(t, value);
    case IR_ATOMIC: return cpu_atomic(t, value);
    case IR_FENCE: return fence(t, value->access.scope);
    case IR_YIELD: return stop(t, KC_CPU_YIELDED, constant_of(t, IR_I64, 0));
    case IR_BARRIER: return stop(t, KC_CPU_BARRIER, constant_of(t, IR_I64, 0));
    case IR_BARRIER_COUNT: return stop(t, KC_CPU_BARRIER, operand_of(t, value, 0));
    case IR_WARP_SYNC:
    case IR_BALLOT: return stop_for_warp(t, KC_CPU_BALLOT, value);
    case IR_SHUFFLE: return stop_for_warp(t, KC_CPU_SHUFFLE, value);
    case IR_MATCH: return stop_for_warp(t, KC_CPU_MATCH, value);
    case IR_PRINT:
        return call_external(t, t->types[IR_I32], "printf", true, generic_operands(t, value), value->operand_count);
    case IR_FAIL: return fail(t, generic_operands(t, value));
    case IR_OBSERVE: return observe(t, value);
    default: return NULL;
    }
}

static const Backend cpu_backend = {
    .private_prefix = "kc.",
    .granule = sizeof(uint64_t), // an emulated target moves whole cells
    .block_limit = 512,
    .line_information = LLVMDWARFEmissionLineTablesOnly,
    .leaf = cpu_leaf,
    .instruction = cpu_instruction,
    .end_thread = cpu_end_thread,
};

static void jump_to_resumption(Cpu *cpu, LLVMBasicBlockRef start) {
    Translator *t = &cpu->translator;
    if (!cpu->resumptions.count) {
        LLVMBuildBr(t->builder, start);
        return;
    }
    LLVMValueRef resume = read_field(t, THREAD, offsetof(kc_cpu_thread, resume), IR_I32);
    LLVMValueRef jump = LLVMBuildSwitch(t->builder, resume, start, cpu->resumptions.count);
    for (uint32_t i = 0; i < cpu->resumptions.count; i++)
        LLVMAddCase(jump, constant_of(t, IR_I32, i + 1), cpu->resumptions.items[i]);
}

// The kc_cpu_kernel.
static void export_kernel(Cpu *cpu) {
    Translator *t = &cpu->translator;
    LLVMValueRef fields[] = {
        constant_of(t, IR_I32, KC_CPU_FORMAT),
        constant_of(t, IR_I32, cpu->resumptions.count),
        constant_of(t, IR_I64, align_up(larger(cpu->frame.bytes, sizeof(kc_cpu_failure)), cpu->frame.alignment)),
        constant_of(t, IR_I64, cpu->frame.alignment),
        t->function,
    };
    LLVMValueRef contents = LLVMConstStructInContext(t->context, fields, COUNT_OF(fields), false);
    LLVMValueRef global = LLVMAddGlobal(t->session->module, LLVMTypeOf(contents),
                                        arena_format(t->arena, "%s%s", t->symbol_prefix, t->kernel->entry));
    LLVMSetInitializer(global, contents);
    LLVMSetGlobalConstant(global, true);
}

static void add_kernel(Cpu *cpu, const IrFunction *kernel) {
    Translator *t = &cpu->translator;
    cpu->shared = ir_layout(t->arena, kernel, SPACE_SHARED);
    cpu->frame = ir_layout(t->arena, kernel, SPACE_LOCAL);
    cpu->argument_offsets = ir_argument_offsets(t->arena, kernel);
    cpu->resumptions.count = 0;
    cpu->halt = NULL;
    if (cpu->shared.alignment > KC_CPU_ALIGNMENT) {
        report_error(t->session->diagnostics, kernel->location,
                     "on the CPU the limit on the alignment of shared memory is %d bytes", KC_CPU_ALIGNMENT);
        t->session->failed = true;
    }

    LLVMTypeRef parameters[] = {[BLOCK] = t->types[IR_POINTER], [THREAD] = t->types[IR_POINTER]};
    LLVMValueRef function =
        LLVMAddFunction(t->session->module, arena_format(t->arena, "kc.%s", kernel->entry),
                        LLVMFunctionType(t->types[IR_I32], parameters, COUNT_OF(parameters), false));
    LLVMSetLinkage(function, LLVMInternalLinkage);
    jump_to_resumption(cpu, translate_kernel(t, kernel, function));
    export_kernel(cpu);
}

static const char *take_string(Arena *arena, char *string) {
    const char *copy = arena_format(arena, "%s", string);
    LLVMDisposeMessage(string);
    return copy;
}

// Some of LLVM's optimisations take quadratic time, which beyond this many instructions would be seconds.
static bool is_worth_optimising(const IrModule *module) {
    enum { MOST_INSTRUCTIONS = 12000, LOOP_WEIGHT = 80 };
    VECTOR_FOR_EACH (kernel, &module->functions) {
        uint32_t count = 0;
        IR_WALK (value, &(*kernel)->body)
            count += value->op == IR_LOOP ? LOOP_WEIGHT : 1;
        if (count > MOST_INSTRUCTIONS)
            return false;
    }
    return true;
}

// The usual code reaches 2 GiB, which the variables share with the program's own.
static LLVMCodeModel code_model_for(const IrModule *module, const char *triple) {
    uint64_t bytes = 0;
    VECTOR_FOR_EACH (object, &module->objects)
        bytes += (*object)->size;
    return bytes > 1 << 30 && starts_with(triple, "x86_64") ? LLVMCodeModelLarge : LLVMCodeModelDefault;
}

// Nothing is contracted, and fma, floor and ceil are exact, so the processor changes the speed and never a result.
static void write_module(Session *session, void *data) {
    Cpu *cpu = data;
    Translator *t = &cpu->translator;
    translator_start(t, session, &cpu_backend, cpu->module, cpu->options->symbol_prefix);
    VECTOR_FOR_EACH (kernel, &cpu->module->functions)
        add_kernel(cpu, *kernel);
    finish_globals(t);

    const bool is_native = cpu->options->for_this_processor;
    const char *triple = take_string(t->arena, LLVMGetDefaultTargetTriple());
    const Generation generation = {
        .triple = triple,
        .code_model = code_model_for(cpu->module, triple),
        .processor = "",
        .features = is_native ? take_string(t->arena, LLVMGetHostCPUFeatures()) : "",
        .level = is_worth_optimising(cpu->module) ? LLVMCodeGenLevelLess : LLVMCodeGenLevelNone,
        .as_text = cpu->options->as_assembly,
    };
    session_generate(session, &generation, cpu->out);
}

bool cpu_compile(const IrModule *module, const CpuOptions *options, Diagnostics *diagnostics, Text *out) {
    Cpu cpu = {.module = module, .options = options, .out = out};
    return session_run(module->arena, diagnostics, write_module, &cpu);
}

bool emit_cpu_object(const IrModule *module, const char *symbol_prefix, bool as_assembly, Diagnostics *diagnostics,
                     Text *out) {
    const CpuOptions options = {.symbol_prefix = symbol_prefix, .as_assembly = as_assembly};
    return cpu_compile(module, &options, diagnostics, out);
}
