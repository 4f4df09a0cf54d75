// Takes each vector to be in use from its definition to its last use, or to the end of a loop that it enters.
#include "passes/gangs/gangs.h"
#include "support/bits.h"

typedef struct {
    uint32_t start, end; // of a construct: the positions of itself and of the last instruction inside it
    uint32_t last_use;
} Note;

// The instruction after which a value is there.
static const IrValue *definition_of(const IrValue *value) { return value->block ? value : value->merge.owner; }

uint64_t most_live_bytes(Arena *arena, const IrFunction *form) {
    SideTable notes = SIDE_TABLE(arena, Note);
    uint32_t count = 0;
    IR_WALK (value, &form->body) {
        SIDE(&notes, Note, value).start = SIDE(&notes, Note, value).end = count++;
        if (!value->next && ir_parent(value))
            SIDE(&notes, Note, ir_parent(value)).end = count - 1;
    }
    int64_t *changes = ARENA_ARRAY(arena, int64_t, count + 1);
    IR_WALK (user, &form->body)
        for (uint32_t i = 0; i < user->operand_count; i++) {
            const IrValue *value = user->operands[i];
            if (!value->is_varying || ir_is_leaf(value))
                continue;
            const Note *definition = &SIDE(&notes, Note, definition_of(value));
            const uint32_t start = value->op == IR_RESULT ? definition->end : definition->start;
            uint32_t end = SIDE(&notes, Note, user).start, *last_use = &SIDE(&notes, Note, value).last_use;
            for (const IrValue *loop = user;
                 (loop = ir_innermost_loop(loop)) && SIDE(&notes, Note, loop).start > start;)
                end = SIDE(&notes, Note, loop).end;
            const int64_t bytes = (int64_t)larger(ir_size(value->type), sizeof(uint32_t)) * form->gangs.lanes;
            const uint32_t from = (uint32_t)larger(start, *last_use);
            *last_use = (uint32_t)larger(from, end);
            changes[from] += bytes;
            changes[*last_use] -= bytes;
        }
    int64_t live = 0, most = 0;
    for (uint32_t i = 0; i < count; i++) {
        live += changes[i];
        most = live > most ? live : most;
    }
    return (uint64_t)most;
}
