"""Each row's prediction by a model that has not seen it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any, Protocol, cast

import numpy as np

from nbbot.bayes.explanation import Explanation
from nbbot.bayes.folds import Folds
from nbbot.bayes.groups import Groups, Parts
from nbbot.bayes.model import LEARN, Feature, NaiveBayes, classes_of, learn_columns
from nbbot.bayes.normal import NumericFeature
from nbbot.bayes.options import Options
from nbbot.bayes.predictions import UNDECIDED, Predictions
from nbbot.bayes.tally import log_shares
from nbbot.tables.cells import Floats, Indexes
from nbbot.tables.schema import Kind
from nbbot.tables.table import Table

Judged = tuple[Indexes, Indexes, Floats]
"""Some rows, with their `Predictions.codes` and `Predictions.leads`."""


class Subtractable(Feature, Protocol):
    """Statistics from which rows can be taken out again."""

    def without_each(self, encoded: Any, parts: Parts) -> Iterator[Feature]:
        """As if it had been learned without one part, for each part in turn."""

    def left_out(
        self, encoded: Any, classes: Groups, rows: slice | Indexes, options: Options
    ) -> Floats:
        """`log_likelihoods` of some of the rows learned, each as if it alone had not been."""


def left_out_priors(classes: Groups, rows: slice | Indexes, options: Options) -> Floats:
    """log P(C) by class and row, without the row. A class that has no other row is gone."""
    counts = classes.sizes[:, None] - classes[rows].members()
    others, present = np.array(len(classes.codes) - 1), counts > 0
    logs = log_shares(counts, others, options.prior_alpha, present.sum(axis=0))
    return np.where(present, logs, -np.inf)


def fold_by_fold(table: Table, folds: Folds, options: Options) -> Iterator[Judged]:
    """Read the table once, and take each fold out of the statistics."""
    classes, count = classes_of(table), int(folds.of_rows.max()) + 1
    # With each class of each fold in one stretch, no column has to be sorted again.
    stretches = Groups(
        folds.of_rows * np.int16(classes.count) + classes.codes, count * classes.count
    )
    order = np.arange(len(table))[stretches.order]
    ends = np.cumsum(stretches.sizes)[classes.count - 1 :: classes.count]
    parts = Parts(classes[order], [0, *ends.tolist()])
    features, encoded = [], []
    for position in table.schema.attributes:
        column, cells = table.schema.columns[position], table.cells[position]
        if column.kind is Kind.NUMERIC:
            # Its folds are merged from their own moments; the whole column's are not needed.
            feature: Feature = NumericFeature.blank(column, cells)
            values = feature.encode(cells)
        else:
            feature, values = LEARN[column.kind](column, cells, classes)
        features.append(feature)
        encoded.append(values[order])
    model = NaiveBayes(table.schema, table.classes, classes.sizes.tolist(), features, options)
    for part, rest in zip(
        parts.slices[: folds.tested], _rests(model, encoded, parts), strict=False
    ):
        rows = order[part]
        found = rest.classify_encoded([v[part] for v in encoded], partial(_values, table, rows))
        yield rows, found.codes, found.leads


def row_by_row(table: Table, options: Options) -> Iterator[Judged]:
    """Leave-one-out, for all rows at once."""
    classes, everything = classes_of(table), np.arange(len(table))
    features, encoded = zip(*learn_columns(table, classes), strict=True)
    model = NaiveBayes(table.schema, table.classes, classes.sizes.tolist(), features, options)

    def log_scores(rows: slice | Indexes, options: Options) -> Floats:
        scores = left_out_priors(classes, rows, options)
        for feature, values in zip(cast(Sequence[Subtractable], features), encoded, strict=True):
            scores += feature.left_out(values, classes, rows, options)
        return scores

    def explain(row: int) -> Explanation:
        _, rest = islice(_rests(model, encoded, Parts(classes, [0, row, row + 1, len(table)])), 2)
        return rest.explain(rest.readable(_values(table, everything, row)))

    found = Predictions(model.classes.labels, len(table), options, log_scores, explain)
    yield everything, found.codes, found.leads


def by_refitting(
    table: Table, folds: Folds, fit: Callable[[Table], NaiveBayes]
) -> Iterator[Judged]:
    for fold in range(folds.tested):
        rows = np.flatnonzero(folds.of_rows == fold)
        model = fit(table.take(np.flatnonzero(folds.of_rows != fold)))
        # The fold's model numbers the classes in its own order, and may lack some.
        known = np.array([*map(table.classes.code, model.classes.labels), UNDECIDED])
        if len(model.classes) == 1:
            yield rows, np.full(len(rows), known[0]), np.full(len(rows), np.inf)
        else:
            found = model.classify([table.cells[i].take(rows) for i in table.schema.attributes])
            yield rows, known[found.codes], found.leads


def _rests(model: NaiveBayes, encoded: Sequence[Any], parts: Parts) -> Iterator[NaiveBayes]:
    """The model without each part."""
    columns = zip(cast(Sequence[Subtractable], model.features), encoded, strict=True)
    streams = [feature.without_each(values, parts) for feature, values in columns]
    for part, *features in zip(parts.slices, *streams, strict=True):
        counts = parts.classes.sizes - parts.classes[part].sizes
        yield replace(model, class_counts=counts.tolist(), features=features)


def _values(table: Table, rows: Indexes, row: int) -> list[str]:
    return [table.cells[position][int(rows[row])] for position in table.schema.attributes]
