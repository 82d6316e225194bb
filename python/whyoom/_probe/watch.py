"""Hears of a failure, however the job reports it."""

from __future__ import annotations

import atexit
import contextlib
import functools
import re
import sys
import threading
import traceback
from typing import Any, Callable

from . import reserve, steps
from .peek import attributes, chain
from .record import record

# Only whether an error is worth a reading. What it means is the command's to say.
_ABOUT_MEMORY = re.compile(
    r"(?i)out.?of.?memory|MemoryError|(can.?t|cannot|unable to|failed to) allocate"
    r"|not enough memory|alloc.?failed|bad.alloc|resource.?exhausted"
)
# A job that catches its failures and goes on is read only this often.
_MOST_CAUGHT = 3

_Listener = Callable[[BaseException], None]
_listeners: list[_Listener] = []


def prepare() -> None:
    """What has to be done before a failure, for the fullest reading of it."""
    steps.follow()
    reserve.take()


def watch() -> None:
    """Reads the process on each error about memory that the job prints."""
    if _read not in _listeners:
        prepare()
        after_uncaught(_read)
        _before_formatting(_read)


def _read(error: BaseException) -> None:
    if _is_about_memory(error):
        record(error)


def _is_about_memory(error: BaseException) -> bool:
    return any(_ABOUT_MEMORY.search(f"{type(link).__name__} {link}") for link in chain(error))


def after_uncaught(listener: _Listener) -> None:
    """Calls it once for each error that ends the program or a thread, after the traceback."""
    if listener in _listeners:
        return
    _listeners.append(listener)
    mark = f"_heard_by_{listener.__module__}"

    def hear(error: object) -> None:
        reserve.release()
        with contextlib.suppress(Exception):
            if isinstance(error, Exception) and mark not in attributes(error):
                attributes(error)[mark] = True
                listener(error)

    sys.excepthook = _then(sys.excepthook, lambda kind, error, entry: hear(error))
    if hasattr(threading, "excepthook"):
        threading.excepthook = _then(threading.excepthook, lambda ended: hear(ended.exc_value))
    # rich and typer replace the hook without calling it, but Python keeps the error.
    atexit.register(lambda: hear(getattr(sys, "last_value", None)))


def _then(first: Callable[..., Any], second: Callable[..., None]) -> Callable[..., None]:
    def both(*arguments: Any) -> None:
        try:
            first(*arguments)
        finally:
            second(*arguments)

    return both


def _before_formatting(listener: _Listener) -> None:
    """multiprocessing, Hydra and `logging` call no hook, but all format an error by this class."""
    original = traceback.TracebackException.__init__
    left = _MOST_CAUGHT

    @functools.wraps(original)
    def init(self: Any, exc_type: Any, exc_value: Any, *rest: Any, **keywords: Any) -> None:
        nonlocal left
        with contextlib.suppress(Exception):
            is_outermost = keywords.get("_seen") is None
            if left > 0 and is_outermost and _is_about_memory(exc_value):
                left -= 1
                listener(exc_value)
        original(self, exc_type, exc_value, *rest, **keywords)

    traceback.TracebackException.__init__ = init  # type: ignore[method-assign]
