"""The optimizer of the model that was running, and what its trainer was told."""

from __future__ import annotations

from typing import Any, Iterator

from .arrays import Ledger
from .frames import Variable
from .line import line, size
from .model import Model
from .peek import attributes, is_a

_TRAINING_ARGUMENTS = {
    "batch_size": "per_device_train_batch_size",
    "eval_batch_size": "per_device_eval_batch_size",
    "accumulation_steps": "gradient_accumulation_steps",
    "bf16": "bf16",
    "fp16": "fp16",
    "fused_loss": "use_liger_kernel",
}


def optimizer_lines(
    model: Model, others: list[Model], variables: list[Variable], ledger: Ledger
) -> Iterator[str]:
    found = (one.value for one in variables if is_a(one.value, "torch.optim", "Optimizer"))
    # Accelerate wraps one.
    optimizers = [attributes(optimizer).get("optimizer", optimizer) for optimizer in found]
    if not optimizers:
        return
    optimizer = max(optimizers, key=lambda optimizer: _trains(optimizer, model))
    # One that works on its own copies of the weights has those of no model.
    is_anothers = not _trains(optimizer, model) and any(_trains(optimizer, one) for one in others)
    own = attributes(optimizer)
    fields: dict[str, object] = {
        "type": type(optimizer).__name__,
        "fused": bool(own.get("defaults", {}).get("fused")) or None,
        "bits": attributes(own.get("args")).get("optim_bits"),
        "paged": own.get("is_paged") or None,
        "state": size(ledger.claim_each(list(own.get("state", {}).values()))),
        "trains_another": is_anothers or None,
    }
    yield line("optimizer", fields)


def _trains(optimizer: Any, model: Model) -> bool:
    groups = attributes(optimizer).get("param_groups", [])
    trained = {id(parameter) for group in groups for parameter in group["params"]}
    return any(id(parameter) in trained for parameter in model.parameters)


def trainer_lines(variables: list[Variable]) -> Iterator[str]:
    for _, value, *_ in variables:
        if is_a(value, "transformers.training_args", "TrainingArguments"):
            own = attributes(value)
            fields = {key: own.get(name) for key, name in _TRAINING_ARGUMENTS.items()}
            optimizer = own.get("optim")
            yield line("trainer", {**fields, "optimizer": getattr(optimizer, "value", optimizer)})
            return
