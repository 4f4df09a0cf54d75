#include "passes/determinism/field_guards.h"

#include "passes/determinism/strays.h"
#include "passes/threads/threads.h"
#include "support/bits.h"

typedef struct {
    const Region *region; // or NULL
    bool is_paired_field; // it is in a struct, and must be apart from some buffer
    OriginSet avoided;    // of such a field: those buffers, if they have a region
} Note;

typedef struct {
    Pass *pass;
    Origins *origins;
    Note *notes; // by origin
} Guard;

static uint32_t origin_of_buffer(const Origins *origins, BufferPlace buffer) {
    uint32_t index = 0;
    while (origins->list.items[index].kind != ORIGIN_BUFFER ||
           !is_same_buffer(origins->list.items[index].buffer, buffer))
        index++;
    return index;
}

static void note_neighbour(Guard *guard, BufferPlace buffer, BufferPlace neighbour) {
    if (!ir_is_field(guard->pass->kernel, buffer))
        return;
    Note *note = &guard->notes[origin_of_buffer(guard->origins, buffer)];
    const uint32_t other = origin_of_buffer(guard->origins, neighbour);
    note->is_paired_field = true;
    if (guard->notes[other].region)
        index_set_include(guard->pass->scratch, &note->avoided, index_set_of(guard->pass->scratch, other));
}

static IrValue *bytes_of(IrBuilder *b, const Origin *origin) {
    if (origin->kind == ORIGIN_BUFFER)
        return ir_parameter(b, IR_I64, ir_buffer_bytes_parameter(b->function, origin->buffer), 0);
    if (!origin->object->is_dynamic)
        return ir_i64(b, origin->object->size);
    const uint32_t bytes = ir_add_hidden_parameter(b->function, "guarded_shared", ROLE_SHARED_BYTES);
    return ir_resize(b, IR_I64, ir_parameter(b, IR_I32, bytes, 0));
}

// Whether any byte of an access is in an origin. One that starts below it reaches it only if it is the wider.
static IrValue *build_touches(IrBuilder *b, const IrValue *access, const Origin *origin) {
    IrValue *distance = build_distance(b, access->operands[0], origin_start(b, origin)), *bytes = bytes_of(b, origin);
    const uint64_t size = ir_size(ir_access_type(access));
    if (origin->kind == ORIGIN_BUFFER && size > ir_buffer_alignment(b->function, origin->buffer)) {
        distance = ir_immediate(b, IR_ADD, distance, size - 1);
        bytes = ir_immediate(b, IR_ADD, bytes, size - 1);
    }
    return ir_binary(b, IR_LT_U, distance, bytes);
}

static IrValue *build_touches_any(Guard *guard, IrBuilder *b, const IrValue *access, const OriginSet *set) {
    IrValue *touches = ir_bool(b, false);
    VECTOR_FOR_EACH (index, set)
        if (*index != ORIGIN_NULL)
            touches = ir_binary(b, IR_OR, touches, build_touches(b, access, &guard->origins->list.items[*index]));
    return touches;
}

// An exact sum checks its own bounds.
static bool is_exact(const Guard *guard, const OriginSet *set) {
    VECTOR_FOR_EACH (index, set)
        if (*index != ORIGIN_NULL && (!guard->notes[*index].region || guard->notes[*index].region->form != FORM_EXACT))
            return false;
    return true;
}

// The buffers that a load or store must stay out of. It counts already for those that its pointer may name.
static OriginSet avoided_by(const Guard *guard, const OriginSet *set) {
    OriginSet all = {0}, avoided = {0};
    VECTOR_FOR_EACH (index, set)
        index_set_include(guard->pass->scratch, &all, guard->notes[*index].avoided);
    VECTOR_FOR_EACH (index, &all)
        if (!index_set_has(set, *index))
            VECTOR_PUSH(guard->pass->scratch, &avoided, *index);
    return avoided;
}

static void guard_access(Guard *guard, IrValue *access) {
    const OriginSet set = *origins_of(guard->origins, access->operands[0]), avoided = avoided_by(guard, &set);
    OriginSet fields = {0};
    VECTOR_FOR_EACH (index, &set)
        if (guard->notes[*index].is_paired_field)
            VECTOR_PUSH(guard->pass->scratch, &fields, *index);
    const bool is_atomic = access->op == IR_ATOMIC;
    if (!fields.count || index_set_has(&set, ORIGIN_OUTSIDE) || (is_atomic ? is_exact(guard, &set) : !avoided.count))
        return;
    IrBuilder b = ir_builder_before(guard->pass->kernel, access);
    IrValue *touches = build_touches_any(guard, &b, access, is_atomic ? &set : &avoided);
    IrValue *branch = ir_begin_if(&b, is_atomic ? ir_not(&b, touches) : touches);
    const char *names = origin_names(guard->origins, &fields);
    build_fault_report(guard->pass, &b,
                       is_atomic ? arena_format(guard->pass->scratch, "an atomic was out of the bounds of %s", names)
                                 : arena_format(guard->pass->scratch,
                                                "an access through %s reached %s, whose atomics need it apart", names,
                                                origin_names(guard->origins, &avoided)));
    ir_end(&b, branch);
}

void guard_fields(Pass *pass, Regions *regions, const IrValueList *accesses) {
    if (pass->options->whole_grid)
        return;
    Guard guard = {pass, &regions->origins, ARENA_ARRAY(pass->scratch, Note, regions->origins.list.count)};
    VECTOR_FOR_EACH (region, &regions->list)
        guard.notes[(*region)->origin].region = *region;
    VECTOR_FOR_EACH (pair, &pass->kernel->needs.apart) {
        note_neighbour(&guard, pair->first, pair->second);
        note_neighbour(&guard, pair->second, pair->first);
    }
    VECTOR_FOR_EACH (access, accesses)
        guard_access(&guard, *access);
}
