"""Make a bundle of a trained pipeline."""

from pathlib import Path

import torch
import typer

from spacy_ssa.model.bundles import write_bundle
from spacy_ssa.nn.parser import Parser
from spacy_ssa.parsers.pointer.parser import PointerParser
from spacy_ssa.pipeline.predictor import Predictor

_SIDES = {"Negative": 1, "Positive": -1}


def pack(model: Path, folder: Path, threshold: float | None = None, lean: float = 0) -> None:
    """Write the adapters and the parser of MODEL into FOLDER, with its own or another threshold."""
    predictor = Predictor.load(model, threshold)
    network = predictor.pipe.network
    lean_to_complaints(network.parser.module, lean)
    write_bundle(network, folder, languages=[predictor.lang], threshold=predictor.threshold)


@torch.no_grad()
def lean_to_complaints(parser: Parser, lean: float) -> None:
    """Raise the log-odds of Negative, and lower those of Positive.

    Public corpora hold far more praise than complaints, and a missed complaint costs a user more.
    """
    if isinstance(parser, PointerParser):
        bias = parser.tagger.biases[1]
    else:
        bias = parser.get_parameter("head.label.bias")[1:]
    bias += lean * bias.new_tensor([_SIDES.get(name, 0) for name in parser.labels.polarities])


if __name__ == "__main__":
    typer.run(pack)
