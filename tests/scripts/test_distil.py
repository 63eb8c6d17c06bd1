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


def test_texts_that_the_teacher_does_not_reach_keep_people_s_labels(tiny_model, examples, tmp_path):
    texts = [on_text(examples[1].text, "Negative")] * 3
    for name in ("polarities", "trusted", "train/whole", "unlabelled"):
        write_annotations(texts, tmp_path / f"{name}.json")
    distil(str(tiny_model), tmp_path, tmp_path / "out", most=1, jobs=1)
    found = read_annotations(tmp_path / "out" / "labelled.json").records

    assert [record.is_partial for record in found] == [False, *5 * [True]]
