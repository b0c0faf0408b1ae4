"""The two engines write the same records, bit for bit."""

from crowdsim.engines.agents import engine as agents
from crowdsim.engines.compiled import engine as compiled
from crowdsim.scenario.usage import Reader, declined_keys
from crowdsim.world.world import draw_world


def assert_twins(scenario):
    for policy in scenario.policies:
        assert_compiled_alike(agents.simulate(draw_world(scenario, 0), policy))


def assert_compiled_alike(records):
    """These are SimPy's records of replication 0."""
    if declined_keys(records.scenario, Reader.COMPILED):
        return  # it runs on SimPy alone
    other = compiled.simulate(draw_world(records.scenario, 0), records.policy)
    assert (records.end, records.left.tolist()) == (other.end, other.left.tolist())
    for table in ("outcomes", "assignments", "duties", "tasks", "people"):
        for column in getattr(records, table).dtype.names:
            assert getattr(records, table)[column].tobytes() == getattr(other, table)[column].tobytes(), (table, column)
