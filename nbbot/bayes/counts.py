"""Columns whose evidence is counted."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from nbbot import turkish
from nbbot.bayes.explanation import Omission, Term
from nbbot.bayes.groups import Groups, Parts
from nbbot.bayes.options import Options
from nbbot.bayes.tally import Counts, log_shares
from nbbot.lazy import lazy
from nbbot.tables.cells import Cells, Floats, Indexes
from nbbot.tables.errors import AmbiguousValue
from nbbot.tables.schema import Column
from nbbot.tables.values import CLOSING_MARKS, MISSING, Vocabulary, is_missing, tidy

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
        present, readings = counts.frequencies > 0, np.arange(self.size + 1)
        gone = np.flatnonzero(~present[:-1])
        readings[gone], readings[MISSING] = self._stand_ins(gone, present), MISSING
        return replace(self, counts=counts, readings=readings)

    def _stand_ins(self, gone: Indexes, present: np.ndarray | None = None) -> Indexes:
        """What each value is taken for once it is unknown, as `cok` is for `çok`; or MISSING."""
        labels, found = self.values.labels, np.full(len(gone), MISSING)
        for i, code in enumerate(gone.tolist() if self._lookalikes else ()):
            if family := self._lookalikes.get(code):
                others = [c for c in family if c != code and (present is None or present[c])]
                known = Vocabulary([labels[c] for c in others], [1] * len(others))
                if (match := known.code(labels[code])) != MISSING:
                    found[i] = self.values.code(known.labels[match])
        return found

    @lazy
    def _lookalikes(self) -> dict[int, list[int]]:
        """The values that are `loosely` the same, each with its whole family."""
        text = turkish.lower("\n".join(self.values.labels))
        text, closed = CLOSING_MARKS.subn("", text) if any(s in text for s in ".?!") else (text, 0)
        if self.column.case_sensitive or (text.isascii() and not closed):
            return {}
        # Far quicker on a large vocabulary than translating it.
        for letter in set(text):
            if (plain := turkish.without_marks(letter)) != letter:
                text = text.replace(letter, plain)
        _, family_of, sizes = Cells.of(text.split("\n")).distinct
        families = defaultdict(list)
        for code in np.flatnonzero(sizes[family_of] > 1).tolist():
            families[family_of[code]].append(code)
        return {code: codes[:_LARGEST_FAMILY] for codes in families.values() for code in codes}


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
            stand_ins = self._stand_ins(codes[alone])
            hits[:, alone], known[alone] = self.counts.hits(stand_ins), stand_ins != MISSING
            k = k - alone
        logs = log_shares(hits, self.counts.totals[:, None] - own, options.alpha, k)
        return np.where(known, logs, 0)
