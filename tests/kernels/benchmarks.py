"""The benchmarks' hashes and ciphers, which the benchmarks themselves only compare with nvcc."""

import hashlib
import pathlib
from random import Random

from harness.launch import Launch
from harness.reference import rotate_left, u32

FOLDER = pathlib.Path(__file__).parent.parent / "bench" / "kernels"
TEXT, KEY = Random(1).randbytes(2560), u32(Random(i).getrandbits(32) for i in range(130))
WORDS = memoryview(TEXT).cast("I")


def hashes():
    for kernel, function in (("sha256", hashlib.sha256), ("sha3", hashlib.sha3_256)):
        digests = b"".join(function(TEXT[at : at + 32]).digest() for at in range(0, len(TEXT), 32))
        yield Launch(
            FOLDER / f"{kernel}.k", kernel, 2, 40, dict(input=TEXT, output=bytes(len(TEXT))), dict(output=digests)
        )


def chacha_block(counter):
    start = [*memoryview(b"expand 32-byte k").cast("I"), *KEY[:8], counter, 0, 0, 0]
    x = start[:]
    for a, b, c, d in (
        (0, 4, 8, 12),
        (1, 5, 9, 13),
        (2, 6, 10, 14),
        (3, 7, 11, 15),
        (0, 5, 10, 15),
        (1, 6, 11, 12),
        (2, 7, 8, 13),
        (3, 4, 9, 14),
    ) * 10:
        for sum_at, term_at, rotated_at, count in ((a, b, d, 16), (c, d, b, 12), (a, b, d, 8), (c, d, b, 7)):
            x[sum_at] += x[term_at]
            x[rotated_at] = rotate_left(x[rotated_at] ^ x[sum_at], count)
    return map(sum, zip(x, start))


def rc5_block(a, b):
    a, b = a + KEY[0], b + KEY[1]
    for key in KEY[2:]:
        a, b = b, rotate_left(a ^ b, b) + key
    return a, b


def ciphers():
    arguments = dict(key=KEY, input=TEXT, output=u32(len(WORDS)))
    stream = [word for counter in range(40) for word in chacha_block(counter)]
    yield Launch(
        FOLDER / "ciphers.k", "chacha20", 1, 40, arguments, dict(output=u32(a ^ b for a, b in zip(WORDS, stream)))
    )
    yield Launch(
        FOLDER / "ciphers.k",
        "rc5",
        5,
        64,
        arguments,
        dict(output=u32(w for pair in zip(WORDS[::2], WORDS[1::2]) for w in rc5_block(*pair))),
    )


CASES = (hashes, ciphers)
