// CUDA's atomic functions, with more types than it has. Their scoped forms are in scoped_atomics.k.
#define ATOMIC(name, T, operation) __device__ T name(T *cell, T value) { return __kc_atomic_##operation(cell, value); }

#define INTEGER(name, if_signed, if_unsigned)                                                                          \
    ATOMIC(name, int, if_signed) ATOMIC(name, unsigned, if_unsigned)                                                   \
    ATOMIC(name, long long, if_signed) ATOMIC(name, unsigned long long, if_unsigned)                                   \
    ATOMIC(name, long, if_signed) ATOMIC(name, unsigned long, if_unsigned)

#define FLOAT(name, operation) ATOMIC(name, float, operation) ATOMIC(name, double, operation)

#define SWAP(T) __device__ T atomicCAS(T *cell, T expected, T value) { return __kc_atomic_cas(cell, expected, value); }

INTEGER(atomicAdd, add, add)
INTEGER(atomicSub, sub, sub)
INTEGER(atomicMin, min_s, min_u)
INTEGER(atomicMax, max_s, max_u)
INTEGER(atomicAnd, and, and)
INTEGER(atomicOr, or, or)
INTEGER(atomicXor, xor, xor)
INTEGER(atomicExch, exchange, exchange)
ATOMIC(atomicInc, unsigned, increment)
ATOMIC(atomicDec, unsigned, decrement)
FLOAT(atomicAdd, fadd)
FLOAT(atomicMin, fmin)
FLOAT(atomicMax, fmax)
SWAP(int) SWAP(unsigned) SWAP(long long) SWAP(unsigned long long) SWAP(long) SWAP(unsigned long) SWAP(unsigned short)

__device__ float atomicExch(float *cell, float value) {
    return __kc_bitcast<float>(__kc_atomic_exchange(cell, __kc_bitcast<int>(value)));
}

__device__ double atomicExch(double *cell, double value) {
    return __kc_bitcast<double>(__kc_atomic_exchange(cell, __kc_bitcast<long>(value)));
}
