"""Adam's running averages as named tensors: those of our modules, and those that Thinc keeps."""

from collections.abc import Mapping
from typing import Any

import torch
from spacy.language import Language
from thinc.api import Model, Optimizer, get_current_ops, xp2torch
from torch import Tensor

from spacy_ssa.model.shim import TorchShim


def read_moments(nlp: Language, optimizer: Optimizer) -> dict[str, Tensor]:
    owners = _owners(nlp)
    moments = {
        f"{place}/{name}/{index}": tensor.cpu()
        for place, owner in enumerate(owners)
        if isinstance(owner, TorchShim)
        for index, state in owner.adam().state_dict()["state"].items()
        for name, tensor in state.items()
    }
    places = {owner.id: place for place, owner in enumerate(owners)}
    for key in optimizer.mom1:
        for name in ("mom1", "mom2"):
            moments[f"{places[key[0]]}/{name}/{key[1]}"] = xp2torch(getattr(optimizer, name)[key])
        moments[f"{places[key[0]]}/count/{key[1]}"] = torch.tensor(optimizer.nr_update[key])
    return moments


def restore_moments(nlp: Language, optimizer: Optimizer, moments: Mapping[str, Tensor]) -> None:
    owners = _owners(nlp)
    states: dict[TorchShim, dict[int, dict[str, Tensor]]] = {}
    for key, tensor in moments.items():
        place, name, weight = key.split("/", 2)
        if isinstance(owner := owners[int(place)], TorchShim):
            states.setdefault(owner, {}).setdefault(int(weight), {})[name] = tensor.clone()
        elif name == "count":
            optimizer.nr_update[owner.id, weight] = int(tensor)
        else:
            array = get_current_ops().xp.array(tensor.numpy())
            getattr(optimizer, name)[owner.id, weight] = array
    for shim, state in states.items():
        shim.adam().load_state_dict({**shim.adam().state_dict(), "state": state})


def _owners(nlp: Language) -> list[Any]:
    """Every layer and shim. Their ids differ between processes, but their order does not."""
    models = (getattr(pipe, "model", None) for _, pipe in nlp.pipeline)
    layers = (layer for model in models if isinstance(model, Model) for layer in model.walk())
    return [owner for layer in layers for owner in (layer, *layer.shims)]
