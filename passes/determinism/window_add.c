// Adds a term to a window. A thread adds first and looks afterwards: the old word that the atomic gives tells which
// digits really got its amounts, and whether a field overflowed. Nearly always all is well. If not, the thread owes a
// correction, which it adds in the same way, and which may in turn meet a later tag. Tags only rise, so that ends.
// Only raising a tag takes a CAS, and no thread ever waits for another.
#include "passes/determinism/gathering.h"
#include "passes/determinism/window.h"
#include "passes/threads/threads.h"
#include "support/bits.h"

// What a thread has for the fields of one word, and for the same fields of the levels above.
typedef struct {
    IrValue *amounts[2], *rests[2];
} Debt;

// The work on one word of the lowest level, and on those that it carries into.
typedef struct {
    IrBuilder *b;
    const Planes *planes;
    WindowFormat format;
    IrValue *cell, *column; // the second is the word's number in its level
    IrVariable tag, amounts[2], rests[2];
    IrVariable number, seen; // of the current word; what it held before the last add, and then after it
    IrVariable has_overflowed;
} Adder;

static IrValue *only_if(IrBuilder *b, IrValue *condition, IrValue *x) {
    return ir_select(b, condition, x, ir_constant(b, x->type, 0));
}

static IrValue *are_zero(IrBuilder *b, const WindowFormat *format, IrValue *const values[2]) {
    return ir_immediate(b, IR_EQ, format->fields == 1 ? values[0] : ir_binary(b, IR_OR, values[0], values[1]), 0);
}

static Debt split_debt(IrBuilder *b, const WindowFormat *format, IrValue *const *numbers) {
    Debt debt = {0};
    for (unsigned i = 0; i < format->fields; i++) {
        debt.amounts[i] = low_signed_bits(b, ir_resize(b, format->field, numbers[i]), format->field_width);
        IrValue *above =
            ir_binary(b, IR_SUB, numbers[i], ir_convert(b, IR_SIGN_EXTEND, numbers[i]->type, debt.amounts[i]));
        debt.rests[i] = ir_immediate(b, IR_SHR_S, above, format->field_width);
    }
    return debt;
}

// Each is -1, 0 or 1. The lower field's has also gone into the upper field.
static void find_carries(IrBuilder *b, const WindowFormat *format, IrValue *old, IrValue *const amounts[2],
                         IrValue *carries[2]) {
    IrValue *fields[2];
    unpack_fields(b, format, old, fields);
    for (unsigned i = 0; i < format->fields; i++) {
        IrValue *sum = ir_binary(b, IR_ADD, fields[i], i ? ir_binary(b, IR_ADD, amounts[i], carries[0]) : amounts[i]);
        sum = ir_immediate(b, IR_ADD, sum, sign_bit(format->field_width));
        carries[i] = ir_immediate(b, IR_SHR_S, sum, format->field_width);
    }
}

static Debt get_debt(const Adder *adder) {
    Debt debt = {0};
    for (unsigned i = 0; i < adder->format.fields; i++) {
        debt.amounts[i] = ir_get(adder->b, adder->amounts[i]);
        debt.rests[i] = ir_get(adder->b, adder->rests[i]);
    }
    return debt;
}

static void set_debt(const Adder *adder, const Debt *debt) {
    for (unsigned i = 0; i < adder->format.fields; i++) {
        ir_set(adder->b, adder->amounts[i], debt->amounts[i]);
        ir_set(adder->b, adder->rests[i], debt->rests[i]);
    }
}

static IrValue *keeps_field(const Adder *adder, unsigned field, IrValue *tag, IrValue *later_tag) {
    return keeps_digit(adder->b, ir_immediate(adder->b, IR_ADD, adder->column, field), tag, later_tag);
}

// Works out what is still owed after an add, and gives whether this word needs nothing more. An amount that went to
// the wrong digit is taken back if that digit is still in the window, and is owed again if the right one is.
static IrValue *settle(const Adder *adder) {
    IrBuilder *b = adder->b;
    const WindowFormat *format = &adder->format;
    Debt debt = get_debt(adder);
    IrValue *old = ir_get(b, adder->seen), *meant = ir_get(b, adder->tag), *met = tag_of(b, format, old);
    IrValue *tag = join_tags(b, format, meant, met), *carries[2];
    find_carries(b, format, old, debt.amounts, carries);
    ir_set(b, adder->seen, ir_binary(b, IR_ADD, old, pack_fields(b, format, old->type, debt.amounts)));
    for (unsigned i = 0; i < format->fields; i++) {
        IrValue *keeps_meant = keeps_field(adder, i, meant, tag), *keeps_met = keeps_field(adder, i, met, tag);
        IrValue *added = i ? ir_binary(b, IR_ADD, debt.amounts[i], carries[0]) : debt.amounts[i];
        IrValue *carry = ir_convert(b, IR_SIGN_EXTEND, debt.rests[i]->type, only_if(b, keeps_met, carries[i]));
        debt.amounts[i] = ir_binary(b, IR_SUB, only_if(b, keeps_meant, debt.amounts[i]), only_if(b, keeps_met, added));
        debt.rests[i] = ir_binary(b, IR_ADD, only_if(b, keeps_meant, debt.rests[i]), carry);
    }
    set_debt(adder, &debt);
    ir_set(b, adder->tag, tag);
    return ir_binary(b, IR_AND, ir_binary(b, IR_EQ, met, tag), are_zero(b, format, debt.amounts));
}

// Leaves the loop if nothing is left to carry. What is carried out of the top level makes its word NaN instead.
static void climb(const Adder *adder, IrValue *loop) {
    IrBuilder *b = adder->b;
    const WindowFormat *format = &adder->format;
    const Debt left = get_debt(adder), debt = split_debt(b, format, left.rests);
    ir_break_if(b, ir_binary(b, IR_OR, are_zero(b, format, left.rests), ir_get(b, adder->has_overflowed)), loop);
    IrValue *number = ir_immediate(b, IR_ADD, ir_get(b, adder->number), format->words);
    IrValue *has_room = ir_begin_if(b, ir_immediate(b, IR_LT_U, number, (uint64_t)format->levels * format->words));
    set_debt(adder, &debt);
    ir_set(b, adder->number, number);
    ir_set(b, adder->seen, ir_resize(b, adder->planes->word, ir_get(b, adder->tag))); // a guess
    ir_begin_else(b, has_room);
    ir_set(b, adder->has_overflowed, ir_bool(b, true));
    ir_set(b, adder->tag, ir_i32(b, format->infinity + 2));
    ir_end(b, has_room);
}

static IrValue *with_later_tag(const Adder *adder, IrValue *word, IrValue *tag) {
    IrBuilder *b = adder->b;
    const WindowFormat *format = &adder->format;
    IrValue *fields[2];
    unpack_fields(b, format, word, fields);
    for (unsigned i = 0; i < format->fields; i++)
        fields[i] = only_if(b, keeps_field(adder, i, tag_of(b, format, word), tag), fields[i]);
    return ir_binary(b, IR_ADD, pack_fields(b, format, word->type, fields), ir_resize(b, word->type, tag));
}

// A CAS that raises the tag makes the add too. Sets `has_paid` unless that CAS fails.
static void try_to_pay(const Adder *adder, IrVariable has_paid) {
    IrBuilder *b = adder->b;
    const Planes *planes = adder->planes;
    const WindowFormat *format = &adder->format;
    IrValue *place = window_word_of(b, planes, adder->cell, ir_get(b, adder->number));
    IrValue *packed = pack_fields(b, format, planes->word, get_debt(adder).amounts);
    IrValue *seen = ir_get(b, adder->seen);
    IrValue *met = tag_of(b, format, seen), *tag = join_tags(b, format, ir_get(b, adder->tag), met);
    IrValue *is_raised = ir_begin_if(b, ir_binary(b, IR_EQ, met, tag));
    ir_set(b, adder->seen, change_word(b, planes, ATOMIC_ADD, place, packed));
    ir_set(b, has_paid, ir_bool(b, true));
    ir_begin_else(b, is_raised);
    IrValue *raised = with_later_tag(adder, seen, tag);
    IrValue *found = swap_word(b, planes, place, seen, ir_binary(b, IR_ADD, raised, packed));
    IrValue *has_swapped = ir_binary(b, IR_EQ, found, seen);
    ir_set(b, adder->seen, ir_select(b, has_swapped, raised, found));
    ir_set(b, has_paid, has_swapped);
    ir_end(b, is_raised);
}

static void finish_column(Adder *adder, IrValue *tag, const Debt *debt, IrValue *old) {
    IrBuilder *b = adder->b;
    adder->tag = variable_with(b, tag, "tag");
    adder->number = variable_with(b, adder->column, "word_number");
    adder->seen = variable_with(b, old, "seen");
    for (unsigned i = 0; i < adder->format.fields; i++) {
        adder->amounts[i] = variable_with(b, debt->amounts[i], "amount");
        adder->rests[i] = variable_with(b, debt->rests[i], "rest");
    }
    const IrVariable has_paid = variable_with(b, ir_bool(b, true), "has_paid");
    IrValue *loop = ir_begin_loop(b);
    loop->construct->unroll = UNROLL_NEVER;
    IrValue *branch = ir_begin_if(b, ir_get(b, has_paid));
    IrValue *is_settled = ir_begin_if(b, settle(adder));
    climb(adder, loop);
    ir_end(b, is_settled);
    ir_end(b, branch);
    try_to_pay(adder, has_paid);
    ir_end(b, loop);
}

// One copy of the code serves both words of a level.
static void finish_columns(Adder *adder, IrValue *tag, const Debt debts[2], IrValue *const olds[2]) {
    IrBuilder *b = adder->b;
    if (adder->format.words == 1) {
        finish_column(adder, tag, &debts[0], olds[0]);
        return;
    }
    const CountedLoop columns = begin_counted_loop(b, ir_i32(b, 0), ir_i32(b, 2), ir_i32(b, 1));
    columns.loop->construct->unroll = UNROLL_NEVER;
    adder->column = columns.index;
    IrValue *is_first = ir_immediate(b, IR_EQ, columns.index, 0);
    const Debt debt = {{ir_select(b, is_first, debts[0].amounts[0], debts[1].amounts[0])},
                       {ir_select(b, is_first, debts[0].rests[0], debts[1].rests[0])}};
    finish_column(adder, tag, &debt, ir_select(b, is_first, olds[0], olds[1]));
    end_counted_loop(b, &columns);
}

static IrValue *all_is_well(IrBuilder *b, const WindowFormat *format, IrValue *tag, const Debt debts[2],
                            IrValue *const olds[2]) {
    IrValue *is_well = ir_bool(b, true);
    for (unsigned i = 0; i < format->words; i++) {
        IrValue *carries[2];
        find_carries(b, format, olds[i], debts[i].amounts, carries);
        IrValue *fits = ir_binary(b, IR_AND, are_zero(b, format, carries), are_zero(b, format, debts[i].rests));
        is_well = ir_binary(b, IR_AND, ir_binary(b, IR_AND, is_well, fits),
                            ir_binary(b, IR_EQ, tag_of(b, format, olds[i]), tag));
    }
    return is_well;
}

static IrValue *swap_lowest(const Adder *adder, unsigned column, IrValue *expected, IrValue *value) {
    IrValue *place = word_of(adder->b, adder->planes, adder->cell, ir_i32(adder->b, column));
    return swap_word(adder->b, adder->planes, place, expected, value);
}

// The first atomics of a term.
typedef struct {
    IrValue *tag, *packed[2]; // as words
    IrVariable olds[2];       // what each word held, or as good as held, before the term came
    IrVariable before_first;  // 0 if this term is the first of its cell
} Arrival;

// An add to an empty word leaves it with no tag for a while, and all that come meanwhile must take their amounts back.
// So where the cell is likely empty, a CAS tries the whole job. Where many may come at once, one puts the tag there
// first; nothing waits for that.
static void try_empty_words(const Adder *adder, const Arrival *arrival, IrValue *is_crowded, IrVariable is_done[2]) {
    IrBuilder *b = adder->b;
    IrValue *empty = ir_constant(b, adder->planes->word, 0), *seen[2] = {0};
    IrValue *is_sparse = ir_begin_if(b, adder->planes->is_sparse);
    for (unsigned i = 0; i < adder->format.words; i++)
        seen[i] = swap_lowest(adder, i, empty, ir_binary(b, IR_OR, arrival->packed[i], arrival->tag));
    for (unsigned i = 0; i < adder->format.words; i++)
        ir_set(b, is_done[i], ir_immediate(b, IR_EQ, seen[i], 0));
    ir_set(b, arrival->before_first, seen[0]);
    ir_begin_else(b, is_sparse);
    IrValue *branch = ir_begin_if(b, is_crowded);
    for (unsigned i = 0; i < adder->format.words; i++)
        seen[i] = swap_lowest(adder, i, empty, arrival->tag);
    ir_set(b, arrival->before_first, seen[0]);
    ir_end(b, branch);
    ir_end(b, is_sparse);
}

// The first term of a word has only to put its tag beside its amounts, unless another has come since. It is then as if
// it had found that tag there.
static void start_word(const Adder *adder, const Arrival *arrival, unsigned column) {
    IrBuilder *b = adder->b;
    IrValue *old = ir_get(b, arrival->olds[column]), *left = arrival->packed[column];
    IrValue *is_empty = ir_begin_if(b, ir_immediate(b, IR_EQ, old, 0));
    IrValue *seen = swap_lowest(adder, column, left, ir_binary(b, IR_OR, left, arrival->tag));
    ir_set(b, arrival->olds[column], only_if(b, ir_binary(b, IR_EQ, seen, left), arrival->tag));
    if (!column)
        ir_set(b, arrival->before_first, old);
    ir_end(b, is_empty);
}

static void arrive(const Adder *adder, const WindowTerm *term, const Debt debts[2], IrValue *olds[2]) {
    IrBuilder *b = adder->b;
    const Planes *planes = adder->planes;
    const unsigned words = adder->format.words;
    Arrival arrival = {ir_resize(b, planes->word, term->tag),
                       .before_first = variable_with(b, ir_constant(b, planes->word, 1), "before_first")};
    IrVariable is_done[2] = {0};
    for (unsigned i = 0; i < words; i++) {
        arrival.packed[i] = pack_fields(b, &adder->format, planes->word, debts[i].amounts);
        arrival.olds[i] = variable_with(b, arrival.tag, "found");
        is_done[i] = variable_with(b, ir_bool(b, false), "is_done");
    }
    try_empty_words(adder, &arrival, term->is_crowded, is_done);
    for (unsigned i = 0; i < words; i++) {
        IrValue *branch = ir_begin_if(b, ir_not(b, ir_get(b, is_done[i])));
        IrValue *place = word_of(b, planes, adder->cell, ir_i32(b, i));
        ir_set(b, arrival.olds[i], change_word(b, planes, ATOMIC_ADD, place, arrival.packed[i]));
        ir_end(b, branch);
    }
    for (unsigned i = 0; i < words; i++) {
        start_word(adder, &arrival, i);
        olds[i] = ir_get(b, arrival.olds[i]);
    }
    IrValue *is_first = ir_begin_if(b, ir_immediate(b, IR_EQ, ir_get(b, arrival.before_first), 0));
    mark_page(b, planes, adder->cell);
    ir_end(b, is_first);
}

// Finite terms meet in the highest of their windows.
IrValue *gather_window_terms(IrBuilder *b, const Planes *planes, IrValue *is_wanted, IrValue *cell, WindowTerm *term) {
    const WindowFormat format = window_format(planes);
    const IrVariable tag = variable_with(b, term->tag, "tag");
    const IrVariable digits[] = {variable_with(b, term->digits[0], "odd"), variable_with(b, term->digits[1], "even")};
    IrValue *may_join = ir_binary(b, IR_AND, is_wanted, ir_immediate(b, IR_LT_U, term->tag, format.infinity));
    const Gathering gathering = begin_gathering(b, planes, may_join, cell);
    IrValue *highest = largest_of_peers(b, &gathering, term->tag);
    ir_set(b, tag, highest);
    for (unsigned i = 0; i < COUNT_OF(digits); i++) {
        IrValue *kept = only_if(b, keeps_digit(b, ir_i32(b, i), term->tag, highest), term->digits[i]);
        ir_set(b, digits[i], sum_of_peers(b, &gathering, kept, format.digit_width - 1));
    }
    IrValue *is_spared = end_gathering(b, &gathering);
    *term = (WindowTerm){ir_get(b, tag), {ir_get(b, digits[0]), ir_get(b, digits[1])}, is_crowd(b, &gathering)};
    return ir_binary(b, IR_AND, is_wanted, ir_not(b, is_spared));
}

IrValue *add_to_window(IrBuilder *b, const Planes *planes, IrValue *cell, const WindowTerm *term) {
    Adder adder = {b,    planes,       window_format(planes),
                   cell, ir_i32(b, 0), .has_overflowed = variable_with(b, ir_bool(b, false), "has_overflowed")};
    const WindowFormat *format = &adder.format;
    Debt debts[2] = {0};
    IrValue *olds[2] = {0};
    for (unsigned i = 0; i < format->words; i++)
        debts[i] = split_debt(b, format, &term->digits[i]);
    arrive(&adder, term, debts, olds);
    IrValue *rare = ir_begin_if(b, ir_not(b, all_is_well(b, format, term->tag, debts, olds)));
    finish_columns(&adder, term->tag, debts, olds);
    ir_end(b, rare);
    return ir_get(b, adder.has_overflowed);
}
