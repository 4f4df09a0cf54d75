"""Rounding and special values, against exact fractions."""

import itertools
import math
import pathlib
from fractions import Fraction
from random import Random

from harness.launch import DETERMINISTIC, Failure, Launch
from harness.reference import DOUBLE, FLOAT, awkward_integer, f32, f64, i32, i64, near, signed, u32, u64

FILE = pathlib.Path(__file__).with_suffix(".k")
REALS = ((FLOAT, f32, ()), (DOUBLE, f64, ("doubles",)))
MODES = ("rn", "rd", "ru", "rz")
INF, NAN = math.inf, math.nan
FAST = ("-use_fast_math",)


def is_negative(x):
    return math.copysign(1, x) < 0


def rounded(real, exact, mode="rn"):
    """The number of that format for a fraction. Zero is +0."""
    units = abs(Fraction(exact)) / Fraction(real.value(1))
    dropped = max(int(units).bit_length() - real.fraction_bits - 1, 0)
    grows = mode == ("rd" if exact < 0 else "ru")
    digits = (round if mode == "rn" else math.ceil if grows else math.floor)(units / 2**dropped)
    size = real.value(min((dropped << real.fraction_bits) + digits, real.infinity - (mode != "rn" and not grows)))
    return -size if exact < 0 else size


def divided(real, a, b, mode="rn"):
    sign = -1.0 if is_negative(a) != is_negative(b) else 1.0
    if math.isnan(a) or math.isnan(b) or a == b == 0 or (math.isinf(a) and math.isinf(b)):
        return NAN
    if math.isinf(a) or b == 0:
        return sign * INF
    return sign * 0.0 if a == 0 or math.isinf(b) else rounded(real, Fraction(a) / Fraction(b), mode)


def root(real, x, mode="rn"):
    if not 0 < x < INF:
        return NAN if x < 0 else x
    # An inexact root stands as a number between the same two points of a far finer grid.
    scale = 2 ** (100 - math.frexp(x)[1] // 2) if x < 1 else 2**100
    square = Fraction(x) * scale**2
    below = math.isqrt(int(square))
    return rounded(real, Fraction(2 * below + (below**2 != square), 2 * scale), mode)


def exactly(wanted, describe=lambda index: ""):
    """The same bits, or any NaN for a NaN."""
    wanted = list(wanted)

    def test(got):
        for index, (a, b) in enumerate(zip(got, wanted, strict=True)):
            if (a != b or is_negative(a) != is_negative(b)) and not (math.isnan(a) and math.isnan(b)):
                raise Failure(f"element {index} is {a!r}, wanted {b!r} {describe(index)}")
        return True

    return test


def launch(kernel, inputs, cells, rows, scalars=(), **options):
    """A thread for each row of results. The rows fill whole blocks of 128, or one smaller block."""
    wanted = [result for row in rows for result in row]
    block, width = min(len(rows), 128), len(rows[0])
    assert len(rows) % block == 0

    def describe(index):
        return f"as result {index % width} for {[values[index // width] for values in inputs.values()]}"

    arguments = dict(inputs, results=cells(len(wanted)), **dict(scalars))
    return Launch(
        FILE, kernel, len(rows) // block, block, arguments, dict(results=exactly(wanted, describe)), **options
    )


def in_full_and_without_subnormals(kernel, real, cells, names, inputs, rows):
    """Subnormal doubles do not get through glslang, so they have a launch of their own."""
    cases = list(zip(inputs, rows))
    parts = [(cases, ())]
    if real is DOUBLE:
        normal = [case for case in cases if not any(0 < abs(x) < 2**-1022 for x in itertools.chain(*case))]
        parts = [(cases, ("doubles", "subnormal-doubles")), (normal[:512], ("doubles",))]
    for part, needs in parts:
        inputs, rows = zip(*part)
        yield launch(kernel, dict(zip(names, map(cells, zip(*inputs)))), cells, rows, needs=needs)


def edges(real):
    one, least_normal = real.bits(1.0), 1 << real.fraction_bits
    sizes = (0, 1, 3, least_normal - 1, least_normal, one - 1, one, one + 1, real.bits(3.0), real.infinity - 1)
    return [*map(real.value, sizes), -0.0, -real.value(1), -2.0, INF, -INF, NAN]


def any_finite(random, real):
    """Often subnormal, or with a significand that is short or nearly all ones."""
    top = real.infinity >> real.fraction_bits
    field = random.choice((0, random.randrange(top), random.randrange(top), top // 2 + random.randrange(-20, 20)))
    fraction = random.choice((random.getrandbits(64), awkward_integer(random, real.fraction_bits)))
    return real.value(random.choice((0, real.sign)) | field << real.fraction_bits | fraction % 2**real.fraction_bits)


def hard_quotient(random, real):
    """As near to halfway between two numbers as a quotient comes: (2q + 1) b = a 2^n + 1 or - 1."""
    digits = real.fraction_bits + 1
    while True:
        b, side = random.getrandbits(digits) | 1 | 1 << digits - 1, random.choice((-1, 1))
        odd = side * pow(b, -1, 2 ** (digits + 1)) % 2 ** (digits + 1)
        if odd >> digits:
            return float(odd * b - side >> digits + 1), float(b)


def hard_square(random, real):
    """Next to the square of a number, or of a point halfway between two."""
    digits = real.fraction_bits + random.choice((1, 2))
    number = random.choice((random.getrandbits(digits), awkward_integer(random, digits))) | 1 << digits - 1
    return real.value(real.bits(rounded(real, number**2)) + random.choice((-1, 0, 0, 1)))


def division():
    random = Random(1)
    for real, cells, _ in REALS:
        pairs = list(itertools.product(edges(real), repeat=2))
        pairs += [hard_quotient(random, real) for _ in range(256)]
        pairs += [(any_finite(random, real), any_finite(random, real)) for _ in range(384)]
        # Quotients that are subnormal, and ties among them.
        pairs += [(real.value(random.getrandbits(30)), random.choice((2.0, 6.0, 1024.0, 3e5))) for _ in range(128)]
        rows = [
            [divided(real, a, b), *(divided(real, dividend, b, mode) for dividend in (a, 1.0) for mode in MODES)]
            for a, b in pairs
        ]
        yield from in_full_and_without_subnormals(f"divide_{real.name}", real, cells, ("left", "right"), pairs, rows)
    yield Launch(FILE, "whole_quotients", 16, 128, dict(misses=i32(2048)), dict(misses=i32(2048)), needs=("doubles",))


def division_by_constants():
    random = Random(2)
    for real, cells, needs in REALS:
        values = edges(real) + [any_finite(random, real) for _ in range(240)]
        least = real.value(1 << real.fraction_bits)
        huge = 2 / least
        divisors = (1.0, 2.0, -1024.0, 0.125, 3.0, huge, huge / 2, least, least / 2, 0.0, -0.0, INF)
        rows = [
            [divided(real, x, y) for y in divisors]
            + [divided(real, y, x) for y in (0.0, INF, x)]
            + [divided(real, index - 9.0, -huge / 2)]
            for index, x in enumerate(values)
        ]
        needs += ("subnormal-doubles",) * (real is DOUBLE)
        yield launch(f"divide_constants_{real.name}", dict(values=cells(values)), cells, rows, needs=needs)


def square_roots():
    random = Random(3)
    for real, cells, _ in REALS:
        values = edges(real) + [hard_square(random, real) for _ in range(496)]
        values += [abs(any_finite(random, real)) for _ in range(256)]
        rows = [[root(real, x, mode) for mode in ("rn", *MODES)] for x in values]
        yield from in_full_and_without_subnormals(f"root_{real.name}", real, cells, ["values"], zip(values), rows)


def floats_as_doubles():
    random = Random(4)
    left, right = (f32(random.uniform(-1, 9) * 2 ** random.randrange(-40, 40) for _ in range(256)) for _ in "ab")
    rows = [f32([a / b, math.sqrt(a) if a > 0 else NAN, a / 3]) for a, b in zip(left, right)]
    yield launch("through_doubles", dict(left=left, right=right), f32, rows, needs=("doubles",))


def narrowing():
    random = Random(5)
    values = [x if not 0 < abs(x) < 2**-1022 else x * 2**60 for x in edges(DOUBLE)] + edges(FLOAT)
    floats = [*edges(FLOAT)[:10], *(any_finite(random, FLOAT) for _ in range(150))]
    for x in floats:
        # On the tie with the next float, and the nearest doubles on each side of that.
        tie = x + math.copysign(max(math.ulp(x) * 2**29, 2**-149), x) / 2
        values += [tie, math.nextafter(tie, 0), math.nextafter(tie, 2 * tie)]
    rows = [[rounded(FLOAT, x, mode) if 0 < abs(x) < INF else x for mode in MODES] for x in values]
    yield launch("narrow", dict(values=f64(values)), f32, rows, needs=("doubles",))


TYPES = {"int": i32, "unsigned": u32, "long": i64, "size_t": u64, "float": f32, "double": f64}
TRIPS = """int,float,int int,float,double unsigned,float,unsigned unsigned,float,long long,float,long long,double,long
    long,double,float size_t,double,size_t size_t,float,double double,float,double double,float,int double,int,double
    double,long,float float,int,float""".split()


def converted(x, name):
    if name in ("float", "double"):
        return rounded(FLOAT if name == "float" else DOUBLE, x)
    width = 8 * TYPES[name](0).itemsize
    low = -(2 ** (width - 1)) if name in ("int", "long") else 0
    return min(max(int(x), low), low + 2**width - 1)


def round_trips():
    random = Random(6)
    for trip in TRIPS:
        first, via, last = trip.split(",")
        width = 8 * TYPES[first](0).itemsize
        if first in ("float", "double"):
            values = [-0.5, 0.1, *(random.uniform(-1, 1) * 2 ** random.randrange(-3, 31) for _ in range(126))]
        else:
            ties = [(2**digits + odd << shift) % 2**width for digits in (24, 53) for odd in (1, 3) for shift in (0, 6)]
            values = ties + [awkward_integer(random, width) for _ in range(120)]
        values = TYPES[first](values)
        rows = [[converted(converted(x, via), last)] * 6 for x in values]
        yield launch(
            f"round_trip<{trip}>", dict(values=values), TYPES[last], rows, dict(one=1), needs=("kc", "doubles")
        )
    values = i32([-1, 2**31 - 1, -(2**31), *(random.getrandbits(32) for _ in range(253))])
    rows = [
        (n >> 7, n >> 6, n & 0x1FFFFFF, (n >> 7) + signed(n, 16), signed(n, 16) * (n >> 20), n >> 5 if n & 1 else 3)
        for n in values
    ]
    yield launch("short_integers", dict(values=values), i32, [[int(rounded(FLOAT, n)) for n in row] for row in rows])


def lesser(a, b):
    return b if math.isnan(a) or b < a or (a == b and is_negative(b)) else a


def greater(a, b):
    return -lesser(-a, -b)


def special_values():
    values = (NAN, INF, -INF, 0.0, -0.0, 0.5, -3.0, 2.0)
    arithmetic = [
        (x * 0.0, x * -0.0, x + 0.0, x - 0.0, 0.0 - x, x - x, -x + x, x * INF, x + INF, x - INF, NAN, NAN)
        + (x * 0.0 + 1, x * 2 + 0.0, lesser(x, INF), greater(x, -INF), x, x, greater(x, 0.0), lesser(x, -0.0))
        + (lesser(greater(x, 0.0), 1), greater(lesser(x, 1), 0.0), x if x > 0 else 0.0, (0.0 if x < 1 else 1) * x)
        + (lesser(x, 0.0), greater(x, -0.0))
        for x in values
    ]
    comparisons = [
        (x == x, x != x, x <= x, x < INF, x <= INF, x >= -INF, abs(x) == INF, False, True, abs(x) >= 0, x * x >= 0)
        + (not x < 1, x < 1 or x >= 1, x - x == 0, math.isnan(x * 0), math.isinf(x + INF))
        for x in values
    ]
    zeros = [(0.0 + x, 0.0 * x, 0.0 * x) for x in values]
    for real, cells, needs in REALS:
        inputs = dict(values=cells(values))
        yield launch(f"special_arithmetic_{real.name}", inputs, cells, arithmetic, needs=("kc", *needs))
        yield launch(f"special_comparisons_{real.name}", inputs, i32, comparisons, needs=needs)
        yield launch(f"late_zeros_{real.name}", inputs, cells, zeros, needs=needs)
        pairs = list(itertools.product(values, repeat=2))
        inputs = dict(zip(("left", "right"), map(cells, zip(*pairs))))
        rows = [(lesser(a, b), greater(a, b)) for a, b in pairs]
        yield launch(f"extremes_{real.name}", inputs, cells, rows, needs=("kc", *needs))
    arguments = dict(inputs=f32([INF, -0.0]), outputs=f32(2))
    yield Launch(FILE, "without_pointers", 1, 1, arguments, dict(outputs=exactly([NAN, 0.0])))


def clamps():
    values = (NAN, INF, -INF, 0.0, -0.0, 0.5, -3.0, 2.0)
    rows = [
        (greater(lesser(x, 1), 0.0), greater(lesser(x, 1), -0.0))
        + (greater(lesser(x, 1), 0.0),) * 3
        + (lesser(greater(x, -0.0), 1),) * 2
        for x in values
    ]
    for real, cells, needs in REALS:
        yield launch(f"clamps_{real.name}", dict(values=cells(values)), cells, rows, needs=("kc", *needs))


def bounds():
    values = (NAN, 0.0, 0.5, -3.0)
    rows = [[not math.isnan(x)] * 11 for x in values]
    yield launch("within_bounds", dict(values=f32(values)), i32, rows, dict(one=1), needs=("kc",))


def products(is_fused, flags=()):
    """The product of an atomic add is never fused, nor is one that is also stored, nor p - p."""
    random = Random(7)
    for real, cells, needs in REALS:
        values = cells(random.uniform(1, 2) for _ in range(4 * 128))

        def product(x, y, is_exact=is_fused, real=real):
            return x * y if is_exact else Fraction(rounded(real, x * y))

        wanted = []
        for a, b, c, d in zip(*[map(Fraction, values)] * 4):
            row = (product(a, b) - product(c, d, False), c - product(a, c), d - product(b, b), a * d)
            wanted += [rounded(real, x) for x in (*row, product(a, d, False) + b, 0, product(b, d, False) - 2)]
        arguments = dict(values=values, results=cells([-2] * len(wanted)))
        expect = dict(results=exactly(wanted))
        yield Launch(FILE, f"products_{real.name}", 1, 128, arguments, expect, flags=flags, needs=("kc", *needs))


def unfused():
    yield from products(False, ("-fmad=false",))
    yield next(products(False, ("-fmad=false", *FAST)))
    yield next(products(False, (*FAST, *DETERMINISTIC)))


def flushed(x):
    return math.copysign(0, x) if abs(x) < 2**-126 else x


def fast_math():
    random = Random(8)
    values = f32(random.uniform(0.1, 1.2) for _ in range(128))
    functions = (math.sin, math.cos, math.tan, math.exp, lambda x: 2**x, lambda x: 10**x, math.log, math.log2)
    functions += (math.log10, lambda x: x**2.5, math.tanh, math.sqrt, lambda x: x**-0.5, lambda x: 1 / x + 3 / (x + 1))
    wanted = [function(x) for x in values for function in (*functions, math.sin, math.cos)]
    arguments = dict(values=values, results=f32(len(wanted)))
    # Vulkan lets a sine be off by 2^-11.
    yield Launch(FILE, "fast_functions", 1, 128, arguments, dict(results=near(wanted, 2e-3)), flags=FAST)

    pairs = [(2**-130, 2**-10), (1, 2**-130), (2**-100, -(2**30))] + [hard_quotient(random, FLOAT) for _ in range(125)]
    rows = [(flushed(divided(FLOAT, flushed(a), flushed(b))), root(FLOAT, flushed(a))) for a, b in pairs]
    left, right = map(f32, zip(*pairs))
    yield launch("fast_but_rounded", dict(left=left, right=right), f32, rows, flags=FAST, needs=("kc",))

    terms = f32(FLOAT.value(n + 1) for n in range(64))
    sums = f32(itertools.accumulate(terms, initial=0))
    arguments = dict(terms=terms, exact=f32(1), ordered=f32(1), seen=f32(64))
    expect = dict(exact=sums[-1:], ordered=sums[-1:], seen=sums[:-1])
    yield Launch(FILE, "tiny_sums", 1, 64, arguments, expect, flags=(*FAST, *DETERMINISTIC), needs=("kc",))


CASES = (
    division,
    division_by_constants,
    square_roots,
    floats_as_doubles,
    narrowing,
    round_trips,
    special_values,
    clamps,
    bounds,
    unfused,
    fast_math,
)
