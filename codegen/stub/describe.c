// Turns finished IR modules into the runtime's descriptors. `kc run` launches from them, and the stub is them as text.
#include "codegen/hlsl/hlsl.h"
#include "codegen/stub/agreement.h"
#include "ir/bindings.h"
#include "ir/buffers.h"
#include "ir/layout.h"
#include "support/bits.h"

#define SAME(a, b) _Static_assert((int)(a) == (int)(b), "the compiler and the runtime must agree")
SAME(BINDING_ALIGNMENT, KC_BINDING_ALIGNMENT);
SAME(FEATURE_FLOAT64, KC_FEATURE_FLOAT64);
SAME(FEATURE_INT64, KC_FEATURE_INT64);
SAME(FEATURE_BUFFER_ATOMIC64, KC_FEATURE_BUFFER_ATOMIC64);
SAME(FEATURE_SHARED_ATOMIC64, KC_FEATURE_SHARED_ATOMIC64);
SAME(FEATURE_BUFFER_FLOAT_ADD, KC_FEATURE_BUFFER_FLOAT_ADD);
SAME(FEATURE_SHARED_FLOAT_ADD, KC_FEATURE_SHARED_FLOAT_ADD);
SAME(FEATURE_SUBGROUP, KC_FEATURE_SUBGROUP);
SAME(FEATURE_BUFFER_STORAGE8, KC_FEATURE_BUFFER_STORAGE8);
SAME(FEATURE_BUFFER_STORAGE16, KC_FEATURE_BUFFER_STORAGE16);
SAME(FEATURE_INT8, KC_FEATURE_INT8);
SAME(FEATURE_INT16, KC_FEATURE_INT16);
SAME(FEATURE_BUFFER_DOUBLE_ADD, KC_FEATURE_BUFFER_DOUBLE_ADD);
SAME(STRAY_FLAG_BYTES, sizeof(uint32_t));
SAME(SUM_IS_SPARSE, KC_SUM_IS_SPARSE);
SAME(SUM_TABLE_FIELD, KC_SUM_TABLE_FIELD);
SAME(SUM_PART_FIELD, KC_SUM_PART_FIELD);
SAME(SUM_PAGE_CELLS, KC_SUM_PAGE_SLOTS);
SAME(SUM_HASHED_FOR_DIRECT, KC_SUM_HASHED_FOR_DIRECT);
SAME(TERM_CHECK, KC_TERM_CHECK);
SAME(TERM_ROUNDS, KC_TERM_ROUNDS);
SAME(EXTENT_ONE, KC_EXTENT_ONE);
SAME(EXTENT_BUFFER, KC_EXTENT_BUFFER);
SAME(EXTENT_DYNAMIC_SHARED, KC_EXTENT_SHARED);
SAME(EXTENT_GRID, KC_EXTENT_GRID);
SAME(EXTENT_WAVE, KC_EXTENT_WAVE);
SAME(WAVE_THREADS, KC_WAVE_THREADS);
SAME(WAVE_HEADER, KC_WAVE_HEADER);
SAME(SETTLER_THREADS, KC_SETTLER_THREADS);
SAME(SORT_TILE, KC_SORT_TILE);
SAME(STEP_START, KC_STEP_START);
SAME(STEP_CLAIM, KC_STEP_CLAIM);
SAME(STEP_SORT, KC_STEP_SORT);
SAME(STEP_APPLY, KC_STEP_APPLY);
SAME(STEP_COUNT, KC_STEP_COUNT);
SAME(PHASE_FIELD_COUNT * sizeof(uint32_t), sizeof(kc_phase));

typedef struct {
    Arena *arena;
    const StubImage *image;
    unsigned module_features;
    bool lacks_symbol;
} Describer;

typedef VECTOR(kc_parameter) ParameterList;
typedef VECTOR(kc_image) ImageList;

kc_api stub_api(const Target *target) {
    static const kc_api apis[] = {
        [FAMILY_CPU] = KC_CPU, [FAMILY_PTX] = KC_CUDA, [FAMILY_SPIRV] = KC_VULKAN, [FAMILY_HLSL] = KC_D3D11};
    return apis[target->family];
}

static bool binds_buffers(const StubImage *image) { return image->api == KC_VULKAN || image->api == KC_D3D11; }

static void *find_symbol(Describer *describer, const char *symbol) {
    const StubImage *image = describer->image;
    if (image->api != KC_CPU || !image->find_symbol)
        return NULL;
    const void *address = image->find_symbol(image->data, symbol);
    describer->lacks_symbol |= !address;
    return (void *)address;
}

static kc_role role_of(const IrParameter *parameter) {
    switch (parameter->role) {
    case ROLE_FIRST_BLOCK: return KC_ROLE_FIRST_BLOCK;
    case ROLE_DISPATCH: return KC_ROLE_DISPATCH;
    case ROLE_GRID: return KC_ROLE_GRID;
    case ROLE_SCRATCH: return KC_ROLE_SCRATCH;
    case ROLE_BUFFER_BYTES: return KC_ROLE_BUFFER_BYTES;
    case ROLE_SHARED_BYTES: return KC_ROLE_SHARED_BYTES;
    case ROLE_STRAY_FLAGS: return KC_ROLE_STRAY_FLAGS;
    case ROLE_PHASE: return KC_ROLE_PHASE;
    case ROLE_SUM_LAYOUT: return KC_ROLE_SUM_LAYOUT;
    case ROLE_SOURCE: break;
    }
    return parameter->type->kind == HOST_POINTER ? KC_ROLE_BUFFER : KC_ROLE_VALUE;
}

static kc_parameter describe_parameter(const IrFunction *kernel, const IrParameter *parameter, uint32_t offset) {
    const kc_role role = role_of(parameter);
    const SumLayout *sum = &parameter->sum;
    if (role == KC_ROLE_SUM_LAYOUT)
        return (kc_parameter){parameter->name,
                              role,
                              .offset = offset,
                              .size = (uint32_t)parameter->type->size,
                              .alignment = sum->word_size,
                              .source = sum->parts,
                              .cell_size = sum->words * sum->word_size};
    return (kc_parameter){
        .name = parameter->name,
        .role = role,
        .flags = (parameter->scratch.per_block ? KC_PARAMETER_PER_BLOCK : 0) |
                 (parameter->scratch.is_unset ? KC_PARAMETER_UNSET : 0) |
                 (parameter->scratch.holds_sums ? KC_PARAMETER_SUMS : 0),
        .offset = offset,
        .size = (uint32_t)parameter->type->size,
        .alignment = role == KC_ROLE_BUFFER ? (uint32_t)larger(parameter->type->element->alignment, 1) : 0,
        .source = role == KC_ROLE_PHASE ? kernel->needs.most_stops : 0,
        .extent = parameter->scratch.extent,
        .cell_size = parameter->scratch.cell_size,
        .bytes_per_cell = parameter->scratch.bytes_per_cell,
    };
}

// A buffer's place in the list. A field is no parameter of the code, and is added when it is first asked for.
static uint32_t buffer_index(Arena *arena, const IrFunction *kernel, ParameterList *parameters, BufferPlace buffer) {
    if (!ir_is_field(kernel, buffer))
        return buffer.parameter;
    const uint32_t offset = parameters->items[buffer.parameter].offset + buffer.offset;
    for (uint32_t i = kernel->parameters.count; i < parameters->count; i++)
        if (parameters->items[i].role == KC_ROLE_FIELD && parameters->items[i].offset == offset)
            return i;
    VECTOR_PUSH(arena, parameters,
                (kc_parameter){.name = ir_buffer_path(arena, kernel, buffer),
                               .role = KC_ROLE_FIELD,
                               .offset = offset,
                               .source = buffer.parameter});
    return parameters->count - 1;
}

static void describe_sources(Arena *arena, const IrFunction *kernel, ParameterList *parameters) {
    for (uint32_t i = 0; i < kernel->parameters.count; i++) {
        const IrParameter *parameter = &kernel->parameters.items[i];
        if (parameter->role != ROLE_BUFFER_BYTES && parameter->scratch.extent != EXTENT_BUFFER)
            continue;
        const uint32_t source = buffer_index(arena, kernel, parameters, parameter->buffer);
        parameters->items[i].source = source;
        parameters->items[source].alignment = (uint32_t)ir_buffer_alignment(kernel, parameter->buffer);
    }
}

// The parameter that a binding serves.
static kc_parameter *bound_parameter(Arena *arena, const IrFunction *kernel, ParameterList *parameters,
                                     const Binding *binding) {
    uint32_t index = parameters->count;
    if (binding->holds_variables)
        VECTOR_PUSH(arena, parameters, (kc_parameter){.name = "variables", .role = KC_ROLE_STORAGE});
    else
        index = buffer_index(arena, kernel, parameters, (BufferPlace){binding->parameter, binding->offset});
    return &parameters->items[index];
}

static void bind(const Describer *describer, const IrFunction *kernel, kc_entry *entry, ParameterList *parameters) {
    const StubImage *image = describer->image;
    const Bindings bindings = ir_bindings(describer->arena, kernel, image->target);
    const bool is_hlsl_on_vulkan = image->api != stub_api(image->target);
    const bool is_spirv = image->target->family == FAMILY_SPIRV;
    VECTOR_FOR_EACH (binding, &bindings.buffers) {
        kc_parameter *parameter = bound_parameter(describer->arena, kernel, parameters, binding);
        parameter->flags |= KC_PARAMETER_BOUND | (binding->is_written ? 0 : KC_PARAMETER_READ_ONLY);
        if (is_spirv && binding->is_coherent_in_overlap)
            parameter->flags |= KC_PARAMETER_COHERENT_IN_OVERLAP;
        if (binding->has_byte_cells)
            parameter->flags |= KC_PARAMETER_BYTE_CELLS;
        parameter->binding = binding->number + is_hlsl_on_vulkan;
    }
    entry->features = bindings.features | describer->module_features;
    entry->push_offset = bindings.push_offset;
    entry->push_bytes = bindings.push_bytes;
    entry->argument_binding = bindings.argument_binding;
    if (bindings.has_argument_buffer || is_hlsl_on_vulkan)
        entry->flags |= KC_ENTRY_ARGUMENT_BUFFER;
    if (is_spirv)
        entry->flags |= KC_ENTRY_ADAPTS | (bindings.orders_only_overlaps ? KC_ENTRY_ORDERS_OVERLAPS : 0);
    if (is_spirv && bindings.features & FEATURE_SUBGROUP)
        entry->flags |= KC_ENTRY_SUBGROUP_WARPS;
}

static bool reads_parameter(const IrFunction *kernel, uint32_t index) {
    IR_WALK (value, &kernel->body)
        for (uint32_t i = 0; i < value->operand_count; i++)
            if (value->operands[i]->op == IR_PARAMETER && value->operands[i]->parameter.index == index)
                return true;
    return false;
}

// Where the optimiser has shown every atomic to be in bounds, the runtime is spared looking at flags.
static void add_guarded(Arena *arena, const IrFunction *kernel, ParameterList *parameters) {
    for (uint32_t i = 0; i < kernel->parameters.count; i++)
        if (kernel->parameters.items[i].role == ROLE_STRAY_FLAGS && reads_parameter(kernel, i))
            VECTOR_FOR_EACH (fault, &kernel->parameters.items[i].guarded)
                VECTOR_PUSH(arena, parameters, (kc_parameter){.name = *fault, .role = KC_ROLE_GUARDED});
}

static void add_terms(Arena *arena, const IrFunction *kernel, ParameterList *parameters) {
    for (uint32_t i = 0; i < kernel->parameters.count && !kernel->is_finisher; i++)
        VECTOR_FOR_EACH (step, &kernel->parameters.items[i].sum.terms)
            VECTOR_PUSH(arena, parameters,
                        (kc_parameter){"terms", KC_ROLE_TERMS, .offset = step->offset, .binding = i,
                                       .source = step->parameter, .extent = step->op, .cell_size = step->size,
                                       .bytes_per_cell = step->number});
}

static void describe_needs(const Describer *describer, const IrFunction *kernel, kc_entry *entry,
                           ParameterList *parameters) {
    const LaunchNeeds *needs = &kernel->needs;
    entry->flags |= describer->image->whole_grid ? 0 : KC_ENTRY_SPLITS;
    entry->flags |= needs->dispatches_in_order ? KC_ENTRY_IN_ORDER : 0;
    entry->flags |= needs->one_block_at_a_time ? KC_ENTRY_IN_ORDER | KC_ENTRY_ONE_BLOCK : 0;
    entry->flags |= (needs->claims ? KC_ENTRY_CLAIMS : 0) | (needs->sorts ? KC_ENTRY_SORTS : 0) |
                    (needs->counts ? KC_ENTRY_COUNTS : 0);
    entry->max_threads = threads_for_runtime(needs);
    entry->shared_bytes = (uint32_t)smaller(needs->shared_bytes, UINT32_MAX);
    uint32_t (*pairs)[2] = arena_allocate(describer->arena, needs->apart.count, sizeof *pairs);
    for (uint32_t i = 0; i < needs->apart.count; i++) {
        pairs[i][0] = buffer_index(describer->arena, kernel, parameters, needs->apart.items[i].first);
        pairs[i][1] = buffer_index(describer->arena, kernel, parameters, needs->apart.items[i].second);
    }
    entry->apart_count = needs->apart.count;
    entry->apart = (const uint32_t (*)[2])pairs;
}

static void describe_code(Describer *describer, const IrFunction *kernel, kc_entry *entry) {
    const StubImage *image = describer->image;
    entry->cpu = find_symbol(describer, kernel->entry);
    for (uint32_t i = 0; image->entry_code && i < image->module->functions.count; i++)
        if (image->module->functions.items[i] == kernel) {
            entry->code = image->entry_code[i].bytes;
            entry->code_bytes = image->entry_code[i].length;
        }
}

static void describe_entry(Describer *describer, const IrFunction *kernel, kc_entry *entry) {
    const uint32_t *offsets = ir_argument_offsets(describer->arena, kernel);
    *entry =
        (kc_entry){.name = kernel->name, .symbol = kernel->entry, .argument_bytes = offsets[kernel->parameters.count]};
    if (describer->image->target->family == FAMILY_HLSL)
        entry->symbol = hlsl_entry_name(describer->arena, kernel);
    ParameterList parameters = {0};
    for (uint32_t i = 0; i < kernel->parameters.count; i++)
        VECTOR_PUSH(describer->arena, &parameters,
                    describe_parameter(kernel, &kernel->parameters.items[i], offsets[i]));
    describe_sources(describer->arena, kernel, &parameters);
    describe_needs(describer, kernel, entry, &parameters);
    if (binds_buffers(describer->image))
        bind(describer, kernel, entry, &parameters);
    add_guarded(describer->arena, kernel, &parameters);
    add_terms(describer->arena, kernel, &parameters);
    entry->parameter_count = parameters.count;
    entry->parameters = parameters.items;
    describe_code(describer, kernel, entry);
    if (kernel->finisher) {
        kc_entry *finisher = ARENA_NEW(describer->arena, kc_entry);
        describe_entry(describer, kernel->finisher, finisher);
        entry->finisher = finisher;
    }
}

static kc_storage describe_storage(Arena *arena, const Variables *variables) {
    const uint8_t *initial = variables_image(arena, variables);
    uint64_t length = variables->bytes;
    while (length && !initial[length - 1])
        length--;
    return (kc_storage){variables->bytes, length, length ? initial : NULL};
}

static void describe_variables(Describer *describer, const Exports *exports, kc_image *image) {
    Arena *arena = describer->arena;
    const bool has_storage = binds_buffers(describer->image);
    const Variables stored = has_storage ? ir_variables(arena, describer->image->module) : (Variables){0};
    kc_variable *variables = ARENA_ARRAY(arena, kc_variable, exports->variables.count);
    for (uint32_t i = 0; i < exports->variables.count; i++) {
        const IrObject *object = exports->variables.items[i];
        const char *symbol = ir_object_symbol(arena, object);
        variables[i] = (kc_variable){object->name, object->size, find_symbol(describer, symbol), symbol,
                                     has_storage ? variable_offset(&stored, object) : 0};
    }
    image->variables = variables;
    image->storage = describe_storage(arena, &stored);
}

static bool describe_image(Arena *arena, const StubImage *source, const Exports *exports, kc_image *image) {
    const Target *target = source->target;
    Describer describer = {.arena = arena, .image = source};
    const bool is_spirv = source->api == KC_VULKAN && target->family == FAMILY_SPIRV;
    if (is_spirv)
        describer.module_features = ir_module_features(source->module, target);
    *image = (kc_image){.target = target->name, .api = source->api};
    if (source->api == stub_api(target))
        image->version = target->sm + target->shader_model;
    if (source->api != KC_CPU) {
        image->code = source->code.bytes;
        image->code_bytes = source->code.length;
    }
    // SPIR-V's row has the grid that Vulkan guarantees; a device may take more.

    for (int axis = 0; axis < 3; axis++) {
        image->max_groups[axis] = is_spirv ? 0 : target->max_groups[axis];
        image->max_block[axis] = target->max_block[axis];
    }
    kc_entry *entries = ARENA_ARRAY(arena, kc_entry, exports->kernels.count);
    for (uint32_t i = 0; i < exports->kernels.count; i++)
        describe_entry(&describer, exports->kernels.items[i], &entries[i]);
    image->entries = entries;
    describe_variables(&describer, exports, image);
    return !describer.lacks_symbol;
}

// Among the targets of one API, the newer is the better, and then the one that can do more.
static unsigned merit(const Target *target) {
    return 256 * (target->sm + target->shader_model) + count_ones(target->capabilities) +
           count_ones(target->narrow_cells) + count_ones(target->shared_atomics.narrow) +
           count_ones(target->shared_atomics.wide) + count_ones(target->global_atomics.narrow) +
           count_ones(target->global_atomics.wide);
}

static uint32_t rank_of(const Stub *stub, uint32_t index) {
    const unsigned own = merit(stub->images[index].target);
    uint32_t rank = 0;
    for (uint32_t i = 0; i < stub->image_count; i++)
        rank += merit(stub->images[i].target) > own || (merit(stub->images[i].target) == own && i < index);
    return rank;
}

// The runtime takes the first image that fits the device, so the code for later devices stands just before the other.
static void add_images(Arena *arena, ImageList *images, const StubImage *source, kc_image image) {
    if (source->later_version) {
        kc_image later = image;
        later.version = source->later_version;
        later.code = source->later_code.bytes;
        later.code_bytes = source->later_code.length;
        VECTOR_PUSH(arena, images, later);
    }
    VECTOR_PUSH(arena, images, image);
}

const kc_module *stub_describe(Arena *arena, const Stub *stub, Diagnostics *diagnostics) {
    kc_image *described = ARENA_ARRAY(arena, kc_image, stub->image_count);
    uint32_t *ranked = ARENA_ARRAY(arena, uint32_t, stub->image_count);
    Exports exports = {0};
    for (uint32_t i = 0; i < stub->image_count; i++) {
        if (!agreeing_exports(arena, stub, &stub->images[i], diagnostics, &exports) ||
            !describe_image(arena, &stub->images[i], &exports, &described[i]))
            return NULL;
        ranked[rank_of(stub, i)] = i;
    }
    ImageList images = {0};
    for (uint32_t rank = 0; rank < stub->image_count; rank++)
        add_images(arena, &images, &stub->images[ranked[rank]], described[ranked[rank]]);
    kc_module *module = ARENA_NEW(arena, kc_module);
    *module = (kc_module){KC_STUB_FORMAT,          stub->name,   exports.kernels.count,
                          exports.variables.count, images.count, images.items};
    return module;
}
