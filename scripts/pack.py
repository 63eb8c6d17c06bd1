"""Make a bundle of a trained pipeline."""

from pathlib import Path
from typing import Any

import torch
import typer

from spacy_ssa.model.bundles import write_bundle
from spacy_ssa.nn.parser import Parser
from spacy_ssa.parsers.pointer.parser import PointerParser
from spacy_ssa.pipeline.factories import FACTORIES
from spacy_ssa.pipeline.predictor import Predictor

_SIDES = {"Negative": 1, "Positive": -1}


def pack(
    model: Path,
    folder: Path,
    threshold: float | None = None,
    lean: float = 0,
    family: str | None = None,
    languages: str = "",
) -> None:
    """Write the adapters and the parser of MODEL into FOLDER, with its own or another threshold.

    Of a model with both parsers, --family names one. --languages are those with evidence, such as
    "de fr", and with "xx" the model reads others too.
    """
    predictor = Predictor.load(model)
    pipe: Any = predictor.nlp.get_pipe(FACTORIES[family]) if family else predictor.pipe
    lean_to_complaints(pipe.network.parser.module, lean)
    write_bundle(
        pipe.network,
        folder,
        languages=languages.split() or [predictor.lang],
        threshold=pipe.threshold if threshold is None else threshold,
    )


@torch.no_grad()
def lean_to_complaints(parser: Parser, lean: float) -> None:
    """Raise the log-odds of Negative, and lower those of Positive.

    Public corpora hold far more praise than complaints, and a missed complaint costs a user more.
    """
    if isinstance(parser, PointerParser):
        bias = parser.tagger.biases[1]
        # The last row and column of a biaffine label are its bias.
        arcs = parser.decoder.labeller.weight[:, -1, -1]
        sides = (
            sum(side for name, side in _SIDES.items() if f"exp-{name}" in label)
            for label in parser.labels.arcs
        )
        arcs += lean * arcs.new_tensor(list(sides))
    else:
        bias = parser.get_parameter("head.label.bias")[1:]
    bias += lean * bias.new_tensor([_SIDES.get(name, 0) for name in parser.labels.polarities])


if __name__ == "__main__":
    typer.run(pack)
