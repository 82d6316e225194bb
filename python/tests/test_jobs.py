"""Real PyTorch, NumPy and pandas, under a memory limit."""

import re
import shlex
import sys

from running import JOBS, diagnosed, probed, run, script


def test_a_leak_is_named_and_the_first_fix_ends_it(tmp_path):
    job = [sys.executable, JOBS / "embed.py"]
    ended, incident = probed(tmp_path, *job)
    assert ended.returncode == 1
    assert (incident["causes"][0]["id"], incident["probe"]["leak"]) == ("retention", "vectors")
    assert incident["fixes"][0]["code"] == "with torch.no_grad():"
    assert run(*job, "--no-grad").returncode == 0


def test_a_leak_that_leaves_no_memory_at_all_is_still_named(tmp_path):
    source = """
        import limit, torch
        encoder = torch.nn.Sequential(*(torch.nn.Linear(64, 64) for _ in range(1000))).eval()
        vectors = [encoder(torch.rand(64, 64)).mean(0) for _ in range(8)]
        limit.leave(0)
        torch.empty(1 << 20)
    """
    assert probed(tmp_path, *script(tmp_path, source))[1]["probe"]["leak"] == "vectors"


def test_a_bare_traceback_gets_a_plan_that_fits_and_a_saved_log_gets_it_again(tmp_path):
    flags = ["--per_device_train_batch_size", "32", "--max_steps", "2", "--save_strategy", "no"]
    job = [sys.executable, JOBS / "finetune.py", *flags]
    ended, incident = probed(tmp_path, *job)
    assert incident["plan"]["fits"]
    retried = run(*job, *shlex.split(incident["plan"]["code"]), cwd=tmp_path)
    assert retried.returncode == 0, retried.stderr

    saved = diagnosed(ended.stderr)
    assert saved["budget"] == incident["budget"]
    assert saved["plan"]["needed"] == incident["plan"]["needed"]
    assert diagnosed(re.sub("whyoom probe.*", "", ended.stderr))["plan"] is None


def test_the_worker_that_fails_under_torchrun_is_read(tmp_path):
    launcher = ["torchrun", "--nproc-per-node=2", "--rdzv-backend=c10d"]
    _, incident = probed(tmp_path, *launcher, "--rdzv-endpoint=127.0.0.1:0", JOBS / "workers.py")
    lines = "\n".join(incident["probe"]["lines"])
    assert (incident["causes"][0]["id"], incident["probe"]["leak"]) == ("retention", "predictions")
    assert "rank=1" in lines
    assert "optimizer(type=AdamW, state=2.031 MiB)" in lines
    evidence = [reason["text"] for reason in incident["causes"][0]["evidence"]]
    assert any("memory rose from" in text for text in evidence), evidence


def test_a_worker_that_calls_no_hook_is_read(tmp_path):
    source = """
        import multiprocessing, numpy

        def work():
            table = numpy.zeros((4096, 1024), "float32")
            numpy.ones(1 << 55)

        if __name__ == "__main__":
            multiprocessing.get_context("spawn").Process(target=work).start()
    """
    ended, _ = probed(tmp_path, *script(tmp_path, source))
    held = "held(name=table, type=ndarray, shape=4096x1024, dtype=float32, device=cpu, size=16 MiB)"
    assert ended.stderr.count(held) == 1


def test_a_table_has_its_shape_and_size_and_its_view_counts_for_nothing(tmp_path):
    source = """
        import limit, numpy, pandas
        events = pandas.DataFrame({"a": numpy.arange(8 << 20), "b": numpy.ones(8 << 20)})
        head = events.iloc[: 4 << 20]
        limit.leave(200)
        pandas.concat([events] * 4)
    """
    ended, incident = probed(tmp_path, *script(tmp_path, source))
    assert "held(name=events, type=DataFrame, shape=8388608x2, device=cpu" in ended.stderr
    sizes = [(one["name"], one["bytes"]) for one in incident["probe"]["variables"]]
    assert ("events", 128 << 20) in sizes
    assert "head" not in dict(sizes)
    assert incident["causes"][0]["id"] == "host-data"
