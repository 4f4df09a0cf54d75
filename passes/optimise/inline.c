// Replaces every call by the callee's body. Targets need no stack, and every later pass sees a whole kernel.
//
//     r = call f(a)        r = scope { ...f's body, with `break` for `return`... }
#include "ir/clone.h"
#include "passes/passes.h"
#include "support/bits.h"

// What a function will come to once its calls are inlined. It is worked out first, so that a refusal takes no time.
typedef struct {
    uint64_t size, depth, call_depth;
    uint32_t returns;
    bool is_done;
} Measure;

typedef struct {
    Arena *scratch;
    Diagnostics *diagnostics;
    Table measures;
} Inliner;

static const Measure *measure_function(Inliner *inliner, const IrFunction *function, unsigned calls_above);

static bool measure_call(Inliner *inliner, const IrValue *call, uint64_t depth, unsigned calls_above,
                         Measure *measure) {
    const Measure *callee = table_find_pointer(&inliner->measures, call->callee);
    if (callee && !callee->is_done) {
        report_error(inliner->diagnostics, call->location, "recursion is not supported: this call leads back to '%s'",
                     call->callee->name);
        return false;
    }
    if (calls_above + (callee ? callee->call_depth : 0) >= CALL_DEPTH_LIMIT) {
        report_error(inliner->diagnostics, call->location, "calls nest deeper than the limit of %d", CALL_DEPTH_LIMIT);
        return false;
    }
    if (!callee && !(callee = measure_function(inliner, call->callee, calls_above + 1)))
        return false;
    measure->size = smaller(measure->size + callee->size, UINT32_MAX);
    measure->depth = larger(measure->depth, depth + 1 + callee->depth);
    measure->call_depth = larger(measure->call_depth, callee->call_depth + 1);
    return true;
}

static bool measure_block(Inliner *inliner, const IrBlock *block, uint64_t depth, unsigned calls_above,
                          Measure *measure) {
    measure->depth = larger(measure->depth, depth);
    IR_FOR_EACH (value, block) {
        measure->size++;
        measure->returns += value->op == IR_RETURN;
        if (value->op == IR_CALL && !measure_call(inliner, value, depth, calls_above, measure))
            return false;
        for (unsigned i = 0; i < ir_block_count(value); i++)
            if (!measure_block(inliner, ir_block(value, i), depth + 1, calls_above, measure))
                return false;
    }
    return true;
}

static const Measure *measure_function(Inliner *inliner, const IrFunction *function, unsigned calls_above) {
    Measure *measure = ARENA_NEW(inliner->scratch, Measure);
    table_set_pointer(&inliner->measures, function, measure);
    measure->is_done = measure_block(inliner, &function->body, 0, calls_above, measure);
    return measure->is_done ? measure : NULL;
}

// One call being inlined.
typedef struct {
    IrCloner cloner; // first, so that its callbacks find the rest
    Inliner *inliner;
    IrValue **arguments;
    IrValue *scope; // NULL if the only return is the last instruction
    IrValue *result;
} Expander;

static IrValue *expand_call(Inliner *inliner, IrBuilder *b, const IrFunction *callee, IrValue **arguments);

static IrValue *copy_leaf(IrCloner *cloner, IrValue *leaf) {
    IrBuilder *b = cloner->b;
    if (leaf->op == IR_PARAMETER)
        return ((Expander *)cloner)->arguments[leaf->parameter.index];
    if (leaf->op != IR_ADDRESS || leaf->object->space != SPACE_LOCAL)
        return ir_copy_leaf(cloner, leaf);
    const IrObject *object = leaf->object;
    IrObject *copy = ir_object_create(b->function->module, SPACE_LOCAL, object->name, object->size, object->alignment);
    copy->location = object->location;
    return ir_address(b, copy);
}

static bool intercept(IrCloner *cloner, IrValue *value) {
    Expander *expander = (Expander *)cloner;
    if (value->op == IR_CALL) {
        IrValue **arguments = ARENA_ARRAY(cloner->copies.arena, IrValue *, value->operand_count);
        for (uint32_t i = 0; i < value->operand_count; i++)
            arguments[i] = ir_copy_of(cloner, value->operands[i]);
        ir_set_copy(cloner, value, expand_call(expander->inliner, cloner->b, value->callee, arguments));
    } else if (value->op == IR_RETURN) {
        IrValue *result = value->operand_count ? ir_copy_of(cloner, value->operands[0]) : NULL;
        if (expander->scope)
            ir_build(cloner->b, IR_BREAK, IR_VOID, &result, result != NULL)->target = expander->scope;
        else
            expander->result = result;
    }
    return value->op == IR_CALL || value->op == IR_RETURN;
}

// Gives the call's result, or NULL if it has none.
static IrValue *expand_call(Inliner *inliner, IrBuilder *b, const IrFunction *callee, IrValue **arguments) {
    const Measure *measure = table_find_pointer(&inliner->measures, callee);
    const Location call = b->location;
    // Users know a builtin by its call, so that is where its instructions stand.
    const bool is_builtin = callee->location.file && callee->location.file->is_builtin;
    Arena *scratch = arena_create_child(inliner->scratch);
    Expander expander = {
        .cloner = {b, SIDE_TABLE(scratch, IrValue *), copy_leaf, intercept, is_builtin ? &call : NULL},
        .inliner = inliner,
        .arguments = arguments,
    };
    if (measure->returns != 1 || callee->body.last->op != IR_RETURN) {
        expander.scope = ir_begin_scope(b);
        if (callee->result_type != IR_VOID)
            expander.result = ir_add_result(b->function, expander.scope, callee->result_type);
    }
    ir_clone_block(&expander.cloner, &callee->body);
    if (expander.scope)
        ir_end(b, expander.scope);
    b->location = call;
    arena_destroy(scratch);
    return expander.result;
}

static bool fits_limits(Inliner *inliner, const IrFunction *kernel) {
    const Measure *measure = measure_function(inliner, kernel, 0);
    if (!measure)
        return false;
    if (measure->size > INSTRUCTION_LIMIT)
        report_error(inliner->diagnostics, kernel->location,
                     "with its calls inlined, '%s' passes the limit of %d instructions", kernel->name,
                     INSTRUCTION_LIMIT);
    if (measure->depth > CONSTRUCT_DEPTH_LIMIT)
        report_error(inliner->diagnostics, kernel->location,
                     "with its calls inlined, '%s' nests deeper than the limit of %d", kernel->name,
                     CONSTRUCT_DEPTH_LIMIT);
    return measure->size <= INSTRUCTION_LIMIT && measure->depth <= CONSTRUCT_DEPTH_LIMIT;
}

static void inline_into(Inliner *inliner, IrFunction *kernel) {
    IR_WALK (value, &kernel->body) {
        ir_update_operands(value);
        if (value->op != IR_CALL)
            continue;
        IrBuilder b = ir_builder_before(kernel, value);
        IrValue *result = expand_call(inliner, &b, value->callee, value->operands);
        if (result)
            ir_replace(value, result);
        else
            ir_remove(value);
    }
}

// Many kernels that each stay under the limit could still fill the memory together.
static bool fits_file_limit(Inliner *inliner, const IrFunction *kernel, uint64_t *total) {
    enum { FILE_LIMIT = 4 * INSTRUCTION_LIMIT };
    *total += ((const Measure *)table_find_pointer(&inliner->measures, kernel))->size;
    if (*total > FILE_LIMIT)
        report_error(inliner->diagnostics, kernel->location,
                     "with their calls inlined, the kernels of this file pass the limit of %d instructions",
                     FILE_LIMIT);
    return *total <= FILE_LIMIT;
}

bool inline_calls(IrModule *module, Diagnostics *diagnostics) {
    Arena *scratch = arena_create_child(module->arena);
    Inliner inliner = {.scratch = scratch, .diagnostics = diagnostics, .measures = {.arena = scratch}};
    uint32_t kernels = 0;
    VECTOR_FOR_EACH (function, &module->functions)
        if ((*function)->is_kernel)
            module->functions.items[kernels++] = *function;
    module->functions.count = kernels;

    bool fits = true;
    uint64_t total = 0;
    for (uint32_t i = 0; fits && i < kernels; i++)
        fits = fits_limits(&inliner, module->functions.items[i]) &&
               fits_file_limit(&inliner, module->functions.items[i], &total);
    for (uint32_t i = 0; fits && i < kernels; i++)
        inline_into(&inliner, module->functions.items[i]);
    arena_destroy(scratch);
    return fits;
}
