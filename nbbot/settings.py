"""Settings, from the environment or a `.env` file."""

from pathlib import Path
from typing import Annotated
from zoneinfo import ZoneInfo

from platformdirs import user_data_path
from pydantic import Field, SecretStr, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="NBBOT_",
        env_file=".env",
        env_file_encoding="utf-8-sig",
        env_ignore_empty=True,
        extra="ignore",
        str_strip_whitespace=True,
    )

    token: SecretStr | None = None
    state_dir: Path = Field(default_factory=lambda: user_data_path("nbbot", appauthor=False))
    api_url: str = Field("https://api.telegram.org", pattern="^https?://.")
    flood_control: bool = True
    allowed_users: Annotated[frozenset[int], NoDecode] = frozenset()
    timezone: ZoneInfo = ZoneInfo("Europe/Istanbul")

    @field_validator("allowed_users", mode="before")
    @classmethod
    def _listed(cls, value: object) -> object:
        return value.strip("[]").replace(",", " ").split() if isinstance(value, str) else value

    @field_validator("state_dir")
    @classmethod
    def _expanded(cls, path: Path) -> Path:
        return path.expanduser()
