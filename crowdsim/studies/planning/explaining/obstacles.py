"""Why no plan was found. Each cause is tested, by lifting it from the nearest plan and simulating again."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from crowdsim.analysis.estimates import Estimate, student
from crowdsim.analysis.targets import Verdict, target_values
from crowdsim.studies.planning.confirmation import FEWEST_TO_CONFIRM, Tested, measure_at
from crowdsim.studies.planning.judging.guards import KEEPING_UP
from crowdsim.studies.planning.judging.requirements import Requirement
from crowdsim.studies.planning.judging.year import YEAR
from crowdsim.studies.planning.rota import staffed_teams
from crowdsim.studies.planning.searching.rules import CONFIDENCE, ERRORS, QUOTA
from crowdsim.studies.planning.searching.search import Search
from crowdsim.studies.planning.trials import Evaluator
from crowdsim.studies.variations import Settings

Cause = Literal["other targets", "correlation", "staff", "max_labels", "rule", "deadline"]
AMPLE = 4  # times the staff


@dataclass(frozen=True)
class Relief:
    """What becomes of the requirement with one cause lifted."""

    cause: Cause
    estimate: Estimate | None
    verdict: Verdict
    helps: bool


@dataclass(frozen=True)
class Obstacle:
    name: str  # of the requirement that the nearest plan misses most
    requirement: Requirement
    conflicts: dict[str, Requirement]  # if some plans do meet it: what the nearest of those misses instead
    reliefs: list[Relief]

    @property
    def lacks_posts(self) -> bool:
        return not self.conflicts and any(one.cause == "staff" and one.helps for one in self.reliefs)


def obstacle_to(nearest: Tested, search: Search, fresh: Evaluator) -> Obstacle:
    unmet = nearest.assessment.unmet
    name = next((name for name, one in unmet.items() if not one.guard), next(iter(unmet)))
    if name.startswith(YEAR) or not all(name in one.assessment.requirements for one in search.candidates):
        return Obstacle(name, unmet[name], {}, [])  # the search has not judged every plan on it
    meeting = [one.assessment for one in search.candidates if one.assessment.requirements[name].verdict == "met"]
    rivals = [one for one in meeting if one.verdict == "missed"]
    other = min(rivals, key=lambda one: one.shortfall).unmet if rivals else {}
    conflicts = {key: one for key, one in other.items() if one.verdict == "missed"}
    reliefs = []
    # An overloaded plan is no evidence of what can be reached.
    working = [one for one in search.candidates if not one.assessment.requirements[KEEPING_UP].shortfall]
    record = min(working or search.candidates, key=lambda one: one.assessment.requirements[name].shortfall)
    alone: tuple[Cause, Settings] = ("other targets", record.trial.settings)
    for cause, settings in (alone, *_lifted(nearest, name)):
        if trial := fresh.trial(nearest.settings | settings):
            lifted = measure_at(fresh, trial, FEWEST_TO_CONFIRM)
            if after := lifted.assessment.requirements.get(name):
                reliefs.append(Relief(cause, after.estimate, after.verdict, _helps(nearest, lifted, name)))
    return Obstacle(name, unmet[name], conflicts, reliefs)


def _lifted(nearest: Tested, name: str) -> Iterator[tuple[Cause, Settings]]:
    scenario, rules = nearest.scenario, nearest.scenario.dispatch
    ample = {key: AMPLE * max(team.headcount, 1) for key, team in staffed_teams(scenario).items()}
    target = nearest.assessment.requirements[name].target
    is_error = target is not None and target.measure in ERRORS
    if is_error and scenario.tasks.correlation:
        yield "correlation", {"tasks.correlation": 0}
    if ample and name != "cost":
        yield "staff", ample
    if not is_error:
        return
    if rules.max_labels:
        yield "max_labels", {"dispatch.max_labels": 2 * rules.max_labels}
    if scenario.tasks.decide_by:
        yield "deadline", {"tasks.decide_by": f"{math.ceil(2 * scenario.tasks.decide_by)}s"}
    stricter: Settings = {}
    if rules.labels_per_task:
        quota = 2 * math.ceil(rules.labels_per_task) + 1  # odd, as two votes do no better than one
        stricter = {key: max(count, quota) for key, count in ample.items()} | {QUOTA: quota}
    if rules.confidence:
        sides = scenario.resolved()["dispatch"]["confidence"]
        stricter |= {f"{CONFIDENCE}.{side}": 1 - (1 - sure) / 10 for side, sure in sides.items()}
    if rules.agree:
        stricter["dispatch.agree"] = rules.agree + 1
    if stricter:
        yield "rule", ample | stricter


def _helps(nearest: Tested, lifted: Tested, name: str) -> bool:
    """Whether it meets the requirement, or clearly closes a fifth of the gap."""
    before, after = nearest.assessment.requirements[name], lifted.assessment.requirements[name]
    if after.verdict == "met" or not (before.target and before.estimate):
        return after.verdict == "met"
    if before.target.measure == "backlog_cleared":  # its time stands still while the last of it leave unseen
        return after.shortfall < 0.8 * before.shortfall
    old = target_values(nearest.scenario, nearest.trial.first(len(lifted.sample)), before.target)
    change = student(target_values(lifted.scenario, lifted.sample, before.target) - old)
    gap = before.target.limit - before.estimate.mean
    return bool(change and change.excludes_zero and gap and change.mean / gap > 0.2)
