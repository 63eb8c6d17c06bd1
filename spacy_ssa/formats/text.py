"""Text, JSON and JSON Lines files as people save them, with errors that give the place."""

import codecs
import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, TextIO

from charset_normalizer import from_bytes

from spacy_ssa.core.atomic import atomic_write
from spacy_ssa.core.errors import SsaError

_BLOCK = 1 << 20
# UTF-32's little-endian mark starts with UTF-16's, so it comes first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def require_file(path: Path) -> None:
    if path.is_dir():
        raise SsaError(f"{path} is a folder. Give the name of a file in it.")
    if not path.exists():
        raise SsaError(f"{path}: there is no such file. Check its name and folder.")


def detect_encoding(path: Path) -> str:
    """The codec of a text file, found in constant memory. The codec drops a byte order mark."""
    require_file(path)
    with path.open("rb") as file:
        # Blocks end at line breaks, so that none cuts a UTF-8 character.
        return _encoding(iter(lambda: file.read(_BLOCK) + file.readline(), b""), str(path))


def open_text(path: Path) -> TextIO:
    """Open a file for streaming. Line breaks are left as they are, since offsets count them."""
    return path.open(encoding=detect_encoding(path), errors="replace", newline="")


def read_text(path: Path) -> str:
    with open_text(path) as file:
        return file.read()


def decode(data: bytes, name: str) -> str:
    """Bytes from elsewhere than a file as text. `name` is the place that an error gives."""
    return data.decode(_encoding([data], name), errors="replace")


def read_lines(path: Path) -> Iterator[tuple[int, str]]:
    """Each line that is not blank, with its number from 1 and without its line break."""
    with open_text(path) as file:
        for number, line in enumerate(file, start=1):
            # Files that were joined have a byte order mark in the middle.
            if (content := line.lstrip("\ufeff").rstrip("\r\n\x1a")).strip():
                yield number, content


def read_json(path: Path) -> Any:
    text = read_text(path).rstrip("\x1a")
    if not text.strip():
        raise SsaError(f"{path} is empty. Save or export it again.")
    return _parse(text, path, first_line=1)


def read_json_lines(path: Path) -> Iterator[tuple[int, Any]]:
    """Each line's number and value."""
    for number, line in read_lines(path):
        yield number, _parse(line, path, first_line=number)


def read_json_records(path: Path) -> Iterator[tuple[str, Any]]:
    """The records of a JSON array or of JSON Lines, whatever the file's suffix.

    Each comes with its place: "record 3" or "line 3". A lone object is one record.
    """
    _, first = next(read_lines(path), (0, ""))
    if first.lstrip().startswith("{") and first.strip() != "{":
        for number, record in read_json_lines(path):
            yield f"line {number}", record
    else:
        data = read_json(path)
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
        return json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        place = f"{path}, line {first_line + error.lineno - 1}, column {error.colno}"
        problem = error.msg.removesuffix(" at").removesuffix(" starting")
    except (RecursionError, ValueError):
        place, problem = f"{path}, line {first_line}", "too deeply nested, or a number too long"
    raise SsaError(
        f"{place}: this is not valid JSON ({problem}). Correct it, or export the file again."
    )


def _encoding(blocks: Iterable[bytes], name: str) -> str:
    line, has_utf8 = 1, False
    for index, block in enumerate(blocks):
        if index == 0 and (wide := _wide_encoding(block, name)):
            return wide
        try:
            block.decode("utf-8")
        except UnicodeDecodeError as error:
            lenient = block.decode("utf-8", errors="replace")
            n_good = len(re.findall("[^\x00-\x7f\ufffd]", lenient))
            if has_utf8 or n_good >= lenient.count("\ufffd"):
                # Reading it as a code page would garble every accent and emoji in it.
                line += block.count(b"\n", 0, error.start)
                raise SsaError(
                    f"{name}, line {line}: the file is UTF-8, but this line is not. "
                    "Retype its accented characters, and save the file as UTF-8."
                ) from None
            return _code_page(block, name)
        line += block.count(b"\n")
        has_utf8 = has_utf8 or not block.isascii()
    return "utf-8-sig"


def _wide_encoding(head: bytes, name: str) -> str | None:
    for mark, codec in _MARKS:
        if head.startswith(mark):
            return codec
    if head.startswith((b"PK\x03\x04", b"\x1f\x8b", b"%PDF-", b"\xd0\xcf\x11\xe0", b"PAR1")):
        raise SsaError(
            f"{name} is not a text file, but an archive or a document. "
            "Unpack it, or give it the suffix of its real format."
        )
    even, odd = head[0:4096:2], head[1:4096:2]
    if odd.count(0) > len(odd) / 3 > even.count(0):
        return "utf-16-le"
    if even.count(0) > len(even) / 3 > odd.count(0):
        return "utf-16-be"
    return None


def _code_page(block: bytes, name: str) -> str:
    # Western text with few accents fits many code pages, of which cp1252 is by far the likeliest.
    match = from_bytes(block, cp_isolation=["cp1252"]).best() or from_bytes(block).best()
    if match is None:
        raise SsaError(f"{name} is not text in a known encoding. Save it as UTF-8.")
    return match.encoding
