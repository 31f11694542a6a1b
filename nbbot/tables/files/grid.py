"""A file's cells as they lie, before anything is known about headers, titles or notes."""

import csv
import io
from array import array
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.csv

from nbbot import limits
from nbbot.errors import PastLimit
from nbbot.tables.cells import Cells, Indexes
from nbbot.tables.files.errors import UnevenRows
from nbbot.tables.schema import Column

MOST_CELLS = 2 * limits.FILE_BYTES
"""Blank and short rows are padded, so a small file could otherwise ask for any amount of memory."""
# Room for blank columns around a table at the limit; a sheet is no wider.
_WIDEST = 16_384
_PIECE = 250_000

Mend = Callable[[list[str]], list[str]]


class Dialect(NamedTuple):
    separator: str = ","
    quote: str = '"'

    def rows(self, lines: Iterable[str]) -> Iterable[list[str]]:
        try:
            yield from csv.reader(lines, delimiter=self.separator, quotechar=self.quote)
        except csv.Error as error:
            raise PastLimit("cell", limits.CELL_CHARACTERS) from error


@dataclass(frozen=True)
class Origin:
    """What a file says about itself, beside its cells."""

    format: Literal["text", "arff", "workbook"] = "text"
    separator: str = ""
    sheet: str = ""
    sheets: Sequence[str] = ()
    """All that are visible and not known to be empty."""
    settings: str = ""
    """What an export carries along; see `nbbot.tables.files.settings`."""


@dataclass(frozen=True)
class Grid:
    columns: Sequence[Cells]
    widths: Indexes
    """How many cells each row was written with, before it was padded."""
    lines: Indexes
    """The line, or the row of the sheet, at which each row starts."""
    origin: Origin = Origin()
    declared: Mapping[int, Column] = field(default_factory=dict)
    """The choices that the format itself makes, by the column's position."""
    is_bare: bool = False
    """Whether the first row is known to be the header, and every other to be data."""

    def rows(self, which: Indexes, positions: Iterable[int] | None = None) -> list[list[str]]:
        columns = self.columns if positions is None else [self.columns[i] for i in positions]
        taken = pa.array(which)
        return list(
            map(list, zip(*(c.array.take(taken).to_pylist() for c in columns), strict=True))
        )


def parse(text: bytes, dialect: Dialect, width: int, room: int = 0, mend: Mend = list) -> Grid:
    """Cut UTF-8 text, most of whose rows have `width` cells, into one row for each record.

    A row of another width is given to `mend`, and then padded or cut to `width + room` cells.
    """
    _require_room(text, width, width + room)
    numbers, uneven = array("q"), []

    def put_by(row: Any) -> str:
        numbers.append(row.number - 1)
        uneven.append(row.text)
        return "skip" if len(numbers) <= limits.ROWS and row.actual_columns <= _WIDEST else "error"

    try:
        columns = _columns(text, dialect, width, None)
    except pa.ArrowInvalid:
        try:
            columns = _columns(text, dialect, width, put_by)
        except pa.ArrowInvalid as error:
            raise UnevenRows from error
    size = len(columns[0]) + len(numbers)
    widths, lines = np.full(size, width, np.int32), np.arange(1, size + 1, dtype=np.int32)
    if not uneven:
        return Grid([Cells(column) for column in columns], widths, lines)
    others = grid_of(map(mend, dialect.rows(uneven)), width + room)
    is_other = np.zeros(size, bool)
    is_other[np.asarray(numbers)] = True
    widths[is_other] = others.widths
    order = np.where(is_other, len(columns[0]) + is_other.cumsum(), (~is_other).cumsum()) - 1
    columns += [pa.repeat("", len(columns[0]))] * room
    pairs = zip(columns, others.columns, strict=True)
    return Grid([Cells.joined([Cells(a), b]).take(order) for a, b in pairs], widths, lines)


def grid_of(rows: Iterable[list[str]], width: int) -> Grid:
    """Rows of any length. What is past `width` is joined to the last cell."""
    text, widths = io.BytesIO(), array("i")
    with io.TextIOWrapper(text, "utf-8", "replace", newline="") as stream:
        writer = csv.writer(stream, quoting=csv.QUOTE_ALL)
        for row in rows:
            widths.append(len(row))
            if len(widths) * width > MOST_CELLS:
                raise PastLimit("file", limits.FILE_BYTES)
            if len(row) > width:
                row[width - 1 :] = [" ".join(row[width - 1 :])]
            writer.writerow(row + [""] * (width - len(row)))
        stream.flush()
        return replace(parse(text.getvalue(), Dialect(), width), widths=np.asarray(widths))


def _require_room(text: bytes, width: int, padded_width: int) -> None:
    if width > _WIDEST:
        raise PastLimit("columns", limits.COLUMNS)
    signs = np.frombuffer(text, np.uint8)
    pieces = [signs[start : start + _PIECE] for start in range(0, len(text), _PIECE)]
    lines = max(sum(int(np.count_nonzero(p == end)) for p in pieces) for end in b"\n\r")
    # Twice the limit, since some programs leave a blank line after every row.
    if lines > 2 * limits.ROWS + 100:
        raise PastLimit("rows", limits.ROWS)
    if lines * padded_width > MOST_CELLS:
        raise UnevenRows


def _columns(text: bytes, dialect: Dialect, width: int, on_uneven: Any) -> list[pa.Array]:
    names = list(map(str, range(width)))
    # Only a single thread knows the number of an uneven row. No row may be longer than a block.
    in_blocks = on_uneven is None and len(text) > limits.MEGABYTE
    block = max(limits.MEGABYTE, 10_000 * width) if in_blocks else len(text) + 2
    table = pyarrow.csv.read_csv(
        pa.BufferReader(text or b"\n"),
        pyarrow.csv.ReadOptions(use_threads=in_blocks, column_names=names, block_size=block),
        pyarrow.csv.ParseOptions(
            delimiter=dialect.separator,
            quote_char=dialect.quote,
            newlines_in_values=dialect.quote.encode() in text,
            ignore_empty_lines=False,
            invalid_row_handler=on_uneven,
        ),
        pyarrow.csv.ConvertOptions(
            check_utf8=False, column_types=dict.fromkeys(names, pa.string())
        ),
    )
    return [c.chunk(0) if c.num_chunks == 1 else c.combine_chunks() for c in table.columns]
