"""Reads the process once for each failure."""

from __future__ import annotations

import contextlib
import sys

from . import reserve
from .peek import attributes

# An exception keeps its lines, as text.
_RECORD = "_whyoom_probe"


def record(error: BaseException) -> str:
    """The lines for an error, which go to standard error when they are first read. Never raises."""
    text: str = attributes(error).get(_RECORD, "")
    if not text:
        reserve.release()
        with contextlib.suppress(Exception):
            from . import reading  # A healthy job need not load it.

            attributes(error)[_RECORD] = text = "".join(reading.lines(error))
            # A progress bar may have left its line open.
            sys.stderr.write("\n" + text)
            sys.stderr.flush()
    return text
