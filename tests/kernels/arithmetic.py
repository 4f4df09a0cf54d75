"""Operators and conversions, against Python's unbounded integers and its doubles."""

import itertools
import math
import pathlib
from random import Random

from harness.launch import DETERMINISTIC, Launch
from harness.reference import DOUBLE, FLOAT, awkward_integer, f32, f64, near, quotient, rotate_left, signed, u32, u64

FILE = pathlib.Path(__file__).with_suffix(".k")
REALS = ((FLOAT, f32, ()), (DOUBLE, f64, ("doubles",)))


def wrap(value, width, is_signed):
    return signed(value, width) if is_signed else value % 2**width


def operators(left, right, width, is_signed):
    a, b = wrap(left, width, is_signed), wrap(right, width, is_signed)
    divided = quotient(a, b or 1)
    results = (
        a + b,
        a - b,
        a * b,
        divided,
        a - divided * (b or 1),
        a << (b & 127),
        a >> (b & 127),
        -a,
        ~a,
        (a < b) + 2 * (a <= b) + 4 * (a == b) + 8 * (not a),
        quotient(a, 7),
        a - 16 * quotient(a, 16),
    )
    return [wrap(result, max(width, 32), is_signed or width < 32) for result in results]


def integer_operators():
    random = Random(1)
    for kernel, widths in (("narrow_operators", (8, 16)), ("wide_operators", (32, 64))):
        pairs = [(-(1 << width - 1), -1) for width in widths]
        pairs += [[awkward_integer(random, random.choice((*widths, 64))) for _ in "ab"] for _ in range(510)]
        results = [
            r
            for pair in pairs
            for width in widths
            for is_signed in (True, False)
            for r in operators(*pair, width, is_signed)
        ]
        left, right = map(u64, zip(*pairs))
        yield Launch(
            FILE,
            kernel,
            4,
            128,
            dict(left=left, right=right, results=u64(len(results))),
            dict(results=u64(results)),
            needs=("kc",),
        )


def division_by_zero():
    values = [0, 1, -1, -(2**31), 2**63 - 1, -(2**63), 123456789012]
    results = [r for value in values for r in (-1, signed(value), 2**32 - 1, value % 2**32, -1, value, -1, value)]
    arguments = dict(values=u64(values), zero=0, results=u64(len(results)))
    yield Launch(
        FILE,
        "divide_by_zero",
        1,
        len(values),
        arguments,
        dict(results=u64(results)),
        flags=DETERMINISTIC,
        needs=("kc",),
    )
    yield Launch(FILE, "divide_by_zero", 1, len(values), arguments, dict(values=u64(values)), needs=("kc",))


def builtin_rotates():
    random = Random(2)
    values = [random.getrandbits(64) for _ in range(256)]
    counts = [*range(200), *(random.getrandbits(32) for _ in range(56))]
    results = [
        rotate_left(x, way * n, width) for x, n in zip(values, counts) for width in (8, 16, 32, 64) for way in (1, -1)
    ]
    yield Launch(
        FILE,
        "builtin_rotates",
        2,
        128,
        dict(values=u64(values), counts=u32(counts), results=u64(len(results))),
        dict(results=u64(results)),
        needs=("kc",),
    )


def real_operators():
    random = Random(3)
    for real, cells, needs in REALS:
        left, right = (cells(random.uniform(-1, 1) * 2 ** random.randrange(-8, 30) for _ in range(128)) for _ in "ab")
        # A double holds the exact result of one float operation closely enough that rounding it again is harmless.
        exact = cells(
            r
            for a, b in zip(left, right)
            for r in (
                a + b,
                a - b,
                a * b,
                cells([a * b])[0] + a,
                -a,
                abs(a),
                math.floor(a),
                math.ceil(a),
                min(a, b),
                max(a, b),
                a < b,
            )
        )
        yield Launch(
            FILE,
            f"exact_{real.name}",
            1,
            128,
            dict(left=left, right=right, results=cells(len(exact))),
            dict(results=exact.__eq__),
            flags=DETERMINISTIC,
            needs=("kc", *needs),
        )
        loose = [r for a, b in zip(left, right) for r in (a / b, math.sqrt(abs(a)), a * a + abs(b))]
        yield Launch(
            FILE,
            f"approximate_{real.name}",
            1,
            128,
            dict(left=left, right=right, results=cells(len(loose))),
            dict(results=near(loose, 4 * 2.0**-real.fraction_bits, scale=0)),
            needs=needs,
        )


def saturated(value, width, is_signed):
    low, high = (-(2 ** (width - 1)), 2 ** (width - 1) - 1) if is_signed else (0, 2**width - 1)
    return 0 if math.isnan(value) else int(min(max(value, low), high))


def conversions():
    random = Random(4)
    for real, cells, needs in REALS:
        # The last are just above a tie, where rounding in two steps goes wrong.
        values = [awkward_integer(random, 64) for _ in range(248)] + [
            (2**24 + 1 << shift) + 1 for shift in range(32, 40)
        ]
        unit = real.units(real.bits(1.0))
        types = ((8, True), (16, False), (32, True), (32, False), (64, True), (64, False))
        results = cells(real.value(real.rounded(wrap(value, *type) * unit)) for value in values for type in types)
        yield Launch(
            FILE,
            f"to_{real.name}",
            2,
            128,
            dict(values=u64(values), results=cells(len(results))),
            dict(results=results),
            flags=DETERMINISTIC,
            needs=needs,
        )

        edges = [
            sign * 2.0**power * scale for sign in (1, -1) for power in (0, 31, 32, 63, 64) for scale in (1, 1 - 2**-24)
        ]
        values = cells(
            [
                math.nan,
                math.inf,
                -math.inf,
                0,
                *edges,
                *(random.uniform(-1, 1) * 2 ** random.randrange(70) for _ in range(104)),
            ]
        )
        results = u64(saturated(value, *type) for value in values for type in types[2:])
        yield Launch(
            FILE,
            f"from_{real.name}",
            1,
            128,
            dict(values=values, results=u64(len(results))),
            dict(results=results),
            flags=DETERMINISTIC,
            needs=("kc", *needs),
        )


def special_comparisons():
    left, right = zip(*itertools.product((math.nan, math.inf, -math.inf, 0.0, -0.0, 1.5), repeat=2))
    results = [
        (a < b) | (a <= b) << 1 | (a == b) << 2 | (a != b) << 3 | (not a > b) << 4 | bool(a) << 5
        for a, b in zip(left, right)
    ]
    yield Launch(
        FILE,
        "compare_specials",
        1,
        36,
        dict(left=f32(left), right=f32(right), results=u32(36)),
        dict(results=u32(results)),
    )


def division_in_loop():
    """Each thread has a divisor, for which kc works out a reciprocal, and dividends around its multiples."""
    random, count = Random(2), 24
    divisors = [0, 1, 2, 3, 7, 641, 2**31 - 1, 2**31, 2**31 + 1, 2**32 - 2, 2**32 - 1]
    divisors += [awkward_integer(random, 32) for _ in range(256 - len(divisors))]
    dividends, results = [], []
    for divisor in divisors:
        size = abs(signed(divisor)) or 1
        edges = [0, 2**31, size, (2**31 - 1) // size * size, -(2**31 // size * size)]
        edges.append((2**32 - 1) // (divisor or 1) * divisor)
        own = [edge + step for edge in edges for step in (-1, 0, 1)]
        own += [awkward_integer(random, 32) for _ in range(count - len(own))]
        dividends += own
        for dividend, is_signed in itertools.product(own, (False, True)):
            a, b = wrap(dividend, 32, is_signed), wrap(divisor, 32, is_signed)
            results += [quotient(a, b), a - quotient(a, b) * b] if b else [-1, a]
    arguments = dict(dividends=u32(dividends), divisors=u32(divisors), results=u32(len(results)), count=count)
    yield Launch(FILE, "divide_in_loop", 1, len(divisors), arguments, dict(results=u32(results)), needs=("kc",))


def upper_words():
    random, count = Random(5), 8
    words = [random.getrandbits(64) for _ in range(32)]
    results = [
        (product >> 32) * (factor >> 7)
        for factor in words
        for word in words[:count]
        for product in (word * factor, (word % 2**32) * (factor % 2**32))
    ]
    arguments = dict(words=u64(words), results=u32(len(results)), count=count)
    yield Launch(FILE, "scale_upper_words", 1, len(words), arguments, dict(results=u32(results)))


CASES = (
    integer_operators,
    division_by_zero,
    division_in_loop,
    upper_words,
    builtin_rotates,
    real_operators,
    conversions,
    special_comparisons,
)
