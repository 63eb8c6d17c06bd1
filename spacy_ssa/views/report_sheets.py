"""The report as a workbook: its summary tables, and every opinion behind them."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from spacy_ssa.analysis.findings import Link, caveats_of, describe, findings_of
from spacy_ssa.analysis.study import Study
from spacy_ssa.analysis.tally import DISLIKED, LIKED, grouped
from spacy_ssa.analysis.topics import Topic, thing_name
from spacy_ssa.core.opinion import ROLES
from spacy_ssa.formats.results.phrases import words_cell
from spacy_ssa.formats.results.writing import kept_cell
from spacy_ssa.formats.tables.table import Cell, distinct_names
from spacy_ssa.formats.tables.workbook_writing import Sheet, write_workbook

Rows = Iterator[Sequence[Cell]]

_SHARES = ("polarity", "reviews", "out_of", "share")
_OWN = ("id", "theme", "thing", "polarity", *ROLES[::-1], "intensity", "score", "text")
_OWN += ("counts_for_theme", "counts_for_thing")


def write_report_sheets(study: Study, path: Path) -> None:
    extra = ["text_column"] * study.results.has_columns + ["period"] * bool(study.trends)
    tables: list[tuple[str, Sequence[str], Callable[[Study], Rows], object]] = [
        ("Findings", ("finding",), _findings, True),
        ("Themes", ("theme", *_SHARES), partial(_topics, topics=study.sections[0].themes), True),
        ("Things", ("thing", *_SHARES), partial(_topics, topics=study.sections[0].things), True),
        ("Over time", ("theme", "period", *_SHARES, "change"), _trends, study.trends),
        (
            "Ratings",
            ("theme", "polarity", "reviews", "effect", "low", "high", "clear"),
            _drivers,
            study.drivers,
        ),
        (
            "Groups",
            ("theme", "column", "group", *_SHARES, "difference"),
            _groups,
            study.comparisons,
        ),
        ("Opinions", distinct_names((*_OWN, *extra, *study.results.kept)), _opinions, True),
    ]
    write_workbook(
        path,
        (Sheet(name, columns, partial(rows, study)) for name, columns, rows, has in tables if has),
    )


def _polarity(study: Study, side: int) -> str:
    return {LIKED: "Positive", DISLIKED: "Negative"}.get(side, study.tally.sides[side].name)


def _share(study: Study, side: int, count: int, size: int) -> list[Cell]:
    return [_polarity(study, side), count, size, round(count / size, 4) if size else None]


def _findings(study: Study) -> Rows:
    for finding in findings_of(study):
        yield ["".join(part.words if isinstance(part, Link) else part for part in finding)]
    yield from ([caveat] for caveat in caveats_of(study))
    yield [
        "Every number counts reviews. For the same numbers from the sheet Opinions, sum "
        "counts_for_theme by theme and polarity, or counts_for_thing by thing and polarity."
    ]


def _topics(study: Study, topics: list[Topic]) -> Rows:
    for topic in topics:
        for side in topic.columns or (LIKED, DISLIKED):
            yield [topic.name, *_share(study, side, topic.on(side), study.tally.n_reviews)]


def _trends(study: Study) -> Rows:
    assert (trends := study.trends)
    for trend in trends.trends:
        change = describe(trend.change, trends) if trend.change else None
        for label, count, size in zip(
            trends.periods.labels, trend.counts.tolist(), trends.sizes.tolist(), strict=True
        ):
            yield [
                study.name_of(trend.signal),
                label,
                *_share(study, trend.signal.side, count, size),
                change,
            ]


def _drivers(study: Study) -> Rows:
    for own in study.drivers.drivers if study.drivers else ():
        figures = (round(float(figure), 2) for figure in (own.effect, own.low, own.high))
        yield [
            study.name_of(own.signal),
            _polarity(study, own.signal.side),
            own.n_reviews,
            *figures,
            "yes" if own.is_clear else "no",
        ]


def _groups(study: Study) -> Rows:
    for own in study.comparisons:
        for contrast in own.contrasts:
            cells = zip(
                own.groups,
                contrast.counts.tolist(),
                own.sizes.tolist(),
                contrast.marks.tolist(),
                strict=True,
            )
            for group, count, size, mark in cells:
                share = _share(study, contrast.signal.side, count, size)
                yield [
                    study.name_of(contrast.signal),
                    own.column,
                    group,
                    *share,
                    (None, "higher", "lower")[mark],
                ]


def _opinions(study: Study) -> Rows:
    """A row counts if it is its review's first on that theme or thing, with that polarity."""
    tally, themes = study.tally, study.themes
    by_thing = grouped(tally.things.codes, np.arange(len(tally.side)))
    things = {number: thing_name(tally, own) for number, own in by_thing.items()}
    firsts = np.zeros((2, len(themes.opinions)), dtype=np.int64)
    for row, keys in enumerate((themes.numbers, tally.things.codes[themes.opinions])):
        keys = (keys * len(tally.sides) + tally.side[themes.opinions]) * tally.n_reviews
        firsts[row, np.unique(keys + tally.review[themes.opinions], return_index=True)[1]] = 1
    for text, rows in grouped(tally.text[themes.opinions], np.arange(len(themes.opinions))).items():
        result = tally.result(text)
        shared: list[Cell] = [result.column] * study.results.has_columns
        if study.trends:
            period = study.trends.periods.numbers[tally.review_of_text[text]]
            shared.append(study.trends.periods.labels[period] if period >= 0 else None)
        shared += map(kept_cell, result.kept.values())
        for row, number in zip(rows.tolist(), themes.opinions[rows].tolist(), strict=True):
            opinion = result.opinions[tally.position[number]]
            yield [
                result.id,
                themes.themes[themes.numbers[row]].name,
                things[int(tally.things.codes[number])],
                _polarity(study, int(tally.side[number])),
                *(words_cell(result.text, opinion.phrase(role)) for role in ROLES[::-1]),
                opinion.intensity,
                opinion.score,
                result.text,
                *firsts[:, row].tolist(),
                *shared,
            ]
