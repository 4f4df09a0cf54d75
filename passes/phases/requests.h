// What a request does to its cell. The kernel and its settler both work that out.
#ifndef KC_PASSES_PHASES_REQUESTS_H
#define KC_PASSES_PHASES_REQUESTS_H

#include "passes/phases/plan.h"

static inline IrType bits_type(const RequestKind *kind) { return ir_integer_type(ir_width(kind->type)); }

// The bits that a request leaves in a cell that held `old`. The operands are bits too.
IrValue *build_served(IrBuilder *b, const Phases *phases, const RequestKind *kind, IrValue *old,
                      IrValue *const *operands);

// A counter after terms that sum to `total`. For an increment each term is 1, and `bound` is its operand.
IrValue *build_counted(IrBuilder *b, const RequestKind *kind, IrValue *start, IrValue *total, IrValue *bound);

#endif
