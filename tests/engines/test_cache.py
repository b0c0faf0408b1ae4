"""The machine code on disk."""

import subprocess
import sys

import pytest

from crowdsim.engines.compiled import cache, kernel
from crowdsim.engines.compiled.sources import fingerprint
from tests.processes import SMALL, copy_of_package, run_command, wait_until

ASK = "from crowdsim.engines.compiled import kernel; print(kernel.is_compiled())"
TURNED_DECISION = ("dispatch/rules.py", "z > rule.threshold", "z < rule.threshold")


def is_compiled(**how):
    return subprocess.check_output([sys.executable, "-c", ASK], text=True, **how).strip() == "True"


@pytest.mark.parametrize(
    "edit",
    [
        None,
        TURNED_DECISION,
        ("dispatch/state.py", "likeliest: Tiny", "likeliest: Small"),
        ("engines/compiled/treap.py", "one.task < task", "one.task > task"),
        ("scenario/values/units.py", "\nLONGEST = ", "\nLONGEST = 1 + "),
    ],
)
def test_editing_a_rule_a_constant_or_a_layout_retires_the_cached_code(tmp_path, edit):
    kernel.load()
    assert is_compiled(**copy_of_package(tmp_path, *filter(None, [edit]))) == (edit is None)


def test_another_kind_of_processor_has_its_own_code(monkeypatch):
    ours = fingerprint()
    monkeypatch.setattr("llvmlite.binding.get_host_cpu_name", lambda: "another")
    assert fingerprint.__wrapped__() != ours


def test_the_cached_code_runs_without_loading_the_compiler():
    kernel.load()
    script = "import sys; from crowdsim.engines.compiled import kernel; kernel.load(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "numba" in loaded and not {"crowdsim.engines.compiled.jit", "scipy.linalg"} & set(loaded)


def test_with_nowhere_to_cache_an_edited_rule_is_compiled_afresh(tmp_path):
    """A file stands where the cache's folder would go, which stops root too."""
    how = copy_of_package(tmp_path, TURNED_DECISION)
    (tmp_path / "blocked").touch()
    how["env"] |= {"NUMBA_CACHE_DIR": str(tmp_path / "blocked")}
    (tmp_path / "small.yaml").write_text(SMALL)
    command = ("run", "small.yaml", "--json", "--no-report", "--engine")
    compiled, simpy = (run_command(*command, name, **how) for name in ("compiled", "simpy"))
    assert compiled.returncode == 0 and "Compiling" in compiled.stderr
    assert compiled.stdout == simpy.stdout


def test_a_damaged_cache_is_rebuilt_in_the_background_while_simpy_answers(tmp_path, monkeypatch):
    kernel.load()
    whole = cache.file().read_bytes()
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    cache.file().parent.mkdir()
    cache.file().write_bytes(whole)
    assert cache.read()
    for damaged in (b"", whole[:-1], whole[:1000] + bytes(100 * [255]) + whole[1100:]):
        cache.file().write_bytes(damaged)
        assert cache.read() is None

    command = ("run", "crowd", "--replications", 2, "--jobs", 1, "--json", "--no-report")
    meanwhile = run_command(*command)
    assert meanwhile.returncode == 0 and "Compiling" not in meanwhile.stderr
    wait_until(cache.read, 280)
    later = run_command(*command, "--engine", "compiled")
    assert later.stdout == meanwhile.stdout and "Compiling" not in later.stderr
