"""Peak memory of `spacy-ssa extract` at two row counts, over all of its processes. Linux only.

    python benchmarks/memory.py [--rows 10000 100000] [--input csv] [--output csv] [EXTRACT FLAGS]

The rows are the starter corpus's sentences, each with an order code of its own, so that the
vocabulary would grow for ever if nothing freed it.
"""

import argparse
import random
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from spacy_ssa.formats.tables.files import write_table
from spacy_ssa.pipeline.annotations import read_annotations

STARTER = Path(__file__).parents[1] / "assets" / "starter" / "train"
POLL_SECONDS = 0.2


def write_input(path: Path, n_rows: int) -> None:
    texts = [sentence.text for sentence in read_annotations(STARTER).sentences]
    random.Random(0).shuffle(texts)

    def rows() -> Iterator[list[str]]:
        for number, text in enumerate(islice(cycle(texts), n_rows)):
            yield [str(number), f"{text} Order ZX{number:07}."]

    write_table(path, ["id", "text"], rows)


def resident_sizes(root: int) -> list[int]:
    """The resident bytes of a process and of its children. Shared pages count in each."""
    sizes = []
    for status in Path("/proc").glob("[0-9]*/status"):
        with suppress(OSError, KeyError):  # The process has ended.
            fields = dict(line.split(":", 1) for line in status.read_text().splitlines())
            if root in (int(fields["Pid"]), int(fields["PPid"])):
                sizes.append(int(fields["VmRSS"].split()[0]) * 1024)
    return sizes


def peak_sizes(command: list[str]) -> list[int]:
    peak: list[int] = []
    with subprocess.Popen(command) as process:
        while process.poll() is None:
            peak = max(peak, resident_sizes(process.pid), key=sum)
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
            peak = peak_sizes([*command, *flags])
        totals.append(sum(peak))
        each = " + ".join(f"{size / 1e6:,.0f}" for size in peak)
        seconds = time.monotonic() - start
        print(f"{n_rows:,} rows: {totals[-1] / 1e6:,.0f} MB ({each}) in {seconds:,.0f} s")
    print(f"Change in peak memory: {totals[1] / totals[0] - 1:+.1%}")


if __name__ == "__main__":
    main()
