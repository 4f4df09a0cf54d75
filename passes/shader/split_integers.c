// Splits each 64-bit integer into two words. It takes what expand_wide_operations leaves.
//
//     add(x, y) on i64                   low = add(x.low, y.low); high = add(add(x.high, y.high), low < x.low)
#include <string.h>

#include "passes/passes.h"

typedef struct {
    IrValue *low, *high;
} Pair;

typedef struct {
    IrBuilder b;
    Arena *scratch;
    SideTable pairs;
} Splitter;

static Pair pair_of(Splitter *s, const IrValue *value) {
    if (ir_is_constant(value))
        return (Pair){ir_i32(&s->b, value->bits), ir_i32(&s->b, value->bits >> 32)};
    return SIDE(&s->pairs, Pair, value);
}

static Pair each_half(IrBuilder *b, IrOp op, Pair x, Pair y) {
    IrValue *low = ir_binary(b, op, x.low, y.low);
    return (Pair){low, ir_binary(b, op, x.high, y.high)};
}

static Pair choose(IrBuilder *b, IrValue *condition, Pair x, Pair y) {
    IrValue *low = ir_select(b, condition, x.low, y.low);
    return (Pair){low, ir_select(b, condition, x.high, y.high)};
}

static Pair add_or_subtract(IrBuilder *b, IrOp op, Pair x, Pair y) {
    const Pair parts = each_half(b, op, x, y);
    IrValue *carry = op == IR_ADD ? ir_binary(b, IR_LT_U, parts.low, y.low) : ir_binary(b, IR_LT_U, x.low, y.low);
    return (Pair){parts.low, ir_binary(b, op, parts.high, ir_resize(b, IR_I32, carry))};
}

static Pair multiply(IrBuilder *b, Pair x, Pair y) {
    IrValue *high = ir_binary(b, IR_MUL_HIGH_U, x.low, y.low);
    high = ir_binary(b, IR_ADD, high, ir_binary(b, IR_MUL, x.low, y.high));
    high = ir_binary(b, IR_ADD, high, ir_binary(b, IR_MUL, x.high, y.low));
    return (Pair){ir_binary(b, IR_MUL, x.low, y.low), high};
}

static IrValue *compare(IrBuilder *b, IrOp op, Pair x, Pair y) {
    if (op == IR_EQ || op == IR_NE) {
        const Pair halves = each_half(b, op, x, y);
        return ir_binary(b, op == IR_EQ ? IR_AND : IR_OR, halves.low, halves.high);
    }
    IrValue *by_low = ir_binary(b, op == IR_LT_S || op == IR_LT_U ? IR_LT_U : IR_LE_U, x.low, y.low);
    IrValue *by_high = ir_binary(b, op, x.high, y.high);
    return ir_select(b, ir_binary(b, IR_EQ, x.high, y.high), by_low, by_high);
}

// `leaving` is the word that bits move out of, and the result has its new value and then the other's.
static Pair shift_by_constant(IrBuilder *b, IrOp op, IrValue *leaving, IrValue *taking, uint64_t count) {
    IrValue *rest = ir_immediate(b, op, leaving, count);
    if (count >= 32)
        return (Pair){rest, ir_immediate(b, op, leaving, count - 32)};
    IrValue *crossing = ir_immediate(b, op == IR_SHL ? IR_SHR_U : IR_SHL, leaving, 32 - count);
    return (Pair){rest, ir_binary(b, IR_OR, ir_immediate(b, op == IR_SHL ? op : IR_SHR_U, taking, count), crossing)};
}

// The same by shifts of less than 32, which need no guard.
static Pair shift_by_variable(IrBuilder *b, IrOp op, IrValue *leaving, IrValue *taking, IrValue *count) {
    const IrOp forth = op == IR_SHL ? op : IR_SHR_U, back = op == IR_SHL ? IR_SHR_U : IR_SHL;
    IrValue *part = ir_immediate(b, IR_AND, count, 31), *by_one = ir_immediate(b, back, leaving, 1);
    IrValue *crossing = ir_binary(b, back, by_one, ir_immediate(b, IR_XOR, part, 31));
    IrValue *joined = ir_binary(b, IR_OR, ir_binary(b, forth, taking, part), crossing);
    IrValue *rest = ir_binary(b, op, leaving, part);
    IrValue *fill = op == IR_SHR_S ? ir_immediate(b, op, leaving, 31) : ir_i32(b, 0);
    IrValue *beyond = ir_select(b, ir_immediate(b, IR_LT_U, count, 64), rest, fill);
    return choose(b, ir_immediate(b, IR_LT_U, count, 32), (Pair){rest, joined}, (Pair){fill, beyond});
}

static Pair shift(IrBuilder *b, IrOp op, Pair x, IrValue *count) {
    IrValue *leaving = op == IR_SHL ? x.low : x.high, *taking = op == IR_SHL ? x.high : x.low;
    const Pair moved = ir_is_constant(count) ? shift_by_constant(b, op, leaving, taking, count->bits)
                                             : shift_by_variable(b, op, leaving, taking, count);
    return op == IR_SHL ? moved : (Pair){moved.high, moved.low};
}

// A count that does not fit in a word is as good as the largest that does.
static IrValue *shift_count(Splitter *s, IrValue *count) {
    if (count->type != IR_I64)
        return count;
    const Pair pair = pair_of(s, count);
    return ir_select(&s->b, ir_immediate(&s->b, IR_EQ, pair.high, 0), pair.low, ir_i32(&s->b, UINT32_MAX));
}

static Pair split_binary(IrBuilder *b, IrOp op, Pair x, Pair y) {
    switch (op) {
    case IR_ADD:
    case IR_SUB: return add_or_subtract(b, op, x, y);
    case IR_MUL: return multiply(b, x, y);
    case IR_MIN_S: return choose(b, compare(b, IR_LT_S, x, y), x, y);
    case IR_MIN_U: return choose(b, compare(b, IR_LT_U, x, y), x, y);
    case IR_MAX_S: return choose(b, compare(b, IR_LT_S, x, y), y, x);
    case IR_MAX_U: return choose(b, compare(b, IR_LT_U, x, y), y, x);
    default: return each_half(b, op, x, y);
    }
}

static Pair halves_of(IrBuilder *b, IrValue *whole) {
    IrValue *low = ir_resize(b, IR_I32, whole);
    return (Pair){low, ir_unary(b, IR_HIGH, whole)};
}

static Pair split_conversion(IrBuilder *b, IrOp op, IrValue *x) {
    if (op == IR_BITCAST)
        return halves_of(b, ir_convert(b, op, IR_I64, x));
    IrValue *low = ir_resize(b, IR_I32, x);
    return (Pair){low, op == IR_SIGN_EXTEND ? ir_immediate(b, IR_SHR_S, low, 31) : ir_i32(b, 0)};
}

static Pair split_value(Splitter *s, const IrValue *value) {
    IrBuilder *b = &s->b;
    IrValue *const *operands = value->operands;
    if (ir_ops[value->op].shape == SHAPE_CONVERT)
        return split_conversion(b, value->op, operands[0]);
    if (value->op == IR_PACK)
        return (Pair){operands[0], operands[1]};
    const Pair last = pair_of(s, operands[ir_ops[value->op].shape == SHAPE_SHIFT ? 0 : value->operand_count - 1]);
    if (ir_ops[value->op].shape == SHAPE_SHIFT)
        return shift(b, value->op, last, shift_count(s, operands[1]));
    if (value->op == IR_SELECT)
        return choose(b, operands[0], pair_of(s, operands[1]), last);
    if (value->op != IR_OPAQUE)
        return split_binary(b, value->op, pair_of(s, operands[0]), last);
    IrValue *low = ir_unary(b, IR_OPAQUE, last.low);
    return (Pair){low, ir_unary(b, IR_OPAQUE, last.high)};
}

// What replaces an instruction that takes a 64-bit integer and gives something else.
static IrValue *split_user(Splitter *s, const IrValue *value) {
    IrBuilder *b = &s->b;
    if (ir_ops[value->op].shape == SHAPE_SHIFT)
        return ir_binary(b, value->op, value->operands[0], shift_count(s, value->operands[1]));
    const Pair x = pair_of(s, value->operands[0]);
    switch (value->op) {
    case IR_TRUNCATE: return x.low;
    case IR_HIGH: return x.high;
    case IR_BITCAST: return ir_convert(b, IR_BITCAST, value->type, ir_binary(b, IR_PACK, x.low, x.high));
    default: return compare(b, value->op, x, pair_of(s, value->operands[1]));
    }
}

static void name_half(Splitter *s, IrValue *half, const char *name, const char *suffix) {
    if (!name || half->name || ir_is_leaf(half))
        return;
    const size_t length = strlen(name), suffix_size = strlen(suffix) + 1;
    char *joined = ARENA_ARRAY(s->b.function->module->arena, char, length + suffix_size);
    memcpy(joined, name, length + 1);
    memcpy(joined + length, suffix, suffix_size);
    half->name = joined;
}

static void set_pair(Splitter *s, const IrValue *value, Pair pair) {
    SIDE(&s->pairs, Pair, value) = pair;
    name_half(s, pair.low, value->name, "_lo");
    name_half(s, pair.high, value->name, "_hi");
}

static void split_merges(Splitter *s, IrValue *construct, IrValueList *merges) {
    IrValue *(*add)(IrFunction *, IrValue *, IrType) =
        merges == &construct->construct->results ? ir_add_result : ir_add_carried;
    const IrValueList old = *merges;
    *merges = (IrValueList){0};
    VECTOR_FOR_EACH (merge, &old) {
        if ((*merge)->type != IR_I64) {
            (*merge)->merge.index = merges->count;
            VECTOR_PUSH(s->b.function->module->arena, merges, *merge);
            continue;
        }
        IrValue *low = add(s->b.function, construct, IR_I32);
        set_pair(s, *merge, (Pair){low, add(s->b.function, construct, IR_I32)});
    }
}

static void split_operands(Splitter *s, IrValue *value) {
    IrValueList words = {0};
    for (uint32_t i = 0; i < value->operand_count; i++) {
        IrValue *operand = value->operands[i];
        const Pair pair = operand->type == IR_I64 ? pair_of(s, operand) : (Pair){operand, NULL};
        VECTOR_PUSH(s->scratch, &words, pair.low);
        if (pair.high)
            VECTOR_PUSH(s->scratch, &words, pair.high);
    }
    value->operand_count = 0;
    ir_append_operands(s->b.function, value, words.items, words.count);
}

// A cell of 64 bits is still moved whole.
static void join_at_access(Splitter *s, IrValue *access) {
    IrBuilder *b = &s->b;
    IrValue *operands[3] = {access->operands[0]};
    for (uint32_t i = 1; i < access->operand_count; i++) {
        const Pair pair = pair_of(s, access->operands[i]);
        operands[i] = ir_binary(b, IR_PACK, pair.low, pair.high);
    }
    IrValue *whole = ir_build(b, access->op, access->type, operands, access->operand_count);
    whole->access = access->access;
    if (access->type == IR_I64)
        set_pair(s, access, halves_of(b, whole));
    ir_remove(access);
}

static bool split(Splitter *s, IrValue *value) {
    s->b = ir_builder_before(s->b.function, value);
    ir_update_operands(value);
    if (ir_is_access(value) && ir_access_type(value) == IR_I64) {
        join_at_access(s, value);
        return true;
    }
    bool takes_wide = false;
    for (uint32_t i = 0; i < value->operand_count; i++)
        takes_wide |= value->operands[i]->type == IR_I64;
    if (value->type == IR_I64) {
        set_pair(s, value, split_value(s, value));
        ir_remove(value);
        return true;
    }
    if (takes_wide && ir_op_has(value->op, TRAIT_PURE))
        ir_replace(value, split_user(s, value));
    else if (takes_wide)
        split_operands(s, value);
    if (ir_is_construct(value)) {
        split_merges(s, value, &value->construct->results);
        split_merges(s, value, &value->construct->carried);
    }
    return takes_wide;
}

bool split_integers(Pass *pass) {
    if (target_can(pass->target, CAN_INT64))
        return false;
    Splitter s = {.b = {.function = pass->kernel}, .scratch = pass->scratch, .pairs = SIDE_TABLE(pass->scratch, Pair)};
    bool changed = false;
    IR_WALK (value, &pass->kernel->body)
        changed |= split(&s, value);
    return changed;
}
