"""Who is in a class, and who may see whose marks. These records are the group's."""

from collections import Counter
from collections.abc import Iterable
from typing import ClassVar

from nbbot import turkish
from nbbot.chat.events import Person
from storage.document import Document, Record


class Group(Record):
    table: ClassVar[str] = "group"

    chat_id: int
    """The present one: it changes when the group becomes a supergroup."""
    title: str = ""


class Student(Record):
    """Anyone who answered or enrolled. The key is their user id."""

    table: ClassVar[str] = "students"

    telegram_name: str
    username: str = ""
    enrolled: bool = False
    """Whether they tapped the button in the group, which homework and numbers require."""
    number: str = ""
    given_name: str = ""

    @property
    def id(self) -> int:
        return int(self.key)

    @property
    def name(self) -> str:
        """For the teacher. What a student gave in private is never shown in the group."""
        return self.given_name or self.telegram_name


class Teacher(Record):
    """An admin who set a quiz or homework, and so owns its marks. The key is their user id."""

    table: ClassVar[str] = "teachers"

    co_teachers: tuple[int, ...] = ()


def seen(document: Document, person: Person) -> Student:
    """The person's record, created or with their Telegram name brought up to date."""
    known = document.get(Student, str(person.id))
    student = known or Student(key=str(person.id), telegram_name="").changed(
        telegram_name=person.name, username=person.username or ""
    )
    if student != known:
        document.put(student)
    return student


def public_names(document: Document) -> dict[int, str]:
    return {student.id: student.telegram_name for student in document.all(Student)}


def is_enrolled(document: Document, user_id: int) -> bool:
    student = document.get(Student, str(user_id))
    return student is not None and student.enrolled


def teachers_open_to(document: Document, user_id: int) -> set[int]:
    """The teachers whose marks this user may see: themselves, and those who named them."""
    return {
        int(teacher.key)
        for teacher in document.all(Teacher)
        if user_id in (int(teacher.key), *teacher.co_teachers)
    }


def sharing_a_number(students: Iterable[Student]) -> set[int]:
    """The ids of the students whose number somebody else gave too."""
    numbers = {s.id: turkish.fold(s.number).lstrip("0") for s in students if s.number}
    uses = Counter(numbers.values())
    return {student for student, number in numbers.items() if uses[number] > 1}
