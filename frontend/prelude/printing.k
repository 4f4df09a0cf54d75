// printf, which the checker turns into the operation `print`, and what a failed assert calls.
__device__ int printf(const char *format, ...);

constexpr void __assert_fail(const char *condition, const char *file, unsigned line, const char *function) {
    __kc_fail(condition, file, line, function);
}

__device__ void __trap() { __kc_fail("__trap() is not called", "", 0, ""); }
