"""How near the edge a plan is: one person more or fewer, the next rule, and harder times."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from crowdsim.analysis.amounts import amount_change
from crowdsim.analysis.estimates import Estimate
from crowdsim.dispatch.own_policy import policy_name
from crowdsim.scenario.keys.tasks import Demand
from crowdsim.scenario.model import Scenario
from crowdsim.studies.planning.confirmation import Tested, measure_at, screened
from crowdsim.studies.planning.explaining.trade_off import TradeOff, trade_off
from crowdsim.studies.planning.judging.requirements import Requirement, single_runs_meeting
from crowdsim.studies.planning.rota import is_shifts_key, post_hours, staffed_teams
from crowdsim.studies.planning.searching.ranges import Space
from crowdsim.studies.planning.trials import Evaluator
from crowdsim.studies.shift_design.design import MANY_SHIFTS
from crowdsim.studies.variations import Settings

MORE_DEMAND, MORE_CORRELATION = 0.1, 0.15
_FEWEST, _MOST = 40, 160  # replications of each neighbour
_LARGEST_SHIFTS = 4  # of the groups that have many, only so many are tried, with a post fewer


@dataclass(frozen=True)
class Variant:
    """The plan with one thing changed."""

    changes: Settings  # one key, unless several classes have their own demand
    step: int  # -1 for less than the plan has, 1 for more
    tested: Tested | None  # None if that leaves no service
    extra: Estimate | None  # spending beyond the plan's, paired


@dataclass(frozen=True)
class Remedy:
    """One more post, which would win back most of what the plan gives up in the hours that lose most."""

    key: str
    on_time: Estimate  # in those hours
    extra: Estimate


@dataclass(frozen=True)
class Margins:
    today: Tested | None  # the scenario as it stands, under the plan's policy; None if a group has no shifts yet
    change: Estimate | None  # in spending since today, paired
    change_in_total: Estimate | None  # likewise in pay and harm, where harm has prices
    neighbours: list[Variant]
    more_demand: Variant | None  # None where all the work is checks of sites
    more_correlation: Variant | None  # None for work without accuracy
    single_runs: Estimate  # the share that meet every target
    trade_off: TradeOff

    @property
    def remedy(self) -> Remedy | None:
        """The cheapest, if there is any."""
        fall, found = self.trade_off.steepest_fall, []
        for one in self.neighbours:
            (key,) = one.changes
            if not (fall and fall.today and one.tested and one.extra and one.step > 0):
                continue
            share = fall.plan.block.share(one.tested.sample)
            halfway = (fall.plan.on_time.mean + fall.today.on_time.mean) / 2
            if key in staffed_teams(one.tested.scenario) and share and share.mean > halfway:
                found.append(Remedy(key, share, one.extra))
        return min(found, key=lambda remedy: remedy.extra.mean, default=None)

    def idle_keys(self, plan: Tested) -> list[str]:
        """Name the keys whose neighbouring values all give the very same runs as the plan."""
        changed: dict[str, bool] = {}
        for one in self.neighbours:
            (key,) = one.changes
            changed[key] = changed.get(key, False) or not (one.tested and _runs_alike(one.tested, plan))
        return [key for key, matters in changed.items() if not matters]

    def binding(self, rejected: Sequence[Tested]) -> dict[str, Requirement]:
        """Name what stops the cheaper neighbours, and the cheaper plans that were `rejected`, the commonest first.

        A guard counts only where no target fails. Each comes with the figure of the first plan that it stops.
        """
        cheaper = [one.tested for one in self.neighbours if one.tested and (one.step < 0 or _saves(one))]
        stops = [_first_stop(tested) for tested in cheaper if tested.assessment.unmet]
        stops += [stop for tested in rejected if (stop := _first_stop(tested))[1].guard]
        first = dict(reversed(stops))
        return {name: first[name] for name, _ in Counter(name for name, _ in stops).most_common()}


def margins_of(plan: Tested, fresh: Evaluator, spaces: Sequence[Space], spending: str, has_today: bool) -> Margins:
    scenario = plan.scenario
    steps = [({key: value}, step) for key, value, step in _neighbours(plan, spaces)]
    neighbours = _variants(plan, fresh, steps, spending)
    # Harder times would raise today's misses too, so the guard that compares with them says nothing there.
    lenient = fresh.judging_by(fresh.criteria.without("misses"))
    busier, harder = (
        _variants(plan, lenient, [(settings, 1)], spending, settle=True)[0] if settings else None
        for settings in (_busier(scenario), _more_correlated(scenario))
    )
    today = change = in_total = None
    if has_today:
        today = screened(fresh, measure_at(fresh, fresh.today, plan.assessment.replications))
        change, in_total = (amount_change(scenario, plan.sample, today.sample, one) for one in (spending, "total_cost"))
    single_runs = single_runs_meeting(scenario, plan.sample)
    given_up = trade_off(plan, today, policy_name(fresh.policy))
    return Margins(today, change, in_total, neighbours, busier, harder, single_runs, given_up)


def _variants(
    plan: Tested, fresh: Evaluator, changes: list[tuple[Settings, int]], spending: str, settle: bool = False
) -> list[Variant]:
    """To `settle` them, those that are unclear get as many runs as proved the plan, which itself needed so many."""
    replications = min(max(plan.assessment.replications, _FEWEST), _MOST)
    trials = [fresh.trial(plan.settings | settings) for settings, _ in changes]
    fresh.extend([plan.trial, *filter(None, trials)], replications)
    variants = []
    for (settings, step), trial in zip(changes, trials, strict=True):
        if trial is None:
            variants.append(Variant(settings, step, None, None))
            continue
        tested = measure_at(fresh, trial, replications)
        if settle and tested.assessment.verdict == "unclear":
            tested = measure_at(fresh, trial, max(replications, plan.assessment.replications))
        if step < 0:
            tested = screened(fresh, tested)
        extra = amount_change(plan.scenario, tested.sample, plan.trial.first(len(tested.sample)), spending)
        variants.append(Variant(settings, step, tested, extra))
    return variants


def searched_values(spaces: Sequence[Space]) -> dict[str, list[Any]]:
    """For each key, under any rule."""
    found: dict[str, list[Any]] = {key: [] for key in spaces[0].values}
    for space in spaces:
        for key, values in space.values.items():
            if len(values) > len(found[key]):
                found[key] = list(values)
            elif values[0] not in found[key]:
                found[key].append(values[0])
    return found


def _runs_alike(one: Tested, other: Tested) -> bool:
    pairs = zip(one.sample.runs, other.sample.runs, strict=False)
    return all(np.array_equal([*a.values.values()], [*b.values.values()], equal_nan=True) for a, b in pairs)


def _first_stop(tested: Tested) -> tuple[str, Requirement]:
    return min(tested.assessment.unmet.items(), key=lambda item: (item[1].verdict != "missed", bool(item[1].guard)))


def _saves(variant: Variant) -> bool:
    return bool(variant.extra and variant.extra.mean < 0 and variant.extra.excludes_zero)


def _neighbours(plan: Tested, spaces: Sequence[Space]) -> Iterator[tuple[str, Any, int]]:
    teams = staffed_teams(plan.scenario)
    many = [key for key, team in teams.items() if len(team.group.shifts or ()) >= MANY_SHIFTS]
    largest = sorted(many, key=lambda key: -teams[key].headcount * post_hours(teams[key]))[:_LARGEST_SHIFTS]
    for key, team in teams.items():
        steps = (-1, 1) if key not in many else (-1,) * (key in largest)
        yield from ((key, team.headcount + step, step) for step in steps if team.headcount + step >= 0)
    for key, values in searched_values(spaces).items():
        if key not in teams and not is_shifts_key(plan.scenario, key):
            at = values.index(plan.settings[key])
            yield from ((key, values[at + step], step) for step in (-1, 1) if 0 <= at + step < len(values))


def _busier(scenario: Scenario) -> Settings:
    """Give the settings for more demand. The checks of a map's sites are a choice, so they stay as they are."""
    tasks = scenario.tasks
    sources: dict[str, Demand] = {"tasks": tasks}
    sources |= {f"tasks.classes.{name}": keys for name, keys in (tasks.classes or {}).items()}
    return dict(_more_demand(key, one) for key, one in sources.items() if one.has_demand and not one.checks_sites)


def _more_correlated(scenario: Scenario) -> Settings:
    now = scenario.tasks.correlation
    return {"tasks.correlation": round(min(now + MORE_CORRELATION, (1 + now) / 2), 6)} if scenario.has_accuracy else {}


def _more_demand(section: str, demand: Demand) -> tuple[str, float]:
    arrivals, factor = demand.arrivals, 1 + MORE_DEMAND
    if arrivals is None:
        count = demand.count or 0
        return f"{section}.count", max(round(count * factor), count + 1)
    if arrivals.per_day:
        return f"{section}.arrivals.per_day", round(arrivals.per_day * factor, 9)
    return f"{section}.arrivals.per_hour", round(arrivals.hourly * factor, 9)
