"""Plain names: each domain's nouns, the policies and the measures."""

from __future__ import annotations

from crowdsim.report.common.wording import Unit, duration, money, money_in, number, per_thousand, share
from crowdsim.scenario.nouns import NOUNS as NOUNS, Nouns as Nouns
from crowdsim.scenario.values.units import DAY, format_clock
from crowdsim.week import DAY_NAMES

SHORT_DAYS = [name[:3] for name in DAY_NAMES]


def week_time(seconds: int) -> str:
    """'Monday 20:00', from the seconds since a Monday 00:00."""
    return f"{DAY_NAMES[seconds // DAY % 7]} {format_clock(seconds % DAY)}"


_POLICIES = {
    "uni": ("Fixed quota", "Every {task} gets the same number of {labels}, in order of arrival."),
    "us": ("Most uncertain first", "The next {label} goes to the {task} whose answer is most in doubt."),
    "ig": ("Most informative first", "Each {predictor} gets the {task} on which their {label} would tell the most."),
    "oldest": ("Oldest first", "{Tasks} are taken in order of arrival, and each gets {labels} until it is settled."),
}


def policy_name(policy: str) -> str:
    """'Most uncertain first'. A user's own policy keeps the name that they gave it."""
    return _POLICIES[policy][0] if policy in _POLICIES else policy


def policy_code(policy: str) -> str:
    """'US', as the paper writes it and the scenario file accepts it; nothing for a user's own policy."""
    return policy.upper() if policy in _POLICIES else ""


def policy_title(policy: str) -> str:
    """'Most uncertain first (US)'."""
    return f"{policy_name(policy)} ({policy_code(policy)})" if policy in _POLICIES else policy


def policy_meaning(policy: str, nouns: Nouns) -> str:
    """One sentence on what the policy does."""
    return nouns.fill(_POLICIES[policy][1]) if policy in _POLICIES else "Your own policy."


_MEASURES: dict[str, tuple[str, Unit, str]] = {
    "error": ("Wrong decisions", share, "Share of all {tasks} that are decided wrongly."),
    "missed": ("Missed positives", share, "Share of truly positive {tasks} that are decided negative."),
    "false_alarms": ("False alarms", share, "Share of truly negative {tasks} that are decided positive."),
    "claimed_error": (
        "Error the dispatcher expects",
        share,
        "The dispatcher's own estimate of its wrong decisions. It is too hopeful when errors go together or "
        "accuracies are misjudged, so no target is judged by it.",
    ),
    "labels_per_task": ("{Labels} per {task}", number, "{Labels} started, for each {task}."),
    "collision_rate": (
        "Collisions",
        share,
        "Share of {labels} where the {predictor} had already seen the {task} first in line, and took a later one.",
    ),
    "never_labelled": ("Never seen", share, "Share of {tasks} that are decided without any {label}."),
    "wait_mean": ("Average wait to start", duration, "From {a_task}'s arrival until someone first takes it."),
    "turnaround_mean": ("Average turnaround", duration, "From {a_task}'s arrival to its decision."),
    "turnaround_p50": ("Half decided within", duration, "The turnaround that half of the {tasks} beat."),
    "turnaround_p90": ("90% decided within", duration, "The turnaround that 9 {tasks} in 10 beat."),
    "turnaround_p95": ("95% decided within", duration, "The turnaround that 19 {tasks} in 20 beat."),
    "on_time": (
        "Decided on time",
        share,
        "Share of {tasks} decided within their target time. One that a deadline forces, or nobody saw, is late.",
    ),
    "started_on_time": ("Started on time", share, "Share of {tasks} that someone takes within the target time."),
    "cut_short": (
        "Cut short",
        share,
        "Share of {tasks} decided early, because the deadline came or nobody was left to ask.",
    ),
    "unfinished": ("Unfinished", share, "Share of {tasks} still open when the run ended."),
    "backlog": ("Backlog at the end", number, "{Tasks} still open when new ones stop arriving."),
    "reached": ("{Tasks} reached", share, "Share of {tasks} on which someone in the group starts {a_label}."),
    "utilisation": ("Paid time in use", share, "The share of paid time spent on {labels}, other duties or breaks."),
    "cost": ("Cost", money, "All pay, in the currency of the scenario's pay rates."),
    "cost_per_task": ("Cost per {task}", money, "All pay, divided by the number of {tasks}."),
    "makespan": ("Time to finish", duration, "From the start until the last {task} is decided."),
    "round_makespan": (
        "Time to finish a round",
        duration,
        "From a round's start to its last decision, at the longest.",
    ),
    "abandoned": ("Abandoned", share, "Share of {tasks} that leave before anyone begins them."),
    "wait_p90": ("90% started within", duration, "The wait that 9 {tasks} in 10 beat."),
    "backlog_cleared": ("Backlog cleared after", duration, "From the start until the opening backlog is all decided."),
    "flagged": ("Decided positive", share, "Share of {tasks} that are decided positive, rightly or not."),
    "detected": (
        "Positives found per 1,000",
        per_thousand,
        "Truly positive {tasks} that are decided positive, for each 1,000 {tasks} of any kind.",
    ),
    "work_hours": ("Hours of work", number, "The hours that people spend on {labels}."),
    "turnaround_positive_mean": (
        "Average turnaround of positives",
        duration,
        "From a truly positive {task}'s arrival to its decision.",
    ),
    "machine_only": ("Decided by the machine alone", share, "Share of {tasks} that no person needs to see."),
    "found": ("Trouble found in time", share, "Share of trouble that is found within the target time."),
    "time_to_find_mean": (
        "Average time to find trouble",
        duration,
        "From its beginning, for the trouble that is found.",
    ),
    "time_to_find_p90": ("90% of trouble found within", duration, "Trouble that is never found counts as the slowest."),
    "between_visits_mean": ("Average time between visits", duration, "From one check of a site to the next."),
    "between_visits_max": ("Longest time between visits", duration, "The longest that any site goes without a check."),
    "travel_share": ("Working time spent travelling", share, "Travel, as a share of travel and time at sites."),
    "rounds_skipped": ("Checks skipped", share, "Share of checks left out because the site's last was still open."),
    "total_cost": ("Pay and harm", money, "All pay, plus your prices for misses, false alarms and late {tasks}."),
}


_OF_AN_ANSWER = {
    "missed": ("Missed “{answer}”", "Share of {tasks} that are truly “{answer}” and are decided otherwise."),
    "false_alarms": ("Wrongly called “{answer}”", "Share of all other {tasks} that are decided “{answer}”."),
}
_IN_MEDICINE = {"flagged": "Recall rate", "detected": "Cases found per 1,000"}


def measure_name(measure: str, nouns: Nouns) -> str:
    """'labels_per_task' becomes 'Opinions per case'."""
    if "." in measure:
        return _of_an_answer(measure, nouns)[0]
    if nouns == NOUNS["medical"] and measure in _IN_MEDICINE:
        return _IN_MEDICINE[measure]
    return nouns.fill(_MEASURES[measure][0])


def measure_unit(measure: str, currency: str | None = None) -> Unit:
    """How to write the measure's values. Give the scenario's currency wherever the measure may be a sum."""
    unit = _MEASURES[measure.partition(".")[0]][1]
    return money_in(currency) if unit is money else unit


def measure_meaning(measure: str, nouns: Nouns) -> str:
    return _of_an_answer(measure, nouns)[1] if "." in measure else nouns.fill(_MEASURES[measure][2])


def _of_an_answer(measure: str, nouns: Nouns) -> list[str]:
    """Give the name and the meaning of one such as `missed.spam`."""
    kind, _, answer = measure.partition(".")
    return [text.format(answer=answer, tasks=nouns.tasks) for text in _OF_AN_ANSWER[kind]]
