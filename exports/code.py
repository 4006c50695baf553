"""The Python lines that give a result, and its figure, again."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from ..explainers import Explanation
from ..models import linked_models
from ..options import Options

if TYPE_CHECKING:
    from ..evaluation import Survey
    from .design import Design


def explanation_code(explanations: Sequence[Explanation], loading: str | None = None) -> str:
    """Lines that make ``result``: one explanation, or a list of those that are compared.

    A dataset's example is taken from the call ``loading``, with its own words and its rationale.
    """
    first, lines = explanations[0], ["import wordshap", ""]
    if loading and first.example is not None:
        lines.append(f"examples = {loading}")
        lines.append(f"text = next(each for each in examples if each.id == {first.example.id!r})")
    else:
        lines.append(f"text = {first.text if first.pair_start is None else first.texts!r}")
    calls = [
        _call("explain", ["text", _model(e.model)], _changed(e.settings)) for e in explanations
    ]
    if len(calls) == 1:
        return "\n".join([*lines, f"result = {calls[0]}"])
    return "\n".join([*lines, "result = [", *(f"    {call}," for call in calls), "]"])


def survey_code(survey: "Survey", loading: str, by: str = "reliance") -> str:
    """Lines that make ``result``, which is the survey, and the table of its top ``words``."""
    lines = ["import wordshap", "", f"examples = {loading}"]
    if survey.left:
        lines.append(f"# The view was stopped after {survey.done:,} texts; this explains them all.")
    call = _call("survey", ["examples", _model(survey.model.name)], _changed(survey.settings))
    return "\n".join([*lines, f"result = {call}", f"words = result.top_words(by={by!r})"])


def saving_code(name: str, design: "Design") -> str:
    """The line that writes ``result`` to a file."""
    chosen = {keyword: value for keyword, value in vars(design).items() if value}
    return _call("save", ["result", repr(name)], chosen)


def loading_code(source: str, **keywords: Any) -> str:
    return _call("load_dataset", [repr(source)], _given(keywords))


def _model(name: str) -> str:
    """A linked model is spelt out, so that the lines run on another computer too.

    A folder stays a name, since a server's paths are not for its visitors.
    """
    link = linked_models().get(name)
    if link is None or link.is_folder:
        return repr(name)
    choices = _given({"revision": link.revision, **vars(link.task)})
    return _call("load_model", [repr(link.source)], choices) if choices else repr(link.source)


def _call(function: str, arguments: Sequence[str], keywords: Mapping[str, Any]) -> str:
    named = [f"{name}={value!r}" for name, value in keywords.items()]
    return f"wordshap.{function}({', '.join([*arguments, *named])})"


def _given(keywords: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in keywords.items() if value is not None}


def _changed(settings: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in settings.items() if value != getattr(Options, name)}
