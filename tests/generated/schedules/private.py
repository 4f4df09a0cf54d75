"""What a thread must still have after each access: values of every type, arrays, and pointers into any memory.

`mine` is the thread's part of the output, `local` an array of its own, and `tile` has a word for each thread of the block.
"""

from generated.schedules.program import BARRIER, Sequence, Simple, unsigned
from harness.reference import signed

WORDS = 4  # In `mine` and in `local`.

# By name: the type, how it takes the unsigned x, how it gives an unsigned back, and what that is.
VALUES = {
    "flag": ("bool", "x & 4", "flag", lambda x: x >> 2 & 1),
    "tiny": ("signed char", "x", "tiny", lambda x: signed(x, 8)),
    "byte": ("unsigned char", "x", "byte", lambda x: x % 256),
    "brief": ("short", "x", "brief", lambda x: signed(x, 16)),
    "wide": ("u64", "W(x) * 1000003", "(wide >> 16)", lambda x: x * 1000003 >> 16),
    "single": ("float", "(x & 65535) * 0.25f", "(single * 8)", lambda x: x % 65536 * 2),
    "twice": ("double", "x * 0.5", "(twice + 0.5)", lambda x: (x + 1) // 2),
    "quad": (
        "uint4",
        "make_uint4(x, 1, x >> 3, ~x)",
        "(quad.x * quad.y + quad.z ^ quad.w)",
        lambda x: x + (x >> 3) ^ ~x,
    ),
    "odd": (
        "Odd",
        "Odd{{(char)(x & 1), 1, 2, 3, 4, 5, (char)(x >> 8)}}",
        "odd.c[odd.c[0] * 6]",
        lambda x: x % 2 * signed(x >> 8, 8),
    ),
    "record": (
        "Record",
        "Record{(char)x, W(x) << 20}",
        "(record.c + (record.w >> 24))",
        lambda x: signed(x, 8) + (x >> 4),
    ),
}


class Private:
    def __init__(self, writer):
        self.writer, self.random = writer, writer.random
        self.values = self.random.sample(list(VALUES), self.random.randint(1, 6)) if writer.has("values") else []
        self.arrays = ["mine"] + ["local"] * writer.has("local") + ["tile"] * writer.has("tile")
        self.pointers = ["near", "far"] * writer.has("pointers")
        self.is_dynamic = writer.has("tile") and writer.chance(0.5)

    def declarations(self):
        lines = ["struct Record { char c; u64 w; };"] * ("record" in self.values)
        lines += ["struct Odd { char c[7]; };"] * ("odd" in self.values)
        lines += [
            f"{VALUES[name][0]} {name}; {{ unsigned x = a; {name} = {VALUES[name][1]}; }}" for name in self.values
        ]
        if "local" in self.arrays:
            lines.append(f"unsigned local[{WORDS}] = {{a, b, t, u}};")
        if "tile" in self.arrays:
            shape = (
                "extern __shared__ unsigned tile[]"
                if self.is_dynamic
                else f"__shared__ unsigned tile[{self.writer.size}]"
            )
            lines += [f"{shape};", "tile[t] = b;"]
        return lines + [f"unsigned *{name} = mine + {2 + k};" for k, name in enumerate(self.pointers)]

    def start(self, thread, mine, tile):
        """A pointer is a list and an index."""
        variables = thread.variables
        variables.update(dict.fromkeys(self.values, thread("a")), mine=mine, tile=tile, near=(mine, 2), far=(mine, 3))
        variables["local"], tile[thread("t")] = [thread(name) for name in "abtu"], thread("b")

    def element(self):
        """A word of the thread's own, and a function that gives a pointer to it."""
        name = self.random.choice(self.arrays + self.pointers)
        if name in self.pointers:
            return f"*{name}", lambda thread: thread.variables[name]
        index = "t" if name == "tile" else f"{self.writer.expression(0)} % {WORDS}"
        return f"{name}[{index}]", lambda thread: (thread.variables[name], thread(index))

    def absorb(self, text, value):
        def effect(thread):
            thread.variables["b"] = unsigned(thread("b") * 5 + value(thread))

        return Simple(f"b = b * 5 + U({text});", effect)

    def read_value(self, name):
        return self.absorb(VALUES[name][2], lambda thread: VALUES[name][3](thread(name)))

    def read_word(self, text, locate):
        return self.absorb(text, lambda thread: locate(thread)[0][locate(thread)[1]])

    def statement(self):
        value, (text, locate) = self.writer.expression(1), self.element()
        if self.values and self.writer.chance(0.6 if len(self.arrays + self.pointers) > 1 else 1):
            name = self.random.choice(self.values)
            if self.writer.chance(0.4):
                return self.read_value(name)
            code = f"{{ unsigned x = {value}; {name} = {VALUES[name][1]}; }}"
            return Simple(code, lambda thread: thread.variables.update({name: thread(value)}))
        if self.pointers and self.writer.chance(0.2):
            return swap(*self.pointers)
        if self.pointers and self.writer.chance(0.4):
            name = self.random.choice(self.pointers)
            return Simple(f"{name} = &{text};", lambda thread: thread.variables.update({name: locate(thread)}))
        if self.writer.chance(0.4):
            return self.read_word(text, locate)
        return Simple(
            f"{text} = {value};", lambda thread: locate(thread)[0].__setitem__(locate(thread)[1], thread(value))
        )

    def exchange(self):
        index = f"{self.random.choice(('0', '(t + 1)', self.writer.expression(1)))} % {self.writer.size}"
        read = self.read_word(f"tile[{index}]", lambda thread: (thread.variables["tile"], thread(index)))
        return Sequence([BARRIER, read, BARRIER])

    def summary(self):
        """Statements that make `b` depend on all of it."""
        words = [("local", str(k)) for k in range(WORDS) if "local" in self.arrays] + [("tile", "t")] * (
            "tile" in self.arrays
        )
        return [
            *map(self.read_value, self.values),
            *(self.read_word(f"{n}[{k}]", lambda thread, n=n, k=k: (thread.variables[n], thread(k))) for n, k in words),
            *(self.read_word(f"*{n}", lambda thread, n=n: thread.variables[n]) for n in self.pointers),
        ]


def swap(one, other):
    def effect(thread):
        thread.variables.update({one: thread.variables[other], other: thread.variables[one]})

    return Simple(f"{{ auto kept = {one}; {one} = {other}; {other} = kept; }}", effect)
