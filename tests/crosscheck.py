#!/usr/bin/env python3
"""Runs kernels on any number of places and compares them with answers that owe nothing to kc.

tests/crosscheck.py                                   every suite but csmith, idioms and gangs, on the CPU
tests/crosscheck.py kernels/scan sums --on spirv 'sm_30 -emulate -atomics=cas'
tests/crosscheck.py integers --seed 500 --count 1000 --keep /tmp/failures
"""

import argparse
import concurrent.futures
import fnmatch
import importlib
import itertools
import multiprocessing
import os
import pathlib
import shlex
import shutil
import sys
import tempfile

sys.dont_write_bytecode = True

from harness import machine
from harness.cases import FAILED, PASSED, SKIPPED, finish, report
from harness.launch import Failure, Place, compare, settled
from harness.nvcc import NvccPlace
from harness.objects import ObjectPlace

# Each module has cases(seed, count): the names of its cases, each with a function that yields launches.
SUITES = {
    "kernels": "kernels.cases",
    "programs": "programs.cases",
    "rotates": "generated.rotates",
    "integers": "generated.integers",
    "mixed": "generated.mixed",
    "loops": "generated.loops",
    "csmith": "generated.csmith",
    "lockstep": "generated.lockstep",
    "schedules": "generated.schedules.cases",
    "sums": "generated.sums",
    "idioms": "kernels.idioms",
    "gangs": "generated.gangs",
}
# Csmith needs a package of its own, `kernels` has a sample of the idioms, and `gangs` is for the CPU alone.
USUAL_SUITES = [suite for suite in SUITES if suite not in ("csmith", "idioms", "gangs")]


def place_named(name, kc):
    return NvccPlace() if name == "nvcc" else (ObjectPlace if name.split()[0] == "object" else Place)(name, kc)


def parse_options():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="SUITE[/PATTERN]", help=f"from {', '.join(SUITES)}")
    parser.add_argument("--kc", default=os.environ.get("KC", "build/kc"))
    parser.add_argument("--on", action="extend", nargs="+", metavar="PLACE", help="a target or `object` with its flags, or nvcc")
    parser.add_argument("--spread", action="store_true", help="run each case on one of the places, taking turns")
    parser.add_argument("--seed", type=int, default=0, help="the first seed of the generated suites")
    parser.add_argument("--count", type=int, help="how many seeds")
    parser.add_argument("--without", nargs="+", default=[], metavar="NAME", help="cases to leave out")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--keep", type=pathlib.Path, metavar="FOLDER", help="save each failure there, with a script")
    options = parser.parse_args()
    options.kc = pathlib.Path(options.kc).resolve()
    options.cases = []
    for name in options.names or USUAL_SUITES:
        suite, _, pattern = name.partition("/")
        cases = importlib.import_module(SUITES[suite]).cases(options.seed, options.count) if suite in SUITES else []
        chosen = [(f"{suite}/{case}", make) for case, make in cases if fnmatch.fnmatch(case, pattern or "*")]
        if not chosen:
            parser.error(f"no case matches {name}")
        options.cases += chosen
    for name in options.without:
        kept = [case for case in options.cases if not fnmatch.fnmatch(case[0], name)]
        if len(kept) == len(options.cases):
            parser.error(f"no case matches {name}")
        options.cases = kept
    options.places = [place_named(name, options.kc) for name in options.on or ["cpu"]]
    needs_devices = any(place.required_features() for place in options.places)
    options.features = machine.features() if needs_devices else set()
    return options


def keep(label, launch, place, folder):
    if isinstance(place, Place):
        (folder / "run.sh").write_text(
            shlex.join(map(str, place.command(launch, folder))).replace(f"{folder}/", "") + "\n"
        )
    for name, wanted in launch.expect.items():
        if not callable(wanted):
            (folder / f"{name}.wanted").write_bytes(bytes(wanted))
    shutil.copytree(folder, OPTIONS.keep / "".join(c if c.isalnum() else "_" for c in label), dirs_exist_ok=True)


def attempt(name, launch, place):
    label = f"{name} {launch.kernel} on {place.name}"
    if any(place.lacks(need, OPTIONS.features) for need in launch.needs):
        return label, SKIPPED
    with tempfile.TemporaryDirectory() as folder:
        try:
            compare(launch, place.execute(launch, pathlib.Path(folder)))
            return label, PASSED
        except Failure as failure:
            if OPTIONS.keep:
                keep(label, launch, place, pathlib.Path(folder))
            return label, FAILED, str(failure)


def run_case(index):
    """Gives a result for each launch on each place. A place that this machine lacks gets one for the whole case."""
    name, make = OPTIONS.cases[index]
    places = [OPTIONS.places[index % len(OPTIONS.places)]] if OPTIONS.spread else OPTIONS.places
    present = [place for place in places if place.required_features() <= OPTIONS.features]
    results = [(f"{name} on {place.name}", SKIPPED) for place in places if place not in present]
    try:
        launches = (settled(launch, OPTIONS.kc) for launch in (make() if present else ()))
        results += [attempt(name, launch, place) for launch in launches for place in present]
    except Failure as failure:
        results.append((name, FAILED, f"no answer to compare with: {failure}"))
    return results


if __name__ == "__main__":
    OPTIONS = parse_options()
    with concurrent.futures.ProcessPoolExecutor(OPTIONS.jobs, multiprocessing.get_context("fork")) as pool:
        for result in itertools.chain.from_iterable(pool.map(run_case, range(len(OPTIONS.cases)))):
            report(*result)
    finish()
