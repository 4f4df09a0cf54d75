// Loads a `__constant__` cell once if many branches read it, as the copies of an unrolled `else if` chain do. In a
// shader it is in a buffer, so each branch would wait for its own load. PTX takes it as an operand, which is free.
//
//     if (a) f(c[0]); if (b) g(c[0]); ...          x = c[0]; if (a) f(x); if (b) g(x); ...
#include "passes/analysis/aliases.h"
#include "passes/analysis/fold.h"
#include "passes/passes.h"

enum { FEWEST_LOADS = 4, MOST_BYTES = 192 }; // the second is what they may take in registers

typedef struct {
    IrValueList loads;
    IrValue *base;
    int64_t offset;
    IrValue *place; // the last instruction that comes before all the loads, or holds the first
} Cell;

typedef VECTOR(Cell *) CellList;

static CellList find_cells(Pass *pass) {
    CellList cells = {0};
    Table known = {.arena = pass->scratch};
    SideTable is_passed = SIDE_TABLE(pass->scratch, bool);
    IR_WALK (value, &pass->kernel->body) {
        SIDE(&is_passed, bool, value) = true;
        if (value->op != IR_LOAD || !is_plain_access(value) || value->operands[0]->space != SPACE_CONSTANT)
            continue;
        int64_t offset;
        IrValue *base = split_constant_offset(value->operands[0], &offset);
        if (base->op != IR_ADDRESS || !enclosing_object(value))
            continue;
        const uint64_t key[] = {base->id, (uint64_t)offset, value->type};
        void **slot = table_slot(&known, key, sizeof key);
        if (!*slot) {
            Cell *fresh = *slot = ARENA_NEW(pass->scratch, Cell);
            *fresh = (Cell){.base = base, .offset = offset, .place = value};
            VECTOR_PUSH(pass->scratch, &cells, fresh);
        }
        Cell *cell = *slot;
        while (SIDE(&is_passed, bool, cell->place->block->last))
            cell->place = ir_parent(cell->place);
        VECTOR_PUSH(pass->scratch, &cell->loads, value);
    }
    return cells;
}

bool share_constants(Pass *pass) {
    if (target_can(pass->target, CAN_POINT))
        return false;
    const CellList cells = find_cells(pass);
    uint32_t bytes = 0;
    VECTOR_FOR_EACH (item, &cells) {
        const Cell *cell = *item;
        const IrValue *first = cell->loads.items[0];
        if (cell->loads.count < FEWEST_LOADS || bytes + ir_size(first->type) > MOST_BYTES)
            continue;
        bytes += ir_size(first->type);
        IrBuilder b = ir_builder_before(pass->kernel, cell->place);
        IrValue *shared = ir_load(&b, first->type, ir_offset(&b, cell->base, cell->offset));
        shared->access = first->access;
        VECTOR_FOR_EACH (load, &cell->loads)
            ir_replace(*load, shared);
    }
    return bytes > 0;
}
