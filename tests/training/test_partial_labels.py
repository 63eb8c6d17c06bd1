"""Texts and targets that have a polarity, but no expression."""

import math
from dataclasses import replace

import pytest
import spacy
import torch
from thinc.api import Adam

from spacy_ssa import SsaError
from spacy_ssa.core.opinion import Opinion
from spacy_ssa.core.record import Record
from spacy_ssa.datasets.annotations import read_annotations, write_annotations
from spacy_ssa.nn.partial import Clue, partial_loss
from spacy_ssa.pipeline.factories import FACTORIES
from spacy_ssa.pipeline.predictor import Predictor
from spacy_ssa.training.dev_threshold import choose_threshold
from spacy_ssa.training.examples import sentence_examples
from spacy_ssa.training.loop import Run
from spacy_ssa.training.recipe import Recipe


def partial(text, polarity, target=""):
    place = ((text.index(target), text.index(target) + len(target)),) if target else ()
    label = Opinion(expression=(), target=place, polarity=polarity)
    roles = frozenset({"target"} if target else ())
    return Record(id=text, text=text, opinions=(label,), roles=roles)


def teach(nlp, records):
    spacy.util.fix_random_seed(0)
    batch, optimizer = sentence_examples(records, nlp, "opinions", "").examples, Adam(1.2e-3)
    for _ in range(25):
        nlp.update(batch, sgd=optimizer)


@pytest.fixture(params=FACTORIES)
def nlp(request, tiny_models):
    return spacy.load(tiny_models[request.param])


def test_a_text_s_polarity_is_learned(nlp, examples):
    flipped, calm = "The train leaves at nine. The zip is awful.", examples[4].text
    teach(nlp, [examples[0], examples[5], partial(flipped, "Positive"), partial(calm, "Neutral")])

    assert {opinion.polarity for opinion in nlp(flipped)._.opinions} == {"Positive"}
    assert {opinion.polarity for opinion in nlp(calm)._.opinions} <= {"Neutral"}


def test_a_target_s_polarity_is_learned_apart_from_the_other_target(nlp, examples):
    text = examples[0].text
    room, staff = partial(text, "Negative", "the room"), partial(text, "Positive", "the staff")
    teach(nlp, [examples[1], examples[2], replace(room, opinions=room.opinions + staff.opinions)])
    found = {(str(opinion.target), opinion.polarity) for opinion in nlp(text)._.opinions}

    assert found == {("the room", "Negative"), ("the staff", "Positive")}


def test_a_target_that_is_not_labelled_loses_its_opinion(nlp, examples):
    text = examples[0].text
    teach(nlp, [examples[1], partial(text, "Negative", "the staff")])

    assert [str(o.target) for o in nlp(text)._.opinions if o.target] == ["the staff"]


def test_one_sentence_can_bear_a_text_s_label_and_others_may_differ():
    def loss(*rows):
        clues = [Clue(row, (), frozenset({"Negative"})) for row in range(len(rows))]
        names = ("Negative", "Positive")
        return float(partial_loss(torch.tensor(rows), clues, [0] * len(rows), names))

    assert loss([1.0, 0.0], [0.0, 0.0]) == pytest.approx(0, abs=1e-3)
    assert loss([1.0, 0.0], [0.0, 1.0]) == pytest.approx(math.log(2), abs=1e-3)
    assert loss([0.0, 0.0], [0.0, 1.0]) > 10


@pytest.mark.parametrize("suffix", [".json", ".spacy"])
def test_they_are_stored(suffix, tmp_path):
    records = (partial("No word, no refund.", "Negative"), partial("Go team", "Positive", "team"))
    write_annotations(records, tmp_path / f"a{suffix}")

    assert read_annotations(tmp_path / f"a{suffix}").records == records


@pytest.mark.parametrize("suffix", [".conllu", ".mrp"])
def test_a_format_that_needs_expressions_refuses_them(suffix, tmp_path):
    with pytest.raises(SsaError, match="has no expression"):
        write_annotations([partial("Go team", "Positive")], tmp_path / f"a{suffix}")


def test_labels_on_whole_texts_leave_the_threshold_alone(tiny_model, examples):
    predictor = Predictor.load(tiny_model, 0.77)
    choose_threshold(predictor, [partial(examples[1].text, "Negative")])

    assert predictor.threshold == 0.77


def test_they_alone_cannot_train_a_new_model(tiny_encoder, examples, tmp_path):
    with pytest.raises(SsaError, match="Start from a trained model"):
        Run(
            Recipe(encoder=str(tiny_encoder)), [partial("Go", "Positive")], examples, tmp_path / "m"
        )


def test_a_graph_head_refuses_them(memorise):
    nlp = memorise("perin", steps=0, parser={"head": "labeled_edge"})
    with pytest.raises(SsaError, match='Set "head" to "vote"'):
        teach(nlp, [partial("Go", "Positive")])
