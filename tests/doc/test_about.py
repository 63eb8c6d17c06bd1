"""What is derived from a doc's opinions: those about a thing, and the overall sentiment."""

import pytest
import spacy

from spacy_ssa import SsaError, about

TEXT = (
    "Air France was a nightmare. The battery life is superb, but it drains the batteries. We left."
)


@pytest.fixture
def doc():
    def opinion(expression, target, polarity, score):
        phrases = {"expression": expression, "target": target}
        places = {
            role: words and {"offsets": [[TEXT.index(words), TEXT.index(words) + len(words)]]}
            for role, words in phrases.items()
        }
        return {**places, "polarity": polarity, "score": score}

    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    doc = nlp(TEXT)
    doc._.opinions = [
        opinion("nightmare", "Air France", "Negative", 0.8),
        opinion("superb", "battery life", "Positive", 0.9),
        opinion("drains the batteries", None, "Negative", 0.6),
    ]
    return doc


def words(opinions):
    return [str(opinion.expression) for opinion in opinions]


@pytest.mark.parametrize(
    ("span", "expected"),
    [
        ("Air France", ["nightmare"]),
        ("France", ["nightmare"]),
        ("The battery life", ["superb"]),
        ("nightmare", []),
        ("was a", []),
    ],
)
def test_a_span_has_the_opinions_whose_target_it_is(doc, span, expected):
    start = TEXT.index(span)
    assert words(doc.char_span(start, start + len(span))._.opinions_about) == expected


def test_a_thing_is_found_in_any_form(doc):
    assert words(about(doc, "Batteries")) == ["superb", "drains the batteries"]
    assert words(about(doc, ["air france", "life"])) == ["nightmare", "superb"]
    assert about(doc, "bat") == about(doc[:6], "battery") == ()


def test_overall_sentiment_follows_from_the_opinions(doc):
    found = [
        (own._.opinions_overall.polarity, own._.opinions_overall.score) for own in (doc, *doc.sents)
    ]
    assert found == [("Mixed", -0.22), ("Negative", -0.8), ("Mixed", 0.2), ("Neutral", 0)]
    doc._.opinions = doc._.opinions[1:2]
    assert doc._.opinions_overall.polarity == doc[:]._.opinions_overall.polarity == "Positive"


def test_a_doc_that_is_not_annotated_has_neither(doc):
    with pytest.raises(SsaError, match="names no thing"):
        about(doc, "it")
    doc._.opinions = None
    assert doc._.opinions_overall is doc[:2]._.opinions_overall is doc[:2]._.opinions_about is None
    with pytest.raises(SsaError, match="add_pipe"):
        about(doc, "battery")
