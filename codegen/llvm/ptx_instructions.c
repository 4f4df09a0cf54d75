// The operations that PTX has its own instructions for.
#include "codegen/llvm/ptx_memory.h"
#include "ir/known_bits.h"

LLVMValueRef ptx_opaque(Translator *t, LLVMValueRef value, IrType type) {
    if (type == IR_I8)
        return resize_unsigned(t, ptx_opaque(t, resize_unsigned(t, value, IR_I16), IR_I16), IR_I8);
    const char *code = arena_format(t->arena, "mov.b%u \t$0, $1;", ir_width(type));
    const char *constraints = arena_format(t->arena, "=%c,%c", register_class(type), register_class(type));
    return call_assembly(t, t->types[type], code, constraints, false, &value, 1);
}

// LLVM adds `.ftz` to other instructions by itself, but each approximation has an intrinsic of its own for it.
static LLVMValueRef approximation(Translator *t, const IrValue *value, const char *name) {
    const char *intrinsic =
        arena_format(t->arena, "llvm.nvvm.%s.approx%s%s", name, t->kernel->flushes_subnormals ? ".ftz" : "",
                     value->op == IR_ROUGH_EXP2 ? "" : ".f");
    return call_with_operands(t, intrinsic, value);
}

// The top bit of a nibble would make `prmt` spread the byte's sign.
static LLVMValueRef permute(Translator *t, const IrValue *value) {
    LLVMValueRef selector = operand_of(t, value, 2);
    if (ir_possible_ones(value->operands[2]) & 0x8888)
        selector = LLVMBuildAnd(t->builder, selector, constant_of(t, IR_I32, 0x7777), "");
    return call_intrinsic(t, "llvm.nvvm.prmt", VALUES(operand_of(t, value, 0), operand_of(t, value, 1), selector));
}

static LLVMValueRef float_to_integer(Translator *t, const IrValue *value) {
    const char *name = arena_format(t->arena, "llvm.nvvm.%c2%s%s.rz", value->operands[0]->type == IR_F32 ? 'f' : 'd',
                                    value->op == IR_FLOAT_TO_UNSIGNED ? "u" : "", value->type == IR_I32 ? "i" : "ll");
    return call_with_operands(t, name, value);
}

static LLVMValueRef barrier(Translator *t, const IrValue *value) {
    LLVMValueRef operands[] = {constant_of(t, IR_I32, 0), value->operand_count ? operand_of(t, value, 0) : NULL};
    const char *kind = !value->operand_count ? "sync" : value->is_only_tested ? "red.or" : "red.popc";
    const char *name =
        arena_format(t->arena, "llvm.nvvm.barrier.cta.%s%s.all", kind, value->is_apart ? "" : ".aligned");
    LLVMValueRef result = call_intrinsic(t, name, operands, 1 + value->operand_count);
    return value->is_only_tested ? resize_unsigned(t, result, IR_I32) : result;
}

static LLVMValueRef fence(Translator *t, IrScope scope) {
    static const char *const names[] = {[SCOPE_DEVICE] = "llvm.nvvm.membar.gl",
                                        [SCOPE_BLOCK] = "llvm.nvvm.membar.cta",
                                        [SCOPE_SYSTEM] = "llvm.nvvm.membar.sys"};
    return call_intrinsic(t, names[scope], NULL, 0);
}

// vprintf takes the arguments in memory, each at a multiple of its size.
static LLVMValueRef print(Translator *t, const IrValue *value) {
    LLVMValueRef memory = value->operand_count > 1 ? ptx_allocate_local(t, 8 * (uint64_t)(value->operand_count - 1), 8)
                                                   : LLVMConstNull(t->types[IR_POINTER]);
    uint64_t offset = 0;
    for (uint32_t i = 1; i < value->operand_count; i++) {
        const unsigned size = ir_size(value->operands[i]->type);
        offset = align_up(offset, size);
        store_aligned(t, offset_by(t, memory, offset),
                      value_as(t, value->operands[i], t->types[value->operands[i]->type]), size);
        offset += size;
    }
    return call_external(t, t->types[IR_I32], "vprintf", false,
                         VALUES(value_as(t, value->operands[0], t->types[IR_POINTER]), memory));
}

static LLVMValueRef fail(Translator *t, const IrValue *value) {
    LLVMValueRef *operands = generic_operands(t, value);
    operands[value->operand_count] = constant_of(t, IR_I64, sizeof(char));
    return call_external(t, t->types[IR_VOID], "__assertfail", false, operands, value->operand_count + 1);
}

LLVMValueRef ptx_instruction(Translator *t, const IrValue *value) {
    const bool can_funnel = target_can(ptx_of(t)->target, CAN_FUNNEL);
    LLVMValueRef zero = constant_of(t, IR_I32, 0);
    switch (value->op) {
    case IR_DIV_S:
    case IR_DIV_U:
    case IR_REM_S:
    case IR_REM_U: return ptx_divide(t, value);
    case IR_OFFSET: return ptx_offset(t, value);
    case IR_SHL:
    case IR_SHR_U:
    case IR_SHR_S: return ptx_shift(t, value);
    case IR_FUNNEL_LEFT_CLAMP: return can_funnel ? call_with_operands(t, "llvm.nvvm.fshl.clamp", value) : NULL;
    case IR_FUNNEL_RIGHT_CLAMP: return can_funnel ? call_with_operands(t, "llvm.nvvm.fshr.clamp", value) : NULL;
    case IR_PERMUTE: return permute(t, value);
    case IR_ROUGH_EXP2: return approximation(t, value, "ex2");
    case IR_ROUGH_LOG2: return approximation(t, value, "lg2");
    case IR_ROUGH_SIN: return approximation(t, value, "sin");
    case IR_ROUGH_COS: return approximation(t, value, "cos");
    case IR_ROUGH_SQRT: return approximation(t, value, "sqrt");
    case IR_ROUGH_RSQRT: return approximation(t, value, "rsqrt");
    case IR_ROUGH_RECIPROCAL: return call_with_operands(t, "llvm.nvvm.rcp.approx.ftz.f", value);
    case IR_ROUGH_DIVIDE: return approximation(t, value, "div");
    case IR_FLOAT_TO_SIGNED:
    case IR_FLOAT_TO_UNSIGNED: return float_to_integer(t, value);
    case IR_OPAQUE: return ptx_opaque(t, operand_of(t, value, 0), value->type);
    case IR_LOAD:
    case IR_STORE: return ptx_access_memory(t, value);
    case IR_ATOMIC: return ptx_atomic(t, value);
    case IR_BARRIER:
    case IR_BARRIER_COUNT: return barrier(t, value);
    case IR_FENCE: return fence(t, value->access.scope);
    case IR_YIELD: return zero;
    case IR_PRINT: return print(t, value);
    case IR_FAIL: return fail(t, value);
    default: return ir_is_warp_operation(value->op) ? ptx_warp_operation(t, value) : ptx_intrinsic(t, value);
    }
}
