"""Tables in files: CSV, TSV and TXT; XLSX, XLS and ODS; ARFF."""

import warnings
from collections.abc import Mapping
from os import PathLike
from pathlib import Path

from nbbot import limits
from nbbot.tables.files.errors import SkippedLines
from nbbot.tables.files.reading import Reading, read_file, read_file_beside
from nbbot.tables.table import Table

__all__ = ["Reading", "SkippedLines", "file_bytes", "read_file", "read_file_beside", "read_table"]

_LINES_NAMED = 10


def read_table(
    path: str | PathLike[str],
    *,
    class_column: str | None = None,
    kinds: Mapping[str, str] | None = None,
    sheet: str | None = None,
    header: bool | None = None,
    like: Table | None = None,
) -> Table:
    """The table in a file. What is not given is guessed; what is left out gives a warning.

    `like` is the training table, for a file of rows to classify: that needs no class column.
    """
    content = file_bytes(path)
    if like is None:
        reading = read_file(
            content, class_column=class_column, kinds=kinds, sheet=sheet, header=header
        )
    else:
        reading = read_file_beside(content, like, sheet=sheet, header=header)
    problems = [(f"skipped ({found.reason})", found.lines) for found in reading.skipped]
    problems += [(f"not a number in {found.column!r}", found.lines) for found in reading.misread()]
    for what, lines in problems:
        named = ", ".join(map(str, lines[:_LINES_NAMED]))
        more = f" and {len(lines) - _LINES_NAMED} more" if len(lines) > _LINES_NAMED else ""
        warnings.warn(f"{path}: {what}: line {named}{more}", SkippedLines, stacklevel=2)
    return reading.table


def file_bytes(path: str | PathLike[str]) -> bytes:
    """A file's content, or just enough of it to be refused as too large."""
    with Path(path).open("rb") as file:
        return file.read(limits.FILE_BYTES + 1)
