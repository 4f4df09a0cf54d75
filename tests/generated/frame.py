"""What the generated kernels share."""

# The operators that kc defines more fully than C does. harness/host_cuda.h has the host's side.
PREAMBLE = """#include <stdint.h>
#ifndef ON_HOST
#define SHL(a, n) ((a) << (n))
#define SHR(a, n) ((a) >> (n))
#define DIV(a, b) ((a) / (b))
#define REM(a, b) ((a) % (b))
#endif
"""


def indent(lines):
    return ["    " + line for line in lines]


def braces(opening, lines, closing="}"):
    return [opening + " {", *indent(lines), closing]


def pick(random, weighted):
    """One key of a dictionary whose values are weights."""
    return random.choices(list(weighted), list(weighted.values()))[0]


def batches(first, count, size):
    """Splits a run of seeds into named ranges."""
    for start in range(first, first + count, size):
        seeds = range(start, min(start + size, first + count))
        yield f"{seeds[0]}-{seeds[-1]}", seeds
