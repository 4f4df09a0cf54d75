"""The judge of the `schedules` suite refuses wrong results, and takes right ones whatever their order."""

# RUN: %python %s %kc

import dataclasses
import itertools
import pathlib
import sys
from random import Random

from generated.schedules.cases import launch_of
from generated.schedules.interleaving import Access, Illegal, Merge, require_legal
from generated.schedules.writer import Writer
from harness.cases import case, finish
from harness.launch import settled

BARRIER = {}


def load(**cells):
    return dict(reads=cells)


def store(**cells):
    return dict(writes=cells)


def update(cell, old, new):
    return dict(reads={cell: old}, writes={cell: new})


def maximum(cell, term):
    return dict(merge=Merge(cell, term, lambda old: max(old, term), lambda x: x >= term, lambda x: x == term))


def refuses(function, *arguments):
    try:
        function(*arguments)
    except Illegal:
        return True
    return False


def is_legal(threads, end):
    """All cells begin as 0, and the threads are one block with at most one barrier."""
    barrier = Access("the barrier", [])
    accesses = [barrier]
    for thread in threads:
        last = []
        for step in thread:
            if step is BARRIER:
                barrier.after, last = barrier.after + last, [barrier]
            else:
                last = [Access(str(step), last, **step)]
                accesses += last
    return not refuses(require_legal, accesses, dict.fromkeys(end, 0), end)


# Each has a wrong history and the nearest right one: the threads, and the cells at the end.
HISTORIES = {
    "a lost update": (
        ([[update("x", 0, 1)], [update("x", 1, 3)]], dict(x=1)),
        ([[update("x", 0, 1)], [update("x", 1, 3)]], dict(x=3)),
    ),
    "a lost update with an unused result": (
        ([[maximum("x", 5)], [update("x", 0, 3)]], dict(x=3)),
        ([[maximum("x", 5)], [update("x", 0, 3)]], dict(x=5)),
    ),
    "a duplicated ticket": (
        ([[update("x", 0, 1)], [update("x", 0, 2)]], dict(x=2)),
        ([[update("x", 2, 3)], [update("x", 0, 2)]], dict(x=3)),
    ),
    "a skipped ticket": (
        ([[update("x", 0, 1)], [update("x", 2, 3)]], dict(x=3)),
        ([[update("x", 0, 1)], [update("x", 1, 2)]], dict(x=2)),
    ),
    "a stale read after a barrier": (
        ([[store(x=1), BARRIER], [BARRIER, load(x=0)]], dict(x=1)),
        ([[store(x=1), BARRIER], [load(x=0), BARRIER]], dict(x=1)),
    ),
    "a cycle of tickets": (
        ([[update("x", 1, 2), update("y", 0, 1)], [update("y", 1, 2), update("x", 0, 1)]], dict(x=2, y=2)),
        ([[update("x", 0, 1), update("y", 1, 2)], [update("y", 0, 1), update("x", 1, 2)]], dict(x=2, y=2)),
    ),
    "a cycle of stores": (
        ([[store(x=1), store(y=2)], [store(y=1), store(x=2)]], dict(x=1, y=1)),
        ([[store(x=1), store(y=2)], [store(y=1), store(x=2)]], dict(x=2, y=2)),
    ),
    "a torn store": (
        ([[store(x=1, y=1)], [store(x=2, y=2)]], dict(x=1, y=2)),
        ([[store(x=1, y=1)], [store(x=2, y=2)]], dict(x=1, y=1)),
    ),
}
for name, (wrong, right) in HISTORIES.items():
    with case(name):
        assert not is_legal(*wrong)
        assert is_legal(*right)


def history(random, turns, names, repeats_terms):
    """The threads take these turns. Cell `m` holds a maximum, and the others are stored and exchanged."""
    threads, memory = [[] for _ in range(max(turns) + 1)], dict.fromkeys([*names, "m"], 0)
    for serial, turn in enumerate(turns, 1):
        cell, term = random.choice(names), serial + random.randrange(4)
        term = term if repeats_terms else term * len(turns) + serial
        steps = [load(**{cell: memory[cell]}), store(**{cell: serial}), update(cell, memory[cell], serial)]
        step = random.choice([*steps, *steps, maximum("m", term), load(m=memory["m"])])
        threads[turn].append(step)
        memory = after(step, memory)
    return threads, memory


def after(step, memory):
    merged = {merge.cell: merge.apply(memory[merge.cell])} if (merge := step.get("merge")) else {}
    return memory | step.get("writes", {}) | merged


def some_order_works(threads, memory, end):
    return (memory == end and not any(threads)) or any(
        some_order_works([*threads[:at], thread[1:], *threads[at + 1 :]], after(thread[0], memory), end)
        for at, thread in enumerate(threads)
        if thread and thread[0].get("reads", {}).items() <= memory.items()
    )


with case("the verdict is that of trying every order"):
    random, verdicts = Random(1), []
    for _ in range(1500):
        threads, end = history(random, random.choices(range(3), k=8), "xy", True)
        for thread in random.sample(threads, min(2, len(threads))):
            random.shuffle(thread)
        verdicts.append(some_order_works(threads, dict.fromkeys(end, 0), end))
        assert is_legal(threads, end) == verdicts[-1], (threads, end)
    assert 300 < sum(verdicts) < 1200

for cells, is_in_rounds in itertools.product((1, 4, 40), (False, True)):
    with case(f"200 threads on {cells} cells, {'in rounds' if is_in_rounds else 'at random'}"):
        random, turns = Random(cells), [*range(200)] * 6
        turns = turns if is_in_rounds else random.sample(turns, len(turns))
        assert is_legal(*history(random, turns, [f"x{index}" for index in range(cells)], False))

# These spoil a kernel's source, but not the program that the judge replays.
FAULTS = {
    "an add in two steps": "#define atomicAdd(p, x) ({ auto o = atomicAdd(p, 0); atomicExch(p, o + (x)); o; })",
    "an add of another term": "#define atomicAdd(p, x) atomicAdd(p, (x) + (id == 1))",
    "a lost variable": "#define atomicAdd(p, x) (a = 0, atomicAdd(p, x))",
}
KC = pathlib.Path(sys.argv[1]).resolve()
writer = next(
    w
    for w in map(Writer, itertools.count())
    if not w.features and w.size > 1 and "at = 0; auto p = z0 + at; unsigned old = atomicAdd" in w.source()
)
launch = launch_of(writer, "deterministic")
with case("a kernel as it was drawn"):
    assert not refuses(settled, launch, KC)
for name, macro in FAULTS.items():
    with case(name):
        assert refuses(settled, dataclasses.replace(launch, source=f"{macro}\n{launch.source}"), KC)
finish()
