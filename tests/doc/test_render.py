import re
import socket
import sys
from http.client import HTTPConnection
from http.server import ThreadingHTTPServer
from threading import Thread
from types import SimpleNamespace
from xml.etree import ElementTree

import pytest
import spacy

from spacy_ssa import render, serve
from spacy_ssa.core.errors import SsaError
from spacy_ssa.core.opinion import Opinion
from spacy_ssa.doc.span_group import write_opinions

OPINIONS = (
    Opinion(target=((0, 8),), expression=((13, 18),), polarity="Positive"),
    Opinion(target=((20, 27),), expression=((39, 43),), polarity="Negative"),
)


@pytest.fixture(scope="module")
def nlp():
    return spacy.blank("en")


@pytest.fixture
def doc(nlp):
    doc = nlp("The room was great. The tea, $5 or $9, poor.")
    write_opinions(doc, OPINIONS)
    return doc


def words(svg):
    found = ElementTree.fromstring(svg).findall(".//*[@class='words']")
    return " ".join("".join(text.itertext()) for text in found)


def test_docs_make_one_picture_or_a_page_of_pictures(doc):
    assert words(render(doc)) == "The room was great . The tea , $5 or $9, poor ."
    assert render(iter([doc, doc])).count('class="arc"') == 4
    page = render([doc, doc], page=True)
    assert page.startswith("<!DOCTYPE html>") and page.count("<svg") == 2


def test_a_span_shows_its_own_opinions_with_their_targets(doc):
    assert words(render(doc[:5])) == "The room was great ."
    assert words(render(doc[-2:])) == "The tea , $5 or $9, poor ."


def test_an_empty_doc_and_a_key_of_its_own_can_be_drawn(nlp):
    doc = nlp("")
    write_opinions(doc, (), "second")
    assert "No opinions" in render(doc, spans_key="second")


def test_what_cannot_be_drawn_is_refused_with_the_fix(nlp):
    with pytest.raises(SsaError, match='has no opinions.*add_pipe."structured_sentiment"'):
        render(nlp("Never analysed"))
    with pytest.raises(SsaError, match=r"not a str.*render\(nlp\(text\)\)"):
        render("Great room")


def test_a_notebook_is_shown_no_pair_of_dollars_to_take_for_a_formula(doc, monkeypatch):
    shown = []
    display = SimpleNamespace(HTML=str, display=shown.append)
    monkeypatch.setitem(sys.modules, "IPython.display", display)
    assert render(doc, jupyter=True) is None
    pieces = [piece for piece in ElementTree.fromstring(shown[0]).itertext() if "$" in piece]
    assert pieces == ["$", "$"]


def test_serve_answers_on_loopback_and_can_avoid_a_busy_port(doc, monkeypatch, capsys):
    pages = []

    def answer_once(server):
        assert server.server_address[0] == "127.0.0.1"
        Thread(target=server.handle_request, daemon=True).start()
        connection = HTTPConnection(*server.server_address, timeout=30)
        connection.request("GET", "/")
        pages.append(connection.getresponse().read().decode())
        raise KeyboardInterrupt

    monkeypatch.setattr(ThreadingHTTPServer, "serve_forever", answer_once)
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        with pytest.raises(SsaError, match=f"port {port}.*auto_select_port"):
            serve(doc, port=port)
        serve(doc, port=port, auto_select_port=True)
    assert pages == [render(doc, page=True)]
    assert re.search(r"http://127\.0\.0\.1:\d+", capsys.readouterr().out)
