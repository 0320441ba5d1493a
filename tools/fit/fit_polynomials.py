#!/usr/bin/env python3
"""Fit the polynomials behind the pointwise functions, and print their header.

    python3 tools/fit/fit_polynomials.py | clang-format > tensor/formulas/polynomials.hpp

Each is a weighted least-squares fit at Chebyshev nodes, which comes close to the minimax fit.
The leading coefficients are rounded one at a time, so that the others make up for the rounding.
"""

from collections.abc import Callable
from dataclasses import dataclass

from mpmath import mp, mpf

mp.dps = 60
FLOAT_BITS, DOUBLE_BITS = 24, 53
ROUNDED_IN_TURN = 3

Function = Callable[[mpf], mpf]


@dataclass(frozen=True)
class Fit:
    """A polynomial P for `target`. An error e in P(t) is a relative error e * weight(t) in use."""

    name: str
    meaning: str
    target: Function
    weight: Function
    interval: tuple[float, float]
    float_degree: int
    double_degree: int
    float_interval: tuple[float, float] | None = None


def of_root(function: Function) -> Function:
    """The same function, with t = x^2 as its argument."""
    return lambda t: function(mp.sqrt(t))


def normal_tail(t: mpf) -> mpf:
    a = 2 * (1 + 2 * t) / (1 - 2 * t)
    return 2 * (a + 2) * mp.ncdf(-a) * mp.exp(a * a / 2)


FITS = [
    Fit(
        "exp",
        "exp(r) = 1 + r + r^2 P(r), for |r| <= ln(2) / 2",
        lambda r: (mp.expm1(r) - r) / r**2,
        lambda r: r**2 / mp.expm1(r),
        (-0.349, 0.349),
        4,
        9,
    ),
    Fit(
        "log",
        "log((1 + s) / (1 - s)) = 2 s + s^3 P(s^2), for |s| <= 1/3",
        of_root(lambda s: 2 * (mp.atanh(s) - s) / s**3),
        lambda t: t / 2,
        (0, 0.1112),
        3,
        9,
    ),
    Fit(
        "normal_tail",
        "Phi(-a) = exp(-a^2 / 2) (1 + P(s - 1/2)) / (2 a + 4), where s = a / (a + 2)",
        lambda t: normal_tail(t) - 1,
        lambda t: 1 / normal_tail(t),
        (-0.5, 0.4513),
        11,
        28,
        float_interval=(-0.5, 0.38),
    ),
    Fit(
        "erf",
        "erf(x) = x + x P(x^2), for |x| <= 1",
        of_root(lambda x: mp.erf(x) / x - 1),
        of_root(lambda x: x / mp.erf(x)),
        (0, 1),
        6,
        11,
    ),
    Fit(
        "tanhshrink",
        "x - tanh(x) = x^3 / (3 + x^2 P(x^2)), for |x| <= 1",
        of_root(lambda x: (x**3 / (x - mp.tanh(x)) - 3) / x**2),
        lambda t: t / 3,
        (0, 1),
        3,
        7,
    ),
    Fit(
        "sin",
        "sin(r) = r + r^3 P(r^2), for |r| <= pi / 4",
        of_root(lambda r: (mp.sin(r) - r) / r**3),
        lambda t: t,
        (0, 0.62),
        2,
        5,
    ),
    Fit(
        "cos",
        "cos(r) = 1 + r^2 P(r^2), for |r| <= pi / 4",
        of_root(lambda r: (mp.cos(r) - 1) / r**2),
        lambda t: t,
        (0, 0.62),
        3,
        6,
    ),
]


def rounded(value: mpf, bits: int) -> mpf:
    with mp.workprec(bits):
        return +value


def solve(
    fit: Fit, interval: tuple[float, float], degree: int, bits: int
) -> tuple[list[mpf], float]:
    """Return the coefficients, constant first, and their worst error at the nodes in ULPs."""
    low, high = interval
    count = 4 * degree + 40
    nodes = [
        low + (high - low) * (1 + mp.cospi(mpf(2 * i + 1) / (2 * count))) / 2 for i in range(count)
    ]
    weights = [fit.weight(t) for t in nodes]
    columns = [
        mp.matrix([w * t**k for t, w in zip(nodes, weights, strict=True)])
        for k in range(degree + 1)
    ]
    residual = mp.matrix([w * fit.target(t) for t, w in zip(nodes, weights, strict=True)])
    coefficients: list[mpf] = []
    for k, column in enumerate(columns):
        if k <= ROUNDED_IN_TURN:
            design = mp.matrix([list(free) for free in columns[k:]]).T
            remaining = list(mp.lu_solve(design.T * design, design.T * residual))
        coefficients.append(rounded(remaining.pop(0), bits))
        residual -= coefficients[-1] * column
    return coefficients, float(mp.norm(residual, mp.inf) * 2**bits)


def definition(fit: Fit) -> str:
    floats, float_error = solve(
        fit, fit.float_interval or fit.interval, fit.float_degree, FLOAT_BITS
    )
    doubles, double_error = solve(fit, fit.interval, fit.double_degree, DOUBLE_BITS)
    return f"""
// {fit.meaning}.
// The fit adds at most {float_error:.2f} ULP in float32 and {double_error:.2f} in float64.
template <Lanes B>
B {fit.name}_polynomial(B t) {{
  if constexpr (is_float<B>) {{
    return polynomial(t, {", ".join(f"{float(c):.9g}" for c in floats)});
  }} else {{
    return polynomial(t, {", ".join(repr(float(c)) for c in doubles)});
  }}
}}
"""


def main() -> None:
    print(f"""// Fitted polynomials, written by tools/fit/fit_polynomials.py. Change them there.
#pragma once

#include <tapegrad/tensor/formulas/lanes.hpp>

namespace tapegrad::formulas {{
{"".join(map(definition, FITS))}
}}  // namespace tapegrad::formulas""")


if __name__ == "__main__":
    main()
