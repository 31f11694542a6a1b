"""`/tahmin` and `/model`."""

from dataclasses import replace

from nbbot import turkish
from nbbot.bayes.counts import CategoricalFeature
from nbbot.bayes.explanation import Explanation
from nbbot.bayes.model import Feature, NaiveBayes
from nbbot.bayes.normal import NumericFeature
from nbbot.bayes.options import Smoothing
from nbbot.chat.replies import Button, Replies, Reply
from nbbot.commands.request import Command, Request
from nbbot.commands.samples import query_example
from nbbot.datasets.records import Dataset
from nbbot.tables.typed import join_cells, parse_query
from nbbot.views import answer
from nbbot.views.errors import BadArguments
from nbbot.views.layout import clip
from nbbot.views.model import statistics

_MOST_CHOICES = 24
_SKIPPED = "-"
_ENOUGH = "!"


def explain(request: Request, smoothing: Smoothing | None = None) -> Explanation:
    """The working for the instance that follows the command."""
    model = request.model()
    model.require_classes()
    return model.explain(parse_query(request.arguments, model.schema), smoothing)


def solve(
    dataset: Dataset, model: NaiveBayes, query: str, smoothing: Smoothing | None = None
) -> list[Reply]:
    model.require_classes()
    values = parse_query(query, model.schema)
    working = model.explain(values, smoothing)
    smoothed = model.explain(values, 1) if working.zero_classes else None
    buttons = answer.answer_buttons(query, dataset.revision, has_zero=smoothed is not None)
    return answer.worked_answer(working, smoothed, buttons)


def predict(request: Request) -> Replies:
    if not request.arguments:
        return choose(request)
    return solve(request.dataset, request.model(), request.arguments)


def predict_with_laplace(request: Request) -> Replies:
    return answer.worked_answer(explain(request, 1))


def choose(request: Request) -> Replies:
    """Ask for one value after another. The arguments are the positions of the choices so far."""
    model = request.model()
    model.require_classes()
    taps = request.arguments.split()
    offers = [_offers(feature, model) for feature in model.features[: len(taps) + 1]]
    values = [_chosen(tap, offered) for tap, offered in zip(taps, offers, strict=False)]
    if len(values) == len(model.features) or _ENOUGH in taps:
        values += [""] * (len(model.features) - len(values))
        first, *rest = solve(request.dataset, model, join_cells(values))
        return [request.in_place(first), *rest]

    def button(label: str, tap: str) -> Button:
        return Button(label, " ".join(["/sec", *taps, tap]), request.dataset.revision)

    if not offers[-1] and len(model.features) == 1:
        return [answer.type_instead(query_example(request))]
    buttons = [button(clip(value, 24), str(i)) for i, value in enumerate(offers[-1])]
    buttons.append(button("Bilmiyorum", _SKIPPED))
    if any(values) and len(model.features) - len(values) > 1:
        buttons.append(button("Bu kadarıyla çöz", _ENOUGH))
    chosen = list(zip(model.attribute_names, values, strict=False))
    column = model.attribute_names[len(values)]
    return [request.in_place(answer.choose_value(column, chosen, buttons, query_example(request)))]


def _offers(feature: Feature, model: NaiveBayes) -> list[str]:
    if isinstance(feature, CategoricalFeature):
        commonest = (-feature.counts.frequencies[:-1]).argsort(kind="stable")[:_MOST_CHOICES]
        return [feature.values.labels[code] for code in sorted(commonest)]
    if isinstance(feature, NumericFeature) and feature.bells(model.options):
        low, high = feature.bounds
        spread = (turkish.number(low + (high - low) * step / 5, 3) for step in range(6))
        return list(dict.fromkeys(text for text in spread if "×" not in text))
    return []


def _chosen(tap: str, offered: list[str]) -> str:
    if tap in (_SKIPPED, _ENOUGH):
        return ""
    if not tap.isdecimal() or len(tap) > 2 or int(tap) >= len(offered):
        raise BadArguments
    return offered[int(tap)]


def show_model(request: Request) -> Replies:
    return statistics(request.dataset, request.model())


PREDICT = Command(
    "tahmin",
    predict,
    "Sınıfı bulur, çözümü adım adım gösterir",
    ("/tahmin yüksek,orta,kadın", "/tahmin yaş=orta, cinsiyet=kadın", "/tahmin"),
    reveals=True,
    own_example=query_example,
)
COMMANDS = (
    PREDICT,
    Command("model", show_model, "Olasılık tabloları, ortalamalar ve varyanslar", reveals=True),
    replace(PREDICT, name="laplace", run=predict_with_laplace, summary=""),
    replace(PREDICT, name="sec", run=choose, summary=""),
)
