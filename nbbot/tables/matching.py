"""Lining another table's columns up with a dataset's."""

from collections.abc import Sequence
from dataclasses import dataclass

import pyarrow.compute as pc

from nbbot import turkish
from nbbot.errors import InputError
from nbbot.tables.cells import Cells
from nbbot.tables.numbers import OTHER_MARK, holds
from nbbot.tables.schema import Column, Schema
from nbbot.tables.table import Table


@dataclass
class ColumnsDiffer(InputError):
    missing: Sequence[str]
    found: Sequence[str]


def match_columns(schema: Schema, other: Schema, needed: Sequence[int]) -> dict[int, int]:
    """For each column of `schema` that `other` has, its position there.

    Columns are matched by name, or by their order where either table has no header.
    """
    if schema.has_header and other.has_header:
        found = _by_name(schema, other)
    else:
        found = _by_order(schema, other, needed)
    if missing := [schema.columns[position].name for position in needed if position not in found]:
        raise ColumnsDiffer(missing, other.names)
    return found


def _by_name(schema: Schema, other: Schema) -> dict[int, int]:
    found: dict[int, int] = {}
    for spell in (str, turkish.fold):
        taken = set(found.values())
        free = {spell(name): i for i, name in enumerate(other.names) if i not in taken}
        for position, name in enumerate(schema.names):
            if position not in found and spell(name) in free:
                found[position] = free.pop(spell(name))
    return found


def _by_order(schema: Schema, other: Schema, needed: Sequence[int]) -> dict[int, int]:
    offered = list(range(len(other.columns)))
    without_ids = [i for i in offered if other.columns[i].aside != "identifier"]
    for theirs in (offered, without_ids):
        for ours in schema.layouts():
            if len(ours) == len(theirs) and set(needed) <= set(ours):
                return dict(zip(ours, theirs, strict=True))
    return {}


def matched_cells(schema: Schema, table: Table, needed: Sequence[int]) -> dict[int, Cells]:
    """The cells of `table` by the position of their column in `schema`, in its decimal mark."""
    return {
        ours: _in_mark_of(schema.columns[ours], table.schema.columns[theirs], table.cells[theirs])
        for ours, theirs in match_columns(schema, table.schema, needed).items()
    }


def attribute_cells(schema: Schema, table: Table) -> list[Cells]:
    """The cells of `table` for each attribute of `schema`."""
    found = matched_cells(schema, table, schema.attributes)
    return [found[position] for position in schema.attributes]


def conformed(schema: Schema, table: Table) -> Table:
    """The rows of `table` under `schema`. Only columns that are set aside may be absent."""
    found = matched_cells(schema, table, [*schema.attributes, schema.target])
    blank = Cells.of([""] * len(table)) if len(found) < len(schema.columns) else table.cells[0]
    return Table(schema, tuple(found.get(i, blank) for i in range(len(schema.columns))))


def _in_mark_of(column: Column, source: Column, cells: Cells) -> Cells:
    """Swap dots and commas, so that 1.250 keeps its value in a column with the other mark."""
    if not column.kind.holds_numbers or column.decimal == source.decimal:
        return cells
    if not any(holds(cells.array, mark) for mark in OTHER_MARK):
        return cells
    array = cells.array
    for old, new in ((".", "\0"), (",", "."), ("\0", ",")):
        array = pc.replace_substring(array, old, new)
    return Cells(array)
