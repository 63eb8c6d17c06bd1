"""`evaluate --official` against SemEval-2022's scorer, on cases that need no corpus."""

import json
from pathlib import Path

import pytest

LINES = Path(__file__).with_name("official_cases.jsonl").read_bytes().splitlines()
CASES = [pytest.param(case, id=case["name"]) for case in map(json.loads, LINES)]


@pytest.mark.parametrize("case", CASES)
def test_official_gives_the_scorer_s_figures(case, run, tmp_path):
    files = {side: tmp_path / f"{side}.json" for side in ("gold", "predictions")}
    for side, file in files.items():
        file.write_text(json.dumps(case[side]))
    found = json.loads(run("evaluate", *files.values(), "--official", "--json"))

    for name, official in case["scores"].items():
        # The scorer adds 1e-6 to the denominators of its span scores.
        tolerance = 1e-9 if name in ("sf1", "nsf1") else 1e-5
        assert {key: found[name][key] for key in official} == pytest.approx(
            official, abs=tolerance
        ), name
