"""A grid of settings, each simulated on the same random numbers."""

import hashlib
import json
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import Any, Protocol

from pydantic import TypeAdapter, ValidationError

from crowdsim.analysis.sample import Sample
from crowdsim.analysis.warnings import warnings_for
from crowdsim.dispatch.own_policy import Policy, policy_name
from crowdsim.errors import InputError, Problem
from crowdsim.estimate.size import refuse_if_too_large
from crowdsim.execution.compute import Compute
from crowdsim.execution.replicate import Order, replicate
from crowdsim.execution.versions import versions
from crowdsim.scenario import limits
from crowdsim.scenario.keys.replications import Auto
from crowdsim.scenario.loading import load
from crowdsim.scenario.model import Scenario
from crowdsim.scenario.values.ranges import as_number
from crowdsim.studies.looks import looks, with_runs
from crowdsim.studies.outcome import outcome_of
from crowdsim.studies.planning.criteria import Criteria
from crowdsim.studies.planning.judging.vetting import Advice, Option, vet
from crowdsim.studies.planning.searching.ranges import valid
from crowdsim.studies.run import judge_samples, results_by_policy
from crowdsim.studies.sweep_results import Findings, GridPoint, SweepStudy
from crowdsim.studies.variations import Settings, Vary, describe_settings, read_variations


class Checkpoint(Protocol):
    """Keeps finished points, as text, under a name that says exactly what was simulated."""

    def read(self, name: str) -> str | None: ...

    def write(self, name: str, text: str) -> None: ...


_FINDINGS = TypeAdapter(Findings)


def sweep_study(
    scenario: Scenario,
    vary: Vary,
    policies: Sequence[str | Policy] | None,
    compute: Compute,
    criteria: Criteria,
    checkpoint: Checkpoint | None = None,
) -> SweepStudy:
    """Under these policies, or else each point's own."""
    variations = read_variations(vary, compute.limits)
    orders = _orders(scenario, variations, policies, compute.limits)
    names = [_name(order) for order in orders]
    known = {name: found for name in names if checkpoint and (found := _recall(checkpoint, name))}
    if known:
        compute.progress.say(f"Resuming: {len(known):,} of {len(orders):,} points are done already.")
    to_do = {name: order for name, order in zip(names, orders, strict=True) if name not in known}
    for name, simulated in zip(to_do, _simulated(list(to_do.values()), compute), strict=True):
        text = _FINDINGS.dump_json(_findings(name, *simulated)).decode()
        if checkpoint:
            checkpoint.write(name, text)
        known[name] = _FINDINGS.validate_json(text)  # as a resumed point is, so that both give the same bytes
    shown = {key: [as_number(value) for value in values] for key, values in variations.items()}
    points = zip(_grid(shown), orders, names, strict=True)
    grid = [GridPoint(at, with_runs(order.scenario, known[name].runs), known[name]) for at, order, name in points]
    study = SweepStudy(scenario, shown, grid, criteria, Advice(None, {}, {}, None))
    return replace(study, advice=_advice(study, policies or (), compute)) if study.choice_keys else study


def _simulated(orders: list[Order], compute: Compute) -> Iterator[tuple[Scenario, dict[str, Sample]]]:
    """Under `replications: auto` each point gets as many runs as its own verdicts need."""
    if not any(isinstance(order.scenario.replications, Auto) for order in orders):
        yield from zip((order.scenario for order in orders), replicate(orders, compute), strict=True)
        return
    for order in orders:
        for (look,) in looks([order], compute):
            if look.is_enough(judge_samples(look.scenario, look.samples).is_clear):
                break
        yield look.scenario, look.samples


def _advice(study: SweepStudy, policies: Sequence[str | Policy], compute: Compute) -> Advice:
    by_name = {policy_name(policy): policy for policy in policies}
    guesses = study.usual_guesses
    options = [Option(guesses | one.settings, by_name.get(one.policy, one.policy)) for one in study.holding]
    return vet(valid(study.scenario, guesses) or study.scenario, options, study.criteria, compute)


def _grid(variations: dict[str, list[Any]]) -> list[Settings]:
    return [dict(zip(variations, values, strict=True)) for values in product(*variations.values())]


def _orders(
    scenario: Scenario, variations: dict[str, list[Any]], policies: Sequence[str | Policy] | None, limited: bool
) -> list[Order]:
    if not variations:
        remedy = "Name a key and its values, such as --vary dispatch.labels_per_task=2..5."
        raise InputError(Problem("There is nothing to vary.", remedy, key="--vary"))
    sizes = [len(values) for values in variations.values()]
    if limited and math.prod(sizes) > limits.SWEEP_POINTS:
        cause = f"{' × '.join(f'{size:,}' for size in sizes)} = {math.prod(sizes):,} points"
        remedy = "Vary fewer keys, take larger steps as in 0..100:10, or pass --no-limits."
        raise InputError(Problem(f"{cause} is over the limit of {limits.SWEEP_POINTS:,}.", remedy, key="--vary"))

    def order(settings: Settings) -> Order:
        try:
            at = load(scenario, settings)
            if limited:
                refuse_if_too_large(at, tuple(map(policy_name, policies or at.policies)))
        except InputError as error:
            where = f"(At the point {describe_settings(settings)}.)"
            raise InputError(*(replace(one, remedy=f"{one.remedy} {where}") for one in error.problems)) from None
        return Order(at, policies or at.policies, range(at.replications))

    grid = _grid(variations)
    for settings in (grid[0], grid[-1]):  # most faults show at an end, and a large grid takes seconds to load
        order(settings)
    return [order(settings) for settings in grid]


def _name(order: Order) -> str:
    """Keys are not sorted: the order of groups and classes matters to a result."""
    what = [order.scenario.resolved(), [policy_name(policy) for policy in order.policies], versions()]
    return hashlib.sha256(json.dumps(what).encode()).hexdigest()[:32]


def _recall(checkpoint: Checkpoint, name: str) -> Findings | None:
    try:
        findings = _FINDINGS.validate_json(checkpoint.read(name) or "")
    except ValidationError:
        return None
    return findings if findings.name == name else None


def _findings(name: str, scenario: Scenario, samples: dict[str, Sample]) -> Findings:
    outcomes = {policy: outcome_of(scenario, sample) for policy, sample in samples.items()}
    by_policy = {policy: warnings_for(scenario, {policy: sample}) for policy, sample in samples.items()}
    study = judge_samples(scenario, samples)
    return Findings(name, outcomes, results_by_policy(study), study.warnings, by_policy, scenario.replications)
