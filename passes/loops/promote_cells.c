// Keeps a cell of memory that a loop writes in a register while the loop runs.
//
//     for (k = 0; k < n; k++) *p += a[k]           if (0 < n) { x = *p; for (k = 0; k < n; k++) x += a[k]; *p = x }
//
// A thread that would not have stored must not, since the cell may be another's. So where no store is sure to run, a
// flag tells whether one has. Where it is not safe to load ahead of the loop either, each load stays until the flag is
// set. And if another load in the loop may read the cell, the stores stay and only the loads go.
#include "passes/loops/loop.h"
#include "support/bits.h"

// For each loop.
enum { MOST_CELLS = 32, MOST_TRIES = 128, MOST_EXITS = 16 };

static const char value_name[] = "cell", flag_name[] = "is_dirty";

typedef struct {
    IrValueList accesses; // in the order of a walk
    IrValue *store;       // the first that may run in every round
    IrAccess access;      // what holds for all of them
    bool is_loaded;       // in every round, perhaps
    bool is_surely_stored, may_load_ahead, is_observed;
    IrVariable value, is_dirty; // the second has no address if no flag is needed
} Cell;

static bool is_same_cell(Aliases *aliases, const IrValue *access, const IrValue *other) {
    const IrType type = ir_access_type(access), other_type = ir_access_type(other);
    int64_t distance;
    return ir_size(type) == ir_size(other_type) && (type == IR_POINTER) == (other_type == IR_POINTER) &&
           find_distance(aliases, access, other, &distance) && !distance;
}

// A head that reads memory may find other values than its guard did, if threads race.
static void add_access(Loop *loop, Cell *cell, IrValue *access) {
    const LoopNote *note = loop_note(loop, access);
    VECTOR_PUSH(loop->pass->scratch, &cell->accesses, access);
    cell->access.alignment = (uint32_t)smaller(cell->access.alignment, access->access.alignment);
    cell->access.is_copy |= access->access.is_copy;
    cell->is_loaded |= access->op == IR_LOAD && !note->is_final;
    cell->is_surely_stored |= access->op == IR_STORE && note->is_sure && !loop->head_reads;
    cell->may_load_ahead |= note->is_sure || enclosing_object(access);
}

// False if anything else may write the cell.
static bool find_cell(Loop *loop, IrValue *store, Cell *cell) {
    Aliases *aliases = loop->aliases;
    *cell = (Cell){.store = store, .access = store->access};
    VECTOR_FOR_EACH (effect, &loop->effects) {
        if (is_plain_access(*effect) && is_same_cell(aliases, *effect, store))
            continue;
        if (may_change(aliases, *effect, store))
            return false;
        cell->is_observed |= may_observe(aliases, *effect, store);
    }
    VECTOR_FOR_EACH (access, &loop->accesses)
        if (is_same_cell(aliases, *access, store))
            add_access(loop, cell, *access);
        else
            cell->is_observed |= may_observe(aliases, *access, store);
    cell->is_observed |= !loop->exits.count || loop->exits.count > MOST_EXITS;
    return !cell->is_observed || (cell->is_loaded && cell->may_load_ahead);
}

static IrValue *address_of(const Cell *cell) { return cell->store->operands[0]; }

static void load_cell(IrBuilder *b, const Cell *cell) {
    IrValue *load = ir_load(b, cell->value.type, address_of(cell));
    load->access.alignment = cell->access.alignment;
    ir_set(b, cell->value, load);
}

static void begin_cell(Loop *loop, Cell *cell) {
    hoist(loop, address_of(cell));
    IrBuilder b = ir_builder_before(loop->pass->kernel, loop->construct);
    b.location = cell->store->location;
    const IrValue *first = cell->accesses.items[0];
    const IrType type = ir_access_type(cell->store);
    cell->value = ir_variable(&b, type, value_name);
    if (cell->is_loaded && cell->may_load_ahead && (first->op == IR_LOAD || !loop_note(loop, first)->is_sure))
        load_cell(&b, cell);
    else
        ir_set(&b, cell->value, ir_constant(&b, type, 0));
    if (cell->is_observed || cell->is_surely_stored)
        return;
    cell->is_dirty = ir_variable(&b, IR_BOOL, flag_name);
    ir_set(&b, cell->is_dirty, ir_bool(&b, false));
}

static void replace_access(IrFunction *kernel, const Cell *cell, IrValue *access) {
    IrBuilder b = ir_builder_before(kernel, access);
    if (access->op == IR_STORE) {
        ir_set(&b, cell->value, ir_reinterpret(&b, cell->value.type, ir_resolve(access->operands[1])));
        if (cell->is_dirty.address)
            ir_set(&b, cell->is_dirty, ir_bool(&b, true));
        if (!cell->is_observed)
            ir_remove(access);
        return;
    }
    if (cell->is_dirty.address && !(cell->is_loaded && cell->may_load_ahead)) {
        IrValue *is_clean = ir_begin_if(&b, ir_not(&b, ir_get(&b, cell->is_dirty)));
        load_cell(&b, cell);
        ir_end(&b, is_clean);
    }
    ir_replace(access, ir_reinterpret(&b, access->type, ir_get(&b, cell->value)));
}

static void store_cells(IrFunction *kernel, const Cell *cells, uint32_t count, IrValue *before) {
    IrBuilder b = ir_builder_before(kernel, before);
    for (const Cell *cell = cells; cell < cells + count; cell++) {
        if (cell->is_observed)
            continue;
        b.location = cell->store->location;
        IrValue *is_dirty = cell->is_dirty.address ? ir_begin_if(&b, ir_get(&b, cell->is_dirty)) : NULL;
        ir_store(&b, address_of(cell), ir_get(&b, cell->value))->access = cell->access;
        if (is_dirty)
            ir_end(&b, is_dirty);
    }
}

// The variables that stand for the cells of inner loops are not memory for long.
static bool is_own_variable(const IrValue *address) {
    return address->op == IR_ADDRESS && (address->object->name == value_name || address->object->name == flag_name);
}

static bool is_known(Aliases *aliases, const Cell *cells, uint32_t count, const IrValue *store) {
    for (uint32_t i = 0; i < count; i++)
        if (is_same_cell(aliases, cells[i].store, store))
            return true;
    return false;
}

static uint32_t find_cells(Loop *loop, Cell cells[MOST_CELLS]) {
    uint32_t count = 0, tries = 0;
    VECTOR_FOR_EACH (access, &loop->accesses) {
        IrValue *store = *access;
        if (count < MOST_CELLS && tries < MOST_TRIES && store->op == IR_STORE && !loop_note(loop, store)->is_final &&
            is_invariant_in(loop, store->operands[0]) && !is_own_variable(store->operands[0]) &&
            !is_known(loop->aliases, cells, count, store)) {
            tries++;
            count += find_cell(loop, store, &cells[count]);
        }
    }
    return count;
}

bool promote_in_loop(Loop *loop, bool explains) {
    IrFunction *kernel = loop->pass->kernel;
    Cell cells[MOST_CELLS];
    const uint32_t count = find_cells(loop, cells);
    if (!count)
        return false;
    guard_loop(loop);
    for (Cell *cell = cells; cell < cells + count; cell++) {
        if (explains)
            report_remark(loop->pass->diagnostics, cell->store->location,
                          cell->is_observed
                              ? "this cell is kept in a register during the loop, but is still stored in each "
                                "round: something else in the loop may read it"
                              : "this cell is kept in a register during the loop, and stored after it");
        begin_cell(loop, cell);
        VECTOR_FOR_EACH (access, &cell->accesses)
            replace_access(kernel, cell, *access);
    }
    VECTOR_FOR_EACH (exit, &loop->exits)
        if ((*exit)->op == IR_RETURN || (*exit)->target != loop->construct)
            store_cells(kernel, cells, count, *exit);
    store_cells(kernel, cells, count, loop->construct->next);
    return true;
}

static bool promote_and_explain(Loop *loop) { return promote_in_loop(loop, true); }

bool promote_cells(Pass *pass) { return for_each_loop(pass, promote_and_explain, WITH_ALIASES, NULL); }
