// Turns local variables, struct fields and array elements into SSA values. One that is read before it is set gives 0.
//
//     store x, 1                          x = if (c) { break 2 } else { break 1 }
//     if (c) { store x, 2 }               use(x)
//     use(load x)
#include "passes/optimise/slots.h"

#include "ir/known_bits.h"

typedef VECTOR(uint32_t) SlotList;

// What is noted of each instruction.
typedef struct {
    uint32_t position; // in a walk
    // Of a construct:
    SlotList merged;               // the slots that are set inside it and may be read outside
    uint32_t breaks;               // that leave it
    uint32_t counted;              // the stamp of the last merge_cost that came by
    const IrValue *outermost_loop; // around its blocks
} Note;

typedef struct {
    Pass *pass;
    Slots slots;
    SideTable notes;
    IrValue **current; // by slot
} Promoter;

static Note *note(Promoter *promoter, const IrValue *value) { return &SIDE(&promoter->notes, Note, value); }

static void number_instructions(Promoter *promoter) {
    uint32_t position = 0;
    IR_WALK (value, &promoter->pass->kernel->body) {
        note(promoter, value)->position = position++;
        if (value->op == IR_BREAK)
            note(promoter, value->target)->breaks++;
        if (!ir_is_construct(value))
            continue;
        const IrValue *loop = ir_parent(value) ? note(promoter, ir_parent(value))->outermost_loop : NULL;
        note(promoter, value)->outermost_loop = !loop && value->op == IR_LOOP ? value : loop;
    }
}

// The innermost block outside which a slot's value does not matter. Constructs around it need not merge the slot.
static const IrBlock *home_of(Promoter *promoter, const Slot *slot) {
    const IrValue *first = slot->accesses.items[0];
    const uint32_t last = note(promoter, VECTOR_LAST(&slot->accesses))->position;
    const IrBlock *home = first->block;
    while (note(promoter, home->last)->position < last)
        home = home->owner->block;
    // Unless each run of the block starts by setting the slot, it may read what the run before left there.
    const IrValue *loop = home->owner ? note(promoter, home->owner)->outermost_loop : NULL;
    return !loop || (first->op == IR_STORE && first->block == home) ? home : loop->block;
}

// How many values merging a slot hands on, or something above `most`.
static uint64_t merge_cost(Promoter *promoter, uint32_t index, uint32_t stamp, uint64_t most) {
    const Slot *slot = &promoter->slots.slots.items[index];
    const IrBlock *home = home_of(promoter, slot);
    uint64_t cost = 0;
    VECTOR_FOR_EACH (access, &slot->accesses)
        for (const IrBlock *block = (*access)->block; (*access)->op == IR_STORE && block != home && cost <= most &&
                                                      note(promoter, block->owner)->counted != stamp;
             block = block->owner->block) {
            note(promoter, block->owner)->counted = stamp;
            cost += 1 + note(promoter, block->owner)->breaks;
        }
    return cost;
}

// Thousands of variables, each set in another arm of one `else if` chain, would need merges by the square of their
// number. In such a kernel, those with many merges for each access stay in memory.
static void spare_costly_objects(Promoter *promoter, Table *spared) {
    enum { COST_PER_ACCESS = 32, FREE_COST = 100000 };
    const uint32_t count = promoter->slots.slots.count;
    uint64_t left = FREE_COST + (uint64_t)note(promoter, promoter->pass->kernel->body.last)->position * 4;
    bool fits = true;
    for (uint32_t i = 0; fits && i < count; i++) {
        const uint64_t cost = merge_cost(promoter, i, 1 + i, left);
        fits = cost <= left;
        left -= cost;
    }
    for (uint32_t i = 0; !fits && i < count; i++) {
        Slot *slot = &promoter->slots.slots.items[i];
        const uint64_t most = (uint64_t)COST_PER_ACCESS * slot->accesses.count;
        if (merge_cost(promoter, i, 1 + count + i, most) > most)
            table_set_pointer(spared, slot->object, slot);
    }
}

static void plan_merges(Promoter *promoter, uint32_t index) {
    const Slot *slot = &promoter->slots.slots.items[index];
    const IrBlock *home = home_of(promoter, slot);
    VECTOR_FOR_EACH (access, &slot->accesses) {
        if ((*access)->op != IR_STORE)
            continue;
        for (const IrBlock *block = (*access)->block; block != home; block = block->owner->block) {
            SlotList *merged = &note(promoter, block->owner)->merged;
            if (merged->count && VECTOR_LAST(merged) == index)
                break;
            VECTOR_PUSH(promoter->pass->scratch, merged, index);
        }
    }
}

static void promote_load(Promoter *promoter, IrValue *load, SlotRange range) {
    IrBuilder b = ir_builder_before(promoter->pass->kernel, load);
    IrValue *whole = promoter->current[range.first];
    const IrType wide = ir_integer_type(ir_width(load->type));
    for (uint32_t i = 1, shift = ir_width(whole->type); i < range.count; i++) {
        IrValue *next = promoter->current[range.first + i];
        IrValue *low = ir_resize(&b, wide, ir_reinterpret(&b, ir_integer_type(ir_width(whole->type)), whole));
        IrValue *high = ir_resize(&b, wide, ir_reinterpret(&b, ir_integer_type(ir_width(next->type)), next));
        whole = ir_binary(&b, IR_OR, low, ir_immediate(&b, IR_SHL, high, shift));
        shift += ir_width(next->type);
    }
    ir_replace(load, whole->type == IR_BOOL ? ir_resize(&b, IR_I8, whole) : ir_reinterpret(&b, load->type, whole));
}

static void promote_store(Promoter *promoter, IrValue *store, SlotRange range) {
    IrBuilder b = ir_builder_before(promoter->pass->kernel, store);
    IrValue *whole = store->operands[1];
    if (range.count > 1)
        whole = ir_reinterpret(&b, ir_integer_type(ir_width(whole->type)), whole);
    for (uint32_t i = 0, shift = 0; i < range.count; i++) {
        const Slot *slot = &promoter->slots.slots.items[range.first + i];
        IrValue *part = shift ? ir_immediate(&b, IR_SHR_U, whole, shift) : whole;
        if (range.count > 1)
            part = ir_resize(&b, ir_integer_type(ir_width(slot->type)), part);
        if (slot->type == IR_BOOL)
            part = ir_is_constant(part) ? ir_bool(&b, part->bits) : part->operands[0];
        part = ir_reinterpret(&b, slot->type, part);
        if (!part->name && !ir_is_leaf(part))
            part->name = slot->name;
        promoter->current[range.first + i] = part;
        shift += ir_width(slot->type);
    }
    ir_remove(store);
}

static IrValue **current_values(Promoter *promoter, const SlotList *list) {
    IrValue **values = ARENA_ARRAY(promoter->pass->scratch, IrValue *, list->count);
    for (uint32_t i = 0; i < list->count; i++)
        values[i] = promoter->current[list->items[i]];
    return values;
}

// Makes a loop, a break or a repeat hand on the slots that `construct` merges.
static void pass_on(Promoter *promoter, IrValue *value, const IrValue *construct) {
    const SlotList *merged = &note(promoter, construct)->merged;
    if (merged->count)
        ir_append_operands(promoter->pass->kernel, value, current_values(promoter, merged), merged->count);
}

static void add_merges(Promoter *promoter, IrValue *construct, IrValue *add(IrFunction *, IrValue *, IrType)) {
    VECTOR_FOR_EACH (index, &note(promoter, construct)->merged) {
        const Slot *slot = &promoter->slots.slots.items[*index];
        promoter->current[*index] = add(promoter->pass->kernel, construct, slot->type);
        promoter->current[*index]->name = slot->name;
    }
}

static void promote_block(Promoter *promoter, const IrBlock *block);

static void promote_construct(Promoter *promoter, IrValue *construct) {
    const SlotList *merged = &note(promoter, construct)->merged;
    if (construct->op == IR_LOOP) {
        pass_on(promoter, construct, construct);
        add_merges(promoter, construct, ir_add_carried);
    }
    IrValue **before = construct->op == IR_IF ? current_values(promoter, merged) : NULL;
    promote_block(promoter, ir_block(construct, 0));
    if (before) {
        for (uint32_t i = 0; i < merged->count; i++)
            promoter->current[merged->items[i]] = before[i];
        promote_block(promoter, ir_block(construct, 1));
    }
    add_merges(promoter, construct, ir_add_result);
}

static void promote_block(Promoter *promoter, const IrBlock *block) {
    IR_FOR_EACH (value, block) {
        ir_update_operands(value);
        value->known = ir_compute_known_bits(value);
        const SlotRange range = SIDE(&promoter->slots.ranges, SlotRange, value);
        if (range.count)
            (value->op == IR_LOAD ? promote_load : promote_store)(promoter, value, range);
        else if (value->op == IR_BREAK || value->op == IR_REPEAT)
            pass_on(promoter, value, value->target);
        else if (ir_is_construct(value))
            promote_construct(promoter, value);
    }
}

static bool promote_once(Pass *pass) {
    Table spared = {.arena = pass->scratch};
    Promoter promoter = {.pass = pass, .slots = find_slots(pass, &spared), .notes = SIDE_TABLE(pass->scratch, Note)};
    if (!promoter.slots.slots.count)
        return false;
    number_instructions(&promoter);
    spare_costly_objects(&promoter, &spared);
    if (spared.count)
        promoter.slots = find_slots(pass, &spared);
    const uint32_t count = promoter.slots.slots.count;
    IrBuilder b = ir_builder_at_end(pass->kernel, &pass->kernel->body);
    promoter.current = ARENA_ARRAY(pass->scratch, IrValue *, count);
    for (uint32_t i = 0; i < count; i++) {
        promoter.current[i] = ir_constant(&b, promoter.slots.slots.items[i].type, 0);
        plan_merges(&promoter, i);
    }
    promote_block(&promoter, &pass->kernel->body);
    VECTOR_FOR_EACH (offset, &promoter.slots.addressing)
        ir_remove(*offset);
    return count > 0;
}

// Promoting a pointer may free the variable that it pointed at.
bool promote_variables(Pass *pass) {
    enum { MOST_ROUNDS = 16 };
    unsigned rounds = 0;
    for (bool changed = true; changed && rounds < MOST_ROUNDS; rounds += changed) {
        Pass round = *pass;
        round.scratch = arena_create_child(pass->scratch);
        changed = promote_once(&round);
        arena_destroy(round.scratch);
    }
    return rounds > 0;
}
