#include "ir/cells.h"

#include "support/bits.h"

// A variable can be passed as a buffer too.
static bool may_overlap(const IrFunction *kernel, const IrValue *leaf) {
    if (leaf->op == IR_ADDRESS)
        return leaf->object->space == SPACE_GLOBAL && !leaf->object->is_immutable;
    const IrParameter *parameter = &kernel->parameters.items[leaf->parameter.index];
    return parameter->role == ROLE_SOURCE && !parameter->is_restrict;
}

static Root *root_of(Arena *arena, Roots *roots, const IrValue *access) {
    const IrValue *leaf = ir_access_root(access);
    if (!roots->places[leaf->id]) {
        const IrSpace space = leaf->op == IR_ADDRESS ? leaf->object->space : SPACE_GLOBAL;
        VECTOR_PUSH(arena, &roots->list, (Root){.leaf = leaf, .space = space, .cell = ir_access_type(access)});
        roots->places[leaf->id] = roots->list.count;
    }
    return &roots->list.items[root_place(roots, access)];
}

// The module's variables lie apart from each other.
static bool may_be_one(const Root *root, const Root *other) {
    return root != other && other->may_overlap && (root->leaf->op == IR_PARAMETER || other->leaf->op == IR_PARAMETER);
}

// Whether the plain accesses of a root must be coherent for the sake of the accesses that `other` makes to the same
// memory. A barrier orders coherent accesses only, even a read before a write. And an atomic may pass by a cache in
// which a plain load still finds the old value.
static bool needs_coherence(const Root *root, const Root *other) {
    const bool has_barrier_between = root->first_phase < other->last_phase || other->first_phase < root->last_phase;
    return (root->is_loaded || root->is_stored) &&
           (other->has_atomics || (has_barrier_between && (root->is_stored || other->is_stored)));
}

static bool is_any_barrier(const IrValue *value) {
    return value->op == IR_BARRIER || (value->op == IR_WARP_SYNC && !value->is_for_atomics);
}

static void note_access(Root *root, const IrValue *access, uint32_t first_phase, uint32_t last_phase) {
    if (!root->is_loaded && !root_is_written(root))
        root->first_phase = first_phase;
    root->last_phase = last_phase;
    root->is_loaded |= access->op == IR_LOAD;
    root->is_stored |= access->op == IR_STORE;
    root->has_atomics |= access->op == IR_ATOMIC;
    root->run_lengths |= ir_run_length(access);
    root->is_volatile |= access->access.is_volatile;
}

// `phase` counts the barriers so far. An access in a loop belongs to all the phases of that loop.
static void note_accesses(Arena *arena, Roots *roots, const IrBlock *block, uint32_t *phase) {
    IR_FOR_EACH (value, block) {
        const uint32_t first_phase = *phase;
        *phase += is_any_barrier(value);
        if (ir_is_access(value))
            note_access(root_of(arena, roots, value), value, *phase, *phase);
        if (value->op != IR_LOOP) {
            for (unsigned i = 0; i < ir_block_count(value); i++)
                note_accesses(arena, roots, ir_block(value, i), phase);
            continue;
        }
        IR_WALK (inner, ir_block(value, 0))
            *phase += is_any_barrier(inner);
        IR_WALK (inner, ir_block(value, 0))
            if (ir_is_access(inner))
                note_access(root_of(arena, roots, inner), inner, first_phase, *phase);
    }
}

Roots ir_roots(Arena *arena, const IrFunction *kernel) {
    Roots roots = {.places = ARENA_ARRAY(arena, uint32_t, kernel->value_count)};
    uint32_t phase = 0;
    note_accesses(arena, &roots, &kernel->body, &phase);
    bool has_fence = false;
    IR_WALK (value, &kernel->body)
        has_fence |= value->op == IR_FENCE;
    VECTOR_FOR_EACH (root, &roots.list) {
        root->may_overlap = may_overlap(kernel, root->leaf);
        root->is_coherent = root->is_volatile || has_fence || needs_coherence(root, root);
    }
    VECTOR_FOR_EACH (root, &roots.list)
        for (uint32_t i = 0; root->may_overlap && !root->is_coherent && i < roots.list.count; i++) {
            const Root *other = &roots.list.items[i];
            root->is_coherent_in_overlap |= may_be_one(root, other) && needs_coherence(root, other);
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
