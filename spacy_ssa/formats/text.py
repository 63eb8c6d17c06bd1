"""Text, JSON and JSON Lines files as people save them, with errors that give the place."""

import json
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

import chardet

from spacy_ssa.core.atomic import atomic_write
from spacy_ssa.core.errors import SsaError

DEEPEST = 100
"""The levels of lists and objects that JSON may have."""


def require_file(path: Path) -> None:
    if path.is_dir():
        raise SsaError(f"{path} is a folder. Give the name of a file in it.")
    if not path.exists():
        raise SsaError(f"{path}: there is no such file. Check its name and folder.")


def encoding_of(path: Path) -> str:
    require_file(path)
    with path.open("rb") as file:
        # Plain ASCII tells nothing, and a large file may have its first accent far down.
        telling = (line for n, line in enumerate(file) if not (n and line.isascii()) or 0 in line)
        sample = b"".join(islice(telling, 50))
    era = chardet.EncodingEra.MODERN_WEB
    found = chardet.detect(sample, encoding_era=era, max_bytes=len(sample) + 1)
    if not found["encoding"] and found["mime_type"] != "application/octet-stream":
        raise SsaError(f"{path} is not text, but {found['mime_type']}. Unpack or convert it.")
    return found["encoding"] or "utf-8"


def encoding_notes(path: Path, given: str | None) -> list[str]:
    if given or (found := encoding_of(path)).lower().startswith(("utf-8", "ascii")):
        return []
    return [f"{path}: it is read as {found}. If letters come out wrong, give --encoding."]


def text_lines(path: Path, encoding: str | None = None) -> Iterator[str]:
    """Without a byte order mark. Line breaks are left as they are, since offsets count them."""
    encoding = encoding or encoding_of(path)
    try:
        with path.open(encoding=encoding, newline="") as file:
            yield file.readline().removeprefix("\ufeff")
            yield from file
    except LookupError:
        raise SsaError(f'"{encoding}" is not an encoding. Give one such as cp1250.') from None
    except UnicodeError:
        before = path.read_bytes().decode(encoding, errors="replace").partition("\ufffd")[0]
        raise SsaError(
            f"{path}, line {before.count(chr(10)) + 1}: this is not {encoding} text. Give "
            "--encoding, or retype the line's accented letters and save it as UTF-8."
        ) from None


def read_text(path: Path, encoding: str | None = None) -> str:
    return "".join(text_lines(path, encoding))


def read_lines(path: Path, encoding: str | None = None) -> Iterator[tuple[int, str]]:
    """Each line that is not blank, with its number from 1 and without its line break."""
    for number, line in enumerate(text_lines(path, encoding), start=1):
        # Files that were joined have a byte order mark in the middle.
        if (content := line.lstrip("\ufeff").rstrip("\r\n\x1a")).strip():
            yield number, content


def numbered_lines(path: Path, encoding: str | None = None) -> Iterator[tuple[str, str]]:
    return ((f"line {number}", line) for number, line in read_lines(path, encoding))


def read_json(path: Path, encoding: str | None = None) -> Any:
    if not (text := read_text(path, encoding).rstrip("\x1a")).strip():
        raise SsaError(f"{path} is empty. Save or export it again.")
    return _parse(text, path, first_line=1)


def read_json_records(path: Path, encoding: str | None = None) -> Iterator[tuple[str, Any]]:
    """The records of a JSON array or of JSON Lines, each with its place. An object is one."""
    first = next(read_lines(path, encoding), (0, ""))[1].strip()
    if first.startswith("{") and first.endswith("}"):
        for number, line in read_lines(path, encoding):
            yield f"line {number}", _parse(line, path, first_line=number)
    else:
        data = read_json(path, encoding)
        for number, record in enumerate(data if isinstance(data, list) else [data], start=1):
            yield f"record {number}", record


def write_text(path: Path, text: str) -> None:
    with atomic_write(path) as draft:
        draft.write_text(text, encoding="utf-8", newline="")


def write_json_array(path: Path, records: Iterable[Any]) -> None:
    """Write one record a line, which keeps a large array easy to search and compare."""
    lines = ",\n".join(json.dumps(record, ensure_ascii=False) for record in records)
    write_text(path, f"[\n{lines}\n]\n")


def _parse(text: str, path: Path, *, first_line: int) -> Any:
    try:
        # Not strict: a tab or line break typed inside a string is what it seems.
        value = json.loads(text, strict=False)
        if text.count("[") + text.count("{") <= DEEPEST or _depth([value]) <= DEEPEST:
            return value
    except json.JSONDecodeError as error:
        raise SsaError(
            f"{path}, line {first_line + error.lineno - 1}, column {error.colno}: this is not "
            f"valid JSON ({error.msg.removesuffix(' at')}). Correct it, or export the file again."
        ) from None
    except (RecursionError, ValueError):
        pass
    raise SsaError(
        f"{path}, line {first_line}: JSON may nest {DEEPEST} levels deep and have numbers of "
        "4,300 digits, and this goes past a limit. Export the file again."
    )


def _depth(values: Iterable[Any]) -> int:
    parts = [v.values() if type(v) is dict else v for v in values if type(v) in (dict, list)]
    return 1 + _depth(chain(*parts)) if parts else 0
