// What a kernel computes, as expressions that exist once each, so that two spellings of one value are one pointer. A
// term is a pattern of bits: bit casts leave no trace in it, and a subtraction is the addition of an opposite.
#ifndef KC_PASSES_IDIOMS_TERMS_H
#define KC_PASSES_IDIOMS_TERMS_H

#include "passes/atomics/regions.h"
#include "passes/passes.h"

typedef struct Term Term;

struct Term {
    IrOp op; // a pure one, or IR_CONSTANT, IR_LOAD or, for what is not looked into, IR_OPAQUE
    IrType type, operand_type;
    unsigned count;
    const Term *operands[3];
    uint64_t bits; // of a constant; it tells loads and opaque terms apart
    // The rest follows from the above.
    uint32_t id;
    uint64_t cells;      // a bit for each number of `cell_term` that it holds
    IrValueList *values; // some that have this term
};

typedef struct {
    Arena *arena;
    Regions regions;
    const bool *is_written; // by origin
    Table table;
    SideTable notes, breaks;
    uint32_t count;
} Terms;

// They hold until the kernel is changed, but for what `build_term` does.
Terms find_terms(const Pass *pass);

// Two loads through one pointer have one term if nothing can come between them.
const Term *term_of(Terms *terms, IrValue *value);

// The term of a pure instruction or a load, if it had these operands.
const Term *term_with(Terms *terms, IrValue *value, const Term *const operands[3]);

const Term *constant_term(Terms *terms, IrType type, uint64_t bits);
const Term *binary_term(Terms *terms, IrOp op, IrType type, const Term *x, const Term *y);

// Something that a cell has held. Each number below MOST_CELL_TERMS gives another.
enum { MOST_CELL_TERMS = 64 };
const Term *cell_term(Terms *terms, IrType type, uint32_t number);

// The same term with `step` added to the number of each cell term from `first` on, or NULL if it is too deep.
const Term *renumber_cells(Terms *terms, const Term *term, uint32_t first, uint32_t step);

// The `x` for which `whole` is `op(part, x)`, or NULL. Operations that associate may be nested in any way.
const Term *rest_of(Terms *terms, const Term *whole, IrOp op, const Term *part);

bool is_live(Terms *terms, const IrValue *value);

// Whether it is a plain load of memory that no atomic changes meanwhile.
bool is_steady_load(Terms *terms, const IrValue *value);

// Whether the first is an access, and to the same bytes as the second.
bool is_same_cell(Terms *terms, const IrValue *access, const IrValue *other);

// Whether it is a load, or an atomic that stands for one, as `atomicOr(p, 0)` does.
bool only_reads(const IrValue *access);

// An instruction's place in a walk, counting from 1.
uint32_t position_of(Terms *terms, const IrValue *instruction);

bool is_visible(Terms *terms, const IrValue *value, const IrValue *before);

// Whether a term can be worked out just before an instruction, with no access to memory.
bool can_build_term(Terms *terms, const Term *term, const IrValue *before);
IrValue *build_term(Terms *terms, IrBuilder *b, const Term *term, const IrValue *before, IrType type);

static inline bool term_equals(const Term *term, uint64_t bits) {
    return term->op == IR_CONSTANT && term->bits == bits;
}

#endif
