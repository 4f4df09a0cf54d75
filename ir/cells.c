#include "ir/cells.h"

#include "support/bits.h"

static Root *root_of(Arena *arena, Roots *roots, const IrValue *access) {
    const IrValue *leaf = ir_access_root(access);
    if (!roots->places[leaf->id]) {
        const IrSpace space = leaf->op == IR_ADDRESS ? leaf->object->space : SPACE_GLOBAL;
        VECTOR_PUSH(arena, &roots->list, (Root){.leaf = leaf, .space = space, .cell = ir_access_type(access)});
        roots->places[leaf->id] = roots->list.count;
    }
    return &roots->list.items[root_place(roots, access)];
}

Roots ir_roots(Arena *arena, const IrFunction *kernel) {
    Roots roots = {.places = ARENA_ARRAY(arena, uint32_t, kernel->value_count)};
    bool has_fence = false, has_barrier = false;
    IR_WALK (value, &kernel->body) {
        has_fence |= value->op == IR_FENCE;
        has_barrier |= value->op == IR_BARRIER || value->op == IR_WARP_SYNC;
        if (!ir_is_access(value))
            continue;
        Root *root = root_of(arena, &roots, value);
        root->is_loaded |= value->op == IR_LOAD;
        root->is_stored |= value->op == IR_STORE;
        root->has_atomics |= value->op == IR_ATOMIC;
        root->run_lengths |= ir_run_length(value);
        root->is_volatile |= value->access.is_volatile;
    }
    VECTOR_FOR_EACH (root, &roots.list) {
        const bool is_exchanged = root->is_loaded + root->is_stored + root->has_atomics > 1;
        root->is_coherent = root->is_volatile || has_fence || (has_barrier && is_exchanged);
    }
    return roots;
}

uint64_t root_cell_count(const Root *root) {
    const unsigned size = ir_size(root->cell);
    return larger(1, align_up(root->leaf->object->size, size) / size);
}

uint32_t ir_initial_word(const IrObject *object, uint64_t index) {
    uint32_t word = 0;
    for (uint64_t at = 4 * index; object->initial && at < smaller(4 * index + 4, object->size); at++)
        word |= (uint32_t)object->initial[at] << 8 * (at % 4);
    return word;
}
