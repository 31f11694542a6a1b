"""Expected mistakes. Each carries facts; `nbbot.views` puts them into Turkish."""

from dataclasses import dataclass
from typing import Literal


class InputError(ValueError):
    """Input that cannot be used. Nothing was changed."""

    def __str__(self) -> str:
        return repr(self)


@dataclass
class PastLimit(InputError):
    what: Literal["file", "rows", "columns", "cell", "classes", "datasets", "storage"]
    limit: int
