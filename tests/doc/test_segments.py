import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import Doc

from spacy_ssa.doc.segments import LONGEST_SENTENCE, PIECE, segments
from spacy_ssa.doc.words import doc_words

NLP = spacy.blank("en")


def texts(doc):
    return [doc.text[part.offsets[0][0] : part.offsets[-1][1]] for part in segments(doc)]


@pytest.mark.parametrize(
    "sentences",
    [
        ["I would not.", "Lovely garden."],
        ["great bed.", "bad food!!", "why?"],
        ['She said "never again."', "We agree."],
        ['"Awful!" she said.'],
        ["The towels, sheets etc. were filthy.", "Room no. 12 was filthy."],
        ["The walk of approx. 5 min. to the beach was lovely.", "The service dept. was useless."],
        ["It took 5 min.", "We said no.", "They left."],
        ["Dr. Lee paid 3.50 for it... and left."],
    ],
)
def test_it_finds_its_own_sentences(sentences):
    assert texts(NLP(" ".join(sentences))) == sentences


def test_a_line_break_ends_a_sentence_unless_the_text_was_wrapped():
    doc = NLP("Good value\nThe bed was\nsoft\n\nnoisy")

    assert texts(doc) == ["Good value", "The bed was\nsoft", "noisy"]


def test_given_boundaries_are_followed():
    doc = Doc(NLP.vocab, ["A", ".", "B", "c"], sent_starts=[True, False, False, True])

    assert texts(doc) == ["A . B", "c"]


def test_text_without_punctuation_is_cut_into_pieces():
    sizes = [len(part.numbers) for part in segments(NLP("word " * 3 * LONGEST_SENTENCE))]

    assert sum(sizes) == 3 * LONGEST_SENTENCE
    assert PIECE // 3 <= min(sizes) <= max(sizes) <= PIECE


@settings(derandomize=True, deadline=None)
@given(st.text(alphabet='aB.!" \n\t\u200b😍', max_size=40))
def test_every_word_is_in_one_segment(text):
    doc = NLP(text)
    parts = segments(doc)

    assert [number for part in parts for number in part.numbers] == [
        word.number for word in doc_words(doc)
    ]
    assert sum("".join(part.words.words).count("a") for part in parts) == text.count("a")
    assert all(tuple(text[a:b] for a, b in part.offsets) == part.words.words for part in parts)
