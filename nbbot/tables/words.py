"""The words of a text column."""

import re
from typing import NamedTuple

import numpy as np
import pyarrow as pa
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
    pieces, first_pieces = _pieces(cells)
    inside = pa.array(map(words_in, Cells(pieces.dictionary).to_list()), pa.list_(pa.string()))
    spellings, codes, _ = Cells(inside.flatten()).distinct
    words = pa.ListArray.from_arrays(inside.offsets, codes).take(pieces.indices)
    counts = np.diff(words.offsets.to_numpy()[first_pieces])
    rows = np.repeat(np.arange(len(cells), dtype=np.int32), counts)
    return Words(spellings, words.flatten().to_numpy(), rows)


def _pieces(cells: Cells) -> tuple[pa.DictionaryArray, Indexes]:
    """What stands between the spaces, and where each row's pieces start and the last one's end."""
    cut = pc.ascii_split_whitespace(cells.array)
    offsets = cut.offsets.to_numpy()
    return cut.flatten().dictionary_encode(), offsets - offsets[0]
