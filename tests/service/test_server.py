import json
import os
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from threading import Thread

import pytest
import spacy
import uvicorn

from spacy_ssa import SsaError
from spacy_ssa.core.record import Result
from spacy_ssa.service import schema
from spacy_ssa.service.batcher import Batcher
from spacy_ssa.service.routes import make_app
from spacy_ssa.service.server import exposure_warning, listen

TEXT = "I loved the room, but the staff were rude."


def ask(port, path="/opinions", body=None, **headers):
    with closing(HTTPConnection("127.0.0.1", port, timeout=120)) as connection:
        data = json.dumps(body) if isinstance(body, dict) else body
        connection.request("GET" if body is None else "POST", path, data, headers)
        response = connection.getresponse()
        return response.status, json.load(response)


@contextmanager
def command(model, **environment):
    arguments = [sys.executable, "-m", "spacy_ssa", "serve", "--model", model, "--port", "0"]
    env = {**os.environ, "SSA_TOKEN": "", **environment}
    with subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True, env=env) as process:
        try:
            address, _, port = process.stderr.readline().rpartition(":")
            assert address == "Serving on http://127.0.0.1"
            yield process, int(port)
        finally:
            process.terminate()


@pytest.fixture(scope="module")
def port(tiny_model):
    with command(tiny_model) as (process, port):
        assert process.stderr.readline() == "The model is loaded.\n"
        yield port


@pytest.fixture
def idle():
    """A service whose queue nothing reads."""
    batcher = Batcher(10)
    server = uvicorn.Server(uvicorn.Config(make_app(batcher, model="m", token=None)))
    with listen("127.0.0.1", 0) as listener:
        (thread := Thread(target=server.run, args=([listener],))).start()
        yield batcher, listener.getsockname()[1]
        server.should_exit = True
        thread.join()


def test_many_clients_get_the_opinions_of_the_pipeline(port, tiny_model, examples):
    texts = [example.text for example in examples] * 8
    expected = [
        {
            "opinions": [opinion.to_dict() for opinion in doc._.opinions],
            "text_polarity": doc._.opinions_overall.polarity,
        }
        for doc in spacy.load(tiny_model).pipe(texts)
    ]
    with ThreadPoolExecutor(16) as pool:
        answers = list(pool.map(lambda text: ask(port, body={"texts": [text]}), texts))

    assert expected[0]["text_polarity"] == "Mixed"
    assert answers == [(200, {"results": [result]}) for result in expected]
    assert schema.Results.model_validate(answers[0][1]).results[0].opinions


def test_a_bad_text_costs_only_its_own_result(port):
    texts = [None, TEXT, "a " * 60_000, "half \ud83d", "", ["nested"]]
    status, answer = ask(port, body={"texts": texts})
    null, good, long, half, empty, nested = answer["results"]

    assert (status, len(good["opinions"])) == (200, 2)
    assert null == nested == {**null, "opinions": None, "problem": "it is not a string"}
    assert "120,000 characters" in long["problem"] and "surrogate" in half["problem"]
    assert empty == {"opinions": [], "text_polarity": None}


@pytest.mark.parametrize(
    "body", [b"", b"{", b"[]", b"\xff", b"[" * 100_000, {"text": "a"}, {"texts": "a"}], ids=type
)
def test_another_body_is_told_the_right_one(port, body):
    status, answer = ask(port, body=body)
    assert status == 422 and '{"texts": [' in answer["detail"]


def test_past_a_limit_it_refuses_without_waiting_for_the_body(port):
    assert ask(port, body=b"", **{"Content-Length": "1000001"})[0] == 413
    assert ask(port, body=iter([b" " * 1_000_001]))[0] == 413
    assert ask(port, body={"texts": [""] * 1001})[0] == 413
    assert ask(port, body={"texts": [""] * 1000})[0] == 200
    assert ask(port, "/graphs", {"texts": ["a" * 10_001]})[0] == 413


def test_it_is_unavailable_until_the_model_is_loaded_and_while_the_queue_is_full(idle):
    batcher, port = idle
    assert ask(port, "/health")[0] == ask(port, body={"texts": []})[0] == 503

    batcher.is_ready.set()
    batcher.submit([Result(id="", text=TEXT)])

    assert ask(port, "/health") == (200, {"status": "ok", "model": "m"})
    assert ask(port, body={"texts": [TEXT]}) == (503, {"detail": "The queue is full. Try again."})


def test_the_schema_describes_the_request_and_the_refusals(port):
    route = ask(port, "/openapi.json")[1]["paths"]["/opinions"]["post"]

    assert route["requestBody"]["content"]["application/json"]["schema"]["required"] == ["texts"]
    assert set(route["responses"]) == {"200", "401", "413", "422", "503"}


def test_a_token_is_required_and_sigterm_finishes_the_request_in_hand(tiny_model):
    with command(tiny_model, SSA_TOKEN="sesame") as (process, port):
        process.stderr.readline()
        for wrong in ({}, {"Authorization": "Bearer sésame"}, {"Authorization": "sesame"}):
            assert ask(port, body={"texts": [TEXT]}, **wrong)[0] == 401
        body = json.dumps({"texts": [TEXT]}).encode()
        connection = HTTPConnection("127.0.0.1", port, timeout=120)
        headers = {"Authorization": "Bearer sesame", "Content-Length": len(body)}
        connection.request("POST", "/opinions", body[:5], headers)
        assert ask(port, "/health")[0] == 200

        process.terminate()
        with pytest.raises(ConnectionError):
            for _ in range(600):
                socket.create_connection(("127.0.0.1", port)).close()
                time.sleep(0.1)
        connection.send(body[5:])

        assert len(json.load(connection.getresponse())["results"][0]["opinions"]) == 2
        assert process.wait(120) == 0


def test_a_model_that_does_not_load_ends_it_with_the_reason():
    with command("absent") as (process, _):
        assert process.stderr.read().startswith('Error: There is no model "absent"')
        assert process.wait(120) == 1


def test_a_port_in_use_is_named(port):
    with pytest.raises(SsaError, match=f"port {port} .* Choose another --port"):
        listen("127.0.0.1", port)


def test_only_an_open_address_without_a_token_gets_a_warning():
    assert "no login" in exposure_warning("0.0.0.0", None)
    assert exposure_warning("0.0.0.0", "secret") is exposure_warning("::1", None) is None


def test_the_page_draws_a_pasted_review_as_text_and_asks_no_other_host(port, browser):
    page, faults, origin = browser.new_page(viewport={"width": 380, "height": 700}), [], []
    page.on("pageerror", faults.append)
    page.on("console", lambda message: faults.append(message.text))
    page.on("request", lambda request: origin.append(request.url.split("/")[2]))
    page.goto(f"http://127.0.0.1:{port}/")
    page.get_by_label("Paste a review").fill(f"{TEXT} <img src=x onerror=alert(1)>")
    page.get_by_role("button").click()
    picture = page.get_by_role("img")

    assert "Negative: rude, target the staff" in picture.get_attribute("aria-label")
    assert "<img" in picture.text_content() and not page.locator("img").count()
    assert page.get_by_role("status").inner_text().startswith("Mixed: ")
    assert page.evaluate("document.documentElement.scrollWidth") <= 380
    assert (faults, set(origin)) == ([], {f"127.0.0.1:{port}"})
    page.close()
