"""Matches, reductions, the old forms of warp operations, and cooperative groups."""

import functools
import operator
import pathlib
from random import Random

from harness.launch import Launch
from harness.reference import i32

FILE = pathlib.Path(__file__).with_suffix(".k")
VALUES = Random(2).choices(range(-100000, 100000), k=64)


def odd_threads(t):
    return [other for other in range(t // 32 * 32, t // 32 * 32 + 32) if VALUES[other] & 1]


def mask(threads):
    return sum(1 << t % 32 for t in threads)


def launch(kernel, row, source=FILE, needs=()):
    results = [result for t in range(64) for result in row(t)]
    return Launch(
        source,
        kernel,
        1,
        64,
        dict(values=i32(VALUES), results=i32(len(results))),
        dict(results=i32(results)),
        needs=needs,
    )


def matches_and_reductions():
    def row(t):
        if not VALUES[t] & 1:
            return [0] * 10
        group = odd_threads(t)
        values = [VALUES[other] for other in group]

        def alike(divisor):
            def remainder(value):
                return abs(value) % divisor * (-1 if value < 0 else 1)

            return mask(other for other in group if remainder(VALUES[other]) == remainder(VALUES[t]))

        uniform = len({other < 40 for other in group}) == 1
        return (
            alike(5),
            alike(3),
            mask(group) * uniform,
            uniform,
            sum(values),
            min(values),
            max(v % 2**32 for v in values),
            functools.reduce(operator.xor, values),
            mask({v % 32 for v in values}),
            uniform,
        )

    yield launch("matches_and_reductions", row)


def tiles():
    def row(t):
        tile, rank = VALUES[t // 8 * 8 :][:8], t % 8
        return (
            sum(VALUES),
            sum(VALUES[t // 4 * 4 :][:4]),
            t // 8 * 100 + rank,
            tile[3],
            tile[rank + 2 * (rank < 6)],
            mask(i for i in range(8) if tile[i] & 1),
            max(tile),
            sum(tile[: rank + 1]),
            sum(tile[:rank]),
        )

    yield launch("tiles", row)


def active_lanes():
    def row(t):
        group = odd_threads(t)
        return (
            (mask(group), VALUES[group[0]] + group.index(t), sum(VALUES[other] for other in group))
            if t in group
            else (0, 0, 0)
        )

    yield launch("active_lanes", row)


# nvcc refuses these for the GPUs that it still supports.
OLD_FORMS = """
__global__ void old_forms(const int *values, int *results) {
    int value = values[threadIdx.x], *next = results + 3 * threadIdx.x;
    if (threadIdx.x % 32 < 16) {
        *next++ = __shfl_xor(value, 3) + __shfl(value, 1) + __shfl_up(value, 1) + (int)__shfl_down(1.0f * value, 1, 16);
        *next++ = __ballot(value & 1);
        *next++ = __all(threadIdx.x % 32 < 16) + __any(threadIdx.x == 33);
    }
}
"""


def old_forms():
    def row(t):
        lane = t % 32
        if lane >= 16:
            return (0, 0, 0)
        sources = (t ^ 3, t - lane + 1, t - (lane > 0), t + (lane < 15))
        return (sum(VALUES[source] for source in sources), mask(odd_threads(t)) & 0xFFFF, 1 + (t >= 32))

    yield launch("old_forms", row, OLD_FORMS, needs=("kc",))


def warp_synchronous_scan():
    sums = [sum(VALUES[t // 32 * 32 : (t ^ 1) + 1]) for t in range(64)]
    yield Launch(FILE, "warp_synchronous_scan", 1, 64, dict(values=i32(VALUES)), dict(values=i32(sums)), needs=("kc",))


CASES = (matches_and_reductions, tiles, active_lanes, old_forms, warp_synchronous_scan)
