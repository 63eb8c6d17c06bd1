"""A report's opening: a few plain sentences, each with the place of its evidence."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from spacy_ssa.analysis.comparison import Comparison
from spacy_ssa.analysis.drivers import Drivers
from spacy_ssa.analysis.evidence import FEWEST_REVIEWS, Signal
from spacy_ssa.analysis.study import Study
from spacy_ssa.analysis.tally import DISLIKED, LIKED
from spacy_ssa.analysis.trends import Change, Trends
from spacy_ssa.core.printable import percent, plural

_NOUNS = {LIKED: "praise for", DISLIKED: "complaints about"}


class Link(NamedTuple):
    """Words of a finding, and the id of what bears them out."""

    words: str
    place: str


Finding = list[str | Link]


def findings_of(study: Study) -> list[Finding]:
    whole = study.sections[0]
    if not len(study.tally.side):
        return [["No opinions were found."]]
    mixed = whole.moods.get("mixed", 0)
    complain, praise = (
        _amount(whole.moods.get(m, 0) + mixed, whole.n_reviews) for m in ("dislikes", "likes")
    )
    found: list[Finding] = [
        [
            f"Of {plural(whole.n_reviews, 'review')}, ",
            Link(f"{complain} hold a complaint and {praise} hold praise", "moods0"),
            ".",
        ]
    ]
    for side, opening in ((DISLIKED, "The commonest complaint"), (LIKED, "The commonest praise")):
        if leaders := whole.leaders(side)[:3]:
            items: list[Finding] = [
                [
                    Link(f"“{t.name}”", f"theme0-{t.number}"),
                    f" ({_amount(t.on(side), whole.n_reviews)})",
                ]
                for t in leaders
            ]
            found.append(
                [f"{opening} is {'on ' * study.has_categories}", *items[0], *_rest(items[1:]), "."]
            )
    if whole.n_reviews < 2 * FEWEST_REVIEWS:
        return [*found, ["These are too few reviews for firm conclusions."]]
    if study.trends:
        found += _changes(study, study.trends)
    if study.drivers:
        found.append(_cost(study, study.drivers))
    return found + [_difference(study, own, n) for n, own in enumerate(study.comparisons)]


def caveats_of(study: Study) -> Iterator[str]:
    """What became of the rows that are not plain reviews."""
    tally, n_duplicates = study.tally, int(study.tally.is_duplicate.sum())
    if total := study.results.sampled_from:
        yield f"This is a random sample of the file's {total:,} rows."
    if tally.n_empty:
        yield f"Left out as empty: {plural(tally.n_empty, 'row')}."
    if tally.n_skipped:
        yield f"Not analysed: {plural(tally.n_skipped, 'row')}."
    if n_duplicates:
        yield f"Duplicates of another row: {n_duplicates:,}. They are counted."
    if study.n_foreign:
        rows = plural(study.n_foreign, "row")
        yield f"Not in the model's language, and so unreliable: about {rows}."
    yield from study.caveats


def describe(change: Change, trends: Trends) -> str:
    unit, label = trends.periods.unit, trends.periods.labels[change.start]
    when = f"the week of {label}" if unit == "week" else label
    inside, outside = percent(change.inside), percent(change.outside)
    if change.kind == "peaked":
        return f"peaked at {inside} in {when}, against {outside} otherwise"
    return f"{change.kind} from {outside} to {inside}, starting in {when}"


def _subject(study: Study, signal: Signal) -> str:
    name = f"“{study.name_of(signal)}”"
    if not study.has_categories:
        return name
    return f"{_NOUNS.get(signal.side, study.tally.sides[signal.side].name + ' on')} {name}"


def _changes(study: Study, trends: Trends) -> list[Finding]:
    changes = [(trend.signal, trend.change) for trend in trends.trends if trend.change]
    if not changes:
        return [
            [Link("No theme changed over time", "trends"), " by more than chance could explain."]
        ]
    # A growing complaint is the news that a reader most needs.
    changes.sort(key=lambda pair: pair[0].side != DISLIKED or pair[1].kind == "fell")
    return [
        [
            "The share of reviews with ",
            Link(_subject(study, s), f"trend{s.theme}-{s.side}"),
            f" {describe(change, trends)}.",
        ]
        for s, change in changes[:2]
    ]


def _cost(study: Study, drivers: Drivers) -> Finding:
    costly = [d for d in drivers.drivers if d.is_clear and d.effect < 0 and d.signal.side != LIKED]
    if not costly:
        return [
            Link("No complaint goes clearly with a lower rating", "drivers"),
            " in these reviews.",
        ]
    worst, most = costly[0], min(costly, key=lambda driver: driver.effect * driver.n_reviews)
    finding: Finding = [
        "Reviews with ",
        Link(_subject(study, worst.signal), "drivers"),
        f" rate {-worst.effect:.1f} lower, other things equal.",
    ]
    if most is not worst:
        finding += [
            " Counting how often it comes up, ",
            Link(_subject(study, most.signal), "drivers"),
            " weighs most.",
        ]
    return finding


def _difference(study: Study, comparison: Comparison, number: int) -> Finding:
    place = f"comparison{number}"
    if not comparison.contrasts or not (contrast := comparison.contrasts[0]).marks.any():
        return [
            Link(f"No theme differs by {comparison.column}", place),
            " by more than chance could explain.",
        ]
    group = min(contrast.marks.nonzero()[0], key=lambda g: (contrast.marks[g] < 0, contrast.p[g]))
    count, size = contrast.counts[group], comparison.sizes[group]
    rest = (len(contrast.signal.reviews) - count) / (study.tally.n_reviews - size)
    return [
        f"For {comparison.column} “{comparison.groups[group]}”, ",
        f"{percent(count / size)} of reviews have ",
        Link(_subject(study, contrast.signal), place),
        f", against {percent(rest)} of the others.",
    ]


def _amount(count: int, total: int) -> str:
    return percent(count / total) if total >= 2 * FEWEST_REVIEWS else f"{count:,}"


def _rest(items: Sequence[Sequence[str | Link]]) -> Finding:
    return [
        part
        for joint, item in zip((", followed by ", " and "), items, strict=False)
        for part in (joint, *item)
    ]
