import pytest

from spacy_ssa import SsaError
from spacy_ssa.core.record import Record
from spacy_ssa.training.holdout import split_by_document


def test_no_document_or_text_is_on_both_sides():
    records = [Record(id=f"review{n // 3}-{n % 3}", text=f"Text {n % 57}") for n in range(60)]
    for seed in range(10):
        train, dev = split_by_document(records, seed)

        assert len(train) + len(dev) == 60 and 3 <= len(dev) <= 9
        assert not {r.id.split("-")[0] for r in train} & {r.id.split("-")[0] for r in dev}
        assert not {r.text for r in train} & {r.text for r in dev}


def test_ids_that_only_count_rows_are_not_one_document():
    records = [Record(id=f"row-{n}", text=str(n)) for n in range(20)]

    assert [len(part) for part in split_by_document(records, 0)] == [17, 3]


def test_too_few_texts_are_refused():
    with pytest.raises(SsaError, match="only 2 separate texts"):
        split_by_document([Record(id=str(n), text=str(n % 2)) for n in range(9)], 0)
