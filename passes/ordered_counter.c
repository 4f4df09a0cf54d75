// Ordered counters without taking turns: a thread's old value is the cell's plus the sum of all terms before its own.
//
// In a block, that is a scan in each warp and a sum over the warps before. Across blocks it is a tree in scratch memory
// with 32 children to a node. A block adds its total to its node at each level, and reads the nodes to the left of
// those, waiting until each has heard from all its blocks. No block waits for a later one, and no chain of waits forms.
// Like every single-pass scan, this relies on the device starting blocks in ascending order.
#include "passes/atomic_forms.h"
#include "passes/fold.h"
#include "passes/ordered_form.h"
#include "passes/threads.h"

enum { LEVEL_BITS = 5 };

typedef struct {
    IrBuilder b;
    IrType type;
    IrValue *thread, *threads;
} Scanner;

static IrValue *zero(Scanner *s) { return ir_constant(&s->b, s->type, 0); }

// The sum of the terms of the lanes up to this one.
static IrValue *scan_warp(Scanner *s, IrValue *term, IrValue *active, IrValue *lane) {
    IrBuilder *b = &s->b;
    uint64_t bits;
    if (constant_value(term, &bits)) {
        IrValue *lanes = ir_binary(b, IR_SHL, build_ballot(b, active), ir_immediate(b, IR_XOR, lane, WARP_SIZE - 1));
        return ir_immediate(b, IR_MUL, ir_resize(b, s->type, ir_unary(b, IR_POPCOUNT, lanes)), bits);
    }
    IrValue *sum = ir_select(b, active, term, zero(s));
    for (uint32_t distance = 1; distance < WARP_SIZE; distance *= 2) {
        IrValue *from = ir_immediate(b, IR_AND, ir_immediate(b, IR_SUB, lane, distance), WARP_SIZE - 1);
        IrValue *theirs = build_shuffle(b, sum, from);
        sum = ir_binary(b, IR_ADD, sum, ir_select(b, ir_immediate(b, IR_LT_U, lane, distance), zero(s), theirs));
    }
    return sum;
}

typedef struct {
    IrValue *before, *total; // the sums of the terms of the threads before this one, and of all
} BlockScan;

static IrValue *shared_cells(Scanner *s, const char *name, uint64_t count) {
    const uint64_t size = ir_size(s->type);
    return ir_address(&s->b, ir_object_create(s->b.function->module, SPACE_SHARED, name, count * size, size));
}

// It has one barrier, and needs another before it runs again.
static BlockScan scan_block(Scanner *s, IrValue *term, IrValue *active) {
    IrBuilder *b = &s->b;
    IrValue *totals = shared_cells(s, "warp_totals", MAX_BLOCK_THREADS / WARP_SIZE);
    IrValue *lane = ir_immediate(b, IR_AND, s->thread, WARP_SIZE - 1),
            *warp = ir_immediate(b, IR_DIV_U, s->thread, WARP_SIZE);
    IrValue *sum = scan_warp(s, term, active, lane), *last = ir_immediate(b, IR_SUB, s->threads, 1);
    IrValue *last_in_warp = ir_binary(b, IR_MIN_U, ir_immediate(b, IR_OR, s->thread, WARP_SIZE - 1), last);
    IrValue *branch = ir_begin_if(b, ir_binary(b, IR_EQ, s->thread, last_in_warp));
    ir_store(b, ir_element(b, totals, warp, ir_size(s->type)), sum);
    ir_end(b, branch);
    ir_barrier(b);

    const IrVariable before = variable_with(b, zero(s), "before"), total = variable_with(b, zero(s), "total");
    IrValue *warp_count = ir_immediate(b, IR_ADD, ir_immediate(b, IR_DIV_U, last, WARP_SIZE), 1);
    const CountedLoop warps = begin_counted_loop(b, ir_i32(b, 0), warp_count, ir_i32(b, 1));
    IrValue *so_far = ir_get(b, total);
    ir_set(b, before, ir_select(b, ir_binary(b, IR_EQ, warps.index, warp), so_far, ir_get(b, before)));
    ir_set(b, total,
           ir_binary(b, IR_ADD, so_far, ir_load(b, s->type, ir_element(b, totals, warps.index, ir_size(s->type)))));
    end_counted_loop(b, &warps);
    return (BlockScan){ir_binary(b, IR_ADD, ir_get(b, before), ir_binary(b, IR_SUB, sum, term)), ir_get(b, total)};
}

// A node is a count of blocks and their sum: the two halves of a 64-bit word for a 32-bit counter, else two words.
static unsigned node_bytes(IrType type) { return 2 * ir_size(type); }

unsigned block_order_bytes(const IrValue *atomic) { return 2 * node_bytes(atomic->type); }

typedef struct {
    IrValue *nodes, *block, *blocks, *levels;
} Tree;

static Tree make_tree(Scanner *s, const IrValue *atomic) {
    IrBuilder *b = &s->b;
    const uint32_t index = ir_add_hidden_parameter(b->function, "block_totals", ROLE_SCRATCH);
    b->function->parameters.items[index].scratch = (Scratch){EXTENT_GRID, 1, block_order_bytes(atomic), false};
    b->function->needs.dispatches_in_order = true;
    Tree tree = {ir_parameter(b, IR_POINTER, index, 0), linear_index(b, BUILTIN_BLOCK_INDEX, BUILTIN_GRID_SIZE),
                 linear_size(b, BUILTIN_GRID_SIZE), NULL};
    IrValue *zeros = ir_resize(b, IR_I32, ir_unary(b, IR_LEADING_ZEROS, ir_immediate(b, IR_SUB, tree.blocks, 1)));
    tree.levels = ir_immediate(b, IR_DIV_U, ir_binary(b, IR_SUB, ir_i32(b, 64 + LEVEL_BITS - 1), zeros), LEVEL_BITS);
    return tree;
}

// Each level gets half of the room that is left.
static IrValue *node_at(Scanner *s, const Tree *tree, IrValue *level, IrValue *position) {
    IrBuilder *b = &s->b;
    IrValue *room = ir_immediate(b, IR_SHL, tree->blocks, 1);
    IrValue *start = ir_binary(b, IR_SUB, room, ir_binary(b, IR_SHR_U, room, level));
    return ir_element(b, tree->nodes, ir_binary(b, IR_ADD, start, position), node_bytes(s->type));
}

static void add_to(IrBuilder *b, IrValue *pointer, IrValue *value) {
    ir_atomic(b, ATOMIC_ADD, pointer, value)->access.is_explained = true;
}

static void publish(Scanner *s, const Tree *tree, IrValue *total) {
    IrBuilder *b = &s->b;
    const CountedLoop levels = begin_counted_loop(b, s->thread, tree->levels, s->threads);
    IrValue *position = ir_binary(b, IR_SHR_U, tree->block, ir_immediate(b, IR_MUL, levels.index, LEVEL_BITS));
    IrValue *node = node_at(s, tree, levels.index, position);
    if (s->type == IR_I32) {
        add_to(b, node, ir_binary(b, IR_PACK, ir_i32(b, 1), total));
    } else {
        add_to(b, ir_offset(b, node, 8), total);
        ir_fence(b, SCOPE_DEVICE);
        add_to(b, node, ir_i64(b, 1));
    }
    end_counted_loop(b, &levels);
}

static IrValue *wait_for_node(Scanner *s, IrValue *node, IrValue *blocks) {
    IrBuilder *b = &s->b;
    const IrVariable seen = ir_variable(b, IR_I64, "node");
    IrValue *loop = ir_begin_loop(b), *word = build_peek(b, IR_I64, node);
    ir_set(b, seen, word);
    ir_break_if(b, ir_binary(b, IR_EQ, ir_resize(b, IR_I32, word), blocks), loop);
    ir_end(b, loop);
    if (s->type == IR_I32)
        return ir_unary(b, IR_HIGH, ir_get(b, seen));
    ir_fence(b, SCOPE_DEVICE);
    return build_peek(b, IR_I64, ir_offset(b, node, 8));
}

// Adds the totals of all earlier blocks to the shared cell `sum`, a thread for each node.
static void gather(Scanner *s, const Tree *tree, IrValue *sum) {
    IrBuilder *b = &s->b;
    const CountedLoop nodes =
        begin_counted_loop(b, s->thread, ir_immediate(b, IR_SHL, tree->levels, LEVEL_BITS), s->threads);
    IrValue *level = ir_immediate(b, IR_SHR_U, nodes.index, LEVEL_BITS),
            *bits = ir_immediate(b, IR_MUL, level, LEVEL_BITS);
    IrValue *own = ir_binary(b, IR_SHR_U, tree->block, bits);
    IrValue *child = ir_resize(b, IR_I64, ir_immediate(b, IR_AND, nodes.index, (1 << LEVEL_BITS) - 1));
    IrValue *position = ir_binary(b, IR_OR, ir_immediate(b, IR_AND, own, UINT64_MAX << LEVEL_BITS), child);
    IrValue *is_left = ir_begin_if(b, ir_binary(b, IR_LT_U, position, own));
    add_to(b, sum, wait_for_node(s, node_at(s, tree, level, position), ir_binary(b, IR_SHL, ir_i32(b, 1), bits)));
    ir_end(b, is_left);
    end_counted_loop(b, &nodes);
}

// A cell that nothing is added to is not touched: its address may be no good.
static void add_total(Scanner *s, IrValue *is_writer, IrValue *cell, IrValue *total) {
    IrBuilder *b = &s->b;
    IrValue *branch = ir_begin_if(b, ir_binary(b, IR_AND, is_writer, ir_immediate(b, IR_NE, total, 0)));
    ir_store(b, cell, ir_binary(b, IR_ADD, ir_load(b, s->type, cell), total));
    ir_end(b, branch);
}

// Gives the sum over earlier blocks. All blocks read the cell before they publish, so the last one may write it.
static IrValue *scan_blocks(Scanner *s, const IrValue *atomic, IrValue *earlier, IrValue *total) {
    IrBuilder *b = &s->b;
    const Tree tree = make_tree(s, atomic);
    publish(s, &tree, total);
    gather(s, &tree, earlier);
    ir_barrier(b);
    IrValue *sum = ir_load(b, s->type, earlier);
    IrValue *is_last = ir_binary(b, IR_EQ, ir_immediate(b, IR_ADD, tree.block, 1), tree.blocks);
    add_total(s, ir_binary(b, IR_AND, is_last, ir_immediate(b, IR_EQ, s->thread, 0)), atomic->operands[0],
              ir_binary(b, IR_ADD, sum, total));
    return sum;
}

void order_by_scan(Pass *pass, IrValue *atomic, IrValue *active, bool across_blocks) {
    Scanner s = {.b = ir_builder_before(pass->kernel, atomic), .type = atomic->type};
    IrBuilder *b = &s.b;
    s.thread = thread_index(b);
    s.threads = thread_count(b);
    IrValue *cell = atomic->operands[0], *term = atomic->operands[1], *is_first = ir_immediate(b, IR_EQ, s.thread, 0);
    const IrVariable start = variable_with(b, zero(&s), "start");
    IrValue *branch = ir_begin_if(b, active);
    ir_set(b, start, ir_load(b, s.type, cell));
    ir_end(b, branch);
    IrValue *earlier = across_blocks ? shared_cells(&s, "earlier_blocks", 1) : NULL;
    if (earlier) {
        branch = ir_begin_if(b, is_first);
        ir_store(b, earlier, zero(&s));
        ir_end(b, branch);
    }

    BlockScan scan = scan_block(&s, atomic->access.atomic == ATOMIC_SUB ? ir_negate(b, term) : term, active);
    if (earlier) {
        scan.before = ir_binary(b, IR_ADD, scan.before, scan_blocks(&s, atomic, earlier, scan.total));
    } else {
        add_total(&s, is_first, cell, scan.total);
        ir_barrier(b);
    }
    ir_replace(atomic, ir_binary(b, IR_ADD, ir_get(b, start), scan.before));
}
