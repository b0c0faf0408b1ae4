import json

import pytest

from crowdsim import InputError
from crowdsim.cli.options import overrides
from crowdsim.cli.policy_files import read_policies

MINE = """\
from dataclasses import dataclass
import crowdsim

@dataclass
class Twice(crowdsim.Policy):
    labels: int = 2

    def rank(self, task, predictor):
        return task.number

    def should_close(self, task):
        return task.started >= self.labels

class Broken(Twice):
    def rank(self, task, predictor):
        return 1 / 0

class Unfinished(crowdsim.Policy):
    pass
"""


@pytest.fixture
def mine(tiny):
    tiny.with_name("mine.py").write_text(MINE, encoding="utf-8")
    tiny.with_name("typo.py").write_text("\n\nclass (:", encoding="utf-8")


def test_a_policy_from_a_file_runs_beside_a_built_in_one_in_other_processes(mine, in_subprocess):
    words = ("--policy", "uni,mine.py:Twice", "--set", "dispatch.labels_per_task=3", "--jobs", "2", "--engine", "simpy")
    found = json.loads(in_subprocess("run", "tiny.yaml", *words, "--json", "--no-report").stdout)["policies"]
    assert {name: one["labels_per_task"]["mean"] for name, one in found.items()} == {"uni": 3, "Twice": 2}


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("gone.py:Twice", "gone.py: There is no such file"),
        ("mine.py", "Write mine.py:Twice or"),
        ("mine.py:dataclass", "no subclass of crowdsim.Policy named dataclass"),
        ("mine.py:Unfinished", "Unfinished lacks rank"),
        ("typo.py:Twice", "typo.py, line 3: .* SyntaxError"),
    ],
)
def test_a_bad_policy_file_gets_a_message(mine, given, message):
    with pytest.raises(InputError, match=message):
        read_policies([given])


def test_a_fault_while_it_runs_names_the_line(mine):
    (policy,) = read_policies(["mine.py:Broken"])
    with pytest.raises(InputError, match=r"mine\.py, line 16: .* ZeroDivisionError"):
        policy.rank(None, None)


def test_a_command_that_cannot_take_one_says_which_can():
    with pytest.raises(InputError, match="Use run, sweep"):
        overrides([], ["mine.py:Twice"])
