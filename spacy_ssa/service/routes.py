"""What the service answers, and what it refuses."""

import asyncio
import json
import re
from collections.abc import Sequence
from hmac import compare_digest
from typing import Annotated, Any

from fastapi import FastAPI, HTTPException, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse
from starlette.requests import ClientDisconnect

from spacy_ssa import __version__
from spacy_ssa.batch.limits import MAX_LENGTH
from spacy_ssa.core.overall import text_polarity
from spacy_ssa.core.record import Result
from spacy_ssa.service import schema
from spacy_ssa.service.batcher import Batcher, Busy
from spacy_ssa.views.graph import draw
from spacy_ssa.views.pages import fill
from spacy_ssa.views.passages import Passage, drawable

MAX_DRAWN = 10_000
"""The most characters in one request for graphs."""

_RETRY = {"Retry-After": "1"}
_SURROGATE = re.compile("[\ud800-\udfff]")
_REFUSALS = {
    401: "The bearer token is missing or wrong.",
    413: f"The body is over {schema.MAX_BODY:,} bytes, or has over {schema.MAX_TEXTS:,} texts.",
    422: "The body is not such JSON.",
    503: "The model is loading, or the queue is full. Try again.",
}


def make_app(batcher: Batcher, *, model: str, token: str | None) -> FastAPI:
    # FastAPI's own pages of documentation load their scripts from the network.
    app = FastAPI(title="spacy_ssa", version=__version__, docs_url=None, redoc_url=None)
    body = {"application/json": {"schema": schema.Texts.model_json_schema()}}
    described: dict[str, Any] = {
        "responses": {
            status: {"model": schema.Refusal, "description": why}
            for status, why in _REFUSALS.items()
        },
        "openapi_extra": {"requestBody": {"required": True, "content": body}},
    }
    page = fill("playground", model=model, needs_token=bool(token))

    def require_model() -> None:
        if not batcher.is_ready.is_set():
            raise HTTPException(503, "The model is still loading. Try again.", _RETRY)

    async def accept(request: Request) -> list[Result]:
        if token:
            _require_token(request, token)
        require_model()
        return _rows(await _body(request))

    async def analyse(rows: Sequence[Result]) -> list[Result]:
        try:
            return await asyncio.wrap_future(batcher.submit(rows))
        except Busy:
            raise HTTPException(503, "The queue is full. Try again.", _RETRY) from None

    @app.post("/opinions", response_model=schema.Results, **described)
    async def opinions(request: Request) -> Response:
        """Find the opinions of each text."""
        return JSONResponse({"results": list(map(_answer, await analyse(await accept(request))))})

    @app.post("/graphs", response_model=schema.Graphs, **described)
    async def graphs(request: Request, width: Annotated[int, Query(ge=200)] = 860) -> Response:
        """Find the opinions of each text, and draw them. Lines wrap at `width` pixels."""
        rows = await accept(request)
        if sum(len(row.text) for row in rows) > MAX_DRAWN:
            raise HTTPException(413, f"At most {MAX_DRAWN:,} characters are drawn. Send fewer.")
        rows = await analyse(rows)
        pictures = await asyncio.to_thread(lambda: [_picture(row, width) for row in rows])
        return JSONResponse({"graphs": pictures, "results": list(map(_answer, rows))})

    @app.get("/health", responses={503: described["responses"][503]})
    async def health() -> dict[str, str]:
        """Passes once the model is loaded."""
        require_model()
        return {"status": "ok", "model": model}

    @app.get("/", include_in_schema=False)
    async def playground() -> Response:
        return HTMLResponse(page)

    @app.exception_handler(RequestValidationError)
    async def bad_width(*_: Any) -> Response:
        return JSONResponse({"detail": "The width must be a whole number from 200 up."}, 422)

    return app


def _require_token(request: Request, token: str) -> None:
    kind, _, given = request.headers.get("Authorization", "").partition(" ")
    if kind.lower() != "bearer" or not compare_digest(given.strip().encode(), token.encode()):
        advice = 'Send the token in the header "Authorization: Bearer TOKEN".'
        raise HTTPException(401, advice, {"WWW-Authenticate": "Bearer"})


async def _body(request: Request) -> bytes:
    too_large = HTTPException(413, f"The body is over {schema.MAX_BODY:,} bytes. Send less.")
    if int(request.headers.get("Content-Length", 0)) > schema.MAX_BODY:
        raise too_large
    body = bytearray()
    try:
        async for part in request.stream():
            body += part
            if len(body) > schema.MAX_BODY:
                raise too_large
    except ClientDisconnect:
        raise HTTPException(400, "The body was cut short.") from None
    return bytes(body)


def _rows(body: bytes) -> list[Result]:
    """Not validated as a whole, so that a bad text costs only its own result."""
    try:
        texts = json.loads(body)["texts"]
    except (LookupError, RecursionError, TypeError, ValueError):
        texts = None
    if not isinstance(texts, list):
        raise HTTPException(422, 'Send JSON such as {"texts": ["The staff were rude."]}.')
    if len(texts) > schema.MAX_TEXTS:
        raise HTTPException(413, f"There are over {schema.MAX_TEXTS:,} texts. Send fewer.")
    return [
        Result(id="", text="" if problem else text, problem=problem)
        for text, problem in zip(texts, map(_problem, texts), strict=True)
    ]


def _problem(text: object) -> str | None:
    if not isinstance(text, str):
        return "it is not a string"
    if len(text) > MAX_LENGTH:
        return f"it has {len(text):,} characters, and the limit is {MAX_LENGTH:,}; split it"
    return "it holds half of a surrogate pair" if _SURROGATE.search(text) else None


def _answer(row: Result) -> dict[str, Any]:
    if row.problem:
        return {"opinions": None, "text_polarity": None, "problem": row.problem}
    opinions = [opinion.to_dict(row.text) for opinion in row.opinions]
    return {"opinions": opinions, "text_polarity": text_polarity(row)}


def _picture(row: Result, width: int) -> str:
    opinions = tuple(drawable(row.text, opinion) for opinion in row.opinions)
    return str(draw([Passage(row.text, opinions)], width=width).svg)
