"""What a group's roster comes to, in sentences."""

import math
from collections.abc import Iterator

from crowdsim.report.common.description import contract_rules
from crowdsim.report.common.wording import counted, listed, money_in, share, stated, stated_share
from crowdsim.scenario.keys.employment import Contract
from crowdsim.studies.rostering.study import Roster, Rosters

NOT_THE_LAW = (
    "These are the rules of the scenario file, not a country's law or a collective agreement. "
    "Check the roster against yours before anyone works it."
)
_PART_TIME = 0.9  # of the contracted hours; a roster that uses no more is worth a word
_WHY_IMPOSSIBLE = {
    "days_running": "nobody may work at all",
    "nights_running": "it has night shifts, and nobody may work one",
    "weekends": "it has shifts that start at the weekend, and nobody may work one",
}


def hours(value: float) -> str:
    """'616 hours', '52.8 hours'."""
    return counted(round(value, 1), "hour")


def people(count: int) -> str:
    return counted(count, "person", "people")


def head_count(rosters: Rosters) -> int:
    return sum(roster.establishment.head_count for roster in rosters.found.values())


def payroll(rosters: Rosters) -> float:
    return sum(roster.establishment.payroll for roster in rosters.found.values())


def on_payroll(rosters: Rosters, today: Rosters | None) -> str:
    """Give the sum to budget for, which may be far above the pay for the hours worked."""
    paid = [name for name, roster in rosters.found.items() if roster.establishment.payroll]
    if not paid:
        return ""
    money = money_in(rosters.scenario.currency)
    before = f" ({money(payroll(today))} today)" if today else ""
    return f"With leave and unused hours, the payroll of {listed(paid)} is {money(payroll(rosters))} a year{before}."


def whom_to_employ(rosters: Rosters) -> str:
    """'19 people in the group physicians', or '31 people (physicians: 19, nurses: 12), before any cover for leave'."""
    counts = {name: roster.establishment.head_count for name, roster in rosters.found.items()}
    whom = f"{people(head_count(rosters))} in the group {next(iter(counts))}"
    if len(counts) > 1:
        whom = f"{people(head_count(rosters))} ({', '.join(f'{name}: {count:,}' for name, count in counts.items())})"
    uncovered = _without_leave(rosters)
    if not uncovered:
        return whom
    leave = "leave" if len(uncovered) == len(counts) else f"the leave of {listed(uncovered)}"
    return f"{whom}, before any cover for {leave}"


def _without_leave(rosters: Rosters) -> list[str]:
    return [name for name, roster in rosters.found.items() if not roster.contract.leave]


def no_roster(rosters: Rosters) -> str:
    """Name the rules that no roster can meet."""
    causes = (
        f"No roster of {name} can keep its contract's rule “{rule}”: {_WHY_IMPOSSIBLE[rule]}."
        for name, rules in rosters.impossible.items()
        for rule in rules
    )
    return " ".join(causes)


def on_head_count(rosters: Rosters, name: str) -> str:
    """Say how the lines come about, and how they become people."""
    roster = rosters.found[name]
    return " ".join([*_lines(roster, name), *_leave(roster), *_unused(roster), *_many_weekends(roster)])


def _lines(roster: Roster, name: str) -> Iterator[str]:
    lines, needed = len(roster.lines), roster.lines_for_hours
    yield f"A rolling roster of {counted(lines, 'line')} fills every post of {name}."
    if not roster.is_proven:
        yield (
            "The solver stopped before it could prove this the smallest; "
            f"no roster has fewer than {counted(roster.fewest_possible, 'line')}."
        )
    work = f"{hours(roster.establishment.rostered_hours)} a week, at {stated(roster.contract.hours)} a person,"
    if roster.fewest_possible == needed:
        yield f"Its {work} need that many."
        return
    yield f"Its {work} would need only {needed:,}."
    if not roster.forced_by:
        yield "The fullest day calls for more, since nobody starts two shifts on one day."
        return
    rules = [_rule(roster.contract, rule) for rule in roster.forced_by]
    yield f"More are needed to keep the rule{'s' if len(rules) > 1 else ''} {listed(rules)}."
    for rule, without in roster.forced_by.items():
        subject = "it" if len(rules) == 1 else f"“{rule}”"
        if without < roster.fewest_possible:
            yield f"Without {subject}, {without:,} would do."
        else:
            yield f"Without {subject}, the other rules would still ask for as many."


def _rule(contract: Contract, rule: str) -> str:
    return f"“{rule}” ({contract_rules(contract)[rule]})"


def _leave(roster: Roster) -> Iterator[str]:
    if leave := roster.contract.leave:
        cover = roster.establishment.head_count - len(roster.lines)
        yield f"Covering {stated_share(leave)} leave takes {counted(cover, 'more person', 'more people')}."


def _unused(roster: Roster) -> Iterator[str]:
    paid_for = roster.establishment
    if not paid_for.unused_hours:
        yield "No contracted hours go unused."
        return
    part = share(paid_for.unused_hours / paid_for.contracted_hours)
    yield f"Of the contracted hours, {stated(round(paid_for.unused_hours, 1))} a week ({part}) go unused."
    enough = math.ceil(2 * paid_for.rostered_hours / len(roster.lines)) / 2
    if enough <= _PART_TIME * roster.contract.hours:
        yield f"Unless there is other work for them, contracts of {hours(enough)} would fill the same roster."


def _many_weekends(roster: Roster) -> Iterator[str]:
    """Few would sign for over half of all weekends, and a contract allows them all unless it says otherwise."""
    worked, lines = roster.pattern.weekends, len(roster.lines)
    if roster.contract.weekends == 1 and 2 * worked > lines:
        how_many = "every weekend" if worked == lines else f"{worked:,} weekends in {lines:,}"
        yield f"Each person works {how_many}. To limit that, set `weekends` in the contract, which takes more people."


def on_cover(rosters: Rosters, name: str) -> list[str]:
    """Say where the group is left with too few people on duty."""
    roster, absence = rosters.found[name], rosters.scenario.predictors[name].absence
    too_few = f"fewer than {people(roster.at_least)}" if roster.at_least > 1 else "nobody"
    sentences = []
    if roster.short_as_written:
        sentences.append(
            f"Even if everybody comes, {share(roster.short_as_written)} of the shifts of {name} have {too_few} on duty "
            "at some time, which breaks `at_least`. Add posts, or let crowdsim plan do so."
        )
    if roster.left_in_breaks is not None:
        left = f"only {people(roster.left_in_breaks)}" if roster.left_in_breaks else "nobody"
        sentences.append(
            f"Everyone on a shift takes its break together, which leaves {left} of {name} at work, though `at_least` "
            f"is {roster.at_least:,}. To stagger the breaks, split the shift in two."
        )
    if absence:
        part = f"about {share(roster.short_with_absence)}" if roster.short_with_absence >= 1e-4 else "under 0.01%"
        sentences.append(
            f"Absence ({stated_share(absence)}) is unplanned, and nobody covers it: "
            f"it leaves {part} of the shifts of {name} with {too_few} on duty at some time."
        )
    return sentences


def on_left_out(rosters: Rosters) -> Iterator[str]:
    """Say whom the head count does not include."""
    if uncovered := _without_leave(rosters):
        yield f"To count those who cover holidays and training, set `leave` in the contract of {listed(uncovered)}."
    if missing := left_out(rosters):
        yield f"The head count and the payroll do not include {listed(missing)}, who have no roster."


def left_out(rosters: Rosters) -> list[str]:
    """The groups that work, and have no roster."""
    working = dict.fromkeys(team.group_name for team in rosters.scenario.teams if team.can_come)
    return [name for name in working if name not in rosters.found and name not in rosters.impossible]


def how_to_read(roster: Roster) -> str:
    lines = len(roster.lines)
    if lines == 1:
        return "One person works this line every week. A shift is shown on the day on which it starts."
    return (
        f"Each of {people(lines)} begins on a line of their own and moves down one line each week, from the last to "
        "the first. So all work the same pattern in the end. A shift is shown on the day on which it starts."
    )


def rules_kept(rosters: Rosters, name: str) -> str:
    rules = listed(contract_rules(rosters.found[name].contract).values())
    source = "" if rosters.scenario.predictors[name].contract else " The group has no contract, so these are defaults."
    return f"The roster keeps to {rules}.{source}"


def to_work(roster: Roster) -> str:
    """Say what the roster is like for the person who works it."""
    pattern, lines = roster.pattern, len(roster.lines)
    weekends = _count(pattern.weekends, "weekend")
    if pattern.weekends == lines:
        weekends = "every weekend"
    elif pattern.weekends_running > 1:
        weekends += f" (at most {pattern.weekends_running:,} running)"
    elif pattern.weekends > 1:
        weekends += " (never two running)"
    lone = "All days off come two or more together."
    if pattern.lone_days_off:
        lone = f"They have {counted(pattern.breaks, 'spell')} off, {pattern.lone_days_off:,} of a single day."
    return (
        f"In {counted(lines, 'week')} a person works {_count(pattern.nights, 'night')} and {weekends}, with "
        f"{_count(pattern.changes_of_shift, 'change')} of shift from one day to the next. {lone} "
        f"The heaviest seven days hold {hours(pattern.heaviest_seven_days)}."
    )


def _count(count: int, thing: str) -> str:
    return counted(count, thing) if count else f"no {thing}s"
