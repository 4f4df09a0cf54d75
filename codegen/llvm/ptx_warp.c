// Warp operations in PTX. From sm_30 they take the `.sync` forms, which need PTX 6.0 but alone stay right when the
// driver compiles the code for Volta or later.
#include "codegen/llvm/ptx_warp.h"

#include "codegen/llvm/ptx_memory.h"

enum { FIRST_WITH_SYNC = 30 };

// What each operation is, and what the target needs for it.
static const struct {
    const char *intrinsic;
    Capability capability;
} forms[IR_OP_COUNT] = {
    [IR_WARP_SYNC] = {"llvm.nvvm.bar.warp.sync", CAN_BALLOT},
    [IR_BALLOT] = {"llvm.nvvm.vote.ballot.sync", CAN_BALLOT},
    [IR_SHUFFLE] = {"llvm.nvvm.shfl.sync.idx.i32", CAN_SHUFFLE},
    [IR_MATCH] = {"llvm.nvvm.match.any.sync.i32", CAN_MATCH},
    [IR_SHUFFLE_INDEX] = {"llvm.nvvm.shfl.sync.idx.i32", CAN_SHUFFLE_PATTERNS},
    [IR_SHUFFLE_UP] = {"llvm.nvvm.shfl.sync.up.i32", CAN_SHUFFLE_PATTERNS},
    [IR_SHUFFLE_DOWN] = {"llvm.nvvm.shfl.sync.down.i32", CAN_SHUFFLE_PATTERNS},
    [IR_SHUFFLE_XOR] = {"llvm.nvvm.shfl.sync.bfly.i32", CAN_SHUFFLE_PATTERNS},
    [IR_REDUCE_ADD] = {"llvm.nvvm.redux.sync.add", CAN_REDUCE},
    [IR_REDUCE_MIN_S] = {"llvm.nvvm.redux.sync.min", CAN_REDUCE},
    [IR_REDUCE_MIN_U] = {"llvm.nvvm.redux.sync.umin", CAN_REDUCE},
    [IR_REDUCE_MAX_S] = {"llvm.nvvm.redux.sync.max", CAN_REDUCE},
    [IR_REDUCE_MAX_U] = {"llvm.nvvm.redux.sync.umax", CAN_REDUCE},
    [IR_REDUCE_AND] = {"llvm.nvvm.redux.sync.and", CAN_REDUCE},
    [IR_REDUCE_OR] = {"llvm.nvvm.redux.sync.or", CAN_REDUCE},
    [IR_REDUCE_XOR] = {"llvm.nvvm.redux.sync.xor", CAN_REDUCE},
    [IR_ACTIVE_MASK] = {"llvm.nvvm.activemask", CAN_CONVERGE},
};

// The last operand of `shfl`: which bits of a lane name its group, and the group's last lane, or for `up` its first.
static LLVMValueRef shuffle_bounds(Translator *t, IrOp op, LLVMValueRef width) {
    LLVMValueRef group_bits = LLVMBuildSub(t->builder, constant_of(t, IR_I32, WARP_SIZE), width, "");
    return LLVMBuildOr(t->builder, LLVMBuildShl(t->builder, group_bits, constant_of(t, IR_I32, 8), ""),
                       constant_of(t, IR_I32, op == IR_SHUFFLE_UP ? 0 : WARP_SIZE - 1), "");
}

// A Fermi warp is never apart, so only its memory needs ordering. LLVM does not know that it can vote.
static LLVMValueRef without_sync(Translator *t, const IrValue *value) {
    if (value->op == IR_WARP_SYNC)
        return call_intrinsic(t, "llvm.nvvm.membar.cta", NULL, 0);
    LLVMValueRef vote = value->op == IR_BALLOT ? operand_of(t, value, 1) : constant_of(t, IR_BOOL, true);
    return call_assembly(t, t->types[IR_I32], "vote.ballot.b32 \t$0, $1;", "=r,b", true, &vote, 1);
}

static LLVMValueRef with_sync(Translator *t, const IrValue *value) {
    const char *intrinsic = forms[value->op].intrinsic;
    LLVMValueRef *operands = generic_operands(t, value);
    require_version(t, value->op == IR_ACTIVE_MASK ? 62 : 60);
    // Code that shuffles through shared memory counts on a vote to order it, as Fermi's does. `vote.sync` does not.
    if (value->op == IR_BALLOT && !target_can(ptx_of(t)->target, CAN_SHUFFLE))
        call_intrinsic(t, forms[IR_WARP_SYNC].intrinsic, operands, 1);
    if (value->op == IR_BALLOT && value->is_only_tested)
        return resize_unsigned(t, call_intrinsic(t, "llvm.nvvm.vote.any.sync", operands, 2), IR_I32);
    if (ir_is_reduction(value->op))
        return call_intrinsic(t, intrinsic, VALUES(operands[1], operands[0]));
    if (value->op == IR_MATCH && value->operands[1]->type == IR_I64)
        intrinsic = "llvm.nvvm.match.any.sync.i64";
    if (value->op != IR_SHUFFLE && !ir_is_shuffle_pattern(value->op))
        return call_intrinsic(t, intrinsic, operands, value->operand_count);
    operands[3] =
        shuffle_bounds(t, value->op, value->op == IR_SHUFFLE ? constant_of(t, IR_I32, WARP_SIZE) : operands[3]);
    return call_intrinsic(t, intrinsic, operands, 4);
}

LLVMValueRef ptx_warp_operation(Translator *t, const IrValue *value) {
    const Target *target = ptx_of(t)->target;
    if (!target_can(target, forms[value->op].capability))
        return NULL;
    LLVMValueRef result = target->sm < FIRST_WITH_SYNC ? without_sync(t, value) : with_sync(t, value);
    ptx_order_memory(t); // old code counts on any warp operation to do so
    if (value->op != IR_BALLOT || ir_equals(value->operands[0], UINT32_MAX) ||
        (value->is_only_tested && target->sm >= FIRST_WITH_SYNC))
        return result;
    return LLVMBuildAnd(t->builder, result, operand_of(t, value, 0), "");
}

bool ptx_lacks_sync(const IrModule *module, const Target *target) {
    if (target->family != FAMILY_PTX || target->sm >= FIRST_WITH_SYNC)
        return false;
    VECTOR_FOR_EACH (kernel, &module->functions)
        IR_WALK (value, &(*kernel)->body)
            if (ir_is_warp_operation(value->op))
                return true;
    return false;
}

// It keeps the capabilities that the module was lowered for.
Target ptx_target_with_sync(const Target *target) {
    Target later = *target;
    later.name = "sm_30";
    later.sm = FIRST_WITH_SYNC;
    return later;
}
