// Makes instructions at a cursor. It folds nothing: what the front end builds is the meaning of the source.
//
// Code that needs a variable, in the front end or in a pass, takes a local object with ir_variable and loads and stores
// it; the promote pass turns that into SSA values.
#ifndef KC_IR_BUILDER_H
#define KC_IR_BUILDER_H

#include "ir/ir.h"

typedef struct {
    IrFunction *function;
    IrBlock *block;
    IrValue *before;   // NULL at the end of the block
    Location location; // given to each new instruction
} IrBuilder;

IrBuilder ir_builder_at_end(IrFunction *function, IrBlock *block);
IrBuilder ir_builder_before(IrFunction *function, IrValue *value); // takes the value's location

// Right after an instruction, or where a result or a carried value is first visible.
IrBuilder ir_builder_after_definition(IrFunction *function, const IrValue *value);

// False right after a break or a return. What is built there is accepted and dropped.
bool ir_is_reachable(const IrBuilder *b);

// Leaves.
IrValue *ir_constant(IrBuilder *b, IrType type, uint64_t bits); // cut to the type's width; 0 is the null pointer
IrValue *ir_float_constant(IrBuilder *b, IrType type, double number);
IrValue *ir_parameter(IrBuilder *b, IrType type, uint32_t index, uint32_t offset);
IrValue *ir_address(IrBuilder *b, IrObject *object);
IrValue *ir_builtin(IrBuilder *b, IrBuiltin which, uint32_t axis);
static inline IrValue *ir_bool(IrBuilder *b, bool truth) { return ir_constant(b, IR_BOOL, truth); }
static inline IrValue *ir_i32(IrBuilder *b, uint64_t bits) { return ir_constant(b, IR_I32, bits); }
static inline IrValue *ir_i64(IrBuilder *b, uint64_t bits) { return ir_constant(b, IR_I64, bits); }

// Any instruction but a construct.
IrValue *ir_build(IrBuilder *b, IrOp op, IrType type, IrValue *const *operands, uint32_t count);

// These work the result's type out from the operation.
IrValue *ir_unary(IrBuilder *b, IrOp op, IrValue *x);
IrValue *ir_binary(IrBuilder *b, IrOp op, IrValue *x, IrValue *y);
IrValue *ir_ternary(IrBuilder *b, IrOp op, IrValue *x, IrValue *y, IrValue *z);
IrValue *ir_immediate(IrBuilder *b, IrOp op, IrValue *x, uint64_t y); // y takes x's type, or i32 as a shift count
IrValue *ir_select(IrBuilder *b, IrValue *condition, IrValue *if_true, IrValue *if_false);
IrValue *ir_not(IrBuilder *b, IrValue *x); // of an integer or a bool
IrValue *ir_negate(IrBuilder *b, IrValue *x);

// These give `x` itself if it has the type already.
IrValue *ir_convert(IrBuilder *b, IrOp op, IrType type, IrValue *x);
IrValue *ir_resize(IrBuilder *b, IrType type, IrValue *x);      // truncates or zero-extends
IrValue *ir_reinterpret(IrBuilder *b, IrType type, IrValue *x); // between any two types of one size
static inline IrValue *ir_low_word(IrBuilder *b, IrValue *x) { return ir_resize(b, IR_I32, x); }

// Accesses start out aligned to their size; change `access` on the result for anything else.
IrValue *ir_offset(IrBuilder *b, IrValue *pointer, int64_t bytes);
IrValue *ir_element(IrBuilder *b, IrValue *pointer, IrValue *unsigned_index, uint64_t element_size);
IrValue *ir_load(IrBuilder *b, IrType type, IrValue *pointer);
IrValue *ir_store(IrBuilder *b, IrValue *pointer, IrValue *value);
IrValue *ir_atomic(IrBuilder *b, IrAtomicOp op, IrValue *pointer, IrValue *value);
IrValue *ir_compare_and_swap(IrBuilder *b, IrValue *pointer, IrValue *expected, IrValue *value);
IrValue *ir_barrier(IrBuilder *b);
IrValue *ir_fence(IrBuilder *b, IrScope scope);
IrValue *ir_call(IrBuilder *b, IrFunction *callee, IrValue *const *arguments, uint32_t count);

// A scalar in a new local object. It may be a bool.
typedef struct {
    IrValue *address;
    IrType type;
} IrVariable;

IrVariable ir_variable(IrBuilder *b, IrType type, const char *name);
IrValue *ir_get(IrBuilder *b, IrVariable variable);
void ir_set(IrBuilder *b, IrVariable variable, IrValue *value);

// A new variable that gets an instruction's value, a result or a carried value as soon as that is defined.
IrVariable ir_copy_to_variable(IrFunction *function, IrValue *value);

// Beginning a construct moves the cursor into it. ir_begin_else and ir_end close the current block, with a break or a
// repeat if it is still open, and ir_end moves the cursor past the construct.
IrValue *ir_begin_if(IrBuilder *b, IrValue *condition);
void ir_begin_else(IrBuilder *b, IrValue *construct);
IrValue *ir_begin_loop(IrBuilder *b);
IrValue *ir_begin_scope(IrBuilder *b);
void ir_end(IrBuilder *b, IrValue *construct);

IrValue *ir_break(IrBuilder *b, IrValue *target);
void ir_break_if(IrBuilder *b, IrValue *condition, IrValue *target);
IrValue *ir_return(IrBuilder *b, IrValue *value); // NULL in a function with no result

#endif
