"""Atomics whose lanes share cells in every way. All terms are small integers, so each sum has one right value."""

import operator
import pathlib
from random import Random

from harness.launch import Launch
from harness.reference import f32, f64, i32, u8, u32, u64

FILE = pathlib.Path(__file__).with_suffix(".k")
ABSENT, BLOCKS = 255, 3
SHAPES = ((128, 1), (40, 1), (8, 8))  # Whole warps, a short one, and some that Vulkan does not promise.


def draw_keys(random):
    """Each kind for two warps, with all lanes and then with some missing."""
    kinds = (
        lambda i: 7,
        lambda i: i % 250,
        lambda i: i // 5 % 250,
        lambda i: i % 2 * 200,
        lambda i: random.randrange(250),
        lambda i: random.randrange(5),
        lambda i: int(random.paretovariate(0.5)) % 250,
    )
    keys = [kind(i) for kind in kinds for i in range(64)]
    return keys + [key if random.random() < share else ABSENT for share in (0.7, 0.35) for key in keys][:-5]


def present(keys):
    return [(i, key) for i, key in enumerate(keys) if key != ABSENT]


def rows():
    random = Random(1)
    for index, (type, cells, atomic, operation, start, needs) in enumerate(
        (
            ("float", f32, "atomicAdd", operator.add, 0, ()),
            ("double", f64, "atomicAdd", operator.add, 0, ("doubles",)),
            ("int", i32, "atomicAdd", operator.add, 0, ()),
            ("int", i32, "atomicSub", operator.sub, 0, ()),
            ("int", i32, "atomicMin", min, 999, ()),
            ("unsigned", u32, "atomicMax", max, 0, ()),
            ("unsigned", u32, "atomicXor", operator.xor, 0, ()),
            ("unsigned", u32, "atomicAnd", operator.and_, 2**32 - 1, ()),
            ("unsigned long long", u64, "atomicAdd", operator.add, 0, ()),
        )
    ):
        keys, wanted = draw_keys(random), [start] * 750
        low, high = (0, 2**40) if cells is u64 else (0, 2**32) if cells is u32 else (-999, 999)
        terms = [random.randrange(low, high) for _ in keys]
        for i, key in present(keys):
            for column, term in enumerate((terms[i], 3, terms[i])[: 3 if i % 3 else 2]):
                wanted[3 * key + column] = operation(wanted[3 * key + column], term)
        arguments = dict(keys=u8(keys), terms=cells(terms), n=len(keys), cells=cells([start] * 750))
        options = dict(flags=(f"-DT={type}", f"-DATOMIC={atomic}"), needs=("long-loops", *needs))
        for shape in SHAPES if index == 0 else SHAPES[index % 2 :][:1]:
            yield Launch(FILE, "rows", BLOCKS, shape, arguments, dict(cells=cells(wanted)), **options)


def tickets():
    keys = draw_keys(Random(2))
    drawers = [[i for i, key in enumerate(keys) if key == cell] for cell in range(250)]

    def are_dealt(drawn):
        return all(sorted(drawn[i] for i in own) == list(range(0, 2 * len(own), 2)) for own in drawers)

    arguments = dict(keys=u8(keys), n=len(keys), next=u32([0] * 250), drawn=u32([1] * len(keys)))
    expect = dict(next=u32(2 * len(own) for own in drawers), drawn=are_dealt)
    yield from (Launch(FILE, "tickets", BLOCKS, shape, arguments, expect) for shape in SHAPES)


def either_array():
    keys, sums = draw_keys(Random(3)), ([0] * 250, [0] * 250)
    for i, key in present(keys):
        sums[i % 2][key] += 1 + i % 4
    arguments = dict(keys=u8(keys), n=len(keys), even=f32([0] * 250), odd=f32([0] * 250), in_blocks=f32([0] * 6))
    expect = dict(even=f32(sums[0]), odd=f32(sums[1]), in_blocks=f32([96, 32] * BLOCKS))
    yield Launch(FILE, "either_array", BLOCKS, 128, arguments, expect, needs=("long-loops",))


def own_bit():
    keys = draw_keys(Random(4))
    arguments = dict(keys=u8(keys), n=len(keys), cells=u32([0] * 250), found=u32([1] * len(keys)))
    yield Launch(FILE, "own_bit", BLOCKS, 128, arguments, dict(found=u32([1] * len(keys))))


def many_sites():
    keys, sums = draw_keys(Random(5)), [0] * 32
    for _, key in present(keys):
        for site in range(20):
            sums[(key ^ site) % 32] += 1 + site
    arguments = dict(keys=u8(keys), n=len(keys), sums=f32([0] * 32), total=f32([0]))
    expect = dict(sums=f32(sums), total=f32([sum(key for _, key in present(keys))]))
    yield Launch(FILE, "many_sites", BLOCKS, 128, arguments, expect, needs=("long-loops",))


CASES = (rows, tickets, either_array, own_bit, many_sites)
