import pytest

from spacy_ssa.core.record import Record
from spacy_ssa.metrics.mistakes import KINDS, find_mistakes

TEXT = "We love the pool, so warm, and the bar"
LOVE = ("love", "the pool", "We")


@pytest.mark.parametrize(
    ("predicted", "kinds"),
    [
        ([LOVE], []),
        ([], ["Missed opinion"]),
        ([("warm", "the pool", "We"), LOVE], ["Extra opinion"]),
        ([(*LOVE, "Negative")], ["Wrong polarity"]),
        ([("love", "bar", "We")], ["Wrong target"]),
        ([("love", "the pool")], ["Wrong holder"]),
        ([("so warm", "the pool", "We")], ["Wrong expression"]),
        ([("love", "pool", "We")], ["Inexact phrase"]),
        ([("warm", "bar")], ["Missed opinion", "Extra opinion"]),
    ],
)
def test_each_mistake_gets_its_kind(record, predicted, kinds):
    found = find_mistakes([record(TEXT, LOVE)], [record(TEXT, *predicted)])

    assert [mistake.kind for mistake in found] == kinds
    assert set(kinds) <= set(KINDS)


def test_a_mistake_holds_both_opinions_as_they_were_spelled(record):
    gold, predicted = record(TEXT, LOVE), record(TEXT, (*LOVE, "Very Bad", 0.7))

    (mistake,) = find_mistakes([gold], [predicted])

    assert (mistake.id, mistake.text) == ("1", TEXT)
    assert (mistake.gold, mistake.predicted) == (*gold.opinions, *predicted.opinions)


def test_an_extra_opinion_comes_with_the_gold_on_its_words(opinion):
    text = "The soup was hot and cheap"
    hot, cheap = (opinion(text, words, "Positive", "soup") for words in ("hot", "cheap"))
    gold, found = ([Record(id="1", text=text, opinions=own)] for own in ((hot,), (hot, cheap)))

    assert [(m.kind, m.nearby) for m in find_mistakes(gold, found)] == [("Extra opinion", (hot,))]
