"""Looks at objects without running their code.

`isinstance` and `getattr` would: a proxy answers the first, and a property the second.
"""

from __future__ import annotations

import collections
import itertools
import sys
from typing import Any, Iterable

_SEQUENCES = (list, tuple, set, frozenset, collections.deque)
_MAX_CHAINED = 8


def loaded(module: str, name: str) -> Any:
    """An item of a module that the job has imported, or `None`."""
    return attributes(sys.modules.get(module)).get(name)


def is_a(value: object, module: str, name: str) -> bool:
    kind = loaded(module, name)
    return kind is not None and issubclass(type(value), kind)


def is_tensor(value: object) -> bool:
    return is_a(value, "torch", "Tensor")


def is_module(value: object) -> bool:
    return is_a(value, "torch.nn", "Module")


def attributes(value: object) -> dict[str, Any]:
    try:
        found = object.__getattribute__(value, "__dict__")
    except AttributeError:
        return {}
    return found if type(found) is dict else {}


def mapping(value: Any) -> dict[Any, Any] | None:
    """The dictionary that a value is, or wraps as a tokenizer's output does."""
    if issubclass(type(value), collections.UserDict):
        value = attributes(value).get("data")
    return value if issubclass(type(value), dict) else None


def items(value: Any, most: int) -> tuple[list[Any], int] | None:
    """The first items of a container, and how many it has."""
    entries = mapping(value)
    if entries is not None:
        return _first(dict.values(entries), most), dict.__len__(entries)
    for kind in _SEQUENCES:
        if issubclass(type(value), kind):
            return _first(kind.__iter__(value), most), kind.__len__(value)
    return None


def _first(values: Iterable[Any], most: int) -> list[Any]:
    return list(itertools.islice(values, most))


def chain(error: BaseException) -> list[BaseException]:
    """An error and those that it was raised from, latest first."""
    errors = [error]
    while len(errors) < _MAX_CHAINED:
        last = errors[-1]
        earlier = last.__cause__ if last.__suppress_context__ else last.__context__
        if earlier is None:
            break
        errors.append(earlier)
    return errors
