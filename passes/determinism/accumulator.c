#include "passes/determinism/accumulator.h"

#include "passes/determinism/gathering.h"
#include "passes/determinism/soft_float.h"
#include "passes/threads/threads.h"
#include "support/bits.h"

// A cell that got terms has a flag or a digit that is not zero.
enum { SAW_ZERO = 1, SAW_MINUS_ZERO = 2, SAW_PLUS_INFINITY = 4, SAW_MINUS_INFINITY = 8 };
enum { SAW_NAN = SAW_PLUS_INFINITY | SAW_MINUS_INFINITY };

// Where the smallest subnormal stands. In 64-bit words, floats from 2^-26 to 2^13 then lie within one digit.
static unsigned bias_of(IrType type, IrType word) { return type == IR_F32 && word == IR_I64 ? 28 : 0; }

static unsigned digit_count(IrType type, IrType word) {
    enum { HEADROOM = 43 }; // a cell can take 2^42 of the largest terms, which is hours of nothing else
    const FloatFormat format = float_format(type);
    const unsigned bits = (1u << format.exponent_width) - 2 + format.fraction_width + bias_of(type, word) + HEADROOM;
    return (bits + ir_width(word) - 1) / ir_width(word);
}

unsigned accumulator_words(IrType type, IrType word) { return 1 + digit_count(type, word); }

// Rank 0 has the flags, and rank 1 the lowest digit.
static void set_flags(IrBuilder *b, const Planes *sums, IrValue *cell, IrValue *flags) {
    change_word(b, sums, ATOMIC_OR, marked_word_of(b, sums, cell), ir_resize(b, sums->word, flags));
}

static IrValue *read_flags(IrBuilder *b, const Planes *sums, IrValue *cell) {
    IrValue *flags = ir_resize(b, IR_I32, peek_word(b, sums, marked_word_of(b, sums, cell)));
    return sums->is_paged ? ir_immediate(b, IR_AND, flags, EXACT_MARK - 1) : flags;
}

// What adding to a digit did.
typedef struct {
    IrValue *carry; // -1, 0 or 1
    IrValue *old, *sum;
} Step;

static Step add_to_digit(IrBuilder *b, const Planes *sums, IrValue *cell, IrValue *rank, IrValue *digit) {
    const unsigned top = ir_width(sums->word) - 1;
    IrValue *old = change_word(b, sums, ATOMIC_ADD, word_of(b, sums, cell, rank), digit);
    IrValue *sum = ir_binary(b, IR_ADD, old, digit);
    IrValue *overflow = ir_binary(b, IR_AND, ir_binary(b, IR_XOR, sum, old), ir_binary(b, IR_XOR, sum, digit));
    IrValue *direction = ir_immediate(b, IR_OR, ir_immediate(b, IR_SHR_S, digit, top), 1);
    return (Step){ir_binary(b, IR_AND, ir_immediate(b, IR_SHR_S, overflow, top), direction), old, sum};
}

// A signed number as `digit + (rest << width)`, where both are signed too.
typedef struct {
    IrValue *digit, *rest;
} Digits;

static Digits split_digit(IrBuilder *b, IrType word, IrValue *number) {
    IrValue *digit = ir_resize(b, word, number);
    IrValue *above = ir_binary(b, IR_SUB, number, ir_convert(b, IR_SIGN_EXTEND, number->type, digit));
    return (Digits){digit, ir_immediate(b, IR_SHR_S, above, ir_width(word))};
}

static IrValue *plus_carry(IrBuilder *b, IrValue *rest, const Step *step) {
    return ir_binary(b, IR_ADD, rest, ir_convert(b, IR_SIGN_EXTEND, rest->type, step->carry));
}

// Adds `rest` from `rank` up. LLVM would rearrange this loop so that the lanes which take it stay apart for longer.
static void carry_on(IrBuilder *b, const Planes *sums, IrValue *cell, IrValue *rank, IrValue *rest) {
    const IrVariable left = variable_with(b, rest, "carry"), place = variable_with(b, rank, "rank");
    IrValue *loop = ir_begin_loop(b);
    loop->construct->unroll = UNROLL_NEVER;
    b->function->keeps_its_flow = true;
    rest = ir_get(b, left);
    rank = ir_get(b, place);
    IrValue *is_past = ir_binary(b, IR_LT_U, ir_i32(b, digit_count(sums->type, sums->word)), rank);
    ir_break_if(b, ir_binary(b, IR_OR, ir_immediate(b, IR_EQ, rest, 0), is_past), loop);
    const Digits digits = split_digit(b, sums->word, rest);
    const Step step = add_to_digit(b, sums, cell, rank, digits.digit);
    ir_set(b, left, plus_carry(b, digits.rest, &step));
    ir_set(b, place, ir_immediate(b, IR_ADD, rank, 1));
    ir_end(b, loop);
}

// A finite float as digits from `*rank` up.
static Digits to_digits(IrBuilder *b, const Planes *sums, IrValue *bits, IrValue **rank) {
    const unsigned width = ir_width(sums->word);
    const Unpacked term = unpack_float(b, sums->type, bits);
    const IrType wide = bits->type > sums->word ? bits->type : sums->word;
    IrValue *mantissa = ir_select(b, ir_immediate(b, IR_LT_S, bits, 0), ir_negate(b, term.mantissa), term.mantissa);
    mantissa = ir_convert(b, IR_SIGN_EXTEND, wide, mantissa);
    IrValue *position = ir_immediate(b, IR_ADD, term.shift, bias_of(sums->type, sums->word) + width);
    IrValue *shift = ir_immediate(b, IR_AND, position, width - 1);
    IrValue *digit = ir_binary(b, IR_SHL, ir_resize(b, sums->word, mantissa), shift);
    IrValue *rest = ir_binary(b, IR_SHR_S, mantissa, ir_binary(b, IR_SUB, ir_i32(b, width), shift));
    *rank = ir_immediate(b, IR_SHR_U, position, trailing_zeros(width));
    return (Digits){digit, ir_binary(b, IR_ADD, rest, ir_resize(b, wide, ir_immediate(b, IR_SHR_U, digit, width - 1)))};
}

// Makes one term of those that lanes have for the same digits of a cell, or breaks to `done` in a lane that is spared.
// The top 12 bits of the digits are summed on their own, which shows what carries out of them.
static Digits gather_digits(IrBuilder *b, const Planes *sums, IrValue *cell, IrValue *rank, Digits own, IrValue *done) {
    const IrVariable digit = variable_with(b, own.digit, "digit"), rest = variable_with(b, own.rest, "rest");
    const Gathering gathering = begin_gathering(b, sums, ir_bool(b, true), word_of(b, sums, cell, rank));
    IrValue *low = sum_of_peers(b, &gathering, ir_immediate(b, IR_AND, own.digit, low_mask(52)), 52);
    IrValue *high = sum_of_peers(b, &gathering, ir_immediate(b, IR_SHR_S, own.digit, 52), 12);
    high = ir_binary(b, IR_ADD, high, ir_immediate(b, IR_SHR_U, low, 52));
    ir_set(b, digit,
           ir_binary(b, IR_OR, ir_immediate(b, IR_AND, low, low_mask(52)), ir_immediate(b, IR_SHL, high, 52)));
    IrValue *carry = ir_immediate(b, IR_SHR_S, ir_immediate(b, IR_ADD, high, sign_bit(12)), 12);
    ir_set(b, rest,
           ir_binary(b, IR_ADD, carry,
                     sum_of_peers(b, &gathering, own.rest, float_format(sums->type).fraction_width + 1)));
    ir_break_if(b, end_gathering(b, &gathering), done);
    return (Digits){ir_get(b, digit), ir_get(b, rest)};
}

// Terms that cancel must leave a flag. A term starts at its first digit, or its second if the first is zero, and sets
// the flag if it leaves zero there. That is enough: nothing else changes the lowest digit that any term starts at.
static void add_finite(IrBuilder *b, const Planes *sums, IrValue *cell, IrValue *bits, IrValue *done) {
    IrValue *rank, *rest, *at_start, *found;
    Digits low = to_digits(b, sums, bits, &rank);
    if (sums->fewest_peers && sums->word == IR_I64)
        low = gather_digits(b, sums, cell, rank, low, done);
    IrValue *starts_late = ir_immediate(b, IR_EQ, low.digit, 0), *next = ir_immediate(b, IR_ADD, rank, 1);
    if (low.rest->type == IR_I32) { // most terms span two digits, so both are added without a branch
        const Step first = add_to_digit(b, sums, cell, rank, low.digit);
        const Step second = add_to_digit(b, sums, cell, next, plus_carry(b, low.rest, &first));
        at_start = ir_select(b, starts_late, second.sum, first.sum);
        found = first.old;
        rank = next;
        rest = second.carry;
    } else {
        const Digits high = split_digit(b, sums->word, low.rest);
        rank = ir_select(b, starts_late, next, rank);
        const Step step = add_to_digit(b, sums, cell, rank, ir_select(b, starts_late, high.digit, low.digit));
        at_start = step.sum;
        found = step.old;
        rest = plus_carry(b, ir_select(b, starts_late, high.rest, low.rest), &step);
    }
    IrValue *may_be_first = ir_begin_if(b, ir_immediate(b, IR_EQ, found, 0));
    mark_page(b, sums, cell);
    ir_end(b, may_be_first);
    IrValue *vanished = ir_immediate(b, IR_EQ, at_start, 0);
    IrValue *rare = ir_begin_if(b, ir_binary(b, IR_OR, vanished, ir_immediate(b, IR_NE, rest, 0)));
    IrValue *flagging = ir_begin_if(b, vanished);
    set_flags(b, sums, cell, ir_i32(b, SAW_ZERO));
    ir_end(b, flagging);
    carry_on(b, sums, cell, ir_immediate(b, IR_ADD, rank, 1), rest);
    ir_end(b, rare);
}

// The usual term passes one branch. A branch on `is_wanted` alone would also let the assembler put off loading the term
// until the cell's index has been loaded.
void accumulate_if(IrBuilder *b, const Planes *sums, IrValue *is_wanted, IrValue *cell, IrValue *bits, IrValue *done) {
    const FloatFormat format = float_format(sums->type);
    IrValue *is_minus_zero = ir_immediate(b, IR_EQ, bits, format.sign);
    IrValue *is_finite = ir_immediate(b, IR_LT_U, ir_immediate(b, IR_AND, bits, format.nan), format.infinity);
    IrValue *is_usual = ir_binary(b, IR_AND, is_finite, ir_not(b, is_minus_zero));
    IrValue *branch = ir_begin_if(b, ir_binary(b, IR_AND, is_usual, is_wanted));
    add_finite(b, sums, cell, bits, done);
    ir_break(b, done);
    ir_end(b, branch);

    branch = ir_begin_if(b, is_wanted);
    IrValue *flags =
        ir_select(b, ir_immediate(b, IR_LT_S, bits, 0), ir_i32(b, SAW_MINUS_INFINITY), ir_i32(b, SAW_PLUS_INFINITY));
    flags = ir_select(b, build_is_nan(b, sums->type, bits), ir_i32(b, SAW_NAN), flags);
    set_flags(b, sums, cell, ir_select(b, is_minus_zero, ir_i32(b, SAW_MINUS_ZERO), flags));
    mark_page(b, sums, cell);
    ir_break(b, done);
    ir_end(b, branch);
}

// What reading all of a cell's words shows.
typedef struct {
    IrValue *lowest, *highest; // the ranks of the digits that are not zero; the second is 0 if there is none
    IrValue *is_negative;      // as the highest digit is, which outweighs all below it
} Extent;

static Extent find_extent(IrBuilder *b, const Planes *sums, IrValue *cell) {
    const IrVariable lowest = variable_with(b, ir_i32(b, UINT32_MAX), "lowest");
    const IrVariable highest = variable_with(b, ir_i32(b, 0), "highest");
    const IrVariable is_negative = variable_with(b, ir_bool(b, false), "is_negative");
    const CountedLoop ranks =
        begin_counted_loop(b, ir_i32(b, 1), ir_i32(b, accumulator_words(sums->type, sums->word)), ir_i32(b, 1));
    IrValue *digit = peek_word(b, sums, word_of(b, sums, cell, ranks.index));
    IrValue *counts = ir_begin_if(b, ir_immediate(b, IR_NE, digit, 0));
    ir_set(b, lowest, ir_binary(b, IR_MIN_U, ir_get(b, lowest), ranks.index));
    ir_set(b, highest, ranks.index);
    ir_set(b, is_negative, ir_immediate(b, IR_LT_S, digit, 0));
    ir_end(b, counts);
    end_counted_loop(b, &ranks);
    return (Extent){ir_get(b, lowest), ir_get(b, highest), ir_get(b, is_negative)};
}

// The magnitude is read as unsigned words from the bottom up, with a window of the 64 bits below the current word.
typedef struct {
    IrVariable borrow, window, is_inexact;
    IrVariable top, position; // as round_to_float takes them, for the words so far
} Reading;

static void read_word(IrBuilder *b, const Planes *sums, const Reading *reading, IrValue *word, IrValue *rank) {
    const unsigned width = ir_width(sums->word);
    IrValue *window = ir_get(b, reading->window), *is_inexact = ir_get(b, reading->is_inexact);
    IrValue *counts = ir_begin_if(b, ir_immediate(b, IR_NE, word, 0));
    IrValue *zeros = ir_resize(b, IR_I32, ir_unary(b, IR_LEADING_ZEROS, word));
    IrValue *shift = ir_immediate(b, IR_ADD, zeros, 64 - width);
    IrValue *top = ir_binary(b, IR_OR, ir_binary(b, IR_SHL, ir_resize(b, IR_I64, word), shift),
                             ir_binary(b, IR_SHR_U, window, ir_binary(b, IR_SUB, ir_i32(b, 64), shift)));
    IrValue *is_cut = ir_binary(b, IR_OR, is_inexact, ir_immediate(b, IR_NE, ir_binary(b, IR_SHL, window, shift), 0));
    ir_set(b, reading->top, ir_binary(b, IR_OR, top, ir_resize(b, IR_I64, is_cut)));
    IrValue *end = ir_immediate(b, IR_SUB, ir_immediate(b, IR_MUL, rank, width), bias_of(sums->type, sums->word) + 1);
    ir_set(b, reading->position, ir_binary(b, IR_SUB, end, zeros));
    ir_end(b, counts);
    ir_set(b, reading->is_inexact,
           ir_binary(b, IR_OR, is_inexact, ir_immediate(b, IR_NE, ir_resize(b, sums->word, window), 0)));
    ir_set(b, reading->window, width == 64 ? word : ir_binary(b, IR_PACK, ir_unary(b, IR_HIGH, window), word));
}

// Gives the bits of a sum that has a digit, and clears the digits.
static IrValue *round_digits(IrBuilder *b, const Planes *sums, IrValue *cell, const Extent *extent) {
    const FloatFormat format = float_format(sums->type);
    const Reading reading = {
        variable_with(b, ir_bool(b, false), "borrow"),     variable_with(b, ir_i64(b, 0), "window"),
        variable_with(b, ir_bool(b, false), "is_inexact"), variable_with(b, ir_i64(b, 0), "top"),
        variable_with(b, ir_i32(b, 0), "position"),
    };
    const CountedLoop ranks =
        begin_counted_loop(b, extent->lowest, ir_immediate(b, IR_ADD, extent->highest, 1), ir_i32(b, 1));
    IrValue *place = word_of(b, sums, cell, ranks.index), *digit = peek_word(b, sums, place);
    clear_word(b, sums, place);
    IrValue *borrow = ir_get(b, reading.borrow);
    IrValue *word = ir_binary(b, IR_SUB, ir_select(b, extent->is_negative, ir_negate(b, digit), digit),
                              ir_resize(b, sums->word, borrow));
    IrValue *opposes = ir_binary(b, IR_NE, ir_immediate(b, IR_LT_S, digit, 0), extent->is_negative);
    ir_set(b, reading.borrow, ir_select(b, ir_immediate(b, IR_EQ, digit, 0), borrow, opposes));
    read_word(b, sums, &reading, word, ranks.index);
    end_counted_loop(b, &ranks);
    IrValue *size = round_to_float(b, sums->type, ir_get(b, reading.top), ir_get(b, reading.position));
    return ir_select(b, extent->is_negative, ir_immediate(b, IR_OR, size, format.sign), size);
}

static IrValue *apply_flags(IrBuilder *b, IrType type, IrValue *flags, IrValue *has_digits, IrValue *rounded) {
    const FloatFormat format = float_format(type);
    const uint64_t results[][2] = {{SAW_PLUS_INFINITY, format.infinity},
                                   {SAW_MINUS_INFINITY, format.sign | format.infinity},
                                   {SAW_NAN, format.nan}};
    IrValue *zero = ir_select(b, ir_immediate(b, IR_EQ, flags, SAW_MINUS_ZERO),
                              ir_constant(b, format.bits, format.sign), ir_constant(b, format.bits, 0));
    IrValue *result = ir_select(b, has_digits, rounded, zero), *special = ir_immediate(b, IR_AND, flags, SAW_NAN);
    for (size_t i = 0; i < COUNT_OF(results); i++)
        result = ir_select(b, ir_immediate(b, IR_EQ, special, results[i][0]),
                           ir_constant(b, format.bits, results[i][1]), result);
    return result;
}

void round_accumulator(IrBuilder *b, const Planes *sums, IrValue *cell, IrValue *destination) {
    const IrType bits = float_format(sums->type).bits;
    IrValue *highest = find_extent(b, sums, cell).highest;
    IrValue *touched =
        ir_begin_if(b, ir_immediate(b, IR_NE, ir_binary(b, IR_OR, highest, read_flags(b, sums, cell)), 0));
    IrValue *scope = ir_begin_scope(b);
    accumulate_if(b, sums, ir_bool(b, true), cell, ir_load(b, bits, destination), scope);
    ir_end(b, scope);
    IrValue *flags = read_flags(b, sums, cell);
    clear_word(b, sums, marked_word_of(b, sums, cell));
    const Extent extent = find_extent(b, sums, cell);
    IrValue *rounded = round_digits(b, sums, cell, &extent);
    ir_store(b, destination, apply_flags(b, sums->type, flags, ir_immediate(b, IR_NE, extent.highest, 0), rounded));
    ir_end(b, touched);
}
