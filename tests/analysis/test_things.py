import pytest

from spacy_ssa.analysis.things import thing_of


@pytest.mark.parametrize(
    ("lang", "targets"),
    [
        ("en", ["The Rooms", "room", "our room", "all of the rooms", "room's"]),
        ("en", ["Wi-Fi", "the wifi", "Wi‑Fi", "wi fi"]),
        ("en", ["batteries", "This battery"]),
        ("en", ["lens", "the lenses"]),
        ("en", ["café", "cafe\u0301s"]),
        ("es", ["Las habitaciones", "habitación"]),
        ("xx", ["Gela", "gela"]),
    ],
)
def test_spellings_of_a_target_are_one_thing(lang, targets):
    [key] = {thing_of(target, lang).key for target in targets}
    assert key


@pytest.mark.parametrize(
    "targets",
    [
        ("parking", "park"),
        ("lighter", "light"),
        ("C++", "C#"),
        ("A/C", "C"),
        ("2.5 stars", "25 stars"),
        ("all inclusive", "inclusive"),
    ],
)
def test_different_things_stay_apart(targets):
    assert len({thing_of(target, "en").key for target in targets}) == 2


@pytest.mark.parametrize("target", ["", "it", "It's", "They", "this one", "That", "all of them"])
def test_a_pronoun_names_nothing(target):
    assert thing_of(target, "en").lemmas == ()
