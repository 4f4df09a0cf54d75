#ifndef KC_RUNTIME_CPU_SIMD_H
#define KC_RUNTIME_CPU_SIMD_H

#include "kc_cpu.h"

// The widest vectors that this processor has and that the system saves the registers of.
kc_cpu_simd kc_best_simd(void);

#endif
