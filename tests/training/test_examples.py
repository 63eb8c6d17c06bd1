from dataclasses import replace

import pytest
import spacy
from spacy.tokens import Doc, DocBin

from spacy_ssa.core.opinion import ALL_ROLES, Opinion
from spacy_ssa.core.record import Record
from spacy_ssa.datasets.annotations import read_annotations
from spacy_ssa.pipeline.gold import gold_batch
from spacy_ssa.training.examples import sentence_examples, to_examples

NLP = spacy.blank("en")
WORDS = ["Beds", "sagged", "Staff", "smiled"]
ANALYSES = {"lemmas": ["bed", "sag", "staff", "smile"], "pos": ["NOUN", "VERB"] * 2}


@pytest.mark.parametrize(
    "boundaries",
    [
        {"heads": [1, 1, 3, 3], "deps": ["nsubj", "ROOT"] * 2},
        {"sent_starts": [True, False, True, False]},
    ],
)
def test_a_stored_doc_keeps_its_sentences_lemmas_and_tags(boundaries, tmp_path):
    doc = Doc(NLP.vocab, WORDS, **ANALYSES, **boundaries)
    doc._.opinions = [{"expression": {"offsets": [[18, 24]]}, "polarity": "Positive"}]
    DocBin(docs=[doc]).to_disk(tmp_path / "a.spacy")
    records = read_annotations(tmp_path / "a.spacy").records
    first, second = sentence_examples(records, NLP, "opinions", "a.spacy")[0]
    (whole,) = to_examples(records, NLP, "opinions")

    assert [sentence.text for sentence in whole.predicted.sents] == ["Beds sagged", "Staff smiled"]
    assert [(t.lemma_, t.pos_) for t in second.predicted] == [("staff", "NOUN"), ("smile", "VERB")]
    assert second.predicted.has_annotation("DEP") == ("deps" in boundaries)
    assert first.reference._.opinions == ()
    assert second.reference._.opinions[0].expression.text == "smiled"


@pytest.mark.parametrize("role", ["target", "holder"])
def test_a_phrase_in_another_sentence_is_masked_and_counted(role):
    opinion = replace(Opinion(expression=((10, 15),), polarity="Negative"), **{role: ((0, 3),)})
    records = [Record(id="7", text="Zip here. Awful.", opinions=(opinion,))]
    examples, _, repairs = sentence_examples(records, NLP, "opinions", "a.json")
    (whole,) = to_examples(records, NLP, "opinions")

    assert list(map(str, repairs)) == [f"a.json, 7: masked a {role} that lies in another sentence"]
    for example in (examples[1], whole):
        sentence = gold_batch(example, "opinions").sentences[-1]
        assert sentence.opinions and sentence.roles == ALL_ROLES - {role}
