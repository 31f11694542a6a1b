"""Columns whose evidence is counted."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from nbbot import turkish
from nbbot.bayes.explanation import Omission, Term
from nbbot.bayes.groups import Groups, Parts
from nbbot.bayes.options import Options
from nbbot.bayes.tally import Counts, log_shares
from nbbot.tables.cells import Cells, Floats, Indexes
from nbbot.tables.errors import AmbiguousValue
from nbbot.tables.schema import Column
from nbbot.tables.values import MISSING, Vocabulary, is_missing, tidy

_LARGEST_FAMILY = 32


@dataclass(frozen=True, eq=False)
class CountedFeature:
    column: Column
    values: Vocabulary
    counts: Counts
    readings: Indexes | None = None
    """Where rows are left out and values go with them: what each value is then read as."""

    @property
    def size(self) -> int:
        return len(self.values)

    def codes(self, encoded: Indexes) -> Indexes:
        return encoded if self.readings is None else self.readings[encoded]

    def _read_as(self, code: int) -> int:
        return code if self.readings is None else int(self.readings[code])

    def _without(self, codes: Indexes, classes: Groups) -> Self:
        counts = self.counts.minus(Counts.of(codes, self.size, classes))
        if counts.k == self.size:
            return replace(self, counts=counts)
        present = counts.frequencies > 0
        readings = np.where(present, np.arange(self.size + 1), self._stand_ins(present))
        return replace(self, counts=counts, readings=readings)

    def _stand_ins(self, present: np.ndarray) -> Indexes:
        """The one present value that each value would be taken for, were it unknown."""
        typed, meant = self._lookalikes[:, present[self._lookalikes[1]]]
        stand_ins = np.full(self.size + 1, MISSING)
        stand_ins[typed] = np.where(np.bincount(typed)[typed] == 1, meant, MISSING)
        return stand_ins

    @cached_property
    def _stand_in(self) -> Indexes:
        """For a value that goes alone."""
        return self._stand_ins(self.counts.frequencies > 0)

    @cached_property
    def _lookalikes(self) -> Indexes:
        """Pairs such as `cok` and `çok`: the first may be typed for the second."""
        labels, alike = self.values.labels, defaultdict(list)
        if not self.column.case_sensitive and not all(map(str.isascii, labels)):
            for code, label in enumerate(labels):
                alike[turkish.without_marks(turkish.lower(label))].append(code)
        families, pairs = [codes for codes in alike.values() if len(codes) > 1], []
        # The vocabulary says what may mean what; it is asked with one of each family at a time.
        for turn in range(_LARGEST_FAMILY):
            if not (families := [codes for codes in families if len(codes) > turn]):
                break
            known = Vocabulary([labels[codes[turn]] for codes in families], [1] * len(families))
            pairs += [
                (typed, codes[turn])
                for codes in families
                for typed in codes
                if typed != codes[turn] and known.matches(labels[typed])
            ]
        return np.array(pairs, int).reshape(-1, 2).T


class CategoricalFeature(CountedFeature):
    @classmethod
    def learn(cls, column: Column, cells: Cells, classes: Groups) -> tuple[Self, Indexes]:
        values = Vocabulary.of(cells, column.case_sensitive)
        # Where every spelling is a value of its own, the two are numbered alike.
        alike = len(values) == len(cells.distinct.spellings)
        codes = cells.distinct.codes if alike else values.codes(cells)
        return cls(column, values, Counts.of(codes, len(values), classes)), codes

    def extended(self, cells: Cells, classes: Groups) -> Self | None:
        values = self.values.extended(cells.distinct.spellings)
        if values is None:
            return None
        more = Counts.of(values.codes(cells), len(values), classes)
        return replace(self, values=values, counts=self.counts.plus(more))

    def evidence(self, typed: str, options: Options) -> list[Term | Omission]:
        name, labels = self.column.name, self.values.labels
        found = self.values.matches(typed)
        if len(found) > 1:
            raise AmbiguousValue(name, typed, [labels[code] for code in found])
        if found and (code := self._read_as(found[0])) != MISSING:
            ratios = self.counts.ratios(code, options.alpha)
            return [Term(name, labels[code], typed, ratios, code=code)]
        return [Omission(name, tidy(typed), "missing" if is_missing(typed) else "unknown", labels)]

    def encode(self, cells: Cells) -> Indexes:
        return self.values.codes(cells)

    def log_likelihoods(self, encoded: Indexes, options: Options) -> Floats:
        return self.counts.logs(self.codes(encoded), options.alpha)

    def without_each(self, encoded: Indexes, parts: Parts) -> Iterator[Self]:
        return (self._without(encoded[rows], parts.classes[rows]) for rows in parts.slices)

    def left_out(
        self, encoded: Indexes, classes: Groups, rows: slice | Indexes, options: Options
    ) -> Floats:
        codes, own = encoded[rows], classes[rows].members()
        hits, k = self.counts.hits(codes) - own, np.array(self.counts.k)
        known = (frequencies := self.counts.frequencies[codes]) > 1
        if (alone := frequencies == 1).any():
            stand_ins = self._stand_in[codes[alone]]
            hits[:, alone], known[alone] = self.counts.hits(stand_ins), stand_ins != MISSING
            k = k - alone
        logs = log_shares(hits, self.counts.totals[:, None] - own, options.alpha, k)
        return np.where(known, logs, 0)
