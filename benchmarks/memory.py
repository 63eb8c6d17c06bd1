"""Peak memory of `spacy-ssa extract` at two row counts, over all of its processes. Linux only.

    python benchmarks/memory.py [--rows 10000 100000] [--input csv] [--output csv] [EXTRACT FLAGS]

The rows are the starter corpus's sentences, each with an order code of its own, so that the
vocabulary would grow for ever if nothing freed it.
"""

import argparse
import random
import re
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from spacy_ssa.datasets.annotations import read_annotations
from spacy_ssa.formats.tables.table_writing import write_table

STARTER = Path(__file__).parents[1] / "assets" / "starter" / "train"
POLL_SECONDS = 0.5


def write_input(path: Path, n_rows: int) -> None:
    texts = [sentence.text for sentence in read_annotations(STARTER).records]
    random.Random(0).shuffle(texts)

    def rows() -> Iterator[list[str]]:
        for number, text in enumerate(islice(cycle(texts), n_rows)):
            yield [str(number), f"{text} Order ZX{number:07}."]

    write_table(path, ["id", "text"], rows)


def read_fields(path: Path) -> dict[str, int]:
    """The numbers in a file of /proc."""
    pairs = re.findall(r"^(\w+):\s+(\d+)", path.read_text(), re.MULTILINE)
    return {name: int(number) for name, number in pairs}


def usage(root: int) -> Counter[str]:
    """The bytes of a process and its children. Pss counts a shared page once, and Rss in each."""
    total: Counter[str] = Counter()
    for folder in Path("/proc").glob("[0-9]*"):
        with suppress(OSError, KeyError):  # The process has ended.
            status = read_fields(folder / "status")
            if root in (status["Pid"], status["PPid"]):
                memory = read_fields(folder / "smaps_rollup")
                total.update({kind: memory[kind] * 1024 for kind in ("Pss", "Rss")})
    return total


def peak_usage(command: list[str]) -> Counter[str]:
    peak: Counter[str] = Counter()
    with subprocess.Popen(command) as process:
        while process.poll() is None:
            peak |= usage(process.pid)
            time.sleep(POLL_SECONDS)
    if process.returncode:
        sys.exit(f"extract failed with status {process.returncode}.")
    return peak


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter, allow_abbrev=False
    )
    parser.add_argument("--rows", type=int, nargs=2, default=[10_000, 100_000])
    parser.add_argument("--input", choices=["csv", "xlsx"], default="csv")
    parser.add_argument("--output", choices=["csv", "xlsx", "jsonl", "parquet"], default="csv")
    settings, flags = parser.parse_known_args()
    totals = []
    for n_rows in settings.rows:
        with TemporaryDirectory() as folder:
            source, output = Path(folder, f"in.{settings.input}"), f"{folder}/out.{settings.output}"
            write_input(source, n_rows)
            command = [sys.executable, "-m", "spacy_ssa", "extract", str(source), "-o", output]
            start = time.monotonic()
            peak = peak_usage([*command, *flags])
        totals.append(peak["Pss"])
        print(
            f"{n_rows:,} rows in {time.monotonic() - start:,.0f} s: {peak['Pss'] / 1e6:,.0f} MB "
            f"(PSS), or {peak['Rss'] / 1e6:,.0f} MB with shared pages counted in each process (RSS)"
        )
    print(f"Change in peak memory: {totals[1] / totals[0] - 1:+.1%}")


if __name__ == "__main__":
    main()
