"""``wordshap app``"""

from argparse import Namespace
from pathlib import Path
from typing import Any

from ..paths import LOOPBACK
from .shared import (
    add_command,
)


def add_parser(top: Any) -> None:
    parser = add_command(top, "app", run, "open the explorer in a browser")
    parser.add_argument("--port", type=int, help="by default the first free one from 8501")
    parser.add_argument("--host", default=LOOPBACK[0], help="address to listen on (%(default)s)")


def run(arguments: Namespace) -> None:
    from streamlit.web.cli import main as streamlit

    flags = ["--server.address", arguments.host]
    if arguments.host not in LOOPBACK:
        flags += ["--server.allowedHosts", "*"]
    if arguments.port is not None:
        flags += ["--server.port", str(arguments.port)]
    streamlit(["run", str(Path(__file__).with_name("app.py")), *flags], prog_name="streamlit")
