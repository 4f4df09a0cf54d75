#include "driver/compile.h"

#include <string.h>

#include "codegen/hlsl/hlsl.h"
#include "codegen/llvm/llvm.h"
#include "codegen/llvm/ptx_warp.h"
#include "codegen/spirv/spirv.h"

static FrontendOptions frontend_options(const Compilation *compilation, const Target *target, StringList *files) {
    FrontendOptions options = compilation->options->frontend;
    options.target = target;
    options.files_read = files;
    options.is_repeatable = is_repeatable(compilation->options->passes.atomics);
    options.is_emulated = compilation->options->run.emulate;
    return options;
}

// Each target may include other headers.
static void remember_files(Compilation *compilation, const StringList *files) {
    Table known = {.arena = compilation->arena};
    VECTOR_FOR_EACH (path, &compilation->files_read)
        table_set_string(&known, *path, compilation);
    VECTOR_FOR_EACH (path, files)
        if (!table_find_string(&known, *path))
            VECTOR_PUSH(compilation->arena, &compilation->files_read, *path);
}

bool compile_preprocess(Compilation *compilation, const Target *target, Text *out) {
    StringList files = {0};
    const FrontendOptions options = frontend_options(compilation, target, &files);
    const bool succeeded = frontend_preprocess(compilation->arena, &options, compilation->diagnostics, out);
    remember_files(compilation, &files);
    return succeeded;
}

static bool has_kernel(const IrModule *module) {
    VECTOR_FOR_EACH (function, &module->functions)
        if ((*function)->is_kernel)
            return true;
    return false;
}

static IrModule *compile_own_source(void *compiler, const Target *target, const char *source) {
    const Compilation *compilation = compiler;
    const FrontendOptions options = {"<kc>", source, strlen(source), .target = target};
    return frontend_compile(compilation->arena, &options, compilation->diagnostics);
}

// An object file has code for every level that is allowed, and a launch needs only the best one.
static unsigned simd_levels(const Compilation *compilation, const Target *target) {
    const Options *options = compilation->options;
    if (target->family != FAMILY_CPU || options->run.check || options->run.shuffle)
        return 0;
    unsigned levels = 0;
    for (SimdLevel level = 0; level < options->simd_count && simd_at(level); level++)
        if (!options->is_run)
            levels |= 1u << level;
        else if (level <= compilation->host_simd)
            levels = 1u << level;
    return levels;
}

IrModule *compile_to_ir(Compilation *compilation, const Target *target) {
    const Options *options = compilation->options;
    StringList files = {0};
    const FrontendOptions frontend = frontend_options(compilation, target, &files);
    IrModule *module = frontend_compile(compilation->arena, &frontend, compilation->diagnostics);
    remember_files(compilation, &files);
    if (!module || compilation->diagnostics->error_count)
        return NULL;
    if (!has_kernel(module)) {
        report_error(
            compilation->diagnostics, (Location){0},
            "'%s' has no kernel: mark a function __global__, or instantiate a template with -kernel='NAME<args>'",
            frontend.path);
        return NULL;
    }

    module->has_line_info = options->with_lines;
    PassOptions passes = options->passes;
    passes.target = target;
    passes.fast_math = options->frontend.fast_math;
    passes.on_cpu = target->family == FAMILY_CPU || options->run.emulate;
    passes.simd_levels = simd_levels(compilation, target);
    passes.block = options->is_run ? options->run.block : NULL;
    passes.compile_source = compile_own_source;
    passes.source_compiler = compilation;
    passes.has_own_host = options->reflection != NULL;
    passes.observer = compilation->checker;
    passes.dump = options->dump_ir ? &compilation->printed : NULL;
    return run_passes(module, &passes, compilation->diagnostics) && !compilation->diagnostics->error_count ? module
                                                                                                           : NULL;
}

static bool compile_to_spirv(const IrModule *module, const Target *target, CodeOptions options,
                             Diagnostics *diagnostics, Text *out) {
    if (!options.as_text)
        return emit_spirv(module, target, diagnostics, out);
    Text binary = {.arena = out->arena};
    return emit_spirv(module, target, diagnostics, &binary) && disassemble_spirv(&binary, diagnostics, out);
}

bool compile_to_code(Compilation *compilation, const IrModule *module, const Target *target, CodeOptions options,
                     Text *out) {
    Diagnostics *diagnostics = compilation->diagnostics;
    switch (target->family) {
    case FAMILY_PTX: return emit_ptx(module, target, diagnostics, out);
    case FAMILY_SPIRV: return compile_to_spirv(module, target, options, diagnostics, out);
    case FAMILY_HLSL: return emit_hlsl(module, target, module->has_line_info, diagnostics, out);
    case FAMILY_CPU: break;
    }
    return emit_cpu_object(module, stub_symbol_prefix(compilation->arena, options.name), options.as_text, diagnostics,
                           out);
}

bool compile_for_stub(Compilation *compilation, StubImage *image) {
    if (!image->code.length &&
        !compile_to_code(compilation, image->module, image->target, (CodeOptions){0}, &image->code))
        return false;
    if (!ptx_lacks_sync(image->module, image->target))
        return true;
    const Target later = ptx_target_with_sync(image->target);
    image->later_version = PTX_FIRST_NEEDING_SYNC;
    image->later_code = (Text){.arena = compilation->arena};
    return emit_ptx(image->module, &later, compilation->diagnostics, &image->later_code);
}

const char *code_ending(const Target *target, bool as_text) {
    static const char *const endings[][2] = {
        [FAMILY_CPU] = {".o", ".s"},
        [FAMILY_PTX] = {".ptx", ".ptx"},
        [FAMILY_SPIRV] = {".spv", ".spvasm"},
        [FAMILY_HLSL] = {".hlsl", ".hlsl"},
    };
    return endings[target->family][as_text];
}

bool code_is_binary(const Target *target) { return strcmp(code_ending(target, false), code_ending(target, true)) != 0; }
