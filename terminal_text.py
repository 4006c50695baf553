"""Keeps users' text from acting on a terminal."""

import re

_CONTROLS = re.compile(r"[\0-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def printable(value: object) -> str:
    """The text without escape codes or other controls. Tabs and line feeds stay."""
    return _CONTROLS.sub("", str(value))
