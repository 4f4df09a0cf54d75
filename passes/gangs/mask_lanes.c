// Makes the lanes of a gang take one way through the kernel. A construct that is not split stays as it is. In a split
// one, lanes that break only leave the mask, and join it again at the construct's end.
//
//     x = if (c) { break a } else { break b }          if (any(mask & c)) x = a
//                                                      if (any(mask & !c)) x = select(mask & !c, b, x)
//
// When the last lanes at some place have gone, the gang jumps to the end of the innermost split construct, where
// others may be waiting.
//
// Lanes that wait like that may be needed at a barrier that others have come to. The gang then forks: those lanes
// become a gang of their own, and each of the two finds its way to a barrier or a return as a thread would.
#include "passes/analysis/liveness.h"
#include "passes/gangs/masker.h"
#include "passes/threads/threads.h"

// What is noted of constructs, and for `homes` of their results and carried values.
typedef struct {
    IrValue *copy;      // what a jump out of it breaks to; NULL in a side that runs with no branch
    bool is_escaped;    // some lanes that enter it may not come to its end, while others do
    bool loses_members; // a fork or a failure inside it takes lanes from the gang
    bool has_results;   // so far, some lanes may have set them
    IrVariable arrived; // the lanes at its end, if it is escaped
    IrVariable staying; // those in the next round of a loop
    IrVariable homes[3];
} Note;

// A side of an if that is this short, and only computes, runs without a test of whether any lane takes it.
enum { LIGHT_INSTRUCTIONS = 12, LIGHT_RESULTS = 4 };

static Note *note(Masker *m, const IrValue *value) { return &SIDE(&m->notes, Note, value); }
static bool is_split(Masker *m, const IrValue *construct) { return flow_of(&m->shapes, construct)->is_split; }

static void mark_escapes(Masker *m, const IrValue *instruction) {
    const bool forks = ir_is_barrier(instruction->op) && may_miss_lanes(&m->shapes, instruction);
    const bool takes_members = forks || instruction->op == IR_FAIL;
    if (!takes_members && instruction->op != IR_BREAK && instruction->op != IR_RETURN)
        return;
    const IrValue *limit = instruction->op == IR_BREAK ? instruction->target : NULL;
    for (IrValue *left = split_around(&m->shapes, instruction, limit); left && left != limit; left = ir_parent(left)) {
        note(m, left)->is_escaped = true;
        note(m, left)->loses_members |= takes_members;
        if (takes_members && !m->members.address)
            m->members = variable_with(&m->b, ir_bool(&m->b, true), "members");
    }
}

// The homes of a merge are in the order of Copies.
static bool has_home(Masker *m, const IrValue *merge, unsigned index) {
    const Fit fit = shape_of(&m->shapes, merge).fit;
    return fit == FIT_LIKELY || index == (fit == FIT_NONE);
}

static void make_homes(Masker *m, const IrValueList *merges) {
    VECTOR_FOR_EACH (merge, merges)
        for (unsigned i = 0; i < 3; i++)
            if (has_home(m, *merge, i))
                note(m, *merge)->homes[i] =
                    variable_with(&m->b, ir_constant(&m->b, i == 2 ? IR_BOOL : (*merge)->type, 0), (*merge)->name);
}

static void set_merges(Masker *m, const IrValue *from, const IrValueList *merges, bool blends) {
    static IrValue *(*const parts[])(Masker *, IrValue *) = {first_of, vector_of, holds_of};
    for (uint32_t index = 0; index < merges->count; index++)
        for (unsigned i = 0; i < 3; i++) {
            const IrVariable home = note(m, merges->items[index])->homes[i];
            if (!home.address)
                continue;
            IrValue *given = parts[i](m, from->operands[index]);
            ir_set(&m->b, home, blends ? build_blend(&m->b, m->mask, given, ir_get(&m->b, home)) : given);
        }
}

static void get_merges(Masker *m, const IrValueList *merges) {
    VECTOR_FOR_EACH (merge, merges) {
        IrValue *parts[3] = {0};
        for (unsigned i = 0; i < 3; i++)
            if (has_home(m, *merge, i))
                parts[i] = ir_get(&m->b, note(m, *merge)->homes[i]);
        *copies_of(m, *merge) = (Copies){parts[0], parts[1], parts[2]};
    }
}

static void jump_out_of(Masker *m, const IrValue *construct) {
    if (!construct)
        ir_return(&m->b, NULL);
    else if (note(m, construct)->copy)
        ir_break(&m->b, note(m, construct)->copy);
}

// No lane is left at the instruction, so the gang jumps to where others may be waiting, or returns.
static void go_to_others(Masker *m, const IrValue *instruction) {
    jump_out_of(m, split_around(&m->shapes, instruction, NULL));
}

static void keep_members(Masker *m, IrValue *kept) {
    if (m->members.address)
        ir_set(&m->b, m->members, build_both(&m->b, ir_get(&m->b, m->members), kept));
}

static IrValue *still_members(Masker *m, const IrValue *construct, IrValue *mask) {
    return note(m, construct)->loses_members ? build_both(&m->b, mask, ir_get(&m->b, m->members)) : mask;
}

static void mask_break(Masker *m, const IrValue *jump) {
    const IrValue *target = jump->target, *inner = split_around(&m->shapes, jump, target);
    Note *own = note(m, target);
    const bool blends = is_split(m, target) && (own->has_results || has_parked_lanes(&m->shapes, target, jump));
    set_merges(m, jump, &target->construct->results, blends);
    own->has_results = true;
    if (own->is_escaped)
        ir_set(&m->b, own->arrived, ir_binary(&m->b, IR_OR, ir_get(&m->b, own->arrived), m->mask));
    jump_out_of(m, inner ? inner : target);
}

static void mask_block(Masker *m, const IrBlock *block);

static bool is_light(const IrBlock *side) {
    unsigned count = 0;
    for (const IrValue *value = side->first; value->next; value = value->next)
        if (!ir_op_has(value->op, TRAIT_PURE) || ir_op_has(value->op, TRAIT_COSTLY) || ++count > LIGHT_INSTRUCTIONS)
            return false;
    return ir_falls_through(side) || side->last->operand_count <= LIGHT_RESULTS;
}

static void mask_sides(Masker *m, IrValue *branch) {
    IrBuilder *b = &m->b;
    IrValue *entered = m->mask, *condition = vector_of(m, branch->operands[0]);
    for (unsigned i = 0; i < 2; i++) {
        m->mask = still_members(m, branch, build_both(b, entered, i ? ir_not(b, condition) : condition));
        IrValue *copy = is_light(ir_block(branch, i)) ? NULL : ir_begin_if(b, build_any(b, m->mask));
        note(m, branch)->copy = copy;
        mask_block(m, ir_block(branch, i));
        if (copy)
            ir_end(b, copy);
    }
}

static void keep_construct(Masker *m, IrValue *construct) {
    IrBuilder *b = &m->b;
    Note *own = note(m, construct);
    IrValue *entered = m->mask;
    if (construct->op == IR_LOOP) {
        make_homes(m, &construct->construct->carried);
        set_merges(m, construct, &construct->construct->carried, false);
        if (is_split(m, construct) || own->is_escaped)
            own->staying = variable_with(b, entered, "staying");
    }
    own->copy = construct->op == IR_IF     ? ir_begin_if(b, first_of(m, construct->operands[0]))
                : construct->op == IR_LOOP ? ir_begin_loop(b)
                                           : ir_begin_scope(b);
    for (unsigned i = 0; i < ir_block_count(construct); i++) {
        if (i)
            ir_begin_else(b, own->copy);
        m->mask = own->staying.address ? ir_get(b, own->staying) : entered;
        get_merges(m, &construct->construct->carried);
        mask_block(m, ir_block(construct, i));
    }
    ir_end(b, own->copy);
}

static void mask_construct(Masker *m, IrValue *construct) {
    IrBuilder *b = &m->b;
    Note *own = note(m, construct);
    IrValue *entered = m->mask;
    make_homes(m, &construct->construct->results);
    if (own->is_escaped)
        own->arrived = variable_with(b, ir_bool(b, false), "arrived");
    (flow_of(&m->shapes, construct)->is_varying ? mask_sides : keep_construct)(m, construct);
    m->mask = own->is_escaped ? still_members(m, construct, ir_get(b, own->arrived)) : entered;
    if (own->is_escaped && is_split(m, construct)) {
        IrValue *is_empty = ir_begin_if(b, ir_not(b, build_any(b, m->mask)));
        go_to_others(m, construct);
        ir_end(b, is_empty);
    }
    get_merges(m, &construct->construct->results);
}

static void mask_barrier(Masker *m, IrValue *barrier) {
    IrBuilder *b = &m->b;
    if (may_miss_lanes(&m->shapes, barrier)) {
        IrValue *others = build_both(b, ir_get(b, m->members), ir_not(b, m->mask));
        IrValue *has_others = ir_begin_if(b, build_any(b, others));
        build_rarely(b);
        IrValue *is_new = ir_begin_if(b, ir_build(b, IR_FORK, IR_BOOL, NULL, 0));
        ir_set(b, m->members, others);
        go_to_others(m, barrier);
        ir_end(b, is_new);
        ir_end(b, has_others);
        ir_set(b, m->members, m->mask);
    }
    IrValue *vote = barrier->operand_count ? build_both(b, vector_of(m, barrier->operands[0]), m->mask) : NULL;
    set_copy(m, barrier, build_copy(b, barrier, &vote));
}

// The lowest thread that fails before the next barrier is the one to report, so the lanes below this one go on.
static void mask_failure(Masker *m, IrValue *failure) {
    IrBuilder *b = &m->b;
    IrValue *lane = build_lowest_bit(b, build_lane_bits(b, m->mask)), *operands[5];
    for (uint32_t i = 0; i < 4; i++) {
        operands[i] = vector_of(m, failure->operands[i]);
        if (!is_same_in_lanes(&m->shapes, failure->operands[i])) {
            fill_slot(b, 0, operands[i]);
            operands[i] = ir_load(b, operands[i]->type, slot_cell(b, 0, operands[i]->type, lane));
        }
    }
    operands[4] = ir_binary(b, IR_ADD, thread_index(b), lane);
    ir_build(b, IR_FAIL, IR_VOID, operands, COUNT_OF(operands));
    keep_members(m, ir_binary(b, IR_LT_U, build_lane(b), lane));
    if (m->has_warps)
        ir_return(b, NULL);
    else
        go_to_others(m, failure);
}

static void mask_jump(Masker *m, IrValue *jump) {
    if (jump->op == IR_BREAK) {
        mask_break(m, jump);
    } else if (jump->op == IR_REPEAT) {
        set_merges(m, jump, &jump->target->construct->carried, false);
        if (note(m, jump->target)->staying.address)
            ir_set(&m->b, note(m, jump->target)->staying, m->mask);
    } else {
        keep_members(m, ir_not(&m->b, m->mask));
        go_to_others(m, jump);
    }
}

static void mask_block(Masker *m, const IrBlock *block) {
    IR_FOR_EACH (value, block) {
        m->b.location = value->location;
        if (ir_op_has(value->op, TRAIT_PURE))
            mask_operation(m, value);
        else if (ir_is_construct(value))
            mask_construct(m, value);
        else if (ir_op_has(value->op, TRAIT_ENDS_BLOCK))
            mask_jump(m, value);
        else if (ir_is_access(value))
            (value->op == IR_ATOMIC ? mask_atomic : mask_access)(m, value);
        else if (ir_is_barrier(value->op))
            mask_barrier(m, value);
        else if (ir_is_warp_operation(value->op))
            mask_warp_operation(m, value);
        else if (value->op == IR_FAIL)
            mask_failure(m, value);
        else
            build_copy(&m->b, value, NULL);
        if (!ir_is_reachable(&m->b))
            return;
    }
}

bool mask_lanes(Pass *pass) {
    IrFunction *form = pass->kernel;
    Masker m = {.b = ir_builder_at_end(form, &form->body),
                .shapes = find_shapes(pass->scratch, form),
                .copies = SIDE_TABLE(pass->scratch, Copies),
                .notes = SIDE_TABLE(pass->scratch, Note),
                .uses = count_uses(pass->scratch, form),
                .records = SIDE_TABLE(pass->scratch, void *)};
    IrBlock source = {0};
    ir_move_tail(form->body.first, &source, NULL);
    IR_WALK (value, &source) {
        mark_escapes(&m, value);
        if (ir_is_access(value))
            value->access.memory = (uint8_t)value->operands[0]->space;
        m.has_warps |= ir_is_warp_operation(value->op);
    }
    m.mask = ir_bool(&m.b, true);
    mask_block(&m, &source);
    return true;
}
