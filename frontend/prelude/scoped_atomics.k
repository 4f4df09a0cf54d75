// The _block and _system forms of the atomic functions. Each takes the cells that the plain form takes.
#define SCOPED(name, suffix, scope, if_signed, if_unsigned, if_float)                                                  \
    template <class T>                                                                                                 \
    __device__ auto name##suffix(T *cell, typename __kc_same<T>::type value) -> decltype(name(cell, value)) {          \
        if constexpr ((T)0.5 != 0)                                                                                     \
            return __kc_atomic_##if_float<scope>(cell, value);                                                         \
        else if constexpr ((T)-1 < 0)                                                                                  \
            return __kc_atomic_##if_signed<scope>(cell, value);                                                        \
        else                                                                                                           \
            return __kc_atomic_##if_unsigned<scope>(cell, value);                                                      \
    }

#define BOTH(name, if_signed, if_unsigned, if_float)                                                                   \
    SCOPED(name, _block, 1, if_signed, if_unsigned, if_float) SCOPED(name, _system, 2, if_signed, if_unsigned, if_float)

#define SWAPS(suffix, scope)                                                                                           \
    template <class T>                                                                                                 \
    __device__ auto atomicCAS##suffix(T *cell, typename __kc_same<T>::type expected, typename __kc_same<T>::type value) \
        -> decltype(atomicCAS(cell, expected, value)) {                                                                \
        return __kc_atomic_cas<scope>(cell, expected, value);                                                          \
    }                                                                                                                  \
    __device__ float atomicExch##suffix(float *cell, float value) {                                                    \
        return __kc_bitcast<float>(__kc_atomic_exchange<scope>(cell, __kc_bitcast<int>(value)));                       \
    }                                                                                                                  \
    __device__ double atomicExch##suffix(double *cell, double value) {                                                 \
        return __kc_bitcast<double>(__kc_atomic_exchange<scope>(cell, __kc_bitcast<long>(value)));                     \
    }

template <class T> struct __kc_same { typedef T type; };

BOTH(atomicAdd, add, add, fadd)
BOTH(atomicSub, sub, sub, none)
BOTH(atomicMin, min_s, min_u, fmin)
BOTH(atomicMax, max_s, max_u, fmax)
BOTH(atomicAnd, and, and, none)
BOTH(atomicOr, or, or, none)
BOTH(atomicXor, xor, xor, none)
BOTH(atomicExch, exchange, exchange, none)
BOTH(atomicInc, none, increment, none)
BOTH(atomicDec, none, decrement, none)
SWAPS(_block, 1)
SWAPS(_system, 2)
