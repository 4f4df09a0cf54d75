// Asks the processor for the features that ir/simd.c lets each level use.
#include "cpu_simd.h"

#if defined(__x86_64__) && defined(__GNUC__)

#include <cpuid.h>
#include <stdbool.h>

enum { EAX, EBX, ECX, EDX };
enum { SAVES_AVX = 0x06, SAVES_AVX512 = 0xe6 };

static bool has_features(unsigned leaf, unsigned word, unsigned wanted) {
    unsigned words[4] = {0};
    return __get_cpuid_count(leaf, 0, &words[EAX], &words[EBX], &words[ECX], &words[EDX]) &&
           (words[word] & wanted) == wanted;
}

static bool saves_registers(unsigned wanted) {
    unsigned low, high;
    __asm__ volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
    return (low & wanted) == wanted;
}

kc_cpu_simd kc_best_simd(void) {
    if (!has_features(1, ECX, bit_OSXSAVE | bit_AVX | bit_FMA | bit_POPCNT) || !saves_registers(SAVES_AVX) ||
        !has_features(7, EBX, bit_AVX2 | bit_BMI | bit_BMI2) || !has_features(0x80000001, ECX, bit_LZCNT))
        return KC_CPU_SSE2;
    const unsigned avx512 = bit_AVX512F | bit_AVX512VL | bit_AVX512BW | bit_AVX512DQ | bit_AVX512CD;
    return saves_registers(SAVES_AVX512) && has_features(7, EBX, avx512) ? KC_CPU_AVX512 : KC_CPU_AVX2;
}

#else

kc_cpu_simd kc_best_simd(void) { return KC_CPU_SSE2; }

#endif
