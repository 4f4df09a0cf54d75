#include "passes/determinism/planes.h"

#include "passes/threads/warp.h"

IrValue *hashed_count(IrBuilder *b, const Planes *planes) {
    return ir_binary(b, IR_SHL, ir_i64(b, 1), planes->table_shift);
}

IrValue *cell_count(IrBuilder *b, const Planes *planes) {
    if (!planes->table_shift)
        return planes->cells;
    IrValue *hashed = hashed_count(b, planes);
    return ir_select(b, ir_immediate(b, IR_EQ, planes->table_shift, 0), planes->cells,
                     ir_binary(b, IR_ADD, hashed, ir_immediate(b, IR_DIV_U, hashed, SUM_HASHED_FOR_DIRECT)));
}

IrValue *page_count(IrBuilder *b, const Planes *planes) {
    return ir_immediate(b, IR_DIV_U, ir_immediate(b, IR_ADD, cell_count(b, planes), SUM_PAGE_CELLS - 1),
                        SUM_PAGE_CELLS);
}

IrValue *word_of(IrBuilder *b, const Planes *planes, IrValue *cell, IrValue *rank) {
    if (ir_equals(rank, 0))
        return cell;
    return ir_binary(b, IR_ADD, ir_binary(b, IR_MUL, ir_resize(b, cell->type, rank), cell_count(b, planes)), cell);
}

IrValue *mark_of(IrBuilder *b, const Planes *planes, IrValue *page) {
    return word_of(b, planes, page, ir_i32(b, planes->marked_rank));
}

IrValue *marked_word_of(IrBuilder *b, const Planes *planes, IrValue *cell) {
    if (!planes->is_paged)
        return cell;
    IrValue *page = ir_immediate(b, IR_DIV_U, cell, SUM_PAGE_CELLS);
    IrValue *starts_page = ir_immediate(b, IR_EQ, ir_immediate(b, IR_AND, cell, SUM_PAGE_CELLS - 1), 0);
    IrValue *later_marks = ir_binary(b, IR_SUB, page_count(b, planes), ir_immediate(b, IR_ADD, page, 1));
    return mark_of(b, planes, ir_select(b, starts_page, page, ir_binary(b, IR_ADD, cell, later_marks)));
}

// An access that lacks its pointer.
typedef struct {
    IrOp op;
    IrAtomicOp atomic;
    bool is_volatile;
    IrValue *value, *expected;
} Request;

static IrValue *access_at(IrBuilder *b, const Planes *planes, const Request *request, IrValue *pointer) {
    IrValue *access = request->op == IR_LOAD    ? ir_load(b, planes->word, pointer)
                      : request->op == IR_STORE ? ir_store(b, pointer, request->value)
                      : request->expected       ? ir_compare_and_swap(b, pointer, request->expected, request->value)
                                                : ir_atomic(b, request->atomic, pointer, request->value);
    access->access.scope = planes->scope;
    access->access.is_volatile = request->is_volatile;
    access->access.is_explained = true;
    return access;
}

static IrValue *access_word(IrBuilder *b, const Planes *planes, Request request, IrValue *place) {
    const unsigned size = ir_size(planes->word), last = planes->part_count - 1;
    if (!last)
        return access_at(b, planes, &request, ir_element(b, planes->parts[0], place, size));
    IrValue *part = ir_low_word(b, ir_binary(b, IR_SHR_U, place, planes->part_shift));
    // The driver drops the other parts from a pipeline that needs none.
    part = ir_binary(b, IR_MUL, ir_immediate(b, IR_MIN_U, part, last), ir_builtin(b, BUILTIN_SPLIT_SUMS, 0));
    IrValue *start = ir_binary(b, IR_SHL, part, planes->part_shift);
    IrValue *index = ir_binary(b, IR_SUB, ir_low_word(b, place), start); // no binding has 2^32 words
    const IrVariable old = variable_with(b, ir_constant(b, planes->word, 0), "word");
    IrValue *choices[MOST_SUM_PARTS];
    for (unsigned i = 0; i <= last; i++) {
        choices[i] = i < last ? ir_begin_if(b, ir_immediate(b, IR_EQ, part, i)) : NULL;
        IrValue *access = access_at(b, planes, &request, ir_element(b, planes->parts[i], index, size));
        if (request.op != IR_STORE)
            ir_set(b, old, access);
        if (choices[i])
            ir_begin_else(b, choices[i]);
    }
    for (unsigned i = last; i--;)
        ir_end(b, choices[i]);
    return ir_get(b, old);
}

IrValue *load_word(IrBuilder *b, const Planes *planes, IrValue *place) {
    return access_word(b, planes, (Request){.op = IR_LOAD}, place);
}

IrValue *peek_word(IrBuilder *b, const Planes *planes, IrValue *place) {
    return access_word(b, planes, (Request){IR_LOAD, .is_volatile = true}, place);
}

void clear_word(IrBuilder *b, const Planes *planes, IrValue *place) {
    access_word(b, planes, (Request){IR_STORE, .is_volatile = !planes->is_paged, ir_constant(b, planes->word, 0)},
                place);
}

IrValue *change_word(IrBuilder *b, const Planes *planes, IrAtomicOp op, IrValue *place, IrValue *value) {
    return access_word(b, planes, (Request){IR_ATOMIC, op, .value = value}, place);
}

IrValue *swap_word(IrBuilder *b, const Planes *planes, IrValue *place, IrValue *expected, IrValue *value) {
    return access_word(b, planes, (Request){IR_ATOMIC, ATOMIC_CAS, .value = value, .expected = expected}, place);
}

// Neighbouring lanes mostly start cells of one page, and their atomics on its mark would run one after another. So a
// lane leaves it to the highest, if that has the same page. No sum has 2^32 pages.
static IrValue *speaks_for_page(IrBuilder *b, IrValue *page) {
    IrValue *lanes = ir_active_mask(b), *leader = highest_lane(b, lanes);
    IrValue *led = ir_shuffle(b, lanes, ir_low_word(b, page), leader);
    return ir_binary(b, IR_OR, ir_binary(b, IR_NE, ir_low_word(b, page), led),
                     ir_binary(b, IR_EQ, own_lane(b), leader));
}

// The load may be stale, but can then only miss a mark.
void mark_page(IrBuilder *b, const Planes *planes, IrValue *cell) {
    if (!planes->mark)
        return;
    IrValue *page = ir_immediate(b, IR_DIV_U, cell, SUM_PAGE_CELLS), *place = mark_of(b, planes, page);
    IrValue *speaks = planes->fewest_peers ? speaks_for_page(b, page) : ir_bool(b, true);
    IrValue *branch =
        ir_begin_if(b, ir_binary(b, IR_AND, speaks, ir_immediate(b, IR_EQ, load_word(b, planes, place), 0)));
    swap_word(b, planes, place, ir_constant(b, planes->word, 0), ir_constant(b, planes->word, planes->mark));
    ir_end(b, branch);
}
