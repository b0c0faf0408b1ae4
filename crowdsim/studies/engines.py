"""Run one replication on one engine."""

from collections.abc import Sequence

from crowdsim.agents.engine import simulate as simulate_agents
from crowdsim.agents.policy import Policy
from crowdsim.analysis.measures import Measures, measure
from crowdsim.core.records import Records
from crowdsim.core.world import World, draw_world
from crowdsim.scenario.model import Scenario


def run_engine(world: World, policy: str | Policy, engine: str) -> Records:
    return simulate_agents(world, policy)


def measure_replications(
    scenario: Scenario, policies: Sequence[str | Policy], replications: range, engine: str, limited: bool
) -> list[list[Measures]]:
    """For each replication, each policy's measures. This is all that another process or machine is asked to do."""
    worlds = (draw_world(scenario, replication, limited) for replication in replications)
    return [[measure(run_engine(world, policy, engine)) for policy in policies] for world in worlds]
