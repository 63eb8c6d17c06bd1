"""Failure rates on behaviour.tsv, a suite in the manner of CheckList (Ribeiro et al., 2020).

python -m benchmarks.behaviour perin pointer accurate

A line is a kind and a text, and then `polarity|target|holder` for each opinion that must be found.
Every text has a word of `HELD_OUT`, and the bundled models are trained on no text that has one.
"""

import re
from collections.abc import Sequence
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import typer

from spacy_ssa.core.offsets import Offsets, quote
from spacy_ssa.core.opinion import Opinion

HELD_OUT = re.compile(
    r"\b(kayak|canoe|paddle|dingh|cello|violin|clarinet|banjo|kiln|potter[yi]|beehive|beekeep"
    r"|telescope|eyepiece|compost|allotment|greenhouse|saddle|aquarium)",
    re.IGNORECASE,
)
_SIGNS = {"Positive": "+", "Negative": "-"}


class Case(NamedTuple):
    kind: str
    text: str
    expected: list[list[str]]


def read_cases() -> list[Case]:
    lines = Path(__file__).with_suffix(".tsv").read_text("utf-8").splitlines()
    rows = (line.split("\t") for line in lines)
    return [Case(kind, text, [field.split("|") for field in rest]) for kind, text, *rest in rows]


def passes(case: Case, opinions: Sequence[Opinion]) -> bool:
    """Each expected opinion is found, and no other polarity. Neutral opinions do not count."""

    def has(phrase: Offsets, word: str) -> bool:
        return word in quote(case.text, phrase)

    found = [(_SIGNS[o.polarity], o) for o in opinions if o.polarity in _SIGNS]
    return {sign for sign, _ in found} == {sign for sign, *_ in case.expected} and all(
        any(own == sign and has(o.target, target) and has(o.holder, holder) for own, o in found)
        for sign, target, holder in case.expected
    )


def main(models: list[str], failures: bool = False) -> None:
    """Print each kind's failure rate for MODELS, and with --failures, the texts that fail."""
    from spacy_ssa.pipeline.predictor import Predictor

    cases = read_cases()
    kinds = list(dict.fromkeys(case.kind for case in cases))
    print("Model", *kinds, "all", sep=" | ")
    for model in models:
        found = Predictor.load(model).extract([case.text for case in cases])
        failed = [case for case, own in zip(cases, found, strict=True) if not passes(case, own)]
        groups = [*([case for case in cases if case.kind == kind] for kind in kinds), cases]
        print(model, *(f"{mean(c in failed for c in group):.0%}" for group in groups), sep=" | ")
        for case in failed if failures else ():
            print(f"    {case.kind}: {case.text}")


if __name__ == "__main__":
    typer.run(main)
