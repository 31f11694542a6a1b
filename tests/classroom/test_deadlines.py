from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from nbbot.classroom.deadlines import BadDeadline, read_deadline

WEDNESDAY = datetime(2026, 12, 23, 14, 30, tzinfo=ZoneInfo("Europe/Istanbul"))


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("yarın", "2026-12-24 23:59"),
        ("YARIN 12.10", "2026-12-24 12:10"),
        ("yarın akşam 8'e kadar", "2026-12-24 20:00"),
        ("yarın sabah 9", "2026-12-24 09:00"),
        ("yarına kadar", "2026-12-24 23:59"),
        ("öbür gün saat 17", "2026-12-25 17:00"),
        ("bugün 18:00", "2026-12-23 18:00"),
        ("bu akşam 9", "2026-12-23 21:00"),
        ("bu gece", "2026-12-23 23:59"),
        ("17.00", "2026-12-23 17:00"),
        ("09:00", "2026-12-24 09:00"),
        ("cuma 17:00", "2026-12-25 17:00"),
        ("Cumaya kadar", "2026-12-25 23:59"),
        ("cuma günü saat 17.30'da", "2026-12-25 17:30"),
        ("cuma gece yarısı", "2026-12-25 23:59"),
        ("cuma 24:00", "2026-12-25 23:59"),
        ("cumartesi öğlen", "2026-12-26 12:00"),
        ("pazartesi", "2026-12-28 23:59"),
        ("pazar akşamı 7", "2026-12-27 19:00"),
        ("çarşamba 10:00", "2026-12-30 10:00"),
        ("haftaya", "2026-12-30 23:59"),
        ("haftaya cuma", "2027-01-01 23:59"),
        ("gelecek hafta salı", "2026-12-29 23:59"),
        ("15 Ocak", "2027-01-15 23:59"),
        ("15 ocak 2027 Cuma 17:00", "2027-01-15 17:00"),
        ("3 şub, 10.00", "2027-02-03 10:00"),
        ("28 Aralık'a kadar", "2026-12-28 23:59"),
        ("02.01", "2027-01-02 23:59"),
        ("2/1 12.10", "2027-01-02 12:10"),
        ("02.01.2027 23.59", "2027-01-02 23:59"),
        ("2/1/27 9:05", "2027-01-02 09:05"),
        ("2027-01-02 17:00", "2027-01-02 17:00"),
        ("2027-01-02T17:00", "2027-01-02 17:00"),
        ("3 gün", "2026-12-26 14:30"),
        ("iki hafta sonra", "2027-01-06 14:30"),
        ("1 saat 30 dk", "2026-12-23 16:00"),
        ("3 gün sonra 17:00", "2026-12-26 17:00"),
    ],
)
def test_reads_a_deadline(typed, expected):
    assert f"{read_deadline(typed, WEDNESDAY):%Y-%m-%d %H:%M}" == expected


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        *((text, "unreadable") for text in ("", "5", "31 Şubat", "15 Okac", "yarın 25:00")),
        *((text, "unreadable") for text in ("15 Ocak pazartesi", "01/15/2027", "yarın falan")),
        *((text, "past") for text in ("bugün 10:00", "22 Aralık", "15.01.2026", "0 gün")),
        ("15.01.2072", "too far"),
    ],
)
def test_refuses_what_it_would_have_to_guess(typed, reason):
    with pytest.raises(BadDeadline) as raised:
        read_deadline(typed, WEDNESDAY)
    assert raised.value.reason == reason


def test_a_span_is_real_time_when_the_clocks_change():
    now = datetime(2027, 3, 28, 1, 0, tzinfo=ZoneInfo("Europe/Berlin"))
    assert read_deadline("2 saat", now).timestamp() - now.timestamp() == 7200
