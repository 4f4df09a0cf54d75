"""The integer and SIMD intrinsics, against their descriptions in CUDA's manual."""

import operator
from random import Random

from harness.launch import Launch
from harness.reference import u32

EDGES = (0, 1, 0x7FFFFFFF, 0x80000000, 0xFFFFFFFF, 0x80807F7F, 0x7FFF8000, 0x00800000)
RANDOM = Random(3)
PAIRS = [(a, b) for a in EDGES for b in EDGES] + [(RANDOM.getrandbits(32), RANDOM.getrandbits(32)) for _ in range(64)]


def parts(word, width, signed):
    pieces = [word >> place & (1 << width) - 1 for place in range(0, 32, width)]
    return [piece - (piece >> width - 1 << width) * signed for piece in pieces]


def low(word, width):
    return parts(word, width, True)[0]


def nth_set_bit(word, base, n):
    places = [
        place for place in (range(base, 32) if n > 0 else range(base, -1, -1) if n else [base]) if word >> place & 1
    ]
    return (places + [-1] * 32)[max(abs(n) - 1, 0)]


def dot(first, second):
    return sum(map(operator.mul, first, second))


SCALAR = {
    "__mul24(a, b)": lambda a, b: low(a, 24) * low(b, 24),
    "__umul24(a, b)": lambda a, b: (a & 0xFFFFFF) * (b & 0xFFFFFF),
    "__hadd((int)a, (int)b)": lambda a, b: low(a, 32) + low(b, 32) >> 1,
    "__rhadd(a, b)": lambda a, b: low(a, 32) + low(b, 32) + 1 >> 1,
    "__uhadd(a, b)": lambda a, b: a + b >> 1,
    "__urhadd(a, b)": lambda a, b: a + b + 1 >> 1,
    "__sad(a, b, 7)": lambda a, b: abs(low(a, 32) - low(b, 32)) + 7,
    "__usad(a, b, 7)": lambda a, b: abs(a - b) + 7,
    "__fns(a, b % 32, (int)(b >> 8 & 7) - 3)": lambda a, b: nth_set_bit(a, b % 32, (b >> 8 & 7) - 3),
    "__dp4a((int)a, (int)b, 5)": lambda a, b: dot(parts(a, 8, True), parts(b, 8, True)) + 5,
    "__dp4a(a, b, 5u)": lambda a, b: dot(parts(a, 8, False), parts(b, 8, False)) + 5,
    "__dp2a_lo((int)a, (int)b, 5)": lambda a, b: dot(parts(a, 16, True), parts(b, 8, True)) + 5,
    "__dp2a_hi(a, b, 5u)": lambda a, b: dot(parts(a, 16, False), parts(b, 8, False)[2:]) + 5,
    "__dp4a(((const char4 *)pairs)[2 * t], ((const char4 *)pairs)[2 * t + 1], 5)": (
        lambda a, b: dot(parts(a, 8, True), parts(b, 8, True)) + 5
    ),
    "__dp2a_hi(((const short2 *)pairs)[2 * t], ((const char4 *)pairs)[2 * t + 1], 5)": (
        lambda a, b: dot(parts(a, 16, True), parts(b, 8, True)[2:]) + 5
    ),
    "__ldcg(pairs + 2 * t) + __ldcv((const uint2 *)pairs + t).y": operator.add,
}


def packed(width, signed, function, saturates=False):
    lowest = -(signed << width - 1)

    def expected(a, b):
        results = map(function, parts(a, width, signed), parts(b, width, signed))
        if saturates:
            results = (min(max(result, lowest), lowest + (1 << width) - 1) for result in results)
        return sum(result % (1 << width) << width * index for index, result in enumerate(results))

    return expected


def simd(count):
    width = 32 // count
    yield f"__vabs{count}(a)", packed(width, True, lambda x, y: abs(x))
    yield f"__vabsss{count}(a)", packed(width, True, lambda x, y: abs(x), True)
    yield f"__vnegss{count}(a)", packed(width, True, lambda x, y: -x, True)
    yield f"__vadd{count}(a, b)", packed(width, False, operator.add)
    yield f"__vsub{count}(a, b)", packed(width, False, operator.sub)
    yield f"__vneg{count}(a)", packed(width, True, lambda x, y: -x)
    yield f"__vseteq{count}(a, b)", packed(width, False, operator.eq)
    yield f"__vhaddu{count}(a, b)", packed(width, False, lambda x, y: (x + y) // 2)
    yield f"__vcmpne{count}(a, b)", packed(width, False, lambda x, y: -(x != y))
    for letter, signed in (("s", True), ("u", False)):
        yield f"__vadd{letter}s{count}(a, b)", packed(width, signed, operator.add, True)
        yield f"__vsub{letter}s{count}(a, b)", packed(width, signed, operator.sub, True)
        yield (
            f"__vavg{letter}{count}(a, b)",
            packed(width, signed, lambda x, y: (abs(x + y) + 1) // 2 * (-1 if x + y < 0 else 1)),
        )
        yield f"__vabsdiff{letter}{count}(a, b)", packed(width, signed, lambda x, y: abs(x - y))
        yield f"__vmin{letter}{count}(a, b)", packed(width, signed, min)
        yield f"__vmax{letter}{count}(a, b)", packed(width, signed, max)
        yield f"__vcmpgt{letter}{count}(a, b)", packed(width, signed, lambda x, y: -(x > y))
        yield f"__vsetle{letter}{count}(a, b)", packed(width, signed, operator.le)
        yield f"__vcmplt{letter}{count}(a, b)", packed(width, signed, lambda x, y: -(x < y))
        yield f"__vsetge{letter}{count}(a, b)", packed(width, signed, operator.ge)
        yield (
            f"__vsad{letter}{count}(a, b)",
            lambda a, b, signed=signed: sum(
                abs(x - y) for x, y in zip(parts(a, width, signed), parts(b, width, signed))
            ),
        )


def dpx(name, extreme):
    for kind, width, signed in (("s32", 32, True), ("u32", 32, False), ("s16x2", 16, True), ("u16x2", 16, False)):
        for suffix, floor in (("", -(2**31)), ("_relu", 0))[: 1 + signed]:

            def wrapped(x, width=width, signed=signed):
                return parts(x % 2**32, width, signed)[0]

            yield (
                f"__vi{name}3_{kind}{suffix}(a, b, ~a)",
                packed(width, signed, lambda x, y, f=floor, w=wrapped: max(extreme(x, y, w(~x)), f)),
            )
            yield (
                f"__viadd{name}_{kind}{suffix}(a, b, a)",
                packed(width, signed, lambda x, y, f=floor, w=wrapped: max(extreme(w(x + y), x), f)),
            )
        answers = "&first" if width == 32 else "&second, &first"
        yield f"__vib{name}_{kind}(a, b, {answers})", packed(width, signed, extreme)
        yield (
            f"(__vib{name}_{kind}(a, b, {answers}), first | {'0' if width == 32 else 'second << 16'})",
            packed(width, signed, lambda x, y: extreme(x, y) == x),
        )
        if signed:
            yield f"__vi{name}_{kind}_relu(a, b)", packed(width, signed, lambda x, y: max(extreme(x, y), 0))


def all_of_them():
    calls = {**SCALAR, **dict(simd(2)), **dict(simd(4)), **dict(dpx("min", min)), **dict(dpx("max", max))}
    source = (
        "__global__ void apply(const unsigned *pairs, unsigned *results) {\n"
        "    bool first, second;\n"
        f"    unsigned t = threadIdx.x, a = pairs[2 * t], b = pairs[2 * t + 1], *next = results + {len(calls)} * t;\n"
        + "".join(f"    *next++ = {call};\n" for call in calls)
        + "}\n"
    )
    results = [expected(a, b) % 2**32 for a, b in PAIRS for expected in calls.values()]
    yield Launch(
        source,
        "apply",
        1,
        len(PAIRS),
        dict(pairs=u32(word for pair in PAIRS for word in pair), results=u32(len(results))),
        dict(results=u32(results)),
    )


CASES = (all_of_them,)
