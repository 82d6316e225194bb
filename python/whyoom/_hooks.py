"""Adds the report after a traceback, in a program or in a notebook."""

from __future__ import annotations

import builtins
import contextlib
import sys
from typing import Any

from . import _probe
from ._report import explain


def install() -> None:
    """Reports on an out-of-memory error that nothing catches, after its traceback.

    From then on the probe also follows memory from step to step. A second call does nothing.
    In a notebook it is `%load_ext whyoom`.
    """
    shell = getattr(builtins, "get_ipython", lambda: None)()
    if shell is not None:
        load_ipython_extension(shell)
    else:
        _probe.prepare()
        _probe.after_uncaught(_report)


def load_ipython_extension(shell: Any) -> None:
    """`%load_ext whyoom` does the same for each cell."""
    _probe.prepare()
    shell.events.register("post_run_cell", _after_cell)


def unload_ipython_extension(shell: Any) -> None:
    """`%unload_ext whyoom` ends that."""
    shell.events.unregister("post_run_cell", _after_cell)


def _after_cell(result: Any) -> None:
    with contextlib.suppress(Exception):
        if isinstance(result.error_in_exec, Exception):
            report = explain(result.error_in_exec)
            if report.ran_out_of_memory:
                print(report)


def _report(error: BaseException) -> None:
    report = explain(error)
    if report.ran_out_of_memory:
        sys.stderr.write(f"\n{report}\n")
