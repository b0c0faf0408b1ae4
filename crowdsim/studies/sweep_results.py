"""A finished sweep: its points, the choices among them, and the one to recommend."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from crowdsim.analysis.closest import closest
from crowdsim.analysis.targets import Verdict, worst
from crowdsim.analysis.warnings import scenario_warnings
from crowdsim.scenario.model import Scenario
from crowdsim.studies.choices import is_choice
from crowdsim.studies.outcome import Outcome, spending_among
from crowdsim.studies.planning.criteria import Criteria
from crowdsim.studies.planning.judging.vetting import Advice
from crowdsim.studies.planning.rota import timeless_groups
from crowdsim.studies.planning.searching.ranges import nearest_value, value_of
from crowdsim.studies.variations import Settings, describe_settings


@dataclass(frozen=True)
class Findings:
    """All that is kept of a point's runs."""

    name: str
    outcomes: dict[str, Outcome]  # by policy
    results: dict[str, Any]  # its keys of summary.json
    warnings: list[str]
    by_policy: dict[str, list[str]]  # the warnings again, as each policy alone would get them
    runs: int


class GridPoint(NamedTuple):
    settings: Settings
    scenario: Scenario
    findings: Findings


class Row(NamedTuple):
    """One policy at one point."""

    point: int
    policy: str
    outcome: Outcome


class Choice(NamedTuple):
    """A policy, and a value for each varied key that somebody chooses. It has a row for each set of guesses."""

    settings: Settings
    policy: str
    rows: list[Row]

    @property
    def holds(self) -> int:
        """The number of rows that meet every target."""
        return sum(row.outcome.verdict == "met" for row in self.rows)


@dataclass(frozen=True)
class SweepStudy:
    scenario: Scenario
    variations: dict[str, list[Any]]
    points: list[GridPoint]  # the last key changes fastest
    criteria: Criteria
    advice: Advice  # on the choices in `holding`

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
    def guesses(self) -> list[str]:
        """The varied keys that nobody chooses, such as demand or absence."""
        return [key for key in self.variations if not is_choice(self.scenario, key)]

    @property
    def choice_keys(self) -> list[str]:
        return [key for key in self.variations if key not in self.guesses]

    @cached_property
    def choices(self) -> list[Choice]:
        """Cheapest first, at the guesses that are nearest to the file's."""
        found: dict[tuple[str, str], Choice] = {}
        for row in self.rows:
            settings = {key: self.points[row.point].settings[key] for key in self.choice_keys}
            name = describe_settings(settings), row.policy
            found.setdefault(name, Choice(settings, row.policy, [])).rows.append(row)
        return sorted(found.values(), key=lambda choice: self.criteria.price(self.usual_row(choice).outcome))

    @cached_property
    def usual_guesses(self) -> Settings:
        return {key: nearest_value(self.variations[key], value_of(self.scenario, key)) for key in self.guesses}

    def usual_row(self, choice: Choice) -> Row:
        usual = self.usual_guesses.items()
        alike = (row for row in choice.rows if all(self.points[row.point].settings[key] == v for key, v in usual))
        return next(alike, choice.rows[0])

    def values_that_hold(self, choice: Choice, guess: str) -> list[Any]:
        """List the values of one guess at which this choice meets every target, whatever the other guesses are."""
        failing = [self.points[row.point].settings[guess] for row in choice.rows if row.outcome.verdict != "met"]
        return [value for value in self.variations[guess] if value not in failing]

    @cached_property
    def holding(self) -> list[Choice]:
        """The choices that meet every target at all the guesses. With prices and no targets, those that keep up."""

        def will_do(outcome: Outcome) -> bool:
            return (
                outcome.verdict == "met"
                if outcome.judgements
                else bool(self.scenario.prices) and not outcome.overloaded
            )

        return [choice for choice in self.choices if all(will_do(row.outcome) for row in choice.rows)]

    @property
    def recommended(self) -> Choice | None:
        """The cheapest of those that keeps the guards."""
        return None if self.advice.chosen is None else self.holding[self.advice.chosen]

    @property
    def timeless(self) -> list[str]:
        """The groups whose posts are varied, though their labels take no time."""
        return timeless_groups(self.points[self.featured.point].scenario, self.variations)

    @cached_property
    def meeting(self) -> list[Row]:
        """The rows that keep up and meet every target, from the cheapest choice."""
        return [row for choice in self.choices for row in choice.rows if row.outcome.verdict == "met"]

    @cached_property
    def verdict(self) -> Verdict | None:
        """On the featured choice at all the guesses, or None if there are no targets."""
        verdicts = [row.outcome.verdict for row in self.featured_choice.rows if row.outcome.verdict]
        if self.advice.passed_over and not self.recommended:
            return "missed"
        if self.advice.dropped or (self.recommended and self.timeless):
            return "unclear"
        if "met" in verdicts and "missed" in verdicts:
            return "unclear"
        return worst(verdicts) if verdicts else None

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
    def featured_choice(self) -> Choice:
        """The recommended one. Else the one that holds most widely, or the nearest miss, or the least wrong."""
        widest = max(self.choices, key=lambda choice: choice.holds)
        if self.recommended or widest.holds:
            return self.recommended or widest
        outcomes = {place: self.usual_row(choice).outcome for place, choice in enumerate(self.choices)}
        working = {place: outcome for place, outcome in outcomes.items() if not outcome.overloaded}
        if judged := {place: outcome.judgements for place, outcome in working.items() if outcome.judgements}:
            return self.choices[closest(judged)]
        measured = [place for place, outcome in working.items() if not math.isnan(outcome.mean("error"))]
        cheapest_working = next(iter(working), 0)
        return self.choices[min(measured, key=lambda place: outcomes[place].mean("error"), default=cheapest_working)]

    @cached_property
    def featured(self) -> Row:
        return self.usual_row(self.featured_choice)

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
        choice = self.recommended
        return {
            "scenario": self.scenario.resolved(),
            "recommended": choice and {"settings": choice.settings, "policy": choice.policy},
            "guards": {"on": bool(self.criteria.guards), "dropped": list(self.advice.dropped)},
            "points": [
                {"settings": point.settings, **point.findings.results, "warnings": point.findings.warnings}
                for point in self.points
            ],
        }
