// A scan in each warp, and a sum over the warps before it.
#include "passes/determinism/block_scan.h"

#include "passes/analysis/fold.h"
#include "passes/threads/threads.h"

typedef struct {
    IrBuilder *b;
    const Target *target;
    IrType type;
    IrValue *threads;
} Scanner;

static IrValue *zero(Scanner *s) { return ir_constant(s->b, s->type, 0); }

// The sum of the terms of the lanes up to this one.
static IrValue *scan_warp(Scanner *s, IrValue *term, IrValue *active, IrValue *lane) {
    IrBuilder *b = s->b;
    uint64_t bits;
    if (constant_value(term, &bits)) {
        IrValue *lanes = ir_binary(b, IR_SHL, build_ballot(b, active), ir_immediate(b, IR_XOR, lane, WARP_SIZE - 1));
        return ir_immediate(b, IR_MUL, ir_resize(b, s->type, ir_unary(b, IR_POPCOUNT, lanes)), bits);
    }
    IrValue *sum = ir_select(b, active, term, zero(s));
    const IrVariable result = variable_with(b, zero(s), "scan");
    // Often one thread adds for its block. Where shuffles need the whole block, no warp can skip them.
    const bool can_skip = target_can(s->target, CAN_SHUFFLE);
    IrValue *branch = ir_begin_if(b, can_skip ? ir_immediate(b, IR_NE, build_ballot(b, active), 0) : ir_bool(b, true));
    for (uint32_t distance = 1; distance < WARP_SIZE; distance *= 2) {
        IrValue *from = ir_immediate(b, IR_AND, ir_immediate(b, IR_SUB, lane, distance), WARP_SIZE - 1);
        IrValue *theirs = build_shuffle(b, sum, from);
        sum = ir_binary(b, IR_ADD, sum, ir_select(b, ir_immediate(b, IR_LT_U, lane, distance), zero(s), theirs));
    }
    ir_set(b, result, sum);
    ir_end(b, branch);
    return ir_get(b, result);
}

// The sum of the totals of the warps before this one.
static IrValue *sum_warps(Scanner *s, IrValue *totals, IrValue *warp, IrValue *lane) {
    IrBuilder *b = s->b;
    const IrVariable sum = variable_with(b, zero(s), "before");
    IrValue *is_whole = ir_bool(b, false);
    if (target_can(s->target, CAN_REDUCE) && s->type == IR_I32)
        is_whole = ir_immediate(b, IR_EQ, ir_immediate(b, IR_AND, s->threads, WARP_SIZE - 1), 0);
    IrValue *branch = ir_begin_if(b, is_whole);
    if (!ir_is_constant(is_whole)) {
        IrValue *total = ir_load(b, s->type, ir_element(b, totals, lane, ir_size(s->type)));
        IrValue *operands[] = {ir_i32(b, UINT32_MAX), ir_select(b, ir_binary(b, IR_LT_U, lane, warp), total, zero(s))};
        ir_set(b, sum, ir_build(b, IR_REDUCE_ADD, IR_I32, operands, 2));
    }
    ir_begin_else(b, branch);
    const CountedLoop warps = begin_counted_loop(b, ir_i32(b, 0), warp, ir_i32(b, 1));
    warps.loop->construct->unroll = UNROLL_NEVER;
    IrValue *total = ir_load(b, s->type, ir_element(b, totals, warps.index, ir_size(s->type)));
    ir_set(b, sum, ir_binary(b, IR_ADD, ir_get(b, sum), total));
    end_counted_loop(b, &warps);
    ir_end(b, branch);
    return ir_get(b, sum);
}

IrValue *build_block_scan(IrBuilder *b, const Target *target, IrValue *term, IrValue *active) {
    IrValue *thread = thread_index(b);
    Scanner scanner = {b, target, term->type, thread_count(b)}, *s = &scanner;
    IrValue *totals = build_shared_cells(b, "warp_totals", s->type, MAX_BLOCK_THREADS / WARP_SIZE);
    IrValue *lane = ir_immediate(b, IR_AND, thread, WARP_SIZE - 1),
            *warp = ir_immediate(b, IR_DIV_U, thread, WARP_SIZE);
    IrValue *sum = scan_warp(s, term, active, lane);
    IrValue *branch = ir_begin_if(b, ir_immediate(b, IR_EQ, lane, WARP_SIZE - 1));
    ir_store(b, ir_element(b, totals, warp, ir_size(s->type)), sum);
    ir_end(b, branch);
    ir_barrier(b);
    return ir_binary(b, IR_ADD, sum_warps(s, totals, warp, lane), sum);
}
