"""Shuffles and votes."""

import pathlib
from random import Random

from harness.launch import Launch
from harness.reference import i32, u32

FILE = pathlib.Path(__file__).with_suffix(".k")
VALUES = Random(1).choices(range(100000), k=96)


def shuffles():
    def sources(t):
        def within(offset, width):
            return t + offset if 0 <= t % width + offset < width else t

        return (
            t // 32 * 32 + 5,
            t // 32 * 32 + VALUES[t] % 32,
            t // 8 * 8 + (t + 3) % 8,
            within(-3, 32),
            within(-1, 4),
            within(17, 32),
            within(2, 16),
            t ^ 21,
            t ^ 1,
            t ^ 2,
        )

    yield Launch(
        FILE,
        "shuffles",
        1,
        (12, 8),
        dict(values=i32(VALUES), results=i32(960)),
        dict(results=i32(VALUES[source] for t in range(96) for source in sources(t))),
    )


def votes():
    ballots = [
        sum((value >> 2 & 1) << lane for lane, value in enumerate(VALUES[first : first + 32])) for first in (0, 32, 64)
    ]
    results = [
        r for t in range(96) for r in (ballots[t // 32], t // 32 == 1, t // 32 != 2, sum(v & 1 for v in VALUES), 0, 1)
    ]
    yield Launch(FILE, "votes", 1, (48, 2), dict(values=i32(VALUES), results=u32(576)), dict(results=u32(results)))


def divergent_warps():
    results = []
    for index, warp in enumerate((VALUES[:32], VALUES[32:64], VALUES[64:75])):
        for _ in range(index + 1):
            leader = next((value for value in warp if value & 1), 0)
            warp = [value + (leader >> 1 if value & 1 else 1) for value in warp]
        results += warp
    yield Launch(FILE, "divergent_warps", 1, 75, dict(values=i32(VALUES), results=i32(75)), dict(results=i32(results)))


def exchange_through_shared():
    sums = [sum(VALUES[t // 32 * 32 :][:32]) for t in range(96)]
    yield Launch(FILE, "exchange_through_shared", 1, 96, dict(values=i32(VALUES)), dict(values=i32(sums)))


def vote_after_returns():
    ballots = u32((0, 0xFEFEFEFE, *[0xFCFCFCFC] * 6) * 8)
    arguments = dict(rounds=2, ballots=u32(64))
    yield Launch(FILE, "vote_after_returns", 1, 64, arguments, dict(ballots=ballots), needs=("kc",))


CASES = (vote_after_returns, shuffles, votes, divergent_warps, exchange_through_shared)
