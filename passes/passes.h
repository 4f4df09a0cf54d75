// Every pass. Each works on one kernel and returns whether it changed anything; passes/pipeline.c has their order.
//
// A pass may leave users of a value that it has replaced: the pipeline updates all operands after each.
#ifndef KC_PASSES_PASSES_H
#define KC_PASSES_PASSES_H

#include "ir/builder.h"
#include "ir/side_table.h"
#include "passes/pipeline.h"

typedef struct {
    IrFunction *kernel;
    const Target *target;
    const PassOptions *options;
    Diagnostics *diagnostics; // an error ends the kernel's compilation after the pass
    Arena *scratch;           // freed after the pass
} Pass;

// Limits on a kernel after inlining. Unrolling stops short of the first.
enum { INSTRUCTION_LIMIT = 1000000, CALL_DEPTH_LIMIT = 256, CONSTRUCT_DEPTH_LIMIT = 8192 };

// The first pass, over a whole module: it leaves kernels alone in it. False after an error.
bool inline_calls(IrModule *module, Diagnostics *diagnostics);

// The last, on what the finished kernels need together.
void check_module_limits(const IrModule *module, const Target *target, Diagnostics *diagnostics);

// What the source means, fixed before anything is optimised.
bool promote_variables(Pass *pass);
bool warn_of_scopes(Pass *pass);
bool keep_vectors_whole(Pass *pass);
bool settle_rotates(Pass *pass);
bool schedule_waits_before_order(Pass *pass);
bool schedule_waits_reproducibly(Pass *pass);
bool recognise_idioms(Pass *pass);
bool fix_order(Pass *pass);
bool restore_looks(Pass *pass);
bool may_need_forms(const Pass *pass); // no pass: whether fix_order has anything to look at

// Optimisation, alike for all targets.
bool simplify(Pass *pass);
bool remove_dead_code(Pass *pass);
bool settle_constants(Pass *pass);
bool share_branches(Pass *pass);
bool keep_waits_rolled(Pass *pass);
bool unroll_loops(Pass *pass);
bool recognise_rotates(Pass *pass);
bool explain_near_misses(Pass *pass);
bool explain_portability(Pass *pass);

// Optimisation of loops and memory, once no pass needs to see them as the source has them.
bool split_addresses(Pass *pass);
bool hoist_invariants(Pass *pass);
bool unswitch_loops(Pass *pass);
bool use_reciprocals(Pass *pass);
bool hoist_remaining_invariants(Pass *pass);
bool promote_cells(Pass *pass);
bool version_loops(Pass *pass);
bool forward_memory(Pass *pass);
bool read_in_place(Pass *pass);
bool share_constants(Pass *pass);
bool raise_loads(Pass *pass);
bool unroll_larger_loops(Pass *pass);
bool unroll_partly(Pass *pass);
bool step_pointers(Pass *pass);

// Lowering for a target.
bool infer_spaces(Pass *pass);
bool drop_printing(Pass *pass);
bool widen_formats(Pass *pass);
bool synchronise_volatile(Pass *pass);
bool instrument(Pass *pass);
bool schedule_waits(Pass *pass);
bool recognise_cas_loops(Pass *pass);
bool approximate_floats(Pass *pass);
bool drop_scaling(Pass *pass);
bool contract_floats(Pass *pass);
bool aggregate_locks(Pass *pass);
bool replicate_bins(Pass *pass);
bool aggregate_atomics(Pass *pass);
bool use_fast_atomics(Pass *pass);
bool wants_fast_atomics(const Pass *pass); // no pass: whether the mode allows those forms, and the kernel has atomics
bool lower_sums(Pass *pass);
bool lower_atomics(Pass *pass);
bool expand_warp_operations(Pass *pass);
bool repair_barriers(Pass *pass);
bool lower_warp_operations(Pass *pass);
bool use_subgroups(Pass *pass); // runs lower_warp_operations, once for each kind of device
bool batch_loads(Pass *pass);
bool lower_rotates(Pass *pass);
bool lower_grid(Pass *pass);
bool fuse_divisions(Pass *pass);
bool split_divisions(Pass *pass);
bool guard_arithmetic(Pass *pass);
bool guards_division(const Pass *pass); // no pass: whether x / 0 and x % 0 are sure to be what ir/ops.def says
bool mark_votes(Pass *pass);
bool form_gangs(Pass *pass);
bool expand_held_atomics(Pass *pass);
bool flush_subnormals(Pass *pass);
bool freshen_guesses(Pass *pass);
bool mark_restricted(Pass *pass);
bool add_yields(Pass *pass);
bool spill_across_stops(Pass *pass);
bool warn_of_doubles(Pass *pass);
bool check_limits(Pass *pass);

// Lowering for SPIR-V and HLSL, to the form of ir/cells.h.
bool merge_accesses(Pass *pass);
bool lower_pointers(Pass *pass);
bool lower_accesses(Pass *pass);
bool lower_parameters(Pass *pass);
bool move_doubles_as_bits(Pass *pass);
bool widen_integers(Pass *pass);
bool expand_wide_operations(Pass *pass);
bool split_integers(Pass *pass);
bool fit_stray_flags(Pass *pass);
bool separate_signs(Pass *pass);
bool exchange_racing_stores(Pass *pass);
bool check_direct3d(Pass *pass);
bool pin_local_cells(Pass *pass);
bool group_accesses(Pass *pass);
bool round_floats(Pass *pass);
bool hide_negations(Pass *pass);
bool hide_narrow_loads(Pass *pass);
bool lower_arithmetic(Pass *pass);
bool hide_special_values(Pass *pass);
// Afterwards there is no scope, and a break either leaves the innermost loop around it or is the last instruction of a
// block of its own if. Returns stay where they are. It adds only ifs, results, selects and logic on bools, makes no
// uniform control flow divergent, and needs no pass after it.
bool lower_breaks(Pass *pass);

// No pass: runs one on another function than the kernel, such as a gang form. False if that is invalid afterwards.
bool run_pass_on(const Pass *pass, IrFunction *function, bool (*run)(Pass *), const char *name, bool then_tidy);

// No pass: takes a routine that a pass has built for a shader through the passes that it needs. It then has only 32-bit
// integers, on any target. One that is not called, but copied into the kernel, is spelled along with that.
void lower_routine(const Pass *pass, IrFunction *routine, bool is_called);

#endif
