"""Runs a Work on a device. Its buffers are made, restored and digested there, by support.k."""

import array
import bisect
import ctypes
import functools
import itertools

from bench.works import CELLS, STRIDING_BLOCKS, Input, Output, View, Work, words
from harness import stubs
from harness.cuda import Driver
from harness.reference import u32


def key_table(distribution, bins):
    """2^20 keys in the proportions of the distribution, with the popular ones scattered over the bins."""
    if distribution != "zipf":
        return u32(range(bins)) * (2**20 // bins) if distribution == "uniform" else u32([7]) * 2**20
    totals = list(itertools.accumulate((rank + 1) ** -1.2 for rank in range(bins)))
    step = totals[-1] / 2**20
    return array.array("I", (bisect.bisect(totals, (i + 0.5) * step) * 40503 % bins for i in range(2**20)))


class StridedPointer(ctypes.Structure):
    _fields_ = [("data", ctypes.c_uint64), ("stride", ctypes.c_int64)]


class Cubin:
    """What nvcc built, launched like a Stub."""

    def __init__(self, driver, path):
        self.driver, self.module = driver, driver.make("cuModuleLoadData", path.read_bytes())

    def launch(self, kernel, grid, block, *arguments):
        def parameter(a):
            if isinstance(a, stubs.Buffer):
                return ctypes.c_uint64(a.handle + a.offset)
            return ctypes.c_uint32(a) if isinstance(a, int) else a

        self.driver.launch(self.module, kernel, grid, block, 0, list(map(parameter, arguments)))


class Device:
    def __init__(self, builds, api):
        self.builds, self.api = builds, api
        self.driver = Driver() if api == stubs.CUDA else None
        self.context = stubs.Context(stubs.load_runtime(builds.runtime), api, self.driver)
        self.program, self.buffer = functools.cache(self.load), functools.cache(self.make_buffer)
        self.support = self.load("support", None, builds.support[api])

    def load(self, file, kernel, variant):
        path = self.builds.path(file, kernel, variant)
        return Cubin(self.driver, path) if variant.mode == "nvcc" else stubs.Stub(self.context, path)

    def make_buffer(self, wanted, position=None):
        """The position keeps a work's equal outputs apart."""
        buffer = self.context.allocate(wanted.size)
        if isinstance(wanted, Input):
            self.fill(buffer, wanted)
        return buffer

    def fill(self, buffer, source):
        leading = source.details
        if source.kind == "keys":
            leading = (self.context.upload(key_table(*leading)), 4 if leading[1] == 256 else 1)
        count = source.size // (8 if source.kind == "doubles" else 4)
        self.stride(f"make_{source.kind}", count, *leading, count, buffer)

    def stride(self, kernel, count, *arguments):
        self.support.launch(kernel, min(STRIDING_BLOCKS, -(-count // 4096)), 256, *arguments)

    def argument(self, wanted, position):
        if isinstance(wanted, View):
            address = ctypes.c_uint64()
            self.context.call("kc_address", self.argument(wanted.buffer, position), ctypes.byref(address))
            return StridedPointer(address, 1)
        if isinstance(wanted, int):
            return wanted
        return self.buffer(wanted, position if isinstance(wanted, Output) else None)

    def arguments(self, work):
        return [self.argument(wanted, position) for position, wanted in enumerate(work.arguments)]

    def launcher(self, work, variant):
        program = self.support if work.file == "support" else self.program(work.file, work.kernel, variant)
        options = dict(max_blocks=-(-work.grid // variant.dispatches)) if variant.dispatches > 1 else {}
        return functools.partial(program.launch, work.kernel, work.grid, work.block, *self.arguments(work), **options)

    def scratch(self, work, variant):
        program = self.program(work.file, work.kernel, variant)
        return program.scratch(work.kernel, work.grid, work.block, *self.arguments(work))

    def restore(self, work):
        for position, output in work.outputs().items():
            if output.start:
                self.fill(self.buffer(output, position), output.start)
            else:
                self.context.call("kc_zero", self.buffer(output, position))

    def linger(self):
        self.support.launch("linger", 1, 1, 10000, self.buffer(Output(4), "linger"))

    def time(self, work, variant):
        launch = self.launcher(work, variant)
        self.restore(work)
        if self.api == stubs.CUDA:  # Vulkan's timer holds the work back until all of it is queued.
            self.linger()
        return self.context.seconds(launch)

    def digest(self, buffer, slot, digests):
        self.stride("digest", buffer.bytes // 4, buffer, buffer.bytes // 4, slot, digests)

    def outcome(self, output, position):
        """An output's floats, folded to at most CELLS of them, or the four words of its digest."""
        buffer, code = self.buffer(output, position), output.same if output.same in ("f", "d") else "I"
        size = array.array(code).itemsize
        if code == "I":
            summary = self.buffer(Output(16), "summary")
            self.context.call("kc_zero", summary)
            self.digest(buffer, 0, summary)
        elif output.size > size * CELLS:
            summary = self.buffer(Output(size * CELLS), "summary")
            self.support.launch(f"fold_{code}", CELLS // 256, 256, buffer, output.size // size, summary)
        else:
            summary = buffer
        return array.array(code, self.context.read(summary))

    def bandwidth(self, n):
        work = Work("support", "stream", 2 * STRIDING_BLOCKS, 256, (words(n), n // 4, Output(4)))
        return 4 * n / min(self.time(work, self.builds.support[self.api]) for _ in range(60))
