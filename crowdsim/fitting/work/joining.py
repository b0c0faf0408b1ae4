"""The keys that a label file adds to the scenario of a work log."""

from collections.abc import Iterator

import numpy as np

from crowdsim.fitting import checks
from crowdsim.fitting.drafting.lines import INDEPENDENT, Line, interval, share
from crowdsim.fitting.fit import Fitted
from crowdsim.fitting.work.measuring.service import Group

_MOST_OF_THE_WORK = 0.5


def task_lines(labels: Fitted) -> Iterator[Line]:
    prevalence, correlation = labels.accuracy.prevalence, labels.accuracy.correlation
    yield f"prevalence: {share(prevalence.mean)}", f"measured: in the label file; {interval(prevalence)}"
    if correlation:
        yield f"correlation: {correlation.mean:.3f}", f"measured: in the label file; {interval(correlation)}"
    else:
        yield INDEPENDENT


def group_lines(labels: Fitted, group: Group) -> Iterator[Line]:
    """Give a group the rates of its own people, by their share of its work, if the two files name them alike."""
    tasks = {name.casefold(): count for name, count in group.people.items()}
    known = [person for person in labels.people if person.name.casefold() in tasks]
    weights = [tasks[person.name.casefold()] for person in known]
    for rate in ("sensitivity", "specificity"):
        if sum(weights) > _MOST_OF_THE_WORK * sum(tasks.values()):
            value = float(np.average([getattr(person, rate).mean for person in known], weights=weights))
            yield f"{rate}: {share(value)}", f"measured: the labels of {len(known):,} of its {len(tasks):,} people"
        else:
            value = getattr(labels.accuracy, rate).mean
            yield f"{rate}: {share(value)}", "assumed: that of all labels, as the files do not name the same people"


def dispatch_lines() -> Iterator[Line]:
    yield "dispatch:", ""
    yield "  policies: [oldest]", "assumed: tasks are taken in order of arrival"
    yield "  agree: 1", "measured: each row of the log is one person's work; 2 asks for a second opinion"


def caveats(labels: Fitted) -> Iterator[str]:
    """Those of the label file's that are about accuracy. Its times are not used."""
    recorded = labels.export.labels
    yield from checks.about_backtest(recorded, labels.backtest)
    yield from checks.about_accuracy(recorded, labels.accuracy)
    if (each := len(recorded.job) / recorded.job.tasks) >= 1.5:
        yield (
            f"The label file has {each:.1f} labels a task. The scenario asks one, since each row of the work log is "
            "one person's work, so its error is that of a single label."
        )
