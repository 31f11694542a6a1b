"""Deadlines as people type them in Turkey: `cuma 17:00`, `15 Ocak`, `yarın akşam 8`, `3 gün`."""

import re
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from typing import Literal

from nbbot import turkish
from nbbot.errors import InputError

MONTHS = (
    *("Ocak", "Şubat", "Mart", "Nisan", "Mayıs", "Haziran"),
    *("Temmuz", "Ağustos", "Eylül", "Ekim", "Kasım", "Aralık"),
)
WEEKDAYS = ("Pazartesi", "Salı", "Çarşamba", "Perşembe", "Cuma", "Cumartesi", "Pazar")
FARTHEST_DAYS = 366

_END_OF_DAY = time(23, 59, 59)
# Without a year, a day that passed this recently is a slip, not a day in the next year.
_RECENT = timedelta(days=90)
_MONTHS = {turkish.fold(name)[:size]: n for n, name in enumerate(MONTHS, 1) for size in (3, 9)}
_WEEKDAYS = {turkish.fold(name): number for number, name in enumerate(WEEKDAYS)}
_NEAR_DAYS = {"bugun": 0, "bu": 0, "yarindan sonra": 2, "yarin": 1, "obur gun": 2, "haftaya": 7}
_MINUTES = {"dakika": 1, "dk": 1, "saat": 60, "gun": 24 * 60, "hafta": 7 * 24 * 60}
_COUNTS = {"bir": 1, "iki": 2, "uc": 3, "dort": 4, "bes": 5, "alti": 6, "yedi": 7, "on": 10}


def _any_of(words: dict[str, int]) -> str:
    return "|".join(sorted(words, key=len, reverse=True))


_ENDING = "(?:[yn]?[ae]|[dt][ae]|s?[iu](?:n[ae])?)?"
_FILLER = re.compile(r"['’]\w+|\b(?:kadar|dek|son teslim|teslim|son tarih|gunu|gunune|icinde)\b|,")
_SPAN = re.compile(rf"\+?(\d{{1,4}}|{_any_of(_COUNTS)}) ?({_any_of(_MINUTES)})(?: sonra(?:ya)?)?\b")
_WEEKDAY = re.compile(
    rf"\b(?:(bu|haftaya|(?:gelecek|onumuzdeki)(?: hafta)?) )?({_any_of(_WEEKDAYS)}){_ENDING}\b"
)
_NEAR_DAY = re.compile(rf"\b({_any_of(_NEAR_DAYS)}){_ENDING}\b")
_NAMED_DATE = re.compile(rf"\b(\d\d?) ?({_any_of(_MONTHS)}){_ENDING}\b(?: (\d{{4}})\b)?")
_ISO_DATE = re.compile(r"\b(\d{4})-(\d\d?)-(\d\d?)(?:\b|t)")
_FULL_DATE = re.compile(r"\b(\d\d?)[./-](\d\d?)[./-](\d{4}|\d\d)\b")
_SHORT_DATE = re.compile(r"(?<!saat )\b(\d\d?)[./](0?[1-9]|1[0-2])\b")
_CLOCK = re.compile(
    rf"(?:(sabah|ogleden sonra|oglen?|aksam|gece yarisi|gece){_ENDING} ?)?"
    r"(?:(?:saat ?)?(\d\d?)(?:[:.](\d\d)(?::\d\d)?)?)?"
)


@dataclass
class BadDeadline(InputError):
    reason: Literal["unreadable", "past", "too far"]
    moment: datetime | None = None


def read_deadline(typed: str, now: datetime, spans_from: datetime | None = None) -> datetime:
    """A moment in `now`'s time zone. A day by itself means its end."""
    text = " ".join(_FILLER.sub(" ", turkish.fold(typed[:200])).split())
    try:
        moment = _moment(text, now, spans_from or now)
    except (ValueError, OverflowError) as error:
        raise BadDeadline("unreadable") from error
    if moment <= now:
        raise BadDeadline("past", moment)
    if moment - now > timedelta(days=FARTHEST_DAYS):
        raise BadDeadline("too far", moment)
    return moment


def _moment(text: str, now: datetime, spans_from: datetime) -> datetime:
    if _SPAN.match(text):
        minutes = sum(
            (_COUNTS.get(n) or int(n)) * _MINUTES[unit] for n, unit in _SPAN.findall(text)
        )
        # Through UTC, so that a change of the clocks does not stretch the span.
        end = (spans_from.astimezone(UTC) + timedelta(minutes=minutes)).astimezone(now.tzinfo)
        clock = _SPAN.sub("", text).strip()
        return _at(end.date(), clock, now) if clock else end
    day, clock = _day(text, now.date())
    if day is None and not re.search("[a-z:.]", clock):
        raise ValueError(text)
    moment = _at(day or now.date(), clock, now)
    if moment <= now and day is None:
        return moment + timedelta(days=1)
    return moment + timedelta(weeks=1) if moment <= now and _is_bare_weekday(text) else moment


def _is_bare_weekday(text: str) -> bool:
    found = _WEEKDAY.match(text)
    return bool(found and not found[1] and _CLOCK.fullmatch(text[found.end() :].strip()))


def _day(text: str, today: date) -> tuple[date | None, str]:
    """The day that the text names, and the rest of the text."""

    def without(found: re.Match[str]) -> str:
        return " ".join(f"{text[: found.start()]} {text[found.end() :]}".split())

    if found := _ISO_DATE.search(text):
        day = date(*map(int, found.groups()))
    elif found := _FULL_DATE.search(text):
        day = date(int(found[3]) + 2000 * (len(found[3]) == 2), int(found[2]), int(found[1]))
    elif found := _NAMED_DATE.search(text):
        month, number = _MONTHS[found[2]], int(found[1])
        day = date(int(found[3]), month, number) if found[3] else _next(month, number, today)
    elif found := _SHORT_DATE.match(text):
        day = _next(int(found[2]), int(found[1]), today)
    elif found := _WEEKDAY.search(text):
        ahead = _WEEKDAYS[found[2]] - today.weekday()
        is_next_week = found[1] not in (None, "bu", "onumuzdeki")
        return today + timedelta(ahead + 7 if is_next_week else ahead % 7), without(found)
    elif found := _NEAR_DAY.search(text):
        if found[1] == "bu" and not without(found):
            raise ValueError(text)
        return today + timedelta(_NEAR_DAYS[found[1]]), without(found)
    else:
        return None, text
    rest = without(found)
    if (weekday := _WEEKDAY.search(rest)) and _WEEKDAYS[weekday[2]] != day.weekday():
        raise ValueError(text)
    return day, _WEEKDAY.sub("", rest).strip()


def _next(month: int, number: int, today: date) -> date:
    year = today.year - 1
    while (year, month, number) < (today - _RECENT).timetuple()[:3]:
        year += 1
    return date(year, month, number)


def _at(day: date, clock: str, now: datetime) -> datetime:
    if (found := _CLOCK.fullmatch(clock)) is None:
        raise ValueError(clock)
    part, hour, minute = found[1], int(found[2] or 0), int(found[3] or 0)
    if found[2] is None:
        if part in ("sabah", "ogleden sonra"):
            raise ValueError(clock)
        hour = 12 if part in ("ogle", "oglen") else 24
    elif part == "gece" and hour < 6:
        day += timedelta(1)
    elif part == "gece" and hour == 12:
        hour = 24
    elif part not in (None, "sabah") and hour < (6 if part in ("ogle", "oglen") else 12):
        hour += 12
    is_end = (hour, minute) in ((24, 0), (23, 59))
    return datetime.combine(day, _END_OF_DAY if is_end else time(hour, minute), now.tzinfo)
