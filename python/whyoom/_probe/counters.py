"""What the allocators and the kernel count. No device is started to ask."""

from __future__ import annotations

import contextlib
import sys
from typing import Any, Counter, Iterator

from .line import line, size

# The modules of `torch` that have a caching allocator with these counters.
_BACKENDS = ("cuda", "xpu", "npu")
# A limit's name in /proc/self/limits, the counter that it applies to, and its id.
_LIMITS = [("Max data size", "VmData", "data"), ("Max address space", "VmSize", "address-space")]


def started() -> tuple[str, Any] | None:
    """The backend that the job has started, by name."""
    for name in _BACKENDS:
        backend = sys.modules.get(f"torch.{name}")
        if backend is not None and backend.is_initialized():
            return name, backend
    return None


def in_use() -> tuple[str, int]:
    """The memory in which the job computes, and the bytes that it has there."""
    backend = started()
    if backend is not None:
        name, module = backend
        return name, module.memory_allocated()
    status = _status()
    return "cpu", status.get("RssAnon") or status["VmRSS"]


def device_lines(found: Counter[str]) -> Iterator[str]:
    backend = started()
    if backend is not None:
        yield from _allocator_lines(*backend, found)
    if any(device.startswith("mps") for device in found):
        mps = sys.modules["torch.mps"]
        allocated, reserved = mps.current_allocated_memory(), mps.driver_allocated_memory()
        yield _line("mps:0", {"allocated": allocated, "reserved": reserved})


def _allocator_lines(name: str, backend: Any, found: Counter[str]) -> Iterator[str]:
    for index in range(backend.device_count()):
        stats = backend.memory_stats(index)
        # Asking for the free memory of an untouched device would make a context there.
        if stats.get("reserved_bytes.all.peak"):
            free, total = None, None
            with contextlib.suppress(RuntimeError):
                free, total = backend.mem_get_info(index)
            sizes = {
                "found": found[f"{name}:{index}"],
                "allocated": stats.get("allocated_bytes.all.current"),
                "peak": stats.get("allocated_bytes.all.peak"),
                "reserved": stats.get("reserved_bytes.all.current"),
                "free": free,
                "total": total,
            }
            yield _line(f"{name}:{index}", sizes)


def host_lines(found: Counter[str]) -> Iterator[str]:
    sizes: dict[str, int | None] = {"found": found["cpu"]}
    limit_kind = None
    with contextlib.suppress(OSError):
        status = _status()
        sizes["used"] = status.get("RssAnon") or status.get("VmRSS")
        gauges = [(limit - status[counter], limit, kind) for limit, counter, kind in _limits()]
        if gauges:
            room, limit, limit_kind = min(gauges)
            sizes.update(used=limit - room, limit=limit)
    yield _line("cpu", sizes, limit_kind)


def _line(device: str, sizes: dict[str, Any], limit_kind: str | None = None) -> str:
    shown = {key: size(count) for key, count in sizes.items()}
    return line("memory", {"device": device, **shown, "limit_kind": limit_kind})


def _status() -> dict[str, int]:
    with open("/proc/self/status", "rb") as file:
        rows = [row.decode("latin-1").split() for row in file]
    return {row[0].rstrip(":"): int(row[1]) * 1024 for row in rows if row[2:] == ["kB"]}


def _limits() -> Iterator[tuple[int, str, str]]:
    with open("/proc/self/limits", encoding="ascii") as file:
        rows = list(file)
    for name, counter, kind in _LIMITS:
        for soft in (row[len(name) :].split()[0] for row in rows if row.startswith(name)):
            if soft.isdigit():
                yield int(soft), counter, kind
