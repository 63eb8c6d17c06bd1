"""The `tok2vec` layers that configs name. docs/configuration.md describes their settings."""

from collections.abc import Sequence
from typing import Any, Literal

from spacy_ssa.core.errors import SsaError
from spacy_ssa.model.layers import Tok2Vec, encoder_layer, encoder_shim
from spacy_ssa.nn.characters import CharacterCNN, CharacterGRU
from spacy_ssa.nn.encoder import Encoder
from spacy_ssa.nn.features import Concatenation, Sum, WordEmbedding
from spacy_ssa.nn.transformer import TransformerEncoder, TransformerSettings


def transformer_encoder(
    name: str,
    layer: int | Literal["mix"] = -1,
    pooling: Literal["mean", "learned"] = "mean",
    frozen: bool = False,
    frozen_layers: int = 0,
    rank: int = 0,
    rate: float = 0.15,
    layer_decay: float = 1.0,
    weight_decay: float = 0.01,
    revision: str | None = None,
    dropout: float | None = None,
) -> Tok2Vec:
    settings = TransformerSettings(
        name=name,
        revision=revision,
        layer=layer,
        pooling=pooling,
        frozen=frozen,
        frozen_layers=frozen_layers,
        rank=rank,
        rate=rate,
        layer_decay=layer_decay,
        weight_decay=weight_decay,
        dropout=dropout,
    )
    return encoder_layer(TransformerEncoder(settings))


def word_embedding(
    width: int,
    attribute: Literal["word", "lemma", "tag"] = "word",
    vectors: str | None = None,
    singleton_dropout: float = 0.5,
) -> Tok2Vec:
    return encoder_layer(
        WordEmbedding(
            width=width, attribute=attribute, vectors=vectors, singleton_dropout=singleton_dropout
        )
    )


def character_cnn(width: int = 100, character_width: int = 100, window: int = 3) -> Tok2Vec:
    return encoder_layer(CharacterCNN(width=width, character_width=character_width, window=window))


def character_gru(width: int, character_width: int = 128, hidden: int = 128) -> Tok2Vec:
    return encoder_layer(CharacterGRU(width=width, character_width=character_width, hidden=hidden))


def concatenate(parts: dict[str, Any], without: Sequence[str] = ()) -> Tok2Vec:
    return encoder_layer(Concatenation(_encoders(parts, without)))


def add(parts: dict[str, Any], without: Sequence[str] = ()) -> Tok2Vec:
    return encoder_layer(Sum(_encoders(parts, without)))


def _encoders(parts: dict[str, Any], without: Sequence[str]) -> list[Encoder]:
    """In order of name, because saving a config may reorder its sections."""
    if unknown := set(without) - set(parts):
        raise SsaError(f'"without" names {sorted(unknown)}, but the parts are {sorted(parts)}.')
    encoders = []
    for name in sorted(set(parts) - set(without)):
        if (shim := encoder_shim(parts[name])) is None:
            raise SsaError(
                f'The part "{name}" is not a spacy_ssa layer. Use it as the whole "tok2vec".'
            )
        encoders.append(shim.module)
    return encoders
