"""The place called `nvcc`: NVIDIA's compiler builds the kernel and its driver runs it, with no part of kc."""
import ctypes
import pickle
import re
import sys

from harness.launch import Failure, axes, run

SCALARS = {"8": ctypes.c_uint8, "16": ctypes.c_uint16, "32": ctypes.c_uint32, "64": ctypes.c_uint64,
           "f32": ctypes.c_float, "f64": ctypes.c_double}


class NvccPlace:
    name = "nvcc"

    def required_features(self):
        return {"nvcc", "cuda-gpu"}

    def lacks(self, need, features):
        return need == "kc"

    def execute(self, launch, folder):
        macros = [flag for flag in launch.flags if flag.startswith("-D")]
        run(["nvcc", "-O3", "-arch=native", "-ptx", "-x", "cu", *macros, launch.file(folder), "-o", "kernel.ptx"], folder)
        ptx = (folder / "kernel.ptx").read_text()
        request = (ptx, *find_entry(ptx, launch.kernel), axes(launch.grid), axes(launch.block), launch.shared)
        # A process of its own, so that a fault on the device cannot spoil later launches.
        done = run([sys.executable, "-B", "-m", "harness.nvcc"], sys.path[0], input=pickle.dumps((*request, launch.arguments)))
        return pickle.loads(done.stdout)


def find_entry(ptx, kernel):
    """Returns the symbol of the kernel and the PTX types of its parameters."""
    for symbol, parameters in re.findall(r"\.entry (\w+)\((.*?)\)", ptx, re.DOTALL):
        name = run(["c++filt", "--no-params", symbol]).stdout.decode()
        if re.sub(r"^void |\s|(?<=\d)u\b", "", name) == kernel.replace(" ", ""):
            return symbol, re.findall(r"\.param (?:\.align \d+ )?\.[usb]?(f?\d+)", parameters)
    raise Failure(f"nvcc made no kernel called {kernel}")


def launch_on_driver(ptx, symbol, types, grid, block, shared, arguments):
    driver = ctypes.CDLL("libcuda.so.1")

    def call(function, *values):
        if code := getattr(driver, function)(*values):
            sys.exit(f"error: {function} returned {code}")

    def made_by(function, *values):
        handle = ctypes.c_void_p()
        call(function, ctypes.byref(handle), *values)
        return handle

    call("cuInit", 0)
    call("cuCtxSetCurrent", made_by("cuDevicePrimaryCtxRetain", 0))
    module = made_by("cuModuleLoadData", ptx.encode())
    parameters, buffers = [], {}
    for name, value in arguments.items():
        is_variable = re.search(rf"^(\.visible )?\.(const|global) .* {name}\b", ptx, re.MULTILINE)
        if isinstance(value, (int, float)):
            parameters.append(SCALARS[types[len(parameters)]](value))
            continue
        size = ctypes.c_size_t(len(bytes(value)))
        if is_variable:
            address = made_by("cuModuleGetGlobal_v2", None, module, name.encode())
        else:
            address = made_by("cuMemAlloc_v2", size)
            parameters.append(address)
        call("cuMemcpyHtoD_v2", address, bytes(value), size)
        buffers[name] = address, size
    pointers = (ctypes.c_void_p * len(parameters))(*map(ctypes.addressof, parameters))
    call("cuLaunchKernel", made_by("cuModuleGetFunction", module, symbol.encode()), *grid, *block, shared, None, pointers, None)
    results = {}
    for name, (address, size) in buffers.items():
        data = ctypes.create_string_buffer(size.value)
        call("cuMemcpyDtoH_v2", data, address, size)
        results[name] = data.raw
    return results


if __name__ == "__main__":
    sys.stdout.buffer.write(pickle.dumps(launch_on_driver(*pickle.load(sys.stdin.buffer))))
