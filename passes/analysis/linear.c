#include "passes/analysis/linear.h"

#include "ir/known_bits.h"

enum { MOST_STEPS = 48 };

static bool add_multiple(LinearForm *form, const IrValue *value, uint64_t factor) {
    uint32_t i = 0;
    while (i < form->count && form->multiples[i].value != value)
        i++;
    const bool is_new = i == form->count;
    factor = (factor + (is_new ? 0 : form->multiples[i].factor)) & low_mask(form->width);
    if (!factor && !is_new)
        form->multiples[i] = form->multiples[--form->count];
    if (!factor || i == MOST_MULTIPLES)
        return !factor;
    form->multiples[i] = (Multiple){value, factor};
    form->count += is_new;
    return true;
}

bool is_addition(const IrValue *value) {
    if (value->op == IR_OR)
        return !(ir_possible_ones(value->operands[0]) & ir_possible_ones(value->operands[1]));
    return value->op == IR_ADD || value->op == IR_OFFSET;
}

static bool add_value(LinearForm *form, const IrValue *value, uint64_t factor, unsigned *steps) {
    if (ir_is_constant(value)) {
        form->constant = (form->constant + factor * value->bits) & low_mask(form->width);
        return true;
    }
    if (!value->operand_count || ++*steps > MOST_STEPS)
        return add_multiple(form, value, factor);
    const IrValue *x = value->operands[0], *y = value->operands[value->operand_count - 1];
    if (is_addition(value) || value->op == IR_SUB)
        return add_value(form, x, factor, steps) && add_value(form, y, value->op == IR_SUB ? -factor : factor, steps);
    if ((value->op == IR_MUL || value->op == IR_SHL) && ir_is_constant(y))
        return add_value(form, x, value->op == IR_MUL ? factor * y->bits : shift_left(factor, y->bits), steps);
    const bool resizes = value->op == IR_ZERO_EXTEND || value->op == IR_SIGN_EXTEND || value->op == IR_TRUNCATE;
    return resizes && ir_width(x->type) >= form->width ? add_value(form, x, factor, steps)
                                                       : add_multiple(form, value, factor);
}

LinearForm linear_form(const IrValue *value, unsigned width) {
    LinearForm form = {.width = width};
    unsigned steps = 0;
    return add_value(&form, value, 1, &steps) ? form : (LinearForm){0, width, 1, {{value, 1}}};
}

bool subtract_form(LinearForm *form, const LinearForm *other) {
    form->constant = (form->constant - other->constant) & low_mask(form->width);
    for (uint32_t i = 0; i < other->count; i++)
        if (!add_multiple(form, other->multiples[i].value, -other->multiples[i].factor))
            return false;
    return true;
}
