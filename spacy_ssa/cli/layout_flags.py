"""The flags that settle how a file was saved."""

from typing import Annotated

import typer

from spacy_ssa.core.errors import SsaError
from spacy_ssa.formats.options import ONE_COLUMN, Layout

_PANEL = "How the file was saved (found if left out)"
_ENCODING = "Its text encoding, such as utf-8 or cp1250."
_DELIMITERS = {"tab": "\t", "\\t": "\t", "comma": ",", "semicolon": ";", "none": ONE_COLUMN}

Encoding = Annotated[
    str | None,
    typer.Option(
        "--encoding", "--file-encoding", metavar="NAME", help=_ENCODING, rich_help_panel=_PANEL
    ),
]
FileEncoding = Annotated[
    str | None,
    typer.Option("--file-encoding", metavar="NAME", help=_ENCODING, rich_help_panel=_PANEL),
]
Delimiter = Annotated[
    str | None,
    typer.Option(
        "--delimiter",
        metavar="CHAR",
        help='What parts its cells: a character, "tab" or "none".',
        rich_help_panel=_PANEL,
    ),
]
Header = Annotated[
    int | None,
    typer.Option(
        "--header",
        min=0,
        metavar="ROW",
        help="The row of its column names, or 0 for none.",
        rich_help_panel=_PANEL,
    ),
]


def layout_of(encoding: str | None, delimiter: str | None, header: int | None) -> Layout:
    delimiter = delimiter and _DELIMITERS.get(delimiter.lower(), delimiter)
    if delimiter is not None and (len(delimiter) != 1 or delimiter in '"\\\r\n'):
        raise SsaError(f'--delimiter: "{delimiter}" cannot part cells. Give one character, or tab.')
    return Layout(encoding=encoding, delimiter=delimiter, header=header)
