// RUN: sh %S/Inputs/compare.sh %kc %s %t %cxx
#include "Inputs/show.h"

enum Color { RED, GREEN = 5, BLUE, ALL = RED | GREEN | BLUE };
enum { NEGATIVE = -1, AFTER };
enum Big { BIG = 0xffffffff };
enum Huge { HUGE_ONE = 1ll << 40, HUGE_TWO };
typedef enum { IDLE, BUSY } State;
typedef struct node { struct node *next; int value; } node, *node_pointer;
typedef int Row[3];
typedef union { float f; unsigned u; unsigned char bytes[4]; } Pun;
struct Mixed { char c; double d; short s[3]; struct { int x, y; } inner; union { int i; float f; }; };
struct Bits { unsigned a : 3, b : 7; int c : 5; unsigned : 0; unsigned char d : 2; long e : 40; bool f : 1; };
struct __attribute__((packed)) Packed { char c; int i; short s[2]; };
#pragma pack(push, 2)
struct Pack2 { char c; long l; };
#pragma pack(pop)
struct __align__(16) Aligned { int x; };
struct Inside { char c; alignas(8) char d; char e __attribute__((aligned(4))); };
typedef struct { short s; } __attribute__((aligned(32))) After;

__constant__ int table[2][3] = {{1, 2}, {4, 5, 6}};
__device__ int flat[2][2] = {1, 2, 3};
__device__ const char greeting[] = "hi\n" "\x41\101\0z";
__device__ int counter = 3;
__device__ int *to_counter = &counter;
__constant__ const char *names[] = {"zero", "one"};
static const int sizes[] = {3, 1, 4};
extern __device__ int later;
__device__ int later = 8;

__device__ int next() { return counter++; }
__device__ int sum(const int values[], int n) {
    int total = 0;
    while (n--)
        total += *values++;
    return total;
}
__device__ int corner(int (*rows)[3]) { return rows[1][2]; }
__device__ Mixed changed(Mixed m) { m.inner.y += 2; m.s[1] = -4; return m; }
__device__ int remember(void) { static int calls; return ++calls; }

__device__ void literals() {
    SHOW_TYPE(2147483647); SHOW_TYPE(2147483648); SHOW_TYPE(0x80000000); SHOW_TYPE(0x100000000); SHOW_TYPE(1u);
    SHOW_TYPE(4294967296u); SHOW_TYPE(1l); SHOW_TYPE(1LLU); SHOW_TYPE(0xffffffffffffffff); SHOW_TYPE('a');
    SHOW(017 + 0b101 + 1'000); SHOW('\377'); SHOW('ab'); SHOW('\''); SHOW(sizeof "a\u00e9"); SHOW(R"x(a\n)x"[1]);
    SHOW_REAL(0.1f); SHOW_REAL(.1); SHOW_REAL(1e-3F); SHOW_REAL(0x1.8p1); SHOW_REAL(16777217.0f); SHOW_REAL(09.5);
}

__device__ void conversions(int minus, unsigned big, float real) {
    SHOW(minus < big); SHOW(minus < (long)big); SHOW((long)minus < 1ul); SHOW((unsigned char)minus); SHOW((short)big);
    SHOW_TYPE((char)1 + (char)1); SHOW_TYPE(1u + 1l); SHOW_TYPE(1ul + 1ll); SHOW_TYPE((short)1 << 1l); SHOW_TYPE(-true);
    SHOW((int)real); SHOW((signed char)real); SHOW((bool)real); SHOW((bool)256); SHOW_REAL((float)big); SHOW_REAL(minus / 2.f);
    SHOW(minus / 2); SHOW(minus % 3); SHOW(minus >> 1); SHOW(big >> 31); SHOW(~(unsigned char)1); SHOW(!minus); SHOW(+'a');
    SHOW_REAL(-(real - real)); SHOW_REAL(minus ? 1 : 2.5); SHOW(minus ? minus : 0u); SHOW_REAL((unsigned char)200);
    unsigned char byte = 250;
    byte += 10; SHOW(byte); byte >>= 1; byte *= 1.75f; SHOW(byte); SHOW(byte--); SHOW(--byte);
    minus /= 2u; SHOW(minus);
    bool flag = false;
    flag |= 2; SHOW(flag); flag += 1; SHOW(flag); flag ^= true; SHOW(flag);
    real++; SHOW_REAL(real);
    SHOW(ALL); SHOW(AFTER); SHOW(sizeof(Huge)); SHOW(HUGE_TWO); SHOW_TYPE(BIG + 0); SHOW_TYPE(RED + 0); SHOW(RED - 1 < 0);
    State state = (State)1; SHOW(state == BUSY);
}

__device__ void aggregates() {
    SHOW(sizeof(Mixed)); SHOW(offsetof(Mixed, inner.y)); SHOW(offsetof(Mixed, s[2])); SHOW(offsetof(Mixed, f));
    SHOW(sizeof(Bits)); SHOW(sizeof(Packed)); SHOW(sizeof(Pack2)); SHOW(alignof(Pack2)); SHOW(sizeof(Aligned));
    SHOW(offsetof(Inside, e)); SHOW(sizeof(Inside)); SHOW(sizeof(After)); SHOW(sizeof(Row[2])); SHOW(sizeof(int (*)[9]));
    SHOW((size_t)&((Mixed *)0)->d);
    Mixed m = {'a', 2.5, {1, 2}, 7, 8}, copy = changed(m);
    SHOW(m.inner.y + copy.inner.y); SHOW(copy.s[1] + copy.s[2] + copy.i); SHOW(changed(copy).s[1]);
    Mixed named = {.d = 1, .inner = {.y = 3}}; SHOW(named.c + named.inner.y);
    m = (Mixed){'b'}; SHOW(m.c + m.inner.x);
    m.inner = {1, 2}; m.inner = {m.inner.y, m.inner.x}; SHOW(m.inner.x * 10 + m.inner.y);
    Pun pun = {1.5f}, other; other = pun; SHOW(other.u); SHOW(other.bytes[3]);
    union { int whole; short halves[2]; }; whole = 0x10002; SHOW(halves[1]);
    Bits bits = {9, 100, -3}; bits.e = -2; bits.f = 2; bits.d = 7; bits.c += 20; bits.a++;
    SHOW(bits.a); SHOW(bits.b); SHOW(bits.c); SHOW(bits.d); SHOW(bits.e); SHOW(bits.f); SHOW(bits.a - 5 < 0); SHOW(bits.b = 255);
    SHOW(bits.a--); SHOW(((unsigned *)&bits)[0] & 0x7fff);
    Packed packed[2] = {{1, 2, {3, 4}}, {5, 6, {7, 8}}}; packed[0] = packed[1]; packed[0].s[1] += packed[1].i; SHOW(packed[0].s[1]);
    struct Large { int values[200]; char tail; } large = {{1, 2, 3}, 'x'}, twin = large;
    twin.values[199] = 9; large = twin; SHOW(sum(large.values, 200) + large.tail);
    int grid[][3] = {1, 2, 3, 4, 5, 6, 7}; SHOW(sizeof grid); SHOW(corner(grid)); SHOW(2[grid[0]]);
    char text[8] = "abc"; SHOW(text[2] + text[7]);
    const int local[] = {5, 6, sizes[2]}; SHOW(sum(local, 3));
    int by_table[sizeof local / sizeof *local]; SHOW(sizeof by_table);
    SHOW(table[0][2] + table[1][2] + flat[1][0] + flat[1][1]); SHOW(sizeof greeting); SHOW(greeting[4]); SHOW(names[1][2]);
    SHOW(*to_counter + later);
}

__device__ void pointers() {
    int values[6] = {10, 11, 12, 13, 14, 15}, *p = values + 4, *q = &values[1];
    SHOW(p - q); SHOW(q - p); SHOW(p > q); SHOW(p[-2]); SHOW(*(1 + q)); SHOW(*p--); SHOW(*--p); p -= 1u; SHOW(p == q);
    SHOW((char *)(p + 2) - (char *)values); SHOW(!p); SHOW(p && *p); SHOW(p != nullptr); SHOW((void *)p == q);
    node second = {0, 2}, first = {&second, 1};
    int total = 0;
    for (node_pointer at = &first; at; at = at->next)
        total += at->value;
    SHOW(total);
    Row rows[2] = {{1, 2, 3}, {4, 5, 6}};
    int (*row)[3] = rows, **indirect = &p; SHOW((++row)[0][1]); SHOW(row - rows); SHOW(**indirect);
    (total > 2 ? *p : *q) = 77; SHOW(values[1]);
    float real = 2; unsigned word; memcpy(&word, &real, 4); SHOW(word); memset(values, 1, 5); SHOW(values[1]);
    int node = 4, State = 2; SHOW(node * State);
    for (int Row = 0, Color = 2; Row < Color; Row++) SHOW(Row * Color);
}

__device__ int classify(int x) {
    int r = 0;
    switch (x) {
        int unreached;
    case 0: r += 1;
    default: unreached = 2; r += unreached;
    case 2: case 3: { r += 4; if (x == 3) break; r += 8; }
    case BLUE: return r + 100;
    case -1: switch (r) { case 0: r = 50; break; } r++;
    }
    return r;
}

// Duff's device, and labels inside an if, a for and a block.
__device__ int entered(int x) {
    int trace = 0, rounds = 2;
    switch (x) {
    case 0: do { trace = trace * 3 + 1;
        case 1: trace = trace * 3 + 2;
            if (x == 2) { trace += 5; case 3: trace += 7; } else if (rounds == 2) { default: trace += 11; if (x == 9) continue; } else { case 4: break; }
        case 2: trace++;
        } while (--rounds > 0);
        for (rounds = 0; rounds < 3; rounds++) { trace *= 2; { case 5: trace += rounds; } }
        if (x & 1) break;
    case 6: trace = -trace - 1;
    }
    return trace;
}

__device__ void control() {
    for (int i = 0; i < 10; i++) SHOW(entered(i));
    for (int i = -1; i < 8; i++) SHOW(classify(i));
    int n = 0;
    do { if (++n == 2) continue; if (n > 4) break; SHOW(n); } while (n < 9);
    for (;;) if (n-- == 2) break; else if (n & 1) continue; else SHOW(n);
    if (n) if (!n) SHOW(1); else SHOW(2);
    while (int left = n--) SHOW(left);
    if (int a = 2, b = 3; a < b) SHOW(a + b);
    counter = 0;
    SHOW(next() && next()); SHOW(next() || next()); SHOW((next(), next())); SHOW(counter ? next() : next() + 9); SHOW(sizeof(next())); SHOW(counter);
    int slots[8] = {}; counter = 1; slots[next()] = next(); SHOW(slots[2]); slots[next()] += next(); SHOW(slots[4]);
    int a, b; a = b = 5; (a += 2) *= 3; SHOW(a + b);
    counter ? (void)next() : (void)0; SHOW(remember() + 0); SHOW(remember());
    SHOW(({ int t = a; t * 2; }));
for (int i = 0; i < 4; i++) {
        switch (i) case 1: case 2: SHOW(i);
        switch (i) default: if (i == 3) case 0: SHOW(i + 10); else named: SHOW(i + 20);
    }
unused:;
}

__global__ void test() {
    literals();
    conversions(-7, 0xfffffff0u, -3.75f);
    aggregates();
    pointers();
    control();
}
