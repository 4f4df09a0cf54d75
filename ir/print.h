// The IR as text, for -dump-ir and for tests.
#ifndef KC_IR_PRINT_H
#define KC_IR_PRINT_H

#include "ir/ir.h"
#include "support/text.h"

void ir_print_function(const IrFunction *function, Text *out);

#endif
