"""Draws a kernel. Most have only a few of the FEATURES, since compilers have cheaper forms for simple kernels."""

import dataclasses
import math
from random import Random

from generated.frame import braces, pick
from generated.schedules.private import WORDS, Private, swap
from generated.schedules.program import (
    BARRIER,
    PREAMBLE,
    Branch,
    Broadcast,
    Call,
    Loop,
    Meeting,
    Sequence,
    Simple,
    Switch,
    assign,
    jump,
)
from generated.schedules.zones import STEPS, Counter, Extreme, Guarded, Slots, Tally, Type

FEATURES = (
    *("branches", "loops", "switches", "returns", "helpers", "fences"),
    *("values", "local", "tile", "pointers", "barriers", "warps"),
    *("zones", "twins", "variables", "shared", "plain", "widths", "unused", "retries"),
    *("fields", "locks"),
)
GRIDS = ((1, 1, 1), (2, 1, 1), (3, 1, 1), (7, 1, 1), (2, 2, 1), (1, 3, 1), (2, 1, 3), (3, 2, 2), (37, 1, 1))
BLOCKS = ((1, 1, 1), (5, 1, 1), (19, 1, 1), (32, 1, 1), (64, 1, 1), (70, 1, 1), (129, 1, 1), (7, 5, 1), (4, 3, 5))
MOST_THREADS = 330
# Times STEPS, the threads of these are below the 65,521 that zones.py counts on.
CROWDS = (((2, 1, 1), (1024, 1, 1)), ((3, 3, 1), (17, 5, 3)), ((10, 1, 1), (256, 1, 1)), ((9, 7, 11), (3, 1, 1)))


@dataclasses.dataclass
class Memory:
    name: str
    kind: str  # "buffer", "field" of a struct parameter, "variable" or "shared".
    type: Type
    size: int = 0


class Writer:
    def __init__(self, seed):
        self.random = random = Random(seed)
        self.features = set(random.sample(FEATURES, random.choice((0, 1, 1, 2, 2, 3, 4, 6, 9, 13, len(FEATURES)))))
        self.features |= {name for name in ("branches", "loops", "zones", "plain") if self.chance(0.2)}
        self.features |= {"plain"} if self.has("widths") else set()
        self.grid, self.block = random.choice(
            [(grid, block) for grid in GRIDS for block in BLOCKS if 4 < math.prod(grid + block) <= MOST_THREADS]
        )
        if self.chance(0.08):
            self.features = self.features - {"retries", "locks"} | {"crowd"}
            self.grid, self.block = random.choice(CROWDS)
        self.size, self.threads = math.prod(self.block), math.prod(self.grid + self.block)
        self.counters, self.loops, self.repeats, self.steps, self.helpers, self.in_helper = [], 0, 1, 0, [], False
        self.memories, self.zones, self.private = [], [], Private(self)
        for _ in range(random.randint(2, 4) if self.has("zones") else 1):
            self.add_zone(False)
        for _ in range(random.randint(1, 2) if self.has("shared") else 0):
            self.add_zone(True)
        self.body = self.kernel_body()

    def chance(self, probability):
        return self.random.random() < probability

    def has(self, feature):
        return feature in self.features

    def wants(self, feature, probability):
        return self.has(feature) and self.chance(probability)

    def retries(self):
        """A retry loop may take a round for each thread, so it stays out of long loops."""
        return self.has("retries") and self.repeats <= 3 and not self.in_helper

    def spend(self, steps):
        """Takes serial numbers if any are left, beyond one for each zone's first or last access."""
        fits = self.steps + steps * self.repeats <= STEPS - len(self.zones)
        self.steps += steps * self.repeats * fits
        return fits

    def add_zone(self, is_shared):
        kinds = {
            Counter: 4,
            Extreme: 2,
            Slots: 4 + 20 * self.has("widths"),
            Tally: 2 * bool(self.zones) + 2 * is_shared,
        }
        kinds[Guarded] = 6 * (self.has("locks") and not is_shared)
        zone = pick(self.random, kinds)(f"z{len(self.zones)}", self)
        zone.is_shared = is_shared
        for is_twin in range(1 + (not is_shared and self.wants("twins", 0.8))):
            kind = "shared" if is_shared else "variable" if self.wants("variables", 0.6) else "buffer"
            kind = "field" if kind == "buffer" and self.wants("fields", 0.7) else kind
            others = [memory for memory in self.memories if memory.kind == kind]
            if not others or len(self.memories) < 3 and self.chance(0.5 + 0.3 * is_twin):
                others = [Memory("fields." * (kind == "field") + f"m{len(self.memories)}", kind, zone.type)]
                self.memories += others
            memory = self.random.choice(others)
            offset = -(-memory.size // 16) * 16
            zone.homes.append((memory, offset))
            memory.size = offset + -(-zone.size // 8) * 8 if offset or zone.size % 4 else zone.size
        self.zones.append(zone)

    def expression(self, depth):
        if depth and self.chance(0.6):
            left, right = self.expression(depth - 1), self.expression(depth - 1)
            return self.random.choice((f"U({left} + {right})", f"({left} ^ {right} >> 2)", f"mix({left} + {right})"))
        return self.random.choice(("a", "a", "b", "b", "t", "id", "u", *self.counters))

    def condition(self):
        if self.chance(0.25):
            return self.random.choice(("t == 0", f"t < {self.random.randint(1, 40)}", f"id < {self.threads * 2 // 3}"))
        return f"{self.expression(1)} % {self.random.choice((2, 3, 5))} {self.random.choice(('==', '!=', '!='))} 0"

    def access(self):
        self.sites -= 1
        return self.random.choice(self.zones).access() if self.spend(1) else assign("b", self.expression(2))

    def meeting(self):
        lanes = f"(t - t % 32 + 32 > {self.size}) * {self.size % 32} + (t - t % 32 + 32 <= {self.size}) * 32"
        test, value, lane = self.condition(), self.expression(1), f"{self.expression(1)} % ({lanes})"

        def ballot(thread, offers):
            first = thread("t - t % 32")
            return sum(offers.get(first + lane, 0) << lane for lane in range(32))

        def shuffle(thread, offers):
            return offers[thread(f"t - t % 32 + {lane}")]

        choices = []
        if self.has("barriers"):
            count = Meeting(f"__syncthreads_count({test})", True, "u", test, lambda _, offers: sum(offers.values()))
            choices += [BARRIER, BARRIER, count]
        if self.has("tile"):
            choices += [self.private.exchange()] * 2
        if self.has("warps"):
            choices += [Meeting(f"__ballot_sync(~0u, {test})", False, "b", test, ballot)]
        if self.has("warps") and not self.has("returns"):  # A lane that has returned has no value to give.
            choices += [Meeting(f"__shfl_sync(~0u, {value}, {lane})", False, "a", value, shuffle)] * 2
        if self.has("warps") and self.chance(0.3):
            return Broadcast(test, Sequence([self.access()]))
        return self.random.choice(choices)

    def loop(self, depth, is_uniform):
        most = self.random.choice((2, 3, 3, 5) if self.repeats == 1 else (2,))
        bound = str(most) if self.chance(0.25) else f"{'u' if is_uniform else self.expression(1)} % {most + 1}"
        self.loops += 1
        self.counters.append(f"i{self.loops}")
        self.repeats *= most
        body = self.sequence(depth, () if is_uniform else ("break", "continue"), is_uniform)
        self.repeats //= most
        return Loop(self.counters.pop(), bound, body, self.chance(0.7))

    def sequence(self, depth, jumps, is_uniform):
        return Sequence([self.statement(depth, jumps, is_uniform) for _ in range(self.random.randint(1, 4))])

    def statement(self, depth, jumps, is_uniform):
        """`is_uniform` says that all threads of the block that have not returned come here together."""
        nests, twins = depth > 0 and self.sites > 0, [zone for zone in self.zones if len(zone.homes) > 1]
        meets = is_uniform and any(map(self.has, ("barriers", "tile", "warps")))
        keeps = not self.in_helper and any(map(self.has, ("values", "local", "tile", "pointers")))
        weights = {
            "access": 5 * (self.sites > 0),
            "assign": 1,
            "private": 5 * keeps,
            "swap": 1.5 * bool(twins and not self.in_helper),
            "meeting": 4 * meets,
            "fence": self.has("fences"),
            "jump": 1.5 * bool(jumps),
            "return": self.has("returns"),
            "call": 3 * bool(self.helpers and not self.in_helper),
            "branch": 3 * nests * self.has("branches"),
            "loop": 3 * nests * self.has("loops"),
            "switch": 2 * nests * self.has("switches"),
        }
        form, stays_uniform = pick(self.random, weights), meets and self.chance(0.5)
        if form == "access":
            return self.access()
        if form == "private":
            return self.private.statement()
        if form == "swap":
            return swap(*self.random.choice(twins).pointers())
        if form == "meeting":
            return self.meeting()
        if form == "fence":
            return Simple("__threadfence();")
        if form == "jump":
            return Branch(self.condition(), Sequence([jump(self.random.choice(jumps))]), Sequence([]))
        if form == "return":
            return Branch(f"{self.expression(1)} % 7 == 3", self.leave(), Sequence([]))
        if form == "call":
            name, body, steps = self.random.choice(self.helpers)
            if self.spend(steps):
                return Call(name, body, self.expression(1))
        if form == "branch":
            then, otherwise = (
                self.sequence(depth - 1, jumps, stays_uniform) if self.chance(odds) else Sequence([])
                for odds in (1, 0.5)
            )
            return Branch("u % 3 != 1" if stays_uniform else self.condition(), then, otherwise)
        if form == "loop":
            return self.loop(depth - 1, stays_uniform)
        if form == "switch":
            labels = self.random.sample((0, 1, 2, 3, None), self.random.randint(2, 3))
            cases = {label: self.sequence(depth - 1, ("break", *jumps), False) for label in labels}
            for arm in cases.values():
                arm.statements += [jump("break")] * self.chance(0.7)
            return Switch(f"{self.expression(1)} % 4", cases)
        return assign(self.random.choice("ab"), self.expression(2))

    def leave(self):
        if self.in_helper:
            return Sequence([jump("return", "return a;")])

        def save(thread):
            thread.variables["mine"][:2] = thread("a"), thread("U(b + s)")

        return Sequence([*self.private.summary(), Simple("mine[0] = a, mine[1] = b + s;", save), jump("return")])

    def statements(self, sites, depth, is_uniform):
        self.sites, statements = sites, []
        while self.sites > 0 or self.chance(0.4):
            statements.append(self.statement(depth, (), is_uniform))
        return statements

    def kernel_body(self):
        self.in_helper = True
        for index in range(self.random.randint(1, 2) if self.has("helpers") else 0):
            body = Sequence([*self.statements(self.random.randint(1, 2), 2, False), self.leave()])
            self.helpers.append((f"helper{index}", body, self.steps))
            self.steps = 0
        self.in_helper = False
        sites = self.random.choice((1, 1, 2, 3) if len(self.features) < 3 else (1, 2, 3, 5, 8, 12))
        statements = self.statements(sites, 3, True)
        for zone in self.zones:
            if zone.needs_atomic:
                statements.insert(self.random.randint(0, len(statements)), zone.atomic(choice="id % 2"))
        last_looks = [zone.load(index=f"t % {zone.length}") for zone in self.zones if zone.is_shared]
        return Sequence([*statements, *[BARRIER] * bool(last_looks), *last_looks, self.leave()])

    def source(self):
        pointers = [(zone, name, *home) for zone in self.zones for name, home in zip(zone.pointers(), zone.homes)]
        context = {"unsigned t": "t", "unsigned id": "id", "unsigned u": "u", "unsigned &s": "s", "u64 &seen": "seen"}
        context |= {"u64 *log": "log"} | {f"{zone.type.name} *{name}": name for zone, name, _, _ in pointers}

        def arrays(kind, space):
            chosen = (m for m in self.memories if m.kind == kind)
            return [f"{space} __align__(16) {m.type.name} {m.name}[{m.size * 8 // m.type.width}];" for m in chosen]

        lines = [PREAMBLE, f"#define THREADS {self.threads}", *arrays("variable", "__device__")]
        fields = "".join(f"{m.type.name} *{m.name.split('.')[1]}; " for m in self.memories if m.kind == "field")
        lines += [f"struct Fields {{ int unused; {fields}}};"] * bool(fields)
        lines += [f"#define ARGUMENTS {', '.join(context.values())}"] * bool(self.helpers)
        for name, body, _ in self.helpers:
            lines += braces(
                f"__device__ static unsigned {name}(unsigned a, unsigned b, {', '.join(context)})", body.code()
            )
        start = [
            "unsigned t = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;",
            "unsigned u = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;",
            f"unsigned id = u * {self.size} + t, s = id, *mine = out + {WORDS} * id, a = mine[0], b = mine[1];",
            "u64 seen = 0;",
            *arrays("shared", "__shared__"),
            *self.private.declarations(),
        ]
        for zone, name, memory, offset in pointers:
            address = f"({zone.type.name} *)((char *){memory.name} + {offset})" if offset else memory.name
            start.append(f"{zone.type.name} *{name} = {address};")
            if zone.is_shared:
                value = zone.type.from_bits(f"{zone.start}ull")
                start.append(f"for (unsigned i = t; i < {zone.length}; i += {self.size}) {name}[i] = {value};")
        start += BARRIER.code() * self.has("shared")
        buffers = "".join(f", {m.type.name} *{m.name}" for m in self.memories if m.kind == "buffer")
        buffers += ", Fields fields" * bool(fields)
        return "\n".join(
            [*lines, *braces(f"__global__ void run(unsigned *out, u64 *log{buffers})", start + self.body.code()), ""]
        )
