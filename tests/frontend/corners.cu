// Corners of C++ in which a wrong reading still compiles.
// RUN: sh %S/Inputs/compare.sh %kc %s %t %cxx
#include "Inputs/show.h"

namespace declarations {
template <class T> __device__ int count(int step = 1);
__device__ int early() { return count<int>(); }
template <class T> __device__ int count(int step) { static int n; return n += step; }
template <class T> __device__ int count(int);
template <class... T> __device__ int *tile(T...);
__device__ int *early_tile() { return tile(1, 2); }
template <class... T> __device__ int *tile(T...) { __shared__ int cells[4]; return cells; }

template <class T> __device__ int before(T) { return 1; }
template <> __device__ int before<>(int *) { return 2; }
template <class T> __device__ int before(T *) { return 3; }
template <class T> __device__ int after(T) { return 1; }
template <class T> __device__ int after(T *) { return 3; }
template <> __device__ int after(int *) { return 2; }
inline namespace version { template <class T> __device__ int inside(T) { return 0; } }
template <> __device__ int inside(int) { return 1; }

__device__ void run() {
    int i = 0;
    SHOW(early()); SHOW(count<int>(1)); SHOW(count<int>()); SHOW(count<long>());
    SHOW(early_tile() == tile(3, 4)); SHOW(early_tile() == tile(3));
    SHOW(before(&i)); SHOW(before<int *>(&i)); SHOW(after(&i)); SHOW(after<int *>(&i)); SHOW(inside(1));
}
} // namespace declarations

namespace bit_fields {
struct Bits { unsigned low : 4, x : 3; uint64_t page : 20, word : 32; long number : 32; };
struct Mixed { char before; int middle : 13, next : 3; char after; };
__device__ unsigned by_reference(const unsigned &x) { return x; }

__device__ void run() {
    Bits b = {3, 1, 5, 1, 1};
    SHOW((unsigned)b.x - 2 < 0); SHOW(unsigned{b.x} - 2 < 0); SHOW(b.x - 2 < 0); SHOW(-b.x);
    SHOW((uint64_t)b.page << 40); SHOW(static_cast<uint64_t>(b.page) << 40); SHOW(uint64_t(b.page) << 40);
    SHOW((b.x = 1) - 2 < 0); SHOW(++b.x - 9 < 0); SHOW(b.x++ - 9 < 0); SHOW((b.x += 1) - 9 < 0); SHOW((0, b.x) - 9 < 0);
    SHOW(b.word - 2); SHOW(sizeof(b.number + 0)); SHOW((true ? b.x : 0u) - 9 < 0);
    SHOW(by_reference(++b.x)); SHOW(by_reference(b.x = 2));
    Mixed m = {1, -5, 2, 3};
    m.middle -= 300, m.next = -3;
    SHOW(m.before); SHOW(m.middle); SHOW(m.next); SHOW(m.after);
}
} // namespace bit_fields

namespace layout {
struct [[gnu::packed]] Packed { char a; int b; };
struct Aligned { char a; [[gnu::aligned(16)]] int b; };
struct Pointer { char a; int *__attribute__((aligned(32))) p; };
typedef struct { float x, y, z; } Named __attribute__((aligned(16)));
struct Link { char c; Named *next; };
struct Empty {};
struct Left : Empty {};
struct Right : Empty {};
struct Both : Left, Right {};
struct Full : Empty { int x; };
struct Late : Full, Left { char c; };
struct Byte { char c; };
struct Tail : Byte, Empty {};
struct Holder : Empty { Tail tail; };
struct Word { int a; };
struct __attribute__((packed)) Bases : Byte, Word { char c; };

__device__ void run() {
    alignas(64) int variable;
    SHOW(sizeof(Packed)); SHOW(sizeof(Aligned)); SHOW(sizeof(Pointer)); SHOW(alignof(Named)); SHOW(__alignof__(variable));
    SHOW(sizeof(Link)); SHOW(sizeof(Both)); SHOW(sizeof(Late)); SHOW(offsetof(Late, c)); SHOW(sizeof(Holder)); SHOW(sizeof(Bases));
}
} // namespace layout

namespace copies {
struct Traced {
    int how = 0;
    Traced() = default;
    __device__ Traced(const Traced &) : how(1) {}
    __device__ Traced(Traced &&) : how(2) {}
    __device__ void operator=(const Traced &) { how = 3; }
    __device__ void operator=(Traced &&) { how = 4; }
};
struct Outer { Traced one, many[2]; };
struct OnlyCopies { Traced one; OnlyCopies() = default; OnlyCopies(const OnlyCopies &) = default; };
struct Greedy {
    int how = 0;
    Greedy() = default;
    template <class T> __device__ Greedy(T &) : how(1) {}
    template <class T> __device__ void operator=(T &&) { how = 2; }
};
struct Any {
    template <class T> __device__ operator T() const { return T(2); }
    __device__ operator int() const { return 1; }
};
__device__ Traced pass(Traced t) { return t; }

__device__ void run() {
    Outer a, b = std::move(a);
    SHOW(b.one.how); SHOW(b.many[1].how); SHOW(pass(Traced()).how);
    b = a; SHOW(b.one.how);
    b = Outer(); SHOW(b.many[1].how);
    OnlyCopies c, d = std::move(c);
    SHOW(d.one.how);
    const Greedy fixed;
    Greedy e, f(e), g(fixed);
    SHOW(f.how); SHOW(g.how);
    f = e; SHOW(f.how);
    const float real = Any();
    const int whole = Any();
    SHOW(real); SHOW(whole);
}
} // namespace copies

namespace names {
struct Base { int x; __device__ int get() { return x; } };
struct Left : Base {};
struct Right : Base {};
struct Both : Left, Right { __device__ int sum() { return Left::x * 100 + Right::x * 10 + Right::get(); } };
namespace near { struct Tag {}; __device__ int pick(Tag, int) { return 1; } }
namespace far { __device__ int operator+(near::Tag, int) { return 1; } }
__device__ int pick(near::Tag, long) { return 2; }
__device__ int operator+(near::Tag, long) { return 2; }
__device__ char operator,(int, Base) { return 3; }
struct Real { __device__ operator float() const { return 2; } };
struct Vector { __device__ Vector(float) {} };
__device__ float operator*(float, Vector) { return -1; }
__device__ int constness(int &) { return 1; }
__device__ int constness(const int &) { return 2; }
__device__ int get() { return -1; }
template <class T> struct Around { struct Inner : T { __device__ int call() { return get(); } }; };
struct User { __device__ int add() { using far::operator+; return near::Tag() + 1; } };

__device__ void run() {
    Both both;
    both.Left::x = 1, both.Right::x = 2;
    SHOW(both.sum()); SHOW(both.Right::get());
    SHOW(pick(near::Tag(), 1)); SHOW((pick)(near::Tag(), 1)); SHOW(User().add());
    Base base = {1};
    Left left;
    (base.x ? left : base) = Base{7};
    SHOW(left.x); SHOW((1, base)); SHOW(sizeof(decltype(1, base)));
    auto [bound] = base;
    decltype(bound) copy = bound;
    copy = 9; SHOW(bound);
    SHOW(Around<Base>::Inner().call()); SHOW(sizeof(NULL));
    SHOW(Real() * 3.f); SHOW(Real() * Vector(3));
    SHOW([=] { return [&] { return constness(copy); }(); }());
}
} // namespace names

namespace extensions {
struct Point { int tag; union { struct { int x, y; }; int both[2]; }; int last; };
__device__ int kind(int c) {
    switch (c) {
    case -9 ... 2: return 1;
    case 'a' ... 'z': c += 100;
    case 3: return c;
    default: return 0;
    }
}
template <size_t... I> __device__ int digits(std::index_sequence<I...>) { int n = 1; ((n = n * 10 + I), ...); return n; }

__device__ void run() {
    int n = 0;
    SHOW(n++ ?: 7); SHOW(n++ ?: 7); SHOW(n); SHOW(0 ?: 5L); SHOW_REAL(n ?: 0.5);
    for (int c : {-10, -9, 0, 2, 3, 4, 96, 97, 122, 123}) SHOW(kind(c));
    Point p = {.tag = 1, .x = 2, .y = 3, .last = 4};
    SHOW(p.both[0] * 100 + p.both[1] * 10 + p.last);
    SHOW(digits(std::make_index_sequence<4>())); SHOW(digits(std::make_index_sequence<0>()));
    auto size = [](auto constant) { constexpr int length = constant; return sizeof(char[length]); };
    SHOW(size(std::integral_constant<int, 5>()));
    int list[] = {[0] = 4, [1] = 5, 6};
    SHOW(std::end(list) - std::begin(list)); SHOW(list[2]);
}
} // namespace extensions

__global__ void test() {
    declarations::run();
    bit_fields::run();
    layout::run();
    copies::run();
    names::run();
    extensions::run();
}
