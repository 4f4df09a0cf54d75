// Moves loads and costly arithmetic that are the same in every round ahead of their loop.
//
//     for (k = 0; k < n; k++)                      if (0 < n) {
//         if (x[k] > *least)                           l = *least; q = a / b
//             sum += a / b                             for (k = 0; k < n; k++) if (x[k] > l) sum += q
//                                                  }
//
// Arithmetic comes out from under conditions too. A load moves only if the first round would have run it, or if it
// cannot fault. Cheap arithmetic stays unless something else needs it: LLVM and the drivers move that themselves.
#include "passes/loops/loop.h"

// For each loop: the loads that get a register, those that are compared with its writes, and the weight that may run in
// vain.
enum { MOST_LOADS = 32, MOST_TRIES = 128, MOST_SPECULATED = 16 * HEAVY };
enum { LARGEST_CONSTRUCT = 400 };

typedef struct {
    Loop *loop;
    bool follows_unswitching;
    uint32_t loads, tries, speculated;
    bool changed;
} Hoister;

static bool may_move_load(Hoister *hoister, const IrValue *load, bool is_sure) {
    Loop *loop = hoister->loop;
    if (!is_plain_access(load) || (!is_sure && !enclosing_object(load)) || ++hoister->tries > MOST_TRIES)
        return false;
    VECTOR_FOR_EACH (effect, &loop->effects)
        if (may_change(loop->aliases, *effect, load))
            return false;
    return true;
}

static bool has_invariant_operands(Loop *loop, IrValue *value, const IrValue *construct) {
    ir_update_operands(value);
    for (uint32_t i = 0; i < value->operand_count; i++)
        if (!is_invariant_in(loop, value->operands[i]) && !(construct && ir_is_inside(value->operands[i], construct)))
            return false;
    return true;
}

// The size of a construct that only works out its results, and the same ones in every round; else 0.
static uint32_t invariant_size(Hoister *hoister, IrValue *construct) {
    Loop *loop = hoister->loop;
    const bool is_sure = loop_note(loop, construct)->is_sure;
    uint32_t size = 1;
    if (!has_invariant_operands(loop, construct, NULL) || (construct->op == IR_LOOP && !is_sure))
        return 0;
    for (unsigned i = 0; i < ir_block_count(construct); i++)
        IR_WALK (value, ir_block(construct, i))
            if (++size > LARGEST_CONSTRUCT || ir_has_effect(value) || !has_invariant_operands(loop, value, construct) ||
                (ir_leaves(value, construct) && (value->op == IR_RETURN || value->target != construct)) ||
                ((value->op == IR_LOOP || value->op == IR_UNREACHABLE) && !is_sure))
                return 0;
    for (unsigned i = 0; i < ir_block_count(construct); i++)
        IR_WALK (value, ir_block(construct, i))
            if (ir_op_has(value->op, TRAIT_READS) && !(value->op == IR_LOAD && may_move_load(hoister, value, is_sure)))
                return 0;
    return size;
}

// What moving an instruction saves in each round, or 0 if it stays.
static uint32_t gain_of(Hoister *hoister, IrValue *value) {
    Loop *loop = hoister->loop;
    const LoopNote *note = loop_note(loop, value);
    if (ir_is_construct(value))
        return invariant_size(hoister, value);
    if (value->op == IR_LOAD && hoister->loads >= MOST_LOADS)
        return 0;
    if (note->is_invariant)
        return note->weight >= HEAVY ? note->weight : 0;
    const bool moves = value->op == IR_LOAD && has_invariant_operands(loop, value, NULL) &&
                       may_move_load(hoister, value, note->is_sure);
    return moves ? HEAVY : 0;
}

static bool try_to_hoist(Hoister *hoister, IrValue *value) {
    Loop *loop = hoister->loop;
    const bool is_sure = loop_note(loop, value)->is_sure;
    const uint32_t gain = gain_of(hoister, value);
    const uint32_t risk = is_sure || value->op == IR_LOAD ? 0 : gain; // loads have a limit of their own
    if (!gain || hoister->speculated + risk > MOST_SPECULATED)
        return false;
    hoister->speculated += risk;
    hoister->loads += value->op == IR_LOAD;
    if (is_sure)
        guard_loop(loop);
    hoist(loop, value);
    return true;
}

// What stands under an invariant condition waits for unswitching, after which it need not run in vain.
static void hoist_from(Hoister *hoister, const IrBlock *block) {
    Loop *loop = hoister->loop;
    IR_FOR_EACH (value, block) {
        if (loop_note(loop, value)->is_final)
            return;
        weigh(loop, value);
        if (try_to_hoist(hoister, value))
            hoister->changed = true;
        else if (hoister->follows_unswitching || value->op != IR_IF || !is_invariant_in(loop, value->operands[0]))
            for (unsigned i = 0; i < ir_block_count(value); i++)
                hoist_from(hoister, ir_block(value, i));
    }
}

// A loop that changes nothing can only be waiting for another thread, even if its load is not volatile.
bool hoist_from_loop(Loop *loop, bool follows_unswitching) {
    Hoister hoister = {loop, .follows_unswitching = follows_unswitching};
    if (loop->construct->operand_count || loop->effects.count)
        hoist_from(&hoister, ir_block(loop->construct, 0));
    return hoister.changed;
}

static bool hoist_first(Loop *loop) { return hoist_from_loop(loop, false); }
static bool hoist_again(Loop *loop) { return hoist_from_loop(loop, true); }

bool hoist_invariants(Pass *pass) { return for_each_loop(pass, hoist_first, WITH_ALIASES, NULL); }
bool hoist_remaining_invariants(Pass *pass) { return for_each_loop(pass, hoist_again, WITH_ALIASES, NULL); }
