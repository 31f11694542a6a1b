"""The program that opens a workbook, so that one that asks for too much memory ends only this.

It reads a request (a line of JSON, then the workbook) and writes one sheet as CSV, then a line of
JSON. It imports nothing from nbbot, which keeps its start quick and its memory small.
"""

import csv
import datetime
import io
import json
import posixpath
import re
import sys
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any
from xml.etree import ElementTree

import python_calamine as calamine

Merge = tuple[int, int, int]
"""A merged cell's first row, its first column and its last row."""
Format = tuple[int, int, bool]
"""A number's row and column, and whether it is shown as a percentage."""

_ROWS_TO_JUDGE = 300
# In a workbook this small, every sheet is opened to see whether it is empty.
_SMALL_BYTES = 500_000
# Further down, a cell is taken to have the format of the last number above it.
_ROWS_WITH_FORMATS = 1000
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_VALUE_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"
_LITERAL = re.compile(r'"[^"]*"|[\\_*].|\[[^]]*]')


def main() -> None:
    request = json.loads(sys.stdin.buffer.readline())
    _cap_memory(request["memory"])
    output = io.TextIOWrapper(sys.stdout.buffer, "utf-8", "replace", newline="")
    try:
        facts = _write_sheet(sys.stdin.buffer.read(), request, output)
    except MemoryError:
        facts = {"error": "oversized"}
    except BaseException as error:  # A panic in Rust is no `Exception`.
        facts = {"error": "oversized" if "limit exceeded" in str(error) else "damaged"}
    output.write("\n" + json.dumps(facts))
    output.flush()


def _cap_memory(most: int) -> None:
    if sys.platform != "win32":
        import resource

        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            resource.setrlimit(resource.RLIMIT_AS, (most, most))


def _write_sheet(
    content: bytes, request: dict[str, Any], output: io.TextIOWrapper
) -> dict[str, Any]:
    book = calamine.load_workbook(io.BytesIO(content))
    pages = [m for m in book.sheets_metadata if m.typ == calamine.SheetTypeEnum.WorkSheet]
    names = [m.name for m in pages if m.visible == calamine.SheetVisibleEnum.Visible]
    settings = ""
    if request["settings_sheet"] in book.sheet_names:
        names = [name for name in names if name != request["settings_sheet"]]
        rows = _open(book, request["settings_sheet"]).to_python()
        settings = "".join(str(row[0]) for row in rows[1:])
    if len(content) < _SMALL_BYTES:
        names = [name for name in names if not _is_empty(book, name)]
    sheet = _choose(book, [name for name in names if request["sheet"] in (None, name)])
    facts = {"sheets": names, "settings": settings}
    if sheet is None:
        return facts
    formats = _formats(sheet, content)
    fractional = {column for row in formats.values() for column in row if row[column]}
    writer, written = csv.writer(output), 0
    for row in _rows(sheet, _with_percentages(sheet, formats), _merges(sheet, content)):
        fractional.update(i for i, value in enumerate(row) if type(value) is float and value % 1)
        cells = [value if type(value) is str else _as_text(value) for value in row]
        written += writer.writerow(cells)
        if written > request["characters"]:
            raise MemoryError
    return facts | {"sheet": sheet.name, "width": sheet.width, "fractional": sorted(fractional)}


def _open(book: Any, name: str) -> Any:
    try:
        return book.get_sheet_by_name(name, load_merged_cells=True)
    except calamine.MergedCellsNotSupported:
        return book.get_sheet_by_name(name, load_merged_cells=False)


def _is_empty(book: Any, name: str) -> bool:
    with suppress(calamine.CalamineError):
        return not _open(book, name).width
    return False


def _choose(book: Any, names: list[str]) -> Any:
    """The first sheet that looks like a table, or else the largest."""
    largest, most = None, -1
    for name in names:
        if (sheet := _open(book, name)).width:
            if _has_classes(sheet):
                return sheet
            if (size := sheet.height * (sheet.width - 1)) > most:
                largest, most = sheet, size
    return largest


def _has_classes(sheet: Any) -> bool:
    """Whether some column repeats a value, as no cover page or list of explanations does."""
    rows = islice(sheet.iter_rows(), sheet.start[0], sheet.start[0] + _ROWS_TO_JUDGE)
    wide = [row for row in rows if len(row) - row.count("") >= 2]
    seen = Counter(cell for row in wide for cell in enumerate(row) if cell[1] != "")
    return max(seen.values(), default=0) > 1


def _merges(sheet: Any, content: bytes) -> Iterable[Merge]:
    try:
        return [(top, left, bottom) for (top, left), (bottom, _) in sheet.merged_cell_ranges]
    except (calamine.MergedCellsNotLoaded, calamine.MergedCellsNotSupported):
        return _open_document_merges(content, sheet.name)


def _open_document_merges(content: bytes, name: str) -> Iterator[Merge]:
    """The library does not give those of ODS."""
    xml = zipfile.ZipFile(io.BytesIO(content)).read("content.xml")
    if not re.search(rb'number-rows-spanned="(?!1")', xml):
        return
    for top, left, cell in _open_document_cells(xml, name):
        yield top, left, top + int(cell.get(f"{_TABLE}number-rows-spanned", 1)) - 1


def _open_document_cells(xml: bytes, name: str) -> Iterator[tuple[int, int, ElementTree.Element]]:
    """With the row and the column where each starts; it may be repeated."""
    is_wanted, top = False, 0
    for event, element in ElementTree.iterparse(io.BytesIO(xml), ("start", "end")):
        if (event, element.tag) == ("start", f"{_TABLE}table"):
            is_wanted = element.get(f"{_TABLE}name") == name
        elif (event, element.tag) == ("end", f"{_TABLE}table-row"):
            if is_wanted:
                left = 0
                for cell in element:
                    yield top, left, cell
                    left += int(cell.get(f"{_TABLE}number-columns-repeated", 1))
                top += int(element.get(f"{_TABLE}number-rows-repeated", 1))
            element.clear()


def _formats(sheet: Any, content: bytes) -> dict[int, dict[int, bool]]:
    """By row and column, which numbers are percentages. The library gives no formats."""
    found = defaultdict[int, dict[int, bool]](dict)
    # XLS is no archive, and XLSB has other parts.
    with suppress(zipfile.BadZipFile, KeyError), zipfile.ZipFile(io.BytesIO(content)) as archive:
        read = _open_document_formats if "content.xml" in archive.namelist() else _excel_formats
        for row, column, is_percentage in read(archive, sheet):
            if row >= _ROWS_WITH_FORMATS + sheet.start[0]:
                break
            if 0 <= column - sheet.start[1] < sheet.width:
                found[row][column - sheet.start[1]] = is_percentage
    return found


def _open_document_formats(archive: zipfile.ZipFile, sheet: Any) -> Iterator[Format]:
    if b'value-type="percentage"' not in (xml := archive.read("content.xml")):
        return
    for top, left, cell in _open_document_cells(xml, sheet.name):
        if (kind := cell.get(_VALUE_TYPE)) in ("percentage", "float", "currency"):
            repeats = min(int(cell.get(f"{_TABLE}number-columns-repeated", 1)), sheet.width)
            yield from ((top, left + i, kind == "percentage") for i in range(repeats))


def _excel_formats(archive: zipfile.ZipFile, sheet: Any) -> Iterator[Format]:
    def find(part: str, path: str) -> list[ElementTree.Element]:
        return ElementTree.fromstring(archive.read(f"xl/{part}")).findall(path)

    codes = {"9": "0%", "10": "0.00%"} | {
        found.attrib["numFmtId"]: _LITERAL.sub("", found.attrib["formatCode"])
        for found in find("styles.xml", "{*}numFmts/*")
    }
    styles = enumerate(find("styles.xml", "{*}cellXfs/*"))
    percentages = {str(i) for i, style in styles if "%" in codes.get(style.get("numFmtId", ""), "")}
    if not percentages:
        return
    pages = {page.get("name"): page for page in find("workbook.xml", "{*}sheets/*")}
    link = next(value for key, value in pages[sheet.name].items() if key.endswith("}id"))
    parts = {to.get("Id"): to.attrib["Target"] for to in find("_rels/workbook.xml.rels", "*")}
    top = 0
    for _, row in ElementTree.iterparse(archive.open(posixpath.join("/xl", parts[link])[1:])):
        if row.tag.endswith("}row"):
            top, left = int(row.get("r", top + 1)), 0
            for cell in row:
                left = _column_number(cell.get("r", "")) or left + 1
                if cell.get("t", "n") == "n" and len(cell):
                    yield top - 1, left - 1, cell.get("s", "0") in percentages
            row.clear()


def _column_number(address: str) -> int:
    """28 for AB7."""
    letters = reversed(address.rstrip("0123456789"))
    return sum((ord(letter) - ord("@")) * 26**place for place, letter in enumerate(letters))


def _with_percentages(sheet: Any, formats: dict[int, dict[int, bool]]) -> Iterator[list[Any]]:
    """The rows, with %90 where the sheet keeps 0.9 and shows a percentage."""
    latest, percentages = dict[int, bool](), list[int]()
    for number, row in enumerate(sheet.iter_rows()):
        if number in formats:
            latest |= formats[number]
            percentages = [column for column in latest if latest[column]]
        for column in percentages:
            if type(row[column]) in (float, int):
                row[column] = f"%{100 * row[column]:.15g}"
        yield row


def _rows(sheet: Any, rows: Iterable[list[Any]], merged: Iterable[Merge]) -> Iterator[list[Any]]:
    """From the sheet's first row. A cell that is merged downwards counts for each of its rows."""
    merges = defaultdict(list)
    for top, left, bottom in merged:
        if bottom > top and 0 <= left - sheet.start[1] < sheet.width:
            merges[top].append((left - sheet.start[1], bottom))
    carried: list[tuple[int, int, Any]] = []
    for number, row in enumerate(rows):
        if carried:
            carried = [merge for merge in carried if merge[1] >= number]
            for column, _, value in carried:
                row[column] = value
        carried += [(column, bottom, row[column]) for column, bottom in merges.get(number, ())]
        yield row


def _as_text(value: object) -> str:
    match value:
        case float():
            # Excel keeps 15 digits; the rest is noise, as in 0.30000000000000004.
            return f"{value:.15g}" if value % 1 or abs(value) > 1e18 else str(int(value))
        case bool():
            return "TRUE" if value else "FALSE"
        case datetime.datetime() if value.time() != datetime.time():
            return f"{value:%d.%m.%Y} {_as_text(value.time())}"
        case datetime.date():
            return f"{value:%d.%m.%Y}"
        case datetime.time():
            return value.isoformat("seconds" if value.second else "minutes")
    return str(value)


if __name__ == "__main__":
    main()
