"""Reading saved results back, whichever format they have."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from spacy_ssa.core.errors import SsaError
from spacy_ssa.core.record import Result
from spacy_ssa.formats.options import FOUND, Layout
from spacy_ssa.formats.record_loop import BadRecord, Log
from spacy_ssa.formats.results.cells import read_opinion_table, read_share
from spacy_ssa.formats.results.grouping import Entry, entries, gather, group_opinions
from spacy_ssa.formats.results.schema import OFFSET_COLUMNS, Results, kept_columns
from spacy_ssa.formats.tables.table import Row, name_key

_FIX = "Give a file that `spacy-ssa extract --output` wrote."


def read_results(path: Path, layout: Layout = FOUND) -> Results:
    """Where runs were joined, the threshold is their highest, below which some have no opinions."""
    table = read_opinion_table(path, layout=layout)
    nested = table.find("opinions") is not None
    for name in ("text", "opinions" if nested else "expression", "model", "threshold"):
        table.require(name, _FIX)
    first = dict(
        zip(map(name_key, table.columns), next(table.rows(), Row("", ())).cells, strict=False)
    )
    kept = kept_columns(table.columns, 1 if first.get("formatversion", "").startswith("1") else 2)
    own = {name_key(name): name for name in (*OFFSET_COLUMNS, "text_column", "sampled_from")}
    columns = {
        name if name in kept else own.get(name_key(name), name_key(name)): index
        for index, name in enumerate(table.columns)
    }
    sampled_from = "" if "sampled_from" in kept else first.get("sampledfrom", "")

    def rows() -> Iterator[Entry]:
        return entries(table, columns)

    runs: dict[tuple[str, str], None] = {}
    langs: Counter[str] = Counter()
    for row in rows():
        if row["model"]:
            runs[row["model"], row["threshold"]] = None
            langs[row["lang"] or "xx"] += not row["problem"]
    thresholds = [share for _, cell in runs if (share := read_share(cell)) is not None]
    if not thresholds:
        raise SsaError(f"{path}: no row gives a model and a threshold. {_FIX}")

    def results() -> Iterator[Result]:
        groups = ([row] for row in rows()) if nested else _groups(rows)
        return (_result(path, group, kept) for group in groups)

    saved = Results(
        model=", ".join({model: None for model, _ in runs}),
        threshold=max(thresholds),
        lang=max(langs, key=langs.__getitem__),
        is_mixed=len(+langs) > 1,
        kept=kept,
        rows=results,
        has_columns="text_column" in columns.keys() - kept,
        sampled_from=int(sampled_from) if sampled_from.isdecimal() else None,
    )
    return saved if len(set(thresholds)) == 1 else at_threshold(saved, max(thresholds))


def at_threshold(results: Results, threshold: float) -> Results:
    """Without the opinions that score less. Those that a person added have no score, and stay."""

    def rows() -> Iterator[Result]:
        for result in results.rows():
            sure = (o for o in result.opinions if o.score is None or o.score >= threshold)
            yield replace(result, opinions=tuple(sure))

    return replace(results, threshold=threshold, rows=rows)


def _groups(rows: Callable[[], Iterator[Entry]]) -> Iterable[list[Entry]]:
    """A sheet in the order that we wrote streams. One that was sorted or added to is held whole."""
    last = 0
    for row in rows():
        if not row["row"].isdecimal() or len(row["row"]) > 15 or int(row["row"]) < last:
            return gather(rows())
        last = int(row["row"])
    return (group for _, run in groupby(rows(), lambda row: row["row"]) for group in gather(run))


def _result(path: Path, group: list[Entry], kept: Sequence[str]) -> Result:
    log, first = Log(str(path)), group[0]
    try:
        opinions = group_opinions(group, log)
        if any(opinion.expression and not opinion.polarity for opinion in opinions):
            raise BadRecord("an opinion of this text has no polarity")
    except BadRecord as error:
        raise SsaError(f"{path}, {log.record}: {error}. Correct the row.") from None
    return Result(
        id=first["id"],
        text=first["text"],
        # Clearing the expression is how a person strikes an opinion out.
        opinions=tuple(opinion for opinion in opinions if opinion.expression),
        kept={name: first[name] for name in kept},
        problem=first["problem"] or None,
        column="" if "text_column" in kept else first["text_column"],
        lang=first["lang"].strip(),
    )
