"""The rows that need no GPU: machine instructions for rotates, and the compiler's own time and memory."""

import functools
import os
import pathlib
import re
import subprocess
import time

from harness.launch import Failure, run

KERNELS = pathlib.Path(__file__).resolve().parent / "kernels"


def processor():
    models = re.findall(r"model name\s*: (.*)", pathlib.Path("/proc/cpuinfo").read_text())
    return f"{models[0]}, {os.cpu_count()} cores" if models else os.uname().machine


def instruction_counts(cubin):
    """For each kernel, leaving out the padding and the endless branch that follow its last exit."""
    counts = {}
    for function in run(["cuobjdump", "-sass", cubin]).stdout.decode().split("Function : ")[1:]:
        instructions = re.findall(r"/\*[0-9a-f]{4}\*/\s+(.*?);", function)
        name = run(["c++filt", "--no-params", function.split()[0]]).stdout.decode().strip()
        counts[name] = 1 + max(index for index, text in enumerate(instructions) if "EXIT" in text)
    return counts


def sass_rows(options, folder):
    target = options.target or "sm_90"
    run(["nvcc", "-O3", f"-arch={target}", "-cubin", "-x", "cu", options.rotates, "-o", folder / "theirs.cubin"])
    run([options.kc, "-w", f"-target={target}", "-split=off", options.rotates, "-o", folder / "ours.ptx"])
    run(["ptxas", "-O3", f"-arch={target}", folder / "ours.ptx", "-o", folder / "ours.cubin"])
    ours, theirs = (instruction_counts(folder / f"{side}.cubin") for side in ("ours", "theirs"))
    for name in sorted(theirs):
        yield (
            f"sass/{name}",
            functools.partial(
                dict, ours=ours[name], theirs=theirs[name], unit="instructions", against="nvcc", machine=target
            ),
        )


def cost(command, runs):
    """The least milliseconds and the most megabytes of a whole process."""
    samples = []
    for _ in range(runs):
        start = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            raise Failure(f"exit {process.returncode}: {' '.join(map(str, command))}")
        samples.append((1000 * (time.perf_counter() - start), usage.ru_maxrss / 1024))
    return min(ms for ms, _ in samples), max(megabytes for _, megabytes in samples)


def long_kernel(name, steps):
    lines = [
        f"a = (a ^ data[(b + {step}) & 1023]) * {2 * step + 3}; b += a << {step % 31 + 1} | a >> {31 - step % 31};"
        + (f" if (a & {1 << step % 32}u) data[{step}] = b;" if step % 4 == 0 else "")
        for step in range(steps)
    ]
    return "\n".join(
        [
            f"__global__ void {name}(unsigned *data) {{",
            "unsigned a = threadIdx.x, b = 1;",
            *lines,
            "data[a] = b;",
            "}\n",
        ]
    )


GROWTH = {
    "longer": lambda factor: long_kernel("k", 200 * factor),
    "more-kernels": lambda factor: "".join(long_kernel(f"k{index}", 20) for index in range(20 * factor)),
}


def rows(options, folder):
    @functools.cache
    def kc(source, target):
        return cost([options.kc, f"-target={target}", source, "-o", folder / "output.code"], options.runs)

    def row(ours, theirs, against, unit="ms"):
        return dict(ours=ours, theirs=theirs, unit=unit, against=against, machine=processor())

    def compile_time(source, target):
        ms, megabytes = kc(source, target)
        if target != "sm_90":
            return dict(row(ms, kc(source, "sm_90")[0], "kc sm_90"), megabytes=megabytes)
        nvcc = cost(
            ["nvcc", "-ptx", "-arch=sm_90", "-x", "cu", source, "-o", folder / "output.ptx"], (options.runs + 1) // 2
        )
        return dict(row(ms, nvcc[0], "nvcc -ptx"), megabytes=megabytes)

    def scaling(shape, target, index, unit):
        for factor in (1, 10):
            (folder / f"{shape}{factor}.k").write_text(GROWTH[shape](factor))
        return row(*(kc(folder / f"{shape}{factor}.k", target)[index] for factor in (10, 1)), "a tenth the size", unit)

    for target in ("sm_90", "spirv", "hlsl"):
        for source in options.sources or sorted(KERNELS.glob("*.k")):
            yield f"compile/{target}/{source.stem}", functools.partial(compile_time, source, target)
        for shape in GROWTH:
            for index, (quantity, unit) in enumerate((("time", "ms"), ("memory", "MB"))):
                yield f"scaling/{target}/{shape}/{quantity}", functools.partial(scaling, shape, target, index, unit)
