// Finds the loads or stores of two or four neighbouring words of a buffer or a shared array, as of a double or a
// float4, that can be one access. They are put next to each other in rising order, and the first says how many they
// are.
#include "ir/bindings.h"
#include "passes/shader/choose_cells.h"

enum { WORD = 4, LONGEST_RUN = 4, FURTHEST_LOOK = 128 };

// An index as `base + constant`, or as `base / 4 + constant`.
typedef struct {
    const IrValue *base;
    bool is_bytes;
    uint32_t constant;
} Index;

static Index split_index(const IrValue *index) {
    if (ir_is_constant(index))
        return (Index){NULL, false, (uint32_t)index->bits};
    const bool is_bytes = index->op == IR_SHR_U && ir_equals(index->operands[1], 2);
    const IrValue *sum = is_bytes ? index->operands[0] : index;
    const uint32_t unit = is_bytes ? WORD : 1;
    if (sum->op == IR_ADD && ir_is_constant(sum->operands[1]) && sum->operands[1]->bits % unit == 0)
        return (Index){sum->operands[0], is_bytes, (uint32_t)(sum->operands[1]->bits / unit)};
    return (Index){sum, is_bytes, 0};
}

static bool may_be_grouped(const IrValue *value) {
    if ((value->op != IR_LOAD && value->op != IR_STORE) || value->access.is_volatile || value->access.run ||
        ir_access_type(value) != IR_I32)
        return false;
    const IrValue *root = ir_access_root(value);
    return ir_is_buffer(root) || root->space == SPACE_SHARED;
}

// How many words past `first` a like access is, or 0 if that is not known.
static uint32_t distance_from(const IrValue *first, const IrValue *access) {
    if (access->op != first->op || !may_be_grouped(access) || ir_access_root(access) != ir_access_root(first))
        return 0;
    const Index start = split_index(ir_access_index(first)), index = split_index(ir_access_index(access));
    return index.base == start.base && index.is_bytes == start.is_bytes ? index.constant - start.constant : 0;
}

// Loads may pass other loads, and so come in any order. Gives the length of the run, which may be 1.
static uint32_t find_run(IrValue *first, IrValue *run[LONGEST_RUN]) {
    const uint32_t most = first->access.alignment >= LONGEST_RUN * WORD ? LONGEST_RUN : first->access.alignment / WORD;
    const bool loads = first->op == IR_LOAD;
    uint32_t count = 1;
    IrValue *value = first->next;
    for (unsigned steps = 0; count < most && steps < FURTHEST_LOOK; steps++, value = value->next) {
        const uint32_t distance = distance_from(first, value);
        if (distance < most && !run[distance] && (loads || distance == count)) {
            run[distance] = value;
            count++;
        } else if (!ir_op_has(value->op, TRAIT_PURE) && !(loads && value->op == IR_LOAD && !ir_has_effect(value))) {
            break;
        }
    }
    return count == LONGEST_RUN ? count : run[1] ? 2 : 1;
}

// Loads gather at the first of them and stores at the last.
static void gather(IrFunction *kernel, IrValue *const *run, uint32_t count) {
    const IrValue *cell = run[0]->operands[0];
    IrValue *meeting = run[run[0]->op == IR_LOAD ? 0 : count - 1];
    IrBuilder b = ir_builder_before(kernel, meeting);
    for (uint32_t i = 1; i < count; i++) {
        IrValue *operands[] = {cell->operands[0], ir_immediate(&b, IR_ADD, cell->operands[1], i), cell->operands[2]};
        run[i]->operands[0] = ir_build(&b, IR_CELL, IR_POINTER, operands, COUNT_OF(operands));
        run[i]->operands[0]->space = cell->space;
    }
    IrValue *after = meeting;
    for (uint32_t i = 0; i < count; i++)
        after = after == run[i] ? after->next : after;
    for (uint32_t i = 0; i < count; i++) {
        ir_remove(run[i]);
        ir_insert(b.block, after, run[i]);
        run[i]->access.run = count - i;
    }
}

// By shared array, whether it stays words. It is declared as vectors only if all its accesses are runs, which one with
// atomics has no hope of.
static SideTable survey_arrays(Pass *pass) {
    SideTable stays_words = SIDE_TABLE(pass->scratch, bool);
    const bool keeps_dynamic = dynamic_array_stays_words(pass);
    IR_WALK (value, &pass->kernel->body) {
        const IrValue *root = ir_is_access(value) ? ir_access_root(value) : NULL;
        if (root && root->space == SPACE_SHARED)
            SIDE(&stays_words, bool, root) |= !may_be_grouped(value) || (root->object->is_dynamic && keeps_dynamic);
    }
    return stays_words;
}

bool group_accesses(Pass *pass) {
    if (!target_can(pass->target, CAN_MOVE_VECTORS))
        return false;
    const IrBlock *body = &pass->kernel->body;
    SideTable stays_words = survey_arrays(pass);
    bool changed = false;
    for (IrValue *value = body->first; value; value = ir_walk_next(body, value)) {
        IrValue *run[LONGEST_RUN] = {value};
        const bool may_start = may_be_grouped(value) && !SIDE(&stays_words, bool, ir_access_root(value));
        const uint32_t count = may_start ? find_run(value, run) : 1;
        if (count > 1)
            gather(pass->kernel, run, count);
        changed |= count > 1;
    }
    if (changed)
        remove_dead_code(pass);
    return changed;
}
