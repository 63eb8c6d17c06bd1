"""`spacy-ssa serve` under many clients, against `nlp.pipe` on the same texts. See docs/speed.md.

python -m benchmarks.load data/dmaste/test [--model fast] [--clients 16]
"""

import json
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path
from threading import local
from typing import Any

import typer

from spacy_ssa.datasets.annotations import read_annotations
from spacy_ssa.pipeline.loading import load_pipeline


@contextmanager
def service(model: str) -> Iterator[tuple[int, int]]:
    """YIELDS: Its port and its process."""
    command = [sys.executable, "-m", "spacy_ssa", "serve", "--model", model, "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert process.stderr
            port = int(process.stderr.readline().rpartition(":")[2])
            process.stderr.readline()  # The model is loaded.
            yield port, process.pid
        finally:
            process.terminate()


def ask_all(port: int, texts: Sequence[str], n_clients: int) -> list[tuple[Any, float]]:
    """Each client sends one text at a time. RETURNS: Each text's opinions, and its wait."""
    own = local()

    def connect() -> None:
        own.connection = HTTPConnection("127.0.0.1", port)

    def ask(text: str) -> tuple[Any, float]:
        start = time.perf_counter()
        own.connection.request("POST", "/opinions", json.dumps({"texts": [text]}).encode())
        (result,) = json.load(own.connection.getresponse())["results"]
        return result["opinions"], time.perf_counter() - start

    with ThreadPoolExecutor(n_clients, initializer=connect) as pool:
        return list(pool.map(ask, texts))


def main(
    corpus: Path, model: str = "perin", clients: int = 16, n_texts: int = 400, rounds: int = 3
) -> None:
    """Time both on the first texts of CORPUS. A refused request stops the run."""
    texts = list(dict.fromkeys(r.text for r in read_annotations(corpus).records))[:n_texts]
    nlp = load_pipeline(model)
    nlp("Ready.")
    print("nlp.pipe, texts a second | Service | Share | Median ms | Longest ms | Differ | MB")
    with service(model) as (port, pid):
        for _ in range(rounds):
            start = time.perf_counter()
            expected = [[o.to_dict() for o in doc._.opinions] for doc in nlp.pipe(texts)]
            middle = time.perf_counter()
            found, waits = zip(*ask_all(port, texts, clients), strict=True)
            direct, served = middle - start, time.perf_counter() - middle
            memory = re.findall(r"VmRSS:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[0]
            print(
                f"{len(texts) / direct:.0f} | {len(texts) / served:.0f} | {direct / served:.0%}",
                f"{1000 * statistics.median(waits):.0f} | {1000 * max(waits):.0f}",
                sum(one != other for one, other in zip(expected, found, strict=True)),
                int(memory) // 1000,
                sep=" | ",
            )


if __name__ == "__main__":
    typer.run(main)
