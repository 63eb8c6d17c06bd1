"""The report: what reviews like and dislike, as one offline page of bounded size."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from spacy_ssa.analysis.findings import compare, find, in_reading_order
from spacy_ssa.analysis.tally import Tally
from spacy_ssa.analysis.things import Categories
from spacy_ssa.core.atomic import atomic_write
from spacy_ssa.core.printable import shorten
from spacy_ssa.core.record import Result
from spacy_ssa.formats.tables.table import name_key, no_column
from spacy_ssa.views.pages import fill
from spacy_ssa.views.quotes import add_quotes

_MAX_PARTS = 40
_N_THINGS = 600  # for all the reviews, and as many again shared among the parts


@dataclass(frozen=True, slots=True, kw_only=True)
class ReportSettings:
    """What a report says of its source, and how it groups opinions.

    threshold: Opinions with a lower score are left out.
    lang: The language in which targets are reduced to their lemmas.
    categories: Each category's terms, as `formats.categories.read_categories` gives them.
    split_by: The name of a kept column.
    """

    title: str = "Reviews"
    model: str | None = None
    threshold: float | None = None
    lang: str = "en"
    categories: Mapping[str, Sequence[str]] | None = None
    split_by: str | None = None


def write_report(results: Iterable[Result], path: Path, *, settings: ReportSettings) -> None:
    """Read the results once, in constant memory. Each result is one review."""
    categories = Categories(settings.categories, settings.lang) if settings.categories else None
    with atomic_write(path) as draft, closing(Tally(settings.lang, categories)) as tally:
        n_skipped = 0
        for result in results:
            if result.problem:
                n_skipped += 1
            else:
                tally.add(_above(result, settings.threshold), _part(result, settings.split_by))
        tally.finish()
        parts = in_reading_order(tally.largest_parts(_MAX_PARTS)) if settings.split_by else []
        sections = [find(tally, None, _N_THINGS)]
        sections += [find(tally, part, _N_THINGS // len(parts)) for part in parts]
        page = fill(
            "report",
            settings=settings,
            sections=sections,
            graphs=add_quotes(tally, sections),
            comparison=compare(tally, sections[0], parts),
            sides=tally.sides,
            n_parts=tally.n_parts(),
            n_opinions=tally.n_opinions,
            n_skipped=n_skipped,
        )
        draft.write_text(page, encoding="utf-8")


def _above(result: Result, threshold: float | None) -> Result:
    kept = (o for o in result.opinions if o.score is None or o.score >= (threshold or 0))
    return replace(result, opinions=tuple(kept))


def _part(result: Result, column: str | None) -> str:
    if not column:
        return ""
    alike = (name for name in result.kept if name_key(name) == name_key(column))
    name = column if column in result.kept else next(alike, None)
    if name is None:
        fix = "Split the report by one of them, or extract again and keep this one."
        raise no_column("The kept data", column, result.kept, fix)
    return shorten(result.kept[name], 100)
