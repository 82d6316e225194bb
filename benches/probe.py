"""What the probe costs a healthy job. Needs PyTorch, and `whyoom` on the path.

Two runs of one job differ by far more than the probe costs. So its two costs are timed apart: the
start of Python, and each optimizer step, with and without the probe's hook in turn.
"""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import torch
from torch.optim.optimizer import register_optimizer_step_post_hook

sys.path.insert(0, str(Path(__file__).parents[1] / "python"))
from whyoom._probe.steps import _after_step

# The probe needs these, and so does every framework.
SHARED_IMPORTS = "import contextlib, re, threading, traceback, typing"
STARTS = 101
ROUNDS = 201
STEPS = 200


def seconds(work: Callable[[], object], times: int = 1) -> float:
    started = time.perf_counter()
    for _ in range(times):
        work()
    return (time.perf_counter() - started) / times


def start(*options: str) -> float:
    command = ["whyoom", "run", *options, "--", sys.executable, "-c", SHARED_IMPORTS]
    return seconds(lambda: subprocess.run(command, check=True))


def main() -> None:
    added = statistics.median(start("--probe") - start() for _ in range(STARTS))
    print(f"start of a job: {added * 1e3:+.1f} ms")

    torch.set_num_threads(1)
    model = torch.nn.Sequential(
        torch.nn.Linear(784, 128), torch.nn.ReLU(), torch.nn.Linear(128, 10)
    )
    optimizer, batch = torch.optim.SGD(model.parameters(), lr=1e-9), torch.rand(32, 784)

    def step() -> None:
        optimizer.zero_grad()
        model(batch).sum().backward()
        optimizer.step()

    def pair() -> tuple[float, float]:
        plain = seconds(step, STEPS)
        with register_optimizer_step_post_hook(_after_step):
            return plain, seconds(step, STEPS) - plain

    plain, added = map(statistics.median, zip(*(pair() for _ in range(ROUNDS))))
    print(f"a step of {plain * 1e6:.0f} us: {added * 1e6:+.1f} us, or {added / plain:+.2%}")


if __name__ == "__main__":
    main()
