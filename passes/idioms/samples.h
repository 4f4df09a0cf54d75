// Decides questions about a cell and a term by trying a few values of each.
//
// Code that only compares the two, with each other and with zero and infinity, and picks one of them, cannot tell two
// numbers apart that have the same sign and kind and lie on the same side of the other. Code that only does logic on
// them sees no more than which pairs of bits occur. So in either language, what holds of the samples holds of all
// values. A fact that is outside the language is ignored, which only adds samples.
#ifndef KC_PASSES_IDIOMS_SAMPLES_H
#define KC_PASSES_IDIOMS_SAMPLES_H

#include "passes/idioms/paths.h"

typedef struct {
    const Facts *facts;
    IrAtomicOp op;           // which gives the language
    const Term *cell, *term; // the cell may be NULL
    uint32_t next;
    uint64_t cell_bits, term_bits;
} Samples;

static inline Samples samples_of(const Facts *facts, IrAtomicOp op, const Term *cell, const Term *term) {
    return (Samples){.facts = facts, .op = op, .cell = cell, .term = term};
}

// Goes on to the next pair of values of which the facts may hold. False after the last.
bool next_sample(Samples *samples);

// False if the term is outside the language.
bool sample_value(const Samples *samples, const Term *term, uint64_t *bits);

// What an atomic with that operation makes of the sample's cell.
uint64_t sample_update(const Samples *samples, IrAtomicOp op);

// Whether the facts show that a float add leaves its cell as it is: they say so, or that it is NaN, or the term is
// zero. But +0 does change a cell of -0.
bool adds_nothing(Terms *terms, const Facts *facts, const Term *cell, const Term *term);

static inline bool is_bitwise(IrAtomicOp op) { return op == ATOMIC_AND || op == ATOMIC_OR; }
static inline bool is_float_extreme(IrAtomicOp op) { return op == ATOMIC_FMIN || op == ATOMIC_FMAX; }

// Whether a second atomic with the same term changes nothing.
static inline bool is_idempotent(IrAtomicOp op) {
    return (op >= ATOMIC_MIN_S && op <= ATOMIC_OR) || is_float_extreme(op);
}

static inline IrType float_type_like(IrType type) { return ir_width(type) == 32 ? IR_F32 : IR_F64; }

static inline IrType type_for(IrAtomicOp op, IrType cell) {
    return op >= ATOMIC_FADD ? float_type_like(cell) : ir_integer_type(ir_width(cell));
}

#endif
