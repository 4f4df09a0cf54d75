// On the CPU a block's threads take turns: each runs until it stops at a barrier, a warp operation or a yield, and is
// resumed there later. These passes add the yields, and keep in memory what has to outlast a stop. Gang forms
// use spill_across_stops too.
#include "passes/analysis/liveness.h"
#include "passes/passes.h"

static void yield_before(IrFunction *kernel, IrValue *value) {
    IrBuilder b = ir_builder_before(kernel, value);
    ir_build(&b, IR_YIELD, IR_VOID, NULL, 0);
}

// Returns whether the block looks at memory in a way that could be waiting for another thread.
static bool yield_in_waits(Pass *pass, SideTable *uses, const IrBlock *block, bool *changed) {
    bool watches = false;
    IR_FOR_EACH (value, block) {
        if (value->op == IR_ATOMIC && pass->options->interleave) {
            yield_before(pass->kernel, value);
            *changed = true;
        }
        watches |= value->op == IR_FENCE || (value->op == IR_LOAD && value->access.is_volatile) ||
                   (value->op == IR_ATOMIC && !value->access.is_explained && SIDE(uses, uint32_t, value));
        bool inside = false;
        for (unsigned i = 0; i < ir_block_count(value); i++)
            inside |= yield_in_waits(pass, uses, ir_block(value, i), changed);
        // A loop with a name is a CAS loop of kc's own, which waits for nobody.
        if (inside && value->op == IR_LOOP && !value->name) {
            yield_before(pass->kernel, ir_block(value, 0)->last);
            *changed = true;
        }
        watches |= inside;
    }
    return watches;
}

bool add_yields(Pass *pass) {
    if (!pass->options->on_cpu)
        return false;
    SideTable uses = count_uses(pass->scratch, pass->kernel);
    bool changed = false;
    yield_in_waits(pass, &uses, &pass->kernel->body, &changed);
    return changed;
}

typedef struct {
    uint32_t era; // in which it is defined: a new one starts after each stop, and in each loop that holds one
    bool holds_stop;
    IrVariable home;
} Note;

typedef struct {
    IrFunction *kernel;
    SideTable notes;
    uint32_t era;
} Spiller;

static bool is_stop(const IrValue *value) { return ir_op_has(value->op, TRAIT_SYNCHRONISES) && value->op != IR_FENCE; }

static IrValue *reload(Spiller *spiller, IrValue *value, IrValue *user) {
    Note *note = &SIDE(&spiller->notes, Note, value);
    if (!note->home.address)
        note->home = ir_copy_to_variable(spiller->kernel, value);
    IrBuilder b = ir_builder_before(spiller->kernel, user);
    IrValue *loaded = ir_get(&b, note->home);
    loaded->space = value->space;
    loaded->known = value->known;
    return loaded;
}

static void define_all(Spiller *spiller, const IrValueList *merges) {
    VECTOR_FOR_EACH (merge, merges)
        SIDE(&spiller->notes, Note, *merge).era = spiller->era;
}

static void spill_in(Spiller *spiller, const IrBlock *block) {
    IR_FOR_EACH (value, block) {
        for (uint32_t i = 0; i < value->operand_count; i++)
            if (!ir_is_leaf(value->operands[i]) && SIDE(&spiller->notes, Note, value->operands[i]).era != spiller->era)
                value->operands[i] = reload(spiller, value->operands[i], value);
        Note *note = &SIDE(&spiller->notes, Note, value);
        spiller->era += is_stop(value) || (value->op == IR_LOOP && note->holds_stop);
        note->era = spiller->era;
        if (!ir_is_construct(value))
            continue;
        define_all(spiller, &value->construct->carried);
        for (unsigned i = 0; i < ir_block_count(value); i++)
            spill_in(spiller, ir_block(value, i));
        define_all(spiller, &value->construct->results);
    }
}

bool spill_across_stops(Pass *pass) {
    if (!pass->options->on_cpu)
        return false;
    Spiller spiller = {.kernel = pass->kernel, .notes = SIDE_TABLE(pass->scratch, Note)};
    IR_WALK (value, &pass->kernel->body)
        for (const IrValue *around = is_stop(value) ? ir_parent(value) : NULL;
             around && !SIDE(&spiller.notes, Note, around).holds_stop; around = ir_parent(around))
            SIDE(&spiller.notes, Note, around).holds_stop = true;
    spill_in(&spiller, &pass->kernel->body);
    return spiller.era > 0;
}
