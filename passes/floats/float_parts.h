// Takes floats apart and puts them together, on integers, which no device flushes or rounds and no driver reorders.
#ifndef KC_PASSES_FLOATS_FLOAT_PARTS_H
#define KC_PASSES_FLOATS_FLOAT_PARTS_H

#include "passes/atomics/atomic_forms.h"
#include "passes/passes.h"
#include "support/bits.h"

// A number's top word is the i32 with its sign and exponent: all of a float, or the upper half of a double.
typedef struct {
    IrType type, bits;
    unsigned fraction_width;
    unsigned top_fraction_width;
    uint32_t bias;
    uint32_t top_infinity;
} Layout;

Layout layout_of(IrType type);

static inline IrValue *named(IrValue *value, const char *name) {
    if (!ir_is_leaf(value))
        value->name = name;
    return value;
}

// Whether a kernel gets a second form of its float operations, for devices with native floats, and the bool that picks
// it.
static inline bool may_use_native_floats(const Pass *pass) {
    return pass->target->may_have_native_floats && !is_repeatable(pass->options->atomics);
}
static inline IrValue *has_native_floats(IrBuilder *b) {
    return ir_immediate(b, IR_NE, ir_builtin(b, BUILTIN_NATIVE_FLOATS, 0), 0);
}

// These take a number's bits.
IrValue *top_word(IrBuilder *b, IrValue *bits);
IrValue *exponent_field(IrBuilder *b, Layout layout, IrValue *bits); // an i32
IrValue *significand(IrBuilder *b, Layout layout, IrValue *bits);    // of a normal number, with its leading one

// An i32 that compares with 0 and with `top_infinity` as the number's size does with zero and infinity.
IrValue *size_word(IrBuilder *b, IrValue *bits);

// The bits whose top word this is, with zeros below it.
IrValue *from_top_word(IrBuilder *b, Layout layout, IrValue *top);

// The size of a finite number other than zero, as the bits of a normal number that is 2^shift times as large.
typedef struct {
    IrValue *bits, *shift;
} Normalised;

Normalised normalise(IrBuilder *b, Layout layout, IrValue *bits);

// The bits of the nearest number, which may be subnormal, zero or infinite; ties go to even. `digits` is a significand
// and two more bits, and is odd if the value lies between its two neighbours. `exponent` is a signed i32 with the bias,
// and the sign is the first bit of the word `sign`.
IrValue *assemble(IrBuilder *b, Layout layout, IrValue *sign, IrValue *exponent, IrValue *digits);

// Ends an if that has no else. Each of `values` becomes one of its results: that of `unusual` where the if was taken.
void end_exception(IrBuilder *b, IrValue *branch, IrValue **values, IrValue *const *unusual, uint32_t count);

#endif
