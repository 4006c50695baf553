"""The one way from a result to a file's bytes."""

import json
import warnings
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..errors import WordshapError
from ..evaluation import Survey
from ..explainers import Explanation
from ..options import check_format
from ..paths import typed_path
from ..storage import replacing
from .design import Design, plotted_choices
from .explanation_sheet import explanation_sheet
from .records import record
from .results import Explanations, Result, checked
from .sheet import Sheet
from .survey_sheet import survey_sheet
from .tables import csv_bytes, result_table


def save(
    result: Result,
    path: str | Path,
    figure: Any = None,
    *,
    view: str | None = None,
    width: float | str | None = None,
    font_size: float | None = None,
    font: str | None = None,
    title: str | None = None,
    sentences: tuple[int, int] | None = None,
    rough: bool = False,
) -> None:
    """Write a result in the format that the path's ending names.

    The keywords shape a figure, and do not change a CSV or JSON file.

    Args:
        result: An Explanation, a list of Explanations of one text to show on one scale, or a
            Survey.
        path: A file name that ends in .pdf, .svg, .png, .tex, .html, .csv or .json.
        figure: A Plotly figure from the explanation's ``plot``. Its view, title, width and font
            stand for the keywords that you leave out.
        view: "bars", "text", "sentences", "ranked" or "force". By default a short text has bars,
            and a long one its sentences. For a survey: "reliance", "when_present" or "confusion".
        width: "column" (3 inches), "page" (6.3 inches, the default), a number of inches, or a
            length such as "8cm". LaTeX takes the line's width by default.
        font_size: The size of all text in points. It is 8 by default, and ``\\small`` in LaTeX.
        font: An installed font, or "serif", "sans-serif" or "monospace". LaTeX takes the
            document's font.
        title: Replaces the title. The empty text leaves it out.
        sentences: The first and the last sentence to show, counted from 1.
        rough: Whether to draw words' values that are mostly noise. By default the figure then
            shows the sentences' values.
    """
    path, subject = typed_path(path), checked(result)
    format = check_format(path)
    choices = {"view": view, "width": width, "font_size": font_size, "font": font, "title": title}
    given: dict[str, Any] = {name: value for name, value in choices.items() if value is not None}
    if figure is not None:
        given = _plotted(result, figure) | given
    content = render(subject, format, Design(**given, sentences=sentences, rough=rough))
    with replacing(path) as draft:
        draft.write_bytes(content)


def _plotted(result: Result, figure: Any) -> dict[str, Any]:
    """A Plotly figure's choices. As in a browser, a font that is missing gives way to another."""
    from ..charts.views import fingerprint  # Plotly and Matplotlib are slow to import
    from .images.fonts import installed_family

    choices = plotted_choices(
        figure, fingerprint(result) if isinstance(result, Explanation) else None
    )
    try:
        installed_family(choices["font"])
    except WordshapError as error:
        warnings.warn(f"{error} The figure has the default font.", stacklevel=3)
        choices["font"] = None
    return choices


def render(result: Result, format: str, design: Design | None = None) -> bytes:
    subject, design = checked(result), design or Design()
    if format == "json":
        return json.dumps(record(subject), ensure_ascii=False).encode()
    if format == "csv":
        return csv_bytes(result_table(subject))
    if format == "tex":
        from .latex import VIEW_IN_TEXT, latex

        if not isinstance(subject, Survey):
            view = design.view or "text"
            design = replace(design, view=VIEW_IN_TEXT.get(view, view))
        return latex(sheet_of(subject, design), design).encode()
    from .images import image  # Matplotlib is slow to import
    from .report import report

    sheet = sheet_of(subject, design)
    if format == "html":
        return report(subject, sheet, design).encode()
    return image(sheet, design, format)


def sheet_of(subject: Explanations | Survey, design: Design) -> Sheet:
    if isinstance(subject, Survey):
        return survey_sheet(subject, design)
    return explanation_sheet(subject, design)
