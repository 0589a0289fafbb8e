"""Means of streams of numbers, with 95% confidence intervals."""

from functools import cache
from math import atan, cos, exp, lgamma, pi, sin, sqrt
from typing import NamedTuple

_Z = 1.959963984540054


class Estimate(NamedTuple):
    """A mean and the ends of its interval. Each is None if the sample is too small for it."""

    mean: float | None = None
    low: float | None = None
    high: float | None = None


class Sample:
    """Welford's running mean and sum of squared deviations."""

    __slots__ = ("count", "mean", "spread")

    def __init__(self) -> None:
        self.count, self.mean, self.spread = 0, 0.0, 0.0

    def add(self, value: float) -> None:
        self.count += 1
        step = value - self.mean
        self.mean += step / self.count
        self.spread += step * (value - self.mean)


def student(sample: Sample) -> Estimate:
    n, mean = sample.count, sample.mean
    if n < 2:
        return Estimate(mean if n else None)
    margin = t_quantile(n - 1) * sqrt(sample.spread / (n - 1) / n)
    return Estimate(mean, mean - margin, mean + margin)


def wilson(sample: Sample) -> Estimate:
    """The score interval, for a sample of zeros and ones."""
    if not (n := sample.count):
        return Estimate()
    share, pull = round(sample.mean * n) / n, _Z**2 / n
    centre = (share + pull / 2) / (1 + pull)
    margin = _Z * sqrt((share * (1 - share) + pull / 4) / n) / (1 + pull)
    return Estimate(share, max(0, min(share, centre - margin)), min(1, max(share, centre + margin)))


def agresti_min(differences: Sample) -> Estimate:
    """For paired shares: Wald's interval, with half a pair added to each cell of the 2×2 table."""
    if not (n := differences.count):
        return Estimate()
    net = round(differences.mean * n)
    discordant = round(differences.spread + net**2 / n)
    margin = _Z * sqrt(discordant + 1 - net**2 / (n + 2))
    return Estimate(net / n, max(-1, (net - margin) / (n + 2)), min(1, (net + margin) / (n + 2)))


@cache
def t_quantile(freedom: int) -> float:
    """The 97.5% point of Student's t, by Newton's method, which rises to it from the normal's."""
    peak = exp(lgamma((freedom + 1) / 2) - lgamma(freedom / 2)) / sqrt(freedom * pi)
    t, step = _Z, 1.0
    while step > 1e-9:
        density = peak * (1 + t * t / freedom) ** (-(freedom + 1) / 2)
        step = (0.95 - _within(t, freedom)) / (2 * density)
        t += step
    return t


def _within(t: float, freedom: int) -> float:
    """The chance that |T| < t, which is a finite series for whole degrees of freedom."""
    angle, odd = atan(t / sqrt(freedom)), freedom % 2
    term, total, ratio = cos(angle) if odd else 1.0, 0.0, cos(angle) ** 2
    for power in range(odd, freedom - 1, 2):
        total += term
        term *= ratio * (power + 1) / (power + 2)
    return 2 / pi * (angle + sin(angle) * total) if odd else sin(angle) * total
