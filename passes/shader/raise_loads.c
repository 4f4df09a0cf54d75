// Moves loads ahead of the stores to their buffer that cannot touch them, so that they wait for memory together. A
// shader's driver keeps such accesses in order, even at a constant distance.
//
//     x = a[i]; a[i] = f(x); y = a[i + 64]; a[i + 64] = f(y)          x = a[i]; y = a[i + 64]; a[i] = f(x); ...
#include "passes/analysis/aliases.h"
#include "passes/passes.h"

// For one place: the stores that may be passed, and the bytes that may be loaded there and so take registers.
enum { MOST_STORES = 16, MOST_BYTES = 64, DEEPEST_ADDRESS = 12 };

typedef struct {
    Aliases aliases;
    const bool *is_written; // by origin
    SideTable stretches;    // of uint32_t: the stretch that an instruction is in

    // The stretch in hand starts at the first of these, and holds only arithmetic and plain accesses.
    IrValue *stores[MOST_STORES];
    uint32_t stretch, store_count, bytes;
} Raiser;

static bool is_in_stretch(Raiser *raiser, const IrValue *value) {
    return SIDE(&raiser->stretches, uint32_t, value) == raiser->stretch;
}

static bool can_compute_ahead(Raiser *raiser, const IrValue *value, unsigned *steps) {
    if (!is_in_stretch(raiser, value))
        return true;
    bool can = ++*steps <= DEEPEST_ADDRESS && ir_op_has(value->op, TRAIT_PURE);
    for (uint32_t i = 0; can && i < value->operand_count; i++)
        can = can_compute_ahead(raiser, value->operands[i], steps);
    return can;
}

static void raise_value(Raiser *raiser, IrValue *value) {
    if (!is_in_stretch(raiser, value))
        return;
    for (uint32_t i = 0; i < value->operand_count; i++)
        raise_value(raiser, value->operands[i]);
    SIDE(&raiser->stretches, uint32_t, value) = 0;
    ir_move(value, value->block, raiser->stores[0]);
}

// The driver does see that nothing changes a buffer which is only read.
static bool may_raise(Raiser *raiser, const IrValue *load) {
    bool is_written = false;
    VECTOR_FOR_EACH (origin, origins_of(&raiser->aliases.origins, load->operands[0]))
        is_written |= raiser->is_written[*origin];
    unsigned steps = 0;
    if (!is_written || raiser->bytes >= MOST_BYTES || !can_compute_ahead(raiser, load->operands[0], &steps))
        return false;
    for (uint32_t i = 0; i < raiser->store_count; i++)
        if (may_overlap(&raiser->aliases, raiser->stores[i], load))
            return false;
    return true;
}

static void end_stretch(Raiser *raiser) {
    raiser->stretch++;
    raiser->store_count = raiser->bytes = 0;
}

bool raise_loads(Pass *pass) {
    if (target_can(pass->target, CAN_POINT) || !target_can(pass->target, CAN_OVERLAP_LOADS))
        return false;
    Raiser raiser = {find_aliases(pass->scratch, pass->kernel), .stretches = SIDE_TABLE(pass->scratch, uint32_t),
                     .stretch = 1};
    raiser.is_written = find_written_origins(&raiser.aliases.origins);
    bool changed = false;
    IR_WALK (value, &pass->kernel->body) {
        if (!ir_op_has(value->op, TRAIT_PURE) && !is_plain_access(value)) {
            end_stretch(&raiser);
            continue;
        }
        const IrSpace space = ir_is_access(value) ? value->operands[0]->space : SPACE_LOCAL;
        if (value->op == IR_STORE && (space == SPACE_GLOBAL || space == SPACE_GENERIC)) {
            if (raiser.store_count == MOST_STORES || raiser.bytes >= MOST_BYTES)
                end_stretch(&raiser);
            raiser.stores[raiser.store_count++] = value;
        }
        if (!raiser.store_count)
            continue;
        SIDE(&raiser.stretches, uint32_t, value) = raiser.stretch;
        if (value->op == IR_LOAD && space == SPACE_GLOBAL && may_raise(&raiser, value)) {
            raise_value(&raiser, value);
            raiser.bytes += ir_size(value->type);
            changed = true;
        }
    }
    return changed;
}
