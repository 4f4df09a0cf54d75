"""The rows that are timed on a device: each kernel as kc builds it, beside a baseline, on the same data."""

import functools
import math
import statistics

from bench.builds import Builds, Variant
from bench.device import Device
from bench.idioms import idioms
from bench.works import works
from harness import stubs
from harness.cuda import Driver
from harness.launch import Failure
from harness.worker import Worker

MOST_RUNS, MOST_SECONDS = 15, 0.15
REPEATABLE = ("deterministic", "reproducible")


def plan(options, n, architecture):
    """Yields each row's name, its work, kc's variant and the baseline. A rehearsal has kc's native atomics for nvcc."""
    target = options.target or architecture
    nvcc, auto = Variant(architecture, "native" if options.rehearse else "nvcc"), Variant(target)
    for work in works(n):
        if work.kernel == "halve_pixels":
            yield "split/58-ways", work, Variant(target, dispatches=58), auto
            continue
        yield f"auto/{work.name}", work, auto, nvcc
        if work.kernel in ("histogram_f32", "histogram_f64", "scatter_add", "compact", "compact_by_block"):
            yield from ((f"{mode}/{work.name}", work, Variant(target, mode), nvcc) for mode in REPEATABLE)
        if work.kernel == "scatter_count":
            yield f"reproducible/{work.name}", work, Variant(target, "reproducible"), nvcc
        if work.kernel in ("sha256", "sha3", "histogram_u32", "scatter_add", "scatter_count", "column_sums"):
            yield f"vulkan/{work.name}", work, Variant(options.vulkan_target), auto
    for label in options.idioms:
        mode, _, other_target = label.partition("@")
        for work in idioms(n):
            yield f"idioms/{label}/{work.name}", work, Variant(other_target or target, mode), nvcc


def agree(same, ours, theirs, n, mode):
    """Compares two results of Device.outcome."""
    if same in ("f", "d"):
        # The baseline's own sums carry rounding errors, which grow with the typical size of a sum.
        typical = max(max(map(abs, theirs)), math.sqrt(n / max(1, sum(map(bool, theirs)))))
        return all(abs(a - b) <= typical * (2e-3 if same == "f" else 1e-9) for a, b in zip(ours, theirs))
    if same == "list" and mode == "deterministic" and ours[2] > 1:
        return False
    return all(ours[part] == theirs[part] for part in {"words": (0, 1, 3), "count": (3,)}.get(same, (0, 3)))


def is_blank(same, outcome):
    return not (any(outcome) if same in ("f", "d") else outcome[3])


class Bench:
    def __init__(self, builds, n, is_rehearsal):
        self.n, self.is_rehearsal = n, is_rehearsal
        self.device = functools.cache(lambda api: Device(builds, api))
        self.bandwidth = functools.cache(lambda api: self.device(api).bandwidth(n))

    def outcomes(self, work, variant):
        device = self.device(variant.api)
        device.time(work, variant)
        return [device.outcome(output, position) for position, output in work.outputs().items()]

    def check(self, work, variant, baseline):
        names = [self.device(v.api).context.name for v in (variant, baseline)]
        if not self.is_rehearsal and names[0].split()[:2] != names[1].split()[:2]:
            raise Failure(f"Vulkan opened another device, {names[0]}")
        sames, wanted = [output.same for output in work.outputs().values()], self.outcomes(work, baseline)
        if all(map(is_blank, sames, wanted)):
            raise Failure("the baseline wrote nothing")
        for same, ours, theirs in zip(sames, self.outcomes(work, variant), wanted):
            if not agree(same, ours, theirs, self.n, variant.mode):
                raise Failure(f"wrong result: {list(ours[:4])}, where the baseline has {list(theirs[:4])}")

    def medians(self, work, *variants):
        # Taking turns, so that a drifting clock affects both alike; but a change of API costs a context switch.
        burst, pairs = 1 if variants[0].api == variants[1].api else 3, []
        while len(pairs) < (1 if self.is_rehearsal else MOST_RUNS) and (
            len(pairs) < 3 or sum(map(sum, pairs)) < MOST_SECONDS
        ):
            pairs.append([[self.device(v.api).time(work, v) for _ in range(burst)][-1] for v in variants])
        return [1000 * statistics.median(times) for times in zip(*pairs)]

    def measure(self, work, variant, baseline):
        self.check(work, variant, baseline)
        floor = 1000 * work.traffic / self.bandwidth(baseline.api) if work.traffic else 0
        ours, theirs = self.medians(work, variant, baseline)
        against = f"kc {baseline.target}" if baseline.mode == "auto" else "nvcc"
        row = dict(ours=ours, theirs=theirs, unit="ms", against=against, machine=self.device(baseline.api).context.name)
        if floor:
            row.update(floor=floor)
        if variant.mode in REPEATABLE:
            row.update(scratch=self.device(variant.api).scratch(work, variant))
            row.update(written=sum(output.size for output in work.outputs().values()))
        return row


def rows(options, folder, wanted, has_vulkan):
    """Yields each row's name with a function that measures it."""
    n = 2**14 if options.rehearse else 2**26
    planned = plan(options, n, "cpu" if options.rehearse else Driver(with_context=False).architecture())
    chosen = [row for row in planned if wanted(row[0]) and (has_vulkan or row[2].api != stubs.VULKAN)]
    if not chosen:
        return
    chosen.sort(key=lambda row: row[2].api == stubs.VULKAN)
    launches = [(work, baseline) for _, work, _, baseline in chosen] + [row[1:3] for row in chosen]
    launches.sort(key=lambda launch: launch[1].mode != "nvcc")  # nvcc builds support.k where it is used at all.
    worker = Worker(Bench, Builds(options.kc, folder, launches), n, options.rehearse)
    for name, *row in chosen:
        yield name, functools.partial(worker.call, options.limit, "measure", *row)
    worker.close()
