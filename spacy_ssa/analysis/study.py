"""All that a report says of a run's results."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import islice

import numpy as np

from spacy_ssa.analysis.comparison import Comparison, compare
from spacy_ssa.analysis.dates import AmbiguousDates, in_periods, read_dates
from spacy_ssa.analysis.drivers import Drivers, find_drivers
from spacy_ssa.analysis.evidence import Signal, independent, signals_of
from spacy_ssa.analysis.facets import Facets, choose_facets
from spacy_ssa.analysis.language import language_of
from spacy_ssa.analysis.tally import Mask, Tally
from spacy_ssa.analysis.themes import Themes, find_themes, match_categories
from spacy_ssa.analysis.topics import Section, find_section
from spacy_ssa.analysis.trends import Trends, find_trends
from spacy_ssa.analysis.vectors import Embed, by_words
from spacy_ssa.core.stars import read_number
from spacy_ssa.formats.results.schema import Results

Progress = Callable[[str, int, int | None], None]
"""Is told a stage's name, how much of it is done, and of how much if that is known."""

N_SAMPLED = 500
_N_THINGS = 600  # For all the reviews, and as many again shared among the other sections.
_N_CHECKED = 4000


@dataclass(frozen=True, slots=True, kw_only=True)
class Study:
    """`sections` begins with all the reviews. `caveats` are sentences on what could not be done."""

    results: Results
    facets: Facets
    tally: Tally
    themes: Themes
    has_categories: bool
    sections: list[Section]
    trends: Trends | None
    drivers: Drivers | None
    comparisons: list[Comparison]
    n_foreign: int
    caveats: list[str]

    def name_of(self, signal: Signal) -> str:
        return self.themes.themes[signal.theme].name


@contextmanager
def open_study(
    results: Results,
    *,
    asked: Facets,
    categories: Mapping[str, Sequence[str]] | None,
    embed: Embed | None,
    progress: Progress,
) -> Iterator[Study]:
    """Without `embed`, opinions are grouped by their words alone."""
    facets = choose_facets(asked, results.kept, list(islice(results.rows(), N_SAMPLED)))
    with closing(Tally(results.lang, facets.names)) as tally:
        for number, result in enumerate(results.rows()):
            tally.add(result)
            if not number % 500:
                progress("Counting", number, None)
        tally.finish()
        advance = partial(progress, "Finding themes")
        if categories:
            themes = match_categories(tally, categories, embed, advance)
        else:
            themes = find_themes(tally, embed or by_words(results.lang), advance)
        signals, is_evidence = signals_of(tally, themes), independent(tally)
        caveats = (
            []
            if embed
            else [
                "No sentence encoder could be loaded, so opinions are grouped by their words alone."
            ]
        )
        try:
            trends = _trends(tally, facets, signals, is_evidence, caveats)
        except AmbiguousDates as error:
            if asked.date:
                raise
            trends = None
            caveats.append(str(error))
        comparisons = [compare(c, tally.cells[c], signals, is_evidence) for c in facets.split_by]
        checked = list(tally.spread(_N_CHECKED))
        foreign = (r for r in checked if r.lang != "xx" and language_of(r.text) not in ("", r.lang))
        n_foreign = len({result.id for result in foreign})
        yield Study(
            results=results,
            facets=facets,
            tally=tally,
            themes=themes,
            has_categories=bool(categories),
            sections=_sections(tally, themes, comparisons, with_empty=bool(categories)),
            trends=trends,
            drivers=_drivers(tally, themes, facets.rating, signals, is_evidence)
            if facets.rating
            else None,
            comparisons=comparisons,
            n_foreign=round(n_foreign * len(tally.review_of_text) / max(len(checked), 1)),
            caveats=caveats,
        )


def _trends(
    tally: Tally, facets: Facets, signals: list[Signal], is_evidence: Mask, caveats: list[str]
) -> Trends | None:
    if not facets.date:
        return None
    cells = tally.cells[facets.date]
    days = read_dates(cells.values, facets.date, facets.date_order)
    if (periods := in_periods([days[code] for code in cells.codes.tolist()])) is None:
        return None
    if n_undated := int((periods.numbers < 0).sum()):
        caveats.append(f'The trends leave out {n_undated:,} without a usable "{facets.date}".')
    return find_trends(periods, signals, is_evidence)


def _drivers(
    tally: Tally, themes: Themes, column: str, signals: list[Signal], is_evidence: Mask
) -> Drivers:
    cells = tally.cells[column]
    ratings = np.array([read_number(cell) for cell in cells.values], dtype=float)[cells.codes]
    ratings[~is_evidence] = np.nan
    # General remarks are left out: "awful" restates the rating, and would hide what caused it.
    return find_drivers(ratings, signals, signals_of(tally, themes, "other"))


def _sections(
    tally: Tally, themes: Themes, comparisons: Sequence[Comparison], *, with_empty: bool
) -> list[Section]:
    columns = tally.columns
    parts = [(f"Text: {name}", columns.codes == n) for n, name in enumerate(columns.values) if name]
    for own in comparisons:
        groups = own.numbers[tally.review_of_text]
        parts += ((f"{own.column}: {name}", groups == n) for n, name in enumerate(own.groups))
    find = partial(find_section, tally, themes)
    whole = find(
        "", np.ones(len(tally.review_of_text), dtype=bool), _N_THINGS, with_empty=with_empty
    )
    return [
        whole,
        *(find(name, mask, _N_THINGS // len(parts), with_empty=False) for name, mask in parts),
    ]
