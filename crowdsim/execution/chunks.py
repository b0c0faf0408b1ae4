"""Run replications on one engine. This is all that another process or machine is asked to do."""

from collections.abc import Sequence
from typing import NamedTuple

from crowdsim.analysis.measuring.measures import Measures, measure
from crowdsim.dispatch.own_policy import Policy
from crowdsim.engines.agents.engine import simulate as simulate_agents
from crowdsim.engines.compiled import kernel
from crowdsim.engines.compiled.engine import simulate as simulate_compiled
from crowdsim.engines.records import Records
from crowdsim.scenario.model import Scenario
from crowdsim.world.world import World, draw_world

WHEN_READY = "compiled when ready"  # and until then SimPy


class Run(NamedTuple):
    """What is kept of one replication under one policy."""

    measures: Measures
    records: Records | None


Measured = list[list[Run]]  # for each replication, each policy's


class Chunk(NamedTuple):
    scenario: Scenario
    policies: Sequence[str | Policy]
    replications: range
    engine: str  # simpy, compiled or WHEN_READY
    limited: bool
    keep_first: bool = False  # the records of replication 0, which are too large to keep for all
    with_week: bool = False  # each run's profile by the hour


def run_engine(world: World, policy: str | Policy, engine: str) -> Records:
    is_fast = engine == "compiled" or (engine == WHEN_READY and kernel.is_compiled())
    if is_fast and isinstance(policy, str):
        return simulate_compiled(world, policy)
    return simulate_agents(world, policy)


def measure_chunk(chunk: Chunk) -> Measured:
    """Run and measure each of the chunk's replications under each of its policies."""
    measured = []
    for replication in chunk.replications:
        world = draw_world(chunk.scenario, replication, chunk.limited)
        keep = chunk.keep_first and replication == 0
        measured.append([_run(world, policy, chunk, keep) for policy in chunk.policies])
    return measured


def _run(world: World, policy: str | Policy, chunk: Chunk, keep: bool) -> Run:
    records = run_engine(world, policy, chunk.engine)
    return Run(measure(records, chunk.with_week), records if keep else None)
