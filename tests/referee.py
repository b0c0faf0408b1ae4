"""The model as docs/model.md words it, by brute force: at each instant it looks at every task and every person.

It shares the world and the random draws with the engines, and none of their rules or containers.
"""

import math
from collections import Counter
from decimal import Decimal, localcontext
from fractions import Fraction
from functools import cache
from statistics import NormalDist
from types import SimpleNamespace

from scipy.special import expit

from crowdsim.engines.parameters import parameters_for
from crowdsim.world import draws
from crowdsim.world.clock import TASKS_LEAVE
from crowdsim.world.labels import ANSWER, OTHER_WORK, SERVICE, named_answer
from crowdsim.world.triage import draw_samples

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
        self.scenario, self.policy = world.scenario, policy
        self.team_keys = world.team_keys()
        self.duration = round(self.scenario.duration * 1000)
        self.last_instant = self.duration * (1 if self.scenario.is_batch else 2)
        while world.roster.until < self.last_instant:
            world.draw_more_visits()
        self.visits, self.people, self.tasks = rows(world.roster.visits), rows(world.roster.people), rows(world.tasks)
        self.classes = self.scenario.task_classes
        self.sites = list(self.scenario.map.sites.values()) if self.scenario.map else []
        self.answers, self.mistakes = self.scenario.answers, parameters_for(self.scenario, policy).mistakes
        self.trouble = rows(world.trouble)
        self.prepare_tasks(world)
        self.special, self.profiles = self.scenario.classes_with_own_accuracy, list(map(rows, world.roster.profiles))
        teams = self.scenario.teams
        self.strangers = [team for team in teams if team.one_time and team.can_come]
        for number, person in enumerate(self.people):
            team = teams[person.team]
            vars(person).update(number=number, own_team=team, group=team.group, shift=team.shift)
            person.doing = person.until = None
            self.first_beliefs(person)
            person.may_return = team.can_come and not team.one_time
        self.now, self.labels, self.duties, self.left = 0, [], [], []

    def prepare_tasks(self, world):
        each = [Fraction(str(kind.dispatch.labels_per_task or 0)) for kind in self.classes]
        together, seen, labels = len(set(each)) == 1 and self.scenario.tasks.has_demand, Counter(), 0
        leaves = {alarm.task: alarm.time for alarm in rows(world.alarms) if alarm.phase == TASKS_LEAVE}
        left_out = draw_samples(self.scenario, world.tasks).tolist()
        for number, task in enumerate(self.tasks):
            kind, own = self.classes[task.task_class], each[task.task_class]
            place = number if together else seen[task.task_class]
            seen[task.task_class] += 1
            quota = math.floor((place + 1) * own) - math.floor(place * own)
            labels += quota
            vars(task).update(number=number, kind=kind, rule=kind.dispatch, labels=[], closed=None, is_here=False)
            task.quota = quota if self.policy == "uni" else task.rule.min_labels
            task.z, task.threshold = logit(kind.prevalence), logit(task.rule.positive_above)
            task.due = task.arrived + round(kind.decide_by * 1000) if kind.decide_by else math.inf
            task.leaves, task.priority = leaves.get(number, math.inf), (kind.priority, 1)
            skills = [group.takes.get(kind.name) for group in self.scenario.predictors.values() if group.takes]
            task.opens = [task.arrived + skill.after * 1000 for skill in skills if skill]
            steps = (task.rule.steps or {}).values()
            task.to_do = [(step, not left_out[number] >> bit & 1) for bit, step in enumerate(steps)]
            task.step, task.machine_votes, task.final = None, [], None
            if self.answers:
                shares = [kind.answers.get(name, 0) / sum(kind.answers.values()) for name in self.answers]
                task.logs, task.coin = [math.log(max(share, 1e-9)) for share in shares], task.key >> 32
                task.z = self.gap(task)
            task.is_watched = kind.checks_sites and self.scenario.trouble is not None
            if self.scenario.trouble:
                task.z = self.prior_of_check(task) if task.is_watched else 0.0
            if world.readings:
                task.score, evidence, task.vote = (column[number].item() for column in world.readings)
                task.z += evidence
                task.priority = (kind.priority, task.score <= (self.scenario.machine.first_above or 1))
        self.budget = labels if self.scenario.is_batch and all(each) else math.inf

    def first_beliefs(self, person):
        """Each profile holds right answers and questions: on positive tasks, and on negative ones."""
        gold, person.has_one_rate = person.group.gold, person.group.sensitivity is None
        trials = [gold.trials if person.has_one_rate else (gold.trials + side) // 2 for side in (1, 0)] if gold else []
        weights = [count + sum(gold.prior) for count in trials] or [10, 10]
        for own in self.profiles[person.number]:
            rates = own.believed_sensitivity, own.believed_specificity
            own.counts = [[rate * weight, weight] for rate, weight in zip(rates, weights, strict=True)]
        sides = self.profiles[person.number][0].counts[: 2 - person.has_one_rate]
        person.score = sum(right - gold.prior[0] for right, _ in sides) if gold else 0
        person.turns = person.tests = 0
        person.is_gone = False

    def credit(self, person, own, side, seen, right):
        for each in (0, 1) if person.has_one_rate else (side,):
            own.counts[each] = [own.counts[each][0] + right, own.counts[each][1] + seen]
        own.believed_sensitivity, own.believed_specificity = (min(max(a / b, 1e-9), 1 - 1e-9) for a, b in own.counts)

    def mark_test(self, person):
        side, gold, own = person.tests % 2, person.group.gold, self.profiles[person.number][0]
        is_right = draws.uniform(person.label.key, ANSWER) < (own.sensitivity, own.specificity)[side]
        for profile in self.profiles[person.number]:
            self.credit(person, profile, side, 1, is_right)
        person.tests, person.score = person.tests + 1, person.score + is_right
        count, mark = gold.trials + person.tests, gold.pass_mark or 0
        if mark - person.score / count > 2.576 * math.sqrt(mark * (1 - mark) / count):  # the score test
            person.passed = person.may_return = False
            person.capacity = 0

    def weigh(self, task):
        """Work the task's log-odds out from the start, by today's beliefs about those who are still about."""
        task.z, logs = task.opening
        for label in (one for one in task.labels if one.used):
            person = self.people[label.predictor]
            if not person.is_gone:
                se, sp = self.rates(person, task).believed_sensitivity, self.rates(person, task).believed_specificity
                table = self.believed_rows(person, task) if self.answers else [[sp, 1 - sp], [1 - se, se]]
                label.logs = [math.log(row[label.label]) for row in table]
            if self.answers:
                logs = [log + more for log, more in zip(logs, label.logs, strict=True)]
            else:
                task.z += label.logs[1] - label.logs[0]
        if self.answers:
            task.logs = logs
            task.z = self.gap(task)

    def learn_from(self, task):
        used = [one for one in task.labels if one.used]
        for label in used if len(used) > 1 else ():
            person = self.people[label.predictor]
            own = self.rates(person, task)
            if self.answers and not person.is_gone:
                self.credit(person, own, 0, 1, expit(self.odds(task, label.label)))
            elif not person.is_gone:
                self.credit(person, own, 0, expit(task.z), expit(task.z) * label.label)
                self.credit(person, own, 1, expit(-task.z), expit(-task.z) * (1 - label.label))

    def gap(self, task):
        best, second = sorted(task.logs, reverse=True)[:2]
        return best - second

    def odds(self, task, answer):
        rest = [log for other, log in enumerate(task.logs) if other != answer]
        return task.logs[answer] - max(rest) - math.log(sum(math.exp(log - max(rest)) for log in rest))

    def believed_rows(self, person, task):
        skill, count = person.group.skill(task.kind.name), len(self.answers)
        stated = (skill if skill.has_rates else person.group).confusion
        if stated and not person.group.gold and {skill.assumed_accuracy, person.group.assumed_accuracy} == {None}:
            return [[max(stated[truth].get(label, 0), 1e-9) for label in self.answers] for truth in self.answers]
        right = self.rates(person, task).believed_sensitivity
        return [[right if i == j else (1 - right) / (count - 1) for j in range(count)] for i in range(count)]

    def named_gain(self, person, task):
        """In billionths."""
        weights = [math.exp(log - max(task.logs)) for log in task.logs]
        chances, table = [weight / sum(weights) for weight in weights], self.believed_rows(person, task)
        said = [sum(p * row[label] for p, row in zip(chances, table, strict=True)) for label in range(len(table))]
        cells = [(p, q, said[label]) for p, row in zip(chances, table, strict=True) for label, q in enumerate(row)]
        return round(1e9 * sum(p * q * math.log(q / mean) for p, q, mean in cells))

    def prior_of_check(self, task):
        site = self.sites[task.site]
        days = (site.every or (task.kind.demand or self.scenario.tasks).every) / 86_400
        return logit(1 - math.exp(-self.scenario.trouble.per_day * site.weight * days))

    def journey(self, person, task):
        if not self.sites:
            return 0
        metres = math.dist(self.sites[person.site].point, self.sites[task.site].point)
        return math.floor(metres * (3600 / person.group.speed) + 0.5)

    def play(self):
        while not self.instant():
            times = [self.duration, self.last_instant, *(v.start for v in self.visits[len(self.left) :][:1])]
            unclosed = [task for task in self.tasks if task.closed is None]
            times += [time for task in unclosed for time in (task.arrived, task.due, task.leaves, *task.opens)]
            times += [time for p in self.people if p.doing for time in (p.until, p.shift_end, *p.break_starts)]
            self.now = round(min(time for time in times if time > self.now))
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
        for task in self.open_tasks():
            if task.leaves == self.now and not task.labels:
                self.close(task, "abandoned")
        if self.is_over() or (self.now == self.duration and not self.open_tasks()):
            return True
        for person in self.doing("wait", due=True):
            self.leave(person)
        return False

    def doing(self, what, due=False):
        return [person for person in self.people if person.doing == what and (not due or person.until == self.now)]

    def open_tasks(self):
        return [task for task in self.tasks if task.is_here and task.closed is None]

    def draw(self, law, key, slot):
        table = []
        return draws.duration(table, draws.tabulate(law, table), key, slot)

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
            person.site = list(self.scenario.map.sites).index(person.group.base) if person.group.base else 0
            person.stay, person.done, self.left[-1] = person.visit, 0, -1
            person.patience_key = draws.mix(self.team_keys[person.team], visit.number)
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
                person.until = self.now + self.draw(person.group.patience, person.patience_key, person.done)

    def work_until(self, person, end):
        person.doing, person.until = "other", min(end, person.shift_end)
        if person.until > self.now:
            self.duties.append((self.now, person.until, person.number))
        else:
            self.go_on(person)

    def leave(self, person):
        person.doing, self.left[person.stay] = None, self.now
        person.is_gone = person.own_team.one_time
        if person.group.staff:
            person.may_return = False

    def admit(self, task):
        same_round = [one for one in self.open_tasks() if one.kind.checks_sites and one.kind.demand is task.kind.demand]
        task.is_here, task.opening = True, (task.z, vars(task).get("logs"))
        if task.kind.checks_sites and any(one.site == task.site for one in same_round):
            self.close(task, "skipped")
        elif task.rule.steps:
            self.next_step(task)
        elif self.policy == "uni" and not task.quota:
            self.close(task, "quota")
        elif self.scenario.machine and self.policy != "uni" and not task.rule.min_labels and self.is_sure(task):
            self.close(task, "machine")
        elif not self.budget:
            self.close(task, "budget")
        self.give_up_on_the_exhausted()

    def is_sure(self, task):
        sure = task.rule.confidence
        if sure and self.answers:
            likeliest = task.logs.index(max(task.logs))
            return self.odds(task, likeliest) >= logit(sure.by_answer[self.answers[likeliest]]) - 1e-9
        return sure and not -logit(sure.negative) + 1e-9 < task.z < logit(sure.positive) - 1e-9

    def votes(self, task):
        return [one.label for one in task.labels if one.used] + task.machine_votes

    def next_step(self, task):
        if task.step and task.step.final and task.labels[task.step_from :]:
            task.final = [one.label for one in task.labels[task.step_from :]]
        task.step = None
        while task.to_do:
            (step, is_sampled), *task.to_do = task.to_do
            if not (is_sampled and self.holds(step.conditions, task)):
                continue
            if step.by != ("machine",):
                task.step, task.step_from = step, len(task.labels)
                task.quota = len(task.labels) + (0 if step.conditions.unsure else step.labels)
                return
            task.machine_votes = [task.vote]
            if step.final:
                task.final = [task.vote]
        self.close(task, "steps")

    def holds(self, when, task):
        votes = set(self.votes(task))
        return not (
            (when.disagree and len(votes) < 2)
            or (when.any_positive and 1 not in votes)
            or (when.all_negative and 1 in votes)
            or (when.unsure and self.is_sure(task))
            or (when.score_above and task.score <= when.score_above)
            or (when.score_below and task.score >= when.score_below)
        )

    def may_ever_give(self, team, task):
        """Its next label."""
        group = team.group
        if group.takes is not None and task.kind.name not in group.takes:
            return False
        if task.step:
            return task.step.by is None or team.group_name in task.step.by
        return group.may_give(len(task.labels) + 1)

    def skill(self, person, task):
        return (person.group.takes or {}).get(task.kind.name) or SimpleNamespace(after=0, service=None)

    def rates(self, person, task):
        name = task.kind.name
        return self.profiles[person.number][self.special.index(name) + 1 if name in self.special else 0]

    def service(self, person, task):
        stated = (task.step and task.step.service) or self.skill(person, task).service or task.kind.service
        return stated or person.group.service

    def place_on_map(self, task, person):
        journey, own = self.journey(person, task), self.rates(person, task)
        if self.policy == "oldest" or len(task.labels) < task.quota:
            return task.priority, task.arrived, 0, journey, task.number
        rates = own.believed_sensitivity, own.believed_specificity
        doubt = round(abs(task.z - task.threshold) * 1e9)
        time = max(journey + 1000 * self.service(person, task).mean, 1)
        if self.policy == "ig" and self.answers:
            doubt = -self.named_gain(person, task) / 1e9 / time
        elif self.policy == "ig" and abs(sum(rates) - 1) >= 1e-4:
            z = round(task.z * 1e9)
            doubt = -float(gain(abs(z) if rates[0] == rates[1] else z, *rates)) / time
        return task.priority, math.inf, doubt, journey, task.number

    def place(self, task, person):
        if self.sites:
            return self.place_on_map(task, person)
        if len(task.labels) < task.quota:
            order = (
                (task.arrived, 0, len(task.labels)) if self.policy == "oldest" else (0, task.arrived, len(task.labels))
            )
            return task.priority, *order, task.number
        doubt, own = round(abs(task.z - task.threshold) * 1e9), self.rates(person, task)
        rates = own.believed_sensitivity, own.believed_specificity
        if self.policy == "ig" and self.answers:  # the random scenarios' lines are too short to be cut off
            doubt = -self.named_gain(person, task), doubt
        elif self.policy == "ig" and abs(sum(rates) - 1) >= 1e-4:
            z = round(task.z * 1e9)
            is_even = rates[0] == rates[1]
            doubt = abs(z) if is_even and not self.special else gain(abs(z) if is_even else z, *rates).copy_negate()
        order = (task.arrived, 1, doubt) if self.policy == "oldest" else (1, 0, doubt)
        return task.priority, *order, task.number

    def line(self, person):
        """Return their line, and the part of it that they have not seen."""
        line = [
            task
            for task in self.open_tasks()
            if self.may_ever_give(person.own_team, task)
            and self.now - task.arrived >= self.skill(person, task).after * 1000
            and (len(task.labels) < task.quota or (self.policy != "uni" and all(one.landed for one in task.labels)))
        ]
        line.sort(key=lambda task: self.place(task, person))
        return line, [task for task in line if all(one.predictor != person.number for one in task.labels)]

    def offer(self, person):
        """Return whether any work was handed out. On a map, someone nearer may take it, and the person asks again."""
        offered = False
        while person.doing == "wait" and len(self.labels) < self.budget:
            line, fresh = self.line(person)
            if not fresh:
                break
            task, able = fresh[0], [person]
            for other in sorted(self.doing("wait"), key=lambda one: (one.since, one.number)) if self.sites else ():
                theirs = self.line(other)[1]
                if any(one is task for one in theirs) and theirs[0].priority == task.priority:
                    able.append(other)
            taker = min(able, key=lambda one: self.journey(one, task))
            self.start(taker, task, collision=taker is person and task is not line[0])
            offered = True
        return offered

    def start_test(self, person, task):
        key = draws.mix(draws.mix(self.team_keys[person.team], 2**40 + person.number), person.tests)
        person.doing, person.until = "label", self.now + self.draw(self.service(person, task), key, SERVICE)
        person.label, person.capacity = SimpleNamespace(key=key, task=None), person.capacity - 1
        self.duties.append((self.now, person.until, person.number))

    def start(self, person, task, collision):
        person.turns += 1
        hidden = Fraction(str((person.group.gold and person.group.gold.hidden) or 0))
        if math.floor(person.turns * hidden + Fraction(500 + 617 * person.number, 1000) % 1) > person.tests:
            return self.start_test(person, task)
        own, arrives = self.rates(person, task), self.now + self.journey(person, task)
        person.site = task.site
        if task.is_watched and not task.labels:
            task.truth = any(one.site == task.site and one.begins <= arrives < one.ends for one in self.trouble)
        rho = self.scenario.tasks.correlation
        rho *= 1 if person.group.shared_errors is None else person.group.shared_errors
        key = draws.mix(task.key, len(task.labels) + 1)
        error = math.sqrt(rho) * task.hardness + math.sqrt(1 - rho) * NORMAL.inv_cdf(draws.uniform(key, ANSWER))
        is_right = error < NORMAL.inv_cdf(own.sensitivity if task.truth else own.specificity)
        person.doing, person.until = "label", arrives + self.draw(self.service(person, task), key, SERVICE)
        person.label = SimpleNamespace(start=self.now, end=person.until, task=task.number, predictor=person.number)
        vars(person.label).update(label=int(is_right == task.truth), collision=collision, visit=person.visit)
        if self.answers:
            hard = task.truth, task.hardness, self.scenario.tasks.correlation
            person.label.label = named_answer(self.mistakes, len(self.answers), key, task.key, own, *hard)
        vars(person.label).update(key=key, landed=False, used=False)
        person.capacity -= 1
        task.labels.append(person.label)
        self.labels.append(person.label)
        return None

    def land(self, person):
        label = person.label
        if label.task is None:
            self.mark_test(person)
        else:
            task = self.tasks[label.task]
            label.landed, label.used = True, task.closed is None
            if label.used:
                self.weigh(task)
                if len(task.labels) >= task.quota and all(one.landed for one in task.labels):
                    self.close_if_settled(task)
            if len(self.labels) == self.budget and all(one.landed for one in self.labels):
                for task in self.open_tasks():
                    self.close(task, "budget")
        person.done += 1
        if person.capacity:
            self.work_until(person, self.now + self.draw(person.group.other_work, label.key, OTHER_WORK))
        else:
            self.leave(person)
        self.give_up_on_the_exhausted()

    def close_if_settled(self, task):
        most, next_most = [*sorted(Counter(one.label for one in task.labels).values(), reverse=True), 0][:2]
        if task.step:
            is_full = len(task.labels) - task.step_from == task.step.labels
            if is_full or (task.step.conditions.unsure and self.is_sure(task)):
                self.next_step(task)
        elif self.policy == "uni":
            self.close(task, "quota")
        elif task.rule.agree and most >= task.rule.agree and most > next_most:
            self.close(task, "agreed")
        elif self.is_sure(task):
            self.close(task, "confident")
        elif len(task.labels) >= (task.rule.max_labels or math.inf):
            self.close(task, "max_labels")

    def give_up_on_the_exhausted(self):
        for task in self.open_tasks():
            had = {one.predictor for one in task.labels}
            teams = self.strangers + [p.own_team for p in self.people if p.may_return and p.number not in had]
            while task.closed is None and all(one.landed for one in task.labels):
                if any(self.may_ever_give(team, task) for team in teams):
                    break
                if task.step and task.step.conditions.unsure:
                    self.next_step(task)
                else:
                    self.close(task, "exhausted")

    def close(self, task, reason):
        task.closed, task.reason = self.now, reason
        self.weigh(task)
        if self.scenario.dispatch.learn:
            self.learn_from(task)
        task.decision = task.coin if abs(task.z - task.threshold) <= 1e-9 else int(task.z > task.threshold)
        by_majority = reason == "agreed" or (task.rule.steps and not task.rule.confidence)
        votes = task.final or (self.votes(task) if by_majority else [])
        if votes.count(1) != votes.count(0):
            task.decision = int(votes.count(1) > votes.count(0))
        if reason in ("abandoned", "skipped"):
            task.decision = -1
        elif self.answers:
            every = range(len(self.answers))
            leaders = [answer for answer in every if votes.count(answer) == max(map(votes.count, every))]
            best = max(task.logs[answer] for answer in leaders)
            equals = [answer for answer in leaders if task.logs[answer] >= best - 1e-9]
            task.decision = equals[task.coin % len(equals)]
            task.z = self.odds(task, task.decision)
        if task.is_watched and task.truth and task.decision == 1 and self.votes(task):
            self.trouble = [one for one in self.trouble if one.site != task.site or one.begins > self.now]
