"""Make a bundle of a trained pipeline."""

from pathlib import Path

import typer

from spacy_ssa.model.bundles import write_bundle
from spacy_ssa.pipeline.predictor import Predictor


def pack(model: Path, folder: Path, threshold: float | None = None) -> None:
    """Write the adapters and the parser of MODEL into FOLDER, with its own or another threshold."""
    predictor = Predictor.load(model, threshold)
    network = predictor.pipe.network
    write_bundle(network, folder, languages=[predictor.lang], threshold=predictor.threshold)


if __name__ == "__main__":
    typer.run(pack)
