"""The flags with which a command also writes its result to files."""

import argparse
import re
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ..options import FORMATS, VIEWS, check_format
from .shared import Parser, given


def add_export_flags(parser: Parser, views: Sequence[str]) -> None:
    flags = parser.add_argument_group("files and figures")
    about = f"also write a file: .{', .'.join(FORMATS)}; repeatable"
    flags.add_argument("--out", type=Path, action="append", default=[], help=about)
    flags.add_argument("--view", choices=views, help="what the figure shows")
    flags.add_argument("--width", help="column, page, inches, or a length such as 8cm")
    flags.add_argument("--font-size", type=float, metavar="POINTS", help="default: 8")
    flags.add_argument("--font", help="an installed font, or serif, sans-serif or monospace")
    flags.add_argument("--title", help="in place of the figure's own; '' for none")
    if views == VIEWS:
        flags.add_argument(
            "--sentences", type=_range, metavar="A-B", help="show only these, counted from 1"
        )
        flags.add_argument(
            "--rough", action="store_true", help="draw words' values even if they are mostly noise"
        )


def _range(text: str) -> tuple[int, int]:
    if not (match := re.fullmatch(r"(\d+)(?:-(\d+))?", text.strip())):
        raise argparse.ArgumentTypeError("write one number or a range, such as 3-5")
    return int(match[1]), int(match[2] or match[1])


def figure_keywords(arguments: Namespace) -> dict[str, Any]:
    """The keywords of ``save``. They and the files' endings are checked before any long work."""
    for path in arguments.out:
        check_format(path)
    if not arguments.out:
        return {}
    from ..exports.design import Design

    keywords = given(arguments, Design)
    if Design(**keywords).font:
        from ..exports.images.fonts import installed_family

        installed_family(keywords["font"])
    return keywords


def export(result: Any, paths: Sequence[Path], keywords: dict[str, Any]) -> None:
    for path in paths:
        from ..exports import save

        save(result, path, **keywords)
