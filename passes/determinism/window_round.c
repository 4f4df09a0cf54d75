// Rounds a window into its cell. Words may have been left behind by the window, and their dropped digits are ignored.
#include "passes/determinism/long_float.h"
#include "passes/determinism/soft_float.h"
#include "passes/determinism/window.h"
#include "passes/threads/threads.h"

enum { MOST_WORDS = 8 };

typedef struct {
    const Planes *planes;
    WindowFormat format;
    IrValue *places[MOST_WORDS], *words[MOST_WORDS];
    IrValue *tag; // of the whole cell
} Reading;

// Of the window's lowest bit, where the smallest subnormal is 0.
static IrValue *position_of(IrBuilder *b, const WindowFormat *format, IrValue *tag) {
    return ir_immediate(b, IR_SUB, ir_immediate(b, IR_MUL, tag, format->digit_width),
                        TAG_LOWEST * format->digit_width + format->bias);
}

// The sum of the old value and the lowest `levels` levels.
static IrValue *round_levels(IrBuilder *b, const Reading *reading, unsigned levels, IrValue *old) {
    const WindowFormat *format = &reading->format;
    const unsigned limbs = (levels * format->field_width + format->digit_width + SPARE_LIMB_BITS + 63) / 64;
    IrValue *swaps = has_upper_first(b, reading->tag);
    LongInteger sum = long_from_signed(b, ir_i64(b, 0), limbs);
    for (unsigned level = 0; level < levels; level++) {
        IrValue *digits[3];
        IrValue *const *words = &reading->words[(size_t)level * format->words];
        for (unsigned i = 0; i < format->words; i++)
            unpack_fields(b, format, words[i], &digits[i]);
        for (unsigned field = 0; field < 2; field++) {
            IrValue *tag = tag_of(b, format, words[field / format->fields]);
            digits[field] = ir_select(b, keeps_digit(b, ir_i32(b, field), tag, reading->tag), digits[field],
                                      ir_constant(b, format->field, 0));
        }
        for (unsigned upper = 0; upper < 2; upper++) {
            const LongInteger digit = long_from_signed(b, ir_select(b, swaps, digits[!upper], digits[upper]), limbs);
            IrValue *shift = ir_i32(b, level * format->field_width + upper * format->digit_width);
            sum = long_add(b, sum, long_shift_left(b, digit, shift));
        }
    }
    return add_long_to_float(b, reading->planes->type, old, sum, position_of(b, format, reading->tag));
}

// Most cells have carried nothing, and take fewer limbs. `above` has the bits of all words past the lowest level.
static IrValue *round_finite(IrBuilder *b, const Reading *reading, IrValue *above, IrValue *old) {
    const WindowFormat *format = &reading->format;
    if (format->field_width < format->digit_width)
        return round_levels(b, reading, format->levels, old);
    const IrVariable sum = variable_with(b, old, "sum");
    IrValue *is_small = ir_begin_if(b, ir_immediate(b, IR_EQ, ir_immediate(b, IR_SHR_U, above, format->tag_width), 0));
    ir_set(b, sum, round_levels(b, reading, 1, old));
    ir_begin_else(b, is_small);
    ir_set(b, sum, round_levels(b, reading, format->levels, old));
    ir_end(b, is_small);
    return ir_get(b, sum);
}

static IrValue *apply_specials(IrBuilder *b, const Reading *reading, IrValue *old, IrValue *sum) {
    const FloatFormat real = float_format(reading->planes->type);
    const unsigned infinity = reading->format.infinity;
    const uint64_t results[][2] = {{TAG_MINUS_ZERO, real.sign},
                                   {infinity, real.infinity},
                                   {infinity + 1, real.sign | real.infinity},
                                   {infinity + 2, real.nan}};
    IrValue *tag =
        join_tags(b, &reading->format, reading->tag, tag_of_float(b, reading->planes, old, ir_i32(b, TAG_LOWEST)));
    for (size_t i = 0; i < COUNT_OF(results); i++)
        sum = ir_select(b, ir_immediate(b, IR_EQ, tag, results[i][0]), ir_constant(b, real.bits, results[i][1]), sum);
    return sum;
}

// The usual float cell has carried nothing, and its old value is a number that fits beside the window in 64 bits. The
// hardware then does the rounding. It is exact to scale the result, while the window is far from both ends of the
// range.
static void try_conversion(IrBuilder *b, const Reading *reading, IrValue *above, IrValue *old, IrValue *destination,
                           IrValue *done) {
    enum { LOWEST_TAG = 4, TAGS = 7, MOST_SHIFT = 38, SUBNORMAL_POWER = 149 };
    const WindowFormat *format = &reading->format;
    const FloatFormat real = float_format(IR_F32);
    IrValue *tag = tag_of(b, format, reading->words[0]), *digits[2];
    unpack_fields(b, format, reading->words[0], digits);
    IrValue *swaps = has_upper_first(b, tag), *sum = ir_i64(b, 0);
    for (unsigned upper = 0; upper < 2; upper++) {
        IrValue *digit = ir_convert(b, IR_SIGN_EXTEND, IR_I64, ir_select(b, swaps, digits[!upper], digits[upper]));
        sum = ir_binary(b, IR_ADD, sum, ir_immediate(b, IR_SHL, digit, (uint64_t)upper * format->digit_width));
    }
    IrValue *position = position_of(b, format, tag);
    const Unpacked parts = unpack_float(b, IR_F32, old);
    IrValue *shift = ir_binary(b, IR_SUB, parts.shift, position);
    IrValue *fits =
        ir_binary(b, IR_OR, ir_immediate(b, IR_LE_U, shift, MOST_SHIFT), ir_immediate(b, IR_EQ, parts.mantissa, 0));
    fits = ir_binary(b, IR_AND, fits, ir_immediate(b, IR_LT_U, ir_immediate(b, IR_SUB, tag, LOWEST_TAG), TAGS));
    IrValue *branch = ir_begin_if(b, ir_binary(b, IR_AND, fits, ir_immediate(b, IR_LE_U, above, WINDOW_MARK)));
    IrValue *mantissa = ir_select(b, ir_immediate(b, IR_LT_S, old, 0), ir_negate(b, parts.mantissa), parts.mantissa);
    sum = ir_binary(b, IR_ADD, sum, ir_binary(b, IR_SHL, ir_convert(b, IR_SIGN_EXTEND, IR_I64, mantissa), shift));
    IrValue *bits = ir_reinterpret(b, IR_I32, ir_convert(b, IR_SIGNED_TO_FLOAT, IR_F32, sum));
    IrValue *scale = ir_immediate(b, IR_SHL, ir_immediate(b, IR_SUB, position, SUBNORMAL_POWER), real.fraction_width);
    ir_store(b, destination, ir_select(b, ir_immediate(b, IR_EQ, bits, 0), bits, ir_binary(b, IR_ADD, bits, scale)));
    ir_break(b, done);
    ir_end(b, branch);
}

void round_window(IrBuilder *b, const Planes *planes, IrValue *cell, IrValue *destination) {
    Reading reading = {planes, window_format(planes), .tag = ir_i32(b, TAG_EMPTY)};
    const WindowFormat *format = &reading.format;
    const unsigned count = format->levels * format->words;
    IrValue *touched = NULL, *above = ir_constant(b, planes->word, 0);
    for (unsigned i = 0; i < count; i++) {
        reading.places[i] = window_word_of(b, planes, cell, ir_i32(b, i));
        reading.words[i] = load_word(b, planes, reading.places[i]);
        if (!i)
            touched = ir_begin_if(b, ir_immediate(b, IR_NE, reading.words[0], 0));
    }
    IrValue *old = ir_load(b, float_format(planes->type).bits, destination);
    for (unsigned i = 0; i < count; i++) {
        if (i < format->words)
            clear_word(b, planes, reading.places[i]);
        else
            above = ir_binary(b, IR_OR, above, reading.words[i]);
    }
    if (format->fields == 2 && planes->can_convert)
        try_conversion(b, &reading, above, old, destination, touched);
    for (unsigned i = 0; i < count; i++)
        reading.tag = join_tags(b, format, reading.tag, tag_of(b, format, reading.words[i]));
    ir_store(b, destination, apply_specials(b, &reading, old, round_finite(b, &reading, above, old)));
    IrValue *has_more = ir_begin_if(b, ir_immediate(b, IR_NE, above, 0));
    for (unsigned i = format->words; i < count; i++)
        clear_word(b, planes, reading.places[i]);
    ir_end(b, has_more);
    ir_end(b, touched);
}
