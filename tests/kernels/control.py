"""Barriers, jumps and grids."""

import math
import pathlib
from random import Random

from harness.launch import Launch
from harness.reference import i32, u32

FILE = pathlib.Path(__file__).with_suffix(".k")


def dwindling_block():
    lives, values = Random(1).choices(range(7), k=100), list(range(100))
    for round in range(6):
        values = [5 * value + values[(t + 37) % 100] if round < lives[t] else value for t, value in enumerate(values)]
    yield Launch(
        FILE,
        "dwindling_block",
        1,
        100,
        dict(lives=u32(lives), results=u32(100)),
        dict(results=u32(values)),
        needs=("kc",),
    )


def conditional_rounds(values):
    kept = [[t, 1, 2] for t in range(77)]
    for round in range(6):
        total = sum(values)
        if total % 7 == 0:
            break
        if total % 3 == 0:
            values = [value + sum(row[round % 3] for row in kept) for value in values]
            continue
        if total % 3 == 1:
            for row, value in zip(kept, values):
                row[value % 3] += sum(other & 1 for other in values)
        values = [value // 2 + round for value in values]
    return [value + sum(row) for value, row in zip(values, kept)]


def barriers_under_conditions():
    blocks = [Random(block).choices(range(1000), k=77) for block in range(8)]
    yield Launch(
        FILE,
        "barriers_under_conditions",
        8,
        77,
        dict(values=i32(sum(blocks, [])), results=i32(8 * 77)),
        dict(results=i32(sum(map(conditional_rounds, blocks), []))),
    )


def search(t):
    steps = 0
    for row in (row for row in range(7) if (t + row) % 4):
        for column in range(row, 9, 1 + t % 2):
            if row * column % 5 == 3 and row * column == t:
                return -steps
            if row * column % 5 < 3:
                steps += 1
                if steps % 11 == t % 16:
                    break
        else:
            steps += 100
    return steps


def search_in_nests():
    yield Launch(FILE, "search_in_nests", 1, 64, dict(results=i32(64)), dict(results=i32(map(search, range(64)))))


def labels_inside_a_loop():
    def unrolled(count):
        total = 0
        for factor, term in (((3, 1), (5, 2), (7, 3)) * count)[-count:]:
            total = total * factor + term
        return total

    yield Launch(
        FILE, "labels_inside_a_loop", 1, 20, dict(results=u32(20)), dict(results=u32(map(unrolled, range(1, 21))))
    )


def long_loop():
    states = [0, 1]
    for i in range(70000):
        states = [((state ^ state >> 9) * 69069 + i) % 2**32 for state in states]
    yield Launch(
        FILE, "long_loop", 1, 2, dict(trips=70000, results=u32(2)), dict(results=u32(states)), needs=("long-loops",)
    )


def grids():
    for grid, block, flags in (
        ((3, 4, 5), (4, 3, 2), ()),
        ((9, 7, 4), (1, 1, 5), ("-max-groups=4,3,3",)),
        ((131073, 1, 1), (1, 1, 1), ()),
        ((1, 65536, 2), (1, 2, 1), ()),
        ((2, 1, 65600), (1, 1, 1), ()),
    ):
        count = math.prod(grid + block)
        yield Launch(
            FILE,
            "who_am_i",
            grid,
            block,
            dict(cells=u32(count + 8)),
            dict(cells=u32([*range(grid[2], count + grid[2]), *[0] * 8])),
            flags=flags,
            needs=("kc",),
        )
    yield Launch(FILE, "who_am_i", (4, 0, 1), 2, dict(cells=u32(8)), dict(cells=u32(8)), needs=("kc",))


CASES = (dwindling_block, barriers_under_conditions, search_in_nests, labels_inside_a_loop, long_loop, grids)
