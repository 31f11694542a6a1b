"""Tables in HTML or in Excel 2003's XML, which many school and office systems save as `.xls`."""

from dataclasses import replace
from html.parser import HTMLParser

from nbbot.tables.files.errors import NotATable, UnreadableWorkbook
from nbbot.tables.files.grid import Grid, Origin, grid_of

_PIECE = 100_000
_MOST_TAGS = 1_000_000


def read_web_table(text: bytes) -> Grid:
    """The page's longest table."""
    if text.count(b"<") > _MOST_TAGS:
        raise UnreadableWorkbook("oversized")
    page, source = _Page(), text.decode()
    try:
        for start in range(0, len(source), _PIECE):
            page.feed(source[start : start + _PIECE])
            # The parser starts an unfinished tag afresh with every piece.
            if len(page.rawdata) > 5 * _PIECE:
                raise NotATable("document")
    except AssertionError as error:  # How the parser refuses a malformed declaration.
        raise NotATable("document") from error
    rows = max(page.tables, key=lambda table: sum(map(len, table)), default=[])
    if not any(rows):
        raise NotATable("document")
    width = max(map(len, rows))
    if width * len(rows) > 5 * _MOST_TAGS:
        raise UnreadableWorkbook("oversized")
    tidied = ([" ".join("".join(cell).split()) for cell in row] for row in rows)
    grid = grid_of((row + [""] * (width - len(row)) for row in tidied), width)
    return replace(grid, origin=Origin("workbook"))


class _Page(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.tables: list[list[list[list[str]]]] = []
        """Each table's rows, each row's cells, and each cell's pieces of text."""
        self._cell: list[str] | None = None
        self._merged: dict[int, tuple[int, list[str]]] = {}
        """For a column, the row before which a cell that is merged downwards ends."""
        self._cells = 0

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "table":
            self.tables.append([])
            self._merged = {}
        elif tag in ("tr", "row") and self.tables:
            self.tables[-1].append([])
            self._pad(0)
        elif tag in ("td", "th", "cell") and self.tables and self.tables[-1]:
            numbers = {k: int(v[:6]) for k, v in attrs if v and v.isdecimal()}
            self._start_cell(numbers)
        elif tag in ("br", "p", "div"):
            self.handle_data(" ")

    def handle_endtag(self, tag: str) -> None:
        if tag in ("td", "th", "cell", "data", "tr", "table"):
            self._cell = None

    def handle_data(self, data: str) -> None:
        if self._cell is not None:
            self._cell.append(data)

    def _start_cell(self, numbers: dict[str, int]) -> None:
        table = self.tables[-1]
        self._pad(numbers.get("ss:index", 1) - 1)
        self._cell, column = [], len(table[-1])
        table[-1].append(self._cell)
        down = numbers.get("rowspan", numbers.get("ss:mergedown", 0) + 1)
        self._merged[column] = (len(table) + down, self._cell)
        self._pad(column + numbers.get("colspan", numbers.get("ss:mergeacross", 0) + 1))

    def _pad(self, width: int) -> None:
        """Fill the row up to `width`, and on through the cells that are merged from above."""
        table = self.tables[-1]
        row = table[-1]
        while True:
            end, cell = self._merged.get(len(row), (0, []))
            if len(row) >= width and end <= len(table):
                return
            row.append(cell if end > len(table) else [])
            self._cells += 1
            if self._cells > _MOST_TAGS:
                raise UnreadableWorkbook("oversized")
