"""Reading XLSX, XLS and ODS, through a process of their own."""

import io
import json
import re
import subprocess
import sys
import zipfile
from dataclasses import replace
from pathlib import Path
from typing import Any

from nbbot import limits
from nbbot.errors import InputError
from nbbot.tables.files.errors import (
    EmptyFile,
    NotATable,
    UnevenRows,
    UnknownSheet,
    UnreadableWorkbook,
)
from nbbot.tables.files.grid import Dialect, Grid, Origin, parse
from nbbot.tables.files.settings import SETTINGS_SHEET
from nbbot.tables.schema import Column, position_of

_PROGRAM = Path(__file__).with_name("sheet_process.py")
_SECONDS = 90
_MOST_UNPACKED = 20 * limits.FILE_BYTES
# Real sheets shrink about tenfold in XLSX, and up to a hundredfold in ODS.
_HIGHEST_RATIO = 250
_LEAST_MEMORY, _MOST_MEMORY = 256 * limits.MEGABYTE, 1024 * limits.MEGABYTE
_MOST_CHARACTERS = 4 * limits.FILE_BYTES
_MANIFEST = "META-INF/manifest.xml"
_WORD_OR_POWERPOINT = [name.encode("utf-16-le") for name in ("WordDocument", "PowerPoint Document")]
_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")
# In XLS, a record that says so follows the one that starts the workbook.
_ENCRYPTED_XLS = re.compile(rb"\x09\x08\x10\x00\x00\x06\x05\x00.{12}(?:\x86\0\0\0)?\x2f\0", re.S)


def read_sheet(content: bytes, sheet: str | None) -> Grid:
    unpacked = _unpacked_size(content) if content.startswith(b"PK") else 4 * len(content)
    text, facts = _run(content, sheet, min(_LEAST_MEMORY + 4 * unpacked, _MOST_MEMORY))
    if "sheet" not in facts:
        if sheet is None or sheet in facts["sheets"] or not facts["sheets"]:
            raise EmptyFile
        if (position := position_of(sheet, facts["sheets"])) is None:
            raise UnknownSheet(sheet, facts["sheets"])
        return read_sheet(content, facts["sheets"][position])
    try:
        grid = parse(text, Dialect(), facts["width"])
    except UnevenRows as error:
        raise UnreadableWorkbook("oversized") from error
    return replace(
        grid,
        origin=Origin("workbook", "", facts["sheet"], facts["sheets"], facts["settings"]),
        declared=dict.fromkeys(facts["fractional"], Column("").with_decimal(".")),
    )


def _unpacked_size(content: bytes) -> int:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            sizes = {entry.filename.lower(): entry.file_size for entry in archive.infolist()}
            manifest = b""
            if _MANIFEST in archive.namelist():
                with archive.open(_MANIFEST) as entry:
                    manifest = entry.read(100_000)
    except Exception as error:  # A damaged archive fails in a dozen ways.
        raise UnreadableWorkbook("damaged") from error
    if b"encryption-data" in manifest:
        raise UnreadableWorkbook("password")
    is_open_document = "content.xml" in sizes
    if is_open_document and b"opendocument.text" in content[:200]:
        raise NotATable("document")
    if not is_open_document and not any(name.startswith(("xl/", "xl\\")) for name in sizes):
        raise NotATable("document" if "[content_types].xml" in sizes else "archive")
    size = sum(sizes.values())
    if size > min(_MOST_UNPACKED, limits.FILE_BYTES + _HIGHEST_RATIO * len(content)):
        raise UnreadableWorkbook("oversized")
    return size


def _run(content: bytes, sheet: str | None, memory: int) -> tuple[bytes, dict[str, Any]]:
    request = {
        "sheet": sheet,
        "settings_sheet": SETTINGS_SHEET,
        "memory": memory,
        "characters": _MOST_CHARACTERS,
    }
    try:
        done = subprocess.run(
            [sys.executable, "-P", str(_PROGRAM)],
            input=json.dumps(request).encode() + b"\n" + content,
            capture_output=True,
            timeout=_SECONDS,
        )
    except subprocess.TimeoutExpired as error:
        raise UnreadableWorkbook("oversized") from error
    if done.returncode == 1:
        raise RuntimeError(f"the workbook reader did not start: {done.stderr[-300:]!r}")
    if done.returncode:
        raise UnreadableWorkbook("oversized")
    text, _, last_line = done.stdout.rpartition(b"\n")
    facts = json.loads(last_line)
    if facts.get("error") == "damaged":
        raise _why_unreadable(content)
    if "error" in facts:
        raise UnreadableWorkbook(facts["error"])
    return text, facts


def _why_unreadable(content: bytes) -> InputError:
    """The library tries each format in turn, and does not say why one failed."""
    if _ENCRYPTED in content or _ENCRYPTED_XLS.search(content):
        return UnreadableWorkbook("password")
    if any(name in content for name in _WORD_OR_POWERPOINT):
        return NotATable("document")
    return UnreadableWorkbook("damaged")
