#include "codegen/stub/agreement.h"

#include <string.h>

Exports module_exports(Arena *arena, const IrModule *module) {
    Exports exports = {0};
    VECTOR_FOR_EACH (function, &module->functions)
        if ((*function)->is_kernel && !(*function)->is_finisher)
            VECTOR_PUSH(arena, &exports.kernels, *function);
    VECTOR_FOR_EACH (object, &module->objects)
        if (stub_is_variable(*object))
            VECTOR_PUSH(arena, &exports.variables, *object);
    return exports;
}

uint32_t source_parameter_count(const IrFunction *kernel) {
    uint32_t count = 0;
    while (count < kernel->parameters.count && kernel->parameters.items[count].role == ROLE_SOURCE)
        count++;
    return count;
}

typedef struct {
    const HostType *first, *second;
} TypePair;

// A list of pairs in place of recursion, since structs may point at each other in chains and rings.
static bool same_layout(Table *seen, const HostType *first, const HostType *second) {
    VECTOR(TypePair) pending = {0};
    VECTOR_PUSH(seen->arena, &pending, (TypePair){first, second});
    while (pending.count) {
        const TypePair pair = pending.items[--pending.count];
        const HostType *a = pair.first, *b = pair.second;
        void **mark = table_slot(seen, &pair, sizeof pair);
        if (*mark || a == b)
            continue;
        *mark = seen;
        if (a->kind != b->kind || a->size != b->size || a->fields.count != b->fields.count)
            return false;
        if (a->element && b->element)
            VECTOR_PUSH(seen->arena, &pending, (TypePair){a->element, b->element});
        for (uint32_t i = 0; i < a->fields.count; i++) {
            const HostField *x = &a->fields.items[i], *y = &b->fields.items[i];
            if (x->offset != y->offset || x->bit_offset != y->bit_offset || x->bit_width != y->bit_width)
                return false;
            VECTOR_PUSH(seen->arena, &pending, (TypePair){x->type, y->type});
        }
    }
    return true;
}

static bool same_parameters(Table *seen, const IrFunction *a, const IrFunction *b) {
    bool same = source_parameter_count(a) == source_parameter_count(b);
    for (uint32_t i = 0; same && i < source_parameter_count(a); i++)
        same = same_layout(seen, a->parameters.items[i].type, b->parameters.items[i].type);
    return same;
}

typedef struct {
    Diagnostics *diagnostics;
    const StubImage *model, *other;
} Comparison;

static bool report_difference(const Comparison *comparison, Location location, const char *name, bool exists) {
    report_error(comparison->diagnostics, location,
                 exists ? "'%s' has different types for %s and %s, so one stub cannot serve both"
                        : "'%s' exists for %s but not for %s, so one stub cannot serve both",
                 name, comparison->model->target->name, comparison->other->target->name);
    return false;
}

// Finds each export of the model among the other's. Variables that share a name pair up in order.
static bool match_exports(Arena *arena, const Comparison *comparison, Exports *matched) {
    const Exports model = module_exports(arena, comparison->model->module);
    const Exports other = module_exports(arena, comparison->other->module);
    Table kernels = {.arena = arena}, seen = {.arena = arena};
    VECTOR_FOR_EACH (kernel, &other.kernels)
        table_set_string(&kernels, (*kernel)->entry, (void *)*kernel);
    *matched = (Exports){0};
    VECTOR_FOR_EACH (kernel, &model.kernels) {
        const IrFunction *found = table_find_string(&kernels, (*kernel)->entry);
        if (!found || !same_parameters(&seen, *kernel, found))
            return report_difference(comparison, (*kernel)->location, (*kernel)->name, found);
        VECTOR_PUSH(arena, &matched->kernels, found);
    }
    uint32_t start = 0;
    VECTOR_FOR_EACH (variable, &model.variables) {
        while (start < other.variables.count && !other.variables.items[start])
            start++;
        const IrObject *found = NULL;
        for (uint32_t i = start; i < other.variables.count && !found; i++)
            if (other.variables.items[i] && strcmp(other.variables.items[i]->name, (*variable)->name) == 0) {
                found = other.variables.items[i];
                other.variables.items[i] = NULL;
            }
        if (!found || !same_layout(&seen, (*variable)->type, found->type))
            return report_difference(comparison, (*variable)->location, (*variable)->name, found);
        VECTOR_PUSH(arena, &matched->variables, found);
    }
    return true;
}

bool agreeing_exports(Arena *arena, const Stub *stub, const StubImage *image, Diagnostics *diagnostics,
                      Exports *exports) {
    const Comparison backward = {diagnostics, image, &stub->images[0]},
                     forward = {diagnostics, &stub->images[0], image};
    return match_exports(arena, &backward, exports) && match_exports(arena, &forward, exports);
}
