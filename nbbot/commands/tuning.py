"""`/iyilestir`, applying what it finds, and the way back."""

from dataclasses import replace

from nbbot.bayes.evaluation import evaluate, usual_folds
from nbbot.bayes.options import Options
from nbbot.bayes.tuning import search
from nbbot.chat.replies import Replies, Reply
from nbbot.commands.request import Access, Command, Request
from nbbot.commands.work import Report
from nbbot.datasets.records import Dataset
from nbbot.datasets.shelf import schema_of
from nbbot.views import tuning as views


def _textbook_options(dataset: Dataset) -> Options:
    """A tuned dataset's α was the search's choice, not the user's."""
    return dataset.options.with_smoothing("auto" if schema_of(dataset).is_tuned else None)


async def propose(request: Request) -> Replies:
    dataset = request.dataset

    def work(report: Report) -> Reply:
        table, options = request.table(), _textbook_options(dataset)
        folds, untuned = usual_folds(table), replace(table, schema=table.schema.with_tunings({}))
        textbook = evaluate(untuned, folds, options=options)
        tuned = evaluate(table, folds, tune=True, options=options, progress=report)
        return views.proposal(dataset, textbook, tuned)

    return [await request.long_work(views.SEARCHING, work, large=dataset.is_large)]


async def apply(request: Request) -> Replies:
    """The search gives the same choice for the same rows, so the button need not carry it."""
    dataset = request.dataset

    def work(_: Report) -> Reply:
        request.model().require_classes()
        choice = search(request.table(), _textbook_options(dataset))
        is_new = (choice.schema, choice.options) != (dataset.layout, dataset.options)
        if not (is_new and choice.schema.is_tuned):
            return views.NOTHING_TO_APPLY
        # The class column is pinned, since the tuning holds for that one alone.
        schema = choice.schema.with_target(choice.schema.target)
        return views.applied(request.shelf.reread(dataset, schema, choice.options))

    return [await request.long_work(views.APPLYING, work, large=dataset.is_large)]


def back_to_textbook(request: Request) -> Replies:
    dataset = request.dataset
    if not (schema := schema_of(dataset)).is_tuned:
        return [views.ALREADY_TEXTBOOK]
    request.shelf.reread(dataset, schema.with_tunings({}), _textbook_options(dataset))
    return [views.BACK_TO_TEXTBOOK]


COMMANDS = (
    Command("iyilestir", propose, "Elle de çözülebilen daha doğru bir model arar", reveals=True),
    Command("uygula", apply, changes=True, access=Access.ADMINS, reveals=True),
    Command(
        "kitap",
        back_to_textbook,
        "İyileştirmeyi kaldırır, kitabın modeline döner",
        changes=True,
        access=Access.ADMINS,
    ),
)
