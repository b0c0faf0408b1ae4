"""What happens whatever the policy: which tasks come, and who comes when."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from crowdsim.errors import InputError, Problem
from crowdsim.progress import pulse
from crowdsim.scenario import limits
from crowdsim.scenario.model import Scenario
from crowdsim.world.alarms import draw_alarms
from crowdsim.world.places import EPISODE, draw_trouble
from crowdsim.world.roster import DrawnRoster, Roster, team_stream
from crowdsim.world.streams import Stream
from crowdsim.world.tasks import draw_tasks
from crowdsim.world.triage import Readings, draw_readings


@dataclass(frozen=True)
class World:
    scenario: Scenario
    stream: Stream
    tasks: np.ndarray  # TASK, in order of arrival
    roster: Roster
    limited: bool = True

    @cached_property
    def alarms(self) -> np.ndarray:
        """ALARM, in order."""
        return draw_alarms(self.scenario, self.tasks, self.stream / "tasks")

    @cached_property
    def readings(self) -> Readings | None:
        """What the machine makes of each task, if there is one."""
        machine = self.scenario.machine
        return draw_readings(self.scenario, machine, self.tasks) if machine else None

    @cached_property
    def trouble(self) -> np.ndarray:
        """EPISODE, by site and then by time."""
        scenario = self.scenario
        if scenario.map and scenario.trouble:
            return draw_trouble(scenario, scenario.map, scenario.trouble, self.stream / "trouble")
        return np.zeros(0, EPISODE)

    def team_keys(self) -> list[int]:
        """Return each team's source of the draws of how long a walk-in waits, and of hidden tests."""
        return [(team_stream(self.stream, team) / "patience").key for team in self.scenario.teams]

    def draw_more_visits(self) -> None:
        """For an engine that has used up the roster."""
        pulse()
        self._stop_beyond(len(self.roster.visits), limits.VISITS, "visits")
        self.roster.extend()

    def count_labels(self, labels: int) -> None:
        """For an engine to call now and then, since a batch's size is not known beforehand."""
        pulse(labels)
        self._stop_beyond(labels, limits.LABELS, "labels")

    def _stop_beyond(self, count: int, limit: int, things: str) -> None:
        if self.limited and count > limit:
            raise InputError(
                Problem(
                    f"A run passed the limit of {limit:,} {things} and had not ended: its labels tell too little to "
                    "reach the `confidence`, or too few of those who come can work.",
                    "Check `accuracy` and `pass_mark`, set `max_labels` or `duration`, or pass --no-limits.",
                    file=self.scenario.file,
                )
            )


def draw_world(scenario: Scenario, replication: int, limited: bool = True) -> World:
    stream = Stream((scenario.seed, replication))
    return World(scenario, stream, draw_tasks(scenario, stream / "tasks"), DrawnRoster(scenario, stream), limited)
