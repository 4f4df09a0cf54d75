// Finds the values of a gang form that differ between lanes. All lanes go the same way there, so that is plain data
// flow from the lane's number and from the loads of vectors.
//
// A variable that is given such a value, as one that is kept across a barrier may be, gets a cell for each lane.
//
//     store saved, x; load saved             store_lanes saved, x, true; load_lanes saved, true
#include "passes/gangs/gangs.h"
#include "passes/gangs/lanes.h"
#include "support/bits.h"

typedef struct {
    SideTable holds_vector; // of bool, for the address of a variable
    bool changed;
} Marker;

static void mark(Marker *marker, bool *flag, bool holds) {
    marker->changed |= holds && !*flag;
    *flag |= holds;
}

static bool *note_of_variable(Marker *marker, const IrValue *access) {
    const IrValue *address = access->op == IR_LOAD || access->op == IR_STORE ? access->operands[0] : access;
    const bool is_variable =
        address->op == IR_ADDRESS && address->object->space == SPACE_LOCAL && address->object->home == HOME_GANG;
    return is_variable ? &SIDE(&marker->holds_vector, bool, address) : NULL;
}

static bool varies(const IrValue *value) {
    if (value->op == IR_LOAD_LANES || value->op == IR_GATHER || value->op == IR_PICK_LANES)
        return true;
    if (value->op == IR_SHUFFLE)
        return value->operands[2]->is_varying;
    for (uint32_t i = 0; i < value->operand_count && ir_op_has(value->op, TRAIT_PURE); i++)
        if (value->operands[i]->is_varying)
            return true;
    return false;
}

static void follow(Marker *marker, IrValue *value) {
    const IrValueList *merges = value->op == IR_LOOP     ? &value->construct->carried
                                : value->op == IR_REPEAT ? &value->target->construct->carried
                                : value->op == IR_BREAK  ? &value->target->construct->results
                                                         : NULL;
    for (uint32_t i = 0; merges && i < merges->count; i++)
        mark(marker, &merges->items[i]->is_varying, value->operands[i]->is_varying);
    bool *holds_vector = note_of_variable(marker, value);
    if (holds_vector && value->op == IR_STORE)
        mark(marker, holds_vector, value->operands[1]->is_varying);
    else
        value->is_varying = holds_vector ? *holds_vector : varies(value);
}

static void widen_access(IrFunction *form, IrValue *access) {
    IrBuilder b = ir_builder_before(form, access);
    IrObject *variable = access->operands[0]->object;
    variable->size = ir_size(ir_access_type(access)) * lane_count(&b);
    variable->alignment = smaller(variable->size, 64);
    access->op = access->op == IR_LOAD ? IR_LOAD_LANES : IR_STORE_LANES;
    ir_append_operands(form, access, (IrValue *[]){ir_bool(&b, true)}, 1);
}

static void clear_marks(const IrValueList *merges) {
    VECTOR_FOR_EACH (merge, merges)
        (*merge)->is_varying = false;
}

static Marker mark_values(Arena *arena, IrFunction *form) {
    Marker marker = {.holds_vector = SIDE_TABLE(arena, bool)};
    ir_builtin(&(IrBuilder){.function = form}, BUILTIN_LANE, 0)->is_varying = true;
    IR_WALK (value, &form->body)
        if (ir_is_construct(value)) {
            clear_marks(&value->construct->carried);
            clear_marks(&value->construct->results);
        }
    do {
        marker.changed = false;
        IR_WALK (value, &form->body)
            follow(&marker, value);
    } while (marker.changed);
    return marker;
}

void find_vectors(Arena *arena, IrFunction *form) { mark_values(arena, form); }

bool mark_vectors(Pass *pass) {
    Marker marker = mark_values(pass->scratch, pass->kernel);
    IR_WALK (value, &pass->kernel->body) {
        const bool *holds_vector = note_of_variable(&marker, value);
        if (holds_vector && *holds_vector)
            widen_access(pass->kernel, value);
    }
    return true;
}
