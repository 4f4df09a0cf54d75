"""Random heads of counted loops: every type of counter and limit, every test and step, and starts next to a wrap."""

import dataclasses
import operator

TYPES = {"int32_t": (32, True), "uint32_t": (32, False), "int64_t": (64, True), "uint64_t": (64, False)}
TESTS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "!=": operator.ne}
MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "!=": "!="}
NEGATED = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "!=": "=="}
SLOTS = range(4)  # The values of `slot`, by which the threads' starts differ.


def converted(value, kind):
    width, is_signed = TYPES[kind]
    value %= 2**width
    return value - (is_signed * value >> width - 1 << width)


def hidden(value, kind):
    """`none` is 0, which kc cannot know."""
    return f"({kind})({value % 2**64}ull + none)"


@dataclasses.dataclass(frozen=True)
class Head:
    """for (kind w = start + spread * slot; (limit_kind)(scale * w + bias) test limit; w += step)"""

    kind: str
    start: int
    spread: int
    step: int
    scale: int
    bias: int
    test: str
    limit_kind: str
    limit: int

    def run(self, slot, most):
        """The counter in each round, and whether anything overflows; no rounds at all if there are too many."""
        counter, values, overflows = converted(self.start + self.spread * slot, self.kind), [], False
        while len(values) <= most:
            exact = (self.scale * counter, self.scale * counter + self.bias, counter + self.step)
            overflows |= TYPES[self.kind][1] and any(converted(value, self.kind) != value for value in exact)
            if not TESTS[self.test](converted(converted(exact[1], self.kind), self.limit_kind), self.limit):
                return values, overflows
            values.append(counter)
            counter = converted(exact[2], self.kind)
        return None, overflows

    def declaration(self, name):
        return f"{self.kind} {name} = ({self.kind})({hidden(self.start, 'uint64_t')} + {self.spread} * slot)"

    def condition(self, name, random, is_negated=False):
        tested = f"({self.limit_kind})({self.scale} * {name} + {self.bias})"
        limit, test = hidden(self.limit, self.limit_kind), self.test
        if random.random() < 0.3:
            tested, limit, test = limit, tested, MIRRORED[test]
        return f"{tested} {NEGATED[test] if is_negated else test} {limit}"

    def next(self, name, random):
        amount = random.choice([f"{abs(self.step)}"] * 4 + [f"{abs(self.step)} + none"])
        return f"{name} {'+=' if self.step > 0 else '-='} {amount}"


def draw(random, most):
    kind = random.choice(("int32_t", "int32_t", "int32_t", "uint32_t", "uint32_t", "int64_t", "uint64_t"))
    limit_kind = random.choice((kind, kind, "int64_t", "uint64_t", *["uint32_t"] * (kind == "int32_t")))
    step = random.choice((1, 1, 1, 2, 3, 7, 1000, 2**24)) * random.choice((1, 1, -1))
    scale, bias = random.choice((1, 1, 1, 1, 2, 5)), random.choice((0, 0, 0, 1, -2))
    edge = random.choice((0, 0, 1000, 2**31, 2**32, *[2**63] * (TYPES[kind][0] == 64)))
    start = edge // scale - step * random.randrange(most) + random.randrange(3)
    end = converted(scale * (start + step * random.randrange(most)) + bias, kind)
    limit = converted(random.choice((end, end, end + 1, end - 1, edge, edge - 1)), limit_kind)
    test = random.choice(("!=", *(("<", "<", "<=") if step > 0 else (">", ">=")), random.choice(list(TESTS))))
    return Head(kind, start, random.choice((0, 1, abs(step))), step, scale, bias, test, limit_kind, limit)


def random_head(random, most, may_overflow):
    """Gives a head whose loop has at most so many rounds in any thread, and the values of its counter in one thread."""
    while True:
        head = draw(random, most)
        runs = [head.run(slot, most) for slot in SLOTS]
        if all(values is not None and (may_overflow or not overflows) for values, overflows in runs):
            if runs[0][0] or random.random() < 0.1:
                return head, runs[0][0]
