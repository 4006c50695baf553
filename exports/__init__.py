"""Writes an explanation or a survey as a figure, a report or a table."""

import json
from pathlib import Path

import plotly.graph_objects as go

from ..charts import surveys, views
from ..errors import WordshapError
from ..evaluation import Survey
from ..explainers import Explanation
from ..options import check_format
from ..paths import typed_path
from ..storage import replacing
from .tables import result_csv

Result = Explanation | Survey


def render(result: Result, format: str, figure: go.Figure | None = None) -> bytes:
    """``figure`` is the chart to show, in place of the result's usual one."""
    if isinstance(result, Survey) and not result.done:
        raise WordshapError("The survey has explained no text yet.")
    if format == "json":
        return json.dumps(result.to_dict(), ensure_ascii=False).encode()
    if format == "csv":
        return result_csv(result)
    from .images import image  # Matplotlib is slow to import
    from .report import report

    if figure is None:
        figure = surveys.reliance(result) if isinstance(result, Survey) else views.plot(result)
    return report(result, figure).encode() if format == "html" else image(figure, format)


def save(result: Result, path: str | Path, figure: go.Figure | None = None) -> None:
    """Write the result in the format that the path's ending names."""
    if not isinstance(result, Result):
        raise WordshapError(f"Expected an Explanation or a Survey, not {type(result).__name__}.")
    path = typed_path(path)
    content = render(result, check_format(path), figure)
    with replacing(path) as draft:
        draft.write_bytes(content)
