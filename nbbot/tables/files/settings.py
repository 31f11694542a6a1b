"""The choices that an export carries along, so that it uploads again to the same model."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from nbbot.tables.schema import Schema

SETTINGS_SHEET = "nbbot-ayarlar"


@dataclass(frozen=True)
class Settings:
    schema: Schema
    options: Mapping[str, Any]
    """The classifier's options as JSON; tables know nothing of what they mean."""

    def to_text(self) -> str:
        return json.dumps(adapter(Settings).dump_python(self, mode="json", exclude_defaults=True))

    @classmethod
    def from_text(cls, text: str) -> "Settings | None":
        """None if there are none, or if someone has edited them out of shape."""
        if not text:
            return None
        try:
            settings: Settings = adapter(Settings).validate_json(text)
        except ValueError:
            return None
        return settings if 0 <= settings.schema.target < len(settings.schema.columns) else None

    def applied_to(self, found: Schema) -> Schema:
        """The saved choices for the columns that are still there, wherever they now stand."""
        saved = {column.name: column for column in self.schema.columns}
        columns = tuple(saved.get(column.name, column) for column in found.columns)
        if (name := self.schema.class_column.name) not in found.names:
            return replace(found, columns=columns)
        return replace(self.schema, columns=columns, target=found.names.index(name))


@cache
def adapter(kind: type) -> Any:
    """Turns a dataclass, whatever its fields, into JSON and back."""
    from pydantic import TypeAdapter

    return TypeAdapter(kind)
