"""The figure of a survey: each class's top words, or the confusion matrix."""

from ..charts import style
from ..charts.panels import Panel
from ..charts.surveys import MOST_CELLS, MOST_CLASSES, RANKINGS, charted_classes, class_heading
from ..errors import WordshapError
from ..evaluation import Survey
from ..options import SURVEY_VIEWS
from .design import Design
from .sheet import Block, Confusion, Rows, Sheet, Token, shortened

_WORD_CHARACTERS = 40


def survey_sheet(survey: Survey, design: Design) -> Sheet:
    view, name = design.view_among(SURVEY_VIEWS) or SURVEY_VIEWS[0], survey.model.name
    facts = [name, f"{survey.done:,} of {len(survey.examples):,} texts"]
    if view == "confusion":
        title, blocks, caveats = "Labels and predictions", _confusion(survey), []
    else:
        title, blocks, caveats = f"What {name} relies on", _words(survey, view), _caveats(survey)
        method, scale = survey.settings["method"], survey.settings["scale"]
        facts += [f"method {method}, removal {survey.removal}", f"{scale} scale"]
    title = title if design.title is None else design.title
    return Sheet(title, [" · ".join(facts)], blocks, (), [*caveats, *survey.notes])


def has_confusion(survey: Survey) -> bool:
    """Whether there is a confusion matrix, and it is small enough to draw."""
    return 0 < survey.confusion().size <= MOST_CELLS


def _confusion(survey: Survey) -> list[Block]:
    if not has_confusion(survey):
        raise WordshapError(
            f"A confusion matrix is drawn for labelled texts, and has at most {MOST_CELLS} cells."
        )
    return [Confusion(survey.confusion())]


def _words(survey: Survey, by: str) -> list[Block]:
    top = survey.top_words(by=by)
    blocks: list[Block] = []
    for label in charted_classes(survey):
        words = top[top["class"] == label]
        rows = [
            [Token(f"{shortened(word, _WORD_CHARACTERS)} ({texts:,})")]
            for word, texts in zip(words["word"], words["texts"], strict=True)
        ]
        errors = words[f"{by}_margin"].fillna(0).to_numpy() / style.Z95
        panel = Panel("", words[by].to_numpy(), errors)
        blocks.append(Rows(class_heading(survey, label), rows, [panel], RANKINGS[by]))
    return blocks


def _caveats(survey: Survey) -> list[str]:
    caveats = [
        "In brackets is the number of texts that hold the word.",
        "A faded colour means that the sign is not known.",
    ]
    if not survey.model.head.classes:
        caveats.append("A positive value raises the predicted number.")
    if (classes := len(survey.class_sizes())) > MOST_CLASSES:
        caveats.append(f"These are the {MOST_CLASSES} most predicted of {classes:,} classes.")
    return caveats
