// Turns structured control flow into basic blocks, and results and carried values into phis.
#include <string.h>

#include "codegen/llvm/translator.h"

static void translate_block(Translator *t, const IrBlock *block);

LLVMBasicBlockRef add_block(Translator *t) { return LLVMAppendBasicBlockInContext(t->context, t->function, ""); }

// Blocks are laid out in the order in which they are filled.
static void enter(Translator *t, LLVMBasicBlockRef block) {
    if (block != LLVMGetLastBasicBlock(t->function))
        LLVMMoveBasicBlockAfter(block, LLVMGetLastBasicBlock(t->function));
    LLVMPositionBuilderAtEnd(t->builder, block);
    t->run_length = 0;
}

static LLVMBasicBlockRef add_join(Translator *t, const IrValueList *merges) {
    LLVMBasicBlockRef current = LLVMGetInsertBlock(t->builder), join = add_block(t);
    LLVMPositionBuilderAtEnd(t->builder, join);
    VECTOR_FOR_EACH (merge, merges)
        t->values[(*merge)->id] = LLVMBuildPhi(t->builder, type_of(t, *merge), "");
    LLVMPositionBuilderAtEnd(t->builder, current);
    return join;
}

// Makes the operands of `jump` the values of `merges` when coming from the current block.
static void feed(Translator *t, const IrValue *jump, const IrValueList *merges) {
    LLVMBasicBlockRef from = LLVMGetInsertBlock(t->builder);
    for (uint32_t i = 0; i < merges->count; i++) {
        LLVMValueRef phi = t->values[merges->items[i]->id];
        LLVMValueRef incoming = value_as(t, jump->operands[i], LLVMTypeOf(phi));
        LLVMAddIncoming(phi, &incoming, &from, 1);
    }
}

static LLVMBasicBlockRef prepare_break(Translator *t, const IrValue *jump) {
    feed(t, jump, &jump->target->construct->results);
    return t->labels[jump->target->id]->exit;
}

static LLVMMetadataRef loop_option(Translator *t, const char *name, LLVMMetadataRef value) {
    LLVMMetadataRef parts[] = {LLVMMDStringInContext2(t->context, name, strlen(name)), value};
    return LLVMMDNodeInContext2(t->context, parts, value ? 2 : 1);
}

// LLVM makes as many copies as it is asked for, however large the loop is, and those of nested loops multiply.
enum { MOST_COPIES = 64, LARGEST_UNROLLED = 16384 };

static bool may_unroll(const IrValue *loop, uint64_t size) {
    const uint32_t count = loop->construct->unroll;
    return count != UNROLL_DEFAULT && count <= MOST_COPIES && size * count <= LARGEST_UNROLLED;
}

// The instructions of a block once the loops in it are unrolled. It stops counting past LARGEST_UNROLLED.
static uint64_t unrolled_size(const IrBlock *block) {
    uint64_t size = 0;
    for (const IrValue *value = block->first; value && size <= LARGEST_UNROLLED; value = value->next) {
        uint64_t inside = 0;
        for (unsigned i = 0; i < ir_block_count(value); i++)
            inside += unrolled_size(ir_block(value, i));
        size += 1 + inside * (value->op == IR_LOOP && may_unroll(value, inside) ? value->construct->unroll : 1);
    }
    return size;
}

// Passes `#pragma unroll N` on to LLVM, and through it to ptxas, which unrolls loops of its own accord unless it is
// told not to.
static void request_unrolling(Translator *t, LLVMValueRef branch, const IrValue *construct) {
    const uint32_t count = construct->construct->unroll;
    if (count == UNROLL_DEFAULT ||
        (count != UNROLL_NEVER && !may_unroll(construct, unrolled_size(ir_block(construct, 0)))))
        return;
    LLVMMetadataRef option = count == UNROLL_NEVER ? loop_option(t, "llvm.loop.unroll.disable", NULL)
                                                   : loop_option(t, "llvm.loop.unroll.count",
                                                                 LLVMValueAsMetadata(constant_of(t, IR_I32, count)));
    LLVMMetadataRef parts[] = {LLVMTemporaryMDNode(t->context, NULL, 0), option};
    LLVMMetadataRef loop = LLVMMDNodeInContext2(t->context, parts, COUNT_OF(parts));
    LLVMMetadataReplaceAllUsesWith(parts[0], loop);
    set_metadata(t, branch, "llvm.loop", loop);
}

static void translate_repeat(Translator *t, const IrValue *repeat) {
    const IrConstruct *loop = repeat->target->construct;
    feed(t, repeat, &loop->carried);
    LLVMValueRef branch = LLVMBuildBr(t->builder, t->labels[repeat->target->id]->header);
    request_unrolling(t, branch, repeat->target);
}

static void weigh_branch(Translator *t, LLVMValueRef branch, const IrValue *value) {
    enum { USUAL = 1000 };
    static const char word[] = "branch_weights";
    LLVMMetadataRef parts[3] = {LLVMMDStringInContext2(t->context, word, strlen(word))};
    for (unsigned i = 0; i < 2; i++)
        parts[1 + i] =
            LLVMValueAsMetadata(constant_of(t, IR_I32, ir_block(value, i)->first->op == IR_RARELY ? 1 : USUAL));
    if (parts[1] != parts[2])
        set_metadata(t, branch, "prof", LLVMMDNodeInContext2(t->context, parts, COUNT_OF(parts)));
}

// An arm that only breaks, with no values, needs no block.
static void translate_if(Translator *t, const IrValue *value) {
    LLVMBasicBlockRef arms[2];
    bool is_direct[2];
    for (unsigned i = 0; i < 2; i++) {
        const IrValue *first = ir_block(value, i)->first;
        is_direct[i] = first->op == IR_BREAK && !first->operand_count;
        arms[i] = is_direct[i] ? prepare_break(t, first) : add_block(t);
    }
    weigh_branch(t, LLVMBuildCondBr(t->builder, operand_of(t, value, 0), arms[0], arms[1]), value);
    for (unsigned i = 0; i < 2; i++)
        if (!is_direct[i]) {
            enter(t, arms[i]);
            translate_block(t, ir_block(value, i));
        }
}

static void translate_construct(Translator *t, const IrValue *value) {
    Labels labels = {.exit = add_join(t, &value->construct->results)};
    t->labels[value->id] = &labels;
    if (value->op == IR_LOOP) {
        labels.header = add_join(t, &value->construct->carried);
        feed(t, value, &value->construct->carried);
        LLVMBuildBr(t->builder, labels.header);
        enter(t, labels.header);
    }
    if (value->op == IR_IF)
        translate_if(t, value);
    else
        translate_block(t, ir_block(value, 0));
    t->labels[value->id] = NULL;
    enter(t, labels.exit);
}

// Instruction selection takes more than linear time in the length of a basic block. Accesses are vectorised only within
// one, so a cut avoids them for as long as it can.
static void cut_long_run(Translator *t, const IrValue *value) {
    const uint32_t limit = t->backend->block_limit;
    if (!limit || ++t->run_length < limit)
        return;
    const IrValue *near = value;
    for (unsigned i = 0; i < 8 && near && t->run_length < 2 * limit; i++, near = near->previous)
        if (ir_is_access(near))
            return;
    LLVMBasicBlockRef next = add_block(t);
    LLVMBuildBr(t->builder, next);
    enter(t, next);
}

static void translate_instruction(Translator *t, const IrValue *value) {
    cut_long_run(t, value);
    LLVMValueRef result = t->backend->instruction(t, value);
    if (!result)
        result = translate_operation(t, value);
    if (!result) {
        session_fail(t->session, value->location,
                     arena_format(t->arena, "'%s' has no form on this target", ir_ops[value->op].name));
        result = LLVMConstNull(value->type == IR_VOID ? t->types[IR_BOOL] : type_of(t, value));
    }
    t->values[value->id] = result;
    if (value->type == IR_POINTER)
        t->values[value->id] = value_as(t, value, type_of(t, value));
}

static void translate_block(Translator *t, const IrBlock *block) {
    IR_FOR_EACH (value, block) {
        lines_set(t, value->location);
        if (ir_is_construct(value))
            translate_construct(t, value);
        else if (value->op == IR_BREAK)
            LLVMBuildBr(t->builder, prepare_break(t, value));
        else if (value->op == IR_REPEAT)
            translate_repeat(t, value);
        else if (ir_op_has(value->op, TRAIT_ENDS_BLOCK))
            t->backend->end_thread(t);
        else
            translate_instruction(t, value);
    }
}

LLVMBasicBlockRef translate_kernel(Translator *t, const IrFunction *kernel, LLVMValueRef function) {
    t->kernel = kernel;
    t->function = function;
    t->regions = regions_of_kernel(kernel);
    t->values = ARENA_ARRAY(t->arena, LLVMValueRef, kernel->value_count);
    t->labels = ARENA_ARRAY(t->arena, Labels *, kernel->value_count);
    LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex, named_attribute(t, "nounwind", 0));

    LLVMBasicBlockRef entry = add_block(t), start = add_block(t);
    LLVMPositionBuilderAtEnd(t->session->builders[1], entry);
    lines_begin_kernel(t);
    enter(t, start);
    translate_block(t, &kernel->body);
    LLVMPositionBuilderAtEnd(t->builder, entry);
    lines_set(t, kernel->location);
    return start;
}
