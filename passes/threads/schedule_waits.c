// Makes locks and flags finish where a thread that spins keeps the others of its block from running: in shaders, on
// GPUs before Volta, and wherever warps are kept in lock step. It picks the stretches of code that rounds.h then
// rewrites. Each runs from a wait to the last signal before the next barrier:
//
//     barrier; a(); wait; b(); signal; c(); barrier        barrier; a(); rounds { wait; b(); signal } c(); barrier
//
// Where threads can wait apart, it only makes the plain loads of a wait volatile. Nothing can be done for a wait
// between blocks, so that gets a warning.
#include "passes/analysis/divergence.h"
#include "passes/analysis/liveness.h"
#include "passes/atomics/regions.h"
#include "passes/phases/phases.h"
#include "passes/threads/rounds.h"

typedef struct {
    Pass *pass;
    Waits *waits;
    Divergence divergence;
    SideTable escapes;
    Stretches stretches;
} Finder;

static bool holds_barrier(const IrValue *construct) {
    for (unsigned i = 0; i < ir_block_count(construct); i++)
        IR_WALK (value, ir_block(construct, i))
            if (ir_is_barrier(value->op))
                return true;
    return false;
}

// Gives the barrier or return that the stretch comes before, or NULL if a thread may leave the block without one.
// A barrier inside waits for what other threads do on their way to return, so then the stretch takes all of that.
static IrValue *add_stretch(Finder *finder, IrValue *first) {
    Stretch stretch = {first, first};
    bool has_barrier = false;
    IrValue *value = first;
    for (; value->next && !ir_is_barrier(value->op); value = value->next) {
        if (SIDE(&finder->escapes, bool, value))
            return NULL;
        has_barrier = has_barrier || holds_barrier(value);
        if (has_barrier || has_part(finder->waits, value, PART_WAIT | PART_SIGNAL))
            stretch.last = value;
    }
    if (value->op == IR_BREAK || value->op == IR_REPEAT)
        return NULL;
    VECTOR_PUSH(finder->pass->scratch, &finder->stretches, stretch);
    return value;
}

static bool add_stretches(Finder *finder, const IrBlock *block);

// Stretches lie as deep as they can, so that fewer barriers turn into waits.
static bool add_stretches_inside(Finder *finder, const IrValue *construct) {
    const uint32_t count = finder->stretches.count;
    bool fits = !wait_in_block(finder->waits, construct) && !is_split(&finder->divergence, construct);
    for (unsigned i = 0; fits && i < ir_block_count(construct); i++)
        fits = add_stretches(finder, ir_block(construct, i));
    if (!fits)
        finder->stretches.count = count;
    return fits;
}

// Returns whether every wait in the block has its stretch.
static bool add_stretches(Finder *finder, const IrBlock *block) {
    for (IrValue *value = block->first; value; value = value->next)
        if (has_part(finder->waits, value, PART_WAIT) && !add_stretches_inside(finder, value) &&
            !(value = add_stretch(finder, value)))
            return false;
    return true;
}

static bool may_need_other_block(const Wait *wait) {
    const bool ends_by_itself = wait->holds_signal && !wait->is_lock && !wait->roams; // as `while (*changed)` does
    return wait->is_sure && wait->is_global && !ends_by_itself;
}

static void warn_of_other_blocks(const Pass *pass, const Waits *waits, const Wait *wait) {
    const bool takes_turns = pass->kernel->needs.one_block_at_a_time;
    if (!may_need_other_block(wait))
        return;
    if (!takes_turns && !target_can(pass->target, CAN_WAIT_FOR_BLOCKS))
        report_warning(pass->diagnostics, wait->loop->location,
                       "if this loop waits for another block to write %s, it may never end: %s does not promise that "
                       "other blocks run meanwhile",
                       watched_name(waits, wait), pass->target->name);
    else if (!wait->is_lock && (takes_turns || pass->options->on_cpu))
        report_warning(pass->diagnostics, wait->loop->location,
                       "if this loop waits for a later block to write %s, it may never end: %s",
                       watched_name(waits, wait),
                       takes_turns ? "blocks run one at a time" : "the CPU runs only one block on each core at a time");
}

static bool asks_for_active_lanes(const IrFunction *kernel) {
    IR_WALK (value, &kernel->body)
        if (value->op == IR_ACTIVE_MASK)
            return true;
    return false;
}

// The CPU lets threads wait apart, unless it has to find the active lanes, which it does by lock step. When it emulates
// a GPU, the forms of atomics may yet ask for them.
static bool needs_rounds(const Pass *pass) {
    if (!target_can(pass->target, CAN_WAIT_APART))
        return true;
    return pass->options->on_cpu && (target_can(pass->target, CAN_CONVERGE) || asks_for_active_lanes(pass->kernel));
}

// A thread that spins gives way to the rest of its warp only if ptxas sees a volatile or atomic read in the loop.
static void make_reads_volatile(Waits *waits) {
    VECTOR_FOR_EACH (wait, &waits->list)
        VECTOR_FOR_EACH (read, watched_reads(waits, wait))
            if ((wait->is_in_block || wait->is_sure) && (*read)->op == IR_LOAD)
                (*read)->access.is_volatile = true;
}

static bool rewrite_waits(Pass *pass, Waits *waits) {
    for (uint32_t i = waits->list.count; i--;) {
        const Wait *wait = &waits->list.items[i];
        if (wait->is_in_block)
            report_remark(pass->diagnostics, wait->loop->location,
                          "this loop %s for %s, so the block runs in rounds here, and a thread that waits gives way",
                          wait->is_sure ? "waits" : "may wait", watched_name(waits, wait));
    }
    Finder finder = {pass,
                     waits,
                     find_divergence(pass->scratch, pass->kernel, false),
                     find_escapes(pass->scratch, pass->kernel),
                     {0}};
    add_stretches(&finder, &pass->kernel->body);
    pass->kernel->runs_in_rounds = finder.stretches.count > 0;
    if (pass->kernel->runs_in_rounds)
        run_in_rounds(pass, waits, &finder.stretches);
    return pass->kernel->runs_in_rounds;
}

static bool schedule(Pass *pass, Waits *waits) {
    for (uint32_t i = waits->list.count; i--;)
        warn_of_other_blocks(pass, waits, &waits->list.items[i]);
    return waits->list.count && needs_rounds(pass) && rewrite_waits(pass, waits);
}

bool schedule_waits(Pass *pass) {
    if (pass->kernel->runs_in_rounds)
        return false;
    Waits waits = find_waits(pass->scratch, pass->kernel);
    if (!needs_rounds(pass))
        make_reads_volatile(&waits);
    return schedule(pass, &waits);
}

static bool retries_one_cell(Waits *waits, const Wait *wait) {
    VECTOR_FOR_EACH (read, watched_reads(waits, wait))
        if ((*read)->op == IR_ATOMIC && (*read)->access.atomic == ATOMIC_CAS)
            return !wait->roams;
    return false;
}

// Rounds within lock step cost much, so loops that are likelier to be searches do not count.
static bool needs_turns(Waits *waits) {
    VECTOR_FOR_EACH (wait, &waits->list)
        if (wait->is_in_block && (wait->is_sure || wait->is_lock || retries_one_cell(waits, wait)))
            return true;
    return false;
}

// Where the ordered form only stands in for 64-bit atomics, any order serves. So the rounds may come first, and the
// lock step then holds within each.
bool schedule_waits_before_order(Pass *pass) {
    if (is_repeatable(pass->options->atomics) || !may_need_forms(pass))
        return false;
    Waits waits = find_waits(pass->scratch, pass->kernel);
    return needs_turns(&waits) && schedule(pass, &waits);
}

static void warn_of_later_waves(const Pass *pass, const Regions *regions, const Waits *waits) {
    bool has_waves = false;
    VECTOR_FOR_EACH (region, &regions->list)
        has_waves |= (*region)->form == FORM_ORDERED && region_origin(regions, *region)->space == SPACE_GLOBAL;
    for (uint32_t i = waits->list.count; has_waves && i--;) {
        const Wait *wait = &waits->list.items[i];
        if (may_need_other_block(wait) && !wait->is_lock)
            report_warning(pass->diagnostics, wait->loop->location,
                           "if this loop waits for a much later block to write %s, it never ends: "
                           "-atomics=reproducible runs a large grid in waves, one after another",
                           watched_name(waits, wait));
    }
}

static bool runs_in_lock_step(const Pass *pass, Regions *regions) {
    bool has_order = false, works_as_block = false;
    IR_WALK (value, &pass->kernel->body) {
        has_order |= ir_is_access(value) && is_ordered(regions, value);
        works_as_block |= involves_block(&regions->origins, value);
    }
    return has_order && works_as_block;
}

// The reproducible mode may pick its order too, if it picks the same on every target. Threads that share nothing with
// their block need no rounds, since the phased form lets each stop on its own.
bool schedule_waits_reproducibly(Pass *pass) {
    if (pass->options->atomics != ATOMICS_REPRODUCIBLE || !may_need_forms(pass))
        return false;
    Waits waits = find_waits(pass->scratch, pass->kernel);
    if (!waits.list.count)
        return false;
    Regions regions = find_regions_for_mode(pass->scratch, pass->kernel, pass->options->atomics);
    warn_of_later_waves(pass, &regions, &waits);
    if (!needs_turns(&waits) || !runs_in_lock_step(pass, &regions))
        return false;
    // Otherwise a race would decide in which round a wait ends.
    VECTOR_FOR_EACH (wait, &waits.list)
        VECTOR_FOR_EACH (read, watched_reads(&waits, wait))
            (*read)->access.needs_order = true;
    rewrite_waits(pass, &waits);
    ir_update_function(pass->kernel);
    promote_variables(pass);
    return true;
}

// Each copy of a wait would add to the cost of every round.
bool keep_waits_rolled(Pass *pass) {
    if (target_can(pass->target, CAN_WAIT_APART) && !pass->options->on_cpu)
        return false;
    const Waits waits = find_waits(pass->scratch, pass->kernel);
    VECTOR_FOR_EACH (wait, &waits.list)
        for (const IrValue *loop = wait->loop; wait->is_in_block && (loop = ir_innermost_loop(loop));)
            loop->construct->unroll = UNROLL_NEVER;
    return false;
}
