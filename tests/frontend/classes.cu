// RUN: sh %S/Inputs/compare.sh %kc %s %t %cxx
#include "Inputs/show.h"

namespace outer { constexpr int scale = 3; namespace inner { __device__ int f(int x) { return x * scale; } } }
namespace outer::inner { struct Tag { int v; }; __device__ int found(Tag t) { return t.v + 1; } }
namespace shorter = outer::inner;
namespace { __device__ int hidden() { return 11; } }
inline namespace version { const int number = 2; }
extern "C" { __device__ int plain(int x = 4, int y = outer::scale); }
__device__ int plain(int x, int y) { return x * y; }

__device__ int pick(int) { return 1; }
__device__ int pick(unsigned) { return 2; }
__device__ int pick(long) { return 3; }
__device__ int pick(double) { return 4; }
__device__ int pick(int *) { return 5; }
__device__ int pick(const int *) { return 6; }
__device__ int pick(const void *) { return 7; }
__device__ int early() { return pick(1.f); }
__device__ int pick(float) { return 8; }
__device__ int bind(int &) { return 1; }
__device__ int bind(const int &) { return 2; }
__device__ int bind(int &&) { return 3; }
__device__ int &larger(int &a, int &b) { return a > b ? a : b; }
__device__ auto trailing(int a, float b) -> decltype(a + b) { return a + b; }
__device__ auto deduced(short a) { if (a) return a + 1; return 0; }

enum class Mode : unsigned char { off, on = 200 };
enum Flags { ONE = 1, TWO = 2 };
__device__ Flags operator|(Flags a, Flags b) { return Flags(int(a) | int(b) | 8); }

struct Vec {
    float x = 1, y = x + 1;
    Vec() = default;
    __device__ constexpr Vec(float x, float y) : x(x), y{y} {}
    __device__ explicit Vec(float both) : Vec(both, both) {}
    __device__ Vec operator-() const { return {-x, -y}; }
    __device__ Vec &operator+=(const Vec &o) { x += o.x; y += o.y; return *this; }
    __device__ float &operator[](int i) { return i ? y : x; }
    __device__ float operator[](int i) const { return (&x)[i] + 100; }
    __device__ float operator()(float a, float b = 2) const { return a * x + b * y; }
    __device__ explicit operator bool() const { return x != 0; }
    __device__ float length2() const;
    __device__ static Vec unit() { return Vec(1, 0); }
    __device__ friend Vec operator*(float s, Vec v) { return Vec(s * v.x, s * v.y); }
    friend __device__ bool operator==(const Vec &, const Vec &);
    static constexpr int dimensions = 2;
    static const int later;
    typedef float Scalar;
};
const int Vec::later = 9;
__device__ Vec::Scalar Vec::length2() const { Scalar s = x * x; return s + this->y * y; }
__device__ Vec operator+(Vec a, const Vec &b) { return a += b; }
__device__ bool operator==(const Vec &a, const Vec &b) { return a.x == b.x && a.y == b.y; }

class Counter {
    int count;
    mutable int reads = 0;
  public:
    __device__ Counter(int start = 5);
    __device__ ~Counter() {}
    __device__ Counter &operator++() { ++count; return *this; }
    __device__ Counter operator++(int) { Counter old = *this; count++; return old; }
    __device__ operator int() const { reads++; return count; }
    __device__ int times_read() const { return reads; }
};
__device__ Counter::Counter(int start) : count(start) {}

struct Copied {
    int generation = 0;
    __device__ Copied() {}
    __device__ Copied(const Copied &o) : generation(o.generation + 1) {}
    __device__ Copied &operator=(const Copied &o) { generation = o.generation + 10; return *this; }
};
struct Holder { int before; Copied parts[2]; };
__device__ int by_value(Copied c) { return c.generation; }

struct Empty {};
struct Base { int a; char tail; __device__ Base(int a) : a(a), tail(1) {} __device__ int get() const { return a; } __device__ int which() { return 1; } };
struct Other { double d = 0.5; };
struct Derived : Empty, public Base, Other {
    char more;
    __device__ Derived(int v) : Base(v), more(2) {}
    __device__ int which() { return Base::which() + get() + more; }
};
struct Tight : Base { using Base::Base; char c = 3; };
struct Pod { int i; char c; };
struct OnPod : Pod { char d; };
struct OnEmpty : Empty { Empty e; int i; };
__device__ double half_of(const Other *o) { return o ? o->d : -1; }
struct Pointer { Vec *v; __device__ Vec *operator->() const { return v; } __device__ Vec &operator*() const { return *v; } };
struct Span { int *first, *last; __device__ int *begin() const { return first; } __device__ int *end() const { return last; } };
struct Refers { int &target; __device__ void set(int v) const { target = v; } };
struct Shape { enum Kind { ROUND, FLAT } kind; struct Size { int w; } size; union { struct { int r, g; }; int rg[2]; };
    __device__ Shape() : kind(FLAT), size{4}, r(6), g(7) {} };

typedef int size;
struct Ray { Vec from; bool is_inside; int size;
    __device__ Ray(const Vec &from, int size = 1, int n = 2) : from(from), is_inside(size < n && n > (0)), size(size * n) {}
    __device__ Ray &operator=(const Ray &o) & { size = -o.size; return *this; } };
struct Table { int cells[2][3]; __device__ const int (&row(int i) const)[3] { return cells[i]; } };
struct Flagged { int bits : 3; __device__ Flagged() : bits(1) {} };
struct AfterFlags : Flagged { char c = 5; };

constexpr int factorial(int n) { return n < 2 ? 1 : n * factorial(n - 1); }
struct Squares { int of[8]; constexpr Squares() : of() { for (int i = 0; i < 8; i++) of[i] = i * i; } };
constexpr Squares squares;
constexpr Vec origin(3, 4);
static_assert(factorial(5) == 120 && squares.of[7] == 49 && origin.y == 4, "constants");

__device__ void functions() {
    using namespace outer;
    using shorter::f;
    SHOW(f(scale) + inner::f(1) + ::outer::scale); SHOW(found(shorter::Tag{4})); SHOW(hidden() + number); SHOW(plain() + plain(1));
    int i = 1, j = 2; const int c = 3; char ch = 0;
    SHOW(pick(ch)); SHOW(pick(1u)); SHOW(pick(1l)); SHOW(pick(1.f)); SHOW(early()); SHOW(pick(&i)); SHOW(pick(&c)); SHOW(pick(&ch)); SHOW(pick(ONE)); SHOW(pick(0));
    SHOW(bind(i)); SHOW(bind(c)); SHOW(bind(i + 1)); SHOW(bind(ch)); SHOW(bind(std::move(i)));
    larger(i, j) += 5; SHOW(j); SHOW_REAL(trailing(1, .5f)); SHOW(deduced(4));
    auto &r = i; const auto *p = &j; auto v = r; r = 9; SHOW(i + *p + v); decltype(r) again = j; again++; SHOW(j);
    const long &widened = i; i++; SHOW(widened);
    SHOW(static_cast<int>(Mode::on)); SHOW(sizeof(Mode)); SHOW(Mode(200) == Mode::on); SHOW(Mode::off < Mode::on); SHOW(ONE | TWO); SHOW(ONE | 2);
    switch (Mode m{200}; m) { case Mode::off: SHOW(0); break; case Mode::on: SHOW(1); }
    float real = 1; SHOW(reinterpret_cast<int &>(real)); SHOW(*reinterpret_cast<const unsigned *>(&real)); *const_cast<int *>(p) = 4; SHOW(j);
    SHOW(int(2.5) + unsigned(3) + int() + long{4}); SHOW_REAL(float(i) / float(j)); SHOW_REAL((float(i) + 1) * 2);
    int sized[factorial(3)]; SHOW(sizeof sized); SHOW(factorial(6)); SHOW(squares.of[j]); SHOW_REAL(origin.x);
    constexpr int first = squares.of[2]; const int second = first + factorial(2); SHOW(sizeof(char[second]));
}

__device__ void classes() {
    Vec a, b(3, 4), c{5}, many[3] = {{1, 2}, Vec(7)};
    const Vec k = b;
    SHOW_REAL((a + b + -c).y); SHOW_REAL((2 * b).length2()); b[0] = 6; SHOW_REAL(b[0] + k[1]); SHOW_REAL(k(1) + k(1, 1)); SHOW_REAL(many[1].y + many[2].y);
    SHOW(a ? 1 : 2); SHOW(!Vec(0)); SHOW(Vec::unit() == Vec(1, 0)); SHOW(Vec::dimensions + a.dimensions + Vec::later); SHOW_REAL(Vec().y);
    Vec made(Vec(1, 2) + Vec(float(3), 4)); SHOW_REAL(made.x); Vec(2, 2).length2(); SHOW_REAL((a.x > 0 ? b : Vec(9)).x);
    Counter n, m = 2; SHOW(n++ + 0); SHOW(++n * m); SHOW(n.times_read()); int slots[9] = {0, 1, 22}; SHOW(slots[m]); SHOW(m < n);
    Copied one, two = one; SHOW(two.generation); SHOW(by_value(two)); SHOW(by_value(Copied())); one = two; SHOW(one.generation);
    Holder h{}, g = h; SHOW(g.parts[1].generation); h = g; SHOW(h.parts[0].generation);
    Derived d(7); Base &base = d; Base sliced = d; SHOW(d.which() + base.which() + sliced.get()); SHOW_REAL(half_of(&d)); SHOW_REAL(half_of((Derived *)0));
    Other *other = &d; SHOW(static_cast<Derived *>(other)->more); SHOW((char *)other - (char *)&d);
    Tight tight(4); static_cast<Base &>(tight) = sliced; SHOW(tight.a + tight.c);
    SHOW(sizeof(Derived)); SHOW(sizeof(Tight)); SHOW(sizeof(OnPod)); SHOW(sizeof(OnEmpty)); SHOW(offsetof(OnEmpty, e)); SHOW(sizeof(Empty));
    Pointer p{&a}; p->x = 8; SHOW_REAL((*p).length2());
    int total = 0;
    for (int &s : slots) s += 1;
    for (auto s : Span{slots, slots + 3}) total += s;
    for (int s : {100, 200}) total += s;
    Refers{total}.set(total + 1); SHOW(total);
    Shape shape; Shape::Size size = shape.size; SHOW(shape.kind + size.w + shape.rg[1] + Shape::FLAT);
    struct Local { int v; __device__ int twice() { return 2 * v; } } local = {4}; SHOW(local.twice()); SHOW(Table{{1, 2, 3, 4, 5}}.row(1)[1]);
    Ray ray({1, 2}), twin(b, 3); twin = ray; SHOW(ray.is_inside + twin.size + ray.from.y);
    AfterFlags after; static_cast<Flagged &>(after) = Flagged(); SHOW(after.c + sizeof after);
    int (*rows)[9] = &slots; total = static_cast<int>(2.5), (*rows)[1] = 4; SHOW(slots[1]);
    const char *const text = "abc" + 1; char *loose = "xy"; SHOW(text[1] + loose[1]);
}

template <class F> __device__ int apply(F f, int x) { return f(x); }
struct Scaler { int by; __device__ int scale(int x) { return apply([this](int v) { return v * by; }, x) + [=] { return by; }(); } };

__device__ void lambdas() {
    int a = 1, b = 2, row[2] = {3, 4};
    const int fixed = 5;
    auto by_copy = [=](int x) { return x + a + row[1] + fixed; };
    auto by_reference = [&](int x) -> long { b += x; return b; };
    auto mixed = [a, &b, c = a + 10]() mutable { return b = ++a + c; };
    a = row[1] = 50;
    SHOW(by_copy(1)); SHOW(by_reference(3)); SHOW(mixed()); SHOW(mixed()); SHOW(a + b); SHOW(apply([](int v) { return -v; }, 4));
    SHOW([&] { return [&](int z) { return a++ + z; }(2); }()); SHOW(a); SHOW(Scaler{3}.scale(2));
    auto generic = [&, row](auto x, const auto &y) { a += 1; return x * y + row[0]; };
    SHOW_REAL(generic(2, 1.25f)); SHOW_TYPE(generic(2l, 'a')); SHOW(a); SHOW(apply([b](auto v) { return [=] { return v + b; }(); }, 1));
    Vec pairs[2] = {{1, 2}, {3, 4}};
    auto [x, y] = pairs[0]; auto &[first, second] = row; auto [left, right] = row;
    x = 9; second = 8; SHOW(x + y + pairs[0].x + row[1] + right);
    for (auto &[u, v] : pairs) u += v;
    SHOW(pairs[1].x);
}

__global__ void test() {
    functions();
    classes();
    lambdas();
}
