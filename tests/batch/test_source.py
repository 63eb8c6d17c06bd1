import pytest

from spacy_ssa import SsaError
from spacy_ssa.batch import limits
from spacy_ssa.batch.columns import ColumnChoice
from spacy_ssa.batch.source import Input, open_source

PROSE = "The room was quiet and the staff were kind"


@pytest.fixture
def opened(tmp_path):
    def opened(content, **settings):
        (tmp_path / "a.csv").write_text(content, "utf-8")
        return open_source(Input(path=tmp_path / "a.csv", **settings))

    return opened


@pytest.mark.parametrize(
    "content",
    [
        f"Id,Title,Body\n1,A nice stay,{PROSE}\n",
        f"guest,link,What did you think?\nAnn Lee,https://example.org/{'a' * 99},{PROSE}\n",
        f"review,remarks\n5,{PROSE}\n",
    ],
)
def test_an_obvious_text_column_is_found(opened, content):
    with opened(content) as source:
        assert [(row.id, row.text) for row in source.rows()] == [("1", PROSE)]


def test_two_columns_of_prose_are_not_guessed_between(opened):
    message = 'Its columns are "Pros" and "Cons". Choose one with --text.*\n  Cons: "The room was'
    with pytest.raises(SsaError, match=message), opened(f"Pros,Cons\n{PROSE},{PROSE} too\n"):
        pass


def test_an_owner_s_reply_is_not_taken_for_the_review(opened, faults):
    content = (faults / "reply_column.csv").read_text()
    with pytest.raises(SsaError, match='Guest review: "The room was dirty'), opened(content):
        pass


@pytest.mark.parametrize(
    ("choice", "kept"),
    [
        (ColumnChoice(), {"input_score": "5", "input_Model": "X1", "shop": "Ely"}),
        (ColumnChoice(keep=["SHOP,score"]), {"shop": "Ely", "input_score": "5"}),
        (ColumnChoice(keep=[""], for_report=["model"]), {"input_Model": "X1"}),
    ],
)
def test_kept_columns_never_clash_with_ours(opened, choice, kept):
    with opened("text,score,Model,shop\nGood,5,X1,Ely\n", columns=choice) as source:
        assert next(source.rows()).kept == kept


def test_a_sample_is_repeatable_spread_out_and_keeps_row_numbers(opened):
    content = "text\n" + "".join(f"Visit {number}\n" for number in range(1, 1001))
    with opened(content, sample=20) as source, opened(content, sample=20) as again:
        numbers = [int(row.id) for row in source.rows()]
        assert [row.text for row in again.rows()] == [f"Visit {number}" for number in numbers]
    assert (len(numbers), source.n_rows_in_file) == (20, 1000)
    assert numbers == sorted(numbers)
    assert numbers[0] < 250 < 750 < numbers[-1]


def test_workers_suit_the_work_and_a_container_s_limits(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "_CGROUP", tmp_path)
    monkeypatch.setattr(limits.os, "sched_getaffinity", lambda _: range(8), raising=False)
    (tmp_path / "cpu.max").write_text("200000 100000\n")
    (tmp_path / "memory.max").write_text("max\n")
    assert [limits.default_workers(n) for n in (10**4, 10**8)] == [1, 2]
    (tmp_path / "memory.max").write_text(f"{2**30}\n")
    assert limits.default_workers(10**8) == 1
