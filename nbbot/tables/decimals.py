"""Which decimal mark a column uses. It matters for cells like 12.500, which read both ways."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from statistics import median

import numpy as np

from nbbot.tables.cells import Cells
from nbbot.tables.numbers import OTHER_MARK, Mark, holds, read_column_strictly, read_strictly

_ENOUGH_VOTES = 8


@dataclass
class MarkEvidence:
    votes: Counter[Mark] = field(default_factory=Counter)
    """How many cells read only with that mark."""
    two_way: list[dict[Mark, float]] = field(default_factory=list)
    whole: list[float] = field(default_factory=list)

    @classmethod
    def of(cls, cells: Cells, sample: Iterable[str]) -> "MarkEvidence":
        evidence = cls()
        evidence._hear(sample)
        if not evidence.votes and any(holds(cells.array, mark) for mark in OTHER_MARK):
            evidence._hear(_telling_cells(cells))
        return evidence

    def _hear(self, cells: Iterable[str]) -> None:
        for cell in cells:
            dot, comma = read_strictly(cell, "."), read_strictly(cell, ",")
            if dot is None or comma is None:
                if dot != comma:
                    self.votes["," if dot is None else "."] += 1
                    if self.votes.total() >= _ENOUGH_VOTES:
                        return
            elif dot != comma:
                self.two_way.append({".": dot, ",": comma})
            elif dot:
                self.whole.append(dot)

    def decide(self, table_votes: Counter[Mark], separator: str) -> tuple[Mark, bool]:
        """The mark, and whether the other reading stays plausible."""
        if self.votes:
            return self.votes.most_common(1)[0][0], False
        by_table = table_votes.most_common(1)[0][0] if table_votes else None
        if not self.two_way:
            return by_table or ("," if separator == ";" else "."), False
        by_size = self._nearest_in_size()
        written: Mark = "." if abs(self.two_way[0]["."]) < abs(self.two_way[0][","]) else ","
        if by_table is None and separator == "," == OTHER_MARK[written]:
            by_table = "."
        if by_table is not None:
            return by_table, by_size not in (None, by_table)
        return by_size or ("," if separator == ";" else written), True

    def _nearest_in_size(self) -> Mark | None:
        """12.500 beside 950 is thousands; 1.125 beside 2 is not."""
        if not self.whole:
            return None
        usual = median(map(abs, self.whole))
        return min(
            OTHER_MARK,
            key=lambda mark: abs(math.log(median(abs(x[mark]) for x in self.two_way) / usual)),
        )


def _telling_cells(cells: Cells) -> list[str]:
    """A few cells, from anywhere in the column, whose reading depends on the mark."""
    distinct = cells.array.unique()
    dot, comma = (read_column_strictly(distinct, mark) for mark in OTHER_MARK)
    one_way = np.flatnonzero(np.isnan(dot) != np.isnan(comma))
    telling = one_way if len(one_way) else np.flatnonzero(np.abs(dot - comma) > 0)
    return list(distinct.take(telling[:_ENOUGH_VOTES]).to_pylist())
