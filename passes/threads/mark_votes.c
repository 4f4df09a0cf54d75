// Marks each ballot and counting barrier whose value is only compared with zero, as in __any_sync, __all_sync and
// __syncthreads_or. A back end can then use a vote, which gives the truth value at once.
#include "passes/passes.h"

bool mark_votes(Pass *pass) {
    IR_WALK (value, &pass->kernel->body) {
        if (value->op == IR_BALLOT || value->op == IR_BARRIER_COUNT)
            value->is_only_tested = true;
        const bool tests = (value->op == IR_EQ || value->op == IR_NE) && ir_equals(value->operands[1], 0);
        for (uint32_t i = 0; !tests && i < value->operand_count; i++)
            if (value->operands[i]->op == IR_BALLOT || value->operands[i]->op == IR_BARRIER_COUNT)
                value->operands[i]->is_only_tested = false;
    }
    return false;
}
