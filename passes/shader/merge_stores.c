// Joins a run of narrow stores that fill an aligned word, as those of a uchar4 do. Each would be a CAS loop alone.
//
//     store i16 p, x; store i16 offset(p, 2), y          store i32 p, x | y << 16
#include "passes/analysis/fold.h"
#include "passes/passes.h"

enum { WORD = 4 };

// The size of a store that may be joined with others, else 0.
static unsigned narrow_size(const IrValue *value) {
    if (value->op != IR_STORE || value->access.is_volatile)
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
        if (!narrow_size(value) || split_constant_offset(value->operands[0], &offset) != base ||
            (uint64_t)offset - (uint64_t)start != filled)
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

bool merge_stores(Pass *pass) {
    const IrBlock *body = &pass->kernel->body;
    bool changed = false;
    for (IrValue *value = body->first; value; value = ir_walk_next(body, value)) {
        IrValue *run[WORD];
        const unsigned count = narrow_size(value) && value->access.alignment >= WORD ? find_run(value, run) : 0;
        if (count)
            value = join(pass->kernel, run, count);
        changed |= count != 0;
    }
    return changed;
}
