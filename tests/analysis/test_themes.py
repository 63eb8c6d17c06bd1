"""These tests fetch the sentence encoder."""

from dataclasses import replace

import pytest

from spacy_ssa.analysis import vectors
from spacy_ssa.analysis.categories import read_categories, write_categories
from spacy_ssa.analysis.gists import Subjects, phrase_of
from spacy_ssa.nn.phrases import PhraseEncoder

CRASHES = ["-The app|keeps crashing", "-|crashes constantly", "-It|crashed", "-app|keeps crashing"]
BAGS = ["-|lost my luggage", "-my bag|was lost", "-|lost our luggage"]
GENERAL = ["-|awful", "-The app|is terrible", "-|will never use again", "+|love it"]


@pytest.fixture(scope="module")
def embed():
    return PhraseEncoder("en")


@pytest.fixture
def reviews(review):
    return [
        review(remark, id=n) for n, remark in enumerate([*CRASHES, *BAGS, *GENERAL, "-tea|cold"])
    ]


def counts(found):
    return {topic.name: topic.count for topic in found.sections[0].themes}


def test_opinions_are_grouped_by_meaning_and_named_in_people_s_words(study, reviews, embed):
    assert counts(study(reviews, embed=embed)) == {
        "App keeps crashing": 4,
        "Lost our luggage": 3,
        "General remarks": 4,
        "Other remarks": 1,
    }


def test_without_an_encoder_they_are_grouped_by_words_and_the_report_says_so(study, reviews):
    found = study(reviews)
    assert counts(found)["App keeps crashing"] == 4
    assert "by their words alone" in found.caveats[0]


@pytest.mark.parametrize("suffix", [".txt", ".json", ".csv", ".xlsx"])
def test_saved_themes_find_the_same_opinions_again(study, reviews, embed, tmp_path, suffix):
    first = study(reviews, embed=embed)
    themes = {theme.name: theme.terms for theme in first.themes.themes if theme.kind == "theme"}
    write_categories(themes, tmp_path / f"a{suffix}")
    again = counts(study(reviews, categories=read_categories(tmp_path / f"a{suffix}"), embed=embed))
    assert [again[name] for name in themes] == [4, 3]


def test_categories_match_by_meaning_and_an_unused_one_is_zero(study, reviews, embed):
    categories = {"Crashes": ["crash"], "Baggage": ["suitcase"], "Parking": []}
    found = counts(study(reviews, categories=categories, embed=embed))
    assert [found[name] for name in categories] == [4, 3, 0]


def test_past_its_limit_a_phrase_is_estimated_from_its_words(embed, monkeypatch):
    monkeypatch.setattr(vectors, "MOST_EMBEDDED", 3)
    phrases = ["lose bag", "crash", "bag late", "bag", "unseen words"]
    first, (late, unknown) = vectors.in_chunks(phrases, embed)

    assert first[0] @ late > first[1] @ late + 0.2
    assert not unknown.any()


@pytest.mark.parametrize(
    ("lang", "target", "expression", "gist"),
    [
        ("de", "App", "wirklich sehr schlechte", ""),
        ("es", "maletas", "muy mal, perdidas", "maleta perdido"),
        ("fr", "", "vraiment déçue", ""),
        ("zh", "电池", "很差", "电池"),
        ("ja", "", "とても良かった", ""),
        ("fi", "akku", "", "akku"),
    ],
)
def test_bare_judgements_say_nothing_in_other_languages_either(lang, target, expression, gist):
    assert Subjects().gist(target, expression, lang) == gist


def test_each_text_is_matched_to_categories_in_its_own_language(study, review):
    rows = [review("-the beds|lumpy"), replace(review("-las camas|duras"), id="2", lang="es")]
    rows.append(replace(review("-大床房|太吵"), id="3", lang="zh"))
    found = study(rows, categories={"Bed": ["bed", "cama", "床"]})

    assert [found.themes.themes[number].name for number in found.themes.numbers] == ["Bed"] * 3


def test_misread_opinions_do_not_name_a_theme(study, review):
    remarks = ["-breakfast|poor", *["-breakfast|nice"] * 2, *["+breakfast|nice"] * 5]
    found = study(review(remark, id=number) for number, remark in enumerate(remarks))

    names = {theme.name for theme in found.themes.themes if theme.kind == "theme"}
    assert names == {"Breakfast poor", "Breakfast nice"}


def test_german_nouns_keep_their_capitals(opinion):
    text = "Toller Meerblick"
    own = opinion(text, "Toller", "Positive", "Meerblick")

    assert [phrase_of(text, own, "Meerblick", lang) for lang in ("de", "en")] == [
        text,
        text.lower(),
    ]
