// Follows addresses through local and shared memory. A load may give what any store with an overlapping footprint put
// there, whenever that ran. A loop that copies one object to another keeps its fields apart.
#include "passes/analysis/origin_finder.h"

// Past these, what is stored may be anywhere in its object.
enum { MOST_DEPOSITS = 4096, MOST_COPIES = 8 };

static void turn_on(OriginFinder *finder, bool *flag) {
    finder->changed |= !*flag;
    *flag = true;
}

static void deposit(OriginFinder *finder, uint32_t origin, Deposit more) {
    Contents *contents = finder->contents.items[origin];
    if (names_memory(&more.held.set))
        turn_on(finder, &contents->holds_address);
    uint64_t key[] = {origin, more.footprint.start, more.footprint.size, more.footprint.period, more.footprint.span};
    if ((contents->deposits.count >= MOST_DEPOSITS || more.copies > MOST_COPIES) &&
        !table_find(&finder->deposits, key, sizeof key)) {
        more.footprint = footprint_of_whole();
        key[1] = key[2] = key[3] = key[4] = 0;
    }
    void **slot = table_slot(&finder->deposits, key, sizeof key);
    if (!*slot) {
        Deposit *fresh = *slot = ARENA_NEW(finder->origins.arena, Deposit);
        *fresh = (Deposit){more.footprint, .copies = more.copies};
        VECTOR_PUSH(finder->origins.arena, &contents->deposits, fresh);
    }
    add_provenance(finder, &((Deposit *)*slot)->held, more.held);
}

// An integer may only lie beside a pointer, so shaders refuse only what is moved as a pointer or by memcpy.
static unsigned as_number(unsigned doubts) { return doubts & FOREIGN ? (doubts & ~FOREIGN) | MAY_BE_MIXED : doubts; }

// `to[i] = from[i]` moves each deposit by the same distance. False if the store is no such thing.
static bool follow_copy(OriginFinder *finder, const IrValue *store, uint32_t to) {
    const IrValue *load = store->operands[1];
    if (store->op != IR_STORE || load->op != IR_LOAD || !move_in_step(store, load))
        return false;
    const uint32_t from = provenance_in(finder, load->operands[0])->set.items[0];
    const Contents *source = finder->contents.items[from];
    const uint64_t size = finder->origins.list.items[to].object->size;
    if (from == to || !size || !source->holds_address)
        return false;
    const Footprint read = footprint_of(load), written = footprint_of(store), target = {.size = size};
    VECTOR_FOR_EACH (item, &source->deposits) {
        Deposit moved = **item;
        moved.footprint.start += written.start - read.start;
        moved.copies++;
        if (!store->access.is_copy && load->type != IR_POINTER)
            moved.held.doubts = as_number(moved.held.doubts);
        if (footprints_overlap((*item)->footprint, read) && footprints_overlap(moved.footprint, target))
            deposit(finder, to, moved);
    }
    return true;
}

static void follow_write(OriginFinder *finder, const IrValue *write, uint32_t origin) {
    const IrValue *stored = write->operands[write->operand_count - 1];
    const Contents *contents = finder->contents.items[origin];
    const bool matters = finder->finds_doubts && (contents->holds_address || contents->is_read_as_pointer);
    if ((!matters && !provenance_in(finder, stored)->set.count) || follow_copy(finder, write, origin))
        return;
    Provenance held = provenance_as_is(finder, stored);
    if (write->access.is_copy)
        held.doubts = held.doubts & FOREIGN ? held.doubts | FOREIGN_LOADED : held.doubts;
    else if (stored->type != IR_POINTER)
        held.doubts = as_number(held.doubts);
    if (write->op == IR_ATOMIC && write->access.atomic != ATOMIC_EXCHANGE && write->access.atomic != ATOMIC_CAS)
        held.doubts |= MAY_BE_MIXED;
    deposit(finder, origin, (Deposit){footprint_of(write), held, 0});
}

static void follow_read(OriginFinder *finder, const IrValue *read, uint32_t origin) {
    Contents *contents = finder->contents.items[origin];
    if (read->type == IR_POINTER)
        turn_on(finder, &contents->is_read_as_pointer);
    if (!contents->holds_address && !contents->is_read_as_pointer) {
        flow_into_value(finder, read, (Provenance){.doubts = MAY_BE_MIXED});
        return;
    }
    const Footprint footprint = footprint_of(read);
    VECTOR_FOR_EACH (item, &contents->deposits) {
        Provenance held = (*item)->held;
        if (!footprints_overlap((*item)->footprint, footprint))
            continue;
        if (read->type != IR_POINTER && read->type != IR_I8)
            held.doubts = as_number(held.doubts);
        else if (read->type == IR_POINTER && held.doubts & MAY_BE_MIXED && !contents->holds_address)
            held.doubts |= FOREIGN_LOADED;
        flow_into_value(finder, read, held);
    }
    // What has no origin must be null, and a number that was stored in its very place is not.
    VECTOR_FOR_EACH (item, &contents->deposits)
        if (read->type == IR_POINTER && !has_origin(finder, read) && (*item)->held.doubts & MAY_BE_MIXED &&
            footprints_are_equal((*item)->footprint, footprint))
            flow_into_value(finder, read, (Provenance){.doubts = FOREIGN_LOADED});
}

// Whether an object is too small for a pointer, or a constant of zeros. Dynamic shared memory has the size 0.
static bool has_no_pointer(const IrObject *object) {
    if (!object || !object->size)
        return false;
    bool is_zero = object->is_immutable && !object->relocations.count;
    for (uint64_t i = 0; is_zero && object->initial && i < object->size; i++)
        is_zero = !object->initial[i];
    return is_zero || object->size < ir_size(IR_POINTER);
}

void follow_access(OriginFinder *finder, const IrValue *access) {
    const OriginSet places = provenance_in(finder, access->operands[0])->set;
    const bool moves_pointer = ir_access_type(access) == IR_POINTER;
    VECTOR_FOR_EACH (place, &places) {
        const Origin *origin = &finder->origins.list.items[*place];
        unsigned doubts = moves_pointer ? FOREIGN_LOADED : MAY_BE_MIXED;
        if (*place == ORIGIN_NULL)
            continue;
        if (moves_pointer && has_no_pointer(origin->object)) {
            doubts = MAY_BE_ZERO;
        } else if (moves_pointer && origin->space == SPACE_PARAMETER && finder->view == VIEW_GENERAL) {
            doubts = 0;
            flow_into_value(finder, access, (Provenance){.set = finder->origins.global});
        } else if (keeps_pointers(origin)) {
            doubts = 0;
            if (access->op != IR_STORE)
                follow_read(finder, access, *place);
            if (access->op != IR_LOAD)
                follow_write(finder, access, *place);
        }
        if (access->op != IR_STORE && finder->finds_doubts)
            flow_into_value(finder, access, (Provenance){.doubts = doubts});
    }
}
