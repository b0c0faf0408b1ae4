"""A grid of settings, each simulated on the same random numbers."""

import hashlib
import json
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import Any, NamedTuple, Protocol

import numpy as np
from pydantic import TypeAdapter, ValidationError

from crowdsim.analysis.closest import closest
from crowdsim.analysis.sample import Sample
from crowdsim.analysis.targets import Verdict
from crowdsim.analysis.warnings import scenario_warnings, warnings_for
from crowdsim.dispatch.own_policy import Policy, policy_name
from crowdsim.errors import InputError, Problem
from crowdsim.estimate.size import refuse_if_too_large
from crowdsim.execution.compute import Compute
from crowdsim.execution.replicate import Order, replicate
from crowdsim.execution.versions import versions
from crowdsim.scenario import limits
from crowdsim.scenario.loading import load
from crowdsim.scenario.model import Scenario
from crowdsim.scenario.ranges import as_number
from crowdsim.studies.outcome import Outcome, outcome_of, spending_among
from crowdsim.studies.run import judge_samples, results_by_policy
from crowdsim.studies.variations import Settings, Vary, describe_settings, read_variations


class Checkpoint(Protocol):
    """Keeps finished points, as text, under a name that says exactly what was simulated."""

    def read(self, name: str) -> str | None: ...

    def write(self, name: str, text: str) -> None: ...


@dataclass(frozen=True)
class Findings:
    """All that is kept of a point's runs."""

    name: str
    outcomes: dict[str, Outcome]  # by policy
    results: dict[str, Any]  # its keys of summary.json
    warnings: list[str]
    by_policy: dict[str, list[str]]  # the warnings again, as each policy alone would get them


_FINDINGS = TypeAdapter(Findings)


class GridPoint(NamedTuple):
    settings: Settings
    scenario: Scenario
    findings: Findings


class Row(NamedTuple):
    """One policy at one point."""

    point: int
    policy: str
    outcome: Outcome


@dataclass(frozen=True)
class SweepStudy:
    scenario: Scenario
    variations: dict[str, list[Any]]
    points: list[GridPoint]  # the last key changes fastest

    @cached_property
    def rows(self) -> list[Row]:
        return [
            Row(number, policy, outcome)
            for number, point in enumerate(self.points)
            for policy, outcome in point.findings.outcomes.items()
        ]

    def places(self, point: int) -> list[int]:
        """Which of each key's values the point has."""
        return [int(place) for place in np.unravel_index(point, [len(values) for values in self.variations.values()])]

    @cached_property
    def policies(self) -> list[str]:
        return list(dict.fromkeys(row.policy for row in self.rows))

    @cached_property
    def spending(self) -> str:
        return spending_among(row.outcome for row in self.rows)

    @cached_property
    def meeting(self) -> list[Row]:
        """Those that keep up and meet every target, cheapest first. Empty if there are no targets."""
        rows = [row for row in self.rows if row.outcome.verdict == "met"]
        return sorted(rows, key=lambda row: row.outcome.price)

    @cached_property
    def verdict(self) -> Verdict | None:
        """The best verdict of any point, or None if there are no targets."""
        found = {row.outcome.verdict for row in self.rows}
        best_first: tuple[Verdict, ...] = ("met", "unclear", "missed")
        return next((verdict for verdict in best_first if verdict in found), None)

    @cached_property
    def efficient(self) -> list[Row]:
        """Those that no other beats on both cost and error, cheapest first. An overloaded service is no option."""
        figures = [(row.outcome.mean(self.spending), row.outcome.mean("error"), row) for row in self.rows]
        able = [each for each in figures if not each[2].outcome.overloaded and not math.isnan(each[0] + each[1])]
        front: list[tuple[float, float, Row]] = []
        for cost, error, row in sorted(able, key=lambda each: each[:2]):
            if not front or error < front[-1][1] or (cost, error) == front[-1][:2]:
                front.append((cost, error, row))
        return [row for _, _, row in front]

    @cached_property
    def featured(self) -> Row:
        """The cheapest that meets every target. Else, of those that keep up, the nearest miss or the least wrong."""
        if self.meeting:
            return self.meeting[0]
        judged = [row for row in self.rows if row.outcome.judgements and not row.outcome.overloaded]
        by_price = sorted(judged, key=lambda row: row.outcome.price)
        if by_price:
            return by_price[closest({place: row.outcome.judgements for place, row in enumerate(by_price)})]
        return (self.efficient[::-1] or self.rows)[0]

    @cached_property
    def warnings(self) -> list[str]:
        """What holds at every point and at the featured one, and a count of the rest."""
        first, *others = (point.findings.warnings for point in self.points)
        common = [sentence for sentence in first if all(sentence in own for own in others)]
        by_design = (sentence for point in self.points for sentence in scenario_warnings(point.scenario))
        some = [sentence for sentence in dict.fromkeys(by_design) if sentence not in common]
        troubled = sum(len(point.findings.warnings) > len(common) for point in self.points)
        count = (
            f"At {troubled:,} of {len(self.points):,} points the service is overloaded, cuts work short or has another "
            "fault. The what-if panel and summary.json give each point's own warnings."
        )
        featured = self.points[self.featured.point]
        own = [
            f"At {describe_settings(featured.settings)}: {sentence}"
            for sentence in featured.findings.by_policy[self.featured.policy]
            if sentence not in common
        ]
        idle = [f"`{key}` changes no result here. Check that these policies use it." for key in self._idle_keys()]
        some = [f"At some points: {sentence}" for sentence in some if sentence not in featured.findings.warnings]
        return own + idle + common + some[:3] + ([count] if troubled else [])

    def _idle_keys(self) -> Iterator[str]:
        """Those whose values all give the very same figures."""
        for key, values in self.variations.items():
            first: dict[str, Any] = {}
            alike = (
                first.setdefault(describe_settings(point.settings | {key: None}), point.findings.outcomes)
                == point.findings.outcomes
                for point in self.points
            )
            if len(values) > 1 and all(alike):
                yield key

    def summary(self) -> dict[str, Any]:
        return {
            "scenario": self.scenario.resolved(),
            "points": [
                {"settings": point.settings, **point.findings.results, "warnings": point.findings.warnings}
                for point in self.points
            ],
        }


def sweep_study(
    scenario: Scenario,
    vary: Vary,
    policies: Sequence[str | Policy] | None,
    compute: Compute,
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
    for (name, order), samples in zip(to_do.items(), replicate(list(to_do.values()), compute), strict=True):
        text = _FINDINGS.dump_json(_findings(name, order.scenario, samples)).decode()
        if checkpoint:
            checkpoint.write(name, text)
        known[name] = _FINDINGS.validate_json(text)  # as a resumed point is, so that both give the same bytes
    shown = {key: [as_number(value) for value in values] for key, values in variations.items()}
    points = zip(_grid(shown), orders, names, strict=True)
    return SweepStudy(scenario, shown, [GridPoint(at, order.scenario, known[name]) for at, order, name in points])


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
    return Findings(name, outcomes, results_by_policy(study), study.warnings, by_policy)
