"""Run replications on one engine. This is all that another process or machine is asked to do."""

from collections.abc import Sequence
from typing import NamedTuple

from crowdsim.analysis.measures import Measures, measure
from crowdsim.dispatch.own_policy import Policy
from crowdsim.engines.agents.engine import simulate as simulate_agents
from crowdsim.engines.records import Records
from crowdsim.scenario.model import Scenario
from crowdsim.world.world import World, draw_world

Measured = list[list[Measures]]  # for each replication, each policy's


class Chunk(NamedTuple):
    scenario: Scenario
    policies: Sequence[str | Policy]
    replications: range
    engine: str  # simpy or compiled
    limited: bool


def run_engine(world: World, policy: str | Policy, engine: str) -> Records:
    if engine == "simpy" or not isinstance(policy, str):
        return simulate_agents(world, policy)
    from crowdsim.engines.compiled.engine import simulate

    return simulate(world, policy)


def measure_chunk(chunk: Chunk) -> Measured:
    worlds = (draw_world(chunk.scenario, replication, chunk.limited) for replication in chunk.replications)
    return [[measure(run_engine(world, policy, chunk.engine)) for policy in chunk.policies] for world in worlds]
