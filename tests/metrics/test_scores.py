from dataclasses import asdict, astuple, replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_ssa.core.errors import SsaError
from spacy_ssa.core.indexed import TokenOpinion, to_offsets
from spacy_ssa.core.offsets import space_tokens
from spacy_ssa.core.record import Analysis, Record
from spacy_ssa.metrics.scores import PRF, evaluate

TEXT = "We love the big blue pool ."
TOKENS = space_tokens(TEXT)
LOVE = ("love", "the big blue pool", "We")


def phrases(min_size):
    return st.sets(st.integers(0, 6), min_size=min_size, max_size=3).map(sorted).map(tuple)


def records(min_size):
    opinions = st.builds(
        TokenOpinion,
        holder=phrases(0),
        target=phrases(0),
        expression=phrases(1),
        polarity=st.sampled_from(["Positive", "Negative"]),
    ).map(lambda opinion: to_offsets(opinion, TOKENS))
    return st.lists(opinions, min_size=min_size, max_size=3).map(
        lambda found: [Record(id="1", text=TEXT, tokens=TOKENS, opinions=tuple(found))]
    )


@settings(derandomize=True, deadline=None, database=None, max_examples=60)
@given(records(1), records(0))
def test_scores_are_symmetric_and_official_on_clean_gold(gold, predicted):
    scores = evaluate(gold, predicted)

    assert scores == evaluate(gold, predicted, official=True)
    assert evaluate(gold, gold).sf1 == evaluate(gold, gold).lf1 == PRF(1, 1, 1)
    assert 0 <= scores.sf1.f1 <= scores.nsf1.f1 <= 1
    for name, swapped in asdict(evaluate(predicted, gold)).items():
        assert getattr(scores, name).precision == swapped["recall"]


def test_every_score_of_a_short_target(record):
    scores = evaluate([record(TEXT, LOVE)], [record(TEXT, ("love", "pool", "We"))])

    assert astuple(scores.sf1) == pytest.approx((1, 3 / 4, 6 / 7))
    assert scores.nsf1 == scores.sf1
    assert scores.holder == scores.expression == PRF(1, 1, 1)
    assert astuple(scores.target) == pytest.approx((1, 1 / 4, 2 / 5))
    assert scores.targeted == PRF(0, 0, 0)
    assert astuple(scores.uf1) == pytest.approx((2 / 3, 2 / 6, 4 / 9))


def test_a_wrong_polarity_costs_only_the_scores_that_have_one(record):
    scores = evaluate([record(TEXT, LOVE)], [record(TEXT, (*LOVE, "Negative"))])

    assert (scores.sf1.f1, scores.targeted.f1, scores.nsf1.f1, scores.uf1.f1) == (0, 0, 1, 1)
    assert scores.lf1.f1 == pytest.approx(5 / 6)


def test_polarities_are_compared_without_case(record):
    assert evaluate([record(TEXT, LOVE)], [record(TEXT, (*LOVE, "POSITIVE"))]).lf1.f1 == 1


@pytest.mark.parametrize("encoding", ["head_final", "syntax"])
def test_arcs_follow_the_chosen_encoding(record, encoding):
    analyses = tuple(Analysis("", "", head, "dep") for head in (1, None, 5, 5, 5, 1, 1))
    gold = record(TEXT, LOVE, tokens=TOKENS, analyses=analyses)

    scores = evaluate([gold], [record(TEXT, ("love", "pool", "We"))], encoding=encoding)

    assert (scores.lf1.precision, scores.lf1.recall) == (1, 3 / 6)


@pytest.mark.parametrize(("target", "sf1"), [("pool", 1), ("pool, awful", 7 / 8), ("beds", 0)])
def test_raw_text_is_scored_in_words_and_marks(record, target, sf1):
    text = "Great pool, awful beds."
    gold = record(text, ("Great", "pool"))

    assert gold.opinions[0].target == ((6, 10),)
    assert evaluate([gold], [record(text, ("Great", target))]).sf1.f1 == pytest.approx(sf1)


@pytest.mark.parametrize("tokens", [None, ((0, 4), (5, 19))])
def test_a_gold_phrase_inside_a_token_does_not_match_the_rest_of_it(record, tokens):
    text = "Nice decor/lighting"
    gold = [record(text, ("Nice", "decor"), tokens=tokens)]

    assert evaluate(gold, gold).sf1.f1 == 1
    assert evaluate(gold, [record(text, ("Nice", "lighting"))]).sf1.f1 == 0


def test_holders_count_unless_they_are_ignored_or_were_not_labelled(record):
    gold = record(TEXT, ("love", "pool"))
    unlabelled = replace(gold, roles=frozenset({"target", "expression"}))
    predicted = [record(TEXT, ("love", "pool", "We"))]

    assert evaluate([gold], predicted).sf1.f1 == 0
    assert evaluate([gold], predicted, ignore_holders=True).sf1.f1 == 1
    assert evaluate([unlabelled], predicted).sf1.f1 == 1
    assert evaluate([unlabelled], predicted, official=True).sf1.f1 == 0


def test_ignoring_holders_does_not_turn_one_right_opinion_into_two(record):
    predicted = record(TEXT, ("love", "pool", "We"), ("love", "pool"), ("big", "the"))

    scores = evaluate([record(TEXT, ("love", "pool"))], [predicted], ignore_holders=True)

    assert scores.sf1.precision == 1 / 2


def test_predictions_need_neither_text_nor_the_gold_s_order(record):
    gold = [record(TEXT, LOVE), record("Awful beds", ("Awful", "beds"), id="2")]

    assert evaluate(gold, [replace(s, text="") for s in reversed(gold)]).sf1.f1 == 1


def test_missing_extra_and_repeated_ids_give_one_short_error(record):
    gold = [record(TEXT, id=str(number)) for number in range(1000)]

    with pytest.raises(SsaError) as caught:
        evaluate(gold, [gold[0], gold[0], record(TEXT, id="x")])

    assert '999 missing ("1", "2", ...), 1 extra ("x"), 1 repeated ("0")' in str(caught.value)
    assert len(str(caught.value)) < 250


def test_records_that_cannot_be_paired_are_refused(record):
    gold = record(TEXT, LOVE)
    textless = replace(gold, text="")

    with pytest.raises(SsaError, match="gold's ids are not unique"):
        evaluate([gold, gold], [gold])
    with pytest.raises(SsaError, match="gold has opinions but no text"):
        evaluate([textless], [gold])
    with pytest.raises(SsaError, match="not for the gold's text"):
        evaluate([gold], [replace(gold, text="So " + TEXT)])
    with pytest.raises(SsaError, match="not for the gold's text"):
        evaluate([record("Hi")], [textless])


def test_a_triplet_counts_only_if_it_is_exact_whatever_its_holder(opinion):
    text = "We found the pool cold and the bar very loud"
    pool, bar = ("cold", "Negative", "pool"), ("very loud", "Negative", "bar")
    sides = ([pool, bar], [(*pool, "We"), ("loud", *bar[1:]), (bar[0], "Positive", "bar")])
    gold, predicted = (
        [Record(id="1", text=text, opinions=tuple(opinion(text, *own) for own in side))]
        for side in sides
    )
    triplet = evaluate(gold, predicted).triplet

    assert (triplet.precision, triplet.recall) == pytest.approx((1 / 3, 1 / 2))
