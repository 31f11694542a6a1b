"""Naive Bayes: P(C|X) ∝ P(C) × Π P(xᵢ|C)."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol, Self

import numpy as np

from nbbot.bayes.counts import CategoricalFeature, TextFeature
from nbbot.bayes.explanation import Explanation, Omission, Ratio, Term
from nbbot.bayes.normal import NumericFeature
from nbbot.bayes.options import BOOK, Options, Smoothing
from nbbot.bayes.predictions import Predictions, decide
from nbbot.errors import InputError
from nbbot.tables.cells import Cells, Floats, Indexes
from nbbot.tables.errors import AmbiguousValue, NotANumber, WrongWidth
from nbbot.tables.matching import attribute_cells
from nbbot.tables.schema import Column, Kind, Schema
from nbbot.tables.table import Table
from nbbot.tables.values import Vocabulary


@dataclass
class TooFewClasses(InputError):
    classes: Sequence[str]


class Feature(Protocol):
    """One column's statistics."""

    @property
    def column(self) -> Column: ...

    @property
    def size(self) -> int:
        """How many values or parameters it keeps for each class."""

    def extended(self, cells: Cells, class_codes: Indexes, classes: int) -> Self | None:
        """With more rows learned, or None if that takes a fresh fit."""

    def evidence(self, typed: str, options: Options) -> list[Term | Omission]: ...

    def encode(self, cells: Cells) -> Any:
        """The cells as `log_likelihoods` reads them; a slice or an array of rows indexes it."""

    def log_likelihoods(self, encoded: Any, options: Options) -> Floats:
        """log P(x|C) by class and row; 0 where the value is left out."""


_FIT: dict[Kind, Callable[[Column, Cells, Indexes, int], Feature]] = {
    Kind.CATEGORICAL: CategoricalFeature.fit,
    Kind.NUMERIC: NumericFeature.fit,
    Kind.TEXT: TextFeature.fit,
}


@dataclass(frozen=True, eq=False)
class NaiveBayes:
    schema: Schema
    classes: Vocabulary
    class_counts: Sequence[int]
    features: Sequence[Feature]
    options: Options = BOOK

    @classmethod
    def fit(cls, table: Table, options: Options = BOOK) -> "NaiveBayes":
        """Learn from the rows that have a class."""
        table = table.labelled
        codes, classes = table.class_codes.astype(np.intp), len(table.classes)
        columns = [(table.schema.columns[i], table.cells[i]) for i in table.schema.attributes]
        features = [_FIT[column.kind](column, cells, codes, classes) for column, cells in columns]
        counts = np.bincount(codes, minlength=classes).tolist()
        return cls(table.schema, table.classes, counts, features, options)

    def extended(self, more: Table) -> "NaiveBayes | None":
        """With more rows of the same schema learned, or None if that takes a fresh fit."""
        more = more.labelled
        labels = more.cells[self.schema.target]
        classes = self.classes.extended(labels.distinct.spellings)
        if classes is None:
            return None
        codes, features = classes.codes(labels).astype(np.intp), []
        for feature, position in zip(self.features, self.schema.attributes, strict=True):
            if (grown := feature.extended(more.cells[position], codes, len(classes))) is None:
                return None
            features.append(grown)
        counts = np.bincount(codes, minlength=len(classes))
        counts[: len(self.class_counts)] += np.array(self.class_counts, int)
        return replace(self, classes=classes, class_counts=counts.tolist(), features=features)

    @property
    def size(self) -> int:
        """The number of rows learned."""
        return sum(self.class_counts)

    @property
    def weight(self) -> int:
        """Its memory, in units of about 100 bytes."""
        return sum(20 + f.size * (4 + len(self.classes) // 12) for f in self.features)

    @property
    def attribute_names(self) -> list[str]:
        return [feature.column.name for feature in self.features]

    def priors(self, options: Options) -> list[Ratio]:
        size, alpha, k = self.size, options.prior_alpha, len(self.classes)
        return [Ratio(count, size, alpha, k) for count in self.class_counts]

    def explain(self, values: Sequence[str], smoothing: Smoothing | None = None) -> Explanation:
        """Classify one instance: a value for each attribute, with "" for a missing one."""
        self.require_classes()
        if len(values) != len(self.features):
            raise WrongWidth(values, self.attribute_names)
        options = self.options.with_smoothing(smoothing)
        working = self._work(values, options)
        if options.smoothing == "auto" and not working.winners:
            return replace(self._work(values, options.with_smoothing(1)), unsmoothed=working)
        return working

    def predict(self, table: Table, smoothing: Smoothing | None = None) -> list[str | None]:
        """A label for every row: None on a tie, or when every score is zero."""
        return self.classify(attribute_cells(self.schema, table), smoothing).labels

    def classify(self, columns: Sequence[Cells], smoothing: Smoothing | None = None) -> Predictions:
        """Classify many instances, given each attribute's cells. Unreadable cells are left out."""
        self.require_classes()
        options = self.options.with_smoothing(smoothing)
        encoded = [f.encode(cells) for f, cells in zip(self.features, columns, strict=True)]

        def log_scores(rows: slice | Indexes, size: int, options: Options) -> Floats:
            scores = np.tile([[prior.log] for prior in self.priors(options)], size)
            for feature, values in zip(self.features, encoded, strict=True):
                scores += feature.log_likelihoods(values[rows], options)
            return scores

        def settle(rows: Indexes) -> list[Explanation]:
            instances = list(zip(*(cells.take(rows).to_list() for cells in columns), strict=True))
            settled = {
                values: self.explain(self.readable(values), options.smoothing)
                for values in set(instances)
            }
            return [settled[values] for values in instances]

        return decide(self.classes.labels, len(columns[0]), options, log_scores, settle)

    def readable(self, values: Sequence[str]) -> list[str]:
        """A row of a file as a query: a cell that a typed query would be refused for is missing."""
        kept = list(values)
        for position, feature in enumerate(self.features):
            try:
                feature.evidence(kept[position], self.options)
            except (AmbiguousValue, NotANumber):
                kept[position] = ""
        return kept

    def require_classes(self) -> None:
        if len(self.classes) < 2:
            raise TooFewClasses(self.classes.labels)

    def _work(self, values: Sequence[str], options: Options) -> Explanation:
        found = [
            item
            for feature, typed in zip(self.features, values, strict=True)
            for item in feature.evidence(typed, options)
        ]
        terms = [item for item in found if isinstance(item, Term)]
        omissions = [item for item in found if isinstance(item, Omission)]
        return Explanation(self.classes.labels, self.priors(options), terms, omissions, options)
