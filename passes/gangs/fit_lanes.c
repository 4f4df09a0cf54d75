// Rewrites what an instruction set lacks or does slowly. LLVM would write such an operation out for every lane, which
// takes long to compile, so most become a loop over the lanes.
//
//     store_lanes p, x, mask             if (all(mask)) store_lanes p, x, true else for each lane of mask: store
//     x / y of 32 bits                   (int)((double)x / (double)y), which is exact
#include "passes/analysis/fold.h"
#include "passes/gangs/gangs.h"
#include "passes/gangs/lanes.h"

enum { INDEXES, CELLS };

static IrValue *mask_of(const IrValue *access) { return access->operands[access->operand_count - 1]; }

static IrValue *stored_by(const IrValue *access) {
    return access->type == IR_VOID ? access->operands[access->operand_count - 2] : NULL;
}

static IrType moved_by(const IrValue *access) { return stored_by(access) ? stored_by(access)->type : access->type; }

static bool is_spread(const IrValue *access) { return access->op == IR_GATHER || access->op == IR_SCATTER; }

static IrValue *access_lane_by_lane(IrBuilder *b, const IrValue *access) {
    const IrType type = moved_by(access);
    IrValue *stored = stored_by(access);
    if (is_spread(access))
        fill_slot(b, INDEXES, access->operands[1]);
    if (stored)
        fill_slot(b, CELLS, stored);
    const LaneLoop loop = begin_lane_loop(b, mask_of(access));
    IrValue *const *operands = access->operands;
    IrValue *address = is_spread(access) ? address_in_lane(b, (Spread){operands[0], operands[1], operands[2]->bits},
                                                           INDEXES, loop.lane)
                                         : ir_element(b, operands[0], loop.lane, ir_size(type));
    IrValue *cell = slot_cell(b, CELLS, type, loop.lane);
    IrValue *load = ir_load(b, type, stored ? cell : address), *store = ir_store(b, stored ? address : cell, load);
    (stored ? store : load)->access = (IrAccess){.alignment = 1, .memory = access->access.memory};
    end_lane_loop(b, &loop);
    return stored ? NULL : read_slot(b, CELLS, type);
}

static IrValue *with_mask(IrBuilder *b, const IrValue *access, IrValue *mask) {
    return build_consecutive(b, access->access.memory, moved_by(access), access->operands[0], stored_by(access), mask);
}

static IrValue *fit_consecutive(IrBuilder *b, IrValue *access) {
    const Simd *simd = b->function->simd;
    const IrSpace memory = access->access.memory;
    const IrType type = moved_by(access);
    IrValue *mask = mask_of(access), *all = ir_bool(b, true), *stored = stored_by(access);
    const bool can_mask = simd->smallest_masked && ir_size(type) >= simd->smallest_masked;
    if (mask == all || (can_mask && (!stored || simd->has_mask_registers)))
        return access;
    if (stored && (memory == SPACE_SHARED || memory == SPACE_LOCAL)) { // nobody else writes the other cells meanwhile
        IrValue *old = build_consecutive(b, memory, type, access->operands[0], NULL, all);
        return build_consecutive(b, memory, type, access->operands[0], ir_select(b, mask, stored, old), all);
    }
    const IrVariable loaded = stored ? (IrVariable){0} : ir_variable(b, type, access->name);
    IrValue *is_full = ir_begin_if(b, build_all(b, mask)), *result = with_mask(b, access, all);
    if (!stored)
        ir_set(b, loaded, result);
    ir_begin_else(b, is_full);
    result = can_mask ? with_mask(b, access, mask) : access_lane_by_lane(b, access);
    if (!stored)
        ir_set(b, loaded, result);
    ir_end(b, is_full);
    return stored ? NULL : ir_get(b, loaded);
}

// With no mask and no branches, the code for every lane is short enough where it often runs.
static IrValue *fit_spread(IrBuilder *b, IrValue *access) {
    const Simd *simd = b->function->simd;
    const bool has_instruction =
        (access->op == IR_GATHER ? simd->has_gather : simd->has_scatter) && ir_size(moved_by(access)) >= 4;
    if (has_instruction ||
        (simd->has_gather && ir_equals(mask_of(access), true) && access->block->first->op != IR_RARELY))
        return access;
    return access_lane_by_lane(b, access);
}

static IrValue *fit_shuffle(IrBuilder *b, const IrValue *shuffle) {
    IrValue *given = shuffle->operands[1], *source = shuffle->operands[2];
    uint16_t picks[WARP_SIZE];
    bool is_pattern = source->is_varying;
    for (uint64_t lane = 0, bits = 0; is_pattern && lane < WARP_SIZE; lane++) {
        is_pattern = constant_value_if(source, build_lane(b), lane, &bits);
        picks[lane] = bits % WARP_SIZE;
    }
    if (is_pattern)
        return build_pick(b, &given, 1, picks);
    fill_slot(b, SLOT_COUNT - 1, given);
    if (!source->is_varying)
        return ir_load(b, IR_I32, slot_cell(b, SLOT_COUNT - 1, IR_I32, source));
    IrValue *operands[] = {slot_address(b, SLOT_COUNT - 1), source, ir_i64(b, sizeof(uint32_t)), ir_bool(b, true)};
    IrValue *gather = ir_build(b, IR_GATHER, IR_I32, operands, COUNT_OF(operands)), *fitted = fit_spread(b, gather);
    if (fitted != gather)
        ir_remove(gather);
    return fitted;
}

static IrValue *divide_as_doubles(IrBuilder *b, const IrValue *division) {
    const bool has_sign = division->op == IR_DIV_S || division->op == IR_REM_S;
    IrValue *x = division->operands[0], *y = division->operands[1], *exact[2];
    for (unsigned i = 0; i < 2; i++)
        exact[i] = ir_convert(b, has_sign ? IR_SIGNED_TO_FLOAT : IR_UNSIGNED_TO_FLOAT, IR_F64,
                              ir_convert(b, has_sign ? IR_SIGN_EXTEND : IR_ZERO_EXTEND, IR_I32, division->operands[i]));
    IrValue *ratio = ir_binary(b, IR_FDIV, exact[0], exact[1]);
    IrValue *quotient =
        ir_resize(b, x->type, ir_convert(b, has_sign ? IR_FLOAT_TO_SIGNED : IR_FLOAT_TO_UNSIGNED, IR_I32, ratio));
    const bool wants_quotient = division->op == IR_DIV_S || division->op == IR_DIV_U;
    return wants_quotient ? quotient : ir_binary(b, IR_SUB, x, ir_binary(b, IR_MUL, quotient, y));
}

static IrValue *compute_lane_by_lane(IrBuilder *b, const IrValue *value) {
    enum { RESULTS = SLOT_COUNT - 1 };
    IrValue *own[RESULTS];
    for (uint32_t i = 0; i < value->operand_count; i++)
        if (value->operands[i]->is_varying)
            fill_slot(b, i, value->operands[i]);
    const LaneLoop loop = begin_lane_loop(b, ir_bool(b, true));
    for (uint32_t i = 0; i < value->operand_count; i++) {
        IrValue *operand = value->operands[i];
        own[i] = operand->is_varying ? ir_load(b, operand->type, slot_cell(b, i, operand->type, loop.lane)) : operand;
    }
    ir_store(b, slot_cell(b, RESULTS, value->type, loop.lane), build_copy(b, value, own));
    end_lane_loop(b, &loop);
    return read_slot(b, RESULTS, value->type);
}

static IrValue *fit_operation(IrBuilder *b, IrValue *value) {
    const IrOp op = value->op;
    const bool divides = op >= IR_DIV_S && op <= IR_REM_U;
    if (divides && value->type != IR_I64)
        return ir_is_constant(value->operands[1]) ? value : divide_as_doubles(b, value);
    const bool is_wide = value->type == IR_I64 && (divides || op == IR_MUL_HIGH_S || op == IR_MUL_HIGH_U);
    const bool calls = !b->function->simd->has_fma && (op == IR_FMA || (op >= IR_FLOOR && op <= IR_ROUND_INWARD));
    return is_wide || calls ? compute_lane_by_lane(b, value) : value;
}

bool fit_lanes(Pass *pass) {
    find_vectors(pass->scratch, pass->kernel);
    bool changed = false;
    IR_WALK (value, &pass->kernel->body) {
        ir_update_operands(value);
        IrBuilder b = ir_builder_before(pass->kernel, value);
        IrValue *fitted = value->op == IR_SHUFFLE         ? fit_shuffle(&b, value)
                          : is_spread(value)              ? fit_spread(&b, value)
                          : ir_is_lanes_access(value->op) ? fit_consecutive(&b, value)
                          : value->is_varying             ? fit_operation(&b, value)
                                                          : value;
        if (!fitted) {
            ir_remove(value);
        } else if (fitted != value) {
            fitted->is_varying |= value->is_varying && !ir_is_leaf(fitted);
            ir_replace(value, fitted);
        }
        changed |= fitted != value;
    }
    return changed;
}
