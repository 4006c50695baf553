"""A report in one HTML file, with no script and nothing to fetch."""

import base64
from dataclasses import replace
from pathlib import Path
from typing import Any

import jinja2

from ..charts import text, wording
from ..charts.levels import leading_level, level_notes
from ..evaluation import Survey, caveats
from ..evaluation.scoring import charted_scores
from ..explainers import Explanation
from .design import Design
from .images import image
from .records import agreement_notes
from .results import Explanations, names_of
from .sheet import Sheet
from .survey_sheet import has_confusion, survey_sheet

_LISTED = 20
_pages = jinja2.Environment(loader=jinja2.FileSystemLoader(Path(__file__).parent), autoescape=True)


def report(subject: Explanations | Survey, sheet: Sheet, design: Design) -> str:
    content = _survey(subject, design) if isinstance(subject, Survey) else _explanations(subject)
    return _pages.get_template("report.html").render(
        sheet=sheet, chart=_embedded(sheet, design), **content
    )


def _explanations(explanations: Explanations) -> dict[str, Any]:
    return {"sections": list(map(_section, names_of(explanations), explanations))}


def _section(name: str, e: Explanation) -> dict[str, Any]:
    (level,), found = leading_level([e]), charted_scores(e)
    return {
        "name": name,
        "target": e.target,
        "card": text.card(replace(level, notes=tuple(level_notes(e, level)))),
        "scores": [
            (label, found[score], found[f"{score}_chance"])
            for score, label in wording.AGREEMENT_SCORES.items()
            if score in found
        ],
        "caveats": agreement_notes(e),
        "made": {"model": e.model, "revision": e.revision, **e.settings, "removal": e.removal},
    }


def _survey(survey: Survey, design: Design) -> dict[str, Any]:
    suspects, findings = survey.wrong_reasons(), survey.findings
    examples = []
    for row in suspects.index[:_LISTED]:
        example, values = findings[row].example, findings[row].values
        marks = text.rationale_mark(example)
        examples.append((example, text.tinted(example.text, example.spans, values, marks)))
    confusion = None
    if has_confusion(survey) and design.view != "confusion":
        matrix = replace(design, view="confusion", title=None, width=None, font_size=None)
        confusion = _embedded(survey_sheet(survey, matrix), matrix)
    made = {"model": survey.model.name, "revision": survey.revision, **survey.settings}
    return {
        "survey": survey,
        "made": made | {"removal": survey.removal},
        "correct": survey.texts()["correct"].dropna(),
        "confusion": confusion,
        "suspects": len(suspects),
        "examples": examples,
        "caveats": caveats(survey.model, survey.examples[0]),
    }


def _embedded(sheet: Sheet, design: Design) -> str:
    return "data:image/svg+xml;base64," + base64.b64encode(image(sheet, design, "svg")).decode()
