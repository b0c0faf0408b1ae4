"""A predictor: someone who comes, labels tasks for a while, and leaves."""

from collections.abc import Generator
from functools import partial
from typing import Any

import simpy

from crowdsim.dispatch import rules
from crowdsim.engines.agents.dispatcher import Dispatcher, Process, Request
from crowdsim.engines.agents.logbook import Logbook
from crowdsim.engines.agents.moments import Moment
from crowdsim.engines.agents.person import Person
from crowdsim.engines.agents.sources import LabelSource
from crowdsim.engines.agents.task import Task
from crowdsim.engines.parameters import NO_PATIENCE_LIMIT
from crowdsim.engines.records import NOT_YET
from crowdsim.world import draws
from crowdsim.world.clock import LABELS_LAND, NEVER, OTHER_WORK_ENDS, SHIFTS_END


class Predictor:
    def __init__(self, number: int, person: Person, dispatcher: Dispatcher, source: LabelSource, log: Logbook) -> None:
        self.number, self.person, self.dispatcher, self.source, self.log = number, person, dispatcher, source, log
        self.env, self.terms = dispatcher.env, dispatcher.terms
        self.team = self.terms.teams[person.team]
        self.bands = range(self.team.first_band, self.team.last_band)
        self.present = False

    def arrive(self, now: int, shift_start: int, capacity: int, walk_in: int) -> None:
        """A visit begins. For someone still present, it only renews their capacity."""
        self.visit = len(self.log.left)
        self.capacity, self.shift_start, self.shift_end = capacity, shift_start, shift_start + self.team.shift_length
        stays = self.person.passed and not self.present
        self.log.left.append(NOT_YET if stays else now)
        if stays:
            self.present, self.now = True, now
            self.env.process(self.stay(self.visit, walk_in))

    def stay(self, visit: int, walk_in: int) -> Process:
        """Ask for a task, label it, do other work and ask again, until capacity, the shift or patience runs out."""
        labels = 0
        while self.now < self.shift_end:
            break_begins, break_ends = rules.next_break(
                self.terms.breaks, self.team.first_break, self.team.last_break, self.shift_start, self.now
            )
            if break_begins <= self.now:
                yield from self.do_other_work(break_ends)
                continue
            offer = yield self.wait_for_task(walk_in, labels, break_begins)
            if offer is None:
                self.now = int(self.env.now)
                if self.now == break_begins:
                    continue
                break
            key = yield from self.label(*offer)
            labels += 1
            if self.capacity == 0:
                break
            other_work = draws.duration(self.terms.durations, self.team.other_work, key, rules.OTHER_WORK)
            yield from self.do_other_work(self.now + other_work)
        self.present = False
        self.log.left[visit] = self.now
        if self.team.is_staff:
            self.dispatcher.retire(self.number)

    def wait_for_task(self, walk_in: int, labels: int, break_begins: int) -> simpy.Event:
        """It succeeds with the dispatcher's offer, or with None if the wait ends without one."""
        reply = simpy.Event(self.env)
        request = self.now, self.number, self.person, self.bands, reply

        def set_alarm(_: simpy.Event | None = None) -> None:
            if not reply.triggered:
                time, phase = rules.end_of_waiting(self.out_of_patience(walk_in, labels), self.shift_end, break_begins)
                if time < NEVER:
                    alarm = Moment(self.env, time - self.now, phase, self.number)
                    alarm.callbacks.append(partial(self.give_up, request, reply))

        if offers := self.dispatcher.ask(request):
            offers.callbacks.append(set_alarm)  # most get a task in this instant, and need none
        else:
            set_alarm()
        return reply

    def out_of_patience(self, walk_in: int, labels: int) -> int:
        if self.team.patience == NO_PATIENCE_LIMIT:
            return NEVER
        key = rules.patience_key(self.team.key, walk_in)
        return self.now + draws.duration(self.terms.durations, self.team.patience, key, labels)

    def give_up(self, request: Request, reply: simpy.Event, _: simpy.Event) -> None:
        if not reply.triggered:
            self.dispatcher.withdraw(request)
            reply.succeed(None)

    def label(self, now: int, task: Task, position: int, collision: bool) -> Generator[simpy.Event, Any, int]:
        """A label in hand is finished, whatever ends meanwhile. Returns the key of its draws."""
        self.now, key, person = now, rules.label_key(task.key, position), self.person
        label = self.source.answer(self.number, person, task, key)
        step = rules.step(label, person.believed_sensitivity, person.believed_specificity)
        end = self.now + draws.duration(self.terms.durations, self.team.service, key, rules.SERVICE)
        self.capacity -= 1
        row = self.log.enter((self.now, end, step, task.number, self.number, self.visit, label, collision, False))
        yield Moment(self.env, end - self.now, LABELS_LAND, self.number)
        self.now = end
        if self.dispatcher.receive(task, label, step):
            self.log.used.append(row)
        return key

    def do_other_work(self, until: int) -> Process:
        """Unlike a label, it stops with the shift."""
        end = min(until, self.shift_end)
        if end > self.now:
            self.log.duties.append((self.now, end, self.number))
            yield Moment(
                self.env, end - self.now, SHIFTS_END if end == self.shift_end else OTHER_WORK_ENDS, self.number
            )
            self.now = end
