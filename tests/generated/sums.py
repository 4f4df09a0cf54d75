"""Random atomic float and double sums in the two repeatable modes, against exact arithmetic on big integers."""

import collections
import functools
import pathlib
from fractions import Fraction
from random import Random

from harness.launch import DETERMINISTIC, Failure, Launch
from harness.reference import DOUBLE, FLOAT, UNSIGNED, u32

SOURCE = pathlib.Path(__file__).with_name("sums.k")
BUSY_CELLS = 160
SPACES = {"exact": ("shared", "global", "pool"), "reproducible": ("global", "pool"), "ordered": ("shared", "global")}
GRID_PHASE = {FLOAT: 10, DOUBLE: 21}  # A step is 2 to this power, times a whole power of the base of the digits.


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


def window_terms(random, real):
    """As hard_terms, for what only a reproducible sum has: terms that are cut, and digits that carry or are dropped."""
    top, width = (real.infinity >> real.fraction_bits) - 1, real.fraction_bits + 3
    one = top // 2
    edge = random.randrange((one + GRID_PHASE[real] - 1) % width + 3 * width, top - 2, width)  # A window starts here.

    def number(exponent, fraction=None, sign=None):
        fraction = random.getrandbits(real.fraction_bits) if fraction is None else fraction
        return (random.choice((0, real.sign)) if sign is None else sign) | exponent << real.fraction_bits | fraction

    def around(exponent, count):
        return [number(exponent + random.randint(-2, 1)) for _ in range(count)]

    large, sign = number(edge + random.choice((-1, 0, 0, 1))), random.choice((0, real.sign))
    full = number(edge - 1, 2**real.fraction_bits - 1, sign)
    terms = random.choice(
        (
            [large, large ^ real.sign, *around(edge - width, 9)],
            [large, large ^ real.sign, *[number(edge - width + step, 0) for step in (-1, 0, 0, 1)]],
            [large, large ^ real.sign, number(edge - width + 1, 2 ** (real.fraction_bits - 1))],
            around(edge, 20) + around(edge - width, 20) + around(edge - 2 * width, 20),
            [full] * 150,
            [full] * 70 + [full ^ real.sign] * 70 + around(edge - 9, 2),
            [full] * 100 + [large, large ^ real.sign],
            [number(edge - width - 1, sign=sign) for _ in range(100)] + [large, large ^ real.sign],
            [number(edge - width + 3, sign=sign)] * 200 + around(edge, random.randrange(2)),
        )
    )
    random.shuffle(terms)
    return [random.choice((0, large, large ^ real.sign, number(edge - 2 * width), number(random.randint(0, top)))), *terms]


def reproducible_sum(real, values):
    """docs/sums.md: the old value as it is, and each term rounded to a step that follows from the largest."""
    old, *terms = values
    if any(value & real.infinity == real.infinity for value in values) or all(value == real.sign for value in values):
        return real.exact_sum(values)
    width, sizes = real.fraction_bits + 3, [real.units(term) for term in terms]
    power = max(map(abs, sizes)).bit_length() - width
    power -= (power - GRID_PHASE[real] - real.units(real.bits(1.0)).bit_length() + 1) % width
    step = 1 << max(power, 0)
    steps = sum((2 * abs(size) + step) // (2 * step) * (-1 if size < 0 else 1) for size in sizes)
    return real.rounded(real.units(old) + steps * step)


def check_accuracy(real, values, result):
    """Before its one rounding, a sum has lost for each term but the largest a quarter of what adding that may lose."""
    if any(value & real.infinity == real.infinity for value in values):
        return
    sizes = [real.units(value) for value in values]
    slack = Fraction((len(sizes) - 2) * max(map(abs, sizes[1:])), 2 ** (real.fraction_bits + 3))
    low, high = (real.units(real.rounded(int(sum(sizes) + side * slack))) for side in (-1, 1))
    if not low <= real.units(result) <= high:
        raise Failure(f"the sum of {[hex(value) for value in values]} is {result:#x}, which is not accurate enough")


def add_up(real, cells, steps, form="exact"):
    terms = collections.defaultdict(list)
    for _, cell, term in steps:
        terms[cell].append(term)
    for cell, added in terms.items():
        values = [cells[cell], *added]
        cells[cell] = reproducible_sum(real, values) if form == "reproducible" else real.exact_sum(values)
        check_accuracy(real, values, cells[cell])


def ordered(real, cells, steps, before):
    for index, cell, term in steps:
        before[index] = cells[cell]
        cells[cell] = real.exact_sum([cells[cell], term])


def launches(seed, real, form, space):
    random, bits = Random(f"{seed} {real.name} {form} {space}"), UNSIGNED[real.width]
    # The accumulators of 2000 cells are too big for shared memory, and those of 24 are not.
    # With so few terms, most cells of a pool get hashed slots.
    count = {"shared": (24, 2000, BUSY_CELLS)[seed % 3], "global": 2000, "pool": 300_000}[space]
    blocks, threads = (
        (random.choice((1, 1, 3)) if space == "shared" else random.randint(2, 9)),
        random.choice((32, 100, 128)),
    )
    start, pairs = [random.choice((0, real.sign, real.bits(1.5))) for _ in range(count)], []
    for cell in random.sample(range(count), min(count, BUSY_CELLS)):
        start[cell], *terms = random.choice((hard_terms, window_terms) if form == "reproducible" else (hard_terms,))(random, real)
        pairs += [(cell, term) for term in terms]
    # Where a cell's terms come in runs, the lanes of a warp add them up first.
    run = (1, 12, 1, 50)[seed % 4]
    runs = [pairs[first : first + run] for first in range(0, len(pairs), run)]
    random.shuffle(runs)
    pairs = [pair for run in runs for pair in run]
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
    elif space != "shared":
        add_up(real, expect["cells"], steps, form)
    else:
        for half in (False, True):
            add_up(real, expect["cells"], [step for step in steps if (step[0] >= len(pairs) // 2) == half])
    mode = ("-atomics=reproducible",) if form == "reproducible" else DETERMINISTIC
    flags = (*mode, f"-DREAL={real.name}", f"-DCELLS={count}", *["-max-groups=2"] * (seed % 2))
    needs = ("kc", "long-loops", *["doubles"] * (real is DOUBLE))
    kernel = f"{'ordered' if form == 'ordered' else 'exact'}_{'shared' if space == 'shared' else 'global'}"
    yield Launch(SOURCE, kernel, blocks, threads, arguments, expect, flags=flags, needs=needs)


def cases(first, count):
    return [
        (f"{form}-{space}-{real.name}-{seed}", functools.partial(launches, seed, real, form, space))
        for seed in range(first, first + (count or 2))
        for form, spaces in SPACES.items()
        for space in spaces
        for real in (FLOAT, DOUBLE)
    ]
