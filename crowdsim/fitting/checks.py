"""What the labels cannot support: refusals, and warnings to go with the figures."""

from collections.abc import Iterator, Sequence

import numpy as np

from crowdsim.analysis.estimates import Estimate
from crowdsim.errors import InputError, Problem
from crowdsim.fitting.accuracy.measures import MOST_PEOPLE, Accuracy
from crowdsim.fitting.drafting.duration import Calibration
from crowdsim.fitting.forecasting.backtest import FEWEST_TASKS, Backtest, Vote
from crowdsim.fitting.forecasting.policies import PolicyCheck
from crowdsim.fitting.machine.measures import FEWEST_OF_A_CLASS, Machine
from crowdsim.fitting.machine.rules import RULE_NAMES
from crowdsim.fitting.pace import Pace
from crowdsim.fitting.recorded import Export, Labels
from crowdsim.tables import a_few
from crowdsim.tables.arrivals import Demand

_GIVE_TRUTH = "the true answers of some tasks of each kind, with --truth or --truth-file"
FEW_OF_A_CLASS = 10
_FEW_EACH = 10  # labels a person; docs/validation.md has the coverage at about four
_WIDE_CORRELATION = 0.4
_ABOUT_AS_LONG = 1.2
_NOTICEABLY = 1.1


def refuse_unless_identifiable(export: Export) -> None:
    labels = export.labels
    truths = set(labels.truth[labels.known].tolist())
    if len(labels.known) == labels.tasks and len(truths) == 1:
        kind, rate = ("positive", "specificity") if 1 in truths else ("negative", "sensitivity")
        cause = f"Every task is truly {kind}: with one class only, {rate} cannot be measured."
        remedy = "Include tasks of both kinds, or check --positive and --truth."
    elif len(truths) == 2:
        return
    elif labels.label.min() == labels.label.max():
        kind, answers = ("positive", export.positive) if labels.label[0] else ("negative", export.negative)
        cause = f"Every label is {kind} ({a_few(answers, 3)}): with one class only, accuracy cannot be measured."
        remedy = f"Check --label and --positive, fill in any blank cells that mean no, or give {_GIVE_TRUTH}."
    elif problem := too_little_agreement(export):
        raise InputError(problem)
    else:
        return
    raise InputError(Problem(cause, remedy, export.file))


def too_little_agreement(export: Export) -> Problem | None:
    """Say why agreement alone could not tell how accurate these people are, if it could not."""
    labels = export.labels
    if not labels.shows_agreement:
        cause = "No task was labelled twice, so without truth accuracy cannot be identified."
        remedy = f"Have three or more people label the same tasks, or give {_GIVE_TRUTH}."
    elif labels.workers < 3:
        cause = "With two people and no truth, accuracy cannot be identified: when they differ, either may be wrong."
        remedy = f"Have a third person label the same tasks, or give {_GIVE_TRUTH}."
    else:
        return None
    return Problem(cause, remedy, export.file)


def about_truth(labels: Labels) -> Iterator[str]:
    known = len(labels.known)
    if not known:
        yield (
            "No truth was given, so accuracy is judged by agreement alone. Mistakes that people share are partly "
            "invisible: the real accuracy is probably lower, and the real error of a vote higher, than shown here."
        )
    elif not len(labels.job.known):
        yield (
            f"The truth is known only for {known:,} test questions. They are taken to be as hard as the real tasks. "
            "Test questions are often easier, and the figures then flatter."
        )
    elif known < labels.tasks:
        yield (
            f"The truth is known for {known:,} of {labels.tasks:,} tasks. They are taken to be like the rest; if they "
            "are easier, as test questions often are, the figures flatter. On the rest, mistakes that people share "
            "are partly invisible."
        )
    if known < labels.tasks / 2 and np.median(labels.per_task) < 4:
        yield (
            "Most tasks have fewer than four labels and no truth. That can hardly tell hard tasks from careless "
            "people, so "
            + ("the figures are rough." if labels.answers else "go by the intervals, not by the single figures.")
        )
    if known < labels.tasks / 2 and len(labels) < _FEW_EACH * labels.workers and not labels.answers:
        yield "People gave few labels each, and most tasks have no truth. The intervals are then somewhat too narrow."


def about_accuracy(labels: Labels, accuracy: Accuracy) -> Iterator[str]:
    yield from about_truth(labels)
    prevalence = accuracy.prevalence.mean
    if (rarer := min(prevalence, 1 - prevalence) * labels.tasks) < FEW_OF_A_CLASS:
        kind, rate = ("positive", "sensitivity") if prevalence < 0.5 else ("negative", "specificity")
        yield f"Only about {rarer:.0f} of the tasks are {kind}, so {rate} is little more than a guess."
    yield from about_correlation(labels, accuracy.correlation)
    if labels.workers > MOST_PEOPLE:
        yield f"The {MOST_PEOPLE:,} busiest people were measured one by one. The others share one pair of rates."


def about_correlation(labels: Labels, correlation: Estimate | None) -> Iterator[str]:
    if correlation is None:
        why = (
            "--plain takes errors to be independent"
            if labels.shows_agreement
            else "No task has two labels, so errors are taken to be independent"
        )
        yield f"{why}. In real work they seldom are, and a vote is then wrong more often than the scenario will say."
    elif (correlation.high or 0) - (correlation.low or 0) > _WIDE_CORRELATION:
        yield (
            f"The correlation of errors could be anything from {correlation.low:.2f} to {correlation.high:.2f}. Try "
            f"the scenario with --set tasks.correlation={correlation.high:.2f} before you rely on many labels a task."
        )


def about_backtest(labels: Labels, tested: Backtest | None) -> Iterator[str]:
    if tested is None:
        if len(labels.known):
            yield f"The forecast could not be tested: that takes the truth of at least {FEWEST_TASKS} tasks."
        return
    if tested.missed:
        vote = tested.missed[-1]
        subject = f"a majority of {vote.labels}" if vote.labels > 1 else "one label"
        yield f"The forecast misses in the backtest. For {subject} {_miss(labels, vote)}"
    if tested.weighted.verdict == "missed":
        yield (
            "The scenario counts a label for more when its giver is more accurate, and for such a vote the forecast "
            f"misses. With all of a task's labels {_miss(labels, tested.weighted)} The replay command shows what the "
            "policies achieve on the real labels."
        )
    yield from _about_policies(tested.policies)
    for rule, vote in tested.rules.items():
        if vote.verdict == "missed":
            yield f"The forecast misses in the backtest. For {RULE_NAMES[rule]} {_miss(labels, vote)}"


def about_machine(labels: Labels, machine: Machine | None) -> Iterator[str]:
    if labels.score is None:
        return
    if machine is None:
        yield (
            f"The machine's scores were not used: that takes the truth of {FEWEST_OF_A_CLASS} scored tasks of each "
            "kind. The scenario has no machine."
        )
        return
    if machine.tasks < len(labels.known):
        yield (
            f"Only {machine.tasks:,} of the {len(labels.known):,} tasks with a truth have a score. In the scenario, "
            "the machine scores every task as well as it did those."
        )
    if (machine.auc.low or 0) <= 0.5:
        yield "The machine's scores follow the truth no more than chance would. Check that --score names them."
    if machine.people_correlation:
        yield (
            "No task has two labels, so people are taken to share errors with each other as far as they do with the "
            "machine. Have some tasks read twice before you rely on a second reading."
        )


def _about_policies(checks: Sequence[PolicyCheck]) -> Iterator[str]:
    far = [check for check in checks if not check.is_close]
    if not far:
        yield from _about_steady_hopefulness(checks)
        return
    gaps = "; ".join(
        f"under {check.policy.upper()} with {check.labels} labels a task it gives {check.forecast:.1%} wrong, and the "
        f"real labels give {check.real.mean:.1%}"
        + (f" ({check.real.mean / check.forecast:.1f} times as many)" if check.forecast and check.real.mean else "")
        for check in far
    )
    if all(check.verdict == "unclear" for check in far):
        yield f"The scenario differs from a replay, though with so few errors that may be chance: {gaps}."
    else:
        yield f"The scenario's policies miss in the backtest: {gaps}."


def _about_steady_hopefulness(checks: Sequence[PolicyCheck]) -> Iterator[str]:
    """Each gap may pass the backtest, but a plan quotes its error to a tenth of a point."""
    if checks and all(check.real.mean > _NOTICEABLY * check.forecast for check in checks):
        check = checks[-1]
        yield (
            f"Expect somewhat more wrong decisions than the scenario says. Under {check.policy.upper()} with "
            f"{check.labels} labels a task it gives {check.forecast:.1%}, and a replay of the real labels gives "
            f"{check.real.mean:.1%}."
        )


def _miss(labels: Labels, vote: Vote) -> str:
    mood, kind = ("hopeful", "harder") if vote.forecast < vote.real.mean else ("gloomy", "easier")
    unless = f", unless the tasks with a truth are {kind} than the rest" if len(labels.known) < labels.tasks else ""
    return (
        f"it says {vote.forecast:.1%} wrong, and the real figure is {vote.real.mean:.1%}. Expect the scenario's error "
        f"to be too {mood}{unless}."
    )


def about_missing_times(pace: Pace | None) -> Iterator[str]:
    service, visits = (pace.service, pace.visits) if pace else (None, None)
    if not service and not visits:
        yield (
            "No times were read from the file, so the scenario's speeds and arrivals of people are assumed. Set "
            "those values before you believe its times."
        )
    elif not service:
        yield "The file does not say how long a label took. The scenario goes by the time from one label to the next."
    elif not visits:
        yield "The file does not show when people come, so the scenario's arrivals of people are assumed."


def about_pace(pace: Pace | None) -> Iterator[str]:
    service = pace.service if pace else None
    if service and service.overlaps:
        yield (
            f"People often held several tasks at once. A label took {service.elapsed.mean:,.0f} s from start to "
            f"submission, but only {service.mean:,.0f} s once their last one was done. The scenario uses the latter."
        )
    if service and service.mean > 3 * service.median > 0:
        yield (
            f"A label took {service.mean:,.0f} s on average, but half took under {service.median:,.0f} s. If the "
            "long ones are windows left open, lower the service time in the scenario."
        )


def about_duration(pace: Pace | None, calibration: Calibration | None) -> Iterator[str]:
    """Whether a run of the batch may take much more or less time than the real job did."""
    if not (pace and pace.visits):
        return
    if calibration is None:
        yield (
            f"The real job took {_hours(pace.hours)}. It is too large for the scenario's length to be checked, so set "
            "a run against that figure before you rely on its times."
        )
    elif not 1 / _ABOUT_AS_LONG < calibration.hours / pace.hours < _ABOUT_AS_LONG:
        yield (
            f"The real job took {_hours(pace.hours)}, and the scenario takes about {_hours(calibration.hours)}, "
            "however often its people come. Do not rely on its times."
        )


def _hours(hours: float) -> str:
    return f"{hours:,.1f} hours" if hours >= 1 else f"{60 * hours:.0f} minutes"


def about_supply(pace: Pace | None, demand: Demand | None, labels_per_task: float) -> Iterator[str]:
    """Whether the people of the export could meet a demand that comes from elsewhere."""
    if not (demand and pace and (visits := pace.visits)):
        return
    needed, given = 24 * demand.weekly.per_hour * labels_per_task, 24 * visits.per_hour * visits.labels_each
    if not (pace.pattern and pace.pattern.by_hour):
        yield (
            f"The labels span {pace.hours:,.1f} hours and {visits.count:,} visits, too few to show people's days and "
            "nights. In the scenario they keep coming at that rate around the clock: put in their real hours."
        )
    if needed > given:
        yield (
            f"This demand needs {needed:,.0f} labels a day, and these people gave {given:,.0f}. The scenario will "
            "fall behind until you add people or ask for fewer labels."
        )
