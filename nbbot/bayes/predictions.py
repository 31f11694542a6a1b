"""The decision rule for many rows at once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from nbbot.bayes.explanation import Explanation, too_close_to_call
from nbbot.bayes.options import Options
from nbbot.tables.cells import Floats, Indexes

UNDECIDED = -1
# Scores are worked out in blocks that stay in the processor's cache.
_BLOCK_CELLS = 1 << 17

LogScores = Callable[[slice | Indexes, int, Options], Floats]
"""The log scores, by class and row, of some rows (given with their number) under some options."""


@dataclass(frozen=True, eq=False)
class Predictions:
    classes: Sequence[str]
    codes: Indexes
    """Each row's position in `classes`, or UNDECIDED on a tie and when every score is zero."""
    posteriors: Floats
    """By class and row."""

    @property
    def labels(self) -> list[str | None]:
        return list(np.array([*self.classes, None], object)[self.codes].tolist())


def decide(
    classes: Sequence[str],
    size: int,
    options: Options,
    log_scores: LogScores,
    settle: Callable[[Indexes], Sequence[Explanation]],
) -> Predictions:
    """Decide as `Explanation` does, handing it the few rows that floats cannot call."""
    codes, posteriors = np.empty(size, np.int32), np.empty((len(classes), size))
    too_close = np.zeros(size, bool)
    block = max(1, _BLOCK_CELLS // len(classes))
    for start in range(0, size, block):
        rows = slice(start, min(size, start + block))
        scores = log_scores(rows, rows.stop - start, options)
        top = scores.max(axis=0)
        if options.smoothing == "auto" and len(zero := np.flatnonzero(top == -np.inf)):
            scores[:, zero] = log_scores(start + zero, len(zero), options.with_smoothing(1))
            top = scores.max(axis=0)
        possible = top > -np.inf
        scores -= np.where(possible, top, 0)
        codes[rows] = np.where(possible, scores.argmax(axis=0), UNDECIDED)
        too_close[rows] = possible & ((scores >= -too_close_to_call(top)).sum(axis=0) > 1)
        np.exp(scores, out=scores)
        posteriors[:, rows] = scores / np.maximum(scores.sum(axis=0), 1)
    if len(unsettled := np.flatnonzero(too_close)):
        for row, working in zip(unsettled, settle(unsettled), strict=True):
            codes[row] = UNDECIDED if working.label is None else classes.index(working.label)
            posteriors[:, row] = [working.posterior.get(name, 0) for name in classes]
    return Predictions(classes, codes, posteriors)
