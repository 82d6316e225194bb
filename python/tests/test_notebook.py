"""A real Jupyter kernel."""

import json

import pytest
from jupyter_client.manager import start_new_kernel
from running import diagnosed

# IPython needs megabytes to print a traceback, so the request that fails is a large one.
LEAK = """
import limit, torch
encoder = torch.nn.Sequential(torch.nn.Linear(8, 4096), torch.nn.ReLU()).eval()
limit.leave(900)
vectors = []
for _ in range(60):
    vectors.append(encoder(torch.rand(8192, 8)).mean(0))
"""


@pytest.fixture
def cell():
    """Runs a cell, and returns its outputs as a notebook keeps them."""
    manager, client = start_new_kernel()

    def execute(source):
        outputs = []

        def keep(message):
            if message["msg_type"] in ("stream", "error", "execute_result"):
                outputs.append({"output_type": message["msg_type"], **message["content"]})

        client.execute_interactive(source, output_hook=keep, timeout=300)
        return outputs

    yield execute
    client.stop_channels()
    manager.shutdown_kernel(now=True)


def test_the_cell_after_a_failure_explains_it_and_so_does_the_saved_notebook(cell):
    sources = [LEAK, "import whyoom\nwhyoom.explain()"]
    failed, explained = map(cell, sources)
    assert [output["output_type"] for output in failed] == ["error"]
    shown = explained[-1]["data"]["text/plain"]
    assert "[retention]" in shown
    assert "vectors holds" in shown

    cells = [
        {"cell_type": "code", "metadata": {}, "source": source, "outputs": outputs}
        for source, outputs in zip(sources, [failed, explained])
    ]
    notebook = json.dumps({"cells": cells, "metadata": {}, "nbformat": 4}, indent=1)
    assert diagnosed(notebook)["probe"]["leak"] == "vectors"


def test_the_extension_reports_after_the_traceback_and_only_on_memory(cell):
    def kinds(outputs):
        return [output["output_type"] for output in outputs]

    assert cell("%load_ext whyoom") == []
    assert kinds(cell("1 / 0")) == ["error"]
    outputs = cell(LEAK)
    assert kinds(outputs)[0] == "error"
    assert "vectors holds" in "".join(output.get("text", "") for output in outputs)
    cell("%unload_ext whyoom")
    assert kinds(cell("bytearray(1 << 60)")) == ["error"]
