import json

import pytest

from spacy_ssa.core.errors import SsaError
from spacy_ssa.formats.text import read_json_records, read_text

RECORDS = [{"text": "The café’s crème brûlée was lovely"}, {"text": "So was the view"}]


def dumps(data, **settings):
    return json.dumps(data, ensure_ascii=False, **settings)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_text_is_the_same_in_any_encoding_and_keeps_its_line_breaks(tmp_path, encoding):
    text = "\r\n".join(record["text"] for record in RECORDS)
    (tmp_path / "x").write_bytes(text.encode(encoding))
    assert read_text(tmp_path / "x") == text


@pytest.mark.parametrize(
    ("content", "records"),
    [
        (dumps(RECORDS), RECORDS),
        (dumps(RECORDS, indent=2), RECORDS),
        ("\r\n\r\n".join(map(dumps, RECORDS)), RECORDS),
        (dumps(RECORDS[0], indent=2), RECORDS[:1]),
    ],
)
def test_arrays_and_lines_give_the_same_records(tmp_path, content, records):
    (tmp_path / "x.json").write_bytes(content.encode())
    assert [record for _, record in read_json_records(tmp_path / "x.json")] == records


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "x.json is empty"),
        (b'{"a": 1}\n{"a": }', "line 2, column 7: this is not valid JSON"),
        (b"[" * 100_000, "may nest 100 levels"),
        (b"[" * 101 + b"]" * 101, "may nest 100 levels"),
        (b"%PDF-1.4\n%\xe2\xe3\n", "not text, but application/pdf"),
        ('"é"\n'.encode() * 99 + '"é"'.encode("cp1252"), "line 100: this is not utf-8"),
    ],
    ids=["empty", "syntax", "deepest", "deep", "archive", "mixed"],
)
def test_an_unreadable_file_gives_the_place_and_cause(tmp_path, content, message):
    (tmp_path / "x.json").write_bytes(content)
    with pytest.raises(SsaError, match=message):
        list(read_json_records(tmp_path / "x.json"))
