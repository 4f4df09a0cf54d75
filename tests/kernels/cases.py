"""The fixed kernels, by topic."""

from kernels import (
    addresses,
    arithmetic,
    atomics,
    benchmarks,
    control,
    fields,
    floats,
    forms,
    groups,
    idioms,
    intrinsics,
    look_alikes,
    memory,
    peers,
    phases,
    tangles,
    waits,
    warps,
)

MODULES = (
    arithmetic,
    look_alikes,
    addresses,
    memory,
    control,
    atomics,
    floats,
    forms,
    idioms,
    phases,
    fields,
    peers,
    tangles,
    warps,
    groups,
    waits,
    intrinsics,
    benchmarks,
)


def cases(_seed, _count):
    return [(f"{module.__name__.split('.')[1]}-{case.__name__}", case) for module in MODULES for case in module.CASES]
