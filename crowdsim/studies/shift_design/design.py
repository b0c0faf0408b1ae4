"""The groups whose shifts a plan chooses, and for each its covers of more and more need."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from crowdsim.estimate.capacity import on_duty
from crowdsim.estimate.posts import least_posts
from crowdsim.scenario.model import Scenario
from crowdsim.scenario.policies import is_uniform
from crowdsim.scenario.values.units import HOUR, MINUTE
from crowdsim.studies.planning.rota import shifts_key, staff_key, staffed_teams
from crowdsim.studies.shift_design.cover import cheapest_cover, covering_options
from crowdsim.studies.shift_design.menu import Menu, menu_of_choices, menu_of_teams
from crowdsim.studies.shift_design.naming import as_shifts
from crowdsim.studies.shift_design.workload import kinds_of_day, people_busy, people_wanted, tasks_by_hour
from crowdsim.studies.variations import Settings

MANY_SHIFTS = 6  # in one group, from which covers and moves do better than trying posts one at a time
AMPLE = 3  # times the labels that a rule seems to take
_FEWEST_LABELS, _RUNG = 0.25, 1.12  # the first cover is for so many labels a task, and each next for 12% more
_LEAN_UP = 0.2  # in rounding a need, so that a third of a person is one
_USUAL_LABELS = 3  # under an adaptive policy


class Rung(NamedTuple):
    labels: float  # for each task, that these shifts are guessed to be able to give
    shifts: dict[str, Any]


def likely_labels(scenario: Scenario, policy: str) -> float:
    """A first guess at the labels for each task. The search moves on from it, so it need not be close."""
    rules = scenario.dispatch
    if rules.steps or not scenario.has_accuracy:
        return 1  # at each step
    if is_uniform(policy):
        return rules.labels_per_task or 1
    return max(min(rules.max_labels or _USUAL_LABELS, _USUAL_LABELS), rules.min_labels)


class Design:
    """`groups` get new shifts. The others keep theirs."""

    def __init__(self, scenario: Scenario, groups: Sequence[str]) -> None:
        self.scenario, self.groups = scenario, groups
        self._covers: dict[tuple[str, bytes], np.ndarray | None] = {}

    @property
    def needs_moves(self) -> bool:
        """Whether the rotas are too many to walk through post by post."""
        many = any(len(group.shifts or ()) >= MANY_SHIFTS for group in self.scenario.predictors.values())
        return bool(self.groups) or (many and not self.scenario.is_batch)

    @cached_property
    def kinds(self) -> list[int]:
        """For each weekday, the first that is like it in its work, its `at_least` and the other people present."""
        scenario = self.scenario
        staffed = dict.fromkeys(team.group_name for team in staffed_teams(scenario).values())
        busy = self._likely_labels * np.max([people_busy(scenario, name) for name in staffed], axis=0)
        floors = [least_posts(scenario, name) for name in staffed]
        others = [on_duty(team) for team in staffed_teams(scenario).values() if team.group_name not in self.groups]
        walk_ins = [np.array(group.arrivals.week) for group in scenario.predictors.values() if group.arrivals]
        return kinds_of_day(busy, *floors, *others, *walk_ins)

    @cached_property
    def menus(self) -> dict[str, Menu]:
        """For every group that has posts."""
        names = dict.fromkeys(team.group_name for team in staffed_teams(self.scenario).values())
        return {
            name: self._choices(name) if name in self.groups else menu_of_teams(self.scenario, name) for name in names
        }

    def _choices(self, name: str) -> Menu:
        """With `most`, the same few shifts serve all week, unless the days' hours differ too much for that.

        Six shifts on Monday and six others on Tuesday would keep the letter of `most`, and nobody could work them.
        """
        menu = menu_of_choices(self.scenario, name, self.kinds)
        if menu.most is None or not menu.options:
            return menu
        has_work = np.repeat(tasks_by_hour(self.scenario, name) > 0, HOUR // MINUTE) & menu.reachable
        steady = replace(menu, is_same_all_week=True)
        return menu if covering_options(steady, (menu.least > 0) | has_work) is None else steady

    def cover(self, name: str, labels: float) -> np.ndarray:
        """The group's cheapest rota for the need that so many labels on each task would make."""
        return self._cover(name, np.round(people_wanted(self.scenario, name, labels) + _LEAN_UP))

    def ladder(self, name: str, most_labels: float) -> list[Rung]:
        """Different rotas for more and more labels a task, from one that only keeps `at_least`."""
        menu, labels = self.menus[name], 0.0
        rungs: list[Rung] = []
        while labels <= most_labels * _RUNG:
            shifts = as_shifts(menu, self.cover(name, labels))
            if all(shifts != rung.shifts for rung in rungs):
                rungs.append(Rung(labels, shifts))
            labels = labels * _RUNG or _FEWEST_LABELS
        return rungs

    @cached_property
    def stand_ins(self) -> Settings:
        """Ample shifts, at all hours that the choices allow, for each group that has none yet.

        The guards hold a plan against today's service. With these they guard every hour, and hold a plan's misses
        against those of the file's own rule with enough people.
        """
        labels = 2 * self._likely_labels
        found = {}
        for name in self.groups:
            if self.scenario.predictors[name].awaits_shifts:
                wanted = np.maximum(np.ceil(people_wanted(self.scenario, name, labels)), 1)
                found[shifts_key(name)] = as_shifts(self.menus[name], self._cover(name, wanted))
        return found

    def covering(self, posts: Settings) -> Settings:
        """For each group that keeps its shifts, as many hours as these posts have, put where its work comes.

        Where shifts are many and overlap, or `at_least` binds, that is a far better start than a share for each.
        """
        found: Settings = {}
        for name, menu in self.menus.items():
            keys = [staff_key(option) for option in menu.options]
            if name not in self.groups and (menu.least.any() or len(keys) >= MANY_SHIFTS):
                counts = [posts.get(key, option.headcount) for key, option in zip(keys, menu.options, strict=True)]
                shape = people_wanted(self.scenario, name, 1.0)
                wanted = np.round(shape * (counts @ menu.at_work).sum() / (shape.sum() or 1))
                found |= dict(zip(keys, self._cover(name, wanted).tolist(), strict=True))
        return found

    def remembered(self, key: tuple[str, bytes], solve: Callable[[], np.ndarray | None]) -> np.ndarray | None:
        """Every policy and rule asks for the same covers, so each is solved once."""
        if key not in self._covers:
            self._covers[key] = solve()
        return self._covers[key]

    def _cover(self, name: str, wanted: np.ndarray) -> np.ndarray:
        menu, among = self.menus[name], self._likely_options(name)
        found = self.remembered((name, wanted.tobytes()), lambda: cheapest_cover(menu, menu.least, wanted, among))
        return among * max(menu.least.max(), 1) if found is None else found

    def _likely_options(self, name: str) -> np.ndarray:
        """Choosing shifts within `most` is slow, so all covers use those of the likely need. Moves may change them."""
        menu = self.menus[name]
        if not menu.limit.most.size:
            return np.ones(len(menu.options), bool)
        likely = np.ceil(people_wanted(self.scenario, name, self._likely_labels))
        rota = self.remembered((name, b"likely"), lambda: cheapest_cover(menu, menu.least, likely))
        if rota is not None and rota.any():
            return menu.limit.shifts @ (rota @ menu.limit.shifts) > 0
        among = covering_options(menu, menu.least > 0)
        assert among is not None, "choices that cannot keep `at_least` have been refused"
        return among

    @property
    def _likely_labels(self) -> float:
        return max(likely_labels(self.scenario, policy) for policy in self.scenario.policies)
