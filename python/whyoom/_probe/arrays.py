"""The memory behind tensors, arrays and tables, with each block counted once."""

from __future__ import annotations

import contextlib
from typing import Any, Counter, Iterator, NamedTuple

from .peek import attributes, is_a, is_tensor, items

# A longer container is sampled, and what lies deeper or beyond a limit is not counted.
_SAMPLED = 256
_SAMPLED_WITHIN = 32
_SAMPLED_GRAPHS = 8
_DEEPEST = 3
_MAX_OBJECTS = 100_000
_MAX_NODES = 15_000

_BUFFERS = (bytes, bytearray)
_PLAIN = (*_BUFFERS, str, int, float, list, tuple, dict, set)

Sizes = Counter[str]


class Array(NamedTuple):
    shape: tuple[int, ...]
    dtype: str | None
    device: str


def describe(value: Any) -> Array | None:
    """`None` for anything but a tensor, an array or a table."""
    if is_tensor(value):
        return Array(tuple(value.shape), str(value.dtype).rpartition(".")[2], str(value.device))
    if is_a(value, "numpy", "ndarray"):
        return Array(value.shape, value.dtype.name, "cpu")
    if is_a(value, "pandas", "DataFrame") or is_a(value, "pandas", "Series"):
        return Array(value.shape, None, "cpu")
    return None


class Held:
    """What one variable holds, in bytes on each device."""

    def __init__(self) -> None:
        self.own: Sizes = Counter()
        self.graph: Sizes = Counter()
        self.first: Array | None = None
        # The last node of each graph that was seen, and how many graphs each stands for.
        self.roots: list[Any] = []
        self.graphs_per_root = 1.0

    def on(self, device: str) -> int:
        return self.own[device] + self.graph[device]


def _whole(sample: list[Sizes], count: int) -> Sizes:
    """The rest are taken to be like the median: the first may have a block that all share."""
    total: Sizes = sum(sample, Counter())
    if 0 < len(sample) < count:
        median = sorted(sample, key=lambda sizes: sum(sizes.values()))[(len(sample) - 1) // 2]
        total.update({device: size * (count - len(sample)) for device, size in median.items()})
    return total


class Ledger:
    """Gives each block of memory to the first that claims it."""

    def __init__(self) -> None:
        self.total: Sizes = Counter()
        self.saved_by_pass = 0
        # The objects are kept until the ledger goes, so that no address is used twice.
        self._blocks: dict[int, object] = {}
        self._nodes: set[Any] = set()
        self._saved_names: dict[type, list[str]] = {}
        self._objects_left = _MAX_OBJECTS
        self._plain: tuple[type, ...] = ()

    def claim(self, value: object, with_objects: bool = False) -> Held:
        """`with_objects` counts Python's own strings, numbers and containers too."""
        held = Held()
        self._plain = _PLAIN if with_objects else _BUFFERS
        held.own = self._visit(value, held, _DEEPEST)
        self.total += held.own
        return held

    def claim_each(self, values: list[Any]) -> int:
        """For those that differ too much in size to be sampled."""
        return sum(sum(self.claim(value).own.values()) for value in values)

    def claim_graphs(self, held: Held) -> None:
        sample = [self._walk(root) for root in held.roots[:_SAMPLED_GRAPHS]]
        held.graph = _whole(sample, round(len(held.roots) * held.graphs_per_root))
        self.total += held.graph

    def _visit(self, value: Any, held: Held, depth: int) -> Sizes:
        # Sparse, nested and freed tensors refuse some of these questions, as may a new pandas.
        with contextlib.suppress(RuntimeError, LookupError, AttributeError):
            array = describe(value)
            if array is not None:
                held.first = held.first or array
                if is_tensor(value) and value.grad_fn is not None:
                    held.roots.append(value.grad_fn)
                return Counter({array.device: self._new_bytes(value)})
        sample, count = items(value, _SAMPLED if depth == _DEEPEST else _SAMPLED_WITHIN) or ([], 0)
        own: Sizes = Counter()
        if type(value) in self._plain:
            own["cpu"] = self._once(id(value), value, value.__sizeof__())
        if not sample or depth == 0 or self._objects_left <= 0:
            return own
        self._objects_left -= len(sample)
        held.graphs_per_root = max(held.graphs_per_root, count / len(sample))
        return own + _whole([self._visit(item, held, depth - 1) for item in sample], count)

    def _new_bytes(self, value: Any) -> int:
        if is_tensor(value):
            storage = value.untyped_storage() if hasattr(value, "untyped_storage") else None
            storage = value.storage() if storage is None else storage
            return self._once(storage._cdata, storage, storage.size() * storage.element_size())
        if is_a(value, "numpy", "ndarray"):
            while is_a(value.base, "numpy", "ndarray"):
                value = value.base
            # A mapped file, or a tensor's memory, is not the array's own.
            return self._once(id(value), value, value.nbytes if value.base is None else 0)
        columns = (block.values for block in attributes(value)["_mgr"].blocks)
        return sum(
            self._new_bytes(column)
            if is_a(column, "numpy", "ndarray")
            else self._once(id(column), column, column.nbytes)
            for column in columns
        )

    def _once(self, address: int, block: object, count: int) -> int:
        is_new = address not in self._blocks
        self._blocks[address] = block
        return count if is_new else 0

    def _walk(self, root: Any) -> Sizes:
        """What a graph has saved for its backward pass."""
        saved: Sizes = Counter()
        waiting = [root]
        while waiting and len(self._nodes) < _MAX_NODES:
            node = waiting.pop()
            if node is None or node in self._nodes:
                continue
            self._nodes.add(node)
            waiting.extend(earlier for earlier, _ in node.next_functions)
            with contextlib.suppress(RuntimeError):
                for tensor in self._saved(node):
                    saved[str(tensor.device)] += self._new_bytes(tensor)
        return saved

    def _saved(self, node: Any) -> Iterator[Any]:
        # Reading `_saved_*` in their place would run a checkpointed layer again.
        if type(node) not in self._saved_names:
            names = [name for name in dir(node) if name.startswith("_raw_saved_")]
            self._saved_names[type(node)] = names
        for name in self._saved_names[type(node)]:
            saved = getattr(node, name)
            for one in saved if type(saved) is tuple else [saved]:
                tensor = getattr(one, "data", None)
                if is_tensor(tensor):
                    yield tensor
