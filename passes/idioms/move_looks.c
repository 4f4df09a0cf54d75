// Brings each look at a cell to where passes/idioms/looks.c can judge it: alone, and in the same loop as its atomic.
#include "passes/idioms/idioms.h"

static bool is_plain_load(const IrValue *value) {
    return value->op == IR_LOAD && !value->access.is_volatile && !value->access.hint;
}

// Two loads with no effect between them give the same value, also in lock step.
//
//     if (max(load p, x) != load p)        old = load p; if (max(old, x) != old)
void merge_looks(const Pass *pass) {
    Terms terms = find_terms(pass);
    Table last_loads = {.arena = pass->scratch};
    uint32_t last_effect = 0;
    IrValueList pairs = {0};
    IR_WALK (value, &pass->kernel->body) {
        if (ir_has_effect(value) || value->op == IR_LOOP)
            last_effect = position_of(&terms, value);
        if (!is_plain_load(value) || is_steady_load(&terms, value))
            continue;
        const Term *address = term_of(&terms, value->operands[0]);
        IrValue *earlier = table_find_pointer(&last_loads, address);
        if (earlier && position_of(&terms, earlier) > last_effect && is_same_cell(&terms, earlier, value) &&
            is_visible(&terms, earlier, value)) {
            VECTOR_PUSH(pass->scratch, &pairs, value);
            VECTOR_PUSH(pass->scratch, &pairs, earlier);
        } else {
            table_set_pointer(&last_loads, address, value);
        }
    }
    for (uint32_t i = 0; i < pairs.count; i += 2) {
        IrBuilder b = ir_builder_before(pass->kernel, pairs.items[i]);
        ir_replace(pairs.items[i], ir_reinterpret(&b, pairs.items[i]->type, pairs.items[i + 1]));
    }
    ir_update_function(pass->kernel);
}

// The look that a value is, or NULL.
static IrValue *look_in(Terms *terms, IrValue *value) {
    value = value->op == IR_BITCAST ? value->operands[0] : value;
    return value->op == IR_LOAD && value->block && !is_steady_load(terms, value) ? value : NULL;
}

// An atomic in the loop that the look may save, if no barrier comes between them in any round; else NULL.
static IrValue *atomic_after(Terms *terms, const IrValue *look, const IrValue *loop) {
    IrValue *atomic = NULL;
    const IrValue *outermost = loop;
    while (ir_innermost_loop(outermost) != ir_innermost_loop(look))
        outermost = ir_innermost_loop(outermost);
    for (IrValue *value = look->next; value != outermost->next; value = ir_walk_next(look->block, value)) {
        if (ir_is_barrier(value->op))
            return NULL;
        if (may_be_saved(value) && is_idempotent(value->access.atomic) && is_same_cell(terms, value, look) &&
            ir_innermost_loop(value) == loop)
            atomic = value;
    }
    return atomic;
}

// This holds only if the new look is then taken away, as one whose value does not matter. The bet sees to that.
//
//     old = load p; loop { if (x > old) atomic max p, x }        loop { old = load p; if (x > old) atomic max p, x }
static IrValue *sink_look(Idioms *idioms, Terms *terms, const IrValue *look, const IrValue *loop) {
    IrValue *atomic = atomic_after(terms, look, loop);
    if (!atomic || idiom_note(idioms, look)->is_refused || idiom_note(idioms, loop)->is_retry_loop)
        return NULL;
    add_bet(idioms, look, atomic);
    IrBuilder b = ir_builder_before(idioms->pass->kernel, ir_block(loop, 0)->first);
    b.location = look->location;
    return ir_load(&b, look->type, look->operands[0]);
}

void sink_looks(Idioms *idioms) {
    const Pass *pass = idioms->pass;
    Terms terms = find_terms(pass);
    Table sunk = {.arena = pass->scratch}; // by look and loop; the look itself where it stays
    IR_WALK (value, &pass->kernel->body)
        for (uint32_t i = 0; i < value->operand_count; i++) {
            IrValue *look = look_in(&terms, value->operands[i]);
            const IrValue *loop = look ? ir_innermost_loop(value) : NULL;
            if (!loop || loop == ir_innermost_loop(look))
                continue;
            void **slot = table_slot(&sunk, (const uint32_t[]){look->id, loop->id}, 2 * sizeof(uint32_t));
            if (!*slot && !(*slot = sink_look(idioms, &terms, look, loop)))
                *slot = look;
            IrBuilder b = ir_builder_before(pass->kernel, value);
            if (*slot != look)
                value->operands[i] = ir_reinterpret(&b, value->operands[i]->type, *slot);
        }
}
