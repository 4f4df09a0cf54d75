// What each atomic operation computes, and the forms that all modes fall back on.
#ifndef KC_PASSES_ATOMICS_ATOMIC_FORMS_H
#define KC_PASSES_ATOMICS_ATOMIC_FORMS_H

#include "ir/builder.h"
#include "ir/target.h"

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

// The bits of floats as signed integers in the same order, with -0 below +0.
IrValue *build_order_key(IrBuilder *b, IrValue *bits);

// The bits that the atomic leaves in a cell that held the bits `old`.
IrValue *build_update(IrBuilder *b, const IrValue *atomic, IrValue *old);

// The operation that an atomic applies to its cell and its term, or IR_OP_COUNT if that is no single one.
IrOp plain_operation(IrAtomicOp op);

// For an atomic that commutes or adds floats: the bits of one term that does the work of two, and of one that does
// none.
IrValue *build_combination(IrBuilder *b, const IrValue *atomic, IrValue *one, IrValue *other);
IrValue *neutral_bits(IrBuilder *b, const IrValue *atomic);

// Whether it is a loop, be it kc's or the hardware's.
bool atomic_is_slow(const Target *target, IrSpace space, const IrValue *atomic);

// Whether shared memory has atomics that are no loops and that can stand in for it.
bool has_fast_form(const Target *target, const IrValue *atomic);

// Does the work by a load and a store, where no other thread can come between them, and gives the old value.
// `may_wait` if a loop could be watching the cell for another thread's change.
IrValue *build_unshared(IrBuilder *b, const IrValue *atomic, bool may_wait);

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
