"""The machine code on disk."""

import subprocess
import sys
from pathlib import Path

import pytest
import yaml

import crowdsim
from crowdsim.engines.compiled import cache, compiling, kernel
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


def test_with_nowhere_to_cache_the_kernel_is_compiled_all_the_same(tmp_path, monkeypatch, capsys):
    """A file stands where the cache's folder would go, which stops root too. No process can be started either."""
    kernel.load()
    code = cache.read()
    (tmp_path / "blocked").touch()
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "blocked"))
    monkeypatch.setattr(kernel, "_loaded", [])
    monkeypatch.setattr(sys, "executable", str(tmp_path / "no-python"))
    monkeypatch.setattr("crowdsim.engines.compiled.jit.compile_kernel", lambda: code)
    assert not kernel.is_compiled() and not compiling.fill_in_background.__wrapped__()
    small = yaml.safe_load(SMALL)
    compiled, simpy = (crowdsim.run(small, engine=name, jobs=1).to_json() for name in ("compiled", "simpy"))
    assert compiled == simpy and "Compiling" in capsys.readouterr().err


def test_a_damaged_file_counts_as_none(tmp_path, monkeypatch):
    kernel.load()
    whole = cache.file().read_bytes()
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    cache.file().parent.mkdir()
    for content in (whole, b"", whole[:-1], whole[:1000] + bytes(100 * [255]) + whole[1100:]):
        cache.file().write_bytes(content)
        assert (cache.read() is not None) == (content == whole)


def test_an_edited_rule_is_compiled_in_the_background_while_simpy_answers(tmp_path):
    how = copy_of_package(tmp_path, TURNED_DECISION)
    how["env"] |= {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    where = "from crowdsim.engines.compiled import cache; print(cache.file())"
    file = Path(subprocess.check_output([sys.executable, "-c", where], text=True, **how).strip())
    file.parent.mkdir(parents=True)
    file.write_bytes(b"damaged")

    crowd = Path(__file__).parents[2] / "scenarios" / "crowd.yaml"
    command = ("run", crowd, "--replications", 2, "--jobs", 1, "--json", "--no-report")
    meanwhile = run_command(*command, **how)
    assert meanwhile.returncode == 0 and "Compiling" not in meanwhile.stderr
    wait_until(lambda: file.stat().st_size > len(b"damaged") and is_compiled(**how))
    later = run_command(*command, "--engine", "compiled", **how)
    assert later.stdout == meanwhile.stdout and "Compiling" not in later.stderr
