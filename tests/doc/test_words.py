"""Pasted text reads as its clean form, and keeps its own offsets."""

import copy

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin

from spacy_ssa.core.record import Record
from spacy_ssa.doc.records import blank_doc
from spacy_ssa.doc.segments import segments
from spacy_ssa.doc.words import doc_words

NLP = spacy.blank("en")
CLEAN = "The room was lovely. The staff weren't kind."
PASTED = [
    "The room was lovely.<br /><br />The staff weren't kind.",
    '<p class="a">The room was <b>lovely</b>.</p><P>The staff weren\'t <i>kind</i>.</P>',
    "The room was lovely.The staff weren&#39;t&nbsp;kind.",
    "The room was lovely.<!-- ad -->The staff weren&amp;#39;t kind.",
    "## The **room** was _lovely_.\n- The [staff](http://a.org/b_c) weren't `kind`.",
    "> The room❤️was lovely.😡😡The staff weren't kind.",
]


def read(doc):
    return [part.words.words for part in segments(doc)]


@pytest.mark.parametrize("text", PASTED)
def test_markup_and_missing_spaces_leave_the_words_of_the_clean_text(text):
    assert read(NLP(text)) == read(NLP(CLEAN))


def test_given_boundaries_gain_those_that_markup_hid():
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")

    assert read(nlp(PASTED[0])) == read(NLP(CLEAN))


@pytest.mark.parametrize(
    "text",
    [
        "See amazon.com, a.b@c.org, menu.pdf or https://a.io/x.yz?q=it,is now",
        "A f**k up: 5* for 2*3 snake_case_names <3 & <so called> R&D;",
        "It is 3.50 in the U.S.A, e.g. for a Ph.D or guest(s) 😍",
    ],
)
def test_what_only_looks_like_markup_is_left_alone(text):
    doc = NLP(text)

    assert [word.text for word in doc_words(doc)] == [token.text for token in doc]


def test_a_corpus_s_own_tokens_are_read_as_they_are():
    record = Record(id="", text="good.But <b>", tokens=((0, 8), (9, 12)), whole=True)

    assert read(blank_doc(record, NLP)) == [("good.But", "<b>")]


def test_a_long_run_of_marks_is_tokenized_in_short_stretches():
    nlp, text, sizes = spacy.blank("en"), "Awful room" + "!" * 4000 + " Nice pool", []
    nlp.make_doc = lambda stretch: sizes.append(len(stretch)) or NLP(stretch)
    doc = blank_doc(Record(id="", text=text), nlp)

    assert doc.text == text and max(sizes) < 100
    assert read(doc) == [("Awful", "room", "!", "!", "!"), ("Nice", "pool")]


PIECES = ["ab", "Cd", ".", "!", " ", "\n", "<b>", "<br>", "&amp;", "&nbsp;", "**", "_", "😍", "- "]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_words_are_in_order_hold_no_tag_and_lose_no_letter(text):
    doc = NLP(text)
    words = doc_words(doc)
    edges = [edge for word in words for edge in (word.start, word.end)]

    assert edges == sorted(edges)
    assert all(text[w.start : w.end].replace("&amp;", "&") == w.text for w in words)
    assert all(doc[w.number].idx <= w.start < doc[w.number].idx + len(doc[w.number]) for w in words)
    assert not any("<" in word.text for word in words)
    assert "".join(word.text for word in words).count("Cd") == text.count("Cd")


def test_a_phrase_inside_a_glued_token_survives_saving_and_joining():
    doc = NLP("lovely.<br>The room")
    doc._.opinions = [
        {"expression": {"offsets": [[0, 6]]}, "target": {"offsets": [[11, 19]]}, "polarity": "Up"}
    ]
    (stored,) = DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(NLP.vocab)
    copies = stored, copy.copy(doc), Doc(NLP.vocab).from_json(doc.to_json())
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[:])

    for own in (doc, *copies, Doc.from_docs([NLP("Hi."), stored])):
        (opinion,) = own._.opinions
        assert (opinion.expression.text, opinion.target.text) == ("lovely", "The room")


@pytest.mark.parametrize("lang", ["xx", "en"])
def test_chinese_and_japanese_are_read_letter_by_letter_where_no_tokenizer_cut_them(lang):
    parts = segments(spacy.blank(lang)("「Wifi太慢」。部屋は3.5点！"))

    assert ["|".join(part.words.words) for part in parts] == [
        "「|Wifi|太|慢|」|。",
        "部|屋|は|3.5|点|！",
    ]


def test_the_words_of_a_tokenizer_for_japanese_stay_whole():
    words = ["部屋", "は", "綺麗"]
    doc = Doc(spacy.blank("xx").vocab, words, [False] * 3)

    assert segments(doc)[0].words.words == tuple(words)
