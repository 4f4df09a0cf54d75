#include "ir/bindings.h"

#include <string.h>

#include "support/bits.h"

enum { VARIABLE_ALIGNMENT = 16 };

// Whether an object is small and never changes, and so is written into the code.
static bool is_table(const IrObject *object) {
    return object->is_immutable && object->size <= LARGEST_TABLE &&
           (object->space == SPACE_GLOBAL || object->space == SPACE_CONSTANT);
}

bool ir_is_variable(const IrObject *object) {
    return (object->space == SPACE_GLOBAL || object->space == SPACE_CONSTANT) && !is_table(object);
}

Variables ir_variables(Arena *arena, const IrModule *module) {
    Variables variables = {.offsets = ARENA_ARRAY(arena, uint64_t, module->objects.count)};
    VECTOR_FOR_EACH (object, &module->objects) {
        if (!ir_is_variable(*object))
            continue;
        variables.offsets[variables.objects.count] = variables.bytes;
        VECTOR_PUSH(arena, &variables.objects, *object);
        variables.bytes += align_up(larger((*object)->size, 1), VARIABLE_ALIGNMENT);
    }
    return variables;
}

uint64_t variable_offset(const Variables *variables, const IrObject *object) {
    uint32_t i = 0;
    while (variables->objects.items[i] != object)
        i++;
    return variables->offsets[i];
}

uint8_t *variables_image(Arena *arena, const Variables *variables) {
    uint8_t *image = ARENA_ARRAY(arena, uint8_t, variables->bytes);
    for (uint32_t i = 0; i < variables->objects.count; i++) {
        const IrObject *object = variables->objects.items[i];
        if (object->initial)
            memcpy(image + variables->offsets[i], object->initial, object->size);
    }
    return image;
}

uint32_t *ir_argument_offsets(Arena *arena, const IrFunction *kernel) {
    uint32_t *offsets = ARENA_ARRAY(arena, uint32_t, kernel->parameters.count + 1);
    uint64_t end = 0;
    for (uint32_t i = 0; i < kernel->parameters.count; i++) {
        const HostType *type = kernel->parameters.items[i].type;
        offsets[i] = (uint32_t)align_up(end, type->alignment);
        end = offsets[i] + type->size;
    }
    offsets[kernel->parameters.count] = (uint32_t)align_up(end, 4);
    return offsets;
}

// How many pointers of a type start before `limit`. Those that share a place in a union count once each.
static uint32_t pointers_before(const HostType *type, uint64_t limit) {
    uint32_t count = type->kind == HOST_POINTER && limit;
    if (type->kind == HOST_ARRAY && type->element->size) {
        const uint64_t size = type->element->size, end = smaller(limit, type->size);
        count = (uint32_t)(end / size) * pointers_before(type->element, size);
        if (end % size)
            count += pointers_before(type->element, end % size);
    }
    VECTOR_FOR_EACH (field, &type->fields)
        if (field->offset < limit)
            count += pointers_before(field->type, limit - field->offset);
    return count;
}

static uint32_t pointer_number(const IrFunction *kernel, uint32_t parameter, uint32_t offset) {
    uint32_t number = 0;
    for (uint32_t i = 0; i <= parameter && i < kernel->parameters.count; i++) {
        const HostType *type = kernel->parameters.items[i].type;
        number += pointers_before(type, i < parameter ? type->size : offset);
    }
    return number;
}

static bool is_binding_of(const Binding *binding, const Root *root) {
    const IrValue *leaf = root->leaf;
    if (leaf->op == IR_ADDRESS)
        return binding->holds_variables && ir_is_variable(leaf->object);
    return !binding->holds_variables && binding->parameter == leaf->parameter.index &&
           binding->offset == leaf->parameter.offset;
}

const Binding *binding_of_root(const Bindings *bindings, const Root *root) {
    VECTOR_FOR_EACH (binding, &bindings->buffers)
        if (is_binding_of(binding, root))
            return binding;
    return NULL;
}

static void add_binding(Arena *arena, Bindings *bindings, const IrFunction *kernel, const Root *root) {
    VECTOR_FOR_EACH (known, &bindings->buffers)
        if (is_binding_of(known, root)) {
            known->has_byte_cells |= root->types >> IR_I8 & 1;
            known->is_written |= root_is_written(root);
            known->is_coherent_in_overlap &= !root->is_coherent;
            return;
        }
    Binding binding = {.holds_variables = root->leaf->op == IR_ADDRESS,
                       .is_written = root_is_written(root),
                       .has_byte_cells = root->types >> IR_I8 & 1,
                       .is_coherent_in_overlap = root->is_coherent_in_overlap};
    if (!binding.holds_variables) {
        binding.parameter = root->leaf->parameter.index;
        binding.offset = root->leaf->parameter.offset;
        binding.argument_offset = bindings->offsets[binding.parameter] + binding.offset;
    }
    binding.number =
        pointer_number(kernel, binding.holds_variables ? kernel->parameters.count : binding.parameter, binding.offset);
    VECTOR_PUSH(arena, &bindings->buffers, binding);
    Binding *items = bindings->buffers.items;
    for (uint32_t i = bindings->buffers.count - 1; i && items[i - 1].number > binding.number; i--) {
        items[i] = items[i - 1];
        items[i - 1] = binding;
    }
}

static unsigned features_of_access(const IrValue *access) {
    const IrValue *root = ir_access_root(access);
    const bool is_buffer = ir_is_buffer(root), is_atomic = access->op == IR_ATOMIC;
    switch (ir_access_type(access)) {
    case IR_I8: return is_buffer ? FEATURE_BUFFER_STORAGE8 : FEATURE_INT8;
    case IR_I16: return is_buffer ? FEATURE_BUFFER_STORAGE16 : FEATURE_INT16;
    case IR_I64: return !is_atomic ? 0 : is_buffer ? FEATURE_BUFFER_ATOMIC64 : FEATURE_SHARED_ATOMIC64;
    case IR_F32: return !is_atomic ? 0 : is_buffer ? FEATURE_BUFFER_FLOAT_ADD : FEATURE_SHARED_FLOAT_ADD;
    case IR_F64: return is_atomic ? FEATURE_BUFFER_DOUBLE_ADD : 0;
    default: return 0;
    }
}

static unsigned features_of_value(const IrValue *value, bool has_int64) {
    unsigned features = value->type == IR_F64 ? FEATURE_FLOAT64 : 0;
    if (value->type == IR_I64 && has_int64)
        features |= FEATURE_INT64;
    if (value->op == IR_BALLOT || value->op == IR_SHUFFLE || value->op == IR_WARP_SYNC)
        features |= FEATURE_SUBGROUP;
    return features | (ir_is_access(value) ? features_of_access(value) : 0);
}

static unsigned features_of_kernel(const IrFunction *kernel, const Target *target) {
    const bool has_int64 = target_can(target, CAN_INT64) || target_can(target, CAN_HOLD_INT64);
    unsigned features = 0;
    IR_WALK (value, &kernel->body) {
        features |= features_of_value(value, has_int64);
        for (uint32_t i = 0; i < value->operand_count; i++)
            features |= features_of_value(value->operands[i], has_int64);
    }
    return features;
}

unsigned ir_module_features(const IrModule *module, const Target *target) {
    unsigned features = 0;
    VECTOR_FOR_EACH (kernel, &module->functions)
        features |= features_of_kernel(*kernel, target);
    return features;
}

static void place_arguments(Bindings *bindings, const IrFunction *kernel) {
    bindings->has_argument_buffer = bindings->argument_bytes > MAX_PUSH_BYTES;
    if (!bindings->has_argument_buffer) {
        bindings->push_bytes = bindings->argument_bytes;
        return;
    }
    bindings->argument_binding = pointer_number(kernel, kernel->parameters.count, 0) + 1;
    for (uint32_t i = 0; i < kernel->parameters.count; i++)
        if (kernel->parameters.items[i].role == ROLE_FIRST_BLOCK) {
            bindings->push_offset = bindings->offsets[i];
            bindings->push_bytes = (uint32_t)kernel->parameters.items[i].type->size;
        }
}

// Direct3D has few UAV registers, so the buffers that need one take the lowest numbers.
static void number_registers(Arena *arena, Bindings *bindings) {
    Binding *sorted = ARENA_ARRAY(arena, Binding, bindings->buffers.capacity);
    uint32_t count = 0;
    for (int is_written = 1; is_written >= 0; is_written--)
        VECTOR_FOR_EACH (binding, &bindings->buffers)
            if (binding->is_written == is_written) {
                sorted[count] = *binding;
                sorted[count].number = count;
                count++;
            }
    bindings->buffers.items = sorted;
}

Bindings ir_bindings(Arena *arena, const IrFunction *kernel, const Target *target) {
    Bindings bindings = {.offsets = ir_argument_offsets(arena, kernel), .features = features_of_kernel(kernel, target)};
    bindings.argument_bytes = bindings.offsets[kernel->parameters.count];
    const Roots roots = ir_roots(arena, kernel);
    bindings.orders_only_overlaps = roots.barriers_order_overlaps && !roots.barriers_order_buffers;
    VECTOR_FOR_EACH (root, &roots.list)
        if (ir_is_buffer(root->leaf))
            add_binding(arena, &bindings, kernel, root);
    if (target->family == FAMILY_SPIRV)
        place_arguments(&bindings, kernel);
    else
        number_registers(arena, &bindings);
    return bindings;
}
