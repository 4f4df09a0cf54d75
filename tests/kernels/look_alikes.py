"""Every way to join two opposite shifts. Few are rotates, and each tool on the way to the hardware has its own matcher."""
import itertools
from random import Random

from harness.launch import Launch
from harness.reference import signed, u32, u64

JOINS = ("{l} | {r}", "{l} ^ {r}", "{l} + {r}", "{l} - {r}", "{r} - {l}", "-{l} - {r}", "~{l} | {r}", "{l} + ~{r}", "{l} + y - {r}")
SHIFTED = (("x", "x"), ("y", "x"), ("~x", "x"), ("x", "-x"))
THREADS = 32


def opposite_shifts():
    random = Random(1)
    for width, is_signed in itertools.product((32, 64), (False, True)):
        def wrap(value):
            return signed(value, width) if is_signed else value % 2**width

        forms = list(itertools.product(JOINS, SHIFTED, ("5", "8", str(width // 2), str(width - 5), "n")))
        xs, ys = ([random.getrandbits(width) for _ in range(THREADS)] for _ in "xy")
        ns = [random.randrange(1, width) for _ in xs]
        lines, results = [], []
        for index, (join, (left, right), count) in enumerate(forms):
            # Each loads its own values: a matcher may pass over shifts that have other users.
            value = join.format(l=f"({left} << {count})", r=f"({right} >> ({width} - {count}))")
            lines += [f"    {{ T x = xs[t], y = ys[t]; results[{index * THREADS} + t] = {value}; }}"]
            for x, y, n in zip(xs, ys, ns):
                names = dict(x=wrap(x), y=wrap(y), n=n)
                high, low, by = (eval(text, names) for text in (left, right, count))
                results += [wrap(eval(join.format(l="l", r="r"), dict(names, l=high << by, r=wrap(low) >> width - by))) % 2**64]
        source = "\n".join([f"#include <stdint.h>\ntypedef {'u' * (not is_signed)}int{width}_t T;",
                            "__global__ void join(const uint64_t *xs, const uint64_t *ys, const uint32_t *ns, uint64_t *results) {",
                            "    const uint32_t t = threadIdx.x, n = ns[t];", *lines, "}\n"])
        arguments = dict(xs=u64(xs), ys=u64(ys), ns=u32(ns), results=u64(len(results)))
        yield Launch(source, "join", 1, THREADS, arguments, dict(results=u64(results)), needs=("kc",))


CASES = (opposite_shifts,)
