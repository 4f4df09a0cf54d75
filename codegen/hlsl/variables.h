// Which values are written inside the expression that uses them, and which variable holds each of the others.
#ifndef KC_CODEGEN_HLSL_VARIABLES_H
#define KC_CODEGEN_HLSL_VARIABLES_H

#include "ir/ir.h"

typedef struct Variable Variable;
struct Variable {
    const char *source_name;
    IrType type;
    Variable *merged_into;
    const IrValue *claimed_by; // the last construct that gave it to one of its results or carried values

    const char *name; // NULL until it has been declared
    uint32_t readers; // among the assignments of one jump that are still to be written
};

typedef struct Placement Placement;

Placement *place_values(Arena *arena, const IrFunction *kernel);

// Whether an instruction is a statement: neither unused and idle, nor a part of a later one.
bool is_statement(const Placement *placement, const IrValue *value);
bool is_nested(const Placement *placement, const IrValue *value);
bool is_used(const Placement *placement, const IrValue *value);

const IrValue *next_statement(const Placement *placement, const IrValue *value); // it, or the first after it

// NULL for a leaf and for a nested value.
Variable *variable_of(const Placement *placement, const IrValue *value);

// An operand as HLSL sees it: an access takes an index in place of a pointer.
static inline const IrValue *written_operand(const IrValue *value, uint32_t index) {
    const IrValue *operand = value->operands[index];
    return operand->op == IR_CELL ? operand->operands[1] : operand;
}

// Whether a loop becomes a function of its own, which takes the name that a pass gave it.
bool is_helper_loop(const Placement *placement, const IrValue *value);

// Whether a value is defined in a construct's blocks, or is carried by it.
bool is_defined_in(const Placement *placement, const IrValue *value, const IrValue *construct);

#endif
