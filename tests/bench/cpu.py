"""The `cpu` rows: the kernels of portable.k through `kc run`, against PoCL, which is an OpenCL for the CPU."""

import array
import ctypes
import functools
import math
import os
import pathlib
import platform
import random
import re
import time

from harness.launch import Failure, run

SOURCE = pathlib.Path(__file__).with_name("portable.k")
COUNT, N, LAUNCHES_TIMED, SAMPLES = 1 << 22, 2048, 9, 2000
# The grid and the block of each kernel.
LAUNCHES = {
    "saxpy": ((16384,), (256,)),
    "mix32": ((16384,), (256,)),
    "matmul": ((32, 32), (16, 16)),
    "reduce": ((16384,), (256,)),
    "nbody": ((16,), (256,)),
    "odd_block": ((41944,), (100,)),
    "stencil": ((128, 128), (16, 16)),
    "stencil_3d": ((16, 16, 32), (8, 8, 4)),
    "blur_bytes": ((8192,), (256,)),
    "grey": ((16384,), (256,)),
    "particles": ((4096,), (256,)),
    "transpose": ((128, 128), (16, 16)),
    "plain_matmul": ((16, 16), (16, 16)),
    "row_sums": ((32,), (64,)),
    "sparse_rows": ((1024,), (128,)),
    "grid_stride": ((16,), (256,)),
    "gather": ((16384,), (256,)),
    "search": ((1024,), (256,)),
    "mandelbrot": ((32, 32), (16, 16)),
    "collatz": ((256,), (256,)),
    "functions": ((4096,), (256,)),
    "doubles": ((4096,), (256,)),
    "hash64": ((4096,), (256,)),
    "local_sort": ((512,), (128,)),
    "scan": ((4096,), (256,)),
    "bitonic": ((512,), (256,)),
    "histogram": ((1024,), (256,)),
    "count_finds": ((4096,), (256,)),
}


class Pocl:
    """As much of OpenCL as it takes to run those kernels."""

    CPU, PLATFORM_VERSION, BLOCKING = 2, 0x901, 1

    def __init__(self, library, platform_id, version):
        self.library, self.version, device = library, version, ctypes.c_void_p()
        self.call("GetDeviceIDs", platform_id, ctypes.c_uint64(self.CPU), 1, ctypes.byref(device), None)
        self.device = device
        self.context = self.create("Context", None, 1, ctypes.byref(device), None, None)
        self.queue = self.create("CommandQueue", self.context, device, ctypes.c_uint64(0))
        size = ctypes.c_size_t(4 * COUNT)
        self.buffers = [self.create("Buffer", self.context, ctypes.c_uint64(1), size, None) for _ in "ab"]

    @classmethod
    def find(cls, prefix):
        """`prefix` is a conda environment, or None for the system's OpenCL. Gives None if there is no PoCL."""
        if prefix:
            os.environ["OCL_ICD_VENDORS"] = str(prefix / "etc/OpenCL/vendors")
        try:
            library = ctypes.CDLL(str(prefix / "lib/libOpenCL.so.1") if prefix else "libOpenCL.so.1")
        except OSError:
            return None
        platforms, version = (ctypes.c_void_p * 16)(), ctypes.create_string_buffer(1024)
        library.clGetPlatformIDs(len(platforms), platforms, None)
        for platform_id in map(ctypes.c_void_p, filter(None, platforms)):
            library.clGetPlatformInfo(platform_id, cls.PLATFORM_VERSION, ctypes.c_size_t(len(version)), version, None)
            if found := re.search(r"PoCL \S+", version.value.decode()):
                return cls(library, platform_id, found[0])
        return None

    def call(self, name, *arguments):
        if status := getattr(self.library, "cl" + name)(*arguments):
            raise Failure(f"cl{name} gives {status}")

    def create(self, name, *arguments):
        function, status = getattr(self.library, "clCreate" + name), ctypes.c_int()
        function.restype = ctypes.c_void_p
        made = function(*arguments, ctypes.byref(status))
        if status.value:
            raise Failure(f"clCreate{name} gives {status.value}")
        return ctypes.c_void_p(made)

    @functools.cached_property
    def program(self):
        text = ctypes.c_char_p(SOURCE.read_bytes())
        program = self.create("ProgramWithSource", self.context, 1, ctypes.byref(text), None)
        self.call("BuildProgram", program, 1, ctypes.byref(self.device), None, None, None)
        return program

    def copy(self, direction, buffer, values):
        span = ctypes.c_size_t(0), ctypes.c_size_t(4 * COUNT), ctypes.c_void_p(values.buffer_info()[0])
        self.call(f"Enqueue{direction}Buffer", self.queue, buffer, self.BLOCKING, *span, 0, None, None)

    def measure(self, name, inputs):
        """Gives the least milliseconds and the output. As in `kc run`, each launch has the inputs copied again."""
        kernel, (grid, block), times = self.create("Kernel", self.program, name.encode()), LAUNCHES[name], []
        for index, value in enumerate([*self.buffers, ctypes.c_int(N)]):
            self.call("SetKernelArg", kernel, index, ctypes.c_size_t(ctypes.sizeof(value)), ctypes.byref(value))
        sizes = [(ctypes.c_size_t * 3)(*axes) for axes in (map(math.prod, zip(grid, block)), block)]
        output = array.array("f", bytes(4 * COUNT))
        for _ in range(1 + LAUNCHES_TIMED):
            for buffer, values in zip(self.buffers, (inputs, output)):
                self.copy("Write", buffer, values)
            start = time.perf_counter()
            self.call("EnqueueNDRangeKernel", self.queue, kernel, len(grid), None, *sizes, 0, None, None)
            self.call("Finish", self.queue)
            times.append(1e3 * (time.perf_counter() - start))
        self.copy("Read", self.buffers[1], output)
        return min(times[1:]), output


def measure_kc(options, folder, name):
    grid, block = (",".join(map(str, axes)) for axes in LAUNCHES[name])
    launch = [f"-kernel={name}", f"-grid={grid}", f"-block={block}", "a=@a.in", f"b=zeros:{COUNT}", f"n={N}"]
    done = run([options.kc, "run", SOURCE, *options.cpu_flags, *launch, f"-repeat={LAUNCHES_TIMED}", "-save=b:b.out"], folder)
    return float(re.search(r"\(([\d.]+) to", done.stderr.decode())[1]), array.array("f", (folder / "b.out").read_bytes())


def agree(ours, theirs):
    """PoCL fuses multiplies and adds, which may change a few rounds of a chaotic loop."""
    places = [*range(SAMPLES // 2), *range(0, COUNT, 2 * COUNT // SAMPLES)]
    far = [i for i in places if bytes(ours[i : i + 1]) != bytes(theirs[i : i + 1])]
    return sum(not math.isclose(ours[i], theirs[i], rel_tol=1e-3, abs_tol=1e-3 * (abs(theirs[i]) > 1e-30)) for i in far) <= 2


def rows(options, folder, pocl):
    @functools.cache
    def inputs():
        draw = random.Random(1).random
        values = array.array("f", (draw() * 0.999 for _ in range(COUNT)))
        (folder / "a.in").write_bytes(values)
        return values

    def measure(name):
        (theirs, wanted), (ours, got) = pocl.measure(name, inputs()), measure_kc(options, folder, name)
        if not agree(got, wanted):
            raise Failure("the results differ from PoCL's")
        machine = f"{os.cpu_count()} cores of {platform.machine()}, {pocl.version}"
        return {"ours": ours, "theirs": theirs, "unit": "ms", "against": "PoCL", "machine": machine}

    return ((f"cpu/{name}", functools.partial(measure, name)) for name in LAUNCHES)
