// What LLVM's optimiser does to a kernel for PTX.
//
// PTX is the input of another optimising compiler, ptxas or the driver, which does its own scheduling and register
// allocation. So LLVM runs the passes that ptxas has no match for, and then generates code at level 0. These of its
// usual passes are left out on purpose:
//
// - loop-reduce would end loops by 64-bit comparisons, and ptxas unrolls only those that count in 32 bits;
// - infer-address-spaces would take a null pointer for one to shared memory;
// - slsr and nary-reassociate take quadratic time in the long chains of a hash;
// - jump-threading would copy code at which the lanes of a warp are meant to meet.
#include "codegen/llvm/ptx_spelling.h"

#define COMBINE "instcombine<no-verify-fixpoint>,"

static const char first_passes[] = "early-cse,simplifycfg," COMBINE;
static const char loop_passes[] = "loop-mssa(loop-rotate,licm),loop(indvars,loop-deletion),"
                                  "loop-unroll<O2;no-partial;no-runtime;no-peeling>,sroa,";
static const char value_passes[] = "gvn,correlated-propagation," COMBINE "simplifycfg,";
static const char address_passes[] =
    "separate-const-offset-from-gep,speculative-execution,early-cse,loop-mssa(licm),infer-alignment";
static const char after_spelling[] = "early-cse,load-store-vectorizer,dce";

// Moves the instructions before `rest` to a new block, which takes the place of theirs as a target of branches.
static void cut_before(Translator *t, LLVMValueRef rest) {
    LLVMBasicBlockRef block = LLVMGetInstructionParent(rest);
    LLVMBasicBlockRef head = LLVMInsertBasicBlockInContext(t->context, block, "");
    LLVMValueRef end = LLVMGetBasicBlockTerminator(block);
    LLVMInstructionRemoveFromParent(end); // or the phis that follow would take the new block for their source
    LLVMReplaceAllUsesWith(LLVMBasicBlockAsValue(block), LLVMBasicBlockAsValue(head));
    LLVMSetCurrentDebugLocation2(t->builder, NULL);
    LLVMPositionBuilderAtEnd(t->builder, block);
    LLVMInsertIntoBuilder(t->builder, end);
    LLVMPositionBuilderAtEnd(t->builder, head);
    for (LLVMValueRef value; (value = LLVMGetFirstInstruction(block)) != rest;) {
        LLVMInstructionRemoveFromParent(value);
        LLVMInsertIntoBuilder(t->builder, value);
    }
    LLVMBuildBr(t->builder, block);
}

// Instruction selection takes more than linear time in the length of a basic block.
static void cut_long_blocks(Translator *t, LLVMValueRef function) {
    enum { LONGEST_BLOCK = 256 };
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block; block = LLVMGetNextBasicBlock(block)) {
        unsigned length = 0;
        for (LLVMValueRef value = LLVMGetFirstInstruction(block); value != LLVMGetBasicBlockTerminator(block);
             value = LLVMGetNextInstruction(value)) {
            length = opcode_of(value) == LLVMPHI || opcode_of(value) == LLVMAlloca ? 0 : length + 1;
            if (length > LONGEST_BLOCK) {
                cut_before(t, value);
                length = 0;
            }
        }
    }
}

// The attributes restrain LLVM:
//
// - `null_pointer_is_valid`, since a kernel may write to address 0 on purpose;
// - `noimplicitfloat`, or an `and` on the bits of a float would become `fabs`, which in PTX changes a NaN. It is taken
//   off afterwards, because it also keeps accesses from being joined into vectors;
// - `no-jump-tables`, since old PTX has no instruction for them.
static void optimise(Translator *t, LLVMValueRef function) {
    LLVMAttributeRef keeps_bits = named_attribute(t, "noimplicitfloat", 0);
    LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex, named_attribute(t, "null_pointer_is_valid", 0));
    LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex, keeps_bits);
    LLVMAddTargetDependentFunctionAttr(function, "no-jump-tables", "true");
    session_run_passes(t->session, function,
                       arena_format(t->arena, "%s%s%s%s", first_passes, loop_passes, value_passes, address_passes));
    LLVMRemoveEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, LLVMGetEnumAttributeKind(keeps_bits));
}

// The time of LLVM's passes grows at least with the square of the depth, so such a kernel does without them.
static bool is_too_deep(const IrBlock *block, unsigned constructs, unsigned loops) {
    enum { MOST_CONSTRUCTS = 1024, MOST_LOOPS = 64 };
    if (constructs > MOST_CONSTRUCTS || loops > MOST_LOOPS)
        return true;
    IR_FOR_EACH (value, block)
        for (unsigned i = 0; i < ir_block_count(value); i++)
            if (is_too_deep(ir_block(value, i), constructs + 1, loops + (value->op == IR_LOOP)))
                return true;
    return false;
}

void ptx_optimise(Session *session, void *ptx) {
    Translator *t = &((Ptx *)ptx)->translator;
    VECTOR_FOR_EACH (kernel, &t->source->functions) {
        LLVMValueRef function = LLVMGetNamedFunction(session->module, (*kernel)->entry);
        if (!(*kernel)->keeps_its_flow && !is_too_deep(&(*kernel)->body, 0, 0))
            optimise(t, function);
        ptx_spell_function(t, *kernel, function);
        session_run_passes(session, function, after_spelling);
        cut_long_blocks(t, function);
    }
}
