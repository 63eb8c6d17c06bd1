import json

import pytest
import typer
from typer.testing import CliRunner

from spacy_ssa.cli.convert import convert
from spacy_ssa.core.errors import SsaError
from spacy_ssa.datasets.annotations import read_annotations

LINE = "Great pool .####[([1], [0], 'GOOD')]"
CONLLU = """# sent_id = 1
1	Great	great	ADJ	_	_	2	amod	_	_
2	pool	pool	NOUN	_	_	0	root	_	_
3	.	.	PUNCT	_	_	2	punct	_	_
"""


def run(*arguments):
    app = typer.Typer()
    app.command()(convert)
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0
    return result


@pytest.fixture(autouse=True)
def corpus(tmp_path, monkeypatch):
    """A folder laid out as `fetch` leaves it, with syntax for dev alone."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "aste_14res").mkdir()
    for split in ("train", "dev", "test"):
        (tmp_path / "aste_14res" / f"{split}.txt").write_text(LINE)
    (tmp_path / "conllu" / "aste_14res" / "head_first").mkdir(parents=True)
    (tmp_path / "conllu" / "aste_14res" / "head_first" / "dev.conllu").write_text(CONLLU)


def test_labels_are_mapped_and_repairs_printed(tmp_path):
    result = run("aste_14res/test", "out.json", "--label", "good=Positive")
    (record,) = json.loads((tmp_path / "out.json").read_text())
    assert record["opinions"][0]["Polarity"] == "Positive"
    assert result.stdout == "out.json: 1 records, 1 opinions.\n"
    assert 'test.txt, id 1: read the label "GOOD" as "Positive"' in result.stderr


def test_a_corpus_becomes_three_docbins_with_its_syntax_and_unlabelled_holders():
    run("aste_14res", "corpus", "--to", "spacy")
    (train,), (dev,), (test,) = (
        read_annotations(f"corpus/{split}.spacy").records for split in ("train", "dev", "test")
    )
    assert [analysis.lemma for analysis in dev.analyses] == ["great", "pool", "."]
    assert train.analyses is None
    assert train.roles == dev.roles == test.roles == {"target", "expression"}


def test_syntax_can_be_named():
    run("aste_14res/test", "out.conllu", "--syntax", "conllu/aste_14res/head_first/dev.conllu")
    assert [word.head for word in read_annotations("out").records[0].analyses] == [1, None, 1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("aste_14res out", "holds several splits. Give a folder to write them to and --to"),
        ("aste_14res/dev out.xml", "its suffix does not name a format that can be written"),
        ("aste_14res/dev out --to brat", '"brat" is not a format that can be written'),
        ("aste_14res/dev aste_14res/dev.txt --to semeval", "is also an input, and would be lost"),
        ("aste_14res/dev out.json --label good", '"good" is not NAME=LABEL'),
        ("aste_14res/dev out.json --label a=b --label a=c", '"a" is both "b" and "c"'),
        ("aste_14res/dev out.json --offsets bytes", '"bytes" is not a unit'),
    ],
)
def test_a_mistake_is_explained_and_nothing_is_written(tmp_path, arguments, message):
    with pytest.raises(SsaError, match=message):
        run(*arguments.split())
    assert not list(tmp_path.glob("out*"))
    assert (tmp_path / "aste_14res" / "dev.txt").read_text() == LINE


def test_predictions_without_text_cannot_become_training_data():
    run("aste_14res/dev", "run.json", "--to", "predictions")
    with pytest.raises(SsaError, match="id 1: there are opinions but no text"):
        run("run.json", "out.csv")
