"""Runs a kernel through the host's C compiler, one thread after another between its barriers."""

import contextlib
import io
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
    "-ffp-contract=off",
    "-fno-strict-aliasing",
    "-Werror=return-type",
    "-Werror=implicit-function-declaration",
    "-Werror=int-conversion",
    "-Werror=incompatible-pointer-types",
]


def spelled(name, value):
    """A struct's tag must be the name of its parameter."""
    if isinstance(value, tuple):
        return f"(struct {name}){{{', '.join(map(repr, value))}}}"
    return repr(value) if isinstance(value, (int, float)) else f"(void *)buffer_{name}"


def main_function(launch, sizes):
    names = [spelled(name, value) for name, value in launch.arguments.items()]
    lines = [f"static _Alignas(16) char buffer_{name}[{size}];" for name, size in sizes.items()]
    lines += [f"static void one_thread(void) {{ {launch.kernel}({', '.join(names)}); }}", "int main(void) {"]
    lines += [f"if (!fread(buffer_{name}, {size}, 1, stdin)) return 1;" for name, size in sizes.items()]
    lines += [
        "gridDim = (dim3){%d, %d, %d}, blockDim = (dim3){%d, %d, %d};" % (*axes(launch.grid), *axes(launch.block))
    ]
    # Switching between threads takes a system call, which a grid of millions cannot afford.
    text = launch.source.read_text() if isinstance(launch.source, pathlib.Path) else launch.source
    block = "run_block(one_thread)" if "__syncthreads" in text else "EACH(threadIdx, blockDim) one_thread()"
    lines += [f"EACH(blockIdx, gridDim) {block};"]
    lines += [f"fwrite(buffer_{name}, {size}, 1, stdout);" for name, size in sizes.items()]
    return "\n".join(lines + ["}\n"])


def buffers_of(launch):
    arguments = launch.arguments.items()
    return {name: bytes(value) for name, value in arguments if not isinstance(value, (int, float, tuple))}


@contextlib.contextmanager
def built_for_host(source, *flags):
    """Gives the program that the host's compiler makes of a source."""
    with tempfile.TemporaryDirectory() as name:
        folder = pathlib.Path(name)
        (folder / "main.c").write_text(source)
        compiler = shlex.split(os.environ.get("CC", "cc"))
        run([*compiler, *flags, "main.c", "-lm", "-o", "main"], folder)
        yield folder / "main"


def host_program(launch):
    """It serves any launch that differs only in what its buffers hold. Arguments are in parameter order."""
    source = f'#include "{launch.source}"' if isinstance(launch.source, pathlib.Path) else launch.source
    sizes = {name: len(data) for name, data in buffers_of(launch).items()}
    return built_for_host(f"{source}\n{main_function(launch, sizes)}", *FLAGS, "-include", HEADER)


def run_on_host(program, launch):
    """Returns the final bytes of each buffer, and the threads in which NORMAL saw a float that targets disagree on."""
    buffers = buffers_of(launch)
    done = run([program], input=b"".join(buffers.values()), seconds=30)
    output = io.BytesIO(done.stdout)
    return {name: output.read(len(data)) for name, data in buffers.items()}, set(map(int, done.stderr.split()))


def with_host_answers(launch, names):
    """Returns the launch, expecting of the named buffers what the host computes."""
    with host_program(launch) as program:
        results, _ = run_on_host(program, launch)
    launch.expect.update({name: data for name, data in results.items() if name in names})
    return launch
