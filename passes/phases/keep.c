// A value that is live across a stop moves into a variable, which is stored before the stop and set again after it.
//
//     x = ...; stop; use(x)        v = ...; planes = v; stop; v = planes; use(v)
//
// What only depends on the launch and the thread's index moves ahead of the scope instead. An address or the like is
// worked out again from the values that are restored.
#include "passes/phases/keep.h"

#include "passes/phases/pointers.h"
#include "passes/phases/spans.h"
#include "passes/threads/threads.h"
#include "support/bits.h"

enum { MOST_RECOMPUTED = 32 };

// With more values than this at all stops together, the stops only put them in slots, and one piece of code saves
// those.
enum { MOST_SAVED_APART = 250 };

// Where the code for a stop goes, and the next plane that is free there.
typedef struct {
    IrBuilder save, restore;
    IrValue *saver, *restorer; // the thread's number in the wave, at each of those
    uint32_t plane;
    uint32_t slots_taken[IR_POINTER]; // by type
    SideTable restored;               // of IrValue *
} Crossing;

// It holds another value at each stop, so a thread's scratch memory is no larger than the fullest stops need.
typedef struct {
    IrVariable saved, restored;
} Slot;

typedef struct {
    Phases *phases;
    IrFunction *kernel;
    IrValue *scope;
    Origins origins;
    Spans spans;
    SideTable homes, is_moved; // of IrVariable and bool
    IrValueList kept;
    uint64_t *offsets;                       // by origin: of an array's copy, among the block's or the thread's
    uint64_t shared_bytes, local_bytes;      // of those copies
    uint32_t arrays, dynamic, dynamic_bytes; // parameters
    Crossing *common;                        // the code that saves the slots, or NULL
    VECTOR(Slot) slots[IR_POINTER];          // by type
} Keeper;

// `known` has the values that are at hand, or is NULL.
static bool can_recompute(Keeper *k, SideTable *known, const IrValue *value, unsigned *budget) {
    if (ir_is_leaf(value) || SIDE(&k->is_moved, bool, value) || (known && SIDE(known, IrValue *, value)))
        return true;
    bool can = *budget && ir_op_has(value->op, TRAIT_PURE) && !ir_op_has(value->op, TRAIT_COSTLY);
    *budget -= can;
    for (uint32_t i = 0; can && i < value->operand_count; i++)
        can = can_recompute(k, known, value->operands[i], budget);
    return can;
}

static void move_to_start(Keeper *k, IrValue *value) {
    if (ir_is_leaf(value) || SIDE(&k->is_moved, bool, value))
        return;
    for (uint32_t i = 0; i < value->operand_count; i++)
        move_to_start(k, value->operands[i]);
    SIDE(&k->is_moved, bool, value) = true;
    ir_remove(value);
    ir_insert(k->scope->block, k->scope, value);
}

static IrValue *carry_in_planes(Keeper *k, Crossing *c, IrValue *value) {
    Wave *wave = &k->phases->wave;
    const uint32_t plane = c->plane;
    c->plane += planes_for(value->type);
    reserve_planes(k->kernel, wave, c->plane);
    store_in_planes(&c->save, wave, plane, c->saver, value);
    return load_from_planes(&c->restore, wave, plane, c->restorer, value->type);
}

static IrValue *carry(Keeper *k, Crossing *c, IrValue *value) {
    if (!k->common)
        return carry_in_planes(k, c, value);
    const IrType type = value->type;
    if (c->slots_taken[type] == k->slots[type].count) {
        const Slot fresh = {ir_variable(&c->save, type, ir_unnamed), ir_variable(&c->save, type, ir_unnamed)};
        ir_set(&k->common->restore, fresh.restored,
               carry_in_planes(k, k->common, ir_get(&k->common->save, fresh.saved)));
        VECTOR_PUSH(k->phases->pass->scratch, &k->slots[type], fresh);
    }
    const Slot slot = k->slots[type].items[c->slots_taken[type]++];
    ir_set(&c->save, slot.saved, value);
    return ir_get(&c->restore, slot.restored);
}

static IrValue *carry_pointer(Keeper *k, Crossing *c, IrValue *pointer, const OriginSet *set) {
    IrValue *address = ir_reinterpret(&c->save, IR_I64, pointer);
    if (!set_has_moving(&k->origins, set))
        return build_pointer_at(&c->restore, &k->origins, set, carry(k, c, address));
    RelativePointer relative = build_relative_pointer(&c->save, &k->origins, set, address);
    if (set->count > 1)
        relative.which = carry(k, c, relative.which);
    relative.distance = set->count > 1 ? carry(k, c, relative.distance)
                                       : ir_convert(&c->restore, IR_SIGN_EXTEND, IR_I64,
                                                    carry(k, c, ir_low_word(&c->save, relative.distance)));
    return build_absolute_pointer(&c->restore, &k->origins, set, relative);
}

// A shader must be able to tell which buffers an integer may be an address in.
static IrValue *carry_value(Keeper *k, Crossing *c, IrValue *value) {
    const OriginSet *set = origins_of(&k->origins, value);
    if (value->type == IR_POINTER)
        return carry_pointer(k, c, value, set);
    IrValue *bits = carry(k, c, value);
    if (value->type != IR_I64 || !names_memory(set) || target_can(k->phases->pass->target, CAN_POINT))
        return bits;
    const uint32_t skipped = set->items[0] == ORIGIN_NULL;
    const OriginSet named = {set->items + skipped, set->count - skipped, 0};
    return ir_reinterpret(&c->restore, IR_I64, build_pointer_at(&c->restore, &k->origins, &named, bits));
}

static IrValue *recompute(Keeper *k, Crossing *c, IrValue *value) {
    IrValue **copy = &SIDE(&c->restored, IrValue *, value);
    if (*copy || ir_is_leaf(value) || SIDE(&k->is_moved, bool, value))
        return *copy ? *copy : value;
    IrValue *operands[3];
    for (uint32_t i = 0; i < value->operand_count; i++)
        operands[i] = recompute(k, c, value->operands[i]);
    return *copy = ir_build(&c->restore, value->op, value->type, operands, value->operand_count);
}

static void keep_value(Keeper *k, Crossing *c, IrValue *value) {
    if (can_recompute(k, NULL, value, &(unsigned){MOST_RECOMPUTED})) {
        move_to_start(k, value);
        return;
    }
    IrVariable *home = &SIDE(&k->homes, IrVariable, value);
    if (!home->address) {
        *home = ir_variable(&c->save, value->type, value->name ? value->name : ir_unnamed);
        VECTOR_PUSH(k->phases->pass->scratch, &k->kept, value);
    }
    IrValue **restored = &SIDE(&c->restored, IrValue *, value);
    if (can_recompute(k, &c->restored, value, &(unsigned){MOST_RECOMPUTED}))
        recompute(k, c, value);
    else
        *restored = carry_value(k, c, value);
    ir_set(&c->restore, *home, *restored);
}

// A block shares the work on shared memory.
static void copy_cells(IrBuilder *b, IrValue *to, IrValue *from, IrType type, IrValue *count, bool is_shared) {
    IrValue *first = is_shared ? thread_index(b) : ir_i32(b, 0);
    const CountedLoop loop = begin_counted_loop(b, first, count, is_shared ? thread_count(b) : ir_i32(b, 1));
    IrValue *cell = ir_load(b, type, ir_element(b, from, loop.index, ir_size(type)));
    cell->access.may_be_unset = true;
    ir_store(b, ir_element(b, to, loop.index, ir_size(type)), cell);
    end_counted_loop(b, &loop);
}

// The copies of all blocks' shared arrays come first, and then those of all threads' local ones.
static IrValue *copy_of_array(Keeper *k, IrBuilder *b, uint32_t origin) {
    const Wave *wave = &k->phases->wave;
    const IrObject *object = k->origins.list.items[origin].object;
    IrValue *copies = ir_offset(b, ir_parameter(b, IR_POINTER, k->arrays, 0), (int64_t)k->offsets[origin]);
    if (object->space == SPACE_SHARED)
        return ir_element(b, copies, block_in_wave(b, wave), k->shared_bytes);
    copies = ir_element(b, copies, phase_field(b, wave, PHASE_BLOCKS), k->shared_bytes);
    return ir_element(b, copies, thread_in_wave(b, wave), k->local_bytes);
}

// The dynamic array's words have memory of their own, and only its last few bytes are among the other copies.
static void copy_array(Keeper *k, IrBuilder *b, uint32_t origin, bool saves) {
    IrObject *object = k->origins.list.items[origin].object;
    IrValue *bytes = object->is_dynamic ? ir_parameter(b, IR_I32, k->dynamic_bytes, 0) : ir_i32(b, object->size);
    IrValue *words = ir_immediate(b, IR_DIV_U, bytes, 4), *array = ir_address(b, object);
    IrValue *copy = copy_of_array(k, b, origin), *last_copy = object->is_dynamic ? copy : ir_element(b, copy, words, 4);
    if (object->is_dynamic)
        copy = ir_element(b, ir_parameter(b, IR_POINTER, k->dynamic, 0),
                          ir_binary(b, IR_MUL, block_in_wave(b, &k->phases->wave), words), 4);
    const bool is_shared = object->space == SPACE_SHARED;
    if (object->is_dynamic || object->size >= 4)
        copy_cells(b, saves ? copy : array, saves ? array : copy, IR_I32, words, is_shared);
    array = ir_element(b, array, words, 4);
    if (object->is_dynamic || object->size % 4)
        copy_cells(b, saves ? last_copy : array, saves ? array : last_copy, IR_I8, ir_immediate(b, IR_AND, bytes, 3),
                   is_shared);
}

static bool is_live_at_any(Keeper *k, uint32_t origin, const IrValueList *stops) {
    VECTOR_FOR_EACH (stop, stops)
        if (object_is_live_across(&k->spans, origin, *stop))
            return true;
    return false;
}

static void keep_arrays(Keeper *k, Crossing *c, const IrValueList *stops) {
    bool has_shared = false;
    for (uint32_t i = 0; i < k->origins.list.count; i++) {
        if (!is_live_at_any(k, i, stops))
            continue;
        if (!has_shared && k->origins.list.items[i].space == SPACE_SHARED) {
            ir_barrier(&c->save);
            has_shared = true;
        }
        copy_array(k, &c->save, i, true);
        copy_array(k, &c->restore, i, false);
    }
    if (has_shared)
        ir_barrier(&c->restore);
}

static void place_dynamic_array(Keeper *k) {
    k->dynamic_bytes = ir_add_hidden_parameter(k->kernel, "phase_shared_bytes", ROLE_SHARED_BYTES);
    k->dynamic = ir_add_hidden_parameter(k->kernel, "phase_shared", ROLE_SCRATCH);
    k->kernel->parameters.items[k->dynamic].scratch =
        (Scratch){EXTENT_DYNAMIC_SHARED, 4, 4, .per_block = true, .is_unset = true};
}

static void place_arrays(Keeper *k) {
    for (uint32_t i = 0; i < k->origins.list.count; i++) {
        if (!is_live_at_any(k, i, &k->phases->stops))
            continue;
        IrObject *object = k->origins.list.items[i].object;
        uint64_t *bytes = object->space == SPACE_SHARED ? &k->shared_bytes : &k->local_bytes;
        object->alignment = larger(object->alignment, 4);
        k->offsets[i] = *bytes;
        *bytes += object->is_dynamic ? 4 : align_up(object->size, 4);
        if (object->is_dynamic)
            place_dynamic_array(k);
    }
    if (k->shared_bytes || k->local_bytes)
        k->arrays = add_wave_scratch(k->kernel, "phase_arrays", (uint32_t)k->shared_bytes, k->local_bytes);
}

static Homes use_homes(Keeper *k) {
    IR_WALK (user, &k->kernel->body)
        for (uint32_t i = 0; i < user->operand_count; i++) {
            const IrVariable home = SIDE(&k->homes, IrVariable, user->operands[i]);
            IrBuilder b = ir_builder_before(k->kernel, user);
            if (home.address)
                user->operands[i] = ir_get(&b, home);
        }
    Homes homes = {0};
    VECTOR_FOR_EACH (item, &k->kept) {
        IrBuilder b = ir_builder_after_definition(k->kernel, *item);
        const Home home = {SIDE(&k->homes, IrVariable, *item), b.block};
        ir_set(&b, home.variable, *item);
        VECTOR_PUSH(k->phases->pass->scratch, &homes, home);
    }
    return homes;
}

void confine_homes(IrFunction *kernel, const Homes *homes) {
    VECTOR_FOR_EACH (home, homes) {
        IrBuilder b = ir_builder_before(kernel, home->block->first);
        ir_set(&b, home->variable, ir_constant(&b, home->variable.type, 0));
    }
}

static Crossing begin_crossing(Keeper *k, IrBuilder save, IrBuilder restore) {
    Crossing c = {save, restore, .plane = first_free_plane(k->phases)};
    c.saver = thread_in_wave(&c.save, &k->phases->wave);
    c.restorer = thread_in_wave(&c.restore, &k->phases->wave);
    return c;
}

// Values come in the order of their definitions, so that the later ones may be worked out from the earlier.
static void keep_at(Keeper *k, IrValue *stop) {
    Arena *arena = arena_create_child(k->phases->pass->scratch);
    Crossing c = begin_crossing(k, ir_builder_before(k->kernel, stop), ir_builder_before(k->kernel, stop->next));
    c.restored = SIDE_TABLE(arena, IrValue *);
    const IrValueList live = values_live_across(arena, &k->spans, stop);
    for (uint32_t i = live.count; i--;)
        keep_value(k, &c, live.items[i]);
    if (!k->common)
        keep_arrays(k, &c, &(IrValueList){&stop, 1, 1});
    arena_destroy(arena);
}

static bool can_save_apart(Keeper *k) {
    uint32_t count = 0;
    VECTOR_FOR_EACH (stop, &k->phases->stops)
        if (count <= MOST_SAVED_APART)
            count += values_live_across(k->phases->pass->scratch, &k->spans, *stop).count;
    return count <= MOST_SAVED_APART;
}

// Makes an if for the threads that have a place, and gives a cursor inside it.
static IrBuilder where_placed(IrBuilder b, IrVariable place) {
    IrValue *branch = ir_begin_if(&b, ir_immediate(&b, IR_NE, ir_get(&b, place), 0));
    ir_end(&b, branch);
    return ir_builder_before(b.function, ir_block(branch, 0)->last);
}

Homes keep_across_stops(Phases *phases, IrValue *scope, IrVariable place) {
    const Pass *pass = phases->pass;
    Arena *arena = pass->scratch;
    const OriginView view = target_can(pass->target, CAN_POINT) ? VIEW_APART : VIEW_BOUND;
    Keeper k = {phases,
                pass->kernel,
                scope,
                find_origins_in(arena, pass->kernel, view),
                .homes = SIDE_TABLE(arena, IrVariable),
                .is_moved = SIDE_TABLE(arena, bool)};
    k.spans = find_spans(arena, &k.origins);
    k.offsets = ARENA_ARRAY(arena, uint64_t, k.origins.list.count);
    place_arrays(&k);
    Crossing common;
    if (!can_save_apart(&k)) {
        const IrBuilder restore = where_placed(ir_builder_before(k.kernel, scope), place);
        common = begin_crossing(&k, where_placed(ir_builder_after_definition(k.kernel, scope), place), restore);
        k.common = &common;
    }
    VECTOR_FOR_EACH (stop, &phases->stops)
        keep_at(&k, *stop);
    if (k.common)
        keep_arrays(&k, &common, &phases->stops);
    return use_homes(&k);
}
