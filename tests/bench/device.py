"""The rows that run on a device: each kernel as kc builds it, beside a baseline, on the same buffers."""

import array
import bisect
import concurrent.futures
import ctypes
import dataclasses
import functools
import itertools
import math
import pathlib
import statistics

from harness import stubs
from harness.cuda import Driver
from harness.launch import DETERMINISTIC, Failure, run
from harness.reference import u32

HERE = pathlib.Path(__file__).resolve().parent
KEY_SETS = ("uniform", "zipf", "one-bin")
CELLS, PIXELS, STRIDING_BLOCKS = 65536, 3762013, 1056
MOST_RUNS, MOST_SECONDS = 15, 0.15


@dataclasses.dataclass
class Work:
    """One launch. An argument is an integer or names a buffer of Device.buffer; the last is the output."""

    file: str
    kernel: str
    grid: object
    block: object
    arguments: tuple
    traffic: int  # The bytes that it cannot avoid reading and writing.
    output: str = "words"  # How outputs are compared: words, list, or the type code of floats that are summed.
    keys: str = ""


def works(n):
    """`n` is the number of 32-bit items in an input."""

    def output(size):
        return ("output", size)

    words, side = ("words",), math.isqrt(n)
    for kernel in ("sha256", "sha3"):
        yield Work(kernel, kernel, n // 8 // 128, 128, (words, output(4 * n)), 8 * n)
    for kernel, block_words in (("chacha20", 16), ("rc5", 2)):
        yield Work("ciphers", kernel, n // block_words // 256, 256, (("key",), words, output(4 * n)), 8 * n)
    for keys in KEY_SETS:
        for kernel, weights, size, kind in (
            ("histogram_u32", "words", 4, "words"),
            ("histogram_u64", "words", 8, "words"),
            ("histogram_f32", "weights", 4, "f"),
            ("histogram_f64", "weights", 8, "d"),
            ("maximum_f32", "weights", 4, "words"),
        ):
            arguments = (("keys", keys, 256), (weights,), n, output(256 * size))
            yield Work("histograms", kernel, min(STRIDING_BLOCKS, n // 4096), 256, arguments, 5 * n, kind, keys)
        yield Work(
            "scatter",
            "scatter_add",
            n // 256,
            256,
            (("keys", keys, CELLS), ("weights",), n, output(4 * CELLS)),
            8 * n,
            "f",
            keys,
        )
    for kernel in ("compact", "compact_by_block"):
        yield Work("scatter", kernel, n // 256, 256, (("weights",), n, output(4), output(4 * n)), 6 * n, "list")
    yield Work("scatter", "halve_pixels", min(PIXELS, n), 1, (words, output(4 * n)), 8 * min(PIXELS, n))
    yield Work("dense", "reduce", min(STRIDING_BLOCKS, n // 4096), 256, (words, n, output(4)), 4 * n)
    yield Work("dense", "scan", n // 1024, 256, (words, output(4 * n)), 8 * n)
    yield Work("dense", "stencil", (side // 32, side // 8), (32, 8), (("small_integers",), side, output(4 * n)), 8 * n)
    yield Work(
        "dense",
        "matrix_product",
        (side // 32, side // 32),
        (16, 16),
        (("small_integers",), side // 2, output(n)),
        3 * n,
    )


def plan(n):
    """Yields each row's name, its work, and the two builds that it compares."""
    for work in works(n):
        name = "/".join(filter(None, (work.kernel, work.keys)))
        if work.kernel == "halve_pixels":
            yield "split/58-ways", work, "split", "auto"
            continue
        yield f"auto/{name}", work, "auto", "nvcc"
        if work.kernel in ("histogram_f32", "histogram_f64", "scatter_add", "compact", "compact_by_block"):
            yield f"deterministic/{name}", work, "deterministic", "nvcc"
        if work.kernel in ("sha256", "sha3", "histogram_u32"):
            yield f"vulkan/{name}", work, "vulkan", "auto"


def key_table(distribution, bins):
    """2^20 keys in the proportions of the distribution, with the popular ones scattered over the bins."""
    if distribution != "zipf":
        return u32(range(bins)) * (2**20 // bins) if distribution == "uniform" else u32([7]) * 2**20
    totals = list(itertools.accumulate((rank + 1) ** -1.2 for rank in range(bins)))
    step = totals[-1] / 2**20
    return array.array("I", (bisect.bisect(totals, (i + 0.5) * step) * 40503 % bins for i in range(2**20)))


class Cubin:
    """What nvcc built, launched like a Stub."""

    def __init__(self, driver, path):
        self.driver, self.module = driver, driver.make("cuModuleLoadData", path.read_bytes())

    def launch(self, kernel, grid, block, *arguments):
        values = [ctypes.c_uint32(a) if isinstance(a, int) else ctypes.c_uint64(a.handle + a.offset) for a in arguments]
        self.driver.launch(self.module, kernel, grid, block, 0, values)


class Device:
    def __init__(self, context, support, n, lingers):
        """Vulkan's timer holds the timed work back until all of it is queued, so nothing need linger before it."""
        self.context, self.support, self.n, self.lingers = context, support, n, lingers
        self.buffer = functools.cache(self.make_buffer)

    def make_buffer(self, kind, *details):
        if kind == "output":
            return self.context.allocate(*details)
        if kind == "key":
            return self.context.upload(u32(0x9E3779B9 * i for i in range(130)))
        per_word = 4 if kind == "keys" and details[1] == 256 else 1
        buffer = self.context.allocate(4 * self.n // per_word)
        leading = (self.context.upload(key_table(*details)), per_word) if kind == "keys" else ()
        self.support.launch(f"make_{kind}", 256, 256, *leading, self.n // per_word, buffer)
        return buffer

    def time(self, program, work, **options):
        arguments = [a if isinstance(a, int) else self.buffer(*a) for a in work.arguments]
        for a in work.arguments:
            if isinstance(a, tuple) and a[0] == "output":
                self.context.call("kc_zero", self.buffer(*a))
        if self.lingers:
            self.support.launch("linger", 1, 1, 10000, self.buffer("output", 12))
        return self.context.seconds(lambda: program.launch(work.kernel, work.grid, work.block, *arguments, **options))

    def outcome(self, work):
        output = self.buffer(*work.arguments[-1])
        if work.output in "fd":
            return array.array(work.output, self.context.read(output))
        count = output.bytes // 4
        if work.output == "list":
            count = min(count, int.from_bytes(self.context.read(self.buffer("output", 4)), "little"))
        digest = self.buffer("output", 12)
        self.context.call("kc_zero", digest)
        self.support.launch("digest", 256, 256, output, count, digest)
        return (count, *array.array("I", self.context.read(digest)))

    def bandwidth(self):
        work = Work("", "stream", 2 * STRIDING_BLOCKS, 256, (("words",), self.n // 4, ("output", 4)), 4 * self.n)
        return work.traffic / min(self.time(self.support, work) for _ in range(4 * MOST_RUNS))


def agree(work, ours, theirs, n, is_deterministic):
    if work.output == "words":
        return ours == theirs
    if work.output == "list":
        return ours[0] > 0 and ours[:2] == theirs[:2] and not (is_deterministic and ours[3])
    # The baseline's own sums carry rounding errors, which grow with the typical size of a sum.
    typical = max(max(map(abs, theirs)), math.sqrt(n / max(1, sum(map(bool, theirs)))))
    return any(theirs) and all(
        abs(a - b) <= typical * (2e-3 if work.output == "f" else 1e-9) for a, b in zip(ours, theirs)
    )


class Bench:
    """In a rehearsal everything runs small on the CPU, with kc's native atomics standing in for nvcc."""

    def __init__(self, options, folder):
        self.is_rehearsal, self.n = options.rehearse, 2**14 if options.rehearse else 2**26
        self.driver = None if options.rehearse else Driver()
        self.target = "cpu" if options.rehearse else options.target or self.driver.architecture()
        self.vulkan_target, self.folder = options.vulkan_target, folder
        self.builder = stubs.Builder(options.kc, folder)
        self.runtime = self.builder.runtime()
        self.pool, self.builds = concurrent.futures.ThreadPoolExecutor(), {}
        self.device, self.program = functools.cache(self.open_device), functools.cache(self.load_program)

    def build(self, file, variant):
        source = HERE / "support.k" if file == "support" else HERE / "kernels" / f"{file}.k"
        if variant == "nvcc" and not self.is_rehearsal:
            run(
                [
                    "nvcc",
                    "-O3",
                    f"-arch={self.driver.architecture()}",
                    "-cubin",
                    "-x",
                    "cu",
                    source,
                    "-o",
                    self.folder / f"{file}.cubin",
                ]
            )
            return self.folder / f"{file}.cubin"
        flags = {"deterministic": DETERMINISTIC, "nvcc": ("-atomics=native",)}.get(variant, ())
        return self.builder.stub(
            f"{file}_{variant}", source, self.vulkan_target if variant == "vulkan" else self.target, *flags
        )

    def build_all(self, rows):
        """In parallel, and to the end, so that no compiler runs beside a timing."""
        wanted = {
            (file, variant.replace("split", "auto"))
            for _, work, *variants in rows
            for variant in variants
            for file in [work.file] + ["support"] * (variant == "vulkan")
        }
        self.builds = {key: self.pool.submit(self.build, *key) for key in wanted | {("support", "nvcc")}}
        self.pool.shutdown()

    def load(self, context, file, variant):
        path = self.builds[file, variant].result()
        return Cubin(self.driver, path) if path.suffix == ".cubin" else stubs.Stub(context, path)

    def open_device(self, is_vulkan):
        api = stubs.VULKAN if is_vulkan else stubs.CPU if self.is_rehearsal else stubs.CUDA
        context = stubs.Context(self.runtime, api, None if is_vulkan else self.driver)
        if (
            is_vulkan
            and not self.is_rehearsal
            and context.name.split()[:2] != self.device(False).context.name.split()[:2]
        ):
            raise Failure(f"Vulkan opened another device, {context.name}")
        return Device(context, self.load(context, "support", "vulkan" if is_vulkan else "nvcc"), self.n, not is_vulkan)

    def load_program(self, file, variant):
        return self.load(self.device(variant == "vulkan").context, file, variant)

    def contender(self, work, variant):
        """Runs the work once. Returns its outcome, and a function that times another run."""
        options = dict(max_blocks=-(-work.grid // 58)) if variant == "split" else {}
        device = self.device(variant == "vulkan")
        time = functools.partial(
            device.time, self.program(work.file, variant.replace("split", "auto")), work, **options
        )
        time()
        return device.outcome(work), time

    def measure(self, work, variant, baseline):
        (theirs, time_theirs), (ours, time_ours) = self.contender(work, baseline), self.contender(work, variant)
        if not agree(work, ours, theirs, self.n, variant == "deterministic"):
            raise Failure(f"wrong result: {list(ours[:4])}, where {baseline} has {list(theirs[:4])}")
        # Taking turns, so that a drifting clock affects both alike; but a change of API costs a context switch.
        burst, pairs = 3 if variant == "vulkan" else 1, []
        while len(pairs) < (1 if self.is_rehearsal else MOST_RUNS) and (
            len(pairs) < 3 or sum(map(sum, pairs)) < MOST_SECONDS
        ):
            pairs.append([[time() for _ in range(burst)][-1] for time in (time_ours, time_theirs)])
        return [1000 * statistics.median(times) for times in zip(*pairs)]


def rows(options, folder, wanted):
    """Yields each row's name with a function that measures it."""
    if not any(wanted(name) for name, *_ in plan(2**26)):
        return
    bench = Bench(options, folder)
    chosen = sorted((row for row in plan(bench.n) if wanted(row[0])), key=lambda row: row[2] == "vulkan")
    bench.build_all(chosen)
    bandwidth = functools.cache(bench.device(False).bandwidth)

    def measure(work, variant, baseline):
        floor = 1000 * work.traffic / bandwidth()
        ours, theirs = bench.measure(work, variant, baseline)
        return dict(
            ours=ours,
            theirs=theirs,
            unit="ms",
            against="nvcc" if baseline == "nvcc" else f"kc {bench.target}",
            floor=floor,
            machine=bench.device(False).context.name,
        )

    for name, *row in chosen:
        yield name, functools.partial(measure, *row)
