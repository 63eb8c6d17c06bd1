"""The opinion graph of docs and spans, as markup, in a notebook or from a local server."""

from collections.abc import Iterable
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from spacy.tokens import Doc, Span
from spacy.util import is_in_jupyter

from spacy_ssa.core.errors import SsaError
from spacy_ssa.doc.span_group import read_opinions
from spacy_ssa.views.graph import draw
from spacy_ssa.views.pages import fill
from spacy_ssa.views.passages import Passage, drawable, excerpt, extent

Drawable = Doc | Span | Iterable[Doc | Span]


def render(
    docs: Drawable,
    *,
    page: bool = False,
    jupyter: bool | None = None,
    width: int = 860,
    spans_key: str = "opinions",
) -> str | None:
    """Draw the opinions of a doc, a span or several of them.

    page: Give a whole HTML page instead of one SVG picture.
    jupyter: Show the picture and return None. By default, that happens in a notebook.
    width: The pixels at which lines wrap.
    spans_key: The pipe's `spans_key`, if it has its own.
    """
    passages = _passages(docs, spans_key)
    # A page is asked for in order to be saved, so only an explicit wish shows it instead.
    if jupyter or (jupyter is None and not page and is_in_jupyter()):
        from IPython.display import HTML, display

        # Notebooks shrink a picture to their width, which would make a long line unreadable.
        graph = draw(passages, width=width)
        sized = f'<div style="width:{graph.width}px">{graph.svg}</div>'
        display(HTML(f'<div class="tex2jax_ignore" style="overflow-x:auto">{sized}</div>'))
        return None
    return _page(passages, width) if page else str(draw(passages, width=width).svg)


def serve(
    docs: Drawable,
    *,
    port: int = 5000,
    host: str = "127.0.0.1",
    auto_select_port: bool = False,
    width: int = 860,
    spans_key: str = "opinions",
) -> None:
    """Serve the graphs as a page until interrupted. Only this machine can reach the default host.

    auto_select_port: Take any free port if `port` is in use.
    """
    content = _page(_passages(docs, spans_key), width).encode()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            self.send_response(200)
            self.send_header("Content-Type", "text/html; charset=utf-8")
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            self.wfile.write(content)

    try:
        server = ThreadingHTTPServer((host, port), Handler)
    except (OSError, OverflowError) as error:
        if not auto_select_port:
            raise SsaError(
                f"Cannot serve on {host}, port {port} ({error}). "
                "Choose another port, or pass auto_select_port=True."
            ) from None
        server = ThreadingHTTPServer((host, 0), Handler)
    with server, suppress(KeyboardInterrupt):
        print(f"Serving on http://{host}:{server.server_port} until Ctrl+C", flush=True)
        server.serve_forever()


def _page(passages: Iterable[Passage], width: int) -> str:
    return fill("graphs", graphs=[draw([passage], width=width) for passage in passages])


def _passages(docs: Drawable, key: str) -> list[Passage]:
    is_many = isinstance(docs, Iterable) and not isinstance(docs, Doc | Span | str)
    passages = []
    doc, whole = None, Passage("")
    for item in docs if is_many else [docs]:
        if not isinstance(item, Doc | Span):
            raise SsaError(
                f"Only docs and spans can be drawn, not a {type(item).__name__}. "
                "Pass what the pipeline returns, as in render(nlp(text))."
            )
        owner = item.doc if isinstance(item, Span) else item
        if owner is not doc:  # The sentences of one doc share one reading of it.
            doc, whole = owner, _whole(owner, key)
        passages.append(_part(whole, item) if isinstance(item, Span) else whole)
    return passages


def _whole(doc: Doc, key: str) -> Passage:
    opinions = read_opinions(doc, key)
    if opinions is None:
        raise SsaError(
            f'The doc that starts {doc[:8].text[:60]!r} has no opinions under "{key}". Run it '
            'through a pipeline with nlp.add_pipe("structured_sentiment"), or set doc._.opinions.'
        )
    text = doc.text
    return Passage(text, tuple(drawable(text, opinion) for opinion in opinions))


def _part(whole: Passage, span: Span) -> Passage:
    """The opinions whose expression lies in the span, with enough text for their other phrases."""
    start, end = span.start_char, span.end_char
    inside = [
        opinion
        for opinion in whole.opinions
        if all(start <= first and last <= end for first, last in opinion.expression)
    ]
    first, last = extent(*inside) if inside else (start, end)
    return excerpt(whole.text, (min(start, first), max(end, last)), inside)
