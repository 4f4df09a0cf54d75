// What a kernel reads and writes: buffers, arrays, arguments, built-in variables and specialisation constants.
#include "codegen/spirv/emitter.h"
#include "support/bits.h"

enum { DEFAULT_BLOCK_X = 64, VECTOR_BYTES = 16 };

static uint32_t declare_new(Emitter *emitter, SpvOp op, uint32_t type, Words operands) {
    return spirv_define(&emitter->writer, SECTION_DECLARATIONS, op, type, spirv_new_id(&emitter->writer), operands);
}

static uint32_t specialisation_constant(Emitter *emitter, uint32_t number) {
    static const struct {
        const char *name;
        uint32_t initial;
    } constants[] = {
        [CONSTANT_BLOCK_X] = {"blockDim_x", DEFAULT_BLOCK_X},
        [CONSTANT_BLOCK_Y] = {"blockDim_y", 1},
        [CONSTANT_BLOCK_Z] = {"blockDim_z", 1},
        [CONSTANT_SHARED_BYTES] = {"shared_bytes", 1},
        [CONSTANT_NATIVE_WARPS] = {"native_warps", 0},
        [CONSTANT_SPLIT_SUMS] = {"split_sums", 0},
        [CONSTANT_NATIVE_FLOATS] = {"native_floats", 0},
        [CONSTANT_HAS_OFFSETS] = {"has_offsets", 1},
        [CONSTANT_FOLDED_X] = {"folded_x", 0},
        [CONSTANT_FOLDED_Y] = {"folded_y", 0},
        [CONSTANT_FOLDED_Z] = {"folded_z", 0},
    };
    uint32_t *id = spirv_remembered(&emitter->writer, WORDS(SpvOpSpecConstant, number));
    if (!*id) {
        *id = declare_new(emitter, SpvOpSpecConstant, spirv_type(emitter, IR_I32), WORDS(constants[number].initial));
        spirv_decorate(emitter, WORDS(*id, SpvDecorationSpecId, number));
        spirv_name(&emitter->writer, *id, constants[number].name);
    }
    return *id;
}

void spirv_declare_block_size(Emitter *emitter) {
    uint32_t axes[3];
    for (uint32_t axis = 0; axis < 3; axis++)
        axes[axis] = specialisation_constant(emitter, CONSTANT_BLOCK_X + axis);
    const uint32_t size =
        declare_new(emitter, SpvOpSpecConstantComposite, spirv_vector_type(emitter, 3), (Words){axes, 3});
    spirv_decorate(emitter, WORDS(size, SpvDecorationBuiltIn, SpvBuiltInWorkgroupSize));
}

// `initial` may be 0.
static uint32_t declare_variable(Emitter *emitter, SpvStorageClass storage, uint32_t type, uint32_t initial,
                                 const char *name) {
    const uint32_t pointer = spirv_pointer_type(emitter, storage, type), words[] = {storage, initial};
    const Section section = storage == SpvStorageClassFunction ? SECTION_CODE : SECTION_DECLARATIONS;
    const uint32_t variable = spirv_define(&emitter->writer, section, SpvOpVariable, pointer,
                                           spirv_new_id(&emitter->writer), (Words){words, initial ? 2 : 1});
    spirv_name(&emitter->writer, variable, name);
    return variable;
}

// A block whose one member is an array with an explicit layout. A `count` of 0 leaves its length open. No two variables
// share one: NVIDIA's driver puts a variable's decorations, such as NonWritable, on its type.
static uint32_t block_type(Emitter *emitter, uint32_t element, uint32_t stride, uint32_t count) {
    const uint32_t array = count ? declare_new(emitter, SpvOpTypeArray, 0, WORDS(element, spirv_word(emitter, count)))
                                 : declare_new(emitter, SpvOpTypeRuntimeArray, 0, WORDS(element));
    const uint32_t block = declare_new(emitter, SpvOpTypeStruct, 0, WORDS(array));
    spirv_decorate(emitter, WORDS(array, SpvDecorationArrayStride, stride));
    spirv_decorate(emitter, WORDS(block, SpvDecorationBlock));
    spirv_write(&emitter->writer, SECTION_DECORATIONS, SpvOpMemberDecorate, WORDS(block, 0, SpvDecorationOffset, 0));
    return block;
}

static void bind(Emitter *emitter, uint32_t variable, uint32_t number) {
    spirv_decorate(emitter, WORDS(variable, SpvDecorationDescriptorSet, 0));
    spirv_decorate(emitter, WORDS(variable, SpvDecorationBinding, number));
}

static uint32_t declare_view(Emitter *emitter, const Root *root, const Binding *binding, IrType cell, uint32_t length) {
    const uint32_t type = block_type(emitter, spirv_element_type(emitter, cell, length), length * ir_size(cell), 0);
    const char *name = binding->holds_variables ? root->leaf->object->name
                                                : emitter->kernel->parameters.items[binding->parameter].name;
    const uint32_t variable = declare_variable(emitter, SpvStorageClassStorageBuffer, type, 0, name);
    bind(emitter, variable, binding->number);
    const bool has_one_view = is_power_of_two(root->run_lengths) && (length > 1 || is_power_of_two(root->types));
    const bool is_aliased = root->may_overlap || (root_is_written(root) && !has_one_view);
    spirv_decorate(emitter, WORDS(variable, is_aliased ? SpvDecorationAliased : SpvDecorationRestrict));
    if (root->is_volatile)
        spirv_decorate(emitter, WORDS(variable, SpvDecorationVolatile));
    if (root->is_coherent || root->is_coherent_in_overlap)
        spirv_decorate(emitter, WORDS(variable, SpvDecorationCoherent));
    else if (!is_aliased && !root_is_written(root))
        spirv_decorate(emitter, WORDS(variable, SpvDecorationNonWritable));
    return variable;
}

static RootView declare_buffer(Emitter *emitter, const Root *root, const Binding *binding) {
    RootView view = {.storage = SpvStorageClassStorageBuffer};
    for (IrType cell = IR_I8; cell < COUNT_OF(view.cells); cell++)
        if (root->types >> cell & 1)
            view.cells[cell] = declare_view(emitter, root, binding, cell, 1);
    for (uint32_t length = 2; length < COUNT_OF(view.vectors); length *= 2)
        if (root->run_lengths & length)
            view.vectors[length] = declare_view(emitter, root, binding, IR_I32, length);
    if (binding->holds_variables)
        view.start = variable_offset(&emitter->variables, root->leaf->object);
    return view;
}

static uint32_t dynamic_cell_count(Emitter *emitter, uint32_t cell_size) {
    const uint32_t word = spirv_type(emitter, IR_I32), bytes = specialisation_constant(emitter, CONSTANT_SHARED_BYTES);
    const uint32_t padded = spirv_declare(&emitter->writer, SpvOpSpecConstantOp, word,
                                          WORDS(SpvOpIAdd, bytes, spirv_word(emitter, cell_size - 1)));
    return spirv_declare(&emitter->writer, SpvOpSpecConstantOp, word,
                         WORDS(SpvOpUDiv, padded, spirv_word(emitter, cell_size)));
}

static uint32_t table_contents(Emitter *emitter, const Root *root, uint32_t type) {
    WordList words = {0};
    for (uint64_t i = 0; i < root_cell_count(root); i++)
        VECTOR_PUSH(emitter->writer.arena, &words, spirv_word(emitter, ir_initial_word(root->leaf->object, i)));
    return declare_new(emitter, SpvOpConstantComposite, type, spirv_words_of(&words));
}

// An array has one type of element: that of its shortest run.
static RootView declare_array(Emitter *emitter, const Root *root) {
    const IrObject *object = root->leaf->object;
    const uint32_t length = 1u << trailing_zeros(root->run_lengths);
    const uint32_t count = object->is_dynamic ? dynamic_cell_count(emitter, length * ir_size(root->cell))
                                              : spirv_word(emitter, larger(root_cell_count(root) / length, 1));
    const uint32_t type = spirv_declare(&emitter->writer, SpvOpTypeArray, 0,
                                        WORDS(spirv_element_type(emitter, root->cell, length), count));
    const SpvStorageClass storage = root->space == SPACE_SHARED  ? SpvStorageClassWorkgroup
                                    : root->space == SPACE_LOCAL ? SpvStorageClassFunction
                                                                 : SpvStorageClassPrivate;
    const uint32_t initial = storage == SpvStorageClassPrivate ? table_contents(emitter, root, type) : 0;
    return (RootView){
        .storage = storage, .array = declare_variable(emitter, storage, type, initial, object->name), .length = length};
}

static uint32_t pushed_address(Emitter *emitter, uint32_t index) {
    const uint32_t word = spirv_type(emitter, IR_I32), zero = spirv_word(emitter, 0);
    if (!emitter->push_block)
        emitter->push_block =
            declare_variable(emitter, SpvStorageClassPushConstant,
                             block_type(emitter, word, 4, emitter->bindings.push_bytes / 4), 0, "pushed");
    return spirv_compute(emitter, SpvOpAccessChain, spirv_pointer_type(emitter, SpvStorageClassPushConstant, word),
                         WORDS(emitter->push_block, zero, index));
}

static uint32_t buffered_address(Emitter *emitter, uint32_t row, uint32_t column) {
    const uint32_t word = spirv_type(emitter, IR_I32), zero = spirv_word(emitter, 0);
    if (!emitter->argument_block) {
        const uint32_t count = (uint32_t)align_up(emitter->bindings.argument_bytes, VECTOR_BYTES) / VECTOR_BYTES;
        const uint32_t type = block_type(emitter, spirv_vector_type(emitter, 4), VECTOR_BYTES, count);
        emitter->argument_block = declare_variable(emitter, SpvStorageClassUniform, type, 0, "arguments");
        bind(emitter, emitter->argument_block, emitter->bindings.argument_binding);
    }
    return spirv_compute(emitter, SpvOpAccessChain, spirv_pointer_type(emitter, SpvStorageClassUniform, word),
                         WORDS(emitter->argument_block, zero, row, column));
}

// The address of the argument block's word at `offset`.
static uint32_t argument_address(Emitter *emitter, uint32_t offset) {
    const Bindings *bindings = &emitter->bindings;
    if (offset - bindings->push_offset < bindings->push_bytes)
        return pushed_address(emitter, spirv_word(emitter, (offset - bindings->push_offset) / 4));
    const uint32_t row = spirv_word(emitter, offset / VECTOR_BYTES), column = spirv_word(emitter, offset / 4 % 4);
    return buffered_address(emitter, row, column);
}

void spirv_load_from_parameter(Emitter *emitter, const IrValue *load) {
    const uint32_t word = spirv_type(emitter, IR_I32), cell = spirv_id(emitter, ir_access_index(load));
    const uint32_t first = spirv_word(emitter, emitter->bindings.offsets[ir_access_root(load)->object->parameter] / 4);
    const uint32_t index = spirv_compute(emitter, SpvOpIAdd, word, WORDS(cell, first));
    if (load->type != IR_I32)
        spirv_refuse(emitter, load);
    if (!emitter->bindings.has_argument_buffer) {
        spirv_give(emitter, load, SpvOpLoad, WORDS(pushed_address(emitter, index)));
        return;
    }
    const uint32_t row = spirv_compute(emitter, SpvOpShiftRightLogical, word, WORDS(index, spirv_word(emitter, 2)));
    const uint32_t column = spirv_compute(emitter, SpvOpBitwiseAnd, word, WORDS(index, spirv_word(emitter, 3)));
    spirv_give(emitter, load, SpvOpLoad, WORDS(buffered_address(emitter, row, column)));
}

static void read_parameter(Emitter *emitter, const IrValue *leaf) {
    const uint32_t offset = emitter->bindings.offsets[leaf->parameter.index] + leaf->parameter.offset;
    if (leaf->type != IR_I32 || offset % 4)
        spirv_refuse(emitter, leaf);
    spirv_give(emitter, leaf, SpvOpLoad, WORDS(argument_address(emitter, offset)));
    const char *name = emitter->kernel->parameters.items[leaf->parameter.index].name;
    spirv_name(&emitter->writer, spirv_id(emitter, leaf),
               arena_format(emitter->writer.arena, "%s_word%u", name, (leaf->parameter.offset + 3) / 4));
}

static uint32_t read_input(Emitter *emitter, SpvBuiltIn builtin, uint32_t type) {
    uint32_t *variable = spirv_remembered(&emitter->writer, WORDS(SpvOpVariable, builtin));
    if (!*variable) {
        *variable = declare_variable(emitter, SpvStorageClassInput, type, 0, NULL);
        spirv_decorate(emitter, WORDS(*variable, SpvDecorationBuiltIn, builtin));
    }
    bool is_listed = false;
    VECTOR_FOR_EACH (input, &emitter->inputs)
        is_listed |= *input == *variable;
    if (!is_listed)
        VECTOR_PUSH(emitter->writer.arena, &emitter->inputs, *variable);
    return spirv_compute(emitter, SpvOpLoad, type, WORDS(*variable));
}

uint32_t spirv_is_set(Emitter *emitter, uint32_t constant) {
    const uint32_t word = specialisation_constant(emitter, constant);
    return spirv_compute(emitter, SpvOpINotEqual, spirv_type(emitter, IR_BOOL), WORDS(word, spirv_word(emitter, 0)));
}

static uint32_t block_size(Emitter *emitter, uint32_t axis) {
    const uint32_t own = specialisation_constant(emitter, CONSTANT_BLOCK_X + axis);
    if (!(emitter->bindings.features & FEATURE_SUBGROUP))
        return own;
    const uint32_t folded = specialisation_constant(emitter, CONSTANT_FOLDED_X + axis);
    return spirv_compute(emitter, SpvOpSelect, spirv_type(emitter, IR_I32),
                         WORDS(spirv_is_set(emitter, CONSTANT_FOLDED_X + axis), folded, own));
}

// Vulkan does not say which invocations make up a subgroup. So where warps are subgroups, the threads are numbered
// subgroup by subgroup, which needs every subgroup to be full.
static uint32_t index_by_subgroups(Emitter *emitter, uint32_t axis) {
    const uint32_t word = spirv_type(emitter, IR_I32), subgroup = read_input(emitter, SpvBuiltInSubgroupId, word);
    const uint32_t first = spirv_compute(emitter, SpvOpIMul, word, WORDS(subgroup, emitter->subgroup_size));
    uint32_t index = spirv_compute(emitter, SpvOpIAdd, word, WORDS(first, emitter->subgroup_lane));
    for (uint32_t i = 0; i <= axis; i++) {
        const uint32_t extent = block_size(emitter, i);
        index = spirv_compute(emitter, i < axis ? SpvOpUDiv : SpvOpUMod, word, WORDS(index, extent));
    }
    return index;
}

static void read_thread_index(Emitter *emitter, const IrValue *leaf) {
    const uint32_t axis = leaf->builtin.axis;
    const uint32_t indexes = read_input(emitter, SpvBuiltInLocalInvocationId, spirv_vector_type(emitter, 3));
    if (!(emitter->bindings.features & FEATURE_SUBGROUP)) {
        spirv_give(emitter, leaf, SpvOpCompositeExtract, WORDS(indexes, axis));
        return;
    }
    const uint32_t usual =
        spirv_compute(emitter, SpvOpCompositeExtract, spirv_type(emitter, IR_I32), WORDS(indexes, axis));
    const uint32_t is_native = spirv_is_set(emitter, CONSTANT_NATIVE_WARPS);
    spirv_give(emitter, leaf, SpvOpSelect, WORDS(is_native, index_by_subgroups(emitter, axis), usual));
}

static void read_axis(Emitter *emitter, const IrValue *leaf, SpvBuiltIn input) {
    spirv_give(emitter, leaf, SpvOpCompositeExtract,
               WORDS(read_input(emitter, input, spirv_vector_type(emitter, 3)), leaf->builtin.axis));
}

static void read_builtin(Emitter *emitter, const IrValue *leaf) {
    static const uint32_t switches[] = {[BUILTIN_NATIVE_WARPS] = CONSTANT_NATIVE_WARPS,
                                        [BUILTIN_SPLIT_SUMS] = CONSTANT_SPLIT_SUMS,
                                        [BUILTIN_NATIVE_FLOATS] = CONSTANT_NATIVE_FLOATS,
                                        [BUILTIN_HAS_OFFSETS] = CONSTANT_HAS_OFFSETS};
    if (ir_is_switch(leaf->builtin.which)) {
        emitter->ids[leaf->id] = specialisation_constant(emitter, switches[leaf->builtin.which]);
        return;
    }
    const uint32_t axis = leaf->builtin.axis;
    switch (leaf->builtin.which) {
    case BUILTIN_BLOCK_SIZE: emitter->ids[leaf->id] = block_size(emitter, axis); return;
    case BUILTIN_THREAD_INDEX: read_thread_index(emitter, leaf); break;
    case BUILTIN_DISPATCH_INDEX: read_axis(emitter, leaf, SpvBuiltInWorkgroupId); break;
    case BUILTIN_DISPATCH_SIZE: read_axis(emitter, leaf, SpvBuiltInNumWorkgroups); break;
    default: spirv_refuse(emitter, leaf); return;
    }
    spirv_name(&emitter->writer, spirv_id(emitter, leaf),
               arena_format(emitter->writer.arena, "%s_%c", ir_builtin_name(leaf->builtin.which), "xyz"[axis]));
}

static void read_leaves(Emitter *emitter, const IrValue *user) {
    for (uint32_t i = user->op == IR_CELL; i < user->operand_count; i++) {
        const IrValue *operand = user->operands[i];
        if (emitter->ids[operand->id])
            continue;
        if (operand->op == IR_PARAMETER)
            read_parameter(emitter, operand);
        else if (operand->op == IR_BUILTIN)
            read_builtin(emitter, operand);
    }
}

void spirv_declare_resources(Emitter *emitter) {
    emitter->views = ARENA_ARRAY(emitter->writer.arena, RootView, emitter->roots.list.count);
    for (uint32_t i = 0; i < emitter->roots.list.count; i++) {
        const Root *root = &emitter->roots.list.items[i];
        const Binding *binding = binding_of_root(&emitter->bindings, root);
        if (root->space != SPACE_PARAMETER)
            emitter->views[i] = binding ? declare_buffer(emitter, root, binding) : declare_array(emitter, root);
    }
    if (emitter->bindings.features & FEATURE_SUBGROUP) {
        emitter->subgroup_lane = read_input(emitter, SpvBuiltInSubgroupLocalInvocationId, spirv_type(emitter, IR_I32));
        emitter->subgroup_size = read_input(emitter, SpvBuiltInSubgroupSize, spirv_type(emitter, IR_I32));
    }
    IR_WALK (value, &emitter->kernel->body)
        read_leaves(emitter, value);
}
