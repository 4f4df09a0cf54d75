#include "passes/phases/requests.h"

#include "passes/determinism/ordered_form.h"

IrValue *build_served(IrBuilder *b, const Phases *phases, const RequestKind *kind, IrValue *old,
                      IrValue *const *operands) {
    IrValue *atomic = ir_value_create(b->function, IR_ATOMIC, kind->type, 1 + operand_count_of(kind));
    atomic->access.atomic = kind->op;
    for (unsigned i = 0; i < operand_count_of(kind); i++)
        atomic->operands[1 + i] = ir_reinterpret(b, kind->type, operands[i]);
    return build_ordered_update(b, phases->pass->target, atomic, old);
}

// A counter above its bound goes to 0 next, as one at the bound does.
IrValue *build_counted(IrBuilder *b, const RequestKind *kind, IrValue *start, IrValue *total, IrValue *bound) {
    IrValue *sum = ir_binary(b, IR_ADD, start, total);
    if (kind->op == ATOMIC_ADD)
        return sum;
    IrValue *room = ir_binary(b, IR_SUB, bound, ir_binary(b, IR_MIN_U, start, bound));
    IrValue *beyond = ir_immediate(b, IR_SUB, ir_binary(b, IR_SUB, total, room), 1);
    IrValue *wrapped = ir_binary(b, IR_REM_U, beyond, ir_immediate(b, IR_ADD, bound, 1));
    return ir_select(b, ir_binary(b, IR_LE_U, total, room), sum, wrapped);
}
