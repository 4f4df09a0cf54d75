"""Typed buffers and reference arithmetic. Nothing here comes from kc."""

import array
import math
import operator
import struct
from fractions import Fraction

from harness.launch import Failure

# What each of CUDA's atomics leaves in its cell, before that is wrapped to the cell's width.
UPDATES = {
    "Add": operator.add,
    "Sub": operator.sub,
    "And": operator.and_,
    "Or": operator.or_,
    "Xor": operator.xor,
    "Min": min,
    "Max": max,
    "Exch": lambda old, value: value,
    "Inc": lambda old, limit: 0 if old >= limit else old + 1,
    "Dec": lambda old, limit: limit if old == 0 or old > limit else old - 1,
    "CAS": lambda old, expected, value: value if old == expected else old,
}


def buffer_of(code):
    """A maker of buffers, from values or from a length. Integers wrap to the element's width."""
    width = 8 * array.array(code).itemsize

    def make(values):
        if isinstance(values, int):
            return array.array(code, bytes(values * width // 8))
        if code in "fd":
            return array.array(code, values)
        return array.array(code, (value % 2**width if code.isupper() else signed(value, width) for value in values))

    return make


u8, i8, u16, i16, u32, i32, u64, i64, f32, f64 = map(buffer_of, "BbHhIiQqfd")
UNSIGNED = {8: u8, 16: u16, 32: u32, 64: u64}
SIGNED = {8: i8, 16: i16, 32: i32, 64: i64}


def signed(value, width=32):
    value %= 2**width
    return value - (value >> width - 1 << width)


def rotate_left(value, count, width=32):
    doubled = value % 2**width * (2**width + 1)
    return (doubled >> -count % width) % 2**width


def quotient(a, b):
    return int(Fraction(a, b))


def awkward_integer(random, width):
    """Unsigned bits, often at an edge where a carry, a sign or a count changes."""
    edge = (1 << random.randrange(width + 1)) + random.choice((-1, 0, 1))
    choices = (edge, -edge, random.randrange(-3, 70), random.getrandbits(width), random.getrandbits(width))
    return random.choice(choices) % 2**width


class FloatFormat:
    """IEEE 754 numbers held as their bits, with sums in whole numbers of the least subnormal."""

    def __init__(self, name, width, fraction_bits, code):
        self.name, self.width, self.fraction_bits, self.code = name, width, fraction_bits, code
        self.sign = 1 << width - 1
        self.nan = self.sign - 1
        self.infinity = self.nan >> fraction_bits << fraction_bits

    def bits(self, value):
        return int.from_bytes(struct.pack("<" + self.code, value), "little")

    def value(self, bits):
        return struct.unpack("<" + self.code, bits.to_bytes(self.width // 8, "little"))[0]

    def units(self, bits):
        exponent, fraction = divmod(bits & ~self.sign, 1 << self.fraction_bits)
        size = (fraction + (1 << self.fraction_bits)) << exponent - 1 if exponent else fraction
        return -size if bits & self.sign else size

    def rounded(self, units):
        dropped = max(abs(units).bit_length() - self.fraction_bits - 1, 0)
        size = (dropped << self.fraction_bits) + round(Fraction(abs(units), 1 << dropped))
        return min(size, self.infinity) | (self.sign if units < 0 else 0)

    def exact_sum(self, terms):
        """The real sum, rounded once. NaN is all ones, and only negative zeros add up to a negative zero."""
        special = {term for term in terms if term & self.infinity == self.infinity}
        if len(special) > 1 or any(term & ~self.sign != self.infinity for term in special):
            return self.nan
        if special:
            return special.pop()
        return self.sign if all(term == self.sign for term in terms) else self.rounded(sum(map(self.units, terms)))


FLOAT, DOUBLE = FloatFormat("float", 32, 23, "f"), FloatFormat("double", 64, 52, "d")


def near(wanted, tolerance=1e-5, scale=1.0):
    """An expectation for float work whose last bits are free: errors are relative, down to values of size `scale`."""
    wanted = list(wanted)

    def test(got):
        for index, (a, b) in enumerate(zip(got, wanted, strict=True)):
            if not math.isclose(a, b, rel_tol=tolerance, abs_tol=tolerance * scale):
                raise Failure(f"element {index} is {a!r}, wanted about {b!r}")
        return True

    return test
