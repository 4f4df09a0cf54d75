// Float minima and maxima as programs spell them. They differ in what they do with NaN and with the two zeros, and
// most of them do not commute there: `x > old ? x : old` keeps whichever zero comes first.
//
// Each gets the one order of all floats that agrees with it on every cell but -0 and a NaN of kc's own, so that the
// best of the terms and the cell stays, as it does in some schedule of the source. No order can agree on all cells: a
// cell does not tell whether it began as -0 or got that from a term. Unless the order is the one of the IR's own
// atomic, it is spelled out in accesses of one `family`.
#include "passes/atomics/atomic_forms.h"
#include "passes/atomics/regions.h"
#include "passes/idioms/idioms.h"
#include "support/bits.h"

// The bits of a family.
enum {
    IS_FAMILY = 1,
    IS_MAX = 2,
    IS_DOUBLE = 4,
    BY_BITS = 8,    // every NaN is beyond the infinity of its sign
    TAKES_NAN = 16, // with BY_BITS: a NaN that goes to the wrong half ranks between the two signs
    KEEPS_NAN = 32,
    SWAPS_ZEROS = 64,
};

static FloatFormat format_of(IrType cell) { return float_format(float_type_like(cell)); }

static bool is_nan(const Samples *samples, uint64_t bits) {
    const FloatFormat format = format_of(samples->term->type);
    return (bits & format.nan) > format.infinity;
}

bool are_both_nan(const Samples *samples) {
    return is_nan(samples, samples->cell_bits) && is_nan(samples, samples->term_bits);
}

unsigned habit_at(const Samples *samples) {
    const uint64_t cell = samples->cell_bits, term = samples->term_bits, sign = format_of(samples->term->type).sign;
    if (is_nan(samples, cell) != is_nan(samples, term))
        return is_nan(samples, cell) ? NAN_CELL_YIELDS : NAN_TERM_WINS;
    if (cell == term || (cell | term) != sign)
        return 0;
    return (term == sign) == (samples->op == ATOMIC_FMIN) ? BETTER_ZERO_WINS : WORSE_ZERO_WINS;
}

bool fits_habits(const Samples *samples, uint64_t result, Habits *habits) {
    const unsigned habit = habit_at(samples);
    if (!habit)
        return are_both_nan(samples) ? is_nan(samples, result) : result == sample_update(samples, samples->op);
    const bool is_term = habit == NAN_TERM_WINS ? is_nan(samples, result) : result == samples->term_bits;
    const bool is_cell = habit == NAN_CELL_YIELDS ? is_nan(samples, result) : result == samples->cell_bits;
    *(is_term ? &habits->shown : &habits->denied) |= habit;
    return (is_term || is_cell) && !(habits->shown & habits->denied);
}

// The halves: x >= 0 ? atomicMax((int *)p, x) : atomicMin((unsigned *)p, x).

static bool is_signed(IrAtomicOp op) { return op == ATOMIC_MIN_S || op == ATOMIC_MAX_S; }

bool is_dropped_zero(const IrValue *half, uint64_t term) {
    const IrAtomicOp op = half->access.atomic;
    return op == ATOMIC_MAX_S ? term == format_of(half->type).sign : op == ATOMIC_MAX_U && !term;
}

static bool has_float_test(const Facts *facts) {
    VECTOR_FOR_EACH (fact, facts)
        if (ir_ops[fact->test->op].shape == SHAPE_FLOAT_COMPARE)
            return true;
    return false;
}

// A signed atomic orders the floats whose sign is clear, and an unsigned one the others, the opposite way. A test on
// floats sends some NaNs and one zero astray.
static void judge_half(Idioms *idioms, Terms *terms, IrValue *atomic) {
    const IrAtomicOp op = atomic->access.atomic;
    const FloatFormat format = format_of(atomic->type);
    const Facts facts = facts_at(terms, atomic);
    IdiomNote note = {.float_op = op == ATOMIC_MAX_S || op == ATOMIC_MIN_U ? ATOMIC_FMAX : ATOMIC_FMIN};
    bool takes_numbers = false;
    for (Samples samples = samples_of(&facts, op, NULL, term_of(terms, atomic->operands[1])); next_sample(&samples);) {
        const uint64_t size = samples.term_bits & format.nan;
        const bool is_stray = (samples.term_bits == size) != is_signed(op);
        if (is_stray && (!has_float_test(&facts) || (size <= format.infinity && (size || op == ATOMIC_MIN_U))))
            return;
        takes_numbers |= size && size <= format.infinity;
        note.has_stray_nan |= is_stray && size;
        note.has_stray_zero |= is_stray && !size;
    }
    if (takes_numbers && !idiom_note(idioms, atomic)->is_refused)
        *idiom_note(idioms, atomic) = note;
}

void find_halves(Idioms *idioms, Terms *terms) {
    IR_WALK (value, &idioms->pass->kernel->body)
        if (value->op == IR_ATOMIC && value->access.atomic >= ATOMIC_MIN_S && value->access.atomic <= ATOMIC_MAX_U &&
            !result_is_used(&terms->regions, value))
            judge_half(idioms, terms, value);
}

static bool meets_other_half(Idioms *idioms, Regions *regions, const IrValue *atomic) {
    VECTOR_FOR_EACH (region, regions_of(regions, atomic))
        VECTOR_FOR_EACH (other, &(*region)->accesses)
            if (idiom_note(idioms, *other)->float_op == idiom_note(idioms, atomic)->float_op &&
                (*other)->access.atomic != atomic->access.atomic)
                return true;
    return false;
}

static void put_under(IrBuilder *b, IrValue *atomic, IrValue *branch) {
    ir_remove(atomic);
    ir_insert(b->block, NULL, atomic);
    ir_end(b, branch);
}

// After a look that compares floats, a half has the habits of that look.
static void make_whole(Idioms *idioms, IrValue *atomic) {
    const IdiomNote *note = idiom_note(idioms, atomic);
    IrBuilder b = ir_builder_before(idioms->pass->kernel, atomic);
    IrValue *bits = atomic->operands[1], *neutral = neutral_bits(&b, atomic);
    const bool drops_zero = note->has_stray_zero && atomic->access.atomic != ATOMIC_MIN_S;
    atomic->type = float_type_like(atomic->type);
    atomic->access.atomic = note->float_op;
    atomic->operands[1] = ir_reinterpret(&b, atomic->type, bits);
    if (drops_zero)
        put_under(&b, atomic, ir_begin_if(&b, ir_binary(&b, IR_NE, bits, neutral)));
}

static unsigned family_of(IrAtomicOp op, IrType type, unsigned manner) {
    return manner ? manner | IS_FAMILY | (op == ATOMIC_FMAX ? IS_MAX : 0) | (ir_width(type) == 64 ? IS_DOUBLE : 0) : 0;
}

// -0 beats +0 if it replaces a cell of +0.
static unsigned manner_of(IrAtomicOp op, unsigned habits) {
    const bool swaps = op == ATOMIC_FMAX ? habits & WORSE_ZERO_WINS : !(habits & BETTER_ZERO_WINS);
    return (habits & NAN_TERM_WINS ? TAKES_NAN : 0) | (habits & NAN_CELL_YIELDS ? 0 : KEEPS_NAN) |
           (swaps ? SWAPS_ZEROS : 0);
}

static IrValueList list_atomics(const Pass *pass) {
    IrValueList atomics = {0};
    IR_WALK (value, &pass->kernel->body)
        if (value->op == IR_ATOMIC)
            VECTOR_PUSH(pass->scratch, &atomics, value);
    return atomics;
}

static void add_exception(Idioms *idioms, const IrValue *atomic, const char *when) {
    add_finding(idioms, atomic->location,
                arena_format(idioms->pass->scratch,
                             "as written it depends on the order, and kc's result may be one that no order gives if %s",
                             when));
}

static void explain_exceptions(Idioms *idioms, const IrValue *atomic) {
    const IdiomNote *note = idiom_note(idioms, atomic);
    const unsigned habits = USUAL_HABITS ^ note->quirks, family = atomic->access.family;
    if (!(family & BY_BITS) && !(habits & BETTER_ZERO_WINS) == !(habits & WORSE_ZERO_WINS))
        add_exception(idioms, atomic, "the cell starts as -0");
    if (family & BY_BITS ? note->has_stray_nan : family & TAKES_NAN && !(family & KEEPS_NAN))
        add_exception(idioms, atomic, "the cell starts as a NaN that such code has left");
    if (note->has_stray_zero && atomic->access.atomic == ATOMIC_MIN_S)
        add_exception(idioms, atomic, "the cell starts below zero and a term is -0");
}

// The halves that may meet must rank NaNs alike.
static unsigned manner_of_half(Idioms *idioms, const IrValueList *atomics, const IrValue *half) {
    VECTOR_FOR_EACH (other, atomics) {
        const IdiomNote *note = idiom_note(idioms, *other);
        if (note->float_op == idiom_note(idioms, half)->float_op && note->has_stray_nan)
            return BY_BITS | TAKES_NAN;
    }
    return BY_BITS;
}

void assign_families(Idioms *idioms) {
    const Pass *pass = idioms->pass;
    Regions regions = find_regions_for_mode(pass->scratch, pass->kernel, pass->options->atomics);
    const IrValueList atomics = list_atomics(pass);
    VECTOR_FOR_EACH (item, &atomics) {
        IrValue *atomic = *item;
        // It stays ordered, and so loses any bet on it.
        if (result_is_used(&regions, atomic))
            continue;
        const IdiomNote *note = idiom_note(idioms, atomic);
        const bool is_half = note->float_op && (note->is_seen_as_float || meets_other_half(idioms, &regions, atomic));
        if (is_half) {
            add_bet(idioms, atomic, atomic);
            add_finding(idioms, atomic->location,
                        arena_format(pass->scratch, "this integer atomic is half of a float %s",
                                     note->float_op == ATOMIC_FMAX ? "max" : "min"));
        }
        if (is_half && note->is_seen_as_float)
            make_whole(idioms, atomic);
        const IrAtomicOp op = atomic->access.atomic;
        if (is_float_extreme(op))
            atomic->access.family = (uint8_t)family_of(op, atomic->type, manner_of(op, USUAL_HABITS ^ note->quirks));
        else if (is_half)
            atomic->access.family =
                (uint8_t)family_of(note->float_op, atomic->type, manner_of_half(idioms, &atomics, atomic));
        if (is_half || is_float_extreme(op))
            explain_exceptions(idioms, atomic);
    }
}

static IrValue *in_family(IrValue *access, const IrValue *atomic) {
    access->access.family = atomic->access.family;
    access->access.scope = atomic->access.scope;
    access->access.is_explained = true;
    return access;
}

static void build_by_sign(IrBuilder *b, const IrValue *atomic, IrValue *bits) {
    const bool is_max = atomic->access.family & IS_MAX;
    IrValue *is_negative = ir_begin_if(b, ir_immediate(b, IR_LT_S, bits, 0));
    in_family(ir_atomic(b, is_max ? ATOMIC_MIN_U : ATOMIC_MAX_U, atomic->operands[0], bits), atomic);
    ir_begin_else(b, is_negative);
    in_family(ir_atomic(b, is_max ? ATOMIC_MAX_S : ATOMIC_MIN_S, atomic->operands[0], bits), atomic);
    ir_end(b, is_negative);
}

// The NaN that a family writes is beyond all numbers in the order of the integer atomics. Where other NaNs give way, it
// is one that neither arithmetic nor a host is likely to make.
static uint64_t own_nan(unsigned family, const FloatFormat *format) {
    return (format->nan - !(family & KEEPS_NAN)) | (family & IS_MAX ? 0 : format->sign);
}

static IrValue *build_is_zero(IrBuilder *b, IrValue *bits) {
    return ir_immediate(b, IR_EQ, ir_immediate(b, IR_SHL, bits, 1), 0);
}

static IrValue *build_rank(IrBuilder *b, unsigned family, IrValue *bits) {
    if (family & SWAPS_ZEROS)
        bits = ir_select(b, build_is_zero(b, bits), ir_immediate(b, IR_XOR, bits, format_of(bits->type).sign), bits);
    return build_order_key(b, bits);
}

static IrValue *build_is_own_nan(IrBuilder *b, unsigned family, IrValue *bits) {
    const FloatFormat format = format_of(bits->type);
    return ir_immediate(b, IR_EQ, bits, own_nan(family, &format));
}

static IrValue *build_has_worse_sign(IrBuilder *b, unsigned family, IrValue *bits) {
    IrValue *is_negative = ir_immediate(b, IR_LT_S, bits, 0);
    return family & IS_MAX ? is_negative : ir_not(b, is_negative);
}

static IrValue *build_beats(IrBuilder *b, unsigned family, IrValue *term, IrValue *cell) {
    IrValue *own = build_rank(b, family, term), *other = build_rank(b, family, cell);
    IrValue *outranks = family & IS_MAX ? ir_binary(b, IR_LT_S, other, own) : ir_binary(b, IR_LT_S, own, other);
    IrValue *holds_own_nan = build_is_own_nan(b, family, cell);
    if (family & BY_BITS) {
        outranks = ir_select(b, holds_own_nan, ir_not(b, build_has_worse_sign(b, family, term)), outranks);
        IrValue *is_worse = build_has_worse_sign(b, family, cell);
        return ir_select(b, build_is_own_nan(b, family, term), is_worse, outranks);
    }
    IrValue *yields = family & KEEPS_NAN   ? ir_bool(b, false)
                      : family & TAKES_NAN ? ir_not(b, holds_own_nan)
                                           : ir_bool(b, true);
    return ir_select(b, build_is_nan(b, float_type_like(cell->type), cell), yields, outranks);
}

// Whether the integer atomics may leave the family's order, with this term on this cell or on any that comes after it.
static IrValue *build_needs_cas(IrBuilder *b, unsigned family, IrValue *term, IrValue *cell) {
    if (family & BY_BITS) {
        IrValue *is_worse = build_has_worse_sign(b, family, cell);
        IrValue *may_get_nan = ir_binary(b, IR_OR, is_worse, build_is_own_nan(b, family, cell));
        return ir_binary(b, IR_AND, may_get_nan, ir_not(b, build_has_worse_sign(b, family, term)));
    }
    IrValue *is_nan = family & KEEPS_NAN ? ir_bool(b, false) : build_is_nan(b, float_type_like(cell->type), cell);
    return family & SWAPS_ZEROS ? ir_binary(b, IR_OR, is_nan, build_is_zero(b, term)) : is_nan;
}

// Tries a CAS for as long as one is needed. Gives whether the term is still to be applied.
static IrValue *build_retries(IrBuilder *b, const IrValue *atomic, IrValue *term, IrValue *guess) {
    const unsigned family = atomic->access.family;
    const IrVariable old = ir_variable(b, term->type, "old"), is_left = ir_variable(b, IR_BOOL, "is_left");
    ir_set(b, old, guess);
    ir_set(b, is_left, ir_bool(b, true));
    IrValue *loop = ir_begin_loop(b), *expected = ir_get(b, old);
    ir_break_if(b, ir_not(b, build_needs_cas(b, family, term, expected)), loop);
    IrValue *seen = in_family(ir_compare_and_swap(b, atomic->operands[0], expected, term), atomic);
    IrValue *has_failed = ir_binary(b, IR_NE, seen, expected);
    ir_set(b, old, seen);
    ir_set(b, is_left, ir_binary(b, IR_AND, has_failed, build_beats(b, family, term, seen)));
    ir_break_if(b, ir_not(b, ir_get(b, is_left)), loop);
    ir_end(b, loop);
    return ir_get(b, is_left);
}

static void build_in_order(const Pass *pass, IrBuilder *b, const IrValue *atomic, IrValue *term, IrValue *counts) {
    IrValue *seen = in_family(build_look(pass, b, atomic), atomic);
    IrValue *beats = ir_begin_if(b, ir_binary(b, IR_AND, counts, build_beats(b, atomic->access.family, term, seen)));
    IrValue *is_left = ir_begin_if(b, build_retries(b, atomic, term, seen));
    build_by_sign(b, atomic, term);
    ir_end(b, is_left);
    ir_end(b, beats);
}

static void expand_whole(const Pass *pass, IrBuilder *b, const IrValue *atomic) {
    const unsigned family = atomic->access.family;
    const FloatFormat format = float_format(atomic->type);
    IrValue *term = ir_reinterpret(b, format.bits, atomic->operands[1]), *is_nan = build_is_nan(b, atomic->type, term);
    if (family & TAKES_NAN)
        term = ir_select(b, is_nan, ir_constant(b, format.bits, own_nan(family, &format)), term);
    build_in_order(pass, b, atomic, term, family & TAKES_NAN ? ir_bool(b, true) : ir_not(b, is_nan));
}

// A NaN in the wrong half replaces a cell of the worse sign and no other, so it is taken to come last. A -0 that the
// signed minimum would put in place of any cell is taken to come first.
static void expand_half(const Pass *pass, IrBuilder *b, const IrValue *atomic) {
    const unsigned family = atomic->access.family;
    const IrAtomicOp op = atomic->access.atomic;
    const FloatFormat format = format_of(atomic->type);
    IrValue *term = atomic->operands[1];
    if (!(family & TAKES_NAN)) {
        build_by_sign(b, atomic, term);
        return;
    }
    IrValue *counts = op == ATOMIC_MAX_S || op == ATOMIC_MAX_U ? ir_binary(b, IR_NE, term, neutral_bits(b, atomic))
                                                               : ir_bool(b, true);
    IrValue *is_negative = ir_immediate(b, IR_LT_S, term, 0),
            *is_stray = is_signed(op) ? is_negative : ir_not(b, is_negative);
    is_stray = ir_binary(b, IR_AND, is_stray, build_is_nan(b, float_type_like(term->type), term));
    const uint64_t nan = own_nan(family, &format);
    IrValue *is_taken = build_is_own_nan(b, family, term);
    term = ir_select(b, is_taken, ir_constant(b, format.bits, nan + 1), term);
    build_in_order(pass, b, atomic, ir_select(b, is_stray, ir_constant(b, format.bits, nan), term), counts);
}

void expand_families(Idioms *idioms) {
    const IrValueList atomics = list_atomics(idioms->pass);
    VECTOR_FOR_EACH (atomic, &atomics) {
        const unsigned family = (*atomic)->access.family;
        const bool moves_zero = (*atomic)->access.atomic == ATOMIC_MIN_S && idiom_note(idioms, *atomic)->has_stray_zero;
        if (!family || (family & BY_BITS && !(family & TAKES_NAN) && !moves_zero))
            continue;
        IrBuilder b = ir_builder_before(idioms->pass->kernel, *atomic);
        (family & BY_BITS ? expand_half : expand_whole)(idioms->pass, &b, *atomic);
        ir_replace(*atomic, ir_constant(&b, (*atomic)->type, 0));
    }
    ir_update_function(idioms->pass->kernel);
}
