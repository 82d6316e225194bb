"""The variables that hold the most memory."""

from __future__ import annotations

from typing import Iterator

from .arrays import Held, Ledger
from .frames import Variable
from .growth import Growth
from .line import line, shape, size
from .peek import is_module, items

_MOST_FOR_A_DEVICE = 4
# Of all that was found on its device.
_LEAST_SHARE = 0.02
_LEAST_BYTES = 1 << 20


def lines(variables: list[Variable], growth: Growth, ledger: Ledger) -> Iterator[str]:
    def is_in(names: set[str], variable: Variable) -> bool:
        return variable.is_users and variable.name.rpartition(".")[2] in names

    data = [
        one._replace(in_pass=one.in_pass or is_in(growth.within_step, one))
        for one in variables
        if not is_module(one.value)
    ]
    growing = {one.name for one in data if is_in(growth.across_steps, one) and not one.in_pass}
    claims = _claim(data, growing, ledger)
    for device, total in ledger.total.items():
        claims.sort(key=lambda claim: -claim[1].on(device))
        for variable, held in claims[:_MOST_FOR_A_DEVICE]:
            if held.on(device) >= max(_LEAST_SHARE * total, _LEAST_BYTES):
                yield _line(variable, held, device, variable.name in growing)


def _claim(data: list[Variable], growing: set[str], ledger: Ledger) -> list[tuple[Variable, Held]]:
    """Memory that several variables reach goes to the one that says the most."""

    def for_tensors(one: Variable) -> tuple[bool, ...]:
        """A list has its last item before the loop's variable does, and a data set its batch."""
        is_later = one.name in ("args", "kwargs") if one.in_pass else _count(one) is None
        return one.in_pass, one.name not in growing, not one.is_users, is_later

    def for_graphs(one: Variable) -> tuple[bool, ...]:
        """A graph that is left for a container is then none of the failing step's."""
        return one.name not in growing, not one.in_pass, _count(one) is not None

    ordered = sorted(data, key=for_tensors)
    claims = [(one, ledger.claim(one.value, with_objects=one.name in growing)) for one in ordered]
    for variable, held in sorted(claims, key=lambda claim: for_graphs(claim[0])):
        ledger.claim_graphs(held)
        if variable.in_pass:
            ledger.saved_by_pass += sum(held.graph.values())
            held.graph.clear()
    return claims


def _count(variable: Variable) -> int | None:
    return (items(variable.value, 0) or ([], None))[1]


def _line(variable: Variable, held: Held, device: str, grows: bool) -> str:
    fields: dict[str, object] = {
        "name": variable.name,
        "type": type(variable.value).__name__,
        "items": _count(variable),
        "shape": held.first and shape(held.first.shape),
        "dtype": held.first and held.first.dtype,
        "device": device,
        "size": size(held.own[device]),
    }
    if variable.in_pass:
        return line("held", {**fields, "in_pass": True})
    graph = size(held.graph[device]) if held.roots else None
    return line("held", {**fields, "graph": graph, "grows": grows or None})
