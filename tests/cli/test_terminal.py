"""What all commands share: streams, exit statuses, imports, and where results go."""

import json
import os
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

import crowdsim
from crowdsim.api.run import RunResult
from crowdsim.cli.delivery import results_folder
from crowdsim.cli.main import app
from crowdsim.scenario.loading import shipped

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals, pipes or limits")
PLOTTING = {"matplotlib", "seaborn"}
LIST_IMPORTS = "import atexit, sys; atexit.register(lambda: print('imported', *sys.modules, file=sys.stderr))"
PLAIN_PAGE = "from crowdsim.api.run import RunResult; RunResult._page = lambda self: 'page ' * 9999\n"
TOO_FEW = "--set=dispatch.labels_per_task=4"  # which brings a warning


@pytest.fixture
def invoke(tiny, monkeypatch):
    """A command in this process. Its page is left plain, as drawing one takes seconds."""
    monkeypatch.setattr(RunResult, "_page", lambda self: "page")
    return lambda *words: CliRunner().invoke(app, words, catch_exceptions=False)


@pytest.fixture
def closed_pipe():
    reading, writing = os.pipe()
    os.close(reading)
    yield writing
    os.close(writing)


def contents(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()
    }


def imported(done):
    assert done.returncode == 0
    return set(done.stderr.rpartition("imported")[2].split())


def test_help_imports_nothing_heavy(in_subprocess):
    done = in_subprocess("--help", before=LIST_IMPORTS)
    assert "run" in done.stdout
    assert imported(done) & (PLOTTING | {"typer", "numba", "pandas", "numpy", "scipy"}) == {"typer"}


def test_no_report_writes_nothing_and_imports_no_plotting(in_subprocess):
    done = in_subprocess("run", "tiny.yaml", "--no-report", before=LIST_IMPORTS)
    assert imported(done) & (PLOTTING | {"simpy"}) == {"simpy"}
    assert list(contents(".")) == ["tiny.yaml"]


def test_json_is_alone_on_standard_output_and_is_the_saved_file(invoke, monkeypatch):
    monkeypatch.setattr(RunResult, "_page", lambda self: print("a library's chatter") or "page")
    done = invoke("run", "tiny.yaml", "--json", TOO_FEW, "--set", "targets.error=0.1%", "--seed", "3")
    assert done.exit_code == 0  # though the target is not met
    assert done.stdout_bytes == Path("reports/tiny/summary.json").read_bytes()
    assert json.loads(done.stdout)["scenario"]["seed"] == 3
    assert all(words in done.stderr for words in ("warning: There are too few people", "chatter", "report.html"))


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["run", "absent.yaml"], "error: absent.yaml: There is no such file."),
        (["run", "tiny.yaml", "--set", "seed"], "not a key and a value"),
        (["run", "tiny.yaml", "--policy", "best"], "dispatch.policies[1] (as overridden)"),
        (["run", "tiny.yaml", "--replications", "0"], "Write 1 or more"),
        (["run", "tiny.yaml", "--replications", "many"], "replications"),
        (["run", "tiny.yaml", "--out", "tiny.yaml"], "a file is in the way"),
        (["run", "tiny.yaml", "--out", "tiny.yaml/below"], "a file is in the way"),
        (["run", "tiny.yaml", "--out", "x" * 999], "Nothing could be written"),
        (["run", "tiny.yaml", "--set", 'domain="\\e[2J[bold]"'], "\N{REPLACEMENT CHARACTER}[2J[bold]"),
        (["new", "medicl"], "Did you mean `medical`?"),
        (["new", "crowd", "tiny.yaml"], "already exists"),
        (["new", "crowd", "tiny.yaml/below.yaml"], "a file is in the way"),
    ],
)
def test_bad_input_exits_2_and_changes_nothing(invoke, words, message):
    before = contents(".")
    done = invoke(*words)
    assert (done.exit_code, done.stdout, contents(".")) == (2, "", before)
    assert message in done.stderr


@pytest.mark.parametrize("name", shipped())
def test_new_copies_each_example(invoke, name):
    assert invoke("new", name.upper()).exit_code == 0
    assert Path(f"{name}.yaml").read_text(encoding="utf-8") == shipped()[name].read_text(encoding="utf-8")


def test_new_takes_a_folder_and_says_what_to_type_next(invoke):
    assert invoke("new", "patrol", "my plans/").stderr.rstrip("'\"\n").endswith(str(Path("my plans/patrol.yaml")))
    assert crowdsim.load("my plans/patrol.yaml").resolved() == crowdsim.load("patrol").resolved()
    assert "crowdsim buy" in invoke("new", "market").stderr


def test_schema_prints_json(invoke):
    assert json.loads(invoke("schema").stdout)["required"] == ["tasks", "predictors"]


def test_an_edited_copy_that_goes_unused_is_pointed_out(invoke, tiny):
    tiny.rename("medical.yaml")
    assert "warning: This is the shipped example medical" in invoke("run", "medical", "--seed", "-1").stderr


def test_a_kept_file_is_announced(invoke):
    Path("summary.json").write_text("mine")
    assert "kept as summary.kept-1.json" in invoke("run", "tiny.yaml", "--out", ".").stderr
    assert Path("summary.kept-1.json").read_text() == "mine"


def test_names_never_choose_a_path(invoke, hostile_names):
    groups = {name: {"accuracy": 0.8, "staff": 1} for name in hostile_names}
    done = invoke("run", "tiny.yaml", "--set", "name=../up", "--set", f"predictors={json.dumps(groups)}")
    assert done.exit_code == 0
    assert {Path(name).parent.as_posix() for name in contents(".")} == {".", "reports/tiny", "reports/tiny/uni"}
    assert results_folder(None, False, "plans/Ärzte (2).yaml", "-plan") == Path("reports/Ärzte (2)-plan")
    assert results_folder(None, False, "...yaml").resolve().parent == Path("reports").resolve()


def test_a_pipe_that_breaks_during_the_work_is_no_success(invoke, monkeypatch):
    def cut_off(*_, **__):
        raise BrokenPipeError(32, "Broken pipe")

    monkeypatch.setattr("crowdsim.api.run.run", cut_off)
    assert invoke("run", "tiny.yaml").exit_code == 2


@posix
def test_a_closed_pipe_loses_neither_files_nor_warnings(in_subprocess, closed_pipe):
    done = in_subprocess("run", "tiny.yaml", TOO_FEW, before=PLAIN_PAGE, stdout=closed_pipe)
    assert done.returncode == 0
    assert "too few people" in done.stderr
    assert "summary.json" in contents("reports/tiny")
    assert in_subprocess("schema", stdout=closed_pipe).returncode == 0


@posix
def test_with_nobody_reading_messages_the_status_and_the_json_stand(in_subprocess, closed_pipe):
    assert in_subprocess("run", "absent.yaml", stderr=closed_pipe).returncode == 2
    done = in_subprocess("run", "tiny.yaml", "--json", "--no-report", TOO_FEW, preexec_fn=lambda: os.close(2))
    assert json.loads(done.stdout)["warnings"]


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_output_to_a_full_disk_is_a_failure(in_subprocess):
    with Path("/dev/full").open("w") as full:
        done = in_subprocess("schema", stdout=full)
    assert done.returncode == 2
    assert "No space left" in done.stderr


STOP_MID_WRITE = "import os, signal; RunResult._page = lambda self: signal.raise_signal(signal.{})"


@posix
@pytest.mark.parametrize(
    ("mishap", "status"),
    [
        (STOP_MID_WRITE.format("SIGKILL"), -9),
        ("import signal; signal.signal(2, signal.default_int_handler)\n" + STOP_MID_WRITE.format("SIGINT"), 130),
        (STOP_MID_WRITE.format("SIGTERM"), 130),
        ("import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (40_000, 40_000))", 2),
    ],
    ids=["kill", "Ctrl-C", "SIGTERM", "no room"],
)
def test_a_mishap_mid_write_leaves_earlier_results_whole(invoke, in_subprocess, mishap, status):
    invoke("run", "tiny.yaml", "--out", "out")
    earlier = contents("out")
    done = in_subprocess("run", "tiny.yaml", "--out", "out", "--seed", "1", before=PLAIN_PAGE + mishap)
    assert done.returncode == status
    left = contents("out")
    assert {name: left[name] for name in earlier} == earlier
    assert all(name.startswith(".crowdsim-partial-") and status == -9 for name in left.keys() - earlier.keys())


def test_nothing_needs_a_utf8_locale(in_subprocess, tiny):
    tiny.write_text("name: Ärzte 夜勤\n" + tiny.read_text().replace("team", "Ärzte 夜勤"), encoding="utf-8")
    ascii_only = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0", "PYTHONIOENCODING": ""}
    done = in_subprocess("run", "tiny.yaml", env=ascii_only)
    assert done.returncode == 0
    assert done.stdout.isascii()
    files = contents("reports/tiny")
    assert json.loads(files["summary.json"])["scenario"]["name"] == "Ärzte 夜勤"
    assert all("Ärzte 夜勤".encode() in files[name] for name in ("report.html", "uni/predictors.csv"))
