// Tells each block the sum of a value over all earlier blocks of the grid, while the blocks run side by side.
//
// The sums are a tree in scratch memory with 32 children to a node, whose leaves are the blocks. A node counts the
// blocks that it has heard from, and whoever completes one adds it to its parent. A block reads the nodes to the left
// of its own at each level, waiting until each is complete. So no block waits for a later one, and no chain of waits
// forms. Like every single-pass scan, this relies on the device starting blocks in ascending order.
#ifndef KC_PASSES_DETERMINISM_BLOCK_TREE_H
#define KC_PASSES_DETERMINISM_BLOCK_TREE_H

#include "ir/builder.h"

typedef struct {
    IrType type; // of the values
    IrValue *nodes, *block, *last_block;
} BlockTree;

// The scratch memory that a tree takes for each block.
unsigned block_tree_bytes(IrType type);

BlockTree make_block_tree(IrBuilder *b, IrType type);

// One thread of each block must do this, once.
void publish_total(IrBuilder *b, const BlockTree *tree, IrValue *total);

// All threads of a block add the earlier blocks' totals to the shared cell `sum`. A barrier must follow.
void gather_earlier_totals(IrBuilder *b, const BlockTree *tree, IrValue *sum);

#endif
