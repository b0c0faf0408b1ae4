"""What a run comes to, in the sentences that open its page and its lines in the terminal."""

from collections.abc import Iterator, Mapping

from crowdsim.analysis.amounts import amount, yearly
from crowdsim.analysis.sample import Sample
from crowdsim.analysis.targets import NOTICEABLE, Judgement, targets_of
from crowdsim.analysis.warnings import on_growth, only_checks_suffer, overload_cause
from crowdsim.report.common.answer import KeyFigure
from crowdsim.report.common.backlog import on_catching_up
from crowdsim.report.common.changes import change, told
from crowdsim.report.common.description import period, target_limit, target_name, under
from crowdsim.report.common.grid import Cell, Grid
from crowdsim.report.common.names import measure_unit, policy_title
from crowdsim.report.common.results import judged, main_measures, main_time, measured, row_name, telling
from crowdsim.report.common.said_back.rules import stopping_rule
from crowdsim.report.common.wording import (
    capital,
    counted,
    duration,
    interval,
    listed,
    mean,
    money_in,
    quoted,
    rounded,
    share,
)
from crowdsim.report.run import answers, futures, places, shifts
from crowdsim.scenario.model import Scenario
from crowdsim.studies.run import RunStudy

_MOST_NAMED = 3  # targets in one sentence
_FATES = {
    "unfinished": "left unfinished",
    "never_labelled": "decided with nobody having seen them",
    "abandoned": "abandoned before anyone begins them",
}


def _undone(study: RunStudy) -> str | None:
    if study.undone not in _FATES:  # the headline tells of the rest
        return None
    if study.undone == "abandoned" and not study.scenario.has_accuracy and not targets_of(study.scenario):
        return None  # this is then the headline too
    part = share(study.samples[study.featured].mean(study.undone))
    fate = _FATES[study.undone]
    return f"Take care: {part} of {study.scenario.nouns.tasks} are {fate}."


def _with(judgements: Mapping[str, Judgement], verdict: str) -> list[Judgement]:
    return [judgement for judgement in judgements.values() if judgement.verdict == verdict]


def headline(study: RunStudy) -> str:
    """Say which policy to use or how it stands, and whether other futures tell against that."""
    is_good = study.is_measured and study.verdicts[study.featured] in ("met", None) and not study.undone
    caveat = futures.caveat(study.futures[study.featured]) if study.futures and is_good else None
    return " ".join(filter(None, (_at_stated_values(study), places.caveat(study), caveat)))


def _at_stated_values(study: RunStudy) -> str:
    scenario, policy = study.scenario, study.featured
    nouns, sample = scenario.nouns, study.samples[policy]
    if not study.is_measured:
        return f"No {nouns.task} arrived in the measured time, so there is no result."
    if study.undone == "overloaded":
        return _overloaded(study)
    if len(study.samples) > 1:
        return _choice(study) if study.recommendation else _no_choice(study)
    if targets_of(scenario):
        finding = f"the service {standing(scenario, study.judgements[policy])}"
    elif time := sample.estimate("time_to_find_mean"):
        finding = f"trouble is found after {mean(time, duration)} on average"
    elif error := sample.estimate("error"):
        finding = f"{mean(error, share)} of {nouns.tasks} are decided wrongly"
    else:
        finding = _on_pace(scenario, sample)
    return _opening(under(scenario, policy), f"{finding}.")


def _opening(policy: str, sentence: str) -> str:
    """Begin a sentence with its policy, if one is named."""
    return capital(f"{policy.strip()}, {sentence}" if policy else sentence)


def _on_pace(scenario: Scenario, sample: Sample) -> str:
    """With no target and no errors to tell of, say how soon the work is done."""
    tasks = scenario.nouns.tasks
    if scenario.is_batch:
        fate = "is stopped" if sample.mean("unfinished") > 0 else "is done"
        return f"the batch {fate} after {duration(sample.mean('makespan'))}"
    if sample.mean("abandoned") > 0:
        wait = duration(sample.mean("wait_mean"))
        return f"{share(sample.mean('abandoned'))} of {tasks} are abandoned, and the average wait is {wait}"
    load = f" at a load of {sample.load:.0%}" if sample.load > 0 else ""
    return f"the service keeps up{load}, and 90% of {tasks} are done within {duration(sample.mean('turnaround_p90'))}"


def _overloaded(study: RunStudy) -> str:
    """The featured policy is overloaded only if all are."""
    scenario, sample = study.scenario, study.samples[study.featured]
    policies = "under every policy" if study.rival else under(scenario, study.featured)
    cause = overload_cause(scenario, sample) + (f" under {policy_title(study.featured)}" if study.rival else "")
    classes = sample.overloaded_classes
    whose = f" of class {listed(map(str, classes))}" if len(classes) < len(scenario.task_classes) else ""
    if only_checks_suffer(scenario, sample):
        skipped = share(sample.mean("rounds_skipped"))
        return _opening(policies, f"the service is overloaded, and {skipped} of checks are skipped: {cause}.")
    tasks = scenario.nouns.tasks
    return _opening(policies, f"the service is overloaded, and {tasks}{whose} pile up: {cause}.")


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
        return f"Use {title}: it is the only policy that {listed(_sole_merits(study))}."
    paid = bool(telling(["cost"], scenario, study.samples.values()))
    merit = {
        "total_cost": "costs least in pay and harm together",
        "cost": "costs least",
        "rounds_skipped": "skips the fewest checks",
        "time_to_find_mean": "finds trouble soonest" + (" among the cheapest" if paid else ""),
        "error": "is wrong least often" + (" among the cheapest" if paid else ""),
        "labels_per_task": f"needs the fewest {scenario.nouns.labels} among the "
        + ("cheapest and " if paid else "")
        + "most accurate",
    }[found.criterion]
    if has_targets:
        return f"Use {title}: of the policies that meet every target, it {merit}."
    among = "the policies that keep up" if any(one.overloaded for one in study.samples.values()) else "these policies"
    return f"No targets are set. Of {among}, {title} {merit}."


def _sole_merits(study: RunStudy) -> Iterator[str]:
    """Name what ruled out every policy but the featured one."""
    if any(sample.overloaded for sample in study.samples.values()):
        yield "keeps up"
    if study.judgements[study.featured]:
        yield f"{'is shown to meet' if 'unclear' in study.verdicts.values() else 'meets'} every target"
    own = study.futures[study.featured].verdict if study.futures else "missed"
    if own != "missed" and any(holding.verdict != own for holding in study.futures.values()):
        yield f"{'is shown to hold' if own == 'met' else 'may hold'} in enough futures"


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
    if any(sample.overloaded for sample in study.samples.values()):
        opening = f"both keeps up and {opening}"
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
    targets = [one.target for one in judgements]
    names = (f"{quoted(target_name(scenario, target))} ({target_limit(scenario, target)})" for target in targets)
    return f"the target{'s' if len(judgements) > 1 else ''} {listed(names)}"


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
    if study.verdict == "missed" and study.judgements[study.featured]:
        sought = "a rota and a rule that meet" if study.scenario.has_accuracy else "a rota that meets"
        yield f"To find {sought} the targets, try crowdsim plan."
    else:
        yield from why_unclear(study.scenario, study.judgements[study.featured])


def why_unclear(scenario: Scenario, judgements: Mapping[str, Judgement]) -> Iterator[str]:
    """Say why each unclear verdict is so, and how many runs should settle them."""
    unclear, runs = _with(judgements, "unclear"), scenario.replications
    if unclear and runs == 1:
        yield "One run gives no interval, so it cannot confirm a target. Add --replications 20."
        return
    needed = []
    for one in unclear[:_MOST_NAMED]:
        name = quoted(target_name(scenario, one.target))
        if one.is_overruled:
            yield f"{name} is unclear because it comes only after arrivals stop. Lengthen `duration`."
            continue
        if one.estimate is None or one.estimate.low is None:
            yield f"{name} is unclear because too few {scenario.nouns.tasks} arose on which to measure it."
            continue
        span = interval(one.estimate, measure_unit(one.target.measure, scenario.currency))
        when = f" ({one.part.name})" if one.part else ""
        found = f"{counted(runs, 'run')} put it anywhere from {span}{when}"
        yield f"{name} is unclear because {found}, on both sides of its target."
        if enough := one.runs_to_settle(runs):
            needed.append(enough)
        else:
            yield "Its mean lies so near the target that it would take thousands of runs to settle."
    if needed:
        yield f"If the mean is right, about {max(needed):,} runs will settle it: add --replications {max(needed)}."


def key_figures(study: RunStudy) -> list[KeyFigure]:
    """Of the featured policy: each target, then the error and the cost unless they are targets."""
    scenario, policy = study.scenario, study.featured
    sample, judgements = study.samples[policy], study.judgements[policy]
    figures: list[KeyFigure] = []
    for one in judgements.values():
        cell, limit = judged(one, scenario.currency), f"Target: {target_limit(scenario, one.target)}"
        note = f"{cell.note}\n{limit}".lstrip()
        figures.append(KeyFigure(target_name(scenario, one.target), cell.text, note, cell.verdict))
    if study.futures:
        figures.append(futures.key_figure(study.futures[policy]))
    others = ["error", *(["labels_per_task"] if len(figures) < 3 else []), *main_measures(scenario)]
    others += ["wait_mean"] if not scenario.has_accuracy and len(figures) < 3 else []
    shown = {*judgements, *({"backlog_cleared"} & {one.target.measure for one in judgements.values()})}
    for measure in telling((*others, "cost", "total_cost"), scenario, [sample]):
        if measure not in shown:
            cell = measured(scenario, sample, measure)
            figures.append(KeyFigure(row_name(scenario, measure), cell.text, cell.note))
    return figures


def differences_grid(study: RunStudy) -> Grid:
    """Each other policy, minus the featured one."""
    scenario, policy = study.scenario, study.featured
    wanted = ("error", "on_time", main_time(scenario), "labels_per_task", "cost")
    measures = telling((*wanted, "total_cost"), scenario, study.samples.values())
    rows = [
        [Cell.policy(other)] + [change(scenario, sample, study.samples[policy], measure).cell for measure in measures]
        for other, sample in study.samples.items()
        if other != policy
    ]
    note = (
        f"In each run, all policies meet the same {scenario.nouns.tasks} and the same people, so a difference "
        "can be clear even where two policies' own intervals overlap. It is clear only if its 95% interval leaves "
        "out 0. Points are percentage points."
    )
    head = [Cell("Policy"), *(Cell(row_name(scenario, measure)) for measure in measures)]
    return Grid(f"What would change, if you chose another in place of {policy_title(policy)}", head, rows, note)
