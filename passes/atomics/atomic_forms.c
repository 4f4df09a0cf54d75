#include "passes/atomics/atomic_forms.h"

#include "support/bits.h"

FloatFormat float_format(IrType type) {
    const unsigned width = ir_width(type), fraction_width = type == IR_F32 ? 23 : 52;
    const uint64_t nan = low_mask(width - 1);
    return (FloatFormat){ir_integer_type(width),          fraction_width,
                         width - 1 - fraction_width,      sign_bit(width),
                         nan & ~low_mask(fraction_width), nan};
}

IrValue *build_is_nan(IrBuilder *b, IrType type, IrValue *bits) {
    const FloatFormat format = float_format(type);
    return ir_binary(b, IR_LT_U, ir_constant(b, format.bits, format.infinity),
                     ir_immediate(b, IR_AND, bits, format.nan));
}

IrValue *build_order_key(IrBuilder *b, IrValue *bits) {
    IrValue *sign = ir_immediate(b, IR_SHR_S, bits, ir_width(bits->type) - 1);
    return ir_binary(b, IR_XOR, bits, ir_immediate(b, IR_SHR_U, sign, 1));
}

// On integers, so that no hardware flushes a subnormal or changes a NaN.
static IrValue *float_extreme(IrBuilder *b, const IrValue *atomic, IrValue *old, IrValue *value) {
    IrValue *old_key = build_order_key(b, old), *key = build_order_key(b, value);
    IrValue *is_better = atomic->access.atomic == ATOMIC_FMIN ? ir_binary(b, IR_LT_S, key, old_key)
                                                              : ir_binary(b, IR_LT_S, old_key, key);
    IrValue *replaces = ir_binary(b, IR_OR, is_better, build_is_nan(b, atomic->type, old));
    IrValue *counts = ir_not(b, build_is_nan(b, atomic->type, value));
    return ir_select(b, ir_binary(b, IR_AND, replaces, counts), value, old);
}

static IrValue *wrapping_step(IrBuilder *b, IrAtomicOp op, IrValue *old, IrValue *bound) {
    IrValue *stepped = ir_immediate(b, IR_ADD, old, op == ATOMIC_INCREMENT ? 1 : UINT64_MAX);
    if (op == ATOMIC_INCREMENT)
        return ir_select(b, ir_binary(b, IR_LT_U, old, bound), stepped, ir_constant(b, old->type, 0));
    return ir_binary(b, IR_MIN_U, stepped, bound);
}

IrOp plain_operation(IrAtomicOp op) {
    static const IrOp plain[ATOMIC_OP_COUNT] = {
        [ATOMIC_ADD] = IR_ADD,     [ATOMIC_SUB] = IR_SUB,     [ATOMIC_MIN_S] = IR_MIN_S, [ATOMIC_MIN_U] = IR_MIN_U,
        [ATOMIC_MAX_S] = IR_MAX_S, [ATOMIC_MAX_U] = IR_MAX_U, [ATOMIC_AND] = IR_AND,     [ATOMIC_OR] = IR_OR,
        [ATOMIC_XOR] = IR_XOR,     [ATOMIC_FADD] = IR_FADD,   [ATOMIC_FMIN] = IR_FMIN,   [ATOMIC_FMAX] = IR_FMAX,
    };
    return op >= ATOMIC_EXCHANGE && op <= ATOMIC_DECREMENT ? IR_OP_COUNT : plain[op];
}

IrValue *build_update(IrBuilder *b, const IrValue *atomic, IrValue *old) {
    const IrAtomicOp op = atomic->access.atomic;
    IrValue *value = atomic->operands[1];
    switch (op) {
    case ATOMIC_EXCHANGE: return value;
    case ATOMIC_CAS: return ir_select(b, ir_binary(b, IR_EQ, old, value), atomic->operands[2], old);
    case ATOMIC_INCREMENT:
    case ATOMIC_DECREMENT: return wrapping_step(b, op, old, value);
    case ATOMIC_FADD:
        return ir_reinterpret(b, old->type, ir_binary(b, IR_FADD, ir_reinterpret(b, value->type, old), value));
    case ATOMIC_FMIN:
    case ATOMIC_FMAX: return float_extreme(b, atomic, old, ir_reinterpret(b, old->type, value));
    default: return ir_binary(b, plain_operation(op), old, value);
    }
}

IrValue *build_combination(IrBuilder *b, const IrValue *atomic, IrValue *one, IrValue *other) {
    const IrAtomicOp op = atomic->access.atomic;
    if (op == ATOMIC_FMIN || op == ATOMIC_FMAX)
        return float_extreme(b, atomic, one, other);
    IrValue *x = ir_reinterpret(b, atomic->type, one), *y = ir_reinterpret(b, atomic->type, other);
    return ir_reinterpret(b, one->type, ir_binary(b, op == ATOMIC_SUB ? IR_ADD : plain_operation(op), x, y));
}

IrValue *neutral_bits(IrBuilder *b, const IrValue *atomic) {
    const uint64_t sign = sign_bit(ir_width(atomic->type));
    switch (atomic->access.atomic) {
    case ATOMIC_MAX_S:
    case ATOMIC_FADD: return ir_constant(b, cell_type(atomic), sign);
    case ATOMIC_MIN_S:
    case ATOMIC_FMIN:
    case ATOMIC_FMAX: return ir_constant(b, cell_type(atomic), ~sign);
    case ATOMIC_MIN_U:
    case ATOMIC_AND: return ir_constant(b, cell_type(atomic), UINT64_MAX);
    default: return ir_constant(b, cell_type(atomic), 0);
    }
}

static bool is_slow(const Target *target, IrSpace space, IrAtomicOp op, IrType type) {
    return !target_has_atomic(target, space, op, type) ||
           (space == SPACE_SHARED && atomic_set_has(target->slow_shared_atomics, op, type));
}

bool atomic_is_slow(const Target *target, IrSpace space, const IrValue *atomic) {
    return is_slow(target, space, atomic->access.atomic, atomic->type);
}

bool has_fast_form(const Target *target, const IrValue *atomic) {
    const IrAtomicOp op = atomic->access.atomic;
    // A float min or max seldom does more than look at its cell.
    return op == ATOMIC_FMIN || op == ATOMIC_FMAX ||
           (splits_into_halves(atomic) && !is_slow(target, SPACE_SHARED, op, IR_I32));
}

IrValue *build_unshared(IrBuilder *b, const IrValue *atomic, bool may_wait) {
    IrValue *old = ir_load(b, cell_type(atomic), atomic->operands[0]);
    old->access.is_volatile = may_wait;
    ir_store(b, atomic->operands[0], build_update(b, atomic, old));
    return ir_reinterpret(b, atomic->type, old);
}

IrValue *build_like(IrBuilder *b, const IrValue *like, IrAtomicOp op, IrValue *pointer, IrValue *value) {
    IrValue *atomic = ir_atomic(b, op, pointer, value);
    atomic->access.scope = like->access.scope;
    atomic->access.is_explained = true;
    return atomic;
}

IrValue *build_peek(IrBuilder *b, IrType type, IrValue *pointer) {
    IrValue *load = ir_load(b, type, pointer);
    load->access.is_volatile = load->access.is_explained = true;
    return load;
}

// Bits are compared, not floats, so that NaN and -0 can neither hang the loop nor fool it.
IrValue *build_cas_loop(IrBuilder *b, const IrValue *atomic) {
    const IrType type = cell_type(atomic);
    IrValue *pointer = atomic->operands[0];
    const IrVariable old = ir_variable(b, type, "old");
    ir_set(b, old, build_peek(b, type, pointer));
    IrValue *loop = ir_begin_loop(b);
    loop->name = arena_format(b->function->module->arena, "atomic_%s_%s", ir_atomic_name(atomic->access.atomic),
                              ir_type_name(atomic->type));
    IrValue *expected = ir_get(b, old);
    IrValue *seen = ir_compare_and_swap(b, pointer, expected, build_update(b, atomic, expected));
    seen->access.scope = atomic->access.scope;
    seen->access.is_explained = true;
    seen->name = "seen";
    ir_set(b, old, seen);
    ir_break_if(b, ir_binary(b, IR_EQ, seen, expected), loop);
    ir_end(b, loop);
    return ir_reinterpret(b, atomic->type, ir_get(b, old));
}

bool splits_into_halves(const IrValue *atomic) {
    const IrAtomicOp op = atomic->access.atomic;
    return atomic->type == IR_I64 && (op <= ATOMIC_SUB || (op >= ATOMIC_AND && op <= ATOMIC_XOR));
}

// Whichever thread makes the low half wrap adds the carry to the high one.
void build_halves(IrBuilder *b, const IrValue *atomic, IrValue *pointer, IrValue *value) {
    const IrAtomicOp op = atomic->access.atomic == ATOMIC_SUB ? ATOMIC_ADD : atomic->access.atomic;
    if (op != atomic->access.atomic)
        value = ir_negate(b, value);
    IrValue *low = ir_resize(b, IR_I32, value), *high = ir_unary(b, IR_HIGH, value);
    IrValue *old = build_like(b, atomic, op, pointer, low);
    if (op == ATOMIC_ADD)
        high = ir_binary(b, IR_ADD, high, ir_resize(b, IR_I32, ir_binary(b, IR_LT_U, ir_not(b, low), old)));
    IrValue *matters = ir_begin_if(b, ir_immediate(b, IR_NE, high, op == ATOMIC_AND ? UINT32_MAX : 0));
    build_like(b, atomic, op, ir_offset(b, pointer, 4), high);
    ir_end(b, matters);
}

const char *describe_atomic(Arena *arena, const IrValue *atomic) {
    static const char *const verbs[ATOMIC_OP_COUNT] = {
        "add", "subtract", "signed min", "unsigned min",       "signed max",         "unsigned max", "and", "or",
        "xor", "exchange", "CAS",        "wrapping increment", "wrapping decrement", "add",          "min", "max"};
    const char *type = atomic->type == IR_F32   ? "float"
                       : atomic->type == IR_F64 ? "double"
                                                : arena_format(arena, "%u-bit", ir_width(atomic->type));
    return arena_format(arena, "%s atomic %s", type, verbs[atomic->access.atomic]);
}
