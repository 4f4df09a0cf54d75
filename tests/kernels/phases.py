"""Global atomics that need an order, with blocks side by side."""

import itertools
import math
import pathlib
from random import Random

from harness.launch import DETERMINISTIC, REPRODUCIBLE, Launch
from harness.reference import FLOAT, f32, u32, u64

FILE = pathlib.Path(__file__).with_suffix(".k")
WORD, WIDE = 2**32, 2**64
UPDATES = {
    "add": (u32, lambda old, term: (old + term) % WORD),
    "subtract": (u32, lambda old, term: (old - term) % WORD),
    "exchange": (u32, lambda old, term: term),
    "increment": (u32, lambda old, term: 0 if old >= term % 7 else old + 1),
    "wide_add": (u64, lambda old, term: (old + term) % WIDE),
    "wide_maximum": (u64, max),
    "swap": (u32, lambda old, term: term // 3 % 3 if old == term % 3 else old),
    "float_add": (f32, lambda old, term: FLOAT.value(FLOAT.exact_sum([FLOAT.bits(old), FLOAT.bits(term)]))),
}


def launch(kernel, grid, block, arguments, expect, flags=REPRODUCIBLE, **options):
    return Launch(FILE, kernel, grid, block, arguments, expect, flags=flags, needs=("kc",), **options)


def in_thread_order(name, grid, block, keys, flags):
    cells, update = UPDATES[name]
    random = Random(name)
    terms = cells(random.uniform(-9, 9) if cells is f32 else random.getrandbits(64 if cells is u64 else 32) for _ in keys)
    final, olds = [0] * (max(keys) + 1), []
    for key, term in zip(keys, terms):
        olds.append(final[key])
        final[key] = update(final[key], term)
    arguments = dict(keys=u32(keys), terms=terms, cells=cells(len(final)), olds=cells(len(keys)))
    return launch(f"once_{name}", grid, block, arguments, dict(cells=cells(final), olds=cells(olds)), flags)


def one_access_each():
    """The deterministic mode specifies the order of the threads. Some cells have runs of many tiles."""
    random = Random(1)
    for name in UPDATES:
        keys = [random.choice((5, 5, 5, 6, random.randrange(70000))) for _ in range(2 * 3 * 2 * 35 * 5)]
        yield in_thread_order(name, (2, 3, 2), (35, 5), keys, DETERMINISTIC)


def many_threads():
    """More tiles than one block sums, more summaries than it serves at once, and more blocks than one wave has."""
    random = Random(2)
    keys = [random.choice((9, 9, 9, random.randrange(300))) for _ in range(150 * 256)]
    yield in_thread_order("add", 150, 256, keys, DETERMINISTIC)
    yield in_thread_order("exchange", (130, 130), 1, keys[:16900], (*DETERMINISTIC, "-max-groups=50"))


def wrapping_counters():
    for start, bound in ((0, 149), (3, 6), (20, 6), (WORD - 70, WORD - 1), (WORD - 70, WORD - 9), (4, 0)):
        values = list(itertools.accumulate(range(150), lambda old, _, bound=bound: 0 if old >= bound else old + 1, initial=start))
        arguments = dict(bound=bound, counter=u32([start]), olds=u32(150))
        yield launch("wrapping_counter", 3, 50, arguments, dict(counter=u32(values[-1:]), olds=u32(values[:-1])), DETERMINISTIC)


def two_counters():
    for grid, block in ((9, 77), (16500, 1)):
        rounds = Random(3).choices((0, 0, 1, 3), k=grid * block)
        owners = [thread for thread, count in enumerate(rounds) for _ in range(count)]
        found = {}

        def are_all_there(got, found=found, owners=owners):
            found["owners"] = got
            return sorted(got) == owners

        def leave_no_gap(got, found=found):
            pieces = sorted(zip(got, found["owners"]))
            return [start for start, _ in pieces] == list(itertools.accumulate((o + 1 << 24 for _, o in pieces[:-1]), initial=7))

        arguments = dict(rounds=u32(rounds), bytes=u64([7]), count=u32(1), starts=u64(len(owners)), owners=u32(len(owners)))
        total = u64([7 + sum(owner + 1 << 24 for owner in owners)])
        yield launch("two_counters", grid, block, arguments, dict(owners=are_all_there, starts=leave_no_gap, count=u32([len(owners)]), bytes=total))


def waits():
    totals = u32(sum(range(first, 30, 3)) for first in range(3))
    yield launch("locked", 2, 15, dict(locks=u32(3), totals=u32(3)), dict(locks=u32(3), totals=totals))
    arguments = dict(arrived=u32(1), go=u32(1), parts=u32(40 * 33), seen=u32(40 * 33))
    yield launch("grid_barrier", 40, 33, arguments, dict(seen=u32(3 * i for i in reversed(range(40 * 33)))))


def retries():
    keys = Random(4).choices(range(40), k=300)
    found = {}

    def hold_all(links):
        lists = [list(itertools.takewhile(bool, itertools.accumulate(keys, lambda item, _: links[item - 1], initial=head))) for head in found["heads"]]
        return list(map(sorted, lists)) == [[i + 1 for i, own in enumerate(keys) if own == key] for key in range(40)]

    arguments = dict(keys=u32(keys), heads=u32(40), links=u32(300))
    yield launch("pushed_on_lists", 3, 100, arguments, dict(heads=lambda got: found.setdefault("heads", got), links=hold_all))


def narrow_stores():
    words = [sum((3 * i + j) % 256 << 8 * j for j in range(3)) + (3 << 24) for i in range(100)]
    yield launch("bytes_beside_atomics", 3, 100, dict(words=u32(100)), dict(words=u32(words)))


def kept_by_thread():
    inputs = Random(5).choices(range(1 << 20), k=150)
    results = [x + sum((x + i) % 256 for i in range(x % 4)) + (x + 128) % 256 - 128 + x + x // 2 % 2 for x in inputs]
    left, right = (u32(result * (x % 2 == side) % WORD for x, result in zip(inputs, results)) for side in (1, 0))
    arguments = {"in": u32(inputs), "left": u32(150), "right": u32(150), "count": u32(2)}
    counts = u32(sum(x % 4 for x in inputs if x % 2 == side) for side in (0, 1))
    yield launch("kept_by_thread", 3, 50, arguments, dict(left=left, right=right, count=counts))


def kept_by_block():
    blocks, threads = 5, 70
    inputs = Random(6).choices(range(1 << 20), k=blocks * threads)
    for size, flags in ((3, ()), (102, ("-max-groups=2",))):
        out = []
        for block in range(blocks):
            values, rounds = inputs[block * threads :][:threads], block % 3 + 1
            for _ in range(rounds):
                values = [values[(t + 1) % threads] + (block + size - 1 - t % size) % 256 for t in range(threads)]
            out += [(values[t] + rounds * (threads + 2 * (t < 35))) * (t < 40) for t in range(threads)]
        count = sum(math.ceil((threads - round) / 3) for block in range(blocks) for round in range(block % 3 + 1))
        arguments = {"in": u32(inputs), "out": u32(len(out)), "count": u32(1), "bytes": size}
        yield launch("kept_by_block", blocks, threads, arguments, dict(out=u32(out), count=u32([count])), REPRODUCIBLE + flags, shared=size)


def late_links():
    for flags in REPRODUCIBLE, DETERMINISTIC:
        arguments = dict(last=u32(1), next=u32(7), out=u32(6))
        yield launch("late_links", 6, 2, arguments, dict(last=u32([4]), out=u32([100, 200, 300, 401, 500, 600])), flags)


def many_live_values():
    inputs = Random(7).choices(range(WORD), k=120)
    sums = [sum(inputs[t + i] * inputs[t + i + 1] * 3 ** (17 - i) for i in range(18)) % WIDE for t in range(100)]
    arguments = {"in": u32(inputs), "out": u32(100), "count": u32(100)}
    yield launch("many_live_values", 2, 50, arguments, dict(out=u32((x ^ x >> 32) % WORD for x in sums)))


def many_stops():
    inputs, out = Random(8).choices(range(WORD), k=60), []
    for t in range(40):
        total = 0
        for step in range(36):
            old = step - 1 if 0 < step < 18 else 0
            total = (total * 3 + inputs[t + step % 18] * inputs[t + step % 18 + 1] + old) % WIDE
        out.append((total ^ total >> 32) % WORD)
    yield launch("many_stops", 2, 20, {"in": u32(inputs), "out": u32(40), "count": u32(40)}, dict(out=u32(out)))


def kept_addresses():
    inputs, left, right = Random(9).choices(range(1000), k=128), u32(384), u32(384)
    for t, x in enumerate(inputs):
        (right if x // 3 % 3 in (1, x % 3) else left)[3 * t] = 1
        (left if inputs[t ^ 1] & 4 else right)[3 * t + 1] = 2
        (left if x & 8 else right)[3 * t + 2] = 3
    arguments = {"in": u32(inputs), "left": u32(384), "right": u32(384), "count": u32(2)}
    yield launch("kept_addresses", 2, 64, arguments, dict(left=left, right=right))


def fields_apart():
    keys, cells = Random(10).choices(range(7), k=300), []
    for key in range(7):
        own = [t for t in range(300) if keys[t] == key]
        cells += [key + 1, own[-1] * (key + 1), len(own) % 10, len(own), FLOAT.bits(len(own) * (key + 1) / 4)]
    arguments = dict(keys=u32(keys), cells=u32(x * (i % 5 == 0) for i, x in enumerate(cells)), slots=u32(300))
    slots = u32(keys[:t].count(key) for t, key in enumerate(keys))
    yield launch("fields_apart", 3, 100, arguments, dict(cells=u32(cells), slots=slots))


def cleared_bins():
    keys = Random(11).choices(range(1000), k=700)
    counts = [sum(key % 8 == cell for key in keys) for cell in range(8)]
    bins = u32(count for block in (1, 2, 3) for count in [block * count for count in counts[:7]] + [77])
    arguments = dict(keys=u32(keys), n=700, bins=u32([9] * 24), wide_bins=u64([9] * 24))
    yield launch("cleared_bins", 3, 50, arguments, dict(bins=bins, wide_bins=u64([count * 0xC0000000 for count in counts] * 3)))


def slots_by_warp():
    keys = Random(12).choices(range(1000), k=300)
    kept = u32(i for i, key in enumerate(keys) if key % 3 == 0)
    yield launch("slots_by_warp", 3, 100, dict(keys=u32(keys), count=u32(1), slots=u32(len(kept))), dict(slots=kept))


CASES = (
    one_access_each,
    many_threads,
    wrapping_counters,
    two_counters,
    waits,
    retries,
    late_links,
    narrow_stores,
    kept_by_thread,
    kept_by_block,
    many_live_values,
    many_stops,
    kept_addresses,
    fields_apart,
    cleared_bins,
    slots_by_warp,
)
