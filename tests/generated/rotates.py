"""Spellings of rotates and funnel shifts, and near misses, against the host's C compiler.

A spelling is a pair of shifts, dressed up at random. A near miss is a spelling with one thing changed. Whether it
still is a rotate does not matter: it must keep the value that the host computes. recognised.py checks the other half,
that the true spellings are found.
"""

import dataclasses
import functools
import itertools
from random import Random

from generated.frame import PREAMBLE, braces
from harness.host import with_host_answers
from harness.launch import Launch
from harness.reference import UNSIGNED, awkward_integer, u32

WIDTHS = (8, 16, 32, 64)
MIRROR = {"SHL": "SHR", "SHR": "SHL"}

# The count of the first shift and of the opposite one. W is the width, and M is W - 1.
MASKED_COUNTS = (
    ("n & {M}", "-n & {M}"),
    ("n & {M}", "({W} - n) & {M}"),
    ("n % {W}", "({W} - n) % {W}"),
    ("n & {M}", "({W} - (n & {M})) & {M}"),
    ("n % {W}", "(0u - n) % {W}"),
    ("{M} & n", "(~n + 1) & {M}"),
    ("(n + 3) & {M}", "({W} - 3 - n) & {M}"),
    ("(uint8_t)n & {M}", "(uint8_t)-n & {M}"),
    ("(int)n & {M}", "-(int)n & {M}"),
    ("(uint64_t)n & {M}", "-(uint64_t)n & {M}"),
    ("n & {M}", "(2 * {W} - n) & {M}"),
    ("n & 255 & {M}", "-(n & 255) & {M}"),
)
# With these the two shifts never overlap, so ^ and + serve as well as |.
DISJOINT_COUNTS = (("n & {M}", "{W} - (n & {M})"), ("n % {W}", "{W} - n % {W}"))
# Counts that match only for some n.
LOOSE_COUNTS = (
    ("n", "-n & {M}"),
    ("n & {M}", "{W} - n"),
    ("n", "({W} - n) & {M}"),
    ("n & {M}", "{M} - (n & {M})"),
    ("n & {M}", "~n & {M}"),
    ("n & {M} - 1", "-n & {M}"),
    ("n & {M}", "-n & {M} / 2"),
    ("n", "{M} - n"),
    ("n", "{W} + 1 - n"),
    ("n & 2 * {W} - 1", "-n & 2 * {W} - 1"),
    ("n & {M}", "n & {M}"),
    ("n & {M}", "-y & {M}"),
    ("(int)n % {W}", "-(int)n % {W}"),
    ("n & {M}", "({W} + 1 - n) & {M}"),
    ("n", "-n"),
    ("n & {M} / 2", "-n & {M} / 2"),
    ("n & {M}", "({W} / 2 - n) & {M}"),
)


@dataclasses.dataclass(frozen=True)
class Spelling:
    """`first(x, near) join opposite(other, far)`, as the body of a function of x, y and n."""

    width: int
    near: str
    far: str
    first: str = "SHL"
    join: str = "|"
    other: str = "x"
    two_steps: bool = False  # The opposite shift goes by 1 first, so that it never reaches the width.
    guard: str = ""
    dress: str = "plain"
    swapped: bool = False

    def has_exception(self):
        """Whether this is the one spelling that takes its count modulo the width, unlike its two shifts alone."""
        is_one_value = self.other in ("x", "(int{W}_t)x")
        return is_one_value and (self.near, self.far, self.join, self.two_steps) == ("n", "{W} - n", "|", False)

    def terms(self):
        near, far = (count.format(W=self.width, M=self.width - 1) for count in (self.near, self.far))
        other = self.other.format(W=self.width)
        opposite = MIRROR[self.first]
        terms = [
            f"{self.first}(x, {near})",
            f"{opposite}({f'{opposite}({other}, 1)' if self.two_steps else other}, {far})",
        ]
        if self.dress == "multiplied":
            spell = {"SHL": "(%s * (T)0x%xull)", "SHR": "(%s / (T)0x%xull)"}
            terms = [spell[self.first] % ("x", 1 << int(near)), spell[opposite] % (other, 1 << int(far))]
        if self.dress == "masked":
            terms = [f"({term} & 0x{2**self.width - 1:x}u)" for term in terms]
        if self.dress == "holed":
            terms[0] = f"({terms[0]} & ~(T)0x12)"
        return terms[::-1] if self.swapped else terms

    def body(self):
        a, b = self.terms()
        lines, value = [], f"{a} {self.join} {b}"
        if self.dress == "temporaries":
            lines, value = [f"T a = {a};", f"T b = {b};", f"a {self.join}= b;"], "a"
        if self.dress == "chain":
            value = f"{a} {self.join} (T)(y * 3) {self.join} {b}"
        if self.dress == "loop":
            lines, value = (
                ["T sum = 0;", "#pragma unroll", f"for (int i = 0; i < 2; i++) sum {self.join}= i ? {a} : {b};"],
                "sum",
            )
        if self.has_exception():
            # The exception is promised for the plain 32- and 64-bit forms; the rest get counts where it cannot matter.
            is_promised = self.width >= 32 and self.other == "x" and self.dress in ("plain", "temporaries")
            lines[:0] = (
                ["#ifdef ON_HOST", f"if (n) n = (n - 1) % {self.width} + 1;", "#endif"]
                if is_promised
                else [f"n %= {self.width};"]
            )
        guard = self.guard.format(M=self.width - 1)
        return lines + (guard.replace("VALUE", f"(T)({value})").split("\n") if guard else [f"return {value};"])


def true_spelling(random, width):
    spell = functools.partial(
        Spelling,
        width,
        first=random.choice(("SHL", "SHR")),
        swapped=random.random() < 0.5,
        dress=random.choice(("plain", "plain", "temporaries", "masked", "chain", "loop")),
    )
    join, other, count = random.choice("|^+"), random.choice("xxy"), random.randrange(1, width)
    plain_guard = random.choice(
        ("", "return n ? VALUE : x;", "return n == 0 ? x : VALUE;", "if (!n) return x;\nreturn VALUE;")
    )
    masked_guard = random.choice(("return n & {M} ? VALUE : x;", "if ((n & {M}) == 0) return x;\nreturn VALUE;"))
    return random.choice(
        (
            spell(str(count), str(width - count), join=join, other=other),
            spell(str(count), str(width - count), join=join, dress="multiplied"),
            spell(*random.choice(MASKED_COUNTS)),
            spell(*random.choice(MASKED_COUNTS)),
            spell(*MASKED_COUNTS[0], join=join, other=other, guard=masked_guard, dress="plain"),
            spell(*random.choice(DISJOINT_COUNTS), join=join, other=other),
            spell(
                "n & {M}",
                random.choice(("{M} - (n & {M})", "~n & {M}", "(n & {M}) ^ {M}")),
                join=join,
                other=other,
                two_steps=True,
            ),
            spell("n", "{W} - n", guard=plain_guard),
        )
    )


def near_miss(random, width):
    spelling = true_spelling(random, width)
    change = functools.partial(
        dataclasses.replace, spelling, dress="plain" if spelling.dress == "multiplied" else spelling.dress
    )
    near, far = random.choice(LOOSE_COUNTS)
    count = random.randrange(width + 2)
    wrong_guards = (
        "return n ? VALUE : 0;",
        "return n ? VALUE : y;",
        "return n != 1 ? VALUE : x;",
        "return n & 3 ? VALUE : x;",
        "return n > 1 ? VALUE : x;",
        "return n & {M} ? x : VALUE;",
        "return y & {M} ? VALUE : x;",
    )
    return random.choice(
        (
            change(near=near, far=far),
            change(near=near, far=far, join=random.choice("|^+"), other=random.choice("xy")),
            change(near=str(count), far=str(abs(width - count + random.choice((-1, 0, 1))))),
            change(join=random.choice("^+-&")),
            change(other=random.choice(("y", "(int{W}_t)x", "(T)(x | 1)", "(T)~x", "(T)(x & 0x7f)"))),
            change(two_steps=not spelling.two_steps, near="n & {M}"),
            change(dress="holed"),
            spelling if spelling.has_exception() else change(guard=random.choice(wrong_guards)),
        )
    )


def widened_spellings(width):
    """Rotates done in a type twice as wide, or on two halves; then look-alikes of each."""
    if width < 64:
        pair = f"((uint{2 * width}_t)x << {width} | %s)"
        counts = (f"n & {width - 1}", f"n % {width}", "5", f"n & {2 * width - 1}", f"n & {width // 2 - 1}")
        for count, low in itertools.product(counts, "xy"):
            yield [f"return SHL({pair % low}, {count}) >> {width};"]
            yield [f"return SHR({pair % low}, {count});"]
        return
    for count, mistake in itertools.product((1, 8, 31, "(n & 31)"), (0, 1)):
        yield [
            "uint32_t low = x, high = x >> 32;",
            f"uint32_t a = SHL(high, {count}) | SHR(low, 32 - {count});",
            f"uint32_t b = SHL(low, {count}) | SHR(high, {32 + mistake} - {count});",
            "return (T)a << 32 | b;",
        ]


def source(width, bodies):
    """Row r of the grid runs body r. The bodies share nothing, so each meets the recogniser as it was written."""
    lines = [f"typedef uint{width}_t T;"]
    for index, body in enumerate(bodies):
        lines += braces(f"__device__ static T spelling_{index}(T x, T y, uint32_t n)", body)
    rows = [
        f"if (blockIdx.y == {index}) *result = spelling_{index}(xs[i], ys[i], ns[i]);" for index in range(len(bodies))
    ]
    return (
        PREAMBLE
        + "\n".join(
            lines
            + braces(
                "__global__ void run(const T *xs, const T *ys, const uint32_t *ns, T *results)",
                [
                    "uint32_t i = blockIdx.x * blockDim.x + threadIdx.x;",
                    "T *result = results + blockIdx.y * gridDim.x * blockDim.x + i;",
                    *rows,
                ],
            )
        )
        + "\n"
    )


def launch(width, bodies, xs, ys, ns):
    cells = UNSIGNED[width]
    arguments = dict(xs=cells(xs), ys=cells(ys), ns=u32(ns), results=cells(len(bodies) * len(ns)))
    grid = (len(ns) // 128, len(bodies))
    return with_host_answers(
        Launch(source(width, bodies), "run", grid, 128, arguments, {}, needs=("kc",)), ("results",)
    )


def sampled(width, bodies, random):
    ns = [*range(192), *(awkward_integer(random, 32) for _ in range(32)), *(width * (i % 4) for i in range(32))]
    xs, ys = ([random.getrandbits(width) | (i & 1) << width - 1 for i in range(len(ns))] for _ in "xy")
    return launch(width, bodies, xs, ys, ns)


def random_spellings(seed, width):
    random = Random(f"{seed} {width}")
    yield sampled(width, [make(random, width).body() for make in (true_spelling, near_miss) for _ in range(24)], random)


def widened(width):
    yield sampled(width, list(widened_spellings(width)), Random(width))


def every_byte_and_count():
    """Every 8-bit value with every 8-bit count, in every pairing of counts and every way to join them."""
    counts = (*MASKED_COUNTS, *DISJOINT_COUNTS, *LOOSE_COUNTS, ("n", "{W} - n"))
    ns, xs = zip(*itertools.product(range(256), repeat=2))
    ys = Random(0).randbytes(len(xs))
    for join in "|^+":
        yield launch(8, [Spelling(8, *pair, first, join).body() for pair in counts for first in MIRROR], xs, ys, ns)


def every_byte_and_constant():
    for join in "|^+":
        spellings = [
            Spelling(8, str(near), str(far), join=join, other=other)
            for near in range(9)
            for far in range(9)
            for other in ("x", "(int8_t)x")
        ]
        yield launch(8, [spelling.body() for spelling in spellings], range(256), range(256), [0] * 256)


def cases(first, count):
    fixed = [("every-byte-and-count", every_byte_and_count), ("every-byte-and-constant", every_byte_and_constant)]
    fixed += [(f"widened-{width}", functools.partial(widened, width)) for width in WIDTHS]
    return fixed + [
        (f"random-{seed}-{width}", functools.partial(random_spellings, seed, width))
        for seed in range(first, first + (count or 1))
        for width in WIDTHS
    ]
