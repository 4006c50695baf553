"""Tells the browser where the server is when a page other than the first is opened.

Left to guess, Streamlit's front end first tries the page's own path, and logs two errors.
"""

from collections.abc import Iterable
from importlib.resources import files

from starlette.requests import Request
from starlette.responses import HTMLResponse
from starlette.routing import Route

_HINT = '<script>window.__streamlit={BACKEND_BASE_URL:new URL(".",location).href}</script>'


def routes(paths: Iterable[str]) -> list[Route]:
    def index(request: Request) -> HTMLResponse:
        page = (files("streamlit") / "static" / "index.html").read_text("utf-8")
        return HTMLResponse(
            page.replace("<head>", f"<head>{_HINT}"), 200, {"Cache-Control": "no-cache"}
        )

    return [Route(f"/{path}", index) for path in paths]
