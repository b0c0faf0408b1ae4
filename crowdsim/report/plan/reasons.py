"""Why a policy has no feasible plan, in sentences."""

from collections.abc import Iterator

from crowdsim.report.common.advice.requirements import requirement_name, requirement_names, unit_of
from crowdsim.report.common.settings import setting_name, settings_text
from crowdsim.report.common.wording import counted, estimate, listed, mean, stated
from crowdsim.scenario.model import Scenario
from crowdsim.studies.planning.explaining.obstacles import AMPLE, Obstacle
from crowdsim.studies.planning.judging.safety import HOLDS
from crowdsim.studies.planning.planner import Plan
from crowdsim.studies.planning.rota import staffed_teams
from crowdsim.studies.planning.searching.rules import ERRORS, limited_mistakes
from crowdsim.studies.planning.study import PlanStudy


def why_not(study: PlanStudy, plan: Plan) -> list[str]:
    """What cannot be met and the best value reached, then why."""
    obstacle, tested = plan.obstacle, plan.tested
    assert obstacle
    requirement = obstacle.requirement
    unit = unit_of(study.scenario, requirement)
    what = requirement_name(study.scenario, requirement)
    verb = "could be shown to meet" if requirement.verdict == "unclear" else "meets"
    together = " together with the rest" if obstacle.conflicts else ""
    reached = f": the nearest reaches {estimate(requirement.estimate, unit)}" if requirement.estimate else ""
    sentences = [f"No plan {verb} {what}{together}{reached}.", *_causes(study.scenario, plan, obstacle)]
    others = {name: one for name, one in tested.assessment.unmet.items() if name != obstacle.name}
    if others:
        sentences.append(f"The nearest plan also falls short of {requirement_names(study.scenario, others)}.")
    if tested.settings:
        sentences.append(f"The nearest plan has {settings_text(study.scenario, tested.settings)}.")
    return sentences + list(_ways_out(study, obstacle))


def _ways_out(study: PlanStudy, obstacle: Obstacle) -> Iterator[str]:
    scenario, failing = study.scenario, {obstacle.name: obstacle.requirement} | obstacle.conflicts
    if HOLDS in failing:
        yield "Lower `targets.holds_in`, or narrow a guess: crowdsim run shows which matters most."
    if "cost" in failing and study.criteria.minimise == "cost":
        if not limited_mistakes(scenario, "cost"):
            yield "No target limits mistakes, so the stopping rule was left as it is."
        yield "To find the fewest wrong decisions that this budget can buy, pass --minimise error."
    elif any(one.guard and one.target for one in failing.values()):
        yield "To see the plan that a guard rules out, pass --no-guards."


def _causes(scenario: Scenario, plan: Plan, obstacle: Obstacle) -> Iterator[str]:
    requirement = obstacle.requirement
    if requirement.target and requirement.target.measure == "backlog_cleared" and requirement.estimate is None:
        yield "In some runs the backlog is never cleared."
    elif requirement.target and requirement.estimate is None:
        yield "The runs hold nothing to measure it on. Remove the target, or lengthen the run."
        return
    if obstacle.conflicts:
        names = requirement_names(scenario, obstacle.conflicts)
        yield f"Some plans meet it, but they fail {names}, so one of these must give."
    if requirement.verdict == "unclear":
        yield (
            f"It is too close to call after {counted(plan.tested.assessment.replications, 'run')}, so this plan is "
            "unproven. Ease the target a little, or ask for more runs (--replications)."
        )
    if obstacle.reliefs:
        yield from _reliefs(scenario, obstacle)
    helps = {relief.cause for relief in obstacle.reliefs if relief.helps}
    at_top = [
        setting_name(scenario, key)
        for key, values in plan.searched.items()
        if len(values) > 1
        and plan.tested.settings[key] == values[-1]
        and ("staff" if key in staffed_teams(scenario) else "rule") in helps
    ]
    if at_top:
        yield f"The search reached the top of its range for {listed(at_top)}."


def _reliefs(scenario: Scenario, obstacle: Obstacle) -> Iterator[str]:
    nouns, target = scenario.nouns, obstacle.requirement.target
    unit = unit_of(scenario, obstacle.requirement)
    helps = {relief.cause: relief.helps for relief in obstacle.reliefs}
    for relief in obstacle.reliefs:
        figure = mean(relief.estimate, unit)
        gives = f"it would be {figure}" if relief.estimate else "it would be met"
        match relief.cause, relief.helps:
            case "other targets", True if relief.estimate:
                yield f"The best value reached, whatever happens to the other targets, is {figure}."
            case "correlation", True:
                floor = " that no staffing lowers" if not helps.get("staff") else ""
                yield (
                    f"Correlated errors (a correlation of {stated(scenario.tasks.correlation)}) put a floor under the "
                    f"error{floor}: some {nouns.tasks} fool everyone. With independent errors {gives}."
                )
            case "staff", True:
                yield f"More people would help: with {AMPLE} times the staff {gives}. Allow more with --vary."
            case "staff", False if not obstacle.conflicts and relief.estimate:
                yield f"More people do not help: with {AMPLE} times the staff it is {figure}."
            case "max_labels", True:
                yield f"The cap of `max_labels` holds it back: with twice as many allowed, {gives}."
            case "deadline", True:
                yield f"The `decide_by` deadline holds it back: with twice the time, {gives}."
            case "rule", True:
                yield f"A stricter stopping rule would help: with the people for it, {gives}. Allow one with --vary."
    helps.pop("other targets", None)
    if any(helps.values()) or obstacle.conflicts or obstacle.requirement.verdict == "unclear":
        return
    if target and target.measure in ERRORS:
        yield f"More {nouns.labels} of this accuracy did not help either. Ease the target, or find better people."
    elif target and target.measure == "found":
        yield "Too much trouble escapes the checks that it meets in that time. Shorten `every`, or ease the target."
    elif obstacle.name == "cost":
        yield "No plan in the ranges searched costs so little."
    elif obstacle.name == "utilisation":
        yield "These people are busy whenever they are present, however many there are."
    elif helps:
        yield (
            f"The {nouns.labels} take longer than is allowed, or {nouns.tasks} come while no shift is on. "
            "Check `service` and the shifts' hours."
        )
    else:
        yield "There are no posts to add. Let more people drop in: vary their arrival rate with --vary."
