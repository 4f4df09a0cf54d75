// Structured control flow. An if is a selection and a loop is a loop; their results and carried values are phis.
#include "codegen/spirv/emitter.h"

typedef struct {
    const IrValue *jump;
    uint32_t from; // the label of the block that it ends
} Edge;

// A construct that is being written.
typedef struct Frame {
    struct Frame *outer;
    const IrValue *construct;
    uint32_t merge, latch;
    VECTOR(Edge) breaks;
} Frame;

static void emit_block(Emitter *emitter, Frame *frame, const IrBlock *block);

void spirv_open_block(Emitter *emitter, uint32_t label) {
    spirv_code(emitter, SpvOpLabel, WORDS(label));
    emitter->label = label;
    emitter->line = (Location){0};
}

static uint32_t file_id(Emitter *emitter, const SourceFile *file) {
    Writer *writer = &emitter->writer;
    uint32_t *id = table_find_pointer(&emitter->files, file);
    if (!id) {
        table_set_pointer(&emitter->files, file, id = ARENA_NEW(writer->arena, uint32_t));
        *id = spirv_new_id(writer);
        spirv_write_string(writer, SECTION_STRINGS, SpvOpString, WORDS(*id), file->path, NO_WORDS);
    }
    return *id;
}

static void emit_line(Emitter *emitter, Location location) {
    location = location_outermost(location);
    if (!location.file || location.file->is_builtin ||
        (location.file == emitter->line.file && location.offset == emitter->line.offset))
        return;
    const LineColumn place = location_line_column(location);
    spirv_code(emitter, SpvOpLine, WORDS(file_id(emitter, location.file), place.line, place.column));
    emitter->line = location;
}

static void emit_merge(Emitter *emitter, const Frame *frame) {
    spirv_open_block(emitter, frame->merge);
    WordList sources = {0};
    VECTOR_FOR_EACH (result, &frame->construct->construct->results) {
        sources.count = 0;
        VECTOR_FOR_EACH (edge, &frame->breaks) {
            VECTOR_PUSH(emitter->writer.arena, &sources, spirv_operand(emitter, edge->jump, (*result)->merge.index));
            VECTOR_PUSH(emitter->writer.arena, &sources, edge->from);
        }
        spirv_give(emitter, *result, sources.count ? SpvOpPhi : SpvOpUndef, spirv_words_of(&sources));
    }
}

// Gives the label that a break from the open block goes to.
static uint32_t add_break(Emitter *emitter, Frame *frame, const IrValue *jump) {
    VECTOR_PUSH(emitter->writer.arena, &frame->breaks, (Edge){jump, emitter->label});
    return frame->merge;
}

// A side of an if that does nothing else needs no block. The validator's time grows with the square of their number.
static bool only_leaves(const IrValue *branch, unsigned side, const IrValue *target) {
    const IrValue *first = ir_block(branch, side)->first;
    return first->op == IR_BREAK && first->target == target;
}

static void emit_branch(Emitter *emitter, const IrValue *branch, const uint32_t labels[2]) {
    spirv_code(emitter, SpvOpBranchConditional, WORDS(spirv_operand(emitter, branch, 0), labels[0], labels[1]));
}

// A loop's own test is no selection. False if the if is something else.
static bool emit_exit_test(Emitter *emitter, Frame *outer, const IrValue *branch) {
    if (!outer || outer->construct->op != IR_LOOP || branch->construct->results.count)
        return false;
    const unsigned exit = only_leaves(branch, 1, outer->construct);
    if (!only_leaves(branch, exit, outer->construct) || !only_leaves(branch, !exit, branch))
        return false;
    uint32_t labels[2];
    labels[exit] = add_break(emitter, outer, ir_block(branch, exit)->first);
    labels[!exit] = spirv_new_id(&emitter->writer);
    emit_branch(emitter, branch, labels);
    spirv_open_block(emitter, labels[!exit]);
    return true;
}

static void emit_if(Emitter *emitter, Frame *frame) {
    const IrValue *branch = frame->construct;
    uint32_t labels[2];
    for (unsigned side = 0; side < 2; side++) {
        const bool is_direct = !frame->breaks.count && only_leaves(branch, side, branch);
        labels[side] =
            is_direct ? add_break(emitter, frame, ir_block(branch, side)->first) : spirv_new_id(&emitter->writer);
    }
    spirv_code(emitter, SpvOpSelectionMerge, WORDS(frame->merge, SpvSelectionControlMaskNone));
    emit_branch(emitter, branch, labels);
    for (unsigned side = 0; side < 2; side++)
        if (labels[side] != frame->merge) {
            spirv_open_block(emitter, labels[side]);
            emit_block(emitter, frame, ir_block(branch, side));
        }
}

static void emit_loop(Emitter *emitter, Frame *frame) {
    const IrValue *loop = frame->construct, *last = ir_block(loop, 0)->last;
    const uint32_t before = emitter->label, header = spirv_new_id(&emitter->writer),
                   body = spirv_new_id(&emitter->writer);
    frame->latch = spirv_new_id(&emitter->writer);
    spirv_code(emitter, SpvOpBranch, WORDS(header));
    spirv_open_block(emitter, header);
    for (uint32_t i = 0; i < loop->operand_count; i++) {
        const uint32_t first = spirv_operand(emitter, loop, i);
        const uint32_t next = last->op == IR_REPEAT ? spirv_operand(emitter, last, i) : first;
        spirv_give(emitter, loop->construct->carried.items[i], SpvOpPhi, WORDS(first, before, next, frame->latch));
    }
    const uint32_t control =
        loop->construct->unroll == UNROLL_NEVER ? SpvLoopControlDontUnrollMask : SpvLoopControlMaskNone;
    spirv_code(emitter, SpvOpLoopMerge, WORDS(frame->merge, frame->latch, control));
    spirv_code(emitter, SpvOpBranch, WORDS(body));
    spirv_open_block(emitter, body);
    emit_block(emitter, frame, ir_block(loop, 0));
    spirv_open_block(emitter, frame->latch);
    spirv_code(emitter, SpvOpBranch, WORDS(header));
}

static void emit_construct(Emitter *emitter, Frame *outer, const IrValue *construct) {
    if (construct->op == IR_IF && emit_exit_test(emitter, outer, construct))
        return;
    Frame frame = {.outer = outer, .construct = construct, .merge = spirv_new_id(&emitter->writer)};
    if (construct->op == IR_IF)
        emit_if(emitter, &frame);
    else
        emit_loop(emitter, &frame);
    emit_merge(emitter, &frame);
}

static void emit_jump(Emitter *emitter, Frame *frame, const IrValue *jump) {
    while (frame && frame->construct != jump->target)
        frame = frame->outer;
    if (!frame) {
        spirv_refuse(emitter, jump);
        return;
    }
    spirv_code(emitter, SpvOpBranch, WORDS(jump->op == IR_BREAK ? add_break(emitter, frame, jump) : frame->latch));
}

static void emit_block(Emitter *emitter, Frame *frame, const IrBlock *block) {
    IR_FOR_EACH (value, block) {
        if (emitter->kernel->module->has_line_info)
            emit_line(emitter, value->location);
        switch (value->op) {
        case IR_IF:
        case IR_LOOP: emit_construct(emitter, frame, value); break;
        case IR_BREAK:
        case IR_REPEAT: emit_jump(emitter, frame, value); break;
        case IR_RETURN: spirv_code(emitter, SpvOpReturn, NO_WORDS); break;
        case IR_UNREACHABLE: spirv_code(emitter, SpvOpUnreachable, NO_WORDS); break;
        case IR_CELL: break; // each access makes its own address
        default: (ir_op_has(value->op, TRAIT_PURE) ? spirv_emit_pure : spirv_emit_effect)(emitter, value);
        }
    }
}

void spirv_emit_body(Emitter *emitter) { emit_block(emitter, NULL, &emitter->kernel->body); }
