"""What stands for demand, in a chart of the week."""

from typing import NamedTuple

import numpy as np

from crowdsim.scenario.model import Scenario
from crowdsim.studies.findings.by_hour import Week


class Needed(NamedTuple):
    people: np.ndarray  # in each hour of the week
    name: str
    is_stream: bool
    doubts: list[str]  # what a reader should know before holding it against the people present


def people_needed(scenario: Scenario, week: Week) -> Needed:
    """Count the people that a stream's work needs. Rounds come all at once, so there count those who are busy."""
    doubts = []
    if scenario.has_skills or scenario.has_steps:
        doubts.append("Everyone present is counted, though not all may take every kind of work.")
    if scenario.has_patience:
        doubts.append(scenario.nouns.fill("{Tasks} that give up waiting are not counted, so the real need is higher."))
    if all(demand.arrivals for demand in scenario.tasks.demands):
        return Needed(week.work, "Needed for the work that arrives", True, doubts)
    return Needed(np.nan_to_num(week.utilisation) * week.present, "Busy", False, doubts)
