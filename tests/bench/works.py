"""The launches of the timed rows, as data."""

import dataclasses
import math

KEY_SETS = ("uniform", "zipf", "one-bin")
CELLS, PIXELS, STRIDING_BLOCKS = 65536, 3762013, 1056


@dataclasses.dataclass(frozen=True)
class Input:
    """What support.k's make_KIND writes. The details are a seed for words, and a distribution and bins for keys."""

    kind: str
    size: int  # In bytes.
    details: tuple = ()


@dataclasses.dataclass(frozen=True)
class Output:
    """A buffer that is put back to zeros, or to its start, before each launch. `same` is what all right results share:

    words       every word
    set         the words, in any order
    list        the same; in the deterministic mode they ascend until only zeros follow
    count       how many words are not 0
    f, d        floats or doubles, but for rounding
    """

    size: int
    same: str = "words"
    start: Input | None = None


@dataclasses.dataclass(frozen=True)
class View:
    """A struct of a pointer to the buffer and a 64-bit stride of 1."""

    buffer: Input | Output


@dataclasses.dataclass(frozen=True)
class Work:
    """One launch. An argument is a 32-bit integer or one of the classes above."""

    file: str
    kernel: str
    grid: object
    block: object
    arguments: tuple
    traffic: int = 0  # The bytes that it cannot avoid reading and writing, if they are known.
    keys: str = ""

    @property
    def name(self):
        return "/".join(filter(None, (self.kernel, self.keys)))

    def outputs(self):
        """By their positions among the arguments."""
        buffers = (a.buffer if isinstance(a, View) else a for a in self.arguments)
        return {position: buffer for position, buffer in enumerate(buffers) if isinstance(buffer, Output)}


def words(count, seed=0):
    return Input("words", 4 * count, (seed,))


def works(n):
    """`n` is the number of 32-bit items in an input."""
    weights, small_integers, side = Input("weights", 4 * n), Input("small_integers", 4 * n), math.isqrt(n)
    whole, striding = Output(4 * n), min(STRIDING_BLOCKS, n // 4096)
    for kernel in ("sha256", "sha3"):
        yield Work(kernel, kernel, n // 8 // 128, 128, (words(n), whole), 8 * n)
    for kernel, block_words in (("chacha20", 16), ("rc5", 2)):
        yield Work("ciphers", kernel, n // block_words // 256, 256, (words(130, 1), words(n), whole), 8 * n)
    for keys in KEY_SETS:
        for kernel, terms, size, same in (
            ("histogram_u32", words(n), 4, "words"),
            ("histogram_u64", words(n), 8, "words"),
            ("histogram_f32", weights, 4, "f"),
            ("histogram_f64", weights, 8, "d"),
            ("maximum_f32", weights, 4, "words"),
        ):
            arguments = (Input("keys", n, (keys, 256)), terms, n, Output(256 * size, same))
            yield Work("histograms", kernel, striding, 256, arguments, 5 * n, keys)
        cells = Input("keys", 4 * n, (keys, CELLS))
        yield Work("scatter", "scatter_add", n // 256, 256, (cells, weights, n, Output(4 * CELLS, "f")), 8 * n, keys)
        yield Work("scatter", "scatter_count", n // 256, 256, (cells, n, Output(4 * CELLS)), 4 * n, keys)
    yield Work("scatter", "column_sums", n // 256, 256, (words(n), CELLS, Output(4 * CELLS)), 4 * n)
    for kernel in ("compact", "compact_by_block"):
        yield Work("scatter", kernel, n // 256, 256, (weights, n, Output(4), Output(4 * n, "list")), 6 * n)
    yield Work("scatter", "halve_pixels", min(PIXELS, n), 1, (words(n), whole), 8 * min(PIXELS, n))
    yield Work("dense", "reduce", striding, 256, (words(n), n, Output(4)), 4 * n)
    yield Work("dense", "scan", n // 1024, 256, (words(n), whole), 8 * n)
    yield Work("dense", "stencil", (side // 32, side // 8), (32, 8), (small_integers, side, whole), 8 * n)
    product = (small_integers, side // 2, Output(n))
    yield Work("dense", "matrix_product", (side // 32, side // 32), (16, 16), product, 3 * n)
