// RUN: sh %S/Inputs/compare.sh %kc %s %t %cxx
#include "Inputs/show.h"

template <typename T> __device__ int kind(T) { return 0; }
template <typename T> __device__ int kind(T *) { return 1; }
template <typename T> __device__ int kind(const T *) { return 2; }
template <> __device__ int kind<char>(char) { return 3; }
template <> __device__ int kind(short) { return 4; }
__device__ int kind(double) { return 5; }
template <class T, int N> __device__ int length(const T (&)[N]) { return N; }
template <class To, class From> __device__ To as(From x) { return (To)x; }
template <class T = long, int N = sizeof(T)> __device__ int bytes(int extra = 0);
template <class T, int N> __device__ int bytes(int extra) { return N + extra; }
template <int N> __device__ int unrolled(int x) { return x + unrolled<N - 1>(x); }
template <> __device__ int unrolled<0>(int) { return 0; }
template <unsigned N> __device__ int halving() { if constexpr (N <= 1) return 0; else return 1 + halving<(N >> 1)>(); }
template <class A, class B> __device__ auto add(A a, B b) -> decltype(a + b) { return a + b; }
template <class T> __device__ int forwarded(T &&) { return std::is_reference<T>::value; }
template <class T> __device__ typename std::enable_if<std::is_integral<T>::value, int>::type family(T) { return 1; }
template <class T> __device__ std::enable_if_t<std::is_floating_point_v<T>, int> family(T) { return 2; }
template <int N, typename std::enable_if<N < 4, int>::type = 0> __device__ int small() { return 1; }
template <int N, typename std::enable_if<(N >= 4), int>::type = 0> __device__ int small() { return 0; }
template <bool Flag> __device__ int flagged() { return Flag ? 7 : 8; }
enum class Op { sum, product };
template <Op O> __device__ int combine(int a, int b) { return O == Op::sum ? a + b : a * b; }

template <int N> struct Fibonacci { static const int value = Fibonacci<N - 1>::value + Fibonacci<N - 2>::value; };
template <> struct Fibonacci<1> { enum { value = 1 }; };
template <> struct Fibonacci<0> { static constexpr int value = 0; };
template <int N> struct Count { enum { value = 1 + Count<N - 1>::value }; };
template <> struct Count<0> { enum { value = 0 }; };

template <class T, int N = 2> struct Array;
template <class T, int N> struct Array {
    using Element = T;
    T items[N];
    static const int offset;
    __device__ T sum() const;
    __device__ int special() { return 0; }
    __device__ void never() { items.no_such_member(); }
    template <int I> __device__ T &get() { return items[I]; }
    template <class U> __device__ Array<U, N> to() const;
    __device__ friend Array operator+(Array a, const Array &b) { for (int i = 0; i < N; i++) a.items[i] += b.items[i]; return a; }
    struct Nested { T value; };
};
template <class T, int N> const int Array<T, N>::offset = N * 10;
template <class E, int M> __device__ E Array<E, M>::sum() const { Element s{}; for (E e : items) s += e; return s; }
template <class T, int N> template <class U> __device__ Array<U, N> Array<T, N>::to() const {
    Array<U, N> r;
    for (int i = 0; i < N; i++) r.items[i] = U(items[i]);
    return r;
}
template <> __device__ int Array<int, 3>::special() { return 1; }
template <class T, int N> __device__ Array<T, N> operator*(const Array<T, N> &a, typename Array<T, N>::Element s) { auto r = a; for (auto &e : r.items) e *= s; return r; }
template <class A> __device__ typename A::Element first(A a) { return a.template get<0>(); }
template <class T> using Triple = Array<T, 3>;
template <class T> __device__ T last(Triple<T> t) { return t.items[2]; }
template <class T> struct Wrapped : Array<T> { __device__ T twice() { return 2 * this->sum(); } };

template <class A, class B> struct Which { static const int value = 0; };
template <class A> struct Which<A, A> { static const int value = 1; };
template <class A, class B> struct Which<A *, B> { static const int value = 2; };
template <class A> struct Which<A *, A *> { static const int value = 3; };
template <class A, int N> struct Which<Array<A, N>, int> { static const int value = 10 + N; };
template <> struct Which<float, int> { __device__ static int get(); };
__device__ int Which<float, int>::get() { return 4; }
template <class T, class = void> struct Real { enum { value }; };
template <class T> struct Real<T, std::enable_if_t<std::is_floating_point<T>::value>> { enum { value = 1 }; };
template <class T> constexpr T pi = T(3.25);
template <> constexpr int pi<int> = 4;

template <class T> struct Box {
    T v;
    __device__ Box(T v) : v(v) {}
    template <class U> __device__ Box(const Box<U> &o) : v(T(o.v) + 1) {}
    __device__ operator T() const { return v; }
    __device__ Box operator-() const;
};
template <class T> __device__ Box<T> Box<T>::operator-() const { return Box(-v); }
template <class D> struct Curious { __device__ int call() { return static_cast<D *>(this)->own(); } };
struct Concrete : Curious<Concrete> { __device__ int own() { return 6; } };
struct Sum { template <class T> __device__ T operator()(T a, T b) const { return a + b; } };
template <class F, class T> __device__ T fold(const T *p, int n) { T r = p[0]; while (--n) r = F()(r, p[n]); return r; }
template <class T> __device__ int describe(T t) { return late(t); }
template <template <class> class F, class T> __device__ T through(T x) { return F<T>(x) + 1; }
template <template <class, int> class A = Array> struct Holder { A<short, 3> held; };
__device__ int own() { return 1; }
template <class B> struct Heir : B { __device__ int call() { return own() * 10 + this->own(); } };
struct Range { int min, max; };
__device__ int total() { return 0; }
template <class T, class... Rest> __device__ int total(T x, Rest... rest) { return x + total(rest...); }
template <class T> __device__ int peel(T) { return 1; }
template <class T, class... Rest> __device__ int peel(T, const Rest &...rest) { return 10 * sizeof...(Rest) + peel(rest...); }
template <class... T> __device__ int folds(T... x) { return (x - ...) * 1000 + (... - x) * 100 + (50 - ... - (2 * x)) + (x - ... - 1); }
template <class... T> __device__ int all(T &&...x) { int n = 0; ((n += x), ...); return n * 2 + (x && ...); }
template <int... N> __device__ int listed(int i) { const int of[] = {N * N..., 0}; return of[i]; }
template <class... T> __device__ int count(T &&...) { return sizeof...(T); }
template <class T, class... A> __device__ T build(A &&...a) { return T{std::forward<A>(a)...}; }
template <class... T> __device__ int odd(int a, T... x) { return total(a, a < x...) * 100 + total(a, x >> 1 ...) * 10 + total(a, !a ? 0 : x...); }
template <class... T> struct Tuple;
template <> struct Tuple<> { enum { size }; };
template <class H, class... T> struct Tuple<H, T...> { H head; Tuple<T...> tail; enum { size = 1 + Tuple<T...>::size }; __device__ int bytes(); };
template <class H, class... T> __device__ int Tuple<H, T...>::bytes() { return (sizeof(H) + ... + sizeof(T)); }
template <class... T> __device__ int arity(const Tuple<T...> &) { return sizeof...(T); }
template <class... B> struct Mixed : B... { __device__ Mixed(B... b) : B(b)... {} };
template <class... T> constexpr bool all_real = (std::is_floating_point_v<T> && ...);
struct Late {};
__device__ int late(Late) { return 12; }

__global__ void test() {
    int i = 0, five[5] = {1, 2, 3, 4, 5}; const int c = 0;
    SHOW(kind(i)); SHOW(kind(&i)); SHOW(kind(&c)); SHOW(kind('a')); SHOW(kind(short())); SHOW(kind(1.)); SHOW(kind<>(1.)); SHOW(kind(five)); SHOW(kind<char>(1));
    SHOW(length(five) + length("ab")); SHOW(as<char>(300)); SHOW(bytes() + bytes<short>(1) + bytes<int, 9>()); SHOW(unrolled<5>(2)); SHOW(halving<64>());
    SHOW_REAL(add(1, .5f)); SHOW(forwarded(i) * 2 + forwarded(1)); SHOW(family(1) * 10 + family(1.f)); SHOW(small<3>() * 10 + small<4>());
    SHOW(flagged<true>() + flagged<(1 > 2)>()); SHOW(combine<Op::product>(3, 4)); SHOW(Fibonacci<20>::value); SHOW(Count<100>::value);
    Array<float> a = {1.5f, 2.5f}; Triple<int> t{{1, 2, 3}}; Array<Array<char, 3>> nested = {};
    a.get<1>() += 1; SHOW_REAL((a + a * 2).sum()); SHOW(a.to<int>().sum()); SHOW(a.special() + t.special()); SHOW(first(t) + last(t)); SHOW(sizeof nested);
    SHOW(Triple<int>::offset); Array<short, 1>::Nested inner{4}; SHOW(sizeof inner); Wrapped<int> w; w.items[0] = w.items[1] = 2; SHOW(w.twice() + (w * 2).sum());
    SHOW(Which<int, char>::value); SHOW(Which<int, int>::value); SHOW(Which<int *, int>::value); SHOW(Which<int *, int *>::value);
    SHOW(Which<Triple<char>, int>::value); SHOW(Which<float, int>::get()); SHOW(Real<int>::value * 2 + Real<double>::value); SHOW_REAL(pi<float> + pi<int>);
    Box<float> real = 2.5f; Box<int> whole = real, same = whole; SHOW(same + 1); SHOW_REAL(-real);
    SHOW(Concrete().call()); SHOW(fold<Sum>(five, 5)); SHOW(describe(Late{}));
    SHOW(total(1, 2l, 'a')); SHOW(peel(1, 2, 3)); SHOW(odd(3, 4, 2)); SHOW(folds(9, 4, 2)); SHOW(all() + all(1, five[2])); SHOW(listed<2, 3>(1) + listed<>(0)); SHOW(count(1, i, c));
    Tuple<char, long, short> tuple{1, {2, {3}}}; SHOW(tuple.size + tuple.tail.tail.head + tuple.bytes() + arity(tuple)); SHOW(build<Range>(4, 6).max);
    SHOW(Mixed<Range, Box<int>>({1, 2}, 3).v); SHOW(all_real<float, double> * 2 + all_real<float, int>);
    SHOW(through<Box>(2) + sizeof(Holder<>)); SHOW(Heir<Concrete>().call()); Range range{1, 5}; SHOW(range.min < 2 && range.max > (3));

    SHOW(std::numeric_limits<short>::min()); SHOW(std::numeric_limits<unsigned long>::max()); SHOW(std::numeric_limits<long>::lowest());
    SHOW(std::numeric_limits<int>::digits10); SHOW(std::numeric_limits<bool>::max()); SHOW(std::numeric_limits<const unsigned char>::max());
    SHOW_REAL(std::numeric_limits<float>::max()); SHOW_REAL(std::numeric_limits<float>::epsilon()); SHOW_REAL(std::numeric_limits<double>::min());
    SHOW_REAL(-std::numeric_limits<double>::infinity()); SHOW_REAL(std::numeric_limits<double>::lowest()); SHOW(std::numeric_limits<float>::min_exponent);
    SHOW(std::is_unsigned_v<std::make_unsigned_t<long>> + 2 * std::is_signed<float>::value + 4 * std::is_pointer_v<std::decay_t<int[2]>>);
    SHOW(sizeof(std::conditional_t<sizeof(int) == 4, char, long>) + sizeof(std::common_type_t<int, double>) + std::is_const_v<const int>);
    std::swap(five[0], five[4]); SHOW(std::min(five[0], 3) + std::max<long>(2, five[0]) + std::clamp(9, 1, 4) + std::size(five));
    std::array<std::uint8_t, 3> held = {7, 8, 9}; auto both = std::make_pair(held[1], 2.5f); SHOW(held.size() + held.back() + both.first); SHOW_REAL(std::sqrt(both.second + 1.5f));
    SHOW_TYPE(std::abs(-2l)); SHOW_TYPE(std::sqrt(4)); SHOW_TYPE(std::fmax(1.f, 2.)); SHOW_TYPE(std::fmax(1.f, 2.f));
}
