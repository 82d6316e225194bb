"""What the model was given, and how it was run."""

from __future__ import annotations

from typing import Any, Iterator

from .arrays import Ledger, describe
from .frames import Frame
from .line import line, shape, size
from .model import Model
from .peek import is_a, is_tensor, items, mapping

_MOST = 3
# Once the pass is over, its input is known only by a name such as these.
_USUAL_NAMES = ("inputs", "batch", "input_ids", "pixel_values", "images", "x")


def lines(model: Model, frames: list[Frame], ledger: Ledger) -> Iterator[str]:
    calls = (nth for nth, frame in enumerate(frames) if _is_call(frame, model))
    call = next(calls, None)
    given = (
        _by_name(frames) if call is None else _arguments(frames[max(call - 1, 0) : call + 1], model)
    )
    shown: set[tuple[int, ...]] = set()
    for name, tensor in sorted(given, key=lambda pair: pair[0] != "input_ids"):
        array = describe(tensor)
        if array is not None and array.shape and array.shape not in shown and len(shown) < _MOST:
            shown.add(array.shape)
            fields = {"shape": shape(array.shape), "dtype": array.dtype, "device": array.device}
            yield line("input", {"name": name, **fields})

    # The modes themselves were reset as the exception left their blocks, so the tensors tell.
    made = [
        tensor
        for frame in frames
        if frame.in_pass
        for _, tensor in _tensors(frame.variables)
        if tensor.is_floating_point() and not any(tensor is other for _, other in given)
    ]
    if made:
        has_graph = any(tensor.grad_fn is not None for tensor in made)
        narrowest = min(made, key=lambda tensor: tensor.element_size())
        dtype = str(narrowest.dtype).rpartition(".")[2]
        saved = size(ledger.saved_by_pass or None)
        yield line("pass", {"dtype": dtype, "graph": has_graph, "saved": saved})


def _is_call(frame: Frame, model: Model) -> bool:
    return frame.in_pass and model.has(frame.variables.get("self"))


def _arguments(frames: list[Frame], model: Model) -> list[tuple[str, Any]]:
    """A decorator just above the call still has them as they came, before any beams."""
    first, _ = items(frames[0].variables.get("args"), 1) or ([], 0)
    return list(_tensors(frames[0 if any(map(model.has, first)) else -1].variables))


def _by_name(frames: list[Frame]) -> list[tuple[str, Any]]:
    for frame in reversed(frames):
        for name in _USUAL_NAMES:
            found = list(_tensors({name: frame.variables.get(name)}))
            if found and not frame.in_pass:
                return found
    return []


def _tensors(variables: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    """Those in each variable, or in the arguments that it gathers. Weights are left out."""
    for name, value in variables.items():
        entries = mapping(value)
        if entries is not None:
            pairs = [(key, one) for key, one in dict.items(entries) if _is_name(key)]
        else:
            pairs = [(name, one) for one in (items(value, _MOST) or ([value], 1))[0]]
        for key, one in pairs:
            if is_tensor(one) and not is_a(one, "torch.nn", "Parameter"):
                yield key, one


def _is_name(key: object) -> bool:
    return type(key) is str and key.isidentifier()
