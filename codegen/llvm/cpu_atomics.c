// Atomics on the CPU. A block's threads all run on one thread of the host, so its own memory needs no lock.
#include "codegen/llvm/cpu.h"

static const struct {
    bool is_direct; // LLVM's atomicrmw has just this meaning
    LLVMAtomicRMWBinOp direct;
    LLVMOpcode binary;
    const char *intrinsic;
} forms[ATOMIC_OP_COUNT] = {
    [ATOMIC_ADD] = {true, LLVMAtomicRMWBinOpAdd, .binary = LLVMAdd},
    [ATOMIC_SUB] = {true, LLVMAtomicRMWBinOpSub, .binary = LLVMSub},
    [ATOMIC_MIN_S] = {true, LLVMAtomicRMWBinOpMin, .intrinsic = "llvm.smin"},
    [ATOMIC_MIN_U] = {true, LLVMAtomicRMWBinOpUMin, .intrinsic = "llvm.umin"},
    [ATOMIC_MAX_S] = {true, LLVMAtomicRMWBinOpMax, .intrinsic = "llvm.smax"},
    [ATOMIC_MAX_U] = {true, LLVMAtomicRMWBinOpUMax, .intrinsic = "llvm.umax"},
    [ATOMIC_AND] = {true, LLVMAtomicRMWBinOpAnd, .binary = LLVMAnd},
    [ATOMIC_OR] = {true, LLVMAtomicRMWBinOpOr, .binary = LLVMOr},
    [ATOMIC_XOR] = {true, LLVMAtomicRMWBinOpXor, .binary = LLVMXor},
    [ATOMIC_EXCHANGE] = {.is_direct = true, .direct = LLVMAtomicRMWBinOpXchg},
    [ATOMIC_INCREMENT] = {.is_direct = true, .direct = LLVMAtomicRMWBinOpUIncWrap},
    [ATOMIC_DECREMENT] = {.is_direct = true, .direct = LLVMAtomicRMWBinOpUDecWrap},
    [ATOMIC_FADD] = {true, LLVMAtomicRMWBinOpFAdd, .binary = LLVMFAdd},
    [ATOMIC_FMIN] = {.intrinsic = "llvm.minimumnum"},
    [ATOMIC_FMAX] = {.intrinsic = "llvm.maximumnum"},
};

// What the cell holds after the atomic.
static LLVMValueRef combine(Translator *t, const IrValue *value, LLVMValueRef old) {
    LLVMBuilderRef b = t->builder;
    const IrAtomicOp op = value->access.atomic;
    LLVMValueRef x = operand_of(t, value, 1);
    if (forms[op].binary)
        return LLVMBuildBinOp(b, forms[op].binary, old, x, "");
    if (forms[op].intrinsic)
        return call_intrinsic(t, forms[op].intrinsic, VALUES(old, x));
    if (op == ATOMIC_EXCHANGE)
        return x;
    if (op == ATOMIC_CAS)
        return LLVMBuildSelect(b, LLVMBuildICmp(b, LLVMIntEQ, old, x, ""), operand_of(t, value, 2), old, "");
    LLVMValueRef stepped =
        LLVMBuildAdd(b, old, LLVMConstInt(LLVMTypeOf(old), op == ATOMIC_INCREMENT ? 1 : -1, true), "");
    LLVMValueRef stays_in_range = LLVMBuildICmp(b, LLVMIntULT, op == ATOMIC_INCREMENT ? old : stepped, x, "");
    return LLVMBuildSelect(b, stays_in_range, stepped, op == ATOMIC_INCREMENT ? constant_of(t, value->type, 0) : x, "");
}

static LLVMValueRef compare_and_swap(Translator *t, LLVMValueRef pointer, LLVMValueRef expected, LLVMValueRef bits) {
    LLVMValueRef outcome = LLVMBuildAtomicCmpXchg(t->builder, pointer, expected, bits, LLVMAtomicOrderingMonotonic,
                                                  LLVMAtomicOrderingMonotonic, false);
    LLVMSetAlignment(outcome, LLVMGetIntTypeWidth(LLVMTypeOf(bits)) / 8);
    return LLVMBuildExtractValue(t->builder, outcome, 0, "");
}

// For the emulation of a target that has an instruction which LLVM lacks.
static LLVMValueRef swap_until_done(Translator *t, const IrValue *value, LLVMValueRef pointer) {
    LLVMBuilderRef b = t->builder;
    LLVMTypeRef integer = t->types[ir_integer_type(ir_width(value->type))];
    LLVMBasicBlockRef before = LLVMGetInsertBlock(b), loop = add_block(t), after = add_block(t);
    LLVMBuildBr(b, loop);
    LLVMPositionBuilderAtEnd(b, loop);
    LLVMValueRef guess = LLVMBuildPhi(b, integer, "");
    LLVMValueRef old = LLVMBuildBitCast(b, guess, t->types[value->type], "");
    LLVMValueRef seen = compare_and_swap(t, pointer, guess, LLVMBuildBitCast(b, combine(t, value, old), integer, ""));
    LLVMAddIncoming(guess, (LLVMValueRef[]){LLVMConstNull(integer), seen}, (LLVMBasicBlockRef[]){before, loop}, 2);
    LLVMBuildCondBr(b, LLVMBuildICmp(b, LLVMIntEQ, seen, guess, ""), after, loop);
    LLVMPositionBuilderAtEnd(b, after);
    return old;
}

LLVMValueRef cpu_atomic(Translator *t, const IrValue *value) {
    const IrAtomicOp op = value->access.atomic;
    const IrSpace space = value->access.memory ? value->access.memory : value->operands[0]->space;
    LLVMValueRef pointer = operand_of(t, value, 0);
    if (space == SPACE_SHARED || space == SPACE_LOCAL) {
        LLVMValueRef old = load_aligned(t, t->types[value->type], pointer, ir_size(value->type));
        store_aligned(t, pointer, combine(t, value, old), ir_size(value->type));
        return old;
    }
    if (op == ATOMIC_CAS)
        return compare_and_swap(t, pointer, operand_of(t, value, 1), operand_of(t, value, 2));
    if (!forms[op].is_direct)
        return swap_until_done(t, value, pointer);
    LLVMValueRef old = LLVMBuildAtomicRMW(t->builder, forms[op].direct, pointer, operand_of(t, value, 1),
                                          LLVMAtomicOrderingMonotonic, false);
    LLVMSetAlignment(old, ir_size(value->type));
    return old;
}
