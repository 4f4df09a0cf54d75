"""Each spelling in Inputs/idioms.k is recognised in its modes and no others, and gives what some order of its threads
would: idioms.py KC [PLACE...]. The places must agree in the reproducible mode."""

# RUN: %drivers_leak
# RUN: %python %s %kc cpu 'cpu -shuffle=1' 'sm_30 -emulate -shuffle=2' 'sm_90 -emulate -atomics=auto' \
# RUN:     'cpu -shuffle=3 -atomics=deterministic' %if vulkan %{ spirv %} %if hlsl %{ hlsl %}
import array
import dataclasses
import itertools
import math
import pathlib
import re
import struct
import sys
import tempfile
from random import Random

sys.path[0] = str(pathlib.Path(__file__).resolve().parent.parent)

from harness.cases import case, finish
from harness.launch import Launch, Place, run

FILE = pathlib.Path(__file__).resolve().parent / "Inputs/idioms.k"
CODES = dict(i32="i", u32="I", i64="q", u64="Q", f32="f", f64="d")
CELLS, COUNT, TERMS = 64, 640, 3
FLOATS = [0.0, -0.0, math.inf, -math.inf, math.nan, -math.nan, 1.5, -1.5, 2.0, -3.0]


@dataclasses.dataclass
class Row:
    is_used: bool
    name: str
    code: str
    meaning: str
    modes: str
    source: str

    def bits(self, x):
        return int.from_bytes(struct.pack(self.code, x), "little", signed=True)

    def key(self, x):
        """A value as the cell would hold it. All NaNs are one."""
        if self.code in "fd":
            return "NaN" if math.isnan(x) else x.hex()
        return x % 256 ** struct.calcsize(self.code)

    def wrap(self, x):
        return x if self.code in "fd" else array.array(self.code, array.array(self.code.upper(), [self.key(x)]).tobytes())[0]

    def step(self):
        """A function from a cell and a term to the new cell and the result."""

        def by_bits(pick, *values):
            return pick(values, key=lambda x: self.bits(x) if self.bits(x) >= 0 else ~self.bits(abs(x)))

        def extreme(pick):
            return lambda c, t: c if math.isnan(t) else t if math.isnan(c) else by_bits(pick, c, t)

        names = dict(bits=self.bits, by_bits=by_bits, fmax=extreme(max), fmin=extreme(min), isnan=math.isnan)
        return eval(f"lambda c, t: ({self.meaning}{'' if self.is_used else ', 0'})", names)


def rows():
    text = FILE.read_text()
    pattern = re.compile(r'^(ROW|USED)\((\w+), (\w+), "(.*?)", "(\w*)",.*', re.MULTILINE)
    for found in pattern.finditer(text):
        kind, name, cell, meaning, modes = found.groups()
        yield Row(kind == "USED", name, CODES[cell], meaning, modes, pattern.sub("", text) + found[0] + "\n")


def check_forms(kc, row, folder):
    (folder / "row.k").write_text(row.source)
    for mode in "reproducible", "deterministic", "auto":
        with case(f"the form of {row.name} in {mode}"):
            done = run([kc, "-target=sm_90", f"-atomics={mode}", "-explain", "-dump-ir=cas-loops", "row.k"], folder)
            text = (done.stdout + done.stderr).decode()
            if mode == "auto":
                kernels = re.findall(r"^kernel .*?\n}", text, re.DOTALL | re.MULTILINE)
                has_loop = [bool(re.search(r"atomic\.(cas|exchange)", kernel)) for kernel in kernels]
                wanted = [not set(letters) & set(row.modes) for letters in ("a", "as")]
                assert has_loop == wanted if "loop is a" in text else all(wanted), text
                continue
            is_wanted = mode[0] in row.modes
            is_named = re.search("loop is a|this look at the cell|is half of|never runs", text)
            assert bool(is_named) == is_wanted or row.name.startswith("dead"), text
            for memory in "cells", "own":
                assert (f"on '{memory}' is ordered" in text) == (row.is_used or not is_wanted), text


def inputs(row):
    random = Random(row.name)
    if row.code in "fd":
        pool = FLOATS
    else:
        top = 256 ** struct.calcsize(row.code) // 2
        pool = [row.wrap(x) for x in (0, 1, 3, 4, 7, -1, -2, top, top - 1, top // 2 + 5)]
    # Each pair of a cell and a term stands alone once, and the other cells get any terms.
    pairs = list(itertools.product(pool, pool))
    cells = [cell for cell, _ in pairs] + random.choices(pool, k=COUNT - len(pairs))
    terms = [x for _ in range(TERMS) for x in [term for _, term in pairs] + random.choices(pool, k=COUNT - len(pairs))]
    return array.array(row.code, cells), array.array(row.code, terms)


def legal_outcomes(row, cells, terms):
    step = row.step()
    for i, start in enumerate(cells):
        outcomes = set()
        for order in itertools.permutations(range(TERMS)):
            cell, results = start, [None] * TERMS
            for j in order:
                cell, result = step(cell, terms[j * COUNT + i])
                cell, results[j] = row.wrap(cell), row.key(result) if row.is_used else None
            outcomes.add((row.key(cell), *results))
        yield outcomes


def is_excused(row, start, got, outcomes):
    """A cell that starts as -0 may end as the other zero, where the spelling compares floats."""
    compares = "r" in row.modes and "a" not in row.modes and ("if" in row.meaning or "by_bits" in row.meaning)
    return compares and row.key(start) == row.key(-0.0) and got == 0 and (row.key(-got), *[None] * TERMS) in outcomes


def check_values(row, places, folder):
    cells, terms = inputs(row)
    legal = list(legal_outcomes(row, cells, terms))
    arguments = dict(cells=cells, terms=terms, results=terms, count=COUNT)
    for kernel in row.name, f"{row.name}_shared":
        first = None
        for place in places:
            flags = () if "-atomics=" in place.name else ("-atomics=reproducible",)
            # Left as they are, these loops never end on a NaN, or are not defined by their meaning on it.
            if not flags and re.search("on_floats|exchange|halves", row.name):
                continue
            with case(f"{kernel} on {place.name}"):
                work = Launch(row.source, kernel, COUNT // CELLS, CELLS * TERMS, arguments, dict(cells=None, results=None), flags=flags)
                saved = place.execute(work, folder)
                got, results = (array.array(row.code, saved[name]) for name in ("cells", "results"))
                for i, outcomes in enumerate(legal):
                    outcome = row.key(got[i]), *(row.key(x) if row.is_used else None for x in results[i::COUNT])
                    assert outcome in outcomes or (row.code in "fd" and flags and is_excused(row, cells[i], got[i], outcomes)), (
                        f"{cells[i]} with {list(terms[i::COUNT])} gave {outcome}, not one of {outcomes}"
                    )
                if flags:
                    first = first or saved
                    assert saved == first, f"other bits than on {places[0].name}"


def main(kc, *places):
    kc, table = pathlib.Path(kc).resolve(), list(rows())
    with tempfile.TemporaryDirectory() as folder:
        for row in table:
            check_forms(kc, row, pathlib.Path(folder))
            if row.meaning:
                check_values(row, [Place(place, kc) for place in places], pathlib.Path(folder))
    finish()


if __name__ == "__main__":
    main(*sys.argv[1:])
