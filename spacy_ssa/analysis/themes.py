"""Sorting opinions into themes: those that they fall into by meaning, or the user's categories."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import chain
from typing import Literal

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage

from spacy_ssa.analysis.gists import reads_well, says_something
from spacy_ssa.analysis.tally import Coded, Ints, Tally, grouped
from spacy_ssa.analysis.terms import Terms
from spacy_ssa.analysis.vectors import MOST_EMBEDDED, Embed, Vectors, in_chunks, unit

Advance = Callable[[int, int], None]

_N_CLUSTERED = 2000
_N_THEMES = 30
_CUT, _CENTRE_CUT = 0.6, 0.33
"""The cosine distances within which two clusters join: of their members, and of their centres."""
_NEAR_THEME, _NEAR_TERM = 0.55, 0.45
_N_TERMS = 12


@dataclass(frozen=True, slots=True)
class Theme:
    """`terms` would find it again as a category. Only a `kind` of "theme" says something."""

    name: str
    kind: Literal["theme", "general", "other"] = "theme"
    terms: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Themes:
    """Opinion `opinions[i]` is in theme `numbers[i]`. Each is in at least one."""

    themes: list[Theme]
    numbers: Ints
    opinions: Ints


_GENERAL = Theme("General remarks", "general")


def find_themes(tally: Tally, embed: Embed, advance: Advance) -> Themes:
    """Each side's commonest gists are clustered, and the others join the nearest cluster."""
    gists, codes = _gists(tally)
    themes = [_GENERAL, Theme("Other remarks", "other")]
    numbers = (codes >= 0).astype(np.int64)
    by_side = grouped(tally.side[codes >= 0], np.flatnonzero(codes >= 0))
    counts = {s: np.bincount(codes[own], minlength=len(gists)) for s, own in by_side.items()}
    most = min(_N_CLUSTERED, MOST_EMBEDDED // max(len(by_side), 1))
    seeds = {
        s: np.argsort(-n, kind="stable")[: min(most, (n > 0).sum())] for s, n in counts.items()
    }
    first = np.unique(np.concatenate([*seeds.values(), np.zeros(0, dtype=np.int64)]))
    if not len(first):
        return Themes(themes, numbers, np.arange(len(codes)))
    order = np.concatenate([first, np.setdiff1d(np.arange(len(gists)), first)])
    chunks = _vectors(gists, order, embed, advance)
    _, known = exact = next(chunks)
    centres = {
        side: _centres(known[np.searchsorted(first, own)], counts[side][own])
        for side, own in seeds.items()
    }
    nearest = {side: np.zeros(len(gists), dtype=np.int64) for side in centres}
    closeness = {side: np.zeros(len(gists)) for side in centres}
    for places, vectors in chain([exact], chunks):
        for side in centres:
            likeness = vectors @ centres[side].T
            nearest[side][places], closeness[side][places] = likeness.argmax(1), likeness.max(1)
    for side, own in by_side.items():
        near = own[closeness[side][codes[own]] >= _NEAR_THEME]
        clusters = list(grouped(nearest[side][codes[near]], near).values())
        sizes = [len(np.unique(tally.review[members])) for members in clusters]
        for place in np.argsort(-np.array(sizes), kind="stable")[:_N_THEMES]:
            if sizes[place] >= max(2, tally.n_reviews / 1000):
                numbers[clusters[place]] = len(themes)
                themes.append(_named(tally, clusters[place], gists, codes, closeness[side], themes))
    return Themes(themes, numbers, np.arange(len(codes)))


def match_categories(
    tally: Tally, categories: Mapping[str, Sequence[str]], embed: Embed | None, advance: Advance
) -> Themes:
    """By the categories' words, or failing that, by the one term that is nearest in meaning."""
    themes = [_GENERAL, Theme("In no category", "other")]
    themes += (Theme(name, terms=tuple(terms)) for name, terms in categories.items())
    places = {name: place for place, name in enumerate(categories, start=2)}
    terms, found = cache(partial(Terms, categories)), Coded[tuple[int, ...]]()
    for target, expression, lang in _wordings(tally):
        found.add(tuple(places[name] for name in terms(lang).categories(target, expression)))
    gists, codes = _gists(tally)
    fallback = np.ones(len(gists) + 1, dtype=np.int64)
    fallback[-1] = 0
    keys = [(places[name], term) for name, own in categories.items() for term in (name, *own)]
    if embed and gists:
        anchors = embed([tally.subjects.gist("", term, tally.lang) or term for _, term in keys])
        owners = np.array([place for place, _ in keys])
        for rows, vectors in _vectors(gists, np.arange(len(gists)), embed, advance):
            likeness = vectors @ anchors.T
            fallback[rows] = np.where(likeness.max(1) >= _NEAR_TERM, owners[likeness.argmax(1)], 1)
    choices = zip(found.codes.tolist(), fallback[codes].tolist(), strict=True)
    pairs = [
        (n, row) for row, (code, other) in enumerate(choices) for n in found.values[code] or [other]
    ]
    return Themes(themes, *np.array(pairs, dtype=np.int64).reshape(-1, 2).T)


def _wordings(tally: Tally) -> Iterator[tuple[str, ...]]:
    """Each opinion's thing, expression and language."""
    fields = tally.names, tally.wordings, tally.langs
    return zip(*(map(own.values.__getitem__, own.codes.tolist()) for own in fields), strict=True)


def _gists(tally: Tally) -> tuple[list[str], Ints]:
    """The distinct gists, commonest first, and each opinion's. That of a general remark is -1."""
    gists = Coded[str]()
    gists.add("")
    for target, expression, lang in _wordings(tally):
        gists.add(tally.subjects.gist(target, expression, lang))
    counts, lengths = np.bincount(gists.codes)[1:], [len(gist) for gist in gists.values[1:]]
    order = np.lexsort((np.array(lengths), -counts))
    ranks = np.concatenate([[-1], np.argsort(order)]).astype(np.int64)
    return [gists.values[1 + number] for number in order], ranks[gists.codes[1:]]


def _vectors(
    gists: Sequence[str], order: Ints, embed: Embed, advance: Advance
) -> Iterator[tuple[Ints, Vectors]]:
    """The gists' numbers and vectors, by chunks. Those that come first in `order` are exact."""
    advance(done := 0, len(order))
    for vectors in in_chunks([gists[number] for number in order], embed):
        yield order[done : done + len(vectors)], vectors
        advance(done := done + len(vectors), len(order))


def _centres(vectors: Vectors, counts: Ints) -> Vectors:
    """Those of the largest clusters. More than will be themes, so small ones stay apart."""
    weighted = vectors * np.sqrt(counts, dtype=np.float32)[:, None]
    clusters = sorted(_clusters(vectors, _CUT), key=lambda own: -counts[own].sum())
    sums = np.stack([weighted[own].sum(0) for own in clusters[: 3 * _N_THEMES]])
    # Two clusters with loose edges can share a heart, as "sound" and "sound quality" do.
    return unit(np.stack([sums[own].sum(0) for own in _clusters(unit(sums), _CENTRE_CUT)]))


def _clusters(vectors: Vectors, cut: float) -> list[Ints]:
    labels = np.zeros(len(vectors), dtype=np.int64)
    if len(vectors) > 1:
        distances = np.maximum(1 - vectors @ vectors.T, 0)[np.triu_indices(len(vectors), 1)]
        labels = fcluster(linkage(distances, "average"), cut, "distance")
    return list(grouped(labels, np.arange(len(labels))).values())


def _named(
    tally: Tally,
    members: Ints,
    gists: Sequence[str],
    codes: Ints,
    closeness: np.ndarray,
    taken: Sequence[Theme],
) -> Theme:
    """By a common, central and short phrase, if possible of several words in the main language."""
    wordings = tally.wordings
    typical = members[tally.is_typical[members]].tolist() or members.tolist()
    telling = [n for n in typical if says_something(wordings.values[wordings.codes[n]])]
    native = [n for n in telling if tally.langs.values[tally.langs.codes[n]] == tally.lang]
    members = np.array(native or telling) if telling else members
    by_gist = grouped(codes[members], members)
    weights = {gist: len(own) ** 0.5 * closeness[gist] ** 4 for gist, own in by_gist.items()}
    ranked = sorted(weights, key=weights.__getitem__, reverse=True)
    _, phrase = max(
        (
            weights[gist]
            * count
            * 0.7 ** abs(words.count(" ") - 1.4)
            / 5 ** (not reads_well(words)),
            words,
        )
        for gist in ranked[:_N_TERMS]
        for words, count in tally.commonest(tally.phrases, by_gist[gist])
    )
    name = phrase[:1].upper() + phrase[1:]
    if name in (theme.name for theme in taken):
        name += f" ({tally.sides[tally.side[members[0]]].name.lower()})"
    return Theme(name, terms=tuple(gists[gist] for gist in ranked[:_N_TERMS]))
