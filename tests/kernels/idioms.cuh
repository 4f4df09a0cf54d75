// Spellings of atomics. idioms.py checks their values, and ../passes/idioms.py which are recognised.
//
// Each row is ROW(name, type, meaning, modes, body). The body applies the term x to the cell at p. `meaning` is what it
// does when no other thread comes between, in Python, for the cell c and the term t. `modes` has the first letters of the
// modes that recognise it, with `s` for `auto` on shared memory alone.
typedef int i32;
typedef unsigned u32;
typedef long long i64;
typedef unsigned long long u64;
typedef float f32;
typedef double f64;

#define ROW(name, T, meaning, modes, ...) __device__ void name(T *p, T x) { __VA_ARGS__ }
// The body returns something, which the kernel keeps. `meaning` gives the new cell and that.
#define USED(name, T, meaning, modes, ...) __device__ T name(T *p, T x) { __VA_ARGS__ }

__device__ int bits(float x) { return __float_as_int(x); }
__device__ u64 bits(double x) { return __double_as_longlong(x); }
__device__ float real(int x) { return __int_as_float(x); }
__device__ double real(u64 x) { return __longlong_as_double(x); }
template <class To, class From> __device__ To copied(From from) { To to; memcpy(&to, &from, sizeof to); return to; }
__device__ float swap_floats(float *p, float expected, float x) { return real(atomicCAS((int *)p, bits(expected), bits(x))); }

#define RETRY(W, update) W *q = (W *)p, old = *q, was; do { was = old; old = atomicCAS(q, was, update); } while (was != old);
#define UNLESS(W, stop, update) W *q = (W *)p, old = *q, was; do { was = old; if (stop) break; old = atomicCAS(q, was, update); } while (was != old);

template <class T, class F> __device__ T update_with(T *p, F f) {
    for (T old = *p;;) {
        const T seen = atomicCAS(p, old, f(old));
        if (seen == old) return old;
        old = seen;
    }
}

template <class T> __device__ const T &larger(const T &a, const T &b) { return a < b ? b : a; }
template <class T> __device__ T nan_max(T a, T b) { return isnan(b) ? b : larger(a, b); }
template <class T> __device__ T nan_min(T a, T b) { return a != a ? a : b != b ? b : b < a ? b : a; }
struct Plus { template <class T> __device__ T operator()(const T &a, const T &b) const { return a + b; } };
struct Larger { template <class T> __device__ T operator()(const T &a, const T &b) const { return larger(a, b); } };
template <class W, class T, class F> __device__ T unless_same(T *p, T x, F f) {
    W old = *(volatile W *)p;
    while (true) {
        const W wanted = copied<W>(f(copied<T>(old), x));
        if (wanted == old) break;
        const W seen = atomicCAS((W *)p, old, wanted);
        if (seen == old) break;
        old = seen;
    }
    return copied<T>(old);
}
template <class T> __device__ bool compare_exchange(T *p, T &expected, T wanted) { const T seen = atomicCAS(p, expected, wanted); const bool ok = seen == expected; if (!ok) expected = seen; return ok; }
__device__ int ordered(float x) { const int i = bits(x); return i >= 0 ? i : i ^ 0x7fffffff; }

// Dead branches.
template <int KIND> __device__ void by_template(float *p, float x) { if (KIND == 0) atomicAdd(p, x); else atomicExch(p, x); }
__device__ void by_switch(int kind, int *p, int x) {
    switch (kind) { case 0: *p = x; break; case 1: atomicAdd(p, x); break; case 2: atomicMax(p, x); break; default: atomicExch(p, x); }
}
__device__ bool adds(int kind) { if (kind > 3) return false; return kind % 2; }
__device__ void maybe_keep(float *p, float x, float *kept) { const float old = atomicAdd(p, x); if (kept) *kept = old; }
__device__ const int kinds[] = {3, 2, 1};
struct Options { bool replaces; int rounds; };
ROW(dead_template, f32, "c + t", "r", by_template<0>(p, x);)
ROW(dead_switch, i32, "max(c, t)", "rd", by_switch(2, p, x);)
ROW(dead_table, i32, "c + t", "rd", const int places[] = {0, 2}; by_switch(kinds[places[adds(1)]], p, x);)
ROW(dead_call, f64, "c + t", "r", if (adds(3) || x > 1) atomicAdd(p, x); else *p = x;)
ROW(dead_struct, u32, "c | t", "rd", Options o = {false, 0}; o.replaces && x ? atomicExch(p, x) : atomicOr(p, x);)
ROW(dead_loop, u32, "c + t", "rd", Options o = {}; for (int i = 0; i < o.rounds && x; i++) atomicExch(p, i); atomicAdd(p, x);)
ROW(dead_in_loop, u32, "c + 2 * t", "rd", int kind = 1; for (int i = 0; i < 2; i++) { if (kind == 1) atomicAdd(p, x); else *p = kind; })
ROW(dead_tail, f32, "c + t", "r", constexpr bool is_sum = true; if (is_sum) { atomicAdd(p, x); return; } *p = x;)
ROW(dead_result, f32, "c + t", "r", maybe_keep(p, x, nullptr);)
ROW(dead_load, f32, "c + t", "r", const float old = *p; atomicAdd(p, sizeof x == 4 ? x : x - old);)

// Adds.
ROW(add_int, i32, "c + t", "ard", RETRY(int, was + x))
ROW(add_long, u64, "c + t", "ard", RETRY(u64, x + was))
ROW(subtract_int, u32, "c - t", "ard", RETRY(u32, was - x))
ROW(add_twice, u32, "c + t + 5", "ard", RETRY(u32, was + x + 5))
ROW(count_one, u32, "c + 1", "ard", for (u32 old = 0, seen; (seen = atomicCAS(p, old, old + 1)) != old;) old = seen;)
ROW(add_lambda, i32, "c + t", "ard", update_with(p, [=](int old) { return old + x; });)
ROW(add_reload, i32, "c + t", "ard", int old; do old = *(volatile int *)p; while (atomicCAS(p, old, old + x) != old);)
ROW(add_atomic_guess, u32, "c + t", "ard", u32 old = atomicOr(p, 0); while (true) { u32 seen = atomicCAS(p, old, old + x); if (seen == old) return; old = seen; })
ROW(add_flag, i32, "c + t", "ard", int done = 0, old = *p; while (!done) { const int seen = atomicCAS(p, old, old + x); done |= seen == old; old = seen; })
ROW(add_ahead, i32, "c + t", "ard", int old = *p, sum = old + x, seen; while ((seen = atomicCAS(p, old, sum)) != old) { old = seen; sum = old + x; })
ROW(add_peeled, i32, "c + t", "ard", int was = *p, old = atomicCAS(p, was, was + x); while (old != was) { was = old; old = atomicCAS(p, was, was + x); })
ROW(add_from_zero, i32, "c + t", "ard", int old = atomicCAS(p, 0, x), was; if (old) do { was = old; old = atomicCAS(p, was, was + x); } while (old != was);)
ROW(add_chosen, i32, "c + abs(t)", "ard", RETRY(int, was + (x < 0 ? 0u - x : x)))
ROW(add_double, f64, "c + t", "ar", RETRY(u64, bits(real(was) + x)))
ROW(add_float, f32, "c + t", "sr", RETRY(int, bits(x + real(was))))
ROW(subtract_double, f64, "c - t", "ar", RETRY(u64, bits(__dsub_rn(real(was), x))))
ROW(add_union, f32, "c + t", "sr", union { float f; u32 u; } old, sum; do { old.f = *(volatile float *)p; sum.f = old.f + x; } while (atomicCAS((u32 *)p, old.u, sum.u) != old.u);)
ROW(add_memcpy, f64, "c + t", "ar", u64 old, was; memcpy(&old, p, 8); do { was = old; old = atomicCAS((u64 *)p, was, copied<u64>(copied<double>(was) + x)); } while (old != was);)
ROW(add_casts, f32, "c + t", "sr", float old = *p, sum; int seen; for (;; old = *(float *)&seen) { sum = old + x; seen = atomicCAS((int *)p, *(int *)&old, *(int *)&sum); if (seen == *(int *)&old) break; })
ROW(add_on_floats, f32, "c + t", "r", float old = *p, was; do { was = old; old = swap_floats(p, was, was + x); } while (was != old);)
ROW(add_by_exchange, f32, "c + t", "r", while ((x = atomicExch(p, atomicExch(p, 0.0f) + x)) != 0.0f) {})
ROW(add_by_exchanges, f32, "c + t", "r", float sum = atomicExch(p, 0.0f) + x, old; while ((old = atomicExch(p, sum)) != 0) sum = atomicExch(p, 0.0f) + old;)
ROW(add_functor, f64, "c + t", "ar", unless_same<u64>(p, x, Plus());)
ROW(add_functor_int, i32, "c + t", "ard", unless_same<u32>(p, x, Plus());)
ROW(add_unless_zero, f64, "c if t == 0 else c + t", "ar", if (x == 0.0) return; RETRY(u64, bits(x + real(was))))
ROW(add_long_signed, i64, "c + t", "ard", RETRY(u64, (u64)(x + (i64)was)))
ROW(add_widened, f32, "c + t", "sr", RETRY(int, bits((float)((double)real(was) + x))))
ROW(add_until_nan, f64, "c + t", "ar", u64 *q = (u64 *)p, old = *q, was; do { was = old; old = atomicCAS(q, was, bits(x + real(was))); } while (was != old && !isnan(real(old)));)
ROW(add_weak, u32, "c + t", "ard", u32 old = *p; while (!compare_exchange(p, old, old + x)) {})
ROW(add_by_halves, f64, "c + t", "ar", RETRY(u64, bits(__hiloint2double(was >> 32, (int)was) + x)))
ROW(add_unfused, f32, "c + t", "sr", RETRY(int, bits(__fadd_rn(x, real(was)))))
ROW(add_product, f32, "c + 2 * t", "sr", RETRY(int, bits(real(was) + 2 * x)))
ROW(add_sleeps, u32, "c + t", "ard", for (u32 old = *p, seen; (seen = atomicCAS(p, old, old + x)) != old; old = seen) __nanosleep(8);)
ROW(add_load_hint, f64, "c + t", "ar", u64 old; do old = __ldcg((u64 *)p); while (atomicCAS((u64 *)p, old, bits(real(old) + x)) != old);)
ROW(add_float_guess, f32, "c + t", "sr", float old; do old = *p; while (atomicCAS((int *)p, bits(old), bits(old + x)) != bits(old));)
ROW(add_in_system, f64, "c + t", "ar", u64 *q = (u64 *)p, old = *q, was; do { was = old; old = atomicCAS_system(q, was, bits(x + real(was))); } while (was != old);)
USED(add_gives_old, u32, "c + t, c", "ar", RETRY(u32, was + x) return old;)
USED(add_gives_new, i32, "c + t, c + t", "ar", int sum; RETRY(int, sum = was + x) return sum;)
USED(add_double_gives_old, f64, "c + t, c", "ar", return real(update_with((u64 *)p, [=](u64 old) { return bits(real(old) + x); }));)

// Logic.
ROW(or_loop, u32, "c | t", "ard", UNLESS(u32, (was & x) == x, was | x))
ROW(and_loop, u64, "c & ~t", "ard", UNLESS(u64, !(was & x), was & ~x))
ROW(xor_loop, i32, "c ^ t", "ard", RETRY(int, x ^ was))
USED(set_bit, u32, "c | 1 << t % 32, c >> t % 32 & 1", "ar", const u32 bit = 1u << x % 32; for (u32 old = *p, was;;) { if (old & bit) return 1; was = old; if ((old = atomicCAS(p, was, was | bit)) == was) return 0; })

// Minima and maxima of integers.
ROW(max_int, i32, "max(c, t)", "ard", RETRY(int, max(was, x)))
ROW(min_unsigned, u32, "min(c, t)", "ard", RETRY(u32, was < x ? was : x))
ROW(max_long, u64, "max(c, t)", "ard", UNLESS(u64, was >= x, x))
ROW(min_long, i64, "min(c, t)", "ard", UNLESS(u64, !((i64)was > x), x))
ROW(max_constant, i32, "max(c, 3)", "ard", bool done = false; while (!done) { const int old = *(volatile int *)p; done = old >= 3 || atomicCAS(p, old, 3) == old; })
ROW(max_ahead, u32, "max(c, t)", "ard", if (*p >= x) return; RETRY(u32, max(was, x)))
ROW(max_in_condition, i32, "max(c, t)", "ard", int old = *p, was; while (old < x && (was = old, old = atomicCAS(p, was, x)) != was) {})
ROW(max_until_seen, i32, "max(c, t)", "ar", int old = *p; while (old < x) old = atomicCAS(p, old, x);)
ROW(min_until_loaded, u32, "min(c, t)", "ar", for (u32 old; (old = *(volatile u32 *)p) > x;) atomicCAS(p, old, x);)
ROW(max_unless_same, i32, "max(c, t)", "ard", UNLESS(int, max(was, x) == was, max(was, x)))
ROW(max_functor_long, i64, "max(c, t)", "ard", unless_same<u64>(p, x, Larger());)
ROW(max_weak, u32, "max(c, t)", "ard", u32 old = *p; while (old < x && !compare_exchange(p, old, x)) {})
ROW(max_if_assigns, i32, "max(c, t)", "ard", int old = *p, was; do { was = old; int wanted = was; if (x > wanted) wanted = x; old = atomicCAS(p, was, wanted); } while (was != old);)
USED(min_gives_old, i32, "min(c, t), c", "ar", UNLESS(int, was <= x, x) return old;)
USED(min_tells, i32, "min(c, t), t < c", "ar", UNLESS(int, was <= x, x) return old > x;)

// Minima and maxima of floats.
ROW(max_fmaxf, f32, "fmax(c, t)", "ar", RETRY(int, bits(fmaxf(x, real(was)))))
ROW(min_fmin, f64, "fmin(c, t)", "ar", RETRY(u64, bits(fmin(real(was), x))))
ROW(max_while, f32, "t if t > c else c", "r", int old = bits(*p); while (x > real(old)) { const int was = old; old = atomicCAS((int *)p, was, bits(x)); if (old == was) break; })
ROW(min_while, f64, "t if t < c else c", "r", UNLESS(u64, !(x < real(was)), bits(x)))
ROW(max_break, f32, "c if c >= t else t", "r", UNLESS(int, real(was) >= x, bits(x)))
ROW(min_break, f32, "c if c <= t else t", "r", UNLESS(int, real(was) <= x, bits(x)))
ROW(max_choice, f32, "c if c > t else t", "r", RETRY(int, bits(real(was) > x ? real(was) : x)))
ROW(min_choice, f32, "t if t <= c else c", "r", RETRY(int, x <= real(was) ? bits(x) : was))
ROW(max_break_fmaxf, f32, "c if c >= t else fmax(c, t)", "r", UNLESS(int, real(was) >= x, bits(fmaxf(real(was), x))))
ROW(max_spreads_nan, f32, "t if t > c or isnan(t) else c", "r", RETRY(int, bits(isnan(x) || x > real(was) ? x : real(was))))
ROW(min_skips_nan, f64, "t if t < c or isnan(c) and not isnan(t) else c", "r", if (x != x) return; UNLESS(u64, !isnan(real(was)) && real(was) <= x, bits(x)))
ROW(max_on_floats, f32, "t if t > c else c", "r", float old = *p, was; while (old < x) { was = old; if ((old = swap_floats(p, was, x)) == was) break; })
ROW(max_until_reached, f32, "t if t > c else c", "r", float old = *p; while (old < x) old = swap_floats(p, old, x);)
ROW(max_of_sizes, f32, "abs(t) if abs(t) > c else c", "r", UNLESS(int, !(fabsf(x) > copied<float>(was)), bits(fabsf(x))))
ROW(max_functor, f32, "t if c < t else c", "r", unless_same<u32>(p, x, Larger());)
ROW(max_functor_fmax, f64, "fmax(c, t)", "ar", unless_same<u64>(p, x, [](double a, double b) { return fmax(a, b); });)
ROW(max_nan_spreads, f32, "c if isnan(c) else c if t < c else t", "r", RETRY(u32, bits(nan_max(x, real((int)was)))))
ROW(min_nan_spreads, f64, "c if isnan(c) else t if isnan(t) or t < c else c", "r", RETRY(u64, bits(nan_min(real(was), x))))
ROW(max_overload, f32, "fmax(c, t)", "ar", RETRY(int, bits(max(x, real(was)))))
ROW(max_through_double, f32, "fmax(c, t)", "ar", RETRY(int, bits((float)fmax((double)x, (double)real(was)))))
ROW(max_look_then_fmaxf, f32, "c if c >= t else fmax(c, t)", "ar", if (*p >= x) return; RETRY(int, bits(fmaxf(x, real(was)))))
ROW(max_look_then_break, f32, "c if c >= t else t", "r", if (*p >= x) return; UNLESS(int, real(was) >= x, bits(x)))
ROW(min_tests_after, f64, "fmin(c, t)", "ar", u64 *q = (u64 *)p, old = *q, was; do { was = old; old = atomicCAS(q, was, bits(fmin(x, real(was)))); } while (was != old && !(real(old) < x));)
ROW(min_tests_twice, f32, "t if t < c else c", "r", int old = *(int *)p, was; if (!(x < real(old))) return; do { was = old; old = atomicCAS((int *)p, was, bits(x)); } while (was != old && x < real(old));)
ROW(max_union, f64, "t if t > c else c", "r", union { double d; u64 u; } old, seen, own; own.d = x; old.d = *p; while (own.d > old.d) { seen.u = atomicCAS((u64 *)p, old.u, own.u); if (seen.u == old.u) break; old = seen; })
ROW(max_if_inside, f32, "t if t > c else c", "r", int old = *(int *)p, was; do { was = old; if (x > real(was)) old = atomicCAS((int *)p, was, bits(x)); } while (was != old);)
ROW(max_abs_fmaxf, f32, "fmax(c, abs(t))", "ar", RETRY(int, bits(fmaxf(fabsf(x), real(was)))))
USED(max_gives_old, f32, "fmax(c, t), c", "ar", RETRY(int, bits(fmaxf(real(was), x))) return real(old);)

// The halves of a float minimum or maximum.
__device__ float max_by_halves(float *p, float x) {
    if (x >= 0) return real(atomicMax((int *)p, bits(x)));
    return __uint_as_float(atomicMin((u32 *)p, __float_as_uint(x)));
}
ROW(halves_by_sign, f32, "min_u(c, t) if bits(t) < 0 else max_s(c, t)", "r", signbit(x) ? atomicMin((u32 *)p, bits(x)) : atomicMax((int *)p, bits(x));)
ROW(halves_of_double, f64, "max_u(c, t) if bits(t) < 0 else min_s(c, t)", "r", if (!signbit(x)) atomicMin((i64 *)p, bits(x)); else atomicMax((u64 *)p, bits(x));)
ROW(halves_max, f32, "max_s(c, t) if t >= 0 else min_u(c, t)", "r", max_by_halves(p, x);)
ROW(halves_min, f32, "min_s(c, t) if t >= 0 else max_u(c, t)", "r", x >= 0.0 ? atomicMin((int *)p, bits(x)) : atomicMax((u32 *)p, bits(x));)
ROW(halves_below, f32, "max_s(c, t) if not t < 0 else min_u(c, t)", "r", x < 0 ? atomicMin((u32 *)p, bits(x)) : atomicMax((int *)p, bits(x));)
ROW(halves_on_bits, f32, "min_u(c, t) if bits(t) < 0 else max_s(c, t)", "r", bits(x) < 0 ? atomicMin((u32 *)p, bits(x)) : atomicMax((int *)p, bits(x));)
ROW(halves_double, f64, "max_s(c, t) if t >= 0 else min_u(c, t)", "r", x >= 0 ? atomicMax((i64 *)p, bits(x)) : atomicMin((u64 *)p, bits(x));)
ROW(halves_skip_nan, f32, "c if isnan(t) else max_s(c, t + 0.0) if t >= 0 else min_u(c, t)", "r", if (isnan(x)) return; max_by_halves(p, x + 0.0f);)
ROW(halves_min_below, f32, "max_u(c, t) if t < 0 else min_s(c, t)", "r", x < 0 ? atomicMax((u32 *)p, bits(x)) : atomicMin((int *)p, bits(x));)
ROW(halves_min_above, f32, "min_s(c, t) if t > 0 else max_u(c, t)", "r", x > 0 ? atomicMin((int *)p, bits(x)) : atomicMax((u32 *)p, bits(x));)
ROW(halves_after_look, f32, "c if not t > c else max_s(c, t) if t >= 0 else min_u(c, t)", "r", if (x > *p) max_by_halves(p, x);)
ROW(half_after_look, f32, "abs(t) if abs(t) > c else c", "r", if (fabsf(x) > *p) atomicMax((int *)p, bits(fabsf(x)));)

// Looks.
ROW(look_max, u32, "max(c, t)", "rd", if (x > *p) atomicMax(p, x);)
ROW(look_return, i32, "min(c, t)", "rd", if (*(volatile int *)p <= x) return; atomicMin(p, x);)
ROW(look_continue, u64, "max(c, t, t + 1 & 255)", "rd", for (int i = 0; i < 2; i++, x = x + 1 & 255) { if (x < *p) continue; atomicMax(p, x); })
ROW(look_and_more, i32, "max(c, t) if t % 2 and t != 3 else c", "rd", if (x % 2 && *p < x && x != 3) atomicMax(p, x);)
ROW(look_or_else, i32, "max(c, t)", "rd", const bool is_better = x > *p; if (x == 1 || is_better) atomicMax(p, x);)
ROW(look_differs, u32, "min(c, t)", "rd", if (__ldcg(p) != x) atomicMin(p, x);)
ROW(look_twice, u32, "max(c, t)", "rd", if (x > *p && x > atomicAdd(p, 0)) atomicMax(p, x);)
ROW(look_at_bit, u32, "c | 1 << t % 32", "rd", const u32 bit = 1u << x % 32; if (!(*p & bit)) atomicOr(p, bit);)
ROW(look_by_shift, u64, "c & ~(1 << t % 64)", "rd", if (*p >> (x & 63) & 1) atomicAnd(p, ~(1ull << (x & 63)));)
ROW(look_at_mask, u32, "c | t", "rd", if ((*p & x) != x) atomicOr(p, x);)
ROW(look_at_flag, i32, "c & ~4 if t > 0 else c", "rd", if (x > 0 && (*p & 4) != 0) atomicAnd(p, ~4);)
ROW(max_ordered_key, i32, "max(c, t if t >= 0 else t ^ 0x7fffffff)", "rd", if (ordered(real(x)) > *p) atomicMax(p, ordered(real(x)));)
ROW(max_of_two_loads, i32, "max(c, t)", "rd", if (max(*p, x) != *p) atomicMax(p, x);)
ROW(look_before_loop, u32, "max(c, t, t ^ 1)", "rd", const u32 old = *p; for (int i = 0; i < 2; i++) if ((x ^ i) > old) atomicMax(p, x ^ i);)
ROW(look_ternary, i32, "min(c, t)", "rd", x < *p ? atomicMin(p, x) : 0;)
ROW(look_equal, i32, "min(c, t)", "rd", if (x <= *p) atomicMin(p, x);)
ROW(look_narrow, u64, "min(c, t & 0xffffffff)", "rd", if ((u32)x < *p) atomicMin(p, (u64)(u32)x);)
ROW(look_relax, i32, "min(c, t + 1 & 255)", "rd", const int d = x + 1 & 255; if (*p > d) atomicMin(p, d);)
ROW(look_unvisited, u32, "min(c, t)", "rd", if (*p == ~0u || *p > x) atomicMin(p, x);)
ROW(look_float, f32, "t if t < c else c", "r", if (x < *p) atomicMin(p, x);)
ROW(look_double, f64, "c if c >= t else fmax(c, t)", "r", if (*p >= x) return; atomicMax(p, x);)

// Near misses.
ROW(multiplies, u32, "c * t", "", RETRY(u32, was * x))
ROW(subtracts_cell, i32, "t - c", "", RETRY(int, x - was))
ROW(saturates, u32, "min(c + t & 0xffffffff, 9)", "", RETRY(u32, min(was + x, 9u)))
ROW(adds_while_small, u32, "c if c > 9 else c + t", "", UNLESS(u32, was > 9, was + x))
ROW(adds_share, u32, "c + c // 2 + t", "", RETRY(u32, was + was / 2 + x))
ROW(compares_part, u64, "t if t >> 32 > c >> 32 else c", "", UNLESS(u64, x >> 32 <= was >> 32, x))
ROW(compares_sizes, f32, "t if abs(t) > abs(c) else c", "", UNLESS(int, !(fabsf(x) > fabsf(real(was))), bits(x)))
ROW(compares_other, i32, "t if t // 2 > c else c", "", UNLESS(int, x >> 1 <= was, x))
ROW(takes_empty, i32, "t if c == 0 or t < c else c", "", UNLESS(int, was != 0 && was <= x, x))
ROW(mixes_signs, i32, "c if c >= t else t if t & 0xffffffff > c & 0xffffffff else c", "", UNLESS(int, was >= x, max((u32)was, (u32)x)))
ROW(or_if_none, u32, "c if c & t else c | t", "", UNLESS(u32, was & x, was | x))
ROW(by_round, u32, "", "", u32 round = 0; RETRY(u32, was + x + (round++ > 2)))
ROW(gives_up, u32, "", "", u32 old = *p; for (int i = 0; i < 3; i++) { const u32 was = old; if ((old = atomicCAS(p, was, was + x)) == was) break; })
ROW(tries_once, u32, "", "", const u32 old = *p; atomicCAS(p, old, old + x);)
ROW(never_refreshes, u32, "", "", const u32 old = *p; while (atomicCAS(p, old, old + x) != old) {})
ROW(has_fence, u32, "c + t", "", RETRY(u32, (__threadfence(), was + x)))
ROW(reads_neighbour, u32, "", "", RETRY(u32, was + p[1]))
ROW(skips_magic, u32, "c if c == 0x40000005 else c + t", "", RETRY(u32, was == 0x40000005 ? was : was + x))
ROW(max_skips_magic, u32, "", "", UNLESS(u32, was >= x || was == 0x12345678, x))
ROW(max_resets_magic, f32, "", "", RETRY(int, real(was) == 12345.0f ? 0 : bits(fmaxf(real(was), x))))
ROW(adds_low_half, u64, "", "", RETRY(u64, (u32)was + x))
ROW(adds_as_float, f64, "", "", RETRY(u64, bits((double)((float)real(was) + (float)x))))
ROW(adds_double_term, f32, "", "", RETRY(int, bits((float)(real(was) + x * 0.1))))
ROW(adds_third_last, u32, "", "", u32 a = *p, b = a, c = a; for (int n = 0;; n = min(n + 1, 3)) { const u32 seen = atomicCAS(p, a, (n == 3 ? c : a) + x); if (seen == a) break; c = b, b = a, a = seen; })
ROW(gives_up_late, u32, "", "", u32 old = *p; for (int i = 0; i < 5; i++) { u32 sum = 0; for (int k = 0; k < 1; k++) sum += old + x; const u32 was = old; if ((old = atomicCAS(p, was, sum)) == was) break; })
ROW(floats_from_zero, f32, "", "", float old = 0, was; do { was = old; old = swap_floats(p, was, was + x); } while (was != old);)
ROW(adds_short, u32, "c & ~(0xffff << (t & 16)) | ((c >> (t & 16)) + t & 0xffff) << (t & 16)", "", const u32 at = x & 16; RETRY(u32, was & ~(0xffffu << at) | (((was >> at) + x & 0xffff) << at)))
USED(choice_gives_old, f32, "c if c > t else t, c", "", RETRY(int, bits(real(was) > x ? real(was) : x)) return real(old);)
USED(counts_rounds, u32, "", "", u32 rounds = 0; RETRY(u32, (rounds++, was + x)) return rounds;)
USED(keeps_zero_gives_old, f32, "t if t > c else c, c", "", UNLESS(int, !(x > real(was)), bits(x)) return real(old);)
ROW(look_wrong_way, u32, "", "", if (x < *p) atomicMax(p, x);)
ROW(look_wrong_sign, i32, "", "", if ((u32)x > (u32)*p) atomicMax(p, x);)
ROW(look_with_margin, u32, "", "", if (x > *p + 1) atomicMax(p, x);)
ROW(look_at_some_bits, u32, "", "", if (!(*p & x)) atomicOr(p, x);)
ROW(look_before_add, u32, "", "", if (x > *p) atomicAdd(p, x);)
ROW(look_at_neighbour, u32, "", "", if (x > p[1]) atomicMax(p, x);)
ROW(look_as_bound, u32, "", "", if (x < *p && kinds[x]) atomicMin(p, x);)
ROW(look_at_any_float, f32, "", "", if (x > *p) atomicMax((int *)p, bits(x));)
ROW(look_beside_store, u32, "", "", if (x > *p) atomicMax(p, x); if (x == 7) *p = 0;)
ROW(halves_lose_zero, f32, "", "", x > 0 ? atomicMax((int *)p, bits(x)) : atomicMin((u32 *)p, bits(x));)
ROW(look_skips_magic, u32, "", "", if (x > *p && *p != 0x12345678) atomicMax(p, x);)
ROW(look_skips_magic_bit, u32, "", "", if ((*p & x) != x && *p != 6) atomicOr(p, x);)
ROW(halves_look_not_below, f32, "c if abs(t) <= c else max_s(c, abs(t))", "", if (fabsf(x) <= *p) return; atomicMax((int *)p, bits(fabsf(x)));)
ROW(halves_of_integers, i32, "max(c, t) if t >= -1 else min(c % 2**32, t % 2**32)", "", x >= -1 ? atomicMax(p, x) : atomicMin((u32 *)p, x);)
USED(halves_give_old, f32, "max_s(c, t) if t >= 0 else min_u(c, t), c", "", return max_by_halves(p, x);)
ROW(halves_each_look, f32, "t if t < c else c", "", if (x >= 0) { if (x < *p) atomicMin((int *)p, bits(x)); } else if (x < *p) atomicMax((u32 *)p, bits(x));)
USED(look_tells, u32, "", "", if (x <= *p) return 0; atomicMax(p, x); return 1;)
USED(look_is_kept, u32, "", "", const u32 old = *p; if (x > old) atomicMax(p, x); return old;)
