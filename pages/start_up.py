"""Loads the default model while the first browser is still on its way."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from threading import Thread

from ..errors import WordshapError
from ..models import load_model


@asynccontextmanager
async def preload(app: object) -> AsyncIterator[None]:
    Thread(target=_load, daemon=True).start()
    yield


def _load() -> None:
    with suppress(WordshapError):  # a page that needs the model says what is wrong with it
        load_model()
