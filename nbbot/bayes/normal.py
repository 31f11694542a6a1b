"""Numeric columns, as a normal density for each class."""

import math
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from nbbot.bayes.explanation import FARTHEST, Density, Omission, Term, VarianceSource
from nbbot.bayes.options import Options
from nbbot.tables.cells import Cells, Floats, Indexes
from nbbot.tables.errors import NotANumber
from nbbot.tables.numbers import OTHER_MARK, is_blank, read_number
from nbbot.tables.schema import Column
from nbbot.tables.values import tidy

_FAR_DEVIATIONS = 5
_SMALLEST_VARIANCE = 1e-300


class Moments(NamedTuple):
    """Each class's count, mean, sum of squared deviations, lowest and highest value."""

    n: Floats
    mean: Floats
    squares: Floats
    low: Floats
    high: Floats

    @classmethod
    def of(cls, values: Floats, class_codes: Indexes, classes: int) -> "Moments":
        if (missing := np.isnan(values)).any():
            values, class_codes = values[~missing], class_codes[~missing]
        n = np.bincount(class_codes, minlength=classes).astype(float)
        mean = np.bincount(class_codes, values, classes) / np.maximum(n, 1)
        squares = np.bincount(class_codes, np.square(values - mean[class_codes]), classes)
        low, high = np.full(classes, np.inf), np.full(classes, -np.inf)
        np.minimum.at(low, class_codes, values)
        np.maximum.at(high, class_codes, values)
        return cls(n, mean, squares.astype(float), low, high)

    def plus(self, other: "Moments") -> "Moments":
        """The moments of both sets of rows (Chan, Golub and LeVeque's update)."""
        n = self.n + other.n
        gap, share = other.mean - self.mean, other.n / np.maximum(n, 1)
        squares = self.squares + other.squares + gap * gap * self.n * share
        low, high = np.minimum(self.low, other.low), np.maximum(self.high, other.high)
        return Moments(n, self.mean + gap * share, squares, low, high)

    def widened(self, classes: int) -> "Moments":
        """With room for classes that have no values yet."""
        if classes == len(self.n):
            return self
        nothing = Moments.of(np.empty(0), np.empty(0, int), classes - len(self.n))
        return Moments(*map(np.concatenate, zip(self, nothing, strict=True)))


class Bell(NamedTuple):
    offset: float
    """The mean, measured from the column's origin."""
    variance: float
    source: VarianceSource


def bells(moments: Moments, options: Options) -> list[Bell]:
    """Each class's curve; none if the column is constant.

    A class with no spread borrows the pooled within-class variance (or, if that is zero, the
    column's), divided by its own number of values. One with no values takes the column's curve.
    """
    n, mean, squares, low, high = (part.tolist() for part in moments)
    if not min(low, default=0) < max(high, default=0):
        return []
    lost = 1 if options.variance == "sample" else 0
    spread = [c for c in range(len(n)) if low[c] < high[c]]
    within = sum(squares[c] for c in spread)
    overall = sum(size * centre for size, centre in zip(n, mean, strict=True)) / sum(n)
    between = sum(size * (centre - overall) ** 2 for size, centre in zip(n, mean, strict=True))
    whole = (within + between) / (sum(n) - lost)
    found = []
    for c, size in enumerate(n):
        if not size:
            bell = Bell(overall, whole, "no values")
        elif low[c] < high[c]:
            bell = Bell(mean[c], squares[c] / (size - lost), "own")
        elif spread:
            bell = Bell(low[c], within / sum(m - lost for m in n if m) / size, "pooled")
        else:
            bell = Bell(low[c], whole / size, "column")
        found.append(bell._replace(variance=max(bell.variance, _SMALLEST_VARIANCE)))
    return found


@dataclass(frozen=True, eq=False)
class NumericFeature:
    column: Column
    origin: float
    """Subtracted from every value, so that 1,000,000,001 is as precise as 1."""
    moments: Moments
    _bells: dict[str, list[Bell]] = field(default_factory=dict, init=False)

    @classmethod
    def fit(
        cls, column: Column, cells: Cells, class_codes: Indexes, classes: int
    ) -> "NumericFeature":
        values = cells.numbers(column.decimal)
        # The value nearest to zero: rows in any order give the same one, and no outlier is it.
        low, high = np.fmin.reduce(values, initial=np.inf), np.fmax.reduce(values, initial=-np.inf)
        origin = float(np.clip(0, low, high)) if low <= high else 0.0
        return cls(column, origin, Moments.of(values - origin, class_codes, classes))

    @property
    def size(self) -> int:
        return len(self.moments)

    def extended(self, cells: Cells, class_codes: Indexes, classes: int) -> "NumericFeature":
        more = Moments.of(self.encode(cells), class_codes, classes)
        return replace(self, moments=self.moments.widened(classes).plus(more))

    def bells(self, options: Options) -> list[Bell]:
        if options.variance not in self._bells:
            self._bells[options.variance] = bells(self.moments, options)
        return self._bells[options.variance]

    @property
    def bounds(self) -> tuple[float, float]:
        """The lowest and the highest value."""
        low, high = min(self.moments.low.tolist()), max(self.moments.high.tolist())
        return self.origin + low, self.origin + high

    def evidence(self, typed: str, options: Options) -> list[Term | Omission]:
        name = self.column.name
        x = read_query_number(typed, self.column, self.bounds)
        if x is None:
            return [Omission(name, "", "missing")]
        if not (curves := self.bells(options)):
            return [Omission(name, tidy(typed), "constant")]
        origin = self.origin
        densities = [
            Density(x, origin + offset, variance, x - origin - offset, source)
            for offset, variance, source in curves
        ]
        low, high = self.bounds
        far = not low <= x <= high and all(
            abs(density.deviation) > _FAR_DEVIATIONS * math.sqrt(density.variance)
            for density in densities
        )
        return [Term(name, typed.strip(), typed, densities, far_outside=far)]

    def encode(self, cells: Cells) -> Floats:
        return cells.numbers(self.column.decimal) - self.origin

    def log_likelihoods(self, encoded: Floats, options: Options) -> Floats:
        if not (curves := self.bells(options)):
            return np.zeros((len(self.moments.n), len(encoded)))
        offsets, variances = np.array([bell[:2] for bell in curves]).T[:, :, None]
        logs: Floats = encoded - offsets
        with np.errstate(over="ignore"):
            logs *= logs
            logs *= -0.5 / variances
        np.maximum(logs, -0.5 * FARTHEST**2, out=logs)
        logs -= 0.5 * np.log(math.tau * variances)
        logs[:, np.isnan(encoded)] = 0
        return logs


def read_query_number(typed: str, column: Column, bounds: tuple[float, float]) -> float | None:
    """The number asked about, or None if it is missing.

    12.500 is read by the column's mark, unless only the other reading is anywhere near the data.
    """
    x = read_number(typed, column.decimal)
    if x is None:
        if is_blank(typed):
            return None
        raise NotANumber(column.name, typed)
    low, high = bounds
    if low <= x <= high:
        return x
    other = read_number(typed, OTHER_MARK[column.decimal])
    near = (low / 3 if low > 0 else low * 3, high * 3 if high > 0 else high / 3)
    if other is not None and near[0] <= other <= near[1] and not near[0] <= x <= near[1]:
        return other
    return x
