"""The dispatcher: it hands out tasks, takes in labels, and closes a task when it has had enough."""

from bisect import bisect_left, insort
from collections.abc import Generator
from typing import Any

import simpy

from crowdsim.dispatch import rules
from crowdsim.engines.agents.line import Line
from crowdsim.engines.agents.moments import Bell
from crowdsim.engines.agents.person import Person
from crowdsim.engines.agents.supply import Supply
from crowdsim.engines.agents.task import Task
from crowdsim.engines.parameters import Parameters

Process = Generator[simpy.Event, Any, None]


# A free predictor: since when, their number, and so on. Requests sort as work is offered: longest free first.
# The reply succeeds with the time, the task, the label's position on it, and whether it was a collision.
Request = tuple[int, int, Person, range, simpy.Event]


class Dispatcher:
    def __init__(self, env: simpy.Environment, terms: Parameters, line: Line, task_count: int) -> None:
        self.env, self.terms, self.rule, self.line = env, terms, terms.rule, line
        self.supply = Supply(terms)
        self.requests: list[Request] = []
        self.open: dict[int, Task] = {}
        self.unclosed = task_count  # those yet to arrive too
        self.budget = terms.budget
        self.under_way = 0
        self.bell = Bell(env)
        self.all_closed = env.event()

    def work(self) -> Process:
        """Wake once all else in an instant has happened, and offer work to the free predictors."""
        while True:
            yield self.bell
            self.bell = Bell(self.env)
            at = 0
            while at < len(self.requests) and self.line.waiting and self.budget:
                if self._offer(*self.requests[at][1:]):
                    del self.requests[at]
                else:
                    at += 1

    def ask(self, request: Request) -> simpy.Event | None:
        """Returns the round of offers, if there is one to come in this instant."""
        insort(self.requests, request)
        self._ring()
        return self.bell if self.bell.is_rung else None

    def withdraw(self, request: Request) -> None:
        del self.requests[bisect_left(self.requests, request[:2])]

    def admit(self, task: Task) -> None:
        self.open[task.number] = task
        if self.rule.policy == rules.UNI and task.quota == 0:
            self.close(task, rules.QUOTA)
        elif self.budget == 0:
            self.close(task, rules.BUDGET)
        else:
            self._keep_or_give_up(task)

    def receive(self, task: Task, label: int, step: float) -> bool:
        """A label lands. Returns whether it came in time to be used."""
        self.under_way -= 1
        task.under_way -= 1
        used = task.reason == rules.OPEN
        if used:
            task.log_odds += step
            task.yes += label
            task.no += 1 - label
            if task.under_way == 0:
                reason = rules.closing_reason(self.rule, task.quota, task.yes, task.no, task.log_odds)
                if reason != rules.OPEN:
                    self.close(task, reason)
        if self.budget == 0 and self.under_way == 0:
            self.close_all(rules.BUDGET)
        elif task.reason == rules.OPEN:
            self._keep_or_give_up(task)
        return used

    def retire(self, predictor: int) -> None:
        """Someone has failed the test, or is staff at capacity."""
        if self.supply.retire(predictor):
            for task in [task for task in self.open.values() if self.supply.is_exhausted(task)]:
                self.close(task, rules.EXHAUSTED)

    def close(self, task: Task, reason: int) -> None:
        if task.place:
            self.line.remove(task)
        task.closed, task.reason = int(self.env.now), reason
        task.decision = rules.decision(self.rule, reason, task.yes, task.no, task.log_odds, task.coin)
        task.labellers.clear()
        del self.open[task.number]
        self.unclosed -= 1
        if self.unclosed == 0:
            self.all_closed.succeed()

    def close_all(self, reason: int) -> None:
        for task in list(self.open.values()):
            self.close(task, reason)

    def _offer(self, predictor: int, person: Person, bands: range, reply: simpy.Event) -> bool:
        now = int(self.env.now)
        choice = self.line.choose(predictor, person, bands, now)
        if choice is None:
            return False
        task, collision = choice
        self.line.remove(task)
        if task.started == 0:
            task.first_start = now
        task.started += 1
        task.under_way += 1
        task.labellers.add(predictor)
        task.band = rules.band_of(self.terms.band_starts, task.started + 1)
        if task.started > self.supply.most_labels:
            self.supply.most_labels = task.started
        self.budget -= 1
        self.under_way += 1
        if rules.is_available(self.rule.policy, task.started, task.under_way, task.quota):
            self.line.add(task)
            self._ring()  # its next label may be one for somebody who was just passed over
        reply.succeed((now, task, task.started, collision))
        return True

    def _keep_or_give_up(self, task: Task) -> None:
        if self.supply.is_exhausted(task):
            self.close(task, rules.EXHAUSTED)
        elif not task.place and rules.is_available(self.rule.policy, task.started, task.under_way, task.quota):
            self.line.add(task)
            self._ring()

    def _ring(self) -> None:
        if self.requests and self.line.waiting and not self.bell.is_rung:
            self.bell.ring()
