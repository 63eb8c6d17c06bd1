"""The encoder of an exported pipeline, which runs on ONNX Runtime."""

import threading
from collections.abc import Iterable, Mapping, Sequence
from importlib import import_module
from itertools import chain, groupby
from typing import Any, Literal

import numpy as np
import torch
from torch import Tensor

from spacy_ssa.core.errors import SsaError
from spacy_ssa.core.indexed import Words
from spacy_ssa.model.layers import Tok2Vec, encoder_layer
from spacy_ssa.nn.cores import map_on_cores
from spacy_ssa.nn.transformer import PieceEncoder
from spacy_ssa.nn.wordpieces import Window

BATCH_PIECES = 192

_STARTING = threading.Lock()


class OnnxEncoder(PieceEncoder):
    """The graph is kept as a buffer of bytes, so that it is saved like any other weight.

    Only windows of one length run together. With no padding, nothing is wasted, and rounding to
    int8 cannot depend on a text's neighbours. The session has one thread, as each core runs
    batches of its own. That also leaves no thread pool for a forked process to hang in.
    """

    graph: Tensor
    _session: Any = None

    def prepare(self, sentences: Iterable[Words]) -> None:
        raise SsaError("An ONNX encoder cannot be built from a config. Use `spacy-ssa export`.")

    def describe(self) -> dict[str, Any]:
        return {**super().describe(), "graph_bytes": len(self.graph)}

    def restore(self, description: Mapping[str, Any]) -> None:
        super().restore(description)
        self.register_buffer("graph", torch.empty(description["graph_bytes"], dtype=torch.uint8))
        self._session = None

    def states(self, windows: Sequence[Window]) -> list[Tensor]:
        if self.training:
            raise SsaError("An exported model cannot learn. Train the original, and export again.")
        with _STARTING:
            self._session = self._session or self._start()
        batches = []
        for length, group in groupby(sorted(set(windows), key=len, reverse=True), key=len):
            own, size = list(group), max(BATCH_PIECES // length, 1)
            batches += [own[first : first + size] for first in range(0, len(own), size)]
        found = dict(zip(chain(*batches), chain(*map_on_cores(self._run, batches)), strict=True))
        return [found[window] for window in windows]

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_session": None}

    def _run(self, windows: Sequence[Window]) -> Tensor:
        (states,) = self._session.run(None, {"ids": np.array(windows, dtype=np.int64)})
        return torch.from_numpy(states).to(self.graph.device)

    def _start(self) -> Any:
        runtime = import_extra("onnxruntime")
        options = runtime.SessionOptions()
        options.intra_op_num_threads = 1
        # Patterns are kept for each shape, and sentences come in many.
        options.enable_mem_pattern = False
        graph = self.graph.cpu().numpy().tobytes()
        return runtime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])


def onnx_encoder(mix: bool, pooling: Literal["mean", "learned"]) -> Tok2Vec:
    return encoder_layer(OnnxEncoder(mixes=mix, pooling=pooling))


def import_extra(name: str) -> Any:
    try:
        return import_module(name)
    except ImportError:
        raise SsaError(f'Exported models need {name}. Run: pip install "spacy_ssa[onnx]"') from None
