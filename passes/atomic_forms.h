// What each atomic operation computes, and the forms that all modes fall back on.
#ifndef KC_PASSES_ATOMIC_FORMS_H
#define KC_PASSES_ATOMIC_FORMS_H

#include "ir/builder.h"

// The integer type of an atomic's cell.
static inline IrType cell_type(const IrValue *atomic) { return ir_integer_type(ir_width(atomic->type)); }

// The fields of a float type.
typedef struct {
    IrType bits; // the integer type of its size
    unsigned fraction_width, exponent_width;
    uint64_t sign, infinity, nan; // the NaN is the positive one with all bits set
} FloatFormat;

FloatFormat float_format(IrType type);
IrValue *build_is_nan(IrBuilder *b, IrType type, IrValue *bits);

// The bits that the atomic leaves in a cell that held the bits `old`.
IrValue *build_update(IrBuilder *b, const IrValue *atomic, IrValue *old);

// An atomic in the same scope as `like`.
IrValue *build_like(IrBuilder *b, const IrValue *like, IrAtomicOp op, IrValue *pointer, IrValue *value);

// A load that sees what other threads' atomics have written.
IrValue *build_peek(IrBuilder *b, IrType type, IrValue *pointer);

// Does the atomic's work by compare-and-swap, and gives the old value.
IrValue *build_cas_loop(IrBuilder *b, const IrValue *atomic);

// Whether it can be done on each 32-bit half of a 64-bit cell. That holds only while nothing looks at the cell, and all
// its atomics are of this kind.
bool splits_into_halves(const IrValue *atomic);
void build_halves(IrBuilder *b, const IrValue *atomic, IrValue *pointer, IrValue *value);

// Such as "float atomic add".
const char *describe_atomic(Arena *arena, const IrValue *atomic);

#endif
