"""Random kernels whose result depends on the order of their atomics, and a judge that takes any legal order.

Each thread logs the values that it gets. The judge replays the threads from the log, which gives their outputs and the
address and operands of each access, and then asks for one interleaving of all those accesses.
"""

import array
import functools
from random import Random

from generated.schedules.interleaving import Illegal, require_legal
from generated.schedules.private import WORDS
from generated.schedules.program import Thread, run_block
from generated.schedules.writer import Writer
from generated.schedules.zones import STEPS
from harness.launch import Launch, describe_difference
from harness.reference import u32, u64


def cells(writer, is_shared):
    """Each cell's memory, offset, size and first value."""
    for zone in writer.zones:
        for memory, offset in zone.homes if zone.is_shared == is_shared else ():
            size = zone.type.width // 8
            yield from ((memory.name, at, size, zone.start) for at in range(offset, offset + zone.size, size))


def inputs(writer):
    random = Random(writer.threads)
    buffers = {
        memory.name: bytearray(random.randbytes(memory.size)) for memory in writer.memories if memory.kind != "shared"
    }
    for name, at, size, start in cells(writer, False):
        buffers[name][at : at + size] = start.to_bytes(size, "little")
    out = u32(random.getrandbits(32) for _ in range(WORDS * writer.threads))
    return dict(out=out, log=u64(STEPS * writer.threads), **buffers)


def replay(writer, out, log):
    """Returns all threads, with their accesses in one list."""
    threads, accesses = [], []
    for block in range(writer.threads // writer.size):
        tile = {}
        for t in range(writer.size):
            id = len(threads)
            mine = list(out[WORDS * id : WORDS * (id + 1)])
            variables = dict(t=t, u=block, id=id, s=id, a=mine[0], b=mine[1], seen=0)
            for zone in writer.zones:
                for name, (memory, offset) in zip(zone.pointers(), zone.homes):
                    variables[name] = memory.name + f" of block {block}" * zone.is_shared, offset
            threads.append(Thread(variables, log, writer.threads, accesses))
            writer.private.start(threads[-1], mine, tile)
        run_block(writer.body, threads[-writer.size :])
    return threads, accesses


def judge(writer, results):
    """Raises a Failure unless some schedule gives these final bytes of each buffer."""
    wanted, log = inputs(writer), array.array("Q", results["log"])
    threads, accesses = replay(writer, wanted["out"], log)
    wanted["out"] = u32(word for thread in threads for word in thread.variables["mine"])
    for at in (at for thread in threads for at in thread.logged):
        wanted["log"][at] = log[at]
    start, end = {}, {}
    for name, at, size, first in cells(writer, False):
        wanted[name][at : at + size] = last = results[name][at : at + size]
        start[name, at], end[name, at] = first, int.from_bytes(last, "little")
    for block in range(writer.threads // writer.size):
        start.update({(f"{name} of block {block}", at): first for name, at, _, first in cells(writer, True)})
    for name, buffer in wanted.items():
        if bytes(buffer) != results[name]:
            code = getattr(buffer, "typecode", "B")
            raise Illegal(describe_difference(name, array.array(code, results[name]), array.array(code, buffer)))
    require_legal(accesses, start, end)


def launch_of(writer, mode):
    arguments = inputs(writer)
    return Launch(
        writer.source(),
        "run",
        writer.grid,
        writer.block,
        arguments,
        dict.fromkeys(arguments),
        shared=4 * writer.size * writer.private.is_dynamic,
        flags=(f"-atomics={mode}",),
        needs=("kc", "long-loops"),
        judge=functools.partial(judge, writer),
    )


def launches(seed, mode):
    yield launch_of(Writer(seed), mode)


def cases(first, count):
    return [
        (f"{mode}-{seed}", functools.partial(launches, seed, mode))
        for mode in ("reproducible", "deterministic")
        for seed in range(first, first + (count or 4))
    ]
