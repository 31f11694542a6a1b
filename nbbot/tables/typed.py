"""Rows and queries as people type or paste them."""

import csv
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from nbbot.tables.errors import RepeatedColumn, UnknownColumn, WrongWidth
from nbbot.tables.numbers import read_number
from nbbot.tables.schema import Kind, Schema, position_of

_TELEGRAM_CHARACTERS = 4096
_RULE = re.compile(r"[\s|:+-]*-{3}[\s|:+-]*|\s*sep=.\s*|[\s,;|]*")
_CURLY_QUOTED = re.compile(r'(^|[,;|\t ])[“„]([^“”"]*)[”“](?= *(?:$|[,;|\t]))')
_QUOTED = re.compile(r'(?<![^,;|\t ])"(?:[^"]|"")*"(?![^,;|\t ])')
_DECIMAL_COMMA = re.compile(r"(?<=\d),(?=\d)")
_REMARK = re.compile(r"(?<=\d) +(?=\([^()\s]*\))| +(?=(?:TL|₺|%)(?: |$))")
_NAMED = re.compile(r"(?:^|[,;|\n]\s*)([^,;|\n=]+?)\s*=")


class Line(NamedTuple):
    number: int | None
    cells: list[str]
    separator: str


def split_lines(text: str, widths: Collection[int] = ()) -> list[Line]:
    """Each line's cells, cut where that gives one of the expected widths, if any way does."""
    lines = [(n, line.strip(" ")) for n, line in enumerate(text.splitlines(), 1)]
    lines = [(number, line) for number, line in lines if not _RULE.fullmatch(line)]
    if widths or not lines:
        return [_cut(number, line, widths) for number, line in lines]
    first_try = [_cut(number, line, ()) for number, line in lines]
    # A separator that ends every line is only a habit.
    if all(len(line.cells) > 2 and not line.cells[-1] for line in first_try):
        first_try = [line._replace(cells=line.cells[:-1]) for line in first_try]
    seen = Counter(len(line.cells) for line in first_try)
    # A value may hold another separator, so the width that most lines can have wins.
    possible = Counter(w for _, line in lines for w in {len(cells) for cells, _ in _readings(line)})
    usual = max(seen, key=lambda width: (width > 1, possible[width], seen[width]))
    if len(seen) > 1 and all(_is_labelled_sentence(line) for _, line in lines):
        return [_cut_off_label(number, line, at_end=True) for number, line in lines]
    return [_cut(number, line, [usual]) for number, line in lines]


def split_rows(text: str, schema: Schema) -> list[Line]:
    """The lines of `text` as rows for an existing table."""
    with_class = [layout for layout in schema.layouts() if schema.target in layout]
    if not _is_one_text(schema):
        return split_lines(text, [len(layout) for layout in with_class])
    at_end = schema.target > schema.attributes[0]
    lines = enumerate(text.splitlines(), 1)
    return [_cut_off_label(n, line, at_end=at_end) for n, line in lines if line.strip()]


def spread(line: Line, schema: Schema) -> list[str]:
    """A cell for every column; those that are set aside need not be typed."""
    with_class = [layout for layout in schema.layouts() if schema.target in layout]
    for layout in with_class:
        if len(layout) == len(line.cells):
            cells = dict(zip(layout, line.cells, strict=True))
            return [cells.get(position, "") for position in range(len(schema.columns))]
    raise WrongWidth(line.cells, [schema.names[i] for i in with_class[0]], line.number)


def parse_query(text: str, schema: Schema) -> list[str]:
    """A value for each attribute, from `yüksek,orta,kadın` or `yaş=orta, cinsiyet=kadın`."""
    attributes, text = schema.attributes, text.strip()
    if _is_one_text(schema):
        return [text]
    cells = _by_name(text, schema) if "=" in text else None
    if cells is None:
        cells = _by_order(text, schema)
    return [cells.get(position, "") for position in attributes]


def join_cells(cells: Sequence[str]) -> str:
    """The line that `split_lines` reads back as these cells."""
    cells = [" ".join(cell.split()) or "?" for cell in cells]
    separator = ";" if any("," in cell for cell in cells) else ","
    unsafe = r'[;|]|(?<![^, ])"' if len(cells) > 1 else r"[;|]\S|,[^\s\d]|\D,\S"
    return separator.join(
        '"' + cell.replace('"', '""') + '"' if re.search(unsafe, cell) else cell for cell in cells
    )


def join_parts(first: str, later: Sequence[str], first_length: int) -> str:
    """Put a paste together again. Its client cut it between two rows, or in the middle of one."""
    text, previous, length = first, first, first_length
    for part in later:
        lines = split_lines(previous)
        width = Counter(len(line.cells) for line in lines).most_common(1)[0][0] if lines else 0
        seam = text.rpartition("\n")[2], part.partition("\n")[0]
        if all(len(_cut(0, half, [width]).cells) == width for half in seam):
            glue = "\n"
        else:
            # A part shorter than the limit lost the space at which it was cut.
            glue = " " if length < _TELEGRAM_CHARACTERS and " " in previous[-300:] else ""
        text, previous, length = text + glue + part, part, len(part)
    return text


def _by_order(text: str, schema: Schema) -> dict[int, str]:
    # With its class a row is one longer, but so is a query with a stray decimal comma.
    def fits(layout: list[int], cells: list[str]) -> bool:
        return len(layout) == len(cells) and (
            schema.target not in layout or cells[layout.index(schema.target)] in ("", "?")
        )

    layouts = schema.layouts()
    lines = text.splitlines()
    readings = [[line.strip() for line in lines]] if len(lines) > 1 else []
    readings += [cells for cells, _ in _readings(" ".join(lines))]
    if len(schema.attributes) == 1 and (
        read_number(text) is not None or not re.search(r"[,;|]\S", text)
    ):
        readings.insert(0, _split(text, "\0"))
    for cells in readings:
        for layout in layouts:
            if fits(layout, cells):
                return dict(zip(layout, cells, strict=True))
    raise WrongWidth(readings[0], [schema.names[position] for position in schema.attributes])


def _by_name(text: str, schema: Schema) -> dict[int, str] | None:
    """None unless a column is named: `<=30` and `0<=X<200` are values."""
    marks = list(_NAMED.finditer(text))
    if len(marks) == 1 and text.count("=") > 1:
        marks = list(re.finditer(r"(?:^|\s)([^\s=<>]+)\s*=", text)) or marks
    found = [position_of(mark[1], schema.names) for mark in marks]
    misspelt = all(re.fullmatch(r"[^\W\d][\w .]*", mark[1]) for mark in marks)
    if not marks or marks[0].start() or (all(p is None for p in found) and not misspelt):
        return None
    cells: dict[int, str] = {}
    ends = [*(mark.start() for mark in marks[1:]), len(text)]
    for mark, position, end in zip(marks, found, ends, strict=True):
        if position is None:
            if len(marks) == len(schema.attributes) and all(p is None for p in found):
                return None
            raise UnknownColumn(mark[1], [schema.names[i] for i in schema.attributes])
        if position in cells:
            raise RepeatedColumn(schema.names[position])
        cells[position] = _split(text[mark.end() : end].strip(" ,;\n"), "\0")[0]
    return cells


def _is_one_text(schema: Schema) -> bool:
    return [schema.columns[position].kind for position in schema.attributes] == [Kind.TEXT]


def _is_labelled_sentence(line: str) -> bool:
    cells = _cut_off_label(0, line, at_end=True).cells
    return len(cells) == 2 and len(cells[0].split()) >= 3 and not re.search(r"[^\d\s],\S", cells[0])


def _cut_off_label(number: int, line: str, *, at_end: bool) -> Line:
    """A text and its class: only the outermost separator separates."""
    match = re.fullmatch(r"(.*)[,;|\t](.*)" if at_end else r"(.*?)[,;|\t](.*)", line.strip())
    if match is None:
        return Line(number, [line.strip()], "")
    cells = (cell.strip() for cell in match.groups())
    return Line(number, [re.sub(r'^"(.*)"$', r"\1", cell) for cell in cells], "")


def _cut(number: int, line: str, widths: Collection[int]) -> Line:
    readings = list(_readings(line))
    exact = (reading for reading in readings if len(reading[0]) in widths)
    return Line(number, *next(exact, readings[0]))


def _readings(line: str) -> Iterator[tuple[list[str], str]]:
    """The ways to cut a line, the likeliest first."""
    line = _CURLY_QUOTED.sub(r'\1"\2"', line)
    if len(line) > 1 and line[0] == line[-1] == "|":
        line = line[1:-1]
    unquoted = _QUOTED.sub("", line)
    cuts = [(_split(line, sign), sign) for sign in "\t;|" if sign in unquoted]
    bare = _DECIMAL_COMMA.sub("", unquoted)
    if "," in unquoted:
        cuts.append((_split(line, ","), ""))
    if bare != unquoted and ", " in bare and "," not in bare.replace(", ", ""):
        # In `5,92, 190, erkek` the commas with a space separate and the others are decimal.
        spaced = [cell.strip() for cell in line.split(", ")]
        if _commas_are_decimal(spaced):
            cuts.insert(len(cuts) - 1, (spaced, ""))
    if " " in line and not re.search("[,;|\t]", bare):
        words = _split(_REMARK.sub("\u00a0", " ".join(line.split())), " ")
        if bare == unquoted or _commas_are_decimal(words):
            cuts.insert(0, ([word.replace("\u00a0", " ") for word in words], " "))
    for cells, separator in [cut for cut in cuts if len(cut[0]) > 1] or [(_split(line, "\0"), "")]:
        yield cells, separator
        while len(cells) > 1 and not cells[-1]:
            cells = cells[:-1]
            yield cells, separator


def _commas_are_decimal(cells: Sequence[str]) -> bool:
    return all(read_number(cell) is not None for cell in cells if "," in cell)


def _split(line: str, separator: str) -> list[str]:
    if '"' in line and "\n" not in line:
        try:
            reader = csv.reader([line], delimiter=separator, skipinitialspace=True, strict=True)
            return [cell.strip() for cell in next(reader)]
        except csv.Error:
            pass  # The quote is part of a value, as in 5'11".
    return [cell.strip() for cell in line.split(separator)]
