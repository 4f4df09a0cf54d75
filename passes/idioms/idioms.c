// Says which mode gets which idioms of atomics.
//
// `auto` wants speed, and replaces CAS loops in optimised code. The two repeatable modes want a cheaper form than the
// ordered one, and so work before the forms are chosen. Whether a rewrite holds there may depend on the form that it
// leads to, so they try it on a copy of the kernel:
//
// - `reproducible` folds constants, and keeps each rewrite but those that have bet on order-free memory and lost;
// - `deterministic` keeps all or none: all, if no ordered memory is left and the bits cannot have changed.
#include "passes/idioms/idioms.h"

#include "ir/clone.h"
#include "passes/atomics/atomic_forms.h"
#include "passes/atomics/regions.h"

typedef struct {
    Idioms idioms;
    IrBlock original;
    SideTable copies;
} Trial;

static Idioms create_idioms(const Pass *pass, Leeway leeway) {
    return (Idioms){.pass = pass, .leeway = leeway, .notes = SIDE_TABLE(pass->scratch, IdiomNote)};
}

static void report_findings(const Idioms *idioms) {
    VECTOR_FOR_EACH (finding, &idioms->findings)
        report_remark(idioms->pass->diagnostics, finding->location, "%s", finding->text);
}

static void drop_dead_branches(Idioms *idioms) {
    const Pass *pass = idioms->pass;
    IrValueList atomics = {0};
    IR_WALK (value, &pass->kernel->body)
        if (value->op == IR_ATOMIC)
            VECTOR_PUSH(pass->scratch, &atomics, value);
    fold_branches(pass);
    SideTable is_left = SIDE_TABLE(pass->scratch, bool);
    IR_WALK (value, &pass->kernel->body)
        SIDE(&is_left, bool, value) = true;
    VECTOR_FOR_EACH (atomic, &atomics)
        if (!SIDE(&is_left, bool, *atomic))
            add_finding(idioms, (*atomic)->location,
                        arena_format(pass->scratch, "this %s never runs, so it has no say in the form",
                                     describe_atomic(pass->scratch, *atomic)));
}

static void begin_trial(Trial *trial, const Pass *pass, Leeway leeway) {
    IrFunction *kernel = pass->kernel;
    *trial = (Trial){.idioms = create_idioms(pass, leeway)};
    ir_move_tail(kernel->body.first, &trial->original, NULL);
    IrBuilder b = ir_builder_at_end(kernel, &kernel->body);
    IrCloner cloner = {.b = &b, .copies = SIDE_TABLE(pass->scratch, IrValue *)};
    ir_clone_block(&cloner, &trial->original);
    trial->copies = cloner.copies;
}

static void undo_trial(const Trial *trial) {
    IrBlock *body = &trial->idioms.pass->kernel->body;
    *body = (IrBlock){0};
    ir_move_tail(trial->original.first, body, NULL);
}

static void rewrite_idioms(Idioms *idioms) {
    merge_looks(idioms->pass);
    if (replace_cas_loops(idioms))
        fold_branches(idioms->pass);
    sink_looks(idioms);
    if (remove_looks(idioms))
        fold_branches(idioms->pass);
}

static Regions regions_now(const Pass *pass) {
    return find_regions_for_mode(pass->scratch, pass->kernel, pass->options->atomics);
}

// A bit for each form among the regions that an access may fall in.
static unsigned forms_of(Regions *regions, const IrValue *access) {
    unsigned forms = 0;
    VECTOR_FOR_EACH (region, regions_of(regions, access))
        forms |= 1U << (*region)->form;
    return forms;
}

static bool has_ordered_memory(const Regions *regions) {
    VECTOR_FOR_EACH (region, &regions->list)
        if ((*region)->form == FORM_ORDERED)
            return true;
    return false;
}

// The sources of those that are lost become refused.
static bool wins_bets(Idioms *idioms, Regions *regions) {
    bool wins = true;
    VECTOR_FOR_EACH (bet, &idioms->bets)
        if (!forms_of(regions, bet->atomic) || forms_of(regions, bet->atomic) & 1U << FORM_ORDERED) {
            idiom_note(idioms, bet->source)->is_refused = true;
            wins = false;
        }
    return wins;
}

static bool *is_refused(Trial *trial, const IrValue *original) {
    return &idiom_note(&trial->idioms, SIDE(&trial->copies, IrValue *, original))->is_refused;
}

static void rewrite_for_any_order(const Pass *pass) {
    enum { MOST_TRIALS = 8 };
    SideTable refusals = SIDE_TABLE(pass->scratch, bool);
    for (unsigned count = 0; count < MOST_TRIALS; count++) {
        Trial trial;
        begin_trial(&trial, pass, LEEWAY_FORMS);
        IR_WALK (value, &trial.original)
            *is_refused(&trial, value) = SIDE(&refusals, bool, value);
        rewrite_idioms(&trial.idioms);
        assign_families(&trial.idioms);
        Regions regions = regions_now(pass);
        if (wins_bets(&trial.idioms, &regions)) {
            expand_families(&trial.idioms);
            fold_branches(pass);
            report_findings(&trial.idioms);
            return;
        }
        IR_WALK (value, &trial.original)
            SIDE(&refusals, bool, value) = *is_refused(&trial, value);
        undo_trial(&trial);
    }
}

static uint32_t count_exact_adds(const Regions *regions) {
    uint32_t count = 0;
    VECTOR_FOR_EACH (region, &regions->list)
        count += (*region)->form == FORM_EXACT ? (*region)->accesses.count : 0;
    return count;
}

// Sums must stay sums and nothing else become one, and what was ordered must be an atomic that needs no order.
static bool keeps_bits(const IrFunction *kernel, Regions *before, Regions *after) {
    IR_WALK (value, &kernel->body) {
        const unsigned old = forms_of(before, value), new = forms_of(after, value);
        if ((old | new) & 1U << FORM_EXACT ? old != new : old && !new)
            return false;
    }
    return !has_ordered_memory(after) && count_exact_adds(before) == count_exact_adds(after);
}

static bool is_in_buffer(const Regions *regions, const Region *region) {
    return region_origin(regions, region)->space == SPACE_GLOBAL &&
           region_origin(regions, region)->kind != ORIGIN_OBJECT;
}

// Ordered buffers may overlap. Order-free ones may only if their atomics are alike.
static bool allows_same_overlaps(const Regions *before, const Regions *after) {
    const IrValue *model = NULL;
    unsigned count = 0;
    bool are_alike = true;
    VECTOR_FOR_EACH (old, &before->list) {
        if ((*old)->form != FORM_ORDERED || !is_in_buffer(before, *old))
            continue;
        const IrValue *atomic = NULL;
        VECTOR_FOR_EACH (region, &after->list)
            atomic = (*region)->origin == (*old)->origin ? (*region)->cause : atomic;
        model = count++ ? model : atomic;
        are_alike &= atomic && model && atomic->type == model->type && atomic->access.atomic == model->access.atomic;
    }
    return count < 2 || are_alike;
}

static bool rewrite_for_same_bits(const Pass *pass) {
    Trial trial;
    begin_trial(&trial, pass, LEEWAY_NONE);
    Regions before = regions_now(pass);
    drop_dead_branches(&trial.idioms);
    rewrite_idioms(&trial.idioms);
    Regions after = regions_now(pass);
    const bool holds = wins_bets(&trial.idioms, &after) && keeps_bits(pass->kernel, &before, &after) &&
                       allows_same_overlaps(&before, &after);
    if (holds)
        report_findings(&trial.idioms);
    else
        undo_trial(&trial);
    return holds;
}

bool recognise_idioms(Pass *pass) {
    if (pass->options->atomics == ATOMICS_AUTO && has_attempt_in_loop(pass->kernel) && free_variables(pass))
        return true;
    if (!is_repeatable(pass->options->atomics) || !may_need_forms(pass))
        return false;
    const bool has_any_order = pass->options->atomics == ATOMICS_REPRODUCIBLE;
    if (has_any_order) {
        Idioms idioms = create_idioms(pass, LEEWAY_FORMS);
        drop_dead_branches(&idioms);
        report_findings(&idioms);
    }
    const Regions regions = regions_now(pass);
    if (has_ordered_memory(&regions) && has_any_order)
        rewrite_for_any_order(pass);
    return has_any_order || (has_ordered_memory(&regions) && rewrite_for_same_bits(pass));
}

bool recognise_cas_loops(Pass *pass) {
    Idioms idioms = create_idioms(pass, LEEWAY_LEGAL);
    const bool changed = pass->options->atomics == ATOMICS_AUTO && replace_cas_loops(&idioms);
    report_findings(&idioms);
    return changed;
}
