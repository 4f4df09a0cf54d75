#include "passes/phases/spans.h"

#include "support/bits.h"

typedef struct {
    Span place; // of an instruction, with all that it holds
    uint32_t last_use;
} Note;

static Note *note(Spans *spans, const IrValue *value) { return &SIDE(&spans->notes, Note, value); }

static void number_block(Spans *spans, const IrBlock *block, uint32_t *position) {
    IR_FOR_EACH (value, block) {
        note(spans, value)->place.first = ++*position;
        for (unsigned i = 0; i < ir_block_count(value); i++)
            number_block(spans, ir_block(value, i), position);
        note(spans, value)->place.last = *position;
    }
}

// The user's position, or the outermost loop around it that does not define `value`, which may be NULL.
static Span span_of_use(Spans *spans, const IrValue *user, const IrValue *value) {
    Span span = {note(spans, user)->place.first, note(spans, user)->place.first};
    for (const IrValue *loop = ir_innermost_loop(user); loop && !(value && ir_is_inside(value, loop));
         loop = ir_innermost_loop(loop))
        span = note(spans, loop)->place;
    return span;
}

static void note_memory(Spans *spans, const IrValue *user, const IrValue *pointer) {
    const Span use = span_of_use(spans, user, NULL);
    VECTOR_FOR_EACH (origin, origins_of(spans->origins, pointer)) {
        Span *span = &spans->objects[*origin];
        *span = (Span){span->first ? span->first : use.first, (uint32_t)larger(span->last, use.last)};
    }
}

Spans find_spans(Arena *arena, Origins *origins) {
    Spans spans = {origins, SIDE_TABLE(arena, Note), ARENA_ARRAY(arena, Span, origins->list.count)};
    number_block(&spans, &origins->kernel->body, &(uint32_t){0});
    IR_WALK (user, &origins->kernel->body)
        for (uint32_t i = 0; i < user->operand_count; i++) {
            const IrValue *operand = user->operands[i];
            uint32_t *last_use = &note(&spans, operand)->last_use;
            if (!ir_is_leaf(operand))
                *last_use = (uint32_t)larger(*last_use, span_of_use(&spans, user, operand).last);
            if (operand->type == IR_POINTER && ir_op_has(user->op, TRAIT_READS | TRAIT_WRITES))
                note_memory(&spans, user, operand);
        }
    return spans;
}

static void add_live(Arena *arena, Spans *spans, IrValueList *live, const IrValueList *values, uint32_t position) {
    VECTOR_FOR_EACH (value, values)
        if (note(spans, *value)->last_use > position)
            VECTOR_PUSH(arena, live, *value);
}

IrValueList values_live_across(Arena *arena, Spans *spans, const IrValue *instruction) {
    const uint32_t position = note(spans, instruction)->place.first;
    IrValueList live = {0};
    for (const IrValue *around = instruction; around; around = ir_parent(around)) {
        if (around != instruction)
            add_live(arena, spans, &live, &around->construct->carried, position);
        for (IrValue *value = around->previous; value; value = value->previous)
            add_live(arena, spans, &live,
                     ir_is_construct(value) ? &value->construct->results : &(IrValueList){&value, 1, 1}, position);
    }
    return live;
}

bool object_is_live_across(Spans *spans, uint32_t origin, const IrValue *instruction) {
    const uint32_t position = note(spans, instruction)->place.first;
    return origin_moves(spans->origins, origin) && spans->objects[origin].first < position &&
           position < spans->objects[origin].last;
}
