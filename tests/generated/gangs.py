"""Random kernels for the CPU's gangs, each written in C and in Python at once.

`addresses` index arrays by what is nearly consecutive from thread to thread: it wraps, is clamped, or starts again in each
row. `meetings` have barriers or warp operations in divergent control flow, where threads meet at different calls.
"""

import array
import functools
import math
import textwrap
from random import Random

from harness.launch import Launch, axes

BLOCKS = [64, 96, 100, 33, 7, 3, (16, 4), (32, 2), (8, 3, 2), (20, 3), (2, 16), (1, 40), (5, 3, 3)]
TYPES = {"int": 32, "unsigned": 32, "int64_t": 64, "uint64_t": 64, "short": 16, "int8_t": 8, "uint8_t": 8}
CELLS = {"uint8_t": "B", "uint16_t": "H", "unsigned": "I", "uint64_t": "Q"}
GRID, LENGTH, PROBES = 3, 4096, 5  # Buffers fill whole pages, so that the place `object` can fence both ends.
NAMES = "x = threadIdx.x, y = threadIdx.y, t = (threadIdx.z * blockDim.y + y) * blockDim.x + x, size = blockDim.x * blockDim.y * blockDim.z, id = blockIdx.x * size + t"


def cut(number, type_name):
    half = 0 if type_name.startswith("u") else 1 << TYPES[type_name] - 1
    return (number + half) % (1 << TYPES[type_name]) - half


def divide(a, b):
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


def threads(block):
    x, y, _ = axes(block)
    size = math.prod(axes(block))
    return [[{"x": t % x, "y": t // x % y, "t": t, "size": size, "id": b * size + t} for t in range(size)] for b in range(GRID)]


def index(random, kind, depth):
    """An expression of that type, in C and in Python."""
    if not depth:
        name = random.choice(["id", "id", "id", "t", "x"])
        return f"({kind}){name}", f"cut({name}, '{kind}')"
    a, in_python = index(random, kind if random.random() < 0.8 else random.choice(list(TYPES)), depth - 1)
    b, power = random.choice(["n", "m", "y + 1", "1", "3", "16", "32", "40", "100"]), random.choice([2, 4, 5, 6])
    forms = [
        *[("{a} + {b}", "{a} + {b}"), ("{a} - {b}", "{a} - {b}")] * 2,
        ("{b} - {a}", "{b} - {a}"),
        ("{a} / {b}", "divide({a}, {b})"),
        ("{a} % {b}", "{a} - divide({a}, {b}) * {b}"),
        ("{a} / {b} * 50 + {a} % {b}", "divide({a}, {b}) * (50 - {b}) + {a}"),
        ("min({a}, {b})", "min({a}, {b})"),
        ("max({a}, {b})", "max({a}, {b})"),
        ("{a} < {b} ? {b} * 2 : {a}", "{b} * 2 if {a} < {b} else {a}"),
        ("{a} <= {b} ? {a} : 7", "{a} if {a} <= {b} else 7"),
        *[(text, text) for text in ("{a} ^ {b}", "{a} | {b}", "{a} * 2", "~{a}", f"{{a}} >> {power}")],
        *[(text, text) for text in (f"{{a}} & {2**power - 1}", f"{{a}} & ~{2**power - 1}")],
    ]
    c, python = random.choice(forms)
    c = c.format(a=f"({kind})({a})", b=f"({kind})({b})")
    return f"({kind})({c})", f"cut({python}, '{kind}')".format(a=f"cut({in_python}, '{kind}')", b=f"({b})")


def probe(random, number):
    """Reads and writes the records that an index names, where it is within a window of its type's range."""
    kind, fields = random.choice(["int", "int", "unsigned", *TYPES]), random.choice([1, 1, 1, 1, 2, 3, 4, 9])
    half, count = 1 << TYPES[kind] - 1, min(LENGTH // fields, 1 << TYPES[kind])
    lowest = 0 if kind.startswith("u") else -half
    low = lowest if TYPES[kind] == 8 else random.choice([0, 0, 0, lowest, lowest + 2 * half - count])
    low = 0 if TYPES[kind] == 64 else low
    shift = random.choice([low, low, low - 5, low + count - 70])
    c, python = index(random, kind, random.randrange(4))
    test, rounds = random.choice(["1", "1", "1", "id % 5", "id > 20", "x < 9"]), random.choice(["1", "1", "m % 4", "id % 3"])
    source, step = random.choice(["table", "table", "near"]), random.choice(["size", "n", "1"])
    chosen = random.choice([range(fields), range(fields), range(fields)[::-1], [fields - 1]])
    by_record = low or random.random() < 0.5
    at = [f"i * {fields}ll + {j - low * fields}" if by_record else f"i * {fields} + {j}" for j in chosen]
    return [
        f"{{ {kind} i = ({kind})({c} + ({kind}){shift}ll);",
        f"for (int round = 0; round < {rounds}; round++, i += ({kind})({step})) {{",
        f"    sum += (unsigned)i; if (!({test}) || i < ({kind}){low}ll || i > ({kind}){low + count - 1}ll) continue;",
        *[f"    sum = sum * 31 + (unsigned){source}[{place}];" for place in at],
        *[f"    out{number}[{place}] = (Cell)({place}) | 1;" for place in at],
        "} }",
    ], [
        f"i = cut({python} + {shift}, '{kind}')",
        f"for _ in range({rounds}):",
        "    total += i",
        f"    for place in [(i - {low}) * {fields} + j for j in {list(chosen)}] if {test} and 0 <= i - {low} < {count} else []:",
        f"        total, out[{number}][place] = total * 31 + table[place], (place | 1) % limit",
        f"    i = cut(i + {step}, '{kind}')",
    ]


def addresses(seed):
    random = Random(seed)
    cell, block, n, m = random.choice(list(CELLS)), random.choice(BLOCKS), random.randint(1, 120), random.randint(1, 40)
    table = array.array(CELLS[cell], random.randbytes(LENGTH * array.array(CELLS[cell]).itemsize))
    outs = [array.array(CELLS[cell], [0] * LENGTH) for _ in range(PROBES)]
    c, python = (sum(lines, []) for lines in zip(*(probe(random, number) for number in range(PROBES))))
    source = [
        f"#include <stdint.h>\ntypedef {cell} Cell;",
        f"__global__ void addresses(const Cell *table, {', '.join(f'Cell *out{i}' for i in range(PROBES))}, unsigned *sums, int n, int m) {{",
        f"const unsigned {NAMES};\nunsigned sum = 0;\n__shared__ Cell near[{LENGTH}];",
        f"for (unsigned i = t; i < {LENGTH}; i += size) near[i] = table[i];\n__syncthreads();",
        *c,
        "sums[id] = sum;\n}\n",
    ]
    arguments = {"table": table, **{f"out{i}": out[:] for i, out in enumerate(outs)}}
    known = {"cut": cut, "divide": divide, "n": n, "m": m, "table": table, "out": outs, "limit": 256**table.itemsize}
    code, sums = compile("\n".join(python), "addresses", "exec"), array.array("I")
    for names in sum(threads(block), []):
        exec(code, state := {**known, **names, "total": 0})
        sums.append(state["total"] % 2**32)
    arguments |= {"sums": array.array("I", [0] * len(sums)), "n": n, "m": m}
    expect = {"sums": sums, **{f"out{i}": out for i, out in enumerate(outs)}}
    yield Launch("\n".join(source), "addresses", GRID, block, arguments, expect, needs=("kc",))


# In Python a thread is a generator. It yields its value to meet the others, and gets theirs by thread number.
MEETINGS = {
    "barrier": (
        "box[turn][t] = v; c = __syncthreads_count(v & 1); v = v * 5 + c + box[turn][(t + {k}) % size]; turn ^= 1;",
        "box[turn][t] = v; met = yield v; v = v * 5 + sum(w & 1 for w in met.values()) + box[turn][(t + {k}) % size]; turn ^= 1",
    ),
    "xor": ("v += __shfl_xor_sync(~0u, v, {k});", "met = yield v; v += met.get(t ^ {k}, 0)"),
    "index": ("v += __shfl_sync(~0u, v, v % 32);", "met = yield v; v += met.get(t // 32 * 32 + v % 32, 0)"),
    "ballot": ("v ^= __ballot_sync(~0u, v & 2);", "met = yield v; v ^= sum((w >> 1 & 1) << u % 32 for u, w in met.items())"),
}
TESTS_OF_WARPS = ["n & 1", "n & 2", "t / 32 == 1", "t < 32", "t >= 64"]
TESTS_OF_THREADS = ["t < 21", "x & 1", "v & 4", "v % 7 == 0", "id > 70"]


def statements(random, meeting, depth, in_loop):
    def inner(is_loop):
        c, python = statements(random, meeting, depth - 1, is_loop)
        return "{\n" + textwrap.indent(c, "    ") + "}", textwrap.indent(python, "    ")

    c = python = ""
    for _ in range(random.randint(1, 3)):
        kind = random.choice(["work", "meet", "meet", "leave", *["if", "if", "loop"] * bool(depth)])
        keeps_warps = meeting != "barrier" and random.random() < (0.5 if kind == "leave" else 0.9)
        test, k = random.choice(TESTS_OF_WARPS + TESTS_OF_THREADS * 2 * (not keeps_warps)), random.randint(1, 31)
        python_test = test.replace("/", "//")
        if kind == "work":
            c += f"own[v % 4] += t; v = v * {k} + own[n % 4];\n"
            python += f"own[v % 4] += t; v = (v * {k} + own[n % 4]) % 2**32\n"
        elif kind == "meet":
            c += MEETINGS[meeting][0].format(k=k) + "\n"
            python += MEETINGS[meeting][1].format(k=k) + "; v %= 2**32\n"
        elif kind == "leave":
            how = random.choice(["return", *["break", "continue"] * 2 * in_loop])
            c += f"if ({test}) {{ out[id] += v; {how}; }}\n"
            python += f"if {python_test}: out[id] = (out[id] + v) % 2**32; {how}\n"
        elif kind == "if":
            first, second = inner(in_loop), inner(in_loop)
            c += f"if ({test}) {first[0]} else {second[0]}\n"
            python += f"if {python_test}:\n{first[1]}else:\n{second[1]}"
        else:
            rounds, body = random.choice(["n % 3", "t / 32", *["t % 3", "v % 4"] * (not keeps_warps)]), inner(True)
            c += f"for (unsigned left = {rounds} + 1; left; left--) {body[0]}\n"
            python += f"for _ in range({rounds.replace('/', '//')} + 1):\n{body[1]}"
    return c, python


def take_turns(group):
    met = None
    while group:
        given = {}
        for number, thread in group.items():
            if (value := next(thread, None) if met is None else resume(thread, met)) is not None:
                given[number] = value
        group, met = {number: group[number] for number in given}, given


def resume(thread, met):
    try:
        return thread.send(met)
    except StopIteration:
        return None


def meetings(seed):
    random = Random(seed)
    meeting, block, n = random.choice(["barrier"] * 3 + list(MEETINGS)), random.choice(BLOCKS), random.randrange(12)
    c, python = ("".join(parts) for parts in zip(*(statements(random, meeting, 3, False) for _ in range(2))))
    source = f"""__global__ void meetings(unsigned *out, unsigned n) {{
const unsigned {NAMES};
__shared__ unsigned box[2][128];
unsigned v = id * 2654435761u, own[4] = {{}}, turn = 0, c;
{"box[0][t] = box[1][t] = 0; __syncthreads();" if meeting == "barrier" else ""}
{c}out[id] += v;
}}
"""
    out = array.array("I", [0] * GRID * math.prod(axes(block)))
    body = f"v, own, turn = id * 2654435761 % 2**32, [0] * 4, 0\nyield 0\n{python}out[id] = (out[id] + v) % 2**32\n"
    exec("def thread(box, x, y, t, size, id):\n" + textwrap.indent(body, "    "), known := {"n": n, "out": out})
    arguments = {"out": out[:], "n": n}
    for names in threads(block):
        box, together = [[0] * 128, [0] * 128], len(names) if meeting == "barrier" else 32
        for first in range(0, len(names), together):
            take_turns({own["t"]: known["thread"](box, **own) for own in names[first : first + together]})
    yield Launch(source, "meetings", GRID, block, arguments, {"out": out}, needs=("kc",))


def cases(seed, count):
    seeds = range(seed, seed + (count or 8))
    return [(f"{make.__name__}-{seed}", functools.partial(make, seed)) for make in (addresses, meetings) for seed in seeds]
