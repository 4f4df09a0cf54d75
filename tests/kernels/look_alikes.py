"""Near misses of what the hardware has one instruction for. Each tool on the way there has its own matchers."""
import itertools
from random import Random

from harness.launch import Launch
from harness.reference import f32, f64, signed, u32, u64

JOINS = ("{l} | {r}", "{l} ^ {r}", "{l} + {r}", "{l} - {r}", "{r} - {l}", "-{l} - {r}", "~{l} | {r}", "{l} + ~{r}", "{l} + y - {r}")
SHIFTED = (("x", "x"), ("y", "x"), ("~x", "x"), ("x", "-x"))
THREADS = 32


def opposite_shifts():
    random = Random(1)
    for width, is_signed in itertools.product((32, 64), (False, True)):
        def wrap(value, width=width, is_signed=is_signed):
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


def nested_extremes():
    """Some hardware takes the minimum or maximum of three, or of a sum, in one instruction."""
    terms = ("y", "-y", "~y", "ABS(y)", "-ABS(y)", "-x", "y - z", "-y - z")
    forms = [f"{outer}(T({inner}(x, T({term}))), T({last}))"
             for outer in ("min", "max") for inner in ("min", "max") for term in terms for last in ("z", "-z")]
    forms += [f"{outer}(T(ABS(x)), z)" for outer in ("min", "max")] + ["T(ABS(x)) < 0", "T(-x) < 0"]
    random = Random(2)
    for width, is_signed in itertools.product((16, 32, 64), (False, True)):
        def wrap(value, width=width, is_signed=is_signed):
            return signed(value, width) if is_signed else value % 2**width

        rows = [[wrap(random.choice((random.getrandbits(width), random.randrange(-9, 9), 1 << width - 1))) for _ in "xyz"] for _ in range(THREADS)]
        results = [eval(form, dict(x=x, y=y, z=z, T=wrap, ABS=abs)) % 2**64 for form in forms for x, y, z in rows]
        lines = [f"    {{ T x = in[3 * t], y = in[3 * t + 1], z = in[3 * t + 2]; results[{index * THREADS} + t] = {form}; }}"
                 for index, form in enumerate(forms)]
        source = "\n".join([f"#include <stdint.h>\ntypedef {'u' * (not is_signed)}int{width}_t T;",
                            f"#define ABS(v) {'abs' * is_signed}(v)",
                            "__global__ void extremes(const uint64_t *in, uint64_t *results) {", "    const uint32_t t = threadIdx.x;", *lines, "}\n"])
        arguments = {"in": u64(value % 2**64 for row in rows for value in row), "results": u64(len(results))}
        yield Launch(source, "extremes", 1, THREADS, arguments, dict(results=u64(results)), needs=("kc",))


def wide_products_and_sums():
    """A product with one bit is a select, and a sum with a shifted word has an instruction of its own."""
    factors = ("3", "0x100000000", "0x9e3779b97f4a7c15", "0xffffffffffffff85", "y")
    bits = ("(x & 1)", "(x >> 63)", "(x >> (y & 63) & 1)", "(x << (y & 1) & 1)")
    forms = [f"{factor} * {bit}{rest}" for factor in factors for bit in bits for rest in ("", " + y")]
    sums = ("y - {}", "{} - y", "y + {}", "0 - {}", "0x80000000 - {}", "SEXT(y) - {}", "(y & 0xffffffff) - {}")
    forms += [form.format(f"(SEXT(x) << {count})") for form in sums for count in (1, 30, 31, 32, 33)]
    random = Random(3)
    rows = [[random.choice((random.getrandbits(64), random.randrange(-3, 4) % 2**64)) for _ in "xy"] for _ in range(THREADS)]
    results = [eval(form, dict(x=x, y=y, SEXT=lambda word: signed(word, 32))) % 2**64 for form in forms for x, y in rows]
    lines = [f"    {{ uint64_t x = in[2 * t], y = in[2 * t + 1]; results[{index * THREADS} + t] = {form}; }}"
             for index, form in enumerate(forms)]
    source = "\n".join(["#include <stdint.h>\n#define SEXT(v) (uint64_t)(int32_t)(v)",
                        "__global__ void wide(const uint64_t *in, uint64_t *results) {", "    const uint32_t t = threadIdx.x;", *lines, "}\n"])
    arguments = {"in": u64(itertools.chain(*rows)), "results": u64(len(results))}
    yield Launch(source, "wide", 1, THREADS, arguments, dict(results=u64(results)))


def truncated_conversions():
    """The low word of a conversion to 64 bits wraps, where a conversion to 32 bits would saturate."""
    random = Random(4)
    for real, cells, needs in (("float", f32, ()), ("double", f64, ("doubles",))):
        values = cells(random.uniform(1, 2) * 2.0 ** random.randrange(28, 50) for _ in range(THREADS))
        source = f"""__global__ void low_words(const {real} *in, unsigned *results) {{
            const unsigned t = threadIdx.x;
            results[3 * t] = (unsigned long long)in[t];
            results[3 * t + 1] = (long long)in[t];
            results[3 * t + 2] = (long long)-in[t];
        }}"""
        results = u32(int(sign * x) % 2**32 for x in values for sign in (1, 1, -1))
        yield Launch(source, "low_words", 1, THREADS, {"in": values, "results": u32(len(results))}, dict(results=results), needs=needs)


def arguments_in_arrays():
    """A driver may read the arguments in place of a local array that holds some of them."""
    fillings = ("a", "d", "ab", "bc", "ba", "aa", "abc", "bcd", "a7", "7a", "abcd", "a_", "_b", "ab__", "_bc_")
    names = dict(a=11, b=22, c=33, d=44)
    reads = ("cells[{at}]", "*(t < 99 ? cells + {at} : spare)", "*(t < 99 ? cells + {first} : spare + t)")
    for cell, read in itertools.product(("unsigned", "unsigned long long", "unsigned short"), reads):
        lines, picks, wanted = [], [], []
        for filling in fillings:
            filled = [place for place, name in enumerate(filling) if name != "_"]
            stores = " ".join(f"cells[{place}] = {filling[place]};" for place in filled)
            value = read.format(at=f"picks[{len(picks)} + t]", first=filled[0])
            lines += [f"    {{ {cell} cells[{len(filling)}]; {stores} results[{len(picks)} + t] = {value}; }}"]
            picks += [filled[t % len(filled) if "{at}" in read else 0] for t in range(THREADS)]
            wanted += [names.get(filling[place], 7) for place in picks[-THREADS:]]
        parameters = f"const unsigned *picks, {cell} *spare, unsigned *results" + "".join(f", {cell} {name}" for name in names)
        source = "\n".join([f"__global__ void pick({parameters}) {{", "    const unsigned t = threadIdx.x;", *lines, "}\n"])
        arguments = dict(picks=u32(picks), spare=bytes(8), results=u32(len(wanted)), **names)
        yield Launch(source, "pick", 1, THREADS, arguments, dict(results=u32(wanted)))


def beside_a_constant_buffer():
    """A buffer that is written must not be read through the cache that serves a read-only one of the same type."""
    for first, second in (("in[t]", "cells[t]"), ("cells[t]", "in[t]")):
        source = f"""__global__ void reread(const unsigned *__restrict__ in, unsigned *__restrict__ cells, unsigned zero) {{
            const unsigned t = threadIdx.x, first = {first}, second = {second};
            cells[t + zero] = first + second;
            cells[t + {THREADS}] = cells[t + 2 * zero];
        }}"""
        arguments = {"in": u32(range(100, 100 + THREADS)), "cells": u32(range(2 * THREADS)), "zero": 0}
        yield Launch(source, "reread", 1, THREADS, arguments, dict(cells=u32([100 + 2 * t for t in range(THREADS)] * 2)))


def narrow_negations():
    """The negation of the lowest byte or half wraps, also where it has come straight from a narrow load."""
    for name, width in (("signed char", 8), ("short", 16)):
        source = f"""__global__ void negate(const {name} *in, unsigned long long *results) {{
            results[threadIdx.x] = ({name})(4294901760ll - (unsigned)in[threadIdx.x]) * 0xff81ull;
            results[threadIdx.x + 8] = ({name})-in[threadIdx.x];
        }}"""
        values = [-(2 ** (width - 1)), 1 - 2 ** (width - 1), -1, 0, 1, 5, 2 ** (width - 2), 2 ** (width - 1) - 1]
        cells = b"".join(value.to_bytes(width // 8, "little", signed=True) for value in values)
        wanted = [signed(-value, width) * factor % 2**64 for factor in (0xFF81, 1) for value in values]
        yield Launch(source, "negate", 1, 8, {"in": cells, "results": u64(16)}, dict(results=u64(wanted)))


CASES = (opposite_shifts, nested_extremes, wide_products_and_sums, truncated_conversions, arguments_in_arrays, beside_a_constant_buffer,
         narrow_negations)
