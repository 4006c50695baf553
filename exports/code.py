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
    loading: str | None = None,
    view: str = "bars",
) -> str:
    lines = f"e = {_call(explanation)}\nfigure = e.plot({view!r})\n"
    return _opening(explanation, document, loading) + lines


def comparison_code(both: Sequence[Explanation], document: Document, loading: str | None) -> str:
    lines = f"first = {_call(both[0])}\nsecond = {_call(both[1])}\n"
    return f"{_opening(both[0], document, loading)}{lines}gap = first.values - second.values\n"


def _opening(explanation: Explanation, document: Document | None, loading: str | None) -> str:
    """A dataset's example is loaded from it, since its words may not be those of its text."""
    if not (loading and isinstance(document, Example)):
        return f"import wordshap\n\ntext = {explanation.text!r}\n"
    return (
        f"import wordshap\n\nexamples = {loading}\n"
        f"text = next(each for each in examples if each.id == {document.id!r})\n"
    )


def _call(e: Explanation) -> str:
    return f"wordshap.explain({', '.join(['text', repr(e.model), *_keywords(e.settings)])})"


def survey_code(survey: Survey, loading: str, by: str = "reliance") -> str:
    arguments = ", ".join(["examples", repr(survey.model.name), *_keywords(survey.settings)])
    stopped = f"# The view was stopped after {survey.done:,} texts; this explains them all.\n"
    return (
        f"import wordshap\n\nexamples = {loading}\n{stopped * bool(survey.left)}"
        f"survey = wordshap.survey({arguments})\nwords = survey.top_words(by={by!r})\n"
    )


def loading_code(source: str, **keywords: Any) -> str:
    given = [f"{name}={value!r}" for name, value in keywords.items() if value is not None]
    return f"wordshap.load_dataset({', '.join([repr(source), *given])})"


def _keywords(settings: dict[str, Any]) -> list[str]:
    return [
        f"{name}={value!r}" for name, value in settings.items() if value != getattr(Options, name)
    ]
