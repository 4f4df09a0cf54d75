"""Layouts and pointers. The byte offsets below are worked out from CUDA's alignment rules."""

import pathlib
import struct
from random import Random

from harness.launch import Launch
from harness.reference import i16, i32, i64, signed, u8, u16, u32, u64

FILE = pathlib.Path(__file__).with_suffix(".k")
SAMPLE = struct.Struct("<b7x q HH3Bx 2f i 3Bx 8x 4i ?15x")
FIELDS = "tag stamp low high mark0 mark1 mark2 x y shade red green blue c0 c1 c2 c3 seen".split()


def neighbours():
    random = Random(1)
    old_bytes, old_halves = u8(random.randbytes(101)), i16(random.getrandbits(16) for _ in range(101))
    new_bytes, new_halves, flags = old_bytes[:], old_halves[:], u8([1] * 101)
    for t in filter(lambda t: t % 5, range(99)):
        staged = signed(old_halves[98 - t] - 30000, 16)
        new_bytes[t], new_halves[t], flags[t] = (old_bytes[t] + 3 * old_bytes[98 - t]) % 256, staged >> 2, staged < 0
    yield Launch(
        FILE,
        "neighbours",
        1,
        99,
        dict(bytes=old_bytes, halves=old_halves, flags=u8([1] * 101)),
        dict(bytes=new_bytes, halves=new_halves, flags=flags),
    )


def layout():
    def sample(k):
        return dict(
            zip(
                FIELDS,
                (
                    k,
                    k << 40,
                    100 + k,
                    200 + k,
                    k,
                    k + 1,
                    k + 2,
                    k / 2,
                    k / 4,
                    70000,
                    3 * k,
                    7,
                    5 * k,
                    -k,
                    k,
                    2 * k,
                    9,
                    k == 40,
                ),
            )
        )

    def changed(t, old, model):
        return {
            **old,
            "tag": t - 3,
            "stamp": old["stamp"] - model["stamp"],
            "high": model["low"] + 1000,
            f"mark{t % 3}": model[f"mark{(t + 1) % 3}"],
            "x": old["y"],
            "y": model["x"],
            "shade": -1 if t & 1 else 70000,
            "green": old["blue"] ^ model["red"],
            "c0": old["c3"],
            "c1": model["c2"],
            "c2": old["c1"],
            "c3": t,
            "seen": True,
        }

    def pack(samples):
        return b"".join(SAMPLE.pack(*fields.values()) for fields in samples)

    arguments = dict(before=-3, model=pack([sample(40)]), after=1000, samples=pack(map(sample, range(20))), size=u32(1))
    yield Launch(
        FILE,
        "layout",
        1,
        20,
        arguments,
        dict(size=u32([SAMPLE.size]), samples=pack(changed(t, sample(t), sample(40)) for t in range(20))),
        needs=("kc",),
    )


def scalar_parameters():
    values = dict(a=-128, b=2**64 - 2, c=65535, d=-2.75, e=1, f=-(2**40), g=255, h=-2)
    yield Launch(
        FILE, "scalar_parameters", 1, 8, dict(values, results=i64(8)), dict(results=i64(dict(values, d=-11).values()))
    )


def views():
    before, after = Random(2).randbytes(16 * 50), b""
    for t in range(50):
        view = memoryview(bytearray(before[16 * t : 16 * t + 16]))
        view[t % 16] = 255
        view.cast("H")[t % 7] = (view.cast("H")[t % 7] + 0x101) % 2**16
        view.cast("Q")[t % 2] = (view.cast("Q")[t % 2] + view.cast("b")[3]) % 2**64
        view.cast("f")[t % 3] = -2.5
        view.cast("H")[7] = view[5]
        after += view
    yield Launch(FILE, "views", 1, 50, dict(cells=before), dict(cells=after), needs=("kc",))


def any_space():
    first, second, results = [], [], []
    for t in range(64):
        rows = [
            [10 * t + i for i in range(4)],
            [1000 + t * i for i in range(4)],
            [4 * t + i for i in range(4)],
            [-4 * t - i for i in range(4)],
            [2, 3, 5, 7],
        ]
        if t % 7:
            rows[t % 4][t % 3] = -5
        results.append(sum(rows[t % 5]) + 100000 * (t % 7 != 0 and t % 5 == t % 4) + 1000000 * (t % 4))
        first, second = first + rows[2], second + rows[3]
    yield Launch(
        FILE,
        "any_space",
        1,
        64,
        dict(first=i32(range(256)), second=i32(range(0, -256, -1)), results=i32(64)),
        dict(first=i32(first), second=i32(second), results=i32(results)),
    )


def rotate_roles():
    arrays = [list(range(48)), None, None]
    for round in range(7):
        arrays[(round + 1) % 3] = [3 * arrays[round % 3][(t + 1) % 48] + round for t in range(48)]
    yield Launch(
        FILE,
        "rotate_roles",
        1,
        48,
        dict(first=u32(range(48)), second=u32(48), rounds=7),
        dict(first=u32(arrays[0]), second=u32(arrays[2])),
    )


def carved_pool():
    values = u32(Random(t).getrandbits(32) for t in range(40))
    results = [
        (n << 32) + values[n] + (values[n] >> 7) % 2**16 + 200 + t % 3 for t in range(40) for n in [(t + 1) % 40]
    ]
    yield Launch(
        FILE, "carved_pool", 1, 40, dict(values=values, results=u64(40)), dict(results=u64(results)), shared=400
    )


def private_sort():
    rows = [Random(t).choices(range(2**16), k=40) for t in range(33)]
    yield Launch(FILE, "private_sort", 1, 33, dict(rows=u16(sum(rows, []))), dict(rows=u16(sum(map(sorted, rows), []))))


def linked_list():
    sums = [sum(5 + (t >> up) for up in range(t.bit_length() + 1)) for t in range(60)]
    yield Launch(
        FILE,
        "linked_list",
        1,
        60,
        dict(links=bytes(16 * 60), values=i32(range(5, 65)), sums=i32(60)),
        dict(sums=i32(sums)),
        needs=("stored-pointers",),
    )


def reads_back():
    random = Random(3)
    table, states = random.randbytes(256), random.randbytes(6 * 150)
    final, counts, sums = [], [], []
    for t in range(150):
        own, count, total = list(states[6 * t : 6 * t + 6]), t, t
        for round_ in range(4):
            for i in range(6):
                own[i] = (table[own[i - 1]] + own[i]) % 256
            count += own[round_]
            total += count
        final += own
        counts.append(count)
        sums.append(total)
    arguments = dict(rounds=4, table=u8(table), states=u8(states), counts=i32(range(150)), sums=i32(150))
    expect = dict(states=u8(final), counts=i32(counts), sums=i32(sums))
    yield Launch(FILE, "reads_back", 3, 50, arguments, expect)


def disguised_pointers():
    wanted = [value for t in range(64) for value in (100 + (t + 3) % 64, 3 * t, 100 + t, t)]
    yield Launch(FILE, "disguised_pointers", 1, 64, dict(shift=2, out=i32(256)), dict(out=i32(wanted)))


def indexed_parameters():
    digits, steps, ends, total = (200, 7, 9), (1, -2, 3, -4, 5), (-300, 400, 500), (2**40, -(2**50))
    own, squares = (9, 8, -7, 6, 5), (0, 1, 4, 9, -16)
    wanted = [
        value
        for block in range(5)
        for t in range(5)
        for value in (steps[block] + 1, ends[block % 3] + total[block & 1], own[t], digits[block % 3], squares[t])
    ]
    arguments = dict(skip=1, pair=digits, ramp=steps + ends + total, own=own + ends + total, out=i64(len(wanted)))
    yield Launch(FILE, "indexed_parameters", 5, 5, arguments, dict(out=i64(wanted)), needs=("kc",))


def sum_among_terms():
    for first, stride, step, limit in ((20, 3, 1, 6), (41, -2, 1, 9), (17, 1, 4, 21), (30, 0, 1, 3), (50, -1, 7, 27)):
        start = Random(first).randbytes(31 * 64)
        memory = bytearray(start)
        sums = memoryview(memory).cast("H")
        for t in range(31):
            for k in range(1, limit + 1, step):
                for i in (0, 1):
                    sums[33 * t + i] = (sums[33 * t + i] + memory[64 * t + first + k * stride + 2 * i] + 257) % 2**16
        arguments = dict(sums=start, terms=u8(4), first=first, stride=stride, step=step, limit=limit)
        yield Launch(FILE, "sum_among_terms", 1, 31, arguments, dict(sums=memory), needs=("kc", "stored-pointers"))


CASES = (
    neighbours,
    layout,
    scalar_parameters,
    views,
    any_space,
    rotate_roles,
    carved_pool,
    private_sort,
    linked_list,
    reads_back,
    disguised_pointers,
    indexed_parameters,
    sum_among_terms,
)
