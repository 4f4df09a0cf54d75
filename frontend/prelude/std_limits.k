// std::numeric_limits.
namespace std {
template <class T> struct numeric_limits {
    static_assert(is_integral<T>::value, "numeric_limits takes an integer, float or double");
    static constexpr bool is_specialized = true, is_integer = true, is_exact = true, is_signed = (T)-1 < 0;
    static constexpr bool has_infinity = false, has_quiet_NaN = false, is_iec559 = false;
    static constexpr int radix = 2, digits = is_same<const T, const bool>::value ? 1 : 8 * sizeof(T) - is_signed;
    static constexpr int digits10 = digits * 643 / 2136;
    static constexpr T max() { return (T)(~0UL >> (64 - digits)); }
    static constexpr T min() { return is_signed ? -max() - 1 : 0; }
    static constexpr T lowest() { return min(); }
    static constexpr T epsilon() { return 0; }
    static constexpr T infinity() { return 0; }
    static constexpr T quiet_NaN() { return 0; }
};

#define LIMITS(T, bits, decimals, exponent, smallest, normal, step, largest)                                           \
    template <> struct numeric_limits<T> {                                                                             \
        static constexpr bool is_specialized = true, is_integer = false, is_exact = false, is_signed = true;           \
        static constexpr bool has_infinity = true, has_quiet_NaN = true, is_iec559 = true;                             \
        static constexpr int radix = 2, digits = bits, digits10 = decimals;                                            \
        static constexpr int min_exponent = 3 - exponent, max_exponent = exponent;                                     \
        static constexpr T max() { return largest; }                                                                   \
        static constexpr T min() { return normal; }                                                                    \
        static constexpr T lowest() { return -largest; }                                                               \
        static constexpr T denorm_min() { return smallest; }                                                           \
        static constexpr T epsilon() { return step; }                                                                  \
        static constexpr T infinity() { return (T)__builtin_inff(); }                                                  \
        static constexpr T quiet_NaN() { return sizeof(T) == 4 ? (T)__builtin_nanf("") : (T)__builtin_nan(""); }       \
    };

LIMITS(float, 24, 6, 128, 0x1p-149f, 0x1p-126f, 0x1p-23f, 0x1.fffffep127f)
LIMITS(double, 53, 15, 1024, 0x1p-1074, 0x1p-1022, 0x1p-52, 0x1.fffffffffffffp1023)

template <class T> struct numeric_limits<const T> : numeric_limits<T> {};
} // namespace std
