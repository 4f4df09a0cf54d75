// Makes a kernel that has been cut run one round in each dispatch.
//
//     body        place = first round ? 0 : status
//                 scope { leave if the thread has ended; body, from its place to its next stop }
//                 status = place and request; scan the terms of each counter; note that the wave goes on
#include "passes/determinism/block_scan.h"
#include "passes/phases/keep.h"
#include "passes/phases/requests.h"
#include "passes/threads/resumable.h"
#include "passes/threads/threads.h"

typedef struct {
    Phases *phases;
    IrFunction *kernel;
    const Wave *wave;
    IrValue *scope, *thread, *has_ended;
    IrVariable place, kind, term;
} Round;

// Scratch memory that is for each block of a dispatch now has to last for the wave.
static void number_blocks_by_wave(Round *r, IrBuilder *start) {
    IrValue *block = block_in_wave(start, r->wave), *blocks = phase_field(start, r->wave, PHASE_BLOCKS);
    IR_WALK (value, ir_block(r->scope, 0))
        for (uint32_t i = 0; i < value->operand_count; i++) {
            const IrValue *leaf = value->operands[i];
            if (leaf->op == IR_BUILTIN && leaf->builtin.which == BUILTIN_DISPATCH_INDEX)
                value->operands[i] = leaf->builtin.axis ? ir_i32(start, 0) : block;
            else if (leaf->op == IR_BUILTIN && leaf->builtin.which == BUILTIN_DISPATCH_SIZE)
                value->operands[i] = leaf->builtin.axis ? ir_i32(start, 1) : blocks;
        }
}

// A block that posts terms sets its total again after a barrier.
static void clear_totals(Round *r, IrBuilder *b) {
    IrValue *branch = ir_begin_if(b, ir_immediate(b, IR_EQ, thread_index(b), 0));
    for (uint32_t i = 0; i < r->phases->counter_count; i++)
        ir_store(b, block_sum(b, r->wave, i, BLOCK_TOTAL), ir_i64(b, 0));
    ir_end(b, branch);
}

static void read_status(Round *r, IrBuilder *b) {
    r->thread = thread_in_wave(b, r->wave);
    r->place = variable_with(b, ir_i32(b, 0), "place");
    r->kind = variable_with(b, ir_i32(b, 0), "request");
    r->term = variable_with(b, ir_i64(b, 0), "term");
    IrValue *resumes = ir_immediate(b, IR_NE, phase_field(b, r->wave, PHASE_STEP), STEP_START);
    clear_totals(r, b);
    IrValue *branch = ir_begin_if(b, resumes);
    ir_set(b, r->place,
           ir_immediate(b, IR_AND, load_from_planes(b, r->wave, PLANE_STATUS, r->thread, IR_I32), STATUS_PLACE_MASK));
    ir_end(b, branch);
    r->has_ended = ir_binary(b, IR_AND, resumes, ir_immediate(b, IR_EQ, ir_get(b, r->place), 0));
}

// Threads that stop on their own all meet at the end of the round. A block that stops as one gets there only by a stop,
// since its own barriers must not wait for threads that have returned.
static void leave(Round *r, IrBuilder *b) {
    if (r->phases->by_block)
        ir_return(b, NULL);
    else
        ir_break(b, r->scope);
}

static void end_threads(Round *r) {
    IR_WALK (value, ir_block(r->scope, 0)) {
        if (value->op != IR_RETURN)
            continue;
        IrBuilder b = ir_builder_before(r->kernel, value);
        store_in_planes(&b, r->wave, PLANE_STATUS, r->thread, ir_i32(&b, 0));
        leave(r, &b);
        ir_remove(value);
    }
    IrBuilder b = ir_builder_before(r->kernel, ir_block(r->scope, 0)->first);
    IrValue *branch = ir_begin_if(&b, r->has_ended);
    leave(r, &b);
    ir_end(&b, branch);
}

static void suspend_at(Round *r, Resumable *resumable, IrValue *stop) {
    IrBuilder b = ir_builder_before(r->kernel, stop);
    ir_update_operands(stop);
    ir_set(&b, r->kind, stop->operands[0]);
    ir_set(&b, r->term, stop->operands[1]);
    IrValue *point = build_resume_point(resumable, &b);
    ir_remove(stop);
    b.before = point;
    IrValue *always = ir_begin_if(&b, ir_bool(&b, true));
    build_suspension(resumable, &b, point);
    ir_end(&b, always);
}

static void scan_counter(Round *r, IrBuilder *b, uint32_t counter) {
    const RequestKind *kind = kind_numbered(r->phases, counter + 1);
    IrValue *posts = ir_immediate(b, IR_EQ, ir_get(b, r->kind), counter + 1);
    IrValue *any = ir_begin_if(b, ir_immediate(b, IR_NE, build_barrier_count(b, posts), 0));
    IrValue *term = kind->op == ATOMIC_INCREMENT ? ir_constant(b, kind->type, 1)
                    : kind->is_constant[0]       ? ir_constant(b, kind->type, kind->constants[0])
                                                 : ir_resize(b, kind->type, ir_get(b, r->term));
    IrValue *sum = build_block_scan(b, r->phases->pass->target, term, posts);
    if (kind->wants_reply) {
        IrValue *branch = ir_begin_if(b, posts);
        store_in_planes(b, r->wave, PLANE_REPLY, r->thread, ir_binary(b, IR_SUB, sum, term));
        ir_end(b, branch);
    }
    IrValue *is_last =
        ir_begin_if(b, ir_binary(b, IR_EQ, ir_immediate(b, IR_ADD, thread_index(b), 1), thread_count(b)));
    ir_store(b, block_sum(b, r->wave, counter, BLOCK_TOTAL), ir_resize(b, IR_I64, sum));
    ir_store(b, counter_field(b, r->wave, counter, COUNTER_ROUND), phase_field(b, r->wave, PHASE_ROUND));
    ir_end(b, is_last);
    ir_end(b, any);
}

static void end_round(Round *r, IrBuilder *b) {
    IrValue *place = ir_get(b, r->place), *has_stopped = ir_immediate(b, IR_NE, place, 0);
    IrValue *branch = ir_begin_if(b, has_stopped);
    IrValue *request = ir_immediate(b, IR_SHL, ir_get(b, r->kind), STATUS_KIND_SHIFT);
    store_in_planes(b, r->wave, PLANE_STATUS, r->thread, ir_binary(b, IR_OR, place, request));
    ir_end(b, branch);
    IrValue *any = ir_begin_if(b, r->phases->by_block ? ir_bool(b, true)
                                                      : ir_immediate(b, IR_NE, build_barrier_count(b, has_stopped), 0));
    branch = ir_begin_if(b, ir_immediate(b, IR_EQ, thread_index(b), 0));
    ir_store(b, control_field(b, r->wave, CONTROL_LAST_STOP), phase_field(b, r->wave, PHASE_ROUND));
    ir_end(b, branch);
    for (uint32_t i = 0; i < r->phases->counter_count; i++)
        scan_counter(r, b, i);
    ir_end(b, any);
    ir_return(b, NULL);
}

// So that only what is needed seems live at a stop.
static void clear_up(Pass *pass) {
    ir_update_function(pass->kernel);
    promote_variables(pass);
    ir_update_function(pass->kernel);
    remove_dead_code(pass);
}

void end_phases(Phases *phases) {
    Pass *pass = phases->pass;
    IrFunction *kernel = pass->kernel;
    if (!phases->settler)
        return;
    phases->settler->finisher = kernel->finisher;
    kernel->finisher = phases->settler;
    clear_up(pass);

    IrValue *first = kernel->body.first;
    IrBuilder start = ir_builder_before(kernel, first);
    start.location = kernel->location;
    Round r = {phases, kernel, &phases->wave, .scope = ir_begin_scope(&start)};
    ir_move_tail(first, ir_block(r.scope, 0), NULL);
    start = ir_builder_before(kernel, r.scope);
    number_blocks_by_wave(&r, &start);
    read_status(&r, &start);
    IrBuilder end = ir_builder_at_end(kernel, &kernel->body);
    const Homes homes = keep_across_stops(phases, r.scope, r.place);
    end_threads(&r);
    end_round(&r, &end);

    Resumable resumable = begin_resumable(pass, r.scope, r.place);
    VECTOR_FOR_EACH (stop, &phases->stops)
        suspend_at(&r, &resumable, *stop);
    end_resumable(&resumable);
    confine_homes(kernel, &homes);
}
