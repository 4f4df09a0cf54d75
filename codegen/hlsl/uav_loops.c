// FXC refuses a loop whose end depends on a read of a UAV, unless it has [allow_uav_condition]. This finds such loops.
// A loop too many does no harm, so whatever comes out of writable memory counts as such a read.
#include "codegen/hlsl/writer.h"

typedef struct {
    const Writer *writer;
    bool *depends; // by id; for a construct, whether the way that it ends does
    bool changed;
} Search;

static void mark(Search *search, const IrValue *value, bool depends) {
    search->changed |= depends && !search->depends[value->id];
    search->depends[value->id] |= depends;
}

static void mark_merges(Search *search, const IrValue *jump, const IrValueList *merges, bool always) {
    for (uint32_t i = 0; i < merges->count; i++)
        mark(search, merges->items[i], always || search->depends[jump->operands[i]->id]);
}

// A jump ends every construct up to its target, in a way that depends on those inside.
static void mark_jump(Search *search, const IrValue *jump) {
    const IrValue *target = jump->op == IR_BREAK ? jump->target : NULL;
    bool depends = false;
    for (const IrValue *around = ir_parent(jump); around; around = around == target ? NULL : ir_parent(around)) {
        if (around->op == IR_LOOP)
            mark(search, around, depends);
        depends |= search->depends[around->id];
    }
    if (target)
        mark_merges(search, jump, &target->construct->results, depends);
}

static void visit(Search *search, const IrValue *value) {
    if (value->op == IR_BREAK || value->op == IR_RETURN) {
        mark_jump(search, value);
    } else if (value->op == IR_LOOP || value->op == IR_REPEAT) {
        mark_merges(search, value, &(value->op == IR_LOOP ? value : value->target)->construct->carried, false);
    } else {
        if (ir_is_access(value))
            mark(search, value,
                 root_is_written(&search->writer->roots.list.items[root_place(&search->writer->roots, value)]) ||
                     array_of(search->writer, value)->is_uav);
        for (uint32_t i = 0; i < value->operand_count; i++)
            mark(search, value, search->depends[value->operands[i]->id]);
    }
}

static bool reads_uav(const Writer *writer) {
    IR_WALK (value, &writer->kernel->body)
        if (ir_is_access(value) && array_of(writer, value)->is_uav && is_used(writer->placement, value))
            return true;
    return false;
}

const bool *find_uav_loops(const Writer *writer) {
    Search search = {.writer = writer, .depends = ARENA_ARRAY(writer->arena, bool, writer->kernel->value_count)};
    search.changed = writer->file->target->shader_model < 60 && reads_uav(writer);
    while (search.changed) {
        search.changed = false;
        IR_WALK (value, &writer->kernel->body)
            visit(&search, value);
    }
    // The attribute is not allowed around a barrier. Such a loop is uniform, so no read of a UAV decides its end.
    IR_WALK (value, &writer->kernel->body)
        for (const IrValue *around = value; value->op == IR_BARRIER && around; around = ir_parent(around))
            search.depends[around->id] = false;
    return search.depends;
}
