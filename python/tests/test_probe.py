"""What the probe reads of a process, and that it does no harm there."""

import re
import sys
import types
import weakref

import pytest
import torch
from running import run, script
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils.checkpoint import checkpoint
from whyoom._probe import record


class Failing(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.body = torch.nn.Linear(512, 512)

    def forward(self, features):
        hidden = checkpoint(self.body, self.body(features).relu(), use_reentrant=False)
        return hidden + torch.empty(1 << 55)


def lines_of(job):
    try:
        job()
    except RuntimeError as error:
        return record(error)
    pytest.fail("the job passed")


def test_it_reads_the_weights_the_input_and_the_modes(capsys):
    model = Failing()
    model.body.bias.requires_grad_(False)
    features = torch.rand(2048, 512)
    with torch.autocast("cpu"):
        training = lines_of(lambda: model(features))
    assert "params=262656, trainable=262144, widest=512, mode=train)" in training
    assert "weights(dtype=float32, device=cpu, params=262656" in training
    assert "shape=2048x512, dtype=float32, device=cpu)" in training
    assert "pass(dtype=bfloat16, graph=yes" in training
    assert capsys.readouterr().err == "\n" + training

    with torch.no_grad():
        inferring = lines_of(lambda: model.eval()(features))
    assert "mode=eval)" in inferring
    assert "pass(dtype=float32, graph=no)" in inferring


def test_it_runs_no_operator_and_starts_no_device():
    class Recorder(TorchDispatchMode):
        def __torch_dispatch__(self, operator, kinds, args=(), kwargs=None):
            operators.append(operator)
            return operator(*args, **(kwargs or {}))

    operators = []
    with pytest.raises(RuntimeError) as raised:
        Failing()(torch.rand(2048, 512))
    with Recorder():
        lines = record(raised.value)
        assert operators == []
        torch.ones(1)
    assert operators
    assert "saved=" in lines
    assert not torch.cuda.is_initialized()


def test_it_keeps_no_tensor_alive_in_a_frame_that_goes_on():
    batch = torch.rand(2048, 512)
    alive = weakref.ref(batch)
    assert "name=batch" in lines_of(lambda: torch.empty(1 << 55))
    del batch
    assert alive() is None


def test_it_leaves_the_jobs_own_view_of_its_variables():
    rate = 0.1
    options = locals()
    lines_of(lambda: torch.empty(1 << 55))
    assert options["rate"] == rate


def test_it_writes_no_value_and_runs_none_of_the_jobs_code():
    calls = []

    class Touchy(dict):
        def __getattribute__(self, name):
            calls.append(name)

        def __iter__(self):
            calls.append("iter")

    class Subclass(torch.Tensor):
        @classmethod
        def __torch_function__(cls, *args, **kwargs):
            calls.append("function")

    patients = Touchy(hunter2=torch.full((1 << 20,), 31337.0))
    wrapped = torch.zeros(1 << 20).as_subclass(Subclass)
    cycle = [wrapped]
    cycle.append(cycle)
    lines = lines_of(lambda: torch.empty(1 << 55))
    assert "name=patients" in lines
    assert "hunter2" not in lines
    assert "31337" not in lines
    assert calls == []
    del patients


def test_a_long_list_is_sampled_and_views_of_one_block_count_once():
    rows = list(torch.zeros(4096, 512))
    copies = [row.clone() for row in rows + rows]
    lines = lines_of(lambda: torch.empty(1 << 55))
    assert (
        "name=rows, type=list, items=4096, shape=512, dtype=float32, device=cpu, size=8 MiB"
        in lines
    )
    assert f"items={len(copies)}, shape=512, dtype=float32, device=cpu, size=16 MiB" in lines


def test_what_a_step_gathers_for_its_own_backward_pass_does_not_grow():
    def train():
        history, weight = [], torch.ones(512, 1024, requires_grad=True)
        for step in range(9):
            history.append(torch.zeros(1 << 20))
            terms = []
            for _ in range(4):
                terms.append(weight.exp() + torch.empty(1 << 55 if step and terms else 1))
            sum(terms).sum().backward()

    lines = lines_of(train)
    assert re.search(r"name=history.*grows=yes", lines)
    assert re.search(r"name=terms.*in_pass=yes", lines)


def test_what_a_hook_adds_to_grows_however_deep_it_lies():
    def hook(layer, given, output):
        study.results.outputs.append(output.detach())

    study = types.SimpleNamespace(results=types.SimpleNamespace(outputs=[]))
    model = Failing()
    model.body.register_forward_hook(hook)
    lines = lines_of(lambda: model(torch.rand(2048, 512)))
    assert re.search(r"name=study.results.outputs.*grows=yes", lines)


def test_a_model_that_is_being_replaced_is_a_holder():
    model = torch.nn.Linear(1024, 1024)
    lines = lines_of(lambda: torch.nn.Linear(1 << 27, 1 << 27))
    assert "held(name=model, type=Linear" in lines
    assert "probe: model(" not in lines
    del model


def test_a_part_that_fails_costs_only_its_own_line():
    model = Failing()
    model.body._parameters["broken"] = "no tensor"
    kept = torch.zeros(1 << 20)
    lines = lines_of(lambda: model(kept.view(-1, 512)))
    assert "model(" not in lines
    assert "name=kept" in lines


def test_counters_are_read_only_of_devices_that_the_job_has_used(monkeypatch):
    asked = []
    used = {"reserved_bytes.all.peak": 1, "allocated_bytes.all.current": 3 << 30}
    backend = types.SimpleNamespace(
        is_initialized=lambda: True,
        device_count=lambda: 2,
        memory_stats=lambda index: used if index == 1 else {},
        mem_get_info=lambda index: asked.append(index) or (1 << 20, 8 << 30),
    )
    monkeypatch.setitem(sys.modules, "torch.cuda", backend)
    lines = lines_of(lambda: torch.empty(1 << 55))
    assert "memory(device=cuda:1, found=0 B, allocated=3 GiB, free=1 MiB, total=8 GiB)" in lines
    assert asked == [1]


def test_a_compiled_step_has_the_graphs_that_it_had(tmp_path):
    source = """
        import torch
        optimizer = torch.optim.SGD([torch.zeros(4, requires_grad=True)])
        optimizer.param_groups[0]["params"][0].grad = torch.ones(4)
        graphs = []
        step = torch.compile(optimizer.step, backend=lambda graph, _: graphs.append(1) or graph)
        for _ in range(30):
            step()
        print(len(graphs), sum(torch._dynamo.utils.counters["graph_break"].values()))
    """
    job = script(tmp_path, source)
    plain, watched = run(*job), run("whyoom", "run", "--probe", "--", *job)
    assert plain.returncode == 0
    assert (watched.returncode, watched.stdout) == (0, plain.stdout)
