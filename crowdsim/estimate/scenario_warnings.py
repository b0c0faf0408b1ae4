"""Warnings that need no simulation: keys that are each sound, but together will not do what was meant."""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby

from crowdsim.dispatch import evidence
from crowdsim.engines.run_length import is_hopeless
from crowdsim.errors import listed
from crowdsim.estimate.answer_warnings import unheard_answers
from crowdsim.estimate.posts import on_too_few_posts
from crowdsim.estimate.span import presence_bias, tasks_bias
from crowdsim.scenario.model import Group, Scenario, Stage, TaskClass, Team
from crowdsim.scenario.nouns import Nouns
from crowdsim.scenario.policies import is_uniform
from crowdsim.scenario.usage import Reader, no_estimate
from crowdsim.scenario.value_warnings import likely_slips
from crowdsim.scenario.values.units import format_duration

BIAS = 0.02  # in a figure for a week
_RATES = ("sensitivity", "specificity")
_MOST_FOLLOWED = 100  # labels on one task
_MOST_OF_A_KIND = 5  # warnings, where many classes have the same fault


def scenario_warnings(scenario: Scenario) -> list[str]:
    """List the warnings. A check that does not understand the scenario says so in place of its own."""
    nouns = scenario.nouns
    declined = no_estimate(scenario, Reader.WARNINGS, "whether the people and the rules suit each other")
    found = [declined] if declined else [*_on_guessers(scenario, nouns), *_on_classes(scenario)]
    if declined := no_estimate(scenario, Reader.SIZE, "a run's size"):
        found.append(declined)
    found += on_too_few_posts(scenario)
    return [*scenario.file_warnings, *found, *_on_span(scenario, nouns), *likely_slips(scenario)]


class _Setting:
    """One class, with the people who can come to work on it and the policies that it runs under."""

    def __init__(self, scenario: Scenario, stages: list[Stage], policies: Sequence[str]) -> None:
        self.scenario, self.stages, self.task_class = scenario, stages, stages[0].task_class
        self.rules, self.nouns = self.task_class.dispatch, scenario.nouns
        self.teams = [team for team in scenario.teams if team.can_come and team.group.skill(self.task_class.name)]
        self.groups = {team.group_name: team.group for team in self.teams}
        self.has_uniform, self.has_adaptive = any(map(is_uniform, policies)), not all(map(is_uniform, policies))
        self.quota = math.ceil(self.rules.labels_per_task or 0) if self.has_uniform else 0

    @property
    def a_task(self) -> str:
        """It names the class only where that has people or rules of its own, so that equal warnings become one."""
        name, scenario = self.task_class.name, self.scenario
        is_special = scenario.has_skills or (scenario.has_accuracy and self.rules != scenario.dispatch)
        return f"{self.nouns.a_task} of class {name}" if name is not None and is_special else self.nouns.a_task


def _on_classes(scenario: Scenario) -> Iterator[str]:
    if any(group.awaits_shifts for group in scenario.predictors.values()):
        return  # who can come is for a plan to say
    policies = scenario.policies
    by_class = groupby(scenario.stages, lambda stage: stage.class_number)
    settings = [_Setting(scenario, list(stages), policies) for _, stages in by_class]
    checks = [_on_later_labels, _on_signing_early, _on_headcount, _on_steps, _on_late_help]
    judged = [setting for setting in settings if not setting.task_class.is_plain]
    on_decisions = [_on_unheard_answers] if scenario.answers else [_on_beliefs, _on_unheard_labels]
    for check in (*checks, *on_decisions):
        found = (one for setting in (settings if check in checks else judged) for one in check(setting))
        yield from list(dict.fromkeys(found))[:_MOST_OF_A_KIND]


def _on_later_labels(setting: _Setting) -> Iterator[str]:
    groups = setting.groups.values()
    gaps = [g.to_label + 1 for g in groups if g.to_label and not any(h.may_give(g.to_label + 1) for h in groups)]
    if gaps and min(gaps) <= _most_labels(setting):
        yield (
            f"Nobody may give {setting.nouns.label} number {min(gaps)} on {setting.a_task}, so one that needs it "
            "closes as exhausted. Check `from_label` and `to_label`, and that those groups have staff."
        )


def _on_signing_early(setting: _Setting) -> Iterator[str]:
    """Labels within the quota are handed out at once, so a later one may be given before an earlier one has landed."""
    groups, nouns = setting.groups, setting.nouns
    quota = max(setting.quota, setting.rules.min_labels if setting.has_adaptive else 0)
    slow = {name: group for name, group in groups.items() if setting.stages[0].service(group).mean}
    for name, group in groups.items():
        earlier = [other for other, peer in slow.items() if peer.from_label < group.from_label]
        if earlier and group.from_label <= quota:
            yield (
                f"The group {name} may give {nouns.a_task}'s {nouns.label} number {group.from_label} before those of "
                f"{listed(earlier)} have landed, so turnarounds are too short if it must wait for them. "
                "For work in a set order, such as a sign-off, use `steps`."
            )


def _most_labels(setting: _Setting) -> float:
    """The most that any policy may want for one task."""
    rules = setting.rules
    settled = max(2 * rules.agree - 1, rules.min_labels + 1 - rules.min_labels % 2) if rules.agree else math.inf
    return max(setting.quota, min(rules.max_labels or math.inf, settled) if setting.has_adaptive else 0)


def _people(teams: Sequence[Team]) -> float:
    return sum(math.inf if team.one_time else team.headcount for team in teams)


def _on_headcount(setting: _Setting) -> Iterator[str]:
    people, quotas = _people(setting.teams), {"labels_per_task": setting.quota}
    if setting.has_adaptive:
        quotas |= {"min_labels": setting.rules.min_labels, "agree": setting.rules.agree or 0}
    key = max(quotas, key=lambda key: quotas[key])
    if quotas[key] > people:
        yield (
            f"There are too few people: `{key}` asks for {quotas[key]} {setting.nouns.labels} on {setting.a_task}, "
            f"nobody sees one twice, and only {people} can ever come. Add people, or lower `{key}`."
        )


def _on_steps(setting: _Setting) -> Iterator[str]:
    """A step needs people who have not seen the task in a step that it always goes through."""
    before: list[tuple[Stage, int]] = []
    for stage in setting.stages:
        if stage.step is None or stage.by_machine or stage.step.conditions.unsure:
            continue
        people = _people([team for team in setting.teams if team.group_name in stage.groups])
        used = sum(labels for earlier, labels in before if set(earlier.groups) <= set(stage.groups))
        if used + stage.step.labels > people:
            yield (
                f"There are too few people for the step {stage.step_name}: by its end {setting.a_task} needs "
                f"{used + stage.step.labels} different people of {listed(stage.groups)}, and only {people} can ever "
                "come. It then closes as exhausted. Add people, or name another group under `by`."
            )
            return
        if stage.step.when is None:
            before.append((stage, stage.step.labels))


def _on_late_help(setting: _Setting) -> Iterator[str]:
    """A group that waits for longer than the target allows cannot help to meet it."""
    task_class, target = setting.task_class, setting.task_class.on_time
    allowed = min(task_class.decide_by or math.inf, target.within if target and not target.counting else math.inf)
    for name, group in setting.groups.items():
        if (skill := group.skill(task_class.name)) and skill.after >= allowed > 0:
            yield (
                f"The group {name} takes {setting.a_task} only after {format_duration(skill.after)}, by when it is "
                "late. If they are meant to keep it on time, shorten `after`."
            )


def _on_guessers(scenario: Scenario, nouns: Nouns) -> Iterator[str]:
    if any(is_hopeless(scenario, policy) for policy in scenario.policies):
        yield nouns.fill(
            "The dispatcher takes every {label} for a guess (an accuracy of 50%), so no {task} can ever reach the "
            "`confidence`. Check `accuracy`, or set `max_labels`."
        )
    chance = 1 / (len(scenario.answers) or 2)
    for name, group in scenario.predictors.items():
        if group.gold and not group.gold.trials and group.gold.prior[0] / sum(group.gold.prior) <= chance:
            yield (
                f"With no `trials`, a newcomer to {name} is taken for a guesser, whose {nouns.labels} count for "
                "nothing until hidden tests show otherwise. Give `gold` a `prior` such as [6, 2], which stands for 75%."
            )


def _on_beliefs(setting: _Setting) -> Iterator[str]:
    if (prevalence := setting.task_class.prevalence) in (0, 1):
        yield (
            f"At a `prevalence` of {prevalence:.0%} the answer is known before anyone looks. "
            "If one in a hundred was meant, write 1%."
        )
    sure = setting.rules.confidence
    if sure and not 1 - sure.negative < setting.rules.positive_above < sure.positive:
        yield (
            f"`positive_above` lies beyond `confidence`, so {setting.a_task} can close as sure of one answer and be "
            "decided the other way. Raise `confidence`."
        )


def _on_unheard_labels(setting: _Setting) -> Iterator[str]:
    """Where positives are rare, one reader's yes does not outweigh the prevalence, and every positive is missed."""
    rules, nouns, task_class = setting.rules, setting.nouns, setting.task_class
    if setting.scenario.machine or task_class.prevalence in (0, 1):  # a score can carry any task over the threshold
        return
    gap = evidence.logit(rules.positive_above) - evidence.logit(task_class.prevalence)
    side = 1 if gap > 0 else -1
    for key, most in _limits_on_labels(setting).items():
        if 0 < _furthest(setting, most, side) < abs(gap) - evidence.TOLERANCE:
            vote, decision, move = ("yes", "negative", "lower") if side > 0 else ("no", "positive", "raise")
            task = nouns.a_task if task_class.name is None else f"{nouns.a_task} of class {task_class.name}"
            yield (
                f"With `{key}` at {most}, {task} is decided {decision} even if every {nouns.label} says {vote}, "
                f"from people of average accuracy: that does not outweigh the `prevalence`. To let the "
                f"{nouns.labels} decide, {move} `positive_above`, or use the policy oldest with `agree`."
            )


def _on_unheard_answers(setting: _Setting) -> Iterator[str]:
    nouns = setting.nouns
    for key, most in _limits_on_labels(setting).items():
        if unheard := list(unheard_answers(setting.scenario, setting.task_class, setting.groups.values(), most)):
            yield (
                f"With `{key}` at {most}, {setting.a_task} is not decided {listed(unheard, 'or')} even if every "
                f"{nouns.label} says so, from people of average accuracy: that does not outweigh its rarity. To let "
                f"the {nouns.labels} decide, raise `{key}`, or use the policy oldest with `agree`."
            )


def _limits_on_labels(setting: _Setting) -> dict[str, int]:
    """Give the keys that close a task on its evidence after a few labels."""
    rules, limits = setting.rules, {"labels_per_task": setting.quota}
    if setting.has_adaptive and rules.max_labels and not rules.agree:
        limits["max_labels"] = rules.max_labels
    return {key: most for key, most in limits.items() if most <= _MOST_FOLLOWED}


def _furthest(setting: _Setting, labels: int, side: int) -> float:
    """How far so many labels can move the log-odds up (side 1) or down (-1), each from the best group for it."""
    beliefs = [(group, _believed(group, setting.task_class)) for group in setting.groups.values()]
    moves = [(group, max(side * evidence.step(vote, *rates) for vote in (0, 1))) for group, rates in beliefs]
    return sum(max((move for g, move in moves if g.may_give(n)), default=0) for n in range(1, labels + 1))


def _believed(group: Group, task_class: TaskClass) -> list[float]:
    """The sensitivity and specificity that the dispatcher takes an average member to have on this class."""
    skill = group.skill(task_class.name) or group
    assumed = group.assumed_accuracy if skill.assumed_accuracy is None else skill.assumed_accuracy
    own = group if group.gold else skill  # a test measures the usual accuracy
    laws = [getattr(own, key) or own.accuracy or getattr(group, key) or group.accuracy for key in _RATES]
    rates = [(law.mean if law else 1.0) if assumed is None else assumed for law in laws]
    return [min(max(rate, evidence.TOLERANCE), 1 - evidence.TOLERANCE) for rate in rates]


def _on_span(scenario: Scenario, nouns: Nouns) -> Iterator[str]:
    if declined := no_estimate(scenario, Reader.SPAN, "whether the measured time is a typical week"):
        yield declined
        return
    biases = {f"the number of {nouns.tasks}": tasks_bias(scenario)}
    biases |= {f"the presence of {name}": presence_bias(scenario, name) for name in scenario.predictors}
    what = max(biases, key=lambda what: abs(biases[what]))
    if abs(bias := biases[what]) > BIAS:
        cycles = "rounds and of weeks" if any(one.every for one in scenario.tasks.demands) else "weeks"
        yield (
            f"The measured time is not a typical week: it puts {what} {abs(bias):.0%} too "
            f"{'high' if bias > 0 else 'low'}, so costs and counts for a week are off. "
            f"Make `duration` a whole number of {cycles} longer than `warmup`."
        )
