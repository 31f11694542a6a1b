"""A dataset's options on their way into an exported file, and back."""

import re
from collections.abc import Mapping
from typing import Any

from nbbot.bayes.options import BOOK, Options
from nbbot.tables.files import Reading
from nbbot.tables.files.settings import Settings, adapter
from nbbot.tables.schema import Schema


def settings_of(schema: Schema, options: Options) -> Settings:
    return Settings(schema, adapter(Options).dump_python(options, mode="json"))


def options_of(reading: Reading) -> Options:
    """Those that the file carries. If it has none that can be used, the book's."""
    try:
        return _checked(reading.options) if reading.options else BOOK
    except (ValueError, ArithmeticError, TypeError):
        return BOOK


def _checked(saved: Mapping[str, Any]) -> Options:
    # A file can be edited, and a fraction such as 1e999999999 would take for ever to build.
    if re.search("[0-9.][eE][-+]?[0-9_]{3}", str(saved)):
        raise ValueError
    options: Options = adapter(Options).validate_python(saved)
    BOOK.with_smoothing(options.smoothing)
    return options
