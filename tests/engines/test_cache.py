"""The machine code on disk."""

import subprocess
import sys

import pytest

from crowdsim.engines.compiled import engine
from tests.processes import SMALL, copy_of_package, run_command

IS_COMPILED = [sys.executable, "-c", "from crowdsim.engines.compiled import kernel; print(kernel.is_compiled())"]


@pytest.mark.parametrize(
    "edit",
    [
        None,
        ("dispatch/rules.py", "z > rule.threshold", "z < rule.threshold"),
        ("engines/compiled/treap.py", "one.task < task", "one.task > task"),
        ("scenario/units.py", "\nLONGEST = ", "\nLONGEST = 1 + "),
    ],
)
def test_editing_a_rule_or_its_constant_retires_the_cached_code(tmp_path, edit):
    engine.warm_up()
    how = copy_of_package(tmp_path, *filter(None, [edit]))
    assert subprocess.run(IS_COMPILED, capture_output=True, text=True, **how).stdout == f"{edit is None}\n"


def test_with_nowhere_to_cache_an_edited_rule_is_compiled_afresh(tmp_path):
    """Files stand where the cache's folders would go, which stops root too."""
    how = copy_of_package(tmp_path, ("dispatch/rules.py", "z > rule.threshold", "z < rule.threshold"))
    (tmp_path / "crowdsim/engines/compiled/__pycache__").rename(tmp_path / "elsewhere")
    for blocked in ("crowdsim/engines/compiled/__pycache__", "home"):
        (tmp_path / blocked).touch()
    how["env"] |= dict.fromkeys(("HOME", "XDG_CACHE_HOME", "LOCALAPPDATA"), str(tmp_path / "home"))
    (tmp_path / "small.yaml").write_text(SMALL)
    command = ("run", "small.yaml", "--json", "--no-report", "--engine")
    compiled, simpy = (run_command(*command, name, **how) for name in ("compiled", "simpy"))
    assert compiled.returncode == 0 and "Compiling" in compiled.stderr
    assert compiled.stdout == simpy.stdout
    assert not list((tmp_path / "crowdsim").rglob("*.nbc"))
