"""The marks that some teachers gave a class."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from nbbot.classroom import homework
from nbbot.classroom.homework import Attempt, Homework
from nbbot.classroom.quiz import Answer, Finished, Quiz
from nbbot.classroom.quiz_results import Results, all_results, erase_answers
from nbbot.classroom.roster import Student, Teacher
from storage.document import Document


@dataclass(frozen=True)
class Gradebook:
    students: Sequence[Student]
    quizzes: Sequence[Results]
    homework: Sequence[tuple[Homework, Mapping[int, Attempt]]]

    @classmethod
    def of(cls, document: Document, teachers: Collection[int]) -> "Gradebook":
        quizzes = [r for r in all_results(document) if r.sitting.teacher in teachers]
        assigned = [
            (each, homework.attempts_at(document, each))
            for each in document.all(Homework)
            if each.teacher in teachers
        ]
        answered = {user for results in quizzes for user in results.points}
        students = [s for s in document.all(Student) if s.enrolled or s.id in answered]
        return cls(students, quizzes, assigned)


def contents(document: Document) -> list[str]:
    """The keys of every past quiz and every homework."""
    return [*document.keys(Finished), *document.keys(Homework)]


def erase_student(document: Document, user_id: int) -> None:
    erase_answers(document, user_id)
    homework.erase_student(document, user_id)
    document.delete(Student, str(user_id))


def erase_class(document: Document) -> None:
    homework.erase_all(document)
    document.clear(Student, Answer, Quiz, Finished, Teacher)
