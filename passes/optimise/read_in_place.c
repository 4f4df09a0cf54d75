// Finds local arrays and structs that are only a copy of something that never changes, and reads that in their place.
// What is left of them by now has a variable index, so each thread would fill its own copy in memory.
//
//     store copy, $pal; store copy + 8, $pal+8; ... load copy + i          load pal + i, where the parameter is
//     store a, 2; store a + 4, 3; ... load a + i                           load table + i
//
// It does not matter when the stores run: a load gives what they put there, or reads what is unset.
#include "ir/bindings.h"
#include "passes/analysis/aliases.h"
#include "passes/analysis/divergence.h"
#include "passes/analysis/fold.h"
#include "passes/analysis/linear.h"
#include "passes/passes.h"
#include "support/bits.h"

enum { MOST_COPIES_OF_COPIES = 8, LARGEST_LOCAL_TABLE = 1 << 16 };

typedef struct {
    IrValueList loads, stores;
    bool is_spoilt; // its address goes elsewhere, or is mixed with others
} Local;

typedef struct {
    Pass *pass;
    Origins origins;
    Local *locals;         // by origin
    IrObject **parameters; // by index, as they are needed
    Divergence divergence; // these two are for shaders, and tell of the kernel as it was
    Origins bound;
} Reader;

// Where the bytes of a local object come from.
typedef struct {
    IrObject *object;
    uint64_t offset;
} Source;

static bool is_only(Reader *reader, const IrValue *pointer, uint32_t origin) {
    const OriginSet *set = origins_of(&reader->origins, pointer);
    return set->count == 1 && set->items[0] == origin;
}

static void note_use(Reader *reader, IrValue *user, uint32_t operand, uint32_t origin) {
    Local *local = &reader->locals[origin];
    local->is_spoilt |= !is_only(reader, user->operands[operand], origin);
    if (is_plain_access(user) && !operand)
        VECTOR_PUSH(reader->pass->scratch, user->op == IR_LOAD ? &local->loads : &local->stores, user);
    else if (ir_ops[user->op].shape == SHAPE_COMPARE)
        local->is_spoilt |= !is_only(reader, user->operands[!operand], origin);
    else
        local->is_spoilt |= user->op != IR_OFFSET && user->op != IR_SELECT && user->op != IR_LOOP &&
                            user->op != IR_BREAK && user->op != IR_REPEAT;
}

static void find_locals(Reader *reader) {
    reader->origins = find_origins(reader->pass->scratch, reader->pass->kernel);
    reader->locals = ARENA_ARRAY(reader->pass->scratch, Local, reader->origins.list.count);
    IR_WALK (value, &reader->pass->kernel->body)
        for (uint32_t i = 0; i < value->operand_count; i++)
            if (value->operands[i]->type == IR_POINTER)
                VECTOR_FOR_EACH (origin, origins_of(&reader->origins, value->operands[i]))
                    if (reader->origins.list.items[*origin].space == SPACE_LOCAL)
                        note_use(reader, value, i, *origin);
}

// NULL for a parameter that is no struct.
static IrObject *parameter_object(Reader *reader, uint32_t index) {
    const IrFunction *kernel = reader->pass->kernel;
    const IrParameter *parameter = &kernel->parameters.items[index];
    if (!reader->parameters[index] && parameter->type->kind >= HOST_ARRAY) {
        reader->parameters[index] = ir_object_create(kernel->module, SPACE_PARAMETER, parameter->name,
                                                     parameter->type->size, parameter->type->alignment);
        reader->parameters[index]->parameter = index;
    }
    return reader->parameters[index];
}

// Gives no object unless the store copies from one that never changes, at a fixed distance.
static Source source_of_store(Reader *reader, const IrValue *store, const IrObject *local) {
    IrBuilder b = ir_builder_at_end(reader->pass->kernel, &reader->pass->kernel->body);
    const IrValue *stored = store->operands[1];
    stored = stored->op == IR_BITCAST && stored->operands[0]->type != IR_POINTER ? stored->operands[0] : stored;
    IrValue *base = stored->op == IR_LOAD && is_plain_access(stored) ? pointer_base(stored->operands[0]) : NULL;
    IrObject *object = stored->op == IR_PARAMETER       ? parameter_object(reader, stored->parameter.index)
                       : base && base->op == IR_ADDRESS ? base->object
                                                        : NULL;
    const IrValue *target = pointer_base(store->operands[0]);
    if (!object || !ir_is_read_only(object) || target->op != IR_ADDRESS || target->object != local)
        return (Source){0};
    const LinearForm start = {0, 64, 1, {{ir_address(&b, object), 1}}}, to = linear_form(store->operands[0], 64);
    LinearForm distance = base ? linear_form(stored->operands[0], 64) : start;
    distance.constant += base ? 0 : stored->parameter.offset;
    const bool is_fixed = subtract_form(&distance, &start) &&
                          subtract_form(&distance, &(LinearForm){0, 64, 1, {{target, UINT64_MAX}}}) &&
                          subtract_form(&distance, &to) && !distance.count;
    return is_fixed ? (Source){object, distance.constant} : (Source){0};
}

static Source find_original(Reader *reader, const Local *local, const IrObject *object) {
    const Source source = source_of_store(reader, local->stores.items[0], object);
    if (!source.object || source.offset > source.object->size || object->size > source.object->size - source.offset)
        return (Source){0};
    VECTOR_FOR_EACH (store, &local->stores) {
        const Source own = source_of_store(reader, *store, object);
        if (own.object != source.object || own.offset != source.offset)
            return (Source){0};
    }
    return source;
}

// A shader's larger tables would need a buffer of the launch.
static Source make_table(Reader *reader, const Local *local, const IrObject *object) {
    const Pass *pass = reader->pass;
    if (object->size > (target_can(pass->target, CAN_POINT) ? LARGEST_LOCAL_TABLE : LARGEST_TABLE))
        return (Source){0};
    VECTOR_FOR_EACH (store, &local->stores)
        if (!ir_is_constant((*store)->operands[1]) || ir_access_type(*store) == IR_POINTER)
            return (Source){0};
    uint8_t *bytes = ARENA_ARRAY(pass->kernel->module->arena, uint8_t, object->size);
    bool *is_set = ARENA_ARRAY(pass->scratch, bool, object->size);
    VECTOR_FOR_EACH (store, &local->stores) {
        int64_t offset;
        if (split_constant_offset((*store)->operands[0], &offset)->op != IR_ADDRESS || !enclosing_object(*store))
            return (Source){0};
        for (unsigned i = 0; i < ir_size(ir_access_type(*store)); i++) {
            const uint8_t byte = (uint8_t)((*store)->operands[1]->bits >> 8 * i);
            if (is_set[offset + i] && bytes[offset + i] != byte)
                return (Source){0};
            is_set[offset + i] = true;
            bytes[offset + i] = byte;
        }
    }
    IrObject *table =
        ir_object_create(pass->kernel->module, SPACE_GLOBAL, object->name, object->size, object->alignment);
    table->location = object->location;
    table->initial = bytes;
    table->is_immutable = true;
    return (Source){table, 0};
}

// A shader reads whole words, and must know the buffer of each pointer. Vulkan's push constants take only an index
// that all threads agree on.
static bool shader_can_read(Reader *reader, const Local *local, const IrObject *source) {
    const Pass *pass = reader->pass;
    const uint32_t *starts = ir_argument_offsets(pass->scratch, pass->kernel);
    const bool is_parameter = source->space == SPACE_PARAMETER;
    const bool is_pushed = !pass->target->direct3d.is_set && starts[pass->kernel->parameters.count] <= MAX_PUSH_BYTES;
    VECTOR_FOR_EACH (load, &local->loads) {
        int64_t offset;
        if (is_parameter && split_constant_offset((*load)->operands[0], &offset)->op == IR_ADDRESS &&
            enclosing_object(*load))
            continue; // simplify makes it a parameter like any other
        if ((*load)->type == IR_POINTER || origins_of(&reader->bound, *load)->count ||
            (is_parameter && is_pushed && !is_uniform(&reader->divergence, (*load)->operands[0])))
            return false;
    }
    return !is_parameter || starts[source->parameter] % 4 == 0;
}

static bool replace_local(Reader *reader, const Local *local, IrObject *object) {
    const Pass *pass = reader->pass;
    if (local->is_spoilt || !local->stores.count)
        return false;
    Source source = find_original(reader, local, object);
    if (source.object && !target_can(pass->target, CAN_POINT) && !shader_can_read(reader, local, source.object))
        return false;
    source = source.object ? source : make_table(reader, local, object);
    if (!source.object)
        return false;
    if (object->name != ir_unnamed)
        report_remark(pass->diagnostics, object->location, "'%s' is read %s, so no thread makes a copy of it",
                      object->name, source.object->is_immutable ? "from a table of constants" : "in place");
    const uint64_t alignment = UINT64_C(1) << trailing_zeros(source.object->alignment | source.offset);
    VECTOR_FOR_EACH (load, &local->loads)
        (*load)->access.alignment = (uint32_t)smaller((*load)->access.alignment, alignment);
    VECTOR_FOR_EACH (store, &local->stores)
        ir_remove(*store);
    IrBuilder b = ir_builder_before(pass->kernel, pass->kernel->body.first);
    ir_replace(ir_address(&b, object), ir_offset(&b, ir_address(&b, source.object), (int64_t)source.offset));
    return true;
}

static bool replace_locals(Reader *reader) {
    find_locals(reader);
    bool changed = false;
    for (uint32_t i = 0; i < reader->origins.list.count; i++)
        changed |= replace_local(reader, &reader->locals[i], reader->origins.list.items[i].object);
    ir_update_function(reader->pass->kernel);
    return changed;
}

static bool has_local_memory(const Pass *pass) {
    const IrObjectList objects = ir_used_objects(pass->scratch, pass->kernel);
    VECTOR_FOR_EACH (object, &objects)
        if ((*object)->space == SPACE_LOCAL)
            return true;
    return false;
}

// -check reports each access as the source has it.
bool read_in_place(Pass *pass) {
    if (pass->options->observer || !has_local_memory(pass))
        return false;
    Reader reader = {pass, .parameters = ARENA_ARRAY(pass->scratch, IrObject *, pass->kernel->parameters.count)};
    if (!target_can(pass->target, CAN_POINT)) {
        reader.divergence = find_divergence(pass->scratch, pass->kernel, false);
        reader.bound = find_origins_in(pass->scratch, pass->kernel, VIEW_BOUND);
    }
    unsigned rounds = 0;
    while (rounds < MOST_COPIES_OF_COPIES && replace_locals(&reader))
        rounds++;
    return rounds > 0;
}
