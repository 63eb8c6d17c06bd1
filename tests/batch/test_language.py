import json
from collections import Counter

import pytest
import spacy
from typer.testing import CliRunner

from spacy_ssa import SsaError
from spacy_ssa.analysis.language import language_of
from spacy_ssa.batch.language import Languages, read_lang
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


@pytest.mark.parametrize(
    ("model", "found", "text", "lang"),
    [
        ("en", {"es": 1}, "ok", "en"),
        ("en", {"en": 900, "sv": 3}, "Update", "en"),
        ("en", {"de": 900, "en": 3}, "ok", "de"),
        ("xx", {"de": 50, "es": 40}, "ok", "de"),
        ("xx", {"de": 50, "es": 40}, "Muy malo", "es"),
        ("xx", {}, "ok", "xx"),
    ],
)
def test_a_scrap_takes_a_language_of_its_file(model, found, text, lang):
    languages = Languages(found=Counter(found), model=model, is_bundled=True)
    assert languages.label(Result(id="1", text=text)).lang == lang


def test_the_english_model_flags_a_spanish_row_unless_told_the_language(faults):
    (spanish, *others), said = extract(faults / "mixed_languages.csv")

    assert (spanish["lang"], spanish["opinions"], spanish["text_polarity"]) == ("es", None, None)
    assert 'id 1: it seems to be in "es"' in spanish["problem"] and spanish["problem"] in said
    assert {(row["lang"], row["problem"]) for row in others} == {("en", None)}
    rows, _ = extract(faults / "mixed_languages.csv", "--lang", "EN")
    assert {(row["lang"], row["problem"]) for row in rows} == {("en", None)}
    with pytest.raises(SsaError, match='reads "en", and not "es". Train one'):
        extract(faults / "mixed_languages.csv", "--lang", "es")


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
