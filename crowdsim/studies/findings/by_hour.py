"""When is it late? All of a policy's replications, pooled by hour of the week and by shift."""

from dataclasses import dataclass, fields

import numpy as np

from crowdsim.analysis.cohorts import Block, weakest_block
from crowdsim.analysis.estimates import Estimate
from crowdsim.analysis.hours import HOURS_A_WEEK, HourCounts
from crowdsim.analysis.measuring.timeliness import TIME_TARGETS
from crowdsim.analysis.measuring.week_profile import WeekProfile
from crowdsim.analysis.sample import Sample
from crowdsim.estimate.capacity import on_duty
from crowdsim.scenario.model import Scenario, Team
from crowdsim.scenario.values.units import DAY, HOUR, WEEK


@dataclass(frozen=True)
class ShiftRow:
    """The tasks that arrive during one shift, whoever takes them, and how busy its own people are."""

    team: Team | None  # None for the hours that no shift covers
    tasks: float  # a week
    on_time: dict[str, Estimate | None]  # for each time target that is set
    utilisation: float
    backlog: float  # in its last hour


@dataclass(frozen=True)
class Week:
    """Means for each hour of the week, from Monday 00:00. They are NaN where there is nothing to average."""

    tasks: np.ndarray  # that arrive
    on_time: dict[str, np.ndarray]  # the share of those, for each time target that is set
    work: np.ndarray  # the hours of work that they bring, which is the people needed to keep level
    present: np.ndarray
    utilisation: np.ndarray
    backlog: np.ndarray
    shifts: list[ShiftRow]
    weakest: tuple[Block, Estimate] | None


def week_of(scenario: Scenario, sample: Sample) -> Week:
    """Pool a sample whose runs were measured by the hour."""
    profiles = [run.week for run in sample.runs if run.week]
    total = WeekProfile(
        *(np.sum([getattr(one, each.name) for one in profiles], axis=0) for each in fields(WeekProfile))
    )
    counts = {measure: found for measure in TIME_TARGETS if (found := sample.by_hour(measure))}
    present = total.present.sum(axis=0)
    return Week(
        tasks=_ratio(total.tasks, total.measured),
        on_time={name: _ratio(one.on_time.sum(axis=0), one.judged.sum(axis=0)) for name, one in counts.items()},
        work=_ratio(total.work, total.measured),
        present=_ratio(present, total.measured),
        utilisation=np.minimum(_ratio(total.busy.sum(axis=0), present), 1),
        backlog=_ratio(total.backlog, total.measured),
        shifts=_shift_rows(scenario, counts, total),
        weakest=weakest_block(scenario, sample),
    )


def _shift_rows(scenario: Scenario, counts: dict[str, HourCounts], total: WeekProfile) -> list[ShiftRow]:
    tasks, backlog = _ratio(total.tasks, total.measured), _ratio(total.backlog, total.measured)

    def row(team: Team | None, minutes: np.ndarray, utilisation: float) -> ShiftRow:
        covered = minutes.reshape(HOURS_A_WEEK, -1).mean(axis=1)
        hours = np.flatnonzero(covered >= min(0.5, covered.max()))
        ends = np.flatnonzero(minutes & ~np.roll(minutes, -1)) // 60
        if team and team.shift:
            ends = (np.array(team.shift.days) * DAY + team.shift.start + team.shift.length - 1) % WEEK // HOUR
        seen = total.measured[ends] > 0
        return ShiftRow(
            team,
            tasks=float(tasks[covered > 0] @ covered[covered > 0]),
            on_time={measure: one.share(hours) for measure, one in counts.items()},
            utilisation=utilisation,
            backlog=float(backlog[ends][seen].mean()) if seen.any() else np.nan,
        )

    in_use = np.minimum(_ratio(total.busy.sum(axis=1), total.present.sum(axis=1)), 1)
    rows = [row(team, on_duty(team), in_use[n]) for n, team in enumerate(scenario.teams) if team.shift]
    if all(team.shift for team in scenario.teams):
        uncovered = ~np.any([on_duty(team) for team in scenario.teams], axis=0)
        if uncovered.any() and (closed := row(None, uncovered, np.nan)).tasks != 0:
            rows.append(closed)
    return rows


def _ratio(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
    return part / np.where(whole > 0, whole, np.nan)
