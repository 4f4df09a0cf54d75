// Notes on each pointer which memory it points into, and on each load whether anything can change what it reads.
#include "passes/analysis/origins.h"
#include "passes/passes.h"

static void set_space(Origins *origins, IrValue *value) {
    if (value->type == IR_POINTER && value->op != IR_CONSTANT)
        value->space = space_of_origins(origins, origins_of(origins, value));
}

bool infer_spaces(Pass *pass) {
    Origins origins = find_origins(pass->scratch, pass->kernel);
    IR_WALK (value, &pass->kernel->body) {
        set_space(&origins, value);
        for (uint32_t i = 0; i < value->operand_count; i++)
            set_space(&origins, value->operands[i]);
        if (!ir_is_construct(value))
            continue;
        VECTOR_FOR_EACH (carried, &value->construct->carried)
            set_space(&origins, *carried);
        VECTOR_FOR_EACH (result, &value->construct->results)
            set_space(&origins, *result);
    }
    return false;
}

// `__restrict__` promises that no other pointer writes what this one reads.
static bool is_invariant(const Origins *origins, const bool *is_written, uint32_t index) {
    const Origin *origin = &origins->list.items[index];
    if (origin->kind == ORIGIN_BUFFER)
        return origins->kernel->parameters.items[origin->buffer.parameter].is_restrict && !is_written[index];
    return origin->kind == ORIGIN_OBJECT && origin->space == SPACE_GLOBAL && origin->object->is_immutable;
}

bool mark_invariant_loads(Pass *pass) {
    if (!target_can(pass->target, CAN_LOAD_INVARIANT)) {
        IR_WALK (value, &pass->kernel->body)
            if (value->op == IR_LOAD)
                value->access.is_invariant = false;
        return false;
    }
    Origins origins = find_origins(pass->scratch, pass->kernel);
    const bool *is_written = find_written_origins(&origins);
    IR_WALK (value, &pass->kernel->body) {
        if (value->op != IR_LOAD)
            continue;
        const OriginSet *set = origins_of(&origins, value->operands[0]);
        bool all = set->count;
        VECTOR_FOR_EACH (index, set)
            all = all && is_invariant(&origins, is_written, *index);
        value->access.is_invariant |= all;
    }
    return false;
}
