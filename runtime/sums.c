// How the scratch memory of a float sum is laid out in a launch. kc_stub.h has the format.
#include <string.h>

#include "plan.h"

#define NO_BOUND UINT64_MAX

enum { DEEPEST_FORMULA = 32, SMALLEST_TABLE = 10, LARGEST_TABLE = 31, FEW_TERMS = 1 << 20 };

static uint64_t saturating_sum(uint64_t a, uint64_t b) { return a + kc_smaller(b, UINT64_MAX - a); }

// Every host of a GPU is little-endian, as the arguments are.
static uint64_t argument_of(const kc_plan *plan, const kc_parameter *step) {
    uint64_t value = 0;
    memcpy(&value, (const char *)plan->arguments[step->source] + step->offset, step->cell_size);
    return value;
}

// False if the kernel's own arithmetic may wrap, or the formula is not well formed.
static bool take_step(const kc_plan *plan, const kc_parameter *step, uint64_t *stack, uint32_t *depth) {
    static const uint8_t operand_counts[] = {0, 0, 0, 0, 1, 2, 2, 2, 2, 2, 3};
    if (step->extent >= sizeof operand_counts || *depth < operand_counts[step->extent] || *depth == DEEPEST_FORMULA)
        return false;
    *depth -= operand_counts[step->extent];
    uint64_t *x = &stack[(*depth)++];
    const uint64_t number = step->bytes_per_cell;
    switch ((kc_term_step)step->extent) {
    case KC_TERM_NUMBER: *x = number; break;
    case KC_TERM_ARGUMENT: *x = argument_of(plan, step); break;
    case KC_TERM_BLOCK: *x = plan->launch->block[number % 3]; break;
    case KC_TERM_GRID: *x = plan->launch->grid[number % 3]; break;
    case KC_TERM_CHECK: return *x < number;
    case KC_TERM_ADD: *x = saturating_sum(x[0], x[1]); break;
    case KC_TERM_SUBTRACT:
        if (x[0] < x[1])
            return false;
        *x -= x[1];
        break;
    case KC_TERM_MULTIPLY: *x = kc_saturating_product(x[0], x[1]); break;
    case KC_TERM_DIVIDE:
        if (!x[1])
            return false;
        *x /= x[1];
        break;
    case KC_TERM_LESSER: *x = kc_smaller(x[0], x[1]); break;
    case KC_TERM_ROUNDS:
        if (x[0] >= number || !x[2] || saturating_sum(x[1], x[2]) >= number)
            return false;
        *x = kc_round_up(x[1], x[2]) / x[2];
    }
    return true;
}

static uint64_t most_terms(const kc_plan *plan, const kc_parameter *layout) {
    const kc_entry *entry = plan->entry;
    uint64_t stack[DEEPEST_FORMULA] = {0};
    uint32_t depth = 0;
    for (const kc_parameter *step = layout; step != entry->parameters + entry->parameter_count; step++)
        if (step->role == KC_ROLE_TERMS && &entry->parameters[step->binding] == layout &&
            !take_step(plan, step, stack, &depth))
            return NO_BOUND;
    const uint64_t threads = kc_saturating_product(kc_volume(plan->launch->grid), kc_volume(plan->launch->block));
    return depth == 1 ? kc_saturating_product(stack[0], threads) : NO_BOUND;
}

// A table is at most two thirds full. It is slower, so it has to save half of the memory.
static void try_table(const kc_parameter *layout, uint64_t terms, kc_sum_plan *sum) {
    uint32_t shift = SMALLEST_TABLE;
    while (shift <= LARGEST_TABLE && ((uint64_t)2 << shift) / 3 < terms)
        shift++;
    const uint64_t hashed = (uint64_t)1 << shift, slots = hashed + hashed / KC_SUM_HASHED_FOR_DIRECT;
    const uint64_t bytes = slots * layout->cell_size + hashed * layout->alignment;
    const bool keys_fit = layout->alignment == 8 || sum->slots < UINT32_MAX;
    if (shift <= LARGEST_TABLE && bytes <= sum->bytes / 2 && keys_fit)
        *sum = (kc_sum_plan){shift << KC_SUM_TABLE_FIELD, slots, bytes, 0, true};
}

kc_sum_plan kc_plan_sum(const kc_plan *plan, const kc_parameter *layout) {
    const uint64_t whole = kc_whole_scratch(plan, layout + 1);
    kc_sum_plan sum = {0, whole / layout->cell_size, whole, 0, false};
    const uint64_t terms = most_terms(plan, layout), cells = sum.slots;
    try_table(layout, terms, &sum);
    if (terms <= kc_larger(cells, FEW_TERMS))
        sum.layout |= KC_SUM_IS_SPARSE;
    if (sum.bytes <= plan->max_buffer || layout->source == 1)
        return sum;
    uint32_t shift = 1;
    while (plan->max_buffer >> (shift + 1))
        shift++;
    sum.layout |= shift << KC_SUM_PART_FIELD;
    sum.part_bytes = (uint64_t)1 << shift;
    return sum;
}

uint64_t kc_sum_part_bytes(const kc_plan *plan, const kc_parameter *part) {
    const kc_parameter *layout = part;
    while (layout->role != KC_ROLE_SUM_LAYOUT)
        layout--;
    const kc_sum_plan sum = kc_plan_sum(plan, layout);
    const uint64_t number = (uint64_t)(part - layout) - 1;
    if (!sum.part_bytes)
        return number ? 0 : sum.bytes;
    const uint64_t left = sum.bytes - kc_smaller(sum.bytes, number * sum.part_bytes);
    return number + 1 == layout->source ? left : kc_smaller(left, sum.part_bytes);
}
