// Makes a launch fail when an atomic that a form has taken over is out of bounds or misaligned. Such a stray atomic
// sets a flag, which the runtime reads when it next waits, and the kernel goes on without it.
//
// With -split=off no parameter can bring the flags. There a stray atomic is a failed assertion, on targets that have
// those. passes/shader/fit_stray_flags.c removes flags that Direct3D has no room for.
#ifndef KC_PASSES_DETERMINISM_STRAYS_H
#define KC_PASSES_DETERMINISM_STRAYS_H

#include "passes/passes.h"

// `memory` names what the atomic was meant for, as in `'sums'` or `'left' or 'right'`.
void build_stray_report(const Pass *pass, IrBuilder *b, const char *memory);

// The same for any other fault, told in a clause of its own. With -split=off it goes unreported.
void build_fault_report(const Pass *pass, IrBuilder *b, const char *fault);

// Makes its flag ahead of time, for a report that is built after the kernel's parameters are settled.
void prepare_fault_report(IrFunction *kernel, const char *fault);

#endif
