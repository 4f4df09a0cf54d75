// Gives each load and store the cheapest form that the shape of its address allows.
//
//     stride 0                  one access for all lanes; of a store, the highest lane's
//     stride of its size        load_lanes or store_lanes, also backwards
//     a likely one of those     if (holds) that, else a gather or a scatter
//     any other stride          if (holds, and no lane is missing) a form with no mask, else a gather or a scatter
#include "passes/analysis/fold.h"
#include "passes/gangs/masker.h"
#include "passes/threads/threads.h"

// Shared and local memory can be read with no mask: only this host thread touches it, and the runtime leaves room for a
// vector on each side.
static bool is_own_memory(const IrValue *access) {
    return access->access.memory == SPACE_SHARED || access->access.memory == SPACE_LOCAL;
}

static IrValue *stored_vector(Masker *m, IrValue *access) {
    return access->op == IR_STORE ? vector_of(m, access->operands[1]) : NULL;
}

static IrValue *build_spread(Masker *m, IrValue *access, Spread spread, IrValue *mask) {
    IrValue *stored = stored_vector(m, access);
    IrValue *operands[] = {spread.base, spread.index, ir_i64(&m->b, spread.scale), stored ? stored : mask, mask};
    IrValue *copy = ir_build(&m->b, stored ? IR_SCATTER : IR_GATHER, access->type, operands, stored ? 5 : 4);
    copy->access.memory = access->access.memory;
    return copy;
}

static Spread even_steps(Masker *m, IrValue *first, int64_t stride) {
    return (Spread){first, build_steps(&m->b, ir_i32(&m->b, 0), stride), 1};
}

IrValue *build_scattered(Masker *m, IrValue *access) {
    IrValue *pointer = access->operands[0];
    const Shape shape = shape_of(&m->shapes, pointer);
    const bool is_even = shape.fit == FIT_EXACT;
    return build_spread(m, access, is_even ? even_steps(m, first_of(m, pointer), shape.stride) : spread_of(m, pointer),
                        m->mask);
}

static IrValue *build_single(Masker *m, IrValue *access, IrValue *pointer) {
    IrBuilder *b = &m->b;
    IrValue *stored = stored_vector(m, access);
    if (stored && !is_same_in_lanes(&m->shapes, access->operands[1])) {
        fill_slot(b, 0, stored);
        stored = ir_load(b, stored->type, slot_cell(b, 0, stored->type, highest_lane(b, build_lane_bits(b, m->mask))));
    }
    return build_copy(b, access, (IrValue *[]){pointer, stored});
}

static IrValue *reversed(IrBuilder *b, IrValue *vector) {
    uint16_t picks[WARP_SIZE];
    for (uint32_t lane = 0; lane < lane_count(b); lane++)
        picks[lane] = (uint16_t)(lane_count(b) - 1 - lane);
    return vector ? build_pick(b, &vector, 1, picks) : NULL;
}

static bool has_direct_form(const IrValue *access, int64_t stride) {
    const int64_t size = ir_size(ir_access_type(access));
    return !stride || stride == size || stride == -size;
}

// If it has no direct form, the gang must have all its lanes.
static IrValue *build_shaped(Masker *m, IrValue *access, IrValue *first, int64_t stride) {
    IrBuilder *b = &m->b;
    const IrSpace memory = access->access.memory;
    const IrType type = ir_access_type(access);
    if (!stride)
        return build_single(m, access, first);
    if (access->op == IR_LOAD && is_field(m, access))
        return load_field(m, access);
    if (!has_direct_form(access, stride))
        return build_spread(m, access, even_steps(m, first, stride), ir_bool(b, true));
    IrValue *stored = stored_vector(m, access), *mask = !stored && is_own_memory(access) ? ir_bool(b, true) : m->mask;
    if (stride > 0)
        return build_consecutive(b, memory, type, first, stored, mask);
    first = ir_offset(b, first, stride * (lane_count(b) - 1));
    return reversed(b, build_consecutive(b, memory, type, first, reversed(b, stored), reversed(b, mask)));
}

static IrValue *build_tested(Masker *m, IrValue *access, int64_t stride) {
    IrBuilder *b = &m->b;
    IrValue *pointer = access->operands[0];
    const bool loads = access->op == IR_LOAD;
    const IrVariable loaded = loads ? ir_variable(b, access->type, access->name) : (IrVariable){0};
    IrValue *holds = holds_of(m, pointer);
    if (!has_direct_form(access, stride))
        holds = build_both(b, holds, build_all(b, m->mask));
    IrValue *is_shaped = ir_begin_if(b, holds);
    IrValue *result = build_shaped(m, access, first_of(m, pointer), stride);
    if (loads)
        ir_set(b, loaded, result);
    ir_begin_else(b, is_shaped);
    build_rarely(b);
    result = build_scattered(m, access);
    if (loads)
        ir_set(b, loaded, result);
    ir_end(b, is_shaped);
    return loads ? ir_get(b, loaded) : NULL;
}

static IrValue *build_access(Masker *m, IrValue *access) {
    IrBuilder *b = &m->b;
    IrValue *pointer = access->operands[0], *root = pointer_base(pointer);
    const Shape shape = shape_of(&m->shapes, pointer);
    if (access->access.is_volatile && !is_own_memory(access) && !is_same_in_lanes(&m->shapes, pointer))
        return mask_lane_by_lane(m, access);
    if (is_field(m, access) && access->op == IR_STORE && store_with_neighbours(m, access))
        return NULL;
    if (shape.fit == FIT_NONE)
        return build_scattered(m, access);
    if (!has_direct_form(access, shape.stride)) {
        const bool has_own_instruction = access->op == IR_LOAD && ir_size(access->type) >= 4 && !is_field(m, access);
        return has_own_instruction ? build_scattered(m, access) : build_tested(m, access, shape.stride);
    }
    if (shape.fit == FIT_EXACT)
        return build_shaped(m, access, first_of(m, pointer), shape.stride);
    if (!shape.is_exact_in_words || root->op != IR_ADDRESS || root->object->size > INT32_MAX / 2)
        return build_tested(m, access, shape.stride);
    // Some lane is inside the variable, so lane 0 is near it, even if its own index has wrapped.
    IrValue *bytes = ir_low_word(b, build_distance(b, first_of(m, pointer), root));
    return build_shaped(m, access, ir_binary(b, IR_OFFSET, root, ir_convert(b, IR_SIGN_EXTEND, IR_I64, bytes)),
                        shape.stride);
}

void mask_access(Masker *m, IrValue *access) { set_copy(m, access, build_access(m, access)); }
