"""A torch module inside a Thinc model, with an optimizer of its own and no pickled weights."""

from collections.abc import Mapping
from typing import Any

import safetensors.torch
import srsly
import torch
from thinc.api import Optimizer, Shim, get_torch_default_device
from torch import Tensor, nn

from spacy_ssa.nn.encoder import Encoder


class TorchShim(Shim):
    """Steps a fused AdamW, since Thinc's optimizer is slower and has one rate for all weights.

    The Thinc optimizer still gives the rate, betas, weight decay and gradient clipping.
    """

    def __init__(self, module: nn.Module | None) -> None:
        super().__init__(module)
        self._adam: torch.optim.AdamW | None = None

    @property
    def module(self) -> Any:
        return self._model

    def hold(self, module: nn.Module) -> None:
        """Take a module whose layers were just made."""
        self._model, self._adam = module.to(get_torch_default_device()), None

    def set_training(self, is_train: bool) -> None:
        if self.module.training != is_train:
            self.module.train(is_train)

    def finish_update(self, optimizer: Optimizer) -> None:
        weights = [weight for weight in self.module.parameters() if weight.grad is not None]
        if not weights:
            return
        if optimizer.grad_clip:
            nn.utils.clip_grad_norm_(weights, optimizer.grad_clip, foreach=True)
        adam = self.adam()
        for group in adam.param_groups:
            group["lr"] = optimizer.learn_rate * group["scale"]
            group["betas"] = optimizer.b1, optimizer.b2
            group["weight_decay"] = optimizer.L2 if group["decay"] is None else group["decay"]
        adam.step()
        adam.zero_grad()

    def adam(self) -> torch.optim.AdamW:
        if self._adam is None:
            scales, decays = {}, {}
            if isinstance(self.module, Encoder):
                scales, decays = self.module.rate_scales(), self.module.weight_decays()
            groups: dict[tuple[float, float | None], list[nn.Parameter]] = {(1.0, None): []}
            for weight in self.module.parameters():
                decay = decays.get(weight) if weight.dim() > 1 else 0.0
                groups.setdefault((scales.get(weight, 1.0), decay), []).append(weight)
            self._adam = torch.optim.AdamW(
                [{"params": own, "scale": s, "decay": d} for (s, d), own in groups.items()],
                fused=True,
            )
        return self._adam

    def weights(self) -> dict[str, Tensor]:
        return {name: w.cpu().contiguous() for name, w in self.module.state_dict().items()}

    def to_device(self, device_type: str, device_id: int) -> None:
        if self.module is not None:
            self.module.to("cpu" if device_type == "cpu" else f"cuda:{device_id}")


class EncoderShim(TorchShim):
    """Thinc saves this itself when the encoder serves a `tok2vec` pipe, or is part of a layer."""

    is_ready = False

    def hold(self, module: nn.Module) -> None:
        super().hold(module.eval())
        self.is_ready = True

    def restore(self, description: Mapping[str, Any], weights: Mapping[str, Tensor]) -> None:
        self.module.restore(description)
        self.module.load_state_dict(weights)
        self.hold(self.module)

    def to_bytes(self) -> bytes:
        saved = self.is_ready and (self.module.describe(), safetensors.torch.save(self.weights()))
        return bytes(srsly.msgpack_dumps(saved))

    def from_bytes(self, data: bytes) -> "EncoderShim":
        if saved := srsly.msgpack_loads(data):
            self.restore(saved[0], safetensors.torch.load(saved[1]))
        return self
