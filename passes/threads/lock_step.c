// A construct is shared if it holds an instruction that all threads must reach. A shared construct that threads leave
// together stays real control flow, with the idle threads going along. A split one is flattened: all threads run all of
// it, and a break only notes that the thread will rejoin at its end. All other code runs in guards, `if (active)`.
#include "passes/threads/lock_step.h"

#include "passes/analysis/liveness.h"
#include "passes/threads/leavers.h"
#include "passes/threads/threads.h"

enum { HOLDS_BARRIER = 1, HOLDS_PICKED_ACCESS = 2 };

typedef struct {
    bool is_shared;
    uint8_t holds[2];   // of a construct: what stands in each of its blocks
    IrValue *guard;     // that a value has been moved into
    IrVariable home;    // of a value that is used outside its guard, or of a shared construct's merge
    IrVariable rejoins; // of a split construct: whether the thread has left it by a break
} Note;

typedef struct {
    Pass *pass;
    Divergence *divergence;
    LockStepPicker *picks;
    void *data;
    SideTable notes, breaks;
    IrBuilder b;
    IrVariable active;
    IrValue *guard; // the one that the cursor is in, or NULL
    LockStepSites sites;
} Rewriter;

static Note *note(Rewriter *r, const IrValue *value) { return &SIDE(&r->notes, Note, value); }

// A warp operation waits for the lanes of its mask that have not returned, and now none returns.
static bool waits_for_lanes(const Rewriter *r, const IrValue *value) {
    return ir_is_warp_operation(value->op) && value->operand_count && target_can(r->pass->target, CAN_BALLOT);
}

static void share_around(Rewriter *r, const IrValue *value) {
    for (const IrValue *around = ir_parent(value); around && !note(r, around)->is_shared; around = ir_parent(around)) {
        note(r, around)->is_shared = true;
        if (!is_split(r->divergence, around)) // idle threads take its breaks too
            VECTOR_FOR_EACH (jump, &SIDE(&r->breaks, IrValueList, around))
                share_around(r, *jump);
    }
}

static void note_contents(Rewriter *r, const IrValue *value, unsigned kind) {
    for (; ir_parent(value); value = ir_parent(value)) {
        uint8_t *holds = &note(r, ir_parent(value))->holds[value->block != ir_block(ir_parent(value), 0)];
        if (*holds & kind)
            return;
        *holds |= kind;
    }
}

// A barrier in `then` waits for the threads that take `else`, so they go first, unless the order of accesses would
// show.
static bool else_goes_first(Rewriter *r, const IrValue *branch) {
    const uint8_t *holds = note(r, branch)->holds;
    return holds[0] & ~holds[1] & HOLDS_BARRIER && !(holds[0] & holds[1] & HOLDS_PICKED_ACCESS);
}

static void close_guard(Rewriter *r) {
    if (r->guard)
        ir_end(&r->b, r->guard);
    r->guard = NULL;
}

static void open_guard(Rewriter *r) {
    if (!r->guard)
        r->guard = ir_begin_if(&r->b, ir_get(&r->b, r->active));
}

// Idle threads skip the code that sets a home. Without this it would seem to be live around every loop that it is in.
static void clear_home(IrBuilder *b, IrVariable home) { ir_set(b, home, ir_constant(b, home.type, 0)); }

// Brings in the operands that were defined in an earlier guard.
static void reach_operands(Rewriter *r, IrValue *user) {
    ir_update_operands(user);
    for (uint32_t i = 0; i < user->operand_count; i++) {
        IrValue *operand = user->operands[i];
        Note *own = note(r, operand);
        if (!own->guard || own->guard == r->guard)
            continue;
        if (!own->home.address) {
            own->home = ir_copy_to_variable(r->pass->kernel, operand);
            IrBuilder ahead = ir_builder_before(r->pass->kernel, own->guard);
            clear_home(&ahead, own->home);
        }
        IrBuilder before = user->block ? ir_builder_before(r->pass->kernel, user) : r->b;
        user->operands[i] = ir_get(&before, own->home);
        user->operands[i]->space = operand->space;
    }
}

static void set_merges(Rewriter *r, IrBuilder *b, const IrValue *from, const IrValueList *merges) {
    for (uint32_t i = 0; i < merges->count; i++)
        ir_set(b, note(r, merges->items[i])->home, from->operands[i]);
}

static void make_homes(Rewriter *r, const IrValueList *merges) {
    VECTOR_FOR_EACH (merge, merges) {
        note(r, *merge)->home = ir_variable(&r->b, (*merge)->type, (*merge)->name);
        clear_home(&r->b, note(r, *merge)->home);
    }
}

static void get_merges(Rewriter *r, const IrValueList *merges) {
    VECTOR_FOR_EACH (merge, merges)
        ir_replace(*merge, ir_get(&r->b, note(r, *merge)->home));
}

static bool goes_idle(Rewriter *r, const IrValue *jump) {
    if (jump->op == IR_RETURN)
        return !is_convergent(r->divergence, jump);
    return jump->op == IR_BREAK && note(r, jump->target)->is_shared;
}

// In a guard: the thread skips the rest of it, and all else up to the end of the jump's target.
static void go_idle(Rewriter *r, IrValue *jump) {
    IrBuilder b = ir_builder_before(r->pass->kernel, jump);
    if (jump->op == IR_BREAK) {
        set_merges(r, &b, jump, &jump->target->construct->results);
        ir_set(&b, note(r, jump->target)->rejoins, ir_bool(&b, true));
    }
    ir_set(&b, r->active, ir_bool(&b, false));
    jump->op = IR_BREAK;
    jump->target = r->guard;
    jump->operand_count = 0;
}

static void place(Rewriter *r, IrValue *value) {
    ir_insert(r->b.block, NULL, value);
    reach_operands(r, value);
    note(r, value)->guard = r->guard;
}

static void place_guarded(Rewriter *r, IrValue *value) {
    open_guard(r);
    place(r, value);
    bool leaves = goes_idle(r, value);
    if (leaves)
        go_idle(r, value);
    for (unsigned i = 0; i < ir_block_count(value); i++)
        IR_WALK (inner, ir_block(value, i)) {
            reach_operands(r, inner);
            if (goes_idle(r, inner))
                go_idle(r, inner);
        }
    if (ir_is_construct(value))
        VECTOR_FOR_EACH (result, &value->construct->results)
            note(r, *result)->guard = r->guard;
    if (leaves || (ir_is_construct(value) && is_escaped(r->divergence, value)))
        close_guard(r);
}

static void add_site(Rewriter *r, IrValue *instruction, IrValue *active) {
    if (r->picks(r->data, instruction))
        VECTOR_PUSH(r->pass->scratch, &r->sites, (LockStepSite){instruction, active});
}

static void place_site(Rewriter *r, IrValue *value) {
    close_guard(r);
    IrValue *active = is_convergent(r->divergence, value) ? ir_bool(&r->b, true) : ir_get(&r->b, r->active);
    reach_operands(r, value);
    if (value->op == IR_BARRIER_COUNT)
        value->operands[0] = ir_binary(&r->b, IR_AND, value->operands[0], active);
    place(r, value);
    add_site(r, value, active);
}

static void place_warp_operation(Rewriter *r, IrValue *value) {
    close_guard(r);
    reach_operands(r, value);
    IrValue *present = build_ballot(&r->b, ir_get(&r->b, r->active));
    add_site(r, present, ir_bool(&r->b, true));
    value->operands[0] = ir_binary(&r->b, IR_AND, value->operands[0], present);
    place_guarded(r, value);
}

static IrValue *anyone_is_active(Rewriter *r) {
    IrValue *active = ir_get(&r->b, r->active);
    IrValue *count = ir_build(&r->b, IR_BARRIER_COUNT, IR_I32, &active, 1);
    add_site(r, count, ir_bool(&r->b, true));
    return ir_immediate(&r->b, IR_NE, count, 0);
}

static void rewrite_block(Rewriter *r, IrBlock *block);

// Takes a block's instructions out, and rewrites them at the cursor, which may then be put in that same block.
static IrBlock *take_contents(Rewriter *r, IrBlock *block) {
    IrBlock *contents = ARENA_NEW(r->pass->scratch, IrBlock);
    ir_move_tail(block->first, contents, NULL);
    return contents;
}

static void flatten(Rewriter *r, IrValue *construct) {
    IrBuilder *b = &r->b;
    if (construct->op == IR_SCOPE) {
        rewrite_block(r, ir_block(construct, 0));
        return;
    }
    IrValue *entered = ir_get(b, r->active), *condition = construct->operands[0];
    for (unsigned i = 0; i < 2; i++) {
        const unsigned side = i ^ else_goes_first(r, construct);
        ir_set(b, r->active, ir_binary(b, IR_AND, entered, side ? ir_not(b, condition) : condition));
        rewrite_block(r, ir_block(construct, side));
    }
}

static void keep_construct(Rewriter *r, IrValue *construct) {
    IrBuilder *b = &r->b;
    const bool thins_out =
        construct->op == IR_LOOP && (is_split(r->divergence, construct) || is_escaped(r->divergence, construct));
    // A loop that nobody is really in might never end.
    const bool may_be_empty = construct->op == IR_LOOP && !thins_out && !is_convergent(r->divergence, construct);
    IrValue *entry = may_be_empty ? ir_begin_if(b, anyone_is_active(r)) : NULL;
    ir_insert(b->block, NULL, construct);
    for (unsigned i = 0; i < ir_block_count(construct); i++) {
        IrBlock *contents = take_contents(r, ir_block(construct, i));
        b->block = ir_block(construct, i);
        if (thins_out)
            ir_break_if(b, ir_not(b, anyone_is_active(r)), construct);
        get_merges(r, &construct->construct->carried);
        rewrite_block(r, contents);
    }
    ir_end(b, construct);
    if (entry)
        ir_end(b, entry);
}

static void rewrite_construct(Rewriter *r, IrValue *construct) {
    IrBuilder *b = &r->b;
    IrConstruct *parts = construct->construct;
    const bool splits = is_split(r->divergence, construct);
    close_guard(r);
    reach_operands(r, construct);
    make_homes(r, &parts->results);
    make_homes(r, &parts->carried);
    set_merges(r, b, construct, &parts->carried);
    if (splits) {
        note(r, construct)->rejoins = ir_variable(b, IR_BOOL, "rejoins");
        ir_set(b, note(r, construct)->rejoins, ir_bool(b, false));
    }
    IrValue *entered = ir_get(b, r->active);
    if (splits && construct->op != IR_LOOP)
        flatten(r, construct);
    else
        keep_construct(r, construct);
    if (splits)
        ir_set(b, r->active, is_escaped(r->divergence, construct) ? ir_get(b, note(r, construct)->rejoins) : entered);
    get_merges(r, &parts->results);
    parts->results.count = parts->carried.count = 0;
    construct->operand_count = construct->op == IR_IF;
}

// A jump that all threads take for real.
static void place_jump(Rewriter *r, IrValue *jump) {
    close_guard(r);
    reach_operands(r, jump);
    if (jump->op != IR_RETURN)
        set_merges(r, &r->b, jump,
                   jump->op == IR_BREAK ? &jump->target->construct->results : &jump->target->construct->carried);
    jump->operand_count = 0;
    // A convergent return may stand in a flattened scope, whose code goes on after it.
    IrValue *wrapper = jump->op == IR_RETURN ? ir_begin_if(&r->b, ir_bool(&r->b, true)) : NULL;
    place(r, jump);
    if (wrapper)
        ir_end(&r->b, wrapper);
}

static void rewrite_instruction(Rewriter *r, IrValue *value) {
    const bool is_real_break = value->op == IR_BREAK && !is_split(r->divergence, value->target);
    const bool runs_anywhere = ir_op_has(value->op, TRAIT_PURE) && !ir_op_has(value->op, TRAIT_COSTLY);
    if (value->op == IR_UNREACHABLE)
        return;
    if (ir_is_construct(value) && note(r, value)->is_shared) {
        rewrite_construct(r, value);
    } else if (is_real_break || value->op == IR_REPEAT || (value->op == IR_RETURN && !goes_idle(r, value))) {
        place_jump(r, value);
    } else if (ir_is_barrier(value->op) || r->picks(r->data, value)) {
        place_site(r, value);
    } else if (waits_for_lanes(r, value) && !is_convergent(r->divergence, value)) {
        place_warp_operation(r, value);
    } else if (runs_anywhere && (!r->guard || is_uniform(r->divergence, value))) {
        close_guard(r);
        place(r, value);
    } else {
        place_guarded(r, value);
    }
}

static void rewrite_block(Rewriter *r, IrBlock *block) {
    IR_FOR_EACH (value, block) {
        ir_remove(value);
        r->b.location = value->location;
        rewrite_instruction(r, value);
    }
    close_guard(r);
}

static void rewrite_kernel(Rewriter *r) {
    IrFunction *kernel = r->pass->kernel;
    r->breaks = find_breaks(r->pass->scratch, kernel);
    IR_WALK (value, &kernel->body) {
        if (!ir_is_barrier(value->op) && !r->picks(r->data, value) && !waits_for_lanes(r, value))
            continue;
        share_around(r, value);
        if (ir_is_barrier(value->op) || ir_is_access(value))
            note_contents(r, value, ir_is_access(value) ? HOLDS_PICKED_ACCESS : HOLDS_BARRIER);
    }
    IrBlock *contents = take_contents(r, &kernel->body);
    r->active = ir_variable(&r->b, IR_BOOL, "active");
    ir_set(&r->b, r->active, ir_bool(&r->b, true));
    rewrite_block(r, contents);
    ir_return(&r->b, NULL);
    ir_update_function(kernel);
}

LockStepSites lock_step(Pass *pass, Divergence *divergence, LockStepPicker *picks, void *data) {
    Rewriter r = {
        .pass = pass,
        .picks = picks,
        .data = data,
        .notes = SIDE_TABLE(pass->scratch, Note),
        .b = ir_builder_at_end(pass->kernel, &pass->kernel->body),
    };
    IR_WALK (value, &pass->kernel->body)
        add_site(&r, value, ir_bool(&r.b, true));
    if (!r.sites.count)
        return r.sites;
    Divergence found = divergence ? *divergence : find_divergence(pass->scratch, pass->kernel, false);
    r.divergence = &found;
    bool all_convergent = true;
    VECTOR_FOR_EACH (site, &r.sites)
        all_convergent = all_convergent && is_convergent(&found, site->instruction);
    if (!all_convergent) {
        if (finish_leavers_early(pass, &found, picks, data))
            found = find_divergence(pass->scratch, pass->kernel, found.distrusts_conditions);
        r.sites.count = 0;
        rewrite_kernel(&r);
    }
    return r.sites;
}
