"""Fetching, from a server on loopback and from a folder."""

import json
import os
import threading
from functools import partial
from hashlib import sha256
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
import typer
from typer.testing import CliRunner

from spacy_ssa.cli.fetch import fetch
from spacy_ssa.core.errors import SsaError
from spacy_ssa.corpora import CORPORA, language_of
from spacy_ssa.corpora.catalogue import parts_of
from spacy_ssa.corpora.downloads import Pin, obtain, pins
from spacy_ssa.datasets.annotations import read_annotations
from spacy_ssa.datasets.splits import sources_in

PIN = Pin("corpus/train.json", "file.json", sha256(b"[]").hexdigest())


@pytest.fixture(autouse=True)
def served(tmp_path, monkeypatch):
    """The folder that every download comes from, so that no test leaves this machine."""
    folder = tmp_path / "served"
    folder.mkdir()
    with HTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)
    ) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("SSA_DATA_URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv("SSA_DATA_DIR", raising=False)
        monkeypatch.delenv("SSA_ACCEPT_LICENCE", raising=False)
        yield folder
        server.shutdown()


@pytest.fixture
def output(tmp_path):
    return tmp_path / "data"


@pytest.fixture
def public(shared_data, served, monkeypatch):
    monkeypatch.setenv("SSA_DATA_DIR", str(shared_data))


def run(name, output, *flags):
    app = typer.Typer()
    app.command()(fetch)
    result = CliRunner().invoke(
        app, [name, "--output", str(output), *flags], catch_exceptions=False
    )
    assert result.exit_code == 0
    return result.stdout


def files(folder):
    return [file for file in folder.rglob("*") if file.is_file()]


def test_a_file_is_downloaded_once_and_again_if_damaged(served, output):
    (served / PIN.url).write_bytes(b"[]")
    obtain(PIN, output).write_bytes(b"[")
    assert obtain(PIN, output).read_bytes() == b"[]"
    (served / PIN.url).unlink()
    assert obtain(PIN, output) == output / "corpus" / "train.json"


def test_a_404_is_an_error_and_leaves_no_file(output):
    with pytest.raises(SsaError, match="dev.json could not be downloaded: the server answered 404"):
        run("opener_en", output)
    assert not files(output)


def test_a_wrong_checksum_is_an_error_and_leaves_no_file(served, output):
    (served / PIN.url).write_bytes(b"<html>Sign in</html>")
    with pytest.raises(SsaError, match="file.json does not have the pinned checksum"):
        obtain(PIN, output)
    assert not files(output)


def test_copies_are_checked_too(tmp_path, output, monkeypatch):
    monkeypatch.setenv("SSA_DATA_DIR", str(tmp_path))
    with pytest.raises(SsaError, match="train.json does not exist. Set SSA_DATA_DIR"):
        obtain(PIN, output)
    (tmp_path / "corpus").mkdir()
    (tmp_path / PIN.name).write_bytes(b"[1]")
    with pytest.raises(SsaError, match="train.json does not have the pinned checksum"):
        obtain(PIN, output)
    (tmp_path / PIN.name).write_bytes(b"[]")
    assert obtain(PIN, output).read_bytes() == b"[]"


@pytest.mark.parametrize("name", ["mpqa", "opener_en+darmstadt_unis"])
def test_a_licence_must_be_accepted_before_anything_is_fetched(output, name):
    with pytest.raises(SsaError, match="no terminal.*--accept-licence or set SSA_ACCEPT_LICENCE=1"):
        run(name, output)
    assert not output.exists()


@pytest.mark.parametrize(("answer", "message"), [("n", "was not accepted"), ("y", "answered 404")])
def test_a_terminal_is_asked(output, monkeypatch, answer, message):
    pty = pytest.importorskip("pty")
    keyboard, terminal = pty.openpty()
    with os.fdopen(keyboard, "w") as keys, os.fdopen(terminal) as stdin:
        print(answer, file=keys, flush=True)
        monkeypatch.setattr("sys.stdin", stdin)
        with pytest.raises(SsaError, match=message):
            fetch("mpqa", output)


@pytest.mark.parametrize(("value", "message"), [("0", "no terminal"), ("1", "answered 404")])
def test_the_environment_can_accept_a_licence(output, monkeypatch, value, message):
    monkeypatch.setenv("SSA_ACCEPT_LICENCE", value)
    with pytest.raises(SsaError, match=message):
        run("mpqa", output)


def test_names_are_checked_and_give_a_language(output):
    with pytest.raises(SsaError, match='There is no corpus "opener". Choose from starter, norec'):
        run("starter+opener", output)
    with pytest.raises(SsaError, match="No runs on norec are pinned.*darmstadt_unis"):
        run("norec", output, "--published")
    names = ["norec", "dmaste+starter", "opener_en+opener_es", "mine"]
    assert [language_of(name) for name in names] == ["nb", "en", "xx", "xx"]


def test_every_public_corpus_has_three_pinned_splits():
    public = {part.name for name in CORPORA for part in parts_of(name)} - {"starter"}
    assert {len(pins(f"{name}/*")) for name in public if CORPORA[name].has_splits} == {3}
    assert all(pins(f"{name}/*") for name in public)


def test_the_starter_corpus_needs_no_download(output):
    assert "model-written and model-labelled" in run("starter", output)
    readings = [source.read() for source in sources_in(output / "starter")]
    ids = [sentence.id for reading in readings for sentence in reading.records]
    assert len(readings) == 3
    assert len(set(ids)) == len(ids) >= 1200
    assert not any(reading.repairs for reading in readings)


def test_pins_are_the_published_sources(shared_data):
    sources = json.loads((shared_data / "sources.json").read_text())
    for pin in pins("*"):
        assert pin.url == "{repo}/{commit}/{path}".format(**sources[pin.name])
        assert pin.matches(shared_data / pin.name)


def test_joined_corpora_keep_each_parts_records(public, output):
    run("aste_14lap+aste_14res+opener_en", output)
    joined = read_annotations(output / "aste_14lap+aste_14res+opener_en" / "dev").records
    parts = [
        (f"{name}/{s.id}", s.text, s.opinions, s.tokens, s.roles, s.whole)
        for name in ("aste_14lap", "aste_14res", "opener_en")
        for s in read_annotations(output / name / "dev").records
    ]
    assert [(s.id, s.text, s.opinions, s.tokens, s.roles, s.whole) for s in joined] == parts


def test_syntax_and_published_runs_come_with_the_legacy_copies(public, output):
    name = "multibooked_ca_legacy+multibooked_eu_legacy"
    run(name, output, "--published")
    _, dev, _ = sources_in(output / name)
    assert (dev.split, dev.lang) == ("dev", "xx")
    assert [bool(sentence.analyses) for sentence in dev.read().records] == [True] * (168 + 152)
    assert len(files(output / "published" / "perin_frozen" / "multibooked_eu_legacy")) == 5


def test_a_licence_is_not_asked_for_twice(public, output):
    run("darmstadt_unis", output, "--accept-licence")
    assert "Toprak et al. 2010" in run("darmstadt_unis", output)
