"""The posts of all groups as one array, which is what a move changes."""

from collections.abc import Iterator

import numpy as np
from scipy.linalg import block_diag

from crowdsim.scenario.model import Scenario
from crowdsim.studies.planning.rota import shifts_key, staff_key
from crowdsim.studies.planning.searching.ranges import Space
from crowdsim.studies.shift_design.design import Design
from crowdsim.studies.shift_design.naming import as_shifts
from crowdsim.studies.variations import Settings

_AN_UNPAID_HOUR = 1e-3  # of the mean paid one, so that unpaid posts are not taken without need


class Rotas:
    """A rota has a count for each option of each group's menu in turn. Each table here has a row for each option."""

    def __init__(self, design: Design, space: Space) -> None:
        self._design, self._space = design, space
        menus = list(design.menus.values())
        self.options = [option for menu in menus for option in menu.options]
        self.groups = len(menus)
        pay, hours = np.concatenate([menu.pay for menu in menus]), np.concatenate([menu.hours for menu in menus])
        self.price = np.where(pay > 0, pay, hours * (_AN_UNPAID_HOUR * pay.sum() / hours.sum() or 1))
        self.at_work = block_diag(*(menu.at_work for menu in menus))
        # Only the moments at which `at_least` can bind.
        floors = [np.unique(np.vstack((menu.on_duty, menu.least))[:, menu.moments], axis=1) for menu in menus]
        floors = [floor[:, floor[-1] > 0] for floor in floors]
        self.on_duty = block_diag(*(floor[:-1] for floor in floors))
        self.least = np.concatenate([floor[-1] for floor in floors])
        self.starts_on = np.vstack([menu.starts_on for menu in menus])
        self.same_times = block_diag(*(1.0 * menu.same_times for menu in menus))
        self.limited = block_diag(*(menu.limit.shifts for menu in menus))
        self.counted = block_diag(*(menu.limit.counts for menu in menus))
        self.most = np.concatenate([menu.limit.most for menu in menus])
        self.fewest_posts, self.most_posts = np.array(list(self._bounds())).T

    def of(self, scenario: Scenario) -> np.ndarray:
        return np.concatenate([menu.rota_in(scenario) for menu in self._design.menus.values()])

    def settings(self, rota: np.ndarray, plan: Settings) -> Settings:
        """That plan with this rota."""
        changes: Settings = {}
        for name, menu in self._design.menus.items():
            own, rota = rota[: len(menu.options)], rota[len(menu.options) :]
            if name in self._design.groups:
                changes[shifts_key(name)] = as_shifts(menu, own)
            else:
                changes |= {staff_key(option): int(posts) for option, posts in zip(menu.options, own, strict=True)}
        return self._space.nearest(plan | changes)

    def _bounds(self) -> Iterator[tuple[float, float]]:
        for option in self.options:
            if option.group_name in self._design.groups:
                yield 0, np.inf
            else:
                values = self._space.values.get(staff_key(option), [option.headcount])
                yield min(values), max(values)
