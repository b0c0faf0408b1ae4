"""Counts and costs for a week, or for a batch, which is how a planner thinks of them."""

import numpy as np

from crowdsim.analysis.estimates import Estimate, share_of_tasks, student
from crowdsim.analysis.sample import Sample
from crowdsim.estimate.span import periods
from crowdsim.scenario.model import Scenario
from crowdsim.week import WEEKS_A_YEAR


def amount(scenario: Scenario, sample: Sample, measure: str) -> Estimate | None:
    """A total such as `cost` or `labels`; or, for a share of tasks such as `missed`, the number of those tasks."""
    if measure not in sample.runs[0].counts:
        total = sample.estimate(measure)
    else:
        # As a share of a fixed number of tasks, so that seeing none has an upper end above 0 here too.
        if not sample.counts(measure)[1].any() and scenario.answers:
            return None
        hits, tasks = sample.counts(measure)[0], int(sample.values("tasks").max())
        share = share_of_tasks(hits, np.full(len(hits), tasks))
        total = share and share.times(tasks)
    return total and total.times(1 / periods(scenario))


def yearly(scenario: Scenario, sample: Sample, measure: str) -> Estimate | None:
    """Scale `amount` to a year. A batch has no such figure."""
    weekly = None if scenario.is_batch else amount(scenario, sample, measure)
    return weekly and weekly.times(WEEKS_A_YEAR)


def amount_change(scenario: Scenario, later: Sample, earlier: Sample, measure: str) -> Estimate | None:
    """The paired difference of `amount`."""
    if measure in later.runs[0].counts:
        if measure not in earlier.runs[0].counts:
            return None  # it is of an answer that only one of the two has
        if not later.counts(measure)[1].any() or not earlier.counts(measure)[1].any():
            return None  # there was nothing to count among, as in work without accuracy
        change = student(later.counts(measure)[0] - earlier.counts(measure)[0])
    else:
        change = later.difference(earlier, measure)
    return change and change.times(1 / periods(scenario))


def confusion_amounts(scenario: Scenario, sample: Sample) -> list[list[float]]:
    """Count the tasks of each true answer, a row for each, by their decision."""
    counts = np.array([run.confusion for run in sample.runs])
    return (counts.mean(axis=0) / periods(scenario)).tolist()
