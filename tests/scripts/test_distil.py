from collections import Counter
from dataclasses import replace

from scripts.distil import distil
from scripts.sources import on_targets, on_text
from spacy_ssa.datasets.annotations import read_annotations, write_annotations


def test_people_s_labels_stay_where_the_teacher_disagrees(tiny_model, examples, tmp_path):
    both, zip, third = examples[:3]
    agreed = [on_text(zip.text, "Negative"), on_targets(both.text, [((12, 16), "Positive")])]
    disputed = [on_text(zip.text, "Positive"), on_targets(both.text, [((12, 16), "Neutral")])]
    unlabelled = [on_text(zip.text), on_text(third.text)]
    files = {"polarities": agreed, "trusted": disputed, "unlabelled": unlabelled}
    for name, records in (files | {"train/whole": examples}).items():
        write_annotations(records, tmp_path / f"{name}.json")
    distil(str(tiny_model), tmp_path, tmp_path / "out", jobs=1)
    found = read_annotations(tmp_path / "out" / "labelled.json").records

    assert Counter(repr(replace(r, id="")) for r in found) == Counter(
        repr(replace(record, id="")) for record in (zip, both, *disputed, third)
    )


def test_the_teacher_reads_the_sentence_polarities_first(tiny_model, examples, tmp_path):
    files = {"polarities": 1, "trusted": 0, "train/whole": 0, "unlabelled": 2}
    for name, number in files.items():
        write_annotations([on_text(examples[number].text, "Negative")], tmp_path / f"{name}.json")
    distil(str(tiny_model), tmp_path, tmp_path / "out", most=1, jobs=1)
    found = read_annotations(tmp_path / "out" / "labelled.json").records

    assert [record.text for record in found] == [examples[1].text]
