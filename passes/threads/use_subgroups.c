// Lowers warp operations for a target whose subgroups hold whole warps on some devices and not on others. The kernel
// gets both forms, and the driver drops one when it learns which device it has.
//
//     body                               if (native warps) { body on subgroups } else { body through shared memory }
//
// One form is enough where all the operations are in such an if already, as those of aggregate_atomics are.
#include "ir/clone.h"
#include "passes/threads/warp.h"

IrValue *begin_if_native_warps(IrBuilder *b) {
    return ir_begin_if(b, ir_immediate(b, IR_NE, ir_builtin(b, BUILTIN_NATIVE_WARPS, 0), 0));
}

bool is_for_native_warps(const IrValue *instruction) {
    for (const IrValue *around; (around = ir_parent(instruction)); instruction = around) {
        const IrValue *test = around->op == IR_IF ? around->operands[0] : around;
        if ((test->op == IR_NE || test->op == IR_EQ) && ir_equals(test->operands[1], 0) &&
            test->operands[0]->op == IR_BUILTIN && test->operands[0]->builtin.which == BUILTIN_NATIVE_WARPS)
            return instruction->block == ir_block(around, test->op == IR_EQ);
    }
    return false;
}

static bool has_warp_operations(const IrFunction *kernel, bool for_native_warps) {
    IR_WALK (value, &kernel->body)
        if (ir_is_warp_operation(value->op) && is_for_native_warps(value) == for_native_warps)
            return true;
    return false;
}

// The form for other devices never comes to them, and must not run in lock step for their sake.
static void drop_native_operations(IrFunction *kernel) {
    IR_WALK (value, &kernel->body) {
        if (!ir_is_warp_operation(value->op) || !is_for_native_warps(value))
            continue;
        IrBuilder b = ir_builder_before(kernel, value);
        if (value->type == IR_VOID)
            ir_remove(value);
        else
            ir_replace(value, ir_i32(&b, 0));
    }
    ir_update_function(kernel);
}

// A subgroup's operation is of the active lanes alone. The CPU would wait for every lane of the mask, and so for ever
// for a thread that has returned in the source and now idles at a repaired barrier.
static void emulate_active_lanes(Pass *pass) {
    IR_WALK (value, &pass->kernel->body)
        if (ir_is_warp_operation(value->op) && value->operand_count) {
            IrBuilder b = ir_builder_before(pass->kernel, value);
            value->operands[0] = ir_binary(&b, IR_AND, value->operands[0], ir_active_mask(&b));
        }
}

// A subgroup's ballot takes no mask. The CPU that emulates it learns the active lanes from lock step.
static void lower_to_subgroups(Pass *pass) {
    if (pass->options->on_cpu)
        emulate_active_lanes(pass);
    IR_WALK (value, &pass->kernel->body) {
        IrBuilder b = ir_builder_before(pass->kernel, value);
        ir_update_operands(value);
        IrValue *everyone = ir_i32(&b, UINT32_MAX);
        if (value->op == IR_ACTIVE_MASK && !pass->options->on_cpu) {
            ir_replace(value, ir_ballot(&b, everyone, ir_bool(&b, true)));
        } else if (value->op == IR_BALLOT) {
            IrValue *mask = value->operands[0];
            ir_replace(value, ir_binary(&b, IR_AND, ir_ballot(&b, mask, value->operands[1]), mask));
        }
    }
    ir_update_function(pass->kernel);
    Target native = *pass->target;
    native.capabilities |= CAN_BALLOT | CAN_SHUFFLE;
    Pass own = *pass;
    own.target = &native;
    lower_warp_operations(&own);
}

static void move_body(IrFunction *kernel, IrBlock *to) {
    ir_update_function(kernel);
    ir_move_tail(kernel->body.first, to, NULL);
}

bool use_subgroups(Pass *pass) {
    IrFunction *kernel = pass->kernel;
    if (!target_can(pass->target, CAN_SUBGROUP))
        return lower_warp_operations(pass);
    if (!has_warp_operations(kernel, false)) {
        if (!has_warp_operations(kernel, true))
            return lower_warp_operations(pass);
        lower_to_subgroups(pass);
        return true;
    }

    IrBlock copy = {0}, aside = {0};
    IrBuilder b = ir_builder_at_end(kernel, &copy);
    ir_clone_block(&(IrCloner){.b = &b, .copies = SIDE_TABLE(pass->scratch, IrValue *)}, &kernel->body);
    b = ir_builder_at_end(kernel, &aside);
    IrValue *choice = begin_if_native_warps(&b);

    drop_native_operations(kernel);
    lower_warp_operations(pass);
    move_body(kernel, ir_block(choice, 1));
    ir_move_tail(copy.first, &kernel->body, NULL);
    lower_to_subgroups(pass);
    move_body(kernel, ir_block(choice, 0));

    ir_end(&b, choice);
    ir_build(&b, IR_UNREACHABLE, IR_VOID, NULL, 0);
    ir_move_tail(aside.first, &kernel->body, NULL);
    return true;
}
