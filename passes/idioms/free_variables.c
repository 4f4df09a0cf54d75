// Frees the variables that two everyday spellings would keep in memory, so that they become values.
//
// A memcpy of four or eight bytes, which is how a program gets at the bits of a float, becomes one load and one store:
//
//     loop (i = 0) { if (i >= 4) break; store.copy to + i, load from + i }        store to, load from
//
// A load through a choice of references, as std::max gives one, becomes a choice of loads:
//
//     load (if (c) { break &a } else { break &b })        if (c) { break load &a } else { break load &b }
#include "passes/analysis/fold.h"
#include "passes/analysis/liveness.h"
#include "passes/idioms/idioms.h"

static bool is_variable(IrValue *pointer) {
    const IrValue *base = pointer_base(pointer);
    return base->op == IR_ADDRESS && base->object->space == SPACE_LOCAL;
}

// Only the prelude's memcpy makes such a store, so its loop is known.
static bool copies_number(const IrValue *store, uint64_t *size) {
    const IrValue *loop = store->op == IR_STORE && store->access.is_copy ? ir_innermost_loop(store) : NULL;
    if (!loop || loop->operand_count != 1 || store->operands[1]->op != IR_LOAD)
        return false;
    const IrValue *test = ir_block(loop, 0)->first, *index = loop->construct->carried.items[0];
    const IrValue *to = store->operands[0], *from = store->operands[1]->operands[0];
    return test->op == IR_LT_U && constant_value(test->operands[1], size) && (*size == 4 || *size == 8) &&
           to->op == IR_OFFSET && to->operands[1] == index && from->op == IR_OFFSET && from->operands[1] == index &&
           is_variable(store->operands[0]);
}

static bool copy_numbers_whole(const Pass *pass) {
    IrValueList stores = {0};
    uint64_t size;
    IR_WALK (value, &pass->kernel->body)
        if (copies_number(value, &size))
            VECTOR_PUSH(pass->scratch, &stores, value);
    VECTOR_FOR_EACH (item, &stores) {
        const IrValue *store = *item, *load = store->operands[1];
        IrValue *loop = ir_innermost_loop(store);
        IrBuilder b = ir_builder_before(pass->kernel, loop);
        copies_number(store, &size);
        IrValue *number = ir_load(&b, size == 4 ? IR_I32 : IR_I64, load->operands[0]->operands[0]);
        number->access = load->access;
        ir_store(&b, store->operands[0]->operands[0], number)->access = store->access;
        VECTOR_FOR_EACH (result, &loop->construct->results)
            ir_replace(*result, ir_i64(&b, size));
        ir_remove(loop);
    }
    ir_update_function(pass->kernel);
    return stores.count;
}

// Whether a load is sure to follow a construct, with nothing written from the start of that but its own variables.
static bool follows_quietly(const IrValue *load, const IrValue *construct) {
    enum { LONGEST = 64 };
    const IrValue *value = construct;
    for (unsigned steps = 0; load->block == construct->block && value != load && steps < LONGEST; steps++) {
        const bool is_own = value == construct || ir_is_inside(value, construct);
        const bool sets_variable = value->op == IR_STORE && is_variable(value->operands[0]);
        if (is_own ? ir_has_effect(value) && !sets_variable : ir_has_effect(value) || ir_is_construct(value))
            return false;
        value = ir_walk_next(load->block, value);
    }
    return value == load;
}

static bool chooses_variable(const IrValue *result, const IrValueList *breaks) {
    VECTOR_FOR_EACH (jump, breaks)
        if (is_variable((*jump)->operands[result->merge.index]))
            return true;
    return false;
}

static bool load_before_choosing(const Pass *pass) {
    SideTable all_breaks = find_breaks(pass->scratch, pass->kernel);
    bool changed = false;
    IR_WALK (load, &pass->kernel->body) {
        if (load->op != IR_LOAD || load->operands[0]->op != IR_RESULT || load->access.is_volatile || load->access.hint)
            continue;
        const IrValue *pointer = load->operands[0];
        const IrValueList *breaks = &SIDE(&all_breaks, IrValueList, pointer->merge.owner);
        if (!chooses_variable(pointer, breaks) || !follows_quietly(load, pointer->merge.owner))
            continue;
        VECTOR_FOR_EACH (jump, breaks) {
            IrBuilder b = ir_builder_before(pass->kernel, *jump);
            IrValue *loaded = ir_load(&b, load->type, (*jump)->operands[pointer->merge.index]);
            loaded->access = load->access;
            ir_append_operands(pass->kernel, *jump, &loaded, 1);
        }
        ir_replace(load, ir_add_result(pass->kernel, pointer->merge.owner, load->type));
        changed = true;
    }
    ir_update_function(pass->kernel);
    return changed;
}

bool free_variables(const Pass *pass) {
    const bool has_copied = copy_numbers_whole(pass);
    return load_before_choosing(pass) || has_copied;
}
