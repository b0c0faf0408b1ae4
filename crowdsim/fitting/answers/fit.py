"""From an export with several answers to estimates, tests of their forecast, and a scenario."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from crowdsim.errors import InputError, Problem
from crowdsim.execution.compute import Compute
from crowdsim.fitting import checks
from crowdsim.fitting.answers.estimation import NamedAccuracy, measure_confusions
from crowdsim.fitting.answers.groups import group_by_confusion, grouped
from crowdsim.fitting.answers.people import NamedPerson, measure_named_people
from crowdsim.fitting.answers.votes import backtest_pluralities, forecast_pluralities
from crowdsim.fitting.drafting.draft import Draft
from crowdsim.fitting.fit import FittedJob, with_scenario
from crowdsim.fitting.pace import pace_of
from crowdsim.fitting.recorded import Export, Labels
from crowdsim.tables import a_few
from crowdsim.tables.arrivals import Demand

_WIDE_LURE = 0.5
_FAR_FROM_THE_VOTE = 0.1  # in an answer's share of the tasks


@dataclass(frozen=True, eq=False)
class NamedFitted(FittedJob):
    accuracy: NamedAccuracy
    people: list[NamedPerson]  # the busiest first


def fit_answers(export: Export, demand: Demand | None, plain: bool, compute: Compute) -> NamedFitted:
    """Do for several answers what `fit_export` does for yes and no."""
    labels = export.labels
    if len(np.unique(labels.truth[labels.known])) < 2 and (problem := checks.too_little_agreement(export)):
        raise InputError(problem)
    if len(labels.known) == labels.tasks and np.ptp(labels.truth) == 0:
        cause = f"Every task is truly {a_few([labels.answers[labels.truth[0]]])}, so no other can be measured."
        raise InputError(Problem(cause, "Include tasks of each kind, or check --truth.", export.file))
    accuracy = measure_confusions(labels, plain)
    groups = group_by_confusion(export, accuracy.parameters)
    on_accuracy = [
        *checks.about_truth(labels),
        *_about_shares(labels.job, accuracy),
        *_about_answers(labels, accuracy),
        *checks.about_correlation(labels, accuracy.correlation),
    ]
    job = with_scenario(
        Draft(export, accuracy, groups, pace_of(export)),
        forecast_pluralities(labels.job, grouped(accuracy.parameters, labels.per_worker)[1]),
        backtest_pluralities(labels, plain),
        on_accuracy,
        demand,
        compute,
    )
    return NamedFitted(**vars(job), accuracy=accuracy, people=measure_named_people(export, accuracy, groups))


def _about_shares(job: Labels, accuracy: NamedAccuracy) -> Iterator[str]:
    """Agreement alone cannot tell a common answer that is often missed from a rarer one that is not."""
    votes = job.votes
    leads = votes == votes.max(axis=1, keepdims=True)
    by_vote, fitted = (leads / leads.sum(axis=1, keepdims=True)).mean(axis=0), accuracy.parameters.shares
    place = int(np.abs(fitted - by_vote).argmax())
    if 2 * len(job.known) < job.tasks and abs(fitted[place] - by_vote[place]) > _FAR_FROM_THE_VOTE:
        yield (
            f"The fit takes {fitted[place]:.0%} of the tasks to be truly {a_few([job.answers[place]])}, and a plain "
            f"vote gives {by_vote[place]:.0%}. Only the truth of a random sample of tasks can tell which is nearer. "
            "Until then, do not rely on the shares of the answers, or on how often each is missed."
        )


def _about_answers(labels: Labels, accuracy: NamedAccuracy) -> Iterator[str]:
    tasks = accuracy.parameters.shares * labels.job.tasks
    if rare := [answer for answer, count in zip(labels.answers, tasks, strict=True) if count < checks.FEW_OF_A_CLASS]:
        yield (
            f"Fewer than {checks.FEW_OF_A_CLASS} tasks are truly {a_few(rare, 5)}, so how often those are missed is "
            "little more than a guess."
        )
    if (lure := accuracy.lure) and (lure.high or 0) - (lure.low or 0) > _WIDE_LURE:
        yield (
            f"Few tasks have two wrong labels, so the lure could be anything from {lure.low:.2f} to {lure.high:.2f}. "
            f"Try the scenario with --set tasks.lure={lure.high:.2f} before you rely on people's agreement."
        )
    if labels.score is not None:
        yield "The machine's scores were not used, since a score is for yes or no. To use them, give --positive."
