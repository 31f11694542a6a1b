"""Numeric columns, as a normal density for each class."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

import numpy as np

from nbbot.bayes.explanation import FARTHEST, Density, Omission, Term, VarianceSource
from nbbot.bayes.groups import Groups, Parts
from nbbot.bayes.moments import Moments
from nbbot.bayes.options import Options
from nbbot.lazy import lazy
from nbbot.tables.cells import Cells, Floats, Indexes
from nbbot.tables.errors import NotANumber
from nbbot.tables.numbers import OTHER_MARK, is_blank, read_number
from nbbot.tables.schema import Column
from nbbot.tables.values import tidy

_FAR_DEVIATIONS = 5
_SMALLEST_VARIANCE = 1e-300
_NEAR_ZERO = 100
_NO_MOMENTS = Moments.empty(0)


class Bell(NamedTuple):
    offset: float
    """The mean, measured from the column's origin."""
    variance: float
    source: VarianceSource


def bells(moments: Moments, options: Options) -> list[Bell]:
    """Each class's curve; none if the column is constant."""
    offsets, variances = _curves(moments, options)
    if math.isnan(variances[0]):
        return []
    spread = (moments.low < moments.high).tolist()
    borrowed: VarianceSource = "pooled" if any(spread) else "column"
    found = zip(offsets.tolist(), variances.tolist(), spread, moments.n.tolist(), strict=True)
    return [
        Bell(offset, variance, "own" if has_spread else borrowed if n else "no values")
        for offset, variance, has_spread, n in found
    ]


def _curves(moments: Moments, options: Options) -> tuple[Floats, Floats]:
    """Means and variances by class (the first axis); NaN variances if the column is constant.

    A class with no spread borrows the pooled within-class variance (or, if that is zero, the
    column's), divided by its own number of values. One with no values takes the column's curve.
    """
    n, mean, squares, low, high = moments
    lost = 1 if options.variance == "sample" else 0
    if (spread := low < high).all():
        return mean, np.maximum(squares / (n - lost), _SMALLEST_VARIANCE)
    with np.errstate(divide="ignore", invalid="ignore"):
        within = np.where(spread, squares, 0).sum(axis=0)
        overall = (n * mean).sum(axis=0) / n.sum(axis=0)
        whole = (within + (n * (mean - overall) ** 2).sum(axis=0)) / (n.sum(axis=0) - lost)
        pooled = np.where(spread.any(axis=0), within / np.maximum(n - lost, 0).sum(axis=0), whole)
        variances = np.where(spread, squares / (n - lost), np.where(n > 0, pooled / n, whole))
    varies = low.min(axis=0) < high.max(axis=0)
    return (
        np.where(spread, mean, np.where(n > 0, low, overall)),
        np.where(varies, np.maximum(variances, _SMALLEST_VARIANCE), np.nan),
    )


def log_densities(x: Floats, means: Floats, variances: Floats) -> Floats:
    """`Density.log` for arrays; 0 where a value is missing or a column constant."""
    logs: Floats = x - means
    with np.errstate(over="ignore"):
        logs *= logs
        logs *= -0.5 / variances
    logs -= 0.5 * np.log(math.tau * variances)
    # One look at the lowest finds both an overflow and a NaN, which are rare.
    if not logs.min(initial=0) > -0.5 * FARTHEST**2:
        np.copyto(logs, 0, where=np.isnan(np.maximum(logs, -0.5 * FARTHEST**2, out=logs)))
    return logs


@dataclass(frozen=True, eq=False)
class NumericFeature:
    column: Column
    origin: float
    """Subtracted from every value, so that 1,000,000,001 is as precise as 1."""
    moments: Moments
    _bells: dict[str, list[Bell]] = field(default_factory=dict, init=False)

    @classmethod
    def blank(cls, column: Column, cells: Cells) -> Self:
        """Ready to encode these cells, with nothing learned."""
        values = cells.numbers(column.decimal)
        # The value nearest to zero: rows in any order give the same one, and no outlier is it.
        origin = float(np.fmin.reduce(values, initial=np.inf))
        if origin < 0:
            origin = min(0.0, float(np.fmax.reduce(values)))
        return cls(column, origin if _NEAR_ZERO < abs(origin) < math.inf else 0.0, _NO_MOMENTS)

    @classmethod
    def learn(cls, column: Column, cells: Cells, classes: Groups) -> tuple[Self, Floats]:
        blank = cls.blank(column, cells)
        encoded = blank.encode(cells)
        return cls(column, blank.origin, Moments.of(encoded, classes)), encoded

    @property
    def size(self) -> int:
        return len(self.moments)

    def extended(self, cells: Cells, classes: Groups) -> Self:
        more = Moments.of(self.encode(cells), classes)
        return replace(self, moments=self.moments.widened(classes.count).plus(more))

    def bells(self, options: Options) -> list[Bell]:
        if options.variance not in self._bells:
            self._bells[options.variance] = bells(self.moments, options)
        return self._bells[options.variance]

    @lazy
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
        values = cells.numbers(self.column.decimal)
        return values - self.origin if self.origin else values

    def log_likelihoods(self, encoded: Floats, options: Options) -> Floats:
        means, variances = _curves(self.moments, options)
        return log_densities(encoded, means[:, None], variances[:, None])

    def without_each(self, encoded: Floats, parts: Parts) -> Iterator["NumericFeature"]:
        rests = Moments.of(encoded, parts.by_class).without_each(len(parts.slices))
        return (NumericFeature(self.column, self.origin, rest) for rest in rests)

    def left_out(
        self, encoded: Floats, classes: Groups, rows: slice | Indexes, options: Options
    ) -> Floats:
        x, own, whole = encoded[rows], classes[rows].members(), self.moments
        rest = whole.without_own(encoded, classes, rows)
        if (rest.low < rest.high).all() and (whole.low < whole.high).all():
            # Nothing is borrowed, so only the row's own class has another curve.
            changed = log_densities(x, *_curves(rest, options))
            return np.where(own, changed, self.log_likelihoods(x, options))
        mixed = (
            np.where(own, part, field[:, None]) for part, field in zip(rest, whole, strict=True)
        )
        return log_densities(x, *_curves(Moments(*mixed), options))


def read_query_number(typed: str, column: Column, bounds: tuple[float, float]) -> float | None:
    """The number asked about, or None if it is missing.

    12.500 is read by the column's mark, unless only the other reading is anywhere near the data.
    """
    x = read_number(typed, column.decimal)
    if x is None:
        if is_blank(typed):
            return None
        raise NotANumber(column.name, typed)
    column.require_unit(typed)
    low, high = bounds
    if low <= x <= high:
        return x
    other = read_number(typed, OTHER_MARK[column.decimal])
    near = (low / 3 if low > 0 else low * 3, high * 3 if high > 0 else high / 3)
    if other is not None and near[0] <= other <= near[1] and not near[0] <= x <= near[1]:
        return other
    return x
