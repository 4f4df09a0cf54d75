"""The reproducible mode: a pointer in a struct parameter is a buffer of its own, however the kernel gets at it."""

import math
import pathlib
import re
from random import Random

from harness.launch import Launch
from harness.reference import f32, u32

FILE = pathlib.Path(__file__).with_suffix(".k")
OPTIONS = dict(flags=("-atomics=reproducible",), needs=("kc",))
BLOCKS, THREADS = 3, 64
COUNT = BLOCKS * THREADS


def terms_of(seed):
    """Small whole numbers between large terms that cancel in each of four cells, which plain adds would round away."""
    return f32([2.0**28] * 4 + Random(seed).choices(range(1, 100), k=COUNT - 8) + [-(2.0**28)] * 4)


def spellings():
    terms = terms_of(1)
    arguments = {"sums.data": f32(4), "sums.stride": 1, "terms.data": terms, "terms.stride": 1, "zero": 0}
    sums = f32([math.fsum(terms[cell::4]) for cell in range(4)])
    for kernel in re.findall(r"^KERNEL\((\w+)\)", FILE.read_text(), re.MULTILINE):
        yield Launch(FILE, kernel, BLOCKS, THREADS, arguments, {"sums.data": sums}, **OPTIONS)


def arrays_of_pointers():
    sources = terms_of(2), terms_of(3)
    terms = [sources[i // 32 % 2][i] for i in range(COUNT)]
    arguments = {"job.counts": u32(3)}
    expect = {"job.counts": u32([COUNT // 3] * 3)}
    for side in (0, 1):
        view = f"job.out.views[{side}]"
        arguments |= {f"job.shape[{side}]": 2, f"job.in[{side}]": sources[side], f"{view}.data": f32(2)}
        arguments[f"{view}.stride"] = 1
        expect[f"{view}.data"] = f32([math.fsum(terms[side + 2 * cell :: 4]) for cell in (0, 1)])
    yield Launch(FILE, "functor", BLOCKS, THREADS, arguments, expect, **OPTIONS)


def queue():
    keys = Random(4).choices(range(1000), k=COUNT)
    kept = [i for i, key in enumerate(keys) if key % 3 == 0]
    arguments = {"queue.length": u32(1), "queue.items": u32(len(kept)), "queue.keys": u32(keys)}
    expect = {"queue.length": u32([len(kept)]), "queue.items": lambda items: sorted(items) == kept}
    yield Launch(FILE, "enqueue", BLOCKS, THREADS, arguments, expect, **OPTIONS)


CASES = (spellings, arrays_of_pointers, queue)
