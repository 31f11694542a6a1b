"""The classifier against other programs' and textbooks' answers."""

import pytest

from nbbot.bayes.model import NaiveBayes
from nbbot.tables.table import Table
from tests.tables_for_tests import REFERENCE_NAMES, reference_answers, reference_table


@pytest.mark.parametrize("name", REFERENCE_NAMES)
def test_posteriors_match_e1071(name):
    answers, model = reference_answers(name), NaiveBayes.fit(reference_table(name))
    assert {f.column.name: f.column.kind for f in model.features} == answers["kinds"]
    for case in answers["cases"]:
        result = model.explain(case["values"], smoothing=case["laplace"])
        assert result.posterior == pytest.approx(case["posterior"], rel=1e-9, abs=1e-300)


@pytest.mark.parametrize("case", reference_answers("textbook"), ids=lambda case: case["name"])
def test_textbook_examples(case):
    result = NaiveBayes.fit(Table.from_rows(case["rows"], case["header"])).explain(case["query"])
    assert result.scores == pytest.approx(case["scores"], rel=1e-9)
    assert result.posterior == pytest.approx(case["posterior"], rel=1e-9)


def test_text_matches_scikit_learn():
    answers = reference_answers("text-china")
    model = NaiveBayes.fit(Table.from_rows(answers["train"], answers["header"]))
    for case in answers["cases"]:
        result = model.explain(case["values"])
        assert result.scores == pytest.approx(case["scores"], rel=1e-9)
        assert result.posterior == pytest.approx(case["posterior"], rel=1e-9)
