"""What is written is read back, for any text and any shape of opinion."""

import json
from dataclasses import replace

from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_ssa.core.offsets import space_tokens, token_offsets
from spacy_ssa.core.opinion import ROLES, Opinion
from spacy_ssa.core.record import Record
from spacy_ssa.datasets.annotations import read_annotations, write_annotations

WORDS = ["pool", "Café", "e\u0301", "😍", ".", ",", "a\r\nb", '"', "\\n", "<b>", "好", "x\u2028y"]
quick = settings(derandomize=True, max_examples=40, deadline=None)


@st.composite
def sentences(draw):
    text = " ".join(draw(st.lists(st.sampled_from(WORDS), min_size=1, max_size=6)))
    tokens = space_tokens(text)

    def phrases(min_size):
        indices = st.sets(st.integers(0, len(tokens) - 1), min_size=min_size)
        return indices.map(lambda chosen: token_offsets(tokens, chosen))

    opinion = st.builds(
        Opinion,
        holder=phrases(0),
        target=phrases(0),
        expression=phrases(1),
        polarity=st.sampled_from(["Positive", "Negative", "Very good", "-1"]),
        intensity=st.sampled_from([None, "Strong", "Mild"]),
        score=st.none() | st.floats(0, 1),
    )
    return Record(
        id=draw(st.sampled_from(["007", "a/b", "é"])),
        text=text,
        opinions=tuple(draw(st.lists(opinion, max_size=4))),
        tokens=draw(st.sampled_from([None, tokens])),
        whole=draw(st.booleans()),
        roles=frozenset(draw(st.sampled_from([ROLES, ROLES[1:]]))),
    )


corpora = st.lists(sentences(), min_size=1, max_size=3).map(tuple)


@quick
@given(corpus=corpora)
def test_semeval_keeps_everything(tmp_path_factory, corpus):
    path = tmp_path_factory.mktemp("semeval") / "x.json"
    write_annotations(corpus, path)
    reading = read_annotations(path)
    assert (reading.records, reading.repairs) == (corpus, ())


@quick
@given(corpus=corpora)
def test_predictions_keep_ids_and_opinions_but_no_words(tmp_path_factory, corpus):
    path = tmp_path_factory.mktemp("predictions") / "x.json"
    write_annotations(corpus, path, "predictions")
    back = read_annotations(path).records
    assert [(s.id, s.text, s.opinions) for s in back] == [(s.id, "", s.opinions) for s in corpus]
    assert "pool" not in path.read_text(encoding="utf-8")


@quick
@given(corpus=corpora)
def test_accepted_pre_annotations_are_the_same_opinions(tmp_path_factory, corpus):
    path = tmp_path_factory.mktemp("label-studio") / "x.json"
    write_annotations(corpus, path, "label-studio")
    tasks = json.loads(path.read_text(encoding="utf-8"))
    path.write_text(json.dumps([task | {"annotations": task["predictions"]} for task in tasks]))
    assert [(s.id, s.text, set(s.opinions)) for s in read_annotations(path).records] == [
        (s.id, s.text, {replace(opinion, score=None) for opinion in s.opinions}) for s in corpus
    ]
