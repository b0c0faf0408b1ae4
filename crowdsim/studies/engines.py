"""Run replications on one engine. This is all that another process or machine is asked to do."""

from collections.abc import Sequence
from typing import NamedTuple

from crowdsim.agents.engine import simulate as simulate_agents
from crowdsim.agents.policy import Policy
from crowdsim.analysis.measures import Measures, measure
from crowdsim.core.records import Records
from crowdsim.core.world import World, draw_world
from crowdsim.scenario.model import Scenario

Measured = list[list[Measures]]  # for each replication, each policy's


class Lot(NamedTuple):
    scenario: Scenario
    policies: Sequence[str | Policy]
    replications: range
    engine: str  # simpy or compiled
    limited: bool


def run_engine(world: World, policy: str | Policy, engine: str) -> Records:
    if engine == "simpy" or not isinstance(policy, str):
        return simulate_agents(world, policy)
    from crowdsim.compiled.engine import simulate

    return simulate(world, policy)


def measure_lot(lot: Lot) -> Measured:
    worlds = (draw_world(lot.scenario, replication, lot.limited) for replication in lot.replications)
    return [[measure(run_engine(world, policy, lot.engine)) for policy in lot.policies] for world in worlds]
