"""Address arithmetic and 64-bit division, for which PTX has forms of its own."""

import pathlib

from harness.launch import Launch
from harness.reference import i32, i64, quotient

FILE = pathlib.Path(__file__).with_suffix(".k")


def indices():
    v, high = [7 * t + 1 for t in range(64)], 2**32 - 2
    results = [
        r
        for t in range(64)
        for r in (
            v[1],
            v[17 + t % 4],
            v[t | 1],
            v[t % 16 + 7],
            v[32 - t % 32],
            v[t],
            v[t],
            v[t % 32],
            v[63 - t],
            v[t] + t % 8,
            (t - 40) * -3000000 >> 20,
            high * 0xFFFFFFF1 >> 32,
        )
    ]
    yield Launch(
        FILE,
        "indices",
        1,
        64,
        dict(values=i32(v), results=i32(768), low=-20, high=high, wide=0x500000000),
        dict(results=i32(results)),
    )


def wide_divisions():
    numbers = (1, 7, -7, 2**31, 2**32 - 1, 2**32, -(2**32), 2**63 - 1)
    results = [
        r
        for y in numbers
        for x in numbers
        for r in (quotient(x, y), x - y * quotient(x, y), *divmod(x % 2**64, y % 2**64))
    ]
    yield Launch(
        FILE, "wide_divisions", 1, (8, 8), dict(numbers=i64(numbers), results=i64(256)), dict(results=i64(results))
    )


CASES = (indices, wide_divisions)
