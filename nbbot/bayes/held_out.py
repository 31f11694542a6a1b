"""Each row's prediction by a model that has not seen it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any, Protocol, cast

import numpy as np

from nbbot.bayes.explanation import Explanation
from nbbot.bayes.folds import Folds
from nbbot.bayes.groups import Groups, Parts
from nbbot.bayes.model import Feature, NaiveBayes, classes_of, learn_columns
from nbbot.bayes.options import Options
from nbbot.bayes.predictions import UNDECIDED, Predictions
from nbbot.bayes.tally import log_shares
from nbbot.tables.cells import Floats, Indexes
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


def by_subtraction(table: Table, folds: Folds, options: Options) -> Iterator[Judged]:
    """Learn once, and take each fold out of the statistics."""
    classes = classes_of(table)
    if folds.method == "loo":
        order, edges = folds.of_rows, []
    else:
        # With each class of each fold in one stretch, no column has to be sorted again.
        count = folds.tested + (folds.method == "split")
        cells = Groups(
            folds.of_rows * np.int16(classes.count) + classes.codes, count * classes.count
        )
        order = np.arange(len(table))[cells.order]
        edges = [0, *np.cumsum(cells.sizes)[classes.count - 1 :: classes.count].tolist()]
    features, encoded = [], []
    for feature, values in learn_columns(table, classes):
        features.append(feature)
        encoded.append(values[order] if edges else values)
    model = NaiveBayes(table.schema, table.classes, classes.sizes.tolist(), features, options)
    columns = [table.cells[position] for position in table.schema.attributes]

    def values_of(row: int) -> list[str]:
        return [cells[row] for cells in columns]

    if not edges:
        found = _leave_one_out(model, encoded, classes, values_of)
        yield order, found.codes, found.leads
        return
    parts = Parts(classes[order], edges)
    for part, rest in islice(
        zip(parts.slices, _rests(model, encoded, parts), strict=True), folds.tested
    ):
        rows = order[part]
        found = rest.classify_encoded(
            [values[part] for values in encoded],
            lambda row: values_of(int(rows[row])),  # noqa: B023 - used up within this turn
        )
        yield rows, found.codes, found.leads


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


def _leave_one_out(
    model: NaiveBayes,
    encoded: Sequence[Any],
    classes: Groups,
    values_of: Callable[[int], Sequence[str]],
) -> Predictions:
    columns = list(zip(cast(Sequence[Subtractable], model.features), encoded, strict=True))

    def log_scores(rows: slice | Indexes, options: Options) -> Floats:
        scores = left_out_priors(classes, rows, options)
        for feature, values in columns:
            scores += feature.left_out(values, classes, rows, options)
        return scores

    def explain(row: int) -> Explanation:
        _, rest = islice(_rests(model, encoded, Parts(classes, [0, row, row + 1, model.size])), 2)
        return rest.explain(rest.readable(values_of(row)))

    return Predictions(model.classes.labels, model.size, model.options, log_scores, explain)
