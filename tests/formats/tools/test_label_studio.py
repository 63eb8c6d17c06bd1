import json
from pathlib import Path
from xml.etree import ElementTree

import pytest

from spacy_ssa.core.errors import SsaError
from spacy_ssa.core.opinion import Opinion
from spacy_ssa.core.record import Record
from spacy_ssa.formats.tools import label_studio

TEXT = "We love the pool a lot"


def annotation(label="Positive", **fields):
    value = {"start": 3, "end": 7, "text": "love", "labels": [label]}
    return {"result": [{"id": "a", "to_name": "t", "type": "labels", "value": value}], **fields}


def read(tmp_path, *tasks):
    path = tmp_path / "export.json"
    path.write_text(json.dumps([{"data": {"text": TEXT}} | task for task in tasks]))
    return label_studio.read(path)


def test_skipped_and_unchecked_tasks_are_left_out(tmp_path):
    reading = read(
        tmp_path,
        {"id": 1, "annotations": [annotation(was_cancelled=True)]},
        {"id": 2, "annotations": [], "predictions": [annotation()]},
        {"id": 3, "completions": [annotation()]},
    )
    assert [sentence.id for sentence in reading.records] == ["3"]
    assert [(repair.record, repair.detail) for repair in reading.repairs] == [
        ("record 1 (id 1)", "it was skipped"),
        ("record 2 (id 2)", "it has no annotation"),
    ]


def test_ground_truth_wins_and_then_the_latest(tmp_path):
    new, old = annotation("Neutral", updated_at="2024-05"), annotation(updated_at="2024-01")
    truth = annotation("Negative", ground_truth=True)
    reading = read(tmp_path, {"annotations": [new, old]}, {"annotations": [truth, new]})
    assert [s.opinions[0].polarity for s in reading.records] == ["Neutral", "Negative"]
    assert {repair.kind for repair in reading.repairs} == {"kept one of several annotations"}


def test_the_text_is_found_under_the_users_key(tmp_path):
    data = {"hotel": "Miramar", "body": TEXT}
    reading = read(
        tmp_path,
        {"data": data, "annotations": [{"result": []}]},
        {"data": data, "annotations": [annotation()]},
    )
    assert [sentence.text for sentence in reading.records] == [TEXT, TEXT]


def test_a_text_that_cannot_be_told_from_other_fields_is_refused(tmp_path):
    with pytest.raises(SsaError, match="its text could be any of hotel, body"):
        read(
            tmp_path, {"data": {"hotel": "Miramar", "body": TEXT}, "annotations": [{"result": []}]}
        )


def test_json_min_is_refused_with_the_fix(tmp_path):
    with pytest.raises(SsaError, match="JSON-MIN export, which has no relations: export as JSON"):
        read(tmp_path, {"data": None, "annotation_id": 4, "label": []})


def test_pre_annotations_fit_the_labelling_config(tmp_path):
    opinion = Opinion(
        holder=((0, 2),),
        expression=((3, 7), (17, 22)),
        target=((8, 16),),
        polarity="Positive",
        intensity="Strong",
        score=0.5,
    )
    path = tmp_path / "tasks.json"
    assert not label_studio.write([Record(id="007", text=TEXT, opinions=(opinion,))], path)
    (task,) = json.loads(path.read_text())
    config = ElementTree.parse(Path(__file__).parents[3] / "assets" / "label-studio.xml")

    assert task["data"] == {"id": "007", config.find("Text").get("value")[1:]: TEXT}
    assert task["predictions"][0]["score"] == 0.5
    assert len(task["predictions"][0]["result"]) == 8
    for result in task["predictions"][0]["result"]:
        if result["type"] == "relation":
            control, (label,) = config.find("Relations"), result["labels"]
        else:
            control = config.find(f"{result['type'].title()}[@name='{result['from_name']}']")
            (label,) = result["value"][result["type"]]
            assert result["to_name"] == control.get("toName") == config.find("Text").get("name")
        assert label in [option.get("value") for option in control]


def test_a_label_that_the_config_lacks_is_reported(tmp_path):
    sentence = Record(id="1", text=TEXT, opinions=(Opinion(expression=((3, 7),), polarity="Joy"),))
    (repair,) = label_studio.write([sentence, sentence], tmp_path / "tasks.json")
    assert 'wrote the label "Joy" (add it to the labelling config)' in str(repair)
