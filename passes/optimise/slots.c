#include "passes/optimise/slots.h"

#include "passes/analysis/fold.h"
#include "support/bits.h"

enum { LARGEST_OBJECT = 16384 };

typedef struct {
    const IrObject *object;
    bool stays_in_memory;
    IrValueList accesses, offsets;
} Candidate;

// Where a pointer points, if that is a known place in a local object.
typedef struct {
    Candidate *candidate;
    uint64_t offset;
} Place;

typedef struct {
    Arena *scratch;
    SideTable places;
    VECTOR(Candidate *) candidates;
} Finder;

static const Place *place_of(Finder *finder, const IrValue *pointer) {
    Place *place = &SIDE(&finder->places, Place, pointer);
    if (!place->candidate && pointer->op == IR_ADDRESS && pointer->object->space == SPACE_LOCAL) {
        place->candidate = ARENA_NEW(finder->scratch, Candidate);
        place->candidate->object = pointer->object;
        place->candidate->stays_in_memory = pointer->object->size > LARGEST_OBJECT;
        VECTOR_PUSH(finder->scratch, &finder->candidates, place->candidate);
    }
    return place;
}

static bool is_inside(const Place *place, uint64_t size) {
    const uint64_t total = place->candidate->object->size;
    return place->offset <= total && size <= total - place->offset;
}

static void note_use(Finder *finder, IrValue *user, uint32_t operand) {
    const Place *place = place_of(finder, user->operands[operand]);
    Candidate *candidate = place->candidate;
    uint64_t bytes;
    if (!candidate)
        return;
    if (user->op == IR_OFFSET && constant_value(user->operands[1], &bytes)) {
        SIDE(&finder->places, Place, user) = (Place){candidate, place->offset + bytes};
        VECTOR_PUSH(finder->scratch, &candidate->offsets, user);
    } else if ((user->op == IR_LOAD || user->op == IR_STORE) && operand == 0 &&
               is_inside(place, ir_size(ir_access_type(user)))) {
        VECTOR_PUSH(finder->scratch, &candidate->accesses, user);
    } else {
        candidate->stays_in_memory = true;
    }
}

// What is known of one byte of an object.
typedef struct {
    bool starts_slot, is_covered;
    uint32_t slot;
} Byte;

static void add_slots(Finder *finder, Slots *slots, const IrObject *object, Byte *bytes) {
    for (uint64_t start = 0, size; start < object->size; start += size) {
        size = 1;
        if (!bytes[start].is_covered)
            continue;
        while (!bytes[start + size].starts_slot)
            size++;
        size = UINT64_C(1) << (bit_length(size) - 1);
        for (uint64_t i = 0; i < size; i++)
            bytes[start + i].slot = slots->slots.count;
        VECTOR_PUSH(finder->scratch, &slots->slots,
                    (Slot){.type = ir_integer_type(8 * (unsigned)size),
                           .object = object,
                           .name = object->name == ir_unnamed ? NULL : object->name});
    }
}

// A byte that is only ever given bools stays a bool, which targets keep in predicate registers.
static bool holds_bool(const Slot *slot) {
    VECTOR_FOR_EACH (access, &slot->accesses) {
        const IrValue *stored = (*access)->op == IR_STORE ? (*access)->operands[1] : NULL;
        if (ir_access_type(*access) != IR_I8 ||
            (stored && !ir_equals(stored, 0) && !ir_equals(stored, 1) &&
             (stored->op != IR_ZERO_EXTEND || stored->operands[0]->type != IR_BOOL)))
            return false;
    }
    return true;
}

static void cut(Finder *finder, Slots *slots, const Candidate *candidate) {
    Byte *bytes = ARENA_ARRAY(finder->scratch, Byte, candidate->object->size + 1);
    VECTOR_FOR_EACH (access, &candidate->accesses) {
        Byte *first = bytes + place_of(finder, (*access)->operands[0])->offset;
        const unsigned size = ir_size(ir_access_type(*access));
        first[0].starts_slot = first[size].starts_slot = true;
        for (unsigned i = 0; i < size; i++)
            first[i].is_covered = true;
    }
    add_slots(finder, slots, candidate->object, bytes);
    VECTOR_FOR_EACH (access, &candidate->accesses) {
        const Byte *first = bytes + place_of(finder, (*access)->operands[0])->offset;
        const IrType type = ir_access_type(*access);
        const SlotRange range = {first->slot, first[ir_size(type) - 1].slot - first->slot + 1};
        SIDE(&slots->ranges, SlotRange, *access) = range;
        for (uint32_t i = 0; i < range.count; i++)
            VECTOR_PUSH(finder->scratch, &slots->slots.items[range.first + i].accesses, *access);
        // A pointer wins over a float, and that over an integer: a pointer that stays one keeps its root.
        Slot *slot = &slots->slots.items[range.first];
        if (range.count == 1 && type > slot->type)
            slot->type = type;
    }
    VECTOR_FOR_EACH (offset, &candidate->offsets)
        VECTOR_PUSH(finder->scratch, &slots->addressing, *offset);
}

Slots find_slots(Pass *pass, const Table *spared) {
    Finder finder = {.scratch = pass->scratch, .places = SIDE_TABLE(pass->scratch, Place)};
    IR_WALK (value, &pass->kernel->body)
        for (uint32_t i = 0; i < value->operand_count; i++)
            if (value->operands[i]->type == IR_POINTER)
                note_use(&finder, value, i);

    Slots slots = {.ranges = SIDE_TABLE(pass->scratch, SlotRange)};
    VECTOR_FOR_EACH (candidate, &finder.candidates)
        if (!(*candidate)->stays_in_memory && !table_find_pointer(spared, (*candidate)->object))
            cut(&finder, &slots, *candidate);
    VECTOR_FOR_EACH (slot, &slots.slots)
        if (holds_bool(slot))
            slot->type = IR_BOOL;
    return slots;
}
