"""Styles inside ordinary strings.

A style is marked with Unicode noncharacters, which are reserved for a program's own use.
Everything else is text, so no view has to remember to escape what a user typed.
"""

import re
from collections.abc import Iterator
from enum import Enum


class Style(Enum):
    BOLD = "\ufdd0"
    ITALIC = "\ufdd1"
    CODE = "\ufdd2"
    PRE = "\ufdd3"
    FOLDED = "\ufdd4"


_END = "\ufddf"
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_MARKS = re.compile("([\ufdd0-\ufdd4\ufddf])")


def plain(text: str) -> str:
    """The text without its styles."""
    return _MARKS.sub("", text)


def printable(text: str) -> str:
    """For a terminal, where a cell must not be able to move the cursor or retitle the window."""
    return _CONTROL.sub("", plain(text))


def bold(text: str) -> str:
    return f"{Style.BOLD.value}{text}{_END}"


def italic(text: str) -> str:
    return f"{Style.ITALIC.value}{text}{_END}"


def code(text: str) -> str:
    """Fixed-width text inside a line; a tap copies it."""
    return f"{Style.CODE.value}{plain(text)}{_END}"


def pre(text: str) -> str:
    """A fixed-width block, for tables."""
    return f"{Style.PRE.value}{plain(text)}{_END}"


def folded(text: str) -> str:
    """A section that opens on a tap."""
    return f"{Style.FOLDED.value}{text}{_END}"


def spans(text: str) -> Iterator[tuple[str, tuple[Style, ...]]]:
    """Each run of text with its styles, outermost first. Stray marks do no harm."""
    styles: tuple[Style, ...] = ()
    for position, piece in enumerate(_MARKS.split(text)):
        if position % 2:
            styles = styles[:-1] if piece == _END else (*styles, Style(piece))
        elif piece:
            yield piece, styles


def length(text: str) -> int:
    """The visible length as Telegram counts it, in UTF-16 units."""
    return len(plain(text).encode("utf-16-le", "replace")) // 2
