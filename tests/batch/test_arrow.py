import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from spacy_ssa import SsaError, arrow_opinions
from spacy_ssa.batch.models import ModelChoice


@pytest.fixture(scope="module")
def known(tiny_model, examples):
    texts = [example.text for example in examples]
    found = ModelChoice.of(tiny_model, None).load().extract(texts)
    opinions = [[o.to_dict(text) for o in row] for text, row in zip(texts, found, strict=True)]
    assert any(opinions)
    return [*texts, None, ""], [*opinions, None, []]


@pytest.mark.parametrize("make", [pa.table, pa.record_batch, pl.DataFrame, pd.DataFrame])
def test_each_kind_of_table_gains_a_column(tiny_model, known, make):
    texts, expected = known
    data = make({"n": list(range(len(texts))), "review": texts})
    result = arrow_opinions(data, "review", model=tiny_model)
    assert type(result) is type(data)
    assert pa.table(result).schema.names == ["n", "review", "opinions"]
    assert pa.table(result)["opinions"].to_pylist() == expected
    assert data.shape[1] == 2


def test_pandas_keeps_its_index_and_columns_that_arrow_cannot_hold(tiny_model, known):
    frame = pd.DataFrame({"text": [known[0][0], float("nan")], "mixed": [1, "a"]}, index=[7, 7])
    result = arrow_opinions(frame.astype({"text": "category"}), model=tiny_model)
    assert (list(result.index), list(result["opinions"])) == ([7, 7], [known[1][0], None])


def test_a_loaded_pipeline_works_and_keeps_its_threshold(memorise, known):
    # Trained so briefly that it is not sure of all its opinions.
    nlp, table = memorise("perin", steps=40), pa.table({"text": known[0]})
    before = arrow_opinions(table, model=nlp)

    assert arrow_opinions(table, model=nlp, threshold=1) != before
    assert arrow_opinions(table, model=nlp) == before


def test_no_rows_or_only_nulls_give_the_same_type(tiny_model):
    empty, nulls, full = (
        arrow_opinions(pa.table({"text": texts}), model=tiny_model)["opinions"]
        for texts in ([], [None], ["Hello"])
    )
    assert empty.type == nulls.type == full.type
    assert nulls.to_pylist() == [None]


def test_a_text_past_the_limit_is_null_with_a_warning(tiny_model):
    with pytest.warns(UserWarning, match="Row 1 .* 6 characters, and the limit is 5"):
        result = arrow_opinions(pa.table({"text": ["", "Lovely"]}), model=tiny_model, max_length=5)
    assert result["opinions"].to_pylist() == [[], None]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (pa.table({"body": ["a"]}), 'no column "text". Its columns are "body"'),
        (pa.table({"text": [1]}), '"text" holds int64, not text'),
        (pd.DataFrame({"text": ["a", 1]}), '"text" holds values of mixed kinds'),
        (pl.DataFrame({"text": ["a"], "opinions": [1]}), "Name the new one with output="),
        (["a"], "A list is not a table"),
    ],
)
def test_mistakes_are_named_before_the_model_loads(data, message):
    with pytest.raises(SsaError, match=message):
        arrow_opinions(data, model="no-such-model")
