"""The deterministic mode: the rules that pick a form, and the order that the ordered form promises."""

import functools
import pathlib
import re
from random import Random

from harness.launch import DETERMINISTIC, Launch
from harness.reference import FLOAT, f32, u8, u32

FILE = pathlib.Path(__file__).with_suffix(".k")
OPTIONS = dict(flags=DETERMINISTIC, needs=("kc",))


def choice_of_form():
    random = Random(1)
    terms = f32([2.0**30] + [random.uniform(1, 30) for _ in range(68)] + [-(2.0**30), 0.125])
    bits = list(map(FLOAT.bits, terms))
    sums = dict(exact=FLOAT.exact_sum(bits), ordered=functools.reduce(lambda *pair: FLOAT.exact_sum(pair), bits))
    assert sums["exact"] != sums["ordered"]
    for kernel, form in re.findall(r"^KERNEL\(((exact|ordered)\w+)\)", FILE.read_text(), re.MULTILINE):
        yield Launch(
            FILE,
            kernel,
            1,
            len(terms),
            dict(terms=terms, zero=0, result=f32(1)),
            dict(result=f32([FLOAT.value(sums[form])])),
            shared=8 * ("extern" in kernel),
            **OPTIONS,
        )


def order_of_evaluation():
    threads = 40
    results = [(draw * threads + t) * 1000 + (draw + 1) * threads + t for t in range(threads) for draw in (0, 2)]
    slots = [i - threads if i // threads in (5, 7) else 0 for i in range(8 * threads)]
    yield Launch(
        FILE,
        "order_of_evaluation",
        1,
        threads,
        dict(counter=u32(1), results=u32(2 * threads), slots=u32(8 * threads)),
        dict(results=u32(results), slots=u32(slots)),
        **OPTIONS,
    )


def append():
    counts = Random(2).choices((0, 0, 1, 1, 3), k=9001)
    counts[1000:1400] = [0] * 400
    items = [0] * 5 + [i for i, count in enumerate(counts) for _ in range(count)]
    for threads, flags in ((128, ()), (33, ("-max-groups=50",))):
        yield Launch(
            FILE,
            "append",
            len(counts) // threads + 2,
            threads,
            dict(counts=u8(counts), n=len(counts), length=u32([5]), list=u32(len(items))),
            dict(length=u32([len(items)]), list=u32(items)),
            flags=DETERMINISTIC + flags,
            needs=("kc",),
        )


CASES = (choice_of_form, order_of_evaluation, append)
