// Checks the rules of ir/ir.h and ir/ops.def, so that a faulty pass gives an error and not wrong code.
#ifndef KC_IR_VALIDATE_H
#define KC_IR_VALIDATE_H

#include "ir/ir.h"
#include "support/diagnostics.h"

// Reports the first broken rule as an internal error that names `culprit`: the pass that ran last.
bool ir_validate(const IrFunction *function, const char *culprit, Diagnostics *diagnostics);

#endif
