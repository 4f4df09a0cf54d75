// Decides how wide a kernel's gangs are, by trying.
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

// In machine instructions. LLVM takes about a second for large code, and its time grows faster than the code.
enum { SHORT_CODE = 600, LARGE_CODE = 8000, LARGEST_CODE = 16000 };

// The copy is in no list of the module.
static IrFunction *copy_function(Pass *pass, const IrFunction *source) {
    Arena *arena = source->module->arena;
    IrFunction *copy = ARENA_NEW(arena, IrFunction);
    *copy = *source;
    copy->body = (IrBlock){0};
    copy->value_count = 0;
    copy->gang_forms.count = 0;
    copy->leaves = (Table){.arena = arena};
    IrBuilder b = ir_builder_at_end(copy, &copy->body);
    ir_clone_block(&(IrCloner){&b, SIDE_TABLE(pass->scratch, IrValue *), .copy_leaf = ir_copy_leaf}, &source->body);
    return copy;
}

static bool is_warp_operation(const IrValue *value) { return ir_is_warp_operation(value->op); }
static bool is_varying_fma(const IrValue *value) { return value->op == IR_FMA && value->is_varying; }

// Whether the order in which the threads run it may show in the results.
static bool shows_order(const IrValue *value) {
    return ir_is_access(value) && (value->op == IR_ATOMIC || value->access.is_volatile);
}

static bool has_any(const IrFunction *function, bool (*test)(const IrValue *)) {
    IR_WALK (value, &function->body)
        if (test(value))
            return true;
    return false;
}

// What a masked form would come to if it had that many lanes.
static uint64_t code_size(const IrFunction *masked, uint32_t lanes, const Simd *simd) {
    uint64_t size = 0;
    IR_WALK (value, &masked->body)
        size += value->is_varying
                    ? larger(larger(ir_size(value->type), sizeof(uint32_t)) * lanes / simd->register_bytes, 1)
                    : 1;
    return size;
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
    if (gangs.lanes > 1 && has_any(pass->kernel, shows_order) &&
        code_size(form, gangs.lanes, simd_at(SIMD_SSE2)) > LARGEST_CODE)
        return refuse(pass, too_long_to_compile);
    return (Attempt){form, .may_widen = prospect == WIDER_VECTORS_MAY_WIN && live_bytes <= FEW_LIVE_BYTES};
}

Attempt find_best_gangs(Pass *pass, const uint32_t *block) {
    const Obstacle obstacle = find_gang_obstacle(pass->scratch, pass->kernel);
    if (obstacle.reason)
        return (Attempt){.obstacle = obstacle};
    const bool are_warps = has_any(pass->kernel, is_warp_operation);
    Attempt usual = try_gangs(pass, choose_gangs(are_warps, block), are_warps);
    if (usual.obstacle.reason && !are_warps)
        usual.form = try_gangs(pass, gangs_of(1), false).form;
    if (!usual.may_widen || !block || block[0] % WARP_SIZE)
        return usual;
    const Attempt wider = try_gangs(pass, gangs_of(WARP_SIZE), false);
    return wider.form ? wider : usual;
}

// A gang that takes many registers for each value is no faster for it, and slower to compile. So is one that calls the
// C library's fma for every lane, as all of the math library would.
static uint32_t lanes_for(const IrFunction *masked, const Simd *simd) {
    if (!simd->has_fma && has_any(masked, is_varying_fma))
        return 1;
    uint32_t lanes = (uint32_t)smaller(masked->gangs.lanes, simd->most_lanes);
    while (lanes * sizeof(uint32_t) > simd->register_bytes && code_size(masked, lanes, simd) > LARGE_CODE)
        lanes /= 2;
    return lanes;
}

// SSE2's form is the slowest to compile, and few processors need it. Beside wider ones, only a short kernel gets it.
static uint64_t most_code(const Pass *pass, const Simd *simd) {
    return simd->level == SIMD_SSE2 && pass->options->simd_levels != 1u << SIMD_SSE2 ? SHORT_CODE : LARGEST_CODE;
}

IrFunction *gangs_for_simd(Pass *pass, const IrFunction *masked, const Simd *simd, bool is_whole) {
    IrGangs own = masked->gangs;
    if (!has_any(pass->kernel, shows_order)) {
        if (!has_any(pass->kernel, is_warp_operation))
            own.lanes = lanes_for(masked, simd);
        if (serves_ragged_rows(masked) && !is_whole) // such rows are often short
            own.lanes = (uint32_t)smaller(own.lanes, USUAL_LANES / 2);
        if (code_size(masked, own.lanes, simd) > most_code(pass, simd))
            return NULL;
    }
    own.row_multiple = is_whole ? own.lanes : own.row_multiple;
    IrFunction *form = is_whole || own.lanes < masked->gangs.lanes ? try_gangs(pass, own, false).form : NULL;
    return form || is_whole ? form : copy_function(pass, masked);
}
