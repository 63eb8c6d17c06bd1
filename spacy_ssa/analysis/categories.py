"""The user's categories for the report: each has a name, and the terms that fall in it."""

import json
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from spacy_ssa.core.errors import SsaError
from spacy_ssa.formats.tables.by_suffix import read_table, table_format
from spacy_ssa.formats.tables.table import Table, listing, name_key, no_column
from spacy_ssa.formats.tables.table_writing import write_table
from spacy_ssa.formats.text import read_json, read_lines, require_file, write_text

_MAX_BYTES = 5_000_000
_CATEGORY_NAMES = ("category", "categories", "topic", "theme")
_TERM_NAME = re.compile(r"(term|word|keyword|synonym|thing|target)s?\(?\d*\)?")
_SEPARATOR = re.compile(r"[,;|\t\r\n，、]")

_Entry = tuple[str, str, list[str]]
"""A place in the file, a category's name and cells that list terms."""


def read_categories(path: Path) -> dict[str, tuple[str, ...]]:
    """Read a table, a JSON object or lines like "Rooms: room, bed". A name's spellings merge."""
    require_file(path)
    if path.stat().st_size > _MAX_BYTES:
        raise SsaError(
            f"{path} is over {_MAX_BYTES // 1_000_000} MB, which is too large for a list of "
            "categories. Check that it is the right file."
        )
    spellings: dict[str, str] = {}
    terms: dict[str, list[str]] = {}
    for place, name, cells in _entries(path):
        if not (name := " ".join(name.split())):
            raise SsaError(f"{path}, {place}: these terms have no category. Give it a name.")
        found = (" ".join(term.split()) for cell in cells for term in _SEPARATOR.split(cell))
        key = unicodedata.normalize("NFKC", name).casefold().rstrip(".:")
        terms.setdefault(spellings.setdefault(key, name), []).extend(found)
    if not terms:
        raise SsaError(f"{path} has no categories. Add one with its terms, or leave the file out.")
    return {name: tuple(dict.fromkeys(filter(None, found))) for name, found in terms.items()}


def write_categories(categories: Mapping[str, Sequence[str]], path: Path) -> None:
    """In the form that the suffix names. Any other suffix gets lines."""
    if path.suffix.lower() == ".json":
        write_text(path, json.dumps(categories, ensure_ascii=False, indent=1) + "\n")
    elif path.suffix.lower() in (".csv", ".tsv", ".xlsx"):
        write_table(
            path,
            ("category", "terms"),
            lambda: ((n, ", ".join(own)) for n, own in categories.items()),
        )
    else:
        lines = (
            f"{re.sub('[:：#]', '', name)}: {', '.join(own)}\n" for name, own in categories.items()
        )
        write_text(
            path, "# Edit these themes and give this file as --categories.\n" + "".join(lines)
        )


def _entries(path: Path) -> Iterator[_Entry]:
    if path.suffix.lower() == ".json" and isinstance(data := read_json(path), dict):
        return _from_object(path, data)
    # A line's terms may well hold the name of a column, as in "Display: font, text".
    is_lines = ":" in next(read_lines(path), (0, ""))[1] if path.suffix.lower() == ".txt" else False
    if is_lines or table_format(path, _CATEGORY_NAMES) == "text":
        return _from_lines(path)
    return _from_table(read_table(path, names=_CATEGORY_NAMES))


def _from_object(path: Path, data: dict[str, Any]) -> Iterator[_Entry]:
    for name, value in data.items():
        cells = value if isinstance(value, list) else [value]
        if not all(isinstance(cell, str) for cell in cells):
            raise SsaError(
                f'{path}: the terms of "{name}" are not text. Write {{"Rooms": ["room", "bed"]}}.'
            )
        yield f'"{name}"', name, cells


def _from_lines(path: Path) -> Iterator[_Entry]:
    for number, line in read_lines(path):
        if line.lstrip().startswith("#"):
            continue
        name, *terms = re.split("[:：]", line, maxsplit=1)
        if not terms:
            raise SsaError(
                f"{path}, line {number}: there is no colon after a category's name. "
                'Write each category on one line, as in "Rooms: room, bed".'
            )
        yield f"line {number}", name, terms


def _from_table(table: Table) -> Iterator[_Entry]:
    if (category := table.find(*_CATEGORY_NAMES)) is None:
        fix = 'Head one column "category" and another "terms".'
        raise no_column(table.name, "category", table.columns, fix)
    others = [index for index in range(len(table.columns)) if index != category]
    named = [index for index in others if _TERM_NAME.fullmatch(name_key(table.columns[index]))]
    if not named and len(others) > 1:
        raise SsaError(
            f"{table.name}: the terms could be in any of "
            f'{listing(table.columns[index] for index in others)}. Head their column "terms".'
        )
    # Terms typed one to a cell run on under no heading.
    unheaded = [i for i in others if re.fullmatch(r"column \d+", table.columns[i]) and named]
    columns = (named or others) + [index for index in unheaded if index > named[0]]
    name = ""
    for row in table.rows():
        if row.problem:
            raise SsaError(f"{table.name}, {row.place}: {row.problem}.")
        # A blank or merged cell continues the category above it.
        name = row.cells[category].strip() or name
        yield row.place, name, [row.cells[index] for index in columns]
