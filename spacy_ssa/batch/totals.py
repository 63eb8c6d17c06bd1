"""What became of the rows of a run. Every row is of exactly one kind."""

from collections import Counter
from dataclasses import dataclass, field

from spacy_ssa.core.record import Result

_N_EXAMPLES = 10


@dataclass(slots=True)
class Totals:
    """`problems` are those of the first few rows that were not analysed."""

    with_opinions: int = 0
    without_opinions: int = 0
    empty: int = 0
    not_analysed: int = 0
    polarities: Counter[str] = field(default_factory=Counter)
    problems: list[str] = field(default_factory=list)

    @property
    def n_rows(self) -> int:
        return self.with_opinions + self.without_opinions + self.empty + self.not_analysed

    def add(self, result: Result) -> None:
        self.polarities.update(opinion.polarity for opinion in result.opinions)
        if result.problem:
            self.not_analysed += 1
            if len(self.problems) < _N_EXAMPLES:
                self.problems.append(result.problem)
        elif result.opinions:
            self.with_opinions += 1
        elif result.text.strip():
            self.without_opinions += 1
        else:
            self.empty += 1
