"""A small language of kernels, with a model of how a block runs them in lock step.

Each construct has its source text and its meaning side by side. An expression is evaluated for a list of threads at
once and gives a value for each; a statement takes the threads that reach it and returns those that go on.
"""

import dataclasses
import functools
import operator

from generated.frame import braces
from harness.reference import FLOAT, UPDATES, signed

MASK = 2**32 - 1
VARIABLES = ("a", "b", "c")
OPERATORS = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "^": operator.xor,
    "&": operator.and_,
    "<": operator.lt,
    "==": operator.eq,
    ">>": operator.rshift,
    "%": operator.mod,
}


@dataclasses.dataclass
class Kind:
    """A type of cell, and how the kernel's 32-bit values go into it and come out."""

    type: str
    operations: tuple
    to_cell: str
    from_cell: str
    encode: object
    width: int = 32


KINDS = {
    "unsigned": Kind("unsigned", tuple(UPDATES), "%s", "%s", lambda value: value),
    "int": Kind(
        "int", ("Add", "Sub", "Min", "Max", "Xor", "Exch", "CAS"), "(int)%s", "(unsigned)%s", lambda value: value
    ),
    "wide": Kind(
        "unsigned long long",
        ("Add", "Min", "Max", "Or", "Xor", "Exch", "CAS"),
        "%s * 0x80000001ull",
        "fold(%s)",
        lambda value: value * 0x80000001,
        64,
    ),
    "float": Kind(
        "float",
        ("Add",),
        "(float)(short)%s * 0.1f",
        "__float_as_uint(%s)",
        lambda value: FLOAT.bits(signed(value, 16) * FLOAT.value(FLOAT.bits(0.1))),
    ),
    "whole float": Kind(
        "float",
        ("Add", "Min", "Max"),
        "(float)(signed char)%s",
        "__float_as_uint(%s)",
        lambda value: FLOAT.bits(signed(value, 8)),
    ),
}


@dataclasses.dataclass
class Memory:
    name: str
    kind: Kind
    length: int
    is_shared: bool
    operations: list
    results_used: bool
    has_plain_accesses: bool
    is_tally: bool = False  # Its last cell sums a function of the results of the adds to the others.

    def update(self, operation, old, *values):
        if self.kind.type == "float":
            return (
                FLOAT.exact_sum([old, *values])
                if operation == "Add"
                else UPDATES[operation](old, *values, key=FLOAT.value)
            )
        if self.kind.type == "int":
            old, values = signed(old), map(signed, values)
        return UPDATES[operation](old, *values) % 2**self.kind.width


def fold(bits):
    return (bits ^ bits >> 32) & MASK


@dataclasses.dataclass
class Node:
    code: object  # The text of an expression, or the lines of a statement.
    run: object


class Frame:
    """One call of a function by some threads: their variables, and where those that jumped are waiting."""

    def __init__(self, cells, variables):
        self.cells, self.variables = cells, variables
        self.waiting = {"break": [], "continue": [], "return": []}

    def catching(self, jump, run, threads):
        """Returns the threads that finish `run`, and those that leave it by this jump."""
        outer, self.waiting[jump] = self.waiting[jump], []
        finished = run(self, threads)
        jumped, self.waiting[jump] = self.waiting[jump], outer
        return finished, jumped


def constant(value):
    return Node(f"{value}u", lambda frame, threads: dict.fromkeys(threads, value))


def variable(name):
    return Node(name, lambda frame, threads: {t: frame.variables[name][t] for t in threads})


def binary(left, symbol, right):
    def run(frame, threads):
        a, b = left.run(frame, threads), right.run(frame, threads)
        return {t: OPERATORS[symbol](a[t], b[t]) & MASK for t in threads}

    return Node(f"{'(unsigned)' * (symbol in ('<', '=='))}({left.code} {symbol} {right.code})", run)


def split(condition, frame, threads):
    values = condition.run(frame, threads)
    return [t for t in threads if values[t]], [t for t in threads if not values[t]]


def choice(condition, first, second, code=None):
    def run(frame, threads):
        taken, others = split(condition, frame, threads)
        return {**first.run(frame, taken), **second.run(frame, others)}

    return Node(code or f"({condition.code} ? {first.code} : {second.code})", run)


def logical(left, symbol, right):
    truth = binary(constant(0), "<", right)
    arms = (truth, constant(0)) if symbol == "&&" else (constant(1), truth)
    return choice(left, *arms, code=f"(unsigned)({left.code} {symbol} {right.code})")


def atomic(memory, operation, index, operands):
    def run(frame, threads):
        at, *values = (node.run(frame, threads) for node in (index, *operands))
        cells, results = frame.cells[memory.name], {}
        for t in sorted(threads):
            results[t] = fold(cells[at[t]])
            cells[at[t]] = memory.update(operation, cells[at[t]], *(memory.kind.encode(value[t]) for value in values))
        return results

    arguments = ", ".join(memory.kind.to_cell % operand.code for operand in operands)
    return Node(f"atomic{operation}(&{memory.name}[{index.code}], {arguments})", run)


def as_value(memory, node):
    return Node(memory.kind.from_cell % node.code, node.run)


def load(memory, index):
    return as_value(
        memory,
        Node(
            f"{memory.name}[{index.code}]",
            lambda frame, threads: {
                t: fold(frame.cells[memory.name][at]) for t, at in index.run(frame, threads).items()
            },
        ),
    )


def call(name, body, arguments, memories):
    def run(frame, threads):
        values = {parameter: argument.run(frame, threads) for parameter, argument in zip(VARIABLES, arguments)}
        callee = Frame(frame.cells, {"t": frame.variables["t"], "u": frame.variables["u"], **values})
        body.run(callee, threads)
        return {t: callee.variables["a"][t] for t in threads}

    return Node(f"{name}({', '.join([*(a.code for a in arguments), 't', 'u', *(m.name for m in memories)])})", run)


def count_in_block(condition):
    return Node(
        f"__syncthreads_count({condition.code})",
        lambda frame, threads: dict.fromkeys(threads, len(split(condition, frame, threads)[0])),
    )


def ballot(condition):
    """Only for places that every thread reaches unless it has returned."""

    def run(frame, threads):
        voters = split(condition, frame, threads)[0]
        return {t: sum(1 << voter % 32 for voter in voters if voter // 32 == t // 32) for t in threads}

    return Node(f"__ballot_sync(~0u, {condition.code})", run)


def effect(line, run):
    def statement(frame, threads):
        run(frame, threads)
        return threads

    return Node([line], statement)


def assign(name, value):
    return effect(
        f"{name} = {value.code};",
        lambda frame, threads: frame.variables.setdefault(name, {}).update(value.run(frame, threads)),
    )


def store(memory, index, value):
    def run(frame, threads):
        values, at = value.run(frame, threads), index.run(frame, threads)
        for t in sorted(threads):
            frame.cells[memory.name][at[t]] = memory.kind.encode(values[t])

    return effect(f"{memory.name}[{index.code}] = {memory.kind.to_cell % value.code};", run)


def jump(kind, line):
    def run(frame, threads):
        frame.waiting[kind] += threads
        return []

    return Node([line], run)


def sequence(statements):
    def run(frame, threads):
        return functools.reduce(lambda going, statement: statement.run(frame, going), statements, threads)

    return Node([line for statement in statements for line in statement.code], run)


def branch(condition, first, second=None):
    def run(frame, threads):
        taken, others = split(condition, frame, threads)
        return first.run(frame, taken) + (second.run(frame, others) if second else others)

    return Node(braces(f"if ({condition.code})", first.code) + (braces("else", second.code) if second else []), run)


def loop(counter, condition, body, tests_first):
    step = assign(counter, binary(variable(counter), "+", constant(1)))

    def run(frame, threads):
        assign(counter, constant(0)).run(frame, threads)
        threads, done = split(condition, frame, threads) if tests_first else (threads, [])
        while threads:
            (finished, continued), broken = frame.catching(
                "break", lambda f, going: f.catching("continue", body.run, going), threads
            )
            threads, ended = split(condition, frame, step.run(frame, finished + continued))
            done += broken + ended
        return done

    if tests_first:
        return Node(braces(f"for (unsigned {counter} = 0; {condition.code}; {counter}++)", body.code), run)
    return Node(
        braces(f"{{ unsigned {counter} = 0; do", body.code, f"}} while ({counter}++, {condition.code}); }}"), run
    )


def switch(selector, arms):
    """`arms` maps each label, None for the default, to its statements. Threads that fall through join the next case."""

    def run_cases(frame, threads):
        labels = {t: value if value in arms else None for t, value in selector.run(frame, threads).items()}
        going = []
        for label, body in arms.items():
            going = body.run(frame, going + [t for t in threads if labels[t] == label])
        return going + [t for t in threads if labels[t] not in arms]

    lines = [
        line
        for label, body in arms.items()
        for line in braces("default:" if label is None else f"case {label}:", body.code)
    ]
    return Node(
        braces(f"switch ({selector.code})", lines),
        lambda frame, threads: sum(frame.catching("break", run_cases, threads), []),
    )
