// The rules by which -atomics=deterministic sorts accesses into regions. A finer answer would give other forms and so
// other bits, so they must stay as they are.
//
// Only a local object that holds nothing but pointers and zeros is followed, as a whole, and only an integer that is
// one pointer with something added or its low bits masked.
#include "passes/analysis/origin_finder.h"

// The one pointer that an address is worked out from by adding and masking, or NULL.
static const IrValue *pointer_inside(const IrValue *integer, unsigned depth) {
    if (integer->op == IR_BITCAST)
        return integer->operands[0]->type == IR_POINTER ? integer->operands[0] : NULL;
    if (!depth || (integer->op != IR_ADD && integer->op != IR_SUB && integer->op != IR_AND))
        return NULL;
    const IrValue *first = pointer_inside(integer->operands[0], depth - 1);
    const IrValue *second = pointer_inside(integer->operands[1], depth - 1);
    if (first && !second)
        return integer->op != IR_AND || integer->operands[1]->known.ones >> 12 == UINT64_MAX >> 12 ? first : NULL;
    return !first && integer->op == IR_ADD ? second : NULL;
}

static OriginSet *set_of(OriginFinder *finder, const IrValue *value) { return &provenance_in(finder, value)->set; }

static void follow_load(OriginFinder *finder, const IrValue *load) {
    const OriginSet places = *set_of(finder, load->operands[0]);
    VECTOR_FOR_EACH (place, &places) {
        const Contents *contents = finder->contents.items[*place];
        include_origins(finder, set_of(finder, load), contents->whole);
        if (finder->origins.list.items[*place].space != SPACE_LOCAL || contents->holds_other)
            include_origins(finder, set_of(finder, load), finder->origins.anywhere);
    }
}

static void follow_write(OriginFinder *finder, const IrValue *write) {
    const IrValue *stored = write->operands[1];
    const OriginSet places = *set_of(finder, write->operands[0]);
    VECTOR_FOR_EACH (place, &places) {
        Contents *contents = finder->contents.items[*place];
        if (stored->type == IR_POINTER)
            include_origins(finder, &contents->whole, *set_of(finder, stored));
        else if (!contents->holds_other && !ir_equals(stored, 0))
            contents->holds_other = finder->changed = true;
        else
            include_origins(finder, &contents->whole, finder->null);
    }
}

void follow_coarsely(OriginFinder *finder, const IrValue *value) {
    if (value->op == IR_STORE || value->op == IR_ATOMIC) {
        follow_write(finder, value);
    } else if (value->type == IR_POINTER && value->op == IR_LOAD) {
        follow_load(finder, value);
    } else if (value->type == IR_POINTER) {
        const IrValue *source = pointer_inside(value->operands[0], 6);
        include_origins(finder, set_of(finder, value), source ? *set_of(finder, source) : finder->origins.anywhere);
    }
}
