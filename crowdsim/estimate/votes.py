"""What the stopping rule does with one task's labels, leaving queues, deadlines and budgets aside."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from crowdsim.dispatch import evidence, rules
from crowdsim.dispatch.setup import rule_from
from crowdsim.estimate.capacity import group_shares
from crowdsim.scenario.answers import stated_confusions
from crowdsim.scenario.model import Scenario, TaskClass
from crowdsim.scenario.policies import is_uniform
from crowdsim.scenario.usage import Reader, require
from crowdsim.world import labels
from crowdsim.world.clock import NEVER
from crowdsim.world.people import Recruits
from crowdsim.world.streams import Stream
from crowdsim.world.tasks import TASK
from crowdsim.world.triage import draw_readings

LONGEST = 300  # labels on one task; a task still open after so many is followed no further
_TRIALS = 4000  # tasks of each truth, and people of each group
_MOST_PATTERNS = 16
_THINNING = 100  # of tasks in order of their scores, one in so many is followed
_STREAM = Stream(("votes",))  # fixed, so that an estimate does not move with the scenario's seed


@dataclass(frozen=True)
class Pattern:
    """Labels from people of average accuracy, and where they leave a task."""

    votes: tuple[int, ...]
    chance: float  # of a positive, as the dispatcher reckons it
    reason: str | None  # why the task closes; None if it needs another label
    decision: int | None  # None if it is open, or a coin decides


class SampleTask(NamedTuple):
    """The last three are the machine's reading, if there is one."""

    hardness: float
    score: float = 0.0
    evidence: float = 0.0
    vote: int = 0


class Voter(NamedTuple):
    """Someone who gives one label on a task of a known truth."""

    key: int  # the source of their luck
    chance: float  # of being right
    probit: float
    shared_errors: float
    believed_sensitivity: float
    believed_specificity: float


def sample_tasks(scenario: Scenario, truth: int, random: np.random.Generator) -> list[SampleTask]:
    """Draw tasks of one truth. Their scores are evenly spread, so that a threshold cuts off its true share."""
    if scenario.machine is None:
        return [SampleTask(hardness) for hardness in random.standard_normal(_TRIALS).tolist()]
    tasks = np.zeros(_TRIALS * _THINNING, TASK)
    tasks["truth"], tasks["key"] = truth, random.integers(2**62, size=len(tasks))
    tasks["hardness"] = random.standard_normal(len(tasks))
    readings = draw_readings(scenario, scenario.machine, tasks)
    kept = random.permutation(np.argsort(readings.percentile)[_THINNING // 2 :: _THINNING])
    return list(map(SampleTask, *(column[kept].tolist() for column in (tasks["hardness"], *readings))))


class Panel:
    """A sample of the people who would give the labels of one class, with groups weighted by their capacity."""

    def __init__(self, scenario: Scenario, task_class: TaskClass | None = None) -> None:
        require(scenario, Reader.VOTES, "what the stopping rule asks for")
        task_class = task_class or scenario.task_classes[0]
        self.scenario, self.dispatch = scenario, task_class.dispatch
        self.shares = {name: share or 1e-9 for name, share in group_shares(scenario).items()}
        self.people = {}
        for name in dict.fromkeys(team.group_name for team in scenario.teams if team.can_come):
            if (group := scenario.predictors[name]).skill(task_class.name):
                recruits = Recruits(0, group, True, _STREAM / name)
                drawn = recruits.draw_profiles(_TRIALS, [task_class.name or ""], stated_confusions(scenario))[:, 1]
                if drawn["passed"].any():
                    self.people[name] = drawn[drawn["passed"]]
        self.most_labels = self._most_labels()
        self._followed: dict[tuple[str, float], np.ndarray] = {}

    def groups(self, position: int) -> tuple[str, ...]:
        """Those who may give the label in this position, counting from 1."""
        return tuple(name for name in self.people if self.scenario.predictors[name].may_give(position))

    def headcount(self, groups: Iterable[str]) -> int:
        """Count the people of these groups who can work on the class. It is NEVER or more if new ones keep coming."""
        able = self.people.keys() & groups
        teams = [team for team in self.scenario.teams if team.can_come and team.group_name in able]
        return sum(NEVER if team.one_time else team.headcount for team in teams)

    def _most_labels(self) -> int:
        """Nobody labels a task twice, so each label uses up a person: one of those whose turn ends soonest."""
        free = {name: self.headcount([name]) for name in self.people}
        for position in range(1, LONGEST + 1):
            able = [name for name in self.groups(position) if free[name]]
            if not able:
                return position - 1
            free[min(able, key=lambda name: self.scenario.predictors[name].to_label or NEVER)] -= 1
        return NEVER

    def _weights(self, groups: Iterable[str]) -> dict[str, float]:
        shares = {name: self.shares[name] for name in groups if name in self.people}
        return {name: share / math.fsum(shares.values()) for name, share in shares.items()}

    def patterns(self, policy: str, prevalence: float) -> list[Pattern]:
        """The shortest patterns, as many lengths as can be read at a glance. Orders that end alike are listed once."""
        rule, dispatch = rule_from(self.dispatch, policy), self.dispatch
        quota = math.ceil(dispatch.labels_per_task or 0) if is_uniform(policy) else dispatch.min_labels
        found: list[Pattern] = []
        still_open: list[tuple[tuple[int, ...], float]] = [((), evidence.logit(prevalence))]
        for position in range(1, min(self.most_labels, LONGEST) + 1):
            rates = self._typical_rates(position)
            distinct: dict[tuple[int, float], tuple[tuple[int, ...], float]] = {}
            for votes, z in still_open:
                for vote in (1, 0):
                    moved = z + evidence.step(vote, *rates)
                    distinct.setdefault((sum(votes) + vote, round(moved, 6)), ((*votes, vote), moved))
            level = [self._outcome(rule, quota, votes, z) for votes, z in distinct.values()]
            if position >= min(quota, self.most_labels):
                if found and len(found) + len(level) > _MOST_PATTERNS:
                    break
                found += level if len(level) <= _MOST_PATTERNS // 2 else _closest_calls(level, dispatch.positive_above)
            still_open = [state for state, now in zip(distinct.values(), level, strict=True) if now.reason is None]
            if not still_open or len(still_open) > _TRIALS:
                break
        return found

    def _typical_rates(self, position: int) -> tuple[float, float]:
        weights = self._weights(self.groups(position))
        sensitivity, specificity = (
            math.fsum(weight * self.people[name][rate].mean() for name, weight in weights.items())
            for rate in ("believed_sensitivity", "believed_specificity")
        )
        return sensitivity, specificity

    def _outcome(self, rule: rules.StoppingRule, quota: int, votes: tuple[int, ...], z: float) -> Pattern:
        yes, no = sum(votes), len(votes) - sum(votes)
        reason = rules.closing_reason(rule, quota, yes, no, z)
        if reason == rules.OPEN and len(votes) < self.most_labels:
            return Pattern(votes, evidence.sigmoid(z), None, None)
        reason = rules.EXHAUSTED if reason == rules.OPEN else reason
        decision = rules.decision(rule, reason, yes, no, z, coin=-1)
        return Pattern(votes, evidence.sigmoid(z), rules.REASONS[reason], None if decision < 0 else decision)

    def reach(self, policy: str, prevalence: float) -> np.ndarray:
        """The share of tasks that get a first label, a second... It sums to the expected labels per task.

        Exact under UNI. Otherwise a sample of tasks is followed to the end, since people's differences matter:
        two strong labels may settle what two average ones do not.
        """
        if is_uniform(policy):
            quota = min(self.dispatch.labels_per_task or 0, self.most_labels)
            return np.minimum(1, quota - np.arange(math.ceil(quota)))
        return np.trim_zeros(self._wanted(policy, prevalence)[: min(self.most_labels, LONGEST)], "b")

    def exhausted(self, policy: str, prevalence: float) -> float:
        """The share of tasks that want another label when nobody is left to give it."""
        if is_uniform(policy):
            return min(max((self.dispatch.labels_per_task or 0) - self.most_labels, 0), 1)
        return float(self._wanted(policy, prevalence)[self.most_labels]) if self.most_labels <= LONGEST else 0.0

    def _wanted(self, policy: str, prevalence: float) -> np.ndarray:
        """The share of tasks that are still open after no label, one, two..."""
        if (policy, prevalence) not in self._followed:
            positive, negative = (self._follow(policy, prevalence, truth) for truth in (1, 0))
            self._followed[policy, prevalence] = prevalence * positive + (1 - prevalence) * negative
        return self._followed[policy, prevalence]

    def _follow(self, policy: str, prevalence: float, truth: int) -> np.ndarray:
        rule, quota = rule_from(self.dispatch, policy), self.dispatch.min_labels
        random, prior = (_STREAM / truth).generator, evidence.logit(prevalence)
        tasks = [(one.hardness, 0, prior + one.evidence) for one in sample_tasks(self.scenario, truth, random)]
        if self.scenario.machine and not quota:
            tasks = [(hardness, yes, z) for hardness, yes, z in tasks if not rules.is_sure(rule, z)]
        wanted, stands_for = np.zeros(LONGEST + 1), 1 / _TRIALS
        wanted[0] = len(tasks) / _TRIALS
        for position in range(1, min(self.most_labels, LONGEST) + 1):
            if position % 10 == 0 and len(tasks) > _TRIALS // 10:  # long tasks need fewer samples, and take the time
                stands_for *= len(tasks) / len(tasks[::2])
                tasks = tasks[::2]
            voters = self.voters(self.groups(position), truth, len(tasks), random)
            still_open = []
            for (hardness, yes, z), voter in zip(tasks, voters, strict=True):
                vote, move = self.vote(voter, truth, hardness)
                if rules.closing_reason(rule, quota, yes + vote, position - yes - vote, z + move) == rules.OPEN:
                    still_open.append((hardness, yes + vote, z + move))
            if not (tasks := still_open):
                break
            wanted[position] = len(tasks) * stands_for
        return wanted

    def draw(self, groups: Iterable[str], count: int, random: np.random.Generator) -> np.ndarray:
        """Draw so many people from these groups, as rows of PERSON."""
        weights = self._weights(groups)
        sizes = random.multinomial(count, list(weights.values()))
        drawn = [random.choice(self.people[name], size) for name, size in zip(weights, sizes, strict=True)]
        return random.permutation(np.concatenate(drawn))

    def voters(self, groups: Iterable[str], truth: int, count: int, random: np.random.Generator) -> list[Voter]:
        """Draw so many people from these groups, to label tasks of this truth."""
        rate = "sensitivity" if truth else "specificity"
        columns = [rate, f"{rate}_probit", "shared_errors", "believed_sensitivity", "believed_specificity"]
        people = self.draw(groups, count, random)[columns].tolist()
        keys = random.integers(2**62, size=count).tolist()
        return [Voter(key, *person) for key, person in zip(keys, people, strict=True)]

    def vote(self, voter: Voter, truth: int, hardness: float) -> tuple[int, float]:
        """Return this person's label, and the move that it makes in the log-odds."""
        correlation = voter.shared_errors * self.scenario.tasks.correlation
        vote = truth if labels.is_right(voter.key, voter.chance, voter.probit, hardness, correlation) else 1 - truth
        return vote, evidence.step(vote, voter.believed_sensitivity, voter.believed_specificity)


def _closest_calls(level: list[Pattern], threshold: float) -> list[Pattern]:
    """Of many patterns of one length, the four around the point where the decision turns."""
    closest = sorted(level, key=lambda pattern: abs(evidence.logit(pattern.chance) - evidence.logit(threshold)))[:4]
    return [pattern for pattern in level if pattern in closest]
