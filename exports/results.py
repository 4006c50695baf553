"""What can be exported, and what its files are called."""

import re
from collections.abc import Sequence

from ..data import label_key
from ..errors import WordshapError
from ..evaluation import Survey
from ..explainers import Explanation

Result = Explanation | Sequence[Explanation] | Survey
"""One explanation, several of the same text to compare, or a survey."""
Explanations = tuple[Explanation, ...]
_DISTINCTIONS = ("model", "method", "removal", "seed")
_NAMING_WORDS, _NAME_PART_CHARACTERS = 4, 40


def checked(result: Result) -> Explanations | Survey:
    """A survey that has begun, or explanations that can stand on one scale."""
    if isinstance(result, Survey):
        if not result.done:
            raise WordshapError("The survey has explained no text yet.")
        return result
    given = tuple(result) if isinstance(result, list | tuple) else (result,)
    explanations = tuple(each for each in given if isinstance(each, Explanation))
    if not given or len(explanations) < len(given):
        raise WordshapError(
            "Expected an Explanation, a list of Explanations or a Survey, not"
            f" {type(result).__name__}."
        )
    for other in explanations[1:]:
        _check_comparable(explanations[0], other)
    return explanations


def _check_comparable(first: Explanation, other: Explanation) -> None:
    if (first.text, first.fixed) != (other.text, other.fixed):
        raise WordshapError("Only explanations of the same text can be compared.")
    if first.unit != other.unit or first.document.spans != other.document.spans:
        raise WordshapError("These explanations divide the text differently. Use the same unit.")
    if first.scale != other.scale:
        raise WordshapError(
            f"One explanation is on the {first.scale} scale and another on the {other.scale} scale."
            " Explain with the same scale."
        )
    if label_key(first.target) != label_key(other.target):
        raise WordshapError(
            f"One explanation is for {first.target} and another for {other.target}."
            " Explain with the same target."
        )


def names_of(explanations: Explanations) -> list[str]:
    """What to call each explanation: by the first setting in which they all differ."""
    for setting in _DISTINCTIONS:
        values = [getattr(each, setting) for each in explanations]
        if len(set(values)) == len(values):
            return [f"seed {value}" if setting == "seed" else value for value in values]
    return [f"{each.model} ({number})" for number, each in enumerate(explanations, 1)]


def file_name(result: Result, ending: str, view: str | None = None) -> str:
    """A name such as ``negR_900_movies-bert_ranked.pdf``, which any file system takes."""
    subject = checked(result)
    if isinstance(subject, Survey):
        parts = ["survey", subject.model.name]
    else:
        document = subject[0].document
        opening = " ".join(document.words[:_NAMING_WORDS])
        about = getattr(document, "id", opening).removesuffix(".txt")
        parts = [about, *dict.fromkeys([subject[0].model, *names_of(subject)])]
    if view and ending not in ("csv", "json"):
        parts.append(view)
    safe = map(_safe, parts)
    return f"{'_'.join(filter(None, safe))[: 3 * _NAME_PART_CHARACTERS] or 'wordshap'}.{ending}"


def _safe(part: str) -> str:
    return re.sub(r"\W+", "-", part)[:_NAME_PART_CHARACTERS].strip("-")
