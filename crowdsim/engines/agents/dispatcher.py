"""The dispatcher as an agent. Its rules are in dispatch/; this gives them SimPy's clock, and wakes those it answers."""

from collections.abc import Generator
from dataclasses import dataclass
from typing import Any

import simpy

from crowdsim.dispatch import dispatcher, requests
from crowdsim.dispatch.plain_job import PlainJob
from crowdsim.dispatch.state import A_TEST, NONE
from crowdsim.engines.agents.moments import OfferRound
from crowdsim.world.clock import DEADLINES, TASKS_AGE, TASKS_LEAVE

Process = Generator[simpy.Event, Any, None]
_ON_ALARM = {DEADLINES: dispatcher.expire, TASKS_AGE: dispatcher.age, TASKS_LEAVE: dispatcher.abandon}


@dataclass(slots=True)
class Offer:
    row: int  # of the label, or A_TEST
    stage: int
    position: int  # of the label on its task


class Dispatcher:
    def __init__(self, env: simpy.Environment, job: PlainJob) -> None:
        self.env, self.job = env, job
        self.replies: dict[int, simpy.Event] = {}  # by seat; each succeeds with an Offer
        self.round = OfferRound(env)
        self.all_closed = env.event()

    def work(self) -> Process:
        """Wake once all else in an instant has happened, and offer work to the free predictors."""
        while True:
            yield self.round
            self.round = OfferRound(self.env)
            now = int(self.env.now)
            dispatcher.begin_round(self.job)
            while (row := dispatcher.next_offer(self.job, now)) != NONE:
                seat, offer = self._offer(row)
                self.replies.pop(seat).succeed(offer)
            self._follow_up()

    def _offer(self, row: int) -> tuple[int, Offer]:
        """The position is read now, since the task may be handed out again before this predictor wakes."""
        if row == A_TEST:
            return self.job.tested_seat, Offer(row, self.job.tested_stage, position=0)
        label = self.job.labels[row]
        return label.seat, Offer(row, label.stage, self.job.tasks[label.task].started)

    def ask(self, seat: int, reply: simpy.Event, now: int) -> OfferRound | None:
        """Return the round of offers, if there is one to come in this instant."""
        self.replies[seat] = reply
        dispatcher.ask(self.job, seat, now)
        self._follow_up()
        return self.round if self.round.is_called else None

    def withdraw(self, seat: int) -> None:
        requests.withdraw(self.job, seat)
        self.replies.pop(seat).succeed(None)

    def admit(self, number: int, now: int) -> None:
        dispatcher.admit(self.job, number, now)
        self._follow_up()

    def receive(self, row: int, answer: int, now: int) -> None:
        dispatcher.receive(self.job, row, answer, now)
        self._follow_up()

    def receive_test(self, seat: int, is_positive: bool, is_right: bool, now: int) -> None:
        dispatcher.receive_test(self.job, seat, is_positive, is_right, now)
        self._follow_up()

    def sound_alarm(self, number: int, phase: int, now: int) -> None:
        _ON_ALARM[phase](self.job, number, now)
        self._follow_up()

    def retire(self, seat: int, now: int) -> None:
        dispatcher.retire(self.job, seat, now)
        self._follow_up()

    @property
    def is_done(self) -> bool:
        return not self.job.open_tasks and self.job.admitted == len(self.job.tasks)

    def _follow_up(self) -> None:
        if self.job.offers_due and not self.round.is_called:
            self.round.call()
        if not self.job.open_tasks and self.is_done and not self.all_closed.triggered:
            self.all_closed.succeed()
