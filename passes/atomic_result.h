// An atomic operation as plain arithmetic, for the passes that take one apart.
#ifndef KC_PASSES_ATOMIC_RESULT_H
#define KC_PASSES_ATOMIC_RESULT_H

#include "ir/builder.h"

// What `atomic` leaves in a cell that held `old`.
IrValue *build_atomic_result(IrBuilder *b, const IrValue *atomic, IrValue *old);

#endif
