// Host code asks for the instances that its launches deduce, also through host templates, and for no others.
// RUN: %kc -target=sm_50 -o - %s | grep -o '^.*\.entry [a-z_0-9]*' | sed 's/.* //' | sort > %t
// RUN: sed -n 's|^// WANT ||p' %s | tr ' ' '\n' | sort | diff - %t
#include <vector>

const int N = 77;
typedef char T;
struct Job {
    cudaStream_t stream;
    FILE *log;
    std::vector<int> *sizes;
    short *data;
};
unsigned *table;

// WANT copy_float_double copy_short_short copy_unsigned_int copy_long_long
template <class A, class B> __global__ void copy(A *to, const B *from, size_t) { *to = *from; }
template <class A> __global__ void copy(A *to) { static_assert(!sizeof(A), "no launch has one argument"); }
void deduced(double *in, std::string label, Job job) {
    float *out = (float *)allocate(label), unused[label.size()];
    copy<<<dim3(1, 2), 32>>>(out + 1, in, label.size());
    copy<<<1, 1, 0, job.stream>>>(job.data, &job.data[1], 0);
    auto words = static_cast<int *>(allocate(label));
    copy<<<1, 1>>>(table, words, 0);
    copy<long><<<1, 1>>>(unknown(), (long *)in, 0);
    copy<<<1, 1>>>(unknown(), in, 0);
}

// WANT fill_int_4 fill_float_4 fill_double_2 fill_short_4 fill_long_1
template <class T, int N> __global__ void fill(T *out) { *out = N; }
template <class T, int N = 4> void inner(T *out, std::string label);
template <class T, class U> void inner(T *out, U, U) { fill<T, sizeof(U)><<<1, 1>>>(out); }
template <class T> void outer(T *out) { inner(out, "outer"); }
template <class T, int N> void inner(T *out, std::string) { fill<T, N><<<1, 1>>>(out); }
template void outer<int>(int *);
template void outer(short *);
template void inner<double, 2>(double *, std::string);
template <class T, int N> void never_called(T *out) {
    fill<T, N><<<1, 1>>>(out);
    fill<long, 1><<<1, 1>>>(nullptr);
}

// WANT step_8 step_4 step_2 step_100 step_22 step_21
template <int N> __global__ void step() { static_assert(N > 1, "a discarded branch launches nothing"); }
template <int N> void halve() {
    if constexpr (N > 1) {
        step<N><<<1, 1>>>();
        halve<N / 2>();
    } else if constexpr (N == 0)
        step<0><<<1, 1>>>();
    else
        step<100><<<1, 1>>>();
}
template <int N> void count_down() { step<N><<<1, 1>>>(), count_down<N - 1>(); }
template <> void count_down<20>() {}

// The prototype and the definition are one template.
// WANT twice_3
template <int N = 3> __global__ void twice();
template <int N> __global__ void twice() {}
template __global__ void twice<3>();

// WANT typed_float
MACRO_OF_AN_ABSENT_HEADER("-Wshadow")
template <class T> __global__ void typed(T *out) {
    if constexpr (std::is_same<T, __half>::value || std::is_same_v<T, at::BFloat16>)
        *out = __float2half(1);
    else
        *out = sizeof table;
}

int main() {
    float *data;
    outer(data);
    halve<8>();
    count_down<22>();
    twice<><<<1, 1>>>();
    typed<<<1, 1>>>(data);
    typed<__half><<<1, 1>>>(nullptr);
}
