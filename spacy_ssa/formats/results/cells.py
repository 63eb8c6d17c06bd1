"""Opinions as the cells of a table: one opinion a row, or all of a text's in one cell."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from spacy_ssa.core.errors import SsaError
from spacy_ssa.core.opinion import ROLES, Opinion
from spacy_ssa.formats.options import FOUND, Layout
from spacy_ssa.formats.record_loop import BadRecord, Log
from spacy_ssa.formats.results.phrases import offsets_cell, read_phrase, words_cell
from spacy_ssa.formats.results.schema import VERSION
from spacy_ssa.formats.tables.by_suffix import read_table, table_format
from spacy_ssa.formats.tables.table import Cell, Row, Table
from spacy_ssa.formats.tables.table_writing import unguard


def opinion_cells(text: str, opinions: Sequence[Opinion]) -> list[dict[str, Cell]]:
    """A row for each opinion, by column. A text with none has one row with nothing in it."""
    return [
        {
            **{role: words_cell(text, opinion.phrase(role)) for role in ROLES},
            **{f"{role}_offsets": offsets_cell(opinion.phrase(role)) for role in ROLES},
            "polarity": opinion.polarity,
            "intensity": opinion.intensity,
            "score": opinion.score,
        }
        for opinion in opinions
    ] or [{}]


def read_opinions(text: str, cells: Mapping[str, str], log: Log) -> list[Opinion]:
    """The opinions of one row, whose cells are given under our own column names."""
    if "opinions" in cells:
        return _nested_opinions(text, cells["opinions"])
    holder, target, expression = (
        read_phrase(text, cells.get(role, ""), cells.get(f"{role}_offsets", ""), role, log)
        for role in ROLES
    )
    polarity = cells.get("polarity", "").strip()
    if not (expression or target or holder or polarity):
        return []
    opinion = Opinion(
        holder=holder,
        target=target,
        expression=expression,
        polarity=polarity,
        intensity=cells.get("intensity", "").strip() or None,
        score=read_share(cells.get("score", "")),
    )
    return [opinion]


def read_share(cell: str) -> float | None:
    """A number in [0, 1], with a decimal point or comma. None for anything else."""
    if not re.fullmatch(r"\s*[0-9]*[.,]?[0-9]+([eE]-[0-9]+)?\s*", cell):
        return None
    share = float(cell.replace(",", "."))
    return share if share <= 1 else None


def read_opinion_table(path: Path, names: Sequence[str] = (), layout: Layout = FOUND) -> Table:
    """A table whose version is checked, and whose texts are as they were before we wrote them."""
    names = (*names, "expression", "polarity")
    format = table_format(path, names, layout)
    table = read_table(path, names=names, format=format, layout=layout)
    version = table.find("format_version")
    guarded = format in ("csv", "tsv") and table.find("expression_offsets") is not None

    def rows() -> Iterator[Row]:
        for row in table.rows():
            found = "" if version is None or row.problem else row.cells[version].strip()
            if found and not re.fullmatch(rf"[1-{VERSION}]([.,]0+)?", found):
                raise SsaError(
                    f"{path}, {row.place}: these results have format version {found}, and this "
                    f"spacy_ssa reads up to version {VERSION}. Upgrade it, or extract them again."
                )
            yield replace(row, cells=tuple(map(unguard, row.cells))) if guarded else row

    columns = tuple(map(unguard, table.columns)) if guarded else table.columns
    return replace(table, columns=columns, rows=rows)


def _nested_opinions(text: str, cell: str) -> list[Opinion]:
    try:
        opinions = json.loads(cell or "[]")
    except (RecursionError, ValueError):
        opinions = None
    if not isinstance(opinions, list):
        raise BadRecord(f'"opinions" is {cell!r:.40}, but should be a list')
    try:
        return [Opinion.from_dict(opinion, text) for opinion in opinions]
    except SsaError as error:
        raise BadRecord(str(error).rstrip(".")) from None
