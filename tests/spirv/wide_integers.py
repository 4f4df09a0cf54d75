# The hard cases of 64-bit arithmetic on pairs of words, against Python's integers.
# RUN: %drivers_leak
# RUN: %python %s %kc 'spirv -emulate'
# RUN: %if vulkan %{ %python %s %kc spirv %}
from random import Random

from harness.launch import Launch
from harness.reference import DOUBLE, FLOAT, awkward_integer, quotient, signed, u64
from spirv.Inputs.places import run_on_places

CONSTANTS = (3, 10, 1000000007, 2**32 - 1, 2**32 + 1, 2**63 - 25, 2**64 - 59)
SOURCE = """
#include <stdint.h>
__global__ void divide(const uint64_t *pairs, uint64_t *out) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    uint64_t x = pairs[2 * i], y = pairs[2 * i + 1];
    out += %d * i;
    *out++ = x / y;
    *out++ = (int64_t)x %% (int64_t)y;
    *out++ = (int64_t)x / -1000;
    *out++ = __umul64hi(x, y);
    *out++ = __mul64hi(x, y);
    %s
}

__global__ void convert(const uint64_t *values, uint64_t *out) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    uint64_t x = values[i];
    out += 8 * i;
    *out++ = __float_as_uint((float)x);
    *out++ = __float_as_uint((float)(int64_t)x);
    *out++ = __double_as_longlong((double)x);
    *out++ = __double_as_longlong((double)(int64_t)x);
    *out++ = (uint64_t)__uint_as_float(x >> 32);
    *out++ = (int64_t)__uint_as_float(x >> 32);
    *out++ = (uint64_t)__longlong_as_double(x);
    *out++ = (int64_t)__longlong_as_double(x);
}
""" % (5 + len(CONSTANTS), " ".join(f"*out++ = x / {constant}ull;" for constant in CONSTANTS))
COUNT = 8192
random = Random(1)


def awkward_digits():
    """Long division guesses wrong where 16-bit digits are at their edges."""
    digits = [random.choice((0, 1, 0x7FFF, 0x8000, 0x8001, 0xFFFE, 0xFFFF, random.getrandbits(16))) for _ in range(4)]
    return sum(digit << 16 * place for place, digit in enumerate(digits)) >> random.choice((0, 0, 16, 32, random.randrange(64)))


def division():
    pairs, results = [], []
    for _ in range(COUNT):
        x, y = awkward_digits(), awkward_digits() or 1
        x = random.choice((x, x, x // y * y, (x // y * y - 1) % 2**64))
        a, b = signed(x, 64), signed(y, 64)
        pairs += [x, y]
        results += [x // y, a - quotient(a, b) * b, quotient(a, -1000), x * y >> 64, a * b >> 64]
        results += [x // constant for constant in CONSTANTS]
    return Launch(SOURCE, "divide", COUNT // 64, 64, dict(pairs=u64(pairs), out=u64(len(results))), dict(out=u64(results)))


def to_float(form, integer):
    return form.rounded(integer * form.units(form.bits(1.0)))


def to_integer(form, bits, low, high):
    value = form.value(bits)
    return 0 if value != value else int(min(max(value, low), high))


def conversions():
    values = []
    for _ in range(COUNT // 16):
        tie = (random.getrandbits(random.choice((24, 53))) * 2 + 1 << random.randrange(40)) + random.choice((-1, 0, 1))
        real = random.choice((-1, 1)) * random.choice((1, 1 + random.random())) * 2.0 ** random.randrange(-2, 67)
        values += [awkward_integer(random, 64), tie % 2**64, DOUBLE.bits(real), FLOAT.bits(real) << 32]
    results = []
    for x in values:
        results += [to_float(form, integer) for form in (FLOAT, DOUBLE) for integer in (x, signed(x, 64))]
        results += [to_integer(form, bits, *limits) for form, bits in ((FLOAT, x >> 32), (DOUBLE, x))
                    for limits in ((0, 2**64 - 1), (-(2**63), 2**63 - 1))]
    arguments = dict(values=u64(values), out=u64(len(results)))
    return Launch(SOURCE, "convert", len(values) // 64, 64, arguments, dict(out=u64(results)))


run_on_places([division(), conversions()])
