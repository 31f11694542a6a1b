"""Cells that hold numbers, however people write them."""

import math
import re
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

Mark = Literal[".", ","]
"""A decimal mark. The other sign groups thousands."""

OTHER_MARK: dict[Mark, Mark] = {".": ",", ",": "."}
# Squares of larger numbers would overflow.
LARGEST = 1e150

_BLANKS = ("", "?", "na", "n/a", "#n/a", "#yok", "nan", "null", "-", "–", "—")
_SPACE = "[ \t\u00a0\u202f\u2009]"
_UNIT = f"(?:{_SPACE}*(?:[%₺$€£]|TL|tl|Tl|TRY|USD|EUR){_SPACE}*)?"


def _pattern(mark: Mark) -> str:
    """The same expression serves Python for one cell and Arrow for a column."""
    point, group = re.escape(mark), f"(?:{re.escape(OTHER_MARK[mark])}|{_SPACE})"
    grouped = f"[1-9][0-9]{{0,2}}(?:{group}[0-9]{{3}})+(?:{point}[0-9]+)?"
    plain = f"(?:[0-9]+(?:{point}[0-9]*)?|{point}[0-9]+)(?:[eE][-+]?[0-9]+)?"
    return (
        f"^{_SPACE}*(?P<sign>[-+−]?){_UNIT}(?P<late_sign>[-−]?)(?P<digits>{grouped}|{plain})"
        f"{_UNIT}{_SPACE}*(?:\\([^()]*\\){_SPACE}*)?$"
    )


PATTERNS = {mark: _pattern(mark) for mark in OTHER_MARK}
_COMPILED = {mark: re.compile(pattern) for mark, pattern in PATTERNS.items()}
_GROUPING = {mark: re.compile(f"{re.escape(OTHER_MARK[mark])}|{_SPACE}") for mark in OTHER_MARK}


def is_blank(cell: str) -> bool:
    """Whether a cell of a numeric column says that the value is missing."""
    return cell.strip().lower() in _BLANKS


def read_strictly(cell: str, mark: Mark) -> float | None:
    match = _COMPILED[mark].match(cell)
    if match is None:
        return None
    sign, late_sign, digits = match.groups()
    if sign and late_sign:
        return None
    value = float(_GROUPING[mark].sub("", digits).replace(",", "."))
    if value > LARGEST:
        return None
    return -value if (sign or late_sign) in ("-", "−") else value


def read_number(cell: str, mark: Mark = ",") -> float | None:
    """The number in a cell. `mark` matters only where both readings are possible, as in 1.250."""
    value = read_strictly(cell, mark)
    return read_strictly(cell, OTHER_MARK[mark]) if value is None else value


def read_column(cells: pa.Array, mark: Mark) -> NDArray[np.float64]:
    """`read_number` for every cell at once, with NaN for None."""
    values = _read_plain(cells, mark)
    if values is None:
        encoded = cells.dictionary_encode()
        values = read_column_strictly(encoded.dictionary, mark)
        unread = np.flatnonzero(np.isnan(values))
        values[unread] = read_column_strictly(encoded.dictionary.take(unread), OTHER_MARK[mark])
        values = values[encoded.indices.to_numpy()]
    return values


def read_column_strictly(cells: pa.Array, mark: Mark) -> NDArray[np.float64]:
    parts = pc.extract_regex(cells, PATTERNS[mark])
    sign, late_sign, digits = parts.flatten()
    digits = pc.replace_substring_regex(digits, _GROUPING[mark].pattern, "")
    signs = pc.binary_join_element_wise(sign, late_sign, "")
    negative = pc.is_in(signs, pa.array(["-", "−"])).to_numpy(zero_copy_only=False)
    digits = pc.if_else(pc.less(pc.utf8_length(signs), 2), digits, None)
    values = _floats(pc.replace_substring(digits, ",", "."))
    return np.where(negative, -values, values)


def find_blanks(cells: pa.Array) -> NDArray[np.bool_]:
    """`is_blank` for every cell at once."""
    blank = pc.is_in(pc.utf8_lower(pc.utf8_trim_whitespace(cells)), pa.array(_BLANKS))
    return np.asarray(blank.to_numpy(zero_copy_only=False))


def holds(cells: pa.Array, sign: str) -> bool:
    """Whether any cell has this character, found without visiting the cells one by one."""
    _, offsets, text = cells.buffers()
    bounds = np.frombuffer(offsets, np.int32)[[cells.offset, cells.offset + len(cells)]]
    return text is not None and sign.encode() in text[bounds[0] : bounds[1]].to_pybytes()


def _read_plain(cells: pa.Array, mark: Mark) -> NDArray[np.float64] | None:
    """Most columns hold bare numbers, which Arrow casts ten times faster than it matches."""
    if holds(cells, OTHER_MARK[mark]):
        return None
    if mark == ",":
        cells = pc.replace_substring(cells, ",", ".")
    try:
        return _floats(cells)
    except pa.ArrowInvalid:
        cells = pc.utf8_trim(cells, " ")
    try:
        return _floats(pc.if_else(pc.is_in(cells, pa.array(["", "?", "NA"])), None, cells))
    except pa.ArrowInvalid:
        return None


def _floats(cells: pa.Array) -> NDArray[np.float64]:
    values = cells.cast(pa.float64()).to_numpy(zero_copy_only=False)
    return np.where(np.abs(values) <= LARGEST, values, math.nan)
