// Makes every access move whole cells of its root: see ir/cells.h. It takes what lower_pointers leaves.
//
//     load i64 offset(a, 8 * i)          pack(load i32 cell(a, 2 * i), load i32 cell(a, 2 * i + 1))
//     store i8 offset(a, i), x           without narrow cells, a CAS loop on cell(a, i / 4) that changes one byte
//
// An atomic `and` and then an `or` would spare the neighbours too, but two racing stores of one byte could leave a
// mixture of both.
#include "ir/cells.h"
#include "passes/atomics/atomic_forms.h"
#include "passes/shader/cell_address.h"
#include "passes/shader/choose_cells.h"
#include "support/bits.h"

// An access, or one of the pieces that a wide or unaligned access is cut into.
typedef struct {
    const IrValue *access;
    IrType cell, type;
    uint32_t alignment;
    CellAddress address;
} Piece;

static bool is_private(const IrValue *access) { return ir_access_root(access)->space == SPACE_LOCAL; }

static IrValue *access_cell(IrBuilder *b, const Piece *piece, IrOp op, IrValue *const *operands, uint32_t count) {
    IrValue *all[3] = {piece->address.pointer};
    for (uint32_t i = 0; i < count; i++)
        all[i + 1] = operands[i];
    IrValue *access = ir_build(b, op, op == IR_STORE ? IR_VOID : piece->cell, all, count + 1);
    access->access = piece->access->access;
    access->access.alignment = (uint32_t)larger(piece->alignment, ir_size(piece->cell));
    return access;
}

static IrValue *as_integer(IrBuilder *b, IrValue *x) {
    return ir_reinterpret(b, ir_integer_type(ir_width(x->type)), x);
}

static IrValue *extract(IrBuilder *b, const Piece *piece, IrValue *cell) {
    IrValue *bits = ir_binary(b, IR_SHR_U, as_integer(b, cell), piece->address.shift);
    return ir_reinterpret(b, piece->type, ir_resize(b, ir_integer_type(ir_width(piece->type)), bits));
}

static IrValue *insert(IrBuilder *b, const Piece *piece, IrValue *cell, IrValue *value) {
    IrValue *shift = piece->address.shift;
    IrValue *mask = ir_binary(b, IR_SHL, ir_constant(b, cell->type, low_mask(ir_width(piece->type))), shift);
    IrValue *kept = ir_binary(b, IR_AND, cell, ir_not(b, mask));
    return ir_binary(b, IR_OR, kept, ir_binary(b, IR_SHL, ir_resize(b, cell->type, as_integer(b, value)), shift));
}

// `stored` is NULL for an atomic.
static IrValue *changed_cell(IrBuilder *b, const Piece *piece, IrValue *cell, IrValue *stored) {
    return insert(b, piece, cell,
                  stored ? stored : build_update(b, piece->access, as_integer(b, extract(b, piece, cell))));
}

static void leave_if(IrBuilder *b, IrValue *condition, IrValue *loop, IrValue *result) {
    IrValue *test = ir_begin_if(b, condition);
    ir_build(b, IR_BREAK, IR_VOID, &result, 1)->target = loop;
    ir_end(b, test);
}

// Changes a piece and nothing else of its cell, and gives the cell as it was.
static IrValue *update_cell(IrBuilder *b, const Piece *piece, IrValue *stored) {
    IrValue *first = access_cell(b, piece, IR_LOAD, NULL, 0);
    if (is_private(piece->access)) {
        access_cell(b, piece, IR_STORE, (IrValue *[]){changed_cell(b, piece, first, stored)}, 1);
        return first;
    }
    IrValue *loop = ir_begin_loop(b), *old = ir_add_carried(b->function, loop, piece->cell);
    loop->name =
        arena_format(b->function->module->arena, "%s_%s", stored ? "store" : "update", ir_type_name(piece->type));
    old->name = "expected";
    ir_append_operands(b->function, loop, &first, 1);
    IrValue *changed = changed_cell(b, piece, old, stored);
    if (stored) // many threads often store the same flag, and then only the first has to win
        leave_if(b, ir_binary(b, IR_EQ, changed, old), loop, old);
    IrValue *found = access_cell(b, piece, IR_ATOMIC, (IrValue *[]){old, changed}, 2);
    found->access.atomic = ATOMIC_CAS;
    leave_if(b, ir_binary(b, IR_EQ, found, old), loop, found);
    ir_build(b, IR_REPEAT, IR_VOID, &found, 1)->target = loop;
    ir_end(b, loop);
    return ir_add_result(b->function, loop, piece->cell);
}

static Piece piece_at(IrBuilder *b, const IrValue *access, IrType cell, IrType type, uint32_t offset) {
    const uint32_t alignment = 1u << trailing_zeros(access->access.alignment | offset);
    IrValue *bytes = access->operands[0]->operands[1];
    const CellAddress address = build_cell_address(b, ir_access_root(access), bytes, offset, alignment, ir_size(cell));
    return (Piece){access, cell, type, alignment, address};
}

static IrType piece_type(const IrValue *access, IrType cell) {
    const uint64_t size = smaller(smaller(ir_size(ir_access_type(access)), ir_size(cell)), access->access.alignment);
    return ir_integer_type(8 * (unsigned)size);
}

static IrValue *lower_load(IrBuilder *b, const IrValue *load, IrType cell) {
    const IrType type = piece_type(load, cell), whole = ir_integer_type(ir_width(load->type));
    IrValue *bits = NULL;
    for (uint32_t offset = 0; offset < ir_size(whole); offset += ir_size(type)) {
        const Piece piece = piece_at(b, load, cell, type, offset);
        IrValue *part = ir_resize(b, whole, extract(b, &piece, access_cell(b, &piece, IR_LOAD, NULL, 0)));
        bits = bits ? ir_binary(b, IR_OR, bits, ir_immediate(b, IR_SHL, part, UINT64_C(8) * offset)) : part;
    }
    return ir_reinterpret(b, load->type, bits);
}

static void lower_store(IrBuilder *b, const IrValue *store, IrType cell) {
    const IrType type = piece_type(store, cell);
    IrValue *bits = as_integer(b, store->operands[1]);
    for (uint32_t offset = 0; offset < ir_size(bits->type); offset += ir_size(type)) {
        const Piece piece = piece_at(b, store, cell, type, offset);
        IrValue *part = ir_resize(b, type, offset ? ir_immediate(b, IR_SHR_U, bits, UINT64_C(8) * offset) : bits);
        if (ir_size(type) < ir_size(cell)) {
            update_cell(b, &piece, part);
            continue;
        }
        part = ir_reinterpret(b, cell, part);
        access_cell(b, &piece, IR_STORE, &part, 1);
    }
}

// No other thread can see local memory.
static IrValue *lower_atomic(IrBuilder *b, IrValue *atomic, IrType cell) {
    if (is_private(atomic)) {
        IrValue *old = lower_load(b, atomic, cell);
        atomic->operands[1] = ir_reinterpret(b, old->type, build_update(b, atomic, as_integer(b, old)));
        lower_store(b, atomic, cell);
        return old;
    }
    const Piece piece = piece_at(b, atomic, cell, atomic->type, 0);
    if (atomic->type == cell)
        return access_cell(b, &piece, IR_ATOMIC, atomic->operands + 1, atomic->operand_count - 1);
    return extract(b, &piece, update_cell(b, &piece, NULL));
}

bool lower_accesses(Pass *pass) {
    pass->kernel->module->binds_at_any_cell = pass->target->direct3d.is_set;
    CellChoices choices = choose_cells(pass);
    IR_WALK (value, &pass->kernel->body) {
        ir_update_operands(value);
        if (!ir_is_access(value))
            continue;
        const IrType cell = cell_of_access(&choices, value);
        IrBuilder b = ir_builder_before(pass->kernel, value);
        IrValue *pointer = value->operands[0];
        if (value->op == IR_STORE) {
            lower_store(&b, value, cell);
            ir_remove(value);
        } else {
            ir_replace(value, value->op == IR_LOAD ? lower_load(&b, value, cell) : lower_atomic(&b, value, cell));
        }
        ir_remove(pointer);
    }
    return true;
}
