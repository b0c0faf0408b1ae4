"""A predictor: someone who comes, labels tasks for a while, and leaves."""

from collections.abc import Generator
from typing import Any

import simpy

from crowdsim.agents.dispatcher import Dispatcher, Process, Request
from crowdsim.agents.logbook import Logbook
from crowdsim.agents.moments import Moment
from crowdsim.agents.person import Person
from crowdsim.agents.sources import LabelSource
from crowdsim.agents.task import Task
from crowdsim.core import draws, rules
from crowdsim.core.clock import LABELS_LAND, NEVER, OTHER_WORK_ENDS, SHIFTS_END
from crowdsim.core.records import NOT_YET
from crowdsim.core.terms import NO_PATIENCE_LIMIT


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
        patience_key, labels = rules.patience_key(self.team.key, walk_in), 0
        while self.now < self.shift_end:
            break_begins, break_ends = rules.next_break(
                self.terms.breaks, self.team.first_break, self.team.last_break, self.shift_start, self.now
            )
            if break_begins <= self.now:
                yield from self.do_other_work(break_ends)
                continue
            offer = yield from self.wait_for_task(self.out_of_patience(patience_key, labels), break_begins)
            if offer is None:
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

    def out_of_patience(self, key: int, labels: int) -> int:
        if self.team.patience == NO_PATIENCE_LIMIT:
            return NEVER
        return self.now + draws.duration(self.terms.durations, self.team.patience, key, labels)

    def wait_for_task(self, out_of_patience: int, break_begins: int) -> Generator[simpy.Event, Any, Any]:
        """Returns the dispatcher's offer, or None if the wait ends without one."""
        request = Request(self.now, self.number, self.person, self.bands, simpy.Event(self.env))

        def give_up(_: simpy.Event) -> None:
            if not request.reply.triggered:
                self.dispatcher.withdraw(request)
                request.reply.succeed(None)

        self.dispatcher.ask(request)
        time, phase = rules.end_of_waiting(out_of_patience, self.shift_end, break_begins)
        if time < NEVER:
            Moment(self.env).at(time, phase, self.number).callbacks.append(give_up)
        offer = yield request.reply
        self.now = int(self.env.now)
        return offer

    def label(self, task: Task, position: int, collision: bool) -> Generator[simpy.Event, Any, int]:
        """A label in hand is finished, whatever ends meanwhile. Returns the key of its draws."""
        key, person = rules.label_key(task.key, position), self.person
        label = self.source.answer(self.number, person, task, key)
        step = rules.step(label, person.believed_sensitivity, person.believed_specificity)
        end = self.now + draws.duration(self.terms.durations, self.team.service, key, rules.SERVICE)
        self.capacity -= 1
        row = self.log.enter((self.now, end, step, task.number, self.number, self.visit, label, collision, False))
        yield Moment(self.env).at(end, LABELS_LAND, self.number)
        self.now = end
        if self.dispatcher.receive(task, label, step, end):
            self.log.used.append(row)
        return key

    def do_other_work(self, until: int) -> Process:
        """Unlike a label, it stops with the shift."""
        end = min(until, self.shift_end)
        if end > self.now:
            self.log.duties.append((self.now, end, self.number))
            yield Moment(self.env).at(end, SHIFTS_END if end == self.shift_end else OTHER_WORK_ENDS, self.number)
            self.now = end
