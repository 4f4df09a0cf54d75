// The ordered form: an access happens as if the block's threads made it one after another, lowest index first.
//
// Each function takes an access that all threads of the block come to, `active` saying which of them really make it.
// What writes starts and ends with a barrier, so what only reads needs none.
#ifndef KC_PASSES_DETERMINISM_ORDERED_FORM_H
#define KC_PASSES_DETERMINISM_ORDERED_FORM_H

#include "passes/passes.h"

// The bits that an atomic leaves in a cell that held the bits `old`. They are the same on every target.
IrValue *build_ordered_update(IrBuilder *b, const Target *target, const IrValue *atomic, IrValue *old);

void order_load(Pass *pass, IrValue *load, IrValue *active);

// For any store or atomic: threads take turns.
void order_by_turns(Pass *pass, IrValue *access, IrValue *active);

// For an atomic that commutes and whose result is unused: all threads go at once.
void order_together(Pass *pass, IrValue *atomic, IrValue *active);

// For an integer add or subtraction at an address that is uniform in the block: a scan gives each thread its old value.
// With `across_blocks`, every block of the grid must come to it once, with the same address, and nothing else may touch
// that cell; blocks then get their values in ascending order, though they run side by side.
void order_by_scan(Pass *pass, IrValue *atomic, IrValue *active, bool across_blocks);

#endif
