#include "passes/determinism/window.h"

#include "passes/determinism/soft_float.h"
#include "support/bits.h"

// A digit is two bits wider than a mantissa, so what a term loses is a quarter at most of what an add may lose. The
// biases give one window to floats from 2^-17 to 2^9, and one to doubles from 2^-35 to 2^20.
WindowFormat window_format(const Planes *planes) {
    const bool is_float = planes->type == IR_F32;
    WindowFormat format = {.digit_width = float_format(planes->type).fraction_width + 3,
                           .tag_width = is_float ? 4 : 6,
                           .bias = is_float ? 23 : 5,
                           .fields = is_float && planes->word == IR_I64 ? 2 : 1,
                           .field = is_float ? IR_I32 : planes->word};
    format.field_width = (ir_width(planes->word) - format.tag_width) / format.fields;
    format.words = 2 / format.fields;
    format.levels = WINDOW_GROWTH * ir_size(planes->type) / ir_size(planes->word) / format.words;
    format.infinity = (1u << format.tag_width) - 3;
    return format;
}

IrValue *low_signed_bits(IrBuilder *b, IrValue *x, unsigned width) {
    const unsigned spare = ir_width(x->type) - width;
    return ir_immediate(b, IR_SHR_S, ir_immediate(b, IR_SHL, x, spare), spare);
}

static IrValue *is_finite(IrBuilder *b, const FloatFormat *real, IrValue *bits) {
    return ir_immediate(b, IR_LT_U, ir_immediate(b, IR_AND, bits, real->nan), real->infinity);
}

IrValue *tag_of_float(IrBuilder *b, const Planes *planes, IrValue *bits, IrValue *usual) {
    const FloatFormat real = float_format(planes->type);
    const unsigned infinity = window_format(planes).infinity;
    IrValue *tag = ir_immediate(b, IR_ADD, ir_resize(b, IR_I32, ir_immediate(b, IR_LT_S, bits, 0)), infinity);
    tag = ir_select(b, build_is_nan(b, planes->type, bits), ir_i32(b, infinity + 2), tag);
    usual = ir_select(b, ir_immediate(b, IR_EQ, bits, real.sign), ir_i32(b, TAG_MINUS_ZERO), usual);
    return ir_select(b, is_finite(b, &real, bits), usual, tag);
}

WindowTerm to_window_term(IrBuilder *b, const Planes *planes, IrValue *bits) {
    const FloatFormat real = float_format(planes->type);
    const WindowFormat format = window_format(planes);
    const unsigned width = format.digit_width;
    const Unpacked term = unpack_float(b, planes->type, bits);
    IrValue *end = ir_immediate(b, IR_ADD, term.shift, real.fraction_width + 1 + format.bias + width);
    IrValue *tag = ir_immediate(b, IR_SHR_U, ir_immediate(b, IR_MUL, end, (1u << 20) / width + 1), 20); // end / width
    IrValue *shift = ir_binary(b, IR_SUB, end, ir_immediate(b, IR_MUL, tag, width));

    IrValue *size = ir_select(b, is_finite(b, &real, bits), ir_immediate(b, IR_SHL, term.mantissa, 2),
                              ir_constant(b, real.bits, 0));
    IrValue *low = low_signed_bits(b, ir_binary(b, IR_SHL, size, shift), width);
    IrValue *high = ir_binary(b, IR_ADD, ir_binary(b, IR_SHR_U, size, ir_binary(b, IR_SUB, ir_i32(b, width), shift)),
                              ir_immediate(b, IR_SHR_U, low, ir_width(real.bits) - 1));
    IrValue *direction = ir_immediate(b, IR_OR, ir_immediate(b, IR_SHR_S, bits, ir_width(real.bits) - 1), 1);
    low = ir_binary(b, IR_MUL, low, direction);
    high = ir_binary(b, IR_MUL, high, direction);

    IrValue *swaps = has_upper_first(b, tag);
    return (WindowTerm){tag_of_float(b, planes, bits, tag),
                        {ir_select(b, swaps, high, low), ir_select(b, swaps, low, high)},
                        ir_bool(b, false)};
}

// The bits of the two infinities' tags together are those of NaN's.
IrValue *join_tags(IrBuilder *b, const WindowFormat *format, IrValue *one, IrValue *other) {
    IrValue *has_finite = ir_immediate(b, IR_LT_U, ir_binary(b, IR_MIN_U, one, other), format->infinity);
    return ir_select(b, has_finite, ir_binary(b, IR_MAX_U, one, other), ir_binary(b, IR_OR, one, other));
}

// So the lower digit of the usual window, which carries most, is in field 1, where that disturbs no other.
IrValue *has_upper_first(IrBuilder *b, IrValue *tag) {
    return ir_immediate(b, IR_NE, ir_immediate(b, IR_AND, tag, 1), 0);
}

IrValue *keeps_digit(IrBuilder *b, IrValue *field, IrValue *tag, IrValue *later_tag) {
    IrValue *parity = ir_immediate(b, IR_XOR, field, 1);
    IrValue *change = ir_binary(b, IR_XOR, ir_binary(b, IR_ADD, tag, parity), ir_binary(b, IR_ADD, later_tag, parity));
    return ir_immediate(b, IR_LT_U, change, 2);
}

// Marks go to the last word, which is seldom used.
IrValue *window_word_of(IrBuilder *b, const Planes *planes, IrValue *cell, IrValue *number) {
    return ir_select(b, ir_immediate(b, IR_EQ, number, planes->marked_rank), marked_word_of(b, planes, cell),
                     word_of(b, planes, cell, number));
}

IrValue *tag_of(IrBuilder *b, const WindowFormat *format, IrValue *word) {
    return ir_immediate(b, IR_AND, ir_low_word(b, word), low_mask(format->tag_width));
}

// Two fields are packed as a sum, so the upper has lent one to a lower that is negative.
void unpack_fields(IrBuilder *b, const WindowFormat *format, IrValue *word, IrValue *fields[2]) {
    if (format->fields == 1) {
        fields[0] = ir_immediate(b, IR_SHR_S, word, format->tag_width);
        return;
    }
    const unsigned border = format->tag_width + format->field_width;
    fields[0] =
        low_signed_bits(b, ir_low_word(b, ir_immediate(b, IR_SHR_U, word, format->tag_width)), format->field_width);
    IrValue *upper = ir_immediate(b, IR_ADD, ir_unary(b, IR_HIGH, word), 1u << (border - 33));
    fields[1] = ir_immediate(b, IR_SHR_S, upper, border - 32);
}

IrValue *pack_fields(IrBuilder *b, const WindowFormat *format, IrType word, IrValue *const fields[2]) {
    IrValue *packed = ir_constant(b, word, 0);
    for (unsigned i = 0; i < format->fields; i++)
        packed = ir_binary(b, IR_ADD, packed,
                           ir_immediate(b, IR_SHL, ir_convert(b, IR_SIGN_EXTEND, word, fields[i]),
                                        format->tag_width + i * format->field_width));
    return packed;
}
