"""Random kernels that are mostly loops over memory, for the passes that move loads, stores and tests out of loops.

Each thread owns a slice of every buffer and array, and reaches it through views of several widths that overlap. The
host's C compiler gives the answers. A load or store that is moved to where it would not have run either changes
another thread's cell or goes through a wild pointer.
"""

import array
import dataclasses
import functools
from random import Random

from generated.counted import TYPES, converted, random_head
from generated.frame import PREAMBLE, braces, pick
from generated.writer.statements import MIX
from harness.host import with_host_answers
from harness.launch import DETERMINISTIC, Launch
from harness.reference import awkward_integer, u32

BLOCKS, THREADS = 2, 32
WORDS, SLICE, INPUTS, REALS = 48, 64, 40, 4  # For each thread. A slice of a buffer has words to spare.
SHORT, LONG = 6, 37  # No loop has more rounds than one of these.
WIDTHS = {"uint8_t": 1, "int8_t": 1, "uint16_t": 2, "int16_t": 2, "uint32_t": 4, "int32_t": 4, "uint64_t": 8}
HOST_SIDE = """#ifdef ON_HOST
#define __threadfence()
static uint32_t atomicAdd(uint32_t *cell, uint32_t term) { return (*cell += term) - term; }
#endif
"""


@dataclasses.dataclass(frozen=True)
class View:
    """An array of at least 8 elements."""

    name: str
    element: str
    length: int
    takes_atomics: bool = False


@dataclasses.dataclass(frozen=True)
class Context:
    """What the statements at some place may use."""

    counters: tuple = ()  # Each is a name and a bound on its value.
    cells: tuple = ()  # Lvalues whose addresses do not change in the innermost loop.
    views: tuple = ()
    is_together: bool = True  # All threads of the block come here, and will to the end of the loop.
    depth: int = 0


class Writer:
    def __init__(self, seed):
        self.random = random = Random(f"loops {seed}")
        self.restricted = random.choice((0, 0, 0.6, 1, 1))
        self.has_barriers, self.has_order = random.random() < 0.25, random.random() < 0.25
        self.wraps = random.random() < 0.4  # Signed integers overflow, which C leaves undefined.
        # `b` is a few words into `a`. Shaders take a pointer to stay in the buffer that it came from.
        self.overlap = random.choice((0, 1, 2, 4, 8)) * 2 if not self.restricted and random.random() < 0.6 else None
        self.table_words, self.table_is_written = random.choice((8, 8, 40, 150)), random.random() < 0.1
        self.names = 0
        self.inputs = [
            View("input", "uint32_t", INPUTS),
            View("table.words", "uint32_t", self.table_words),
            View("table.bytes", "int8_t", 8),
            View("table.halves", "uint16_t", 8),
            View("table.longs", "uint64_t", 8),
            View("copy.words", "uint32_t", self.table_words),
            View("primes", "uint32_t", 8),
            *[View("weights", "uint32_t", 8)] * 2,
        ]
        self.views = [View(name, "uint32_t", WORDS, name != "own") for name in ("a", "b", "shared", "own")]

    def name(self, prefix):
        self.names += 1
        return f"{prefix}{self.names}"

    def one(self, *choices):
        return self.random.choice(choices)

    def chance(self, probability):
        return self.random.random() < probability

    def declare_view(self):
        element, name = self.one(*WIDTHS), self.name("view")
        first, second = (self.one("a", "a", "b", "shared", "own") for _ in range(2))
        region = f"({self.fixed_test()} ? {first} : {second})" if self.chance(0.15) else first
        start = self.one("0", "0", "2", "4", "(u0 & 2)", "2 * slot")
        self.views.append(View(name, element, (WORDS - 6) * 4 // WIDTHS[element]))
        return f"{element} *{name} = ({element} *)({region} + {start});"

    def fixed_index(self):
        small, word = self.random.randrange(4), self.one("u0", "u1")
        choices = [f"{small}", f"{small + 4}", f"slot + {small}", "2 * slot", "2 * slot + 1", f"{word} & 7"]
        choices += [f"({word} & 3) + {small}", f"all_ones + {small + 1}u", f"(uint8_t)(all_ones + {small + 1})"]
        choices += [f"(uint32_t)(slot - 4) + {small + 4}u", f"few - {self.one(0, 1)}"]
        return self.one(*choices, *[f"lowest + (lowest + {small})"] * self.wraps)

    def index(self, view, context):
        fitting = [counter for counter in context.counters if counter[1] < view.length]
        if not fitting or self.chance(0.2):
            return self.one(f"{self.variable()} & 7", self.fixed_index())
        name, bound = self.one(*fitting, fitting[-1])
        stride = self.one(*(stride for stride in (1, 1, 2, 3, 5) if stride * (bound - 1) < view.length - 1))
        start = self.random.randrange(min(4, view.length - stride * (bound - 1)))
        term = name if stride == 1 else f"{stride} * {name}"
        choices = [f"{term} + {start}"] * 3 + [f"{bound} - {name}", f"all_ones + (uint32_t)({term}) + {start + 1}u"]
        return self.one(*choices, *[f"(lowest + (int)({term})) + (lowest + {start})"] * self.wraps)

    def variable(self):
        return f"x{self.random.randrange(3)}"

    def place(self, context):
        if context.cells and self.chance(0.7):
            return self.one(*context.cells)
        view = self.one(*(context.views or self.views))
        return f"{view.name}[{self.index(view, context)}]"

    def read(self, context):
        if self.chance(0.5):
            return f"(uint32_t){self.place(context)}"
        view = self.one(*self.inputs, *self.inputs[:1] * 5)
        return f"(uint32_t){view.name}[{self.fixed_index() if self.chance(0.4) else self.index(view, context)}]"

    def fixed(self, context):
        """A value that does not change in the innermost loop."""
        outer = [f"(uint32_t){name}" for name, _ in context.counters[:-1]]
        word = self.one("u0", "u1", "u2", "uniform", f"input[{self.fixed_index()}]", *outer)
        return self.one(word, word, f"({word} * 2654435761u >> {self.random.randrange(32)})", f"({word} ^ u2)")

    def division(self, dividend, divisor):
        kind = self.one("uint32_t", "uint32_t", "uint64_t", *["int32_t"] * 4 * self.wraps)
        return f"(uint32_t){self.one('DIV', 'REM')}(({kind}){dividend}, ({kind}){divisor})"

    def value(self, context, depth=2):
        kind = pick(self.random, {"read": 4, "variable": 2, "fixed": 1, "counter": 1, "more": 4 * depth})
        if kind == "read":
            return self.read(context)
        if kind == "fixed":
            return self.fixed(context)
        if kind == "counter" and context.counters:
            return f"(uint32_t){self.one(*context.counters)[0]}"
        if kind != "more":
            return self.variable()
        left, right = self.value(context, depth - 1), self.value(context, depth - 1)
        divisor = self.fixed(context)
        return self.one(
            *(f"({left} {operator} {right})" for operator in "+-^*"),
            f"({self.test(context, 0)} ? {left} : {right})",
            self.division(self.one(left, self.fixed(context)), f"({divisor} | {self.one('1u', '2u')})"),
            f"({divisor} ? {self.division(self.one(left, self.fixed(context)), divisor)} : {right})",
        )

    def uniform_test(self):
        return self.one(f"(uniform >> {self.random.randrange(4)} & 1)", f"(few > {self.one(2, 4)})", "(none != 0)")

    def fixed_test(self):
        return self.one(self.uniform_test(), f"(u{self.one(0, 1)} >> {self.random.randrange(4)} & 1)", "(slot < 2)")

    def test(self, context, depth=1):
        kind = pick(self.random, {"fixed": 4, "data": 4, "both": 2 * depth})
        if kind == "fixed":
            return self.fixed_test()
        if kind == "data":
            left, right = self.value(context, 0), self.value(context, 0)
            return self.one(f"({left} < {right})", f"({left} % 3u == 0)", f"(({left} & 5) != 0)")
        return f"({self.test(context, 0)} {self.one('&&', '||', '!=', '==', '&', '^')} {self.test(context, 0)})"

    def update(self, context):
        place, value = self.place(context), self.value(context)
        return [self.one(f"{place} = {value};", f"{place} += (uint64_t){value};", f"{place} ^= {value};")]

    def observe(self, context):
        return [f"{(name := self.variable())} = mix({name}, {self.one(self.value(context), self.place(context))});"]

    def real(self, context):
        """Every float is normal or zero, and every operation on it is rounded correctly."""
        terms = [f"(float)({self.one(self.value(context, 0), self.fixed(context))} % 1000u + 1)" for _ in range(2)]
        term = self.one(f"{terms[0]} / {terms[1]}", f"sqrtf({terms[0]}) * {terms[1]}")
        return [f"reals[{self.one('0', '1', 'slot')}] += {term};"]

    def branch(self, context):
        is_uniform = context.is_together and self.chance(0.4)
        inner = dataclasses.replace(context, is_together=is_uniform, depth=context.depth + 1)
        lines = braces(f"if ({self.uniform_test() if is_uniform else self.test(context)})", self.block(inner, 2))
        return lines + (braces("else", self.block(inner, 2)) if self.chance(0.35) else [])

    def jump(self, context):
        """In a kernel with barriers, a thread only leaves a loop that holds none."""
        jumps = ["break;", "break;", "continue;"] + ["{ hashes[id] = x0 ^ x1; return; }"] * (not self.has_barriers)
        jump = self.one(*jumps)
        rare = f" && {self.variable()} % 5u == 0" if "return" in jump else ""
        return [f"if ({self.test(context)}{rare}) {jump}"]

    def exchange(self, context):
        """Between two barriers, each thread works on the slice of the next."""
        cell = f"{self.one('next_a', 'next_shared')}[{self.fixed_index()}]"
        work = self.one(f"{cell} += {self.variable()};", f"x0 = mix(x0, {cell});")
        return ["__syncthreads();", work, "__syncthreads();"]

    def ordered(self, context):
        view = self.one(*(view for view in self.views if view.takes_atomics))
        cell = f"&{view.name}[{self.fixed_index()}]"
        return [
            self.one(
                f"atomicAdd({cell}, x1);",
                f"x2 += atomicAdd({cell}, 3u);",
                f"*(volatile uint32_t *){cell} = x0;",
                f"x1 ^= *(volatile uint32_t *){cell};",
                "__threadfence();",
            )
        ]

    def one_writer(self, context):
        """Every thread has this cell's address, and one has the right to it."""
        owner = self.random.randrange(THREADS)
        return [f"if (threadIdx.x == {owner}) common[blockIdx.x * {THREADS} + {owner}] += {self.value(context, 1)};"]

    def wild(self, context):
        """`wild` points far outside every buffer in the threads whose `rounds` is 0."""
        cell = f"wild[{self.fixed_index()}]"
        work = self.one(f"x0 = mix(x0, {cell});", f"{cell} += x1;", f"{cell} = x2;")
        counter = self.name("k")
        return self.one(
            [f"if (rounds > {self.one('0', f'(int32_t)({self.variable()} & 3)')}) {work}"],
            [f"for (int {counter} = 0; {counter} < rounds; {counter}++) {work}"],
            braces(
                f"for (int {counter} = 0; {counter} < few; {counter}++)",
                [*self.observe(context), f"if ({self.one(counter, 0)} >= rounds) break;", work],
            ),
        )

    def head(self, context, is_together):
        """The lines that open a loop and start its body, the line that closes it, its counter and a bound on that."""
        k, w = self.name("k"), self.name("w")
        outer = [name for name, bound in context.counters if bound <= SHORT]
        count = self.one("few", "few", "none", "3", "(int)weights[4]", *(() if is_together else ("rounds", "rounds", *outer)))
        plain = f"for (int {k} = 0; {k} < {count}; {k}++)"
        choices = [(plain, [], SHORT)] * 5 + [
            (f"for (int {k} = 0; {k} < limit; {k}++)", [], LONG),
            (f"for ({self.one('int', 'uint32_t', 'int64_t')} {k} = 0; {k} < many; {k}++)", [], LONG),
            (f"for (int {k} = {count} - 1; {k} >= 0; {k}--)", [], SHORT),
            (f"for (int {k} = 1; {k} <= many - 1; {k} += {self.one('2', '3', 'few')})", [], LONG),
            (f"for (uint32_t {w} = all_ones; {w} != all_ones + {count}; {w}++)", [f"int {k} = {w} + 1;"], SHORT),
            (f"for (const uint32_t *{w} = input; {w} != input + {count}; {w}++)", [f"int {k} = {w} - input;"], SHORT),
            (f"for (uint8_t {w} = 254; {w} != (uint8_t)(254 + {count}); {w}++)", [f"uint8_t {k} = {w} + 2;"], SHORT),
        ]
        if self.wraps:
            start = [f"int {k} = {w} + lowest + 2;", f"x1 = mix(x1, (int64_t){w});"]
            choices += [(f"for (int {w} = lowest - 2; {w} != lowest - 2 + {count}; {w}++)", start, SHORT)]
            choices += [
                (f"for (int {w} = lowest - 2; {w} > limit; {w}++)", start, SHORT),
                (f"for (int {w} = lowest - 2; {w} > 0; {w} += few)", start, SHORT),
            ]
        if not is_together:
            choices += [
                (f"for (int {k} = slot; {k} < many; {k} += few + slot)", [], LONG),
                (f"for (int {k} = 0; {k} < {count} && {self.test(context)}; {k}++)", [], SHORT),
                (f"for (int {k} = 0; {self.test(context)} && {k} < {count}; {k}++)", [], SHORT),
            ]
        opening, start, bound = self.one(*choices)
        if self.chance(0.1):
            return [f"int {k} = 0;", "do"], [], f"}} while (++{k} < {count});", (k, SHORT)
        return [*self.one([], [], [], ["#pragma unroll 1"], ["#pragma unroll 2"]), opening], start, "}", (k, bound)

    def loop(self, context):
        is_together = context.is_together and self.has_barriers and self.chance(0.6)
        views = tuple(self.one(*self.views) for _ in range(self.one(1, 2, 3)))
        outside = dataclasses.replace(context, counters=context.counters[-1:] * self.chance(0.5))
        cells = [f"{view.name}[{self.index(view, outside)}]" for view in views for _ in range(self.one(1, 1, 2))]
        cells = [cell for cell in cells if "[x" not in cell] + list(context.cells[:1])
        streams = views if self.chance(0.4) else (self.one(*self.views),)
        opening, start, closing, counter = self.head(dataclasses.replace(context, cells=tuple(cells)), is_together)
        inner = Context((*context.counters, counter), tuple(cells), streams, is_together, context.depth + 1)
        return opening[:-1] + braces(opening[-1], start + self.block(inner, 5, not is_together), closing)

    def grid_loop(self, context):
        """The threads of the grid share out `stream`."""
        i = self.name("i")
        source = f"inputs[{i}{self.one('', ' + 1', ' + few')}]"
        work = self.one(
            f"x0 = mix(x0, {source});",
            f"stream[{i}] += {source} + {self.value(context, 1)};",
            f"x1 = mix(x1, stream[{i}]), stream[{i}] = {self.division(f'({i} + x1)', '(u1 | 1u)')};",
        )
        work = self.one(work, work, f"if ({self.one(f'{i} % 3', f'{i} + 70 < total', self.fixed_test())}) {work}")
        step = self.one("blockDim.x * gridDim.x", f"{BLOCKS * THREADS}", f"{BLOCKS * THREADS // 8} * weights[1]")
        return [f"for ({self.one('int', 'uint32_t', 'uint64_t')} {i} = id; {i} < total; {i} += {step}) {work}"]

    def summing_loop(self, context):
        """A few cells of one buffer take in elements of the other, which the loop may come to or just miss."""
        own, other = self.random.sample(self.views[:2], 2)
        opening, start, closing, counter = self.head(context, False)
        inner = Context((counter,), depth=1)
        casts = [f"(({self.one('uint32_t', 'uint32_t', 'uint8_t', 'uint16_t')} *){view.name})" for view in (own, other)]
        cell = self.one(self.fixed_index(), f"{self.random.randrange(24)} + slot")
        lines = [
            f"{casts[0]}[({cell}) + {step}] {self.one('+=', '^=', '=')} {casts[1]}[{self.index(other, inner)}] + x0++;"
            for step in range(self.one(1, 1, 2))
        ]
        return opening[:-1] + braces(opening[-1], start + lines, closing)

    def far_access(self, counter, head, values):
        """An index that is in bounds in only some rounds, which may lie beyond a wrap of it or of the counter."""
        kind = self.one("uint32_t", *["int32_t"] * (self.wraps or head.kind != "int32_t"))
        scale, bias = self.one(1, 1, 2, 5), self.one(0, 0, 1, -3, 2**31)
        index = f"({kind})({scale}u * (uint32_t){counter} + {bias % 2**32}u)"
        if head.kind == "int32_t" and all(abs(value) < 2**24 for value in values) and abs(head.step) < 2**20:
            kind, bias = "int32_t", bias % 7
            index = f"{scale} * {counter} + {bias}"
        base = converted(scale * self.one(*values) + bias, kind) - self.random.randrange(INPUTS - 8)
        cells = [f"(input - ({base}ll + none))[{index}{more}]" for more in ("", " + 1", " + 3")]
        cell = f"({self.one('a', 'b')} - ({base}ll + none))[{index}]"
        work = self.one(f"x0 = mix(x0, {cells[0]});", f"{cell} += x1++;", f"x1 = mix(x1, {cell}), {cell} = {cells[0]};")
        lines = [f"if ((uint64_t)((int64_t)({index}) - {base}ll) < {INPUTS}) {work}"]
        lines += [f"if ((uint64_t)((int64_t)({index} + 3) - {base}ll) < {INPUTS}) x2 += {cells[2]};"] * self.chance(0.4)
        return lines + [f"x2 = mix(x2, (int64_t)({index}));"] * self.chance(0.5)

    def counted_loop(self, context):
        k, w = self.name("k"), self.name("w")
        head, values = random_head(self.random, LONG - 1, self.wraps)
        inner = Context(((k, LONG),), views=(self.one(*self.views),), is_together=False, depth=2)
        row = f"(input + {k})"
        lines = self.one([f"x0 = mix(x0, {w});"], [f"x1 += {row}[0] ^ {row}[slot];"], self.block(inner, 2), [])
        lines += self.far_access(w, head, values) if values and TYPES[head.kind][0] == 32 else self.observe(inner)
        pragma = self.one([], [], [f"#pragma unroll {self.one('', 2, 3, 4, 8)}"])
        lines += [f"if ({self.test(inner, 0)} && x0 % 4u == 0) break;"] * self.chance(0.5 if pragma else 0.1)
        condition = head.condition(w, self.random)
        if self.chance(0.2):
            lines.insert(0, f"if ({head.condition(w, self.random, True)}) break;")
            lines, condition = self.observe(inner) * self.chance(0.5) + lines, ""
        opening = f"for ({head.declaration(w)}; {condition}; {head.next(w, self.random)}, {k}++)"
        return [f"int {k} = 0;", *pragma, *braces(opening, lines)]

    def pointer_loop(self, context):
        w, name = self.name("w"), self.one("a", "b", "shared", "input")
        step, count = self.one(1, 1, 2, 3), self.one("many", "rounds", "weights[slot]", "weights[2]", "limit")
        head = self.one(
            f"*{w} = {name}; {w} {self.one('<', '<=')} {name} + {count}; {w} += {step}",
            f"*{w} = {name}; {w} != {name} + {count}; {w}++",
            f"*{w} = {name} + {count}; {w} > {name}; {w}--",
            f"*{w} = {name} + slot; {name} + {count} > {w}; {w} += few",
        )
        work = f"x0 = mix(x0, {w}[0] + {w}[{self.one(1, 'slot & 2')}]);"
        work += "" if name == "input" else self.one("", f" *{w} = x0;", f" {self.one('a', 'b')}[3] += *{w};")
        return [f"for ({'const ' * (name == 'input')}uint32_t {head}) {{ {work} }}"]

    def block(self, context, most, may_jump=False):
        room = context.depth < 3
        weights = {self.update: 10, self.observe: 6, self.real: 1, self.one_writer: 0.7, self.wild: 1}
        weights |= {self.branch: 5 * room, self.loop: 2 * (len(context.counters) < 3) * room, self.jump: 2 * may_jump}
        weights |= {self.exchange: 5 * (self.has_barriers and context.is_together), self.ordered: 2 * self.has_order}
        return [line for _ in range(self.random.randint(1, most)) for line in pick(self.random, weights)(context)]

    def body(self):
        lines = [self.declare_view() for _ in range(self.one(1, 2, 4))]
        lines += ["table.words[slot] = u0;"] * self.table_is_written
        for _ in range(self.one(3, 4, 5)):
            kinds = {self.loop: 5, self.counted_loop: 4, self.grid_loop: 1.5, self.pointer_loop: 1}
            lines += pick(self.random, kinds | {self.summing_loop: 4 - 3 * self.restricted})(Context())
            lines += self.block(Context(depth=2), 3) if self.chance(0.4) else []
        return lines

    def source(self, body):
        random = Random(self.table_words + self.names)

        def pointer(element, name):
            return f"{element} *{'__restrict__ ' * (random.random() < self.restricted)}{name}"

        buffers = [pointer("const uint32_t", "inputs"), pointer("float", "floats")]
        buffers += [pointer("uint32_t", name) for name in ("first", "second", "stream", "common", "hashes")]
        numbers = "uint32_t uniform, int few, int none, int many, int total, int64_t limit, uint32_t all_ones, int lowest"
        distance = "0" if self.overlap is None else f"((first - second) ^ none) + {self.overlap}"
        opening = [
            f"__shared__ __attribute__((aligned(16))) uint32_t pool[{THREADS * WORDS}];",
            f"__attribute__((aligned(16))) uint32_t own[{WORDS}];",
            f"uint32_t id = blockIdx.x * {THREADS} + threadIdx.x, next = (threadIdx.x + 1) % {THREADS};",
            f"const uint32_t *input = inputs + id * {INPUTS};",
            f"uint32_t *a = first + id * {SLICE}, *shared = pool + threadIdx.x * {WORDS};",
            f"uint32_t *b = second + {distance} + id * {SLICE};",
            f"uint32_t *next_a = first + (id - threadIdx.x + next) * {SLICE}, *next_shared = pool + next * {WORDS};",
            f"float *reals = floats + id * {REALS};",
            "const uint32_t u0 = input[0], u1 = input[1], u2 = input[2];",
            f"const int slot = input[{INPUTS - 1}], rounds = input[{INPUTS - 2}];",
            "uint32_t x0 = input[3], x1 = input[4], x2 = id, *wild = a + (rounds ? 0 : (int64_t)1 << 40);",
            "uint32_t primes[8] = {2, 3, 5, 7, 11, 13, 17};",
            "struct table copy = table;",
            "#pragma unroll 1",
            f"for (int i = 0; i < {WORDS}; i++) shared[i] = a[i] * 3, own[i] = ~b[i];",
        ]
        closing = [
            "#pragma unroll 1",
            f"for (int i = 0; i < {WORDS}; i++) x0 = mix(x0, (uint64_t)shared[i] << 32 | own[i]);",
            "hashes[id] = mix(mix(x0, x1), x2);",
        ]
        lines = [
            f"struct table {{ uint64_t longs[8]; uint32_t words[{self.table_words}]; int8_t bytes[8]; uint16_t halves[8]; }};",
            "__constant__ uint32_t weights[8] = {9, 8, 7, 6, 5, 4, 3, 2};",
            *braces(
                f"__global__ void run({', '.join(buffers)}, struct table table, {numbers})", opening + body + closing
            ),
        ]
        return PREAMBLE + HOST_SIDE + MIX + "\n".join(lines) + "\n"


def arguments(seed, table_words):
    random, count = Random(f"inputs {seed}"), BLOCKS * THREADS
    inputs = []
    for _ in range(count):
        inputs += [awkward_integer(random, 32) for _ in range(3)] + [random.getrandbits(32) for _ in range(INPUTS - 5)]
        inputs += [random.choice((0, 0, 1, 2, 3, SHORT)), random.randrange(4)]
    total = random.randrange(9 * count)
    table = [random.getrandbits(63) for _ in range(8)] + [random.getrandbits(32) for _ in range(table_words)]
    table += [random.randrange(-128, 128) for _ in range(8)] + [random.getrandbits(16) for _ in range(8)]
    return dict(
        inputs=u32(inputs),
        floats=array.array("f", (random.uniform(1, 9) for _ in range(count * REALS))),
        first=array.array("I", random.randbytes(4 * count * SLICE)),
        second=array.array("I", random.randbytes(4 * count * SLICE)),
        stream=array.array("I", random.randbytes(4 * total + 4)),
        common=u32(count),
        hashes=u32(count),
        table=tuple(table),
        uniform=random.getrandbits(32),
        few=random.randint(1, SHORT),
        none=0,
        many=random.choice((0, 1, LONG, *(random.randrange(LONG) for _ in range(5)))),
        total=total,
        limit=random.choice((0, *(random.randrange(LONG) for _ in range(5)))),
        all_ones=2**32 - 1,
        lowest=-(2**31),
    )


def source_lines(seeds):
    return Writer(*seeds).body()


def launches(seeds, lines=None):
    (seed,), writer = seeds, Writer(*seeds)
    body = writer.body()
    source = writer.source(body if lines is None else lines)
    flags = ("-fmad=false",) if seed % 8 else DETERMINISTIC  # Each turns contraction off.
    flags += ("-wrap=off",) * (seed % 2 and not writer.wraps)
    needs = ("kc", *["wrapping"] * writer.wraps, *["stored-pointers"] * (writer.overlap is not None))
    launch = Launch(source, "run", BLOCKS, THREADS, arguments(seed, writer.table_words), {}, flags=flags, needs=needs)
    yield with_host_answers(launch, ("floats", "first", "second", "stream", "common", "hashes"))


def cases(first, count):
    return [(str(seed), functools.partial(launches, [seed])) for seed in range(first, first + (count or 12))]
