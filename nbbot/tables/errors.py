"""What can be wrong with rows, whether typed or read from a file."""

from collections.abc import Sequence
from dataclasses import dataclass

from nbbot.errors import InputError


@dataclass
class WrongWidth(InputError):
    cells: Sequence[str]
    expected: Sequence[str]
    """The names of the columns that needed a value."""
    line: int | None = None


@dataclass
class NotANumber(InputError):
    column: str
    typed: str
    line: int | None = None


@dataclass
class UnknownColumn(InputError):
    typed: str
    known: Sequence[str]


@dataclass
class RepeatedColumn(InputError):
    name: str


@dataclass
class AmbiguousValue(InputError):
    column: str
    typed: str
    candidates: Sequence[str]


@dataclass
class TooFewColumns(InputError):
    """A table needs an attribute and a class."""


@dataclass
class NoClassColumn(InputError):
    """No column could be guessed to hold classes."""

    columns: Sequence[str]
    crowded: str | None = None
    """The last column, if all that is wrong with it is more classes than the limit."""


@dataclass
class OtherUnit(InputError):
    column: str
    cell: str
    unit: str
    """The column's own; empty if its numbers have none."""
