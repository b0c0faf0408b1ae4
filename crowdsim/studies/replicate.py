"""The one way from a scenario to its measures. A seed and a replication always meet the same world."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from crowdsim.agents.policy import Policy, policy_name
from crowdsim.analysis.sample import Sample
from crowdsim.core.records import Records
from crowdsim.core.world import draw_world
from crowdsim.scenario.model import Scenario
from crowdsim.studies.compute import Compute
from crowdsim.studies.engines import measure_replications, run_engine
from crowdsim.studies.size import refuse_if_too_large


class Order(NamedTuple):
    scenario: Scenario
    policies: Sequence[str | Policy]
    replications: range

    @classmethod
    def whole(cls, scenario: Scenario) -> "Order":
        return cls(scenario, scenario.policies, range(scenario.replications))


def replicate(orders: Sequence[Order], compute: Compute) -> Iterator[dict[str, Sample]]:
    """Each order's samples by policy, in turn and as soon as they are ready. Many orders at once share cores best."""
    for order in orders:
        _check(order, compute)
    compute.progress.expect(sum(len(order.policies) * len(order.replications) for order in orders))
    for order in orders:
        runs = measure_replications(*order, "simpy", compute.limits)
        compute.progress.advance(len(order.policies) * len(runs))
        by_policy = zip(order.policies, zip(*runs, strict=True), strict=True)
        yield {policy_name(policy): Sample(measures) for policy, measures in by_policy}


def record(scenario: Scenario, policy: str | Policy, replication: int, compute: Compute) -> Records:
    """The full records of one run, made in this process."""
    _check(Order(scenario, [policy], range(1)), compute)
    return run_engine(draw_world(scenario, replication, compute.limits), policy, "simpy")


def _check(order: Order, compute: Compute) -> None:
    if compute.limits:
        refuse_if_too_large(order.scenario, tuple(map(policy_name, order.policies)))
