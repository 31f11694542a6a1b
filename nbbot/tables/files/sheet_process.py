"""The program that opens a workbook, so that one that asks for too much memory ends only this.

It reads a request (a line of JSON, then the workbook) and writes one sheet as CSV, then a line of
JSON. It imports nothing from nbbot, which keeps its start quick and its memory small.
"""

import csv
import datetime
import io
import json
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

import python_calamine as calamine

_ROWS_TO_JUDGE = 300


def main() -> None:
    request = json.loads(sys.stdin.buffer.readline())
    _cap_memory(request["memory"])
    output = io.TextIOWrapper(sys.stdout.buffer, "utf-8", "replace", newline="")
    try:
        book = calamine.load_workbook(io.BytesIO(sys.stdin.buffer.read()))
        facts = _write_sheet(book, request, output)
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


def _write_sheet(book: Any, request: dict[str, Any], output: io.TextIOWrapper) -> dict[str, Any]:
    pages = [m for m in book.sheets_metadata if m.typ == calamine.SheetTypeEnum.WorkSheet]
    names = [m.name for m in pages if m.visible == calamine.SheetVisibleEnum.Visible]
    settings = ""
    if request["settings_sheet"] in book.sheet_names:
        names = [name for name in names if name != request["settings_sheet"]]
        rows = _open(book, request["settings_sheet"]).to_python()
        settings = "".join(str(row[0]) for row in rows[1:])
    sheet, filled = _choose(book, names, request["sheet"])
    facts = {"sheets": filled, "settings": settings}
    if sheet is None:
        return facts
    writer, fractional, written = csv.writer(output), set[int](), 0
    for row in _rows(sheet):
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


def _choose(book: Any, names: list[str], wanted: str | None) -> tuple[Any, list[str]]:
    """The wanted sheet, or else the first that looks like a table; and all that are not empty."""
    chosen, best, filled = None, -1, []
    for name in names:
        if best == sys.maxsize or (wanted is not None and name != wanted):
            filled.append(name)
        elif (sheet := _open(book, name)).width:
            filled.append(name)
            merit = sys.maxsize if _has_classes(sheet) else sheet.height * (sheet.width - 1)
            if merit > best:
                chosen, best = sheet, merit
    return chosen, filled


def _has_classes(sheet: Any) -> bool:
    """Whether some column repeats a value, as no cover page or list of explanations does."""
    rows = islice(sheet.iter_rows(), sheet.start[0], sheet.start[0] + _ROWS_TO_JUDGE)
    wide = [row for row in rows if len(row) - row.count("") >= 2]
    seen = Counter(cell for row in wide for cell in enumerate(row) if cell[1] != "")
    return max(seen.values(), default=0) > 1


def _rows(sheet: Any) -> Iterator[list[Any]]:
    """From the sheet's first row. A cell that is merged downwards counts for each of its rows."""
    merges = defaultdict(list)
    with suppress(calamine.MergedCellsNotLoaded, calamine.MergedCellsNotSupported):
        for (top, left), (bottom, _) in sheet.merged_cell_ranges:
            if bottom > top and 0 <= left - sheet.start[1] < sheet.width:
                merges[top].append((left - sheet.start[1], bottom))
    carried: list[tuple[int, int, Any]] = []
    for number, row in enumerate(sheet.iter_rows()):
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
