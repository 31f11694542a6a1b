"""`/degerlendir` and the buttons under it."""

import re
from collections.abc import Callable
from dataclasses import replace

from nbbot import turkish
from nbbot.bayes.evaluation import Evaluation, evaluate, usual_folds
from nbbot.bayes.folds import BadFolds, Method
from nbbot.chat.replies import Replies, Reply
from nbbot.commands.request import Command, Request
from nbbot.commands.work import Report
from nbbot.views import charting, measures
from nbbot.views import evaluation as views
from nbbot.views.errors import Refusal


def _method(typed: str) -> Method | None:
    folded = turkish.fold(typed)
    if not folded:
        return None
    if re.fullmatch(r"birer( birer)?|loo(cv)?|birini disarida birak(ma)?|leave.one.out", folded):
        return "loo"
    if re.fullmatch(r"%?70( ?[/ :-] ?%?30)?|bol|split", folded):
        return "split"
    if count := re.fullmatch(r"([0-9]{1,7})( ?kat(li)?)?", folded):
        return int(count[1])
    raise BadFolds(typed)


async def _evaluated(request: Request, show: Callable[[Evaluation], Reply]) -> Replies:
    """The folds are seeded, so a button under an evaluation gets the same one again."""
    dataset, method = request.dataset, _method(request.arguments)

    def work(report: Report) -> Reply:
        table = request.table()
        folds = usual_folds(table) if method is None else method
        return show(evaluate(table, folds, options=dataset.options, progress=report))

    return [await request.long_work(views.EVALUATING, work, large=dataset.is_large)]


async def show_evaluation(request: Request) -> Replies:
    revision = request.dataset.revision
    return await _evaluated(request, lambda e: Reply(views.report(e), views.buttons(e, revision)))


async def show_working(request: Request) -> Replies:
    return await _evaluated(request, measures.working)


async def show_confusion(request: Request) -> Replies:
    def draw(result: Evaluation) -> Reply:
        from nbbot.views.charts.evaluation import confusion_chart

        return Reply(views.method_line(result), file=confusion_chart(result))

    return await _evaluated(request, draw)


async def show_roc(request: Request) -> Replies:
    def draw(result: Evaluation) -> Reply:
        from nbbot.views.charts.evaluation import roc_chart

        if result.roc is None:
            raise Refusal(charting.NO_ROC)
        return Reply(views.method_line(result), file=roc_chart(result, result.roc))

    return await _evaluated(request, draw)


EVALUATE = Command(
    "degerlendir",
    show_evaluation,
    "Modelin doğruluğunu çapraz doğrulamayla ölçer",
    ("/degerlendir", "/degerlendir 5", "/degerlendir birer", "/degerlendir 70/30"),
    reveals=True,
)
COMMANDS = (
    EVALUATE,
    replace(EVALUATE, name="nasil", run=show_working, summary=""),
    replace(EVALUATE, name="matris", run=show_confusion, summary=""),
    replace(EVALUATE, name="roc", run=show_roc, summary=""),
)
