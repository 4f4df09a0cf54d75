#!/usr/bin/env python3
"""Measures kc against nvcc. Rows are named GROUP/..., and the groups are:

auto, deterministic, reproducible, idioms, split, vulkan, pytorch, locks      on an NVIDIA GPU
cpu                                                                           where PoCL is installed
sass, compile, scaling                                                        on any machine

tests/bench/run.py auto/histogram_f32 'deterministic/*/zipf'
"""

import argparse
import fnmatch
import functools
import importlib.util
import json
import os
import pathlib
import re
import sys
import tempfile

sys.dont_write_bytecode = True
HERE = pathlib.Path(__file__).resolve().parent
sys.path[0] = str(HERE.parent)

from bench import compiler, cpu, locks, report, timed
from harness import machine
from harness.launch import Failure
from harness.worker import Worker

TIMED = ("auto", "deterministic", "reproducible", "idioms", "split", "vulkan", "pytorch")
# The rows that hold kc's figure for each comparison with PyTorch.
PYTORCH = {
    "pytorch/scatter_add/uniform": "deterministic/scatter_add/uniform",
    "pytorch/embedding_gradient": "idioms/reproducible/embedding_gradient",
}


def parse_options():
    def path(text):
        return pathlib.Path(text).resolve()

    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument(
        "patterns", nargs="*", metavar="ROW", help="the start of a row's name, with * and ? (default: all)"
    )
    parser.add_argument("--kc", type=path, default=os.environ.get("KC", "build/kc"))
    parser.add_argument("--json", type=path, help="saves the results, for report.py")
    parser.add_argument(
        "--keep", type=path, metavar="FOLDER", help="builds there, so that the code can be read afterwards"
    )
    parser.add_argument("--target", help="kc's PTX target (default: the GPU's own)")
    parser.add_argument("--vulkan-target", default="spirv+all")
    parser.add_argument(
        "--idioms",
        type=lambda text: text.split(","),
        default=["reproducible"],
        metavar="MODE[@TARGET],...",
        help="the variants of the idioms rows (default: reproducible)",
    )
    parser.add_argument("--limit", type=float, default=60, metavar="SECONDS", help="for each timed row")
    parser.add_argument(
        "--before", type=path, metavar="JSON", help="another kc's results from this card, which no row may fall behind"
    )
    parser.add_argument(
        "--rotates", type=path, default=compiler.KERNELS / "rotates.k", help="the file of the sass rows"
    )
    parser.add_argument("--pocl", type=path, metavar="FOLDER", help="a conda environment that has pocl-cpu")
    parser.add_argument("--cpu-flags", type=str.split, default=[], help="more options of kc for the cpu rows")
    parser.add_argument("--sources", type=path, nargs="+", help="the files of the compile rows")
    parser.add_argument("--runs", type=int, default=3, help="of each compilation")
    parser.add_argument(
        "--rehearse", action="store_true", help="checks the benchmarks themselves, small and on the CPU"
    )
    return parser.parse_args()


def all_rows(options, folder, wanted, results):
    def is_possible(groups, *needs):
        """Says so if a wanted group has to be left out."""
        groups = [
            g for g in groups if any(fnmatch.fnmatch(g, p.split("/")[0] + "*") for p in options.patterns or ["*"])
        ]
        missing = [need for need in needs if need not in features]
        if groups and missing:
            print(f"skipped {', '.join(groups)}: this machine lacks {' and '.join(missing)}")
        return groups and not missing

    def against_pytorch(name):
        if PYTORCH[name] not in results:
            raise Failure(f"{PYTORCH[name]} has no result")
        row = {key: results[PYTORCH[name]][key] for key in ("ours", "unit", "machine")}
        return dict(row, theirs=torch.call(options.limit, name.split("/")[1]), against="PyTorch")

    features = machine.features() | ({"torch"} if importlib.util.find_spec("torch") else set())
    with_pytorch = list(filter(wanted, PYTORCH)) if is_possible(["pytorch"], "cuda-gpu", "nvcc", "torch") else []
    torch = with_pytorch and Worker(importlib.import_module, "bench.pytorch")  # It loads while the other rows run.
    vulkan = "vulkan" if options.rehearse else "vulkan-gpu"
    is_possible(["vulkan"], vulkan)
    if is_possible(TIMED, *([] if options.rehearse else ["cuda-gpu", "nvcc"])):
        needed = [PYTORCH[name] for name in with_pytorch]
        yield from timed.rows(options, folder, lambda name: wanted(name) or name in needed, vulkan in features)
    yield from ((name, functools.partial(against_pytorch, name)) for name in with_pytorch)
    if not options.rehearse and is_possible(["locks"], "cuda-gpu", "nvcc"):
        yield from (row for row in locks.rows(options, folder) if wanted(row[0]))
    pocl = is_possible(["cpu"]) and cpu.Pocl.find(options.pocl)
    features |= {"PoCL"} if pocl else set()
    if is_possible(["cpu"], "PoCL"):
        yield from (row for row in cpu.rows(options, folder, pocl) if wanted(row[0]))
    if is_possible(["sass"], "nvcc", "ptxas", "cuobjdump"):
        yield from (row for row in compiler.sass_rows(options, folder) if wanted(row[0]))
    with_nvcc = is_possible(["compile"], "nvcc")
    yield from (
        row for row in compiler.rows(options, folder) if wanted(row[0]) and (with_nvcc or row[0].startswith("scaling"))
    )


def main():
    options, results, failures = parse_options(), {}, 0
    before = json.loads(options.before.read_text()) if options.before else {}

    def wanted(name):
        return any(fnmatch.fnmatch(name, pattern + "*") for pattern in options.patterns or ["*"])

    with tempfile.TemporaryDirectory() as temporary:
        folder = options.keep or pathlib.Path(temporary)
        folder.mkdir(parents=True, exist_ok=True)
        for name, measure in all_rows(options, folder, wanted, results):
            try:
                results[name] = measure()
                # A kc that has no reproducible mode is measured by its deterministic one.
                if earlier := before.get(name) or before.get(re.sub("^reproducible", "deterministic", name)):
                    results[name]["before"] = earlier["ours"]
                print(report.line(name, results[name]), flush=True)
            except Failure as failure:
                failures += 1
                print(f"FAIL {name}: {failure}", flush=True)
            if options.json:
                options.json.write_text(json.dumps(results, indent=1) + "\n")
    if not options.rehearse:
        print(
            "",
            *(f"{'met   ' if met else 'MISSED'} {goal}: {figure}" for goal, figure, met in report.goals(results)),
            sep="\n",
        )
    print("on", "; ".join(report.machines(results)) or "nothing")
    sys.exit(bool(failures or not results))


if __name__ == "__main__":
    main()
