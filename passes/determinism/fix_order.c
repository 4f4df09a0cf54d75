// Gives each region of memory that atomics touch its deterministic form: all regions with -atomics=deterministic, and
// otherwise those whose atomics the target cannot do at all.
//
// The forms give different bits, so this runs before any optimisation and asks the target only how, never which.
#include "passes/analysis/fold.h"
#include "passes/atomics/atomic_forms.h"
#include "passes/determinism/block_tree.h"
#include "passes/determinism/exact_form.h"
#include "passes/determinism/field_guards.h"
#include "passes/determinism/ordered_form.h"
#include "passes/determinism/spin_locks.h"
#include "passes/phases/phases.h"
#include "passes/threads/lock_step.h"
#include "passes/threads/threads.h"

// How an ordered access, a barrier at which sums are rounded, or a search for the active lanes is done.
typedef enum {
    WAY_NONE,
    WAY_ROUND,
    WAY_LOAD,
    WAY_TURNS,
    WAY_TOGETHER,
    WAY_SCAN,
    WAY_SCAN_GRID,
    WAY_PHASED,
    WAY_LANES
} Way;

typedef struct {
    Pass *pass;
    Regions regions;
    ExactForm exact;
    SideTable ways;
    Table chosen; // the regions that get their form; the others keep their atomics
    IrValueList accesses;
    bool scans_grid, has_free_atomics;
    Phases *phases; // or NULL
} Fixer;

static bool is_chosen(const Fixer *fixer, const Region *region) { return table_find_pointer(&fixer->chosen, region); }

static bool has_form(const Fixer *fixer, const Region *region, Form form) {
    return region->form == form && is_chosen(fixer, region);
}

static const Region *region_with(Fixer *fixer, const IrValue *access, Form form) {
    VECTOR_FOR_EACH (region, regions_of(&fixer->regions, access))
        if (has_form(fixer, *region, form))
            return *region;
    return NULL;
}

static bool is_global(const Fixer *fixer, const Region *region) {
    return region_origin(&fixer->regions, region)->space == SPACE_GLOBAL;
}

static bool target_can_do(Fixer *fixer, const IrValue *access) {
    Origins *origins = &fixer->regions.origins;
    const IrSpace space = space_of_origins(origins, origins_of(origins, access->operands[0]));
    return access->op != IR_ATOMIC || access->type == IR_I16 ||
           target_has_atomic(fixer->pass->target, space, ATOMIC_CAS, access->type);
}

static bool target_can_do_all(Fixer *fixer, const Region *region) {
    VECTOR_FOR_EACH (access, &region->accesses)
        if (!target_can_do(fixer, *access))
            return false;
    return true;
}

// An access has one way of being done. Order makes no difference to an order-free region, so it can go along.
static bool spread_choice(Fixer *fixer, const Region *region) {
    bool changed = false;
    VECTOR_FOR_EACH (access, &region->accesses)
        VECTOR_FOR_EACH (other, regions_of(&fixer->regions, *access)) {
            const bool gets_order = region->form == FORM_ORDERED && (*other)->form == FORM_ORDER_FREE;
            changed |= gets_order || !is_chosen(fixer, *other);
            table_set_pointer(&fixer->chosen, *other, *other);
            if (gets_order) {
                (*other)->form = FORM_ORDERED;
                (*other)->reason = "a pointer may name both it and ordered memory";
                (*other)->cause = *access;
            }
        }
    return changed;
}

static bool is_ordered_in_grid(const Fixer *fixer, const Region *region) {
    return region->form == FORM_ORDERED && is_global(fixer, region);
}

// A 64-bit atomic that some targets must order would add rounds there, and so change the order of other memory.
static void order_wide_alike(Fixer *fixer) {
    bool has_order = false;
    VECTOR_FOR_EACH (region, &fixer->regions.list)
        has_order |= is_ordered_in_grid(fixer, *region);
    VECTOR_FOR_EACH (item, &fixer->regions.list) {
        Region *region = *item;
        if (has_order && region->form == FORM_ORDER_FREE && is_global(fixer, region) &&
            ir_width(region->cause->type) == 64 && !splits_into_halves(region->cause)) {
            region->form = FORM_ORDERED;
            region->reason = "some targets have no 64-bit atomics, and other memory is ordered";
        }
    }
}

static void choose_regions(Fixer *fixer) {
    if (fixer->pass->options->atomics == ATOMICS_REPRODUCIBLE)
        order_wide_alike(fixer);
    VECTOR_FOR_EACH (item, &fixer->regions.list) {
        Region *region = *item;
        const bool is_possible = target_can_do_all(fixer, region);
        if (is_repeatable(fixer->pass->options->atomics) || !is_possible)
            table_set_pointer(&fixer->chosen, region, region);
        if (!is_possible && region->form == FORM_ORDER_FREE && !splits_into_halves(region->cause)) {
            region->form = FORM_ORDERED;
            region->reason = "the target has no 64-bit atomics";
        }
    }
    for (bool changed = true; changed;) {
        changed = false;
        VECTOR_FOR_EACH (region, &fixer->regions.list)
            changed |= is_chosen(fixer, *region) && spread_choice(fixer, *region);
    }
}

static bool is_counter(const IrValue *access) {
    return access->op == IR_ATOMIC && (access->access.atomic == ATOMIC_ADD || access->access.atomic == ATOMIC_SUB);
}

// One add at one fixed cell, which no thread makes twice.
static bool is_grid_counter(const Region *region) {
    const IrValue *access = region->accesses.items[0];
    int64_t offset;
    return region->accesses.count == 1 && is_counter(access) &&
           ir_is_leaf(split_constant_offset(access->operands[0], &offset)) && !ir_is_in_loop(access);
}

// With a fence, a counter may tell one block that another's stores are done; only real block order serves that.
static bool passes_messages(const IrFunction *kernel) {
    IR_WALK (value, &kernel->body)
        if (value->op == IR_FENCE && value->access.scope != SCOPE_BLOCK)
            return true;
    return false;
}

// The first region of global memory whose order a scan over the grid cannot keep, or NULL.
static const Region *find_unscannable(Fixer *fixer) {
    const Pass *pass = fixer->pass;
    const bool can_scan = target_can(pass->target, CAN_WAIT_FOR_BLOCKS) && !passes_messages(pass->kernel);
    VECTOR_FOR_EACH (region, &fixer->regions.list)
        if (is_chosen(fixer, *region) && is_ordered_in_grid(fixer, *region) &&
            !(can_scan && is_grid_counter(*region) && regions_of(&fixer->regions, (*region)->cause)->count == 1))
            return *region;
    return NULL;
}

// Whether an atomic in ordered memory runs as it is, if the kernel runs in phases.
static bool runs_freely(Fixer *fixer, const IrValue *access) {
    return fixer->pass->options->atomics == ATOMICS_REPRODUCIBLE && commutes_within_round(&fixer->regions, access) &&
           is_ordered_in_grid(fixer, regions_of(&fixer->regions, access)->items[0]);
}

static IrValueList accesses_ordered_in_grid(Fixer *fixer) {
    IrValueList ordered = {0};
    VECTOR_FOR_EACH (access, &fixer->accesses) {
        bool has_order = false;
        VECTOR_FOR_EACH (region, regions_of(&fixer->regions, *access))
            has_order |= is_chosen(fixer, *region) && is_ordered_in_grid(fixer, *region);
        if (has_order && runs_freely(fixer, *access))
            fixer->has_free_atomics = true;
        else if (has_order)
            VECTOR_PUSH(fixer->pass->scratch, &ordered, *access);
    }
    return ordered;
}

// Programs that were written for the deterministic mode know nothing of a settler. That matters if they launch kernels
// themselves, or compile each entry point to Direct3D's bytecode.
static bool may_add_settler(const Pass *pass) {
    return pass->options->atomics == ATOMICS_DETERMINISTIC && !pass->options->has_own_host &&
           !pass->target->direct3d.is_set;
}

// Where each thread makes one access at most, phases give the same order as blocks that run one at a time, and so does
// a scan over the grid.
static void order_blocks(Fixer *fixer) {
    Pass *pass = fixer->pass;
    const IrValueList ordered = accesses_ordered_in_grid(fixer);
    if (!ordered.count)
        return;
    const bool is_once = ordered.count == 1 && !ir_is_in_loop(ordered.items[0]);
    const bool is_free = pass->options->atomics == ATOMICS_REPRODUCIBLE;
    const Region *region = find_unscannable(fixer);
    const char *obstacle = NULL;
    if (is_free || (region && is_once && may_add_settler(pass)))
        fixer->phases = plan_phases(pass, &ordered, !is_free, &obstacle);
    fixer->scans_grid = !region && (!fixer->phases || (is_once && !waits_in_phases(fixer->phases)));
    if (fixer->scans_grid)
        fixer->phases = NULL;
    if (fixer->scans_grid || fixer->phases)
        return;
    pass->kernel->needs.one_block_at_a_time = true;
    report_warning(pass->diagnostics, region->cause->location,
                   "the blocks of '%s' will run one at a time on %s, to keep %s in order: %s", pass->kernel->name,
                   pass->target->name, origin_name(&fixer->regions.origins, region->origin),
                   explain_order(&fixer->regions, region, pass->options->atomics));
    if (obstacle)
        report_note(pass->diagnostics, pass->kernel->location, "the kernel cannot run in rounds, since %s", obstacle);
}

// A form holds only if nothing else reaches its buffer, but for what keeps the same rules.
static bool may_overlap(const Fixer *fixer, const Region *one, const Region *other) {
    if (one->form != FORM_EXACT && !is_repeatable(fixer->pass->options->atomics))
        return true;
    if (!other || one->form != other->form || one->form == FORM_EXACT || one->is_part || other->is_part)
        return false;
    if (one->form == FORM_ORDERED)
        return !fixer->scans_grid &&
               !(fixer->phases && (fixer->has_free_atomics || needs_buffers_apart(fixer->phases)));
    return one->cause->type == other->cause->type && one->cause->access.atomic == other->cause->access.atomic &&
           one->cause->access.atomic != ATOMIC_INCREMENT && one->cause->access.atomic != ATOMIC_DECREMENT &&
           one->cause->access.family == other->cause->access.family;
}

static void keep_buffers_apart(Fixer *fixer) {
    IrFunction *kernel = fixer->pass->kernel;
    Origins *origins = &fixer->regions.origins;
    const uint32_t count = origins->list.count;
    const Region **forms = ARENA_ARRAY(fixer->pass->scratch, const Region *, count);
    bool *is_accessed = ARENA_ARRAY(fixer->pass->scratch, bool, count);
    VECTOR_FOR_EACH (region, &fixer->regions.list)
        forms[(*region)->origin] = is_chosen(fixer, *region) ? *region : NULL;
    VECTOR_FOR_EACH (access, &fixer->accesses)
        VECTOR_FOR_EACH (origin, origins_of(origins, (*access)->operands[0]))
            is_accessed[*origin] = origins->list.items[*origin].kind == ORIGIN_BUFFER;
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t j = i + 1; is_accessed[i] && j < count; j++)
            if (is_accessed[j] && ((forms[i] && !may_overlap(fixer, forms[i], forms[j])) ||
                                   (forms[j] && !may_overlap(fixer, forms[j], forms[i]))))
                VECTOR_PUSH(kernel->module->arena, &kernel->needs.apart,
                            (BufferPair){origins->list.items[i].buffer, origins->list.items[j].buffer});
}

static void explain(Fixer *fixer, const IrValue *atomic, const Region *region, const char *form) {
    Pass *pass = fixer->pass;
    const bool is_asked = is_repeatable(pass->options->atomics);
    report_remark(pass->diagnostics, atomic->location, "%s on %s %s%s", describe_atomic(pass->scratch, atomic),
                  origin_name(&fixer->regions.origins, region->origin), form,
                  is_asked ? "" : arena_format(pass->scratch, "; %s has no CAS of that width", pass->target->name));
}

static bool may_be_local(Fixer *fixer, const IrValue *access) {
    Origins *origins = &fixer->regions.origins;
    VECTOR_FOR_EACH (origin, origins_of(origins, access->operands[0]))
        if (origins->list.items[*origin].space == SPACE_LOCAL)
            return true;
    return false;
}

static void fix_unordered(Fixer *fixer, IrValue *atomic) {
    const Region *exact = region_with(fixer, atomic, FORM_EXACT), *ordered = region_with(fixer, atomic, FORM_ORDERED);
    const bool is_free = fixer->phases && runs_freely(fixer, atomic);
    const Region *order_free = is_free ? ordered : region_with(fixer, atomic, FORM_ORDER_FREE);
    if (exact) {
        explain(fixer, atomic, exact, divert_exact_add(&fixer->exact, atomic, ordered || may_be_local(fixer, atomic)));
    } else if (order_free && !target_can_do(fixer, atomic)) {
        explain(fixer, atomic, order_free, "is order-free, and becomes an atomic on each 32-bit half");
        IrBuilder b = ir_builder_before(fixer->pass->kernel, atomic);
        build_halves(&b, atomic, atomic->operands[0], atomic->operands[1]);
        ir_remove(atomic);
    } else if (order_free) {
        explain(fixer, atomic, order_free,
                is_free ? "is order-free within a round, and the stores to that memory are made between rounds"
                        : "is order-free: any order leaves the same bits");
    }
}

static Way choose_way(Fixer *fixer, Divergence *divergence, const IrValue *access, const Region *region) {
    if (access->op != IR_ATOMIC)
        return access->op == IR_LOAD ? WAY_LOAD : WAY_TURNS;
    if (fixer->scans_grid && is_global(fixer, region))
        return WAY_SCAN_GRID;
    if (atomic_commutes(access) && !result_is_used(&fixer->regions, access) && target_can_do(fixer, access))
        return WAY_TOGETHER;
    return is_counter(access) && is_uniform(divergence, access->operands[0]) ? WAY_SCAN : WAY_TURNS;
}

static const char *describe_way(Fixer *fixer, const IrValue *atomic, Way way) {
    if (way == WAY_PHASED)
        return describe_service(fixer->phases, atomic);
    if (way == WAY_SCAN_GRID)
        return arena_format(
            fixer->pass->scratch,
            "it becomes a scan over the block and the grid, with %u bytes of scratch memory for each block",
            block_tree_bytes(atomic->type));
    if (way == WAY_SCAN)
        return "it becomes a scan over the block";
    if (way == WAY_TOGETHER)
        return "the block does it at once, between barriers";
    return target_can(fixer->pass->target, CAN_SHUFFLE) ? "warps take turns, and lanes that collide"
                                                        : "threads take turns";
}

static void plan_ordered(Fixer *fixer, Divergence *divergence, const IrValue *access) {
    const Region *region = region_with(fixer, access, FORM_ORDERED);
    const bool is_cut = fixer->phases && is_phased(fixer->phases, access);
    if (!is_cut && (!region || (fixer->phases && runs_freely(fixer, access))))
        return;
    const Way way = SIDE(&fixer->ways, Way, access) =
        is_cut ? WAY_PHASED : choose_way(fixer, divergence, access, region);
    if (access->op != IR_ATOMIC)
        return;
    explain(fixer, access, region,
            arena_format(fixer->pass->scratch, "is ordered, since %s: %s", region->reason,
                         describe_way(fixer, access, way)));
}

static bool has_way(void *data, const IrValue *instruction) {
    return SIDE(&((Fixer *)data)->ways, Way, instruction) != WAY_NONE;
}

static void find_active_lanes(const Fixer *fixer, IrValue *mask, IrValue *active) {
    IrBuilder b = ir_builder_before(fixer->pass->kernel, mask);
    ir_replace(mask, build_ballot(&b, active));
}

// Which lanes the hardware keeps together may vary, and with it what their leader takes from an ordered atomic.
static void plan_active_masks(Fixer *fixer) {
    bool has_order = false;
    IR_WALK (value, &fixer->pass->kernel->body)
        has_order |= ir_is_access(value) && has_way(fixer, value);
    IR_WALK (value, &fixer->pass->kernel->body)
        if (has_order && value->op == IR_ACTIVE_MASK)
            SIDE(&fixer->ways, Way, value) = WAY_LANES;
}

static void fix_site(Fixer *fixer, const LockStepSite *site) {
    IrValue *instruction = site->instruction;
    const Way way = SIDE(&fixer->ways, Way, instruction);
    ir_update_operands(instruction);
    switch (way) {
    case WAY_ROUND: round_at(&fixer->exact, instruction, site->active); break;
    case WAY_LOAD: order_load(fixer->pass, instruction, site->active); break;
    case WAY_TOGETHER: order_together(fixer->pass, instruction, site->active); break;
    case WAY_TURNS: order_by_turns(fixer->pass, instruction, site->active); break;
    case WAY_LANES: find_active_lanes(fixer, instruction, site->active); break;
    case WAY_PHASED: cut_at(fixer->phases, instruction, site->active); break;
    default: order_by_scan(fixer->pass, instruction, site->active, way == WAY_SCAN_GRID);
    }
}

// Threads that stop on their own need no lock step.
static LockStepSites find_sites(Fixer *fixer, Divergence *divergence) {
    Pass *pass = fixer->pass;
    if (fixer->phases && !stops_by_block(fixer->phases)) {
        IrBuilder b = ir_builder_at_end(pass->kernel, &pass->kernel->body);
        LockStepSites sites = {0};
        IR_WALK (value, &pass->kernel->body)
            if (has_way(fixer, value))
                VECTOR_PUSH(pass->scratch, &sites, (LockStepSite){value, ir_bool(&b, true)});
        return sites;
    }
    if (is_repeatable(pass->options->atomics) && !pass->kernel->runs_in_rounds)
        check_waits_in_lock_step(pass, divergence, has_way, fixer);
    // A block that skipped a scan over the grid would keep all later blocks waiting.
    if (fixer->scans_grid)
        *divergence = find_divergence(pass->scratch, pass->kernel, true);
    return lock_step(pass, divergence, has_way, fixer);
}

// Only dead code names an unused result, and that must not keep the atomic from moving or going.
static void forget_unused_results(Fixer *fixer) {
    IrBuilder b = ir_builder_at_end(fixer->pass->kernel, &fixer->pass->kernel->body);
    IR_WALK (value, &fixer->pass->kernel->body) {
        if (ir_is_access(value)) {
            VECTOR_PUSH(fixer->pass->scratch, &fixer->accesses, value);
            value->access.needs_order = false;
        }
        for (uint32_t i = 0; i < value->operand_count; i++)
            if (value->operands[i]->op == IR_ATOMIC && !result_is_used(&fixer->regions, value->operands[i]))
                value->operands[i] = ir_constant(&b, value->operands[i]->type, 0);
    }
}

bool may_need_forms(const Pass *pass) {
    IR_WALK (value, &pass->kernel->body)
        if (value->op == IR_ATOMIC && !pass->kernel->is_finisher &&
            (is_repeatable(pass->options->atomics) ||
             (ir_width(value->type) == 64 && !target_has_atomic(pass->target, SPACE_GENERIC, ATOMIC_CAS, IR_I64))))
            return true;
    return false;
}

bool fix_order(Pass *pass) {
    if (!may_need_forms(pass))
        return false;
    Fixer fixer = {.pass = pass,
                   .regions = find_regions_for_mode(pass->scratch, pass->kernel, pass->options->atomics),
                   .ways = SIDE_TABLE(pass->scratch, Way),
                   .chosen = {.arena = pass->scratch}};
    forget_unused_results(&fixer);
    choose_regions(&fixer);
    order_blocks(&fixer);
    if (fixer.phases)
        begin_phases(fixer.phases);
    keep_buffers_apart(&fixer);
    guard_fields(pass, &fixer.regions, &fixer.accesses);

    fixer.exact = begin_exact_form(pass, &fixer.regions);
    VECTOR_FOR_EACH (access, &fixer.accesses)
        if ((*access)->op == IR_ATOMIC)
            fix_unordered(&fixer, *access);

    Divergence divergence = find_divergence(pass->scratch, pass->kernel, false);
    IR_WALK (value, &pass->kernel->body)
        if (ir_is_access(value))
            plan_ordered(&fixer, &divergence, value);
        else if (ir_is_barrier(value->op) && rounds_at(&fixer.exact, value))
            SIDE(&fixer.ways, Way, value) = WAY_ROUND;
    if (pass->options->atomics == ATOMICS_REPRODUCIBLE)
        plan_active_masks(&fixer);
    const LockStepSites sites = find_sites(&fixer, &divergence);
    VECTOR_FOR_EACH (site, &sites)
        fix_site(&fixer, site);
    end_exact_form(&fixer.exact);
    if (fixer.phases)
        end_phases(fixer.phases);
    return true;
}
