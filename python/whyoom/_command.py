"""Finds and runs the `whyoom` command."""

from __future__ import annotations

import os
import shutil
import subprocess
from pathlib import Path

_FOUND_NONE, _RAN_OUT, _TROUBLE = range(3)

# As in PREFIX/lib/python3.11/site-packages.
_DEEPEST_BELOW_PREFIX = 3


def locate() -> str:
    """The command that was installed with this package, or else one on the path."""
    site = Path(__file__).parents[1]
    prefixes = [site]  # Where `pip install --target` puts it.
    if site.name.endswith("-packages"):
        prefixes += list(site.parents)[:_DEEPEST_BELOW_PREFIX]
    folders = [str(prefix / name) for prefix in prefixes for name in ("bin", "Scripts")]
    command = shutil.which("whyoom", path=os.pathsep.join(folders + os.get_exec_path()))
    if command is None:
        raise FileNotFoundError("the whyoom command is neither beside its package nor on the path")
    return command


def diagnose(log: str, options: list[str]) -> tuple[str, bool]:
    """The report on a log, and whether it shows that memory ran out."""
    ended = subprocess.run(
        [locate(), "--color=never", *options],
        input=log.encode(errors="replace"),
        capture_output=True,
        check=False,
    )
    complaint = ended.stderr.decode(errors="replace").partition("\n")[0]
    if ended.returncode == _TROUBLE and not ended.stdout:
        raise ValueError(complaint)
    if ended.returncode not in (_FOUND_NONE, _RAN_OUT, _TROUBLE):
        raise RuntimeError(f"whyoom ended with status {ended.returncode}: {complaint}")
    return ended.stdout.decode(), ended.returncode == _RAN_OUT
