"""How often each class had each value, and the probabilities that follow."""

from dataclasses import dataclass, field
from fractions import Fraction

import numpy as np

from nbbot.bayes.explanation import Ratio
from nbbot.bayes.groups import Groups
from nbbot.lazy import lazy
from nbbot.tables.cells import Floats, Indexes

# A full table of classes by values is quickest, while it is small or not too empty.
_SMALL_TABLE = 1 << 12
_LARGEST_TABLE = 1 << 21
_MOST_ZEROS_FOR_A_COUNT = 16


def log_shares(hits: Indexes, totals: Indexes, alpha: Fraction, k: int | Indexes) -> Floats:
    """`Ratio.log` for arrays."""
    added = np.where(totals > 0, float(alpha), 1.0)
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.asarray(np.log((hits + added) / (totals + added * k)))


@dataclass(frozen=True, eq=False)
class Counts:
    """Only pairs that occur are kept, since most words never meet most classes."""

    classes: int
    size: int
    """The number of values."""
    pairs: Indexes
    """value × classes + class, ascending."""
    amounts: Indexes
    _tables: dict[Fraction, Floats] = field(default_factory=dict, init=False)

    @classmethod
    def of(cls, codes: Indexes, size: int, classes: Groups) -> "Counts":
        """Rows whose code is MISSING are not counted."""
        pairs = np.multiply(codes, classes.count, dtype=np.intp)
        pairs += classes.codes
        if size * classes.count > _SMALL_TABLE + 2 * len(codes):
            return cls(classes.count, size, *np.unique(pairs[pairs >= 0], return_counts=True))
        pairs += classes.count
        amounts = np.bincount(pairs)[classes.count :]
        return cls(classes.count, size, pairs := amounts.nonzero()[0], amounts[pairs])

    @lazy
    def totals(self) -> Indexes:
        """By class."""
        return np.bincount(self.pairs % self.classes, self.amounts, self.classes).astype(int)

    @lazy
    def frequencies(self) -> Indexes:
        """By value; a last 0 serves MISSING."""
        return np.bincount(self.pairs // self.classes, self.amounts, self.size + 1).astype(int)

    @lazy
    def k(self) -> int:
        """The number of values that occur."""
        return int(np.count_nonzero(self.frequencies))

    @property
    def matrix(self) -> Indexes:
        """By class and value."""
        return self.hits(np.arange(self.size))

    def hits(self, codes: Indexes) -> Indexes:
        """By class, for each of these values; 0 for MISSING."""
        if self._table is not None:
            return self._table.take(codes, axis=1)
        hits, (cells, amounts) = np.zeros((self.classes, len(codes)), int), self._nonzero(codes)
        hits[cells] = amounts
        return hits

    def of_value(self, code: int) -> list[int]:
        """By class."""
        hits = self.hits(np.array([code]))[:, 0] if self._table is None else self._table[:, code]
        return list(hits.tolist())

    def ratios(self, code: int, alpha: Fraction) -> list[Ratio]:
        pairs = zip(self.of_value(code), self.totals.tolist(), strict=True)
        return [Ratio(hits, total, alpha, self.k) for hits, total in pairs]

    def logs(self, codes: Indexes, alpha: Fraction) -> Floats:
        """log P(value|C) by class, for each of these values; 0 for one that never occurs."""
        if self._table is None:
            distinct, positions = np.unique(codes, return_inverse=True)
            return self._logs(distinct, alpha).take(positions, axis=1)
        if (table := self._tables.get(alpha)) is None:
            if len(self._tables) > 1:
                self._tables.clear()
            logs = log_shares(self._table, self.totals[:, None], alpha, self.k)
            table = self._tables[alpha] = np.where(self.frequencies > 0, logs, 0)
        return table.take(codes, axis=1)

    def plus(self, more: "Counts") -> "Counts":
        """The sum with counts that may know more classes and values."""
        pairs = self.pairs
        if more.classes > self.classes:
            pairs = pairs + pairs // self.classes * (more.classes - self.classes)
        places = pairs.searchsorted(more.pairs)
        old = np.append(pairs, -1)[places] == more.pairs
        amounts = self.amounts.copy()
        amounts[places[old]] += more.amounts[old]
        if not old.all():
            pairs = np.insert(pairs, places[~old], more.pairs[~old])
            amounts = np.insert(amounts, places[~old], more.amounts[~old])
        return Counts(more.classes, more.size, pairs, amounts)

    def minus(self, part: "Counts") -> "Counts":
        """Without some of the rows that were counted."""
        amounts = self.amounts.copy()
        amounts[self.pairs.searchsorted(part.pairs)] -= part.amounts
        return Counts(self.classes, self.size, self.pairs, amounts)

    @lazy
    def _table(self) -> Indexes | None:
        """By class and value, with a last column for MISSING; None if it would be wasteful."""
        room = min(_LARGEST_TABLE, _SMALL_TABLE + _MOST_ZEROS_FOR_A_COUNT * len(self.pairs))
        if (cells := self.classes * (self.size + 1)) > room:
            return None
        table = np.zeros(cells, int)
        table[self.pairs] = self.amounts
        return table.reshape(self.size + 1, self.classes).T.copy()

    def _nonzero(self, codes: Indexes) -> tuple[tuple[Indexes, Indexes], Indexes]:
        """The cells of `hits(codes)` that may not be 0, and their amounts."""
        starts, stops = self.pairs.searchsorted((codes + np.array([[0], [1]])) * self.classes)
        found = spans(starts, stops - starts)
        asked = np.repeat(np.arange(len(codes)), stops - starts)
        return (self.pairs[found] % self.classes, asked), self.amounts[found]

    def _logs(self, codes: Indexes, alpha: Fraction) -> Floats:
        unseen = log_shares(np.array(0), self.totals[:, None], alpha, self.k)
        logs, (cells, amounts) = unseen.repeat(len(codes), axis=1), self._nonzero(codes)
        logs[cells] = log_shares(amounts, self.totals[cells[0]], alpha, self.k)
        logs[:, self.frequencies[codes] == 0] = 0
        return logs


def spans(starts: Indexes, sizes: Indexes) -> Indexes:
    """The positions of several ranges, one range after another."""
    positions = np.repeat(starts - (np.cumsum(sizes) - sizes), sizes)
    positions += np.arange(len(positions))
    return positions
