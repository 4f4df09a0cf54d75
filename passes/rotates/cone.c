#include "passes/rotates/cone.h"

#include <string.h>

#include "ir/evaluate.h"
#include "ir/known_bits.h"
#include "passes/rotates/counts.h"

// A bit that is no plain copy; it becomes the node's own.
enum { BIT_MIXED = UINT16_MAX, DEEPEST_COUNT = 5 };

IrValue *cone_steering(const IrValue *value) {
    if (ir_ops[value->op].shape == SHAPE_SHIFT || ir_ops[value->op].shape == SHAPE_FUNNEL)
        return value->operands[value->operand_count - 1];
    if (value->op == IR_AND)
        return ir_is_constant(value->operands[1]) || is_sliding_mask(value->operands[1]) ? value->operands[1] : NULL;
    return value->op == IR_SELECT ? value->operands[0] : NULL;
}

// How many operands hold bits that the operation only moves.
static unsigned moved_operands(const IrValue *value) {
    switch (value->op) {
    case IR_OR:
    case IR_XOR:
    case IR_ADD:
    case IR_PACK:
    case IR_SELECT:
    case IR_FUNNEL_LEFT:
    case IR_FUNNEL_RIGHT:
    case IR_FUNNEL_LEFT_CLAMP:
    case IR_FUNNEL_RIGHT_CLAMP:
    case IR_PERMUTE: return 2;
    case IR_AND: return cone_steering(value) != NULL;
    case IR_MUL: return ir_is_constant(value->operands[1]) && count_ones(value->operands[1]->bits) <= 8;
    case IR_SHL:
    case IR_SHR_U:
    case IR_SHR_S:
    case IR_ZERO_EXTEND:
    case IR_SIGN_EXTEND:
    case IR_TRUNCATE:
    case IR_HIGH: return 1;
    default: return 0;
    }
}

static uint8_t add_node(Cone *cone, IrValue *value) {
    for (unsigned i = 0; i < cone->count; i++)
        if (cone->nodes[i].value == value)
            return (uint8_t)i;
    ConeNode *node = &cone->nodes[cone->count];
    node->value = value;
    node->is_open = node->is_steered = node->is_followed = false;
    return (uint8_t)cone->count++;
}

void cone_gather(Cone *cone, IrValue *root) {
    cone->count = 0;
    cone->variable = NULL;
    add_node(cone, root);
    for (unsigned i = 0; i < cone->count && cone->count + 2 <= CONE_NODES; i++) {
        ConeNode *node = &cone->nodes[i];
        const IrValue *value = node->value, *steering = cone_steering(value);
        const unsigned moved = moved_operands(value);
        node->is_open = moved;
        node->is_steered = moved && steering && !ir_is_constant(steering);
        for (unsigned j = 0; j < moved; j++)
            node->operands[j] = add_node(cone, value->operands[j + (value->op == IR_SELECT)]);
    }
}

// How much of a value the variable's low bits decide.
typedef enum { DECIDED_NOT, DECIDED_LOW, DECIDED_WHOLE } Decided;

static bool keeps_low_bits(const IrValue *value) {
    switch (value->op) {
    case IR_ADD:
    case IR_SUB:
    case IR_MUL:
    case IR_AND:
    case IR_OR:
    case IR_XOR:
    case IR_ZERO_EXTEND:
    case IR_SIGN_EXTEND:
    case IR_TRUNCATE: return true;
    default: return value->op == IR_SHL && ir_is_constant(value->operands[1]);
    }
}

unsigned signed_bound(const IrValue *value) {
    const bool is_small = value->op == IR_REM_S && ir_is_constant(value->operands[1]) && value->operands[1]->bits <= 64;
    return is_small ? (unsigned)value->operands[1]->bits : 0;
}

static Decided how_decided(const IrValue *value, const IrValue *variable, unsigned width, unsigned depth) {
    Decided least = value == variable && !signed_bound(variable) ? DECIDED_LOW : DECIDED_WHOLE;
    if (value != variable && !ir_is_constant(value)) {
        if (!depth || !ir_op_has(value->op, TRAIT_PURE) || value->op == IR_OPAQUE || value->type > IR_I64)
            return DECIDED_NOT;
        for (uint32_t i = 0; i < value->operand_count && least != DECIDED_NOT; i++)
            least = (Decided)smaller(least, how_decided(value->operands[i], variable, width, depth - 1));
        if (least == DECIDED_LOW && !keeps_low_bits(value))
            return DECIDED_NOT;
    }
    const uint64_t unknown = ir_possible_ones(value) & ~value->known.ones;
    return least == DECIDED_LOW && !(unknown >> width) ? DECIDED_WHOLE : least;
}

bool is_decided_by(const IrValue *value, const IrValue *variable, unsigned width) {
    return how_decided(value, variable, width, DEEPEST_COUNT) == DECIDED_WHOLE;
}

void cone_choose_variable(Cone *cone, const IrValue *variable, unsigned width) {
    cone->variable = variable;
    for (ConeNode *node = cone->nodes; node < cone->nodes + cone->count; node++)
        node->is_followed = node->is_steered && variable && is_decided_by(cone_steering(node->value), variable, width);
}

uint64_t cone_evaluate(const Cone *cone, const IrValue *value) {
    if (value == cone->variable || ir_is_constant(value))
        return value == cone->variable ? cone->variable_bits : value->bits;
    uint64_t operands[3] = {0}, bits = 0;
    for (uint32_t i = 0; i < value->operand_count; i++)
        operands[i] = cone_evaluate(cone, value->operands[i]);
    ir_evaluate(value->op, value->type, value->operands[0]->type, operands, &bits);
    return bits;
}

// Joins `term << shift` into `bits`.
static void join(IrOp op, BitSource *bits, const BitSource *term, unsigned shift, unsigned width) {
    for (unsigned i = shift; i < width; i++) {
        const BitSource one = bits[i], other = term[i - shift];
        if (one == BIT_ZERO || other == BIT_ZERO) {
            bits[i] = one | other;
        } else if (op == IR_ADD) { // a carry may reach any higher bit
            memset(bits + i, 0xff, (width - i) * sizeof *bits);
            return;
        } else {
            bits[i] = one != other ? BIT_MIXED : op == IR_OR ? one : BIT_ZERO;
        }
    }
}

// Takes `width` bits of high:low, from bit `first` up. Beyond them lies `fill`, and zeros below.
static void window(BitSource *bits, const BitSource *high, const BitSource *low, int first, unsigned width,
                   BitSource fill) {
    for (int i = 0, size = (int)width; i < size; i++) {
        const int from = first + i;
        bits[i] = from < 0 ? BIT_ZERO : from < size ? low[from] : high && from < 2 * size ? high[from - size] : fill;
    }
}

static void move_bits(const IrValue *value, const BitSource *x, const BitSource *y, uint64_t steering,
                      BitSource *bits) {
    const unsigned width = ir_width(value->type), from = ir_width(value->operands[0]->type);
    const int count = (int)smaller(steering, width), wrapped = (int)(steering % width);
    switch (value->op) {
    case IR_SHL: window(bits, NULL, x, -count, width, BIT_ZERO); break;
    case IR_SHR_U: window(bits, NULL, x, count, width, BIT_ZERO); break;
    case IR_SHR_S: window(bits, NULL, x, count, width, x[width - 1]); break;
    case IR_FUNNEL_LEFT: window(bits, x, y, (int)width - wrapped, width, BIT_ZERO); break;
    case IR_FUNNEL_RIGHT: window(bits, x, y, wrapped, width, BIT_ZERO); break;
    case IR_FUNNEL_LEFT_CLAMP: window(bits, x, y, (int)width - count, width, BIT_ZERO); break;
    case IR_FUNNEL_RIGHT_CLAMP: window(bits, x, y, count, width, BIT_ZERO); break;
    case IR_AND:
        for (unsigned i = 0; i < width; i++)
            bits[i] = steering >> i & 1 ? x[i] : BIT_ZERO;
        break;
    case IR_SELECT: memcpy(bits, steering ? x : y, width * sizeof *bits); break;
    case IR_HIGH: memcpy(bits, x + 32, 32 * sizeof *bits); break;
    case IR_PACK:
        memcpy(bits, x, 32 * sizeof *bits);
        memcpy(bits + 32, y, 32 * sizeof *bits);
        break;
    case IR_PERMUTE:
        for (size_t byte = 0; byte < 4; byte++, steering >>= 4)
            memcpy(bits + 8 * byte, (steering & 4 ? y : x) + 8 * (steering & 3), 8 * sizeof *bits);
        break;
    case IR_MUL:
        for (uint64_t factor = value->operands[1]->bits; factor; factor &= factor - 1)
            join(IR_ADD, bits, x, trailing_zeros(factor), width);
        break;
    case IR_OR:
    case IR_XOR:
    case IR_ADD:
        memcpy(bits, x, width * sizeof *bits);
        join(value->op, bits, y, 0, width);
        break;
    default: // a conversion
        for (unsigned i = 0; i < width; i++)
            bits[i] = i < from ? x[i] : value->op == IR_SIGN_EXTEND ? x[from - 1] : BIT_ZERO;
    }
}

static const BitSource *trace_node(Cone *cone, unsigned index) {
    ConeNode *node = &cone->nodes[index];
    if (node->is_traced)
        return node->bits;
    const IrValue *value = node->value, *steering = cone_steering(value);
    const bool moves = node->is_open && node->is_steered == node->is_followed;
    memset(node->bits, moves ? 0 : 0xff, sizeof node->bits);
    if (moves) {
        const BitSource *x = trace_node(cone, node->operands[0]);
        const BitSource *y = moved_operands(value) == 2 ? trace_node(cone, node->operands[1]) : x;
        move_bits(value, x, y, steering ? cone_evaluate(cone, steering) : 0, node->bits);
    }
    const uint64_t possible = ir_possible_ones(value);
    for (unsigned i = 0; i < 64; i++)
        if (!(possible >> i & 1))
            node->bits[i] = BIT_ZERO;
        else if (node->bits[i] == BIT_MIXED)
            node->bits[i] = (BitSource)(1 + 64 * index + i);
    node->is_traced = true;
    return node->bits;
}

void cone_trace(Cone *cone, uint64_t variable_bits) {
    cone->variable_bits = variable_bits;
    for (unsigned i = 0; i < cone->count; i++)
        cone->nodes[i].is_traced = false;
    for (unsigned i = 0; i < cone->count; i++)
        trace_node(cone, i);
}
