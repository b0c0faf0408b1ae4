"""The phrases in which any page names a scenario's targets, shifts and periods."""

from collections.abc import Sequence

from crowdsim.analysis.cohorts import Block, Cohort
from crowdsim.analysis.measuring.timeliness import TIME_TARGETS, time_targets
from crowdsim.analysis.targets import Target
from crowdsim.report.common.names import measure_name, measure_unit, policy_title
from crowdsim.report.common.wording import (
    Unit,
    counted,
    duration,
    listed,
    money_in,
    number,
    share,
    speed,
    stated,
    stated_duration,
    stated_share,
)
from crowdsim.scenario.keys.employment import Contract
from crowdsim.scenario.keys.hours import Hours
from crowdsim.scenario.model import Scenario, Shift
from crowdsim.scenario.values.guesses import Guess
from crowdsim.scenario.values.units import HOUR, format_clock
from crowdsim.week import DAY_NAMES


def target_name(scenario: Scenario, target: Target) -> str:
    """'Wrong decisions', 'Decided on time, routine'."""
    name = measure_name(target.own_measure, scenario.nouns)
    if target.step is not None:
        return f"Through the step {target.step} on time"
    return name if target.task_class is None else f"{name}, {target.task_class}"


def target_limit(scenario: Scenario, target: Target) -> str:
    """As the user set it: 'at most 5%', 'at least 90% within 2 h'."""
    each = f", in each {target.each}" if target.each else ""
    if target.name in TIME_TARGETS and any(
        own and (own.within, own.counting) != (target.within, target.counting)
        for own in time_targets(scenario, target.measure)
    ):
        return f"at least {stated_share(target.limit)} within their own class's time{each}"
    if target.within is not None:
        return f"at least {stated_share(target.limit)} within {time_allowed(target.within, target.counting)}{each}"
    if target.measure == "cost":
        return f"at most {money_in(scenario.currency, stated)(target.limit)} {period(scenario)}"
    return "at most " + (stated_duration if measure_unit(target.measure) is duration else stated_share)(target.limit)


def cohort_tasks(scenario: Scenario, cohort: Cohort) -> str:
    """'cases', 'positive cases of class stat'. A class's name may be a noun itself, so it cannot go before the noun."""
    tasks = f"positive {scenario.nouns.tasks}" if cohort.positive else scenario.nouns.tasks
    return tasks if cohort.target.task_class is None else f"{tasks} of class {cohort.target.task_class}"


def block_tasks(scenario: Scenario, block: Block) -> str:
    """'cases that arrive from 00:00 to 04:00 on weekdays'."""
    return f"{cohort_tasks(scenario, block.cohort)} that arrive from {block.part.name}"


def done_on_time(block: Block) -> str:
    return "started on time" if block.cohort.target.measure == "started_on_time" else "decided on time"


def time_allowed(within: float, counting: Hours | None) -> str:
    """'2 h', or '16 working hours' where only some hours count."""
    return counted(round(within / HOUR, 2), "working hour") if counting else stated_duration(within)


def hours_text(hours: Hours) -> str:
    """'from 08:00 to 16:00, Monday to Friday'."""
    clock = "all day" if hours.start is None else f"from {format_clock(hours.start)} to {format_clock(hours.end or 0)}"
    return f"{clock}, {days_text(hours.days)}"


def under(scenario: Scenario, policy: str) -> str:
    """' under Fixed quota (UNI)', or nothing where there is no policy to speak of."""
    return f" under {policy_title(policy)}" if scenario.has_choice_of_policy or policy != "oldest" else ""


def period(scenario: Scenario) -> str:
    """What costs and counts are given for."""
    return "for the batch" if scenario.is_batch else "a week"


def shift_hours(shift: Shift) -> str:
    """'08:00 to 20:00, Monday to Friday'."""
    return f"{format_clock(shift.start)} to {format_clock(shift.end)}, {days_text(shift.days)}"


def days_text(days: Sequence[int]) -> str:
    days = sorted(days)
    if len(days) == 7:
        return "every day"
    if len(days) > 2 and days[-1] - days[0] == len(days) - 1:
        return f"{DAY_NAMES[days[0]]} to {DAY_NAMES[days[-1]]}"
    return "on " + listed(DAY_NAMES[day] for day in days)


def contract_rules(contract: Contract) -> dict[str, str]:
    """Each rule in words, by its key."""
    return {
        "hours": f"at most {counted(contract.hours, 'hour')} a week on average",
        "rest": f"at least {stated_duration(contract.rest)} between shifts",
        "days_running": f"at most {counted(contract.days_running, 'working day')} in a row",
        "nights_running": f"at most {counted(contract.nights_running, 'night')} in a row",
        "weekends": f"work on at most {stated_share(contract.weekends)} of weekends",
    }


def guess_unit(guess: Guess) -> Unit:
    """How to write the values that a guess takes."""
    if guess.kind == "number":
        return lambda value: number(int(value) if value.is_integer() else value)
    return {"share": share, "duration": duration, "speed": speed}[guess.kind]
