from pathlib import Path

import pytest

from benchmarks.behaviour import HELD_OUT
from scripts.written import read_written
from spacy_ssa import SsaError

ROOT = Path(__file__).parents[2]
FILES = sorted((ROOT / "assets" / "written").glob("*.tsv"))


def read(tmp_path, content):
    (tmp_path / "a.tsv").write_text(content, "utf-8")
    return list(read_written(tmp_path / "a.tsv"))


def test_every_phrase_of_the_corpus_is_in_its_text():
    texts = {record.text for file in FILES for record in read_written(file)}

    assert len([text for text in texts if not HELD_OUT.search(text)]) > 11_800


@pytest.mark.parametrize("lang", ["de", "es", "fr", "ja", "nl", "zh"])
def test_each_other_language_has_texts_and_none_that_it_is_measured_on(lang):
    def texts(pattern):
        return {record.text for file in ROOT.glob(pattern) for record in read_written(file)}

    own = texts(f"assets/multilingual/{lang}_*.tsv")
    assert len(own) >= 600
    assert not own & texts("benchmarks/languages/*.tsv")


def test_a_repeated_target_is_the_one_in_the_expression_s_sentence(tmp_path):
    (record,) = read(tmp_path, "I got it. Hate the look of it a lot\t--|Hate … a lot|it|\n")
    (opinion,) = record.opinions

    assert (opinion.expression, opinion.target) == (((10, 14), (30, 35)), ((27, 29),))
    assert (opinion.polarity, opinion.intensity) == ("Negative", "Strong")


@pytest.mark.parametrize("field", ["+|love||", "+|lovely|", "good|lovely||"])
def test_a_faulty_line_is_named(tmp_path, field):
    with pytest.raises(SsaError, match="a.tsv, line 2"):
        read(tmp_path, f"A fact\nlovely pool\t{field}\n")
