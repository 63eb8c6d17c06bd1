"""The rows to analyse, checked and copied aside before any model loads.

The copy is what a run counts, fingerprints and reads again, so standard input needs no special
care, and a file that is edited during the run does no harm.
"""

import hashlib
import json
import random
import shutil
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import IO

from spacy_ssa.analysis.language import language_of
from spacy_ssa.batch.columns import ColumnChoice, choose_columns
from spacy_ssa.batch.limits import MAX_LENGTH, length_problem
from spacy_ssa.core.errors import SsaError
from spacy_ssa.core.record import Result
from spacy_ssa.formats.options import FOUND, Layout
from spacy_ssa.formats.tables.by_suffix import read_table

STDIN = Path("-")
# Chunks depend on the input alone, so that a text has the same neighbours in every run.
CHUNK_ROWS = 256
_CHUNK_CHARACTERS = 30_000


@dataclass(frozen=True, slots=True, kw_only=True)
class Input:
    """Where texts come from, and which of them to take. `lang` is that of them all, if known."""

    path: Path
    format: str | None = None
    sheet: str | None = None
    layout: Layout = FOUND
    columns: ColumnChoice = ColumnChoice()
    sample: int | None = None
    max_length: int = MAX_LENGTH
    lang: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Source:
    """Texts as results that have no opinions yet. `n_rows_in_file` exceeds `n_rows` in a sample.

    Both count texts, of which each input row has `n_columns`. A text whose language cannot be told
    has none, and is not counted in `languages`.
    """

    name: str
    kept: tuple[str, ...]
    n_columns: int
    n_rows: int
    n_rows_in_file: int
    n_characters: int
    languages: Counter[str]
    fingerprint: str
    notes: tuple[str, ...]
    copy: IO[bytes]

    def rows(self) -> Iterator[Result]:
        position = 0
        for _ in range(self.n_rows):
            self.copy.seek(position)  # Another iterator may have moved it.
            line = self.copy.readline()
            position += len(line)
            id, text, kept, problem, column, lang = json.loads(line)
            yield Result(id=id, text=text, kept=kept, problem=problem, column=column, lang=lang)

    def chunks(self) -> Iterator[list[Result]]:
        chunk: list[Result] = []
        size = 0
        for row in self.rows():
            chunk.append(row)
            size += len(row.text)
            if len(chunk) == CHUNK_ROWS or size >= _CHUNK_CHARACTERS:
                yield chunk
                chunk, size = [], 0
        if chunk:
            yield chunk


@contextmanager
def open_source(input: Input) -> Iterator[Source]:
    with TemporaryFile() as copy:
        yield _copy_stream(input, copy) if _is_stream(input.path) else _copy_rows(input, copy)


def _is_stream(path: Path) -> bool:
    return path == STDIN or path.is_fifo() or path.is_char_device()


def _copy_stream(input: Input, copy: IO[bytes]) -> Source:
    """Readers go over a file more than once, which a pipe does not allow."""
    name = "standard input" if input.path == STDIN else str(input.path)
    with TemporaryDirectory() as folder, ExitStack() as stack:
        path = Path(folder, f"stream{input.path.suffix}")
        stream = (
            sys.stdin.buffer if input.path == STDIN else stack.enter_context(input.path.open("rb"))
        )
        with path.open("wb") as file:
            shutil.copyfileobj(stream, file)
        try:
            source = _copy_rows(replace(input, path=path), copy)
        except SsaError as error:
            raise SsaError(str(error).replace(str(path), name)) from None
    return replace(source, name=name, notes=tuple(n.replace(str(path), name) for n in source.notes))


def _copy_rows(input: Input, copy: IO[bytes]) -> Source:
    table = read_table(
        input.path,
        names=input.columns.names,
        format=input.format,
        sheet=input.sheet,
        layout=input.layout,
    )
    if next(table.rows(), None) is None:
        raise SsaError(f"{table.name} has no rows of text. Save or export it again.")
    columns = choose_columns(table, input.columns)
    notes = list(table.notes)
    if not input.columns.texts and len(table.columns) > 1:
        notes.append(
            f'{table.name}: the texts are in the column "{table.columns[columns.texts[0]]}".'
        )
    sample = None
    if input.sample is not None:
        numbers = range(1, sum(1 for _ in table.rows()) + 1)
        # At random, since exports are often sorted by date or rating.
        sample = set(random.Random(0).sample(numbers, min(input.sample, len(numbers))))
    digest = hashlib.sha256()
    languages: Counter[str] = Counter()
    number = n_rows = n_characters = 0
    for number, row in enumerate(table.rows(), start=1):
        if sample is not None and number not in sample:
            continue
        id = str(number) if columns.id is None else row.cells[columns.id]
        kept = {name: row.cells[index] for name, index in columns.kept.items()}
        for index in columns.texts:
            text, column = row.cells[index], table.columns[index] * (len(columns.texts) > 1)
            problem = row.problem or length_problem(text, input.max_length, "--max-length")
            if lang := "" if problem else input.lang or language_of(text):
                languages[lang] += 1
            line = json.dumps([id, text, kept, problem and f"{row.place}: {problem}", column, lang])
            copy.write(data := f"{line}\n".encode())
            digest.update(data)
            n_rows += 1
            n_characters += 0 if problem else len(text)
    return Source(
        name=table.name,
        kept=tuple(columns.kept),
        n_columns=len(columns.texts),
        n_rows=n_rows,
        n_rows_in_file=number * len(columns.texts),
        n_characters=n_characters,
        languages=languages,
        fingerprint=digest.hexdigest(),
        notes=tuple(notes),
        copy=copy,
    )
