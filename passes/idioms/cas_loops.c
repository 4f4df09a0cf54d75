// Replaces a CAS loop by the atomic that it implements, at the place of its first attempt.
//
//     old = load p                                    old = load p
//     while (x > old) {                               if (x > old)
//         seen = cas(p, old, x)                           atomic max p, x
//         if (seen == old) break; old = seen
//     }
//
// What comes before that attempt stays. So nothing need be known of the first guess, and an early exit becomes a look.
#include "passes/atomics/atomic_forms.h"
#include "passes/idioms/retries.h"

// What is built before a site while the terms still hold.
typedef struct {
    IrValue *term;
    IrValue **results;
} Parts;

typedef struct {
    Retries code;
    Parts *parts; // by site
} Plan;

typedef struct {
    Idioms *idioms;
    Terms terms;
    Path path;
    SideTable is_taken;
    VECTOR(Plan) plans;
} Finder;

static bool holds_retry(Finder *finder, const IrValue *construct, const IrValue *attempt) {
    for (unsigned i = 0; i < ir_block_count(construct); i++)
        IR_WALK (value, ir_block(construct, i))
            if (is_attempt(value) && is_same_cell(&finder->terms, value, attempt) &&
                ir_innermost_loop(value) != ir_innermost_loop(attempt))
                return true;
    return false;
}

static bool is_wanted(const Finder *finder, const Retries *code) {
    const Leeway leeway = finder->idioms->leeway;
    if (code->quirks || (code->compares_floats && code->op != ATOMIC_FADD))
        return leeway == LEEWAY_FORMS && code->exit;
    // A native float add on global memory may flush subnormals, which the loop keeps.
    return leeway == LEEWAY_FORMS || code->op != ATOMIC_FADD || code->attempt->type == IR_I64 ||
           code->attempt->operands[0]->space == SPACE_SHARED;
}

static bool plan(Finder *finder, IrValue *first, IrValue *last, IrValue *attempt) {
    Retries code = {.first = first, .last = last, .attempt = attempt};
    if (!judge_retries(&finder->path, finder->idioms->leeway, &code) || !is_wanted(finder, &code))
        return false;
    VECTOR_FOR_EACH (access, &code.accesses)
        if (SIDE(&finder->is_taken, bool, *access) || idiom_note(finder->idioms, *access)->is_refused)
            return false;
    VECTOR_FOR_EACH (access, &code.accesses)
        SIDE(&finder->is_taken, bool, *access) = true;
    VECTOR_PUSH(finder->terms.arena, &finder->plans, (Plan){.code = code});
    return true;
}

static void plan_around(Finder *finder, IrValue *attempt) {
    IrValue *next = attempt->next, *loop = ir_innermost_loop(attempt);
    while (ir_op_has(next->op, TRAIT_PURE) || is_steady_load(&finder->terms, next))
        next = next->next;
    if (!(holds_retry(finder, next, attempt) && plan(finder, attempt, next, attempt)) && loop)
        plan(finder, loop, loop, attempt);
}

static void build_parts(Finder *finder, Plan *plan) {
    const Retries *code = &plan->code;
    const IrValue *target = code->exit ? code->exit->target : NULL;
    const uint32_t count = target ? target->construct->results.count : 0;
    plan->parts = ARENA_ARRAY(finder->terms.arena, Parts, code->sites.count);
    for (uint32_t i = 0; i < code->sites.count; i++) {
        IrValue *site = code->sites.items[i], **results = ARENA_ARRAY(finder->terms.arena, IrValue *, count + 1);
        IrBuilder b = ir_builder_before(finder->idioms->pass->kernel, site);
        for (uint32_t j = 0; j < count; j++)
            if (code->exit->values[j])
                results[j] = build_term(&finder->terms, &b, code->exit->values[j], site,
                                        target->construct->results.items[j]->type);
        plan->parts[i] =
            (Parts){build_term(&finder->terms, &b, code->term, site, type_for(code->op, site->type)), results};
    }
}

static IrValue *build_atomic(Idioms *idioms, IrBuilder *b, const Plan *plan, uint32_t index) {
    const Retries *code = &plan->code;
    const IrValue *site = code->sites.items[index];
    IrValue *atomic = ir_atomic(b, code->op, site->operands[0], plan->parts[index].term);
    atomic->access.scope = site->access.scope;
    atomic->access.is_explained = !code->exit; // the loop around it is no wait
    idiom_note(idioms, atomic)->quirks = code->quirks;
    if (is_float_extreme(code->op) && (code->quirks || code->compares_floats))
        add_bet(idioms, site, atomic);
    Arena *scratch = idioms->pass->scratch;
    add_finding(idioms, site->location,
                arena_format(scratch, "this %s loop is a %s", site->access.atomic == ATOMIC_CAS ? "CAS" : "exchange",
                             describe_atomic(scratch, atomic)));
    return ir_reinterpret(b, site->type, atomic);
}

static void build_exit(IrBuilder *b, IrValue *target, IrValue **results, IrValue *old) {
    if (!target) {
        ir_return(b, NULL);
        return;
    }
    const IrValueList *merges = &target->construct->results;
    for (uint32_t i = 0; i < merges->count; i++)
        results[i] = results[i] ? results[i] : ir_reinterpret(b, merges->items[i]->type, old);
    ir_build(b, IR_BREAK, IR_VOID, results, merges->count)->target = target;
}

static void leave_at_once(Idioms *idioms, const Plan *plan) {
    const Retries *code = &plan->code;
    IrFunction *kernel = idioms->pass->kernel;
    idiom_note(idioms, code->last)->is_retry_loop = true;
    for (uint32_t i = 0; i < code->sites.count; i++) {
        IrValue *site = code->sites.items[i];
        IrBuilder b = ir_builder_before(kernel, site);
        IrValue *old = build_atomic(idioms, &b, plan, i), *rest = site->next;
        ir_replace(site, old);
        if (site == code->first) {
            code->last->op = IR_SCOPE;
            code->last->operand_count = code->last->construct->carried.count = 0;
            rest = ir_block(code->last, 0)->first;
        }
        IrBlock *block = rest->block;
        ir_move_tail(rest, ARENA_NEW(idioms->pass->scratch, IrBlock), NULL);
        b = (IrBuilder){kernel, block, NULL, b.location};
        build_exit(&b, code->exit->target, plan->parts[i].results, old);
    }
}

// Where the thread makes more of the loop than the old value, it runs on, with a variable in place of the cell.
static void finish_on_copy(Idioms *idioms, const Plan *plan) {
    const Retries *code = &plan->code;
    IrBuilder b = ir_builder_before(idioms->pass->kernel, code->first);
    const IrVariable is_first = ir_variable(&b, IR_BOOL, "is_first"),
                     cell = ir_variable(&b, code->attempt->type, "cell");
    ir_set(&b, is_first, ir_bool(&b, true));
    ir_set(&b, cell, ir_constant(&b, cell.type, 0));
    VECTOR_FOR_EACH (item, &code->accesses) {
        IrValue *access = *item;
        b = ir_builder_before(b.function, access);
        IrValue *branch = ir_begin_if(&b, ir_get(&b, is_first));
        if (!is_attempt(access)) {
            IrValue *read = ir_build(&b, access->op, access->type, access->operands, access->operand_count);
            read->access = access->access;
            read->access.is_explained = true;
            ir_set(&b, cell, ir_reinterpret(&b, cell.type, read));
        }
        for (uint32_t i = 0; i < code->sites.count; i++)
            if (code->sites.items[i] == access) {
                ir_set(&b, cell, build_atomic(idioms, &b, plan, i));
                ir_set(&b, is_first, ir_bool(&b, false));
            }
        ir_end(&b, branch);
        IrValue *old = ir_get(&b, cell);
        if (is_attempt(access))
            ir_set(&b, cell, build_update(&b, access, old));
        ir_replace(access, ir_reinterpret(&b, access->type, old));
    }
}

static bool is_candidate(const IrValue *value) {
    return is_attempt(value) && value->type != IR_I16 && !value->access.is_explained;
}

bool has_attempt_in_loop(const IrFunction *kernel) {
    IR_WALK (value, &kernel->body)
        if (is_candidate(value) && ir_is_in_loop(value))
            return true;
    return false;
}

bool replace_cas_loops(Idioms *idioms) {
    const Pass *pass = idioms->pass;
    if (!has_attempt_in_loop(pass->kernel))
        return false;
    Finder finder = {.idioms = idioms, .terms = find_terms(pass), .is_taken = SIDE_TABLE(pass->scratch, bool)};
    finder.path = create_path(&finder.terms);
    IR_WALK (value, &pass->kernel->body)
        if (is_candidate(value) && !SIDE(&finder.is_taken, bool, value))
            plan_around(&finder, value);
    VECTOR_FOR_EACH (plan, &finder.plans)
        build_parts(&finder, plan);
    VECTOR_FOR_EACH (plan, &finder.plans)
        (plan->code.exit ? leave_at_once : finish_on_copy)(idioms, plan);
    ir_update_function(pass->kernel);
    return finder.plans.count;
}
