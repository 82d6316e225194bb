"""The package's calls, with no framework."""

import json
import sys

import pytest
import whyoom
from conftest import ROOT
from running import run, script

LOG = (ROOT / "fixtures/quickstart.log").read_text()
HEADLINE = "out of host RAM: Python"
TOO_MUCH = "bytearray(1 << 60)"


def test_each_form_of_a_report_is_the_commands():
    report = whyoom.explain(LOG)
    assert report.ran_out_of_memory
    assert f"{report}\n" == f"{report!r}\n" == run("whyoom", input=LOG).stdout
    assert report.to_dict() == json.loads(run("whyoom", "-f", "json", input=LOG).stdout)
    assert report.markdown() == run("whyoom", "-f", "markdown", input=LOG).stdout


def test_settings_and_the_language_reach_the_command():
    report = whyoom.explain(LOG, lang="zh", batch_size=16, lora=True)
    settings = report.to_dict()["incidents"][0]["settings"]
    assert (settings["batch_size"], settings["lora"]) == (16, True)
    assert "显存不足" in str(report)


def test_bad_arguments_are_named():
    with pytest.raises(ValueError, match="unknown key"):
        whyoom.explain(LOG, colour="red")
    with pytest.raises(TypeError, match="not int"):
        whyoom.explain(3)


def test_text_that_is_no_failure_gets_a_report_that_says_so():
    for text in ["", "all well \udcff", "\0" * 5000]:
        assert not whyoom.explain(text).ran_out_of_memory


def test_with_no_argument_it_takes_the_exception_in_hand(monkeypatch):
    monkeypatch.delattr(sys, "last_value", raising=False)
    with pytest.raises(ValueError, match="no exception"):
        whyoom.explain()
    try:
        bytearray(1 << 60)
    except MemoryError:
        assert str(whyoom.explain()).startswith(HEADLINE)


def test_the_package_imports_no_framework(tmp_path):
    source = f"""
        import sys, whyoom
        whyoom.install()
        try: {TOO_MUCH}
        except MemoryError: whyoom.explain()
        print({{"torch", "numpy", "pandas", "IPython"}} & set(sys.modules))
    """
    assert run(*script(tmp_path, source)).stdout == "set()\n"


def test_the_module_is_the_command():
    ended = run(sys.executable, "-m", "whyoom", input=LOG)
    assert (ended.returncode, ended.stdout) == (1, run("whyoom", input=LOG).stdout)
    ignored = ["run", "--", "grep", "SigIgn", "/proc/self/status"]
    assert run(sys.executable, "-m", "whyoom", *ignored).stdout == run("whyoom", *ignored).stdout


@pytest.mark.parametrize(
    "failing",
    [
        TOO_MUCH,
        f"sys.excepthook = sys.__excepthook__; {TOO_MUCH}",
        f"threading.Thread(target=lambda: {TOO_MUCH}).start()",
    ],
)
def test_install_reports_once_after_the_traceback_and_keeps_the_status(tmp_path, failing):
    def ended(setup):
        return run(*script(tmp_path, f"import sys, threading, whyoom\n{setup}\n{failing}"))

    plain, installed = ended("pass"), ended("whyoom.install(); whyoom.install()")
    assert installed.returncode == plain.returncode
    assert installed.stderr.startswith(plain.stderr)
    assert installed.stderr.count(HEADLINE) == 1


@pytest.mark.parametrize("failing", ["1 / 0", "sys.exit(7)", "raise KeyboardInterrupt"])
def test_install_leaves_other_errors_and_an_earlier_hook_alone(tmp_path, failing):
    def ended(setup):
        hook = "sys.excepthook = lambda kind, *_: print('heard', kind)"
        done = run(*script(tmp_path, f"import sys, whyoom\n{hook}\n{setup}\n{failing}"))
        return done.returncode, done.stdout, done.stderr

    assert ended("whyoom.install()") == ended("pass")


def test_without_the_command_a_failure_is_left_as_it_was(tmp_path):
    def stderr(setup):
        job = script(tmp_path, f"import os, whyoom; os.environ['PATH'] = ''\n{setup}\n{TOO_MUCH}")
        return run(*job).stderr

    assert stderr("whyoom.install()") == stderr("pass")
