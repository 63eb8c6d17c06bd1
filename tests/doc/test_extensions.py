import pickle
import subprocess
import sys

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin

from spacy_ssa import SsaError

NLP = spacy.blank("en")
TEXT = "Ada really liked the San Remo suite a lot. Bo hates her praise of it."


def phrase(*quotes, text=TEXT):
    offsets = [[text.index(quote), text.index(quote) + len(quote)] for quote in quotes]
    return {"text": " ".join(quotes), "offsets": offsets}


def opinion(expression, polarity="Positive", **others):
    absent = dict.fromkeys(("holder", "target", "intensity", "score"))
    return {**absent, "expression": expression, "polarity": polarity, **others}


OPINIONS = [
    opinion(
        phrase("liked", "a lot"),
        holder=phrase("Ada"),
        target=phrase("the San Remo suite"),
        intensity="Strong",
        score=0.93,
    ),
    opinion(phrase("hates"), 'Très "bad"|', holder=phrase("Bo"), target=phrase("her praise")),
    opinion(phrase("praise"), holder=phrase("her")),
]
COPIES = {
    "bytes": lambda doc: Doc(spacy.blank("en").vocab).from_bytes(doc.to_bytes()),
    "docbin": lambda doc: next(
        DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(spacy.blank("en").vocab)
    ),
    "pickle": lambda doc: pickle.loads(pickle.dumps(doc)),
    "copy": Doc.copy,
    "json": lambda doc: Doc(spacy.blank("en").vocab).from_json(doc.to_json()),
    "from_docs": lambda doc: Doc.from_docs([doc]),
}


def annotated(opinions=OPINIONS, text=TEXT):
    doc = NLP(text)
    doc._.opinions = opinions
    return doc


def as_dicts(doc):
    return None if doc._.opinions is None else [o.to_dict() for o in doc._.opinions]


def test_phrases_give_their_spans_offsets_and_text():
    first = annotated(OPINIONS[::-1])._.opinions[0]

    assert [span.text for span in first.expression.spans] == ["liked", "a lot"]
    assert first.expression.offsets == ((11, 16), (36, 41))
    assert str(first.expression) == "liked a lot"
    assert annotated()._.opinions[2].target is None


@pytest.mark.parametrize("copy", COPIES.values(), ids=COPIES)
@pytest.mark.parametrize("opinions", [OPINIONS, [], None], ids=["some", "none", "not annotated"])
def test_opinions_survive_every_copy(copy, opinions):
    assert as_dicts(copy(annotated(opinions))) == opinions


def test_joined_docs_keep_the_words_of_each():
    joined = Doc.from_docs([annotated(), annotated([]), annotated()])

    assert [str(o.expression) for o in joined._.opinions] == ["liked a lot", "hates", "praise"] * 2


def test_a_new_process_reads_them_without_importing_us(tmp_path):
    DocBin(docs=[annotated()]).to_disk(tmp_path / "docs.spacy")
    script = (
        "import spacy, sys; vocab = spacy.blank('en').vocab;"
        "doc, = spacy.tokens.DocBin().from_disk(sys.argv[1]).get_docs(vocab);"
        "print(doc._.opinions[0].target)"
    )
    output = subprocess.check_output([sys.executable, "-c", script, tmp_path / "docs.spacy"])

    assert output.decode().strip() == "the San Remo suite"


def test_a_span_has_the_opinions_whose_expression_lies_in_it():
    doc = spacy.pipeline.Sentencizer()(annotated())

    assert [len(sentence._.opinions) for sentence in doc.sents] == [1, 2]
    assert doc[:4]._.opinions == ()
    doc._.opinions = doc._.opinions[1:]
    assert [len(sentence._.opinions) for sentence in doc.sents] == [0, 2]
    assert NLP(TEXT)[:4]._.opinions is None


def merged(text):
    target = phrase("The San Remo suite", text=text)
    opinions = [opinion(phrase("lovely", text=text), target=target)]
    doc = annotated(opinions, text)
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[1:3])
    return doc, opinions


@pytest.mark.parametrize("ending", ["", "."])
@pytest.mark.parametrize("copy", COPIES.values(), ids=COPIES)
def test_merging_tokens_keeps_the_words(ending, copy):
    doc, opinions = merged(f"The San Remo suite was lovely{ending}")

    assert as_dicts(doc) == opinions
    assert as_dicts(copy(doc)) == opinions


@pytest.mark.parametrize("copy", COPIES.values(), ids=COPIES)
def test_a_copy_made_before_mending_never_gives_other_words(copy):
    doc, opinions = merged("The San Remo suite was lovely all week.")
    try:
        assert as_dicts(copy(doc)) == opinions
    except ValueError as error:
        assert "no longer point at their words" in str(error) or "E873" in str(error)


def test_a_phrase_inside_a_token_grows_with_a_warning():
    with pytest.warns(UserWarning, match="not made of whole tokens"):
        doc = annotated([opinion(phrase("like"))])

    assert str(doc._.opinions[0].expression) == "liked"


@pytest.mark.parametrize(
    ("value", "message"),
    [(OPINIONS[0], "a list of opinions"), ([{"polarity": "Positive"}], "needs an expression")],
)
def test_a_bad_assignment_changes_nothing(value, message):
    doc = annotated()
    with pytest.raises(SsaError, match=message):
        doc._.opinions = value

    assert as_dicts(doc) == OPINIONS


@pytest.mark.parametrize(
    ("kb_id", "message"), [("", "not opinions"), ("Q42", "not opinions"), ("[3]", "Upgrade")]
)
def test_other_spans_and_newer_formats_are_refused(kb_id, message):
    doc = NLP(TEXT)
    doc.spans["opinions"] = [doc.char_span(0, 3, "expression", kb_id=kb_id)]
    with pytest.raises(SsaError, match=message):
        as_dicts(doc)


def test_format_1_is_read():
    doc = NLP("Lovely garden")
    head = '[1,"Positive",null,0.5,"hte",145]'
    doc.spans["opinions"] = [
        doc.char_span(0, 6, "expression", head),
        doc.char_span(7, 13, "target"),
    ]

    (found,) = doc._.opinions
    assert (str(found.expression), str(found.target), found.score) == ("Lovely", "garden", 0.5)


TOKEN_SETS = st.sets(st.integers(0, 16), max_size=4)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.tuples(TOKEN_SETS.filter(bool), TOKEN_SETS, TOKEN_SETS), max_size=4))
def test_any_nested_shared_or_broken_phrases_come_back(triples):
    doc = NLP(TEXT)

    def of_tokens(numbers):
        tokens = [doc[number] for number in sorted(numbers)]
        offsets = [[token.idx, token.idx + len(token)] for token in tokens]
        return {"text": " ".join(t.text for t in tokens), "offsets": offsets} if tokens else None

    opinions = [
        opinion(of_tokens(e), target=of_tokens(t), holder=of_tokens(h)) for e, t, h in triples
    ]
    doc._.opinions = opinions
    found = as_dicts(COPIES["docbin"](doc))

    assert len(found) == len(opinions)
    assert all(one in found for one in opinions)
