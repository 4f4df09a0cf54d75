"""The place `object`: a CPU object file, which unlike `kc run` is compiled with no knowledge of the block.

Each buffer ends at a page that cannot be touched, and starts after one if it fills whole pages. Other arguments must be
32-bit integers.
"""

import concurrent.futures
import ctypes
import mmap
import multiprocessing

from harness import stubs
from harness.launch import Failure, Place, run


def fenced(data):
    """Gives the memory, which must be kept, and a buffer in it."""
    inside = -(-len(data) // mmap.PAGESIZE) * mmap.PAGESIZE
    memory = mmap.mmap(-1, inside + 2 * mmap.PAGESIZE)
    start = ctypes.addressof(ctypes.c_char.from_buffer(memory))
    end = start + mmap.PAGESIZE + inside
    ctypes.memmove(end - len(data), data, len(data))
    for fence in (start, end):
        ctypes.CDLL(None).mprotect(ctypes.c_void_p(fence), ctypes.c_size_t(mmap.PAGESIZE), 0)
    return memory, stubs.Buffer(end - len(data), 0, len(data))


def call(library, kernel, grid, block, arguments):
    context = stubs.Context(ctypes.CDLL(str(library)), stubs.CPU)
    placed = {name: fenced(bytes(value)) for name, value in arguments.items() if not isinstance(value, int)}
    values = [placed[name][1] if name in placed else ctypes.c_int32(value) for name, value in arguments.items()]
    stubs.Stub(context, library).launch(kernel, grid, block, *values)
    return {name: context.read(buffer) for name, (_, buffer) in placed.items()}


class ObjectPlace(Place):
    def __init__(self, name, kc):
        super().__init__(name.replace("object", "cpu", 1), kc)
        self.name = name

    def execute(self, launch, folder):
        builder, flags = stubs.Builder(self.kc, folder), [*self.flags, *launch.flags, f"-kernel={launch.kernel}"]
        run([self.kc, "-w", *flags, launch.file(folder), "-o", folder / "code.o"])
        parts = [folder / "code.kc.c", folder / "code.o"]
        library = builder.link("code", *builder.flags("-cflags"), *parts, *builder.flags("-libs"))
        with concurrent.futures.ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as apart:
            try:
                return apart.submit(call, library, launch.kernel, launch.grid, launch.block, launch.arguments).result()
            except concurrent.futures.BrokenExecutor:
                raise Failure("the launch crashed") from None
