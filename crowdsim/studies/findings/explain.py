"""Where the gap between theory and simulation comes from: a walk from the ideal, one real feature at a time."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import exp

from crowdsim.analysis.estimates import Estimate
from crowdsim.analysis.sample import Sample
from crowdsim.dispatch.own_policy import Policy
from crowdsim.execution.compute import Compute
from crowdsim.execution.replicate import Order, replicate
from crowdsim.scenario.model import Scenario
from crowdsim.scenario.policies import is_uniform
from crowdsim.studies.findings.explain_steps import Feature, steps_towards
from crowdsim.studies.findings.run_theory import label_shares, labels_per_task
from crowdsim.theory.ideal import twin
from crowdsim.theory.population import Population, known
from crowdsim.theory.uni import uni_log_error
from crowdsim.theory.us import us_log_error

IDEAL = "ideal"


@dataclass(frozen=True)
class Step:
    step: str  # IDEAL, or the Feature that this step adds
    error: Estimate | None
    labels_per_task: Estimate | None  # the policy's own, until a stopping rule or a lack of people decides it


Explained = dict[str, list[Step]]


def explain_gap(
    scenario: Scenario, policies: Sequence[str | Policy], samples: Mapping[str, Sample], compute: Compute
) -> Explained:
    """Each policy's steps, of which the last is its own sample. A policy that gave no label has none."""
    shares, labels = label_shares(scenario, samples), labels_per_task(samples)
    population, explained = twin(scenario, shares), {name: list[Step]() for name in samples}
    if population is None:
        return explained
    # Estimating the accuracies is one of the steps, so the walk starts with true ones.
    informed = known(population.true)
    orders, waiting, last = [], [], {}
    for policy, (name, sample) in zip(policies, samples.items(), strict=True):
        if name in labels:
            explained[name].append(_ideal(informed, name, labels[name]))
            tasks = max(1, round(sample.mean("tasks")))
            between, last[name] = steps_towards(scenario, policy, shares, tasks, labels[name])
            orders += [Order(step.scenario, [step.policy], range(scenario.replications)) for step in between]
            waiting += [(name, step.feature) for step in between]
    for (name, feature), found in zip(waiting, replicate(orders, compute), strict=True):
        explained[name].append(_simulated(feature, *found.values()))
    for name, feature in last.items():
        explained[name].append(_simulated(feature, samples[name]))
    return explained


def _ideal(population: Population, policy: str, labels: float) -> Step:
    uniform = is_uniform(policy)
    error = exp(uni_log_error(population, labels) if uniform else us_log_error(population, labels))
    return Step(IDEAL, Estimate(error, error, error), Estimate(labels, labels, labels))


def _simulated(feature: Feature, sample: Sample) -> Step:
    return Step(feature.value, sample.estimate("error"), sample.estimate("labels_per_task"))
