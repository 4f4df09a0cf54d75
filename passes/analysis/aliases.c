#include "passes/analysis/aliases.h"

#include "ir/known_bits.h"
#include "passes/analysis/fold.h"
#include "passes/analysis/linear.h"
#include "passes/analysis/restricted.h"
#include "support/bits.h"

// What is known of a pointer.
typedef struct {
    LinearForm whole, low;
    OriginSet origins;      // empty if it is newer than they are
    const IrObject *object; // that it is an offset from, or NULL
    bool may_be_buffer;     // one without `__restrict__`, or memory that has no name
    bool may_be_variable;   // a global one, which such a buffer may be too
    bool is_unshared;       // no other thread can write it
} Pointer;

Aliases find_aliases(Arena *arena, const IrFunction *kernel) {
    return (Aliases){find_origins(arena, kernel), SIDE_TABLE(arena, Pointer *), {.arena = arena}};
}

// The leaf that an address is an offset from, or NULL.
static const IrValue *base_leaf(const LinearForm *form) {
    for (uint32_t i = 0; i < form->count; i++)
        if (form->multiples[i].value->type == IR_POINTER && ir_is_leaf(form->multiples[i].value))
            return form->multiples[i].value;
    return NULL;
}

static const IrObject *base_object(const LinearForm *form) {
    const IrValue *leaf = base_leaf(form);
    return leaf && leaf->op == IR_ADDRESS ? leaf->object : NULL;
}

static bool is_unshared(const IrObject *object) {
    return object && (object->space == SPACE_LOCAL || ir_is_read_only(object));
}

static void classify(const Origins *origins, Pointer *pointer) {
    pointer->is_unshared = pointer->origins.count || is_unshared(pointer->object);
    VECTOR_FOR_EACH (index, &pointer->origins) {
        const Origin *origin = &origins->list.items[*index];
        pointer->may_be_buffer |=
            origin->kind == ORIGIN_OUTSIDE || (origin->kind == ORIGIN_BUFFER && !is_restricted(origins, origin));
        pointer->may_be_variable |= origin->kind == ORIGIN_OBJECT && origin->space == SPACE_GLOBAL;
        pointer->is_unshared &= is_unshared(origin->object);
    }
}

static const Pointer *pointer_of(Aliases *aliases, const IrValue *access) {
    const IrValue *value = access->operands[0];
    Pointer **known = &SIDE(&aliases->pointers, Pointer *, value);
    if (*known)
        return *known;
    Pointer *pointer = *known = ARENA_NEW(aliases->origins.arena, Pointer);
    pointer->whole = linear_form(value, 64);
    pointer->low = linear_form(value, 32);
    pointer->object = base_object(&pointer->whole);
    const OriginSet *origins = origins_of(&aliases->origins, value);
    if (!origins->count)
        origins = origins_of(&aliases->origins, pointer_base(access->operands[0]));
    if (names_memory(origins))
        pointer->origins = *origins;
    // A pointer in a struct parameter may be any buffer but one that is `__restrict__`.
    const IrValue *leaf = base_leaf(&pointer->whole);
    if (leaf && leaf->op == IR_PARAMETER && origins->count > 1)
        pointer->origins = index_set_of(aliases->origins.arena, ORIGIN_OUTSIDE);
    classify(&aliases->origins, pointer);
    return pointer;
}

static bool may_be_anywhere(const Pointer *pointer) { return !pointer->origins.count && !pointer->object; }

static bool may_share_origin(const Pointer *x, const Pointer *y) {
    if (x->object && y->object)
        return x->object == y->object;
    if (may_be_anywhere(x) || may_be_anywhere(y))
        return true;
    if ((x->may_be_buffer && (y->may_be_buffer || y->may_be_variable)) || (y->may_be_buffer && x->may_be_variable))
        return true;
    VECTOR_FOR_EACH (index, &x->origins)
        if (*index != ORIGIN_NULL && index_set_has(&y->origins, *index))
            return true;
    return false;
}

// The numbers that a 64-bit form may be: those from `least` to `most` that are a multiple of `step` away from them.
typedef struct {
    int64_t least, most;
    uint64_t step;
} Range;

// It takes only multiples that are too small for the sum to wrap.
static bool find_range(const LinearForm *form, Range *range) {
    const int64_t constant = (int64_t)form->constant, largest_factor = 1 << 24, largest_constant = INT64_C(1) << 60;
    *range = (Range){constant, constant, 0};
    if (constant < -largest_constant || constant > largest_constant)
        return false;
    for (uint32_t i = 0; i < form->count; i++) {
        const IrValue *value = form->multiples[i].value;
        const int64_t factor = (int64_t)form->multiples[i].factor;
        const bool is_small = ir_possible_ones(value) <= UINT32_MAX;
        if ((!is_small && value->op != IR_SIGN_EXTEND) || factor < -largest_factor || factor > largest_factor)
            return false;
        const int64_t ends[] = {is_small ? 0 : INT32_MIN, is_small ? (int64_t)ir_possible_ones(value) : INT32_MAX};
        range->least += factor * ends[factor < 0];
        range->most += factor * ends[factor > 0];
        range->step = common_divisor(range->step, (uint64_t)(factor < 0 ? -factor : factor));
    }
    return true;
}

// The exponent of a power of two that divides every multiple in a form.
static unsigned common_zeros(const LinearForm *form) {
    uint64_t zeros = form->width;
    for (uint32_t i = 0; i < form->count; i++)
        zeros = smaller(zeros, trailing_zeros(form->multiples[i].factor) +
                                   trailing_zeros(ir_possible_ones(form->multiples[i].value)));
    return (unsigned)zeros;
}

// Whether `size` bytes that start `rest` after a multiple of `step` miss `other_size` bytes at every such multiple.
static bool falls_between(uint64_t rest, uint64_t step, unsigned size, unsigned other_size) {
    return rest >= other_size && step - rest >= size;
}

static bool are_apart(const Pointer *x, unsigned size, const Pointer *y, unsigned other_size) {
    LinearForm distance = x->low;
    if (subtract_form(&distance, &y->low)) {
        const uint64_t step = UINT64_C(1) << common_zeros(&distance);
        if (falls_between(distance.constant % step, step, size, other_size))
            return true;
    }
    distance = x->whole;
    Range range;
    if (!subtract_form(&distance, &y->whole) || !find_range(&distance, &range))
        return false;
    const int64_t step = (int64_t)range.step;
    return range.least >= (int64_t)other_size || range.most <= -(int64_t)size ||
           (step && falls_between((uint64_t)((range.least % step + step) % step), range.step, size, other_size));
}

static uint64_t key_of_pair(const IrValue *x, const IrValue *y) {
    return larger(x->id, y->id) << 32 | smaller(x->id, y->id);
}

void assume_apart(Aliases *aliases, IrValue *access, const IrValue *other) {
    const uint64_t key = key_of_pair(access, other);
    *table_slot(&aliases->apart, &key, sizeof key) = access;
}

bool may_overlap(Aliases *aliases, const IrValue *access, const IrValue *other) {
    const Pointer *x = pointer_of(aliases, access), *y = pointer_of(aliases, other);
    const uint64_t key = key_of_pair(access, other);
    return may_share_origin(x, y) && !(aliases->apart.count && table_find(&aliases->apart, &key, sizeof key)) &&
           !are_apart(x, ir_size(ir_access_type(access)), y, ir_size(ir_access_type(other)));
}

bool find_distance(Aliases *aliases, const IrValue *access, const IrValue *other, int64_t *bytes) {
    const Pointer *x = pointer_of(aliases, access), *y = pointer_of(aliases, other);
    if (x->whole.count != y->whole.count || x->object != y->object)
        return false;
    LinearForm distance = x->whole;
    const bool is_constant = subtract_form(&distance, &y->whole) && !distance.count;
    *bytes = (int64_t)distance.constant;
    return is_constant;
}

bool orders_memory(const IrValue *instruction) {
    return ir_has_effect(instruction) && (instruction->op != IR_STORE || instruction->access.is_volatile);
}

bool may_change(Aliases *aliases, const IrValue *instruction, const IrValue *access) {
    if (orders_memory(instruction) && !pointer_of(aliases, access)->is_unshared)
        return true;
    return (instruction->op == IR_STORE || instruction->op == IR_ATOMIC) && may_overlap(aliases, instruction, access);
}

// A string that is printed may be anywhere.
bool may_observe(Aliases *aliases, const IrValue *instruction, const IrValue *access) {
    const bool reads = ir_op_has(instruction->op, TRAIT_READS);
    if (orders_memory(instruction) &&
        (!pointer_of(aliases, access)->is_unshared || (reads && !ir_is_access(instruction))))
        return true;
    return reads && ir_is_access(instruction) && may_overlap(aliases, instruction, access);
}

const IrObject *enclosing_object(const IrValue *access) {
    LinearForm offset = linear_form(access->operands[0], 64);
    const IrObject *object = base_object(&offset);
    if (!object)
        return NULL;
    const IrValue *base = pointer_base(access->operands[0]);
    Range range;
    if (!subtract_form(&offset, &(LinearForm){0, 64, 1, {{base, 1}}}) || !find_range(&offset, &range))
        return NULL;
    const uint64_t zeros = smaller(common_zeros(&offset), trailing_zeros(offset.constant | object->alignment));
    const bool fits = range.least >= 0 && (uint64_t)range.most + ir_size(ir_access_type(access)) <= object->size;
    return fits && zeros >= trailing_zeros(access->access.alignment) ? object : NULL;
}
