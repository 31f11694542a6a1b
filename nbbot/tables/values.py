"""Which spellings are the same value."""

import copy
import re
import unicodedata
from collections.abc import Iterable, Sequence

import numpy as np

from nbbot import turkish
from nbbot.lazy import lazy
from nbbot.tables.cells import Cells, Indexes
from nbbot.tables.numbers import BLANKS, read_number

MISSING = -1
CLOSING_MARKS = re.compile(r"(?<=\w)[.?!]$", re.MULTILINE)

# No real word has this many forms, and comparing more would take ever longer.
_MOST_RIVALS = 32
_BLANK_WORDS = BLANKS - {"", "?"}
_INVISIBLE = re.compile("[\u200b\u200e\u200f\u2060\ufeff\u00ad]")
_WHOLE_NUMBER = re.compile(r"(-?[0-9]+)[.,]00?")


def tidy(cell: str) -> str:
    """A cell without stray spaces, in one Unicode form."""
    if cell.isalnum():
        return unicodedata.normalize("NFC", cell)
    if not cell.isascii():
        cell = unicodedata.normalize("NFC", _INVISIBLE.sub("", cell))
    return " ".join(cell.split())


def is_missing(cell: str) -> bool:
    return tidy(cell) in ("", "?")


def loosely(text: str) -> str:
    """Without Turkish letters, and without the full stop that a phone adds by itself."""
    return CLOSING_MARKS.sub("", turkish.fold(text))


def _key(cell: str, case_sensitive: bool) -> str:
    """Lower case, except that a capital I stays: it may stand for ı or i."""
    text = unicodedata.normalize("NFKC", tidy(cell)).replace("≤", "<=").replace("≥", ">=")
    if text.endswith("0") and (whole := _WHOLE_NUMBER.fullmatch(text)):
        return whole[1]
    if case_sensitive:
        return text
    text = text.replace("İ", "i")
    lowered = "I".join(map(str.lower, text.split("I"))) if "I" in text else text.lower()
    key = lowered.replace("i̇", "i")
    # One string in place of two, for the many values that are their own key.
    return cell if key == cell else key


def _dotless(key: str) -> str:
    return key.replace("I", "ı").replace("i", "ı")


def _agree(one: str, other: str) -> bool:
    return all(a == b or "I" in (a, b) for a, b in zip(one, other, strict=True))


class Vocabulary:
    """A column's values, numbered in order of first appearance."""

    def __init__(
        self, spellings: Sequence[str], counts: Sequence[int], case_sensitive: bool = False
    ) -> None:
        self.labels: list[str] = []
        """Each value as it is most often spelled."""
        self._case_sensitive = case_sensitive
        self._is_coded = False
        """Whether words such as NA stand among nothing but numbers."""
        self._by_spelling: dict[str, int] = {}
        self._by_key: dict[str, int] = {}
        self._keys_by_dotless: dict[str, tuple[str, ...]] = {}
        self._learn(spellings, counts)

    @classmethod
    def of(cls, cells: Cells, case_sensitive: bool = False) -> "Vocabulary":
        return cls(cells.distinct.spellings, cells.distinct.counts.tolist(), case_sensitive)

    def __len__(self) -> int:
        return len(self.labels)

    def extended(self, spellings: Sequence[str]) -> "Vocabulary | None":
        """With more spellings, or None if they might change what an earlier I or NA stood for."""
        new = [spelling for spelling in spellings if spelling not in self._by_spelling]
        if not new:
            return self
        keys = [_key(spelling, self._case_sensitive) for spelling in new]
        if self._is_coded or _blank_words(keys):
            return None
        for key in keys:
            rivals = self._keys_by_dotless.get(_dotless(key), ())
            if key not in self._by_key and any("I" in rival for rival in rivals):
                return None
        grown = copy.copy(self)
        # Indexing a large vocabulary afresh for each new word would take far longer.
        unknown = (
            key for key in dict.fromkeys(keys) if key not in self._by_key and not is_missing(key)
        )
        vars(grown)["_by_folded"] = _filed(unknown, self._by_folded.copy())
        grown.labels = self.labels.copy()
        grown._by_spelling = self._by_spelling.copy()
        grown._by_key = self._by_key.copy()
        grown._keys_by_dotless = self._keys_by_dotless.copy()
        grown._learn(new, [1] * len(new))
        return grown

    def matches(self, typed: str) -> list[int]:
        """The values that `typed` may mean, also when it lacks the Turkish letters."""
        if (known := self._by_spelling.get(typed)) is not None:
            return [] if known == MISSING else [known]
        key = _key(typed, self._case_sensitive)
        if (same := key if key in self._by_key else self._stands_for(key)) is not None:
            return [self._by_key[same]]
        if self._case_sensitive:
            return []
        keys = self._by_folded.get(loosely(key), ())
        return sorted({self._by_key[known] for known in keys if _may_mean(key, known)})

    def code(self, typed: str) -> int:
        """The one value that `typed` means, or MISSING."""
        found = self.matches(typed)
        return found[0] if len(found) == 1 else MISSING

    def codes(self, cells: Cells) -> Indexes:
        spellings, codes, _ = cells.distinct
        return np.array([self.code(spelling) for spelling in spellings], np.int32)[codes]

    @lazy
    def _by_folded(self) -> dict[str, tuple[str, ...]]:
        return _filed(self._by_key, {})

    def _stands_for(self, key: str) -> str | None:
        """The known key that differs from this one only by I, the Turkish reading first."""
        if self._case_sensitive:
            return None
        rivals = [k for k in self._keys_by_dotless.get(_dotless(key), ()) if _agree(k, key)]
        return min(rivals, key=lambda k: (k.count("I"), k.count("i"), k), default=None)

    def _learn(self, spellings: Sequence[str], counts: Sequence[int]) -> None:
        keys = [_key(spelling, self._case_sensitive) for spelling in spellings]
        root = self._roots(keys)
        known, by_key, labels = len(self.labels), self._by_key, self.labels
        tops: list[int] = []
        for spelling, key, count in zip(spellings, keys, counts, strict=True):
            if not (shared := root.get(key, key)):
                self._by_spelling[spelling] = MISSING
                continue
            code = by_key.setdefault(shared, len(labels))
            self._by_spelling[spelling] = by_key[key] = code
            if code == len(labels):
                labels.append(tidy(spelling))
                tops.append(count)
            elif code >= known and _merit(count, spelling) > _merit(
                tops[code - known], labels[code]
            ):
                labels[code], tops[code - known] = tidy(spelling), count

    def _roots(self, keys: Sequence[str]) -> dict[str, str]:
        """For the keys that are not a value of their own, the key whose value they share."""
        root = {"": "", "?": ""}
        # Among codes such as 0 and 1, NA is missing, as it is among any numbers.
        if not self.labels and (blanks := _blank_words(keys)):
            others = [key for key in keys if key not in blanks and key not in root]
            self._is_coded = all(read_number(key) is not None for key in others)
            if self._is_coded and others:
                root |= dict.fromkeys(blanks, "")
        # Only a key with one of these letters can have a rival.
        new = [k for k in keys if ("i" in k or "ı" in k or "I" in k) and k not in self._by_key]
        # Spellings with no I go first, so that the order of the rows never matters.
        doubtful = sorted({key for key in new if "I" in key}, key=_certainty)
        for key in (*dict.fromkeys(key for key in new if "I" not in key), *doubtful):
            if "I" in key and (same := self._stands_for(key)) is not None:
                root[key] = root.get(same, same)
            dotless = _dotless(key)
            rivals = self._keys_by_dotless.get(dotless, ())
            self._keys_by_dotless[dotless] = (*rivals[:_MOST_RIVALS], key)
        return root


def _blank_words(keys: Iterable[str]) -> set[str]:
    return {key for key in keys if key.lower() in _BLANK_WORDS}


def _filed(keys: Iterable[str], index: dict[str, tuple[str, ...]]) -> dict[str, tuple[str, ...]]:
    for key in keys:
        loose = loosely(key)
        index[loose] = (*index.get(loose, ())[:_MOST_RIVALS], key)
    return index


def _merit(count: int, spelling: str) -> tuple[int, int]:
    """The commonest spelling is a value's label; on a tie, the one with the fewest capitals."""
    return count, -sum(map(str.isupper, spelling))


def _certainty(key: str) -> tuple[int, str]:
    return key.count("I"), key


def _may_mean(typed: str, known: str) -> bool:
    """`yuksek` may mean `yüksek` and the reverse, but `açı` never means `acı`."""
    return known.isascii() or all(
        a in (b, turkish.without_marks(b)) or "I" in (a, b)
        for a, b in zip(typed, known, strict=False)
    )
