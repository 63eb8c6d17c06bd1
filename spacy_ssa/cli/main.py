"""Gathers the commands, and turns a user's mistake into one message."""

import atexit
import gc
import sys
from importlib import import_module

import typer

from spacy_ssa.core.errors import SsaError

COMMANDS = (
    "extract",
    "report",
    "evaluate",
    "compare",
    "fetch",
    "convert",
    "check",
    "train",
    "grid",
    "export",
)

app = typer.Typer(
    help="Find who feels how about what.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.callback()(lambda: None)
for name in COMMANDS:
    app.command(name)(getattr(import_module(f"spacy_ssa.cli.{name}"), name))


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
