"""A grid's scores beside the papers', as Markdown, CSV and LaTeX."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import mean, stdev

from spacy_ssa.corpora.catalogue import CORPORA
from spacy_ssa.experiments.ensembles import Jury
from spacy_ssa.experiments.trials import Trial
from spacy_ssa.formats.text import write_text

Row = Sequence[str]

COLUMNS = (
    *("Corpus", "System", "Encoder", "Trained on", "Seeds", "CPU minutes"),
    *("Dev", "Test", "sd", "Pointer paper", "PERIN paper", "Models"),
)
_N_NAMES = 4

# Test SF1: the pointer paper's best encoding, and PERIN's best head with a fine-tuned XLM-R.
_PAPERS = {
    "norec": ("40.1", "41.6"),
    "multibooked_ca_legacy": ("61.0", "63.3"),
    "multibooked_eu_legacy": ("60.4", "61.3"),
    "mpqa": ("27.0", "34.1"),
    "darmstadt_unis": ("29.9", "31.2"),
}


def table_rows(entrants: Sequence[Trial | Jury], *, with_test: bool) -> list[Row]:
    """A row for each test corpus and system. Scores and minutes are means over the seeds."""
    groups: dict[tuple[str, str], list[Trial | Jury]] = {}
    for entrant in entrants:
        for corpus in entrant.corpora:
            groups.setdefault((corpus, entrant.name), []).append(entrant)
    order = {name: place for place, name in enumerate(dict.fromkeys([*_PAPERS, *CORPORA]))}
    keys = sorted(groups, key=lambda key: order.get(key[0], len(order)))
    return [_row(corpus, groups[corpus, name], with_test) for corpus, name in keys]


def write_tables(rows: Sequence[Row], folder: Path) -> None:
    write_text(folder / "table.md", markdown(rows))
    write_text(folder / "table.tex", _latex(rows))
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([COLUMNS, *rows])
    write_text(folder / "table.csv", text.getvalue())


def markdown(rows: Sequence[Row]) -> str:
    head, *body = (f"| {' | '.join(row)} |\n" for row in (COLUMNS, *rows))
    rule = "|---" * _N_NAMES + "|--:" * (len(COLUMNS) - _N_NAMES) + "|\n"
    return "".join([head, rule, *body])


def _latex(rows: Sequence[Row]) -> str:
    head, *body = (
        " & ".join(re.sub(r"[_&%#$]", r"\\\g<0>", cell) for cell in row) + r" \\"
        for row in (COLUMNS, *rows)
    )
    start = rf"\begin{{tabular}}{{{'l' * _N_NAMES}{'r' * (len(COLUMNS) - _N_NAMES)}}}"
    return "\n".join([start, r"\hline", head, r"\hline", *body, r"\hline", r"\end{tabular}", ""])


def _row(corpus: str, entrants: Sequence[Trial | Jury], with_test: bool) -> Row:
    models = [own.trials if isinstance(own, Jury) else (own,) for own in entrants]
    minutes = (sum(trial.facts()["cpu_minutes"] for trial in own) for own in models)
    test = [100 * own.sf1(corpus, "test") for own in entrants] if with_test else []
    return (
        corpus,
        entrants[0].name,
        _listed(Path(trial.facts()["encoder"]).name for trial in models[0]),
        _listed(name for trial in models[0] for name in trial.system.train.split("+")),
        str(len(entrants)),
        f"{mean(minutes):.0f}",
        f"{mean(100 * own.sf1(corpus, 'dev') for own in entrants):.1f}",
        f"{mean(test):.1f}" if test else "",
        f"{stdev(test):.1f}" if len(test) > 1 else "",
        *_PAPERS.get(corpus, ("", "")),
        str(len(models[0])),
    )


def _listed(names: Iterable[str]) -> str:
    return ", ".join(dict.fromkeys(names))
