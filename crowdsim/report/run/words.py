"""What a run comes to, in the sentences that open its page and its lines in the terminal."""

from collections.abc import Iterator, Mapping

from crowdsim.analysis.amounts import amount
from crowdsim.analysis.targets import Judgement, targets_of
from crowdsim.report.common.answer import KeyFigure
from crowdsim.report.common.changes import change, told
from crowdsim.report.common.description import period, target_limit, target_name
from crowdsim.report.common.grid import Cell, Grid
from crowdsim.report.common.names import NOUNS, policy_title
from crowdsim.report.common.results import judged, measured, row_name, telling
from crowdsim.report.common.wording import estimate, listed, mean, money, share
from crowdsim.scenario.model import Scenario
from crowdsim.studies.run import RunStudy

_MOST_NAMED = 3  # targets in one sentence


def _undone(study: RunStudy) -> str | None:
    if study.undone is None:
        return None
    if study.undone == "overloaded":
        return "Take care: the service is overloaded, and its backlog keeps growing."
    part = share(study.samples[study.featured].mean(study.undone))
    fate = "left unfinished" if study.undone == "unfinished" else "decided with nobody having seen them"
    return f"Take care: {part} of {NOUNS[study.scenario.domain].tasks} are {fate}."


def _with(judgements: Mapping[str, Judgement], verdict: str) -> list[Judgement]:
    return [judgement for judgement in judgements.values() if judgement.verdict == verdict]


def headline(study: RunStudy) -> str:
    scenario, policy = study.scenario, study.featured
    nouns, title, error = NOUNS[scenario.domain], policy_title(policy), study.samples[policy].estimate("error")
    if error is None:
        return f"No {nouns.task} arrived in the measured time, so there is no result."
    if len(study.samples) > 1:
        return _choice(study) if study.recommendation else _no_choice(study)
    if targets_of(scenario):
        return f"Under {title}, the service {standing(scenario, study.judgements[policy])}."
    return f"Under {title}, {mean(error, share)} of {nouns.tasks} are decided wrongly."


def _choice(study: RunStudy) -> str:
    found, scenario = study.recommendation, study.scenario
    assert found
    title, has_targets = policy_title(found.policy), bool(targets_of(scenario))
    if found.tied:
        equals = list(map(policy_title, (found.policy, *found.tied)))
        if has_targets:
            each = "both meet every target, and neither" if len(equals) == 2 else "all meet every target, and none"
            return f"Use {listed(equals, 'or')}: {each} is clearly cheaper or less often wrong."
        runs = "These runs show" if scenario.replications > 1 else "One run shows"
        return f"{runs} no clear winner on cost or errors among {listed(equals)}."
    if found.criterion is None:
        sure = "unclear" not in study.verdicts.values()
        return f"Use {title}: it is the only policy that {'meets' if sure else 'is shown to meet'} every target."
    paid = bool(telling(["cost"], scenario, study.samples.values()))
    merit = {
        "cost": "costs least",
        "error": "is wrong least often" + (" among the cheapest" if paid else ""),
        "labels_per_task": f"needs the fewest {NOUNS[scenario.domain].labels} among the "
        + ("cheapest and " if paid else "")
        + "most accurate",
    }[found.criterion]
    if has_targets:
        return f"Use {title}: of the policies that meet every target, it {merit}."
    return f"No targets are set. Of these policies, {title} {merit}."


def _no_choice(study: RunStudy) -> str:
    scenario, policy, judgements = study.scenario, study.featured, study.judgements
    by_all = [
        one
        for name, one in judgements[policy].items()
        if {own[name].verdict for own in judgements.values()} == {"missed"}
    ]
    if by_all:
        return f"No policy meets every target: all miss {_targets(scenario, by_all)}."
    opening = "meets" if study.verdicts[policy] == "missed" else "is shown to meet"
    return f"No policy {opening} every target. {policy_title(policy)} {standing(scenario, judgements[policy])}."


def standing(scenario: Scenario, judgements: Mapping[str, Judgement]) -> str:
    """'meets every target', 'misses the target for wrong decisions (at most 5%)'."""
    missed, unclear = _with(judgements, "missed"), _with(judgements, "unclear")
    if missed:
        return f"misses {_targets(scenario, missed)}"
    if unclear:
        return f"may or may not meet {_targets(scenario, unclear)}"
    return "meets every target" if len(judgements) > 1 else "meets its target"


def _targets(scenario: Scenario, judgements: list[Judgement]) -> str:
    if len(judgements) > _MOST_NAMED:
        return f"{len(judgements)} of the targets"
    names = (f"“{target_name(scenario, one.target)}” ({target_limit(scenario, one.target)})" for one in judgements)
    return f"the target{'s' if len(judgements) > 1 else ''} {listed(names)}"


def follow_up(study: RunStudy) -> list[str]:
    """The sentences after the headline: the cost, the gain, and what to do about targets that are not met."""
    return list(_follow_up(study)) if study.is_measured else []


def _follow_up(study: RunStudy) -> Iterator[str]:
    scenario, policy, other = study.scenario, study.featured, study.rival
    sample = study.samples[policy]
    named = not other or (study.recommendation and not study.recommendation.tied)
    subject = "it" if named else policy_title(policy)
    if telling(["cost"], scenario, [sample]):
        cost = estimate(amount(scenario, sample, "cost"), money)
        yield f"{'It' if named else subject} costs {cost} {period(scenario)}."
        subject = "it"
    if other:
        measures = telling(("error", "on_time", "cost"), scenario, study.samples.values())
        measures += [] if "cost" in measures else ["labels"]
        changes = [told(scenario, sample, study.samples[other], measure) for measure in measures]
        if clear := [one.brief for one in changes if one.is_clear]:
            yield f"Against {policy_title(other)}, {subject} gives {listed(clear)}."
    if undone := _undone(study):
        yield undone
    verdict = study.verdicts[policy]
    if verdict == "missed":
        yield "To find a staffing and a rule that meet the targets, try crowdsim plan."
    elif verdict == "unclear":
        unmeasured = any(one.estimate is None for one in study.judgements[policy].values())
        yield (
            f"No {NOUNS[scenario.domain].task} arose on which to measure one of the targets."
            if unmeasured
            else "More runs (--replications) narrow the intervals, and may settle it."
        )


def key_figures(study: RunStudy) -> list[KeyFigure]:
    """Of the featured policy: each target, then the error and the cost unless they are targets."""
    scenario, policy = study.scenario, study.featured
    sample, judgements = study.samples[policy], study.judgements[policy]
    figures: list[KeyFigure] = []
    for one in judgements.values():
        cell, limit = judged(one), f"Target: {target_limit(scenario, one.target)}"
        note = f"{cell.note}\n{limit}".lstrip()
        figures.append(KeyFigure(target_name(scenario, one.target), cell.text, note, cell.verdict))
    for measure in telling(("error", *(["labels_per_task"] if len(figures) < 3 else []), "cost"), scenario, [sample]):
        if measure not in judgements:
            cell = measured(scenario, sample, measure)
            figures.append(KeyFigure(row_name(scenario, measure), cell.text, cell.note))
    return figures


def differences_grid(study: RunStudy) -> Grid:
    """Each other policy, minus the featured one."""
    scenario, policy = study.scenario, study.featured
    wanted = ("error", "on_time", "makespan" if scenario.is_batch else "turnaround_p90", "labels_per_task", "cost")
    measures = telling(wanted, scenario, study.samples.values())
    rows = [
        [Cell.policy(other)] + [change(scenario, sample, study.samples[policy], measure).cell for measure in measures]
        for other, sample in study.samples.items()
        if other != policy
    ]
    note = (
        f"In each run, all policies meet the same {NOUNS[scenario.domain].tasks} and the same people, so a difference "
        "can be clear even where two policies' own intervals overlap. It is clear only if its 95% interval leaves "
        "out 0. Points are percentage points."
    )
    head = [Cell("Policy"), *(Cell(row_name(scenario, measure)) for measure in measures)]
    return Grid(f"What would change, if you chose another in place of {policy_title(policy)}", head, rows, note)
