"""Today's service against proposals, on common random numbers."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from crowdsim.analysis.estimates import Estimate
from crowdsim.analysis.measuring.timeliness import TIME_TARGETS, time_targets
from crowdsim.analysis.sample import Sample
from crowdsim.errors import InputError, Problem
from crowdsim.execution.compute import Compute
from crowdsim.execution.replicate import Order
from crowdsim.scenario.keys.hours import Hours
from crowdsim.scenario.loading import load
from crowdsim.scenario.model import Scenario
from crowdsim.scenario.values.fields import Section
from crowdsim.scenario.values.units import format_duration
from crowdsim.studies.looks import looks
from crowdsim.studies.run import RunStudy, judge_samples, results_by_policy

_LABELS_ONLY = ("name", "description", "caveats", "domain")  # keys that change no result
_Limit = tuple[float, Hours | None]  # the time allowed, and the hours that count toward it


@dataclass(frozen=True)
class Edit:
    """A key in which a proposal differs from today. None stands for a key that is not set."""

    key: str
    before: Any
    after: Any


@dataclass(frozen=True)
class Pair:
    """A proposal's policy, and today's policy that it is held against."""

    policy: str
    sample: Sample
    baseline_policy: str
    baseline: Sample
    unlike: tuple[str, ...]  # measures that the two files define differently

    @property
    def differences(self) -> dict[str, Estimate | None]:
        return self.sample.differences(self.baseline) | dict.fromkeys(self.unlike)


@dataclass(frozen=True)
class Comparison:
    studies: dict[str, RunStudy]  # by stem, today's first

    @property
    def today(self) -> str:
        return next(iter(self.studies))

    @property
    def caveats(self) -> list[str]:
        """Those of all the scenarios. One that only some have says whose it is."""
        own = {stem: study.scenario.caveats or () for stem, study in self.studies.items()}
        shared = [caveat for caveat in own[self.today] if all(caveat in each for each in own.values())]
        return shared + [f"{stem}: {caveat}" for stem, each in own.items() for caveat in each if caveat not in shared]

    @property
    def names_policies(self) -> bool:
        """False if every file simply takes its tasks in order of arrival."""
        is_oldest = all(list(study.samples) == ["oldest"] for study in self.studies.values())
        return not is_oldest or all(study.scenario.has_choice_of_policy for study in self.studies.values())

    @property
    def proposals(self) -> list[str]:
        return list(self.studies)[1:]

    @property
    def scenario(self) -> Scenario:
        """Today's, whose seed, replications and measured span all share."""
        return self.studies[self.today].scenario

    def pair(self, stem: str, policy: str, task_class: str | None = None) -> Pair:
        """With today's same policy, or else its first. A class must be in both files."""
        own, todays = self.studies[stem], self.studies[self.today].samples
        against = policy if policy in todays else next(iter(todays))
        sample, baseline = own.samples[policy], todays[against]
        if task_class is not None:
            sample, baseline = sample.classes[task_class], baseline.classes[task_class]
        unlike = _unlike(self.scenario, own.scenario, task_class)
        if own.scenario.prices != self.scenario.prices:
            unlike += ("total_cost",)
        return Pair(policy, sample, against, baseline, unlike)

    def featured_pair(self, stem: str) -> Pair:
        """Return the proposal at its best, which is under the policy that its own report would feature."""
        return self.pair(stem, self.studies[stem].featured)

    def edits(self, stem: str) -> list[Edit]:
        before, after = self.scenario, self.studies[stem].scenario
        found = _edits("", before, after, before.resolved(), after.resolved())
        return [edit for edit in found if edit.key not in _LABELS_ONLY]

    @cached_property
    def differences(self) -> dict[tuple[str, str], dict[str, Estimate | None]]:
        """By (stem, policy)."""
        keys = [(stem, policy) for stem in self.proposals for policy in self.studies[stem].samples]
        return {key: self.pair(*key).differences for key in keys}

    @cached_property
    def warnings(self) -> list[str]:
        """Files with the same fault share a sentence."""
        faults: dict[str, list[str]] = {}
        for stem, study in self.studies.items():
            for warning in (*study.warnings, *_on_comparing(self.scenario, study.scenario)):
                faults.setdefault(warning, []).append(stem)
        return [f"{', '.join(stems)}: {warning}" for warning, stems in faults.items()]

    def summary(self) -> dict[str, Any]:
        scenarios = {
            stem: {"scenario": study.scenario.resolved(), **results_by_policy(study)}
            for stem, study in self.studies.items()
        }
        return {
            "scenarios": scenarios,
            "edits": {stem: self.edits(stem) for stem in self.proposals},
            "differences": {".".join(key): found for key, found in self.differences.items()},
            "paired_with": {
                ".".join(key): f"{self.today}.{self.pair(*key).baseline_policy}" for key in self.differences
            },
        }


def compare_scenarios(scenarios: Mapping[str, Scenario], compute: Compute) -> Comparison:
    """By stem, today's first. Its seed and replications apply to all."""
    today = next(iter(scenarios.values()))
    if problems := [problem for stem, one in scenarios.items() for problem in other_spans(today, one, stem)]:
        raise InputError(*problems)
    currency = next((one.currency for one in scenarios.values() if one.currency), None)
    shared = {"seed": today.seed, "replications": today.replications, "currency": currency}
    orders = [Order.whole(load(scenario, shared)) for scenario in scenarios.values()]
    for found in looks(orders, compute):
        studies = [judge_samples(look.scenario, look.samples) for look in found]
        if found[0].is_enough(all(study.is_clear for study in studies)):
            break
    return Comparison(dict(zip(scenarios, studies, strict=True)))


def other_spans(today: Scenario, proposal: Scenario, stem: str) -> Iterator[Problem]:
    """Yield the reasons why the runs of these two cannot be compared."""
    file, first = proposal.file or stem, today.file or "the first scenario"
    if proposal.is_batch != today.is_batch:
        kinds = {True: "one batch", False: "work that keeps coming"}
        cause = f"This is {kinds[proposal.is_batch]}, but {first} is {kinds[today.is_batch]}, so they share no period."
        yield Problem(cause, "Give both the same kind of `tasks`, or run each alone.", file, key="tasks")
        return
    if proposal.currency and today.currency and proposal.currency != today.currency:
        cause = f"This is {proposal.currency} here but {today.currency} in {first}, so their sums cannot be compared."
        yield Problem(cause, "Give the pay of both in one currency.", file, key="currency")
    for key in ("duration", "warmup"):
        own, todays = (format_duration(span) if (span := getattr(one, key)) else "not set" for one in (proposal, today))
        if own != todays:
            cause = f"This is {own} here but {todays} in {first}, so the runs would not cover the same time."
            yield Problem(cause, f"Make them the same, in the files or with --set {key}=...", file, key=key)


def _edits(key: str, before: Any, after: Any, resolved_before: Any, resolved_after: Any) -> Iterator[Edit]:
    """Walks the scenarios, to tell a block of keys from a distribution, and reads values from their resolved keys."""
    blocks = [one for one in (before, after) if isinstance(one, Section | dict)]
    if len(blocks) == 2 or any(isinstance(one, dict) for one in blocks):
        old, new = dict(before or {}), dict(after or {})
        for name in old | new:
            resolved = [(keys or {}).get(name) for keys in (resolved_before, resolved_after)]
            yield from _edits(f"{key}.{name}".removeprefix("."), old.get(name), new.get(name), *resolved)
        # Classes are served, and people numbered, in the order of the file.
        if [name for name in old if name in new] != [name for name in new if name in old]:
            yield Edit(key, list(old), list(new))
    elif blocks:
        yield Edit(key, *(one and one.model_dump(mode="json", exclude_unset=True) for one in (before, after)))
    elif resolved_before != resolved_after and (before is None or before != after):  # steps leave defaults out
        yield Edit(key, resolved_before, resolved_after)


def _unlike(today: Scenario, proposal: Scenario, task_class: str | None = None) -> tuple[str, ...]:
    """The shares on time that both files measure, but against different limits."""
    old, new = (_time_limits(one, task_class) for one in (today, proposal))
    return tuple(measure for measure in old if old[measure] and new[measure] and old[measure] != new[measure])


def _time_limits(scenario: Scenario, task_class: str | None) -> dict[str, dict[str | None, _Limit]]:
    """By class, or under None if one limit holds for all the tasks."""
    names = [one.name for one in scenario.task_classes]
    found: dict[str, dict[str | None, _Limit]] = {}
    for measure in TIME_TARGETS:
        targets = dict(zip(names, time_targets(scenario, measure), strict=True))
        own = {name: target for name, target in targets.items() if task_class in (None, name)}
        limits = {name: (target.within, target.counting) for name, target in own.items() if target}
        is_general = len(limits) == len(own) and len(set(limits.values())) == 1
        found[measure] = {None: next(iter(limits.values()))} if is_general else limits
    return found


def _on_comparing(today: Scenario, proposal: Scenario) -> Iterator[str]:
    for measure in _unlike(today, proposal):
        yield (
            f"`{measure}` is counted against other time limits than in the first file, so no change in it is given. "
            "Compare the turnaround instead."
        )
    if _is_paid(today) != _is_paid(proposal):
        yield "Of this and the first file only one sets pay, so the change in cost means nothing. Set `cost` in both."
    if proposal.has_accuracy != today.has_accuracy:
        yield "Of this and the first file only one gives accuracies, so mistakes cannot be compared."
    if proposal.prices != today.prices:
        yield "The `prices` are not those of the first file, so no change in `total_cost` is given."
    if proposal.unsure:
        yield "The comparison is at the stated values. To see in how many futures a file holds, use crowdsim run."


def _is_paid(scenario: Scenario) -> bool:
    return any(team.is_paid for team in scenario.teams)
