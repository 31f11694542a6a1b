"""The gradebook as a workbook."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple
from zoneinfo import ZoneInfo

from nbbot import turkish
from nbbot.chat.replies import File, Reply
from nbbot.classroom.gradebook import Gradebook
from nbbot.classroom.quiz_results import Results
from nbbot.classroom.roster import Student, sharing_a_number
from nbbot.tables.files.workbook import Sheet, Value, write_workbook
from nbbot.views.layout import clip, lines, listing
from nbbot.views.marks import GRADEBOOK
from nbbot.views.questions import TOPIC_NAMES
from nbbot.views.small_tables import instance

_WHO = ["Ad", "Numara", "Kimlik"]
_ANSWERS = [*_WHO, "Yarışma", "Soru no", "Konu", "Yanıtı", "Doğrusu", "Puan", "Hata"]
_MISTAKES = ["Yarışma", "Soru no", "Konu", "Soru", "Yanıtlayan", "Doğru bilen"]
_MISTAKES += ["Yanlış seçenek", "Hata", "Seçen"]
_TYPED = [*_WHO, "Ödev", "Adım", "Yazdığı", "Doğrusu", "Puan", "Hata", "Zaman"]

Quizzes = Sequence[tuple[str, Results]]


class _Marks(NamedTuple):
    heading: str
    most: int
    by_student: Mapping[int, int]


def gradebook(title: str, book: Gradebook, zone: ZoneInfo) -> Reply:
    students = sorted(book.students, key=lambda student: turkish.alphabetical(student.name))
    quizzes = [
        (f"Yarışma {number} ({datetime.fromtimestamp(r.sitting.started_at, zone):%d.%m.%Y})", r)
        for number, r in enumerate(book.quizzes, 1)
    ]
    columns = [_Marks(label, len(results.counted), results.points) for label, results in quizzes]
    columns += [
        _Marks(each.title, each.maximum, {user: found.mark for user, found in attempts.items()})
        for each, attempts in book.homework
    ]
    shared = sharing_a_number(students)
    sheets = [
        _totals(students, columns, shared),
        Sheet("Yanıtlar", _ANSWERS, _answers(students, quizzes)),
        Sheet("Hatalar", _MISTAKES, _mistakes(quizzes)),
    ]
    if book.homework:
        sheets += [
            Sheet("Ödev yanıtları", _TYPED, _typed_answers(students, book, zone)),
            Sheet("Ödev tabloları", [*_WHO, "Ödev", "Sorulan", "Tablo"], _given(students, book)),
        ]
    numbers = sorted({student.number for student in students if student.id in shared})
    text = lines(
        f"{GRADEBOOK}: {clip(title)}",
        f"{len(students)} öğrenci, {len(quizzes)} yarışma, {len(book.homework)} ödev",
        f"Birden çok kişinin yazdığı numara: {listing(numbers)}" if numbers else None,
    )
    return Reply(text, file=File("notlar.xlsx", write_workbook(sheets)))


def _who(student: Student) -> tuple[str, str, str]:
    return student.name, student.number, str(student.id)


def _totals(students: Sequence[Student], columns: Sequence[_Marks], shared: set[int]) -> Sheet:
    most = sum(column.most for column in columns)
    header = ["Ad", "Numara", "Toplam", "En çok", "Yüzde"]
    header += [f"{column.heading}, {column.most} üzerinden" for column in columns]
    rows: list[list[Value]] = []
    for student in students:
        marks = [column.by_student.get(student.id) for column in columns]
        total = sum(filter(None, marks))
        rows.append(
            [
                *(student.name, student.number, total, most),
                round(100 * total / most, 1) if most else None,
                *marks,
                *(student.telegram_name, student.username, str(student.id)),
                "Aynı numarayı başkası da yazmış" if student.id in shared else None,
            ]
        )
    return Sheet("Notlar", [*header, "Telegram adı", "Kullanıcı adı", "Kimlik", "Uyarı"], rows)


def _answers(students: Sequence[Student], quizzes: Quizzes) -> Iterator[list[Value]]:
    for label, results in quizzes:
        for outcome in results.outcomes:
            question = outcome.question
            for student in students:
                if (option := outcome.choices.get(student.id)) is not None:
                    yield [
                        *_who(student),
                        *(label, outcome.number, TOPIC_NAMES[question.topic]),
                        *(question.options[option], question.options[question.key]),
                        "iptal" if outcome.voided else int(option == question.key),
                        question.mistakes[option],
                    ]


def _mistakes(quizzes: Quizzes) -> Iterator[list[Value]]:
    for label, results in quizzes:
        for outcome in results.counted:
            question = outcome.question
            about: list[Value] = [label, outcome.number, TOPIC_NAMES[question.topic], question.text]
            about += [len(outcome.choices), len(outcome.right)]
            for option, people in outcome.wrong_options:
                yield [*about, question.options[option], question.mistakes[option], people]
            if not outcome.wrong_options:
                yield [*about, None, None, 0]


def _typed_answers(
    students: Sequence[Student], book: Gradebook, zone: ZoneInfo
) -> Iterator[list[Value]]:
    for each, attempts in book.homework:
        for student in students:
            for answer in attempts[student.id].answers if student.id in attempts else ():
                yield [
                    *_who(student),
                    *(each.title, answer.question, answer.typed, answer.right),
                    *(answer.credit, answer.mistake),
                    f"{datetime.fromtimestamp(answer.sent_at, zone):%d.%m.%Y %H:%M}",
                ]


def _given(students: Sequence[Student], book: Gradebook) -> Iterator[list[Value]]:
    """Each student's own table, for appeals."""
    for each, attempts in book.homework:
        for student in (student for student in students if student.id in attempts):
            case = attempts[student.id].exercise.case
            table = " / ".join("; ".join(row) for row in (case.table.header, *case.table.rows))
            yield [*_who(student), each.title, instance(case), table]
