"""Every scenario that the first release could run gives the records that it gave, bit for bit."""

import pickle
import subprocess

import pytest

import crowdsim
from crowdsim.engines.agents import engine as agents
from crowdsim.engines.compiled import engine as compiled
from crowdsim.world.world import draw_world
from tests import released

RECORD = """
import pickle, runpy, crowdsim
from crowdsim.agents.engine import simulate
from crowdsim.core.world import draw_world

random_scenario = runpy.run_path("tests/strategies.py")["random_scenario"]
scenarios = [*map(crowdsim.load, ["medical", "patrol", "crowd", "screening"]), *map(random_scenario, range(200))]
runs = []
for scenario in scenarios:
    for policy in scenario.policies:
        records = simulate(draw_world(scenario, 1), policy)
        tables = {name: getattr(records, name) for name in ("outcomes", "assignments", "duties", "people", "visits")}
        runs.append((scenario.resolved(), policy, records.end, records.left, records.tasks["truth"], tables))
pickle.dump(runs, sys.stdout.buffer)
"""


@pytest.fixture(scope="module")
def released_runs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("released")
    if not released.check_out(folder):
        pytest.skip("the first release is not in this copy's history")
    return pickle.loads(subprocess.check_output(released.command(folder, RECORD), cwd=folder))


@pytest.mark.parametrize("engine", [agents, compiled], ids=["simpy", "compiled"])
def test_records_are_as_released(released_runs, engine):
    assert len(released_runs) > 400
    for keys, policy, end, left, truth, tables in released_runs:
        records = engine.simulate(draw_world(crowdsim.load(keys), 1), policy)
        assert (records.end, records.left.tolist()) == (end, left.tolist()), keys
        assert records.tasks["truth"].tolist() == truth.tolist(), keys
        for name, table in tables.items():
            for column in table.dtype.names:
                assert getattr(records, name)[column].tobytes() == table[column].tobytes(), (keys, name, column)
