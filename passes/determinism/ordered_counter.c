// Ordered counters without taking turns: a thread's old value is the cell's plus the sum of all terms before its own.
// That is a scan over the block, and for global memory a sum over the blocks before it.
#include "passes/analysis/fold.h"
#include "passes/atomics/cell_range.h"
#include "passes/determinism/block_scan.h"
#include "passes/determinism/block_tree.h"
#include "passes/determinism/ordered_form.h"
#include "passes/determinism/strays.h"
#include "passes/instrument.h"
#include "passes/threads/threads.h"

typedef struct {
    IrBuilder b;
    const Pass *pass;
    IrType type;
    IrValue *is_last;
} Scanner;

static IrValue *zero(Scanner *s) { return ir_constant(&s->b, s->type, 0); }

// The last thread has the block's total. A cell that nothing is added to is not touched: its address may be no good.
static IrValue *count_in_block(Scanner *s, IrValue *cell, IrValue *term, IrValue *active) {
    IrBuilder *b = &s->b;
    const IrVariable start = variable_with(b, zero(s), "start");
    IrValue *branch = ir_begin_if(b, active);
    ir_set(b, start, ir_load(b, s->type, cell));
    ir_end(b, branch);
    IrValue *sum = build_block_scan(b, s->pass->target, term, active);
    branch = ir_begin_if(b, ir_binary(b, IR_AND, s->is_last, ir_immediate(b, IR_NE, sum, 0)));
    ir_store(b, cell, ir_binary(b, IR_ADD, ir_load(b, s->type, cell), sum));
    ir_end(b, branch);
    ir_barrier(b);
    return ir_binary(b, IR_ADD, ir_get(b, start), sum);
}

// The length of the buffer or variable that starts at a leaf, and its name. NULL for a pointer inside a struct.
static IrValue *bytes_at(IrBuilder *b, const IrValue *start, const char **name) {
    if (start->op == IR_ADDRESS) {
        *name = start->object->name;
        return ir_i64(b, start->object->size);
    }
    IrFunction *kernel = b->function;
    if (start->op != IR_PARAMETER || kernel->parameters.items[start->parameter.index].type->kind != HOST_POINTER)
        return NULL;
    *name = kernel->parameters.items[start->parameter.index].name;
    const uint32_t index = ir_add_hidden_parameter(kernel, "counter_bytes", ROLE_BUFFER_BYTES);
    kernel->parameters.items[index].buffer = (BufferPlace){start->parameter.index, 0};
    return ir_parameter(b, IR_I64, index, 0);
}

// Whether the counter lies inside its buffer. A kernel that never adds to it may be given an empty one, so only an
// active thread makes the launch fail.
static IrValue *check_cell(Scanner *s, IrValue *cell, IrValue *active) {
    IrBuilder *b = &s->b;
    const char *name;
    IrValue *start = pointer_base(cell), *bytes = bytes_at(b, start, &name);
    if (!bytes)
        return ir_immediate(b, IR_NE, start, 0);
    const CellRange cells = build_cell_range(b, start, bytes, s->type);
    IrValue *exists = build_cell_search(b, &cells, cell).is_inside;
    IrValue *strays = ir_begin_if(b, ir_binary(b, IR_AND, active, ir_not(b, exists)));
    build_stray_report(s->pass, b, arena_format(s->pass->scratch, "'%s'", name));
    ir_end(b, strays);
    return exists;
}

// Block 0 counts the cell's old value as a term of its own, and the last block, which has heard from all, writes it.
static IrValue *count_in_grid(Scanner *s, IrValue *cell, IrValue *term, IrValue *active) {
    IrBuilder *b = &s->b;
    const BlockTree tree = make_block_tree(b, s->type);
    IrValue *earlier = build_shared_cells(b, "earlier_blocks", s->type, 1), *exists = check_cell(s, cell, active);
    const IrVariable start = variable_with(b, zero(s), "start");
    IrValue *branch = ir_begin_if(b, s->is_last);
    IrValue *is_first = ir_begin_if(b, ir_binary(b, IR_AND, exists, ir_immediate(b, IR_EQ, tree.block, 0)));
    ir_set(b, start, ir_load(b, s->type, cell));
    ir_end(b, is_first);
    ir_store(b, earlier, ir_get(b, start));
    ir_end(b, branch);

    IrValue *sum = build_block_scan(b, s->pass->target, term, active);
    branch = ir_begin_if(b, s->is_last);
    publish_total(b, &tree, ir_binary(b, IR_ADD, ir_get(b, start), sum));
    ir_end(b, branch);
    gather_earlier_totals(b, &tree, earlier);
    ir_barrier(b);
    sum = ir_binary(b, IR_ADD, ir_load(b, s->type, earlier), sum);

    IrValue *is_final = ir_binary(b, IR_AND, exists, ir_binary(b, IR_EQ, tree.block, tree.last_block));
    branch = ir_begin_if(b, ir_binary(b, IR_AND, s->is_last, is_final));
    ir_store(b, cell, sum);
    ir_end(b, branch);
    return sum;
}

void order_by_scan(Pass *pass, IrValue *atomic, IrValue *active, bool across_blocks) {
    Scanner s = {.b = ir_builder_before(pass->kernel, atomic), .pass = pass, .type = atomic->type};
    IrBuilder *b = &s.b;
    if (pass->options->observer) {
        IrValue *branch = ir_begin_if(b, active);
        mark_diverted_atomic(pass, b, atomic);
        ir_end(b, branch);
    }
    IrValue *thread = thread_index(b), *threads = thread_count(b);
    s.is_last = ir_binary(b, IR_EQ, ir_immediate(b, IR_ADD, thread, 1), threads);
    IrValue *term = atomic->access.atomic == ATOMIC_SUB ? ir_negate(b, atomic->operands[1]) : atomic->operands[1];
    IrValue *after = (across_blocks ? count_in_grid : count_in_block)(&s, atomic->operands[0], term, active);
    ir_replace(atomic, ir_binary(b, IR_SUB, after, term));
}
