"""Homework and each student's attempt at it. These records are the group's.

Attempts at closed homework move to a file that its record names. One that is worked on again,
after an extension, comes back as a record and takes the place of its copy in the file.
"""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import ClassVar, Self

from pydantic import BaseModel, TypeAdapter

from nbbot.classroom.exercises import Exercise
from nbbot.classroom.problem import Step
from nbbot.classroom.styles import Style
from storage.document import Document, Record

# Telegram's dates are whole seconds, and delivery varies a little.
_JITTER_SECONDS = 2
_TOO_SOON_TO_HAVE_READ_SECONDS = 0.25


class Homework(Record):
    table: ClassVar[str] = "homework"

    number: int
    title: str
    teacher: int
    deadline: float
    """An answer counts if it was sent before this. Closing early moves it."""
    style: Style
    laplace: bool = False
    maximum: int
    """A point for each step."""
    tapped: str = ""
    """The message whose button set it, so that a second tap sets no second one."""
    archive: str = ""

    def blobs(self) -> Iterable[str]:
        return [self.archive] if self.archive else []

    def is_open(self, moment: float) -> bool:
        return moment < self.deadline


class Answer(BaseModel, frozen=True):
    """In words, so that a mark and its reasons never depend on later code."""

    question: str
    typed: str
    right: str
    credit: int
    mistake: str = ""
    """The mistake's name, or why a number other than the right one earned credit."""
    sent_at: float
    marked_at: float


class Attempt(Record):
    table: ClassVar[str] = "attempts"

    homework: str
    student: int
    exercise: Exercise
    opened: tuple[float, float]
    """The date of the message that began it (0 for a tap), and when that was handled."""
    answers: tuple[Answer, ...] = ()

    @classmethod
    def begin(
        cls, homework: Homework, student: int, exercise: Exercise, opened: tuple[float, float]
    ) -> Self:
        key = _attempt_key(homework, student)
        return cls(
            key=key, homework=homework.key, student=student, exercise=exercise, opened=opened
        )

    @property
    def step(self) -> Step | None:
        """The step to answer next; None once all are answered."""
        return next(iter(self.exercise.steps[len(self.answers) :]), None)

    @property
    def mark(self) -> int:
        return sum(answer.credit for answer in self.answers)

    def with_answer(self, answer: Answer) -> Self:
        return self.changed(answers=(*self.answers, answer))

    def was_unseen(self, sent_at: float, now: float) -> bool:
        """Whether a message was sent before the step in hand was posted.

        `sent_at` is by Telegram's clock. Ours is ahead of it by no more than the least lag so far.
        """
        times = [self.opened, *((answer.sent_at, answer.marked_at) for answer in self.answers)]
        lags, posted = [handled - sent for sent, handled in times], times[-1][1]
        earlier_by, on_its_heels = posted - sent_at, now - posted < _TOO_SOON_TO_HAVE_READ_SECONDS
        if earlier_by > min(lags) + _JITTER_SECONDS:
            # A lag that stays the same is no backlog: our clock was put forward.
            return on_its_heels or abs(now - sent_at - lags[-1]) > _JITTER_SECONDS
        # If every message so far came out of a backlog, the lags say nothing about the clocks.
        return on_its_heels and _JITTER_SECONDS < earlier_by < min(lags) - _JITTER_SECONDS


def attempts_at(document: Document, homework: Homework) -> dict[int, Attempt]:
    """By student id."""
    found = [*_archived(document, homework), *_recorded(document, homework)]
    return {attempt.student: attempt for attempt in found}


def attempt_of(document: Document, homework: Homework, student: int) -> Attempt | None:
    recorded = document.get(Attempt, _attempt_key(homework, student))
    return recorded or next(
        (a for a in _archived(document, homework) if a.student == student), None
    )


def archive_closed(document: Document, now: float) -> None:
    """Take closed homework's attempts out of the document, which every answer rewrites."""
    for homework in document.all(Homework):
        if not homework.is_open(now) and _recorded(document, homework):
            _archive(document, homework, list(attempts_at(document, homework).values()))


def erase_student(document: Document, student: int) -> None:
    for homework in document.all(Homework):
        document.delete(Attempt, _attempt_key(homework, student))
        if attempt_of(document, homework, student):
            others = [a for a in attempts_at(document, homework).values() if a.student != student]
            _archive(document, homework, others)


def erase_homework(document: Document, homework: Homework) -> None:
    for attempt in _recorded(document, homework):
        document.delete(Attempt, attempt.key)
    document.delete(Homework, homework.key)


def erase_all(document: Document) -> None:
    document.clear(Homework, Attempt)


def _attempt_key(homework: Homework, student: int) -> str:
    return f"{homework.key}:{student}"


def _recorded(document: Document, homework: Homework) -> list[Attempt]:
    return [attempt for attempt in document.all(Attempt) if attempt.homework == homework.key]


def _archived(document: Document, homework: Homework) -> Sequence[Attempt]:
    return _files().validate_json(document.read_blob(homework.archive)) if homework.archive else ()


def _archive(document: Document, homework: Homework, attempts: list[Attempt]) -> None:
    name = document.write_blob(_files().dump_json(attempts), ".json")
    for attempt in _recorded(document, homework):
        document.delete(Attempt, attempt.key)
    document.put(homework.changed(archive=name))


@cache
def _files() -> TypeAdapter[list[Attempt]]:
    return TypeAdapter(list[Attempt])
