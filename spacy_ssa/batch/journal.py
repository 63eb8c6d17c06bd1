"""The opinions found so far, kept so that a killed run can go on.

SQLite makes each chunk's write all or nothing, and keeps a second run from the same file.
"""

import json
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from spacy_ssa.batch.workers import Found
from spacy_ssa.core.errors import SsaError
from spacy_ssa.core.opinion import Opinion

VERSION = "1"  # Also stands for the size of chunks, by whose number a run resumes.
_DAMAGE = (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT)
_SETUP = """
PRAGMA locking_mode = EXCLUSIVE;
BEGIN EXCLUSIVE;
CREATE TABLE IF NOT EXISTS settings (name TEXT PRIMARY KEY, value TEXT);
CREATE TABLE IF NOT EXISTS chunks (number INTEGER PRIMARY KEY, found TEXT);
COMMIT;
"""


@dataclass(frozen=True, slots=True)
class Journal:
    path: Path | None
    database: sqlite3.Connection

    def __len__(self) -> int:
        """The number of finished chunks."""
        return int(self.database.execute("SELECT count(*) FROM chunks").fetchone()[0])

    def __iter__(self) -> Iterator[Found]:
        for number in range(1, len(self) + 1):
            query = self.database.execute("SELECT found FROM chunks WHERE number = ?", (number,))
            yield [tuple(map(_opinion, row)) for row in json.loads(query.fetchone()[0])]

    def append(self, found: Found) -> None:
        rows = [
            [(o.holder, o.target, o.expression, o.polarity, o.intensity, o.score) for o in row]
            for row in found
        ]
        with self.database:
            self.database.execute("INSERT INTO chunks (found) VALUES (?)", (json.dumps(rows),))

    def agree(self, settings: Mapping[str, str]) -> None:
        """Record settings, or refuse them if finished work was done under others."""
        recorded = dict(self.database.execute("SELECT name, value FROM settings"))
        for name, value in settings.items() if len(self) else ():
            if recorded.get(name) != value:
                raise SsaError(
                    f"{self.path} holds an unfinished run, and the {name} has changed since. "
                    "Give what that run had to finish it, or add --restart to begin again."
                )
        with self.database:
            self.database.executemany("REPLACE INTO settings VALUES (?, ?)", settings.items())


def journal_path(output: Path) -> Path:
    return output.with_name(f"{output.name}.partial")


@contextmanager
def open_journal(path: Path | None, *, restart: bool = False) -> Iterator[Journal]:
    """The file outlives the block only if that fails after some work. None is a temporary one."""
    if path:
        path.parent.mkdir(parents=True, exist_ok=True)
    if path and restart and _is_damaged(path):
        path.unlink()
    worthless = False
    try:
        with closing(sqlite3.connect(path or "", timeout=0)) as database:
            database.executescript(_SETUP)
            journal = Journal(path, database)
            if restart:
                database.executescript("DELETE FROM chunks; DELETE FROM settings;")
            try:
                journal.agree({"format of saved progress": VERSION})
                yield journal
            except BaseException:
                worthless = not len(journal)
                raise
            worthless = True
    except sqlite3.DatabaseError as error:
        raise _explain(error, path) from None
    finally:
        if path and worthless:
            path.unlink()


def _is_damaged(path: Path) -> bool:
    try:
        with closing(sqlite3.connect(path, timeout=0)) as database:
            return bool(database.execute("PRAGMA quick_check").fetchone()[0] != "ok")
    except sqlite3.DatabaseError as error:
        return error.sqlite_errorcode in _DAMAGE


def _explain(error: sqlite3.DatabaseError, path: Path | None) -> SsaError:
    if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
        return SsaError(f"{path} is in use by another run. Wait for it, or choose another output.")
    if error.sqlite_errorcode in _DAMAGE:
        return SsaError(f"{path} is damaged, or is not a run's saved progress. Add --restart.")
    return SsaError(
        f"{path or 'The temporary folder'}: progress cannot be saved ({error}). "
        "Check that the folder can be written to and has room."
    )


def _opinion(fields: list[Any]) -> Opinion:
    holder, target, expression = (tuple(map(tuple, phrase)) for phrase in fields[:3])
    polarity, intensity, score = fields[3:]
    return Opinion(
        holder=holder,
        target=target,
        expression=expression,
        polarity=polarity,
        intensity=intensity,
        score=score,
    )
