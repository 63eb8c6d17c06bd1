"""Gathers the commands, and turns a user's mistake into one message."""

import atexit
import gc
import sys
from collections import Counter
from importlib import import_module
from typing import Any

import typer
from typer.core import TyperCommand

from spacy_ssa.core.errors import SsaError

COMMANDS = (
    "extract",
    "report",
    "evaluate",
    "compare",
    "merge",
    "fetch",
    "convert",
    "check",
    "train",
    "grid",
    "export",
    "serve",
)


class _Command(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Scripts override an option by repeating it, so that is allowed, but never silent."""
        given = self.make_parser(ctx).parse_args(list(args))[2]
        for option, count in Counter(given).items():
            if count > 1 and not option.multiple and not getattr(option, "is_flag", False):
                flag = max(option.opts, key=len)
                typer.echo(
                    f"Warning: {flag} is given {count} times. Only the last counts.", err=True
                )
        return super().parse_args(ctx, args)


app = typer.Typer(
    help="Find who feels how about what.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.callback()(lambda: None)
for name in COMMANDS:
    app.command(name, cls=_Command)(getattr(import_module(f"spacy_ssa.cli.{name}"), name))


def main() -> None:
    # Importing torch makes millions of objects. Searching them for garbage, over and over and again
    # at exit, slows a short command down.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    try:
        app(prog_name="spacy-ssa")
    except SsaError as error:
        sys.exit(f"Error: {error}")
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        sys.exit(f"Error: {place}{error.strerror or error}.")
