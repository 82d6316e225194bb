"""Room for the probe itself, since a leak under a `ulimit` leaves none at all."""

from __future__ import annotations

import contextlib
import mmap
import sys

_SIZE = 8 << 20
_held: list[mmap.mmap] = []


def take() -> None:
    """It is never touched, so it takes no RAM."""
    if sys.platform == "linux" and not _held:
        with contextlib.suppress(OSError):
            _held.append(mmap.mmap(-1, _SIZE, flags=mmap.MAP_PRIVATE))


def release() -> None:
    while _held:
        _held.pop().close()
