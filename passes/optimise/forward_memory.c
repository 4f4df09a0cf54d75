// Replaces a load by what an earlier access saw in those bytes, and removes a store that is overwritten unseen.
//
//     a[i] = x; a[i + 1] = y; z = a[i]; a[i] = z + 1          a[i + 1] = y; a[i] = x + 1
//
// Simplify does the first where the pointer is the same value and no store to its buffer comes between. This pass asks
// the alias analysis, and runs once, after all that must see the accesses of the source.
#include "passes/analysis/aliases.h"
#include "passes/passes.h"

// How many accesses are remembered, and how much of a loop is searched for writes. Both keep the time linear.
enum { WINDOW = 48, LARGEST_LOOP = 2000 };

typedef struct {
    uint32_t count;
    IrValue *items[WINDOW]; // oldest first
} Window;

// What is noted of a construct while the walk is in it.
typedef struct {
    Window known;  // the accesses before it that hold at every break to it so far
    Window unseen; // the stores before it that were unseen at its start
} Open;

typedef struct {
    IrFunction *kernel;
    Aliases aliases;
    SideTable open; // of Open *
    Window unseen;  // stores that nothing may have read yet, all in open blocks
    bool is_shader, changed;
} Forwarder;

// Keeps the accesses of a window for which a condition on `item` holds.
#define KEEP_IF(window, item, condition)                                                                               \
    do {                                                                                                               \
        uint32_t kept_ = 0;                                                                                            \
        for (uint32_t i_ = 0; i_ < (window)->count; i_++) {                                                            \
            IrValue *(item) = (window)->items[i_];                                                                     \
            if (condition)                                                                                             \
                (window)->items[kept_++] = (item);                                                                     \
        }                                                                                                              \
        (window)->count = kept_;                                                                                       \
    } while (0)

static void remember(Window *window, IrValue *access) {
    const IrValue *oldest = window->items[0];
    if (window->count == WINDOW)
        KEEP_IF(window, item, item != oldest);
    window->items[window->count++] = access;
}

static bool has(const Window *window, const IrValue *access) {
    for (uint32_t i = 0; i < window->count; i++)
        if (window->items[i] == access)
            return true;
    return false;
}

// Whether all bytes of `part` are among those of `whole`, and if so how many come before them.
static bool is_within(Forwarder *f, const IrValue *part, const IrValue *whole, int64_t *skipped) {
    return find_distance(&f->aliases, part, whole, skipped) && *skipped >= 0 &&
           *skipped <= (int64_t)ir_size(ir_access_type(whole)) - (int64_t)ir_size(ir_access_type(part));
}

// A pointer comes only from a pointer, so that it keeps its origins.
static IrValue *recall(Forwarder *f, const Window *known, IrValue *load) {
    for (uint32_t i = known->count; i--;) {
        IrValue *earlier = known->items[i], *value = earlier->op == IR_STORE ? earlier->operands[1] : earlier;
        int64_t skipped;
        if ((value->type == IR_POINTER) != (load->type == IR_POINTER) || !is_within(f, load, earlier, &skipped))
            continue;
        if (value->type == load->type)
            return value;
        IrBuilder b = ir_builder_before(f->kernel, load);
        value = ir_reinterpret(&b, ir_integer_type(ir_width(value->type)), value);
        value = ir_immediate(&b, IR_SHR_U, value, 8 * (uint64_t)skipped);
        return ir_reinterpret(&b, load->type, ir_resize(&b, ir_integer_type(ir_width(load->type)), value));
    }
    return NULL;
}

static bool remove_if_overwritten(Forwarder *f, IrValue *earlier, const IrValue *store) {
    int64_t skipped;
    if (earlier->block != store->block || !is_within(f, earlier, store, &skipped))
        return false;
    ir_remove(earlier);
    f->changed = true;
    return true;
}

// A shader's local arrays keep all their accesses. NVIDIA's driver is known to misread one that has few stores: see
// passes/shader/pin_local_cells.c.
static bool is_followed(const Forwarder *f, const IrValue *value) {
    if (!is_plain_access(value))
        return false;
    const IrSpace space = value->operands[0]->space;
    return !f->is_shader || (space != SPACE_LOCAL && space != SPACE_GENERIC);
}

static void follow_instruction(Forwarder *f, Window *known, IrValue *value) {
    IrValue *recalled = value->op == IR_LOAD && is_followed(f, value) ? recall(f, known, value) : NULL;
    if (recalled) {
        ir_replace(value, recalled);
        f->changed = true;
        return;
    }
    KEEP_IF(&f->unseen, store, !may_observe(&f->aliases, value, store));
    KEEP_IF(known, access, !may_change(&f->aliases, value, access));
    if (!is_followed(f, value))
        return;
    remember(known, value);
    if (value->op == IR_STORE) {
        KEEP_IF(&f->unseen, earlier, !remove_if_overwritten(f, earlier, value));
        remember(&f->unseen, value);
    }
}

// A store is overwritten only if the thread stays in its block. So it must come before the construct that is left.
static void follow_jump(Forwarder *f, const Window *known, const IrValue *jump) {
    if (jump->op != IR_BREAK && jump->op != IR_REPEAT) {
        f->unseen.count = 0;
        return;
    }
    Open *target = SIDE(&f->open, Open *, jump->target);
    KEEP_IF(&f->unseen, store, has(&target->unseen, store));
    if (jump->op == IR_BREAK)
        KEEP_IF(&target->known, access, has(known, access));
}

static void forget_what_loop_changes(Forwarder *f, Window *known, const IrValue *loop) {
    uint32_t size = 0;
    IR_WALK (value, ir_block(loop, 0)) {
        if (!known->count)
            return;
        size++;
        if (size > LARGEST_LOOP || ir_has_effect(value))
            KEEP_IF(known, access, size <= LARGEST_LOOP && !may_change(&f->aliases, value, access));
    }
}

static void follow_block(Forwarder *f, Window known, const IrBlock *block) {
    IR_FOR_EACH (value, block) {
        ir_update_operands(value);
        if (ir_is_construct(value)) {
            if (value->op == IR_LOOP)
                forget_what_loop_changes(f, &known, value);
            Open open = {known, f->unseen};
            SIDE(&f->open, Open *, value) = &open;
            for (unsigned i = 0; i < ir_block_count(value); i++)
                follow_block(f, known, ir_block(value, i));
            known = open.known;
        } else if (ir_op_has(value->op, TRAIT_ENDS_BLOCK)) {
            follow_jump(f, &known, value);
        } else if (ir_is_access(value) || ir_has_effect(value)) {
            follow_instruction(f, &known, value);
        }
    }
}

bool forward_memory(Pass *pass) {
    if (pass->options->observer) // -check reports each access as the source has it
        return false;
    Forwarder f = {pass->kernel, find_aliases(pass->scratch, pass->kernel), .open = SIDE_TABLE(pass->scratch, Open *),
                   .is_shader = !target_can(pass->target, CAN_POINT)};
    follow_block(&f, (Window){0}, &pass->kernel->body);
    return f.changed;
}
