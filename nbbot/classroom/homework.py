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

# Between sending a message and its handling, a longer wait means that the bot was away.
_USUAL_DELAY_SECONDS = 10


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
    answers: tuple[Answer, ...] = ()

    @classmethod
    def begin(cls, homework: Homework, student: int, exercise: Exercise) -> Self:
        key = _attempt_key(homework, student)
        return cls(key=key, homework=homework.key, student=student, exercise=exercise)

    @property
    def step(self) -> Step | None:
        """The step to answer next; None once all are answered."""
        return next(iter(self.exercise.steps[len(self.answers) :]), None)

    @property
    def mark(self) -> int:
        return sum(answer.credit for answer in self.answers)

    def with_answer(self, answer: Answer) -> Self:
        return self.model_copy(update={"answers": (*self.answers, answer)})

    def is_resent(self, typed: str, sent_at: float) -> bool:
        """Whether it repeats the last answer and was sent while that still waited for a reply."""
        return any(
            last.typed == typed and sent_at < last.marked_at - _USUAL_DELAY_SECONDS
            for last in self.answers[-1:]
        )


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
    document.put(homework.model_copy(update={"archive": name}))


@cache
def _files() -> TypeAdapter[list[Attempt]]:
    return TypeAdapter(list[Attempt])
