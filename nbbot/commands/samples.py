"""Command lines that fit the user's own table, to copy and change."""

from nbbot.commands.request import Request
from nbbot.datasets.records import Dataset
from nbbot.datasets.shelf import Shelf, schema_of
from nbbot.tables.schema import Kind
from nbbot.tables.typed import join_cells

_LONGEST_LINE = 400
_LONGEST_TEXT = 60


def sample_query(shelf: Shelf, dataset: Dataset) -> str:
    """The first row's values, as the arguments of `/tahmin`."""
    schema = schema_of(dataset)
    cells = _first_row(shelf, dataset)
    whole = join_cells([cells[position] for position in schema.attributes])
    if len(whole) <= _LONGEST_LINE:
        return whole
    return "; ".join(f"{schema.names[i]}={cells[i] or '?'}" for i in schema.attributes[:2])[
        :_LONGEST_LINE
    ]


def query_example(request: Request) -> str:
    return f"/tahmin {sample_query(request.shelf, request.dataset)}"


def row_example(request: Request) -> str:
    schema, cells = schema_of(request.dataset), _first_row(request.shelf, request.dataset)
    line = join_cells([cells[i] for i in sorted([*schema.attributes, schema.target])])
    return f"/ekle {line}" if len(line) <= _LONGEST_LINE else ""


def _first_row(shelf: Shelf, dataset: Dataset) -> list[str]:
    pairs = zip(schema_of(dataset).columns, shelf.page(dataset, 0, 1)[0], strict=True)
    return [
        cell[:_LONGEST_TEXT].rpartition(" ")[0]
        if c.kind is Kind.TEXT and len(cell) > _LONGEST_TEXT
        else cell
        for c, cell in pairs
    ]
