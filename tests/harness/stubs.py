"""kc's runtime library and generated stubs, built as shared libraries and called through ctypes."""

import ctypes
import os
import pathlib
import shlex

from harness.launch import Failure, axes, run

CPU, CUDA, VULKAN = range(3)


class Buffer(ctypes.Structure):
    _fields_ = [("handle", ctypes.c_uint64), ("offset", ctypes.c_uint64), ("bytes", ctypes.c_uint64)]


class Shape(ctypes.Structure):
    _fields_ = [
        ("grid", ctypes.c_uint32 * 3),
        ("block", ctypes.c_uint32 * 3),
        ("shared_bytes", ctypes.c_uint32),
        ("max_blocks", ctypes.c_uint32),
        ("reserved", ctypes.c_uint64 * 4),
    ]


def load_runtime(library):
    """It must be loaded before any stub, whose calls into it are left unresolved."""
    return ctypes.CDLL(str(library), ctypes.RTLD_GLOBAL)


class Builder:
    def __init__(self, kc, folder):
        self.kc, self.folder = kc, folder

    def flags(self, option):
        return shlex.split(run([self.kc, option]).stdout.decode())

    def link(self, name, *inputs):
        library = self.folder / f"{name}.so"
        run([*shlex.split(os.environ.get("CC", "cc")), "-O1", "-shared", "-fPIC", *inputs, "-o", library])
        return library

    def link_runtime(self):
        return self.link("runtime", "-Wl,--whole-archive", *self.flags("-libs"), "-Wl,--no-whole-archive")

    def runtime(self):
        return load_runtime(self.link_runtime())

    def stub(self, name, source, target, *flags):
        code = self.folder / f"{name}.{'o' if target == 'cpu' else 'code'}"
        run([self.kc, "-w", f"-target={target}", *flags, source, "-o", code])
        return self.link(name, *self.flags("-cflags"), self.folder / f"{name}.kc.c", *[code] * (target == "cpu"))


class Context:
    """An open device. On CUDA it shares the stream of a harness.cuda.Driver."""

    def __init__(self, runtime, api, driver=None):
        self.runtime, self.handle = runtime, ctypes.c_void_p()
        runtime.kc_error.restype = runtime.kc_device_name.restype = ctypes.c_char_p
        if driver:
            self.check(runtime.kc_open_cuda(driver.context, driver.stream, ctypes.byref(self.handle)))
        else:
            self.check(runtime.kc_open(api, ctypes.byref(self.handle)))
        self.name = runtime.kc_device_name(self.handle).decode()

    def check(self, status):
        if status:
            raise Failure(self.runtime.kc_error(self.handle).decode())

    def call(self, function, *arguments):
        self.check(getattr(self.runtime, function)(self.handle, *arguments))

    def allocate(self, size):
        buffer = Buffer()
        self.call("kc_alloc", ctypes.c_uint64(size), ctypes.byref(buffer))
        return buffer

    def upload(self, values):
        data = bytes(values)
        buffer = self.allocate(len(data))
        self.call("kc_write", buffer, data, ctypes.c_uint64(len(data)))
        return buffer

    def read(self, buffer):
        data = ctypes.create_string_buffer(buffer.bytes)
        self.call("kc_read", buffer, data, ctypes.c_uint64(buffer.bytes))
        return data.raw

    def seconds(self, work):
        elapsed = ctypes.c_double()
        self.call("kc_start_timer")
        work()
        self.call("kc_stop_timer", ctypes.byref(elapsed))
        return elapsed.value


class Stub:
    def __init__(self, context, library):
        self.context, self.library, self.name = context, ctypes.CDLL(str(library)), pathlib.Path(library).stem

    def launch(self, kernel, grid, block, *arguments, max_blocks=0):
        """The arguments are buffers, 32-bit integers and structs."""
        shape = Shape(axes(grid), axes(block), 0, max_blocks)
        self.context.check(getattr(self.library, f"{self.name}_{kernel}")(self.context.handle, shape, *arguments))

    def scratch(self, kernel, grid, block, *arguments):
        size = ctypes.c_uint64()
        self.launch(f"{kernel}_scratch", grid, block, *arguments, ctypes.byref(size))
        return size.value
