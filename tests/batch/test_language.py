import json
import re
from collections import Counter

import pytest
import spacy
from typer.testing import CliRunner

from spacy_ssa import SsaError
from spacy_ssa.analysis.language import language_of, main_language
from spacy_ssa.batch.language import find_routes, read_lang
from spacy_ssa.batch.models import ModelChoice
from spacy_ssa.cli.main import app
from spacy_ssa.core.record import Result
from spacy_ssa.formats.results.reading import read_results

TEXTS = {
    "en": "The room was clean and the breakfast was tasty.",
    "de": "Das Zimmer war sauber und das Frühstück lecker.",
    "nb": "Rommet var veldig fint, men frokosten var ikke noe særlig.",
    "zh": "房间很干净，早餐也很好吃",
}


def extract(*arguments, input=None):
    arguments = ["extract", "--output", "-", *map(str, arguments)]
    result = CliRunner().invoke(app, arguments, input, catch_exceptions=False)
    return list(map(json.loads, result.stdout.splitlines())), result.stderr


def test_a_sentence_tells_its_language_and_a_scrap_does_not():
    assert list(map(language_of, TEXTS.values())) == list(TEXTS)
    scraps = ["ok", "Update", "Much better!", "Wrong baggage claim", "TSA @ LGA", "12345", "👍", ""]
    assert set(map(language_of, scraps)) == {""}


def routes(found, model=None, lang=None, **settings):
    return find_routes(ModelChoice(model, None), Counter(found), lang, **settings)


def test_the_main_language_is_the_commonest():
    assert main_language([TEXTS["de"], TEXTS["en"], "ok", "ok", "ok", TEXTS["de"]] * 100) == "de"
    assert main_language(["ok"]) == main_language([]) == "en"


@pytest.mark.parametrize(
    ("found", "text", "lang"),
    [
        ({}, "ok", "en"),
        ({"en": 900, "sv": 3}, "Update", "en"),
        ({"en": 20, "de": 2}, "Super", "en"),
        ({"de": 900, "en": 3}, "ok", "de"),
        ({"de": 50, "es": 40}, "Muy malo", "es"),
        ({"de": 5, "es": 5, "en": 6}, "ok", "en"),
        ({"de": 5, "es": 5, "en": 4}, "Great!", "en"),
        ({"en": 5, "es": 5, "de": 4}, "Sehr gut", "de"),
    ],
)
def test_a_scrap_takes_a_language_of_its_file(found, text, lang):
    row = routes(found).label(Result(id="1", text=text))

    assert (row.lang, row.problem) == (lang, None)


@pytest.mark.parametrize(
    ("found", "asked", "models"),
    [
        ({"en": 900, "es": 90}, {}, {"en": None}),
        ({"en": 8, "es": 1, "de": 1}, {}, {"en": None}),
        ({"en": 900, "es": 2}, {"is_mixed": True}, {"en": None, "es": "multilingual"}),
        ({"en": 850, "es": 150}, {"model": "fast"}, {"en": "fast", "es": "multilingual"}),
        ({"de": 1}, {"model": "pointer"}, {"de": "xx_pointer"}),
        ({"de": 9}, {"lang": "de"}, {"de": "multilingual"}),
        ({"en": 9}, {"model": "multilingual"}, {"en": "multilingual"}),
    ],
)
def test_a_second_model_reads_more_than_a_few_foreign_rows(found, asked, models):
    assert {lang: own.model for lang, own in routes(found, **asked).models.items()} == models


def test_a_few_spanish_rows_are_flagged_unless_the_user_says_how_to_read_them(faults):
    file = faults / "mixed_languages.csv"
    (spanish, *others), said = extract(file)

    assert (spanish["lang"], spanish["opinions"], spanish["text_polarity"]) == ("es", None, None)
    assert 'id 1: it seems to be in "es"' in spanish["problem"] and spanish["problem"] in said
    assert {(row["lang"], row["problem"], row["model"]) for row in others} == {
        ("en", None, "perin")
    }
    rows, _ = extract(file, "--lang", "EN")
    assert {(row["lang"], row["problem"]) for row in rows} == {("en", None)}
    (spanish, *same), _ = extract(file, "--lang", "mixed")
    assert (spanish["lang"], spanish["text_polarity"]) == ("es", "Negative")
    assert [row["opinions"] for row in same] == [row["opinions"] for row in others]
    with pytest.raises(SsaError, match='reads "en", and not "es". Give --model multilingual'):
        extract(file, "--lang", "es", "--model", "accurate")


def test_a_file_in_three_languages_gives_one_report(tmp_path):
    reviews = {
        "de": ["Das Frühstück war leider kalt.", "Das Frühstück war wirklich schlecht."],
        "es": ["El desayuno estaba frío.", "El desayuno nos pareció muy malo."],
        "en": ["The breakfast was cold.", "The breakfast was really poor."],
    }
    file, page = tmp_path / "reviews.csv", tmp_path / "report.html"
    file.write_text("text\n" + "".join(f"{t}\n" for own in reviews.values() for t in own), "utf-8")
    rows, said = extract(file, "--report", page)

    assert [(row["lang"], row["text_polarity"]) for row in rows] == [
        (lang, "Negative") for lang in reviews for _ in range(2)
    ]
    assert "Warning" not in said
    assert re.search(r"commonest complaint is .{0,200}\(6\)", page.read_text("utf-8"))


def test_an_unlisted_language_gets_one_warning():
    rows, said = extract(input="Rummet var väldigt smutsigt och personalen var otrevlig.\n" * 2)

    assert [(row["lang"], row["text_polarity"]) for row in rows] == [("sv", "Negative")] * 2
    assert said.count("Warning") == 1 and 'read poorly: 2 in "sv"' in said


def test_a_users_own_pipeline_reads_every_row_with_one_warning(faults, tiny_model):
    rows, said = extract(faults / "mixed_languages.csv", "--model", tiny_model)

    assert {(row["lang"], row["problem"]) for row in rows} == {("en", None)}
    assert said.count('unreliable: 1 in "es".') == 1


@pytest.mark.parametrize("suffix", [".csv", ".parquet"])
def test_a_pipeline_of_no_language_records_each_rows(memorise, tmp_path, suffix):
    memorise("perin", nlp=spacy.blank("xx"), steps=1).to_disk(tmp_path / "model")
    lines = "\n".join([*TEXTS.values(), TEXTS["de"], "ok"])
    output = tmp_path / f"out{suffix}"
    extract("--model", tmp_path / "model", "--output", output, input=lines)
    results = read_results(output)

    assert [row.lang for row in results.rows()] == [*TEXTS, "de", "de"]
    assert (results.lang, results.is_mixed) == ("de", True)


def test_a_code_is_read_as_people_write_it():
    assert list(map(read_lang, ["DE", "pt-BR", "zh_TW", "no"])) == ["de", "pt", "zh", "nb"]
    with pytest.raises(SsaError, match='"German" is not the code'):
        read_lang("German")
