// Puts a request, a stop and the reading of the reply in place of each ordered access.
#include "passes/determinism/ordered_form.h"
#include "passes/instrument.h"
#include "passes/phases/requests.h"
#include "passes/threads/threads.h"
#include "support/bits.h"

typedef struct {
    Phases *phases;
    IrBuilder b;
    IrValue *access;
    const PhasedAccess *plan;
    const RequestKind *kind;
    IrValue *operands[2];    // as bits
    IrVariable old, pending; // the access's result as bits, and whether the thread has still to make it
} Cutter;

// These leave out an if that is always taken, since what is set in one would seem to be live before it.
static IrValue *begin_guard(IrBuilder *b, IrValue *condition) {
    return ir_equals(condition, 1) ? NULL : ir_begin_if(b, condition);
}

static void end_guard(IrBuilder *b, IrValue *guard) {
    if (guard)
        ir_end(b, guard);
}

// Whether it holds for any of the threads that stop together.
static IrValue *holds_for_any(Cutter *c, IrValue *condition) {
    if (!c->phases->by_block || ir_is_constant(condition))
        return condition;
    return ir_immediate(&c->b, IR_NE, build_barrier_count(&c->b, condition), 0);
}

static void refuel(Phases *phases, IrBuilder *b) { ir_set(b, phases->fuel, ir_i32(b, FULL_FUEL)); }

static void stop(Cutter *c, IrValue *kind, IrValue *term) {
    IrValue *mark = ir_build(&c->b, IR_YIELD, IR_VOID, (IrValue *[]){kind, term}, 2);
    VECTOR_PUSH(c->phases->pass->scratch, &c->phases->stops, mark);
    refuel(c->phases, &c->b);
}

static void burn_fuel(Cutter *c, IrValue *active) {
    IrBuilder *b = &c->b;
    IrValue *guard = begin_guard(b, holds_for_any(c, active));
    IrValue *empty = ir_begin_if(b, ir_immediate(b, IR_LT_U, ir_get(b, c->phases->fuel), c->plan->cost));
    stop(c, ir_i32(b, 0), ir_i64(b, 0));
    ir_end(b, empty);
    ir_set(b, c->phases->fuel, ir_immediate(b, IR_SUB, ir_get(b, c->phases->fuel), c->plan->cost));
    end_guard(b, guard);
}

// Nothing writes the memory during a round, so the load need not be volatile.
static void only_read(Cutter *c, IrValue *active) {
    IrValue *access = c->access;
    if (access->op == IR_ATOMIC) {
        access->op = IR_LOAD;
        access->operand_count = 1;
    }
    access->access = (IrAccess){.alignment = access->access.alignment};
    order_load(c->phases->pass, access, active);
}

// Gives whether the thread still has to post a request.
static IrValue *skip_if_idle(Cutter *c, IrValue *pending) {
    IrBuilder *b = &c->b;
    IrValue *guard = begin_guard(b, pending), *old = ir_load(b, c->old.type, c->access->operands[0]);
    ir_set(b, c->old, old);
    ir_set(b, c->pending, ir_binary(b, IR_NE, build_served(b, c->phases, c->kind, old, c->operands), old));
    end_guard(b, guard);
    return ir_get(b, c->pending);
}

// Numbers the granules of memory. It is the number itself, give or take a constant, within any 2^KEY_BITS of them.
static IrValue *fold_granules(Cutter *c, IrValue *bytes) {
    IrBuilder *b = &c->b;
    IrValue *granule = ir_immediate(b, IR_DIV_U, bytes, c->phases->granule);
    IrValue *above =
        ir_immediate(b, IR_MUL, ir_low_word(b, ir_immediate(b, IR_SHR_U, granule, KEY_BITS)), GOLDEN_RATIO);
    return ir_binary(b, IR_ADD, ir_low_word(b, granule), above);
}

// The number of an origin depends on the target's builtins, and that of a kind does not.
static uint32_t first_claim_on(const Phases *phases, uint32_t origin) {
    uint32_t number = phases->counter_count + 1;
    while (kind_numbered(phases, number)->origins.items[0] != origin)
        number++;
    return number;
}

// The lowest thread leaves the highest mark. Cells that share a place in the table take turns.
static IrValue *stake_claim(Cutter *c, IrValue *thread) {
    IrBuilder *b = &c->b;
    const Wave *wave = &c->phases->wave;
    const uint32_t origin = c->kind->origins.items[0];
    IrValue *start = origin_start(b, &c->phases->origins.list.items[origin]);
    IrValue *number = fold_granules(c, build_distance(b, c->access->operands[0], start));
    IrValue *hash = ir_immediate(
        b, IR_MUL, ir_immediate(b, IR_ADD, number, (uint64_t)first_claim_on(c->phases, origin) * GOLDEN_RATIO),
        GOLDEN_RATIO);
    IrValue *place =
        ir_binary(b, IR_MUL_HIGH_U, hash, ir_immediate(b, IR_MUL, threads_in_wave(b, wave), CLAIMS_FOR_EACH_THREAD));
    IrValue *cell = ir_element(b, ir_parameter(b, IR_POINTER, wave->claims, 0), place, 4);
    ir_atomic(b, ATOMIC_MAX_U, cell, ir_not(b, thread))->access.is_explained = true;
    return place;
}

static void post(Cutter *c) {
    IrBuilder *b = &c->b;
    const Wave *wave = &c->phases->wave;
    mark_diverted_atomic(c->phases->pass, b, c->access);
    if (c->kind->service == SERVICE_COUNT)
        return;
    const bool claims = c->kind->service == SERVICE_CLAIM;
    IrValue *thread = thread_in_wave(b, wave), *address = ir_reinterpret(b, IR_I64, c->access->operands[0]);
    IrValue *key =
        claims ? stake_claim(c, thread) : ir_immediate(b, IR_AND, fold_granules(c, address), (1u << KEY_BITS) - 1);
    store_in_planes(b, wave, PLANE_KEY, thread, key);
    ir_store(b, plane_word(b, wave, PLANE_ADDRESS, ir_immediate(b, IR_MUL, thread, 2)), address);
    for (unsigned i = claims; i < operand_count_of(c->kind); i++)
        if (!c->kind->is_constant[i])
            store_in_planes(b, wave, PLANE_OPERANDS + 2 * i, thread, c->operands[i]);
}

// A counter's reply is the sum of the terms of the block's earlier threads.
static IrValue *read_reply(Cutter *c) {
    IrBuilder *b = &c->b;
    const Wave *wave = &c->phases->wave;
    const IrType type = c->old.type;
    if (c->kind->service == SERVICE_CLAIM)
        return c->operands[0];
    IrValue *reply = load_from_planes(b, wave, PLANE_REPLY, thread_in_wave(b, wave), type);
    if (c->kind->service == SERVICE_SORT)
        return reply;
    const uint32_t counter = c->plan->kind - 1;
    IrValue *earlier = ir_binary(b, IR_ADD, ir_load(b, type, block_sum(b, wave, counter, BLOCK_EARLIER)), reply);
    return build_counted(b, c->kind, ir_load(b, type, counter_field(b, wave, counter, COUNTER_START)), earlier,
                         c->operands[0]);
}

static void post_and_resume(Cutter *c, IrValue *posts) {
    IrBuilder *b = &c->b;
    const Wave *wave = &c->phases->wave;
    IrValue *guard = begin_guard(b, posts);
    post(c);
    end_guard(b, guard);
    const bool has_term = c->kind->service == SERVICE_COUNT && c->kind->op == ATOMIC_ADD;
    stop(c, ir_select(b, posts, ir_i32(b, c->plan->kind), ir_i32(b, 0)),
         has_term ? ir_resize(b, IR_I64, c->operands[0]) : ir_i64(b, 0));

    IrValue *status = load_from_planes(b, wave, PLANE_STATUS, thread_in_wave(b, wave), IR_I32);
    IrValue *has_posted = ir_is_constant(posts) ? posts : ir_binary(b, IR_LT_U, ir_i32(b, STATUS_PLACE_MASK), status);
    ir_set(b, c->pending, ir_binary(b, IR_AND, has_posted, ir_immediate(b, IR_LT_U, status, STATUS_GRANTED)));
    guard = begin_guard(b, has_posted);
    ir_set(b, c->old, read_reply(c));
    end_guard(b, guard);
}

// A thread whose claim has lost looks at the cell again.
static void request(Cutter *c, IrValue *active) {
    IrBuilder *b = &c->b;
    const IrType type = bits_type(c->kind);
    for (unsigned i = 0; i < operand_count_of(c->kind); i++) {
        IrValue *bits = ir_reinterpret(b, type, c->access->operands[1 + i]);
        const bool subtracts = c->access->op == IR_ATOMIC && c->access->access.atomic == ATOMIC_SUB;
        c->operands[i] = subtracts ? ir_negate(b, bits) : bits;
    }
    c->old = variable_with(b, ir_constant(b, type, 0), c->access->name);
    c->pending = variable_with(b, active, "pending");
    const bool claims = c->kind->service == SERVICE_CLAIM;
    IrValue *construct = claims ? ir_begin_loop(b) : ir_begin_scope(b);
    IrValue *pending = claims ? ir_get(b, c->pending) : active;
    if (c->plan->may_skip)
        pending = skip_if_idle(c, pending);
    if (!ir_is_constant(pending))
        ir_break_if(b, ir_not(b, holds_for_any(c, pending)), construct);
    post_and_resume(c, c->phases->by_block ? pending : ir_bool(b, true));
    ir_end(b, construct);
    if (c->access->op == IR_ATOMIC)
        ir_replace(c->access, ir_reinterpret(b, c->access->type, ir_get(b, c->old)));
    else
        ir_remove(c->access);
}

void cut_at(Phases *phases, IrValue *access, IrValue *active) {
    Cutter c = {phases, ir_builder_before(phases->pass->kernel, access), access,
                &SIDE(&phases->accesses, PhasedAccess, access), .kind = NULL};
    if (!phases->kinds.count) {
        order_load(phases->pass, access, active);
        return;
    }
    if (c.plan->cost)
        burn_fuel(&c, active);
    if (!c.plan->kind) {
        only_read(&c, active);
        return;
    }
    c.kind = kind_numbered(phases, c.plan->kind);
    request(&c, active);
}

void begin_phases(Phases *phases) {
    IrFunction *kernel = phases->pass->kernel;
    if (!phases->kinds.count)
        return;
    phases->wave = begin_wave(kernel, phases->counter_count, phases->claims);
    kernel->parameters.items[phases->wave.phase].scratch =
        (Scratch){EXTENT_WAVE, (uint32_t)phases->kept_shared, .bytes_per_cell = phases->kept_local};
    kernel->needs.most_stops = phases->most_stops;
    // Rounds take registers, which must not make a block too large that ran without them.
    if (!kernel->needs.max_threads)
        kernel->needs.max_threads = MAX_BLOCK_THREADS;
    reserve_planes(kernel, &phases->wave, first_free_plane(phases));
    phases->settler = make_settler(phases);
    IrBuilder b = ir_builder_before(kernel, kernel->body.first);
    phases->fuel = ir_variable(&b, IR_I32, "fuel");
    refuel(phases, &b);
}
