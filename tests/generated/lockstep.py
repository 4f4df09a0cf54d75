"""Random kernels with atomics in divergent control flow, against a model of a block that runs in lock step.

The model knows nothing of kc's three deterministic forms: on the `ordered` kernels all three must agree with lock step.
The `any-order` kernels are built so that the order of their atomics cannot show, and run in the place's own mode.
"""

import functools
from random import Random

from generated import lockstep_model as model
from generated.frame import braces, pick
from generated.lockstep_model import KINDS, VARIABLES, Frame, Memory, assign, binary, constant, sequence, variable
from harness.launch import DETERMINISTIC, Launch
from harness.reference import u32, u64


class Generator:
    def __init__(self, seed, is_ordered):
        self.random, self.is_ordered = Random(seed), is_ordered
        self.helpers, self.counters, self.loops, self.budget, self.leave = [], [], 0, 0, None
        make = self.memory if is_ordered else self.order_free_memory
        self.memories = [make(f"m{index}") for index in range(self.random.randint(1, 3))]

    def chance(self, probability):
        return self.random.random() < probability

    def memory(self, name):
        """Often a plain counter, the case that compilers like to treat specially."""
        if self.chance(0.35):
            return Memory(
                name, KINDS["unsigned"], self.random.choice((1, 1, 4)), self.chance(0.5), ["Add"], True, False
            )
        kind = KINDS[pick(self.random, {"unsigned": 5, "int": 2, "wide": 2, "float": 1})]
        operations = self.random.choices(kind.operations, k=self.random.choice((1, 2, 4)))
        used = kind.type == "float" or self.chance(0.7)
        return Memory(
            name, kind, self.random.choice((1, 2, 5, 16)), self.chance(0.6), operations, used, used and self.chance(0.3)
        )

    def order_free_memory(self, name):
        if self.chance(0.25):
            return Memory(
                name, KINDS["unsigned"], self.random.choice((2, 2, 5)), self.chance(0.5), ["Add"], False, False, True
            )
        kind = KINDS[self.random.choice(("unsigned", "int", "wide", "whole float"))]
        operation = self.random.choice(["Add", *(o for o in kind.operations if o not in ("Exch", "Inc", "Dec", "CAS"))])
        return Memory(name, kind, self.random.choice((1, 2, 5, 16)), self.chance(0.6), [operation], False, False)

    def index(self, memory, depth):
        length = memory.length - memory.is_tally
        if length == 1 or self.chance(0.2):
            return constant(self.random.randrange(length))
        return binary(self.expression(depth), "%", constant(length))

    def atomic(self, memory, depth):
        operation = self.random.choice(memory.operations)
        index = self.index(memory, depth)
        operands = [
            constant(self.random.randrange(1, 9))
            if self.chance(0.3)
            else self.expression(0 if memory.is_tally else depth)
        ]
        if operation == "CAS":
            operands = [binary(self.expression(0), "&", constant(3)) for _ in range(2)]
        node = model.atomic(memory, operation, index, operands)
        if memory.is_tally:
            # The terms (old + added)^2 - old^2 have the same sum in any order, but only if each `old` is right.
            term = binary(binary(binary(node, "*", constant(2)), "+", operands[0]), "*", operands[0])
            return model.atomic(memory, "Add", constant(memory.length - 1), [term])
        return node

    def expression(self, depth):
        memory = self.random.choice(self.memories)
        form = pick(
            self.random,
            {
                "leaf": 2,
                "binary": 4,
                "atomic": 3 * memory.results_used,
                "choice": 1,
                "logical": 1,
                "load": 2 * memory.has_plain_accesses,
                "call": bool(self.helpers) and self.budget > 0,
            },
        )
        depth -= 1
        if depth < 0 or form == "leaf":
            names = (*VARIABLES, "t", "t", "u", *self.counters)
            return variable(self.random.choice(names)) if self.chance(0.85) else constant(self.random.randrange(100))
        if form == "atomic":
            return model.as_value(memory, self.atomic(memory, depth))
        if form == "load":
            return model.load(memory, self.index(memory, depth))
        if form == "choice":
            return model.choice(self.condition(depth), self.expression(depth), self.expression(depth))
        if form == "logical":
            return model.logical(self.condition(depth), self.random.choice(("&&", "||")), self.condition(depth))
        if form == "call":
            self.budget -= 2
            return model.call(
                *self.random.choice(self.helpers), [self.expression(depth) for _ in VARIABLES], self.memories
            )
        return binary(self.expression(depth), self.random.choice("++-*^^"), self.expression(depth))

    def condition(self, depth):
        if self.chance(0.2):
            return binary(variable("t"), self.random.choice(("<", "<", "==")), constant(self.random.randrange(40)))
        return binary(
            binary(self.expression(depth), ">>", constant(self.random.randrange(4))),
            "&",
            constant(self.random.choice((1, 1, 3))),
        )

    def block(self, depth, jumps):
        return sequence([self.statement(depth, jumps) for _ in range(self.random.randint(1, 3))])

    def loop(self, make_body, is_uniform=False):
        self.loops += 1
        counter = f"i{self.loops}"
        bound = (
            constant(2)
            if self.chance(0.25)
            else binary(variable("u") if is_uniform else self.expression(1), "&", constant(3))
        )
        self.counters.append(counter)
        body = make_body()
        self.counters.pop()
        return model.loop(counter, binary(variable(counter), "<", bound), body, self.chance(0.7))

    def statement(self, depth, jumps):
        self.budget -= 1
        memory, nests = self.random.choice(self.memories), depth > 0 and self.budget > 0
        form = pick(
            self.random,
            {
                "assign": 5,
                "atomic": 3 if self.is_ordered else 8,
                "store": 2 * memory.has_plain_accesses,
                "jump": 2.5 if jumps else 0.5,
                "branch": 4 * nests,
                "loop": 3 * nests,
                "switch": 1.5 * nests,
            },
        )
        if form == "atomic":
            node = self.atomic(memory, 1)
            return model.effect(node.code + ";", node.run)
        if form == "store":
            return model.store(memory, self.index(memory, 1), self.expression(1))
        if form == "jump" and jumps and self.chance(0.8):
            kind = self.random.choice(jumps)
            return model.branch(self.condition(1), model.jump(kind, kind + ";"))
        if form == "jump":
            return model.branch(binary(binary(self.expression(1), "&", constant(7)), "==", constant(5)), self.leave)
        if form == "branch":
            return model.branch(
                self.condition(1),
                self.block(depth - 1, jumps),
                self.block(depth - 1, jumps) if self.chance(0.6) else None,
            )
        if form == "loop":
            return self.loop(lambda: self.block(depth - 1, ("break", "continue")))
        if form == "switch":
            selector = binary(self.expression(1), "%", constant(5))
            return model.switch(
                selector,
                {
                    label: sequence(
                        [self.block(depth - 1, ("break", *jumps))] + [model.jump("break", "break;")] * self.chance(0.7)
                    )
                    for label in self.random.sample((0, 1, 2, 3, None), self.random.randint(2, 3))
                },
            )
        name = self.random.choice(VARIABLES)
        return assign(name, binary(binary(variable(name), "*", constant(3)), "+", self.expression(2)))

    def anchors(self):
        """A used result makes memory ordered. Without one, floats would be summed exactly and plain accesses race."""
        memories = [memory for memory in self.memories if memory.has_plain_accesses or memory.kind is KINDS["float"]]
        return sequence(
            [assign("c", binary(variable("c"), "^", model.as_value(m, self.atomic(m, 0)))) for m in memories]
        )

    def barrier(self):
        statements = [model.effect("__syncthreads();", lambda frame, threads: None), self.anchors()]
        if self.chance(0.4):
            vote = self.random.choice((model.count_in_block, model.ballot))(self.condition(0))
            statements.insert(1, assign("b", binary(variable("b"), "+", vote)))
        return sequence(statements)

    def helper(self):
        name, self.budget, self.leave = f"helper{len(self.helpers)}", 4, model.jump("return", "return a;")
        body = sequence([self.block(2, ()), assign("a", binary(variable("a"), "+", variable("b"))), self.leave])
        self.helpers.append((name, body))
        parameters = [f"unsigned {name}" for name in (*VARIABLES, "t", "u")] + [
            f"{m.kind.type} *{m.name}" for m in self.memories
        ]
        return braces(f"__device__ static unsigned {name}({', '.join(parameters)})", body.code)

    def kernel_body(self):
        self.budget, self.leave = self.random.choice((1, 4, 10, 16)), model.jump("return", "LEAVE;")
        statements = [self.anchors()]
        while self.budget > 0:
            statements.append(self.statement(3, ()))
            if self.chance(0.15):
                statements.append(self.barrier())
            if self.chance(0.1):
                statements.append(self.loop(lambda: sequence([self.block(1, ()), self.barrier()]), is_uniform=True))
        return sequence(statements)


def source(helpers, body, memories):
    shared = [memory for memory in memories if memory.is_shared]
    parameters = [f"{m.kind.type} *{m.name}{'_by_block' * m.is_shared}" for m in memories]

    def copies(line):
        return [
            f"if (t < {m.length}) " + line.format(m.name, f"{m.name}_by_block[block * {m.length} + t]") for m in shared
        ]

    return "\n".join(
        [
            "#define LEAVE do { mine[0] = a, mine[1] = b, mine[2] = c; return; } while (0)",
            "__device__ static unsigned fold(unsigned long long x) { return x ^ x >> 32; }",
            *helpers,
            *braces(
                f"__global__ void run(unsigned *values, {', '.join(parameters)})",
                [
                    *(f"__shared__ {m.kind.type} {m.name}[{m.length}];" for m in shared),
                    "unsigned t = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;",
                    "unsigned block = blockIdx.y * gridDim.x + blockIdx.x, u = 7 * block + 2;",
                    "unsigned *mine = values + 3 * (block * blockDim.x * blockDim.y * blockDim.z + t);",
                    "unsigned a = mine[0], b = mine[1], c = mine[2];",
                    *copies("{0}[t] = {1};"),
                    "__syncthreads();",
                    *body.code,
                    "__syncthreads();",
                    *copies("{1} = {0}[t];"),
                    "LEAVE;",
                ],
            ),
            "",
        ]
    )


def simulate(body, memories, blocks, threads, buffers):
    """Runs the blocks in ascending order, changing the buffers in place."""
    for block in range(blocks):
        cells = {
            m.name: buffers[m.name + "_by_block"][block * m.length :][: m.length] if m.is_shared else buffers[m.name]
            for m in memories
        }
        slots = {(name, t): 3 * (block * threads + t) + i for i, name in enumerate(VARIABLES) for t in range(threads)}
        variables = {name: {t: buffers["values"][slots[name, t]] for t in range(threads)} for name in VARIABLES}
        variables.update(t={t: t for t in range(threads)}, u=dict.fromkeys(range(threads), 7 * block + 2))
        survivors = body.run(Frame(cells, variables), list(range(threads)))
        for (name, t), slot in slots.items():
            buffers["values"][slot] = variables[name][t]
        for memory in memories:
            for t in survivors:
                if memory.is_shared and t < memory.length:
                    buffers[memory.name + "_by_block"][block * memory.length + t] = cells[memory.name][t]


def launches(seed, is_ordered):
    generator = Generator(seed, is_ordered)
    random, memories = generator.random, generator.memories
    helpers = [line for _ in range(random.choice((0, 0, 1, 2))) for line in generator.helper()]
    body = generator.kernel_body()
    grid = random.choice(((1, 1), (3, 1), (2, 2), (5, 1)))
    block = random.choice(((32, 1, 1), (64, 1, 1), (19, 1, 1), (70, 1, 1), (128, 1, 1), (7, 5, 1), (4, 3, 5)))
    blocks, threads = grid[0] * grid[1], block[0] * block[1] * block[2]
    arguments = dict(values=u32(random.getrandbits(32) for _ in range(3 * blocks * threads)))
    for m in memories:
        starts = [
            m.kind.encode(random.choice((0, 1, random.getrandbits(32))))
            for _ in range(m.length * (blocks if m.is_shared else 1))
        ]
        arguments[m.name + "_by_block" * m.is_shared] = (u64 if m.kind.width == 64 else u32)(starts)
    expect = {name: buffer[:] for name, buffer in arguments.items()}
    simulate(body, memories, blocks, threads, expect)
    flags = DETERMINISTIC * is_ordered + ("-max-groups=2,1",) * (random.random() < 0.3)
    yield Launch(
        source(helpers, body, memories), "run", grid, block, arguments, expect, flags=flags, needs=("kc", "long-loops")
    )


def cases(first, count):
    return [
        (f"{name}-{seed}", functools.partial(launches, seed, name == "ordered"))
        for name in ("ordered", "any-order")
        for seed in range(first, first + (count or 10))
    ]
