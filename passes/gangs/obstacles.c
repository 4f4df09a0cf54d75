// Finds what keeps a kernel from running in gangs.
//
// A gang runs from one barrier to the next while the block's other gangs stand still, as do its own lanes that took
// another branch. So a loop that waits for any of those threads would never end.
#include "passes/analysis/waits.h"
#include "passes/gangs/gangs.h"

// Beyond this, the back end would take seconds.
enum { MOST_INSTRUCTIONS = 8000 };

const char too_long_to_compile[] = "its vector code would take too long to compile";

Obstacle find_gang_obstacle(Arena *arena, const IrFunction *kernel) {
    static const char may_wait[] = "this loop may wait for another thread";
    uint32_t size = 0;
    IR_WALK (value, &kernel->body) {
        if (value->op == IR_PRINT)
            return (Obstacle){"that keeps the lines of each thread's printf together", value->location};
        // find_waits does not look at the reads of kc's own forms. A loop with a name only retries an update.
        const bool is_own_poll = value->op == IR_LOAD && value->access.is_volatile && value->access.is_explained;
        const IrValue *loop = is_own_poll ? ir_innermost_loop(value) : NULL;
        if (loop && !loop->name)
            return (Obstacle){may_wait, loop->location};
        size += ir_is_construct(value) || ir_is_access(value) ? 4 : 1;
    }
    if (size > MOST_INSTRUCTIONS)
        return (Obstacle){too_long_to_compile, kernel->location};
    const Waits waits = find_waits(arena, kernel);
    if (waits.list.count)
        return (Obstacle){may_wait, waits.list.items[0].loop->location};
    if (waits.steering.count)
        return (Obstacle){"a loop depends on what other threads write here", waits.steering.items[0]->location};
    const IrValue *loop = find_possible_wait(arena, kernel);
    if (loop)
        return (Obstacle){may_wait, loop->location};
    return (Obstacle){kernel->runs_in_rounds ? "its threads wait for each other" : NULL, kernel->location};
}

// Whether a mask names only lanes where a condition is true.
static bool is_within(const IrValue *mask, const IrValue *condition, unsigned depth) {
    if (mask->op == IR_AND && depth)
        return is_within(mask->operands[0], condition, depth - 1) || is_within(mask->operands[1], condition, depth - 1);
    return mask->op == IR_BALLOT && mask->operands[1] == condition;
}

// Whether the lanes that miss an instruction are not named by it, or have nothing to do from position `last` on.
static bool needs_no_missing_lane(Shapes *shapes, const IrValue *instruction, uint32_t last) {
    const IrValue *inner = instruction;
    for (const IrValue *around; (around = ir_parent(inner)); inner = around) {
        const Flow *flow = flow_of(shapes, around);
        const unsigned side = inner->block != ir_block(around, 0);
        const bool names_this_side = flow->is_varying && !side && ir_is_warp_operation(instruction->op) &&
                                     is_within(instruction->operands[0], around->operands[0], 4);
        if ((has_parked_lanes(shapes, around, instruction) || (flow->is_varying && !names_this_side)) &&
            (ir_is_in_loop(around) || last > flow->ends[side]))
            return false;
    }
    return true;
}

// A gang does a warp operation at once, with the lanes that are there. That is wrong if the missing lanes would later
// come to a warp operation or a barrier of their own.
Obstacle find_warp_obstacle(Shapes *shapes) {
    uint32_t last_meeting = 0, last_access = 0;
    bool has_warps = false;
    IR_WALK (value, &shapes->form->body) {
        has_warps |= ir_is_warp_operation(value->op);
        if (ir_is_warp_operation(value->op) || ir_is_barrier(value->op))
            last_access = last_meeting = flow_of(shapes, value)->position;
        else if (ir_is_access(value))
            last_access = flow_of(shapes, value)->position;
    }
    IR_WALK (value, &shapes->form->body)
        if (has_warps && (ir_is_warp_operation(value->op) || ir_is_barrier(value->op)) &&
            !needs_no_missing_lane(shapes, value, value->op == IR_WARP_SYNC ? last_access : last_meeting))
            return (Obstacle){"the lanes of a warp may come here apart", value->location};
    return (Obstacle){0};
}
