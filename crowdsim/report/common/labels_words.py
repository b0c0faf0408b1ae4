"""What `fit` and `replay` say, in the terminal and on their pages."""

from pathlib import Path

from crowdsim.fitting.fit import Fitted
from crowdsim.fitting.forecasting.backtest import Vote
from crowdsim.fitting.recorded import Export
from crowdsim.fitting.replay import Replayed
from crowdsim.report.common.answer import Topic
from crowdsim.report.common.names import policy_name
from crowdsim.report.common.wording import counted, duration, estimate, interval, mean, number, share
from crowdsim.tables import listed as quoted

_ENOUGH_SHUFFLES = 5
_ROLES = {
    "task": "tasks",
    "worker": "people",
    "label": "answers",
    "truth": "truth",
    "started": "start",
    "submitted": "submission",
    "taken": "time taken",
}


def size(export: Export) -> str:
    labels, known = export.labels, len(export.labels.known)
    with_truth = "all" if known == labels.tasks else counted(known, "task") if known else "none"
    return (
        f"{counted(len(labels), 'label')} on {counted(labels.tasks, 'task')} by "
        f"{counted(labels.workers, 'person', 'people')}; the truth is known for {with_truth}."
    )


def reading(export: Export) -> list[tuple[str, str]]:
    """How the file was understood, for the user to check."""
    columns = export.columns
    if columns["worker"] == columns["label"]:
        columns = {role: names for role, names in columns.items() if role != "label"}
    dropped = ", ".join(f"{count:,} {reason}" for reason, count in export.dropped.items())
    return [
        ("File", f"{Path(export.file).name}, read as {export.layout}"),
        ("Columns", "; ".join(f"{_ROLES[role]}: {quoted(names, 40)}" for role, names in columns.items())),
        ("Positive", quoted(export.positive) or "no label"),
        ("Negative", quoted(export.negative, 6) or "no label"),
        ("Used", size(export)),
        ("Dropped", dropped or "no rows"),
    ]


def reading_topic(facts: list[tuple[str, str]]) -> Topic:
    """Put the facts on a file's reading under their heading."""
    return Topic("How the file was read", [f"{name}: {text}" for name, text in facts])


def fit_reading(fitted: Fitted) -> list[tuple[str, str]]:
    facts, demand = reading(fitted.export), fitted.demand
    if demand:
        rate = f"{number(24 * demand.weekly.per_hour)} tasks a day"
        facts.append(("Demand", f"{rate}, from {Path(demand.file).name} (columns {quoted(demand.columns, 4)})"))
    return facts


def fit_headline(fitted: Fitted) -> str:
    first, last = fitted.forecasts[0], fitted.forecasts[_usual_vote(fitted) - 1]
    sentence = f"One label is wrong about {share(first.error)} of the time"
    if last is not first:
        sentence += f", and a majority of {last.labels} about {share(last.error)}"
    return sentence + (", as far as agreement can show." if _no_truth(fitted) else ", by the forecast.")


def _usual_vote(fitted: Fitted) -> int:
    """The largest odd vote that most tasks can supply."""
    return (len(fitted.forecasts) - 1) // 2 * 2 + 1


def backtest_verdict(fitted: Fitted) -> tuple[str, str]:
    """The tone, and a few sentences."""
    tested = fitted.backtest
    if tested is None:
        return "unclear", f"With {'no' if _no_truth(fitted) else 'so little'} truth, the forecast cannot be tested."
    vote, weighted = tested.majority[: _usual_vote(fitted)][-1], tested.weighted
    subject = f"a majority of {vote.labels}" if vote.labels > 1 else "one label"
    found = f"On tasks that it was not fitted to, it says {_against_real(vote)} for {subject}"
    if tested.missed:
        return (
            "missed",
            f"The forecast misses for {len(tested.missed)} of {len(tested.majority)} sizes of vote. {found}.",
        )
    if weighted.verdict == "missed":
        return "missed", (
            f"The forecast misses when people are weighted by their accuracy, as they are in the scenario. {found}, "
            f"but {_against_real(weighted)} for the weighted vote."
        )
    if vote.verdict == "unclear":
        return "unclear", f"Too few errors were seen to confirm the forecast. {found}."
    return "met", f"The forecast holds. {found}."


def _against_real(vote: Vote) -> str:
    return f"{share(vote.forecast)} against a real {estimate(vote.real, share)}"


def estimates(fitted: Fitted) -> list[tuple[str, str, str, str]]:
    """Each estimate's name, value, interval and meaning."""
    accuracy, service = fitted.accuracy, fitted.service
    rows = [
        ("Prevalence", accuracy.prevalence, share, "of tasks are truly positive"),
        ("Sensitivity", accuracy.sensitivity, share, "of labels on positive tasks are right"),
        ("Specificity", accuracy.specificity, share, "of labels on negative tasks are right"),
        (
            "Correlation of errors",
            accuracy.correlation,
            "{:.2f}".format,
            "0: people err independently; 1: all together",
        ),
        ("Time per label", service.elapsed if service else None, duration, "on average, from start to submission"),
    ]
    return [(name, mean(value, unit), interval(value, unit), meaning) for name, value, unit, meaning in rows if value]


def replay_headline(replayed: Replayed) -> str:
    if replayed.savings is None:
        return "Replay both uni and us to see how many labels would have been saved."
    if not replayed.savings and replayed.replications < _ENOUGH_SHUFFLES and _us_is_ever_ahead(replayed):
        shuffles = counted(replayed.replications, "shuffle")
        return f"With only {shuffles}, no saving is clear. Ask for more --replications to see if there is one."
    if not replayed.savings:
        return f"{policy_name('us')} would have saved no labels on this job: it never clearly beats a fixed quota."
    saving = replayed.savings[0]
    return (
        f"{policy_name('us')} would have saved about {saving.share:.0%} of the labels: {saving.us:.1f} a task in place "
        f"of {saving.uni:.1f}, for the same {share(saving.error)} "
        f"{'of wrong decisions' if replayed.against_truth else 'disagreement with the full vote'}."
    )


def _us_is_ever_ahead(replayed: Replayed) -> bool:
    return any(
        us.error.mean < uni.error.mean for uni, us in zip(replayed.curves["uni"], replayed.curves["us"], strict=True)
    )


def error_name(replayed: Replayed) -> str:
    return "Wrong decisions" if replayed.against_truth else "Decisions unlike the full vote"


def _no_truth(fitted: Fitted) -> bool:
    return not len(fitted.export.labels.known)
