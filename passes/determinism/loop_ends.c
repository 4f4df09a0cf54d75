#include "passes/determinism/loop_ends.h"

#include "ir/builder.h"

// Whether an if has a break out of `loop`, which may be NULL. With `counts_start`, a loop inside it counts too.
static bool steers_loop(const IrValue *branch, const IrValue *loop, bool counts_start) {
    for (unsigned side = 0; side < 2; side++)
        IR_WALK (value, ir_block(branch, side))
            if (value->op == IR_LOOP ? counts_start : loop && ir_leaves(value, loop))
                return true;
    return false;
}

static IrValue *take_detour(IrBuilder *b, IrObject *array, IrValue *bits, IrValue *condition) {
    IrValue *cells = ir_address(b, array), *first = ir_immediate(b, IR_AND, bits, 1);
    IrValue *word = ir_resize(b, IR_I32, condition);
    ir_store(b, ir_element(b, cells, first, 4), word);
    ir_store(b, ir_element(b, cells, ir_immediate(b, IR_XOR, first, 1), 4), word);
    return ir_immediate(b, IR_NE, ir_load(b, IR_I32, ir_element(b, cells, ir_immediate(b, IR_AND, bits, 4), 1)), 0);
}

void hide_loop_ends(IrFunction *kernel, const IrValue *scope, IrObject **detour, IrValue *bits) {
    bool follows_atomic = false;
    kernel->keeps_its_flow = true;
    IR_WALK (value, ir_block(scope, 0)) {
        const IrValue *loop = ir_innermost_loop(value);
        loop = loop && ir_is_inside(loop, scope) ? loop : NULL;
        follows_atomic |= value->op == IR_ATOMIC && !loop;
        if (value->op != IR_IF || !steers_loop(value, loop, follows_atomic))
            continue;
        if (!*detour)
            *detour = ir_object_create(kernel->module, SPACE_LOCAL, "detour", 8, 4);
        IrBuilder b = ir_builder_before(kernel, value);
        value->operands[0] = take_detour(&b, *detour, bits, value->operands[0]);
    }
}
