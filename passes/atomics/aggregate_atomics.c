// Makes one atomic of those that the lanes of a warp make together on one cell.
//
//     atomic fadd p, x        peers = the lanes with this p
//                             if (any lane has peers) x = sum over peers
//                             if (no peer is below) atomic fadd p, x
//
// Where warps are subgroups, this stands in `if (native warps)`, and other devices get the atomic as it was.
#include "passes/analysis/fold.h"
#include "passes/analysis/liveness.h"
#include "passes/atomics/atomic_forms.h"
#include "passes/atomics/peers.h"
#include "passes/atomics/regions.h"
#include "passes/passes.h"
#include "passes/threads/warp.h"

// A search for peers is some 50 instructions, which must not swamp a kernel with many atomics.
enum { MOST_SEARCHES = 16, SITES_IN_REACH = 8 };

typedef enum {
    ALONE,
    WHOLE_WARP, // one atomic for a warp whose lanes are all here, with one address
    PEERS,      // one for each set of peers
} Grouping;

typedef struct Site {
    IrValue *atomic, *key;
    Grouping grouping;
    bool is_used;
    bool is_watched;             // a lane could tell that another made its atomic, if the two did not wait
    const struct Site *finder;   // an earlier site that has the same peers, or NULL
    IrVariable lanes, mask, any; // the Peers, if this site finds them
} Site;

typedef VECTOR(Site *) SiteList;

// Gives the old value in the lanes that lead.
static IrValue *apply_in_leaders(IrBuilder *b, const Site *site, IrValue *lanes, IrValue *leads, IrValue *term) {
    const IrValue *atomic = site->atomic;
    const IrVariable old = variable_with(b, ir_constant(b, atomic->type, 0), "first");
    if (site->is_watched)
        ir_warp_sync(b, lanes)->is_for_atomics = true;
    IrValue *branch = ir_begin_if(b, leads);
    IrValue *applied = ir_atomic(b, atomic->access.atomic, atomic->operands[0], term);
    applied->access = atomic->access;
    if (site->is_used)
        ir_set(b, old, applied);
    ir_end(b, branch);
    if (site->is_watched)
        ir_warp_sync(b, lanes)->is_for_atomics = true;
    return ir_get(b, old);
}

// Real shared addresses that differ do so in their low words.
static IrValue *lanes_with_first_key(const Pass *pass, IrBuilder *b, IrValue *lanes, const Site *site) {
    IrValue *key = key_as_integer(b, site->key);
    if (site->atomic->operands[0]->space == SPACE_SHARED && target_can(pass->target, CAN_POINT))
        key = ir_low_word(b, key);
    return ir_ballot(b, lanes, ir_binary(b, IR_EQ, key, shuffle_integer(b, lanes, key, lowest_lane(b, lanes))));
}

static IrValue *combine_whole_warp(const Pass *pass, IrBuilder *b, const Site *site) {
    const IrValue *atomic = site->atomic;
    IrValue *lanes = ir_active_mask(b), *lane = own_lane(b);
    IrValue *agreeing = is_always_same(site->key) ? lanes : lanes_with_first_key(pass, b, lanes, site);
    IrValue *is_whole = ir_immediate(b, IR_EQ, agreeing, UINT32_MAX);
    const IrVariable term = variable_with(b, atomic->operands[1], "term");
    IrValue *branch = ir_begin_if(b, is_whole), *bits = ir_reinterpret(b, cell_type(atomic), atomic->operands[1]);
    for (uint32_t distance = WARP_SIZE / 2; distance; distance /= 2)
        bits = build_combination(b, atomic, bits, build_shuffle(b, bits, ir_immediate(b, IR_XOR, lane, distance)));
    ir_set(b, term, ir_reinterpret(b, atomic->type, bits));
    ir_end(b, branch);
    IrValue *leads = ir_binary(b, IR_OR, ir_not(b, is_whole), ir_immediate(b, IR_EQ, lane, 0));
    return apply_in_leaders(b, site, lanes, leads, ir_get(b, term));
}

static Peers peers_at(const Pass *pass, IrBuilder *b, const Site *site) {
    const Site *finder = site->finder;
    if (finder)
        return (Peers){ir_get(b, finder->lanes), ir_get(b, finder->mask), ir_get(b, finder->any)};
    const Peers peers = find_peers(pass, b, site->key);
    ir_set(b, site->lanes, peers.lanes);
    ir_set(b, site->mask, peers.mask);
    ir_set(b, site->any, peers.any);
    return peers;
}

// A result is only used where all lanes add the same step, so each can work its own out from its leader's.
static IrValue *combine_peers(IrBuilder *b, const Site *site, const Peers *peers) {
    const IrValue *atomic = site->atomic;
    const IrVariable term = variable_with(b, atomic->operands[1], "term"),
                     rank = variable_with(b, ir_i32(b, 0), "rank");
    IrValue *branch = ir_begin_if(b, peers->any);
    ir_set(b, term, combine_terms(b, peers, atomic));
    ir_set(b, rank, rank_among(b, peers));
    ir_end(b, branch);
    IrValue *leads = ir_immediate(b, IR_EQ, ir_get(b, rank), 0);
    const IrVariable old = variable_with(b, apply_in_leaders(b, site, peers->lanes, leads, ir_get(b, term)), "old");
    if (site->is_used) {
        branch = ir_begin_if(b, peers->any);
        IrValue *first = ir_shuffle(b, peers->lanes, ir_get(b, old), lowest_lane(b, peers->mask));
        ir_set(b, old, ir_binary(b, IR_ADD, first, ir_binary(b, IR_MUL, ir_get(b, rank), atomic->operands[1])));
        ir_end(b, branch);
    }
    return ir_get(b, old);
}

static IrValue *combine(const Pass *pass, IrBuilder *b, const Site *site) {
    if (site->grouping == WHOLE_WARP)
        return combine_whole_warp(pass, b, site);
    const Peers peers = peers_at(pass, b, site);
    return combine_peers(b, site, &peers);
}

static void explain(Pass *pass, const Site *site) {
    const bool is_uniform = is_always_same(site->key);
    const char *form = site->grouping == WHOLE_WARP
                           ? is_uniform ? "whole warp: its address is uniform" : "whole warp that has one address"
                       : is_uniform ? "warp: its address is uniform"
                                    : "cell that lanes of a warp share";
    report_remark(pass->diagnostics, site->atomic->location, "%s becomes one for each %s%s",
                  describe_atomic(pass->scratch, site->atomic), form,
                  target_can(pass->target, CAN_SUBGROUP) ? ", where subgroups hold whole warps" : "");
}

static void rewrite(Pass *pass, Site *site) {
    IrValue *atomic = site->atomic;
    ir_update_operands(atomic);
    site->key = ir_resolve(site->key);
    explain(pass, site);
    IrBuilder b = ir_builder_before(pass->kernel, atomic);
    site->lanes = variable_with(&b, ir_i32(&b, 0), "lanes");
    site->mask = variable_with(&b, ir_i32(&b, 0), "peers");
    site->any = variable_with(&b, ir_bool(&b, false), "has_peers");
    if (!target_can(pass->target, CAN_SUBGROUP)) {
        // Copies of the bins would gain a counter nothing more.
        atomic->access.is_explained = site->grouping == PEERS && atomic->operands[0]->space == SPACE_SHARED;
        ir_replace(atomic, combine(pass, &b, site));
        return;
    }
    const IrVariable old = variable_with(&b, ir_constant(&b, atomic->type, 0), "old");
    IrValue *choice = begin_if_native_warps(&b);
    atomic->access.is_explained = true;
    ir_set(&b, old, combine(pass, &b, site));
    ir_begin_else(&b, choice);
    IrValue *plain = build_like(&b, atomic, atomic->access.atomic, atomic->operands[0], atomic->operands[1]);
    plain->access.is_explained = false;
    if (site->is_used)
        ir_set(&b, old, plain);
    ir_end(&b, choice);
    ir_replace(atomic, ir_get(&b, old));
}

// Adding 0 is how a thread waits for another, and lanes that wait are best left free of each other.
static bool counts(const IrValue *atomic) {
    return atomic->access.atomic == ATOMIC_ADD && atomic->type == IR_I32 && ir_is_constant(atomic->operands[1]) &&
           atomic->operands[1]->bits;
}

// Whether a sum has the x of a builtin among its terms, as it is or scaled by a value that all threads share.
static bool has_term(const IrValue *sum, IrBuiltin which, unsigned depth) {
    if (sum->op == IR_BUILTIN)
        return sum->builtin.which == which && sum->builtin.axis == 0;
    const bool scales = (sum->op == IR_MUL || sum->op == IR_SHL) && is_always_same(sum->operands[1]);
    const bool adds = sum->op == IR_ADD || sum->op == IR_SUB || sum->op == IR_OFFSET;
    const unsigned terms = adds ? 2 : scales || sum->op == IR_SIGN_EXTEND || sum->op == IR_ZERO_EXTEND;
    for (unsigned i = 0; depth && i < terms; i++)
        if (has_term(sum->operands[i], which, depth - 1))
            return true;
    return false;
}

// Each thread or each block has cells of its own, or nearly so. None of them can then keep the whole grid waiting.
static bool is_spread_out(const IrValue *pointer) {
    enum { DEPTH = 12 };
    return has_term(pointer, BUILTIN_THREAD_INDEX, DEPTH) || has_term(pointer, BUILTIN_BLOCK_INDEX, DEPTH);
}

static Grouping choose_grouping(const Pass *pass, const Site *site) {
    const IrValue *atomic = site->atomic;
    const IrSpace space = atomic->operands[0]->space;
    const IrAtomicOp op = atomic->access.atomic;
    if (atomic->access.is_explained || (space != SPACE_SHARED && space != SPACE_GLOBAL))
        return ALONE;
    const bool is_slow = atomic_is_slow(pass->target, space, atomic), is_uniform = is_always_same(site->key);
    const bool is_free = !is_repeatable(pass->options->atomics);
    if (is_slow && is_uniform && counts(atomic))
        return PEERS;
    if (site->is_used ? !(counts(atomic) && is_free) : !(atomic_commutes(atomic) || (op == ATOMIC_FADD && is_free)))
        return ALONE;
    // Assemblers and drivers combine fast 32-bit integer atomics at a uniform address by themselves.
    if (is_uniform)
        return !is_slow && atomic->type == IR_I32 ? ALONE : space == SPACE_SHARED ? WHOLE_WARP : PEERS;
    // The atomics on one global cell run one after another. Shared memory is too quick for a search to pay, unless it
    // is as short as a comparison and saves rounds of a loop.
    if (space == SPACE_SHARED)
        return is_slow && !has_fast_form(pass->target, atomic) && !site->is_used ? WHOLE_WARP : ALONE;
    return is_spread_out(atomic->operands[0]) || op == ATOMIC_FMIN || op == ATOMIC_FMAX ? ALONE : PEERS;
}

// Whether the kernel can order one access to a space after another thread's, other than at a barrier.
static bool has_signals(Regions *regions, const IrFunction *kernel, IrSpace space) {
    const IrValue *first = NULL;
    IR_WALK (value, &kernel->body) {
        if (value->op == IR_FENCE)
            return true;
        if (!ir_is_access(value) || (value->operands[0]->space != space && value->operands[0]->space != SPACE_GENERIC))
            continue;
        if (value->access.is_volatile)
            return true;
        if (value->op != IR_ATOMIC)
            continue;
        first = first ? first : value;
        if (value->access.atomic != first->access.atomic || result_is_used(regions, value))
            return true;
    }
    return false;
}

// Whether the lanes that come to one site together go straight on to the other, with the same key.
static bool has_same_peers(const Site *earlier, const Site *site) {
    if (earlier->grouping != PEERS || earlier->key != site->key || earlier->atomic->block != site->atomic->block)
        return false;
    for (const IrValue *value = earlier->atomic; value != site->atomic; value = value->next)
        if (ir_is_construct(value) || ir_op_has(value->op, TRAIT_SYNCHRONISES))
            return false;
    return true;
}

static const Site *find_finder(const SiteList *earlier, const Site *site) {
    for (uint32_t i = earlier->count; i && earlier->count - i < SITES_IN_REACH; i--) {
        const Site *other = earlier->items[i - 1];
        if (has_same_peers(other, site))
            return other->finder ? other->finder : other;
    }
    return NULL;
}

static SiteList find_sites(Pass *pass) {
    Regions regions = find_regions(pass->scratch, pass->kernel);
    SideTable uses = count_uses(pass->scratch, pass->kernel);
    const bool shared_signals = has_signals(&regions, pass->kernel, SPACE_SHARED);
    const bool global_signals = has_signals(&regions, pass->kernel, SPACE_GLOBAL);
    SiteList sites = {0};
    unsigned searches = 0;
    IR_WALK (value, &pass->kernel->body) {
        if (value->op != IR_ATOMIC)
            continue;
        Site *site = ARENA_ARRAY(pass->scratch, Site, 1);
        *site = (Site){.atomic = value, .key = cell_key(value->operands[0]), .is_used = SIDE(&uses, uint32_t, value)};
        site->grouping = choose_grouping(pass, site);
        site->finder = site->grouping == PEERS ? find_finder(&sites, site) : NULL;
        if (site->grouping == PEERS && !site->finder && !is_always_same(site->key) && ++searches > MOST_SEARCHES)
            site->grouping = value->access.atomic == ATOMIC_FADD ? WHOLE_WARP : ALONE;
        site->is_watched = (value->operands[0]->space == SPACE_SHARED ? shared_signals : global_signals) ||
                           is_ordered(&regions, value);
        if (site->grouping != ALONE)
            VECTOR_PUSH(pass->scratch, &sites, site);
    }
    return sites;
}

static bool aggregate_all(Pass *pass) {
    const bool has_warps = target_can(pass->target, CAN_CONVERGE) && target_can(pass->target, CAN_SHUFFLE);
    if (!wants_fast_atomics(pass) || !(has_warps || target_can(pass->target, CAN_SUBGROUP)))
        return false;
    const SiteList sites = find_sites(pass);
    VECTOR_FOR_EACH (site, &sites)
        rewrite(pass, *site);
    return sites.count;
}

static bool has_lock_loops(const Target *target) {
    return atomic_set_has(target->slow_shared_atomics, ATOMIC_ADD, IR_I32);
}

// Where every shared atomic takes a lock, combining comes before replicate_bins, so that an atomic may get both forms.
// Elsewhere it only serves those that get no copies.
bool aggregate_locks(Pass *pass) { return has_lock_loops(pass->target) && aggregate_all(pass); }
bool aggregate_atomics(Pass *pass) { return !has_lock_loops(pass->target) && aggregate_all(pass); }
