"""Homework as the student sees it, in the private chat."""

from collections.abc import Sequence
from zoneinfo import ZoneInfo

from nbbot.chat.markup import bold, folded
from nbbot.chat.replies import Button, Reply
from nbbot.classroom.homework import Answer, Attempt, Homework
from nbbot.classroom.judging import Outcome, Verdict
from nbbot.views import exercises, mistakes, solutions
from nbbot.views.homework_setting import when
from nbbot.views.layout import clip, lines, paragraphs

GONE = Reply("Bu ödevi bulamadım; silinmiş olabilir. Açık ödevlerin: /odev")
NOT_ENROLLED = Reply(
    "Bu ödev yalnızca sınıfa katılanlara açık. Gruptaki ödev mesajında önce “Sınıfa katıl”, "
    "sonra yine “Ödevi aç” düğmesine dokun."
)
NONE_SET = Reply(
    lines(
        "Katıldığın sınıflarda ödev yok. Kendi başına çalışmak için: /alistirma",
        "Öğretmensen /odev komutunu sınıf grubunda yaz.",
    )
)
SET_IN_THE_GROUP = Reply("Ödev sınıf grubunda verilir; bu komutu orada yaz. Kendi ödevlerin: /odev")
PAUSED = Reply("Ara verdik; yanıtların kayıtlı. Sürdürmek için: /odev")
_CARRIED = "Kendi önceki sayılarıyla tutarlı"
_PRACTISE = Button("Alıştırma yap", "/alistirma yeni")
_PAUSE = [[Button("Ara ver", "/odevara")]]


def opening(homework: Homework, attempt: Attempt, zone: ZoneInfo) -> str:
    heading = f"{bold(homework.title)} · son teslim: {when(homework.deadline, zone)}"
    if attempt.answers:
        return lines(heading, "Kaldığın yerden sürdürüyoruz.")
    return lines(
        heading,
        f"Bu tablo sana özel. {homework.maximum} adım var; her biri 1 puan. "
        "Her adımda tek hakkın var. "
        "Bir adımı yanlış yapıp kendi sayınla doğru sürdürürsen yalnızca o puanı yitirirsin.",
    )


def going_on(homework: Homework, attempt: Attempt, before: str) -> Reply:
    """The step in hand, or the result."""
    if attempt.step is None:
        return Reply(paragraphs(before, _result(homework, attempt)), [[_PRACTISE]])
    typed = (clip(answer.typed) for answer in attempt.answers)
    found = dict(zip(attempt.exercise.steps, typed, strict=False))
    position = len(attempt.answers)
    text = exercises.step_text(attempt.exercise, position, found, homework.title, "Senin tablon")
    return asking(paragraphs(before, text))


def asking(text: str) -> Reply:
    return Reply(text, _PAUSE, asks=True)


def sent_too_early(typed: str) -> str:
    return f"“{clip(typed, 24)}” mesajını bu adımı görmeden göndermişsin; saymadım. Hakkın duruyor."


def too_late(homework: Homework, attempt: Attempt | None, zone: ZoneInfo, *, typed: bool) -> Reply:
    return Reply(
        lines(
            f"{bold(homework.title)} kapandı ({when(homework.deadline, zone)}).",
            "Bu yanıt süre dolduktan sonra gönderildiği için sayılmadı." if typed else None,
            f"Puanın: {attempt.mark}/{homework.maximum}" if attempt else None,
            "Öğretmenin süreyi uzatırsa /odev ile sürdürebilirsin.",
        )
    )


def recorded(attempt: Attempt, typed: str, verdict: Verdict, sent_at: float, now: float) -> Answer:
    working, step = attempt.exercise.case.problem.working, verdict.step
    causes = mistakes.named(verdict.slips, 4) if verdict.outcome is Outcome.WRONG else ""
    return Answer(
        question=solutions.symbol(working, step),
        typed=typed,
        right=solutions.in_full(working, step),
        credit=int(verdict.outcome.earns_credit),
        mistake=_CARRIED if verdict.outcome is Outcome.CARRIED else causes,
        sent_at=sent_at,
        marked_at=now,
    )


def feedback(verdict: Verdict) -> str:
    """Never the right number: the later steps are still to come."""
    if verdict.outcome is Outcome.CARRIED:
        return f"✓ {bold('Kendi sayılarınla tutarlı.')} Bu adımın puanını aldın."
    if verdict.outcome.earns_credit:
        return f"✓ {bold('Doğru!')}"
    cause = f" {mistakes.named(verdict.slips)} olabilir." if verdict.slips else ""
    return f"✗ {bold('Olmadı.')}{cause}"


def choose(entries: Sequence[tuple[str, Homework, Attempt | None, str]], zone: ZoneInfo) -> Reply:
    """Each entry is a group's title, a homework, the student's attempt and the command line."""
    listed = (
        lines(
            bold(" · ".join(filter(None, [homework.title, clip(group)]))),
            f"Son teslim: {when(homework.deadline, zone)}",
            _progress(homework, attempt),
        )
        for group, homework, attempt, _ in entries
    )
    buttons = [
        [Button(clip(f"{homework.title} · {group}".strip(" ·")), command)]
        for group, homework, _, command in entries
    ]
    return Reply(paragraphs(*listed), buttons)


def _progress(homework: Homework, attempt: Attempt | None) -> str:
    if attempt is None:
        return "Başlamadın."
    if attempt.step is None:
        return f"Bitirdin. Puanın: {attempt.mark}/{homework.maximum}"
    return f"Yanıtladığın adımlar: {len(attempt.answers)}/{homework.maximum}"


def _result(homework: Homework, attempt: Attempt) -> str:
    def line(answer: Answer) -> str:
        said = f"{'✓' if answer.credit else '✗'} {answer.question}: {clip(answer.typed, 24)}"
        return said if answer.credit and not answer.mistake else f"{said} (doğrusu {answer.right})"

    return lines(
        bold(f"{homework.title} bitti. Puanın: {attempt.mark}/{homework.maximum}"),
        "Yanıtların öğretmeninin not listesinde.",
        folded(lines(*map(line, attempt.answers))),
    )
