"""A report, and the call that makes one."""

from __future__ import annotations

import json
import sys
import traceback
from typing import Any

from . import _probe
from ._command import diagnose


class Report:
    """A diagnosis, as `explain` returns it. It holds text, and nothing of the failed job."""

    def __init__(self, log: str, options: list[str]) -> None:
        self._log = log
        self._options = options
        self._text, self._ran_out = diagnose(log, options)

    @property
    def ran_out_of_memory(self) -> bool:
        """Whether the failure was for want of memory."""
        return self._ran_out

    def to_dict(self) -> dict[str, Any]:
        """What `whyoom --format json` prints."""
        document: dict[str, Any] = json.loads(self._render("json"))
        return document

    def markdown(self) -> str:
        """The bug report, with names and secrets masked."""
        return self._render("markdown")

    def _render(self, form: str) -> str:
        return diagnose(self._log, [*self._options, f"--format={form}"])[0]

    def __str__(self) -> str:
        return self._text.rstrip("\n")

    # A prompt and a notebook both show this, and show it as plain text.
    __repr__ = __str__


def explain(
    failure: BaseException | str | None = None,
    *,
    lang: str | None = None,
    **settings: str | float | bool,
) -> Report:
    """Diagnoses an exception or the text of a log, and by default the last exception.

    For an exception that is about memory, it also reads the process, and writes what it finds to
    standard error. `lang` is "en" or "zh", and `settings` are those of `whyoom --set`.

    Raises `ValueError` if there is no last exception, or an option is not one of the command's.
    """
    options = [f"--set={key}={value}" for key, value in settings.items()]
    if lang is not None:
        options.append(f"--lang={lang}")
    if failure is None:
        failure = sys.exc_info()[1] or getattr(sys, "last_value", None)
    if failure is None:
        raise ValueError("there is no exception to explain; pass one, or the text of a log")
    if isinstance(failure, str):
        return Report(failure, options)
    if not isinstance(failure, BaseException):
        raise TypeError(f"expected an exception or text, not {type(failure).__name__}")

    log = "".join(traceback.format_exception(type(failure), failure, failure.__traceback__))
    report = Report(log, options)
    return Report(log + _probe.record(failure), options) if report.ran_out_of_memory else report
