"""A real job's state, which changes only by events. It trusts them: api/dispatcher.py has checked each."""

import heapq
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from crowdsim.dispatch import dispatcher, learning, line, rules
from crowdsim.dispatch.own_line import OwnLine
from crowdsim.dispatch.own_policy import Policy, policy_name
from crowdsim.dispatch.plain_job import PlainJob
from crowdsim.dispatch.setup import ASSUMPTION_WEIGHT, Setup, set_up
from crowdsim.dispatch.state import NONE, UNLIMITED
from crowdsim.engines.introduction import introduce
from crowdsim.live.intake import Intake
from crowdsim.live.store import Event
from crowdsim.scenario.model import Scenario
from crowdsim.scenario.values.units import milliseconds
from crowdsim.world.streams import Stream

Name = str | int  # a user's id for a task or a worker
USUAL_TEST_SHARE = 0.05  # for a group without `gold`, once the job has test questions
DEADLINE, AGE, LEASE = range(3)  # in the order that they sound within an instant


class Item(NamedTuple):
    """A task or a test question, as it was added."""

    task_class: int
    truth: int | None
    score: float | None
    number: int  # NONE for a test question


class Loan(NamedTuple):
    """What a worker has in hand."""

    item: Name
    row: int  # of its label; NONE for a test question
    since: int
    until: int


class Answer(NamedTuple):
    label: int
    started: int
    submitted: int


@dataclass
class Member:
    seat: int
    group: str
    loan: Loan | None = None
    handed: dict[Name, int] = field(default_factory=dict)  # all that they were ever given, and when last
    next_test: int = 0  # a place in LiveJob.tests


class LiveJob:
    def __init__(self, scenario: Scenario, policy: str | Policy) -> None:
        self.scenario, self.has_budget = scenario, scenario.has_budget
        self.intake = Intake(scenario, policy_name(policy))
        own_line = None
        if isinstance(policy, Policy):
            own_line = OwnLine(policy, scenario, (Stream((scenario.seed, 0)) / "policy").generator)
        self.job = PlainJob(
            _live_setup(scenario, policy_name(policy)), [], 0 if self.has_budget else UNLIMITED, own_line
        )
        self.items: dict[Name, Item] = {}
        self.names: list[Name] = []  # by task number
        self.tests: list[Name] = []
        self.members: dict[Name, Member] = {}
        self.seated: list[Member] = []
        self.answers: dict[Name, dict[Name, Answer]] = {}  # by item, then by worker
        self.alarms: list[tuple[int, int, int]] = []  # a heap of times, kinds, and task numbers or seats
        self.events = self.now = self.ahead = 0

    def apply(self, event: Event) -> None:
        self.now, self.ahead = event.time, event.ahead
        while self.has_alarms_by(event.time):
            self._sound(*heapq.heappop(self.alarms))
        if event.kind != "wait":
            getattr(self, f"_on_{event.kind}")(*event.details)
        self.events += 1

    def has_alarms_by(self, time: int) -> bool:
        return bool(self.alarms) and self.alarms[0][0] <= time

    def choose(self, worker: Name) -> Name | None:
        """Return what this worker should get next. Nothing changes until a `hand` event says that they got it."""
        member, job = self.members[worker], self.job
        person = job.workers[member.seat]
        if not person.can_work or not job.budget:
            return None
        number, _ = line.choose(job, member.seat, self.now)
        if number == NONE:
            return None
        gold = self.scenario.predictors[member.group].gold
        is_due = (gold and person.tests < gold.trials) or learning.is_test_due(job, member.seat)
        if is_due and member.next_test < len(self.tests):
            return self.tests[member.next_test]
        return self.names[number]

    def _on_add(self, name: Name, task_class: int, truth: int | None, score: float | None) -> None:
        job = self.job
        self.answers[name] = {}
        if truth is not None:
            self.items[name] = Item(task_class, truth, score, NONE)
            self.tests.append(name)
            job.beliefs_change = True
            return
        arrived = max(self.now, job.tasks[-1].arrived) if job.tasks else self.now  # tasks age in the order added
        task, share = self.intake.next_task(task_class, score, arrived)
        number = job.add_task(task)
        self.items[name] = Item(task_class, None, score, number)
        self.names.append(name)
        job.budget += share if self.has_budget else 0
        dispatcher.admit(job, number, arrived)
        self._set_alarms(number)

    def _on_join(self, worker: Name, group: str) -> None:
        job, seat = self.job, self.job.new_seat()
        dispatcher.meet(job, seat, seat, [team.group_name for team in self.scenario.teams].index(group))
        for profile, person in enumerate(self.intake.newcomers[group]):
            introduce(job, seat, profile, person)
        job.workers[seat].tests_right = 0.0  # they have sat no test yet
        self.members[worker] = Member(seat, group)
        self.seated.append(self.members[worker])

    def _on_hand(self, worker: Name, name: Name, lease: int) -> None:
        member, number = self.members[worker], self.items[name].number
        if number == NONE:
            learning.count_turn(self.job, member.seat, learning.is_test_due(self.job, member.seat))
            member.next_test += 1
            row = NONE
        else:
            learning.count_turn(self.job, member.seat, False)
            row = dispatcher.assign(self.job, member.seat, number, NONE, self.now)
        member.loan, member.handed[name] = Loan(name, row, self.now, self.now + lease), self.now
        heapq.heappush(self.alarms, (member.loan.until, LEASE, member.seat))

    def _on_submit(self, worker: Name, name: Name, label: int) -> None:
        member, item, job = self.members[worker], self.items[name], self.job
        self.answers[name][worker] = Answer(label, member.handed[name], self.now)
        row = NONE
        if member.loan and member.loan.item == name:
            row, member.loan = member.loan.row, None
        if item.truth is not None:
            self._mark_test(member, item.truth, label)
            return
        if row == NONE:  # its lease had run out
            if not self._is_still_wanted(member, item.number):
                self._rule_out(member, item.number)
                return
            row = dispatcher.assign(job, member.seat, item.number, NONE, self.now)
        dispatcher.receive(job, row, label, self.now)

    def _on_abandon(self, worker: Name) -> None:
        """They stay among the task's labellers, and so are not offered it again."""
        self._take_back(self.members[worker], may_have_it_again=False)

    def _mark_test(self, member: Member, truth: int, label: int) -> None:
        person, gold = self.job.workers[member.seat], self.scenario.predictors[member.group].gold
        dispatcher.receive_test(self.job, member.seat, truth == 1, label == truth, self.now)
        if gold and person.tests == gold.trials and person.tests_right / person.tests < (gold.pass_mark or 0) - 1e-12:
            dispatcher.retire(self.job, member.seat, self.now)

    def _is_still_wanted(self, member: Member, number: int) -> bool:
        job, task = self.job, self.job.tasks[number]
        team = job.teams[job.workers[member.seat].team]
        return bool(job.budget) and task.lane in job.team_lanes[team.first : team.end]

    def _rule_out(self, member: Member, number: int) -> None:
        """Nobody gets a task that they have answered. It goes back in line, since lanes remember who may take what."""
        self.job.labellers[number].add(member.seat)
        dispatcher.age(self.job, number, self.now)

    def _take_back(self, member: Member, may_have_it_again: bool) -> None:
        loan, member.loan = member.loan, None
        if loan and loan.row != NONE:
            if may_have_it_again:
                self.job.labellers[self.items[loan.item].number].discard(member.seat)
            dispatcher.release(self.job, loan.row, self.now)

    def _set_alarms(self, number: int) -> None:
        task = self.job.tasks[number]
        task_class = self.intake.classes[task.task_class]
        skills = [group.takes.get(task_class.name or "") for group in self.scenario.predictors.values() if group.takes]
        waits = {(skill.after, AGE) for skill in skills if skill and skill.after}
        for wait, kind in waits | {(task_class.decide_by or 0, DEADLINE)}:
            if wait and task.reason == rules.OPEN:
                heapq.heappush(self.alarms, (task.arrived + milliseconds(wait), kind, number))

    def _sound(self, time: int, kind: int, number: int) -> None:
        if kind == DEADLINE:
            dispatcher.expire(self.job, number, time)
        elif kind == AGE:
            dispatcher.age(self.job, number, time)
        elif (loan := self.seated[number].loan) and loan.until == time:
            self._take_back(self.seated[number], may_have_it_again=True)


def _live_setup(scenario: Scenario, policy: str) -> Setup:
    """Anyone may still turn up, so no task runs out of people. Nobody has sat a test before they first ask."""
    setup = set_up(scenario, policy)
    teams = [
        replace(
            given,
            trials=0,
            first_positives=ASSUMPTION_WEIGHT,
            first_negatives=ASSUMPTION_WEIGHT,
            test_share=given.test_share if team.group.gold else USUAL_TEST_SHARE,
        )
        for given, team in zip(setup.teams, scenario.teams, strict=True)
    ]
    return replace(setup, teams=teams, supply=[UNLIMITED] * len(setup.supply))
