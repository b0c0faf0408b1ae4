"""The paragraphs that follow the headline of a run."""

from collections.abc import Iterator

from crowdsim.analysis.amounts import amount, yearly
from crowdsim.analysis.sample import Sample
from crowdsim.analysis.targets import NOTICEABLE, targets_of
from crowdsim.analysis.warnings import on_growth, on_needed_overrun, overload_cause
from crowdsim.report.common.backlog import on_catching_up
from crowdsim.report.common.description import period
from crowdsim.report.common.names import policy_title
from crowdsim.report.common.runs import futures, shifts
from crowdsim.report.common.runs.changes import told
from crowdsim.report.common.runs.results import telling
from crowdsim.report.common.runs.standing import why_unclear
from crowdsim.report.common.said_back.rules import stopping_rule
from crowdsim.report.common.said_back.scenario import on_unpaid
from crowdsim.report.common.wording import (
    duration,
    listed,
    mean,
    money_in,
    rounded,
    share,
)
from crowdsim.report.run import answers, places
from crowdsim.scenario.model import Scenario
from crowdsim.studies.run import RunStudy

_FATES = {
    "unfinished": "left unfinished",
    "never_labelled": "decided with nobody having seen them",
    "abandoned": "abandoned before anyone begins them",
}


def follow_up(study: RunStudy) -> list[str]:
    """Write the paragraphs after the headline: the rule and its cost, what is short, and what is in doubt."""
    doubts = [*futures.sentences(study, study.featured)] if study.futures else []
    week = study.weeks.get(study.featured) if study.undone != "overloaded" else None
    hours = [*shifts.on_weakest_hours(study.scenario, week)] if week else []
    paragraphs = (
        _on_the_policy(study),
        places.sentences(study),
        answers.on_the_most_missed(study),
        _on_shortfalls(study),
        hours,
        _on_time_ahead(study),
        doubts,
        _on_what_next(study),
    )
    return [text for sentences in paragraphs if (text := " ".join(sentences))]


def _on_the_policy(study: RunStudy) -> Iterator[str]:
    scenario, policy, other = study.scenario, study.featured, study.rival
    sample = study.samples[policy]
    is_named = not other or (study.recommendation and not study.recommendation.tied)
    rule = stopping_rule(scenario, policy)
    title = policy_title(policy)
    opening = f"Under {title}," if study.recommendation else f"{title} comes closest. Under it,"
    if rule:
        yield rule if is_named else f"{opening} {rule[0].lower()}{rule[1:]}"
    if telling(["cost"], scenario, [sample]):
        yield f"The service costs {_sum(scenario, sample, 'cost')}."
        yield from on_unpaid(scenario)
    if scenario.prices:
        yield f"With harm at your prices, it comes to {_sum(scenario, sample, 'total_cost')}."
    if other:
        wanted = ("error", "on_time", "found", "time_to_find_mean", "cost", "total_cost")
        measures = telling(wanted, scenario, study.samples.values())
        measures += [] if "cost" in measures else ["labels"]
        changes = [told(scenario, sample, study.samples[other], measure) for measure in measures]
        if study.samples[other].overloaded and not sample.overloaded:
            yield f"{policy_title(other)} is overloaded: {overload_cause(scenario, study.samples[other])}."
        elif clear := [one.brief for one in changes if one.is_clear]:
            yield f"Against {policy_title(other)}, this policy gives {listed(clear)}."


def _sum(scenario: Scenario, sample: Sample, measure: str) -> str:
    """'EUR 87,360 a week, or EUR 4,560,000 a year'."""
    unit = money_in(scenario.currency)
    text = f"{mean(amount(scenario, sample, measure), unit)} {period(scenario)}"
    a_year = yearly(scenario, sample, measure)
    return f"{text}, or about {unit(rounded(a_year.mean))} a year" if a_year else text


def _on_shortfalls(study: RunStudy) -> Iterator[str]:
    if undone := _undone(study):
        yield undone
    yield from on_needed_overrun(study.samples[study.featured])
    if study.shortage:
        yield from shifts.on_shortage(study.scenario, study.shortage)


def _on_time_ahead(study: RunStudy) -> Iterator[str]:
    """Say what a backlog and growth mean for a service that keeps up."""
    sample = study.samples[study.featured]
    if sample.overloaded or sample.workload is None:
        return
    cleared, catch_up = sample.estimate("backlog_cleared"), sample.workload.catch_up
    if (left := sample.mean("backlog_abandoned")) > NOTICEABLE:
        yield f"Of the opening backlog, {share(left)} is abandoned before anyone begins it."
    elif catch_up and not (cleared and catch_up.seconds < 2 * cleared.mean and study.verdict != "missed"):
        if cleared:
            yield f"The opening backlog is cleared after {duration(cleared.mean)}, but newer work queues up behind it."
        yield from on_catching_up(sample.workload)
    yield from on_growth(sample.workload)


def _on_what_next(study: RunStudy) -> Iterator[str]:
    if study.too_few_posts and study.verdicts[study.featured] == "met":
        yield "To find the cheapest rota with enough posts, try crowdsim plan."
    elif study.verdict == "missed" and study.judgements[study.featured]:
        sought = "a rota and a rule that meet" if study.scenario.has_accuracy else "a rota that meets"
        yield f"To find {sought} the targets, try crowdsim plan."
    else:
        yield from why_unclear(study.scenario, study.judgements[study.featured])


def _undone(study: RunStudy) -> str | None:
    if study.undone not in _FATES:  # the headline tells of the rest
        return None
    if study.undone == "abandoned" and not study.scenario.has_accuracy and not targets_of(study.scenario):
        return None  # this is then the headline too
    part = share(study.samples[study.featured].mean(study.undone))
    fate = _FATES[study.undone]
    return f"Take care: {part} of {study.scenario.nouns.tasks} are {fate}."
