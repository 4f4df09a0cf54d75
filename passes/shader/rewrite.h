// The walk of a pass that replaces pure instructions one at a time.
#ifndef KC_PASSES_SHADER_REWRITE_H
#define KC_PASSES_SHADER_REWRITE_H

#include "passes/passes.h"

// Builds what replaces an instruction, or gives NULL to keep it. What it builds is not offered to it.
typedef IrValue *PureRule(IrBuilder *b, const Pass *pass, const IrValue *value);

// Returns whether the rule replaced anything.
bool rewrite_pure_instructions(Pass *pass, PureRule *rule);

#endif
