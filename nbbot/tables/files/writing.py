"""Tables as files that Turkish Excel and Weka open, and that read back as the same rows."""

import codecs
import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import datetime, time
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nbbot.tables.arrays import holds, matching, raw
from nbbot.tables.cells import Cells
from nbbot.tables.decimals import written_with
from nbbot.tables.files import formulas
from nbbot.tables.files.arff import SETTINGS_COMMENT
from nbbot.tables.files.settings import SETTINGS_SHEET, Settings
from nbbot.tables.files.workbook import SHEET_ROWS, Percentage, Sheet, Value, write_workbook
from nbbot.tables.numbers import Mark
from nbbot.tables.schema import Column, Kind
from nbbot.tables.table import Table
from nbbot.tables.values import MISSING, Vocabulary

# More would take minutes to write, and give a workbook too large to upload again.
_MOST_SHEET_CELLS = 5_000_000
_SHEET_CELLS_AT_A_TIME = 50_000
_CSV_CELLS_AT_A_TIME = 400_000
_FEWEST_ROWS = 500
_SETTINGS_CELL = 30_000
# Excel keeps 15 digits, and drops the zeros of 007.
_WHOLE = "^(?:0|-?[1-9][0-9]{0,14})$"
_BARE = r"^ *-?(?:0|0?[.,](?:[0-9]{1,14})|[1-9](?:[.,]?[0-9]){0,14})(?:[eE][-+]?[0-9]+)? *$"
# As a workbook's booleans, dates and times are read, so that they read the same again.
_TIME = "[0-9]{2}:[0-9]{2}(?::(?:0[1-9]|[1-5][0-9]))?"
_DATE = r"[0-9]{2}\.[0-9]{2}\.(?:19[1-9]|2[0-9]{2})[0-9]"
_TYPED = f"^(?:TRUE|FALSE|{_TIME}|{_DATE}(?: {_TIME})?)$"
_ARFF_ESCAPES = {"\\": "\\\\", "'": "\\'", "\n": "\\n", "\r": "\\r", "\t": "\\t"}


class Field(NamedTuple):
    """A column to write."""

    heading: str
    cells: Cells
    mark: Mark | None = None
    """The decimal mark, if the cells are numbers."""


def fields_of(table: Table) -> list[Field]:
    schema = table.schema
    return [
        Field(c.name, cells, c.decimal if c.kind.holds_numbers and i != schema.target else None)
        for i, (c, cells) in enumerate(zip(schema.columns, table.cells, strict=True))
    ]


def write_csv(fields: Sequence[Field], most_bytes: int, separator: str = ";") -> list[bytes]:
    """As many files as it takes, each with the header. Beside `;` numbers get a decimal comma."""
    headings = formulas.guarded(Cells.of([field.heading for field in fields])).array
    # Quoting every heading tells the reader that this row is a header, however few rows follow.
    header = separator.join(_quoted(headings).to_pylist())
    lines = (
        _joined([_csv_cells(field, separator) for field in some], separator, "\r\n")
        for some in _slices(fields, _CSV_CELLS_AT_A_TIME)
    )
    return _in_parts(codecs.BOM_UTF8 + f"{header}\r\n".encode(), lines, most_bytes)


def fits_a_sheet(fields: Sequence[Field]) -> bool:
    rows = len(fields[0].cells)
    return rows < SHEET_ROWS and rows * len(fields) <= _MOST_SHEET_CELLS


def write_xlsx(
    name: str, fields: Sequence[Field], settings: Settings | None, report: Callable[[float], None]
) -> bytes:
    """The settings go into a hidden sheet."""
    sheets = [Sheet(name, [field.heading for field in fields], _sheet_rows(fields, report))]
    if settings is not None:
        text = settings.to_text()
        pieces = [[text[i : i + _SETTINGS_CELL]] for i in range(0, len(text), _SETTINGS_CELL)]
        sheets.append(Sheet(SETTINGS_SHEET, ["nbbot"], pieces, hidden=True))
    return write_workbook(sheets)


def write_arff(name: str, table: Table, settings: Settings, most_bytes: int) -> list[bytes]:
    """With one spelling for each value and bare numbers, as Weka needs."""
    relation, *names = _arff_quoted(Cells.of([name, *table.header]).array).to_pylist()
    types, columns = zip(
        *(
            _arff_column(column, cells, is_class=position == table.schema.target)
            for position, (column, cells) in enumerate(
                zip(table.schema.columns, table.cells, strict=True)
            )
        ),
        strict=True,
    )
    declared = "".join(f"@attribute {n} {t}\n" for n, t in zip(names, types, strict=True))
    head = f"@relation {relation}\n\n{declared}\n{SETTINGS_COMMENT}{settings.to_text()}\n@data\n"
    return _in_parts(head.encode(), [_joined(columns, ",", "\n")], most_bytes)


def _in_parts(head: bytes, lines: Iterable[pa.Array], most_bytes: int) -> list[bytes]:
    """Files that each start with `head`. `lines` gives some lines at a time."""
    parts, room = [io.BytesIO()], max(most_bytes - len(head), most_bytes // 2)
    parts[0].write(head)
    for some in lines:
        (ends, text), row = raw(some), 0
        while row < len(some):
            left = room + len(head) - parts[-1].tell()
            stop = int(np.searchsorted(ends, int(ends[row]) + left, "right")) - 1
            if stop <= row and left < room:
                parts.append(io.BytesIO())
                parts[-1].write(head)
                continue
            stop = max(stop, row + 1)
            parts[-1].write(text[ends[row] - ends[0] : ends[stop] - ends[0]])
            row = stop
    return [part.getvalue() for part in parts]


def _joined(columns: Sequence[pa.Array], separator: str, newline: str) -> pa.Array:
    last = pc.binary_join_element_wise(columns[-1], newline, "")
    return pc.binary_join_element_wise(*columns[:-1], last, separator)


def _slices(fields: Sequence[Field], cells: int) -> Iterator[list[Field]]:
    """Some rows at a time, so that writing takes little more memory than the file."""
    step = max(_FEWEST_ROWS, cells // len(fields))
    for start in range(0, len(fields[0].cells), step):
        yield [field._replace(cells=field.cells.slice(start, start + step)) for field in fields]


def _csv_cells(field: Field, separator: str) -> pa.Array:
    cells = field.cells
    if field.mark is not None:
        cells = written_with("," if separator == ";" else ".", cells, field.mark)
    array, special = formulas.guarded(cells).array, f'{separator}"\r\n'
    if not holds(array, special):
        return array
    return pc.if_else(matching(array, f"[{special}]"), _quoted(array), array)


def _quoted(cells: pa.Array) -> pa.Array:
    return pc.binary_join_element_wise('"', pc.replace_substring(cells, '"', '""'), '"', "")


def _sheet_rows(
    fields: Sequence[Field], report: Callable[[float], None]
) -> Iterator[Sequence[Value]]:
    # The reader, too, looks for percentages in the first rows.
    shares = [bool(f.mark and f.cells.slice(0, _FEWEST_ROWS).unit(f.mark) == "%") for f in fields]
    done = 0
    for some in _slices(fields, _SHEET_CELLS_AT_A_TIME):
        report(done / len(fields[0].cells))
        yield from zip(*map(_sheet_values, some, shares), strict=True)
        done += len(some[0].cells)


def _sheet_values(field: Field, as_percentages: bool) -> list[Value]:
    """Numbers and dates where Excel keeps all that the cell says, and otherwise text."""
    _, cells, mark = field
    values = np.array(cells.to_list(), object)
    for row in np.flatnonzero(matching(cells.array, _TYPED)):
        values[row] = _typed(values[row])
    if as_percentages:
        cells = Cells(pc.utf8_trim(cells.array, "% "))
    if len(bare := np.flatnonzero(matching(cells.array, _WHOLE if mark is None else _BARE))):
        numbers = cells.take(bare).numbers(mark or ".")
        bare, numbers = bare[~np.isnan(numbers)], numbers[~np.isnan(numbers)]
        values[bare] = np.fromiter(map(Percentage, numbers), object) if as_percentages else numbers
    return list(values.tolist())


def _typed(cell: str) -> Value:
    if cell.isalpha():
        return cell == "TRUE"
    with suppress(ValueError):
        if "." not in cell:
            return time.fromisoformat(cell)
        moment = datetime.fromisoformat(f"{cell[6:10]}-{cell[3:5]}-{cell[:2]}{cell[10:]}")
        return moment if " " in cell else moment.date()
    return cell


def _arff_column(column: Column, cells: Cells, *, is_class: bool) -> tuple[str, pa.Array]:
    """The declared type, and the cells."""
    if column.kind.holds_numbers and not is_class:
        numbers = cells.numbers(column.decimal)
        return "numeric", pa.array(numbers, mask=np.isnan(numbers)).cast(pa.string()).fill_null("?")
    if is_class or (column.kind is Kind.CATEGORICAL and column.aside != "identifier"):
        values = Vocabulary.of(cells, column.case_sensitive)
        if values.labels:
            labels, codes = _arff_quoted(Cells.of(values.labels).array), values.codes(cells)
            declared = ",".join(labels.to_pylist())
            return f"{{{declared}}}", labels.take(pa.array(codes, mask=codes == MISSING)).fill_null(
                "?"
            )
    return "string", _arff_quoted(pc.if_else(pc.equal(cells.array, ""), "?", cells.array))


def _arff_quoted(cells: pa.Array) -> pa.Array:
    needs_quotes, escaped = matching(cells, r"""[\pZ\pC,'"%{}\\]"""), cells
    for sign, escape in _ARFF_ESCAPES.items():
        if holds(cells, sign):
            escaped = pc.replace_substring(escaped, sign, escape)
    return pc.if_else(needs_quotes, pc.binary_join_element_wise("'", escaped, "'", ""), cells)
