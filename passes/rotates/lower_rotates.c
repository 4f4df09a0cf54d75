// Gives each funnel shift, rotate and byte permute the best form that the target has.
//
//     funnel_left(x, x, 45) on i64        pack(funnel_left(high, low, 13), funnel_left(low, high, 13))
#include "ir/known_bits.h"
#include "passes/passes.h"

typedef struct {
    IrBuilder b;
    unsigned capabilities; // those that may be used
    bool hides;            // the back end would make a funnel shift of plain shifts again
    const char *form;      // what the last 32-bit piece became
} Lowerer;

typedef struct {
    IrValue *high, *low, *count;
    bool is_left;
} Funnel;

static IrValue *keep(Lowerer *lowerer, const Funnel *funnel, const char *form) {
    lowerer->form = form;
    return ir_ternary(&lowerer->b, funnel->is_left ? IR_FUNNEL_LEFT : IR_FUNNEL_RIGHT, funnel->high, funnel->low,
                      funnel->count);
}

// A constant count as one to the left, from 0 to the width.
static unsigned left_amount(const Funnel *funnel) {
    const unsigned width = ir_width(funnel->high->type), count = (unsigned)(funnel->count->bits % width);
    return funnel->is_left ? count : width - count;
}

static IrValue *join_shifts(Lowerer *lowerer, IrValue *high, IrValue *left, IrValue *low, IrValue *right) {
    IrBuilder *b = &lowerer->b;
    IrValue *lower = ir_binary(b, IR_SHR_U, low, right), *upper = ir_binary(b, IR_SHL, high, left);
    lowerer->form = "shifts";
    return ir_binary(b, IR_OR, lower, lowerer->hides ? ir_unary(b, IR_OPAQUE, upper) : upper);
}

static IrValue *masked_minus(IrBuilder *b, uint32_t from, IrValue *count) {
    return ir_immediate(b, IR_AND, ir_binary(b, IR_SUB, ir_i32(b, from), count), 31);
}

static IrValue *expand_word(Lowerer *lowerer, const Funnel *funnel) {
    IrBuilder *b = &lowerer->b;
    IrValue *high = funnel->high, *low = funnel->low, *count = funnel->count;
    if (ir_is_constant(count))
        return join_shifts(lowerer, high, ir_i32(b, left_amount(funnel)), low, ir_i32(b, 32 - left_amount(funnel)));
    if (high == low && lowerer->capabilities & CAN_FUSE_FUNNEL) {
        // Only this spelling, of a rotate to the right, is made one instruction again.
        count = funnel->is_left ? ir_negate(b, count) : count;
        IrValue *left = ir_binary(b, IR_SUB, ir_i32(b, 32), funnel->is_left ? ir_unary(b, IR_OPAQUE, count) : count);
        return join_shifts(lowerer, high, ir_immediate(b, IR_AND, left, 31), low, ir_immediate(b, IR_AND, count, 31));
    }
    IrValue *near = ir_immediate(b, IR_AND, count, 31), *far;
    if (high == low) {
        far = masked_minus(b, 0, count);
    } else { // two steps, so that no count reaches 32
        far = masked_minus(b, 31, count);
        high = funnel->is_left ? high : ir_immediate(b, IR_SHL, high, 1);
        low = funnel->is_left ? ir_immediate(b, IR_SHR_U, low, 1) : low;
    }
    return funnel->is_left ? join_shifts(lowerer, high, near, low, far) : join_shifts(lowerer, high, far, low, near);
}

static IrValue *lower_word(Lowerer *lowerer, const Funnel *funnel) {
    if (ir_is_constant(funnel->count) && left_amount(funnel) % 32 == 0) {
        lowerer->form = "moves";
        return left_amount(funnel) ? funnel->low : funnel->high;
    }
    if (ir_is_constant(funnel->count) && left_amount(funnel) % 8 == 0 && lowerer->capabilities & CAN_PERMUTE) {
        lowerer->form = "prmt";
        IrValue *selector = ir_i32(&lowerer->b, 0x76543210u >> (16 - left_amount(funnel) / 2) & 0xffff);
        return ir_ternary(&lowerer->b, IR_PERMUTE, funnel->low, funnel->high, selector);
    }
    if (lowerer->capabilities & (CAN_FUNNEL | CAN_CALL_FUNNEL))
        return keep(lowerer, funnel, lowerer->capabilities & CAN_FUNNEL ? "shf" : "a call of a helper");
    return expand_word(lowerer, funnel);
}

// Bit 5 of the count picks three of the four words, and two 32-bit funnel shifts do the rest.
static IrValue *lower_wide(Lowerer *lowerer, const Funnel *funnel) {
    IrBuilder *b = &lowerer->b;
    const bool is_rotate = funnel->high == funnel->low;
    IrValue *words[4] = {ir_resize(b, IR_I32, funnel->low), ir_unary(b, IR_HIGH, funnel->low)}, *picked[3];
    words[2] = is_rotate ? words[0] : ir_resize(b, IR_I32, funnel->high);
    words[3] = is_rotate ? words[1] : ir_unary(b, IR_HIGH, funnel->high);
    IrValue *is_far = ir_immediate(b, IR_NE, ir_immediate(b, IR_AND, funnel->count, 32), 0);
    for (unsigned i = 0; i < 3; i++) {
        IrValue *far = words[i + !funnel->is_left], *near = words[i + funnel->is_left];
        picked[i] = i == 2 && is_rotate             ? picked[0]
                    : ir_is_constant(funnel->count) ? (funnel->count->bits & 32 ? far : near)
                                                    : ir_select(b, is_far, far, near);
    }
    IrValue *low = lower_word(lowerer, &(Funnel){picked[1], picked[0], funnel->count, funnel->is_left});
    IrValue *high = lower_word(lowerer, &(Funnel){picked[2], picked[1], funnel->count, funnel->is_left});
    return ir_binary(b, IR_PACK, low, high);
}

static IrValue *lower_narrow(Lowerer *lowerer, const Funnel *funnel) {
    IrBuilder *b = &lowerer->b;
    const unsigned width = ir_width(funnel->high->type);
    IrValue *high = ir_resize(b, IR_I32, funnel->high), *low = ir_resize(b, IR_I32, funnel->low),
            *count = funnel->count;
    const bool swaps_bytes = ir_is_constant(count) && left_amount(funnel) == 8 && lowerer->capabilities & CAN_PERMUTE;
    if (swaps_bytes && width == 16) {
        lowerer->form = "prmt";
        return ir_ternary(b, IR_PERMUTE, low, high, ir_i32(b, 0x41));
    }
    if (ir_is_constant(count))
        return join_shifts(lowerer, high, ir_i32(b, left_amount(funnel)), low, ir_i32(b, width - left_amount(funnel)));
    if (funnel->high == funnel->low && lowerer->capabilities & CAN_FUNNEL) {
        // A word full of copies rotates as each copy does, and needs no mask on the count.
        IrValue *copies = ir_immediate(b, IR_MUL, low, width == 8 ? 0x01010101 : 0x00010001);
        return lower_word(lowerer, &(Funnel){copies, copies, count, funnel->is_left});
    }
    lowerer->form = "shifts";
    IrValue *both = ir_binary(b, IR_OR, ir_immediate(b, IR_SHL, high, width), low);
    count = ir_immediate(b, IR_AND, count, width - 1);
    return funnel->is_left ? ir_immediate(b, IR_SHR_U, ir_binary(b, IR_SHL, both, count), width)
                           : ir_binary(b, IR_SHR_U, both, count);
}

static IrValue *lower_funnel(Lowerer *lowerer, const IrValue *value) {
    const Funnel funnel = {value->operands[0], value->operands[1], value->operands[2], value->op == IR_FUNNEL_LEFT};
    const bool is_rotate = funnel.high == funnel.low;
    if (lowerer->capabilities & CAN_ROTATE && (is_rotate || value->type >= IR_I32))
        return keep(lowerer, &funnel, is_rotate ? "the processor's rotate" : "the processor's double shift");
    if (value->type < IR_I32)
        return ir_resize(&lowerer->b, value->type, lower_narrow(lowerer, &funnel));
    return value->type == IR_I64 ? lower_wide(lowerer, &funnel) : lower_word(lowerer, &funnel);
}

static IrValue *lower_clamped(Lowerer *lowerer, IrValue *value) {
    IrBuilder *b = &lowerer->b;
    IrValue *high = value->operands[0], *low = value->operands[1];
    lowerer->form = "shf";
    if (lowerer->capabilities & CAN_FUNNEL)
        return value;
    IrValue *near = ir_immediate(b, IR_MIN_U, value->operands[2], 32), *far = ir_binary(b, IR_SUB, ir_i32(b, 32), near);
    return value->op == IR_FUNNEL_LEFT_CLAMP ? join_shifts(lowerer, high, near, low, far)
                                             : join_shifts(lowerer, high, far, low, near);
}

static IrValue *expand_permute(IrBuilder *b, const IrValue *value) {
    IrValue *result = ir_i32(b, 0);
    for (uint64_t byte = 0; byte < 4; byte++) {
        IrValue *nibble = ir_immediate(b, IR_SHR_U, value->operands[2], 4 * byte);
        IrValue *is_high = ir_immediate(b, IR_NE, ir_immediate(b, IR_AND, nibble, 4), 0);
        IrValue *word = ir_select(b, is_high, value->operands[1], value->operands[0]);
        IrValue *moved = ir_binary(b, IR_SHR_U, word, ir_immediate(b, IR_SHL, ir_immediate(b, IR_AND, nibble, 3), 3));
        result = ir_binary(b, IR_OR, result, ir_immediate(b, IR_SHL, ir_immediate(b, IR_AND, moved, 0xff), 8 * byte));
    }
    return result;
}

static void explain(Pass *pass, const Lowerer *lowerer, const IrValue *value) {
    const bool is_left = value->op == IR_FUNNEL_LEFT || value->op == IR_FUNNEL_LEFT_CLAMP;
    const IrValue *count = value->operands[2];
    const bool is_halved = value->type == IR_I64 && !(lowerer->capabilities & CAN_ROTATE);
    const bool is_native = lowerer->capabilities & (CAN_FUNNEL | CAN_ROTATE | CAN_CALL_FUNNEL);
    report_remark(pass->diagnostics, value->location, "%u-bit %s %s by %s becomes %s%s%s", ir_width(value->type),
                  value->operands[0] == value->operands[1] ? "rotate" : "funnel shift", is_left ? "left" : "right",
                  ir_is_constant(count) ? arena_format(pass->scratch, "%u", (unsigned)count->bits) : "a variable count",
                  lowerer->form, is_halved ? " on each 32-bit half" : "",
                  pass->options->expand_rotates ? ", as -rotate=expand asks"
                  : is_native ? ""
                              : arena_format(pass->scratch, "; %s has no funnel shift", pass->target->name));
}

bool lower_rotates(Pass *pass) {
    const unsigned native = CAN_ROTATE | CAN_FUNNEL | CAN_CALL_FUNNEL | CAN_PERMUTE | CAN_FUSE_FUNNEL;
    const bool expands = pass->options->expand_rotates;
    Lowerer lowerer = {.capabilities = expands ? 0 : pass->target->capabilities & native,
                       .hides = expands && pass->target->capabilities & (CAN_ROTATE | CAN_FUNNEL | CAN_PERMUTE)};
    bool changed = false;
    IR_WALK (value, &pass->kernel->body) {
        ir_update_operands(value);
        if (ir_ops[value->op].shape != SHAPE_FUNNEL)
            continue;
        lowerer.b = ir_builder_before(pass->kernel, value);
        IrValue *lowered = value;
        if (value->op != IR_PERMUTE) {
            lowered = value->op <= IR_FUNNEL_RIGHT ? lower_funnel(&lowerer, value) : lower_clamped(&lowerer, value);
            if (pass->diagnostics->explain)
                explain(pass, &lowerer, value);
        } else if (!target_can(pass->target, CAN_PERMUTE)) {
            lowered = expand_permute(&lowerer.b, value);
        }
        if (lowered != value)
            ir_replace(value, lowered);
        changed |= lowered != value;
    }
    return changed;
}
