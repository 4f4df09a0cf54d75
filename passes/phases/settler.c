// Makes a kernel's settler from settle.k, with the kernel's own kinds of request in place of the functions named
// `own_`.
#include <string.h>

#include "ir/clone.h"
#include "passes/atomics/atomic_forms.h"
#include "passes/phases/pointers.h"
#include "passes/phases/requests.h"
#include "passes/threads/threads.h"

static const char source[] = {
#include "passes/phases/settle.k.inc"
    0};

typedef struct {
    IrCloner cloner; // first, so that its callbacks find the rest
    Phases *phases;
    IrBuilder b;
} Maker;

// Builds what one function does for one kind. It takes and gives i64 bits; `arguments` are those after the kind.
typedef IrValue *Hook(Maker *maker, const RequestKind *kind, IrValue *const *arguments);

// Copies an expression of the kernel that is the same for the whole grid.
static IrValue *copy_expression(IrBuilder *b, IrValue *value) {
    switch (value->op) {
    case IR_CONSTANT: return ir_constant(b, value->type, value->bits);
    case IR_PARAMETER: return ir_parameter(b, value->type, value->parameter.index, value->parameter.offset);
    case IR_ADDRESS: return ir_address(b, value->object);
    case IR_BUILTIN: return ir_builtin(b, value->builtin.which, value->builtin.axis);
    default: break;
    }
    IrValue *operands[3];
    for (uint32_t i = 0; i < value->operand_count; i++)
        operands[i] = copy_expression(b, value->operands[i]);
    return ir_build(b, value->op, value->type, operands, value->operand_count);
}

static IrValue *cell_of(Maker *maker, const RequestKind *kind, IrValue *address) {
    return build_pointer_at(&maker->b, &maker->phases->origins, &kind->origins, address);
}

static IrValue *narrow(Maker *maker, const RequestKind *kind, IrValue *bits) {
    return ir_resize(&maker->b, bits_type(kind), bits);
}

static IrValue *count(Maker *maker, const RequestKind *kind, IrValue *const *arguments) {
    (void)arguments;
    return ir_load(&maker->b, kind->type, copy_expression(&maker->b, kind->access->operands[0]));
}

static IrValue *advance(Maker *maker, const RequestKind *kind, IrValue *const *arguments) {
    IrBuilder *b = &maker->b;
    IrValue *cell = copy_expression(b, kind->access->operands[0]), *start = narrow(maker, kind, arguments[0]);
    IrValue *bound = kind->op == ATOMIC_INCREMENT ? copy_expression(b, kind->access->operands[1]) : NULL;
    ir_store(b, cell, build_counted(b, kind, start, narrow(maker, kind, arguments[1]), bound));
    return NULL;
}

static IrValue *load(Maker *maker, const RequestKind *kind, IrValue *const *arguments) {
    return ir_load(&maker->b, bits_type(kind), cell_of(maker, kind, arguments[0]));
}

static IrValue *store(Maker *maker, const RequestKind *kind, IrValue *const *arguments) {
    IrValue *cell = cell_of(maker, kind, arguments[0]);
    ir_store(&maker->b, cell, narrow(maker, kind, arguments[1]));
    return NULL;
}

static IrValue *update(Maker *maker, const RequestKind *kind, IrValue *const *arguments) {
    IrValue *bits[3];
    for (unsigned i = 0; i < COUNT_OF(bits); i++)
        bits[i] = narrow(maker, kind, arguments[i]);
    return build_served(&maker->b, maker->phases, kind, bits[0], bits + 1);
}

static IrValue *operand(Maker *maker, const RequestKind *kind, unsigned index, IrValue *thread) {
    if (index >= operand_count_of(kind) || kind->is_constant[index])
        return ir_i64(&maker->b, kind->constants[index]);
    return load_from_planes(&maker->b, &maker->phases->wave, PLANE_OPERANDS + 2 * index, thread, bits_type(kind));
}

static IrValue *first(Maker *maker, const RequestKind *kind, IrValue *const *arguments) {
    return operand(maker, kind, 0, arguments[0]);
}
static IrValue *second(Maker *maker, const RequestKind *kind, IrValue *const *arguments) {
    return operand(maker, kind, 1, arguments[0]);
}

static IrValue *reply(Maker *maker, const RequestKind *kind, IrValue *const *arguments) {
    if (kind->wants_reply)
        store_in_planes(&maker->b, &maker->phases->wave, PLANE_REPLY, arguments[0], narrow(maker, kind, arguments[1]));
    return NULL;
}

static IrValue *combines(Maker *maker, const RequestKind *kind, IrValue *const *arguments) {
    (void)arguments;
    return ir_i64(&maker->b, kind->op <= ATOMIC_EXCHANGE || kind->op == ATOMIC_FMIN || kind->op == ATOMIC_FMAX);
}

static Hook *find_hook(const IrFunction *function) {
    static const struct {
        const char *name;
        Hook *hook;
    } hooks[] = {{"own_count", count},   {"own_advance", advance}, {"own_load", load},
                 {"own_store", store},   {"own_update", update},   {"own_first", first},
                 {"own_second", second}, {"own_reply", reply},     {"own_combines", combines}};
    for (size_t i = 0; i < COUNT_OF(hooks); i++)
        if (strcmp(function->name, hooks[i].name) == 0)
            return hooks[i].hook;
    return NULL;
}

static IrValue *expand_hook(Maker *maker, const IrValue *call, IrValue *const *arguments) {
    Hook *hook = find_hook(call->callee);
    const bool counts = hook == count || hook == advance;
    IrBuilder *b = &maker->b;
    const Phases *phases = maker->phases;
    const IrVariable result = variable_with(b, ir_i64(b, 0), ir_unnamed);
    const uint32_t last = counts ? phases->counter_count : phases->kinds.count;
    IrValue *scope = ir_begin_scope(b);
    for (uint32_t number = counts ? 1 : phases->counter_count + 1; number <= last; number++) {
        IrValue *branch =
            ir_begin_if(b, number == last ? ir_bool(b, true) : ir_immediate(b, IR_EQ, arguments[0], number));
        IrValue *bits = hook(maker, kind_numbered(phases, number), arguments + 1);
        if (bits)
            ir_set(b, result, ir_resize(b, IR_I64, bits));
        ir_break(b, scope);
        ir_end(b, branch);
    }
    ir_end(b, scope);
    IrValue *bits = ir_get(b, result);
    return call->type == IR_VOID   ? NULL
           : call->type == IR_BOOL ? ir_immediate(b, IR_NE, bits, 0)
                                   : ir_resize(b, call->type, bits);
}

static bool intercept(IrCloner *cloner, IrValue *value) {
    if (value->op != IR_APPLY)
        return false;
    IrValue *arguments[4] = {0};
    for (uint32_t i = 0; i < value->operand_count; i++)
        arguments[i] = ir_copy_of(cloner, value->operands[i]);
    ir_set_copy(cloner, value, expand_hook((Maker *)cloner, value, arguments));
    return true;
}

static IrValue *copy_leaf(IrCloner *cloner, IrValue *leaf) {
    IrBuilder *b = cloner->b;
    const Wave *wave = &((Maker *)cloner)->phases->wave;
    if (leaf->op == IR_PARAMETER) {
        const uint32_t indexes[] = {wave->phase, wave->control, wave->planes.items[0], wave->claims};
        return ir_parameter(b, leaf->type, indexes[leaf->parameter.index], leaf->parameter.offset);
    }
    if (leaf->op == IR_BUILTIN && leaf->builtin.which != BUILTIN_THREAD_INDEX)
        return ir_builtin(
            b, leaf->builtin.which == BUILTIN_BLOCK_INDEX ? BUILTIN_DISPATCH_INDEX : BUILTIN_DISPATCH_SIZE, 0);
    if (leaf->op != IR_ADDRESS)
        return copy_expression(b, leaf);
    const IrObject *object = leaf->object;
    IrObject *copy =
        ir_object_create(b->function->module, object->space, object->name, object->size, object->alignment);
    copy->location = b->location;
    return ir_address(b, copy);
}

static const char *source_for(const Phases *phases) {
#define SAME(name)                                                                                                     \
    {                                                                                                                  \
        #name, name                                                                                                    \
    }
    const struct {
        const char *name;
        unsigned value;
    } macros[] = {
        {"COUNTERS", phases->counter_count},
        {"KINDS", phases->kinds.count},
        SAME(WAVE_THREADS),
        {"CLAIMS", phases->claims},
        {"SORTS", phases->sorts},
        SAME(SETTLER_THREADS),
        SAME(SORT_TILE),
        SAME(MOST_COUNTERS),
        SAME(CONTROL_BLOCKS),
        SAME(STATUS_KIND_SHIFT),
        SAME(STATUS_GRANTED),
        SAME(STEP_SORT),
        SAME(STEP_APPLY),
        SAME(STEP_COUNT),
        SAME(PLANE_ALIGNMENT),
        SAME(PLANE_STATUS),
        SAME(PLANE_KEY),
        SAME(PLANE_ADDRESS),
        SAME(PLANE_SORTED),
        SAME(PLANE_TALLIES),
    };
    Text text = {.arena = phases->pass->kernel->module->arena};
    for (size_t i = 0; i < COUNT_OF(macros); i++)
        text_format(&text, "#define %s %uu\n", macros[i].name, macros[i].value);
    text_append(&text, source);
    return text.bytes;
}

// Calls of the `own_` functions are hidden from the inliner. NULL after an error.
static const IrFunction *compile_source(const Phases *phases) {
    const Pass *pass = phases->pass;
    IrModule *module = pass->options->compile_source(pass->options->source_compiler, pass->target, source_for(phases));
    if (!module)
        return NULL;
    VECTOR_FOR_EACH (function, &module->functions)
        IR_WALK (value, &(*function)->body)
            if (value->op == IR_CALL && find_hook(value->callee))
                value->op = IR_APPLY;
            else if (value->op == IR_ATOMIC)
                value->access.is_explained = true;
    return inline_calls(module, pass->diagnostics) ? module->functions.items[0] : NULL;
}

IrFunction *make_settler(Phases *phases) {
    IrFunction *kernel = phases->pass->kernel,
               *settler = ir_function_create(kernel->module, kernel->name, kernel->location);
    settler->entry = arena_format(kernel->module->arena, "%s_kc_settle", kernel->entry);
    settler->parameters = kernel->parameters;
    settler->is_kernel = settler->is_finisher = true;
    settler->needs = (LaunchNeeds){.max_threads = SETTLER_THREADS,
                                   .claims = phases->claims,
                                   .sorts = phases->sorts,
                                   .counts = phases->counter_count};
    Maker maker = {.phases = phases, .b = ir_builder_at_end(settler, &settler->body)};
    maker.cloner =
        (IrCloner){&maker.b, SIDE_TABLE(phases->pass->scratch, IrValue *), copy_leaf, intercept, &kernel->location};
    const IrFunction *compiled = compile_source(phases);
    if (compiled)
        ir_clone_block(&maker.cloner, &compiled->body);
    return settler;
}
