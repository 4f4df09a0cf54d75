"""Statements that can both print themselves as CUDA and be replayed from what the threads logged.

An expression is text that means the same in C and in Python, given the functions below. A statement's `run` is a
generator: it yields where the thread meets others, and returns the jump that it ends in, if any.
"""

import dataclasses
import functools
from collections.abc import Callable

from generated.frame import braces
from generated.schedules.interleaving import Access

PREAMBLE = """typedef unsigned long long u64;
#define U(x) ((unsigned)(x))
#define W(x) ((u64)(x))
#define DIV(x, y) ((x) / (y))
#define SKIP() (s += THREADS)
#define NOTE(x) (log[s] = seen = (x), a = a * 3 + U(seen ^ seen >> 32), SKIP())
__device__ static unsigned mix(unsigned x) { x *= 0x9e3779b1; x ^= x >> 15; x *= 0x85ebca6b; return x ^ x >> 13; }"""


def unsigned(x):
    return x % 2**32


def mix(x):
    x = unsigned(x * 0x9E3779B1)
    x = unsigned((x ^ x >> 15) * 0x85EBCA6B)
    return x ^ x >> 13


FUNCTIONS = {"U": unsigned, "W": lambda x: x % 2**64, "DIV": lambda x, y: x // y, "mix": mix}


@functools.cache
def compiled(expression):
    return compile(expression, "expression", "eval")


class Thread:
    """`s` is a serial number that no two accesses of the launch share, and the place in the log of the next one."""

    def __init__(self, variables, log, step, accesses):
        self.variables, self.log, self.step, self.accesses = variables, log, step, accesses
        self.last, self.logged = [], []

    def __call__(self, expression):
        return int(eval(compiled(expression), FUNCTIONS, self.variables))

    def skip(self):
        self.variables["s"] += self.step

    def note(self):
        """The value that the kernel says it got."""
        self.logged.append(self("s"))
        self.variables["seen"] = seen = self.log[self("s")]
        self.variables["a"] = self("U(a * 3 + (seen ^ seen >> 32))")
        self.skip()
        return seen

    def make(self, what, *effects):
        """Records accesses that follow the thread's earlier ones, in any order among themselves."""
        self.last = [Access(f"thread {self('id')}'s {what}", self.last, **effect) for effect in effects]
        self.accesses += self.last


def run_block(body, threads):
    """Runs the threads from one meeting to the next. All that have not returned come to the same one."""
    running, answers = {thread: body.run(thread) for thread in threads}, {}
    while running:
        offers = {}
        for thread, steps in list(running.items()):
            try:
                meeting, offers[thread("t")] = steps.send(answers.get(thread))
            except StopIteration:
                del running[thread]
        answers = {thread: meeting.answer(thread, offers) for thread in running}
        if running and meeting.is_barrier:
            barrier = Access("a barrier", [access for thread in threads for access in thread.last])
            threads[0].accesses.append(barrier)
            for thread in threads:
                thread.last = [barrier]


@dataclasses.dataclass
class Simple:
    text: str
    effect: Callable = lambda thread: None  # Returns a jump, or None.

    def code(self):
        return [self.text]

    def run(self, thread):
        yield from ()
        return self.effect(thread)


def assign(name, expression):
    return Simple(f"{name} = {expression};", lambda thread: thread.variables.update({name: thread(expression)}))


def jump(kind, text=None):
    return Simple(text or f"{kind};", lambda thread: kind)


@dataclasses.dataclass
class Meeting:
    """A barrier or warp operation. `answer` gives a thread its result, from the offers by thread index."""

    call: str
    is_barrier: bool
    into: str | None = None
    offer: str = "0"
    answer: Callable = lambda thread, offers: 0

    def code(self):
        return [f"{self.into} += {self.call};" if self.into else f"{self.call};"]

    def run(self, thread):
        answer = yield self, thread(self.offer)
        if self.into:
            thread.variables[self.into] = unsigned(thread(self.into) + answer)


BARRIER = Meeting("__syncthreads()", True)


@dataclasses.dataclass
class Sequence:
    statements: list

    def code(self):
        return [line for statement in self.statements for line in statement.code()]

    def run(self, thread):
        for statement in self.statements:
            if ending := (yield from statement.run(thread)):
                return ending


@dataclasses.dataclass
class Branch:
    condition: str
    then: Sequence
    otherwise: Sequence

    def code(self):
        lines = braces(f"if ({self.condition})", self.then.code())
        return lines[:-1] + braces("} else", self.otherwise.code()) if self.otherwise.statements else lines

    def run(self, thread):
        return (self.then if thread(self.condition) else self.otherwise).run(thread)


@dataclasses.dataclass
class Broadcast:
    """Some lanes of each warp run the body, and then take the lowest one's `a`."""

    condition: str
    body: Sequence
    is_barrier = False

    def code(self):
        then = braces("if (lanes >> t % 32 & 1)", [*self.body.code(), "b += __shfl_sync(lanes, a, __ffs(lanes) - 1);"])
        return braces(f"if (unsigned lanes = __ballot_sync(~0u, {self.condition}))", then)

    def answer(self, thread, offers):
        first = thread("t - t % 32")
        return next((offers[t] for t in range(first, first + 32) if offers.get(t) is not None), None)

    def run(self, thread):
        if takes_part := thread(self.condition):
            yield from self.body.run(thread)
        answer = yield self, thread("a") if takes_part else None
        if takes_part:
            thread.variables["b"] = unsigned(thread("b") + answer)


@dataclasses.dataclass
class Loop:
    counter: str
    bound: str
    body: Sequence
    tests_first: bool

    def code(self):
        i = self.counter
        if self.tests_first:
            return braces(f"for (unsigned {i} = 0; {i} < {self.bound}; {i}++)", self.body.code())
        return [f"unsigned {i} = 0;", *braces("do", self.body.code(), f"}} while (++{i} < {self.bound});")]

    def run(self, thread):
        count = 0
        while count < thread(self.bound) or not (count or self.tests_first):
            thread.variables[self.counter] = count
            ending = yield from self.body.run(thread)
            if ending in ("break", "return"):
                return ending if ending == "return" else None
            count += 1


@dataclasses.dataclass
class Switch:
    selector: str
    cases: dict  # By label; None is the default.

    def code(self):
        labels = ("default:" if label is None else f"case {label}:" for label in self.cases)
        arms = (braces(label, arm.code()) for label, arm in zip(labels, self.cases.values()))
        return braces(f"switch ({self.selector})", [line for arm in arms for line in arm])

    def run(self, thread):
        labels, label = list(self.cases), thread(self.selector)
        first = labels.index(label) if label in labels else [*labels, None].index(None)
        ending = yield from Sequence(list(self.cases.values())[first:]).run(thread)
        return None if ending == "break" else ending


@dataclasses.dataclass
class Call:
    """Of a helper that takes `a` and `b` by value, and returns its `a`."""

    name: str
    body: Sequence
    argument: str

    def code(self):
        return [f"b += {self.name}({self.argument}, a, ARGUMENTS);"]

    def run(self, thread):
        a, b = thread("a"), thread("b")
        thread.variables.update(a=thread(self.argument), b=a)
        yield from self.body.run(thread)
        thread.variables.update(a=a, b=unsigned(b + thread("a")))
