"""What the pipeline asks of an encoder of ours."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from torch import Tensor, nn

from spacy_ssa.core.indexed import Words


class Encoder(nn.Module, ABC):
    """Turns sentences into token vectors.

    The constructor only keeps settings. Layers come into being in `prepare`, before training, or
    in `restore`, before saved weights are loaded, so a saved pipeline never needs the network.
    """

    @property
    @abstractmethod
    def width(self) -> int: ...

    @abstractmethod
    def prepare(self, sentences: Iterable[Words]) -> None:
        """Make the layers, with vocabularies from the training sentences."""

    @abstractmethod
    def describe(self) -> dict[str, Any]:
        """The JSON data that `restore` needs."""

    @abstractmethod
    def restore(self, description: Mapping[str, Any]) -> None:
        """Make layers of the described shapes."""

    @abstractmethod
    def forward(self, sentences: Sequence[Words]) -> Tensor:
        """RETURNS: (batch, n_tokens, width). What stands on padding is ignored."""

    def rate_scales(self) -> dict[nn.Parameter, float]:
        """The parameters that learn at another rate than the parser's, and the ratio."""
        return {}

    def weight_decays(self) -> dict[nn.Parameter, float]:
        """The parameters that have another weight decay than the parser's, and that decay."""
        parts = [part for part in self.modules() if isinstance(part, Encoder) and part is not self]
        return {weight: decay for part in parts for weight, decay in part.weight_decays().items()}
