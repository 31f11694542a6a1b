"""Versions of a written exam: the same tasks on different tables."""

from dataclasses import dataclass, replace
from random import Random

from nbbot.classroom.exercises import draw_exercise, exercise_on, for_exercises
from nbbot.classroom.small_tables import Case, SmallTable
from nbbot.classroom.styles import Style

_TRIES = 30


@dataclass(frozen=True)
class Version:
    plain: Case
    smoothed: Case | None
    """Another instance on the same table, whose zero count calls for Laplace."""


def draw_versions(source: SmallTable, count: int, random: Random) -> list[Version]:
    style = Style.of(for_exercises(source, random), random)
    versions = [_draw(style, random) for _ in range(count)]
    if all(version.smoothed for version in versions):
        return versions
    return [replace(version, smoothed=None) for version in versions]


def _draw(style: Style, random: Random) -> Version:
    for _ in range(_TRIES):
        case = draw_exercise(style, random).case
        if all(case.table.numeric):
            break
        if smoothed := exercise_on(case.table, random, laplace=True):
            return Version(case, smoothed.case)
    return Version(case, None)
