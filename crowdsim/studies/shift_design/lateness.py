"""How late a rota would be in each hour, judged from a simulated one that is like it.

The log-odds that a task is late fall in proportion to the square root of the people at work around its arrival. How
steeply, and for which hours before and after, is learnt from the rotas that have been simulated. So the work that one
hour leaves to the next, second opinions and skills all count without a model of their own. This only chooses which
rota to simulate next: no figure that a user sees comes from it.
"""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

import numpy as np
from scipy.optimize import nnls
from scipy.special import expit, logit

from crowdsim.analysis.cohorts import Cohort, cohorts_of
from crowdsim.analysis.hours import ENOUGH_TASKS, HOURS_A_WEEK, HourCounts
from crowdsim.analysis.sample import Sample
from crowdsim.analysis.targets import judge_parts, targets_of
from crowdsim.scenario.values.units import HOUR
from crowdsim.studies.planning.trials import Evaluator

# Stretches of hours, counted from a task's own, and the slope that each is first taken to have.
_STRETCHES = {(0, 1): 0.9, (1, 2): 0.3, (-1, 0): 1.2, (-3, -1): 0.7, (-11, -3): 0.4, (-84, 84): 0.1}
_SLOPE_IN_TIME_ALLOWED = 2.4
_CLUMPING = 5  # late tasks come together, so they tell about as much as a fifth as many apart
_MISFIT = 0.3  # in log-odds, the error that remains however many tasks were seen
_LESSONS = 25  # the latest pairs of rotas, from which the slopes are learnt
_LEAST_SEEN = 0.02  # times the share that may be late; an hour with none late is still not safe from any cut
_MARGIN = 1.5  # half-widths of the interval that a confirmation will have


@dataclass(frozen=True, eq=False)
class Observed:
    """A simulated rota."""

    at_work: np.ndarray  # the people in each hour of the week, one group after another
    sample: Sample


class Limit(NamedTuple):
    """At most this share of a cohort's tasks that arrive in these hours may be late."""

    cohort: Cohort
    hours: list[int]
    allowed: float


@dataclass(frozen=True)
class Forecast:
    """For rotas near one that was simulated. A cell is one cohort's tasks in one hour of the days that are alike."""

    origin: np.ndarray  # as Observed.at_work
    log_odds: np.ndarray  # that a task of each cell is late, at the origin
    slopes: np.ndarray  # by hour of a group, and cell
    weights: np.ndarray  # by cell and limit: its share of the limit's tasks, over the share that may be late

    def strain(self, at_work: np.ndarray) -> np.ndarray:
        """For each rota in the rows and each limit, the log of how many times too many tasks are late."""
        change = np.sqrt(np.maximum(at_work, 0)) - np.sqrt(self.origin)
        return np.log(expit(self.log_odds - change @ self.slopes) @ self.weights + 1e-9)


class Lateness:
    """What the rotas simulated under one rule have shown."""

    def __init__(self, evaluator: Evaluator, kinds: list[int], groups: int, runs_to_confirm: int) -> None:
        self._evaluator, self._groups, self._runs_to_confirm = evaluator, groups, runs_to_confirm
        self._cohorts = cohorts_of(evaluator.today.scenario)
        self._pooling = _pooling(kinds)
        mean_over_cell = self._pooling / self._pooling.sum(axis=0)
        self._kernels = {cohort: _kernels(cohort) @ mean_over_cell for cohort in self._cohorts}
        self._lessons: dict[Cohort, list[np.ndarray]] = {cohort: [] for cohort in self._cohorts}

    def learn(self, before: Observed, after: Observed) -> None:
        change = (np.sqrt(after.at_work) - np.sqrt(before.at_work)).reshape(self._groups, HOURS_A_WEEK)
        for cohort in self._cohorts:
            (old, old_variance), (new, new_variance) = (self._log_odds(cohort, one.sample) for one in (before, after))
            causes = np.einsum("gh,khc->cgk", change, self._kernels[cohort]).reshape(len(old), -1)
            noise = np.sqrt(old_variance + new_variance + _MISFIT**2)
            self._lessons[cohort].append(np.column_stack((causes, old - new)) / noise[:, None])

    def forecast(self, origin: Observed, strictness: float) -> Forecast:
        """`strictness` scales the share of tasks that may be late."""
        limits, cells = list(self._limits(origin.sample)), self._pooling.shape[1]
        weights = np.zeros((len(self._cohorts), cells, len(limits)))
        for place, limit in enumerate(limits):
            tasks = limit.cohort.counts(origin.sample).only(limit.hours).judged.sum(axis=0) @ self._pooling
            weights[self._cohorts.index(limit.cohort), :, place] = tasks / tasks.sum() / (strictness * limit.allowed)
        return Forecast(
            origin=origin.at_work,
            log_odds=np.concatenate([self._log_odds(cohort, origin.sample)[0] for cohort in self._cohorts]),
            slopes=np.hstack([self._slopes(cohort) for cohort in self._cohorts]),
            weights=weights.reshape(-1, len(limits)) if limits else np.zeros((len(self._cohorts) * cells, 1)),
        )

    def _log_odds(self, cohort: Cohort, sample: Sample) -> tuple[np.ndarray, np.ndarray]:
        """For each cell, with their variance. A cell with few tasks leans on the whole week."""
        counts = cohort.counts(sample)
        tasks, on_time = (table.sum(axis=0) @ self._pooling for table in (counts.judged, counts.on_time))
        late = tasks - on_time
        share = (late + late.sum() / max(tasks.sum(), 1)) / (tasks + 1)
        share = np.clip(share, _LEAST_SEEN * (1 - cohort.target.limit), 0.99)
        return logit(share), _CLUMPING / ((tasks + 1e-3) * share * (1 - share))

    def _slopes(self, cohort: Cohort) -> np.ndarray:
        """By least squares, drawn towards the first guess. More people never make a task later."""
        guess = np.tile([_SLOPE_IN_TIME_ALLOWED, *_STRETCHES.values()], self._groups)
        rows = np.vstack([np.column_stack((np.eye(len(guess)), guess)), *self._lessons[cohort][-_LESSONS:]])
        slopes, _ = nnls(rows[:, :-1], rows[:, -1], maxiter=100 * len(guess))
        by_group = np.einsum("gk,khc->ghc", slopes.reshape(self._groups, -1), self._kernels[cohort])
        return by_group.reshape(self._groups * HOURS_A_WEEK, -1)

    def _limits(self, sample: Sample) -> Iterator[Limit]:
        """Those of the targets on time, and of the guard on hours."""
        stated = targets_of(self._evaluator.today.scenario)
        guarded = self._evaluator.guarded_hours if "hours" in self._evaluator.criteria.guards else {}
        for cohort in self._cohorts:
            counts, week = cohort.counts(sample), list(range(HOURS_A_WEEK))
            if cohort.target in stated and not cohort.positive and counts.tasks(week):
                parts = [one.part.hours for one in judge_parts(sample, cohort.target) if one.part] or [week]
                for hours in parts:
                    whole = self._limit(cohort, counts, hours, cohort.target.limit)
                    yield from self._by_day(whole, counts) if cohort.target.each == "hour" else [whole]
            if cohort in guarded:
                counts = counts.only(np.flatnonzero(guarded[cohort]))
                blocks = ([hour for hour in part.hours if guarded[cohort][hour]] for part in cohort.parts(counts))
                for hours in blocks:
                    if counts.tasks(hours) >= ENOUGH_TASKS:
                        yield from self._by_day(self._limit(cohort, counts, hours, cohort.floor.limit), counts)

    def _by_day(self, limit: Limit, counts: HourCounts) -> Iterator[Limit]:
        """Hold each kind of day to the limit alone, or a move would give up Monday for the weekdays' average."""
        days: dict[bytes, list[int]] = defaultdict(list)
        for _, hours in groupby(limit.hours, lambda hour: hour // 24):
            own = list(hours)
            days[self._pooling[own].sum(axis=0).tobytes()] += own
        apart = [hours for hours in days.values() if counts.tasks(hours) >= ENOUGH_TASKS]
        yield from (limit._replace(hours=hours) for hours in apart)
        if len(apart) < len(days):
            yield limit

    def _limit(self, cohort: Cohort, counts: HourCounts, hours: list[int], least_on_time: float) -> Limit:
        """A rota that only just meets a limit could never be shown to, so some room is kept."""
        share = counts.share(hours)
        assert share and share.low is not None
        half_width = (share.mean - share.low) * math.sqrt(min(len(counts.judged) / self._runs_to_confirm, 1))
        return Limit(cohort, hours, max(1 - least_on_time - _MARGIN * half_width, (1 - least_on_time) / 2))


def _pooling(kinds: list[int]) -> np.ndarray:
    """By hour of the week and cell. Mornings are alike if the days before are too, and evenings if those after are."""
    keys = [(hour, kinds[day], kinds[(day + (1 if hour >= 12 else -1)) % 7]) for day in range(7) for hour in range(24)]
    return np.array([[key == cell for cell in dict.fromkeys(keys)] for key in keys], float)


def _kernels(cohort: Cohort) -> np.ndarray:
    """By stretch, hour of work and hour of arrival: the weight of the one in the stretch around the other."""
    ahead = np.arange(HOURS_A_WEEK)
    hours_allowed = (cohort.target.within or 0) / HOUR
    stretches = [np.clip(hours_allowed + 1 - ahead, 0, 1)]
    stretches += [(ahead - first) % HOURS_A_WEEK < last - first for first, last in _STRETCHES]
    offsets = (ahead[:, None] - ahead) % HOURS_A_WEEK
    return np.array([(weights / weights.sum())[offsets] for weights in stretches])
