// Decides whether a kernel runs in gangs and how wide they are, and builds a gang form for each instruction set.
//
// The order of a block's atomics depends on the width, so a kernel that has any gets one width on all instruction sets.
#include "ir/clone.h"
#include "ir/layout.h"
#include "passes/gangs/gangs.h"
#include "support/bits.h"

enum {
    USUAL_LANES = 16,
    SHORTEST_ROW = 4,            // that is worth a vector
    MOST_LOCAL_BYTES = 64 << 10, // of a thread in a vector: all lanes need theirs at once
    MOST_LIVE_BYTES = 48 << 10,
    FEW_LIVE_BYTES = 256, // twice as many still fit AVX2's registers
};

static IrValue *copy_leaf(IrCloner *cloner, IrValue *leaf) {
    IrBuilder *b = cloner->b;
    if (leaf->op == IR_CONSTANT)
        return ir_constant(b, leaf->type, leaf->bits);
    if (leaf->op == IR_BUILTIN)
        return ir_builtin(b, leaf->builtin.which, leaf->builtin.axis);
    if (leaf->op == IR_ADDRESS)
        return ir_address(b, leaf->object);
    IrValue *copy = ir_parameter(b, leaf->type, leaf->parameter.index, leaf->parameter.offset);
    copy->space = leaf->space;
    return copy;
}

// The copy is in no list of the module.
static IrFunction *copy_function(Pass *pass, const IrFunction *source) {
    Arena *arena = source->module->arena;
    IrFunction *copy = ARENA_NEW(arena, IrFunction);
    *copy = *source;
    copy->body = (IrBlock){0};
    copy->value_count = 0;
    copy->leaves = (Table){.arena = arena};
    IrBuilder b = ir_builder_at_end(copy, &copy->body);
    ir_clone_block(&(IrCloner){&b, SIDE_TABLE(pass->scratch, IrValue *), .copy_leaf = copy_leaf}, &source->body);
    return copy;
}

static bool has_warp_operations(const IrFunction *kernel) {
    IR_WALK (value, &kernel->body)
        if (ir_is_warp_operation(value->op))
            return true;
    return false;
}

static IrGangs gangs_of(uint32_t lanes) { return (IrGangs){.lanes = lanes, .least_row = 1, .row_multiple = 1}; }

// With warp operations a gang must be a warp. `block` is NULL if its size is not known.
static IrGangs choose_gangs(bool are_warps, const uint32_t *block) {
    IrGangs gangs = gangs_of(are_warps ? WARP_SIZE : USUAL_LANES);
    if (!block) {
        gangs.least_row = SHORTEST_ROW;
        gangs.row_multiple = are_warps ? WARP_SIZE : 1;
        return gangs;
    }
    const uint32_t rows = block[1] * block[2];
    gangs.is_flat = rows > 1 && (are_warps ? block[0] % WARP_SIZE != 0 : block[0] < SHORTEST_ROW);
    const uint32_t row = gangs.is_flat ? block[0] * rows : block[0];
    if (!are_warps && row <= USUAL_LANES / 2)
        gangs.lanes = row < SHORTEST_ROW ? 1 : USUAL_LANES / 2;
    return gangs;
}

// A masked form, or why there is none. Both are missing after an error.
typedef struct {
    IrFunction *form;
    Obstacle obstacle;
    bool may_widen;
} Attempt;

static Attempt refuse(const Pass *pass, const char *reason) {
    return (Attempt){.obstacle = {reason, pass->kernel->location}};
}

static Attempt try_gangs(Pass *pass, IrGangs gangs, bool are_warps) {
    if (gangs.lanes > 1 && ir_layout(pass->scratch, pass->kernel, SPACE_LOCAL).bytes > MOST_LOCAL_BYTES)
        return refuse(pass, "its local arrays are too large");
    IrFunction *form = copy_function(pass, pass->kernel);
    form->gangs = gangs;
    if (!run_pass_on(pass, form, spread_threads, "spread-threads", true) ||
        !run_pass_on(pass, form, infer_spaces, "infer-spaces", false))
        return (Attempt){0};
    Shapes shapes = find_shapes(pass->scratch, form);
    const Obstacle obstacle = find_warp_obstacle(&shapes);
    if (obstacle.reason)
        return (Attempt){.obstacle = obstacle};
    const Prospect prospect = gangs.lanes == 1 || are_warps ? VECTORS_WIN : judge_vectors(&shapes);
    if (prospect == VECTORS_LOSE)
        return refuse(pass, "most of its work would be done lane by lane");
    if (!run_pass_on(pass, form, mask_lanes, "mask-lanes", true))
        return (Attempt){0};
    find_vectors(pass->scratch, form);
    const uint64_t live_bytes = most_live_bytes(pass->scratch, form);
    if (live_bytes > MOST_LIVE_BYTES)
        return refuse(pass, "its vectors would take too much of the stack");
    return (Attempt){form, .may_widen = prospect == WIDER_VECTORS_MAY_WIN && live_bytes <= FEW_LIVE_BYTES};
}

// With gangs of one thread, the obstacle is what stood in the way of vectors.
static Attempt find_best_gangs(Pass *pass, const uint32_t *block) {
    const Obstacle obstacle = find_gang_obstacle(pass->scratch, pass->kernel);
    if (obstacle.reason)
        return (Attempt){.obstacle = obstacle};
    const bool are_warps = has_warp_operations(pass->kernel);
    Attempt usual = try_gangs(pass, choose_gangs(are_warps, block), are_warps);
    if (usual.obstacle.reason && !are_warps)
        usual.form = try_gangs(pass, gangs_of(1), false).form;
    if (!usual.may_widen || !block || block[0] % WARP_SIZE)
        return usual;
    const Attempt wider = try_gangs(pass, gangs_of(WARP_SIZE), false);
    return wider.form ? wider : usual;
}

static bool shows_width(const IrFunction *kernel) {
    IR_WALK (value, &kernel->body)
        if (ir_is_warp_operation(value->op) ||
            (ir_is_access(value) && (value->op == IR_ATOMIC || value->access.is_volatile)))
            return true;
    return false;
}

static bool has_varying_fma(const IrFunction *masked) {
    IR_WALK (value, &masked->body)
        if (value->op == IR_FMA && value->is_varying)
            return true;
    return false;
}

// A gang that takes many registers for each value is no faster for it, and slower to compile. So is one that calls the
// C library's fma for every lane, as all of the math library would.
static IrFunction *form_for(Pass *pass, const IrFunction *masked, const Simd *simd) {
    IrGangs narrow = masked->gangs;
    narrow.lanes = !simd->has_fma && has_varying_fma(masked) ? 1 : simd->most_lanes;
    const bool narrows = narrow.lanes < masked->gangs.lanes && !shows_width(pass->kernel);
    IrFunction *form = narrows ? try_gangs(pass, narrow, false).form : NULL;
    return form ? form : copy_function(pass, masked);
}

// The passes that the kernel itself has still to go through are among these.
static bool finish_form(Pass *pass, IrFunction *form) {
    return run_pass_on(pass, form, fit_lanes, "fit-lanes", true) &&
           run_pass_on(pass, form, expand_held_atomics, "held-atomics", true) &&
           run_pass_on(pass, form, flush_subnormals, "flush-subnormals", true) &&
           run_pass_on(pass, form, spill_across_stops, "spill", false) &&
           run_pass_on(pass, form, mark_vectors, "mark-vectors", false);
}

static void explain(const Pass *pass, const IrGangs *gangs, Obstacle obstacle) {
    const IrFunction *kernel = pass->kernel;
    if (gangs && gangs->lanes == 1 && !obstacle.reason)
        obstacle = (Obstacle){"they would be no faster here", kernel->location};
    if (obstacle.reason)
        report_remark(pass->diagnostics, obstacle.location, "the threads of '%s' %s, with no vectors: %s", kernel->name,
                      gangs ? "run in a loop" : "take turns", obstacle.reason);
    else if (gangs)
        report_remark(pass->diagnostics, kernel->location, "the threads of '%s' run %u at a time in vectors%s",
                      kernel->name, gangs->lanes,
                      kernel->needs_only_gangs ? ""
                      : gangs->row_multiple > 1
                          ? arena_format(pass->scratch, ", if blockDim.x is a multiple of %u", gangs->row_multiple)
                          : arena_format(pass->scratch, ", if blockDim.x is %u or more", gangs->least_row));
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
    const IrGangs *widest = NULL;
    for (SimdLevel level = 0; best.form && level < SIMD_COUNT; level++) {
        if (!(pass->options->simd_levels >> level & 1))
            continue;
        IrFunction *form = form_for(pass, best.form, simd_at(level));
        form->simd = simd_at(level);
        if (!finish_form(pass, form))
            return false;
        pass->kernel->gang_forms[level] = form;
        widest = &form->gangs;
    }
    pass->kernel->needs_only_gangs = block && widest;
    explain(pass, widest, best.obstacle);
    return false;
}
