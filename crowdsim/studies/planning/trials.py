"""Plans on trial under one policy and one seed. Replication k of every plan meets the same tasks and people."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field

from crowdsim.analysis.sample import Sample
from crowdsim.dispatch.own_policy import Policy, policy_name
from crowdsim.errors import InputError
from crowdsim.estimate.size import refuse_if_too_large
from crowdsim.execution.compute import Compute
from crowdsim.execution.replicate import Order, replicate
from crowdsim.scenario.model import Scenario
from crowdsim.studies.planning.criteria import DEFAULT, Criteria
from crowdsim.studies.planning.judging.blocks import guarded_hours
from crowdsim.studies.planning.searching.ranges import valid
from crowdsim.studies.variations import Settings


@dataclass(eq=False)
class Trial:
    settings: Settings
    scenario: Scenario
    sample: Sample = field(default_factory=lambda: Sample(()))

    def first(self, replications: int) -> Sample:
        return Sample(self.sample.runs[:replications])


class Evaluator:
    """No replication of a plan is simulated twice."""

    def __init__(
        self, scenario: Scenario, policy: str | Policy, compute: Compute, criteria: Criteria = DEFAULT
    ) -> None:
        self.policy, self.compute, self.criteria = policy, compute, criteria
        self.today = Trial({}, scenario)
        self.guarded_hours = guarded_hours(scenario, criteria.waived)
        self._trials: dict[str, Trial | None] = {"{}": self.today}

    def judging_by(self, criteria: Criteria) -> "Evaluator":
        """Make another evaluator, which shares the runs of this one."""
        other = Evaluator(self.today.scenario, self.policy, self.compute, criteria)
        other.today, other._trials = self.today, self._trials
        return other

    def trial(self, settings: Settings) -> Trial | None:
        """None if these settings make no scenario, as when nobody is left, or one over the limits."""
        key = json.dumps(settings, sort_keys=True)
        if key not in self._trials:
            scenario = valid(self.today.scenario, settings)
            self._trials[key] = Trial(settings, scenario) if scenario and self._fits(scenario) else None
        return self._trials[key]

    def extend(self, trials: Iterable[Trial], replications: int) -> None:
        """Bring each up to so many."""
        short = [trial for trial in dict.fromkeys(trials) if len(trial.sample) < replications]
        orders = [Order(trial.scenario, [self.policy], range(len(trial.sample), replications)) for trial in short]
        for trial, samples in zip(short, replicate(orders, self.compute) if orders else (), strict=True):
            (more,) = samples.values()
            trial.sample += more

    def sample(self, trial: Trial, replications: int) -> Sample:
        self.extend([trial], replications)
        return trial.first(replications)

    def sample_today(self, replications: int) -> Sample:
        return self.sample(self.today, replications)

    def _fits(self, scenario: Scenario) -> bool:
        try:
            if self.compute.limits:
                refuse_if_too_large(scenario, (policy_name(self.policy),))
        except InputError:
            return False
        return True
