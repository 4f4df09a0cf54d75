#include "ir/cells.h"

#include <string.h>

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

static bool has_plain_accesses(const Root *root) { return root->is_loaded || root->is_stored; }

static void note_access(Root *root, const IrValue *access) {
    root->is_loaded |= access->op == IR_LOAD;
    root->is_stored |= access->op == IR_STORE;
    root->has_atomics |= access->op == IR_ATOMIC;
    root->types |= access->access.run ? 0 : 1u << ir_access_type(access);
    root->run_lengths |= ir_run_length(access);
    root->is_volatile |= access->access.is_volatile;
}

// Makes a root coherent for the sake of what `other` does, if the two may be the same memory.
static void make_coherent(Root *root, const Root *other) {
    root->is_coherent |= root == other;
    root->is_coherent_in_overlap |= root->may_overlap && may_be_one(root, other);
}

enum { LOADED = 1, WRITTEN = 2 };

// What the kernel may have done to a root on its way to some place: sets of those two.
typedef struct {
    uint8_t so_far, before_barrier;
} History;

typedef struct {
    Arena *arena;
    Roots *roots;
    bool *holds_barrier; // by a construct's id
} Crossings;

static bool is_any_barrier(const IrValue *value) {
    return value->op == IR_BARRIER || (value->op == IR_WARP_SYNC && !value->is_for_atomics);
}

static uint8_t kind_of(const IrValue *access) { return access->op == IR_LOAD ? LOADED : WRITTEN; }

static void pass_barrier(const Roots *roots, History *histories) {
    for (uint32_t i = 0; i < roots->list.count; i++)
        histories[i].before_barrier = histories[i].so_far;
}

// A barrier orders coherent accesses only, even a read before a write.
static void pass_access(Roots *roots, History *histories, const IrValue *access) {
    const uint32_t place = root_place(roots, access);
    Root *root = &roots->list.items[place];
    if (root->space != SPACE_GLOBAL)
        return;
    for (uint32_t i = 0; i < roots->list.count; i++)
        if (histories[i].before_barrier & (access->op != IR_LOAD ? LOADED | WRITTEN : WRITTEN)) {
            Root *earlier = &roots->list.items[i];
            roots->barriers_order_buffers |= root == earlier;
            roots->barriers_order_overlaps |= root->may_overlap && may_be_one(root, earlier);
            if (has_plain_accesses(root))
                make_coherent(root, earlier);
            if (has_plain_accesses(earlier))
                make_coherent(earlier, root);
        }
    histories[place].so_far |= kind_of(access);
}

static void follow_block(const Crossings *crossings, History *histories, const IrBlock *block);

// No barrier of one side stands before the accesses of the other. A kernel with warp operations is two such sides.
static void follow_both_sides(const Crossings *crossings, History *histories, const IrValue *branch) {
    const uint32_t count = crossings->roots->list.count;
    History *others = memcpy(ARENA_ARRAY(crossings->arena, History, count), histories, count * sizeof(History));
    follow_block(crossings, histories, ir_block(branch, 0));
    follow_block(crossings, others, ir_block(branch, 1));
    for (uint32_t i = 0; i < count; i++) {
        histories[i].so_far |= others[i].so_far;
        histories[i].before_barrier |= others[i].before_barrier;
    }
}

// Each access of a loop that has a barrier stands before that barrier for the next round.
static void follow_rounds(const Crossings *crossings, History *histories, const IrValue *loop) {
    for (unsigned round = 0; round < 2; round++) {
        IR_WALK (value, ir_block(loop, 0))
            if (ir_is_access(value))
                pass_access(crossings->roots, histories, value);
        pass_barrier(crossings->roots, histories);
    }
}

static void follow_block(const Crossings *crossings, History *histories, const IrBlock *block) {
    IR_FOR_EACH (value, block) {
        if (is_any_barrier(value))
            pass_barrier(crossings->roots, histories);
        else if (ir_is_access(value))
            pass_access(crossings->roots, histories, value);
        else if (value->op == IR_IF && crossings->holds_barrier[value->id])
            follow_both_sides(crossings, histories, value);
        else if (value->op == IR_LOOP && crossings->holds_barrier[value->id])
            follow_rounds(crossings, histories, value);
        else
            for (unsigned i = 0; i < ir_block_count(value); i++)
                follow_block(crossings, histories, ir_block(value, i));
    }
}

static void find_crossings(Arena *arena, Roots *roots, const IrFunction *kernel) {
    const Crossings crossings = {arena, roots, ARENA_ARRAY(arena, bool, kernel->value_count)};
    bool has_barrier = false;
    IR_WALK (value, &kernel->body) {
        if (!is_any_barrier(value))
            continue;
        has_barrier = true;
        for (IrValue *around = ir_parent(value); around && !crossings.holds_barrier[around->id];
             around = ir_parent(around))
            crossings.holds_barrier[around->id] = true;
    }
    if (has_barrier && roots->list.count)
        follow_block(&crossings, ARENA_ARRAY(arena, History, roots->list.count), &kernel->body);
}

Roots ir_roots(Arena *arena, const IrFunction *kernel) {
    Roots roots = {.places = ARENA_ARRAY(arena, uint32_t, kernel->value_count)};
    bool has_fence = false, orders_atomics = false;
    IR_WALK (value, &kernel->body) {
        has_fence |= value->op == IR_FENCE;
        orders_atomics |= value->op == IR_WARP_SYNC && value->is_for_atomics;
        if (ir_is_access(value))
            note_access(root_of(arena, &roots, value), value);
    }
    VECTOR_FOR_EACH (root, &roots.list) {
        root->may_overlap = may_overlap(kernel, root->leaf);
        root->is_coherent = root->is_volatile;
        roots.barriers_order_buffers |=
            root->space == SPACE_GLOBAL && (root->is_volatile || has_fence || (orders_atomics && root->has_atomics));
    }
    find_crossings(arena, &roots, kernel);
    // A fence too orders coherent accesses only. And an atomic may pass by a cache in which a plain load still finds
    // the old value.
    VECTOR_FOR_EACH (root, &roots.list) {
        for (uint32_t i = 0; root->space == SPACE_GLOBAL && i < roots.list.count; i++) {
            const Root *other = &roots.list.items[i];
            if (has_fence ? root_is_written(root) || root_is_written(other)
                          : other->has_atomics && has_plain_accesses(root))
                make_coherent(root, other);
        }
        root->is_coherent_in_overlap &= !root->is_coherent;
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
