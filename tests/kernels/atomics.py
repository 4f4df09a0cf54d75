"""Atomics in any mode: a result passes if some order of the operations gives it."""

import collections
import functools
import math
import operator
import pathlib
import struct
from random import Random

from harness.launch import Launch
from harness.reference import FLOAT, f32, f64, i32, i64, u8, u32, u64

FILE = pathlib.Path(__file__).with_suffix(".k")
KEYS = 8
TYPES = {"int": i32, "unsigned": u32, "long long": i64, "unsigned long long": u64, "float": f32, "double": f64}


def options(type):
    is_real = type in ("float", "double")
    needs = ("kc", "long-loops") + ("doubles",) * (type == "double")
    return dict(flags=(f"-DT={type}",) + ("-DREAL",) * is_real, needs=needs)


def skewed_keys(random, count):
    """Runs of one key and runs of many, so that a warp meets both full and partial collisions."""
    return [random.randrange(KEYS - 1) if i // 50 % 2 else 2 for i in range(count)]


def ignoring_nan(choose):
    def combine(a, b):
        return b if a != a else a if b != b else choose(a, b, key=lambda x: (x, math.copysign(1, x)))

    return combine


def reduction_launch(type, operations, keys, values, start, blocks, threads):
    cells = TYPES[type]

    def final(operation, indices):
        return [
            functools.reduce(operation, (values[i] for i in indices if keys[i] == key), start[key])
            for key in range(KEYS)
        ]

    def matches(wanted):
        """Bit for bit, except that any NaN serves for another."""
        return lambda got: list(map(repr, got)) == list(map(repr, cells(wanted)))

    rows = [
        final(operation, [i for i in range(len(keys)) if i // threads % blocks == block]) if operation else start
        for block in range(blocks)
        for operation in (*operations, None, None, None)[:6]
    ]
    arguments = dict(keys=u8(keys), values=values, n=len(keys), by_block=cells(list(start) * 6 * blocks))
    expect = dict(by_block=matches([cell for row in rows for cell in row]))
    for index, operation in enumerate(operations):
        arguments[f"global{index}"], expect[f"global{index}"] = start, matches(final(operation, range(len(keys))))
    return Launch(FILE, "unused_results", blocks, threads, arguments, expect, **options(type))


def integer_reductions():
    random = Random(1)
    for type in ("int", "unsigned", "long long", "unsigned long long"):
        cells = TYPES[type]
        # Some bits are always set and some never, so that `and` and `or` keep something to show.
        values = cells(random.getrandbits(64) & ~0x0101010101010101 | 0x1000100010001000 for _ in range(700))
        operations = (operator.add, min, max, operator.and_, operator.or_, operator.xor)
        yield reduction_launch(
            type,
            operations,
            skewed_keys(random, 700),
            values,
            cells(random.getrandbits(64) for _ in range(KEYS)),
            3,
            72,
        )


def real_reductions():
    random = Random(2)
    operations = (operator.add, ignoring_nan(min), ignoring_nan(max))
    for type in ("float", "double"):
        cells = TYPES[type]
        values = cells(random.randrange(-4000, 4000) / 8 for _ in range(700))
        yield reduction_launch(type, operations, skewed_keys(random, 700), values, cells(range(-4, 4)), 3, 72)

        nan, infinity = math.nan, math.inf
        columns = (
            (0.0, -0.0, 0.0),
            (-0.0, 0.0, -0.0),
            (nan, -3, 2),
            (1, nan, -nan),
            (-nan, -1, -2),
            (5, infinity, -infinity),
            (-infinity, -7, nan),
            (nan, nan, nan),
        )
        terms = [column[row] for row in (1, 2, 1, 2) for column in columns]
        yield reduction_launch(
            type, operations, list(range(KEYS)) * 4, cells(terms), cells(column[0] for column in columns), 1, 32
        )


def forms_a_chain(steps, update):
    """Whether each (found, operand) pair found the first 0 or what one of them left, and no two found the same one."""
    left = collections.Counter([0] + [update(found, operand) for found, operand in steps])
    return not collections.Counter(found for found, _ in steps) - left


def used_results():
    random, blocks, threads = Random(3), 3, 80
    updates = (operator.add, lambda old, new: new, max, lambda old, new: old or new, lambda old, new: old + 3)
    for type, scale in (("unsigned", 1000), ("unsigned long long", 2**30 + 1), ("float", 0.25)):
        cells, keys = TYPES[type], skewed_keys(random, blocks * threads)
        values = cells(scale * value * (value % 6 != 0) for value in random.sample(range(1, 300), blocks * threads))
        used = updates[:3] if type == "float" else updates

        def steps(found, index, space, key, ids, keys=keys, values=values):
            return [(found[(i * 6 + index) * 2 + space], values[i]) for i in ids if keys[i] == key and values[i]]

        def consistent(found, used=used, steps=steps):
            groups = [(1, range(blocks * threads))] + [
                (0, range(b * threads, (b + 1) * threads)) for b in range(blocks)
            ]
            return all(
                forms_a_chain(steps(found, index, space, key, ids), update)
                for index, update in enumerate(used)
                for key in range(KEYS)
                for space, ids in groups
            )

        sums = [sum(value for k, value in zip(keys, values) if k == key) for key in range(KEYS)]
        yield Launch(
            FILE,
            "used_results",
            blocks,
            threads,
            {"keys": u8(keys), "values": values, "global": cells(6 * KEYS), "found": cells(12 * len(keys))},
            {"found": consistent, "global": lambda got, sums=sums: list(got[:KEYS]) == sums},
            **options(type),
        )


def wrapping_counters():
    limit, seen = 12, [0] * 14
    for step in range(90):
        seen[(step - 1) % 13 if step else 13] += 2
        seen[-step % 13 if step else 13] += 2 << 16
    yield Launch(
        FILE,
        "wrapping_counters",
        2,
        90,
        dict(limit=limit, counters=u32([5, 5, 5]), seen=u32(14)),
        dict(counters=u32([185 % 13, -175 % 13, 5 - 2 * sum(range(90))]), seen=u32(seen)),
    )


def retry_loops():
    values = Random(4).choices(range(-500, 500), k=27)
    start = [7, 0, FLOAT.bits(0.5), FLOAT.bits(3.0), 3, 0, 4, 0]
    results = [
        7 + sum(values),
        min(values),
        FLOAT.bits(0.5 + sum(values)),
        FLOAT.bits(min(values)),
        3 * math.prod(v | 1 for v in values),
        min(sum(map(abs, values)), 5000),
        73,
        2**27 - 1,
    ]
    yield Launch(FILE, "retry_loops", 1, 27, dict(values=i32(values), results=i32(start)), dict(results=i32(results)))


def last_block_sums():
    yield Launch(
        FILE,
        "last_block_sums",
        30,
        64,
        dict(values=u32(range(1920)), partial=u32(30), finished=u32(1), total=u32(1)),
        dict(finished=u32([30]), total=u32([sum(range(1920))])),
    )


def tallies():
    tally = struct.Struct("<4BiQf4x")

    def after(is_shared):
        threads = [[t for t in range(60) if bool(t % 3) == is_shared and t % 2 == half] for half in (0, 1)]
        rows = [
            (*(9 if i in ts else 1 for i in range(4)), -len(ts), 0xC0000000 * len(ts), len(ts) / 2) for ts in threads
        ]
        return lambda got: list(tally.iter_unpack(got)) == rows

    start = tally.pack(1, 1, 1, 1, 0, 0, 0) * 2
    yield Launch(
        FILE, "tallies", 1, 60, {"global": start, "copied": start}, {"global": after(False), "copied": after(True)}
    )


CASES = (integer_reductions, real_reductions, used_results, wrapping_counters, retry_loops, last_block_sums, tallies)
