"""The CUDA driver through ctypes, for running what nvcc compiled."""

import ctypes

from harness.launch import Failure, axes


class Driver:
    """Makes the first device's primary context current, unless it is only to be asked about the device."""

    def __init__(self, with_context=True):
        self.library = ctypes.CDLL("libcuda.so.1")
        self.call("cuInit", 0)
        self.device = self.integer("cuDeviceGet", 0)
        if with_context:
            self.context = self.make("cuDevicePrimaryCtxRetain", self.device)
            self.call("cuCtxSetCurrent", self.context)
            self.stream = self.make("cuStreamCreate", 0)

    def call(self, function, *arguments):
        if code := getattr(self.library, function)(*arguments):
            raise Failure(f"error: {function} returned {code}")

    def make(self, function, *arguments):
        """Calls a function whose first parameter receives a handle or an address."""
        handle = ctypes.c_void_p()
        self.call(function, ctypes.byref(handle), *arguments)
        return handle

    def integer(self, function, *arguments):
        value = ctypes.c_int()
        self.call(function, ctypes.byref(value), *arguments)
        return value.value

    def architecture(self):
        major, minor = (self.integer("cuDeviceGetAttribute", attribute, self.device) for attribute in (75, 76))
        return f"sm_{major}{minor}"

    def launch(self, module, symbol, grid, block, shared, parameters):
        """`parameters` are ctypes values."""
        pointers = (ctypes.c_void_p * len(parameters))(*map(ctypes.addressof, parameters))
        function = self.make("cuModuleGetFunction", module, symbol.encode())
        self.call("cuLaunchKernel", function, *axes(grid), *axes(block), shared, self.stream, pointers, None)
