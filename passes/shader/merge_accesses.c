// Joins the narrow accesses to an aligned word, such as those of a uchar4. Each store might be a CAS loop alone.
//
//     store i16 p, x; store i16 offset(p, 2), y          store i32 p, x | y << 16
//     x = load i16 p; y = load i16 offset(p, 2)          word = load i32 p; x = truncate word; y = truncate(word >> 16)
#include "passes/analysis/fold.h"
#include "passes/passes.h"
#include "support/bits.h"

enum { WORD = 4, FURTHEST_LOOK = 128 };

// The size of a load or a store that may be joined with others, else 0.
static unsigned narrow_size(const IrValue *value) {
    if ((value->op != IR_LOAD && value->op != IR_STORE) || value->access.is_volatile)
        return 0;
    const unsigned size = ir_size(ir_access_type(value));
    return size < WORD ? size : 0;
}

// Gives the number of stores from `first` on that fill a word, or 0.
static unsigned find_run(IrValue *first, IrValue *run[WORD]) {
    int64_t start, offset;
    const IrValue *base = split_constant_offset(first->operands[0], &start);
    unsigned count = 0, filled = 0;
    for (IrValue *value = first; filled < WORD; value = value->next) {
        if (ir_op_has(value->op, TRAIT_PURE))
            continue;
        if (value->op != IR_STORE || !narrow_size(value) ||
            split_constant_offset(value->operands[0], &offset) != base || (uint64_t)offset - (uint64_t)start != filled)
            return 0;
        run[count++] = value;
        filled += narrow_size(value);
    }
    return filled == WORD ? count : 0;
}

static IrValue *join(IrFunction *kernel, IrValue *const *run, unsigned count) {
    IrBuilder b = ir_builder_before(kernel, run[count - 1]);
    IrValue *word = ir_i32(&b, 0);
    for (unsigned i = 0, shift = 0; i < count; shift += 8 * narrow_size(run[i++]))
        word = ir_binary(&b, IR_OR, word, ir_immediate(&b, IR_SHL, ir_resize(&b, IR_I32, run[i]->operands[1]), shift));
    IrValue *store = ir_store(&b, run[0]->operands[0], word);
    store->access = run[0]->access;
    for (unsigned i = 0; i < count; i++) {
        store->access.is_copy |= run[i]->access.is_copy;
        ir_remove(run[i]);
    }
    return store;
}

// Gives the number of loads from the word that `first` starts, with nothing but loads between them. They must take all
// of it if a neighbour may be storing to the rest.
static unsigned find_loads(IrValue *first, bool may_leave_bytes, IrValue *loads[WORD]) {
    int64_t start, offset;
    const IrValue *base = split_constant_offset(first->operands[0], &start);
    unsigned count = 0, taken = 0;
    IrValue *value = first;
    for (unsigned steps = 0; count < WORD && steps < FURTHEST_LOOK; steps++, value = value->next) {
        if (ir_op_has(value->op, TRAIT_PURE))
            continue;
        if (value->op != IR_LOAD || ir_has_effect(value))
            break;
        const unsigned size = narrow_size(value);
        if (!size || split_constant_offset(value->operands[0], &offset) != base ||
            (uint64_t)offset - (uint64_t)start > WORD - size)
            continue;
        loads[count++] = value;
        taken |= (unsigned)low_mask(size) << (offset - start);
    }
    return count > 1 && (may_leave_bytes || taken == low_mask(WORD)) ? count : 0;
}

static IrValue *share_word(IrFunction *kernel, IrValue *const *loads, unsigned count) {
    IrBuilder b = ir_builder_before(kernel, loads[0]);
    IrValue *word = ir_load(&b, IR_I32, loads[0]->operands[0]);
    word->access = loads[0]->access;
    word->access.may_be_unset = true;
    int64_t start, offset;
    split_constant_offset(loads[0]->operands[0], &start);
    for (unsigned i = count; i--;) { // the cursor stands at the first
        split_constant_offset(loads[i]->operands[0], &offset);
        IrValue *shifted = ir_immediate(&b, IR_SHR_U, word, 8 * (uint64_t)(offset - start));
        ir_replace(loads[i], ir_resize(&b, loads[i]->type, shifted));
    }
    return word;
}

static bool stores_parts_of_words(const IrFunction *kernel) {
    IR_WALK (value, &kernel->body)
        if (value->op == IR_STORE && value->operands[0]->space != SPACE_LOCAL &&
            smaller(ir_size(ir_access_type(value)), value->access.alignment) < WORD)
            return true;
    return false;
}

static bool starts_word(const IrValue *value, IrOp op) {
    return value->op == op && narrow_size(value) && value->access.alignment >= WORD;
}

static bool merge_stores(Pass *pass) {
    const IrBlock *body = &pass->kernel->body;
    bool changed = false;
    for (IrValue *value = body->first; value; value = ir_walk_next(body, value)) {
        // A word among its stores would keep a shared array from having narrow cells.
        if (!starts_word(value, IR_STORE) ||
            (value->operands[0]->space == SPACE_SHARED && pass->target->narrow_cells & narrow_size(value)))
            continue;
        IrValue *run[WORD];
        const unsigned count = find_run(value, run);
        if (count)
            value = join(pass->kernel, run, count);
        changed |= count != 0;
    }
    return changed;
}

static bool merge_loads(Pass *pass) {
    const IrBlock *body = &pass->kernel->body;
    const bool may_leave_bytes = !stores_parts_of_words(pass->kernel);
    bool changed = false;
    for (IrValue *value = body->first; value; value = ir_walk_next(body, value)) {
        ir_update_operands(value);
        IrValue *loads[WORD];
        const unsigned count = starts_word(value, IR_LOAD) ? find_loads(value, may_leave_bytes, loads) : 0;
        if (count)
            value = share_word(pass->kernel, loads, count);
        changed |= count != 0;
    }
    return changed;
}

bool merge_accesses(Pass *pass) {
    const bool has_merged_stores = merge_stores(pass);
    return merge_loads(pass) || has_merged_stores;
}
