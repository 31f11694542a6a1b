"""What a column's cells look like. The guesses read this instead of the cells."""

import re
from functools import cached_property
from statistics import fmean

import numpy as np
import pyarrow.compute as pc

from nbbot.tables.cells import Cells, Floats
from nbbot.tables.numbers import Mark, is_blank, read_number
from nbbot.tables.values import Vocabulary, is_missing

_SAMPLE = 96
_FEW_INTEGERS = 10
# Counting past the class limit never changes a guess.
_MANY_VALUES = 1000
_WORD = re.compile(r"\S*[^\W\d_]\S*")


class Profile:
    def __init__(self, cells: Cells, mark: Mark = ".") -> None:
        self.cells = cells
        self.mark = mark

    @cached_property
    def sample(self) -> list[str]:
        """Filled cells from all over the column."""
        size = len(self.cells)
        if size <= _SAMPLE:
            return [cell for cell in self.cells.to_list() if not is_missing(cell)]
        rows = np.linspace(0, size - 1, _SAMPLE).astype(int)
        filled = [cell for cell in self.cells.take(rows).to_list() if not is_blank(cell)]
        if len(filled) < _SAMPLE // 8:
            spellings = self.cells.array.unique()[:_SAMPLE].to_pylist()
            return [cell for cell in spellings if not is_missing(cell)]
        return filled

    @cached_property
    def may_be_numbers(self) -> bool:
        """Whether reading the whole column as numbers is worth trying."""
        filled = [cell for cell in self.sample[:: len(self.sample) // 24 + 1] if not is_blank(cell)]
        return 3 * sum(read_number(cell) is not None for cell in filled) > len(filled)

    @cached_property
    def numbers(self) -> Floats:
        values = self.cells.numbers(self.mark)
        return values[~np.isnan(values)]

    @cached_property
    def distinct_numbers(self) -> Floats:
        """All of them if they are few, and otherwise enough to tell that they are not."""
        some = np.unique(self.numbers[: _MANY_VALUES * 2])
        return some if len(some) > _MANY_VALUES // 4 else np.unique(self.numbers)

    @property
    def all_integers(self) -> bool:
        return not (self.distinct_numbers % 1).any()

    @property
    def few_integers(self) -> bool:
        """Whether the numbers may be codes or grades rather than measurements."""
        distinct = self.distinct_numbers
        if not 0 < len(distinct) <= _FEW_INTEGERS or not self.all_integers:
            return False
        small = distinct[0] >= 0 and distinct[-1] <= min(_FEW_INTEGERS, len(distinct) + 2)
        return bool(small) or 2 * len(distinct) <= len(self.numbers)

    @cached_property
    def is_numeric(self) -> bool:
        """Whether the cells are numbers, allowing for a slip here and there."""
        if not self.may_be_numbers:
            return False
        strays, good = self.cells.strays(self.mark), len(self.numbers)
        if not len(strays):
            return good > 0
        if self.few_integers:
            slips = all(any(map(str.isdigit, self.cells[int(row)])) for row in strays[:20])
            return slips and good >= 20 and len(strays) <= max(1, good // 100)
        if len(self.distinct_numbers) > 20:
            return len(strays) <= good
        return good >= 3 and len(strays) <= max(1, good // 20)

    @cached_property
    def _counts(self) -> tuple[int, int]:
        if self.words < 3 and len(self.cells.distinct.spellings) <= _MANY_VALUES:
            spellings, _, counts = self.cells.distinct
            blank = sum(
                int(n) for cell, n in zip(spellings, counts, strict=True) if is_missing(cell)
            )
            return len(self.cells) - blank, len(Vocabulary.of(self.cells))
        trimmed = pc.utf8_trim_whitespace(self.cells.array)
        filled = trimmed.filter(pc.and_(pc.not_equal(trimmed, ""), pc.not_equal(trimmed, "?")))
        return len(filled), len(filled.unique())

    @property
    def filled(self) -> int:
        return self._counts[0]

    @property
    def values(self) -> int:
        """How many different values there are."""
        return self._counts[1]

    @cached_property
    def words(self) -> float:
        """The mean number of words in a cell."""
        if not any(" " in cell or "\n" in cell for cell in self.sample):
            return 1
        return fmean(len(_WORD.findall(cell[:200])) for cell in self.sample)
