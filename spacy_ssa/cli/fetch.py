"""`spacy-ssa fetch`"""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from spacy_ssa.cli.annotation_flags import print_repairs
from spacy_ssa.core.errors import SsaError
from spacy_ssa.corpora.catalogue import CORPORA, Corpus, parts_of

AcceptLicence = Annotated[
    bool,
    typer.Option(
        "--accept-licence",
        "--accept-license",
        envvar="SSA_ACCEPT_LICENCE",
        help="You have read and accept the licences of MPQA and Darmstadt.",
    ),
]


def fetch(
    name: Annotated[str, typer.Argument(help=f"{', '.join(CORPORA)}, or several joined by +.")],
    output: Annotated[Path, typer.Option(help="The corpus goes in OUTPUT/NAME.")] = Path("data"),
    published: Annotated[
        bool, typer.Option("--published", help="Also fetch the PERIN authors' test predictions.")
    ] = False,
    accept_licence: AcceptLicence = False,
) -> None:
    """Download a corpus, or copy it from the folder SSA_DATA_DIR, and verify its checksums."""
    from spacy_ssa.corpora.fetching import fetch_corpus

    accept = licence_check(accept_licence)
    print_repairs(fetch_corpus(name, output, accept=accept, published=published))
    for corpus in parts_of(name):
        typer.echo(f"{corpus.name}: by {corpus.credit}. Terms: {corpus.terms}.")
    if all(corpus.has_splits for corpus in parts_of(name)):
        typer.echo(f"The train, dev and test splits are in {output / name}.")
    else:
        typer.echo(f"The files are in {output}, as published, in a folder for each corpus.")
    if published:
        typer.echo(f"The published runs are in {output / 'published'}.")


def licence_check(is_accepted: bool) -> Callable[[Corpus], None]:
    return (lambda corpus: None) if is_accepted else _ask


def _ask(corpus: Corpus) -> None:
    terms = f"{corpus.name} comes under {corpus.terms}: {corpus.licence}"
    if not (sys.stdin and sys.stdin.isatty()):
        raise SsaError(
            f"{terms} There is no terminal to ask you on. If you accept the licence, "
            "give --accept-licence or set SSA_ACCEPT_LICENCE=1."
        )
    if not typer.confirm(f"{terms}\nHave you read the licence, and do you accept it?", err=True):
        raise SsaError(f"{corpus.name}: nothing was fetched, as its licence was not accepted.")
