"""CSV, TSV and TXT."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nbbot.tables.cells import Cells
from nbbot.tables.files import formulas
from nbbot.tables.files.errors import UnclosedQuote
from nbbot.tables.files.grid import Dialect, Grid, Origin, parse
from nbbot.tables.files.quotes import is_well_quoted, requoted
from nbbot.tables.files.separators import (
    NO_SEPARATOR,
    Cut,
    best_cut,
    cut_at,
    sample_rows,
    with_sentences_rejoined,
)
from nbbot.tables.numbers import holds

IsOneColumn = Callable[[list[list[str]]], bool]
"""Given the first rows, whether they were cut where they should have stayed whole."""

_SAMPLE_BYTES = 32_000
_SAMPLE_OF_LONG_LINES = re.compile(rb"(?:[^\r\n]{0,50000}+[\r\n]*+){12}")
_SEPARATOR_LINE = re.compile(rb'"?sep=([\t -!#-~])"?[,;\t]*(?=[\r\n])', re.IGNORECASE)
_SINGLE_QUOTED = re.compile(r"(?m)(?:^|,)'[^'\r\n]+'(?:,|\r|$)")
_QUOTED = re.compile(r'"(?:[^"]++|"")*+(?:"|\Z)')


def read_delimited(text: bytes, is_one_column: IsOneColumn | None = None) -> Grid:
    """The grid of UTF-8 text."""
    if stated := _SEPARATOR_LINE.match(text):
        text = text[stated.end() :]
    sample = _sample(text)
    cut = cut_at(stated[1].decode(), sample) if stated else best_cut(sample)
    if is_one_column and is_one_column(sample_rows(sample, Dialect(cut.separator))):
        cut = cut_at(NO_SEPARATOR, sample)
    dialect = Dialect(cut.separator)
    if cut.separator == " ":
        text = _with_single_spaces(text)
    if (
        '"' not in sample
        and _SINGLE_QUOTED.search(sample)
        and is_well_quoted(text, Dialect(",", "'"))
    ):
        dialect = Dialect(cut.separator, "'")
    elif not is_well_quoted(text, dialect):
        text = requoted(text, cut.separator)
    cut = cut_at(cut.separator, _sample(text), dialect.quote)
    room = min(cut.widest - cut.width, cut.width + 8) + 1
    grid = parse(text, dialect, cut.width, room, partial(_mended, cut))
    if dialect.quote.encode() in text:
        grid = _with_true_lines(grid, cut)
    columns = [formulas.unguarded(cells) for cells in grid.columns]
    origin = Origin(separator=cut.separator.strip(NO_SEPARATOR))
    return replace(grid, columns=columns, origin=origin, is_bare=_is_export(sample, cut))


def _sample(text: bytes) -> str:
    """Whole lines from the top, and more than a few of them even if they are long."""
    long_lines = _SAMPLE_OF_LONG_LINES.match(text)
    sample = text[: max(_SAMPLE_BYTES, long_lines.end() if long_lines else 0)]
    if len(sample) < len(text):
        sample = sample[: max(sample.rfind(b"\n"), sample.rfind(b"\r")) + 1] or sample
    return sample.decode(errors="ignore")


def _with_single_spaces(text: bytes) -> bytes:
    whole = pa.scalar(text, pa.binary())
    for pattern, replacement in ((r"[ \t]{2,}|\t", " "), (r"\r\n?", "\n"), (r" \n ?|\n ", "\n")):
        whole = pc.replace_substring_regex(whole, pattern, replacement)
    return bytes(whole.as_py()).strip(b" ")


def _mended(cut: Cut, cells: list[str]) -> list[str]:
    """A row that is too wide only for a sentence's commas, or for tabs that line it up."""
    mended = cells
    if len(cells) > cut.width and any(cells[cut.width :]):
        if cut.separator == ",":
            mended = with_sentences_rejoined(cells)
        elif cut.separator == "\t":
            mended = [cell for cell in cells if cell]
    return mended if len(mended) == cut.width else cells


def _with_true_lines(grid: Grid, cut: Cut) -> Grid:
    """Count the line breaks inside quoted cells."""
    breaks = np.zeros(len(grid.lines), np.int32)
    broken: list[tuple[Cells, int]] = []
    for cells in grid.columns:
        if holds(cells.array, "\n") or holds(cells.array, "\r"):
            found = np.maximum(*(pc.count_substring(cells.array, end).to_numpy() for end in "\n\r"))
            breaks += found
            broken += [(cells, int(row)) for row in np.flatnonzero(found)[:20]]
    lines = grid.lines + breaks.cumsum(dtype=np.int32) - breaks
    if broken and all(_swallowed_rows(cells[row], cut) for cells, row in broken):
        raise UnclosedQuote(int(lines[min(row for _, row in broken)]))
    return replace(grid, lines=lines)


def _swallowed_rows(cell: str, cut: Cut) -> bool:
    """Whether a cell runs from one stray quote to another, with whole rows between them."""
    first, *whole, last = [line.count(cut.separator) for line in f"{cell}.".splitlines()]
    return (
        f"{cut.separator} " not in cell
        and all(count == cut.width - 1 for count in (*whole, first + last))
        and cell.count(cut.separator) >= 3
    )


def _is_export(sample: str, cut: Cut) -> bool:
    """Our own files quote every heading, and of the other cells only those that need it."""
    header = re.match(r'(?:"(?:[^"]|"")*+";)+"(?:[^"]|"")*+"\r?\n', sample)
    if header is None or cut.separator != ";" or not cut.fits_first:
        return False
    quoted = _QUOTED.findall(sample, header.end())[:-1]
    has_bare_cells = _QUOTED.sub("", sample[header.end() :]).strip(";\r\n")
    return bool(has_bare_cells) and all(re.search('[;,\t|"\r\n]', cell[1:-1]) for cell in quoted)
