"""Which available task a predictor gets under a built-in policy."""

from typing import Protocol

from crowdsim.dispatch import rules
from crowdsim.engines.agents.lane import Lane, Place
from crowdsim.engines.agents.person import Person
from crowdsim.engines.agents.sources import LabelSource
from crowdsim.engines.agents.task import Task
from crowdsim.engines.parameters import Parameters

Choice = tuple[Task, bool]  # the task, and whether getting it was a collision


class Line(Protocol):
    waiting: int

    def add(self, task: Task) -> None: ...

    def remove(self, task: Task) -> None: ...

    def choose(self, predictor: int, person: Person, bands: range, now: int) -> Choice | None: ...


class RankedLine:
    """A lane for each band, so that a group sees only the tasks whose next label it may give."""

    def __init__(self, terms: Parameters, source: LabelSource) -> None:
        self.rule, self.source = terms.rule, source
        self.lanes = [Lane(self.may_take) for _ in terms.band_starts]
        self.waiting = 0

    def add(self, task: Task) -> None:
        major, minor = rules.rank(self.rule, task.task_class, task.arrived, task.started, task.quota, task.log_odds)
        task.place = major, minor, task.number, task
        self.lanes[task.band].add(task.place)
        self.waiting += 1

    def remove(self, task: Task) -> None:
        self.lanes[task.band].remove(task.place)
        task.place = None
        self.waiting -= 1

    def may_take(self, predictor: int, task: Task) -> bool:
        return predictor not in task.labellers and self.source.may_label(predictor, task)

    def choose(self, predictor: int, person: Person, bands: range, now: int) -> Choice | None:
        first = self._best(person, bands, None)
        if first is None:
            return None
        if self.may_take(predictor, first):
            return first, False
        instead = self._best(person, bands, predictor)
        return (instead, predictor in first.labellers) if instead else None

    def _best(self, person: Person, bands: range, predictor: int | None) -> Task | None:
        """The first in line that this predictor may take; with no predictor, the first of all."""
        best = None
        for band in bands:
            lane = self.lanes[band]
            place = lane.first if predictor is None else lane.seek((), predictor=predictor)
            if place and rules.goes_by_gain(self.rule.policy, place[0]):
                place = self._most_telling(lane, place[0], person, predictor)
            if place and (best is None or place < best):
                best = place
        return best[3] if best else None

    def _most_telling(self, lane: Lane, major: int, person: Person, predictor: int | None) -> Place:
        """Information gain is concave in the posterior, so the best task lies next to the predictor's aim."""
        rates = person.believed_sensitivity, person.believed_specificity, self.rule.threshold
        aim = major, rules.aim(*rates)
        above, below = lane.seek(aim, False, predictor), lane.seek(aim, True, predictor)
        if below:
            below = lane.seek(below[:2], False, predictor)  # the lowest number among equals
        tasks = [place[3] for place in (above, below) if place and place[0] == major]
        return min((major, rules.shortfall(task.log_odds, *rates), task.number, task) for task in tasks)
