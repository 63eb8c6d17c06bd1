from pathlib import Path

import pytest

from spacy_ssa import SsaError
from spacy_ssa.experiments.plan import read_plan

ROOT = Path(__file__).parents[2]
GOOD = '[mine]\ntrain = "norec+mpqa"\nconfig = "perin"\n'
TWO = GOOD + '[other]\ntrain = "mpqa"\nconfig = "pointer"\n'
VOTE = TWO + '[vote]\nmerge = ["mine", "other"]\n'


@pytest.fixture(autouse=True)
def in_clone(monkeypatch):
    monkeypatch.chdir(ROOT)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_system_is_scored_on_each_corpus_that_it_trains_on(tmp_path, encoding):
    (tmp_path / "plan.toml").write_text(GOOD, encoding=encoding, newline="\r\n")
    (system,) = read_plan(tmp_path / "plan.toml").systems

    assert (system.name, system.test, system.seeds) == ("mine", ("norec", "mpqa"), (0,))
    assert system.config == Path("configs/perin.cfg")


def test_an_ensemble_is_scored_where_all_its_members_are_and_brings_them_with_it(tmp_path):
    (tmp_path / "plan.toml").write_text(VOTE + GOOD.replace("mine", "third"))
    plan = read_plan(tmp_path / "plan.toml")

    assert [ensemble.test for ensemble in plan.ensembles] == [("mpqa",)]
    assert [system.name for system in plan.only(["vote"]).systems] == ["mine", "other"]
    assert not plan.only(["mine", "other"]).ensembles


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "holds no system"),
        ("[mine", "Expected ']'"),
        ('train = "norec"', r"must be a \[section\]"),
        (GOOD + "epochs = 3", 'no key "epochs"'),
        (GOOD + "seeds = 3", '"seeds" must be numbers'),
        (GOOD + 'seeds = ["a"]', "whole numbers"),
        (GOOD + "seeds = [1, 1]", "given twice"),
        (GOOD + 'set = "training.seed=1"', "all seeds alike"),
        (GOOD + 'test = ["norc"]', 'no corpus "norc"'),
        (GOOD.replace("perin", "nothing"), "nothing.cfg"),
        (GOOD.replace("mine", '"../up"'), "cannot name a folder"),
        (VOTE.replace("[vote]", '["../up"]'), "cannot name a folder"),
        (TWO + '[vote]\nmerge = "mine"', '"merge" must be systems'),
        (TWO + '[vote]\nmerge = ["mine", "mine"]', "needs two runs"),
        (TWO + "[vote]\nmerge = []", "needs two runs"),
        (VOTE + '[more]\nmerge = ["vote", "mine"]', 'no system "vote"'),
        (VOTE + "votes = 3", "from 1 to 2"),
        (VOTE + "votes = 0", "from 1 to 2"),
        (VOTE + "votes = true", '"votes" must be a number'),
        (VOTE + 'train = "norec"', 'no key "train"'),
        (VOTE + 'test = ["norec"]', "each member has"),
        (VOTE.replace('"mpqa"', '"opener_en"'), "each member has"),
    ],
)
def test_a_bad_plan_is_refused_with_its_cause(tmp_path, text, message):
    (tmp_path / "plan.toml").write_text(text)
    with pytest.raises(SsaError, match=f"plan.toml: .*{message}"):
        read_plan(tmp_path / "plan.toml")
