// Where the sums of a global buffer or variable are while a launch runs: in slots of scratch memory, which the finisher
// rounds into their cells and leaves zeroed. A cell has the slot of its own number. But where a launch has far fewer
// terms than cells, only the first cells do, and the others claim slots of a hash table. runtime/kc_stub.h has the
// layout.
#ifndef KC_PASSES_DETERMINISM_SUM_TABLE_H
#define KC_PASSES_DETERMINISM_SUM_TABLE_H

#include "passes/atomics/cell_range.h"
#include "passes/determinism/planes.h"
#include "passes/passes.h"

typedef struct {
    const SumLayout *layout;
    Planes planes; // its cells are the slots
} SumTable;

// The words of sums in scratch memory.
static inline IrType sum_word(const Target *target) {
    return target_has_atomic(target, SPACE_GLOBAL, ATOMIC_ADD, IR_I64) ? IR_I64 : IR_I32;
}

// `layout` is the index of the kernel's ROLE_SUM_LAYOUT, and `cells` the i64 count of the buffer's.
SumTable open_sum_table(const Pass *pass, IrBuilder *b, uint32_t layout, IrValue *cells);

// If the table has no room, which the bound on the terms rules out, sets `is_full` and breaks to `done`.
IrValue *find_slot(IrBuilder *b, const SumTable *table, IrValue *is_wanted, IrValue *cell, IrVariable is_full,
                   IrValue *done);

// For the finisher, all of whose threads must come here. `list` is NULL at first, and then its shared memory.
void round_sum_table(IrBuilder *b, const SumTable *table, const CellRange *cells, IrObject **list);

#endif
