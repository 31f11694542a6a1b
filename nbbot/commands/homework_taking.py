"""Doing homework in the private chat. The attempt is kept with the group's records."""

from nbbot.chat.events import Message
from nbbot.chat.replies import Replies, Reply
from nbbot.classroom.exercises import draw_exercise
from nbbot.classroom.homework import Attempt, Homework, archive_closed, attempt_of
from nbbot.classroom.judging import Outcome
from nbbot.classroom.roster import is_enrolled
from nbbot.commands import groups
from nbbot.commands.request import Awaited, Command, Place, Request, Services
from nbbot.views import exercises
from nbbot.views import homework as view
from nbbot.views.errors import Refusal
from storage.document import Document

_ANSWER = "/odevyanit"
_MOST_LISTED = 8


def address(document: Document, homework: Homework) -> str:
    """Names a homework in a link or a command line."""
    return f"{groups.group_token(document.owner)}-{homework.key}"


def find(services: Services, target: str) -> tuple[Document, Homework]:
    token, _, key = target.partition("-")
    if owner := groups.owner_from_token(token):
        document = services.store.read(owner)
        if homework := document.get(Homework, key):
            return document, homework
    raise Refusal(view.GONE)


def sent_at(request: Request) -> float:
    """When it was sent, which is earlier than now if the bot was away."""
    return _date(request) or request.services.now()


def _date(request: Request) -> float:
    """By Telegram's clock; 0 for a tap, which has none."""
    return request.event.sent_at if isinstance(request.event, Message) else 0


async def list_own(request: Request) -> Replies:
    services, student = request.services, request.chat.id
    every = [(g, h) for g in groups.enrolled_groups(services, student) for h in g.all(Homework)]
    latest = sorted(every, key=lambda pair: -pair[1].deadline)[:_MOST_LISTED]
    entries = [(g, h, attempt_of(g, h, student)) for g, h in latest]
    if not entries or request.arguments:
        return [view.SET_IN_THE_GROUP if request.arguments else view.NONE_SET]
    due = [(g, h) for g, h, a in entries if h.is_open(sent_at(request)) and (not a or a.step)]
    if len(due) == 1:
        return await _open(request, address(*due[0]))
    choices = [(groups.chat_of(g).title, h, a, f"/odevac {address(g, h)}") for g, h, a in entries]
    return [view.choose(choices, services.timezone)]


async def open_homework(request: Request) -> Replies:
    return await _open(request, request.arguments)


async def take_answer(request: Request) -> Replies:
    store, update_id = request.services.store, request.event.update_id
    target, _, typed = request.arguments.partition(" ")
    try:
        owner = find(request.services, target)[0].owner
    except Refusal:
        return _awaiting(request, target, view.GONE)
    async with store.transaction(owner, update_id) as group:
        reply = _answered(request, group, target.partition("-")[2], typed.strip())
    # A text that did not count must not count for a later step if a crash replays it.
    store.mark_handled(owner, update_id)
    return _awaiting(request, target, reply)


def pause(request: Request) -> Replies:
    own = request.shelf.document
    if (awaited := own.get(Awaited)) and awaited.command.startswith(_ANSWER):
        own.delete(Awaited)
    return [view.PAUSED]


async def _open(request: Request, target: str) -> Replies:
    services, student = request.services, request.chat.id
    snapshot, found = find(services, target)
    async with services.store.transaction(snapshot.owner) as group:
        if (homework := group.get(Homework, found.key)) is None:
            raise Refusal(view.GONE)
        if not is_enrolled(group, student):
            raise Refusal(view.NOT_ENROLLED)
        attempt = attempt_of(group, homework, student)
        if attempt is not None and attempt.step is None:
            return [view.going_on(homework, attempt, "")]
        if not homework.is_open(sent_at(request)):
            return [view.too_late(homework, attempt, services.timezone, typed=False)]
        if attempt is None:
            exercise = draw_exercise(homework.style, services.random, laplace=homework.laplace)
            opened = _date(request), services.now()
            group.put(attempt := Attempt.begin(homework, student, exercise, opened))
            archive_closed(group, sent_at(request))
    opening = view.opening(homework, attempt, services.timezone)
    return _awaiting(request, target, view.going_on(homework, attempt, opening))


def _answered(request: Request, group: Document, key: str, typed: str) -> Reply:
    services, student, moment = request.services, request.chat.id, sent_at(request)
    homework = group.get(Homework, key)
    if homework is None or (attempt := attempt_of(group, homework, student)) is None:
        return view.GONE
    exercise, step = attempt.exercise, attempt.step
    if step is None or services.store.has_handled(group.owner, request.event.update_id):
        return view.going_on(homework, attempt, "")
    written = exercise.read(step, typed)
    if not homework.is_open(moment):
        return view.too_late(homework, attempt, services.timezone, typed=bool(written))
    if attempt.was_unseen(moment, services.now()):
        return view.going_on(homework, attempt, view.sent_too_early(typed))
    if not written:
        return view.asking(exercises.not_an_answer(exercise, step))
    verdict = exercise.mark(step, written, [answer.typed for answer in attempt.answers])
    if not verdict.outcome.earns_credit and not exercise.is_possible(step, written):
        return view.asking(exercises.impossible(exercise, step))
    if verdict.outcome is Outcome.TOO_FEW_DIGITS:
        return view.asking(exercises.ONE_MORE_DIGIT)
    attempt = attempt.with_answer(view.recorded(attempt, typed, verdict, moment, services.now()))
    group.put(attempt)
    return view.going_on(homework, attempt, view.feedback(verdict))


def _awaiting(request: Request, target: str, reply: Reply) -> Replies:
    """The student's plain text goes to this homework for as long as it asks for an answer."""
    own, awaited = request.shelf.document, Awaited(command=f"{_ANSWER} {target}")
    if reply.asks and own.get(Awaited) != awaited:
        own.put(awaited)
    elif not reply.asks and own.get(Awaited) == awaited:
        own.delete(Awaited)
    return [reply]


COMMANDS = (
    Command("odevac", open_homework, changes=True, place=Place.PRIVATE, link="odev"),
    Command("odevyanit", take_answer, changes=True, place=Place.PRIVATE),
    Command("odevara", pause, changes=True, place=Place.PRIVATE),
)
