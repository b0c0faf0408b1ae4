"""A whole scenario in words, and what it takes for granted."""

from collections.abc import Iterator, Sequence
from itertools import chain

from crowdsim.analysis.targets import targets_of
from crowdsim.report.common.description import (
    guess_unit,
    hours_text,
    target_limit,
    target_name,
    under,
)
from crowdsim.report.common.names import Nouns, policy_meaning, policy_title, week_time
from crowdsim.report.common.said_back.people import about_group
from crowdsim.report.common.said_back.places import about_map, about_trouble
from crowdsim.report.common.said_back.rules import about_rule, about_rules, has_own_rule
from crowdsim.report.common.said_back.steps import about_machine
from crowdsim.report.common.said_back.tasks import about_class, about_tasks
from crowdsim.report.common.said_back.values import spread
from crowdsim.report.common.wording import (
    Unit,
    capital,
    counted,
    listed,
    money_in,
    speed,
    stated,
    stated_duration,
    stated_share,
)
from crowdsim.scenario.model import Prices, Scenario

FLATTERING = "Assumptions that make the results look better than real life"


def describe(scenario: Scenario, policies: Sequence[str] = ()) -> list[tuple[str, list[str]]]:
    """Topics, each with its sentences. The policies are the scenario's, unless others are given."""
    nouns, policies = scenario.nouns, policies or scenario.policies
    pay = money_in(scenario.currency, stated)
    topics = [("The map", about_map(scenario, scenario.map))] if scenario.map else []
    topics += [("Trouble", about_trouble(scenario.map, scenario.trouble))] if scenario.map and scenario.trouble else []
    topics += [(capital(nouns.tasks), about_tasks(scenario, nouns))]
    for one in scenario.task_classes if scenario.tasks.classes else ():
        own_rule = about_rule(scenario, one.dispatch, policies, nouns) if has_own_rule(scenario, one) else ()
        topics.append((f"Class: {one.name}", chain(about_class(scenario, one, nouns), own_rule)))
    topics += [(f"Group: {name}", about_group(scenario, name, nouns, pay)) for name in scenario.predictors]
    topics += [("The machine", about_machine(scenario, scenario.machine, nouns, pay))] if scenario.machine else []
    named = [policy for policy in policies if under(scenario, policy)]
    topics += [(policy_title(policy), iter([policy_meaning(policy, nouns)])) for policy in named]
    topics += [("Rules", about_rules(scenario, policies, nouns))]
    topics += [("Targets", _targets(scenario))]
    topics += [("Prices", _prices(scenario, scenario.prices, nouns, pay))] if scenario.prices else []
    topics += [("Guesses", _guesses(scenario))] if scenario.unsure else []
    topics += [("Runs", _runs(scenario))]
    return [(topic, list(sentences)) for topic, sentences in topics]


def flattering_defaults(scenario: Scenario) -> list[str]:
    """What the scenario takes for granted that makes its results better than real life."""
    nouns, groups = scenario.nouns, scenario.predictors
    timeless = {name for stage in scenario.stages for name in stage.groups if not stage.service(groups[name]).mean}
    reliable = [name for name, group in groups.items() if group.shifts and not group.absence]
    found = list(_on_errors(scenario, nouns)) if scenario.has_accuracy else []
    if instant := [name for name in groups if name in timeless]:
        found.append(f"{capital(nouns.a_label)} takes no time ({listed(instant)}). Set service.")
    if scenario.map and not scenario.map.streets and len(scenario.map.sites) > 1:
        found.append("People go in straight lines, which are shorter than real streets. Set map.streets.")
    if reliable:
        found.append(f"Nobody ever misses a shift ({listed(reliable)}). Set absence.")
    found += on_unpaid(scenario)
    if any(one.arrivals for one in scenario.tasks.demands) and not scenario.warmup and not scenario.opening_backlog:
        found.append(f"The first {nouns.tasks} meet an empty queue, and are measured with the rest. Set warmup.")
    return found


def on_unpaid(scenario: Scenario) -> Iterator[str]:
    """Name those who have no pay, if others have."""
    unpaid = [
        team.group_name if team.shift_name is None else f"{team.group_name} on {team.shift_name}"
        for team in scenario.teams
        if team.can_come and not team.is_paid
    ]
    if unpaid and any(team.is_paid for team in scenario.teams):
        yield f"Some people work for nothing, so the cost leaves them out ({listed(unpaid)}). Set cost."


def _on_errors(scenario: Scenario, nouns: Nouns) -> Iterator[str]:
    groups = scenario.predictors.items()
    if not scenario.tasks.correlation:
        yield (
            f"Errors are independent. In real work some {nouns.tasks} are hard for everyone, so more {nouns.labels} "
            "help less than they do here. Set tasks.correlation, or measure it with crowdsim fit."
        )
    elif scenario.machine and scenario.machine.correlation == 0:
        yield "The machine errs independently of the people, which real ones do not. Remove machine.correlation."
    if len(scenario.answers) > 2 and not scenario.tasks.lure:
        yield (
            "People who err seldom give the same wrong answer. In real work they often do, so agreement means less "
            "than it does here. Set tasks.lure, or measure it with crowdsim fit."
        )
    if known := [name for name, group in groups if group.gold is None and group.assumed_accuracy is None]:
        yield (
            f"The dispatcher knows exactly how accurate each person is ({listed(known)}). "
            "A real one has a test score at best. Set gold or assumed_accuracy."
        )


def _targets(scenario: Scenario) -> Iterator[str]:
    targets = targets_of(scenario)
    yield from (f"{target_name(scenario, target)}: {target_limit(scenario, target)}." for target in targets)
    for hours in dict.fromkeys(target.counting for target in targets if target.counting):
        whose = listed(dict.fromkeys(one.step or one.task_class or "all" for one in targets if one.counting == hours))
        yield f"Working hours{'' if whose == 'all' else f' for {whose}'} are {hours_text(hours)}."
    if not targets:
        yield "None are set."


def _prices(scenario: Scenario, prices: Prices, nouns: Nouns, pay: Unit) -> Iterator[str]:
    if scenario.answers:
        yield f"A late {nouns.task} costs {pay(prices.late)}. Wrong decisions have no price."
        return
    yield (
        f"A miss costs {pay(prices.missed)}, a false alarm {pay(prices.false_alarms)}, "
        f"and a late {nouns.task} {pay(prices.late)}."
    )


def _guesses(scenario: Scenario) -> Iterator[str]:
    exact: dict[str, Unit] = {"share": stated_share, "duration": stated_duration, "speed": speed, "number": stated}
    for key, guess in (scenario.unsure or {}).items():
        text = spread(guess.law, guess_unit(guess), exact[guess.kind]).replace("from person to person", "by chance")
        yield f"{key} may be {text}."
    yield f"The targets should hold in {stated_share(scenario.targets.share_of_futures)} of such futures."


def _runs(scenario: Scenario) -> Iterator[str]:
    runs = counted(scenario.replications, "run")
    if scenario.is_batch:
        stop = f", stopping after {stated_duration(scenario.duration)} at the latest" if scenario.duration else ""
        yield f"{runs} of the batch{stop}, with seed {scenario.seed}."
    else:
        span = stated_duration(scenario.duration or 0)
        yield f"{runs} of {span} from {week_time(scenario.starts)}, with seed {scenario.seed}."
    if scenario.warmup:
        yield f"A warm-up of {stated_duration(scenario.warmup)} at the start is not measured."
