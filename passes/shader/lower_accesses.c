// Makes every access move whole cells of its root: see ir/cells.h. It takes what lower_pointers leaves.
//
//     load i64 offset(a, 8 * i)          pack(load i32 cell(a, 2 * i), load i32 cell(a, 2 * i + 1))
//     store i8 offset(a, i), x           a CAS loop on cell(a, i / 4) that changes one byte
//
// An atomic `and` and then an `or` would spare the neighbours too, but two racing stores of one byte could leave a
// mixture of both.
#include <string.h>

#include "ir/bindings.h"
#include "passes/atomics/atomic_forms.h"
#include "passes/passes.h"
#include "passes/shader/cell_address.h"
#include "support/bits.h"

// What decides the type of a root's cells.
typedef struct {
    bool needs_wide, adds_floats, needs_integers;
} Needs;

// An access, or one of the pieces that a wide or unaligned access is cut into.
typedef struct {
    const IrValue *access;
    IrType cell, type;
    uint32_t alignment;
    CellAddress address;
} Piece;

static bool is_private(const IrValue *access) { return ir_access_root(access)->space == SPACE_LOCAL; }

static void note_needs(const Target *target, const IrValue *access, Needs *needs) {
    const IrType type = ir_access_type(access);
    if (is_private(access))
        return;
    if (access->op == IR_ATOMIC) {
        needs->needs_wide |= ir_width(type) == 64;
        *(type == IR_F32 ? &needs->adds_floats : &needs->needs_integers) = true;
        return;
    }
    // Other threads must not see half of a volatile value.
    const bool has_wide_cells = target_has_atomic(target, ir_access_root(access)->space, ATOMIC_CAS, IR_I64);
    needs->needs_wide |= access->access.is_volatile && ir_width(type) == 64 && has_wide_cells;
    needs->needs_integers |= access->op == IR_STORE && smaller(ir_size(type), access->access.alignment) < 4;
}

static IrType choose_cell(const Needs *needs) {
    return needs->needs_wide ? IR_I64 : needs->adds_floats && !needs->needs_integers ? IR_F32 : IR_I32;
}

// For the CPU, which may run this form too. The host knows the size of a variable that it can name.
static void pad_object(Arena *arena, IrObject *object, unsigned cell_size) {
    const uint64_t size = align_up(object->size, cell_size);
    object->alignment = larger(object->alignment, cell_size);
    if (object->type || size == object->size)
        return;
    if (object->initial)
        object->initial = memcpy(ARENA_ARRAY(arena, uint8_t, size), object->initial, object->size);
    object->size = size;
}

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
    IrValue *found = access_cell(b, piece, IR_ATOMIC, (IrValue *[]){old, changed_cell(b, piece, old, stored)}, 2);
    found->access.atomic = ATOMIC_CAS;
    IrValue *test = ir_begin_if(b, ir_binary(b, IR_EQ, found, old));
    ir_build(b, IR_BREAK, IR_VOID, &found, 1)->target = loop;
    ir_end(b, test);
    ir_build(b, IR_REPEAT, IR_VOID, &found, 1)->target = loop;
    ir_end(b, loop);
    return ir_add_result(b->function, loop, piece->cell);
}

static Piece piece_at(IrBuilder *b, const IrValue *access, IrType cell, IrType type, uint32_t offset) {
    const uint32_t alignment = 1u << trailing_zeros(access->access.alignment | offset);
    IrValue *bytes = access->operands[0]->operands[1];
    return (Piece){access, cell, type, alignment,
                   build_cell_address(b, ir_access_root(access), bytes, offset, alignment, ir_size(cell))};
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
        if (ir_size(type) == ir_size(cell))
            access_cell(b, &piece, IR_STORE, (IrValue *[]){ir_reinterpret(b, cell, part)}, 1);
        else
            update_cell(b, &piece, part);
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

// Direct3D declares the module's variables as one array, so there they have one type of cell.
static Needs *needs_of(const Target *target, SideTable *needs, Needs *of_variables, const IrValue *root) {
    const bool is_pooled = target->direct3d.is_set && root->op == IR_ADDRESS && ir_is_variable(root->object);
    return is_pooled ? of_variables : &SIDE(needs, Needs, root);
}

bool lower_accesses(Pass *pass) {
    pass->kernel->module->binds_at_any_cell = pass->target->direct3d.is_set;
    Needs of_variables = {0};
    SideTable needs = SIDE_TABLE(pass->scratch, Needs);
    IR_WALK (value, &pass->kernel->body)
        if (ir_is_access(value))
            note_needs(pass->target, value, needs_of(pass->target, &needs, &of_variables, ir_access_root(value)));
    IR_WALK (value, &pass->kernel->body) {
        ir_update_operands(value);
        if (!ir_is_access(value))
            continue;
        const IrValue *root = ir_access_root(value);
        const IrType cell = choose_cell(needs_of(pass->target, &needs, &of_variables, root));
        if (root->op == IR_ADDRESS)
            pad_object(pass->kernel->module->arena, root->object, ir_size(cell));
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
