// Exact sums of floats on integer atomics.
//
// Each cell has a fixed-point number wide enough for every float of its type, kept as signed digits of one word each.
// A term is added to the one to three digits that it spans, and a digit that overflows carries into the next. Integer
// addition commutes, so the number is the same in any order. One more word has flags for what is not a number.
#ifndef KC_PASSES_DETERMINISM_ACCUMULATOR_H
#define KC_PASSES_DETERMINISM_ACCUMULATOR_H

#include "passes/determinism/planes.h"

enum { EXACT_MARK = 16 }; // a flag that says nothing of the sum

// Words for each cell, with the flags.
unsigned accumulator_words(IrType type, IrType word);

// If `is_wanted`, adds the term with these bits and breaks to the construct `done`.
void accumulate_if(IrBuilder *b, const Planes *sums, IrValue *is_wanted, IrValue *cell, IrValue *bits, IrValue *done);

// If any term has come to the cell, sets `*destination` to the sum of it and them, rounded once, and empties the
// accumulator. No other thread may be at the cell.
void round_accumulator(IrBuilder *b, const Planes *sums, IrValue *cell, IrValue *destination);

#endif
