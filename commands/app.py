"""``wordshap app``"""

from argparse import Namespace
from pathlib import Path
from typing import Any

from ..paths import LOOPBACK
from .shared import add_command


def add_parser(top: Any) -> None:
    parser = add_command(top, "app", run, "open the explorer in a browser")
    parser.add_argument("--port", type=int, help="by default the first free one from 8501")
    parser.add_argument("--host", default=LOOPBACK[0], help="address to listen on (%(default)s)")
    parser.add_argument("--base-path", help="the path under which a reverse proxy offers it")


def run(arguments: Namespace) -> None:
    from streamlit.web.cli import main as streamlit

    flags = ["--server.address", arguments.host]
    if arguments.port is not None:
        flags += ["--server.port", str(arguments.port)]
    if arguments.base_path:
        flags += ["--server.baseUrlPath", arguments.base_path]
    streamlit(["run", str(Path(__file__).parents[1] / "app.py"), *flags], prog_name="streamlit")
