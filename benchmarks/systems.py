"""The systems that speed.py times."""

import subprocess
import sys
from collections import deque
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

STOCK, BARE = "stock transformer", "bare encoder"
DEFAULTS = ("perin", "pointer")
BUNDLED = ("fast", *DEFAULTS, "accurate", "xx_perin", "xx_pointer")
EXPORTED = ("fast-int8", "perin-onnx", "perin-int8", "pointer-int8", "accurate-int8")
PAPERS = ("perin_paper", "pointer_paper")

BATCH_PIECES = 640
"""For the bare encoder. Larger padded batches are slower."""

ROOT = Path(__file__).parents[1]

System = Callable[[Sequence[str]], Callable[[], Any]]
"""Takes texts, and gives the call to time."""


def prepare(names: Sequence[str], folder: Path) -> None:
    """Export and train what the folder lacks."""
    for name in names:
        if (folder / name).exists():
            continue
        if name in EXPORTED:
            family, kind = name.split("-")
            _command("export", folder / name, "--model", family, *["--int8"] * (kind == "int8"))
        elif name in PAPERS:
            # Speed needs the papers' sizes, but not their accuracy. Raw text has no lemmas or tags.
            data = ROOT / "assets" / "starter" / "dev" / "apps.json"
            change = "frozen=true" if name == "perin_paper" else 'without=["lemma","tag"]'
            flags = ("--lang", "en", "--epochs", 3, "--set", f"vars.{change}", "-o", folder / name)
            _command("train", data, "--config", ROOT / "configs" / f"{name}.cfg", *flags)


def read_corpus(name: str, folder: Path) -> list[str]:
    from spacy_ssa.datasets.annotations import read_annotations

    _command("fetch", name, "--output", folder)
    return [record.text for record in read_annotations(folder / name / "test").records]


def load(name: str, folder: Path, threads: int) -> System:
    import spacy

    from spacy_ssa.pipeline.factories import ENCODER
    from spacy_ssa.pipeline.loading import load_pipeline
    from spacy_ssa.pipeline.predictor import set_threads

    set_threads(threads)
    if name == BARE:
        return _bare(ENCODER)
    if name == STOCK:
        nlp = spacy.blank("en")
        nlp.add_pipe("transformer", config={"model": {"name": ENCODER}})
        nlp.initialize()
        return lambda texts: lambda: deque(nlp.pipe(texts), maxlen=0)
    nlp = load_pipeline(name if name in BUNDLED else str(folder / name))
    return lambda texts: lambda: [doc._.opinions for doc in nlp.pipe(texts)]


def _bare(name: str) -> System:
    """Tokenized beforehand and sorted by length. Only the encoder is timed."""
    import torch
    from transformers import AutoModel, AutoTokenizer

    from spacy_ssa.nn.batching import length_batches

    tokenizer, model = AutoTokenizer.from_pretrained(name), AutoModel.from_pretrained(name)

    def system(texts: Sequence[str]) -> Callable[[], Any]:
        lengths = [len(ids) for ids in tokenizer(list(texts), truncation=True)["input_ids"]]
        batches = [
            tokenizer([texts[i] for i in batch], padding=True, truncation=True, return_tensors="pt")
            for batch in length_batches(lengths, BATCH_PIECES)
        ]
        return torch.inference_mode()(lambda: deque((model(**b) for b in batches), maxlen=0))

    return system


def _command(*arguments: object) -> None:
    command = [sys.executable, "-m", "spacy_ssa", *map(str, arguments)]
    subprocess.run(command, check=True, stdout=sys.stderr)
