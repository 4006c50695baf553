"""The ``wordshap`` command. It imports no heavy library, so ``--help`` is quick."""

import argparse
import io
import os
import sys
import warnings
from collections.abc import Sequence

from .commands import (
    app,
    counterfactual,
    data,
    evaluate,
    explain,
    leaderboard,
    models,
    study,
    survey,
    train,
)
from .errors import WordshapError
from .openmp import shorten_spinning
from .terminal_text import printable

_COMMANDS = (
    app,
    explain,
    counterfactual,
    survey,
    evaluate,
    leaderboard,
    data,
    models,
    train,
    study,
)
# The exit codes that a shell gives to a program stopped by SIGINT, and by SIGPIPE.
_INTERRUPTED, _PIPE_CLOSED = 130, 141


def main(argv: Sequence[str] | None = None) -> int:
    arguments = _parser().parse_args(argv)
    shorten_spinning()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # some consoles cannot show every character
    with warnings.catch_warnings():
        warnings.showwarning = lambda message, *_, **__: _tell(f"note: {message}")
        try:
            arguments.run(arguments)
            sys.stdout.flush()
        except WordshapError as error:
            _tell(f"wordshap: {error}")
            return 1
        except BrokenPipeError:  # the reader has had enough, as `head` does
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return _PIPE_CLOSED
        except OSError as error:
            _tell(f"wordshap: {error}")
            return 1
        except KeyboardInterrupt:
            _tell("wordshap: stopped. The same command goes on from here.")
            return _INTERRUPTED
    return 0


def _tell(message: str) -> None:
    print(printable(message), file=sys.stderr)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="wordshap", description="See which words drove a text classifier's decision."
    )
    top = parser.add_subparsers(required=True, metavar="COMMAND")
    for command in _COMMANDS:
        command.add_parser(top)
    return parser


if __name__ == "__main__":
    sys.exit(main())
