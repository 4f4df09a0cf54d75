// The order of the passes.
#include <string.h>

#include "ir/print.h"
#include "ir/validate.h"
#include "passes/passes.h"

typedef bool PassFunction(Pass *pass);

// What follows a pass that has changed something.
typedef enum {
    THEN_NOTHING,
    THEN_TIDY,
    THEN_TIDY_AND_REPEAT,
} Sequel;

typedef struct {
    const char *name;
    PassFunction *run;
    Sequel sequel;
} Step;

static bool tidy(Pass *pass);

static const char gang_forming[] = "gangs";

static const Step steps[] = {
    // Meaning.
    {"promote", promote_variables, THEN_NOTHING},
    {"warn-of-scopes", warn_of_scopes, THEN_NOTHING},
    {"whole-vectors", keep_vectors_whole, THEN_NOTHING},
    {"settle-rotates", settle_rotates, THEN_NOTHING},
    {"early-waits", schedule_waits_before_order, THEN_TIDY},
    {"idioms", recognise_idioms, THEN_NOTHING},
    {"ordered-waits", schedule_waits_reproducibly, THEN_NOTHING},
    {"fix-order", fix_order, THEN_NOTHING},
    {"restore-looks", restore_looks, THEN_NOTHING},

    // Shared passes.
    {"simplify", tidy, THEN_NOTHING},
    {"settle-constants", settle_constants, THEN_TIDY},
    {"roll-waits", keep_waits_rolled, THEN_NOTHING},
    {"unroll", unroll_loops, THEN_TIDY_AND_REPEAT},
    {"share-branches", share_branches, THEN_TIDY_AND_REPEAT},
    {"recognise-rotates", recognise_rotates, THEN_TIDY_AND_REPEAT},
    {"near-misses", explain_near_misses, THEN_NOTHING},
    {"portability", explain_portability, THEN_NOTHING},

    // Target passes.
    {"drop-printing", drop_printing, THEN_TIDY},
    {"widen-formats", widen_formats, THEN_TIDY},
    {"infer-spaces", infer_spaces, THEN_NOTHING},
    {"synchronise-volatile", synchronise_volatile, THEN_NOTHING},
    {"instrument", instrument, THEN_NOTHING},
    {"schedule-waits", schedule_waits, THEN_TIDY},
    {"cas-loops", recognise_cas_loops, THEN_TIDY},
    {"approximate-floats", approximate_floats, THEN_TIDY},
    {"drop-scaling", drop_scaling, THEN_NOTHING},
    {"contract-floats", contract_floats, THEN_TIDY}, // before atomics become adds, which must not be fused
    {"aggregate-locks", aggregate_locks, THEN_TIDY},
    {"replicate-bins", replicate_bins, THEN_TIDY},
    {"aggregate-atomics", aggregate_atomics, THEN_TIDY},
    {"fast-atomics", use_fast_atomics, THEN_TIDY},
    {"split-addresses", split_addresses, THEN_TIDY},
    {"hoist", hoist_invariants, THEN_TIDY}, // after the passes that go by the source's loops and accesses
    {"unswitch", unswitch_loops, THEN_TIDY},
    {"split-divisions", split_divisions, THEN_TIDY},
    {"reciprocals", use_reciprocals, THEN_TIDY},
    {"hoist-again", hoist_remaining_invariants, THEN_TIDY},
    {"promote-cells", promote_cells, THEN_TIDY},
    {"version", version_loops, THEN_TIDY},
    {"forward-memory", forward_memory, THEN_TIDY},
    {"lower-sums", lower_sums, THEN_TIDY},
    {"lower-atomics", lower_atomics, THEN_TIDY},
    {"unroll-larger", unroll_larger_loops, THEN_TIDY},
    {"batch-loads", batch_loads, THEN_TIDY},
    {"unroll-partly", unroll_partly, THEN_TIDY},
    {"step-pointers", step_pointers, THEN_TIDY},
    {"expand-warp", expand_warp_operations, THEN_TIDY},
    {"repair-barriers", repair_barriers, THEN_TIDY},
    {"lower-warp", use_subgroups, THEN_TIDY},
    {"lower-rotates", lower_rotates, THEN_TIDY},
    {"lower-grid", lower_grid, THEN_NOTHING},
    {"read-in-place", read_in_place, THEN_TIDY}, // after lock step, which would mix its pointers with null
    {"share-constants", share_constants, THEN_TIDY},
    {"raise-loads", raise_loads, THEN_NOTHING},
    {"fuse-divisions", fuse_divisions, THEN_TIDY},
    {"split-again", split_divisions, THEN_TIDY},
    {"guard-arithmetic", guard_arithmetic, THEN_TIDY},
    {gang_forming, form_gangs, THEN_NOTHING},
    {"held-atomics", expand_held_atomics, THEN_TIDY},
    {"flush-subnormals", flush_subnormals, THEN_TIDY},
    {"freshen-guesses", freshen_guesses, THEN_NOTHING},
    {"mark-invariant", mark_restricted, THEN_NOTHING},
    {"final-spaces", infer_spaces, THEN_NOTHING},
};

// To the form of ir/cells.h.
static const Step shader_steps[] = {
    // Memory.
    {"merge-accesses", merge_accesses, THEN_NOTHING},
    {"lower-pointers", lower_pointers, THEN_NOTHING},
    {"lower-accesses", lower_accesses, THEN_NOTHING},
    {"lower-parameters", lower_parameters, THEN_NOTHING},

    // Types.
    {"move-doubles", move_doubles_as_bits, THEN_NOTHING},
    {"warn-of-doubles", warn_of_doubles, THEN_NOTHING},
    {"widen-integers", widen_integers, THEN_NOTHING},
    {"expand-wide", expand_wide_operations, THEN_NOTHING},
    {"split-integers", split_integers, THEN_NOTHING},
    {"simplify-words", tidy, THEN_NOTHING},
    {"fit-stray-flags", fit_stray_flags, THEN_TIDY},
    {"separate-signs", separate_signs, THEN_TIDY},
    {"pin-local-cells", pin_local_cells, THEN_TIDY},
    {"racing-stores", exchange_racing_stores, THEN_NOTHING},

    // Spelling. Simplifying would undo it.
    {"widen-again", widen_integers, THEN_NOTHING},
    {"group-accesses", group_accesses, THEN_NOTHING},
    {"round-floats", round_floats, THEN_NOTHING},
    {"hide-negations", hide_negations, THEN_NOTHING},
    {"hide-narrow-loads", hide_narrow_loads, THEN_NOTHING},
    {"lower-arithmetic", lower_arithmetic, THEN_NOTHING},
    {"hide-special-values", hide_special_values, THEN_NOTHING},
    {"lower-breaks", lower_breaks, THEN_NOTHING},
    {"check-direct3d", check_direct3d, THEN_NOTHING},
};

static const Step last_steps[] = {
    {"check-limits", check_limits, THEN_NOTHING},
    {"mark-votes", mark_votes, THEN_NOTHING},

    // For the CPU back end.
    {"add-yields", add_yields, THEN_NOTHING},
    {"spill", spill_across_stops, THEN_NOTHING},
};

static const struct {
    const Step *steps;
    size_t count;
    Capability unless; // a target that has this skips them
} stages[] = {
    {steps, COUNT_OF(steps), 0},
    {shader_steps, COUNT_OF(shader_steps), CAN_POINT},
    {last_steps, COUNT_OF(last_steps), 0},
};

static const char inlining[] = "inline";

enum { MOST_ROUNDS = 16 };

static bool run_pass(Pass *pass, PassFunction *run) {
    Pass own = *pass;
    own.scratch = arena_create_child(pass->kernel->module->arena);
    const bool changed = run(&own);
    arena_destroy(own.scratch);
    if (changed)
        ir_update_function(pass->kernel);
    return changed;
}

// Each of these may give the others more to do.
static bool tidy(Pass *pass) {
    run_pass(pass, promote_variables);
    for (unsigned round = 0; round < MOST_ROUNDS; round++) {
        const bool simplified = run_pass(pass, simplify);
        const bool removed = run_pass(pass, remove_dead_code);
        if ((!simplified && !removed) || !(run_pass(pass, promote_variables) || simplified))
            break;
    }
    return true;
}

bool run_pass_on(const Pass *pass, IrFunction *function, PassFunction *run, const char *name, bool then_tidy) {
    Pass own = *pass;
    own.kernel = function;
    if (!run_pass(&own, run))
        return true;
    if (!ir_validate(function, name, pass->diagnostics))
        return false;
    return !then_tidy || (run_pass(&own, tidy) && ir_validate(function, "simplify", pass->diagnostics));
}

void lower_routine(const Pass *pass, IrFunction *routine, bool is_called) {
    Target narrow = *pass->target;
    narrow.capabilities &= ~(unsigned)CAN_INT64;
    Pass own = {routine, &narrow, pass->options, pass->diagnostics, NULL};
    run_pass(&own, expand_wide_operations);
    run_pass(&own, split_integers);
    run_pass(&own, tidy);
    if (is_called) {
        run_pass(&own, lower_arithmetic);
        run_pass(&own, lower_breaks);
    }
    ir_validate(routine, routine->name, pass->diagnostics);
}

// `name` is NULL at the end.
static void dump_after(const Pass *pass, const char *name) {
    const PassOptions *options = pass->options;
    bool is_wanted = false;
    VECTOR_FOR_EACH (wanted, &options->dump_after)
        is_wanted |= *wanted && name ? strcmp(*wanted, name) == 0 : *wanted == name;
    if (!options->dump || !is_wanted)
        return;
    if (options->dump_after.count > 1)
        text_format(options->dump, "// After %s.\n", name ? name : "all passes");
    ir_print_function(pass->kernel, options->dump);
    for (uint32_t i = 0; name == gang_forming && i < pass->kernel->gang_forms.count; i++)
        ir_print_function(pass->kernel->gang_forms.items[i], options->dump);
}

static bool run_step(Pass *pass, const Step *step) {
    const unsigned errors = pass->diagnostics->error_count;
    for (unsigned round = 0; round < MOST_ROUNDS && run_pass(pass, step->run); round++) {
        if (pass->diagnostics->error_count > errors)
            break;
        if (step->sequel != THEN_NOTHING && !ir_validate(pass->kernel, step->name, pass->diagnostics))
            break;
        if (step->sequel != THEN_NOTHING)
            run_pass(pass, tidy);
        if (step->sequel == THEN_TIDY) // the target passes rely on the spaces, and tidying makes new pointers
            run_pass(pass, infer_spaces);
        if (!ir_validate(pass->kernel, step->sequel == THEN_NOTHING ? step->name : "simplify", pass->diagnostics) ||
            step->sequel != THEN_TIDY_AND_REPEAT)
            break;
    }
    dump_after(pass, step->name);
    return pass->diagnostics->error_count == errors;
}

static void compile_kernel(Pass *pass) {
    IrFunction *kernel = pass->kernel;
    dump_after(pass, inlining);
    if (!ir_validate(kernel, inlining, pass->diagnostics))
        return;
    for (size_t stage = 0; stage < COUNT_OF(stages); stage++)
        for (size_t i = 0; i < stages[stage].count && !target_can(pass->target, stages[stage].unless); i++)
            if (!run_step(pass, &stages[stage].steps[i]))
                return;
    dump_after(pass, NULL);
    for (IrFunction *next = kernel->finisher; next && !kernel->is_finisher; next = next->finisher) {
        next->parameters = kernel->parameters;
        next->parameters.capacity = next->parameters.count; // so that what it adds goes to a copy
    }
}

bool run_passes(IrModule *module, const PassOptions *options, Diagnostics *diagnostics) {
    const unsigned errors = diagnostics->error_count;
    if (!inline_calls(module, diagnostics))
        return false;
    Target target = *options->target;
    if (options->fast_math) // the atomic sums that promise to keep subnormals then do without the hardware's addition
        target.capabilities &= ~(unsigned)CAN_KEEP_SUBNORMALS;
    const bool explains = diagnostics->explain;
    // A pass may add a finisher to the list. Its code is kc's own, so remarks on it would only puzzle.
    for (uint32_t i = 0; i < module->functions.count && !diagnostics_are_full(diagnostics); i++) {
        Pass pass = {module->functions.items[i], &target, options, diagnostics, NULL};
        diagnostics->explain = explains && !pass.kernel->is_finisher;
        // The finisher of a kernel that failed has not been given its parameters.
        if (!pass.kernel->is_finisher || diagnostics->error_count == errors)
            compile_kernel(&pass);
    }
    diagnostics->explain = explains;
    if (diagnostics->error_count == errors)
        check_module_limits(module, options->target, diagnostics);
    return diagnostics->error_count == errors;
}

const char *pass_name(size_t index) {
    if (index-- == 0)
        return inlining;
    for (size_t stage = 0; stage < COUNT_OF(stages); index -= stages[stage++].count)
        if (index < stages[stage].count)
            return stages[stage].steps[index].name;
    return NULL;
}
