// Replaces a CAS loop in the source by the atomic that it implements, which then gets the target's best form.
//
//     loop (old) { seen = cas(p, old, fmax(old, x)); if (seen == old) break; repeat(seen) }        atomic fmax p, x
#include "passes/atomics/atomic_forms.h"
#include "passes/passes.h"

typedef struct {
    IrValue *old, *cas, *exit;
} CasLoop;

static bool only_breaks_to(const IrBlock *block, const IrValue *target) {
    return block->first->op == IR_BREAK && block->first->target == target;
}

// The break that is taken exactly when the CAS has succeeded, or NULL.
static IrValue *exit_on_success(const IrValue *loop, const IrValue *branch, const CasLoop *parts) {
    const IrValue *test = branch->operands[0];
    if (test->op != IR_EQ && test->op != IR_NE)
        return NULL;
    const bool seen_first = test->operands[0] == parts->cas;
    const IrBlock *leaving = ir_block(branch, test->op == IR_NE), *staying = ir_block(branch, test->op == IR_EQ);
    return test->operands[!seen_first] == parts->cas && test->operands[seen_first] == parts->old &&
                   only_breaks_to(leaving, loop) && only_breaks_to(staying, branch)
               ? leaving->first
               : NULL;
}

static bool find_parts(const IrValue *loop, CasLoop *parts) {
    const IrValue *repeat = ir_block(loop, 0)->last;
    if (repeat->op != IR_REPEAT || repeat->operand_count != 1 || repeat->operands[0]->op != IR_ATOMIC)
        return false;
    *parts = (CasLoop){loop->construct->carried.items[0], repeat->operands[0], NULL};
    const IrValue *cas = parts->cas;
    if (cas->block != repeat->block || cas->access.atomic != ATOMIC_CAS || cas->operands[1] != parts->old ||
        cas->type == IR_I16)
        return false;
    IR_FOR_EACH (value, repeat->block)
        if (value->op == IR_IF && !parts->exit) {
            if (!(parts->exit = exit_on_success(loop, value, parts)))
                return false;
        } else if (value != cas && value != repeat && !ir_op_has(value->op, TRAIT_PURE)) {
            return false;
        }
    return parts->exit;
}

// Whether it is the same in every round. The loop holds nothing but pure instructions and the CAS.
static bool is_fixed(const IrValue *value, const CasLoop *parts, unsigned *budget) {
    if (value == parts->old || value == parts->cas || !*budget)
        return false;
    --*budget;
    for (uint32_t i = 0; value->block == parts->cas->block && i < value->operand_count; i++)
        if (!is_fixed(value->operands[i], parts, budget))
            return false;
    return true;
}

static IrValue *without_bitcast(IrValue *value) { return value->op == IR_BITCAST ? value->operands[0] : value; }

static bool find_operation(const CasLoop *parts, IrAtomicOp *op, IrValue **term) {
    IrValue *update = without_bitcast(parts->cas->operands[2]);
    for (*op = 0; *op < ATOMIC_OP_COUNT && plain_operation(*op) != update->op;)
        ++*op;
    if (*op == ATOMIC_OP_COUNT || ir_is_leaf(update))
        return false;
    const bool old_first = without_bitcast(update->operands[0]) == parts->old;
    *term = update->operands[old_first];
    unsigned budget = 64;
    return without_bitcast(update->operands[!old_first]) == parts->old && (old_first || *op != ATOMIC_SUB) &&
           is_fixed(*term, parts, &budget) && is_fixed(parts->cas->operands[0], parts, &budget);
}

// What is left is the last round, with the old value that the atomic found.
static void replace_loop(Pass *pass, IrValue *loop, const CasLoop *parts, IrAtomicOp op, IrValue *term) {
    IR_FOR_EACH (value, parts->cas->block) {
        unsigned budget = 64;
        if (ir_op_has(value->op, TRAIT_PURE) && is_fixed(value, parts, &budget)) {
            ir_remove(value);
            ir_insert(loop->block, loop, value);
        }
    }
    IrBuilder b = ir_builder_before(pass->kernel, loop);
    b.location = parts->cas->location;
    IrValue *atomic = ir_atomic(&b, op, parts->cas->operands[0], term);
    atomic->access.scope = parts->cas->access.scope;
    report_remark(pass->diagnostics, b.location, "this CAS loop is a %s", describe_atomic(pass->scratch, atomic));
    loop->operands[0] = ir_reinterpret(&b, parts->old->type, atomic);
    ir_replace(parts->cas, loop->operands[0]);
    ir_replace(parts->old, loop->operands[0]);
}

bool recognise_cas_loops(Pass *pass) {
    if (pass->options->atomics != ATOMICS_AUTO)
        return false;
    IrValueList loops = {0};
    IR_WALK (value, &pass->kernel->body)
        if (value->op == IR_LOOP)
            VECTOR_PUSH(pass->scratch, &loops, value);
    bool changed = false;
    VECTOR_FOR_EACH (loop, &loops) {
        CasLoop parts;
        IrAtomicOp op;
        IrValue *term;
        if (!find_parts(*loop, &parts) || !find_operation(&parts, &op, &term))
            continue;
        // A native float add on global memory may flush subnormals, which the loop keeps.
        if (op == ATOMIC_FADD && term->type == IR_F32 && parts.cas->operands[0]->space != SPACE_SHARED)
            continue;
        replace_loop(pass, *loop, &parts, op, term);
        changed = true;
    }
    return changed;
}
