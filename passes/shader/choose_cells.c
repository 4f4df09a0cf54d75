// Words are the rule. Atomics need cells of their own type, and narrow accesses are faster with cells of their own
// size.
#include "passes/shader/choose_cells.h"

#include <string.h>

#include "ir/bindings.h"
#include "ir/layout.h"
#include "support/bits.h"

enum { WORD = 4 };

// Rough counts of instructions, and of the rounds of a loop.
enum { NARROW_LOAD_COST = 3, NARROW_STORE_COST = 6, CAS_LOOP_COST = 20, LOOP_WEIGHT = 8, GREATEST_WEIGHT = 1 << 18 };

// What a kernel does with a root. A set of sizes has those of the pieces that the accesses are cut into, ORed.
typedef struct {
    bool needs_wide, needs_integers, adds_floats, adds_doubles, has_atomics, has_narrow_atomics;
    unsigned sizes, whole_sizes; // the second of those that another thread must not see half done
    uint64_t bytes, word_cost;   // that it moves, and what that takes with words; both weighted by loops
    IrType cell;                 // unless it has views
} Needs;

static bool is_private(const IrValue *root) { return root->space == SPACE_LOCAL; }
static bool has_views(const Target *target, const IrValue *root) { return target->has_views && ir_is_buffer(root); }
static unsigned piece_size(const IrValue *access) {
    return (unsigned)smaller(ir_size(ir_access_type(access)), access->access.alignment);
}

static uint64_t weight_of(const IrValue *access) {
    uint64_t weight = 1;
    for (const IrValue *loop = access; weight < GREATEST_WEIGHT && (loop = ir_innermost_loop(loop));)
        weight *= LOOP_WEIGHT;
    return weight;
}

static void note_cost(const IrValue *access, Needs *needs) {
    const unsigned size = ir_size(ir_access_type(access)), piece = (unsigned)smaller(piece_size(access), WORD);
    const unsigned store_cost = is_private(ir_access_root(access)) ? NARROW_STORE_COST : CAS_LOOP_COST;
    const uint64_t weight = weight_of(access);
    needs->bytes += weight * size;
    needs->word_cost += weight * (size / piece) *
                        (piece == WORD           ? 1
                         : access->op == IR_LOAD ? NARROW_LOAD_COST
                                                 : store_cost);
}

static void note_needs(const Target *target, const IrValue *access, Needs *needs) {
    const IrType type = ir_access_type(access);
    const IrValue *root = ir_access_root(access);
    needs->sizes |= piece_size(access);
    if (!ir_is_buffer(root))
        note_cost(access, needs);
    if (is_private(root))
        return;
    // Threads that race to store zero leave no mixture.
    const bool clears = access->op == IR_STORE && ir_equals(access->operands[1], 0);
    if ((access->op != IR_LOAD && !clears) || access->access.is_volatile)
        needs->whole_sizes |= piece_size(access);
    if (access->op == IR_ATOMIC) {
        needs->has_atomics = true;
        needs->has_narrow_atomics |= ir_is_narrow(type);
        needs->needs_wide |= type == IR_I64;
        *(type == IR_F32 ? &needs->adds_floats : type == IR_F64 ? &needs->adds_doubles : &needs->needs_integers) = true;
        return;
    }
    // Other threads must not see half of a volatile value.
    const bool has_wide_cells = target_has_atomic(target, root->space, ATOMIC_CAS, IR_I64);
    needs->needs_wide |= access->access.is_volatile && ir_width(type) == 64 && has_wide_cells;
    needs->needs_integers |= access->op == IR_STORE && piece_size(access) < WORD;
}

static IrType word_type(const Needs *needs) { return needs->adds_floats && !needs->needs_integers ? IR_F32 : IR_I32; }

// The size of the narrowest access to an array, if cells of that size are right and worth it. Else 0.
static unsigned narrow_size(const Needs *needs) {
    const unsigned size = 1u << trailing_zeros(needs->sizes);
    const bool is_right = size < WORD && !needs->has_atomics && !(needs->whole_sizes & ~size);
    return is_right && needs->bytes / size < needs->word_cost ? size : 0;
}

bool dynamic_array_stays_words(const Pass *pass) {
    return ir_layout(pass->scratch, pass->kernel, SPACE_SHARED).bytes >= pass->target->sure_shared;
}

static IrType choose_cell(const Target *target, bool keeps_dynamic, const IrValue *root, const Needs *needs) {
    const bool may_be_narrow =
        is_private(root) || (root->space == SPACE_SHARED && !(root->object->is_dynamic && keeps_dynamic));
    const unsigned size = may_be_narrow ? narrow_size(needs) : 0;
    if (size & target->narrow_cells)
        return ir_integer_type(8 * size);
    return needs->needs_wide ? IR_I64 : word_type(needs);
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

// Direct3D declares the module's variables as one array, so there they have one type of cell.
static const IrValue *representative(const Target *target, const IrValue *root, const IrValue **first_variable) {
    if (!target->direct3d.is_set || root->op != IR_ADDRESS || !ir_is_variable(root->object))
        return root;
    return *first_variable = *first_variable ? *first_variable : root;
}

CellChoices choose_cells(Pass *pass) {
    CellChoices choices = {pass->target, SIDE_TABLE(pass->scratch, Needs *)};
    const bool keeps_dynamic = dynamic_array_stays_words(pass);
    const IrValue *first_variable = NULL;
    IrValueList roots = {0};
    IR_WALK (value, &pass->kernel->body) {
        if (!ir_is_access(value))
            continue;
        IrValue *root = ir_access_root(value);
        if (!SIDE(&choices.needs, Needs *, root)) {
            Needs *known = SIDE(&choices.needs, Needs *, representative(pass->target, root, &first_variable));
            SIDE(&choices.needs, Needs *, root) = known ? known : ARENA_NEW(pass->scratch, Needs);
            VECTOR_PUSH(pass->scratch, &roots, root);
        }
        note_needs(pass->target, value, SIDE(&choices.needs, Needs *, root));
    }
    VECTOR_FOR_EACH (root, &roots) {
        Needs *needs = SIDE(&choices.needs, Needs *, *root);
        needs->cell = choose_cell(pass->target, keeps_dynamic, *root, needs);
        if ((*root)->op == IR_ADDRESS)
            pad_object(pass->kernel->module->arena, (*root)->object, ir_size(needs->cell));
    }
    return choices;
}

// A CAS loop on a word would race with a narrow access beside it, so either all of those are native or none is.
static IrType view_type(const Target *target, const Needs *needs, const IrValue *access) {
    const unsigned size = piece_size(access);
    if (size < WORD) {
        const bool is_native = !(needs->sizes & (WORD - 1) & ~target->narrow_cells) && !needs->has_narrow_atomics;
        return is_native ? ir_integer_type(8 * size) : IR_I32;
    }
    if (access->op == IR_ATOMIC)
        return access->type;
    if (size > WORD && (needs->needs_wide || needs->adds_doubles))
        return needs->needs_wide ? IR_I64 : IR_F64;
    return word_type(needs);
}

IrType cell_of_access(CellChoices *choices, const IrValue *access) {
    const IrValue *root = ir_access_root(access);
    const Needs *needs = SIDE(&choices->needs, Needs *, root);
    return has_views(choices->target, root) ? view_type(choices->target, needs, access) : needs->cell;
}
