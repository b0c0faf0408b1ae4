"""What `fit` and `replay` say, in the terminal and on their pages."""

from pathlib import Path

from crowdsim.labels.fit import Fitted
from crowdsim.labels.recorded import Export
from crowdsim.labels.replay import Replayed
from crowdsim.report.names import policy_name
from crowdsim.report.wording import counted, duration, interval, mean, number, share
from crowdsim.tables import listed as quoted

_ROLES = {
    "task": "tasks",
    "worker": "people",
    "label": "answers",
    "truth": "truth",
    "started": "start",
    "submitted": "submission",
    "seconds": "time taken",
}


def size(export: Export) -> str:
    labels = export.labels
    return (
        f"{counted(len(labels), 'label')} on {counted(labels.tasks, 'task')} by "
        f"{counted(labels.workers, 'person', 'people')}; the truth is known for "
        f"{'all' if len(labels.known) == labels.tasks else counted(len(labels.known), 'task') if len(labels.known) else 'none'}."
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


def fit_reading(fitted: Fitted) -> list[tuple[str, str]]:
    facts, demand = reading(fitted.export), fitted.demand
    if demand:
        rate = f"{number(24 * demand.weekly.per_hour)} tasks a day"
        facts.append(("Demand", f"{rate}, from {Path(demand.file).name} (columns {quoted(demand.columns, 4)})"))
    return facts


def fit_headline(fitted: Fitted) -> str:
    first, last = fitted.votes[0], fitted.votes[-1]
    sentence = f"One label is wrong about {share(first.forecast)} of the time"
    if last is not first:
        sentence += f", and a majority of {last.labels} about {share(last.forecast)}"
    return sentence + (
        ", by the forecast." if first.real else ", as far as agreement can show." if _no_truth(fitted) else "."
    )


def backtest_verdict(fitted: Fitted) -> tuple[str, str]:
    """The tone, and a sentence."""
    last = fitted.votes[-1]
    if last.real is None:
        return "unclear", f"With {'no' if _no_truth(fitted) else 'so little'} truth, the forecast cannot be tested."
    missed = sum(vote.missed for vote in fitted.votes)
    real = f"The real error of {f'a majority of {last.labels}' if last.labels > 1 else 'one label'} is {mean(last.real, share)}"
    if missed:
        return (
            "missed",
            f"The forecast misses the backtest at {missed} of {counted(len(fitted.votes), 'size')} of vote. {real}.",
        )
    return "met", f"The forecast holds on tasks that it was not fitted to. {real} ({interval(last.real, share)})."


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
    if not replayed.savings:
        return f"{policy_name('us')} would have saved no labels on this job: it never clearly beats a fixed quota."
    saving = replayed.savings[0]
    return (
        f"{policy_name('us')} would have saved about {saving.share:.0%} of the labels: {saving.us:.1f} a task in place "
        f"of {saving.uni:.1f}, for the same {share(saving.error)} "
        f"{'of wrong decisions' if replayed.against_truth else 'disagreement with the full vote'}."
    )


def error_name(replayed: Replayed) -> str:
    return "Wrong decisions" if replayed.against_truth else "Decisions unlike the full vote"


def _no_truth(fitted: Fitted) -> bool:
    return not len(fitted.export.labels.known)
