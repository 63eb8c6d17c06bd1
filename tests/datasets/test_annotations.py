import pytest

from spacy_ssa.core.errors import SsaError
from spacy_ssa.core.opinion import Opinion
from spacy_ssa.core.record import Record
from spacy_ssa.datasets.annotations import read_annotations, write_annotations
from spacy_ssa.formats.options import ReadOptions


def write(path, polarity="Positive"):
    opinion = Opinion(expression=((0, 5),), polarity=polarity)
    write_annotations([Record(id="1", text="Great pool.", opinions=(opinion,))], path)


def test_a_suffix_may_be_left_out_with_or_without_repairs(tmp_path):
    write(tmp_path / "test.1.json", "pos")
    readings = (read_annotations(tmp_path / "test.1", None, ReadOptions(repair=r)) for r in (1, 0))
    assert [r.records[0].opinions[0].polarity for r in readings] == ["Positive", "pos"]


def test_a_name_that_fits_two_files_is_refused(tmp_path):
    write(tmp_path / "test.json")
    write(tmp_path / "test.conllu")
    with pytest.raises(SsaError, match="could be test.json or test.conllu. Give its suffix"):
        read_annotations(tmp_path / "test")


def test_a_folder_is_one_split_with_distinct_ids_and_merged_labels(tmp_path):
    write(tmp_path / "a.json", "Very good")
    write(tmp_path / "more" / "b.json", "very_good")
    sentences = read_annotations(tmp_path).records
    assert [sentence.id for sentence in sentences] == ["a.json/1", "more/b.json/1"]
    assert {sentence.opinions[0].polarity for sentence in sentences} == {"Very good"}


def test_splits_are_never_read_as_one(tmp_path):
    write(tmp_path / "train.json")
    write(tmp_path / "test.json")
    with pytest.raises(SsaError, match="holds the splits train, test, which must not be mixed"):
        read_annotations(tmp_path)


def test_holders_can_be_marked_as_unlabelled(tmp_path):
    write(tmp_path / "a.json")
    (sentence,) = read_annotations(tmp_path / "a.json", None, ReadOptions(holders=False)).records
    assert sentence.roles == {"target", "expression"}


@pytest.mark.parametrize(
    ("name", "format", "message"),
    [
        ("notes.txt", None, "does not look like a known format.*Give --from"),
        ("notes.txt", "xml", '"xml" is not a known format'),
        ("absent", None, "there is no such file"),
    ],
)
def test_what_is_not_annotations_is_refused(tmp_path, name, format, message):
    (tmp_path / "notes.txt").write_text("Great pool.")
    with pytest.raises(SsaError, match=message):
        read_annotations(tmp_path / name, format)


def test_japanese_is_written_without_a_package_for_its_words(tmp_path, opinion):
    text = "部屋は狭かった。"
    record = Record(id="1", text=text, opinions=(opinion(text, "狭かった", "Negative", "部屋"),))
    write_annotations([record], tmp_path / "ja.spacy", lang="ja")

    assert read_annotations(tmp_path / "ja.spacy").records[0].opinions == record.opinions
