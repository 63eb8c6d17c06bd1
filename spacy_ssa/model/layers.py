"""Thinc models around our torch encoders and parsers."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain
from typing import Any, cast

import torch
from spacy.tokens import Doc
from thinc.api import Model, get_torch_default_device, torch2xp, xp2torch
from thinc.types import Floats2d
from torch import Tensor

from spacy_ssa.core.indexed import TokenOpinion, TokenSentence, Words
from spacy_ssa.doc.segments import Segment, segments
from spacy_ssa.model.objective import batch_loss
from spacy_ssa.model.shim import EncoderShim, TorchShim
from spacy_ssa.nn.batching import GPU_BATCH, length_batches, shared_batches
from spacy_ssa.nn.cores import map_on_cores
from spacy_ssa.nn.encoder import Encoder
from spacy_ssa.nn.parser import Family, Parser, token_mask

Tok2Vec = Model[list[Doc], list[Floats2d]]
Encoded = Iterator[tuple[list[int], Tensor]]
"""Batches of segments: their numbers, and their vectors, (batch, n_tokens, width)."""

BATCH_TOKENS = 4096


@dataclass(frozen=True, slots=True)
class Batch:
    """Docs, each one's segments, and all segments as the parser sees them, in the same order."""

    docs: list[Doc]
    parts: list[list[Segment]]
    sentences: list[TokenSentence]

    @classmethod
    def join(cls, batches: Iterable["Batch"]) -> "Batch":
        joined = cls([], [], [])
        for batch in batches:
            joined.docs.extend(batch.docs)
            joined.parts.extend(batch.parts)
            joined.sentences.extend(batch.sentences)
        return joined


def encoder_layer(encoder: Encoder) -> Tok2Vec:
    """A spaCy `tok2vec` layer. It reads segment by segment, and gives skipped tokens zeros."""
    shims: list[Any] = [EncoderShim(encoder)]
    return Model("spacy_ssa_encoder", _encode, init=_prepare, shims=shims, dims={"nO": None})


def encoder_shim(layer: Model) -> EncoderShim | None:
    """The layer's shim, if it is one of ours."""
    return next((shim for shim in layer.shims if isinstance(shim, EncoderShim)), None)


def opinion_parser(
    tok2vec: Tok2Vec, parser: Family, encoder_rate: float | None = None, partial_weight: float = 2.0
) -> Model:
    """From a `Batch` to each sentence's candidate opinions or, in training, to the loss.

    The loss is computed inside, because teacher forcing and matching need the gold on the way.
    """
    return Model(
        "opinion_parser",
        _parse_or_learn,
        layers=[tok2vec],
        refs={"tok2vec": tok2vec},
        shims=[TorchShim(None)],
        attrs={"family": parser, "encoder_rate": encoder_rate, "partial_weight": partial_weight},
    )


def _prepare(model: Model, X: list[Doc] | None = None, Y: Any = None) -> None:
    shim = cast(EncoderShim, model.shims[0])
    if not shim.is_ready:
        shim.module.prepare(part.words for doc in X or () for part in segments(doc))
        shim.hold(shim.module)
    model.set_dim("nO", shim.module.width)


def _encode(model: Model, docs: list[Doc], is_train: bool) -> tuple[list[Floats2d], Callable]:
    shim = cast(EncoderShim, model.shims[0])
    shim.set_training(is_train)
    parts = [segments(doc) for doc in docs]
    words = [part.words for own in parts for part in own]
    with torch.set_grad_enabled(is_train):
        flat = xp2torch(model.ops.alloc2f(sum(map(len, docs)), shim.module.width))
        for batch, rows, is_token in _layout(docs, parts, flat.device):
            vectors = shim.module([words[i] for i in batch])
            flat[rows[is_token]] = vectors[is_token].to(flat)

    def backprop(d_vectors: list[Floats2d]) -> list[Doc]:
        if flat.requires_grad:
            flat.backward(_join(model, d_vectors))
        return []

    return _split(flat.detach(), docs), backprop


def _parse_or_learn(model: Model, batch: Batch, is_train: bool) -> tuple[Any, Callable]:
    shim = cast(TorchShim, model.shims[0])
    shim.set_training(is_train)
    parser, tok2vec = shim.module, model.get_ref("tok2vec")
    if ours := encoder_shim(tok2vec):
        ours.set_training(is_train)
        if not is_train:
            return _parse_directly(ours.module, parser, batch), lambda _: None
        encoded, backprop_tok2vec = own_vectors(ours.module, batch), lambda: None
    else:
        encoded, backprop_tok2vec = _stock_vectors(tok2vec, batch, is_train)
    if not is_train:
        found: dict[int, list[TokenOpinion]] = {}
        with torch.no_grad():
            for numbers, vectors in encoded:
                sentences = [batch.sentences[i] for i in numbers]
                found.update(zip(numbers, parser.parse(vectors, sentences), strict=True))
        return [found[i] for i in range(len(found))], lambda _: None
    with torch.enable_grad():
        loss = parser_loss(model, encoded, batch)

    def backprop(_: None) -> None:
        if loss.requires_grad:
            loss.backward()
            backprop_tok2vec()

    return loss.item(), backprop


def parser_loss(model: Model, encoded: Iterable[tuple[list[int], Tensor]], batch: Batch) -> Tensor:
    texts = [number for number, parts in enumerate(batch.parts) for _ in parts]
    parser = cast(TorchShim, model.shims[0]).module
    return batch_loss(parser, encoded, batch.sentences, texts, model.attrs["partial_weight"])


def own_vectors(encoder: Encoder, batch: Batch) -> Encoded:
    """Our encoders read segments, so a batch's vectors can go straight on to the parser."""
    words = [part.words for own in batch.parts for part in own]
    for numbers in length_batches([len(own.words) for own in words], _budget()):
        yield numbers, _read(encoder, words, batch, numbers)


def _stock_vectors(tok2vec: Model, batch: Batch, is_train: bool) -> tuple[Encoded, Callable]:
    arrays, backprop = tok2vec(batch.docs, is_train)
    flat = _join(tok2vec, arrays).requires_grad_(is_train)
    encoded = (
        (numbers, torch.nn.functional.embedding(rows, flat) * is_token[..., None])
        for numbers, rows, is_token in _layout(batch.docs, batch.parts, flat.device)
    )
    return encoded, lambda: backprop(_split(cast(Tensor, flat.grad), batch.docs))


def _read(encoder: Encoder, words: Sequence[Words], batch: Batch, numbers: list[int]) -> Tensor:
    vectors: Tensor = encoder([words[i] for i in numbers]).float()
    return vectors * token_mask([batch.sentences[i] for i in numbers], vectors.device)[..., None]


def _parse_directly(encoder: Encoder, parser: Parser, batch: Batch) -> list[list[TokenOpinion]]:
    """Each core takes batches of its own, from the encoder to the opinions."""
    words = [part.words for own in batch.parts for part in own]
    # A sentence that occurs again is parsed once.
    firsts: dict[tuple[Words, TokenSentence], int] = {}
    pairs = enumerate(zip(words, batch.sentences, strict=True))
    origins = [firsts.setdefault(pair, number) for number, pair in pairs]
    distinct = list(firsts.values())
    lengths = [batch.sentences[number].n_tokens for number in distinct]

    @torch.no_grad()
    def parse(numbers: list[int]) -> list[list[TokenOpinion]]:
        sentences = [batch.sentences[i] for i in numbers]
        return parser.parse(_read(encoder, words, batch, numbers), sentences)

    is_cpu = next(parser.parameters()).is_cpu
    shares = shared_batches(lengths, torch.get_num_threads() if is_cpu else 1, _budget())
    batches = [[distinct[place] for place in share] for share in shares]
    results = map_on_cores(parse, batches) if is_cpu else map(parse, batches)
    found = dict(zip(chain(*batches), chain(*results), strict=True))
    return [found[number] for number in origins]


def _layout(
    docs: Sequence[Doc], parts: Sequence[Sequence[Segment]], device: torch.device
) -> Iterator[tuple[list[int], Tensor, Tensor]]:
    """Batches of segments of similar length, across docs.

    YIELDS: The segments' numbers, their tokens' rows among all the docs' tokens, and False on
        padding. Both tensors are (batch, n_tokens).
    """
    firsts = zip(accumulate(map(len, docs), initial=0), parts, strict=False)
    rows = [[first + number for number in part.numbers] for first, own in firsts for part in own]
    for batch in length_batches([len(own) for own in rows], _budget()):
        n_tokens = len(rows[batch[-1]])
        padded = [rows[i] + [-1] * (n_tokens - len(rows[i])) for i in batch]
        tensor = torch.tensor(padded, device=device)
        yield batch, tensor.clamp(min=0), tensor >= 0


def _budget() -> int:
    return BATCH_TOKENS if get_torch_default_device().type == "cpu" else GPU_BATCH


def _join(model: Model, arrays: Sequence[Floats2d]) -> Tensor:
    # Some layers give an empty doc an array of width 0.
    return xp2torch(model.ops.xp.concatenate([array for array in arrays if array.size]))


def _split(flat: Tensor, docs: Sequence[Doc]) -> list[Floats2d]:
    return [cast(Floats2d, torch2xp(part)) for part in flat.split([len(doc) for doc in docs])]
