// The CPU back end: for each kernel, the functions of runtime/kc_cpu.h and the kc_cpu_kernel that names them.
#include "codegen/llvm/cpu.h"

#include <stddef.h>

#include "codegen/llvm/llvm.h"
#include "ir/bindings.h"
#include "support/bits.h"

LLVMValueRef cpu_read_field(Translator *t, LLVMValueRef record, size_t offset, IrType type) {
    return load_aligned(t, t->types[type], offset_by(t, record, offset), ir_size(type));
}

void cpu_write_field(Translator *t, LLVMValueRef record, size_t offset, LLVMValueRef value) {
    store_aligned(t, offset_by(t, record, offset), value, sizeof(uint32_t));
}

// Its fields all have eight bytes.
void cpu_write_failure(Translator *t, LLVMValueRef failure, LLVMValueRef *fields) {
    fields[2] = resize_unsigned(t, fields[2], IR_I64);
    for (uint32_t i = 0; i < sizeof(kc_cpu_failure) / sizeof(uint64_t); i++)
        cpu_write_field(t, failure, i * sizeof(uint64_t), fields[i]);
}

static LLVMValueRef read_block(Translator *t, size_t offset, IrType type) {
    return cpu_read_field(t, LLVMGetParam(t->function, CPU_BLOCK), offset, type);
}

static LLVMValueRef read_builtin(Translator *t, const IrValue *leaf) {
    if (ir_is_switch(leaf->builtin.which))
        return constant_of(t, IR_I32, 1);
    static const size_t offsets[] = {
        [BUILTIN_BLOCK_SIZE] = offsetof(kc_cpu_block, size),
        [BUILTIN_BLOCK_INDEX] = offsetof(kc_cpu_block, index),
        [BUILTIN_GRID_SIZE] = offsetof(kc_cpu_block, count),
        [BUILTIN_DISPATCH_INDEX] = offsetof(kc_cpu_block, index),
        [BUILTIN_DISPATCH_SIZE] = offsetof(kc_cpu_block, count),
    };
    return read_block(t, offsets[leaf->builtin.which] + sizeof(uint32_t) * leaf->builtin.axis, IR_I32);
}

static LLVMValueRef parameter_address(Translator *t, uint32_t index) {
    LLVMValueRef arguments = read_block(t, offsetof(kc_cpu_block, arguments), IR_POINTER);
    return offset_by(t, arguments, cpu_of(t)->argument_offsets[index]);
}

LLVMValueRef cpu_block_leaf(Translator *t, const IrValue *leaf) {
    const Cpu *cpu = cpu_of(t);
    if (leaf->op == IR_BUILTIN)
        return read_builtin(t, leaf);
    if (leaf->op == IR_PARAMETER)
        return load_parameter(t, leaf, parameter_address(t, leaf->parameter.index));
    if (leaf->object->space == SPACE_PARAMETER)
        return parameter_address(t, leaf->object->parameter);
    if (leaf->object->space == SPACE_SHARED)
        return offset_by(t, read_block(t, offsetof(kc_cpu_block, shared), IR_POINTER),
                         ir_layout_offset(&cpu->shared, leaf->object));
    return NULL;
}

LLVMValueRef cpu_instruction(Translator *t, const IrValue *value) {
    switch (value->op) {
    case IR_OPAQUE: return call_assembly(t, t->types[value->type], "", "=r,0", false, VALUES(operand_of(t, value, 0)));
    case IR_ATOMIC: return cpu_atomic(t, value);
    case IR_FENCE: // all threads of a block run on one thread of the host
        return LLVMBuildFence(t->builder, LLVMAtomicOrderingSequentiallyConsistent, value->access.scope == SCOPE_BLOCK,
                              "");
    default: return NULL;
    }
}

LLVMValueRef cpu_begin_function(Cpu *cpu, const IrFunction *kernel, const Backend *backend, const char *name,
                                unsigned parameter_count) {
    Translator *t = &cpu->translator;
    t->backend = backend;
    cpu->shared = ir_layout(t->arena, kernel, SPACE_SHARED);
    cpu->resumptions.count = 0;
    if (cpu->shared.alignment > KC_CPU_ALIGNMENT) {
        report_error(t->session->diagnostics, kernel->location,
                     "on the CPU the limit on the alignment of shared memory is %d bytes", KC_CPU_ALIGNMENT);
        t->session->failed = true;
    }
    LLVMTypeRef *parameters = ARENA_ARRAY(t->arena, LLVMTypeRef, parameter_count);
    for (unsigned i = 0; i < parameter_count; i++)
        parameters[i] = t->types[IR_POINTER];
    LLVMValueRef function = LLVMAddFunction(t->session->module, arena_format(t->arena, "kc.%s", name),
                                            LLVMFunctionType(t->types[IR_I32], parameters, parameter_count, false));
    LLVMSetLinkage(function, LLVMInternalLinkage);
    return function;
}

// Some of LLVM's optimisations take quadratic time, which beyond this many instructions would be seconds.
static bool is_giant(const IrFunction *kernel) {
    enum { MOST_INSTRUCTIONS = 12000, LOOP_WEIGHT = 80 };
    uint32_t count = 0;
    IR_WALK (value, &kernel->body)
        count += value->op == IR_LOOP ? LOOP_WEIGHT : 1;
    return count > MOST_INSTRUCTIONS;
}

// The fields of a kc_cpu_kernel from `stops` to `run`.
static void add_threads(Cpu *cpu, const IrFunction *kernel, LLVMValueRef *fields) {
    Translator *t = &cpu->translator;
    LLVMValueRef function = cpu_add_thread_function(cpu, kernel);
    cpu->has_giant |= is_giant(kernel);
    fields[0] = constant_of(t, IR_I32, cpu->resumptions.count);
    fields[1] =
        constant_of(t, IR_I64, align_up(larger(cpu->frame.bytes, sizeof(kc_cpu_failure)), cpu->frame.alignment));
    fields[2] = constant_of(t, IR_I64, cpu->frame.alignment);
    fields[3] = function;
}

static LLVMValueRef add_constant(Translator *t, const char *name, LLVMValueRef contents) {
    LLVMValueRef global = LLVMAddGlobal(t->session->module, LLVMTypeOf(contents), name);
    LLVMSetInitializer(global, contents);
    LLVMSetGlobalConstant(global, true);
    return global;
}

static LLVMValueRef add_gang_codes(Cpu *cpu, const IrFunction *kernel) {
    Translator *t = &cpu->translator;
    const uint32_t count = kernel->gang_forms.count;
    if (!count)
        return LLVMConstNull(t->types[IR_POINTER]);
    LLVMValueRef *codes = ARENA_ARRAY(t->arena, LLVMValueRef, count);
    for (uint32_t i = 0; i < count; i++)
        codes[i] = cpu_add_gang_code(cpu, kernel->gang_forms.items[i]);
    LLVMValueRef global = add_constant(t, arena_format(t->arena, "kc.%s.gangs", kernel->entry),
                                       LLVMConstArray2(LLVMTypeOf(codes[0]), codes, count));
    LLVMSetLinkage(global, LLVMInternalLinkage);
    return global;
}

static void add_kernel(Cpu *cpu, const IrFunction *kernel) {
    Translator *t = &cpu->translator;
    cpu->argument_offsets = ir_argument_offsets(t->arena, kernel);
    LLVMValueRef threads[] = {constant_of(t, IR_I32, 0), constant_of(t, IR_I64, 0), constant_of(t, IR_I64, 0),
                              LLVMConstNull(t->types[IR_POINTER])};
    if (!kernel->needs_only_gangs)
        add_threads(cpu, kernel, threads);
    LLVMValueRef fields[] = {constant_of(t, IR_I32, KC_CPU_FORMAT),
                             threads[0],
                             threads[1],
                             threads[2],
                             threads[3],
                             constant_of(t, IR_I64, kernel->gang_forms.count),
                             add_gang_codes(cpu, kernel)};
    add_constant(t, arena_format(t->arena, "%s%s", t->symbol_prefix, kernel->entry),
                 LLVMConstStructInContext(t->context, fields, COUNT_OF(fields), false));
}

static const char *take_string(Arena *arena, char *string) {
    const char *copy = arena_format(arena, "%s", string);
    LLVMDisposeMessage(string);
    return copy;
}

// The usual code reaches 2 GiB, which the variables share with the program's own.
static LLVMCodeModel code_model_for(const IrModule *module, const char *triple) {
    uint64_t bytes = 0;
    VECTOR_FOR_EACH (object, &module->objects)
        bytes += (*object)->size;
    return bytes > 1 << 30 && starts_with(triple, "x86_64") ? LLVMCodeModelLarge : LLVMCodeModelDefault;
}

// The loop over the gangs is the back end's own, so only LLVM can take work out of it. InstCombine is left out: it
// would turn masks back into vectors of bits, which cost several instructions wherever they leave a basic block.
static void optimise_gangs(Session *session, void *data) {
    const Cpu *cpu = data;
    VECTOR_FOR_EACH (function, &cpu->gang_functions)
        session_run_passes(session, *function, "sroa,early-cse<memssa>,simplifycfg,loop-mssa(loop-rotate,licm),sink");
}

// Nothing is contracted, and fma, floor and ceil are exact, so the processor changes the speed and never a result.
static void write_module(Session *session, void *data) {
    Cpu *cpu = data;
    Translator *t = &cpu->translator;
    translator_start(t, session, &thread_backend, cpu->module, cpu->options->symbol_prefix);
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
        .level = cpu->has_giant ? LLVMCodeGenLevelNone : LLVMCodeGenLevelLess,
        .optimise = optimise_gangs,
        .data = cpu,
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
