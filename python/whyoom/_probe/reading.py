"""All the lines of one reading."""

from __future__ import annotations

import contextlib
import os
import sys
from typing import Callable, Iterable, Iterator

from . import counters, frames, growth, holders, inputs, model, steps, training
from .arrays import Ledger
from .line import line
from .peek import loaded

_LIBRARIES = ("torch", "transformers", "peft", "accelerate", "numpy", "pandas")
_MOST_IDLE_MODELS = 3


def lines(error: BaseException) -> Iterator[str]:
    yield _process_line()
    # A subclass of tensors would otherwise run its own code for each question.
    plain_tensors = loaded("torch._C", "DisableTorchFunction") or contextlib.nullcontext
    with plain_tensors():
        for part in _parts(frames.of(error)):
            # Memory is short, and one part's failure should not cost the others.
            with contextlib.suppress(Exception):
                yield from part()


def _parts(stack: list[frames.Frame]) -> list[Callable[[], Iterable[str]]]:
    """In the order in which they claim memory."""
    variables = frames.variables(stack)
    running: model.Model | None = None
    idle: list[model.Model] = []
    with contextlib.suppress(Exception):
        running, idle = model.find(stack, variables)
    ledger = Ledger()

    def of_running(part: Callable[[model.Model], Iterable[str]]) -> Callable[[], Iterable[str]]:
        return lambda: part(running) if running else []

    return [
        of_running(lambda own: model.lines(own, stack, ledger)),
        of_running(model.config_lines),
        lambda: training.trainer_lines(variables),
        of_running(lambda own: training.optimizer_lines(own, idle, variables, ledger)),
        lambda: model.idle_lines(idle[:_MOST_IDLE_MODELS], ledger),
        lambda: holders.lines(variables, growth.read(stack), ledger),
        of_running(lambda own: inputs.lines(own, stack, ledger)),
        lambda: counters.device_lines(ledger.total),
        lambda: counters.host_lines(ledger.total),
        steps.lines,
    ]


def _process_line() -> str:
    fields: dict[str, object] = {
        "pid": os.getpid(),
        "rank": os.environ.get("RANK"),
        "python": ".".join(map(str, sys.version_info[:3])),
    }
    for name in _LIBRARIES:
        with contextlib.suppress(Exception):
            fields[name] = sys.modules[name].__version__
    return line("process", fields)
