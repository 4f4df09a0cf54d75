"""The fixed kernels. Each module here has its kernels in the .k file of the same name."""
from kernels import arithmetic, atomics, control, forms, memory, warps

MODULES = (arithmetic, memory, control, atomics, forms, warps)


def cases(_seed, _count):
    return [(f"{module.__name__.split('.')[1]}-{case.__name__}", case) for module in MODULES for case in module.CASES]
