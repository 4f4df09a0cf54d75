"""Atomics among pointers, returns, switches, warp operations and barriers, in blocks of awkward shapes."""

import collections
import functools
import math
import operator
import pathlib
from random import Random

from harness.launch import DETERMINISTIC, Launch, axes
from harness.reference import f32, i32, u32, u64

FILE = pathlib.Path(__file__).with_suffix(".k")
BLOCKS = 3

# Each function does one block's work on `row`, and on the buffers that all blocks share.
Shared = collections.namedtuple("Shared", "results floats longs")


def chosen_pointer(values, row, shared):
    row[:8] = [1] * 8
    for v in values:
        cells, first = ((row, 0), (row, 4), (shared.floats, 0))[v % 3]
        cells[first + v % 4] += v


def swapped_pointers(values, row, _):
    for v in values:
        row[v & 1] += 0 + 2
        row[2 + (v & 1)] += 1


def table_of_pointers(values, row, _):
    for v in values:
        row[v % 3] += v


def fields(values, row, _):
    for parity in (0, 1):
        own = [v for v in values if v & 1 == parity]
        bits = 0xFFFFFFFF + sum(own)
        row[4 * parity : 4 * parity + 4] = 7 + sum(own), bits, bits >> 32, min([999] + [v - 50 for v in own])


def dynamic_twice(values, row, _):
    row[:4] = [2] * 4
    for v in values:
        row[v % 4] += v
        row[4 + v % 2] += v


def device_variables(values, _, shared):
    for parity in (0, 1):
        shared.results[parity] = (shared.results[parity] or 5 + parity) + sum(v for v in values if v & 1 == parity)


def adders_return(values, row, _):
    row[0] = sum(v % 3 * v for v in values[1:])


def adders_in_else(values, row, _):
    row[:2] = sum(values[1:]), 5 * (len(values) > 1)


def rounds_with_returns(values, row, _):
    row[:5] = [round + values[0] + sum(v for v in values[1:] if v % 5 > round) for round in range(5)]


def leavers_look_back(values, row, _):
    rounds = [5] + [min(v % 4, 1 if v > 50 else 3) * (v % 7 > 0) for v in values[1:]]
    for t, v in enumerate(values):
        clock = sum(min(other, rounds[t]) for other in rounds)
        row[0] += clock + 100 * (t > 0 and v > 50 and v % 4 > 1 and v % 7 > 0)
        row[1] += clock


def skippers_write(values, row, _):
    row[:2] = [sum(values[1:2])] * 2


def switch_in_loop(values, row, shared):
    for t, v in enumerate(values):
        for case in ((v + i) % 5 for i in range(v % 4)):
            if case == 3 and t:
                break
            row[0] += case == 0
            row[1] = max(row[1], v * (case < 2))
            row[2] ^= v * (case > 2)
            shared.floats[0] += case != 2


def leaders_count(values, row, _):
    row[0] = sum(slot * slot for slot in range(sum(v & 1 for v in values)))


def work_queue(_values, _row, shared):
    for item in range(50):
        shared.longs[item & 1] += item << 29


def hash_set(values, row, _):
    row[0] = sum(set(values))


def polite_lock(values, row, _):
    row[0] = sum(values[:41:8])


def wide_extremes(values, _, shared):
    if max(values) > 20:
        shared.longs[0] = max(shared.longs[0], *(v << 32 | t for t, v in enumerate(values)))
        shared.longs[1] |= 1 << max(values) % 64


def bytes_beside_atomics(values, row, _):
    row[0] = functools.reduce(operator.or_, (1 << v % 32 for v in values))
    row[1] = sum(1 + byte << 8 * byte for byte in {v % 4 for v in values})


MODELS = (
    chosen_pointer,
    swapped_pointers,
    table_of_pointers,
    fields,
    dynamic_twice,
    device_variables,
    adders_return,
    adders_in_else,
    rounds_with_returns,
    leavers_look_back,
    skippers_write,
    switch_in_loop,
    leaders_count,
    work_queue,
    hash_set,
    polite_lock,
    wide_extremes,
    bytes_beside_atomics,
)


def launch(model, shape, flags=()):
    threads, random = math.prod(axes(shape)), Random(model.__name__)
    values = [0] + [random.randrange(100) for _ in range(BLOCKS * threads - 1)]
    shared = Shared([0] * 16 * BLOCKS, [0] * 4, [0] * 2)
    for block in range(BLOCKS):
        row = [0] * 16
        model(values[block * threads :][:threads], row, shared)
        shared.results[16 * block : 16 * block + 16] = map(operator.add, row, shared.results[16 * block :])
    return Launch(
        FILE,
        model.__name__,
        BLOCKS,
        shape,
        dict(values=u32(values), results=i32(16 * BLOCKS), floats=f32(4), longs=u64(2)),
        dict(results=i32(shared.results), floats=f32(shared.floats), longs=u64(shared.longs)),
        shared=16 * (model is dynamic_twice),
        flags=flags,
        needs=("kc", "long-loops"),
    )


def in_any_mode():
    for index, model in enumerate(MODELS):
        yield launch(model, ((5, 3, 3), 33, (16, 6))[index % 3])


def deterministic():
    for index, model in enumerate(MODELS):
        yield launch(model, (33, (16, 6), (5, 3, 3))[index % 3], DETERMINISTIC)


CASES = (in_any_mode, deterministic)
