"""What the model has learned: priors, frequency tables, means and variances."""

from collections.abc import Sequence

from nbbot import turkish
from nbbot.bayes.counts import CategoricalFeature
from nbbot.bayes.model import Feature, NaiveBayes
from nbbot.bayes.normal import NumericFeature
from nbbot.bayes.options import Options
from nbbot.chat.markup import bold, length, plain, pre
from nbbot.chat.replies import File, Reply
from nbbot.datasets.records import Dataset
from nbbot.views import figures, steps
from nbbot.views.dataset import title
from nbbot.views.layout import clip, clip_apart, grid, lines, paragraphs
from nbbot.views.options import smoothing

_MESSAGE_CHARACTERS = 3900
_MOST_VALUES = 100


def statistics(dataset: Dataset, model: NaiveBayes) -> list[Reply]:
    names, options = clip_apart(model.classes.labels, 24), model.options
    priors = [
        f"P({name}) = {figures.ratio(prior)} ({turkish.percent(prior.value)})"
        for name, prior in zip(names, model.priors(options), strict=True)
    ]
    head = lines(title(dataset), f"Laplace düzeltmesi: {smoothing(options)}")
    heading = bold("Önsel olasılıklar")
    whole = paragraphs(
        head, lines(heading, *priors), *(_feature(f, names, options) for f in model.features)
    )
    if length(whole) <= _MESSAGE_CHARACTERS and len(model.features) <= 40:
        return [Reply(whole)]
    return [
        Reply(paragraphs(head, lines(heading, *priors[:20]), "Model büyük; tamamı dosyada.")),
        Reply(file=File("model.txt", plain(whole).encode("utf-8-sig"))),
    ]


def _feature(feature: Feature, names: Sequence[str], options: Options) -> str:
    heading = bold(clip(feature.column.name))
    if isinstance(feature, NumericFeature):
        return lines(heading, _bells(feature, names, options))
    if isinstance(feature, CategoricalFeature):
        return lines(heading, _frequencies(feature, names, options))
    return lines(heading, f"{turkish.count(feature.size)} farklı sözcük")


def _frequencies(feature: CategoricalFeature, names: Sequence[str], options: Options) -> str:
    labels = clip_apart(feature.values.labels[:_MOST_VALUES], 30)
    rows = [
        [label, *map(figures.ratio, feature.counts.ratios(code, options.alpha))]
        for code, label in enumerate(labels)
    ]
    if not rows:
        return "Hiç değer yok."
    rest = feature.size - len(rows)
    return lines(
        pre(grid(["", *names], rows)), f"ve {turkish.count(rest)} değer daha" if rest else ""
    )


def _bells(feature: NumericFeature, names: Sequence[str], options: Options) -> str:
    if not (bells := feature.bells(options)):
        return "Farklı değerler yok; hesaba katılmıyor."
    pairs = list(zip(names, bells, strict=True))
    rows = [
        [name, figures.mean(feature.origin + b.offset, b.variance), turkish.number(b.variance)]
        for name, b in pairs
    ]
    notes = (
        steps.borrowed_variance(feature.column.name, n, b.source)
        for n, b in pairs
        if b.source != "own"
    )
    return lines(pre(grid(["", "ortalama", "varyans"], rows)), *notes)
