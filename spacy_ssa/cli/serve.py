"""`spacy-ssa serve`."""

import os
from functools import partial
from typing import Annotated

import typer

from spacy_ssa.cli.extract import Model, Threshold
from spacy_ssa.core.errors import SsaError


def serve(
    model: Model = None,
    threshold: Threshold = None,
    host: Annotated[
        str, typer.Option(help="The address to listen on. Only this machine reaches the default.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free one.")] = 8000,
) -> None:
    """Answer POST /opinions over HTTP. With SSA_TOKEN set, clients must send that bearer token."""
    from spacy_ssa.batch.models import ModelChoice

    try:
        from spacy_ssa.service import server
    except ModuleNotFoundError as error:
        raise SsaError(
            f'The service needs {error.name}. In the clone, run: pip install ".[serve]"'
        ) from None

    note = partial(typer.echo, err=True)
    token = os.environ.get(server.TOKEN_VARIABLE, "").strip() or None
    with server.listen(host, port) as listener:
        address, port, *_ = listener.getsockname()
        if warning := server.exposure_warning(address, token):
            note(warning)
        note(f"Serving on http://{f'[{address}]' if ':' in address else address}:{port}")
        server.run(ModelChoice.of(model, threshold), listener, token, note)
