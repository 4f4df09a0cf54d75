#include "passes/determinism/sum_parameters.h"

#include "passes/determinism/accumulator.h"
#include "passes/determinism/sum_table.h"
#include "passes/determinism/term_bound.h"
#include "passes/determinism/window.h"
#include "support/bits.h"

enum { USUAL_BINDINGS = 24, SURE_BINDING_BYTES = 1 << 27 };

static uint64_t count_pointers(const HostType *type, bool must_be_writable) {
    uint64_t count = type->kind == HOST_POINTER && !(must_be_writable && type->points_at_const);
    if (type->kind == HOST_ARRAY)
        count = type->count * count_pointers(type->element, must_be_writable);
    VECTOR_FOR_EACH (field, &type->fields)
        count += count_pointers(field->type, must_be_writable);
    return count;
}

// What each sum may take of `limit` bindings, beyond its first.
static uint64_t spare_of(const Pass *pass, const Regions *regions, uint64_t limit, bool counts_written) {
    enum { FOR_OTHERS = 3 }; // the variables, the stray flags, and scratch memory that an ordered form adds later
    uint64_t sums = 0, taken = FOR_OTHERS;
    VECTOR_FOR_EACH (region, &regions->list)
        sums += (*region)->form == FORM_EXACT;
    VECTOR_FOR_EACH (parameter, &pass->kernel->parameters)
        if (parameter->role != ROLE_STRAY_FLAGS && !parameter->scratch.holds_sums)
            taken += count_pointers(parameter->type, counts_written);
    return (limit - smaller(limit, taken + sums)) / larger(sums, 1);
}

static uint64_t spare_bindings(const Pass *pass, const Regions *regions) {
    const Direct3dLimits *direct3d = &pass->target->direct3d;
    const uint64_t spare = spare_of(pass, regions, USUAL_BINDINGS, false);
    return direct3d->is_set ? smaller(spare, spare_of(pass, regions, direct3d->usual_written_buffers, true)) : spare;
}

// As many as it takes for a buffer that fills a binding. But each access to a word is written out for every part.
static uint32_t count_parts(const Pass *pass, const Regions *regions, const Region *region, const Scratch *whole) {
    enum { MOST_COPIES = 32 };
    if (target_can(pass->target, CAN_POINT))
        return 1;
    const uint64_t binding = whole->extent == EXTENT_ONE ? SURE_BINDING_BYTES : whole->cell_size;
    const uint64_t wanted = smaller((whole->bytes_per_cell + binding - 1) / binding, MOST_SUM_PARTS);
    const uint64_t affordable = larger(MOST_COPIES / region->accesses.count, WINDOW_GROWTH);
    return (uint32_t)larger(smaller(smaller(wanted, affordable), 1 + spare_bindings(pass, regions)), 1);
}

static TermFormula bound_terms(Arena *arena, const Region *region, IrType type) {
    TermFormula formula = {0};
    VECTOR_FOR_EACH (access, &region->accesses)
        if ((*access)->type == type && !add_term_bound(arena, &formula, *access))
            return (TermFormula){0};
    return formula;
}

static void add_parts(IrFunction *kernel, const char *name, BufferPlace buffer, uint32_t count, Scratch whole) {
    for (uint32_t i = 0; i < count; i++) {
        const char *own = i ? arena_format(kernel->module->arena, "%s_%u", name, i + 1) : name;
        const uint32_t index = ir_add_hidden_parameter(kernel, own, ROLE_SCRATCH);
        IrParameter *part = &kernel->parameters.items[index];
        part->buffer = buffer;
        part->scratch = i ? (Scratch){EXTENT_ONE, whole.cell_size, .bytes_per_cell = 8} : whole;
        part->scratch.holds_sums = true;
    }
}

uint32_t add_sum_parameters(Pass *pass, const Regions *regions, const Region *region, const char *name, IrType type,
                            Scratch whole) {
    IrFunction *kernel = pass->kernel;
    Arena *arena = kernel->module->arena;
    const Origin *origin = region_origin(regions, region);
    const IrType word = sum_word(pass->target);
    SumLayout sum = {pass->options->atomics != ATOMICS_REPRODUCIBLE, ir_size(type), .word_size = ir_size(word)};
    sum.words = sum.is_exact ? accumulator_words(type, word) : WINDOW_GROWTH * sum.cell_size / sum.word_size;
    whole.bytes_per_cell = (uint64_t)sum.words * sum.word_size;
    if (origin->object)
        whole.bytes_per_cell *= origin->object->size / sum.cell_size;
    else
        sum.terms = bound_terms(arena, region, type);
    sum.parts = count_parts(pass, regions, region, &whole);
    if (!sum.is_exact || sum.terms.count)
        sum.fault = arena_format(arena, "the sums of %s had no room for all their terms",
                                 origin_name(&regions->origins, region->origin));

    const uint32_t layout = ir_add_hidden_parameter(kernel, arena_format(arena, "%s_layout", name), ROLE_SUM_LAYOUT);
    kernel->parameters.items[layout].sum = sum;
    add_parts(kernel, name, origin->buffer, sum.parts, whole);
    return layout;
}
