"""Everyone who comes, and every visit in order of time. A batch has no known end, so it is drawn as needed."""

from dataclasses import dataclass

import numpy as np

from crowdsim.scenario.answers import stated_confusions
from crowdsim.scenario.model import Scenario, Team
from crowdsim.scenario.values.units import HOUR, milliseconds
from crowdsim.world.clock import NEVER
from crowdsim.world.people import PERSON, Recruits
from crowdsim.world.streams import Stream
from crowdsim.world.visits import DAY_MS, NEW_PERSON, VISIT, Rota, Staff, WalkIns, join

MOST_AT_ONCE = 4_000_000  # visits: a wrong guess wastes their memory, but drawing in parts copies them all


@dataclass
class Roster:
    """A roster known in full, as a replay has it."""

    people: np.ndarray  # PERSON: the recurring in file order, then one-time walk-ins as they arrive
    visits: np.ndarray  # VISIT, by start and then by person
    until: int = NEVER  # every visit that starts before this is known

    @property
    def profiles(self) -> np.ndarray:
        """PERSON, with a row for each person: as in `people`, then on each of Scenario.classes_with_own_accuracy."""
        return self.people[:, None]

    def extend(self) -> None:
        """Move `until` on. What was drawn before never changes."""

    def shifts(self, until: int) -> np.ndarray:
        """The attended shifts that begin by the rota before this time, as VISIT."""
        return np.zeros(0, VISIT)


class DrawnRoster(Roster):
    def __init__(self, scenario: Scenario, stream: Stream) -> None:
        self.teams = scenario.teams
        self.recruits: list[Recruits] = []
        self.sources: list[Staff | Rota | WalkIns] = []
        first_person = 0
        for number, team in enumerate(self.teams):
            own = team_stream(stream, team)
            self.recruits.append(Recruits(number, team.group, scenario.tasks.correlation > 0, own))
            self.sources.append(_source_of_visits(team, scenario.starts, first_person, own))
            first_person += team.headcount
        self.special_classes, self.confusions = scenario.classes_with_own_accuracy, stated_confusions(scenario)
        super().__init__(np.zeros(0, PERSON), np.zeros(0, VISIT), until=0)
        self._set_profiles([self._recruit(number, team.headcount) for number, team in enumerate(self.teams)])
        self.longest_span = _longest_span(self.teams)
        self._draw_until(min(_likely_end(scenario), self.longest_span))

    @property
    def profiles(self) -> np.ndarray:
        return self._profiles

    def _recruit(self, team: int, count: int) -> np.ndarray:
        return self.recruits[team].draw_profiles(count, self.special_classes, self.confusions)

    def _set_profiles(self, parts: list[np.ndarray]) -> None:
        self._profiles = join(parts)
        self.people = self._profiles[:, 0]

    def extend(self) -> None:
        self._draw_until(self.until + min(self.until // 2 + 1, self.longest_span))

    def shifts(self, until: int) -> np.ndarray:
        rotas = [source.rostered(-2 * DAY_MS, until) for source in self.sources if isinstance(source, Rota)]
        return join([super().shifts(until), *rotas])

    def _draw_until(self, until: int) -> None:
        drawn = [source.between(self.until, until) for source in self.sources]
        visits = join(drawn)
        newcomers = [self._recruit(n, len(drawn[n])) for n, team in enumerate(self.teams) if team.one_time]
        if newcomers:
            people, places = join(newcomers), np.flatnonzero(visits["person"] == NEW_PERSON)
            if len(newcomers) > 1:
                order = np.argsort(visits["start"][places], kind="stable")
                people, places = people.take(order, axis=0), places[order]
            visits["person"][places] = np.arange(len(self.people), len(self.people) + len(people))
            self._set_profiles([self._profiles, people])
        if not (len(self.teams) == 1 and self.teams[0].one_time):  # which is in order already
            visits = visits.take(np.lexsort((visits["person"], visits["start"])))
        self.visits = join([self.visits, visits])
        self.until = NEVER if all(isinstance(source, Staff) for source in self.sources) else until


def team_stream(replication: Stream, team: Team) -> Stream:
    """By name, so that another group or shift in the file changes nobody else."""
    return replication / "people" / team.group_name / team.shift_name


def _source_of_visits(team: Team, starts: int, first_person: int, stream: Stream) -> Staff | Rota | WalkIns:
    if team.shift:
        return Rota(team.group, team.shift, starts, first_person, stream)
    if team.group.arrivals:
        return WalkIns(team.group, team.group.arrivals, starts, first_person, stream)
    return Staff(team.group, first_person, stream)


def _longest_span(teams: list[Team]) -> int:
    an_hour = sum(max(team.group.arrivals.week) if team.group.arrivals else team.headcount / 24 for team in teams)
    return int(min(MOST_AT_ONCE / max(an_hour, 1) * HOUR * 1000, NEVER)) + 1


def _likely_end(scenario: Scenario) -> int:
    """A guess, which changes how much is drawn at first and never what is drawn."""
    if not scenario.is_batch:
        duration = milliseconds(scenario.duration or 0)
        return duration + min(duration // 8, DAY_MS) + 1
    walk_ins = [group for group in scenario.predictors.values() if group.arrivals]
    an_hour = sum(g.arrivals.hourly * (max(g.capacity.mean, 1) if g.capacity else 100) for g in walk_ins if g.arrivals)
    labels = (scenario.tasks.count or 0) * (scenario.dispatch.labels_per_task or 3)
    hours = (labels + 4 * labels**0.5) / an_hour if an_hour else 24 * 7
    return milliseconds(min(hours * HOUR, scenario.duration or 24 * 365 * HOUR)) + 1
