#!/usr/bin/env python3
"""Launches each kernel of bench/kernels/idioms.k many times at full size. All runs on all targets must give one result.

Every output is hashed on the device after every run, and the hashes are read at the end.
"""

# REQUIRES: cuda-gpu, vulkan-gpu
# UNSUPPORTED: sanitizer
# RUN: %python %s %kc sm_30 spirv
import argparse
import functools
import pathlib
import sys
import tempfile
import time

sys.dont_write_bytecode = True
sys.path[0] = str(pathlib.Path(__file__).resolve().parent.parent)

from bench.builds import Builds, Variant
from bench.device import Device
from bench.idioms import idioms
from harness.cases import FAILED, PASSED, finish, report
from harness.launch import Failure
from harness.worker import Worker

SPARE_SECONDS = 10  # For opening a device and compiling in its driver.


class Repeater:
    def __init__(self, builds):
        self.device = functools.cache(lambda api: Device(builds, api))

    def results(self, work, variant, runs, seconds):
        """The digests of each run's outputs. There are fewer if the time runs out."""
        device = self.device(variant.api)
        launch, outputs = device.launcher(work, variant), work.outputs()
        digests, size = device.context.allocate(16 * len(outputs) * runs), 16 * len(outputs)
        device.context.call("kc_zero", digests)
        deadline = None
        for run in range(runs):
            device.restore(work)
            launch()
            for index, (position, output) in enumerate(outputs.items()):
                device.digest(device.buffer(output, position), run * len(outputs) + index, digests)
            if run < 4 or run % 16 == 0:
                device.context.call("kc_wait")
                deadline = deadline or time.monotonic() + seconds
                if time.monotonic() > deadline:
                    break
        data = device.context.read(digests)
        return [data[size * index :][:size] for index in range(run + 1)]


def fault_of(results, runs, first):
    if len(set(results)) > 1:
        return f"{len(set(results))} different results in {len(results)} runs"
    if not any(results[0][index] for index in range(len(results[0])) if index % 16 >= 12):
        return "it wrote only zeros"
    if results[0] != first[1]:
        return f"another result than on {first[0]}"
    return f"one result, but time for only {len(results)} runs" if len(results) < runs else ""


def main(options, folder):
    works = [work for work in idioms(2**options.size) if not options.kernels or work.kernel in options.kernels]
    launches = [(work, Variant(target, options.atomics)) for target in options.targets for work in works]
    worker, firsts = Worker(Repeater, Builds(options.kc.resolve(), folder, launches)), {}
    for work, variant in launches:
        try:
            results = worker.call(options.limit + SPARE_SECONDS, "results", work, variant, options.runs, options.limit)
            fault = fault_of(results, options.runs, firsts.setdefault(work, (variant.target, results[0])))
        except Failure as failure:
            fault = str(failure)
        report(f"{work.kernel} on {variant.target}", FAILED if fault else PASSED, fault)
    worker.close()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kc", type=pathlib.Path)
    parser.add_argument("targets", nargs="+")
    parser.add_argument("--kernels", nargs="+")
    parser.add_argument("--runs", type=int, default=1000)
    parser.add_argument("--limit", type=float, default=60, help="the seconds for one kernel's runs on one target")
    parser.add_argument("--atomics", default="reproducible")
    parser.add_argument("--size", type=int, default=26, choices=range(14, 27), help="each step down halves the work")
    with tempfile.TemporaryDirectory() as temporary:
        main(parser.parse_args(), pathlib.Path(temporary))
    finish()
