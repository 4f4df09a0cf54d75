#include "passes/determinism/strays.h"

#include <string.h>

#include "passes/threads/threads.h"

static uint32_t flags_parameter(IrFunction *kernel) {
    for (uint32_t i = 0; i < kernel->parameters.count; i++)
        if (kernel->parameters.items[i].role == ROLE_STRAY_FLAGS)
            return i;
    return ir_add_hidden_parameter(kernel, "stray_flags", ROLE_STRAY_FLAGS);
}

static uint32_t flag_number(Arena *arena, IrParameter *flags, const char *fault) {
    for (uint32_t i = 0; i < flags->guarded.count; i++)
        if (strcmp(flags->guarded.items[i], fault) == 0)
            return i;
    VECTOR_PUSH(arena, &flags->guarded, arena_format(arena, "%s", fault));
    return flags->guarded.count - 1;
}

// Every thread that sets a flag stores the same value, so a plain store will do.
static void set_flag(IrBuilder *b, const char *fault) {
    IrFunction *kernel = b->function;
    const uint32_t index = flags_parameter(kernel);
    const uint32_t number = flag_number(kernel->module->arena, &kernel->parameters.items[index], fault);
    ir_store(b, ir_element(b, ir_parameter(b, IR_POINTER, index, 0), ir_i32(b, number), STRAY_FLAG_BYTES),
             ir_i32(b, 1));
}

static IrValue *string_constant(IrBuilder *b, const char *text) {
    IrModule *module = b->function->module;
    IrObject *object = ir_object_create(module, SPACE_GLOBAL, "string", strlen(text) + 1, 1);
    object->initial = (const uint8_t *)arena_format(module->arena, "%s", text);
    object->is_immutable = true;
    return ir_address(b, object);
}

static void fail_assertion(const Pass *pass, IrBuilder *b, const char *memory) {
    const Location place = location_outermost(b->location.file ? b->location : pass->kernel->location);
    IrValue *condition =
        string_constant(b, arena_format(pass->scratch, "an atomic add is aligned and within the bounds of %s", memory));
    IrValue *file = string_constant(b, place.file->path), *function = string_constant(b, pass->kernel->name);
    ir_build(b, IR_FAIL, IR_VOID, (IrValue *[]){condition, file, ir_i32(b, location_line(place)), function}, 4);
}

// `memory` is NULL for a fault that needs the flags.
static void report_here(const Pass *pass, IrBuilder *b, const char *fault, const char *memory) {
    if (!pass->options->whole_grid)
        set_flag(b, fault);
    else if (memory && target_can(pass->target, CAN_PRINT))
        fail_assertion(pass, b, memory);
}

// The innermost loop around the cursor, if it is small and every way out of it leads to what follows it. Else NULL.
static IrValue *simple_loop_around(const IrBuilder *b) {
    enum { LARGEST_LOOP = 1000 };
    IrValue *loop = b->block->owner;
    while (loop && loop->op != IR_LOOP)
        loop = ir_parent(loop);
    if (!loop)
        return NULL;
    unsigned size = 0;
    bool ends = false;
    IR_WALK (value, ir_block(loop, 0)) {
        const IrValue *target = value->op == IR_BREAK ? value->target : NULL;
        if (++size > LARGEST_LOOP || value->op == IR_RETURN ||
            (target && target != loop && !ir_is_inside(target, loop)))
            return NULL;
        ends |= target == loop;
    }
    return ends ? loop : NULL;
}

// A report inside a loop would keep its loads from being batched, so the loop only takes note and the report follows
// it.
static void report(const Pass *pass, IrBuilder *b, const char *fault, const char *memory) {
    IrValue *loop = simple_loop_around(b);
    if (!loop) {
        report_here(pass, b, fault, memory);
        return;
    }
    IrBuilder before = ir_builder_before(b->function, loop), after = ir_builder_before(b->function, loop->next);
    const IrVariable has_strayed = variable_with(&before, ir_bool(b, false), "has_strayed");
    ir_set(b, has_strayed, ir_bool(b, true));
    after.location = b->location;
    IrValue *branch = ir_begin_if(&after, ir_get(&after, has_strayed));
    report_here(pass, &after, fault, memory);
    ir_end(&after, branch);
}

void build_stray_report(const Pass *pass, IrBuilder *b, const char *memory) {
    report(pass, b, arena_format(pass->scratch, "an atomic add was misaligned or out of the bounds of %s", memory),
           memory);
}

void prepare_fault_report(IrFunction *kernel, const char *fault) {
    const uint32_t index = flags_parameter(kernel);
    flag_number(kernel->module->arena, &kernel->parameters.items[index], fault);
}

void build_fault_report(const Pass *pass, IrBuilder *b, const char *fault) { report(pass, b, fault, NULL); }
