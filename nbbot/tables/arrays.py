"""Quick questions about Arrow arrays of strings."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

Mask = NDArray[np.bool_]


def as_mask(booleans: pa.Array) -> Mask:
    return np.asarray(booleans.to_numpy(zero_copy_only=False))


def matching(cells: pa.Array, pattern: str) -> Mask:
    return as_mask(pc.match_substring_regex(cells, pattern))


def holds(cells: pa.Array, signs: str) -> bool:
    """Whether any cell has one of these characters, found without visiting the cells one by one."""
    text = raw(cells)[1]
    # The search for a single byte is many times quicker, and mostly settles it.
    return any(wanted[:1] in text and wanted in text for wanted in map(str.encode, signs))


def raw(cells: pa.Array) -> tuple[NDArray[np.int32], bytes]:
    """Where each cell starts and the last one ends, and the bytes of them all."""
    if not len(cells):
        return np.zeros(1, np.int32), b""
    _, starts, text = cells.buffers()
    offsets = np.frombuffer(starts, np.int32, len(cells) + 1, 4 * cells.offset)
    content = b"" if text is None else text[offsets[0] : offsets[-1]].to_pybytes()
    return (offsets - offsets[0] if offsets[0] else offsets), content
