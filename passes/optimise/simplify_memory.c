// Tells simplify when a load must give what an earlier access saw, and what `const` objects hold.
#include "passes/analysis/fold.h"
#include "passes/optimise/simplify.h"
#include "support/bits.h"

// Whether memory reached through this base is reached through no other base that has an age of its own.
static bool has_own_age(const MemoryAges *ages, const IrValue *base) {
    if (base->op == IR_PARAMETER)
        return ages->kernel->parameters.items[base->parameter.index].is_restrict;
    return base->op == IR_ADDRESS && base->object->space != SPACE_GLOBAL;
}

static bool is_buffer(const IrValue *base) { return base->op == IR_PARAMETER || base->op == IR_ADDRESS; }

// Long chains of offsets are not followed, which keeps the walk linear.
static const IrValue *near_base(const IrValue *pointer) {
    for (unsigned steps = 0; pointer->op == IR_OFFSET && steps < 16; steps++)
        pointer = pointer->operands[0];
    return pointer;
}

uint32_t memory_age(MemoryAges *ages, IrValue *pointer) {
    const IrValue *base = near_base(pointer);
    if (base->op == IR_ADDRESS && (base->object->is_immutable || base->object->space == SPACE_PARAMETER))
        return 0;
    if (has_own_age(ages, base))
        return (uint32_t)larger(SIDE(&ages->ages, uint32_t, base), ages->everything);
    return is_buffer(base) ? (uint32_t)larger(ages->buffers, ages->everything) : ages->now;
}

void note_memory_effect(MemoryAges *ages, const IrValue *value) {
    if (value->op != IR_LOOP && !ir_has_effect(value))
        return;
    const IrValue *base = value->op == IR_STORE && !value->access.is_volatile ? near_base(value->operands[0]) : NULL;
    if (base && has_own_age(ages, base))
        SIDE(&ages->ages, uint32_t, base) = ++ages->now;
    else if (base && is_buffer(base))
        ages->buffers = ++ages->now;
    else
        ages->everything = ++ages->now;
}

IrValue *fold_load(IrBuilder *b, const IrValue *load) {
    int64_t signed_offset;
    const IrValue *base = split_constant_offset(load->operands[0], &signed_offset);
    if (base->op != IR_ADDRESS || (!base->object->is_immutable && base->object->space != SPACE_PARAMETER))
        return NULL;
    const IrObject *object = base->object;
    const uint64_t offset = (uint64_t)signed_offset, size = ir_size(load->type);
    if (offset > object->size || size > object->size - offset)
        return NULL;
    if (object->space == SPACE_PARAMETER)
        return ir_parameter(b, load->type, object->parameter, (uint32_t)offset);
    VECTOR_FOR_EACH (relocation, &object->relocations) {
        if (relocation->offset == offset && load->type == IR_POINTER)
            return ir_offset(b, ir_address(b, relocation->target), relocation->addend);
        if (relocation->offset < offset + size && offset < relocation->offset + ir_size(IR_POINTER))
            return NULL;
    }
    uint64_t bits = 0;
    for (uint64_t i = 0; object->initial && i < size; i++)
        bits |= (uint64_t)object->initial[offset + i] << 8 * i;
    return ir_constant(b, load->type, bits);
}
