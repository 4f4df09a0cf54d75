#include "passes/analysis/restricted.h"

#include "passes/passes.h"

// By origin, its bit in an IrAccess's `regions`. Each `__restrict__` parameter has its own, while the bits last.
static uint32_t *number_regions(const Origins *origins) {
    uint32_t *regions = ARENA_ARRAY(origins->arena, uint32_t, origins->list.count), last = REGION_REST;
    for (uint32_t i = 0; i < origins->list.count; i++) {
        const bool has_own = last < UINT32_C(1) << 31 && is_restricted(origins, &origins->list.items[i]);
        last <<= has_own;
        regions[i] = has_own ? last : REGION_REST;
    }
    regions[ORIGIN_NULL] = 0;
    return regions;
}

// Whether global memory that no `__restrict__` parameter points at may change. A fence, an atomic or a volatile access
// may be a sign that the host or another kernel writes while this one runs.
static bool may_rest_change(const Origins *origins, const bool *is_written) {
    for (uint32_t i = 0; i < origins->list.count; i++) {
        const Origin *origin = &origins->list.items[i];
        if (is_written[i] && origin->space == SPACE_GLOBAL && !is_restricted(origins, origin))
            return true;
    }
    IR_WALK (value, &origins->kernel->body)
        if (value->op == IR_FENCE || value->op == IR_ATOMIC || (ir_is_access(value) && value->access.is_volatile))
            return true;
    return false;
}

bool *find_invariant_origins(Origins *origins) {
    const bool *is_written = find_written_origins(origins);
    const bool rest_changes = may_rest_change(origins, is_written);
    bool *is_invariant = ARENA_ARRAY(origins->arena, bool, origins->list.count);
    for (uint32_t i = 0; i < origins->list.count; i++) {
        const Origin *origin = &origins->list.items[i];
        const bool is_named = origin->kind == ORIGIN_BUFFER || origin->kind == ORIGIN_OBJECT;
        is_invariant[i] = is_named && origin->space == SPACE_GLOBAL && !is_written[i] &&
                          (is_restricted(origins, origin) || !rest_changes ||
                           (origin->kind == ORIGIN_OBJECT && origin->object->is_immutable));
    }
    return is_invariant;
}

bool mark_restricted(Pass *pass) {
    if (!target_can(pass->target, CAN_LOAD_INVARIANT)) {
        IR_WALK (value, &pass->kernel->body)
            if (value->op == IR_LOAD)
                value->access.is_invariant = false;
    }
    if (!target_can(pass->target, CAN_POINT))
        return false;
    Origins origins = find_origins(pass->scratch, pass->kernel);
    const uint32_t *regions = number_regions(&origins);
    const bool *is_invariant = find_invariant_origins(&origins);
    IR_WALK (value, &pass->kernel->body) {
        if (value->op != IR_LOAD && value->op != IR_STORE)
            continue;
        const OriginSet *set = origins_of(&origins, value->operands[0]);
        bool all_invariant = set->count && value->op == IR_LOAD && target_can(pass->target, CAN_LOAD_INVARIANT);
        value->access.regions = 0;
        VECTOR_FOR_EACH (index, set) {
            all_invariant = all_invariant && is_invariant[*index];
            value->access.regions |= regions[*index];
        }
        value->access.is_invariant |= all_invariant;
    }
    return false;
}
