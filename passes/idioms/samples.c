#include "passes/idioms/samples.h"

#include "ir/evaluate.h"
#include "passes/atomics/atomic_forms.h"
#include "support/bits.h"

// Sizes are bits without the sign. Two numbers and two NaNs let the cell be on either side of the term.
typedef enum { SIZE_ZERO, SIZE_NUMBER, SIZE_INFINITY = 3, SIZE_NAN, SIZE_LARGEST = 6, SIZE_COUNT } Size;

enum { ORDER_SAMPLES = 2 * SIZE_COUNT, BITWISE_SAMPLES = 16, DEEPEST = 8 };

static FloatFormat format_of(const Samples *samples) { return float_format(float_type_like(samples->term->type)); }
static uint64_t all_ones(const Samples *samples) { return low_mask(ir_width(samples->term->type)); }

static Size size_of(const FloatFormat *format, uint64_t bits) {
    bits &= ~format->sign;
    if (bits < format->infinity)
        return bits ? SIZE_NUMBER : SIZE_ZERO;
    return bits == format->infinity ? SIZE_INFINITY : bits == format->nan ? SIZE_LARGEST : SIZE_NAN;
}

// Whether the samples hold this value, and values on both sides of it.
static bool is_landmark(const Samples *samples, uint64_t bits) {
    if (is_bitwise(samples->op))
        return !bits || bits == all_ones(samples);
    const FloatFormat format = format_of(samples);
    return size_of(&format, bits) != SIZE_NUMBER && size_of(&format, bits) != SIZE_NAN;
}

// With four bits, the cell and the term can have any set of the four pairs.
static uint64_t sample_bits(const Samples *samples, unsigned index) {
    if (is_bitwise(samples->op))
        return (uint64_t)sign_extend(index, 4) & all_ones(samples);
    const FloatFormat format = format_of(samples);
    const uint64_t sizes[SIZE_COUNT] = {
        0,         format.infinity / 4, format.infinity / 2, format.infinity, format.infinity + 1, format.infinity + 2,
        format.nan};
    return sizes[index / 2] | (index % 2 ? format.sign : 0);
}

// The term of an `or`, and the complement of the term of an `and`: the bits that the atomic decides.
static uint64_t sample_mask(const Samples *samples) {
    return samples->op == ATOMIC_AND ? samples->term_bits ^ all_ones(samples) : samples->term_bits;
}

static const Term *complemented(const Samples *samples, const Term *term) {
    return term->op == IR_XOR && term_equals(term->operands[1], all_ones(samples)) ? term->operands[0] : NULL;
}

// Whether the mask has one bit at most. Its place is then the term `count`, or if that is NULL the number `place`.
static bool find_single_bit(const Samples *samples, const Term **count, uint64_t *place) {
    const Term *mask = samples->term;
    *count = NULL;
    if (mask->op == IR_CONSTANT) {
        const uint64_t bits = samples->op == ATOMIC_AND ? mask->bits ^ all_ones(samples) : mask->bits;
        *place = trailing_zeros(bits);
        return is_power_of_two(bits);
    }
    mask = samples->op == ATOMIC_AND ? complemented(samples, mask) : mask;
    if (mask && mask->op == IR_SHL && term_equals(mask->operands[0], 1))
        *count = mask->operands[1];
    return *count;
}

static bool may_be(const Samples *samples, const Term *term, uint64_t bits) {
    if (term->op == IR_CONSTANT && is_landmark(samples, term->bits))
        return bits == term->bits;
    if (is_bitwise(samples->op))
        return true;
    const FloatFormat format = format_of(samples);
    if (term->op == IR_CONSTANT)
        return size_of(&format, bits) == size_of(&format, term->bits) && !((bits ^ term->bits) & format.sign);
    return term->op != IR_FABS || !(bits & format.sign);
}

static bool evaluate(const Samples *samples, const Term *term, unsigned depth, uint64_t *bits);

static bool apply(const Term *term, const uint64_t operands[3], uint64_t *bits) {
    return ir_evaluate(term->op, term->type, term->operand_type, operands, bits);
}

// `x >> k & 1`, where k is the place of the mask's bit.
static bool evaluate_bit(const Samples *samples, const Term *term, unsigned depth, uint64_t *bits) {
    const Term *shift = term->op == IR_AND && term_equals(term->operands[1], 1) ? term->operands[0] : NULL, *count;
    uint64_t place = 0;
    if (!shift || (shift->op != IR_SHR_U && shift->op != IR_SHR_S) || !find_single_bit(samples, &count, &place) ||
        !(count ? shift->operands[1] == count : term_equals(shift->operands[1], place)) ||
        !evaluate(samples, shift->operands[0], depth, bits))
        return false;
    *bits = (*bits & sample_mask(samples)) != 0;
    return true;
}

// The parts of a number that tests of its sign and kind look at, when they are compared with `constant`.
static bool evaluate_part(const Samples *samples, const Term *test, unsigned side, unsigned depth, uint64_t *bits) {
    const Term *part = test->operands[side], *whole = part->operands[0];
    const uint64_t constant = test->operands[!side]->bits, width = ir_width(samples->term->type);
    const bool is_signed = test->op == IR_LT_S || test->op == IR_LE_S;
    const bool is_shift = ir_ops[part->op].shape == SHAPE_SHIFT && part->operands[1]->op == IR_CONSTANT;
    uint64_t operands[3] = {0, is_shift ? part->operands[1]->bits : 0};
    if (part->op == IR_HIGH) {
        if (constant || test->op != (side ? IR_LE_S : IR_LT_S) || !evaluate(samples, whole, depth, bits))
            return false;
        *bits >>= 32;
        return true;
    }
    const bool is_size =
        part->op == IR_SHL && operands[1] == 1 && !is_signed && constant % 2 == 0 && is_landmark(samples, constant / 2);
    const bool is_sign = is_shift && part->op != IR_SHL && operands[1] == width - 1;
    return (is_size || is_sign) && evaluate(samples, whole, depth, operands) && apply(part, operands, bits);
}

static bool evaluate_test_of_part(const Samples *samples, const Term *test, unsigned depth, uint64_t *bits) {
    for (unsigned side = 0; ir_ops[test->op].shape == SHAPE_COMPARE && side < 2; side++) {
        uint64_t operands[3] = {test->operands[0]->bits, test->operands[1]->bits};
        if (test->operands[!side]->op == IR_CONSTANT &&
            (is_bitwise(samples->op) ? evaluate_bit(samples, test->operands[side], depth, &operands[side])
                                     : evaluate_part(samples, test, side, depth, &operands[side])))
            return apply(test, operands, bits);
    }
    return false;
}

static bool is_in_language(const Samples *samples, const Term *term) {
    const IrOp op = term->op;
    if (op == IR_SELECT || (ir_ops[op].shape == SHAPE_LOGIC && term->type == IR_BOOL))
        return true;
    if (is_bitwise(samples->op))
        return ir_ops[op].shape == SHAPE_LOGIC || op == IR_EQ || (op == IR_LT_U && term_equals(term->operands[0], 0));
    if (op == IR_AND)
        return term_equals(term->operands[1], format_of(samples).sign) ||
               term_equals(term->operands[1], format_of(samples).nan);
    return ir_ops[op].shape == SHAPE_COMPARE || ir_ops[op].shape == SHAPE_FLOAT_COMPARE ||
           (op >= IR_MIN_S && op <= IR_MAX_U) || op == IR_FMIN || op == IR_FMAX || op == IR_FNEG || op == IR_FABS;
}

static bool evaluate(const Samples *samples, const Term *term, unsigned depth, uint64_t *bits) {
    const Term *own = samples->term;
    const bool is_complement =
        is_bitwise(samples->op) &&
        (term == complemented(samples, own) ||
         (own->op == IR_CONSTANT && term->type == own->type && term_equals(term, own->bits ^ all_ones(samples))));
    if (term == own || term == samples->cell || is_complement) {
        *bits = term == own ? samples->term_bits : is_complement ? ~samples->term_bits : samples->cell_bits;
        *bits &= all_ones(samples);
        return true;
    }
    if (!depth || (term->type != IR_BOOL && ir_width(term->type) != ir_width(own->type)))
        return false;
    if (term->op == IR_CONSTANT) {
        *bits = term->bits;
        return term->type == IR_BOOL || is_landmark(samples, term->bits);
    }
    if (evaluate_test_of_part(samples, term, depth - 1, bits))
        return true;
    uint64_t operands[3] = {0};
    bool is_known = is_in_language(samples, term);
    for (unsigned i = 0; is_known && i < term->count; i++)
        is_known = evaluate(samples, term->operands[i], depth - 1, &operands[i]);
    return is_known && apply(term, operands, bits);
}

bool sample_value(const Samples *samples, const Term *term, uint64_t *bits) {
    return evaluate(samples, term, DEEPEST, bits);
}

static bool is_possible(const Samples *samples) {
    const Term *count;
    uint64_t place, truth;
    if (!may_be(samples, samples->term, samples->term_bits) ||
        (samples->cell && !may_be(samples, samples->cell, samples->cell_bits)) ||
        (samples->cell == samples->term && samples->cell_bits != samples->term_bits) ||
        (is_bitwise(samples->op) && sample_mask(samples) > 1 && find_single_bit(samples, &count, &place)))
        return false;
    VECTOR_FOR_EACH (fact, samples->facts)
        if (sample_value(samples, fact->test, &truth) && truth != fact->holds)
            return false;
    return true;
}

bool next_sample(Samples *samples) {
    const unsigned count = is_bitwise(samples->op) ? BITWISE_SAMPLES : ORDER_SAMPLES;
    while (samples->next < (samples->cell ? count * count : count)) {
        samples->cell_bits = sample_bits(samples, samples->next / count);
        samples->term_bits = sample_bits(samples, samples->next++ % count);
        if (is_possible(samples))
            return true;
    }
    return false;
}

uint64_t sample_update(const Samples *samples, IrAtomicOp op) {
    const IrType type = type_for(op, samples->term->type);
    uint64_t bits = 0;
    ir_evaluate(plain_operation(op), type, type, (uint64_t[3]){samples->cell_bits, samples->term_bits}, &bits);
    return bits;
}

bool adds_nothing(Terms *terms, const Facts *facts, const Term *cell, const Term *term) {
    const FloatFormat format = float_format(float_type_like(cell->type));
    const IrType type = float_type_like(cell->type);
    const Term *sum = binary_term(terms, IR_FADD, type, cell, term);
    if (is_known(facts, binary_term(terms, IR_EQ, format.bits, sum, cell), true))
        return true;
    const bool is_equal = is_known(facts, binary_term(terms, IR_FEQ, type, sum, cell), true);
    for (Samples samples = samples_of(facts, ATOMIC_FADD, cell, term); next_sample(&samples);) {
        const bool loses_sign = samples.cell_bits == format.sign && !samples.term_bits;
        if (loses_sign || (!is_equal && size_of(&format, samples.cell_bits) < SIZE_NAN &&
                           size_of(&format, samples.term_bits) != SIZE_ZERO))
            return false;
    }
    return true;
}
