// Builds a kernel's gang form for each instruction set, and says what it has decided.
#include "passes/gangs/gangs.h"

// A form leaves the pipeline early, so this repeats the later passes that it needs.
static bool finish_form(Pass *pass, IrFunction *form) {
    return run_pass_on(pass, form, fit_lanes, "fit-lanes", true) &&
           run_pass_on(pass, form, expand_held_atomics, "held-atomics", true) &&
           run_pass_on(pass, form, flush_subnormals, "flush-subnormals", true) &&
           run_pass_on(pass, form, spill_across_stops, "spill", false) &&
           run_pass_on(pass, form, mark_vectors, "mark-vectors", false) &&
           run_pass_on(pass, form, mark_calls, "mark-calls", false);
}

static void add_form(Pass *pass, const IrFunction *masked, const Simd *simd, bool is_whole) {
    IrFunction *form = gangs_for_simd(pass, masked, simd, is_whole);
    if (!form)
        return;
    form->simd = simd;
    if (finish_form(pass, form))
        VECTOR_PUSH(form->module->arena, &pass->kernel->gang_forms, form);
}

static void add_forms(Pass *pass, const IrFunction *masked, const Simd *simd) {
    if (!serves_ragged_rows(masked) || simd->serves_any_row)
        add_form(pass, masked, simd, false);
    if (serves_ragged_rows(masked) && simd->serves_whole_gangs)
        add_form(pass, masked, simd, true);
}

static void explain(const Pass *pass, Attempt best) {
    const IrFunction *kernel = pass->kernel;
    const uint32_t lanes = kernel->gang_forms.count ? VECTOR_LAST(&kernel->gang_forms)->gangs.lanes : 0;
    if (best.form && lanes <= 1 && !best.obstacle.reason)
        best.obstacle = (Obstacle){lanes ? "they would be no faster here" : too_long_to_compile, kernel->location};
    if (best.obstacle.reason) {
        report_remark(pass->diagnostics, best.obstacle.location, "the threads of '%s' %s, with no vectors: %s",
                      kernel->name, lanes ? "run in a loop" : "take turns", best.obstacle.reason);
    } else if (lanes) {
        const IrGangs *widely = &kernel->gang_forms.items[0]->gangs;
        const char *condition =
            kernel->needs_only_gangs ? ""
            : widely->row_multiple > 1
                ? arena_format(pass->scratch, ", if blockDim.x is a multiple of %u", widely->row_multiple)
                : arena_format(pass->scratch, ", if blockDim.x is %u or more", widely->least_row);
        report_remark(pass->diagnostics, kernel->location, "the threads of '%s' run %s%u at a time in vectors%s",
                      kernel->name, widely->lanes < lanes ? "up to " : "", lanes, condition);
    }
}

static bool is_valid_block(const uint32_t *block) {
    return block[0] <= MAX_BLOCK_THREADS && block[1] <= MAX_BLOCK_THREADS && block[2] <= MAX_BLOCK_THREADS &&
           block[0] * block[1] * block[2] <= MAX_BLOCK_THREADS;
}

bool form_gangs(Pass *pass) {
    const uint32_t *block = pass->options->block;
    if (!pass->options->simd_levels || pass->kernel->is_finisher || (block && !is_valid_block(block)))
        return false;
    const Attempt best = find_best_gangs(pass, block);
    for (SimdLevel level = 0; best.form && level < SIMD_COUNT; level++)
        if (pass->options->simd_levels >> level & 1)
            add_forms(pass, best.form, simd_at(level));
    pass->kernel->needs_only_gangs = block && pass->kernel->gang_forms.count;
    explain(pass, best);
    return false;
}
