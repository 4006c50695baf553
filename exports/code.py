"""The Python lines that give a result again."""

from collections.abc import Sequence
from typing import Any

from ..data import Document, Example
from ..evaluation import Survey
from ..explainers import Explanation
from ..options import Options


def explanation_code(
    explanation: Explanation,
    document: Document | None = None,
    dataset: str | None = None,
    view: str = "bars",
) -> str:
    lines = f"e = {_call(explanation)}\nfigure = e.plot({view!r})\n"
    return _opening(explanation, document, dataset) + lines


def comparison_code(both: Sequence[Explanation], document: Document, dataset: str | None) -> str:
    lines = f"first = {_call(both[0])}\nsecond = {_call(both[1])}\n"
    return f"{_opening(both[0], document, dataset)}{lines}gap = first.values - second.values\n"


def _opening(explanation: Explanation, document: Document | None, dataset: str | None) -> str:
    """A dataset's example is loaded from it, since its words may not be those of its text."""
    if not (dataset and isinstance(document, Example)):
        return f"import wordshap\n\ntext = {explanation.text!r}\n"
    return (
        f"import wordshap\n\nexamples = wordshap.load_dataset({dataset!r})\n"
        f"text = next(each for each in examples if each.id == {document.id!r})\n"
    )


def _call(e: Explanation) -> str:
    return f"wordshap.explain({', '.join(['text', repr(e.model), *_keywords(e.settings)])})"


def survey_code(survey: Survey, dataset: str, split: str | None, labels: dict[str, str]) -> str:
    source = [
        repr(dataset),
        *[f"split={split!r}"] * bool(split),
        *[f"labels={labels!r}"] * bool(labels),
    ]
    arguments = ", ".join(["examples", repr(survey.model.name), *_keywords(survey.settings)])
    return (
        f"import wordshap\n\nexamples = wordshap.load_dataset({', '.join(source)})\n"
        f"survey = wordshap.survey({arguments})\nwords = survey.top_words()\n"
    )


def _keywords(settings: dict[str, Any]) -> list[str]:
    return [
        f"{name}={value!r}" for name, value in settings.items() if value != getattr(Options, name)
    ]
