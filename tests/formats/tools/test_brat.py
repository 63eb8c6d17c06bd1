import pytest

from spacy_ssa.core.errors import SsaError
from spacy_ssa.core.opinion import Opinion
from spacy_ssa.datasets.annotations import read_annotations

TEXT = "We love the pool and the bar a lot"


def document(folder, name, *lines, text=TEXT):
    (folder / f"{name}.txt").write_bytes(text.encode())
    (folder / f"{name}.ann").write_bytes("\r\n".join(lines).encode())
    return folder / f"{name}.txt"


def test_events_split_spans_and_attributes(tmp_path):
    path = document(
        tmp_path,
        "a",
        "T1\tExpression 3 7;29 34\tlove a lot",
        "T2\tThing 8 16\tthe pool",
        "T3\tThing 21 28\tthe bar",
        "T4\tPerson 0 2\tWe",
        "E1\tExpression:T1 Target:T2 Target2:T3 Holder:T4",
        "E2\tExpression:T1 ",
        "A1\tPolarity E1 Positive",
        "A2\tIntensity T1 Strong",
        "A3\tNeutral E2",
        "#1\tAnnotatorNotes T1\tunsure",
    )
    shared = {"expression": ((3, 7), (29, 34)), "intensity": "Strong"}
    reading = read_annotations(path)
    assert reading.records[0].opinions == (
        Opinion(polarity="Neutral", **shared),
        Opinion(polarity="Positive", holder=((0, 2),), target=((8, 16),), **shared),
        Opinion(polarity="Positive", holder=((0, 2),), target=((21, 28),), **shared),
    )
    assert not reading.repairs


@pytest.mark.parametrize("span", ["3 7", "4 8"])
def test_a_byte_order_mark_may_have_been_counted(tmp_path, span):
    path = document(tmp_path, "a", f"T1\tPositive {span}\tlove", text="\ufeff" + TEXT)
    assert read_annotations(path).records[0].opinions[0].expression == ((3, 7),)


def test_a_folder_names_its_bad_and_unchecked_documents(tmp_path):
    document(tmp_path, "good", "T1\tPositive 3 7\tlove")
    document(tmp_path, "broken", "T1\tPositive 3 7\tlove", "T2\tTarget eight")
    document(tmp_path, "dangling", "T1\tPositive 3 7\tlove", "R1\ttarget Arg1:T1 Arg2:T9")
    (tmp_path / "unseen.txt").write_text(TEXT)
    (tmp_path / "annotation.conf").write_text("[entities]")
    reading = read_annotations(tmp_path)
    assert [sentence.id for sentence in reading.records] == ["good"]
    broken, dangling, unseen = map(str, reading.repairs)
    assert "broken.ann, line 2: left out a bad record" in broken
    assert 'a link leads to "T9"' in dangling
    assert "there is no unseen.ann" in unseen


def test_annotations_without_their_text_are_refused(tmp_path):
    document(tmp_path, "a", "T1\tPositive 3 7\tlove").unlink()
    with pytest.raises(SsaError, match="its text, a.txt, is missing"):
        read_annotations(tmp_path / "a.ann")
