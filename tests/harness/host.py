"""Runs a kernel through the host's C compiler, one thread after another. The kernel must have no barrier."""

import os
import pathlib
import shlex
import tempfile

from harness.launch import axes, run

HEADER = pathlib.Path(__file__).with_name("host_cuda.h")
FLAGS = [
    "-std=gnu11",
    "-O0",
    "-fwrapv",
    "-fsigned-char",
    "-fno-strict-aliasing",
    "-Werror=return-type",
    "-Werror=implicit-function-declaration",
    "-Werror=int-conversion",
    "-Werror=incompatible-pointer-types",
]


def main_function(launch, sizes):
    names = [f"(void *)buffer_{name}" if name in sizes else repr(value) for name, value in launch.arguments.items()]
    lines = [f"static _Alignas(16) char buffer_{name}[{size}];" for name, size in sizes.items()]
    lines += ["int main(void) {"]
    lines += [f"if (!fread(buffer_{name}, {size}, 1, stdin)) return 1;" for name, size in sizes.items()]
    lines += [
        "gridDim = (dim3){%d, %d, %d}, blockDim = (dim3){%d, %d, %d};" % (*axes(launch.grid), *axes(launch.block))
    ]
    lines += [f"EACH(blockIdx, gridDim) EACH(threadIdx, blockDim) {launch.kernel}({', '.join(names)});"]
    lines += [f"fwrite(buffer_{name}, {size}, 1, stdout);" for name, size in sizes.items()]
    return "\n".join(lines + ["}\n"])


def with_host_answers(launch, names):
    """Returns the launch, expecting of the named buffers what the host computes. Arguments are in parameter order."""
    buffers = {name: bytes(value) for name, value in launch.arguments.items() if not isinstance(value, (int, float))}
    sizes = {name: len(data) for name, data in buffers.items()}
    with tempfile.TemporaryDirectory() as name:
        folder = pathlib.Path(name)
        (folder / "main.c").write_text(f'#include "{launch.file(folder)}"\n' + main_function(launch, sizes))
        run([*shlex.split(os.environ.get("CC", "cc")), *FLAGS, "-include", HEADER, "main.c", "-o", "main"], folder)
        output = run([folder / "main"], input=b"".join(buffers.values()), seconds=30).stdout
    for name, size in sizes.items():
        if name in names:
            launch.expect[name] = output[:size]
        output = output[size:]
    return launch
