"""Targets and guards in words: what each asks, which stop a cheaper plan, and how to loosen them."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice

from crowdsim.report.common.description import block_tasks, done_on_time, target_limit, target_name
from crowdsim.report.common.names import measure_name, measure_unit
from crowdsim.report.common.runs.futures import percent
from crowdsim.report.common.wording import Unit, listed, mean, quoted, share, stated_share
from crowdsim.scenario.model import Scenario
from crowdsim.studies.planning.judging.blocks import stages_without_a_shift
from crowdsim.studies.planning.judging.guards import KEEPING_UP
from crowdsim.studies.planning.judging.requirements import Requirement
from crowdsim.studies.planning.judging.safety import HOLDS

GUARD_NAMES = {
    "keeps_up": "It keeps up",
    "hours": "No hours are abandoned",
    "misses": "Misses do not pay for it",
    "work": "Work is not dropped",
    "sites": "No sites are neglected",
    "at_least": "at_least",
}
_TO_LOOSEN = {
    "keeps_up": "ease that target",
    "hours": "lower the share of that target",
    "misses": "give `missed` a target of its own",
}
_SITES = {"found": "at the sites with no `every` of their own", "rounds_skipped": "at the worst site"}
_MOST_BLOCKS = 3  # named in one sentence


def requirement_name(scenario: Scenario, requirement: Requirement) -> str:
    """'the target “Wrong decisions” (at most 5%)', 'the guard “Work is not dropped” (never seen: at most 1%)'."""
    target = requirement.target
    if requirement.guard == "at_least":
        return "its rule on the fewest posts (`at_least`)"
    if target is None:
        return "the need to keep up with the work"
    if target.measure == HOLDS:
        return f"the need to hold in {stated_share(target.limit)} of the futures that your guesses allow"
    if requirement.guard in (None, "keeps_up"):
        when = " over a year" if requirement.guard else ""
        return f"the target {quoted(target_name(scenario, target))} ({target_limit(scenario, target)}){when}"
    return f"the guard “{GUARD_NAMES[requirement.guard or '']}” ({_demand(scenario, requirement)})"


def requirement_names(scenario: Scenario, requirements: Mapping[str, Requirement]) -> str:
    """List them, naming only the first part of each guard that has many."""
    return listed(dict.fromkeys(requirement_name(scenario, one) for one in _one_of_each(requirements).values()))


def binding(scenario: Scenario, stops: Mapping[str, Requirement]) -> Iterator[str]:
    """Say what keeps the plan from being cheaper, and for a guard, what would happen without it."""
    stops = _one_of_each(stops)
    plain = [requirement_name(scenario, one) for name, one in stops.items() if not _can_be_loosened(name, one)]
    if plain:
        first, *others = plain
        yield f"A cheaper plan would fail {first}."
        if others:
            yield f"Other ways to save would fail {listed(others, 'or')}."
    for name, one in stops.items():
        if _can_be_loosened(name, one):
            yield ruled_out(scenario, one, "a cheaper plan")


def ruled_out(scenario: Scenario, requirement: Requirement, what: str) -> str:
    """Say what rules out `what`, which meets the targets at the stated values."""
    if requirement.guard is None:
        return f"Under {what}, the targets hold in only about {mean(requirement.estimate, percent)} of your futures."
    if requirement.guard == "at_least":
        return f"Under {what}, some hours would have fewer posts than `at_least` allows."
    can_leave = requirement.guard == "work" and any(one.patience for one in scenario.task_classes)
    way = "give `abandoned` a target" if can_leave else _TO_LOOSEN.get(requirement.guard)
    remedy = ", or ".join(filter(None, (way, "pass --no-guards")))
    name = GUARD_NAMES[requirement.guard]
    return f"The guard “{name}” rules out {what}, because {breach(scenario, requirement)}. To allow that, {remedy}."


def dropped_guards(scenario: Scenario, dropped: Mapping[str, Requirement], what: str) -> Iterator[str]:
    """Say which guards `what` (a plan, or a point) could not keep."""
    if misses := next((one for one in dropped.values() if one.guard == "misses"), None):
        yield (
            f"No {what} keeps the guard “{GUARD_NAMES['misses']}”, so it was dropped: at best, "
            f"{breach(scenario, misses)}."
        )
    blocks = list({one.block: one for one in dropped.values() if one.block}.values())
    if blocks:
        parts = list(dict.fromkeys(one.block.part.name for one in blocks if one.block))
        if len(parts) > _MOST_BLOCKS:
            parts[_MOST_BLOCKS - 1 :] = [f"{len(parts) - _MOST_BLOCKS + 1} other blocks of hours"]
        yield (
            f"No {what} keeps the guard “{GUARD_NAMES['hours']}” for {listed(parts)}, so it was dropped there: "
            f"at best, {breach(scenario, blocks[0])}."
        )
        yield from missing_shift(scenario, blocks)


def missing_shift(scenario: Scenario, requirements: Iterable[Requirement]) -> Iterator[str]:
    """Name the first shift that these blocks of hours need, and that the scenario lacks."""
    blocks = (one.block for one in requirements if one.block)
    lacking = ((block, stage) for block in blocks for stage in stages_without_a_shift(scenario, block))
    for block, stage in islice(lacking, 1):
        work = f"the step {stage.step_name}" if stage.step else f"a later {scenario.nouns.label}"
        yield f"No shift of {listed(stage.groups, 'or')} covers all of {block.part.name}, so {work} has to wait."
        yield "Add a shift for those hours, or give the group `shift_choices` so that a plan can add one."


def breach(scenario: Scenario, requirement: Requirement) -> str:
    """'only 62% of the cases that arrive from 00:00 to 04:00 on weekdays are decided on time, where 80% must be'."""
    target = requirement.target
    if target is None:
        return "work piles up within a year"
    figure = mean(requirement.estimate, unit_of(scenario, requirement))
    if block := requirement.block:
        must = f"where {stated_share(target.limit)} must be"
        return f"only {figure} of the {block_tasks(scenario, block)} are {done_on_time(block)}, {must}"
    name = quoted(target_name(scenario, target))
    if requirement.guard == "keeps_up":
        return f"{name} is {figure} over a year, against a target of {target_limit(scenario, target)}"
    if requirement.guard == "sites":
        return f"{name} is {figure} {_SITES[target.measure]}, where it must be {target_limit(scenario, target)}"
    return f"{name} is {figure}, where {share(target.limit)} is allowed"


def unit_of(scenario: Scenario, requirement: Requirement) -> Unit:
    if requirement.target is None or requirement.target.measure == HOLDS:
        return percent
    return measure_unit(requirement.target.measure, scenario.currency)


def _demand(scenario: Scenario, requirement: Requirement) -> str:
    target = requirement.target
    assert target
    if requirement.guard == "sites":
        return f"{target_name(scenario, target).lower()} {_SITES[target.measure]}: {target_limit(scenario, target)}"
    if block := requirement.block:
        return f"at least {stated_share(target.limit)} of the {block_tasks(scenario, block)} {done_on_time(block)}"
    return f"{_in_a_sentence(measure_name(target.own_measure, scenario.nouns))}: at most {share(target.limit)}"


def _in_a_sentence(name: str) -> str:
    return name[0].lower() + name[1:]


def _can_be_loosened(name: str, requirement: Requirement) -> bool:
    return requirement.guard is not None and name != KEEPING_UP


def _one_of_each(requirements: Mapping[str, Requirement]) -> dict[str, Requirement]:
    """Keep every target, and the first part of each guard."""
    first: dict[str, str] = {}
    for name, one in requirements.items():
        first.setdefault(one.guard if one.guard and name != KEEPING_UP else name, name)
    return {name: requirements[name] for name in first.values()}
