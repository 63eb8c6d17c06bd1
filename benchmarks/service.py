"""A long-running HTTP service on loopback, and a load test of it. See docs/speed.md.

python benchmarks/service.py serve [--model M] [--port 8000]
python benchmarks/service.py load [--port 8000] [--clients 16] [--seconds 30]
"""

import argparse
import json
import queue
import re
import statistics
import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from pathlib import Path

LONGEST_BODY = 100_000
BATCH = 64

waiting: queue.Queue[tuple[str, Future]] = queue.Queue(maxsize=1000)


class Handler(BaseHTTPRequestHandler):
    """POST a text, and get its opinions. GET gives the process's memory in MB."""

    def do_POST(self) -> None:
        size = int(self.headers.get("Content-Length", 0))
        if not 0 <= size <= LONGEST_BODY:
            return self.send_error(413)
        result: Future = Future()
        try:
            waiting.put_nowait((self.rfile.read(size).decode(errors="replace"), result))
        except queue.Full:
            return self.send_error(503)
        self.answer(result.result())

    def do_GET(self) -> None:
        status = Path("/proc/self/status").read_text()
        self.answer(int(re.findall(r"VmRSS:\s+(\d+)", status)[0]) // 1000)

    def answer(self, data: object) -> None:
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(data).encode())

    def log_request(self, *_: object) -> None:
        pass


def serve(model: str | None, port: int) -> None:
    """Many threads take requests. One owns the pipeline, and reads what has piled up as a batch."""
    import spacy

    nlp = spacy.load(model) if model else spacy.blank("en")
    if not model:
        nlp.add_pipe("structured_sentiment_perin")
    nlp("Warm up.")
    ThreadingHTTPServer.request_queue_size = 128
    server = ThreadingHTTPServer(("127.0.0.1", port), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    print(f"Serving on 127.0.0.1:{port}", flush=True)
    while True:
        batch = [waiting.get()]
        while len(batch) < BATCH and not waiting.empty():
            batch.append(waiting.get())
        with nlp.memory_zone():
            for doc, result in nlp.pipe(batch, as_tuples=True):
                result.set_result([opinion.to_dict() for opinion in doc._.opinions])


def load(port: int, n_clients: int, seconds: float) -> None:
    codes = count()

    def request(method: str, text: str | None = None) -> object:
        connection = HTTPConnection("127.0.0.1", port)
        connection.request(method, "/", text)
        return json.load(connection.getresponse())

    def client(until: float) -> list[float]:
        waits = []
        while (start := time.monotonic()) < until:
            if not request("POST", f"Order ZX{next(codes):07} came fast, but the lid is flimsy."):
                raise SystemExit("A request got no opinions.")
            waits.append(time.monotonic() - start)
        return waits

    for half in ("First", "Second"):
        with ThreadPoolExecutor(n_clients) as pool:
            waits = sum(pool.map(client, [time.monotonic() + seconds / 2] * n_clients), [])
        marks = statistics.quantiles(waits, n=100)
        print(
            f"{half} half: {len(waits) / seconds * 2:.0f} requests a second, median "
            f"{1000 * marks[49]:.0f} ms, 99th percentile {1000 * marks[98]:.0f} ms, "
            f"{request('GET')} MB"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("role", choices=["serve", "load"])
    parser.add_argument("--model")
    parser.add_argument("--port", type=int, default=8000)
    parser.add_argument("--clients", type=int, default=16)
    parser.add_argument("--seconds", type=float, default=30)
    settings = parser.parse_args()
    if settings.role == "serve":
        serve(settings.model, settings.port)
    else:
        load(settings.port, settings.clients, settings.seconds)


if __name__ == "__main__":
    main()
