"""Memory at the end of each optimizer step, thinned so that a long job pays next to nothing."""

from __future__ import annotations

import contextlib
import sys
from typing import Iterator

from . import counters
from .line import line
from .peek import loaded

_MAX_SAMPLES = 24
_MIB = 1 << 20


class _Steps:
    def __init__(self) -> None:
        self.is_wanted = False
        self.is_hooked = False
        self.count = 0
        self.every = 1
        self.device = ""
        self.samples: list[int] = []

    def find_spec(self, *_: object) -> None:
        """Finds nothing. As a finder it hears of each import, and so of PyTorch's."""
        if not self.is_hooked:
            register = loaded("torch.optim.optimizer", "register_optimizer_step_post_hook")
            if register is not None:
                self.is_hooked = True
                with contextlib.suppress(Exception):
                    register(_after_step)

    def sample(self) -> None:
        if self.count == _MAX_SAMPLES * self.every:
            self.samples, self.every = self.samples[1::2], 2 * self.every
        self.device, used = counters.in_use()
        self.samples.append(used)


_STEPS = _Steps()


def follow() -> None:
    """Starts to, now or once the job has imported PyTorch."""
    if not _STEPS.is_wanted:
        _STEPS.is_wanted = True
        _STEPS.find_spec()
        if not _STEPS.is_hooked:
            sys.meta_path.insert(0, _STEPS)


def _after_step(*_: object) -> None:
    try:
        # The compiler folds this away, and so traces none of what follows.
        is_traced = sys.modules["torch"].compiler.is_compiling()
    except (AttributeError, KeyError):
        is_traced = False
    if not is_traced:
        _STEPS.count += 1
        if _STEPS.count % _STEPS.every == 0:
            with contextlib.suppress(Exception):
                _STEPS.sample()


def lines() -> Iterator[str]:
    if _STEPS.samples:
        fields = {
            "count": _STEPS.count,
            "every": _STEPS.every,
            "device": _STEPS.device,
            "mib": "/".join(str(round(used / _MIB)) for used in _STEPS.samples),
        }
        yield line("steps", dict(fields))
