"""One run of extraction, from a file of texts to saved results."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import islice, tee
from pathlib import Path
from typing import Protocol

from spacy_ssa.analysis.terms import Terms
from spacy_ssa.batch.journal import Journal, journal_path, open_journal
from spacy_ssa.batch.language import Routes, find_routes
from spacy_ssa.batch.limits import default_workers
from spacy_ssa.batch.models import ModelChoice
from spacy_ssa.batch.repeats import Repeats
from spacy_ssa.batch.reporting import Report
from spacy_ssa.batch.source import Input, Source, open_source
from spacy_ssa.batch.totals import Totals
from spacy_ssa.batch.workers import Found, ModelFacts, Workers, start_workers
from spacy_ssa.core.errors import SsaError
from spacy_ssa.core.offsets import quote
from spacy_ssa.core.record import Result
from spacy_ssa.formats.outputs import check_outputs
from spacy_ssa.formats.results.schema import Results
from spacy_ssa.formats.results.writing import require_results_suffix, write_results
from spacy_ssa.model.bundle_names import card_of

Chunks = Iterator[list[Result]]


@dataclass(frozen=True, slots=True, kw_only=True)
class Job:
    """`workers` is the number of processes, or None to suit the input and the machine.

    about: Keep only the opinions on these things.
    is_mixed: Read rows of another language with a second model, however few they are.
    """

    input: Input
    model: ModelChoice
    output: Path | None = None
    report: Report | None = None
    about: Sequence[str] = ()
    is_mixed: bool = False
    workers: int | None = None
    restart: bool = False


class Watcher(Protocol):
    """Whoever follows a run."""

    def note(self, message: str) -> None: ...

    def warn(self, message: str) -> None: ...

    def begin(self, source: Source, n_done: int) -> None:
        """The model has loaded. An earlier run finished the first `n_done` rows."""

    def advance(self, rows: Sequence[Result], results: Results) -> None:
        """These rows of `results` are finished, and safe from a kill."""

    def stage(self, name: str, done: int, total: int | None) -> None:
        """How far the report has come."""


def run_extraction(job: Job, watcher: Watcher) -> Totals:
    """All that can be checked is checked before the model loads. Outputs appear at the end."""
    report_path = job.report.path if job.report else None
    if job.output:
        require_results_suffix(job.output)
    if job.report:
        job.report.check()
    saved_themes = job.report.save_categories if job.report else None
    categories = job.report.categories if job.report else None
    if job.about:
        Terms.of_things(job.about, "en")
    check_outputs(
        [job.output, report_path, saved_themes],
        [job.input.path, categories],
    )
    saved = job.output or report_path
    with (
        open_source(job.input) as source,
        open_journal(saved and journal_path(saved), restart=job.restart) as journal,
    ):
        for note in source.notes:
            watcher.note(note)
        if job.report:
            job.report.check_columns(source.kept, source.rows)
        journal.agree({"input or the choice of its rows and columns": source.fingerprint})
        routes = find_routes(job.model, source.languages, job.input.lang, is_mixed=job.is_mixed)
        n_workers = job.workers or default_workers(
            source.n_characters, is_multilingual=routes.needs_multilingual
        )
        with start_workers(routes, n_workers) as workers:
            facts = workers.facts()
            _check_model(job, facts, journal)
            if card_of(job.model.model) is None and facts.lang != "xx":
                routes = replace(routes, fixed=facts.lang)
            if warning := routes.warning():
                watcher.warn(warning)
            chunks = partial(_labelled_chunks, source, routes)
            terms = cache(partial(Terms.of_things, job.about))
            choose = partial(_about, terms) if job.about else lambda row: row
            is_sample = source.n_rows < source.n_rows_in_file
            results = Results(
                model=facts.name,
                threshold=facts.threshold,
                lang=routes.main,
                is_mixed=routes.is_mixed,
                kept=source.kept,
                rows=lambda: map(choose, _finished_rows(chunks(), journal)),
                has_columns=source.n_columns > 1,
                sampled_from=source.n_rows_in_file // source.n_columns if is_sample else None,
            )
            totals = _analyse(source, chunks, journal, workers, results, watcher, choose)
        if job.output:
            write_results(results, job.output)
        for note in job.report.write(results, watcher.stage) if job.report else ():
            watcher.note(note)
    return totals


def _labelled_chunks(source: Source, routes: Routes) -> Chunks:
    return (list(map(routes.label, chunk)) for chunk in source.chunks())


def _about(terms_in: Callable[[str], Terms], row: Result) -> Result:
    terms, words = terms_in(row.lang), partial(quote, row.text)
    own = (o for o in row.opinions if terms.mention(words(o.target), words(o.expression)))
    return replace(row, opinions=tuple(own))


def _check_model(job: Job, facts: ModelFacts, journal: Journal) -> None:
    if job.input.max_length > facts.max_length:
        raise SsaError(
            f"The model {facts.name} takes texts of up to {facts.max_length:,} characters. "
            f"Give --max-length {facts.max_length} or less."
        )
    journal.agree({"threshold": str(facts.threshold), "model": facts.fingerprint})


def _analyse(
    source: Source,
    chunks: Callable[[], Chunks],
    journal: Journal,
    workers: Workers,
    results: Results,
    watcher: Watcher,
    choose: Callable[[Result], Result],
) -> Totals:
    totals, repeats = Totals(), Repeats()
    for row in _finished_rows(chunks(), journal):
        repeats.meet(_readable(row))[0].opinions = row.opinions
        totals.add(choose(row))
    watcher.begin(source, totals.n_rows)
    left = islice(chunks(), len(journal), None)
    behind, ahead = tee([(row, *repeats.meet(_readable(row))) for row in own] for own in left)
    texts = ([(_readable(row) * is_new, row.lang) for row, _, is_new in own] for own in ahead)
    for own, parsed in zip(behind, workers.extract(texts), strict=True):
        for (_, slot, is_new), opinions in zip(own, parsed, strict=True):
            if is_new:
                slot.opinions = opinions
        chunk, found = [row for row, _, _ in own], [slot.opinions for _, slot, _ in own]
        journal.append(found)
        rows = list(map(choose, _with_opinions(chunk, found)))
        for row in rows:
            totals.add(row)
        watcher.advance(rows, results)
    return totals


def _readable(row: Result) -> str:
    return "" if row.problem else row.text


def _finished_rows(chunks: Chunks, journal: Journal) -> Iterator[Result]:
    for found, chunk in zip(journal, chunks, strict=False):
        yield from _with_opinions(chunk, found)


def _with_opinions(chunk: Sequence[Result], found: Found) -> list[Result]:
    return [replace(row, opinions=opinions) for row, opinions in zip(chunk, found, strict=True)]
