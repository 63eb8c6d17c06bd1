import csv
import shutil
from dataclasses import dataclass, field, replace

import pytest

from spacy_ssa import SsaError
from spacy_ssa.batch import source
from spacy_ssa.batch.extract import Job, run_extraction
from spacy_ssa.batch.journal import journal_path, open_journal
from spacy_ssa.batch.models import ModelChoice
from spacy_ssa.batch.source import Input
from spacy_ssa.formats.results.reading import read_results


@dataclass
class Watcher:
    """Presses Ctrl-C after the first chunk if asked to."""

    interrupts: bool = False
    n_done: int | None = None
    ids: list = field(default_factory=list)

    def note(self, message):
        pass

    warn = note

    def begin(self, source, n_done):
        self.n_done = n_done

    def advance(self, rows, results):
        self.ids += [row.id for row in rows]
        if self.interrupts:
            raise KeyboardInterrupt


@pytest.fixture
def job(tmp_path, tiny_model, examples, monkeypatch):
    monkeypatch.setattr(source, "CHUNK_ROWS", 2)
    with (tmp_path / "in.csv").open("w", encoding="utf-8", newline="") as file:
        rows = ([number, examples[number % len(examples)].text] for number in range(5))
        csv.writer(file).writerows([["id", "text"], *rows])
    model = ModelChoice.of(tiny_model, None)
    return Job(input=Input(path=tmp_path / "in.csv"), model=model, output=tmp_path / "out.jsonl")


def interrupt(job):
    with pytest.raises(KeyboardInterrupt):
        run_extraction(job, Watcher(interrupts=True))
    assert not job.output.exists()


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".jsonl", ".parquet"])
def test_a_resumed_run_equals_an_uninterrupted_one(job, suffix):
    whole = replace(job, output=job.output.with_name(f"whole{suffix}"))
    job = replace(job, output=job.output.with_suffix(suffix))
    totals = run_extraction(whole, Watcher())
    interrupt(job)

    assert run_extraction(job, watcher := Watcher()) == totals
    assert (watcher.n_done, watcher.ids) == (2, ["2", "3", "4"])
    assert job.output.read_bytes() == whole.output.read_bytes()
    assert any(row.opinions for row in read_results(job.output).rows())
    assert len(list(job.output.parent.iterdir())) == 3


def test_a_changed_input_is_refused_until_restarted(job):
    interrupt(job)
    with job.input.path.open("a") as file:
        file.write("5,One more\n")
    with pytest.raises(SsaError, match="out.jsonl.partial .* the input .* has changed.*--restart"):
        run_extraction(job, Watcher())
    assert run_extraction(replace(job, restart=True), watcher := Watcher()).n_rows == 6
    assert watcher.n_done == 0


def test_a_changed_model_or_threshold_is_refused_and_loses_nothing(job, tiny_model, tmp_path):
    interrupt(job)
    other = shutil.copytree(tiny_model, tmp_path / "other")
    config = other / "config.cfg"
    config.write_text(config.read_text().replace("[nlp]\n", "[nlp]\n# Retrained.\n"))
    with pytest.raises(SsaError, match="the model has changed"):
        run_extraction(replace(job, model=ModelChoice.of(other, None)), Watcher())
    with pytest.raises(SsaError, match="the threshold has changed"):
        run_extraction(replace(job, model=ModelChoice.of(tiny_model, 0.123)), Watcher())
    run_extraction(job, watcher := Watcher())
    assert watcher.n_done == 2


def test_two_runs_cannot_share_an_output(job):
    with open_journal(journal_path(job.output)):
        with pytest.raises(SsaError, match="in use by another run"):
            run_extraction(job, Watcher())
        assert journal_path(job.output).exists()


def test_damaged_progress_stays_until_a_restart(job):
    journal_path(job.output).write_text("Not a database. " * 20)
    with pytest.raises(SsaError, match="is damaged.*--restart"):
        run_extraction(job, Watcher())
    assert journal_path(job.output).exists()
    assert run_extraction(replace(job, restart=True), Watcher()).n_rows == 5


def test_the_weights_are_loaded_before_the_clock_starts(job):
    class Timer(Watcher):
        def begin(self, source, n_done):
            self.width = model.load().pipe.network.width

    model = ModelChoice.of(None, 0.987)
    run_extraction(replace(job, model=model), timer := Timer())
    assert timer.width


def test_a_text_that_occurs_again_is_parsed_once_even_after_a_resume(job, examples, monkeypatch):
    texts = [examples[number].text for number in (0, 1, 0, 2, 2, 1, 0)]
    with job.input.path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([["text"], *zip(texts)])
    predictor, given = job.model.load(), []
    expected, extract = predictor.extract(texts), predictor.extract
    monkeypatch.setattr(predictor, "extract", lambda own, *_: given.extend(own) or extract(own))
    interrupt(job)
    run_extraction(job, Watcher())

    assert [text for text in given if text in texts] == [*texts[:2], texts[3]]
    assert [row.opinions for row in read_results(job.output).rows()] == expected
    assert all(expected)
