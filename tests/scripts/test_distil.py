from dataclasses import replace

from scripts.distil import distil
from scripts.sources import on_targets, on_text
from spacy_ssa.datasets.annotations import read_annotations, write_annotations


def test_people_s_labels_stay_where_the_teacher_disagrees(tiny_model, examples, tmp_path):
    both, zip = examples[0], examples[1]
    agreed = [on_text(zip.text, "Negative"), on_targets(both.text, [((12, 16), "Positive")])]
    disputed = [on_text(zip.text, "Positive"), on_targets(both.text, [((12, 16), "Neutral")])]
    files = {"train/partial": agreed + disputed, "unlabelled": [on_text(zip.text)]}
    for name, records in (files | {"train/whole": examples}).items():
        write_annotations(records, tmp_path / f"{name}.json")
    distil(str(tiny_model), tmp_path, tmp_path / "out", jobs=1)
    found = read_annotations(tmp_path / "out" / "labelled.json").records

    assert [replace(r, id="") for r in found] == [
        replace(record, id="") for record in (zip, both, *disputed, zip)
    ]
