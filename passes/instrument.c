// For `kc run -check`: makes a kernel report its accesses, waits and iterations to an observer.
//
//     x = load (p + i)      ->      observe access, p + i, the region of p
//                                   x = load (p + i)
//
// Each pointer is joined by the number of the region that it came from, through selects and control flow too, so that
// an access which strays into a neighbouring array is still out of bounds. The code holds addresses of this process
// and is for its JIT alone.
#include "passes/instrument.h"

#include "passes/threads/threads.h"
#include "support/bits.h"

typedef struct {
    Pass *pass;
    IrBuilder b;
    IrValue *thread;
    SideTable regions; // of IrValue *: an i32 for each pointer
    uint32_t region_count, loop_depth;
    bool has_fence;
} Instrumenter;

static IrValue *address_constant(IrBuilder *b, uintptr_t address) { return ir_i64(b, address); }

static IrValue *as_bits(IrBuilder *b, IrValue *value) {
    if (!ir_is_integer(value->type) && value->type != IR_BOOL)
        value = ir_reinterpret(b, ir_integer_type(ir_width(value->type)), value);
    return ir_resize(b, IR_I64, value);
}

// What an event does not use may be NULL.
static void report(Instrumenter *in, Site site, IrValue *address, IrValue *first, IrValue *second) {
    IrBuilder *b = &in->b;
    const Observer *observer = in->pass->options->observer;
    Site *kept = ARENA_NEW(b->function->module->arena, Site);
    *kept = site;
    kept->location = b->location;
    kept->loop_depth = in->loop_depth;
    IrValue *operands[] = {
        address_constant(b, (uintptr_t)observer->report),
        address_constant(b, (uintptr_t)observer),
        address_constant(b, (uintptr_t)kept),
        in->thread,
        address ? address : ir_i64(b, 0),
        first ? as_bits(b, first) : ir_i64(b, 0),
        second ? as_bits(b, second) : ir_i64(b, 0),
    };
    ir_build(b, IR_OBSERVE, IR_VOID, operands, COUNT_OF(operands));
}

static IrValue *region_of(Instrumenter *in, const IrValue *pointer) {
    IrValue *region = SIDE(&in->regions, IrValue *, pointer);
    return region ? region : ir_i32(&in->b, REGION_UNKNOWN);
}

static void report_region(Instrumenter *in, IrValue *start, IrValue *bytes, const char *name, IrSpace space) {
    if (SIDE(&in->regions, IrValue *, start))
        return;
    SIDE(&in->regions, IrValue *, start) = ir_i32(&in->b, in->region_count);
    report(in, (Site){EVENT_REGION, .region = in->region_count++, .name = name, .space = space}, start, bytes, NULL);
}

static void report_object(Instrumenter *in, IrObject *object) {
    IrBuilder *b = &in->b;
    IrValue *bytes = ir_i64(b, object->size);
    if (object->is_dynamic)
        bytes = ir_parameter(b, IR_I32, ir_add_hidden_parameter(b->function, "checked_shared", ROLE_SHARED_BYTES), 0);
    report_region(in, ir_address(b, object), bytes, object->name, object->space);
}

static void report_buffer(Instrumenter *in, uint32_t index) {
    IrBuilder *b = &in->b;
    const IrParameter parameter = b->function->parameters.items[index];
    IrValue *start = ir_parameter(b, IR_POINTER, index, 0);
    if (parameter.role != ROLE_SOURCE) {
        SIDE(&in->regions, IrValue *, start) = ir_i32(b, REGION_UNCHECKED);
        return;
    }
    const uint32_t length = ir_add_hidden_parameter(b->function, "checked_bytes", ROLE_BUFFER_BYTES);
    b->function->parameters.items[length].buffer = (BufferPlace){index, 0};
    report_region(in, start, ir_parameter(b, IR_I64, length, 0), parameter.name, SPACE_GLOBAL);
}

static IrValue *pack_builtins(IrBuilder *b, IrValue *low, IrBuiltin which, uint32_t axis) {
    return ir_binary(b, IR_PACK, low, ir_builtin(b, which, axis));
}

// A pointer in memory may lead to any of the module's variables, so all of them are reported.
static void report_start(Instrumenter *in) {
    IrBuilder *b = &in->b;
    const IrObjectList used = ir_used_objects(in->pass->scratch, b->function);
    IrValue *shape = ir_binary(b, IR_OR, ir_builtin(b, BUILTIN_BLOCK_SIZE, 0),
                               ir_immediate(b, IR_SHL, ir_builtin(b, BUILTIN_BLOCK_SIZE, 1), 16));
    in->thread = thread_index(b);
    report(in, (Site){.event = EVENT_START}, NULL,
           pack_builtins(b, ir_builtin(b, BUILTIN_BLOCK_INDEX, 0), BUILTIN_BLOCK_INDEX, 1),
           ir_binary(b, IR_PACK, ir_builtin(b, BUILTIN_BLOCK_INDEX, 2), shape));
    for (uint32_t i = 0, count = b->function->parameters.count; i < count; i++)
        if (b->function->parameters.items[i].type->kind == HOST_POINTER)
            report_buffer(in, i);
    VECTOR_FOR_EACH (object, &used)
        report_object(in, *object);
    VECTOR_FOR_EACH (object, &b->function->module->objects)
        if ((*object)->space != SPACE_SHARED)
            report_object(in, *object);
}

static void move_past(Instrumenter *in, IrValue *value) { in->b.before = value->next; }

static void report_access(Instrumenter *in, IrValue *value) {
    const bool is_atomic = value->op == IR_ATOMIC;
    const IrAtomicOp atomic = value->access.atomic;
    const unsigned size = ir_size(ir_access_type(value));
    Site site = {
        EVENT_ACCESS,
        .op = value->op,
        .size = size,
        .alignment = (uint32_t)smaller(value->access.alignment, size),
        .reads = (value->op == IR_LOAD && !value->access.may_be_unset) || (is_atomic && atomic != ATOMIC_EXCHANGE),
        .writes = value->op != IR_LOAD,
        .is_racy = is_atomic || value->access.is_volatile,
        .synchronises =
            is_atomic ? in->has_fence || atomic == ATOMIC_EXCHANGE || atomic == ATOMIC_CAS : value->access.is_volatile,
    };
    IrValue *pointer = value->operands[0];
    report(in, site, pointer, region_of(in, pointer), value->op == IR_STORE ? value->operands[1] : NULL);
    if (!site.is_racy || value->op == IR_STORE)
        return;
    move_past(in, value);
    site.event = EVENT_ACCESSED;
    report(in, site, pointer, NULL, value);
}

// A mark is an `observe` that has no function yet: (0, the pointer, i32 bytes).
void mark_diverted_atomic(const Pass *pass, IrBuilder *b, const IrValue *atomic) {
    IrValue *operands[] = {ir_i64(b, 0), atomic->operands[0], ir_i32(b, ir_size(ir_access_type(atomic)))};
    if (pass->options->observer)
        ir_build(b, IR_OBSERVE, IR_VOID, operands, COUNT_OF(operands));
}

static void report_mark(Instrumenter *in, IrValue *mark) {
    IrValue *pointer = mark->operands[1];
    const uint32_t size = (uint32_t)mark->operands[2]->bits;
    report(in, (Site){EVENT_DIVERTED, .op = IR_ATOMIC, .size = size, .alignment = size}, pointer,
           region_of(in, pointer), NULL);
    ir_remove(mark);
}

static void report_wait(Instrumenter *in, IrValue *value) {
    IrValue *mask = ir_is_warp_operation(value->op) ? value->operands[0] : NULL;
    report(in, (Site){EVENT_WAIT, .op = value->op}, NULL, mask, NULL);
    move_past(in, value);
    report(in, (Site){EVENT_WAKE, .op = value->op}, NULL, mask, NULL);
}

static void report_iteration(Instrumenter *in, IrValue *loop, uint32_t carried_count) {
    IrBuilder *b = &in->b;
    *b = ir_builder_before(b->function, ir_block(loop, 0)->first);
    b->location = loop->location;
    IrValue *hash = ir_i64(b, 0);
    for (uint32_t i = 0; i < carried_count; i++) {
        hash = ir_binary(b, IR_ADD, hash, as_bits(b, loop->construct->carried.items[i]));
        hash = ir_immediate(b, IR_MUL, ir_binary(b, IR_XOR, hash, ir_immediate(b, IR_SHR_U, hash, 29)),
                            UINT64_C(0x9e3779b97f4a7c15));
    }
    report(in, (Site){.event = EVENT_ITERATE}, NULL, hash, NULL);
}

// For the jumps that feed results and carried values.
static void pass_regions_on(Instrumenter *in, IrValue *jump) {
    IrValueList regions = {0};
    for (uint32_t i = 0; i < jump->operand_count; i++)
        if (jump->operands[i]->type == IR_POINTER)
            VECTOR_PUSH(in->pass->scratch, &regions, region_of(in, jump->operands[i]));
    ir_append_operands(in->b.function, jump, regions.items, regions.count);
}

static void add_region_merges(Instrumenter *in, IrValue *construct, const IrValueList *merges,
                              IrValue *(*add)(IrFunction *, IrValue *, IrType)) {
    for (uint32_t i = 0, count = merges->count; i < count; i++)
        if (merges->items[i]->type == IR_POINTER) {
            IrValue *region = add(in->b.function, construct, IR_I32);
            SIDE(&in->regions, IrValue *, merges->items[i]) = region;
        }
}

static void instrument_from(Instrumenter *in, IrValue *first);

static void instrument_construct(Instrumenter *in, IrValue *value) {
    const uint32_t carried_count = value->construct->carried.count;
    add_region_merges(in, value, &value->construct->results, ir_add_result);
    add_region_merges(in, value, &value->construct->carried, ir_add_carried);
    pass_regions_on(in, value);
    in->loop_depth += value->op == IR_LOOP;
    for (unsigned i = 0; i < ir_block_count(value); i++)
        instrument_from(in, ir_block(value, i)->first);
    if (value->op == IR_LOOP)
        report_iteration(in, value, carried_count);
    in->loop_depth -= value->op == IR_LOOP;
}

static void instrument_value(Instrumenter *in, IrValue *value) {
    IrValue *region = NULL;
    if (ir_is_construct(value))
        instrument_construct(in, value);
    else if (value->op == IR_BREAK || value->op == IR_REPEAT)
        pass_regions_on(in, value);
    else if (ir_is_access(value))
        report_access(in, value);
    else if (value->op == IR_OBSERVE)
        report_mark(in, value);
    else if (value->op == IR_BARRIER || value->op == IR_BARRIER_COUNT ||
             (ir_is_warp_operation(value->op) && value->op != IR_ACTIVE_MASK))
        report_wait(in, value);
    else if (value->op == IR_OFFSET)
        region = region_of(in, value->operands[0]);
    else if (value->op == IR_SELECT && value->type == IR_POINTER)
        region =
            ir_select(&in->b, value->operands[0], region_of(in, value->operands[1]), region_of(in, value->operands[2]));
    SIDE(&in->regions, IrValue *, value) = region;
}

static void instrument_from(Instrumenter *in, IrValue *first) {
    for (IrValue *value = first, *next; value; value = next) {
        next = value->next;
        in->b = ir_builder_before(in->pass->kernel, value);
        instrument_value(in, value);
    }
}

bool instrument(Pass *pass) {
    if (!pass->options->observer || pass->kernel->is_finisher)
        return false;
    if (!target_can(pass->target, CAN_POINT)) {
        report_error(pass->diagnostics, (Location){0}, "-check cannot emulate %s; use -target=cpu", pass->target->name);
        return false;
    }
    IrValue *first = pass->kernel->body.first;
    Instrumenter in = {pass, ir_builder_before(pass->kernel, first), .regions = SIDE_TABLE(pass->scratch, IrValue *)};
    IR_WALK (value, &pass->kernel->body)
        in.has_fence |= value->op == IR_FENCE;
    report_start(&in);
    instrument_from(&in, first);
    return true;
}
