"""A launch with its expected results, and how kc runs it on a place: a target and flags, as in 'sm_30 -emulate'."""

import array
import dataclasses
import pathlib
import shlex
import subprocess
import tempfile
from collections.abc import Callable

DETERMINISTIC = ("-atomics=deterministic",)
REPRODUCIBLE = ("-atomics=reproducible",)


class Failure(Exception):
    pass


class EitherZero(bytes):
    """The bits that a buffer of floats must hold, but for the signs of its zeros."""


@dataclasses.dataclass
class Launch:
    """Buffers are arrays or bytes, and a struct is a tuple of its numbers.

    `expect` maps a buffer to its final contents, or to a function that tests them.
    """

    source: pathlib.Path | str  # A file, or the text of one.
    kernel: str
    grid: int | tuple
    block: int | tuple
    arguments: dict
    expect: dict
    shared: int = 0
    flags: tuple = ()
    needs: tuple = ()  # See Place.lacks.
    judge: Callable | None = None  # For a launch with many right results; see `settled`.

    def file(self, folder):
        if isinstance(self.source, pathlib.Path):
            return self.source
        (folder / "kernel.k").write_text(self.source)
        return folder / "kernel.k"


def axes(size):
    return (*size, 1, 1)[:3] if isinstance(size, tuple) else (size, 1, 1)


def run(command, folder=None, seconds=120, **options):
    """Returns the finished process, or raises a Failure that shows the command."""
    command = [str(word) for word in command]
    try:
        done = subprocess.run(command, cwd=folder, capture_output=True, timeout=seconds, **options)
    except subprocess.TimeoutExpired:
        raise Failure(f"no answer in {seconds} s: {shlex.join(command)}") from None
    except FileNotFoundError:
        raise Failure(f"there is no program {command[0]}") from None
    if done.returncode:
        lines = done.stderr.decode(errors="replace").splitlines()
        first = next((index for index, line in enumerate(lines) if "error:" in line), 0)
        raise Failure("\n".join([f"exit {done.returncode}: {shlex.join(command)}", *lines[first : first + 8]]))
    return done


class Place:
    def __init__(self, name, kc):
        self.name, self.kc = name, kc
        self.target, *self.flags = name.split()
        self.on_cpu = self.target == "cpu" or "-emulate" in self.flags
        self.is_ptx = self.target.startswith("sm_")
        self.is_hlsl = self.target.startswith(("hlsl", "cs_"))

    def required_features(self):
        if self.on_cpu:
            return set()
        if self.is_hlsl:
            return {"hlsl", "dxc"} if self.target.startswith("cs_6") else {"hlsl"}
        return {"cuda-gpu" if self.is_ptx else "vulkan"}

    def lacks(self, need, features):
        return {
            "kc": False,  # Behaviour that kc defines and CUDA does not.
            "wrapping": "-wrap=off" in self.flags,  # Signed integers overflow.
            "stored-pointers": not self.is_ptx and self.target != "cpu",
            "long-loops": not self.on_cpu and not self.is_ptx and "vulkan-long-loops" not in features,
            # The lanes of a warp stay for one that spins.
            "lock-step": self.is_ptx and not self.on_cpu and int(self.target[3:]) >= 70,
            "subnormal-doubles": self.is_hlsl and not self.on_cpu and "dxc" not in features,  # See glslang_doubles.h.
            "doubles": False,  # Every place that has been tried has them.
        }[need]

    def command(self, launch, folder):
        """Writes the inputs into `folder`, and returns the command to run there."""
        flags = self.flags
        if any(flag.startswith("-atomics=") for flag in launch.flags):
            flags = [flag for flag in flags if not flag.startswith("-atomics=")]
        words = [self.kc, "run", "-w", f"-target={self.target}", *flags, *launch.flags, launch.file(folder)]
        words += [
            f"-kernel={launch.kernel}",
            "-grid=%d,%d,%d" % axes(launch.grid),
            "-block=%d,%d,%d" % axes(launch.block),
        ]
        words += [f"-shared={launch.shared}"] if launch.shared else []
        for name, value in launch.arguments.items():
            if isinstance(value, (int, float)):
                words.append(f"{name}={value!r}")
            elif isinstance(value, tuple):
                words.append(f"{name}={','.join(map(repr, value))}")
            else:
                (folder / f"{name}.in").write_bytes(bytes(value))
                words.append(f"{name}=@{name}.in")
        return words + [f"-save={name}:{name}.out" for name in launch.expect]

    def execute(self, launch, folder):
        """Returns the final bytes of each buffer that the launch has an expectation of."""
        done = run(self.command(launch, folder), folder)
        if b"Validation Error" in done.stdout + done.stderr:
            raise Failure((done.stdout + done.stderr).decode(errors="replace")[:1000])
        return {name: (folder / f"{name}.out").read_bytes() for name in launch.expect}


def settled(launch, kc):
    """If the launch has a judge, it must accept what the CPU gives without vectors, which is then expected everywhere."""
    if not launch.judge:
        return launch
    with tempfile.TemporaryDirectory() as folder:
        results = Place("cpu -simd=none", kc).execute(launch, pathlib.Path(folder))
    launch.judge(results)
    return dataclasses.replace(launch, expect=results)


def compare(launch, results):
    for name, wanted in launch.expect.items():
        code = getattr(launch.arguments[name], "typecode", "B")
        got = array.array(code, results[name])
        if isinstance(wanted, EitherZero):
            got, wanted = (array.array(code, (x + 0.0 for x in values)) for values in (got, array.array(code, wanted)))
        if callable(wanted):
            if not wanted(got):
                raise Failure(f"{name} is wrong; it starts {list(got[:8])}")
        elif bytes(got) != bytes(wanted):
            raise Failure(describe_difference(name, got, array.array(code, bytes(wanted))))


def describe_difference(name, got, wanted):
    if len(got) != len(wanted):
        return f"{name} has {len(got)} elements, wanted {len(wanted)}"
    wrong = [at for at in range(len(got)) if bytes(got[at : at + 1]) != bytes(wanted[at : at + 1])]

    def show(values):
        return f"{values[wrong[0]]!r} (0x{bytes(values[wrong[0] : wrong[0] + 1])[::-1].hex()})"

    return f"{name}[{wrong[0]}] is {show(got)}, wanted {show(wanted)}; {len(wrong)} of {len(got)} differ"
