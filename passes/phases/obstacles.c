#include "passes/phases/obstacles.h"

#include "passes/phases/pointers.h"

// Each stop has code of its own to save and restore what is live.
enum { MOST_ACCESSES = 512 };

typedef struct {
    Origins *origins;
    SideTable is_address; // of bool: an integer that holds an address in local or shared memory
} Finder;

static bool moves(Finder *finder, const IrValue *value) {
    return value->type == IR_POINTER ? set_has_moving(finder->origins, origins_of(finder->origins, value))
                                     : SIDE(&finder->is_address, bool, value);
}

// The difference of two addresses is none, and nor are the low bits of one.
static bool gives_address(Finder *finder, const IrValue *value) {
    if (value->type != IR_I64 || !ir_op_has(value->op, TRAIT_PURE) || value->known.zeros >> 32 == UINT32_MAX)
        return false;
    unsigned count = 0;
    for (uint32_t i = 0; i < value->operand_count; i++)
        count += moves(finder, value->operands[i]);
    return count && !(value->op == IR_SUB && count == 2);
}

// A pointer in a variable is made again after a stop. One in memory or in an integer cannot be.
static bool hides_moving_pointer(Finder *finder, const IrValue *value) {
    const bool merges = value->op == IR_LOOP || value->op == IR_BREAK || value->op == IR_REPEAT;
    const bool writes = value->op == IR_STORE || value->op == IR_ATOMIC;
    for (uint32_t i = writes; i < value->operand_count; i++) {
        const IrValue *operand = value->operands[i];
        if (moves(finder, operand) && (writes || (merges && operand->type != IR_POINTER)))
            return true;
    }
    return value->type == IR_POINTER && moves(finder, value) &&
           set_has_outside(finder->origins, origins_of(finder->origins, value));
}

static const char *check_access(Arena *arena, Finder *finder, Spans *spans, const IrValue *access) {
    if (moves(finder, access->operands[0]))
        return "a pointer may name both it and shared or local memory";
    if (access->op != IR_LOAD && access->access.alignment < ir_size(ir_access_type(access)))
        return "a store to it is not aligned";
    const IrValueList live = values_live_across(arena, spans, access);
    VECTOR_FOR_EACH (value, &live)
        if ((*value)->type == IR_POINTER ? hides_moving_pointer(finder, *value) : moves(finder, *value))
            return "an address in shared or local memory is kept as an integer";
    return NULL;
}

const char *find_obstacle(Arena *arena, Spans *spans, const IrValueList *accesses) {
    if (accesses->count > MOST_ACCESSES)
        return arena_format(arena, "there are more than %d accesses to such memory", MOST_ACCESSES);
    Finder finder = {spans->origins, SIDE_TABLE(arena, bool)};
    IR_WALK (value, &spans->origins->kernel->body) {
        SIDE(&finder.is_address, bool, value) = gives_address(&finder, value);
        if (hides_moving_pointer(&finder, value))
            return "an address in shared or local memory is kept in memory or as an integer";
    }
    const char *obstacle = NULL;
    for (uint32_t i = 0; i < accesses->count && !obstacle; i++)
        obstacle = check_access(arena, &finder, spans, accesses->items[i]);
    return obstacle;
}
