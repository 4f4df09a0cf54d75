// Takes an index that cannot wrap apart, so that each of its terms is added to the address where it changes. This comes
// before hoisting, which loses what is known of wrapping.
//
//     a[row + 8 * (j + 1) + column]          ((a + row + column) + 8 * j) + 8
//     a[k * n + column]                      p = a + column + first k * n; ... *p; p += n
#include "ir/known_bits.h"
#include "passes/analysis/fold.h"
#include "passes/loops/loop.h"
#include "support/bits.h"

enum { MOST_TERMS = 5, SEARCH_DEPTH = 8, MOST_POINTERS = 8, LARGEST_SCALE = 1 << 24 };

typedef struct {
    IrValue *word; // a signed i32
    int64_t scale;
} Term;

// base + the terms + constant
typedef struct {
    IrValue *base;
    Term terms[MOST_TERMS];
    uint64_t count;
    int64_t constant;
} Address;

// The pointers that a loop has been given to carry, by their Address with no constant.
typedef struct {
    Table table;
    unsigned count;
} Pointers;

// What a multiplication or a shift by a small constant multiplies by, or 0.
static int64_t factor_of(const IrValue *value) {
    if ((value->op != IR_MUL && value->op != IR_SHL) || !ir_is_constant(value->operands[1]))
        return 0;
    const uint64_t bits = value->operands[1]->bits;
    const int64_t factor = value->op == IR_MUL ? sign_extend(bits, ir_width(value->type))
                                               : (int64_t)shift_left(1, (unsigned)smaller(bits, 64));
    return factor >= -LARGEST_SCALE && factor <= LARGEST_SCALE ? factor : 0;
}

static bool is_exact_sum(const IrValue *word) { return word->no_wrap && (word->op == IR_ADD || word->op == IR_SUB); }

// The counter of the loop in `counter * invariant`, or NULL if the word is not that.
static IrValue *strided_counter(Loop *loop, const IrValue *word) {
    for (unsigned i = 0; word->op == IR_MUL && word->no_wrap && i < 2; i++) {
        IrValue *counter = word->operands[i];
        if (counter->op != IR_CARRIED || counter->merge.owner != loop->construct ||
            !is_invariant_in(loop, word->operands[!i]))
            continue;
        const IrValue *next = ir_block(loop->construct, 0)->last->operands[counter->merge.index];
        if (next->op == IR_ADD && next->no_wrap && next->operands[0] == counter && ir_is_constant(next->operands[1]))
            return counter;
    }
    return NULL;
}

// Whether it has a term that is a constant, or that unrolling may make one.
static bool is_worth_splitting(Loop *loop, const IrValue *word, unsigned depth) {
    if (ir_is_constant(word) || word->op == IR_CARRIED || strided_counter(loop, word))
        return true;
    const unsigned parts = is_exact_sum(word) ? 2 : word->no_wrap && factor_of(word);
    for (unsigned i = 0; depth && i < parts; i++)
        if (is_worth_splitting(loop, word->operands[i], depth - 1))
            return true;
    return false;
}

static bool add_terms(Loop *loop, Address *address, Term term, unsigned depth) {
    IrValue *word = term.word;
    if (term.scale < -LARGEST_SCALE || term.scale > LARGEST_SCALE)
        return false;
    if (ir_is_constant(word)) {
        address->constant += term.scale * sign_extend(word->bits, 32);
        return true;
    }
    const bool splits = depth && word->no_wrap && is_worth_splitting(loop, word, depth);
    if (splits && factor_of(word))
        return add_terms(loop, address, (Term){word->operands[0], term.scale * factor_of(word)}, depth - 1);
    if (splits && is_exact_sum(word))
        return add_terms(loop, address, (Term){word->operands[0], term.scale}, depth - 1) &&
               add_terms(loop, address, (Term){word->operands[1], word->op == IR_SUB ? -term.scale : term.scale},
                         depth - 1);
    if (address->count == MOST_TERMS)
        return false;
    address->terms[address->count++] = term;
    return true;
}

static bool take_apart(Loop *loop, IrValue *pointer, Address *address) {
    pointer = split_constant_offset(pointer, &address->constant);
    if (pointer->op != IR_OFFSET || pointer->space != SPACE_GLOBAL)
        return false;
    const IrValue *bytes = pointer->operands[1], *index = factor_of(bytes) ? bytes->operands[0] : bytes;
    if (index->op != IR_SIGN_EXTEND && (index->op != IR_ZERO_EXTEND || !ir_is_non_negative(index->operands[0])))
        return false;
    address->base = pointer->operands[0];
    IrValue *word = index->operands[0];
    return word->no_wrap && is_worth_splitting(loop, word, SEARCH_DEPTH) &&
           add_terms(loop, address, (Term){word, index == bytes ? 1 : factor_of(bytes)}, SEARCH_DEPTH);
}

static IrValue *widened(IrBuilder *b, IrValue *word) { return ir_convert(b, IR_SIGN_EXTEND, IR_I64, word); }

static IrValue *build_term(IrBuilder *b, Term term) {
    return ir_immediate(b, IR_MUL, widened(b, term.word), (uint64_t)term.scale);
}

// Adds those terms that change in the loop, or those that do not.
static IrValue *add_some(Loop *loop, IrBuilder *b, IrValue *pointer, const Address *address, bool changing) {
    for (unsigned i = 0; i < address->count; i++)
        if (is_invariant_in(loop, address->terms[i].word) != changing)
            pointer = ir_binary(b, IR_OFFSET, pointer, build_term(b, address->terms[i]));
    return pointer;
}

// The one term that changes in the loop, if it is a counter times an invariant. Else NULL.
static const Term *find_stride(Loop *loop, const Address *address) {
    const Term *found = NULL;
    for (unsigned i = 0; i < address->count; i++) {
        if (is_invariant_in(loop, address->terms[i].word))
            continue;
        if (found || !strided_counter(loop, address->terms[i].word))
            return NULL;
        found = &address->terms[i];
    }
    return is_invariant_in(loop, address->base) && !loop->has_inner_loop ? found : NULL;
}

static IrValue *carry_pointer(Loop *loop, const Address *address, const Term *stride) {
    IrValue *construct = loop->construct, *repeat = ir_block(construct, 0)->last;
    IrValue *counter = strided_counter(loop, stride->word);
    const Term factor = {stride->word->operands[stride->word->operands[0] == counter], stride->scale};
    hoist(loop, address->base);
    for (unsigned i = 0; i < address->count; i++)
        hoist(loop, &address->terms[i] == stride ? factor.word : address->terms[i].word);

    IrBuilder b = ir_builder_before(loop->pass->kernel, construct);
    IrValue *unit = build_term(&b, factor), *fixed = add_some(loop, &b, address->base, address, false);
    IrValue *start = ir_binary(&b, IR_MUL, unit, widened(&b, construct->operands[counter->merge.index]));
    IrValue *step = ir_binary(&b, IR_MUL, unit, widened(&b, repeat->operands[counter->merge.index]->operands[1]));
    IrValue *first = ir_binary(&b, IR_OFFSET, fixed, start),
            *carried = ir_add_carried(b.function, construct, IR_POINTER);
    b = ir_builder_before(b.function, repeat);
    IrValue *next = ir_binary(&b, IR_OFFSET, carried, step);
    ir_append_operands(b.function, construct, &first, 1);
    ir_append_operands(b.function, repeat, &next, 1);
    return carried;
}

// NULL if the loop carries enough of them.
static IrValue *carried_pointer(Loop *loop, Pointers *pointers, const Address *address, const Term *stride) {
    void **slot = table_slot(&pointers->table, address, offsetof(Address, constant));
    if (!*slot && pointers->count++ < MOST_POINTERS)
        *slot = carry_pointer(loop, address, stride);
    return *slot;
}

static bool split_in_loop(Loop *loop) {
    Pointers pointers = {.table = {.arena = loop->pass->scratch}};
    bool changed = false;
    VECTOR_FOR_EACH (access, &loop->accesses) {
        Address address = {0};
        if (ir_innermost_loop(*access) != loop->construct || !take_apart(loop, (*access)->operands[0], &address))
            continue;
        IrBuilder b = ir_builder_before(loop->pass->kernel, *access);
        const Term *stride = find_stride(loop, &address);
        IrValue *pointer = stride ? carried_pointer(loop, &pointers, &address, stride) : NULL;
        if (!pointer)
            pointer = add_some(loop, &b, add_some(loop, &b, address.base, &address, false), &address, true);
        (*access)->operands[0] = ir_offset(&b, pointer, address.constant);
        changed = true;
    }
    return changed;
}

bool split_addresses(Pass *pass) {
    return target_can(pass->target, CAN_POINT) && wants_unrolling(pass) &&
           for_each_loop(pass, split_in_loop, WITHOUT_ALIASES, NULL);
}
