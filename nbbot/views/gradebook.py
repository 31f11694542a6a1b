"""The gradebook as a workbook, and the messages about who may see or erase it."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from zoneinfo import ZoneInfo

from nbbot import turkish
from nbbot.chat.events import Person
from nbbot.chat.markup import code
from nbbot.chat.replies import Button, File, Reply, in_rows
from nbbot.classroom.quiz_results import Results
from nbbot.classroom.roster import Student, sharing_a_number
from nbbot.tables.files.workbook import Sheet, write_workbook
from nbbot.views.layout import clip, lines, listing
from nbbot.views.questions import TOPIC_NAMES

WHAT = "Not listesi"

Cell = str | int | float | None

_ALPHABET = {letter: place for place, letter in enumerate(" abcçdefgğhıijklmnoöpqrsştuüvwxyz")}


def gradebook(
    title: str, students: Sequence[Student], quizzes: Sequence[Results], zone: ZoneInfo
) -> Reply:
    students = sorted(
        students, key=lambda s: [_ALPHABET.get(c, ord(c)) for c in turkish.lower(s.name)]
    )
    labels = [
        f"Yarışma {number} ({datetime.fromtimestamp(results.sitting.started_at, zone):%d.%m.%Y})"
        for number, results in enumerate(quizzes, 1)
    ]
    labelled = list(zip(labels, quizzes, strict=True))
    shared = sharing_a_number(students)
    sheets = [
        _totals(students, labelled, shared),
        Sheet(
            "Yanıtlar",
            [
                "Ad",
                "Numara",
                "Kimlik",
                "Yarışma",
                "Soru no",
                "Konu",
                "Yanıtı",
                "Doğrusu",
                "Puan",
                "Hata",
            ],
            list(_answers(students, labelled)),
        ),
        Sheet(
            "Hatalar",
            [
                "Yarışma",
                "Soru no",
                "Konu",
                "Soru",
                "Yanıtlayan",
                "Doğru bilen",
                "Yanlış seçenek",
                "Hata",
                "Seçen",
            ],
            list(_mistakes(labelled)),
        ),
    ]
    numbers = sorted({student.number for student in students if student.id in shared})
    text = lines(
        f"{WHAT}: {clip(title)}",
        f"{len(students)} öğrenci, {len(quizzes)} yarışma",
        f"Birden çok kişinin yazdığı numara: {listing(numbers)}" if numbers else None,
    )
    return Reply(text, file=File("notlar.xlsx", write_workbook(sheets)))


def _totals(
    students: Sequence[Student], quizzes: Sequence[tuple[str, Results]], shared: set[int]
) -> Sheet:
    most = sum(len(results.counted) for _, results in quizzes)
    header = ["Ad", "Numara", "Toplam", "En çok", "Yüzde"]
    header += [f"{label}, {len(results.counted)} soru" for label, results in quizzes]
    rows: list[list[Cell]] = []
    for student in students:
        marks = [results.points.get(student.id) for _, results in quizzes]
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


def _answers(
    students: Sequence[Student], quizzes: Sequence[tuple[str, Results]]
) -> Iterator[list[Cell]]:
    for label, results in quizzes:
        for outcome in results.outcomes:
            question = outcome.question
            for student in students:
                if (option := outcome.choices.get(student.id)) is not None:
                    yield [
                        *(student.name, student.number, str(student.id)),
                        *(label, outcome.number, TOPIC_NAMES[question.topic]),
                        *(question.options[option], question.options[question.key]),
                        "iptal" if outcome.voided else int(option == question.key),
                        question.mistakes[option],
                    ]


def _mistakes(quizzes: Sequence[tuple[str, Results]]) -> Iterator[list[Cell]]:
    for label, results in quizzes:
        for outcome in results.counted:
            question = outcome.question
            about: list[Cell] = [label, outcome.number, TOPIC_NAMES[question.topic], question.text]
            about += [len(outcome.choices), len(outcome.right)]
            for option, people in outcome.wrong_options:
                yield [*about, question.options[option], question.mistakes[option], people]
            if not outcome.wrong_options:
                yield [*about, None, None, 0]


def choose_group(groups: Sequence[tuple[str, str]]) -> Reply:
    buttons = [
        [Button(clip(title) or "Adsız grup", f"/notlar {token}")] for title, token in groups[-50:]
    ]
    return Reply("Hangi sınıfın notları?", buttons)


def co_teachers(admins: Sequence[Person], named: Sequence[int]) -> Reply:
    if not admins:
        return Reply("Grupta başka yönetici yok. Ortak öğretmeni önce yönetici yap.")
    buttons = [
        Button(
            "✓ " * (admin.id in named) + clip(admin.name, 24),
            f"/ortak {'çıkar ' * (admin.id in named)}{admin.id}",
        )
        for admin in admins
    ]
    names = listing([admin.name for admin in admins if admin.id in named]) or "yok"
    text = lines(
        f"Notlarını görebilen ortak öğretmenler: {names}", "Eklemek ya da çıkarmak için dokun."
    )
    return Reply(text, in_rows(buttons))


def what_to_erase(state: str) -> Reply:
    text = lines(
        "Bir öğrenciyi silmek için onun mesajını yanıtlayarak ya da adını, numarasını vererek yaz:",
        code("/notsil 20261234"),
        "Bütün notları ve öğrenci kayıtlarını silmek için düğmeye dokun. Bu geri alınamaz.",
    )
    return Reply(text, [[Button("Evet, bütün notları sil", f"/notsil hepsi {state}")]])


def confirm_erasing(students: Sequence[Student]) -> Reply:
    if not students:
        return Reply(
            "Böyle bir öğrenci bulamadım. Not listesindeki adını, numarasını ya da kimliğini yaz."
        )
    buttons = [
        [Button(f"Evet, sil: {clip(s.telegram_name, 30)}", f"/notsil {s.id}")]
        for s in students[:10]
    ]
    return Reply("Öğrencinin yanıtları, notları ve numarası kalıcı olarak silinecek.", buttons)


def erased(name: str) -> Reply:
    return Reply(f"Kayıtları kalıcı olarak silindi: {clip(name)}")


ALL_ERASED = Reply("Bu grubun bütün notları ve öğrenci kayıtları kalıcı olarak silindi.")
NOT_YOURS = Reply(
    "Sana gösterebileceğim not yok. Notları yalnızca yarışmayı ya da ödevi başlatan yönetici "
    "ve onun /ortak ile seçtikleri alabilir."
)
OTHERS_MARKS = Reply(
    "Bu grupta başka bir öğretmenin de notları var. Önce seni /ortak ile seçmesi gerekiyor."
)
NOT_A_TEACHER = Reply("Henüz senin notun yok. Önce bir yarışma ya da ödev başlat.")
OTHER_COMMANDS = Reply(
    "Not listesi için yalnızca /notlar yaz. Ortak öğretmen için /ortak, silmek için /notsil."
)
