"""One scenario under each of its policies."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Any

from crowdsim.analysis.estimates import Estimate
from crowdsim.analysis.measures import GROUP_MEASURES, TASK_MEASURES
from crowdsim.analysis.sample import Sample
from crowdsim.analysis.targets import Judgement, Recommendation, judge, recommend, verdicts
from crowdsim.analysis.warnings import warnings_for
from crowdsim.dispatch.own_policy import Policy, policy_name
from crowdsim.engines.records import Records
from crowdsim.execution.compute import Compute
from crowdsim.execution.replicate import Order, record, replicate
from crowdsim.scenario.model import Scenario


@dataclass(frozen=True)
class RunStudy:
    scenario: Scenario
    policies: Sequence[str | Policy]
    samples: dict[str, Sample]
    compute: Compute

    @cached_property
    def judgements(self) -> dict[str, dict[str, Judgement]]:
        return {policy: judge(self.scenario, sample) for policy, sample in self.samples.items()}

    @cached_property
    def recommendation(self) -> Recommendation | None:
        return recommend(self.scenario, self.samples)

    @cached_property
    def differences(self) -> dict[tuple[str, str], dict[str, Estimate | None]]:
        """By (later, earlier) policy."""
        pairs = combinations(self.samples, 2)
        return {(later, earlier): self.samples[later].differences(self.samples[earlier]) for earlier, later in pairs}

    @cached_property
    def warnings(self) -> list[str]:
        return warnings_for(self.scenario, self.samples)

    @cached_property
    def first_runs(self) -> dict[str, Records]:
        """Replication 0 of each policy. Records are large, so they are made again only when wanted."""
        return {policy_name(policy): record(self.scenario, policy, 0, self.compute) for policy in self.policies}

    def summary(self) -> dict[str, Any]:
        differences = {f"{later}-{earlier}": found for (later, earlier), found in self.differences.items()}
        return {
            "scenario": self.scenario.resolved(),
            **results_by_policy(self.scenario, self.samples),
            "differences": differences,
            "recommended": self.recommendation and self.recommendation.policy,
        }


def run_study(scenario: Scenario, policies: Sequence[str | Policy], compute: Compute) -> RunStudy:
    (samples,) = replicate([Order(scenario, policies, range(scenario.replications))], compute)
    return RunStudy(scenario, policies, samples, compute)


def results_by_policy(scenario: Scenario, samples: dict[str, Sample]) -> dict[str, Any]:
    """The keys of summary.json that describe one scenario's results, in whichever command."""
    results: dict[str, Any] = {
        "policies": {policy: sample.estimates() for policy, sample in samples.items()},
        "targets": {policy: verdicts(scenario, sample) for policy, sample in samples.items()},
        "groups": {
            policy: {name: group.estimates(GROUP_MEASURES) for name, group in sample.groups.items()}
            for policy, sample in samples.items()
        },
    }
    if scenario.tasks.classes:
        results["classes"] = {
            policy: {name: own.estimates(TASK_MEASURES) for name, own in sample.classes.items()}
            for policy, sample in samples.items()
        }
    return results
