"""Which sign separates the cells of a text file, and how many cells its rows have."""

import io
import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from nbbot.errors import PastLimit
from nbbot.tables.files.grid import Dialect

NO_SEPARATOR = "\x1f"

_SAMPLE_ROWS = 200
_COMMON, _RARE = 0.5, 0.2
_DECIMAL_COMMA = re.compile(r",(?<=[0-9],)(?=[0-9])")


class Cut(NamedTuple):
    """How a sample falls apart at one separator."""

    separator: str
    width: int
    """The commonest number of cells."""
    share: float
    """Of the rows, those that have that many."""
    fits_first: bool
    widest: int


def best_cut(sample: str) -> Cut:
    """Commas also stand in numbers and sentences, so any other sign that is common comes first."""
    others = [cut_at(sign, sample) for sign in "\t;|" if sign in sample]
    other = max(others, key=lambda cut: (cut.share, cut.width), default=_summary("", []))
    # Whole lines in column A, which Excel has padded.
    if other.separator == ";" and other.share > _COMMON and not re.search(r";[^;\r\n]", sample):
        return other
    comma = cut_at(",", sample)
    sure_commas = cut_at(",", _DECIMAL_COMMA.sub("", sample).replace(", ", " "))
    if other.share < _COMMON and sure_commas.share < _COMMON:
        spaces = cut_at(
            " ", re.sub(r"[ \t]+", " ", re.sub(r"(?m)^[ \t]+|[ \t]+(?=\r|$)", "", sample))
        )
        if spaces.share > _COMMON and not (", " in sample and comma.share >= _COMMON):
            other = spaces
    if comma.share >= other.share and (
        other.share < _COMMON
        or (comma.fits_first and not other.fits_first)
        or (sure_commas.share >= other.share and sure_commas.width > other.width)
    ):
        other = comma
    return other if other.share >= _RARE else cut_at(NO_SEPARATOR, sample)


def cut_at(separator: str, sample: str, quote: str = '"') -> Cut:
    rows = sample_rows(sample, Dialect(separator, quote))
    cut = _summary(separator, map(len, rows))
    if separator != "," or cut.share == 1 or ", " not in sample:
        return cut
    rejoined = _summary(separator, (len(with_sentences_rejoined(row)) for row in rows))
    return rejoined._replace(widest=cut.widest) if rejoined.share > cut.share else cut


def sample_rows(sample: str, dialect: Dialect) -> list[list[str]]:
    rows: list[list[str]] = []
    # Under the wrong separator, a quote may seem to open a cell that never ends.
    with suppress(PastLimit):
        for row in dialect.rows(io.StringIO(sample, newline="")):
            if any(map(str.strip, row)):
                rows.append(row)
            if len(rows) == _SAMPLE_ROWS:
                break
    return rows


def with_sentences_rejoined(cells: list[str]) -> list[str]:
    """In `Merhaba, nasılsın bugün,olumlu` the comma with a space after it is the sentence's own."""
    groups: list[list[str]] = []
    for cell in cells:
        if groups and cell.startswith(" "):
            groups[-1].append(cell)
        else:
            groups.append([cell])
    rejoined = [",".join(group) for group in groups]
    return rejoined if len(rejoined) > 1 else cells


def _summary(separator: str, row_widths: Iterable[int]) -> Cut:
    widths = list(row_widths)
    seen = Counter(width for width in widths if width > 1)
    if not seen:
        return Cut(separator, 1, 0, False, 1)
    usual = max(seen, key=lambda width: (seen[width], width == widths[0], width))
    return Cut(separator, usual, seen[usual] / len(widths), widths[0] == usual, max(seen))
