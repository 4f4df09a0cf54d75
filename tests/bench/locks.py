"""Counts the shared atomics of sm_30 code. Before sm_50 each is a lock loop, and a warp goes round it once for each of
its lanes that share the busiest address. No such card is needed: the PTX is given counters, and runs on a newer one."""

import array
import functools
import re

from bench import builds, device, works
from harness import stubs
from harness.launch import run

TARGET, KERNELS = "sm_30", ("histogram_u32", "histogram_u64", "histogram_f32")
ITEMS = 2**26
COUNTERS = """{{
    .reg .b32 lanes, peers, rounds, below; .reg .b64 counts; .reg .pred leads;
    activemask.b32 lanes; match.any.sync.b32 peers, {address}, lanes;
    popc.b32 rounds, peers; redux.sync.max.u32 rounds, rounds, lanes;
    mov.b32 below, %lanemask_lt; and.b32 below, below, lanes; setp.eq.b32 leads, below, 0;
    ld.param.b64 counts, [kc_counts]; red.global.add.u32 [counts], 1; @leads red.global.add.u32 [counts+4], rounds;
}}
"""


def with_counters(ptx):
    """The kernel gets a last parameter: two words, for the atomics issued and the rounds."""
    ptx = re.sub(r"\.version .*\n\.target .*", ".version 7.0\n.target sm_80", ptx)
    ptx = re.sub(r"(\.entry [^)]*)\n\)", r"\1,\n\t.param .u64 kc_counts\n)", ptx)
    return re.sub(
        r"(?m)^\s*(atom|red)\.shared\S*\s.*\[(%r\d+)", lambda found: COUNTERS.format(address=found[2]) + found[0], ptx
    )


def rows(options, folder):
    @functools.cache
    def gpu():
        launches = [(next(works.works(ITEMS)), builds.Variant(TARGET))]
        return device.Device(builds.Builds(options.kc, folder, launches), stubs.CUDA)

    @functools.cache
    def count(kernel, keys, mode):
        work = next(work for work in works.works(ITEMS) if (work.kernel, work.keys) == (kernel, keys))
        ptx = run(
            [
                options.kc,
                f"-target={TARGET}",
                f"-atomics={mode}",
                "-split=off",
                f"-kernel={kernel}",
                "-o",
                "-",
                builds.HERE / "kernels" / f"{work.file}.k",
            ]
        ).stdout.decode()
        path = folder / f"{kernel}_{mode}_counted.ptx"
        path.write_text(with_counters(ptx) + "\0")
        counts = gpu().buffer(works.Output(8))
        gpu().context.call("kc_zero", counts)
        device.Cubin(gpu().driver, path).launch(kernel, work.grid, work.block, *gpu().arguments(work), counts)
        issued, rounds = (32 * total / ITEMS for total in array.array("I", gpu().context.read(counts)))
        return dict(issued=issued, rounds=rounds)

    def measure(kernel, keys, figure):
        return dict(
            ours=count(kernel, keys, "auto")[figure],
            theirs=count(kernel, keys, "native")[figure],
            unit="for 32 items",
            against="native",
            machine=gpu().context.name,
        )

    for kernel in KERNELS:
        for keys in works.KEY_SETS:
            for figure in ("issued", "rounds"):
                yield f"locks/{kernel}/{keys}/{figure}", functools.partial(measure, kernel, keys, figure)
