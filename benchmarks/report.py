"""The time and memory of a report on many reviews.

python -m benchmarks.report opinions.jsonl --reviews 200000

The results are repeated to that number. So that they do not just repeat, the last letter of each
expression is changed in the copies, which gives far more distinct wordings than real reviews have.
"""

import random
import resource
import subprocess
import sys
import time
from collections.abc import Iterator
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path
from string import ascii_lowercase
from tempfile import TemporaryDirectory

import typer

from spacy_ssa.core.record import Result
from spacy_ssa.formats.results.reading import read_results
from spacy_ssa.formats.results.writing import write_results


def main(results: Path, reviews: int = 200_000, suffix: str = ".html") -> None:
    saved = read_results(results)
    real = list(saved.rows())

    def rows() -> Iterator[Result]:
        draw = random.Random(0)
        for number, row in enumerate(islice(cycle(real), reviews)):
            letters = list(row.text)
            for start, end in (o.expression[-1] for o in row.opinions if number >= len(real)):
                letters[max(start, end - 1) : end] = draw.choice(ascii_lowercase)
            yield replace(row, id=str(number), text="".join(letters))

    with TemporaryDirectory() as folder:
        many, report = Path(folder, "many.jsonl"), Path(folder, f"report{suffix}")
        write_results(replace(saved, rows=rows), many)
        start = time.monotonic()
        subprocess.run(
            [sys.executable, "-m", "spacy_ssa", "report", many, "-o", report], check=True
        )
        used = resource.getrusage(resource.RUSAGE_CHILDREN)
        print(
            f"{time.monotonic() - start:.0f} s, {used.ru_utime + used.ru_stime:.0f} CPU-s, "
            f"{used.ru_maxrss / 1024:.0f} MB, a file of {report.stat().st_size / 1e6:.1f} MB"
        )


if __name__ == "__main__":
    typer.run(main)
