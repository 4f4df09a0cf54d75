#include "passes/shader/unknown_zero.h"

#include "ir/cells.h"

// Any word up to this gives zero. Those above it set the upper half of the result to anything at all.
enum { HIGHEST_WORD = 0x7fff0000, WORD_SHIFT = 16 };

// For a kernel that reaches no buffer through a pointer. A further argument would move what people lay out by hand.
// Direct3D's block indices are small. Vulkan's need not be, but none is past the size of its dispatch.
static IrValue *small_builtin(IrBuilder *b, const Target *target) {
    IrValue *index = ir_builtin(b, BUILTIN_DISPATCH_INDEX, 0);
    if (target->direct3d.is_set)
        return index;
    IrValue *size = ir_builtin(b, BUILTIN_DISPATCH_SIZE, 0);
    return ir_binary(b, IR_SUB, ir_binary(b, IR_MAX_U, index, size), size);
}

static IrValue *small_word(const Pass *pass, IrBuilder *start) {
    IrFunction *kernel = pass->kernel;
    const Roots roots = ir_roots(pass->scratch, kernel);
    VECTOR_FOR_EACH (root, &roots.list) {
        const IrValue *leaf = root->leaf;
        if (leaf->op == IR_PARAMETER && kernel->parameters.items[leaf->parameter.index].type->alignment >= 4 &&
            leaf->parameter.offset % 4 == 0)
            return ir_parameter(start, IR_I32, leaf->parameter.index, leaf->parameter.offset + 4);
    }
    return small_builtin(start, pass->target);
}

IrValue *build_unknown_zero(const Pass *pass, IrBuilder *start) {
    IrValue *zero =
        ir_immediate(start, IR_SHL, ir_immediate(start, IR_MAX_S, small_word(pass, start), HIGHEST_WORD), WORD_SHIFT);
    zero->name = "unknown_zero";
    return zero;
}
