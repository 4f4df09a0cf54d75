"""Locks and flags within a block, and warp-synchronous code beside them."""

import pathlib
from dataclasses import replace
from itertools import accumulate, chain
from random import Random

from harness.launch import REPRODUCIBLE, Launch
from harness.reference import i32, u32

FILE = pathlib.Path(__file__).with_suffix(".k")
VALUES = Random(2).choices(range(1, 1000), k=256)
LOCKS = """by_cas by_exchange by_bit by_owner by_wide_word after_a_look by_ticket by_semaphore by_update with_time_limit
by_two_locks last_thread_first by_fenced_load with_watchdog by_add by_clamped_update by_wide_word_with_limit""".split()


def launch(kernel, grid, block, arguments, needs=(), **expect):
    # The deterministic mode keeps a block in lock step, in which these cannot finish.
    return Launch(FILE, kernel, grid, block, arguments, expect, flags=("-atomics=auto",), needs=("long-loops", *needs))


def locks():
    for kernel in LOCKS:
        yield launch(kernel, 2, (10, 7), dict(total=i32(2)), total=i32([70 * 71 // 2] * 2))


def locks_in_global_memory():
    yield launch("global_lock", 3, 40, dict(word=i32(1), total=i32(1)), total=i32([120]), word=i32(1))
    yield launch("hand_over_hand", 1, 40, dict(locks=i32(4), visits=i32(3), count=3), visits=i32([40, 80, 120]))
    yield launch("lock_for_each_block", 2, 40, dict(locks=i32(2), totals=i32(2)), totals=i32([40, 40]))
    sums = [0] * 4
    for t in range(48):
        for key in VALUES[t::48]:
            if key % 5 and key % 41 == 0:
                break
            sums[key % 4] += key if key % 5 else 0
    yield launch("buckets", 1, 48, dict(keys=i32(VALUES), count=256, locks=i32(4), sums=i32(4)), sums=i32(sums))


def any_free():
    yield launch("any_free", 1, 70, dict(uses=i32(3)), uses=lambda uses: sum(uses) == 70)


def takes_turns():
    """From sm_70 the hardware picks who gets the lock, and need not be fair."""
    for in_place in (0, 1):
        yield launch("takes_turns", 1, 48, dict(in_place=in_place, taken=i32(1)), ["lock-step"], taken=i32([24]))


def among_barriers():
    seen, alive, total, running = [0] * 70, 70, 0, 0
    for round_ in range(4):
        running += total + len(range(0, alive, 3))
        seen[:alive] = [running] * alive
        alive = 70 - 7 * round_
        total += alive * (round_ + 1)
    yield launch("among_barriers", 1, 70, dict(rounds=4, seen=i32(70)), seen=i32(seen))


def among_warp_operations():
    sums = i32(sum(range(t // 32 * 32, t // 32 * 32 + 32)) for t in range(64))
    yield launch("before_shuffles", 1, 64, dict(word=i32(1), total=i32(1), sums=i32(64)), total=i32([42 * 5]), sums=sums)
    cells = i32(2 * sum(range(lane, 64, 16)) for lane in range(16))
    yield launch("half_warps", 2, 64, dict(word=i32(1), cells=i32(16)), cells=cells)


def flags():
    yield launch("chain", 1, 70, dict(sums=i32(70)), sums=i32(sum(range(t + 1, 71)) for t in range(70)))
    for setter in (0, 69):
        yield launch("flag_set_later", 1, 70, dict(setter=setter, out=i32(70)), out=i32([7] * 70))
    hashed = sum(i * i * 31 ** (19 - i) for i in range(20)) % 2**32
    for producer, consumer in ((1, 0), (40, 3), (3, 40)):
        arguments = dict(producer=producer, consumer=consumer, count=20, out=u32(1))
        yield launch("through_a_queue", 1, 64, arguments, out=u32([hashed]))
    yield launch("drains", 1, 64, dict(count=20, out=i32(1)), out=i32([sum(i * i for i in range(20))]))
    values = list(range(90))
    for _ in range(5):
        values = [value + values[(t + 37) % 90] for t, value in enumerate(values)]
    yield launch("home_made_barrier", 1, 90, dict(rounds=5, out=i32(90)), out=i32(values))


def lock_step():
    scans = i32([*accumulate(VALUES[:32]), *accumulate(VALUES[32:64])])
    yield launch("scan_in_global_memory", 1, (16, 4), dict(cells=i32(VALUES[:64])), cells=scans)
    arguments = dict(cells=i32(VALUES[:32]), total=i32([5]))
    yield launch("scan_then_retry", 1, 32, arguments, cells=scans[:32], total=i32([5 + scans[31]]))
    arguments = dict(values=i32(VALUES), word=i32(1), total=i32(1))
    yield launch("sum_then_lock", 4, 64, arguments, total=i32([sum(VALUES)]))


def lock_step_after_waits():
    """From sm_70, NVIDIA's GPUs let the other lanes go on, so these are not for them."""
    cells = VALUES[:32]
    for _ in range(3 * 2 * 2):
        cells = [value % 2**32 for value in accumulate(cells)]
    arguments = dict(rounds=2, word=i32(1), cells=u32(VALUES[:32]))
    yield launch("scans_under_a_lock", 3, 64, arguments, ["lock-step"], cells=u32(cells))
    sums = [sum(VALUES[t // 32 * 32 + 32 : 128]) + sum(VALUES[t // 32 * 32 : t + 1]) for t in range(128)]
    yield launch("sums_in_turn", 1, 128, dict(values=i32(VALUES), sums=i32(128)), ["lock-step"], sums=i32(sums))
    arguments = dict(rounds=3, word=i32(1), next=i32(1), slots=i32(3 * 64 * 3))
    yield launch("old_shuffle_after_lock", 3, 64, arguments, ["lock-step"], slots=i32([1] * 576))
    arguments = dict(table=i32(66), cells=i32(VALUES[:32]))
    yield launch("scans_after_atomics", 1, 32, arguments, ["lock-step"], cells=i32(accumulate(accumulate(VALUES[:32]))))
    arguments = dict(rounds=3, locks=i32(32), votes=i32(96))
    yield launch("vote_after_locks", 1, 96, arguments, ["lock-step"], votes=i32([96] * 96))
    yield launch("broadcast_after_search", 1, 32, dict(length=100, out=i32(32)), ["lock-step"], out=i32([100] * 32))


def reproducibly():
    """The reproducible mode keeps a block in lock step within each round. The clamped update would take minutes on the CPU."""
    for each in chain(locks(), locks_in_global_memory(), any_free(), takes_turns(), among_barriers(), among_warp_operations(), flags()):
        if each.kernel != "by_clamped_update":
            yield replace(each, flags=REPRODUCIBLE, needs=("kc", "long-loops"))


CASES = (
    locks,
    locks_in_global_memory,
    any_free,
    takes_turns,
    among_barriers,
    among_warp_operations,
    flags,
    lock_step,
    lock_step_after_waits,
    reproducibly,
)
