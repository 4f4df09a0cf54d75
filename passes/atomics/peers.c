#include "passes/atomics/peers.h"

#include "passes/analysis/fold.h"
#include "passes/atomics/atomic_forms.h"
#include "passes/threads/warp.h"
#include "support/bits.h"

enum { HASH_BITS = 8, FEWEST_DESCENTS = 8 };

// Any operation with one varying operand would be right, but these seldom give two keys one address.
static IrValue *varying_operand(const IrValue *value) {
    IrValue *const *operands = value->operands;
    switch (value->op) {
    case IR_ZERO_EXTEND:
    case IR_SIGN_EXTEND: return operands[0]->type == IR_BOOL ? NULL : operands[0];
    case IR_SHL: return is_always_same(operands[1]) ? operands[0] : NULL;
    case IR_OFFSET:
    case IR_ADD:
    case IR_SUB:
    case IR_MUL: return is_always_same(operands[0]) ? operands[1] : is_always_same(operands[1]) ? operands[0] : NULL;
    default: return NULL;
    }
}

IrValue *cell_key(IrValue *pointer) {
    IrValue *key = pointer;
    for (IrValue *inner; (inner = varying_operand(key));)
        key = inner;
    return key;
}

IrValue *key_as_integer(IrBuilder *b, IrValue *key) {
    if (key->type != IR_POINTER)
        return key->type == IR_I64 ? key : ir_resize(b, IR_I32, key);
    IrValue *base = pointer_base(key);
    return is_always_same(base) ? build_distance(b, key, base) : ir_reinterpret(b, IR_I64, key);
}

static IrValue *own_bit(IrBuilder *b) { return ir_binary(b, IR_SHL, ir_i32(b, 1), own_lane(b)); }

// PTX's own shuffle gives some word if that lane is not here, which will do. A shader's would be undefined.
static IrValue *from_lane_below(const Pass *pass, IrBuilder *b, IrValue *lanes, IrValue *word) {
    if (warp_can(pass, CAN_SHUFFLE_PATTERNS))
        return ir_build(b, IR_SHUFFLE_UP, IR_I32, (IrValue *[]){lanes, word, ir_i32(b, 1), ir_i32(b, WARP_SIZE)}, 4);
    IrValue *below = ir_binary(b, IR_AND, lanes, lanes_below(b, own_lane(b)));
    return ir_shuffle(b, lanes, word, highest_lane(b, ir_select(b, ir_immediate(b, IR_NE, below, 0), below, lanes)));
}

// Keys that mostly ascend have few peers, and their atomics share cache lines and take too little time to hide a
// search.
static IrValue *is_scattered(const Pass *pass, IrBuilder *b, IrValue *lanes, IrValue *word) {
    IrValue *descents = ir_ballot(b, lanes, ir_binary(b, IR_LE_U, word, from_lane_below(pass, b, lanes, word)));
    return ir_binary(b, IR_LT_U, ir_i32(b, FEWEST_DESCENTS), ir_unary(b, IR_POPCOUNT, descents));
}

// A ballot for each bit of a hash sorts the lanes into classes. Those that have the key of their class's lowest lane
// are peers, and the rest stay alone.
static IrValue *match_by_hash(IrBuilder *b, IrValue *lanes, IrValue *key) {
    IrValue *hash = ir_immediate(b, IR_MUL, ir_low_word(b, key), GOLDEN_RATIO), *class = lanes;
    for (unsigned bit = 32 - HASH_BITS; bit < 32; bit++) {
        IrValue *is_set = ir_immediate(b, IR_NE, ir_immediate(b, IR_AND, hash, 1u << bit), 0);
        IrValue *votes = ir_ballot(b, lanes, is_set);
        class = ir_binary(b, IR_AND, class, ir_select(b, is_set, votes, ir_not(b, votes)));
    }
    IrValue *agrees = ir_binary(b, IR_EQ, key, shuffle_integer(b, lanes, key, lowest_lane(b, class)));
    return ir_select(b, agrees, ir_binary(b, IR_AND, class, ir_ballot(b, lanes, agrees)), own_bit(b));
}

Peers find_peers(const Pass *pass, IrBuilder *b, IrValue *key) {
    IrValue *lanes = ir_active_mask(b);
    if (is_always_same(key))
        return (Peers){lanes, lanes, ir_bool(b, true)};
    key = key_as_integer(b, key);
    const IrVariable mask = variable_with(b, ir_i32(b, 0), "peers"),
                     any = variable_with(b, ir_bool(b, false), "has_peers");
    IrValue *search = ir_begin_if(b, is_scattered(pass, b, lanes, ir_low_word(b, key)));
    IrValue *found = match_by_hash(b, lanes, key);
    ir_set(b, mask, found);
    ir_set(b, any, ir_immediate(b, IR_NE, ir_ballot(b, lanes, ir_binary(b, IR_NE, found, own_bit(b))), 0));
    ir_end(b, search);
    return (Peers){lanes, ir_get(b, mask), ir_get(b, any)};
}

IrValue *rank_among(IrBuilder *b, const Peers *peers) {
    return ir_unary(b, IR_POPCOUNT, ir_binary(b, IR_AND, peers->mask, lanes_below(b, own_lane(b))));
}

// In each round a lane takes the term of the next peer that is left, and every second one then drops out.
static IrValue *combine_in_rounds(IrBuilder *b, const Peers *peers, const IrValue *atomic) {
    IrValue *above = ir_binary(b, IR_SHL, ir_i32(b, UINT32_MAX - 1), own_lane(b));
    const IrVariable term = variable_with(b, ir_reinterpret(b, cell_type(atomic), atomic->operands[1]), "term");
    const IrVariable left = variable_with(b, ir_binary(b, IR_AND, peers->mask, above), "left");
    const IrVariable rank = variable_with(b, rank_among(b, peers), "rank");
    IrValue *loop = ir_begin_loop(b);
    loop->name = "combine_peers";
    loop->construct->unroll = UNROLL_NEVER;
    IrValue *own = ir_get(b, term), *has_next = ir_immediate(b, IR_NE, ir_get(b, left), 0);
    ir_break_if(b, ir_immediate(b, IR_EQ, ir_ballot(b, peers->lanes, has_next), 0), loop);
    IrValue *next = ir_select(b, has_next, lowest_lane(b, ir_get(b, left)), own_lane(b));
    IrValue *both = build_combination(b, atomic, own, shuffle_integer(b, peers->lanes, own, next));
    ir_set(b, term, ir_select(b, has_next, both, own));
    IrValue *stays = ir_immediate(b, IR_EQ, ir_immediate(b, IR_AND, ir_get(b, rank), 1), 0);
    ir_set(b, left, ir_binary(b, IR_AND, ir_get(b, left), ir_ballot(b, peers->lanes, stays)));
    ir_set(b, rank, ir_immediate(b, IR_SHR_U, ir_get(b, rank), 1));
    ir_end(b, loop);
    return ir_reinterpret(b, atomic->type, ir_get(b, term));
}

IrValue *combine_terms(IrBuilder *b, const Peers *peers, const IrValue *atomic) {
    const IrAtomicOp op = atomic->access.atomic;
    IrValue *term = atomic->operands[1];
    if ((op != ATOMIC_ADD && op != ATOMIC_SUB) || !is_always_same(term))
        return combine_in_rounds(b, peers, atomic);
    return ir_binary(b, IR_MUL, ir_resize(b, term->type, ir_unary(b, IR_POPCOUNT, peers->mask)), term);
}
