// Says where each thread's index and local variables come from, given its lane. The arrays of a gang's threads are
// interleaved where they can be, so that the same element of each is one vector.
//
//     threadIdx.x                    x of lane 0 + lane
//     float own[8]; own[i]           float own[8][lanes]; own[i][lane]
#include "passes/gangs/gangs.h"
#include "passes/gangs/lanes.h"
#include "support/bits.h"

// What is noted of a pointer.
typedef struct {
    IrValue *root; // the address of the local object that it is an offset from, or NULL
    // Of such an address:
    unsigned cell; // the size of its accesses
    bool stays_whole;
} Note;

// `number` is below `size` already. The mask changes nothing, but tells the simplifier so.
static IrValue *below(IrBuilder *b, IrValue *number, uint32_t size) {
    return ir_immediate(b, IR_AND, number, low_mask(bit_length(size - 1)));
}

static void find_flat_index(IrBuilder *b, IrValue *rest, const uint32_t *block, IrValue **index) {
    for (uint32_t axis = 0, above = block[0] * block[1] * block[2]; axis < 3; axis++) {
        above /= block[axis];
        index[axis] = above > 1 ? ir_immediate(b, IR_REM_U, rest, block[axis]) : rest;
        rest = above > 1 ? ir_immediate(b, IR_DIV_U, rest, block[axis]) : ir_i32(b, 0);
    }
}

// `block` is NULL if its size is not known. Lanes past the end of a row, or of a flat block, return at once.
static void spread_indexes(IrBuilder *b, const uint32_t *block, IrValue **index, IrValue **size) {
    const IrGangs *gangs = &b->function->gangs;
    for (uint32_t axis = 0; axis < 3; axis++) {
        index[axis] = ir_builtin(b, BUILTIN_THREAD_INDEX, axis);
        size[axis] = block ? ir_i32(b, block[axis]) : ir_builtin(b, BUILTIN_BLOCK_SIZE, axis);
        if (block && axis)
            index[axis] = below(b, index[axis], block[axis]);
    }
    if (gangs->row_multiple > 1)
        size[0] = ir_immediate(b, IR_AND, size[0], -(uint64_t)gangs->row_multiple);
    const uint32_t row = !block ? MAX_BLOCK_THREADS : gangs->is_flat ? block[0] * block[1] * block[2] : block[0];
    IrValue *first = ir_immediate(b, IR_AND, below(b, index[0], row), -(uint64_t)gangs->lanes);
    index[0] = ir_binary(b, IR_ADD, first, below(b, build_lane(b), gangs->lanes));
    if ((block ? row : gangs->row_multiple) % gangs->lanes) {
        IrValue *is_past = ir_begin_if(b, ir_binary(b, IR_LE_U, block ? ir_i32(b, row) : size[0], index[0]));
        ir_return(b, NULL);
        ir_end(b, is_past);
    }
    if (block && gangs->is_flat)
        find_flat_index(b, index[0], block, index);
}

static IrValue *root_of(SideTable *notes, IrValue *pointer) {
    const bool is_root = pointer->op == IR_ADDRESS && pointer->object->space == SPACE_LOCAL;
    return is_root ? pointer : SIDE(notes, Note, pointer).root;
}

// An object can be interleaved if it is only ever accessed in aligned cells of one size.
static void note_use(SideTable *notes, IrValue *user, uint32_t operand) {
    IrValue *root = root_of(notes, user->operands[operand]);
    if (!root)
        return;
    Note *note = &SIDE(notes, Note, root);
    if (user->op == IR_OFFSET) {
        SIDE(notes, Note, user).root = root;
    } else if ((user->op == IR_LOAD || user->op == IR_STORE) && operand == 0) {
        const unsigned size = ir_size(ir_access_type(user));
        note->stays_whole |=
            (note->cell && note->cell != size) || user->access.alignment < size || root->object->alignment < size;
        note->cell = size;
    } else {
        note->stays_whole = true;
    }
}

static IrValue *spread_object(IrBuilder *b, const IrObject *object, const Note *note) {
    const uint64_t size = align_up(object->size, object->alignment);
    IrObject *all = ir_object_create(b->function->module, SPACE_LOCAL, object->name, size * lane_count(b),
                                     larger(object->alignment, smaller(4 * lane_count(b), 64)));
    all->home = HOME_FRAME;
    IrValue *own = ir_element(b, ir_address(b, all), build_lane(b), note->stays_whole ? size : note->cell);
    own->space = SPACE_LOCAL;
    return own;
}

bool spread_threads(Pass *pass) {
    IrFunction *form = pass->kernel;
    SideTable notes = SIDE_TABLE(pass->scratch, Note), spread = SIDE_TABLE(pass->scratch, IrValue *);
    IR_WALK (value, &form->body)
        for (uint32_t i = 0; i < value->operand_count; i++)
            note_use(&notes, value, i);

    IrValue *first = form->body.first, *index[3], *size[3];
    IrBuilder start = ir_builder_before(form, first);
    spread_indexes(&start, pass->options->block, index, size);
    for (IrValue *value = first; value; value = ir_walk_next(&form->body, value)) {
        const IrValue *root = SIDE(&notes, Note, value).root;
        if (root && !SIDE(&notes, Note, root).stays_whole) {
            IrBuilder b = ir_builder_before(form, value);
            value->operands[1] = ir_immediate(&b, IR_MUL, value->operands[1], lane_count(&b));
        }
        for (uint32_t i = 0; i < value->operand_count; i++) {
            IrValue *leaf = value->operands[i], **own = &SIDE(&spread, IrValue *, leaf);
            if (leaf->op == IR_BUILTIN && leaf->builtin.which <= BUILTIN_BLOCK_SIZE)
                *own = (leaf->builtin.which == BUILTIN_THREAD_INDEX ? index : size)[leaf->builtin.axis];
            else if (!*own && root_of(&notes, leaf) == leaf)
                *own = spread_object(&start, leaf->object, &SIDE(&notes, Note, leaf));
            value->operands[i] = *own ? *own : leaf;
        }
    }
    return true;
}
