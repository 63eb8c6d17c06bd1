"""A record that cannot be read whole is named and left out. It never has no opinions instead."""

import json
from zipfile import ZipFile

import pytest

from spacy_ssa import SsaError
from spacy_ssa.datasets.annotations import read_annotations


@pytest.mark.parametrize(
    ("name", "message"),
    [("ls_text_is_url.json", "only the address"), ("ls_hypertext.json", "hypertextlabels")],
)
def test_label_studio_tasks_without_a_plain_text(faults, name, message):
    with pytest.raises(SsaError, match=rf"record 1 \(id 1\): .*{message}"):
        read_annotations(faults / name)


def test_a_span_without_a_label(faults):
    reading = read_annotations(faults / "ls_span_without_label.json")
    assert [record.text for record in reading.records] == ["Nice bed"]
    assert 'record 1 (id 1): left out a bad record (the span "love"' in str(reading.repairs[-1])


@pytest.mark.parametrize("is_unpacked", [False, True])
def test_a_doccano_export_gives_each_text_once(faults, tmp_path, is_unpacked):
    ZipFile(faults / "doccano_export.zip").extractall(tmp_path)
    reading = read_annotations(tmp_path if is_unpacked else faults / "doccano_export.zip")
    assert [(r.id, len(r.opinions)) for r in reading.records] == [(id, 1) for id in "1234"]
    assert reading.repairs == ()


def test_one_annotator_s_bad_record_is_not_taken_from_another_s_empty_one(tmp_path):
    good, bad = (
        {"id": 1, "label": label, "start_offset": 0, "end_offset": 4}
        for label in ("Positive", "Target")
    )
    for name, entities in (("admin", ([], [])), ("ann", ([good], [bad]))):
        lines = ({"id": n, "text": "Nice bed", "entities": own} for n, own in enumerate(entities))
        (tmp_path / f"{name}.jsonl").write_text("\n".join(map(json.dumps, lines)))
    assert [(r.id, len(r.opinions)) for r in read_annotations(tmp_path).records] == [("0", 1)]


def test_a_note_names_its_own_row(faults):
    (repair,) = read_annotations(faults / "wrong_row.csv").repairs
    assert (repair.record, repair.kind) == ("row 2", "dropped an opinion with no expression")
