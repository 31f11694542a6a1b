"""`/sinav`, and a solution as a PDF."""

import re
from functools import partial

from nbbot import turkish
from nbbot.chat.replies import Replies, Reply
from nbbot.classroom.exams import draw_versions
from nbbot.classroom.questions import draw_questions
from nbbot.classroom.small_tables import excerpt
from nbbot.commands import groups
from nbbot.commands.predicting import explain
from nbbot.commands.private import identified, send_privately
from nbbot.commands.request import Access, Command, Place, Request
from nbbot.commands.samples import query_example
from nbbot.datasets.records import Dataset
from nbbot.datasets.shelf import NoData, Shelf
from nbbot.views import exams, moodle, printed
from nbbot.views.errors import Refusal
from nbbot.views.small_tables import with_short_cells

_VERSIONS, _MOST_VERSIONS = 4, 8
_QUESTIONS, _MOST_QUESTIONS = 20, 60
_ORDER = re.compile(r"(?P<moodle>moodle|xml)?[ -]?(?P<count>[0-9]{1,4})?(?: grup| soru)?")


async def print_solution(request: Request) -> Replies:
    dataset = request.dataset

    def work() -> Replies:
        table = request.table() if dataset.length <= printed.MOST_ROWS_PRINTED else None
        file = printed.solution_file(dataset.name, table, explain(request), request.arguments)
        return [Reply(file=file)]

    return await request.services.workers.run(work, large=dataset.is_large)


async def set_exam(request: Request) -> Replies:
    person = identified(request, "sinav")
    is_moodle, count = _ordered(request.arguments)
    replies = await _drawn(request, request.shelf, request.dataset, is_moodle, count)
    token = groups.group_token(request.shelf.document.owner)
    link = f"sinav-{token}-{'moodle' * is_moodle}{count}"
    return await send_privately(request, person, replies, exams.WHAT, link)


async def fetch_exam(request: Request) -> Replies:
    """By the link that an admin gets when the bot cannot write to them first."""
    services = request.services
    token, _, order = request.arguments.partition("-")
    if (owner := groups.owner_from_token(token)) is None:
        raise Refusal(exams.NOT_AN_ADMIN)
    shelf = Shelf(services.store.read(owner), services.models)
    admins = await groups.admin_ids(services, groups.chat_of(shelf.document).id)
    if request.chat.id not in (admins or ()):
        raise Refusal(exams.NOT_AN_ADMIN)
    if shelf.active is None:
        raise NoData
    return await _drawn(request, shelf, shelf.active, *_ordered(order))


def _ordered(arguments: str) -> tuple[bool, int]:
    """Whether it is for Moodle, and how many questions or versions."""
    if found := _ORDER.fullmatch(turkish.fold(arguments)):
        is_moodle = bool(found["moodle"])
        usual, most = (_QUESTIONS, _MOST_QUESTIONS) if is_moodle else (_VERSIONS, _MOST_VERSIONS)
        if 1 <= (count := int(found["count"] or usual)) <= most:
            return is_moodle, count
    raise Refusal(exams.usage(_MOST_VERSIONS, _MOST_QUESTIONS))


async def _drawn(
    request: Request, shelf: Shelf, dataset: Dataset, is_moodle: bool, count: int
) -> list[Reply]:
    random = request.services.random

    def work() -> list[Reply]:
        source = excerpt(shelf.table(dataset), random)
        if is_moodle:
            return [moodle.question_bank(draw_questions(with_short_cells(source), count, random))]
        on_paper = with_short_cells(source, printed.CELL_CHARACTERS)
        return exams.exam(draw_versions(on_paper, count, random))

    return await request.services.workers.run(work, large=dataset.is_large)


COMMANDS = (
    Command(
        "sinav",
        set_exam,
        "Basılı sınav ve yanıt anahtarı ya da Moodle soruları hazırlar",
        ("/sinav", "/sinav 2", "/sinav moodle", "/sinav moodle 40"),
        access=Access.ADMINS,
    ),
    Command("sinaval", fetch_exam, place=Place.PRIVATE, link="sinav"),
    Command("pdf", print_solution, reveals=True, own_example=partial(query_example, command="pdf")),
)
