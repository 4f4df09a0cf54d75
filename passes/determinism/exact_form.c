#include "passes/determinism/exact_form.h"

#include <inttypes.h>

#include "ir/layout.h"
#include "passes/analysis/fold.h"
#include "passes/atomics/atomic_forms.h"
#include "passes/atomics/cell_range.h"
#include "passes/determinism/accumulator.h"
#include "passes/determinism/strays.h"
#include "passes/determinism/sum_parameters.h"
#include "passes/determinism/sum_table.h"
#include "passes/instrument.h"
#include "passes/threads/threads.h"
#include "support/bits.h"

enum { NO_PARAMETER = INT32_MAX };

struct ExactStore {
    uint32_t index; // of the origin
    Origin origin;
    IrType type, word;
    IrObject *object;       // the accumulators in shared memory, or else
    uint32_t scratch, size; // the parameters that hold them and the origin's bytes, if those vary
    uint32_t layout;        // for global memory, in place of `scratch`
    Table regions;          // those that add to it
    const char *description;
};

typedef VECTOR(ExactStore *) StoreList;

ExactForm begin_exact_form(Pass *pass, Regions *regions) {
    enum { FOR_OTHER_PASSES = 1024 };
    const IrLayout layout = ir_layout(pass->scratch, pass->kernel, SPACE_SHARED);
    // Dynamic shared memory gets what is left at the launch, so most must be left.
    const uint64_t room = pass->target->sure_shared / (layout.dynamic ? 4 : 1), taken = layout.bytes + FOR_OTHER_PASSES;
    return (ExactForm){pass, regions, .rounded = SIDE_TABLE(pass->scratch, StoreList),
                       .spare_shared = room > taken ? room - taken : 0};
}

// Shared arrays are indexed with 32 bits.
static IrType index_type(const ExactStore *store) { return store->origin.space == SPACE_SHARED ? IR_I32 : IR_I64; }

static CellRange cells_of(IrBuilder *b, const ExactStore *store) {
    const IrType type = index_type(store);
    IrValue *bytes = store->size == NO_PARAMETER ? ir_constant(b, type, store->origin.object->size)
                                                 : ir_parameter(b, type, store->size, 0);
    return build_cell_range(b, origin_start(b, &store->origin), bytes, store->type);
}

static Planes accumulators_of(IrBuilder *b, const ExactStore *store) {
    Planes sums = {store->type, store->word, SCOPE_DEVICE, cells_of(b, store).count, .part_count = 1};
    if (store->object) {
        sums.parts[0] = ir_address(b, store->object);
        return sums;
    }
    IrValue *block = ir_resize(b, IR_I64, linear_index(b, BUILTIN_DISPATCH_INDEX, BUILTIN_DISPATCH_SIZE));
    sums.parts[0] = ir_element(b, ir_parameter(b, IR_POINTER, store->scratch, 0),
                               ir_binary(b, IR_MUL, block, ir_resize(b, IR_I64, sums.cells)),
                               (uint64_t)accumulator_words(store->type, store->word) * ir_size(store->word));
    return sums;
}

static const char *name_for(const ExactForm *form, const ExactStore *store, const char *suffix) {
    const IrFunction *kernel = form->pass->kernel;
    const Origin *origin = &store->origin;
    return origin->object ? arena_format(kernel->module->arena, "%s_%s", origin->object->name, suffix)
                          : ir_buffer_identifier(kernel, origin->buffer, suffix);
}

static bool place_in_shared(ExactForm *form, ExactStore *store) {
    const IrObject *array = store->origin.object;
    if (array->is_dynamic)
        return false;
    const uint64_t bytes = array->size / ir_size(store->type) * accumulator_words(store->type, IR_I32) * 4;
    if (bytes > form->spare_shared)
        return false;
    form->spare_shared -= bytes;
    store->word = IR_I32;
    store->object = ir_object_create(form->pass->kernel->module, SPACE_SHARED, name_for(form, store, "sums"), bytes, 4);
    store->object->location = array->location;
    store->description = arena_format(form->pass->scratch, "%" PRIu64 " bytes of shared memory", bytes);
    return true;
}

static void add_size_parameter(ExactForm *form, ExactStore *store, ParameterRole role) {
    IrFunction *kernel = form->pass->kernel;
    store->size = ir_add_hidden_parameter(kernel, name_for(form, store, "bytes"), role);
    kernel->parameters.items[store->size].buffer = store->origin.buffer;
}

static void place_for_each_block(ExactForm *form, ExactStore *store) {
    IrFunction *kernel = form->pass->kernel;
    const IrObject *array = store->origin.object;
    store->word = sum_word(form->pass->target);
    const uint64_t cell_bytes = (uint64_t)accumulator_words(store->type, store->word) * ir_size(store->word);
    Scratch scratch = {array->is_dynamic ? EXTENT_DYNAMIC_SHARED : EXTENT_ONE, ir_size(store->type), cell_bytes,
                       .per_block = true};
    if (array->is_dynamic)
        add_size_parameter(form, store, ROLE_SHARED_BYTES);
    else
        scratch.bytes_per_cell *= array->size / scratch.cell_size;
    store->scratch = ir_add_hidden_parameter(kernel, name_for(form, store, "sums"), ROLE_SCRATCH);
    kernel->parameters.items[store->scratch].scratch = scratch;
    store->description =
        arena_format(form->pass->scratch,
                     "%" PRIu64 " bytes of scratch memory for each cell of each block in a dispatch", cell_bytes);
}

static void place_for_launch(ExactForm *form, ExactStore *store, const Region *region) {
    const IrObject *variable = store->origin.object;
    if (!variable)
        add_size_parameter(form, store, ROLE_BUFFER_BYTES);
    store->layout =
        add_sum_parameters(form->pass, form->regions, region, name_for(form, store, "sums"), store->type,
                           (Scratch){variable ? EXTENT_ONE : EXTENT_BUFFER, .cell_size = ir_size(store->type)});
    const SumLayout *sum = &form->pass->kernel->parameters.items[store->layout].sum;
    store->description =
        arena_format(form->pass->scratch, "%u bytes of scratch memory for each cell, and a final pass%s",
                     sum->words * sum->word_size, sum->terms.count ? "; a launch with few terms takes less" : "");
}

static void round_store_at(ExactForm *form, ExactStore *store, const IrValue *barrier) {
    StoreList *stores = &SIDE(&form->rounded, StoreList, barrier);
    VECTOR_FOR_EACH (known, stores)
        if (*known == store)
            return;
    VECTOR_PUSH(form->pass->scratch, stores, store);
}

static ExactStore *store_for(ExactForm *form, Region *region, IrType type) {
    ExactStore *store = NULL;
    VECTOR_FOR_EACH (known, &form->stores)
        store = (*known)->index == region->origin && (*known)->type == type ? *known : store;
    if (!store) {
        store = ARENA_NEW(form->pass->scratch, ExactStore);
        *store = (ExactStore){region->origin, *region_origin(form->regions, region), type, .size = NO_PARAMETER};
        store->regions.arena = form->pass->scratch;
        if (store->origin.space != SPACE_SHARED)
            place_for_launch(form, store, region);
        else if (!place_in_shared(form, store))
            place_for_each_block(form, store);
        VECTOR_PUSH(form->pass->scratch, &form->stores, store);
    }
    if (!table_find_pointer(&store->regions, region))
        VECTOR_FOR_EACH (barrier, &region->ends)
            round_store_at(form, store, *barrier);
    table_set_pointer(&store->regions, region, region);
    return store;
}

static void add_if_inside(IrBuilder *b, const ExactStore *store, const IrValue *atomic, IrValue *done) {
    const CellRange cells = cells_of(b, store);
    const FoundCell cell = build_cell_search(b, &cells, atomic->operands[0]);
    IrValue *bits = ir_reinterpret(b, cell_type(atomic), atomic->operands[1]);
    if (store->origin.space == SPACE_SHARED) {
        const Planes sums = accumulators_of(b, store);
        accumulate_if(b, &sums, cell.is_inside, cell.index, bits, done);
        return;
    }
    ir_build(b, IR_SUM, IR_VOID, (IrValue *[]){ir_i32(b, store->layout), cell.is_inside, cells.count, cell.index, bits},
             SUM_OPERAND_COUNT);
    ir_break_if(b, cell.is_inside, done);
}

static const char *describe(const ExactForm *form, const ExactStore *store) {
    const bool is_exact =
        store->origin.space == SPACE_SHARED || form->pass->kernel->parameters.items[store->layout].sum.is_exact;
    return arena_format(form->pass->scratch, "is %s: it is summed on integer atomics and rounded once, with %s",
                        is_exact ? "exact" : "the same in any order", store->description);
}

const char *divert_exact_add(ExactForm *form, IrValue *atomic, bool may_miss) {
    IrBuilder b = ir_builder_before(form->pass->kernel, atomic);
    const char *description = NULL;
    Text names = {.arena = form->pass->scratch};
    mark_diverted_atomic(form->pass, &b, atomic);
    IrValue *scope = ir_begin_scope(&b);
    VECTOR_FOR_EACH (region, regions_of(form->regions, atomic)) {
        if ((*region)->form != FORM_EXACT)
            continue;
        const ExactStore *store = store_for(form, *region, atomic->type);
        add_if_inside(&b, store, atomic, scope);
        description = describe(form, store);
        text_format(&names, "%s%s", names.length ? " or " : "", origin_name(&form->regions->origins, store->index));
    }
    ir_remove(atomic);
    if (may_miss)
        ir_insert(b.block, NULL, atomic);
    else
        build_stray_report(form->pass, &b, text_string(&names));
    ir_end(&b, scope);
    return description;
}

bool rounds_at(ExactForm *form, const IrValue *barrier) { return SIDE(&form->rounded, StoreList, barrier).count; }

static void round_cells(IrBuilder *b, const ExactStore *store, IrValue *first, IrValue *step) {
    const Planes sums = accumulators_of(b, store);
    const CellRange cells = cells_of(b, store);
    const CountedLoop loop = begin_counted_loop(b, first, sums.cells, step);
    round_accumulator(b, &sums, loop.index, build_pointer_to_cell(b, &cells, loop.index));
    end_counted_loop(b, &loop);
}

// A barrier that no thread is really at must not round: that would round twice.
void round_at(ExactForm *form, IrValue *barrier, IrValue *active) {
    IrBuilder b = ir_builder_before(form->pass->kernel, barrier);
    if (ir_is_constant(active))
        ir_barrier(&b);
    else
        active = ir_immediate(&b, IR_NE, build_barrier_count(&b, active), 0);
    IrValue *branch = ir_begin_if(&b, active);
    VECTOR_FOR_EACH (store, &SIDE(&form->rounded, StoreList, barrier))
        round_cells(&b, *store, thread_index(&b), thread_count(&b));
    ir_end(&b, branch);
}

static void clear_words(IrBuilder *b, const ExactStore *store) {
    const Planes sums = accumulators_of(b, store);
    IrValue *count = ir_immediate(b, IR_MUL, sums.cells, accumulator_words(store->type, store->word));
    const CountedLoop words = begin_counted_loop(b, thread_index(b), count, thread_count(b));
    ir_store(b, ir_element(b, sums.parts[0], words.index, ir_size(store->word)), ir_constant(b, store->word, 0));
    end_counted_loop(b, &words);
}

// Users compile Direct3D's bytecode for a block of the documented size. Where a block's threads run one at a time, more
// than one only adds to the cost of the barriers.
static uint32_t finisher_threads(const Target *target) {
    enum { IN_BYTECODE = 128 };
    return target->direct3d.is_set ? IN_BYTECODE : target_can(target, CAN_SERIALISE_BLOCKS) ? 1 : SUM_PAGE_CELLS;
}

static IrFunction *make_finisher(const Pass *pass) {
    IrFunction *kernel = pass->kernel;
    Arena *arena = kernel->module->arena;
    IrFunction *finisher = ir_function_create(kernel->module, kernel->name, kernel->location);
    finisher->entry = arena_format(arena, "%s_kc_finish", kernel->entry);
    finisher->parameters = kernel->parameters;
    // A host that launches it without the stub may pick any block, so its registers must leave room for the largest.
    finisher->needs.max_threads = MAX_BLOCK_THREADS;
    finisher->needs.best_threads = finisher_threads(pass->target);
    finisher->is_kernel = finisher->is_finisher = true;
    return finisher;
}

void end_exact_form(ExactForm *form) {
    IrFunction *kernel = form->pass->kernel;
    IrBuilder start = ir_builder_before(kernel, kernel->body.first), end = {0};
    start.location = kernel->location;
    IrObject *page_list = NULL;
    bool clears = false;
    VECTOR_FOR_EACH (store, &form->stores) {
        if ((*store)->origin.space == SPACE_SHARED) {
            clear_words(&start, *store);
            clears = true;
            continue;
        }
        if (!kernel->finisher) {
            kernel->finisher = make_finisher(form->pass);
            end = ir_builder_at_end(kernel->finisher, &kernel->finisher->body);
        }
        const CellRange cells = cells_of(&end, *store);
        const char *fault = kernel->parameters.items[(*store)->layout].sum.fault;
        if (fault)
            prepare_fault_report(kernel, fault);
        const SumTable table = open_sum_table(form->pass, &end, (*store)->layout, cells.count);
        round_sum_table(&end, &table, &cells, &page_list);
    }
    if (clears)
        ir_barrier(&start);
    if (end.function)
        ir_return(&end, NULL);
}
