"""New tables in the style of a teacher's: the same columns and values, with fresh rows."""

import math
from collections import Counter
from dataclasses import dataclass
from random import Random

from nbbot.bayes.normal import NumericFeature
from nbbot.classroom.small_tables import SmallTable, write_number
from nbbot.tables.table import Row

_MOST_VALUES = 3
_MOST_ROWS_ALIKE = 7
_TRIES = 50
# Never equal, so that leaving the prior out always shows.
_CLASS_SIZES = ((6, 4), (4, 6), (7, 3), (3, 7))


@dataclass(frozen=True)
class Categories:
    values: Row
    weights: tuple[tuple[float, ...], ...]
    """By class, then by value."""

    def draw(self, c: int, random: Random) -> str:
        return random.choices(self.values, self.weights[c])[0]


@dataclass(frozen=True)
class Measurements:
    means: tuple[float, ...]
    deviations: tuple[float, ...]
    places: int
    signed: bool

    def draw(self, c: int, random: Random) -> str:
        value = random.gauss(self.means[c], self.deviations[c])
        return write_number(value if self.signed else abs(value), self.places)


@dataclass(frozen=True)
class Style:
    header: Row
    classes: tuple[str, str]
    columns: tuple[Categories | Measurements, ...]

    @classmethod
    def of(cls, table: SmallTable, random: Random) -> "Style":
        """With two of the table's classes, which is enough to practise every step."""
        labels = table.model.classes.labels
        first, second = sorted(random.sample(range(len(labels)), 2))
        classes = labels[first], labels[second]
        columns = tuple(
            _measurements(table, position, feature, (first, second))
            if isinstance(feature, NumericFeature)
            else _categories(table, position, classes)
            for position, feature in enumerate(table.model.features)
        )
        return cls(table.header, classes, columns)

    def draw(self, random: Random) -> SmallTable:
        classes = [c for c, size in enumerate(random.choice(_CLASS_SIZES)) for _ in range(size)]
        cells = (_varied(column, classes, random) for column in self.columns)
        rows = list(zip(*cells, (self.classes[c] for c in classes), strict=True))
        random.shuffle(rows)
        numeric = tuple(isinstance(column, Measurements) for column in self.columns)
        return SmallTable(self.header, tuple(rows), numeric, "variation")


def _varied(column: Categories | Measurements, classes: list[int], random: Random) -> list[str]:
    """A cell for each row, drawn again while one value fills nearly all of them."""
    for _ in range(_TRIES):
        cells = [column.draw(c, random) for c in classes]
        if max(Counter(cells).values()) <= _MOST_ROWS_ALIKE:
            break
    return cells


def _categories(table: SmallTable, position: int, classes: tuple[str, str]) -> Categories:
    values = tuple(dict(Counter(table.column(position)).most_common(_MOST_VALUES)))
    owns = (table.column(position, name) for name in classes)
    # Half like the class's own rows and half even, so that any value can turn up in any class.
    weights = tuple(
        tuple(round(own.count(v) / max(len(own), 1) + 1 / len(values), 2) for v in values)
        for own in owns
    )
    return Categories(values, weights)


def _measurements(
    table: SmallTable, position: int, feature: NumericFeature, classes: tuple[int, int]
) -> Measurements:
    curves = [feature.bells(table.model.options)[c] for c in classes]
    means = tuple(feature.origin + curve.offset for curve in curves)
    # The curves must overlap, or one density is too small to be worth working out.
    least = max(abs(means[0] - means[1]), *(math.sqrt(curve.variance) for curve in curves)) / 2
    deviations = tuple(max(math.sqrt(curve.variance), least) for curve in curves)
    own_places = max(len(cell.partition(",")[2]) for cell in table.column(position))
    needed_places = -math.floor(math.log10(min(deviations) / 1.5))
    places = min(own_places, max(needed_places, 0))
    return Measurements(means, deviations, places, feature.bounds[0] < 0)
