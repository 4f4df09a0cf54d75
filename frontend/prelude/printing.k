// printf, which the checker turns into the operation `print`, and what a failed assert calls.
__device__ int printf(const char *format, ...);

constexpr void __assert_fail(const char *condition, const char *file, unsigned line, const char *function) {
    __kc_fail(condition, file, line, function);
}
