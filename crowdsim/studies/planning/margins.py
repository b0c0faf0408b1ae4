"""How near the edge a plan is: one person more or fewer, the next rule, and harder times."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from crowdsim.analysis.amounts import amount_change
from crowdsim.analysis.estimates import Estimate
from crowdsim.dispatch.own_policy import policy_name
from crowdsim.scenario.model import Scenario
from crowdsim.studies.planning.confirmation import Tested, measure_at, screened
from crowdsim.studies.planning.guards import MISSES
from crowdsim.studies.planning.ranges import Space
from crowdsim.studies.planning.requirements import Requirement, single_runs_meeting
from crowdsim.studies.planning.rota import is_shifts_key, post_hours, shifts_key, staffed_teams
from crowdsim.studies.planning.trade_off import TradeOff, trade_off
from crowdsim.studies.planning.trials import Evaluator

MORE_DEMAND, MORE_CORRELATION = 0.1, 0.15
_FEWEST, _MOST = 40, 160  # replications of each neighbour
_CHOSEN_SHIFTS = 8  # of those that the plan chose itself, so many are tried with a post fewer


@dataclass(frozen=True)
class Variant:
    """The plan with one key changed."""

    key: str
    value: Any
    step: int  # -1 for less than the plan has, 1 for more
    tested: Tested | None  # None if that leaves no service
    extra: Estimate | None  # spending beyond the plan's, paired


@dataclass(frozen=True)
class Margins:
    today: Tested | None  # the scenario as it stands, under the plan's policy; None if a group has no shifts yet
    change: Estimate | None  # in spending since today, paired
    change_in_total: Estimate | None  # likewise in pay and harm, where harm has prices
    neighbours: list[Variant]
    more_demand: Variant
    more_correlation: Variant
    single_runs: Estimate  # the share that meet every target
    trade_off: TradeOff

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
    replications = min(max(plan.assessment.replications, _FEWEST), _MOST)
    scenario = plan.scenario
    correlation = round(min(scenario.tasks.correlation + MORE_CORRELATION, (1 + scenario.tasks.correlation) / 2), 6)
    harder_times = [(*_more_demand(scenario), 1), ("tasks.correlation", correlation, 1)]
    changes = [*_neighbours(plan, spaces), *harder_times]
    trials = [fresh.trial(plan.settings | {key: value}) for key, value, _ in changes]
    fresh.extend([plan.trial, *filter(None, trials)], replications)
    # Harder times would raise today's misses too, so the guard that compares with them says nothing there.
    in_harder_times = fresh.judging_by(replace(fresh.criteria, waived=fresh.criteria.waived | {MISSES}))
    variants = []
    for (key, value, step), trial in zip(changes, trials, strict=True):
        if trial is None:
            variants.append(Variant(key, value, step, None, None))
            continue
        is_harder = (key, value, step) in harder_times
        judge = in_harder_times if is_harder else fresh
        tested = measure_at(judge, trial, replications)
        # On fewer runs than proved it, the plan itself would be unclear, whatever harder times do to it.
        if tested.assessment.verdict == "unclear" and is_harder:
            tested = measure_at(judge, trial, max(replications, plan.assessment.replications))
        if step < 0:
            tested = screened(fresh, tested)
        extra = amount_change(scenario, tested.sample, plan.trial.first(len(tested.sample)), spending)
        variants.append(Variant(key, value, step, tested, extra))
    today = change = in_total = None
    if has_today:
        today = screened(fresh, measure_at(fresh, fresh.today, plan.assessment.replications))
        change, in_total = (amount_change(scenario, plan.sample, today.sample, one) for one in (spending, "total_cost"))
    *neighbours, busier, harder = variants
    single_runs = single_runs_meeting(scenario, plan.sample)
    given_up = trade_off(plan, today, policy_name(fresh.policy))
    return Margins(today, change, in_total, neighbours, busier, harder, single_runs, given_up)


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


def _first_stop(tested: Tested) -> tuple[str, Requirement]:
    return min(tested.assessment.unmet.items(), key=lambda item: (item[1].verdict != "missed", bool(item[1].guard)))


def _saves(variant: Variant) -> bool:
    return bool(variant.extra and variant.extra.mean < 0 and variant.extra.excludes_zero)


def _neighbours(plan: Tested, spaces: Sequence[Space]) -> Iterator[tuple[str, Any, int]]:
    teams = staffed_teams(plan.scenario)
    chosen = [key for key, team in teams.items() if shifts_key(team.group_name) in plan.settings]
    largest = sorted(chosen, key=lambda key: -teams[key].headcount * post_hours(teams[key]))[:_CHOSEN_SHIFTS]
    for key, team in teams.items():
        steps = (-1, 1) if key not in chosen else (-1,) * (key in largest)
        yield from ((key, team.headcount + step, step) for step in steps if team.headcount + step >= 0)
    for key, values in searched_values(spaces).items():
        if key not in teams and not is_shifts_key(plan.scenario, key):
            at = values.index(plan.settings[key])
            yield from ((key, values[at + step], step) for step in (-1, 1) if 0 <= at + step < len(values))


def _more_demand(scenario: Scenario) -> tuple[str, float]:
    arrivals, factor = scenario.tasks.arrivals, 1 + MORE_DEMAND
    if arrivals is None:
        count = scenario.tasks.count or 0
        return "tasks.count", max(round(count * factor), count + 1)
    if arrivals.per_day:
        return "tasks.arrivals.per_day", round(arrivals.per_day * factor, 9)
    return "tasks.arrivals.per_hour", round(arrivals.hourly * factor, 9)
