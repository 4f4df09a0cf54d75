"""Compiles all that a run will launch, in parallel and to the end, so that no compiler runs beside a timing."""

import concurrent.futures
import os
import pathlib
import re
import typing

from harness import stubs
from harness.launch import Failure, run

HERE = pathlib.Path(__file__).resolve().parent


class Variant(typing.NamedTuple):
    """A target and a mode of -atomics. With the mode `nvcc`, that compiler builds for the target."""

    target: str
    mode: str = "auto"
    dispatches: int = 1

    @property
    def api(self):
        return stubs.CPU if self.target == "cpu" else stubs.CUDA if self.target.startswith("sm_") else stubs.VULKAN


def key(file, kernel, variant):
    """kc builds each kernel by itself, so that one which fails takes no other along."""
    return file, None if variant.mode == "nvcc" else kernel, variant.target, variant.mode


class Builds:
    """`launches` are pairs of a Work and a Variant. support.k is built like the first variant of each API."""

    def __init__(self, kc, folder, launches):
        self.builder, self.support = stubs.Builder(kc, folder), {}
        for _, variant in launches:
            self.support.setdefault(variant.api, Variant(variant.target, "nvcc" if variant.mode == "nvcc" else "auto"))
        keys = [key("support", None, variant) for variant in self.support.values()]
        keys += [key(work.file, work.kernel, variant) for work, variant in launches]
        keys = sorted(set(keys), key=lambda key: key[3] != "nvcc")  # The slowest go first.
        with concurrent.futures.ThreadPoolExecutor(os.cpu_count()) as pool:
            runtime = pool.submit(self.builder.link_runtime)
            self.paths = dict(zip(keys, pool.map(self.attempt, keys)))
        self.runtime = runtime.result()

    def attempt(self, key):
        try:
            return self.build(*key)
        except Failure as failure:
            return failure

    def build(self, file, kernel, target, mode):
        source = HERE / "support.k" if file == "support" else HERE / "kernels" / f"{file}.k"
        name = re.sub(r"\W", "_", f"{kernel or file}_{target}_{mode}")
        if mode == "nvcc":
            cubin = self.builder.folder / f"{name}.cubin"
            run(["nvcc", "-O3", f"-arch={target}", "-cubin", "-x", "cu", source, "-o", cubin])
            return cubin
        # The CPU only rehearses, and would take longer to compile vectors than to run without them.
        only = [f"-kernel={kernel}"] * bool(kernel) + ["-simd=none"] * (target == "cpu")
        return self.builder.stub(name, source, target, f"-atomics={mode}", *only)

    def path(self, file, kernel, variant):
        path = self.paths[key(file, kernel, variant)]
        if isinstance(path, Failure):
            raise path
        return path
