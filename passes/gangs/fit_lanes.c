// Rewrites what an instruction set lacks or does slowly, and marks what is left of that to be done by a call.
//
//     store_lanes p, x, mask             if (all(mask)) store_lanes p, x, true else store_lanes p, x, mask
//     x / y of 32 bits                   (int)((double)x / (double)y), which is exact
#include "passes/analysis/fold.h"
#include "passes/gangs/gangs.h"
#include "passes/gangs/lanes.h"

static bool can_mask(const Simd *simd, const IrValue *access) {
    return simd->smallest_masked && ir_size(ir_lanes_type(access)) >= simd->smallest_masked;
}

static bool is_rare(const IrValue *value) { return value->block->first->op == IR_RARELY; }

static IrValue *with_mask(IrBuilder *b, const IrValue *access, IrValue *mask) {
    return build_consecutive(b, access->access.memory, ir_lanes_type(access), access->operands[0],
                             ir_lanes_stored(access), mask);
}

static IrValue *fit_consecutive(IrBuilder *b, IrValue *access) {
    const Simd *simd = b->function->simd;
    const IrSpace memory = access->access.memory;
    const IrType type = ir_lanes_type(access);
    IrValue *mask = ir_lanes_mask(access), *all = ir_bool(b, true), *stored = ir_lanes_stored(access);
    if (mask == all || (can_mask(simd, access) && (!stored || simd->has_mask_registers)))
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
    if (!can_mask(simd, access))
        build_rarely(b);
    result = with_mask(b, access, mask);
    if (!stored)
        ir_set(b, loaded, result);
    ir_end(b, is_full);
    return stored ? NULL : ir_get(b, loaded);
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
    return ir_build(b, IR_GATHER, IR_I32, operands, COUNT_OF(operands));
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

static bool divides_by_variable(const IrValue *value) {
    return value->is_varying && value->op >= IR_DIV_S && value->op <= IR_REM_U && !ir_is_constant(value->operands[1]);
}

static IrValue *fit(IrBuilder *b, IrValue *value) {
    if (value->op == IR_SHUFFLE)
        return fit_shuffle(b, value);
    if (value->op == IR_LOAD_LANES || value->op == IR_STORE_LANES)
        return fit_consecutive(b, value);
    return divides_by_variable(value) && value->type != IR_I64 ? divide_as_doubles(b, value) : value;
}

bool fit_lanes(Pass *pass) {
    find_vectors(pass->scratch, pass->kernel);
    bool changed = false;
    IR_WALK (value, &pass->kernel->body) {
        ir_update_operands(value);
        IrBuilder b = ir_builder_before(pass->kernel, value);
        IrValue *fitted = fit(&b, value);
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

// With no mask, LLVM writes a gather or a scatter out with no branches. That is worth its length where it often runs.
static bool needs_call(const Simd *simd, const IrValue *value) {
    if (!ir_is_lanes_access(value->op)) {
        const bool rounds = value->op == IR_FMA || (value->op >= IR_FLOOR && value->op <= IR_ROUND_INWARD);
        return divides_by_variable(value) || (value->is_varying && rounds && !simd->has_fma);
    }
    const bool is_full = ir_equals(ir_lanes_mask(value), true);
    if (!ir_is_scattered(value->op))
        return !is_full && !can_mask(simd, value);
    if ((value->op == IR_GATHER ? simd->has_gather : simd->has_scatter) && ir_size(ir_lanes_type(value)) >= 4)
        return false;
    return !is_full || is_rare(value) || !simd->has_gather;
}

bool mark_calls(Pass *pass) {
    IR_WALK (value, &pass->kernel->body)
        value->is_called = needs_call(pass->kernel->simd, value);
    return false;
}
