"""Each spelling in idioms.cuh gives what some order of its threads would, in global and in shared memory."""

import array
import dataclasses
import functools
import itertools
import math
import pathlib
import re
import struct
from random import Random

from harness.launch import Failure, Launch

TEXT = pathlib.Path(__file__).with_suffix(".cuh").read_text()
ROW = re.compile(r'^(ROW|USED)\((\w+), (\w+), "(.*?)", "(\w*)",.*\n', re.MULTILINE)
CODES = dict(i32="i", u32="I", i64="q", u64="Q", f32="f", f64="d")
FLOATS = [0.0, -0.0, math.inf, -math.inf, math.nan, -math.nan, 1.5, -1.5, 2.0, -3.0]
# Each of COUNT cells gets TERMS terms. A block has CELLS of them in shared memory.
CELLS, COUNT, TERMS = 64, 256, 3
ROWS_IN_KERNEL = 4
MODES = "reproducible", "deterministic", "auto"


@dataclasses.dataclass(frozen=True)
class Row:
    is_used: bool
    name: str
    type: str
    meaning: str
    modes: str
    text: str

    @property
    def code(self):
        return CODES[self.type]

    def bits(self, x, signed=True):
        return int.from_bytes(struct.pack(self.code, x), "little", signed=signed)

    def key(self, x):
        """A value as the cell would hold it. All NaNs are one."""
        if self.code in "fd":
            return "NaN" if math.isnan(x) else x.hex()
        return x % 256 ** struct.calcsize(self.code)

    def wrap(self, x):
        return x if self.code in "fd" else struct.unpack(self.code, struct.pack(self.code.upper(), self.key(x)))[0]

    def step(self):
        """A function from a cell and a term to the new cell and the result."""

        def on_bits(pick, signed):
            return lambda c, t: pick(c, t, key=lambda x: self.bits(x, signed))

        def on_numbers(pick):
            return lambda c, t: c if math.isnan(t) else t if math.isnan(c) else pick(c, t, key=lambda x: (x, self.bits(x)))

        names = dict(bits=self.bits, fmax=on_numbers(max), fmin=on_numbers(min), isnan=math.isnan)
        names |= {f"{pick.__name__}_{sign}": on_bits(pick, sign == "s") for pick in (min, max) for sign in "su"}
        return eval(f"lambda c, t: ({self.meaning}{'' if self.is_used else ', 0'})", names)


ROWS = [Row(found[1] == "USED", *found.groups()[1:], found[0]) for found in ROW.finditer(TEXT)]


def source(rows):
    """A kernel that applies each row to a buffer `cellsN` of its own, and then to the shared array `own`.

    `results` has three parts for each row: what it returned from the buffer, the same from `own`, and `own` at the end.
    """
    buffers = "".join(f"T *cells{index}, " for index in range(len(rows)))
    lines = [
        ROW.sub("", TEXT),
        *(row.text for row in rows),
        f"typedef {rows[0].type} T;",
        f"__global__ void {rows[0].name}_and_others({buffers}const T *starts, const T *terms, T *results) {{",
        f"    __shared__ T own[{CELLS}];",
        "    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;",
        f"    const unsigned slot = threadIdx.x % {CELLS}, cell = blockIdx.x * {CELLS} + slot;",
        f"    const unsigned j = threadIdx.x / {CELLS} * {COUNT} + cell;",
    ]
    for index, row in enumerate(rows):
        at = [f"results[{(3 * index + part) * TERMS * COUNT} + {name}] = " for part, name in enumerate(("i", "j", "cell"))]
        lines += [
            f"    {at[0] * row.is_used}{row.name}(&cells{index}[i % {COUNT}], terms[i]);",
            f"    if (threadIdx.x < {CELLS}) own[slot] = starts[cell];",
            "    __syncthreads();",
            f"    {at[1] * row.is_used}{row.name}(&own[slot], terms[j]);",
            "    __syncthreads();",
            f"    if (threadIdx.x < {CELLS}) {at[2]}own[slot];",
        ]
    return "\n".join([*lines, "}\n"])


def inputs(row):
    """Each pair of a cell and a term stands alone once, and the other cells get any terms."""
    random = Random(row.type)
    top = 256 ** struct.calcsize(row.code) // 2
    pool = FLOATS if row.code in "fd" else [row.wrap(x) for x in (0, 1, 3, 4, 7, -1, -2, top, top - 1, top // 2 + 5)]
    pairs = list(itertools.product(pool, pool))
    cells = [cell for cell, _ in pairs] + random.choices(pool, k=COUNT - len(pairs))
    terms = [x for _ in range(TERMS) for x in [term for _, term in pairs] + random.choices(pool, k=COUNT - len(pairs))]
    return array.array(row.code, cells), array.array(row.code, terms)


def outcomes(row, step, start, terms):
    found = set()
    for order in itertools.permutations(range(TERMS)):
        cell, results = start, [None] * TERMS
        for j in order:
            cell, result = step(cell, terms[j])
            cell, results[j] = row.wrap(cell), row.key(result) if row.is_used else None
        found.add((row.key(cell), *results))
    return found


@functools.cache
def legal_outcomes(row, may_differ):
    """For each cell. `may_differ` adds the exceptions of docs/idioms.md that these inputs can show."""
    starts, terms = inputs(row)
    step, legal = row.step(), []
    for i, start in enumerate(starts):
        own = terms[i::COUNT]
        legal.append(outcomes(row, step, start, own))
        if not may_differ or row.code not in "fd" or row.is_used or not row.modes:
            continue
        minus_zero = row.key(-0.0)
        if "min_s" in row.meaning and row.bits(start) < 0 and minus_zero in map(row.key, own):
            legal[-1] |= outcomes(row, step, start, [start if row.key(term) == minus_zero else term for term in own])
        elif re.search("[ct)] [<>]=? [ct]", row.meaning) and row.key(start) == minus_zero:
            zeros = {(row.key(zero), *[None] * TERMS) for zero in (0.0, -0.0)}
            legal[-1] |= zeros if legal[-1] & zeros else set()
    return legal


def check(row, mode, cells, results):
    starts, terms = inputs(row)
    for i, legal in enumerate(legal_outcomes(row, mode == "reproducible")):
        outcome = row.key(cells[i]), *(row.key(x) if row.is_used else None for x in results[i::COUNT])
        if outcome not in legal:
            raise Failure(f"{row.name}: {starts[i]} with {list(terms[i::COUNT])} gave {outcome}, not one of {legal}")
    return True


def launch(rows, mode):
    starts, terms = inputs(rows[0])
    size = len(terms)

    def check_shared(results):
        parts = [results[at : at + size] for at in range(0, len(results), size)]
        return all(check(row, mode, parts[3 * index + 2], parts[3 * index + 1]) for index, row in enumerate(rows))

    def judge(saved):
        buffers = {name: array.array(starts.typecode, data) for name, data in saved.items()}
        check_shared(buffers["results"])
        for index, row in enumerate(rows):
            check(row, mode, buffers[f"cells{index}"], buffers["results"][3 * index * size :][:size])

    # Without a judge, each buffer is checked by itself.
    def check_cells(row):
        return lambda cells: all(
            row.key(cell) in {outcome[0] for outcome in legal} for cell, legal in zip(cells, legal_outcomes(row, False))
        )

    expect = {f"cells{index}": check_cells(row) for index, row in enumerate(rows)}
    results = array.array(starts.typecode, [0] * 3 * size * len(rows))
    return Launch(
        source(rows),
        f"{rows[0].name}_and_others",
        COUNT // CELLS,
        CELLS * TERMS,
        dict(dict.fromkeys(expect, starts), starts=starts, terms=terms, results=results),
        dict(expect, results=check_shared),
        flags=(f"-atomics={mode}",),
        needs=("kc",),
        judge=judge if mode == "reproducible" else None,
    )


def launches(mode, rows):
    def kind(row):
        return row.type, row.is_used or not row.modes

    for _, group in itertools.groupby(sorted((row for row in rows if row.meaning), key=kind), kind):
        alike = list(group)
        for first in range(0, len(alike), ROWS_IN_KERNEL):
            yield launch(alike[first : first + ROWS_IN_KERNEL], mode)


def recognised(mode, rows):
    letters = set("as" if mode == "auto" else mode[0])
    return launches(mode, (row for row in rows if letters & set(row.modes) or mode == "reproducible"))


def named(names):
    return [row for row in ROWS if row.name in names.split()]


def floats():
    extremes = "max_while max_choice min_break max_spreads_nan halves_max halves_min halves_after_look look_float"
    return launches("reproducible", named(f"{extremes} add_double"))


def integers():
    rows = named("look_max or_loop min_until_loaded add_weak")
    return itertools.chain.from_iterable(recognised(mode, rows) for mode in MODES)


def used_results():
    return launches("reproducible", named("choice_gives_old max_gives_old"))


# These few run on every place, as part of the suite `kernels`.
CASES = (floats, integers, used_results)


def cases(_seed, _count):
    """The suite `idioms`, with all rows."""
    return [
        (f"{mode}-{name}", functools.partial(recognised, mode, [row for row in ROWS if row.type == name]))
        for mode in MODES
        for name in CODES
    ]
