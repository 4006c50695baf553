"""What the server does besides running the pages."""

import os
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from importlib import import_module
from importlib.resources import files
from threading import Thread

import streamlit as st
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import Request
from starlette.responses import HTMLResponse
from starlette.routing import Route

from ...errors import WordshapError
from ...models import load_model
from ...paths import LOOPBACK
from .frame import is_local

_HINT = '<script>window.__streamlit={BACKEND_BASE_URL:new URL(".",location).href}</script>'


def routes(paths: Iterable[str]) -> list[Route]:
    """Routes that tell the browser where the server is when a page other than the first is opened.

    Left to guess, Streamlit's front end first tries the page's own path, and logs two errors.
    """

    def index(request: Request) -> HTMLResponse:
        page = (files("streamlit") / "static" / "index.html").read_text("utf-8")
        headers = {"Cache-Control": "no-cache"}
        return HTMLResponse(page.replace("<head>", f"<head>{_HINT}"), headers=headers)

    base = st.get_option("server.baseUrlPath").strip("/")
    return [Route(f"/{base}/{path}" if base else f"/{path}", index) for path in paths]


def middleware() -> list[Middleware]:
    """On loopback, where every user is trusted, only loopback's own names are answered.

    Otherwise any web page could reach the app by pointing its own name at 127.0.0.1.
    """
    if not is_local() or st.get_option("server.allowedHosts"):
        return []
    return [Middleware(TrustedHostMiddleware, allowed_hosts=[*LOOPBACK, "[::1]"])]


def keep_visitors_off_the_hub() -> None:
    """The Hub's client makes requests of its own even when it is told to use only local files.

    It reads this setting when it is imported, so call this first.
    """
    if not is_local():
        os.environ["HF_HUB_OFFLINE"] = "1"


def import_in_background(module: str) -> None:
    """The opening page is then ready by the time that the browser has loaded Streamlit itself."""
    Thread(target=import_module, args=(module,), daemon=True).start()


@cache
def load_default_model_once() -> None:
    """Start loading it, so that it is ready by the time that the first visitor has typed a text."""

    def load() -> None:
        with suppress(WordshapError):  # a page that needs the model says what is wrong with it
            load_model()

    Thread(target=load, daemon=True).start()
