#include "passes/analysis/addresses.h"

#include "passes/analysis/fold.h"
#include "support/bits.h"

enum { DEEPEST = 10 };

static bool is_sum(const IrValue *value) { return value->op == IR_ADD || value->op == IR_OFFSET; }
static bool is_extension(const IrValue *value) { return value->op == IR_ZERO_EXTEND || value->op == IR_SIGN_EXTEND; }

// Adds the constants that are added to a value to `sum`, and gives the rest.
static const IrValue *without_constants(const IrValue *value, uint64_t *sum) {
    for (uint64_t term; (is_sum(value) || value->op == IR_SUB) && constant_value(value->operands[1], &term);
         value = value->operands[0]) {
        term = (uint64_t)sign_extend(term, ir_width(value->operands[1]->type));
        *sum += value->op == IR_SUB ? -term : term;
    }
    return value;
}

// Whether `one - other` is a constant, and if so which.
static bool find_difference(const IrValue *one, const IrValue *other, unsigned depth, uint64_t *difference) {
    uint64_t more = 0, less = 0, parts[3] = {0}, factor;
    one = without_constants(one, &more);
    other = without_constants(other, &less);
    *difference = more - less;
    if (one == other)
        return true;
    const bool is_alike = one->op == other->op || (is_extension(one) && is_extension(other));
    const bool is_repeatable = ir_op_has(one->op, TRAIT_PURE) || (one->op == IR_LOAD && !one->access.is_volatile);
    if (!depth || !is_alike || !is_repeatable || one->type != other->type)
        return false;
    for (uint32_t i = 0; i < one->operand_count; i++)
        if (!find_difference(one->operands[i], other->operands[i], depth - 1, &parts[i]))
            return false;
    if (is_sum(one) || is_extension(one))
        *difference += parts[0] + parts[1];
    else if ((one->op == IR_MUL || one->op == IR_SHL) && !parts[1] && constant_value(one->operands[1], &factor))
        *difference += one->op == IR_MUL ? parts[0] * factor : parts[0] << factor % 64;
    else
        return !(parts[0] | parts[1] | parts[2]);
    return true;
}

bool has_same_address(const IrValue *access, const IrValue *other) {
    uint64_t difference;
    return find_difference(access->operands[0], other->operands[0], DEEPEST, &difference) && !difference;
}

bool has_uniform_address(const IrValue *access) { return is_always_same(access->operands[0]); }

bool are_apart_in_block(const IrValue *access, const IrValue *other) {
    uint64_t difference;
    return has_uniform_address(access) &&
           find_difference(access->operands[0], other->operands[0], DEEPEST, &difference) &&
           difference >= ir_size(ir_access_type(other)) && -difference >= ir_size(ir_access_type(access));
}
