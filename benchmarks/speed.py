"""Speed and memory from raw text to `Doc._.opinions`, against baselines. See docs/speed.md.

    python benchmarks/speed.py [--rounds 3] [--threads 2] [--parts sentences reviews ...]

Each system lives in a process of its own, so that its memory can be told apart. They take turns,
so that a slow minute on the machine hits all of them.
"""

import argparse
import multiprocessing
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from itertools import cycle, islice
from pathlib import Path
from typing import Any

from systems import BARE, BUNDLED, DEFAULTS, EXPORTED, PAPERS, STOCK, load, prepare, read_corpus

PARTS = ("sentences", "reviews", "length", "latency")
SHORT = "I loved the room, but the staff were rude."

_system: Callable[[Sequence[str]], Callable[[], Any]]


class Worker:
    """A loaded system in another process."""

    def __init__(self, name: str, settings: argparse.Namespace) -> None:
        self.pool = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))
        self.pool.submit(_start, name, settings.folder, settings.threads).result()

    def seconds(self, texts: Sequence[str]) -> float:
        return self.pool.submit(_time, texts).result()

    def megabytes(self) -> float:
        return self.pool.submit(_peak).result()


def _start(name: str, folder: Path, threads: int) -> None:
    global _system
    _system = load(name, folder, threads)
    _time([SHORT] * 8)


def _time(texts: Sequence[str]) -> float:
    run = _system(texts)
    start = time.perf_counter()
    run()
    return time.perf_counter() - start


def _peak() -> float:
    return int(re.findall(r"VmHWM:\s+(\d+)", Path("/proc/self/status").read_text())[0]) / 1000


def throughput(workers: dict[str, Worker], texts: Sequence[str], unit: str, rounds: int) -> None:
    """The papers' models are many times slower, so they read every fifth text."""
    rates: dict[str, list[float]] = {name: [] for name in workers}
    for _ in range(rounds):
        for name, worker in workers.items():
            own = texts[::5] if name in PAPERS else texts
            rates[name].append(len(own) / worker.seconds(own))
    print(f"\n| {len(texts)} {unit} | A second | Ratio | Peak MB |\n|---|---|---|---|")
    for name, worker in workers.items():
        ratio = statistics.median(a / b for a, b in zip(rates[name], rates[STOCK], strict=True))
        rate = statistics.median(rates[name])
        print(f"| {name} | {rate:.1f} | {ratio:.2f} | {worker.megabytes():.0f} |", flush=True)


def length(names: Sequence[str], sentences: Sequence[str], settings: argparse.Namespace) -> None:
    """One text each of 100, 1,000 and 10,000 short sentences, numbered so that none repeats."""
    short = [sentence for sentence in sentences if len(sentence.split()) <= 8][:100]
    print("\n| System | Sentences in the text | ms a sentence | Ratio | Peak MB |")
    print("|---" * 5 + "|")
    for name in names:
        # A new process, whose peak memory owes nothing to the other parts.
        worker, times = Worker(name, settings), []
        for size in (100, 1000, 10_000):
            numbered = enumerate(islice(cycle(short), size), 10_000)
            text = "\n\n".join(f"{number} {sentence}" for number, sentence in numbered)
            rounds = range(settings.rounds if size == 100 else 1)
            times.append(statistics.median(worker.seconds([text]) for _ in rounds) * 1000 / size)
            cells = f"{times[-1]:.2f} | {times[-1] / times[0]:.2f} | {worker.megabytes():.0f}"
            print(f"| {name} | {size:,} | {cells} |", flush=True)
        worker.pool.shutdown()


def latency(workers: dict[str, Worker], folder: Path) -> None:
    print("\n| One sentence | Loaded, ms | From the command, s |\n|---|---|---|")
    for name, worker in workers.items():
        warm = statistics.median(worker.seconds([SHORT]) for _ in range(30))
        model = str(folder / name) if name in EXPORTED else name
        command = [sys.executable, "-m", "spacy_ssa", "extract", "--model", model]
        start = time.perf_counter()
        subprocess.run(command, input=SHORT.encode(), capture_output=True, check=True)
        print(f"| {name} | {1000 * warm:.1f} | {time.perf_counter() - start:.1f} |", flush=True)


def main() -> None:
    everyone = [STOCK, BARE, *BUNDLED, *EXPORTED, *PAPERS]
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--parts", nargs="*", choices=PARTS, default=PARTS)
    parser.add_argument("--systems", nargs="+", default=everyone, help="Or pipelines in --folder")
    parser.add_argument("--folder", type=Path, default=Path("training/benchmark"))
    settings = parser.parse_args()
    names = list(dict.fromkeys([STOCK, *settings.systems]))
    prepare(names, settings.folder)
    if not settings.parts:
        return
    sentences = read_corpus("opener_en", settings.folder)
    workers = {name: Worker(name, settings) for name in names}
    ours = {n: w for n, w in workers.items() if n.removesuffix("-int8") in (*DEFAULTS, "fast")}
    if "sentences" in settings.parts:
        throughput(workers, sentences, "sentences", settings.rounds)
    if "latency" in settings.parts:
        latency(ours, settings.folder)
    if "reviews" in settings.parts:
        reviews = read_corpus("dmaste", settings.folder)[::14]
        throughput(workers, reviews, "reviews", settings.rounds)
    if "length" in settings.parts:
        length([name for name in names if name in DEFAULTS], sentences, settings)
    for worker in workers.values():
        worker.pool.shutdown()


if __name__ == "__main__":
    main()
