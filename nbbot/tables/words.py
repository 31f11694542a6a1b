"""The words of a text column."""

import re
from itertools import chain
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from nbbot.tables.cells import Cells, Indexes
from nbbot.tables.values import tidy

_WORD = re.compile(r"[^\W_]+")


class Words(NamedTuple):
    """Every word of a column, in order."""

    spellings: list[str]
    codes: Indexes
    """Each word's position in `spellings`."""
    rows: Indexes


def words_in(text: str) -> list[str]:
    text = tidy(text)
    return [text] if text.isalnum() else _WORD.findall(text.replace("\u0307", ""))


def words_of(cells: Cells) -> Words:
    """Arrow cuts at spaces; only the distinct pieces, which are far fewer, go through Python."""
    cut = pc.ascii_split_whitespace(cells.array)
    pieces = cut.flatten().dictionary_encode()
    piece_codes = pieces.indices.to_numpy()
    piece_rows = np.repeat(np.arange(len(cells), dtype=np.int32), np.diff(cut.offsets.to_numpy()))
    inside = [words_in(piece) for piece in Cells(pieces.dictionary).to_list()]
    spellings, inner_codes, _ = Cells.of(list(chain.from_iterable(inside))).distinct
    sizes = np.fromiter(map(len, inside), np.int32, len(inside))
    firsts = np.cumsum(sizes, dtype=np.int32) - sizes
    repeats = sizes[piece_codes]
    shifts = firsts[piece_codes] - (np.cumsum(repeats, dtype=np.int32) - repeats)
    positions = np.repeat(shifts, repeats)
    positions += np.arange(len(positions), dtype=np.int32)
    return Words(spellings, inner_codes[positions], np.repeat(piece_rows, repeats))
