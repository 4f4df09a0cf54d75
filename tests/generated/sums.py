"""Random atomic float and double sums in the deterministic mode, against exact arithmetic on big integers."""

import collections
import functools
import pathlib
from random import Random

from harness.launch import DETERMINISTIC, Launch
from harness.reference import DOUBLE, FLOAT, UNSIGNED, u32

SOURCE = pathlib.Path(__file__).with_name("sums.k")
BUSY_CELLS = 160


def hard_terms(random, real):
    """The bits of a cell's old value and its terms, chosen to reach one corner of the rounding."""
    top, precision = (real.infinity >> real.fraction_bits) - 1, real.fraction_bits + 1

    def number(low, high, fraction=None):
        fraction = random.getrandbits(real.fraction_bits) if fraction is None else fraction
        return random.choice((0, real.sign)) | random.randint(low, high) << real.fraction_bits | fraction

    def some(low, high, most=12):
        return [number(low, high) for _ in range(random.randint(1, most))]

    def cancelling(terms):
        return terms + [term ^ real.sign for term in terms]

    middle = random.randint(precision + 2, top)
    big = number(middle, middle, random.choice((None, None, 0, 2**real.fraction_bits - 1)))
    half_step = number(middle - precision, middle - precision, 0)
    largest = real.infinity - 1
    terms = random.choice(
        (
            some(0, top),
            some(middle - precision, middle, 40),
            some(0, 1),
            cancelling(some(0, top)),
            cancelling(some(0, top)) + some(0, middle, 2),
            [big, half_step],
            [big, half_step, number(0, 0, 1)],
            [big, half_step, *cancelling(some(0, top))],
            [big, big ^ real.sign ^ 1],
            some(top - 1, top),
            [largest] * 5 + [largest | real.sign] * random.choice((4, 5)),
            [largest, number(top - precision, top - precision, 0)] + [number(0, 0, 1)] * random.randrange(2),
            [big] * random.choice((3, 300)),
            [real.sign] * random.randint(1, 4),
            [real.sign, real.sign, 0],
            some(0, top) + [number(top + 1, top + 1, 0) for _ in range(random.randint(1, 3))],
            some(0, top) + [number(top + 1, top + 1, random.randint(1, 2**real.fraction_bits - 1))],
        )
    )
    random.shuffle(terms)
    # A NaN that no term reaches may keep its payload, so every cell here gets a term.
    return terms if len(terms) > 1 else [0] + terms


def exact(real, cells, steps):
    terms = collections.defaultdict(list)
    for _, cell, term in steps:
        terms[cell].append(term)
    for cell, added in terms.items():
        cells[cell] = real.exact_sum([cells[cell], *added])


def ordered(real, cells, steps, before):
    for index, cell, term in steps:
        before[index] = cells[cell]
        cells[cell] = real.exact_sum([cells[cell], term])


def launches(seed, real, form, space):
    random, bits = Random(f"{seed} {real.name} {form} {space}"), UNSIGNED[real.width]
    # The accumulators of 2000 cells are too big for shared memory, and those of 24 are not.
    count = (24, 2000, BUSY_CELLS)[seed % 3] if space == "shared" else 2000
    blocks, threads = (
        (random.choice((1, 1, 3)) if space == "shared" else random.randint(2, 9)),
        random.choice((32, 100, 128)),
    )
    start, pairs = [random.choice((0, real.sign, real.bits(1.5))) for _ in range(count)], []
    for cell in random.sample(range(count), min(count, BUSY_CELLS)):
        start[cell], *terms = hard_terms(random, real)
        pairs += [(cell, term) for term in terms]
    random.shuffle(pairs)
    if space == "shared" and blocks > 1:
        start = [0 if cell & ~real.sign > real.infinity else cell for cell in start] * blocks

    # Blocks in ascending order, and in each the terms in the order of the loop's iterations and then of the threads.
    block_of = [index // threads % blocks for index in range(len(pairs))]
    steps = [
        (index, cell + count * block_of[index] * (space == "shared"), term) for index, (cell, term) in enumerate(pairs)
    ]
    steps.sort(key=lambda step: block_of[step[0]])
    arguments = dict(
        keys=u32(cell for cell, _ in pairs), terms=bits(term for _, term in pairs), n=len(pairs), cells=bits(start)
    )
    expect = dict(cells=bits(start))
    if form == "ordered":
        arguments["before"], expect["before"] = bits(len(pairs)), bits(len(pairs))
        ordered(real, expect["cells"], steps, expect["before"])
    elif space == "global":
        exact(real, expect["cells"], steps)
    else:
        for half in (False, True):
            exact(real, expect["cells"], [step for step in steps if (step[0] >= len(pairs) // 2) == half])
    flags = (*DETERMINISTIC, f"-DREAL={real.name}", f"-DCELLS={count}", *["-max-groups=2"] * (seed % 2))
    needs = ("kc", "long-loops", *["doubles"] * (real is DOUBLE))
    yield Launch(SOURCE, f"{form}_{space}", blocks, threads, arguments, expect, flags=flags, needs=needs)


def cases(first, count):
    return [
        (f"{form}-{space}-{real.name}-{seed}", functools.partial(launches, seed, real, form, space))
        for seed in range(first, first + (count or 2))
        for form in ("exact", "ordered")
        for space in ("shared", "global")
        for real in (FLOAT, DOUBLE)
    ]
