// A whole module: its capabilities, and an entry point for each kernel.
#include "codegen/spirv/emitter.h"

static const struct {
    unsigned features; // any of these
    SpvCapability capability;
} capabilities[] = {
    {FEATURE_FLOAT64, SpvCapabilityFloat64},
    {FEATURE_INT64, SpvCapabilityInt64},
    {FEATURE_BUFFER_ATOMIC64 | FEATURE_SHARED_ATOMIC64, SpvCapabilityInt64Atomics},
    {FEATURE_BUFFER_FLOAT_ADD | FEATURE_SHARED_FLOAT_ADD, SpvCapabilityAtomicFloat32AddEXT},
    {FEATURE_SUBGROUP, SpvCapabilityGroupNonUniformVote},
    {FEATURE_SUBGROUP, SpvCapabilityGroupNonUniformBallot},
    {FEATURE_SUBGROUP, SpvCapabilityGroupNonUniformShuffle},
    {FEATURE_BUFFER_STORAGE8, SpvCapabilityStorageBuffer8BitAccess},
    {FEATURE_BUFFER_STORAGE16, SpvCapabilityStorageBuffer16BitAccess},
    {FEATURE_INT8, SpvCapabilityInt8},
    {FEATURE_INT16, SpvCapabilityInt16},
    {FEATURE_BUFFER_DOUBLE_ADD, SpvCapabilityAtomicFloat64AddEXT},
};

static const struct {
    unsigned features; // any of these
    const char *name;
} extensions[] = {
    {FEATURE_BUFFER_FLOAT_ADD | FEATURE_SHARED_FLOAT_ADD | FEATURE_BUFFER_DOUBLE_ADD,
     "SPV_EXT_shader_atomic_float_add"},
    {FEATURE_BUFFER_STORAGE8, "SPV_KHR_8bit_storage"},
};

static void emit_preamble(Emitter *emitter, const IrModule *module) {
    Writer *writer = &emitter->writer;
    const unsigned features = ir_module_features(module, emitter->target);
    spirv_write(writer, SECTION_CAPABILITIES, SpvOpCapability, WORDS(SpvCapabilityShader));
    for (size_t i = 0; i < COUNT_OF(capabilities); i++)
        if (features & capabilities[i].features)
            spirv_write(writer, SECTION_CAPABILITIES, SpvOpCapability, WORDS(capabilities[i].capability));
    for (size_t i = 0; i < COUNT_OF(extensions); i++)
        if (features & extensions[i].features)
            spirv_write_string(writer, SECTION_EXTENSIONS, SpvOpExtension, NO_WORDS, extensions[i].name, NO_WORDS);
    emitter->extended_set = spirv_new_id(writer);
    spirv_write_string(writer, SECTION_IMPORTS, SpvOpExtInstImport, WORDS(emitter->extended_set), "GLSL.std.450",
                       NO_WORDS);
    spirv_write(writer, SECTION_IMPORTS, SpvOpMemoryModel, WORDS(SpvAddressingModelLogical, SpvMemoryModelGLSL450));
    // SPIR-V that is to load on every device cannot have the mode itself. runtime/vulkan_module.c adds it on this word.
    if (module->functions.items[0]->flushes_subnormals)
        spirv_write_string(writer, SECTION_STRINGS, SpvOpSourceExtension, NO_WORDS, "kc_flush_to_zero", NO_WORDS);
    spirv_declare_block_size(emitter);
}

static void start_kernel(Emitter *emitter, const IrFunction *kernel) {
    Arena *arena = emitter->writer.arena;
    emitter->kernel = kernel;
    emitter->bindings = ir_bindings(arena, kernel, emitter->target);
    emitter->roots = ir_roots(arena, kernel);
    emitter->ids = ARENA_ARRAY(arena, uint32_t, kernel->value_count);
    emitter->inputs.count = 0;
    emitter->push_block = emitter->argument_block = 0;
}

// The runtime cuts a kernel out of a module by its ids, which must run from that of its function up to the next.
static void emit_kernel(Emitter *emitter, const IrFunction *kernel) {
    Writer *writer = &emitter->writer;
    start_kernel(emitter, kernel);
    const uint32_t nothing = spirv_type(emitter, IR_VOID);
    const uint32_t type = spirv_declare(writer, SpvOpTypeFunction, 0, WORDS(nothing));
    const uint32_t function = spirv_compute(emitter, SpvOpFunction, nothing, WORDS(SpvFunctionControlMaskNone, type));
    spirv_name(writer, function, kernel->entry);
    spirv_open_block(emitter, spirv_new_id(writer));
    spirv_declare_resources(emitter);
    spirv_emit_body(emitter);
    spirv_code(emitter, SpvOpFunctionEnd, NO_WORDS);
    spirv_write_string(writer, SECTION_ENTRY_POINTS, SpvOpEntryPoint, WORDS(SpvExecutionModelGLCompute, function),
                       kernel->entry, spirv_words_of(&emitter->inputs));
    // WorkgroupSize overrides this, but some tools look for it.
    spirv_write(writer, SECTION_MODES, SpvOpExecutionMode, WORDS(function, SpvExecutionModeLocalSize, 1, 1, 1));
}

static bool emit_module(Emitter *emitter, const IrModule *module, Diagnostics *diagnostics, Text *binary) {
    if (!module->functions.count) {
        report_error(diagnostics, (Location){0}, "a SPIR-V module must have a kernel");
        return false;
    }
    emit_preamble(emitter, module);
    VECTOR_FOR_EACH (kernel, &module->functions)
        emit_kernel(emitter, *kernel);
    if (emitter->offender) {
        report_error(diagnostics, emitter->offender->location, "internal error: '%s' on %s was not lowered for SPIR-V",
                     ir_ops[emitter->offender->op].name, ir_type_name(emitter->offender->type));
        return false;
    }
    if (!spirv_finish(&emitter->writer, binary)) {
        report_error(diagnostics, (Location){0},
                     "the code is past SPIR-V's limit on the size of a module or an instruction");
        return false;
    }
    return spirv_validate(binary, diagnostics);
}

bool emit_spirv(const IrModule *module, const Target *target, Diagnostics *diagnostics, Text *out) {
    Arena *scratch = arena_create_child(module->arena);
    Emitter emitter = {.writer = {.arena = scratch, .declared = {.arena = scratch}},
                       .target = target,
                       .variables = ir_variables(scratch, module),
                       .files = {.arena = scratch}};
    Text binary = {.arena = scratch};
    const bool is_valid = emit_module(&emitter, module, diagnostics, &binary);
    if (is_valid)
        text_append_bytes(out, binary.bytes, binary.length);
    arena_destroy(scratch);
    return is_valid;
}
