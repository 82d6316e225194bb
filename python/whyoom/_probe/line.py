"""The form of a line, which `src/parse/probe.rs` reads."""

from __future__ import annotations

import re
from typing import Iterable

_LONGEST_VALUE = 200
_UNITS = ("B", "KiB", "MiB", "GiB", "TiB")


def line(topic: str, fields: dict[str, object]) -> str:
    """`whyoom probe: topic(key=value, ...)`, without the fields that are `None`."""
    known = (f"{key}={_word(value)}" for key, value in fields.items() if value is not None)
    return f"whyoom probe: {topic}({', '.join(known)})\n"


def _word(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return re.sub(r"[^\w .:/+-]", "_", str(value))[:_LONGEST_VALUE]


def size(count: int | None) -> str | None:
    """Bytes, to four figures."""
    if count is None:
        return None
    power = min(max(count.bit_length() - 1, 0) // 10, len(_UNITS) - 1)
    return f"{count / 1024**power:.4g} {_UNITS[power]}"


def shape(lengths: Iterable[int]) -> str:
    return "x".join(map(str, lengths)) or "1"
