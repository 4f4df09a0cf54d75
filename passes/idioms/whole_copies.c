// Makes one load and one store of a memcpy of four or eight bytes into a variable, which is how a program gets at the
// bits of a float. The variable then becomes a value, in one piece.
//
//     loop (i = 0) { if (i >= 4) break; store.copy to + i, load from + i }        store to, load from
#include "passes/analysis/fold.h"
#include "passes/idioms/idioms.h"

// Only the prelude's memcpy makes such a store, so its loop is known.
static bool copies_number(const IrValue *store, uint64_t *size) {
    const IrValue *loop = store->op == IR_STORE && store->access.is_copy ? ir_innermost_loop(store) : NULL;
    if (!loop || loop->operand_count != 1 || store->operands[1]->op != IR_LOAD)
        return false;
    const IrValue *test = ir_block(loop, 0)->first, *index = loop->construct->carried.items[0];
    const IrValue *to = store->operands[0], *from = store->operands[1]->operands[0];
    const IrValue *base = pointer_base(store->operands[0]);
    return test->op == IR_LT_U && constant_value(test->operands[1], size) && (*size == 4 || *size == 8) &&
           to->op == IR_OFFSET && to->operands[1] == index && from->op == IR_OFFSET && from->operands[1] == index &&
           base->op == IR_ADDRESS && base->object->space == SPACE_LOCAL;
}

bool copy_numbers_whole(const Pass *pass) {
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
