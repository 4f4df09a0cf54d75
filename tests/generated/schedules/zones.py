"""Stretches of memory that threads contend for. Each kind draws only accesses that keep interleaving.py's promises."""

import dataclasses
import operator
import struct

from generated.frame import pick
from generated.schedules.interleaving import Illegal, Merge
from generated.schedules.program import Branch, Sequence, Simple
from harness.reference import UPDATES, signed

STEPS = 24  # The most serial numbers that a thread uses.
BYTE_VALUES = 251


@dataclasses.dataclass(frozen=True)
class Type:
    """Values are held as their bits."""

    name: str
    width: int
    vector: str = ""
    is_signed: bool = False
    real: str = ""  # The code of a float type in `struct`.

    def number(self, bits):
        if self.real:
            return struct.unpack(self.real, bits.to_bytes(self.width // 8, "little"))[0]
        return signed(bits, self.width) if self.is_signed else bits

    def bits(self, number):
        return int.from_bytes(struct.pack(self.real, number), "little") if self.real else number % 2**self.width

    def from_bits(self, text):
        return {"f": "__uint_as_float", "d": "__longlong_as_double", "": f"({self.name})"}[self.real] + f"({text})"

    def to_bits(self, text):
        cast = f"({UNSIGNED[self.width].name})"
        return {"f": "__float_as_uint", "d": "__double_as_longlong", "": cast}[self.real] + f"({text})"

    def apply(self, operation, old, *operands):
        return self.bits(OPERATIONS[operation](*map(self.number, (old, *operands))))


UNSIGNED = {
    8: Type("unsigned char", 8, "uchar"),
    16: Type("unsigned short", 16, "ushort"),
    32: Type("unsigned", 32, "uint"),
    64: Type("u64", 64, "ulonglong"),
}
INT, LONG = Type("int", 32, is_signed=True), Type("long long", 64, is_signed=True)
FLOAT, DOUBLE = Type("float", 32, real="f"), Type("double", 64, real="d")
INTEGERS = (UNSIGNED[32], UNSIGNED[32], INT, UNSIGNED[64], LONG)

OPERATIONS = UPDATES | {"Scale": lambda old, term: old * 5 + term}  # Only a retry loop can scale.
RETRIED = {
    "Add": "old + x",
    "Or": "old | x",
    "Xor": "old ^ x",
    "Min": "x < old ? x : old",
    "Max": "x > old ? x : old",
    "Scale": "old * 5 + x",
}


def scrambled(text, width):
    """Different for each value of the text, and 0 only for 0."""
    return f"mix({text})" if width == 32 else f"(W(mix({text})) << 32 | mix(U({text}) ^ 1234567))"


class Zone:
    """`length` cells that all begin as `start`. With two homes, the pointers `z` and `z_twin` may trade places."""

    allows_loads = True
    spare = 0  # Cells after the others, which must end as they began.

    def __init__(self, name, writer):
        self.name, self.writer, self.random = name, writer, writer.random
        self.length = self.random.choice((1, 1, 2, 5, 16, 67, 300))
        self.homes, self.is_shared, self.needs_atomic = [], False, False  # A home is a memory and an offset in bytes.
        self.choose()
        self.size = (self.length + self.spare) * self.type.width // 8

    def pointers(self):
        return [self.name, f"{self.name}_twin"][: len(self.homes)]

    def index(self, count):
        form = pick(self.random, {"fixed": 2 + 99 * (count == 1), "block": 1, "own": 1, "any": 4})
        if form == "fixed":
            return str(self.random.randrange(count))
        return f"{dict(block='u', own='id').get(form) or self.writer.expression(1)} % {count}"

    def site(self, text, effect, index=None, choice=None):
        """A statement with the cell's index in `at` and its address in `p`. `effect` gets the cells from there on."""
        index, names = index or self.index(self.length), self.pointers()
        choice = choice or (self.writer.condition() if len(names) > 1 and self.writer.chance(0.5) else None)
        pointer = f"({choice} ? {names[1]} : {names[0]})" if choice and len(names) > 1 else names[0]

        def run(thread):
            at = thread.variables["at"] = thread(index)
            memory, offset = thread.variables[names[-1] if choice and thread(choice) else names[0]]
            effect(thread, [(memory, offset + (at + k) * self.type.width // 8) for k in range(8)])

        return Simple(f"{{ unsigned at = {index}; auto p = {pointer} + at; {text} }}", run)

    def split(self, cells, bits, type):
        width = self.type.width
        if bits >> type.width:
            raise Illegal(f"the log has {bits:#x} for a {type.name}")
        return {cells[k]: bits >> k * width & 2**width - 1 for k in range(type.width // width)}

    def spell(self, operation, type, operands, is_used):
        """Statements that make the atomic, and leave its result in `old` if that is used."""
        p = "p" if type == self.type else f"({type.name} *)p"
        values = ", ".join(map(type.from_bits, operands))
        start = f"{type.name} x = {values}, old = *{p};"
        if operation == "Scale" or (operation in RETRIED and self.writer.retries() and self.writer.chance(0.6)):
            word = UNSIGNED[type.width].name
            swap = f"atomicCAS(({word} *)p, was, {type.to_bits(RETRIED[operation])})"
            early = {"Min": "if (old <= x) break; ", "Max": "if (old >= x) break; "}.get(operation, "")
            body = f"{early * self.writer.chance(0.5)}was = {type.to_bits('old')}; old = {type.from_bits(swap)};"
            return f"{start} {word} was; do {{ {body} }} while ({type.to_bits('old')} != was);"
        if operation in ("Min", "Max") and not is_used and self.writer.chance(0.3):
            return f"{start} if (x {'<' if operation == 'Min' else '>'} old) atomic{operation}(p, x);"
        return f"{type.name} old = " * is_used + f"atomic{operation}({p}, {values});"

    def used(self, operation, *operands, type=None, **where):
        type = type or self.type

        def effect(thread, cells):
            values = [thread(operand) % 2**type.width for operand in operands]
            old = thread.note()
            reads, writes = (self.split(cells, bits, type) for bits in (old, type.apply(operation, old, *values)))
            thread.make(f"{operation} at {cells[0]}", dict(reads=reads, writes=writes))

        return self.site(f"{self.spell(operation, type, operands, True)} NOTE({type.to_bits('old')});", effect, **where)

    def unused(self, operation, operand, shows_in, guard=None, **where):
        def effect(thread, cells):
            if not guard or thread(guard):
                term = thread(operand) % 2**self.type.width
                proved_by = operator.eq if operation in ("Min", "Max") else shows_in
                merge = Merge(
                    cells[0],
                    term,
                    lambda old: self.type.apply(operation, old, term),
                    lambda x: shows_in(x, term),
                    lambda x: proved_by(x, term),
                )
                thread.make(f"unused {operation} at {cells[0]}", dict(merge=merge))
            thread.skip()

        text = self.spell(operation, self.type, [operand], False)
        return self.site((f"if ({guard}) {{ {text} }}" if guard else text) + " SKIP();", effect, **where)

    def load(self, type=None, **where):
        type = type or self.type
        value = self.random.choice((f"*({type.name} *)p", f"*(volatile {type.name} *)p"))

        def effect(thread, cells):
            thread.make(f"load at {cells[0]}", dict(reads=self.split(cells, thread.note(), type)))

        return self.site(f"NOTE({type.to_bits(value)});", effect, **where)

    def is_plain(self):
        """Plain accesses race unless an atomic touches the same memory; in shared memory, between the same barriers."""
        is_plain = self.allows_loads and not self.is_shared and self.writer.wants("plain", 0.45)
        self.needs_atomic |= is_plain
        return is_plain

    def access(self):
        return self.load() if self.is_plain() else self.atomic()


class Counter(Zone):
    """Moves one way, and wraps at most once. An unused add has a bit of its own, above all that the others reach."""

    def choose(self):
        self.type = self.random.choice((*INTEGERS, UNSIGNED[32], FLOAT, DOUBLE))
        self.operation = pick(self.random, {"Add": 7, "Sub": 1, "Inc": 1, "Dec": 1})
        self.stride = self.random.choice((1, 3, 7, 17))  # Between the serial numbers that get such a bit.
        self.has_marks = not self.type.real and not self.writer.has("crowd") and self.writer.wants("unused", 0.7)
        if self.type.real or self.has_marks or self.operation in ("Inc", "Dec") and self.type != UNSIGNED[32]:
            self.operation = "Add"
        starts = {"Inc": (0, 99990, 200000), "Dec": (9, 100000, 200000)}.get(self.operation, (0, 0, 2**32 - 40, -40))
        self.start = self.type.bits(
            self.random.choice((0, 1000.1) if self.type.real else starts) * (not self.has_marks)
        )

    def atomic(self, **where):
        value = self.writer.expression(1)
        if self.has_marks and self.writer.chance(0.5):
            guard = f"(s % {self.stride} == 0) & (s < {self.stride * (self.type.width - 16)})"
            return self.unused("Add", f"W(1) << 16 + DIV(s, {self.stride})", operator.and_, guard, **where)
        if self.type.real:
            one, two = self.type.bits(1), self.type.bits(2)
            terms = [str(one), f"{one} + W({value} % 99) * {(two - one) // 37}"]
        elif self.operation in ("Inc", "Dec"):
            terms = ["100000"]
        else:
            terms = ["1", "1", "3", f"{value} % 8", f"1 + {value} % 4"]
            terms += [f"W({value}) * 4099"] * 2 * (self.type.width == 64 and not self.has_marks)
        return self.used(self.operation, self.random.choice(terms), **where)


class Guarded(Zone):
    """Plain counters under a spin lock, which one thread of each block takes. The lock is a cell after them."""

    allows_loads, spare = False, 1

    def choose(self):
        self.type, self.start = UNSIGNED[32], 0
        self.length = min(self.length, 5)

    def spell(self, operation, type, operands, is_used):
        lock = f"p - at + {self.length}"
        take = self.random.choice((f"atomicCAS({lock}, 0, 1)", f"atomicExch({lock}, 1)"))
        update = f"unsigned old = *(volatile unsigned *)p; *(volatile unsigned *)p = old + {operands[0]};"
        return f"while ({take}) {{}} __threadfence(); {update} __threadfence(); atomicExch({lock}, 0);"

    def atomic(self, **where):
        add = self.used("Add", f"(1 + {self.writer.expression(1)} % 8)", **where)
        return Branch("t == 0", Sequence([add]), Sequence([]))


class Extreme(Zone):
    """Takes one of min, max, and, or: a value shows which terms it may have absorbed.

    Beside stores, no two unused atomics have one term: not knowing which came first would make the search long.
    """

    def choose(self):
        self.type = self.random.choice((*INTEGERS, FLOAT, DOUBLE))
        self.operation = self.random.choice(("Min", "Max") if self.type.real else ("Min", "Max", "And", "Or"))
        top = 1000 if self.type.real else 2 ** (self.type.width - 2)
        self.start = self.type.bits({"Min": top, "And": -1, "Or": 0, "Max": -top * self.type.is_signed}[self.operation])

    def atomic(self, **where):
        value, width = self.writer.expression(1), self.type.width
        is_unused, guard = self.writer.wants("unused", 0.5), None
        is_unique = is_unused and any(isinstance(zone, Slots) for zone in self.writer.zones)
        if self.operation in ("And", "Or"):
            bit, guard = (
                ("DIV(s, 3)", f"(s % 3 == 0) & (s < {3 * width})") if is_unique else (f"{value} % {width}", None)
            )
            term = "~" * (self.operation == "And") + f"(W(1) << {bit})"
        else:
            rising = f"(s * 8 + {value} % {8 if is_unique else 256})"
            value = "s" if is_unique else value
            term = self.random.choice((rising if self.operation == "Max" else f"999999 - {rising}", f"mix({value})"))
            if self.type.real:
                term = f"{self.type.bits(1)} + W({term}) % 1000003 | W({value} % 5 == 0) << {width - 1}"
            elif width == 64:
                term = f"W({term}) * 4294967291"
        if is_unused:
            return self.unused(
                self.operation, term, lambda x, y: self.type.apply(self.operation, x, y) == x, guard, **where
            )
        return self.used(self.operation, term, **where)


class Tally(Zone):
    """Takes unused atomics that commute, and is read only when all are done. Float terms are small multiples of 1/8."""

    allows_loads = False

    def choose(self):
        self.type, self.start = self.random.choice((*INTEGERS, FLOAT, FLOAT, DOUBLE)), 0
        self.operations = ["Add"] if self.type.real else self.random.choice((["Add"], ["Add", "Sub"], ["Xor"]))
        if self.type == UNSIGNED[32] and self.writer.chance(0.6):
            self.operations = self.random.choice((["Inc"], ["Dec"], ["Inc", "Dec"]))

    def atomic(self, **where):
        value, one = self.writer.expression(1), self.type.bits(1)
        term = scrambled(value, self.type.width)
        if self.type.real:
            term = f"{one} + W({value} % 32) * {(self.type.bits(2) - one) // 8}"
        if self.operations[0] in ("Inc", "Dec"):
            term = "36"
        return self.unused(self.random.choice(self.operations), term, lambda x, y: True, **where)


class Slots(Zone):
    """Takes stores and any atomics, over one cell or several, and each leaves a value of its own.

    Arithmetic on scrambled terms could bring a value back, about once in 2^32 pairs. A byte has too few values, so each
    run of serial numbers gets 8 bytes of its own.
    """

    def choose(self):
        self.type, self.start = self.random.choice(INTEGERS), 0
        self.spans = [1]
        if self.writer.wants("widths", 0.8):
            self.type = UNSIGNED[self.random.choice((8, 8, 16, 32, 32, 64))]
            self.spans = [span for span in (1, 2, 4, 8) if span * self.type.width <= 64]
            self.length = self.random.choice((4, 8, 40))
        if self.type.width == 8:
            self.length = 8 * (STEPS * self.writer.threads // BYTE_VALUES + 1)
        kinds = ("CAS", "CAS", "CAS", "Exch", "Exch", "Add", "Sub", "Xor", "Min", "Max", "Scale")
        self.operations = self.random.choices(kinds, k=self.random.choice((1, 1, 2, 6)))

    def aligned(self, span):
        if self.type.width == 8:
            return f"DIV(s, {BYTE_VALUES}) * 8 + {self.index(8 // span)} * {span}"
        return self.index(self.length // span) + f" * {span}" * (span > 1)

    def fresh(self, span=1, first=0):
        width = self.type.width

        def part(k):
            if width >= 32:
                return scrambled(f"s + 1 + 65536 * (at + {k})", width)
            return f"(s + 17 * (at + {k})) % {BYTE_VALUES if width == 8 else 65521} + 1"

        return " | ".join(f"W({part(first + k)}) << {k * width}" for k in range(span)) if span > 1 else part(first)

    def spanning(self, span):
        return UNSIGNED[span * self.type.width] if span > 1 else self.type

    def store(self, span, text, **where):
        type, value = self.spanning(span), self.fresh(span)

        def effect(thread, cells):
            thread.make(f"store at {cells[0]}", dict(writes=self.split(cells, thread(value), type)))
            thread.skip()

        return self.site(text.format(type.name, type.from_bits(value)) + " SKIP();", effect, **where)

    def vector(self, lanes):
        """CUDA does not promise that a vector moves in one piece, so each lane is an access."""
        name, values = f"{self.type.vector}{lanes}", [self.fresh(first=k) for k in range(lanes)]

        def load(thread, cells):
            thread.make(f"vector load at {cells[0]}", *(dict(reads={cell: thread.note()}) for cell in cells[:lanes]))

        def store(thread, cells):
            thread.make(f"vector store at {cells[0]}", *(dict(writes={c: thread(x)}) for c, x in zip(cells, values)))
            thread.skip()

        if self.writer.chance(0.5) and self.writer.spend(lanes - 1):
            notes = " ".join(f"NOTE(v.{lane});" for lane in "xyzw"[:lanes])
            return self.site(f"{name} v = *({name} *)p; {notes}", load, self.aligned(lanes))
        return self.site(f"*({name} *)p = make_{name}({', '.join(values)}); SKIP();", store, self.aligned(lanes))

    def access(self):
        if not self.is_plain():
            return self.atomic()
        span = self.random.choice(self.spans)
        if self.type.vector and self.length % 4 == 0 and self.writer.wants("widths", 0.3):
            return self.vector(2 if self.type.width == 64 else self.random.choice((2, 4)))
        if self.writer.chance(0.5):
            return self.load(self.spanning(span), index=self.aligned(span))
        return self.store(
            span, self.random.choice(("*({} *)p = {};", "*(volatile {} *)p = {};")), index=self.aligned(span)
        )

    def atomic(self, **where):
        operation = self.random.choice(self.operations)
        span = self.random.choice([n for n in self.spans if n * self.type.width >= (16 if operation == "CAS" else 32)])
        if operation != "CAS" and (span > 1 or operation == "Scale" and not self.writer.retries()):
            operation = "Exch"
        where["index"], operands = self.aligned(span), [self.fresh(span)]
        if operation == "Exch" and self.writer.wants("unused", 0.4):
            return self.store(span, "atomicExch(({} *)p, {});", **where)
        if operation == "CAS":
            operands.insert(0, self.random.choice(("0", "seen")))
        if operation in ("Add", "Sub", "Xor", "Scale"):  # Unlike any value that is stored, lest the two cancel.
            operands = [scrambled("s + 1000000000", self.type.width)]
        return self.used(operation, *operands, type=self.spanning(span), **where)
