"""What `extract` and `report` show as they run. Only results go to standard output."""

import re
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path

import typer
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TaskID, TimeRemainingColumn

from spacy_ssa.batch.source import Source
from spacy_ssa.batch.totals import Totals
from spacy_ssa.core.record import Result
from spacy_ssa.formats.results.phrases import words_cell
from spacy_ssa.formats.results.schema import Results
from spacy_ssa.formats.results.writing import json_line
from spacy_ssa.model.bundle_names import FAST, card_of

Printer = Callable[[Result, Results], None]

_LOG_SECONDS = 30
_LONG_RUN = timedelta(minutes=30)
_COLOURS = {"Positive": "green", "Negative": "red"}


def as_json(result: Result, results: Results) -> None:
    typer.echo(json_line(result, results).encode())


def as_text(result: Result, results: Results) -> None:
    if result.problem:
        typer.echo(_one_line(f"{result.id}: not analysed ({result.problem})"))
        return
    column = f" ({result.column})" if result.column else ""
    typer.echo(_one_line(f"{result.id}{column}: {result.text}"))
    for opinion in result.opinions:
        words = f'"{words_cell(result.text, opinion.expression)}"'
        for link, phrase in (("about", opinion.target), ("from", opinion.holder)):
            words += f' {link} "{words_cell(result.text, phrase)}"' if phrase else ""
        polarity = typer.style(f"{opinion.polarity:8}", fg=_COLOURS.get(opinion.polarity))
        score = "" if opinion.score is None else f"{opinion.score:.2f}"
        typer.echo(f"    {polarity} {score}  {_one_line(words)}")


class Terminal:
    """A bar on a terminal, and a line now and then in a log."""

    def __init__(self, printer: Printer | None) -> None:
        self._printer = printer
        console = Console(stderr=True)
        self._bar = Progress(
            "{task.description}",
            BarColumn(),
            MofNCompleteColumn(),
            TimeRemainingColumn(),
            console=console,
            transient=True,
            redirect_stdout=False,
            refresh_per_second=2,
            speed_estimate_period=300,
            # Printed results are their own sign of progress, and would break through a bar.
            disable=not console.is_terminal or bool(printer and Console().is_terminal),
        )
        self._task, self._stage, self._unit = TaskID(0), "", "Rows"
        self._n_left = self._n_unsampled = self._n_new = 0
        self._may_hint = True
        self._began = self._logged = self._advanced = time.monotonic()

    @contextmanager
    def watching(self, *, resumable: bool) -> Iterator[None]:
        try:
            yield
        except KeyboardInterrupt:
            if resumable and self._n_new:
                self.note("Stopped. Run the same command to go on from here.")
            raise
        finally:
            if self._bar.live.is_started:
                self._bar.stop()

    def note(self, message: str) -> None:
        typer.echo(_one_line(message), err=True)

    def warn(self, message: str) -> None:
        self.note(f"Warning: {message}")

    def begin(self, source: Source, n_done: int) -> None:
        if n_done:
            self.note(f"Resuming after {n_done:,} of {source.n_rows:,} rows.")
        self._n_left = source.n_rows - n_done
        self._n_unsampled = source.n_rows_in_file - source.n_rows
        self._began = self._logged = self._advanced = time.monotonic()
        self._unit = "Rows" if source.n_columns == 1 else "Texts"
        self._task = self._bar.add_task(self._unit, total=source.n_rows, completed=n_done)
        self._bar.start()

    def advance(self, rows: Sequence[Result], results: Results) -> None:
        if self._printer:
            for row in rows:
                self._printer(row, results)
        self._n_new += len(rows)
        self._n_left -= len(rows)
        self._advanced = time.monotonic()
        self._bar.advance(self._task, len(rows))
        if not self._bar.console.is_terminal and self._advanced - self._logged > _LOG_SECONDS:
            self._logged = self._advanced
            self.note(f"{self._n_left:,} rows and {self._time_for(self._n_left)} left.")
        # The first chunks give a poor rate, as several are in hand at once.
        if self._may_hint and (self._advanced - self._began > _LOG_SECONDS or not self._n_left):
            self._may_hint = False
            self._hint_at_fast(results.model.partition(" + ")[0])

    def _hint_at_fast(self, model: str) -> None:
        card = card_of(model)
        is_long = self._time_for(self._n_new + self._n_left + self._n_unsampled) > _LONG_RUN
        if is_long and card and card.languages == ("en",) and model != FAST:
            self.note(
                f"The whole file takes over half an hour. --model {FAST} --restart reads English "
                "in under half the time, and is a little less accurate."
            )

    def stage(self, name: str, done: int, total: int | None) -> None:
        if name != self._stage:
            for task in self._bar.task_ids:
                self._bar.remove_task(task)
            self._stage, self._task = name, self._bar.add_task(name, total=total)
            self._bar.start()
        self._bar.update(self._task, completed=done, total=total)
        if not self._bar.console.is_terminal and time.monotonic() - self._logged > _LOG_SECONDS:
            self._logged = time.monotonic()
            self.note(f"{name}: {done:,} done." if done else f"{name}.")

    def conclude(self, totals: Totals, written: Sequence[Path]) -> None:
        for problem in totals.problems:
            self.warn(f"{problem}.")
        if n_more := totals.not_analysed - len(totals.problems):
            self.warn(f'{n_more:,} more rows were not analysed. Their "problem" says why.')
        self.note(
            f"{self._unit} read: {totals.n_rows:,} ({totals.with_opinions:,} with opinions, "
            f"{totals.without_opinions:,} without, {totals.empty:,} empty, "
            f"{totals.not_analysed:,} not analysed)."
        )
        counts = ", ".join(f"{n:,} {label}" for label, n in totals.polarities.most_common())
        self.note(f"Opinions: {totals.polarities.total():,}" + (f" ({counts})." if counts else "."))
        if self._n_unsampled and self._n_new:
            n_all = totals.n_rows + self._n_unsampled
            self.note(f"At this sample's rate, all {n_all:,} rows take {self._time_for(n_all)}.")
        for path in written:
            self.note(f"Wrote {path}.")

    def _time_for(self, n_rows: int) -> timedelta:
        return timedelta(seconds=round((self._advanced - self._began) / self._n_new * n_rows))


def _one_line(text: str) -> str:
    """Without control characters, which a terminal would obey, or any that it cannot show."""
    line = re.sub(r"[\s\x00-\x1f\x7f-\x9f]+", " ", text).rstrip()
    return line.encode(sys.stdout.encoding, errors="replace").decode(sys.stdout.encoding)
