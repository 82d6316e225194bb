"""The model that was running: its weights and its configuration."""

from __future__ import annotations

import collections
import contextlib
from typing import Any, Iterator

from .arrays import Ledger, describe
from .frames import Frame, Variable
from .line import line, size
from .peek import attributes, is_a, is_module

# whyoom's name for each setting, and the names that configurations have for it.
_DIMENSIONS = {
    "model_type": ["model_type"],
    "layers": ["num_hidden_layers"],
    "hidden_size": ["hidden_size"],
    "ffn_size": [
        "intermediate_size",
        "d_ff",
        "ffn_dim",
        "encoder_ffn_dim",
        "n_inner",
        "hidden_dim",
    ],
    "heads": ["num_attention_heads"],
    "kv_heads": ["num_key_value_heads"],
    "head_dim": ["head_dim"],
    "vocab_size": ["vocab_size"],
    "tied_embeddings": ["tie_word_embeddings"],
    "positions": ["max_position_embeddings"],
    "experts": ["num_local_experts", "num_experts", "n_routed_experts"],
    "active_experts": ["num_experts_per_tok"],
    "expert_ffn_size": ["moe_intermediate_size"],
    "patch_size": ["patch_size"],
    "attention": ["_attn_implementation"],
}
_CONFIGS = ("PretrainedConfig", "PreTrainedConfig")


class Model:
    """A module that is no part of another."""

    def __init__(self, name: str, root: Any) -> None:
        self.name, self.root = name, root
        self._ids: set[int] = set()
        self.layers = list(_layers(root, self._ids))
        self.parameters = _members(self.layers, "_parameters")
        self.count = sum(map(_elements, self.parameters))

    def has(self, module: object) -> bool:
        return id(module) in self._ids

    def first(self, attribute: str) -> Any:
        """As the outermost layer that has it does."""
        values = (attributes(layer).get(attribute) for layer in self.layers)
        return next((value for value in values if value is not None), None)


def _layers(module: Any, seen: set[int]) -> Iterator[Any]:
    if module is not None and id(module) not in seen:
        seen.add(id(module))
        yield module
        children = attributes(module).get("_modules")
        for child in list(children.values()) if isinstance(children, dict) else []:
            yield from _layers(child, seen)


def _members(layers: list[Any], kind: str) -> list[Any]:
    tables = (attributes(layer).get(kind) for layer in layers)
    members = (one for table in tables if isinstance(table, dict) for one in table.values())
    return list({id(one): one for one in members if one is not None}.values())


def _elements(parameter: Any) -> int:
    """Of the whole weight, where bitsandbytes packs it or DeepSpeed divides it."""
    own = attributes(parameter)
    unpacked = attributes(own.get("quant_state")).get("shape")
    return int(own.get("ds_numel") or (unpacked or parameter.shape).numel())


def find(frames: list[Frame], variables: list[Variable]) -> tuple[Model | None, list[Model]]:
    """The one that was at work, and the others."""
    models: list[Model] = []
    for name, value, *_ in variables:
        if is_module(value) and not any(model.has(value) for model in models):
            outer = Model(name, value)
            models = [model for model in models if not outer.has(model.root)] + [outer]
    models = [model for model in models if model.count > 0]

    def innermost_frame(model: Model) -> int:
        has_it = (any(map(model.has, frame.variables.values())) for frame in frames)
        return max((nth for nth, has in enumerate(has_it) if has), default=-1)

    models.sort(key=lambda model: (-innermost_frame(model), -model.count))
    # A layer that was being built may belong to no model yet.
    unbuilt = _being_built(frames)
    if not models or (unbuilt and not any(map(models[0].has, unbuilt))):
        return None, models
    return models[0], models[1:]


def _being_built(frames: list[Frame]) -> list[object]:
    selves = (frame.variables.get("self") for frame in frames if frame.function == "__init__")
    return [one for one in selves if is_module(one)]


def lines(model: Model, frames: list[Frame], ledger: Ledger) -> Iterator[str]:
    is_built = not _being_built(frames)
    trained = [parameter for parameter in model.parameters if parameter.requires_grad]
    widths = [attributes(layer).get("out_features") for layer in model.layers]
    fields: dict[str, object] = {
        "name": model.name,
        "type": type(model.root).__name__,
        "params": model.count if is_built else None,
        "trainable": sum(map(_elements, trained)) if is_built else None,
        "widest": max((width for width in widths if type(width) is int), default=None),
        "mode": "train" if attributes(model.root).get("training") else "eval",
    }
    yield line("model", fields)

    groups: dict[tuple[object, str], list[Any]] = collections.defaultdict(list)
    for parameter in model.parameters:
        array = describe(parameter)
        if array is not None:
            groups[array.dtype, array.device].append(parameter)
    for (dtype, device), group in groups.items():
        gradients = ledger.claim_each([one.grad for one in group if one.is_leaf])
        fields = {
            "dtype": dtype,
            "device": device,
            "params": sum(map(_elements, group)),
            "trainable": sum(_elements(one) for one in group if one.requires_grad),
            "size": size(ledger.claim_each(group)),
            "gradients": size(gradients or None),
        }
        yield line("weights", fields)
    ledger.claim_each(_members(model.layers, "_buffers"))


def idle_lines(models: list[Model], ledger: Ledger) -> Iterator[str]:
    """Other models are holders like any other, unless they share the first one's weights."""
    for model in models:
        held: collections.Counter[str] = collections.Counter()
        for parameter in model.parameters:
            held += ledger.claim([parameter, parameter.grad if parameter.is_leaf else None]).own
        for device, count in held.items():
            kind = type(model.root).__name__
            fields = {"name": model.name, "type": kind, "device": device, "size": size(count)}
            yield line("held", {**fields, "params": model.count})


def config_lines(model: Model) -> Iterator[str]:
    config = model.first("config")
    if not any(is_a(config, "transformers.configuration_utils", name) for name in _CONFIGS):
        return
    path = str(attributes(config).get("_name_or_path") or "")
    adapters = list((model.first("peft_config") or {}).values())
    fields: dict[str, object] = {"model": path.replace("\\", "/") or None}
    text = attributes(config).get("text_config") or config
    for key, names in _DIMENSIONS.items():
        fields[key] = next((value for value in _settings(text, names)), None)
    fields["gradient_checkpointing"] = any(
        attributes(layer).get("gradient_checkpointing") is True for layer in model.layers
    )
    fields["lora_rank"] = attributes(adapters[0]).get("r") if adapters else None
    yield line("config", fields)


def _settings(config: object, names: list[str]) -> Iterator[object]:
    for name in names:
        # A configuration maps the common names to its own, and may refuse one.
        with contextlib.suppress(Exception):
            value = getattr(config, name)
            if type(value) in (int, bool, str):
                yield value
