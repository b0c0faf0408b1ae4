"""Who works, how well and when, in words."""

from collections.abc import Iterator

from crowdsim.report.common.description import contract_rules, days_text
from crowdsim.report.common.names import Nouns
from crowdsim.report.common.said_back.answers import about_confusion
from crowdsim.report.common.said_back.places import about_travel
from crowdsim.report.common.said_back.values import arrivals_text, spread, time_taken
from crowdsim.report.common.wording import (
    Unit,
    capital,
    counted,
    duration,
    listed,
    number,
    share,
    stated,
    stated_duration,
    stated_share,
)
from crowdsim.scenario.keys.people import Rates
from crowdsim.scenario.model import Group, Scenario, Shift
from crowdsim.scenario.values.units import HOUR, format_clock


def about_group(scenario: Scenario, name: str, nouns: Nouns, pay: Unit) -> Iterator[str]:
    """Say what holds for one group."""
    group = scenario.predictors[name]
    yield from _presence(group)
    if scenario.map:
        yield from about_travel(scenario.map, group)
    yield from _rates(group, nouns)
    yield from _beliefs(group, nouns, bool(scenario.dispatch.learn))
    yield from _service(scenario, name, nouns)
    yield from _skills(group, nouns)
    if group.other_work.mean:
        yield f"Other duties after each {nouns.label} take {time_taken(group.other_work)}."
    if group.capacity:
        visit = "a shift" if group.shifts else "a visit" if group.arrivals else "in the whole run"
        yield f"The most {nouns.labels} that one person gives {visit}: {spread(group.capacity, number, stated)}."
    if group.from_label > 1 or group.to_label:
        yield f"They give only {_positions(group.from_label, group.to_label, nouns)} of {nouns.a_task}."
    yield from _pay(group, nouns, pay)
    yield from _employment(group)


def _service(scenario: Scenario, name: str, nouns: Nouns) -> Iterator[str]:
    """Give the group's own time, unless a class, a skill or a step always overrides it."""
    group = scenario.predictors[name]
    applies = [stage.service(group) is group.service for stage in scenario.stages if name in stage.groups]
    if any(applies):
        where = "" if all(applies) else ", where no other time is given"
        yield f"{capital(nouns.a_label)} takes {time_taken(group.service) if group.service.mean else 'no time'}{where}."


def _skills(group: Group, nouns: Nouns) -> Iterator[str]:
    if group.takes:
        yield f"They take only {listed(group.takes)}."
    for name, skill in (group.takes or {}).items():
        if skill.after:
            yield f"They take {nouns.a_task} of {name} only once it has waited {stated_duration(skill.after)}."
        if skill.service:
            yield f"On {name}, {nouns.a_label} takes them {time_taken(skill.service)}."
        yield from _rates(skill, nouns, f", on {name}")
        if skill.assumed_accuracy is not None:
            yield f"On {name}, the dispatcher treats them all as {stated_share(skill.assumed_accuracy)} accurate."


def _positions(first: int, last: int | None, nouns: Nouns) -> str:
    """'opinion 3', 'opinions 1 and 2', 'opinions 3 and later'."""
    if last == first:
        return f"{nouns.label} {first}"
    return f"{nouns.labels} {first} {'and' if last in (None, first + 1) else 'to'} {last or 'later'}"


def _presence(group: Group) -> Iterator[str]:
    if group.arrivals:
        who = f"People from a pool of {group.pool:,}" if group.pool else "New people"
        yield f"{who} drop in at random, {arrivals_text(group.arrivals)}."
        if group.patience.mean:
            yield f"With nothing to do, they wait {spread(group.patience, duration, stated_duration)} and leave."
        else:
            yield "With nothing to do, they leave at once."
    elif group.shifts or group.shift_choices:
        yield from (f"Shift {name}: {_shift(shift)}." for name, shift in (group.shifts or {}).items())
        if group.awaits_shifts:
            yield "They have no shifts yet."
        if group.absence:
            yield f"Each misses {stated_share(group.absence)} of shifts."
        if group.lateness.mean:
            yield f"They come late by {spread(group.lateness, duration, stated_duration)}."
    else:
        yield f"{counted(group.staff or 0, 'person', 'people')}, present day and night."


def _shift(shift: Shift) -> str:
    hours = f"{format_clock(shift.start)} to {format_clock(shift.end)} ({stated_duration(shift.length)})"
    text = f"{counted(shift.staff, 'person', 'people')}, {hours}, {days_text(shift.days)}"
    if shift.breaks:
        text += f", with {'a break' if len(shift.breaks) == 1 else 'breaks'} " + listed(
            f"from {format_clock(a)} to {format_clock(b)}" for a, b in shift.breaks
        )
        text += " for all at once" if shift.staff > 1 else ""
    return text


def _rates(rates: Rates, nouns: Nouns, where: str = "") -> Iterator[str]:
    for rate, chance in (
        (rates.accuracy, f"Chance of a right {nouns.label}"),
        (rates.sensitivity, f"Chance of finding a positive {nouns.task}"),
        (rates.specificity, f"Chance of clearing a negative {nouns.task}"),
    ):
        if rate:
            yield f"{chance}{where}: {spread(rate, share, stated_share)}."
    yield from about_confusion(rates.confusion or {}, where)


def _beliefs(group: Group, nouns: Nouns, learns: bool) -> Iterator[str]:
    if group.shared_errors is not None:
        yield f"Only {stated_share(group.shared_errors)} of the correlation of errors applies to them."
    dispatcher, gold = "At first, the dispatcher" if learns or group.test_share else "The dispatcher", group.gold
    if gold and gold.trials:
        yield f"{dispatcher} knows only their score on a test of {counted(gold.trials, nouns.task)}."
        if gold.pass_mark:
            yield f"Those who score below {stated_share(gold.pass_mark)} never work."
    elif gold:
        yield f"{dispatcher} treats them all as {share(gold.prior[0] / sum(gold.prior))} accurate."
    elif group.assumed_accuracy is not None:
        yield f"{dispatcher} treats them all as {stated_share(group.assumed_accuracy)} accurate."
    if gold and gold.hidden:
        yield f"Hidden tests make up {stated_share(gold.hidden)} of their work, and it learns from those."
        if gold.pass_mark:
            mark = stated_share(gold.pass_mark)
            yield f"Anyone whom the tests show to be clearly below {mark} stops, is paid no more, and is not replaced."


def _pay(group: Group, nouns: Nouns, pay: Unit) -> Iterator[str]:
    rates = [f"{pay(group.cost.per_hour)} an hour"] if group.cost.per_hour else []
    own = {name: shift.per_hour for name, shift in (group.shifts or {}).items() if shift.per_hour is not None}
    rates += [f"{pay(rate)} an hour on shift {name}" for name, rate in own.items()]
    if group.cost.per_label:
        rates.append(f"{pay(group.cost.per_label)} for each {nouns.label}" + (" or test" if group.gold else ""))
    skills = (group.takes or {}).items()
    rates += [f"{pay(own.per_label)} for each on {name}" for name, own in skills if own.per_label is not None]
    yield f"Pay: {listed(rates)}." if rates else "No pay is set."
    for extra in group.cost.extra or ():
        hours = (
            "All day" if extra.start is None else f"From {format_clock(extra.start)} to {format_clock(extra.end or 0)}"
        )
        yield f"{hours}, {days_text(extra.days)}, the group's hourly rate is multiplied by {stated(extra.times)}."
    if len(group.cost.extra or ()) > 1:
        yield "Where several of these apply, the highest does."


def _employment(group: Group) -> Iterator[str]:
    if choices := group.shift_choices:
        starts = f"every {stated_duration(choices.start_every or HOUR)} from midnight"
        if choices.starts:
            starts = "at " + listed(map(format_clock, choices.starts), "or")
        most = f", with at most {counted(choices.most, 'different shift')} a day" if choices.most else ""
        lengths = listed(map(stated_duration, choices.lengths), "or")
        yield f"A plan may choose shifts of {lengths} that start {starts}{most}."
    if group.at_least:
        hours = "every hour that they cover today" if group.shifts else "every hour"
        yield f"A plan keeps at least {counted(group.at_least, 'post')} at {hours}."
    if group.contract:
        yield f"Their roster keeps to {listed(contract_rules(group.contract).values())}."
        if group.contract.leave:
            yield f"Leave takes {stated_share(group.contract.leave)} of their paid time, and others cover it."
