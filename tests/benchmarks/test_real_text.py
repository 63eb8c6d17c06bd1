from collections import Counter

from benchmarks.real_text import outcome, read_memd, read_sets, sign_of
from spacy_ssa.core.opinion import Opinion


def test_a_text_s_polarity_is_the_sign_of_its_summed_scores():
    def sign(*pairs):
        return sign_of(Opinion(expression=(), polarity=p, score=score) for p, score in pairs)

    assert sign(("Positive", 0.9), ("Negative", 0.5), ("Negative", 0.5)) == -1
    assert sign(("Neutral", 0.9)) == sign() == 0


def test_recall_is_a_mean_over_the_labels_that_a_set_has():
    assert outcome([-1, -1, -1, -1, 1], [-1, -1, 1, 0, 1]) == (0.75, 0.5, 0.25)


def test_each_set_has_as_many_texts_of_each_label(shared_data):
    counts = [Counter(y for _, y in own) for own in read_sets(shared_data / "real").values()]

    assert [(len(own), len(set(own.values()))) for own in counts] == [(3, 1)] * 3 + [(2, 1)] * 2
    assert len(read_memd(shared_data / "real" / "memd_hotel.dev.json")) == 276
