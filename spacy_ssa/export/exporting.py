"""Writing a pipeline whose encoder is an ONNX graph."""

import logging
import warnings
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from spacy_ssa.core.atomic import atomic_folder
from spacy_ssa.core.errors import SsaError
from spacy_ssa.export.runtime import OnnxEncoder, import_extra
from spacy_ssa.model.layers import encoder_shim
from spacy_ssa.nn.transformer import TransformerEncoder
from spacy_ssa.pipeline.loading import require_replaceable
from spacy_ssa.pipeline.predictor import Predictor

LARGEST_GRAPH = 2**31
"""Protocol Buffers holds no more."""


class _Unpadded(nn.Module):
    def __init__(self, encoder: TransformerEncoder) -> None:
        super().__init__()
        self.encoder = encoder

    def forward(self, ids: Tensor) -> Tensor:
        return self.encoder.run(ids)


def export_pipeline(model: str | None, output: Path, *, int8: bool) -> None:
    for name in ("onnx", "onnxscript", "onnxruntime"):
        import_extra(name)
    output = output.resolve()
    require_replaceable(output)
    if model and Path(model).resolve() == output:
        raise SsaError(f"{output} is the model itself, which would be lost. Give another folder.")
    predictor = Predictor.load(model)
    nlp, pipe = predictor.nlp, predictor.pipe
    pipe.load()
    shim = encoder_shim(pipe.network.tok2vec)
    if shim is None or (encoder := pipe.network.transformer) is None:
        raise SsaError(
            f'The model "{predictor.name}" cannot be exported: its tok2vec is not a plain '
            "spacy_ssa.TransformerEncoder.v1. Use it as it is, or train with that encoder."
        )
    graph = _graph(encoder, int8)
    weights = {n: w for n, w in shim.weights().items() if n.startswith(("mix.", "pool."))}
    weights["graph"] = torch.frombuffer(bytearray(graph), dtype=torch.uint8)
    description = {**encoder.describe(), "graph_bytes": len(graph)}
    shim.hold(OnnxEncoder(mixes=encoder.mixes, pooling=encoder.pooling))
    shim.restore(description, weights)
    config = nlp.get_pipe_config(pipe.name)
    config["model"]["tok2vec"] = {
        "@architectures": "spacy_ssa.OnnxEncoder.v1",
        "mix": encoder.mixes,
        "pooling": encoder.pooling,
    }
    with atomic_folder(output) as draft:
        nlp.to_disk(draft)


def _graph(encoder: TransformerEncoder, int8: bool) -> bytes:
    if sum(weight.nbytes for weight in encoder.parameters()) >= LARGEST_GRAPH:
        raise SsaError("The encoder is over 2 GB, more than one ONNX graph holds. Use it as it is.")
    encoder.merge_adapters()
    logger = logging.getLogger("torch.onnx")
    level = logger.level
    logger.setLevel(logging.ERROR)
    try:
        with warnings.catch_warnings(action="ignore"):
            program: Any = torch.onnx.export(
                _Unpadded(encoder).eval(),
                (torch.full((2, 8), 5),),
                input_names=["ids"],
                dynamic_shapes=({0: "batch", 1: "n_pieces"},),
                opset_version=20,
                verbose=False,
            )
    finally:
        logger.setLevel(level)
    model = program.model_proto
    for node in model.graph.node:
        # These are stack traces, with the paths of the exporting machine.
        del node.metadata_props[:]
    if int8:
        from spacy_ssa.export.quantize import quantize

        quantize(model)
    return bytes(model.SerializeToString())
