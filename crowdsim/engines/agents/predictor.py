"""A predictor: someone who comes, labels tasks for a while, and leaves."""

from collections.abc import Generator, Sequence
from functools import partial
from typing import Any

import simpy

from crowdsim.dispatch.dispatcher import start_at_base
from crowdsim.dispatch.state import A_TEST
from crowdsim.dispatch.weighing import usual_weight
from crowdsim.engines import trouble
from crowdsim.engines.agents.dispatcher import Offer, Process
from crowdsim.engines.agents.moments import Moment
from crowdsim.engines.agents.person import Person
from crowdsim.engines.agents.workplace import Work, Workplace
from crowdsim.engines.parameters import NO_PATIENCE_LIMIT
from crowdsim.engines.records import LAST_TEST, NOT_YET, OTHER_DUTY, TEST
from crowdsim.world import clock, draws, labels
from crowdsim.world.clock import LABELS_LAND, NEVER, OTHER_WORK_ENDS, SHIFTS_END

COUNT_EVERY = 4096  # labels


class Predictor:
    def __init__(self, number: int, seat: int, profiles: Sequence[Person], workplace: Workplace) -> None:
        self.number, self.seat = number, seat
        self.person, self.profiles = profiles[0], profiles
        self.workplace, self.dispatcher = workplace, workplace.dispatcher
        self.env, self.parameters = workplace.dispatcher.env, workplace.parameters
        self.team = self.parameters.teams[self.person.team]
        self.worker = self.dispatcher.job.workers[seat]
        self.present = False

    def arrive(self, now: int, shift_start: int, capacity: int, walk_in: int) -> None:
        """A visit begins. For someone still present, it only renews their capacity. `walk_in` is its number."""
        left = self.workplace.left
        self.visit, self.capacity = len(left), capacity
        self.shift_start, self.shift_end = shift_start, shift_start + self.team.shift_length
        if self.person.passed and self.worker.can_work and not self.present:
            left.append(NOT_YET)
            self.present, self.now = True, now
            start_at_base(self.dispatcher.job, self.seat)
            self.env.process(self.stay(self.visit, walk_in))
        else:
            left.append(now)

    def stay(self, visit: int, walk_in: int) -> Process:
        """Ask for a task, label it, do other work and ask again, until capacity, the shift or patience runs out."""
        given = 0
        while self.now < self.shift_end:
            break_begins, break_ends = clock.next_break(
                self.parameters.breaks, self.team.first_break, self.team.last_break, self.shift_start, self.now
            )
            if break_begins <= self.now:
                yield from self.do_other_work(break_ends)
                continue
            offer = yield self.wait_for_task(walk_in, given, break_begins)
            self.now = int(self.env.now)
            if offer is None:
                if self.now == break_begins:
                    continue
                break
            key = yield from (self.sit_test if offer.row == A_TEST else self.label)(offer)
            given += 1
            if self.capacity == 0 or not self.worker.can_work:
                break
            other_work = draws.duration(self.parameters.durations, self.team.other_work, key, labels.OTHER_WORK)
            yield from self.do_other_work(self.now + other_work)
        self.leave(visit)

    def wait_for_task(self, walk_in: int, given: int, break_begins: int) -> simpy.Event:
        """The event succeeds with the dispatcher's offer, or with None if the wait ends without one."""
        reply = simpy.Event(self.env)

        def set_alarm(_: simpy.Event | None = None) -> None:
            if reply.triggered:
                return
            out_of_patience = self.out_of_patience(walk_in, given)
            time, phase = clock.end_of_waiting(out_of_patience, self.shift_end, break_begins)
            if time < NEVER:
                alarm = Moment(self.env, time - self.now, phase, self.number)
                alarm.callbacks.append(partial(self.give_up, reply))

        if offers := self.dispatcher.ask(self.seat, reply, self.now):
            offers.callbacks.append(set_alarm)  # most get a task in this instant, and need none
        else:
            set_alarm()
        return reply

    def out_of_patience(self, walk_in: int, given: int) -> int:
        if self.team.patience == NO_PATIENCE_LIMIT:
            return NEVER
        key = draws.mix(self.workplace.team_keys[self.person.team], walk_in)
        return self.now + draws.duration(self.parameters.durations, self.team.patience, key, given)

    def give_up(self, reply: simpy.Event, _: simpy.Event) -> None:
        if not reply.triggered:
            self.dispatcher.withdraw(self.seat)

    def label(self, offer: Offer) -> Generator[simpy.Event, Any, int]:
        """A label in hand is finished, whatever ends meanwhile. Return the key of its draws."""
        workplace, job = self.workplace, self.dispatcher.job
        row, position = offer.row, offer.position
        label = job.labels[row]
        task_class = job.classes[job.tasks[label.task].task_class]
        if task_class.checks_for_trouble and position == 1:
            trouble.look(workplace.scene, job, label.task, self.now)
        key = labels.label_key(workplace.task_keys[label.task], position)
        answer = workplace.source.answer(self.number, self.profiles[task_class.profile], label.task, key)
        end = self.now + label.travel + self.service(offer, key)
        self.capacity -= 1
        label.step = usual_weight(job, row, answer)  # on record even if it never lands
        workplace.work.append(Work(end, self.visit, answer))
        if row % COUNT_EVERY == 0:
            workplace.world.count_labels(row)
        yield Moment(self.env, end - self.now, LABELS_LAND, self.number)
        self.now = end
        self.dispatcher.receive(row, answer, end)
        return key

    def sit_test(self, offer: Offer) -> Generator[simpy.Event, Any, int]:
        """To the person it is a label like any other. The questions are positive and negative in turn."""
        duties, sat = self.workplace.duties, self.worker.hidden_tests
        key = labels.hidden_key(self.workplace.team_keys[self.person.team], self.number, sat)
        start, end, place = self.now, self.now + self.service(offer, key), len(duties)
        self.capacity -= 1
        duties.append((start, end, self.number, TEST))
        yield Moment(self.env, end - start, LABELS_LAND, self.number)
        self.now, is_positive = end, sat % 2 == 0
        self.dispatcher.receive_test(self.seat, is_positive, labels.passes_test(key, self.person, is_positive), end)
        if not self.worker.can_work:
            duties[place] = start, end, self.number, LAST_TEST
        return key

    def service(self, offer: Offer, key: int) -> int:
        law = self.parameters.services[self.dispatcher.job.teams[self.person.team].first_service + offer.stage]
        return draws.duration(self.parameters.durations, law, key, labels.SERVICE)

    def do_other_work(self, until: int) -> Process:
        """Unlike a label, it stops with the shift."""
        end = min(until, self.shift_end)
        if end > self.now:
            self.workplace.duties.append((self.now, end, self.number, OTHER_DUTY))
            phase = SHIFTS_END if end == self.shift_end else OTHER_WORK_ENDS
            yield Moment(self.env, end - self.now, phase, self.number)
            self.now = end

    def leave(self, visit: int) -> None:
        self.present = False
        self.workplace.left[visit] = self.now
        if self.team.is_staff:
            self.dispatcher.retire(self.seat, self.now)
        elif not self.team.is_recurring:
            self.workplace.free_seat(self.seat)
