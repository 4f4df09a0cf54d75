// The parts of the simplify pass: passes/optimise/simplify.c walks the kernel, and the others hold its rules.
//
// A rule gives the value that replaces an instruction, or NULL. What it builds goes before the instruction and is
// simplified in turn, so no rule may undo another.
#ifndef KC_PASSES_OPTIMISE_SIMPLIFY_H
#define KC_PASSES_OPTIMISE_SIMPLIFY_H

#include "passes/passes.h"

IrValue *simplify_integer(IrBuilder *b, const IrValue *value);    // arithmetic and logic
IrValue *simplify_shift(IrBuilder *b, const IrValue *value);      // shifts, funnel shifts and byte permutes
IrValue *simplify_comparison(IrBuilder *b, const IrValue *value); // and selects
IrValue *simplify_conversion(IrBuilder *b, const IrValue *value); // and pointer offsets

// A carry from one end of a word to the other, as in `x & 1 ? y | 0x80 : y`, becomes a shift: it may be half a rotate.
IrValue *carry_as_shift(IrBuilder *b, const IrValue *condition, IrValue *if_true, IrValue *if_false);

// The operand of a bool's or integer's `not`, or NULL if the value is none.
IrValue *negated_operand(const IrValue *value);

// Whether a value is `x OP constant`.
static inline bool is_immediate(const IrValue *value, IrOp op) {
    return value->op == op && ir_is_constant(value->operands[1]);
}

// C makes an int of a bool before it compares or combines it.
static inline bool is_extended_bool(const IrValue *value) {
    return value->op == IR_ZERO_EXTEND && value->operands[0]->type == IR_BOOL;
}

// What the walk knows of memory: each write starts a new age for all that it may change.
typedef struct {
    const IrFunction *kernel;
    SideTable ages; // by object or restrict parameter
    uint32_t now, everything, buffers;
} MemoryAges;

// Equal for two loads through one pointer if nothing between them may have changed what they read.
uint32_t memory_age(MemoryAges *ages, IrValue *pointer);
void note_memory_effect(MemoryAges *ages, const IrValue *value);

// A load from a `const` object or a parameter at a known place.
IrValue *fold_load(IrBuilder *b, const IrValue *load);

// Rules for control flow. They return whether they changed anything.
bool fold_condition(IrValue *branch); // before its blocks are walked; a known condition leaves a scope
bool fold_carried(IrValue *loop);
// After a construct's blocks are walked, given all breaks to it, of which those that have been removed are ignored.
// The construct may be gone. Whatever has not been walked yet starts at `*resume`.
bool fold_construct(IrFunction *kernel, IrValue *construct, const IrValueList *breaks, IrValue **resume);
// Joins the break that ends a block with one in an if just before it. Gives that if, now removed, or NULL.
IrValue *merge_breaks(IrFunction *kernel, IrValue *last, IrValue **resume);

// The constant that a pure value is, or NULL. It also works out which of its bits are known.
IrValue *fold_constants(IrBuilder *b, IrValue *value);

#endif
