"""The model as docs/model.md words it, by brute force: at each instant it looks at every task and every person.

It shares the world and the random draws with the engines, and none of their rules or containers.
"""

import math
from decimal import Decimal, localcontext
from fractions import Fraction
from functools import cache
from statistics import NormalDist
from types import SimpleNamespace

from crowdsim.engines.parameters import parameters_for
from crowdsim.world import draws
from crowdsim.world.labels import ANSWER, OTHER_WORK, SERVICE

NORMAL = NormalDist()


def logit(p):
    return math.log(p / (1 - p))


@cache
def gain(nano_log_odds, sensitivity, specificity):
    """The mutual information of truth and label, in enough digits to order tasks that are nearly sure."""
    with localcontext(prec=110):
        se, sp, p = Decimal(sensitivity), Decimal(specificity), 1 / (1 + (Decimal(-nano_log_odds) / 10**9).exp())
        says_yes, on_positive, on_negative = (
            -q * q.ln() - (1 - q) * (1 - q).ln() for q in (p * se + (1 - p) * (1 - sp), se, sp)
        )
        return says_yes - p * on_positive - (1 - p) * on_negative


def rows(table):
    return [SimpleNamespace(**dict(zip(table.dtype.names, row, strict=True))) for row in table.tolist()]


class Referee:
    def __init__(self, world, policy):
        self.scenario, self.policy, self.dispatch = world.scenario, policy, world.scenario.dispatch
        self.laws = parameters_for(world.scenario, policy)  # only for the draws of durations
        self.patience_keys = world.patience_keys()
        self.duration = round(self.scenario.duration * 1000)
        self.last_instant = self.duration * (1 if self.scenario.is_batch else 2)
        while world.roster.until < self.last_instant:
            world.draw_more_visits()
        self.visits, self.people, self.tasks = rows(world.roster.visits), rows(world.roster.people), rows(world.tasks)
        self.threshold = logit(self.dispatch.positive_above)
        each = Fraction(str(self.dispatch.labels_per_task or 0))
        self.budget = math.floor(each * len(self.tasks)) if self.scenario.is_batch and each else math.inf
        for number, task in enumerate(self.tasks):
            quota = math.floor((number + 1) * each) - math.floor(number * each)
            vars(task).update(number=number, labels=[], closed=None, is_here=False)
            task.quota = quota if policy == "uni" else self.dispatch.min_labels
            task.z = logit(self.scenario.task_classes[task.task_class].prevalence)
        teams = self.scenario.teams
        self.strangers = [team.group for team in teams if team.one_time and team.can_come]
        for number, person in enumerate(self.people):
            team = teams[person.team]
            vars(person).update(number=number, group=team.group, shift=team.shift, doing=None, until=None)
            person.may_return = team.can_come and not team.one_time
        self.now, self.labels, self.duties, self.left = 0, [], [], []

    def play(self):
        while not self.instant():
            times = [self.duration, self.last_instant, *(v.start for v in self.visits[len(self.left) :][:1])]
            times += [time for task in self.tasks if task.closed is None for time in (task.arrived, task.due)]
            times += [time for p in self.people if p.doing for time in (p.until, p.shift_end, *p.break_starts)]
            self.now = min(time for time in times if time > self.now)
        for task in self.open_tasks():
            self.close(task, "unfinished")
        return self

    def is_over(self):
        is_due = self.scenario.is_batch or self.now > self.duration
        return is_due and all(task.closed is not None for task in self.tasks)

    def instant(self):
        """Returns whether the run has ended."""
        while True:
            for person in self.doing("label", due=True):
                self.land(person)
                if self.is_over():
                    return True
            for task in self.open_tasks():
                if task.due == self.now:
                    self.close(task, "deadline")
            if self.now == self.last_instant or (self.now >= self.duration and not self.open_tasks()):
                return True
            for task in self.tasks:
                if task.arrived == self.now and not task.is_here:
                    self.admit(task)
            if self.is_over():
                return True
            for person in self.people:
                called_away = person.doing == "wait" and self.now in person.break_starts
                if called_away or (person.doing in ("wait", "other") and self.now == person.shift_end):
                    self.go_on(person)
            while len(self.left) < len(self.visits) and self.visits[len(self.left)].start == self.now:
                self.begin(self.visits[len(self.left)])
                if self.is_over():
                    return True
            for person in self.doing("other", due=True):
                self.go_on(person)
            free = sorted(self.doing("wait"), key=lambda person: (person.since, person.number))
            if not sum(self.offer(person) for person in free):
                break
        for person in self.doing("wait", due=True):
            self.leave(person)
        return False

    def doing(self, what, due=False):
        return [person for person in self.people if person.doing == what and (not due or person.until == self.now)]

    def open_tasks(self):
        return [task for task in self.tasks if task.is_here and task.closed is None]

    def draw(self, person, law, key, slot):
        return draws.duration(self.laws.durations, getattr(self.laws.teams[person.team], law), key, slot)

    def begin(self, visit):
        person = self.people[visit.person]
        person.capacity, person.visit = visit.capacity, len(self.left)
        person.shift_end = visit.shift_start + person.shift.length * 1000 if person.shift else math.inf
        pauses = person.shift.pauses if person.shift else ()
        person.break_starts = {visit.shift_start + a * 1000: visit.shift_start + b * 1000 for a, b in pauses}
        self.left.append(self.now)
        if not person.passed:
            person.may_return = False
            self.give_up_on_the_exhausted()
        elif not person.doing:
            person.stay, person.done, self.left[-1] = person.visit, 0, -1
            person.patience_key = draws.mix(self.patience_keys[person.team], visit.number)
            self.go_on(person)

    def go_on(self, person):
        resumes = [end for start, end in person.break_starts.items() if start <= self.now < end]
        if self.now >= person.shift_end:
            self.leave(person)
        elif resumes:
            self.work_until(person, resumes[0])
        else:
            person.doing, person.since, person.until = "wait", self.now, math.inf
            if person.group.arrivals:
                person.until = self.now + self.draw(person, "patience", person.patience_key, person.done)

    def work_until(self, person, end):
        person.doing, person.until = "other", min(end, person.shift_end)
        if person.until > self.now:
            self.duties.append((self.now, person.until, person.number))
        else:
            self.go_on(person)

    def leave(self, person):
        person.doing, self.left[person.stay] = None, self.now
        if person.group.staff:
            person.may_return = False

    def admit(self, task):
        task.is_here = True
        if self.policy == "uni" and not task.quota:
            self.close(task, "quota")
        elif not self.budget:
            self.close(task, "budget")
        self.give_up_on_the_exhausted()

    def place(self, task, person):
        if len(task.labels) < task.quota:
            order = (
                (task.arrived, 0, len(task.labels)) if self.policy == "oldest" else (0, task.arrived, len(task.labels))
            )
            return task.task_class, *order, task.number
        doubt, rates = (
            round(abs(task.z - self.threshold) * 1e9),
            (person.believed_sensitivity, person.believed_specificity),
        )
        if self.policy == "ig" and abs(sum(rates) - 1) >= 1e-4:
            z = round(task.z * 1e9)
            doubt = abs(z) if rates[0] == rates[1] else gain(z, *rates).copy_negate()
        order = (task.arrived, 1, doubt) if self.policy == "oldest" else (1, 0, doubt)
        return task.task_class, *order, task.number

    def offer(self, person):
        line = [
            task
            for task in self.open_tasks()
            if person.group.may_give(len(task.labels) + 1)
            and (len(task.labels) < task.quota or (self.policy != "uni" and all(one.landed for one in task.labels)))
        ]
        line.sort(key=lambda task: self.place(task, person))
        fresh = [task for task in line if all(one.predictor != person.number for one in task.labels)]
        if not fresh or len(self.labels) == self.budget:
            return False
        task, rho = fresh[0], self.scenario.tasks.correlation
        rho *= 1 if person.group.shared_errors is None else person.group.shared_errors
        key = draws.mix(task.key, len(task.labels) + 1)
        error = math.sqrt(rho) * task.hardness + math.sqrt(1 - rho) * NORMAL.inv_cdf(draws.uniform(key, ANSWER))
        is_right = error < NORMAL.inv_cdf(person.sensitivity if task.truth else person.specificity)
        person.doing, person.until = "label", self.now + self.draw(person, "service", key, SERVICE)
        person.label = SimpleNamespace(start=self.now, end=person.until, task=task.number, predictor=person.number)
        vars(person.label).update(label=int(is_right == task.truth), collision=task is not line[0], visit=person.visit)
        vars(person.label).update(key=key, landed=False, used=False)
        person.capacity -= 1
        task.labels.append(person.label)
        self.labels.append(person.label)
        return True

    def land(self, person):
        label, se, sp = person.label, person.believed_sensitivity, person.believed_specificity
        task = self.tasks[label.task]
        label.landed, label.used = True, task.closed is None
        if label.used:
            task.z += math.log(se / (1 - sp) if label.label else (1 - se) / sp)
            if len(task.labels) >= task.quota and all(one.landed for one in task.labels):
                self.close_if_settled(task)
        if len(self.labels) == self.budget and all(one.landed for one in self.labels):
            for task in self.open_tasks():
                self.close(task, "budget")
        person.done += 1
        if person.capacity:
            self.work_until(person, self.now + self.draw(person, "other_work", label.key, OTHER_WORK))
        else:
            self.leave(person)
        self.give_up_on_the_exhausted()

    def close_if_settled(self, task):
        yes, sure = sum(one.label for one in task.labels), self.dispatch.confidence
        no = len(task.labels) - yes
        if self.policy == "uni":
            self.close(task, "quota")
        elif self.dispatch.agree and max(yes, no) >= self.dispatch.agree and yes != no:
            self.close(task, "agreed")
            task.decision = int(yes > no)
        elif sure and not -logit(sure.negative) + 1e-9 < task.z < logit(sure.positive) - 1e-9:
            self.close(task, "confident")
        elif len(task.labels) >= (self.dispatch.max_labels or math.inf):
            self.close(task, "max_labels")

    def give_up_on_the_exhausted(self):
        for task in self.open_tasks():
            had = {one.predictor for one in task.labels}
            groups = self.strangers + [p.group for p in self.people if p.may_return and p.number not in had]
            if all(one.landed for one in task.labels) and not any(g.may_give(len(had) + 1) for g in groups):
                self.close(task, "exhausted")

    def close(self, task, reason):
        task.closed, task.reason = self.now, reason
        task.decision = task.coin if abs(task.z - self.threshold) <= 1e-9 else int(task.z > self.threshold)
