// A kernel as the resumable function of runtime/kc_cpu.h, which runs one thread.
//
// Where a thread has to wait it notes the number of that stop and returns; the next call jumps straight back. No value
// lives across a stop, as a pass has put all such values into local objects, and those lie in the thread's frame.
#include <stddef.h>

#include "codegen/llvm/cpu.h"
#include "ir/bindings.h"
#include "support/bits.h"

enum { THREAD = CPU_BLOCK + 1 }; // the function's second parameter

static LLVMValueRef read_thread(Translator *t, size_t offset, IrType type) {
    return cpu_read_field(t, LLVMGetParam(t->function, THREAD), offset, type);
}

static void write_thread(Translator *t, size_t offset, IrType type, LLVMValueRef integer) {
    cpu_write_field(t, LLVMGetParam(t->function, THREAD), offset, resize_unsigned(t, integer, type));
}

static LLVMValueRef read_frame(Translator *t) { return read_thread(t, offsetof(kc_cpu_thread, frame), IR_POINTER); }

static LLVMValueRef thread_leaf(Translator *t, const IrValue *leaf) {
    if (leaf->op == IR_BUILTIN && leaf->builtin.which == BUILTIN_THREAD_INDEX)
        return read_thread(t, offsetof(kc_cpu_thread, index) + sizeof(uint32_t) * leaf->builtin.axis, IR_I32);
    if (leaf->op == IR_ADDRESS && leaf->object->space == SPACE_LOCAL)
        return offset_by(t, read_frame(t), ir_layout_offset(&cpu_of(t)->frame, leaf->object));
    return cpu_block_leaf(t, leaf);
}

static void end_thread(Translator *t) { LLVMBuildRet(t->builder, constant_of(t, IR_I32, KC_CPU_RETURNED)); }

// Returns to the runtime, and goes on in a new block.
static LLVMBasicBlockRef leave(Translator *t, kc_cpu_stop reason) {
    LLVMBuildRet(t->builder, constant_of(t, IR_I32, reason));
    LLVMBasicBlockRef next = add_block(t);
    LLVMPositionBuilderAtEnd(t->builder, next);
    t->run_length = 0;
    return next;
}

// Gives the runtime's result.
static LLVMValueRef stop(Translator *t, kc_cpu_stop reason, LLVMValueRef contribution) {
    Cpu *cpu = cpu_of(t);
    write_thread(t, offsetof(kc_cpu_thread, value), IR_I64, contribution);
    write_thread(t, offsetof(kc_cpu_thread, resume), IR_I32, constant_of(t, IR_I32, cpu->resumptions.count + 1));
    VECTOR_PUSH(t->arena, &cpu->resumptions, leave(t, reason));
    return read_thread(t, offsetof(kc_cpu_thread, result), IR_I32);
}

static LLVMValueRef stop_for_warp(Translator *t, kc_cpu_stop reason, const IrValue *value) {
    write_thread(t, offsetof(kc_cpu_thread, mask), IR_I32, operand_of(t, value, 0));
    if (value->op == IR_SHUFFLE)
        write_thread(t, offsetof(kc_cpu_thread, lane), IR_I32, operand_of(t, value, 2));
    return stop(t, reason, value->operand_count > 1 ? operand_of(t, value, 1) : constant_of(t, IR_I64, 0));
}

static LLVMValueRef fail(Translator *t, LLVMValueRef *fields) {
    LLVMValueRef frame = read_frame(t);
    cpu_write_failure(t, frame, fields);
    leave(t, KC_CPU_FAILED);
    return frame;
}

// Where the kernel goes when its observer has seen enough.
static LLVMBasicBlockRef add_halt(Translator *t) {
    LLVMBasicBlockRef current = LLVMGetInsertBlock(t->builder), halt = add_block(t);
    LLVMPositionBuilderAtEnd(t->builder, halt);
    LLVMValueRef text = LLVMBuildGlobalString(t->builder, "-check", "");
    fail(t, (LLVMValueRef[]){text, text, constant_of(t, IR_I32, 0), text});
    end_thread(t);
    LLVMPositionBuilderAtEnd(t->builder, current);
    return halt;
}

static LLVMValueRef observe(Translator *t, const IrValue *value) {
    LLVMValueRef *operands = generic_operands(t, value);
    LLVMValueRef function = LLVMBuildIntToPtr(t->builder, operands[0], t->types[IR_POINTER], "");
    LLVMTypeRef type = signature_of(t, t->types[IR_I8], operands + 1, value->operand_count - 1, false);
    LLVMValueRef verdict = LLVMBuildCall2(t->builder, type, function, operands + 1, value->operand_count - 1, "");
    LLVMBasicBlockRef next = add_block(t);
    if (!cpu_of(t)->halt)
        cpu_of(t)->halt = add_halt(t);
    LLVMBuildCondBr(t->builder, LLVMBuildIsNotNull(t->builder, verdict, ""), cpu_of(t)->halt, next);
    LLVMPositionBuilderAtEnd(t->builder, next);
    return verdict;
}

// Only the emulation of a target without pointers has cells.
static LLVMValueRef cell(Translator *t, const IrValue *value) {
    LLVMValueRef root = operand_of(t, value, 0), index = resize_unsigned(t, operand_of(t, value, 1), IR_I64);
    LLVMValueRef offset = LLVMBuildMul(t->builder, index, constant_of(t, IR_I64, value->operands[2]->bits), "");
    if (value->operands[0]->op == IR_PARAMETER) {
        LLVMValueRef address = LLVMBuildPtrToInt(t->builder, root, t->types[IR_I64], "");
        LLVMValueRef excess = LLVMBuildAnd(
            t->builder, address,
            constant_of(t, IR_I64, binding_alignment(t->kernel->module, value->operands[2]->bits) - 1), "");
        offset = LLVMBuildSub(t->builder, offset, excess, "");
    }
    return LLVMBuildGEP2(t->builder, t->types[IR_I8], root, &offset, 1, "");
}

static LLVMValueRef thread_instruction(Translator *t, const IrValue *value) {
    switch (value->op) {
    case IR_CELL: return cell(t, value);
    case IR_YIELD: return stop(t, KC_CPU_YIELDED, constant_of(t, IR_I64, 0));
    case IR_BARRIER: return stop(t, KC_CPU_BARRIER, constant_of(t, IR_I64, 0));
    case IR_BARRIER_COUNT: return stop(t, KC_CPU_BARRIER, operand_of(t, value, 0));
    case IR_WARP_SYNC:
    case IR_BALLOT: return stop_for_warp(t, KC_CPU_BALLOT, value);
    case IR_SHUFFLE: return stop_for_warp(t, KC_CPU_SHUFFLE, value);
    case IR_MATCH: return stop_for_warp(t, KC_CPU_MATCH, value);
    case IR_PRINT:
        return call_external(t, t->types[IR_I32], "printf", true, generic_operands(t, value), value->operand_count);
    case IR_FAIL: return fail(t, generic_operands(t, value));
    case IR_OBSERVE: return observe(t, value);
    default: return cpu_instruction(t, value);
    }
}

const Backend thread_backend = {
    .private_prefix = "kc.",
    .granule = sizeof(uint64_t), // an emulated target moves whole cells
    .block_limit = 512,
    .line_information = LLVMDWARFEmissionLineTablesOnly,
    .leaf = thread_leaf,
    .instruction = thread_instruction,
    .end_thread = end_thread,
};

static void jump_to_resumption(Cpu *cpu, LLVMBasicBlockRef start) {
    Translator *t = &cpu->translator;
    if (!cpu->resumptions.count) {
        LLVMBuildBr(t->builder, start);
        return;
    }
    LLVMValueRef resume = read_thread(t, offsetof(kc_cpu_thread, resume), IR_I32);
    LLVMValueRef jump = LLVMBuildSwitch(t->builder, resume, start, cpu->resumptions.count);
    for (uint32_t i = 0; i < cpu->resumptions.count; i++)
        LLVMAddCase(jump, constant_of(t, IR_I32, i + 1), cpu->resumptions.items[i]);
}

LLVMValueRef cpu_add_thread_function(Cpu *cpu, const IrFunction *kernel) {
    Translator *t = &cpu->translator;
    LLVMValueRef function = cpu_begin_function(cpu, kernel, &thread_backend, kernel->entry, 2);
    cpu->frame = ir_layout(t->arena, kernel, SPACE_LOCAL);
    cpu->halt = NULL;
    jump_to_resumption(cpu, translate_kernel(t, kernel, function));
    return function;
}
