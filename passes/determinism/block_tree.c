#include "passes/determinism/block_tree.h"

#include "passes/atomics/atomic_forms.h"
#include "passes/threads/threads.h"

enum { LEVEL_BITS = 5, CHILDREN = 1 << LEVEL_BITS };

// In memory these are the two halves of a 64-bit word, or for 64-bit values two words, of which the sum comes first in
// time.
typedef struct {
    IrValue *blocks, *sum;
} Node;

static unsigned node_bytes(IrType type) { return 2 * ir_size(type); }

unsigned block_tree_bytes(IrType type) { return 2 * node_bytes(type); }

BlockTree make_block_tree(IrBuilder *b, IrType type) {
    const uint32_t index = ir_add_hidden_parameter(b->function, "block_totals", ROLE_SCRATCH);
    b->function->parameters.items[index].scratch = (Scratch){EXTENT_GRID, 1, .bytes_per_cell = block_tree_bytes(type)};
    b->function->needs.dispatches_in_order = true;
    return (BlockTree){type, ir_parameter(b, IR_POINTER, index, 0),
                       linear_index(b, BUILTIN_BLOCK_INDEX, BUILTIN_GRID_SIZE),
                       ir_immediate(b, IR_SUB, linear_size(b, BUILTIN_GRID_SIZE), 1)};
}

// The leaves come first. After them is as much room again, where a higher node lies at the place of its first block,
// moved on a little for each level. Nodes that are busy at once then lie in different cache lines.
static IrValue *node_at(IrBuilder *b, const BlockTree *tree, IrValue *level, IrValue *position) {
    enum { LEVEL_STEP = 4 };
    IrValue *first = ir_binary(b, IR_SHL, position, ir_immediate(b, IR_MUL, level, LEVEL_BITS));
    IrValue *place = ir_binary(b, IR_ADD, first, ir_immediate(b, IR_MUL, level, LEVEL_STEP));
    IrValue *part = ir_select(b, ir_immediate(b, IR_EQ, level, 0), ir_i32(b, 0), tree->last_block);
    return ir_element(b, ir_element(b, tree->nodes, part, node_bytes(tree->type)), place, node_bytes(tree->type));
}

static IrValue *add_to(IrBuilder *b, IrValue *pointer, IrValue *value) {
    IrValue *atomic = ir_atomic(b, ATOMIC_ADD, pointer, value);
    atomic->access.is_explained = true;
    return ir_binary(b, IR_ADD, atomic, value);
}

// Gives the first word as it then is.
static IrValue *add_to_node(IrBuilder *b, IrValue *pointer, Node part) {
    if (part.sum->type == IR_I32)
        return add_to(b, pointer, ir_binary(b, IR_PACK, part.blocks, part.sum));
    add_to(b, ir_offset(b, pointer, 8), part.sum);
    ir_fence(b, SCOPE_DEVICE);
    return add_to(b, pointer, ir_resize(b, IR_I64, part.blocks));
}

// Of a node whose first word has shown it complete.
static IrValue *sum_of_node(IrBuilder *b, const BlockTree *tree, IrValue *pointer, IrValue *word) {
    if (tree->type == IR_I32)
        return ir_unary(b, IR_HIGH, word);
    ir_fence(b, SCOPE_DEVICE);
    return build_peek(b, IR_I64, ir_offset(b, pointer, 8));
}

static IrValue *is_complete(IrBuilder *b, IrValue *word, IrValue *bits) {
    return ir_binary(b, IR_EQ, ir_resize(b, IR_I32, word), ir_binary(b, IR_SHL, ir_i32(b, 1), bits));
}

void publish_total(IrBuilder *b, const BlockTree *tree, IrValue *total) {
    add_to_node(b, node_at(b, tree, ir_i32(b, 0), tree->block), (Node){ir_i32(b, 1), total});
    const IrVariable level = variable_with(b, ir_i32(b, 1), "level"), sum = variable_with(b, total, "sum");
    IrValue *loop = ir_begin_loop(b), *bits = ir_immediate(b, IR_MUL, ir_get(b, level), LEVEL_BITS);
    loop->construct->unroll = UNROLL_NEVER;
    // Nobody reads the last node of a level.
    IrValue *position = ir_binary(b, IR_SHR_U, tree->block, bits);
    ir_break_if(b, ir_binary(b, IR_EQ, position, ir_binary(b, IR_SHR_U, tree->last_block, bits)), loop);
    IrValue *node = node_at(b, tree, ir_get(b, level), position);
    IrValue *blocks = ir_binary(b, IR_SHL, ir_i32(b, 1), ir_immediate(b, IR_SUB, bits, LEVEL_BITS));
    IrValue *word = add_to_node(b, node, (Node){blocks, ir_get(b, sum)});
    ir_break_if(b, ir_not(b, is_complete(b, word, bits)), loop);
    ir_set(b, sum, sum_of_node(b, tree, node, word));
    ir_set(b, level, ir_immediate(b, IR_ADD, ir_get(b, level), 1));
    ir_end(b, loop);
}

// A complete node never changes again, so the first look may be at a cached copy.
static IrValue *wait_for_node(IrBuilder *b, const BlockTree *tree, IrValue *node, IrValue *bits) {
    const IrVariable seen = variable_with(b, tree->type == IR_I32 ? ir_load(b, IR_I64, node) : ir_i64(b, 0), "node");
    IrValue *loop = ir_begin_loop(b);
    ir_break_if(b, is_complete(b, ir_get(b, seen), bits), loop);
    ir_set(b, seen, build_peek(b, IR_I64, node));
    ir_end(b, loop);
    return sum_of_node(b, tree, node, ir_get(b, seen));
}

// A thread for each node, so a warp for each level.
void gather_earlier_totals(IrBuilder *b, const BlockTree *tree, IrValue *sum) {
    const IrVariable task = variable_with(b, thread_index(b), "task");
    IrValue *loop = ir_begin_loop(b), *index = ir_get(b, task), *level = ir_immediate(b, IR_DIV_U, index, CHILDREN);
    loop->construct->unroll = UNROLL_NEVER;
    IrValue *bits = ir_immediate(b, IR_MUL, level, LEVEL_BITS), *own = ir_binary(b, IR_SHR_U, tree->block, bits);
    ir_break_if(b, ir_immediate(b, IR_EQ, own, 0), loop);
    IrValue *position =
        ir_binary(b, IR_OR, ir_immediate(b, IR_AND, own, ~(CHILDREN - 1u)), ir_immediate(b, IR_REM_U, index, CHILDREN));
    IrValue *is_left = ir_begin_if(b, ir_binary(b, IR_LT_U, position, own));
    add_to(b, sum, wait_for_node(b, tree, node_at(b, tree, level, position), bits));
    ir_end(b, is_left);
    ir_set(b, task, ir_binary(b, IR_ADD, index, thread_count(b)));
    ir_end(b, loop);
}
