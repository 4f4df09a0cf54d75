// Removes instructions, constructs, results and carried values on which no effect depends.
#include "passes/analysis/liveness.h"
#include "passes/passes.h"

static bool is_live(SideTable *lives, const IrValue *value) { return SIDE(lives, Life, value).is_live; }

static void drop_operands(SideTable *lives, IrValue *value, const IrValueList *merges) {
    value->operand_count = 0;
    for (uint32_t i = 0; i < merges->count; i++)
        if (is_live(lives, merges->items[i]))
            value->operands[value->operand_count++] = value->operands[i];
}

static bool drop_merges(SideTable *lives, IrValueList *merges) {
    const uint32_t count = merges->count;
    merges->count = 0;
    for (uint32_t i = 0; i < count; i++)
        if (is_live(lives, merges->items[i])) {
            merges->items[i]->merge.index = merges->count;
            merges->items[merges->count++] = merges->items[i];
        }
    return merges->count != count;
}

static bool sweep(SideTable *lives, const IrBlock *block) {
    bool changed = false;
    IR_FOR_EACH (value, block) {
        if (value->op == IR_BREAK) {
            drop_operands(lives, value, &value->target->construct->results);
        } else if (value->op == IR_REPEAT) {
            drop_operands(lives, value, &value->target->construct->carried);
        } else if (!is_live(lives, value) && !ir_op_has(value->op, TRAIT_ENDS_BLOCK)) {
            ir_remove(value);
            changed = true;
        } else if (ir_is_construct(value)) {
            if (value->op == IR_LOOP)
                drop_operands(lives, value, &value->construct->carried);
            for (unsigned i = 0; i < ir_block_count(value); i++)
                changed |= sweep(lives, ir_block(value, i));
            changed |= drop_merges(lives, &value->construct->carried);
            changed |= drop_merges(lives, &value->construct->results);
        }
    }
    return changed;
}

bool remove_dead_code(Pass *pass) {
    SideTable lives = find_live_values(pass->scratch, pass->kernel);
    return sweep(&lives, &pass->kernel->body);
}
