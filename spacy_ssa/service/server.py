"""The life of the service: listening at once, loading the model, and ending in good order."""

import signal
import socket
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from ipaddress import ip_address

import uvicorn

from spacy_ssa.batch.models import ModelChoice
from spacy_ssa.core.errors import SsaError
from spacy_ssa.service.batcher import Batcher
from spacy_ssa.service.routes import make_app

TOKEN_VARIABLE = "SSA_TOKEN"
QUEUE_CHARACTERS = 1_000_000


def listen(host: str, port: int) -> socket.socket:
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        listener = socket.create_server(address, family=family)
    except (OSError, UnicodeError) as error:
        raise SsaError(
            f"Cannot serve on {host}, port {port} ({error}). Choose another --port or --host."
        ) from None
    # Connections inherit this. Without it, each answer waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def exposure_warning(address: str, token: str | None) -> str | None:
    if token or ip_address(address).is_loopback:
        return None
    return (
        "Warning: there is no login, so anyone who reaches this address can use the service. "
        f"Set {TOKEN_VARIABLE} to a secret, and clients must send it as a bearer token."
    )


def run(
    model: ModelChoice, listener: socket.socket, token: str | None, note: Callable[[str], None]
) -> None:
    """Serve until SIGTERM or Ctrl-C, and finish the requests in hand."""
    batcher = Batcher(QUEUE_CHARACTERS)
    app = make_app(batcher, model=model.model or "default", token=token)
    server = uvicorn.Server(uvicorn.Config(app, log_level="warning", lifespan="off"))

    def work() -> None:
        try:
            predictor = model.load()
            predictor.warm_up()
            batcher.is_ready.set()
            note("The model is loaded.")
            batcher.run(predictor.extract)
        finally:
            server.should_exit = True

    # Once it has stopped, uvicorn passes the signal on to these.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, server.handle_exit)
    with ThreadPoolExecutor(1) as thread:
        worker = thread.submit(work)
        try:
            server.run([listener])
        finally:
            batcher.close()
        worker.result()
