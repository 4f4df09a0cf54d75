// What an instruction set cannot do on vectors, as calls of functions that go through the lanes. A module has each of
// them once. Written out at every use, they would take most of the time of compiling.
#include "codegen/llvm/cpu.h"

typedef struct {
    LLVMValueRef function;
    LLVMBasicBlockRef caller; // where to go on, or NULL if the function has its body already
    LLVMMetadataRef line;
} Helper;

// `kind` tells it from the others of this instruction set and width.
static Helper begin_helper(Translator *t, const char *kind, LLVMTypeRef result, LLVMValueRef *arguments,
                           unsigned count) {
    const char *name = arena_format(t->arena, "kc.%s.x%u.%s", kind, t->kernel->gangs.lanes, t->kernel->simd->name);
    Helper helper = {.function = LLVMGetNamedFunction(t->session->module, name)};
    if (helper.function)
        return helper;
    helper = (Helper){LLVMAddFunction(t->session->module, name, signature_of(t, result, arguments, count, false)),
                      LLVMGetInsertBlock(t->builder), LLVMGetCurrentDebugLocation2(t->builder)};
    LLVMSetLinkage(helper.function, LLVMInternalLinkage);
    LLVMAddAttributeAtIndex(helper.function, LLVMAttributeFunctionIndex, named_attribute(t, "nounwind", 0));
    cpu_use_simd(helper.function, t->kernel->simd);
    LLVMSetCurrentDebugLocation2(t->builder, NULL);
    LLVMPositionBuilderAtEnd(t->builder, LLVMAppendBasicBlockInContext(t->context, helper.function, ""));
    return helper;
}

static LLVMValueRef call_helper(Translator *t, Helper helper, LLVMValueRef *arguments, unsigned count) {
    if (helper.caller) {
        LLVMPositionBuilderAtEnd(t->builder, helper.caller);
        LLVMSetCurrentDebugLocation2(t->builder, helper.line);
    }
    return LLVMBuildCall2(t->builder, LLVMGlobalGetValueType(helper.function), helper.function, arguments, count, "");
}

LLVMValueRef cpu_call_operation(Translator *t, const IrValue *value, LLVMValueRef *operands) {
    const char *kind = arena_format(t->arena, "%s.%s", ir_ops[value->op].name, ir_type_name(value->type));
    const Helper helper = begin_helper(t, kind, t->vectors[value->type], operands, value->operand_count);
    if (helper.caller) {
        LLVMValueRef parameters[3];
        LLVMGetParams(helper.function, parameters);
        LLVMBuildRet(t->builder, cpu_vector_operation(t, value, parameters));
    }
    return call_helper(t, helper, operands, value->operand_count);
}

// The parameters of a helper that accesses memory. Consecutive cells need only the first three.
enum { MASK, BASE, CELLS, INDEXES, SCALE, PARAMETER_COUNT };

static LLVMValueRef on_stack(Translator *t, LLVMValueRef vector) {
    LLVMValueRef address = LLVMBuildAlloca(t->builder, LLVMTypeOf(vector), "");
    LLVMSetAlignment(address, 16);
    store_aligned(t, address, vector, 16);
    return address;
}

static LLVMValueRef element_at(Translator *t, LLVMValueRef array, IrType type, LLVMValueRef lane) {
    return LLVMBuildGEP2(t->builder, t->types[type], array, &lane, 1, "");
}

static LLVMValueRef spread_address(Translator *t, LLVMValueRef function, LLVMValueRef index) {
    if (LLVMTypeOf(index) == t->types[IR_POINTER])
        return index;
    LLVMValueRef wide = LLVMBuildSExtOrBitCast(t->builder, index, t->types[IR_I64], "");
    return element_at(t, LLVMGetParam(function, BASE), IR_I8,
                      LLVMBuildMul(t->builder, wide, LLVMGetParam(function, SCALE), ""));
}

// `index_type` is IR_VOID for consecutive cells.
static void build_access_loop(Translator *t, LLVMValueRef function, IrType type, IrType index_type, bool stores) {
    LLVMBuilderRef b = t->builder;
    LLVMBasicBlockRef entry = LLVMGetInsertBlock(b), loop = LLVMAppendBasicBlockInContext(t->context, function, ""),
                      done = LLVMAppendBasicBlockInContext(t->context, function, "");
    LLVMValueRef cells = on_stack(t, LLVMGetParam(function, CELLS)), mask = LLVMGetParam(function, MASK);
    LLVMValueRef indexes = index_type ? on_stack(t, LLVMGetParam(function, INDEXES)) : NULL;
    LLVMBuildCondBr(b, LLVMBuildIsNull(b, mask, ""), done, loop);

    LLVMPositionBuilderAtEnd(b, loop);
    LLVMValueRef left = LLVMBuildPhi(b, t->types[IR_I32], "");
    LLVMValueRef lane =
        resize_unsigned(t, call_intrinsic(t, "llvm.cttz", VALUES(left, constant_of(t, IR_BOOL, true))), IR_I64);
    LLVMValueRef cell = element_at(t, cells, type, lane);
    LLVMValueRef address =
        indexes ? spread_address(t, function,
                                 load_aligned(t, t->types[index_type], element_at(t, indexes, index_type, lane), 1))
                : element_at(t, LLVMGetParam(function, BASE), type, lane);
    store_aligned(t, stores ? address : cell, load_aligned(t, t->types[type], stores ? cell : address, 1), 1);
    LLVMValueRef rest = LLVMBuildAnd(b, left, LLVMBuildSub(b, left, constant_of(t, IR_I32, 1), ""), "");
    LLVMAddIncoming(left, (LLVMValueRef[]){mask, rest}, (LLVMBasicBlockRef[]){entry, loop}, 2);
    LLVMBuildCondBr(b, LLVMBuildIsNull(b, rest, ""), done, loop);

    LLVMPositionBuilderAtEnd(b, done);
    LLVMBuildRet(b, stores ? NULL : load_aligned(t, t->vectors[type], cells, 16));
}

LLVMValueRef cpu_call_access(Translator *t, const IrValue *access) {
    const IrValue *stored = ir_lanes_stored(access);
    const IrType type = ir_lanes_type(access),
                 index_type = ir_is_scattered(access->op) ? access->operands[1]->type : IR_VOID;
    LLVMValueRef arguments[PARAMETER_COUNT] = {[MASK] = cpu_lane_bits(t, ir_lanes_mask(access)),
                                               [BASE] = operand_of(t, access, 0)};
    arguments[CELLS] = stored ? value_as(t, stored, t->vectors[type]) : LLVMConstNull(t->vectors[type]);
    if (index_type) {
        arguments[INDEXES] = value_as(t, access->operands[1], t->vectors[index_type]);
        arguments[SCALE] = operand_of(t, access, 2);
    }
    const unsigned count = index_type ? PARAMETER_COUNT : INDEXES;
    const char *kind =
        arena_format(t->arena, "%s.%s.%s", ir_ops[access->op].name, ir_type_name(type), ir_type_name(index_type));
    const Helper helper = begin_helper(t, kind, stored ? t->types[IR_VOID] : t->vectors[type], arguments, count);
    if (helper.caller)
        build_access_loop(t, helper.function, type, index_type, stored);
    return call_helper(t, helper, arguments, count);
}
