"""Each spelling in ../kernels/idioms.cuh is recognised in its modes and no others: idioms.py KC."""

# RUN: %python %s %kc
import pathlib
import re
import sys
import tempfile

sys.path[0] = str(pathlib.Path(__file__).resolve().parent.parent)

from harness.cases import case, finish
from harness.launch import run
from kernels.idioms import MODES, ROWS, source

EXCEPTIONS = dict(
    max_fmaxf=set(),
    halves_by_sign=set(),
    max_while={"the cell starts as -0"},
    max_break_fmaxf={"the cell starts as -0"},
    max_choice={"the cell starts as -0", "the cell starts as a NaN that such code has left"},
    halves_max={"the cell starts as a NaN that such code has left"},
    halves_min={"the cell starts as a NaN that such code has left", "the cell starts below zero and a term is -0"},
)


def check(kc, row, mode, folder):
    done = run([kc, "-target=sm_90", f"-atomics={mode}", "-explain", "-dump-ir=cas-loops", "row.k"], folder)
    text = (done.stdout + done.stderr).decode()
    if mode == "auto":
        is_wanted = bool(set("as") & set(row.modes))
        assert ("loop is a" in text) == is_wanted, text
        spaces = set(re.findall(r"atomic\.(?:cas|exchange)\.(global|shared)", text))
        assert not is_wanted or spaces == ({"global"} if "s" in row.modes else set()), text
        return
    is_wanted = mode[0] in row.modes
    is_named = re.search("loop is a|this look at the cell|is half of|never runs", text)
    assert bool(is_named) == is_wanted or row.name.startswith("dead"), text
    for memory in "cells0", "own":
        assert (f"on '{memory}' is ordered" in text) == (row.is_used or not is_wanted), text
    if mode == "reproducible" and row.name in EXCEPTIONS:
        assert set(re.findall("no order gives if (.*)", text)) == EXCEPTIONS[row.name], text


def main(kc):
    with tempfile.TemporaryDirectory() as folder:
        for row in ROWS:
            pathlib.Path(folder, "row.k").write_text(source([row]))
            for mode in MODES:
                with case(f"{row.name} in {mode}"):
                    check(pathlib.Path(kc).resolve(), row, mode, folder)
    finish()


if __name__ == "__main__":
    main(sys.argv[1])
