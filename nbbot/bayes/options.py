"""The conventions in which textbooks and tools differ."""

import re
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal

from nbbot.errors import InputError
from nbbot.tables.numbers import read_number

LARGEST_ALPHA = 1_000_000
SMALLEST_ALPHA = 1e-12

_ZERO, _ONE = Fraction(0), Fraction(1)

Smoothing = Literal["auto"] | float | Fraction

_SMOOTHING_WORDS: dict[str, Smoothing] = {
    **dict.fromkeys(("auto", "oto", "otomatik"), "auto"),
    **dict.fromkeys(("none", "yok", "kapali", "kapat"), 0),
    **dict.fromkeys(("laplace", "var", "acik", "ac"), 1),
}


@dataclass
class BadSmoothing(InputError):
    typed: str


@dataclass(frozen=True)
class Options:
    smoothing: Literal["auto"] | Fraction = "auto"
    """α. With `auto` it is 0, and 1 for an instance on which every class scores zero."""
    variance: Literal["sample", "population"] = "sample"
    """Whether squared deviations are divided by n − 1 or by n."""
    smooth_prior: bool = False

    def with_smoothing(self, smoothing: Smoothing | None) -> "Options":
        if smoothing is None or smoothing == self.smoothing:
            return self
        if smoothing == "auto":
            return replace(self, smoothing="auto")
        if isinstance(smoothing, str) or (
            smoothing != 0 and not SMALLEST_ALPHA <= smoothing <= LARGEST_ALPHA
        ):
            raise BadSmoothing(str(smoothing))
        # Through text, so that 0.1 is a tenth and not the float nearest to it.
        return replace(self, smoothing=Fraction(str(smoothing)))

    @property
    def alpha(self) -> Fraction:
        return _ZERO if isinstance(self.smoothing, str) else self.smoothing

    @property
    def word_alpha(self) -> Fraction:
        """Nearly every text has a word that some class lacks, so `auto` always smooths words."""
        return _ONE if isinstance(self.smoothing, str) else self.smoothing

    @property
    def prior_alpha(self) -> Fraction:
        return (self.alpha or _ONE) if self.smooth_prior else _ZERO


def read_smoothing(typed: str) -> Smoothing:
    """α as people type it: a word, a fraction, or a decimal with either mark."""
    if typed in _SMOOTHING_WORDS:
        return _SMOOTHING_WORDS[typed]
    if re.fullmatch("[0-9]{1,6}/[1-9][0-9]{0,5}", typed):
        return Fraction(typed)
    if (alpha := read_number(typed, "." if "." in typed else ",")) is None:
        raise BadSmoothing(typed)
    return alpha


BOOK = Options()
SCIKIT_LEARN = Options(Fraction(1), "population")
WEKA = Options(Fraction(1), "population", smooth_prior=True)
