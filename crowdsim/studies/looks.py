"""Simulate in instalments, so that a study can show its figures early, and stop once its verdicts are clear."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from crowdsim.analysis.sample import Sample
from crowdsim.engines.records import Records
from crowdsim.execution.compute import Compute
from crowdsim.execution.replicate import Order, deliver
from crowdsim.scenario.keys.replications import AUTO_LOOKS, Auto
from crowdsim.scenario.loading import load
from crowdsim.scenario.model import Scenario

_MOST_AUTO_RUNS = 200  # of all policies together, which a ward takes about two seconds over


class Look(NamedTuple):
    """All the runs of one order so far."""

    scenario: Scenario  # with their number as its `replications`
    samples: dict[str, Sample]
    first_runs: dict[str, Records]
    may_stop: bool  # there are as many as were asked for, or under `auto` at least the fewest
    is_last: bool

    def is_enough(self, verdicts_are_clear: bool) -> bool:
        return self.is_last or (self.may_stop and verdicts_are_clear)


def looks(orders: Sequence[Order], compute: Compute, early: Sequence[int] = ()) -> Iterator[list[Look]]:
    """Yield a look at each order after each instalment. The first order's scenario says how many runs all get.

    `early` adds looks after these few runs. They change no result, since a run's number fixes its random draws.
    """
    asked = orders[0].scenario.replications
    ends = [*(runs for runs in early if runs < asked), *_ends(orders[0])]
    found = [Look(order.scenario, {}, {}, False, False) for order in orders]
    for done, runs in zip([0, *ends], ends, strict=False):
        instalments = [order._replace(replications=range(done, runs)) for order in orders]
        found = [
            Look(
                with_runs(order.scenario, runs),
                {name: before.samples[name] + more if done else more for name, more in delivery.samples.items()},
                before.first_runs | delivery.first_runs,
                may_stop=runs >= asked,
                is_last=runs == ends[-1],
            )
            for order, before, delivery in zip(orders, found, deliver(instalments, compute), strict=True)
        ]
        yield found


def _ends(order: Order) -> list[int]:
    asked = order.scenario.replications
    if not isinstance(asked, Auto):
        return [asked]
    return [runs for runs in AUTO_LOOKS if runs * len(order.policies) <= _MOST_AUTO_RUNS or runs == asked]


def with_runs(scenario: Scenario, runs: int) -> Scenario:
    """Return the scenario with this number for its `replications`."""
    is_so = scenario.replications == runs and not isinstance(scenario.replications, Auto)
    return scenario if is_so else load(scenario, {"replications": runs})
