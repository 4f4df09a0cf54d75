#include "passes/threads/leavers.h"

#include "ir/clone.h"

enum { DEEPEST = 64, MOST_COPIED = 50000 };

// The constructs around the kernel's last barrier, innermost first, from the first that threads leave apart. Those in
// a loop's own block are left out: their leavers go round again.
static IrValueList find_constructs(Pass *pass, Divergence *divergence) {
    const IrValue *last = NULL;
    IR_WALK (value, &pass->kernel->body)
        last = ir_is_barrier(value->op) ? value : last;
    IrValueList constructs = {0};
    for (IrValue *around = last ? ir_parent(last) : NULL; around; around = ir_parent(around))
        if ((constructs.count || is_split(divergence, around)) && around->block->last->op != IR_REPEAT)
            VECTOR_PUSH(pass->scratch, &constructs, around);
    return constructs;
}

enum { READS = 1, WRITES = 2 };

typedef struct {
    Origins origins;
    uint8_t *uses; // by origin
    bool meets;    // an access conflicts with those uses
} Traffic;

static void meet_access(Traffic *traffic, const IrValue *value, bool notes) {
    if (!ir_is_access(value))
        return;
    const unsigned use = value->op == IR_LOAD ? READS : WRITES;
    VECTOR_FOR_EACH (origin, origins_of(&traffic->origins, value->operands[0]))
        if (notes)
            traffic->uses[*origin] |= use;
        else if (traffic->uses[*origin] && traffic->origins.list.items[*origin].space != SPACE_LOCAL)
            traffic->meets |= (traffic->uses[*origin] | use) & WRITES;
}

// Whether the code after the constructs may move, and shares memory with the code in them.
static bool must_move(Pass *pass, const IrValueList *constructs, LockStepPicker *picks, void *data) {
    Traffic traffic = {.origins = find_origins(pass->scratch, pass->kernel)};
    traffic.uses = ARENA_ARRAY(pass->scratch, uint8_t, traffic.origins.list.count);
    VECTOR_FOR_EACH (item, constructs) {
        const IrValue *construct = *item;
        for (unsigned i = 0; i < ir_block_count(construct); i++)
            IR_WALK (value, ir_block(construct, i))
                meet_access(&traffic, value, true);
        for (const IrValue *value = construct->next; value; value = ir_walk_next(construct->block, value)) {
            if (picks(data, value) || ir_is_warp_operation(value->op))
                return false;
            meet_access(&traffic, value, false);
        }
    }
    return traffic.meets;
}

static void replace_break(Pass *pass, IrValue *jump) {
    const IrValue *construct = jump->target;
    Arena *scratch = arena_create_child(pass->scratch);
    IrBuilder b = ir_builder_before(pass->kernel, jump);
    IrCloner cloner = {.b = &b, .copies = SIDE_TABLE(scratch, IrValue *)};
    for (uint32_t i = 0; i < jump->operand_count; i++)
        ir_set_copy(&cloner, construct->construct->results.items[i], ir_resolve(jump->operands[i]));
    for (IrValue *value = construct->next; value; value = value->next) {
        b.location = value->location;
        ir_clone(&cloner, value);
    }
    ir_remove(jump);
    arena_destroy(scratch);
}

// Puts what follows a construct in place of each break to it, if the budget allows.
static bool move_tail(Pass *pass, IrValue *construct, uint64_t *budget) {
    IrValueList breaks = {0};
    for (unsigned i = 0; i < ir_block_count(construct); i++)
        IR_WALK (value, ir_block(construct, i))
            if (value->op == IR_BREAK && value->target == construct)
                VECTOR_PUSH(pass->scratch, &breaks, value);
    uint64_t cost = 0;
    for (const IrValue *value = construct->next; value; value = ir_walk_next(construct->block, value))
        cost += breaks.count;
    if (cost > *budget)
        return false;
    *budget -= cost;
    VECTOR_FOR_EACH (jump, &breaks)
        replace_break(pass, *jump);
    while (construct->next)
        ir_remove(construct->next);
    construct->construct->results.count = 0;
    IrBuilder b = ir_builder_at_end(pass->kernel, construct->block);
    ir_build(&b, IR_UNREACHABLE, IR_VOID, NULL, 0);
    return true;
}

bool finish_leavers_early(Pass *pass, Divergence *divergence, LockStepPicker *picks, void *data) {
    const IrValueList constructs = find_constructs(pass, divergence);
    if (!constructs.count || constructs.count > DEEPEST || !must_move(pass, &constructs, picks, data))
        return false;
    uint64_t budget = MOST_COPIED;
    for (uint32_t i = 0; i < constructs.count && move_tail(pass, constructs.items[i], &budget);)
        i++;
    return true;
}
