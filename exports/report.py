"""A report in one HTML file, with no script and nothing to fetch."""

import base64
from pathlib import Path

import jinja2
import plotly.graph_objects as go

from ..charts import surveys, text
from ..evaluation import Survey, caveats
from ..explainers import Explanation
from .images import image

_LISTED = 20
_pages = jinja2.Environment(loader=jinja2.FileSystemLoader(Path(__file__).parent), autoescape=True)


def report(result: Explanation | Survey, figure: go.Figure) -> str:
    page = _pages.get_template("report.html")
    if isinstance(result, Explanation):
        made = {"model": result.model, "revision": result.revision, **result.settings}
        return page.render(made=made, chart=_embedded(figure), card=text.card(result))
    texts, found, counts = result.texts(), result.findings, result.confusion()
    suspects = result.wrong_reasons()
    examples = [
        (example, text.tinted(example.text, example.spans, values, text.rationale_mark(example)))
        for example, values in (
            (found[row].example, found[row].values) for row in suspects.index[:_LISTED]
        )
    ]
    return page.render(
        made={"model": result.model.name, "revision": result.model.revision, **result.settings},
        chart=_embedded(figure),
        survey=result,
        correct=texts["correct"].dropna(),
        confusion=0 < counts.size <= surveys.MOST_CELLS
        and _embedded(surveys.confusion(counts), 480),
        suspects=len(suspects),
        examples=examples,
        caveats=caveats(result.model, result.examples[0]),
    )


def _embedded(figure: go.Figure, *width: int) -> str:
    return "data:image/svg+xml;base64," + base64.b64encode(image(figure, "svg", *width)).decode()
