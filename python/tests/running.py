"""Ways to run a job."""

import json
import subprocess
import sys
import textwrap
from pathlib import Path

JOBS = Path(__file__).parent / "jobs"


def run(*command, **options):
    return subprocess.run(
        list(map(str, command)), capture_output=True, text=True, timeout=300, check=False, **options
    )


def script(folder, source):
    path = folder / "job.py"
    path.write_text(textwrap.dedent(source))
    return [sys.executable, path]


def probed(folder, *command):
    """How the job ended under `run --probe`, and the root incident."""
    report = folder / "report.json"
    ended = run("whyoom", "run", "--probe", "-f", "json", "-o", report, "--", *command, cwd=folder)
    assert report.exists(), ended.stderr
    return ended, json.loads(report.read_text())["incidents"][0]


def diagnosed(log):
    return json.loads(run("whyoom", "-f", "json", input=log).stdout)["incidents"][0]
