"""Columns whose evidence is counted: categories, and the words of a text."""

from collections import Counter
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

import numpy as np

from nbbot.bayes.explanation import Omission, Ratio, Term
from nbbot.bayes.options import Options
from nbbot.tables.cells import Cells, Floats, Indexes
from nbbot.tables.errors import AmbiguousValue
from nbbot.tables.schema import Column
from nbbot.tables.values import MISSING, Vocabulary, is_missing, tidy
from nbbot.tables.words import Words, words_in, words_of


def tally(codes: Indexes, values: int, class_codes: Indexes, classes: int) -> Indexes:
    """counts[class, value]. Missing values land in a column of their own, which is cut off."""
    flat = np.bincount(class_codes * (values + 1) + codes + 1, minlength=classes * (values + 1))
    return flat.reshape(classes, values + 1)[:, 1:]


@dataclass(frozen=True, eq=False)
class Counts:
    """How often each class had each value."""

    matrix: Indexes

    @cached_property
    def totals(self) -> list[int]:
        return list(self.matrix.sum(axis=1).tolist())

    def ratios(self, value: int, alpha: Fraction) -> list[Ratio]:
        k = self.matrix.shape[1]
        hits = self.matrix[:, value].tolist()
        return [Ratio(n, total, alpha, k) for n, total in zip(hits, self.totals, strict=True)]

    def logs(self, alpha: Fraction) -> Floats:
        """`Ratio.log` for each class and value; a last column of zeros serves MISSING."""
        classes, k = self.matrix.shape
        totals = np.array(self.totals)[:, None]
        logs = np.zeros((classes, k + 1))
        with np.errstate(divide="ignore", invalid="ignore"):
            shares = (self.matrix + float(alpha)) / (totals + float(alpha) * k)
            logs[:, :k] = np.log(np.where(totals > 0, shares, 1 / max(k, 1)))
        return logs

    def plus(self, more: Indexes) -> "Counts":
        """The sum with a tally that may know more classes and values."""
        classes, values = self.matrix.shape
        total = more.copy()
        total[:classes, :values] += self.matrix
        return Counts(total)


@dataclass(frozen=True, eq=False)
class CountedFeature:
    column: Column
    values: Vocabulary
    counts: Counts

    @property
    def size(self) -> int:
        return len(self.values)


class CategoricalFeature(CountedFeature):
    @classmethod
    def fit(
        cls, column: Column, cells: Cells, class_codes: Indexes, classes: int
    ) -> "CategoricalFeature":
        values = Vocabulary.of(cells, column.case_sensitive)
        matrix = tally(values.codes(cells), len(values), class_codes, classes)
        return cls(column, values, Counts(matrix))

    def extended(
        self, cells: Cells, class_codes: Indexes, classes: int
    ) -> "CategoricalFeature | None":
        values = self.values.extended(cells.distinct.spellings)
        if values is None:
            return None
        more = tally(values.codes(cells), len(values), class_codes, classes)
        return replace(self, values=values, counts=self.counts.plus(more))

    def evidence(self, typed: str, options: Options) -> list[Term | Omission]:
        name, labels = self.column.name, self.values.labels
        found = self.values.matches(typed)
        if len(found) > 1:
            raise AmbiguousValue(name, typed, [labels[code] for code in found])
        if found:
            return [
                Term(name, labels[found[0]], typed, self.counts.ratios(found[0], options.alpha))
            ]
        return [Omission(name, tidy(typed), "missing" if is_missing(typed) else "unknown", labels)]

    def encode(self, cells: Cells) -> Indexes:
        return self.values.codes(cells)

    def log_likelihoods(self, encoded: Indexes, options: Options) -> Floats:
        return self.counts.logs(options.alpha).take(encoded, axis=1)


@dataclass(frozen=True, eq=False)
class Texts:
    """The known words of some rows. Indexing with ascending rows gives those rows' words."""

    codes: Indexes
    starts: Indexes
    """Where each row's words begin in `codes`, and then where the last row's end."""

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, rows: slice | Indexes) -> "Texts":
        if isinstance(rows, slice):
            start, stop, _ = rows.indices(len(self))
            starts = self.starts[start : stop + 1]
            return Texts(self.codes[starts[0] : starts[-1]], starts - starts[0])
        sizes = self.starts[rows + 1] - self.starts[rows]
        starts = np.concatenate([[0], np.cumsum(sizes)])
        positions = np.repeat(self.starts[rows] - starts[:-1], sizes) + np.arange(starts[-1])
        return Texts(self.codes[positions], starts)

    @cached_property
    def rows(self) -> Indexes:
        """The row of each word."""
        return np.repeat(np.arange(len(self)), np.diff(self.starts))


class TextFeature(CountedFeature):
    """The multinomial model: P(word | class) = (count + α) / (class's words + α × vocabulary)."""

    @classmethod
    def fit(cls, column: Column, cells: Cells, class_codes: Indexes, classes: int) -> "TextFeature":
        words = words_of(cells)
        values = Vocabulary(words.spellings, np.bincount(words.codes).tolist())
        return cls(column, values, Counts(_tally_words(words, values, class_codes, classes)))

    def extended(self, cells: Cells, class_codes: Indexes, classes: int) -> "TextFeature | None":
        words = words_of(cells)
        values = self.values.extended(words.spellings)
        if values is None:
            return None
        more = _tally_words(words, values, class_codes, classes)
        return replace(self, values=values, counts=self.counts.plus(more))

    def evidence(self, typed: str, options: Options) -> list[Term | Omission]:
        name, words = self.column.name, words_in(typed)
        if not words:
            return [Omission(name, "", "missing")]
        codes = [self.values.code(word) for word in words]
        found: list[Term | Omission] = []
        for code, repeats in Counter(codes).items():
            if code != MISSING:
                word, ratios = (
                    self.values.labels[code],
                    self.counts.ratios(code, options.word_alpha),
                )
                found.append(Term(name, word, word, ratios, repeats, is_word=True))
        unknown = dict.fromkeys(w for w, code in zip(words, codes, strict=True) if code == MISSING)
        if unknown:
            found.append(Omission(name, ", ".join(unknown), "unknown words"))
        return found

    def encode(self, cells: Cells) -> Texts:
        words = words_of(cells)
        starts = np.searchsorted(words.rows, np.arange(len(cells) + 1, dtype=np.int32))
        return Texts(_word_codes(words, self.values), starts)

    def log_likelihoods(self, encoded: Texts, options: Options) -> Floats:
        logs = self.counts.logs(options.word_alpha)
        sums = [np.bincount(encoded.rows, row[encoded.codes], len(encoded)) for row in logs]
        return np.array(sums, np.float64)


def _word_codes(words: Words, values: Vocabulary) -> Indexes:
    return np.array([values.code(spelling) for spelling in words.spellings], np.int32)[words.codes]


def _tally_words(words: Words, values: Vocabulary, class_codes: Indexes, classes: int) -> Indexes:
    return tally(_word_codes(words, values), len(values), class_codes[words.rows], classes)
