#!/usr/bin/env python3
"""Derives the constants and polynomials of the math library, and writes the files that end in _tables.k.

Needs mpmath. Its results are kept in the repository, so a build does not run it.

Each polynomial is a weighted least-squares fit at Chebyshev nodes, which is within a small factor of the best possible.
Coefficients are rounded from the lowest up, each fit making up for the roundings before it. The degree is the lowest
that meets the tolerance. Arguments such as `quick_tables` choose which files are written.

An instruction of NVIDIA's holds a double only if its lower word is zero; any other takes two more instructions to load.
So the quick functions' polynomials have as many of these short coefficients as their tolerance allows.
"""
import dataclasses
import pathlib
import sys
import textwrap
from collections.abc import Callable, Iterator
from typing import Any

from mpmath import mp  # type: ignore

Number = Any
Function = Callable[[Number], Number]
Rounding = Callable[[Number, int], Number]
NODES = 120
SHORT_DIGITS = 21
mp.prec = 400


def rounded(value: Number, digits: int) -> Number:
    with mp.workprec(digits):
        return +mp.mpf(value)


def rounded_down(value: Number, digits: int) -> Number:
    return mp.fadd(value, 0, prec=digits, rounding="d")


@dataclasses.dataclass
class Polynomial:
    """Approximates `function` on [low, high]. An error of 1 in it is a relative error of `weight` in the final result.

    The tolerance is in units of 2^-digits, which is half an ulp or a whole one.
    """

    name: str
    meaning: str
    function: Function
    low: Number
    high: Number
    weight: Function
    tolerance: float = 0.15

    def fit(self, digits: int, prefers_short: bool) -> list[Number]:
        middle, radius = (mp.mpf(self.low) + self.high) / 2, (mp.mpf(self.high) - self.low) / 2
        nodes = [middle + radius * mp.cospi(mp.mpf(2 * i + 1) / (2 * NODES)) for i in range(NODES)]
        weights = [abs(self.weight(x)) for x in nodes]
        wanted = [self.function(x) * weight for x, weight in zip(nodes, weights)]
        columns: list[list[Number]] = []
        while len(columns) < 40:
            columns.insert(0, [weight * x ** len(columns) for x, weight in zip(nodes, weights)])
            widths = [digits] * len(columns)
            best = self.attempt(columns, wanted, widths, digits)
            if not best:
                continue
            for i in range(len(columns) if prefers_short else 0):
                shorter = widths[:i] + [SHORT_DIGITS] + widths[i + 1:]
                if coefficients := self.attempt(columns, wanted, shorter, digits):
                    best, widths = coefficients, shorter
            return best
        raise ArithmeticError(f"{self.name} does not reach its tolerance")

    def attempt(self, columns: list[list[Number]], wanted: list[Number], widths: list[int],
                digits: int) -> list[Number]:
        """Coefficients of these widths, or none if they miss the tolerance. The short ones are rounded first."""
        order = sorted(range(len(columns)), key=lambda i: -widths[i])
        solution = solve_rounded([columns[i] for i in order], wanted, [widths[i] for i in order])
        coefficients = [solution[order.index(i)] for i in range(len(columns))]
        error = max(abs(mp.fdot(coefficients, row) - value) for row, value in zip(zip(*columns), wanted))
        return coefficients if error <= mp.ldexp(self.tolerance, -digits) else []


def solve_rounded(columns: list[list[Number]], wanted: list[Number], widths: list[int]) -> list[Number]:
    """Least squares by Cholesky's method. The back substitution rounds as it goes, the last unknown first."""
    count = len(columns)
    rows: list[list[Number]] = []
    for i, column in enumerate(columns + [wanted]):
        row: list[Number] = []
        for j in range(min(i, count)):
            row.append((mp.fdot(column, columns[j]) - mp.fdot(row, rows[j][:j])) / rows[j][j])
        rows.append(row + [mp.sqrt(abs(mp.fdot(column, column) - mp.fdot(row, row)))])
    solution = [mp.zero] * count
    for i in reversed(range(count)):
        known = mp.fsum(rows[j][i] * solution[j] for j in range(i + 1, count))
        solution[i] = rounded((rows[count][i] - known) / rows[i][i], widths[i])
    return solution


def erfcx(x: Number) -> Number:
    return mp.exp(x * x) * mp.erfc(x)


def erfinv_ratio(w: Number) -> Number:
    """erfinv(x) / x, where w is -log(1 - x^2)."""
    x = mp.sqrt(-mp.expm1(-w))
    log_complement = -w - mp.log1p(x)
    y = mp.sqrt(w)
    for _ in range(9):
        y += (mp.log(mp.erfc(y)) - log_complement) * erfcx(y) * mp.sqrt(mp.pi) / 2
    return y / x


def stirling_rest(x: Number) -> Number:
    return mp.loggamma(x) - ((x - 0.5) * mp.log(x) - x + mp.log(2 * mp.pi) / 2)


def odd_tail(name: str, function: Function, reach: Number, tolerance: float = 0.15) -> Polynomial:
    return Polynomial(f"{name}_tail", f"{name.removeprefix('quick_')}(x) = x + x^3 p(x^2)",
                      lambda z: (function(z**0.5) / z**0.5 - 1) / z, 0, reach**2,
                      lambda z: z**1.5 / function(z**0.5), tolerance)


def erfinv_tail(name: str, low: int, high: int, centre: int) -> Polynomial:
    return Polynomial(name, f"erfinv(x) / x = sqrt(w) (1 + p(log(w) - {centre})), where w = -log(1 - x^2)",
                      lambda t: erfinv_ratio(mp.exp(t + centre)) / mp.exp((t + centre) / 2) - 1, mp.log(low) - centre,
                      mp.log(high) - centre, lambda t: 1, 0.3)


@dataclasses.dataclass
class Format:
    name: str
    digits: int
    suffix: str
    erf_reach: int  # erf rounds to 1 from here
    log_reach: int  # above -log of the smallest number

    def literal(self, value: Number) -> str:
        mantissa, exponent = float(value).hex().split("p")
        return f"{mantissa.rstrip('0').rstrip('.')}p{int(exponent)}{self.suffix}"

    def parts(self, name: str, value: Number, widths: list[int], round_to: Rounding = rounded) -> Iterator[str]:
        for part, width in zip(["HIGH", "LOW", "LOWEST"], widths):
            yield f"const real {name}_{part} = {self.literal(round_to(value, width))};"
            value -= round_to(value, width)


def elementary_polynomials(form: Format) -> list[Polynomial]:
    half_ln2, root2, quarter_turn = mp.ln2 / 2 * 1.001, mp.sqrt(2) * 1.00001, mp.pi / 4 * 1.02

    def atanh_rest(z: Number) -> Number:
        return (2 * mp.atanh(z**0.5) / z**0.5 - 2 - 2 * z / 3) / z**2

    return [
        Polynomial("exp_tail", "exp(x) = 1 + x + x^2 p(x)", lambda x: (mp.expm1(x) - x) / x**2, -half_ln2, half_ln2,
                   lambda x: x**2 / mp.expm1(x), 0.3),
        Polynomial("exp2_tail", "2^x = 1 + x p(x)", lambda x: (2**x - 1) / x, -0.5, 0.5, lambda x: x / 2**x, 0.3),
        Polynomial("log_tail", "log(1 + x) = x + x^2 p(x)", lambda x: (mp.log1p(x) - x) / x**2, 1 / root2 - 1,
                   root2 - 1,
                   lambda x: x**2 / mp.log1p(x), 0.2),
        Polynomial("atanh_tail", "2 atanh(x) = 2 x + 2/3 x^3 + x^5 p(x^2)", atanh_rest, 0,
                   ((root2 - 1) / (root2 + 1))**2, lambda z: z**2 / 2, 0.15 / form.log_reach),
        odd_tail("tanh", mp.tanh, mp.one),
        odd_tail("sin", mp.sin, quarter_turn, 0.2),
        Polynomial("cos_tail", "cos(x) = 1 + x^2 p(x^2)", lambda z: (mp.cos(z**0.5) - 1) / z, 0, quarter_turn**2,
                   lambda z: z / mp.cos(z**0.5)),
        odd_tail("asin", mp.asin, mp.mpf(0.5)),
        odd_tail("atan", mp.atan, mp.one, 0.4),
        Polynomial("rough_rcbrt", "1 / cbrt(x) = p(x), to 16 bits", lambda x: 1 / mp.cbrt(x), 1, 2, mp.cbrt,
                   2.0**(form.digits - 16)),
    ]


def special_polynomials(form: Format) -> list[Polynomial]:
    def scaled_erfcx(q: Number) -> Number:
        x = 3 * (1 + q) / (1 - q)
        return (1 + 2 * x) * erfcx(x) - 1

    return [
        Polynomial("erf_tail", "erf(x) = x + x p(x^2)", lambda z: mp.erf(z**0.5) / z**0.5 - 1, 0, 1,
                   lambda z: z**0.5 / mp.erf(z**0.5), 0.3),
        Polynomial("log_erfc", "log(erfc(1 + x)) = p(x), as closely as erf needs", lambda x: mp.log(mp.erfc(1 + x)), 0,
                   form.erf_reach - 1, lambda x: max(mp.erfc(1 + x), mp.ldexp(1, 2 - form.digits)), 0.3),
        Polynomial("erfcx_tail", "(1 + 2 x) erfcx(x) = 1 + p((x - 3) / (x + 3))", scaled_erfcx, -1, 1, lambda q: 1,
                   0.4),
        Polynomial("erfinv_near", "erfinv(x) / x = ERFINV_LEAD + t p(t), where t = -log(1 - x^2) - 1",
                   lambda t: (erfinv_ratio(t + 1) - erfinv_ratio(mp.one)) / t, -1, 3, lambda t: t, 0.3),
        erfinv_tail("erfinv_middle", 4, 20, 2),
        erfinv_tail("erfinv_far", 20, form.log_reach, 4),
        Polynomial("lgamma_tail", "lgamma(2 + x) = LGAMMA_LEAD x + x^2 p(x)",
                   lambda x: (mp.loggamma(2 + x) - (1 - mp.euler) * x) / x**2, -0.5, 0.5, lambda x: 4 * x, 0.3),
        Polynomial("stirling_tail", "lgamma(x) = (x - 1/2) log(x) - x + log(2 pi) / 2 + p(1 / x^2) / x",
                   lambda z: stirling_rest(z**-0.5) / z**0.5, 0, 1 / 64, lambda z: z**0.5, 0.05),
    ]


SINH_REACH = mp.mpf(1.5)
TANH_REACH = {"float": mp.mpf(0.75), "double": mp.mpf(0.625)}


def quick_polynomials(form: Format) -> list[Polynomial]:
    half, root2, quarter_turn = mp.mpf(0.5) * 1.001, mp.sqrt(2) * 1.0001, mp.pi / 4 * 1.02
    most_square = ((root2 - 1) / (root2 + 1))**2
    is_float = form.name == "float"

    def atanh_rest(z: Number) -> Number:
        return 2 * mp.atanh(z**0.5) / z**0.5 - 2

    def logarithm(name: str, base: Number, tolerance: float) -> Polynomial:
        return Polynomial(f"quick_{name}_tail", f"{name}(1 + x) = x {name}(e) + x^2 p(x)",
                          lambda x: (mp.log1p(x) - x) / x**2 / mp.log(base), 1 / root2 - 1, root2 - 1,
                          lambda x: x**2 / mp.log(1 + x, base), tolerance)

    shared = [
        Polynomial("quick_exp_tail", "exp(x) = 1 + x + x^2 p(x)", lambda x: (mp.expm1(x) - x) / x**2, -half * mp.ln2,
                   half * mp.ln2, lambda x: x**2 / mp.exp(x), 0.3),
        Polynomial("quick_exp2_tail", "2^x = 1 + x log(2) + x^2 p(x)", lambda x: (2**x - 1 - x * mp.ln2) / x**2, -half,
                   half, lambda x: x**2 / 2**x, 0.12),
        odd_tail("quick_sinh", mp.sinh, SINH_REACH, 0.4),
        odd_tail("quick_tanh", mp.tanh, TANH_REACH[form.name], 1 if is_float else 0.6),
        Polynomial("quick_atanh_tail", "2 atanh(x) = 2 x + x^3 p(x^2)", lambda z: atanh_rest(z) / z, 0, most_square,
                   lambda z: z / 2, 0.15),
        Polynomial("atanh_bits_tail", "2 atanh(x) / log(2) = 2 x / log(2) + CUBE_FACTOR x^3 + x^5 p(x^2)",
                   lambda z: (atanh_rest(z) - 2 * z / 3) / z**2 / mp.ln2, 0, most_square, lambda z: z**2 * mp.ln2 / 2,
                   0.3 / form.log_reach),
        odd_tail("quick_sin", mp.sin, quarter_turn, 0.4),
        Polynomial("quick_cos_tail", "cos(x) = 1 + x^2 p(x^2)", lambda z: (mp.cos(z**0.5) - 1) / z, 0, quarter_turn**2,
                   lambda z: z / mp.cos(z**0.5), 0.4),
        odd_tail("quick_tan", mp.tan, quarter_turn, 0.6 if is_float else 0.2),
        Polynomial("sinpi_tail", "sin(pi x) = pi x + x^3 p(x^2)", lambda z: (mp.sinpi(z**0.5) / z**0.5 - mp.pi) / z, 0,
                   1 / 16, lambda z: z / 3, 0.3),
        Polynomial("cospi_tail", "cos(pi x) = 1 + x^2 p(x^2)", lambda z: (mp.cospi(z**0.5) - 1) / z, 0, 1 / 16,
                   lambda z: z, 0.15),
        odd_tail("quick_asin", mp.asin, mp.mpf(0.5), 0.2),
        odd_tail("quick_atan", mp.atan, mp.one, 0.4),
    ]
    with_estimates = [
        logarithm("log", mp.e, 0.75),
        logarithm("log2", 2, 0.75),
        logarithm("log10", 10, 0.75),
        Polynomial("log2_erfc", "log2(erfc(x)) = p(x), as closely as erf needs", lambda x: mp.log(mp.erfc(x), 2), 1,
                   form.erf_reach, lambda x: max(mp.erfc(x), mp.ldexp(1, 2 - form.digits)), 0.5),
    ]
    return shared + with_estimates * is_float


def bessel_polynomials(form: Format, order: int) -> list[Polynomial]:
    zeros = [mp.besseljzero(order, k) for k in (1, 2, 3)]
    power = "x " * order

    def without_zeros(t: Number) -> Number:
        x = mp.sqrt(64 - t)
        return mp.besselj(order, x) / x**order / mp.fprod(x * x - zero * zero for zero in zeros)

    def wave(z: Number) -> Number:
        x = z**-0.5
        return mp.sqrt(mp.pi * x / 2) * mp.hankel1(order, x) * mp.expj((2 * order + 1) * mp.pi / 4 - x)

    def series(z: Number) -> Number:
        return mp.besseli(order, z**0.5) / z**(order / 2)

    def growth(t: Number) -> Number:
        x = 12 / (t + 1)
        return mp.besseli(order, x) * mp.sqrt(x) * mp.exp(-x)

    def neumann_rest(z: Number) -> Number:
        x = z**0.5
        return (mp.bessely(order, x) - 2 / mp.pi * (mp.log(x) * mp.besselj(order, x) - order / x)) / x**order

    def neumann(name: str, low: Number, centre: int, high: Number) -> Polynomial:
        roots = [mp.besselyzero(order, k) for k in (1, 2, 3)]

        def rest(q: Number) -> Number:
            x = centre * (1 + q) / (1 - q)
            return mp.bessely(order, x) / mp.fprod(x - root for root in roots)

        meaning = f"y{order}(x) = p((x - {centre}) / (x + {centre})) times x - z for each of its first three zeros z"
        return Polynomial(f"y{order}_{name}", meaning, rest, (low - centre) / (low + centre),
                          (high - centre) / (high + centre), lambda q: 1 / rest(q), 1)

    loose = max(1, 2.0**(form.digits - 42))  # far out, only an absolute error is promised
    return [
        Polynomial(f"j{order}_near",
                   f"j{order}(x) = {power}p(64 - x^2) times x^2 - z^2 for each of its first three zeros z",
                   without_zeros, 0, 64, lambda t: 1 / without_zeros(t), 1),
        Polynomial(f"j{order}_cosine", f"Hankel's P for j{order}(x) is p(1 / x^2)", lambda z: wave(z).real, 0, 1 / 64,
                   lambda z: 1, loose),
        Polynomial(f"j{order}_sine", f"Hankel's Q for j{order}(x) is p(1 / x^2) / x", lambda z: wave(z).imag / z**0.5,
                   0,
                   1 / 64, lambda z: z**0.5, loose),
        Polynomial(f"y{order}_small", f"y{order}(x) = 2 / pi (log(x) j{order}(x){' - 1 / x' * order}) + {power}p(x^2)",
                   neumann_rest, 0, 0.25, lambda z: 2, 0.5),
        neumann("near", 0.5, 1, 2),
        neumann("middle", 2, 5, 8),
        Polynomial(f"i{order}_near", f"i{order}(x) = {power}p(x^2)", series, 0, 36, lambda z: 1 / series(z), 0.5),
        Polynomial(f"i{order}_far", f"i{order}(x) = exp(x) / sqrt(x) p(12 / x - 1)", growth, -1, 1, lambda t: 2.5, 1),
    ]


def constants(form: Format) -> Iterator[str]:
    pairs = {
        "PI": mp.pi, "LN10": mp.ln10, "LOG2E": 1 / mp.ln2, "LOG10E": 1 / mp.ln10, "SQRT2": mp.sqrt(2),
        "TWO_THIRDS": mp.mpf(2) / 3, "ERFINV_LEAD": erfinv_ratio(mp.one), "LGAMMA_LEAD": 1 - mp.euler,
        "STIRLING_LEAD": mp.log(2 * mp.pi) / 2 - 0.5,
    }
    pairs |= {f"J{order}_ZERO{k}": mp.besseljzero(order, k) for order in (0, 1) for k in (1, 2, 3)}
    pairs |= {f"Y{order}_ZERO{k}": mp.besselyzero(order, k) for order in (0, 1) for k in (1, 2, 3)}
    singles = {
        "LN2": mp.ln2, "LOG10_2": mp.log10(2), "LOG2_10": mp.log(10, 2), "TWO_OVER_PI": 2 / mp.pi,
        "RSQRT_PI": 1 / mp.sqrt(mp.pi),
        "RCBRT2": 1 / mp.cbrt(2), "RCBRT4": 1 / mp.cbrt(4),
    }
    for name, value in singles.items():
        yield f"const real {name} = {form.literal(rounded(value, form.digits))};"
    yield "\n// Sums of parts. An exponent times LN2_HIGH is exact."
    sums = [(name, value, [form.digits] * 2) for name, value in pairs.items()]
    sums.append(("LN2", mp.ln2, [form.digits - form.log_reach.bit_length() - 2, form.digits]))
    sums.append(("HALF_PI", mp.pi / 2, [form.digits] * 3))
    for name, value, widths in sums:
        yield from form.parts(name, value, widths)


def quick_constants(form: Format) -> Iterator[str]:
    digits = form.digits
    left = min((1 + mp.ldexp(i, 1 - min(digits, SHORT_DIGITS)) for i in range(1, 4000)),
               key=lambda factor: float(abs(rounded(mp.pi / 2 / factor, digits) * factor - mp.pi / 2)))
    singles = {
        "SINH_REACH": SINH_REACH, "TANH_REACH": TANH_REACH[form.name], "ERFC_REACH": mp.ceil(mp.sqrt(form.log_reach)),
        "SHORT_LOG2E": rounded(1 / mp.ln2, SHORT_DIGITS), "LN2_REST": mp.ln2 - rounded(mp.ln2, digits),
        "HALF_PI_LEFT": left, "HALF_PI_RIGHT": mp.pi / 2 / left,
    }
    for name, value in singles.items():
        yield f"const real {name} = {form.literal(rounded(value, digits))};"
    if form.name == "float":
        yield f"const long long FIXED_HALF_PI = {int(mp.nint(mp.ldexp(mp.pi, 61))):#x}; // times 2^62"
    yield "\n// Sums of parts. Those of a LOWER constant are rounded down, so that all are positive."
    yield from form.parts("SHORT_LN2", mp.ln2, [min(digits - 9, SHORT_DIGITS), digits])
    yield from form.parts("CUBE_FACTOR", 2 / mp.ln2 / 3, [digits] * 2)
    for name, value in {"LOG2E": 1 / mp.ln2, "LOG2_10": mp.log(10, 2), "LOG10_2": mp.log10(2)}.items():
        yield from form.parts(f"LOWER_{name}", value, [digits] * 2, rounded_down)
    yield from form.parts("LOWER_LN2", mp.ln2, [digits - 12, digits], rounded_down)
    yield from form.parts("LOWER_HALF_PI", mp.pi / 2, [digits] * 3, rounded_down)


def wrapped(text: str, indent: int) -> str:
    return textwrap.fill(text, 120, subsequent_indent=" " * indent, break_on_hyphens=False)


def bits_of_two_over_pi(form: Format) -> str:
    count = {"float": 7, "double": 37}[form.name]
    with mp.workprec(32 * count + 64):
        bits = int(mp.floor(mp.ldexp(2 / mp.pi, 32 * count)))
    words = ", ".join(f"0x{bits >> 32 * i & 0xffffffff:08x}" for i in reversed(range(count + 2)))
    return ("\n// 2 / pi, after two words of zeros.\n"
            + wrapped(f"__device__ const unsigned TWO_OVER_PI_BITS[] = {{{words}}};", 4))


def horner(form: Format, polynomial: Polynomial, prefers_short: bool) -> str:
    first, *rest = map(form.literal, polynomial.fit(form.digits, prefers_short))
    print(f"{form.name} {polynomial.name}: degree {len(rest)}")
    steps = [f"real p = {first};"] + [f"p = mad(p, x, {coefficient});" for coefficient in rest] + ["return p;"]
    body = "".join(f"    {step}\n" for step in steps)
    return f"\n// {polynomial.meaning}\n__device__ real {polynomial.name}(real x) {{\n{body}}}"


def write(form: Format, name: str, lines: list[str], polynomials: list[Polynomial]) -> None:
    if sys.argv[1:] and name not in sys.argv[1:]:
        return
    prefers_short = name == "quick_tables" and form.name == "double"
    lines = ["// Written by derive.py.", *lines, *(horner(form, each, prefers_short) for each in polynomials)]
    pathlib.Path(__file__).with_name(f"{form.name}_{name}.k").write_text("\n".join(lines) + "\n")


def main() -> None:
    for form in (Format("float", 24, "f", 4, 104), Format("double", 53, "", 6, 745)):
        write(form, "tables", ["", *constants(form), bits_of_two_over_pi(form)],
              elementary_polynomials(form) + special_polynomials(form))
        write(form, "quick_tables", ["", *quick_constants(form)], quick_polynomials(form))
        write(form, "bessel_tables", [], bessel_polynomials(form, 0) + bessel_polynomials(form, 1))


if __name__ == "__main__":
    main()
