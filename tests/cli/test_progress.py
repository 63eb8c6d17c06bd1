from types import SimpleNamespace

import pytest

from spacy_ssa.cli import progress
from spacy_ssa.core.record import Result


@pytest.mark.parametrize(
    ("model", "n_rows", "n_in_file", "n_hints"),
    [
        ("perin", 1000, 1000, 1),
        ("accurate + multilingual", 1000, 1000, 1),
        ("perin", 3, 1000, 1),
        ("perin", 50, 50, 0),
        ("fast", 1000, 1000, 0),
        ("multilingual", 1000, 1000, 0),
        ("my-model", 1000, 1000, 0),
    ],
)
def test_a_run_of_over_half_an_hour_mentions_fast_once(
    monkeypatch, capsys, model, n_rows, n_in_file, n_hints
):
    clock = SimpleNamespace(now=0, monotonic=lambda: clock.now)
    monkeypatch.setattr(progress, "time", clock)
    terminal = progress.Terminal(None)
    with terminal.watching(resumable=False):
        terminal.begin(SimpleNamespace(n_rows=n_rows, n_rows_in_file=n_in_file, n_columns=1), 0)
        for _ in range(3):
            clock.now += 20
            terminal.advance([Result(id="1", text="Fine.")], SimpleNamespace(model=model))

    assert capsys.readouterr().err.count("--model fast") == n_hints
