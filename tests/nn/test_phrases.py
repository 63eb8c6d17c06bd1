from spacy_ssa.nn.phrases import PhraseEncoder


def test_translations_are_near_and_rare_words_of_other_meanings_are_not():
    phrases = ["desayuno frío", "cold breakfast", "alejado", "unterirdisch", "gelöscht"]
    vectors = PhraseEncoder("xx")(phrases)
    likeness = vectors @ vectors.T

    assert likeness[0, 1] > 0.8
    assert max(likeness[2, 3], likeness[3, 4]) < 0.4
