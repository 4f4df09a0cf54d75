// Does an atomic for one lane after another. If all lanes name the same global cell, it takes only one locked
// instruction, and each lane still gets what it would have seen in its turn.
//
//     atomic add p, x          total = 0; for each lane { before[lane] = total; total += x[lane] }
//                              (atomic add p, total) + before
#include "passes/atomics/atomic_forms.h"
#include "passes/gangs/masker.h"
#include "passes/threads/threads.h"

enum { TERMS, BEFORE };

// `slot` has been filled with the index.
static IrValue *address_in_lane(IrBuilder *b, Spread spread, unsigned slot, IrValue *lane) {
    IrValue *index = ir_load(b, spread.index->type, slot_cell(b, slot, spread.index->type, lane));
    if (index->type == IR_POINTER)
        return index;
    return ir_binary(b, IR_OFFSET, spread.base,
                     ir_immediate(b, IR_MUL, ir_convert(b, IR_SIGN_EXTEND, IR_I64, index), spread.scale));
}

IrValue *mask_lane_by_lane(Masker *m, IrValue *access) {
    enum { RESULTS = SLOT_COUNT - 1 };
    IrBuilder *b = &m->b;
    IrValue *pointer = access->operands[0], *own[RESULTS];
    const Spread spread = is_same_in_lanes(&m->shapes, pointer) ? (Spread){0} : spread_of(m, pointer);
    for (uint32_t i = 0; i < access->operand_count; i++)
        if (!is_same_in_lanes(&m->shapes, access->operands[i]))
            fill_slot(b, i, i ? vector_of(m, access->operands[i]) : spread.index);
    const LaneLoop loop = begin_lane_loop(b, m->mask);
    for (uint32_t i = 0; i < access->operand_count; i++) {
        IrValue *operand = access->operands[i];
        own[i] = is_same_in_lanes(&m->shapes, operand) ? first_of(m, operand)
                 : i ? ir_load(b, operand->type, slot_cell(b, i, operand->type, loop.lane))
                     : address_in_lane(b, spread, 0, loop.lane);
    }
    IrValue *result = build_copy(b, access, own);
    const bool is_used = SIDE(&m->uses, uint32_t, access);
    if (is_used)
        ir_store(b, slot_cell(b, RESULTS, access->type, loop.lane), result);
    end_lane_loop(b, &loop);
    return is_used ? read_slot(b, RESULTS, access->type) : NULL;
}

// Takes `bits` through each lane's turn, noting what the lane finds. With `combines`, the bits are a term and no cell.
static IrValue *take_turns(Masker *m, const IrValue *atomic, IrValue *bits, bool combines) {
    IrBuilder *b = &m->b;
    const IrVariable running = variable_with(b, bits, "running");
    const LaneLoop loop = begin_lane_loop(b, m->mask);
    IrValue *found = ir_get(b, running), *term = ir_load(b, atomic->type, slot_cell(b, TERMS, atomic->type, loop.lane));
    ir_store(b, slot_cell(b, BEFORE, found->type, loop.lane), found);
    IrValue own = *atomic;
    own.operands = (IrValue *[]){NULL, term};
    ir_set(b, running, combines ? build_combination(b, atomic, found, term) : build_update(b, &own, found));
    end_lane_loop(b, &loop);
    return ir_get(b, running);
}

static IrValue *build_combined(Masker *m, IrValue *atomic, IrValue *pointer) {
    IrBuilder *b = &m->b;
    IrValue *total = take_turns(m, atomic, neutral_bits(b, atomic), true);
    IrValue *old = build_copy(b, atomic, (IrValue *[]){pointer, total});
    return ir_binary(b, plain_operation(atomic->access.atomic), old, read_slot(b, BEFORE, atomic->type));
}

static IrValue *build_one_swap(Masker *m, IrValue *atomic, IrValue *pointer) {
    IrBuilder *b = &m->b;
    const IrVariable old = variable_with(b, build_peek(b, cell_type(atomic), pointer), "old");
    IrValue *loop = ir_begin_loop(b), *expected = ir_get(b, old);
    IrValue *seen = ir_compare_and_swap(b, pointer, expected, take_turns(m, atomic, expected, false));
    ir_set(b, old, seen);
    ir_break_if(b, ir_binary(b, IR_EQ, seen, expected), loop);
    ir_end(b, loop);
    return read_slot(b, BEFORE, atomic->type);
}

static IrValue *build_atomic(Masker *m, IrValue *atomic) {
    IrValue *pointer = atomic->operands[0];
    if (lane_count(&m->b) == 1) {
        IrValue *operands[3];
        for (uint32_t i = 0; i < atomic->operand_count; i++)
            operands[i] = first_of(m, atomic->operands[i]);
        return build_copy(&m->b, atomic, operands);
    }
    if (!is_same_in_lanes(&m->shapes, pointer) || pointer->space == SPACE_SHARED ||
        plain_operation(atomic->access.atomic) == IR_OP_COUNT)
        return mask_lane_by_lane(m, atomic);
    fill_slot(&m->b, TERMS, vector_of(m, atomic->operands[1]));
    return (ir_is_float(atomic->type) ? build_one_swap : build_combined)(m, atomic, first_of(m, pointer));
}

void mask_atomic(Masker *m, IrValue *atomic) { set_copy(m, atomic, build_atomic(m, atomic)); }
