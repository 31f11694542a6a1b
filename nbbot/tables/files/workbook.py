"""Writing XLSX. A user's text stays text: never a formula, a link or a number."""

import io
import math
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time
from functools import cache
from itertools import chain, islice
from typing import Any

SHEET_ROWS = 1_048_576


class Percentage(float):
    """45 for 45%."""


Value = str | int | float | date | time | None

_NAME_CHARACTERS = 31
_ROWS_TO_MEASURE = 200
_NARROWEST, _WIDEST = 8, 50
_DATE_FORMATS = {date: "dd.mm.yyyy", datetime: "dd.mm.yyyy hh:mm:ss", time: "hh:mm:ss"}


@dataclass(frozen=True)
class Sheet:
    name: str
    header: Sequence[str]
    rows: Iterable[Sequence[Value]]
    hidden: bool = False


def write_workbook(sheets: Iterable[Sheet]) -> bytes:
    """Sheets with a bold, frozen header. Names that Excel would refuse are mended."""
    import xlsxwriter

    output = io.BytesIO()
    with xlsxwriter.Workbook(output, {"constant_memory": True}) as book:
        bold = book.add_format({"bold": True, "bottom": 1})
        style = cache(lambda code: book.add_format({"num_format": code}))
        for sheet in sheets:
            page = book.add_worksheet(_free_name(sheet.name, book.sheetnames))
            _fill(page, sheet, bold, style)
    return output.getvalue()


def _fill(page: Any, sheet: Sheet, header_style: Any, style: Callable[[str], Any]) -> None:
    rows = iter(sheet.rows)
    first = list(islice(rows, _ROWS_TO_MEASURE))
    for column, heading in enumerate(sheet.header):
        values = (row[column] for row in first if column < len(row))
        longest = max(map(_shown_length, (heading, *values)))
        page.set_column(column, column, min(max(longest + 2, _NARROWEST), _WIDEST))
        _write_text(page, 0, column, heading, header_style)
    for number, row in enumerate(chain(first, rows), 1):
        if number >= SHEET_ROWS:
            raise ValueError("too many rows for a sheet")
        for column, value in enumerate(row):
            if isinstance(value, str):
                _write_text(page, number, column, value)
            elif isinstance(value, bool):
                page.write_boolean(number, column, value)
            elif isinstance(value, Percentage):
                page.write_number(
                    number, column, value / 100, style("0.0#%" if value % 1 else "0%")
                )
            elif isinstance(value, (date, time)):
                page.write_datetime(number, column, value, style(_DATE_FORMATS[type(value)]))
            elif value is not None and math.isfinite(value):
                page.write_number(number, column, value)
    page.freeze_panes(1, 0)
    if sheet.hidden:
        page.hide()


def _write_text(page: Any, row: int, column: int, text: str, *style: Any) -> None:
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter would copy such a text into the file as its own markup.
        page.write_rich_string(row, column, text[0], text[1], text[2:], *style)
    elif text:
        page.write_string(row, column, text, *style)


def _shown_length(value: Value) -> int:
    return len(f"{value:.10g}" if isinstance(value, float) else str(value or ""))


def _free_name(wanted: str, taken: Iterable[str]) -> str:
    allowed = re.sub(r"[\[\]:*?/\\\x00-\x1f]", " ", wanted)
    stem = allowed[:_NAME_CHARACTERS].strip("' ") or "tablo"
    used = {name.lower() for name in taken} | {"history"}
    numbered = (f"{stem[: _NAME_CHARACTERS - 4]} {n}" for n in range(2, len(used) + 2))
    return next(name for name in chain([stem], numbered) if name.lower() not in used)
