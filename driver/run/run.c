#include "driver/run/run.h"

#include "codegen/llvm/llvm.h"
#include "driver/run/checker.h"
#include "driver/run/hlsl_compiler.h"
#include "driver/run/launch.h"
#include "runtime/cpu_simd.h"

enum { KERNELS_LISTED = 12 };

// One -kernel= may name several, such as a template's instances, and several may name the same one.
static const IrFunction *only_kernel(Compilation *compilation, const IrModule *module) {
    const IrFunction *found = NULL;
    unsigned count = 0;
    Text names = {.arena = compilation->arena};
    VECTOR_FOR_EACH (kernel, &module->functions) {
        if ((*kernel)->is_finisher)
            continue;
        found = *kernel;
        if (++count <= KERNELS_LISTED + 1)
            text_format(&names, "%s%s", count > 1 ? ", " : "", count > KERNELS_LISTED ? "..." : found->name);
    }
    if (count == 1)
        return found;
    const FrontendOptions *frontend = &compilation->options->frontend;
    if (frontend->kernels.count > 1)
        report_error(compilation->diagnostics, (Location){0}, "'kc run' launches one kernel, but -kernel names %u: %s",
                     count, text_string(&names));
    else
        report_error(compilation->diagnostics, (Location){0}, "'%s' has %u kernels; pick one with -kernel=NAME: %s",
                     frontend->path, count, text_string(&names));
    return NULL;
}

typedef struct {
    CpuJit *jit;
    Diagnostics *diagnostics;
} LoadedCode;

static const void *find_symbol(void *data, const char *symbol) {
    const LoadedCode *loaded = data;
    return cpu_jit_find(loaded->jit, symbol, loaded->diagnostics);
}

static bool prepare_code(Compilation *compilation, StubImage *image, LoadedCode *loaded) {
    if (image->api == KC_CPU) {
        image->find_symbol = find_symbol;
        image->data = loaded;
        loaded->jit = cpu_jit_create(image->module, compilation->diagnostics);
        return loaded->jit;
    }
    if (!compile_for_stub(compilation, image))
        return false;
    if (image->api != KC_D3D11)
        return true;
    image->api = KC_VULKAN;
    image->entry_code = compile_hlsl_for_vulkan(compilation, image);
    return image->entry_code;
}

ExitStatus run_kernel(Compilation *compilation, OutputList *outputs) {
    const Options *options = compilation->options;
    const Target *target = options->targets.items;
    if (options->run.check)
        compilation->checker = checker_create(compilation->arena, compilation->diagnostics);
    if (target->family == FAMILY_CPU)
        compilation->host_simd = (SimdLevel)kc_best_simd();
    const IrModule *module = compile_to_ir(compilation, target);
    if (!module)
        return STATUS_FAULT;
    const IrFunction *kernel = only_kernel(compilation, module);
    SlotList slots = {0};
    const ExitStatus status = kernel ? bind_arguments(compilation, kernel, &slots) : STATUS_USAGE;
    if (status != STATUS_SUCCESS)
        return status;

    StubImage image = {.module = module,
                       .target = target,
                       .api = options->run.emulate ? KC_CPU : stub_api(target),
                       .whole_grid = options->passes.whole_grid,
                       .code = {.arena = compilation->arena}};
    const Stub stub = {.name = "run", .images = &image, .image_count = 1};
    LoadedCode loaded = {.diagnostics = compilation->diagnostics};
    const kc_module *described = prepare_code(compilation, &image, &loaded)
                                     ? stub_describe(compilation->arena, &stub, compilation->diagnostics)
                                     : NULL;
    const bool succeeded =
        described && launch_kernel(compilation, described, 0, &slots) && show_results(compilation, &slots, outputs);
    if (loaded.jit)
        cpu_jit_destroy(loaded.jit);
    return succeeded ? STATUS_SUCCESS : STATUS_FAULT;
}
