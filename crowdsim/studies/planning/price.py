"""Which of two plans on trial is the cheaper, and whether an untried one could be."""

import math
from collections.abc import Iterable
from functools import cached_property
from itertools import islice

import numpy as np

from crowdsim.analysis.estimates import student
from crowdsim.estimate.span import periods
from crowdsim.scenario.model import Scenario
from crowdsim.studies.outcome import SPENDING
from crowdsim.studies.planning.race import LOOKS
from crowdsim.studies.planning.rota import paid_post_hours, staffed_teams
from crowdsim.studies.planning.trials import Trial

_SLIGHT = 0.005  # a saving below this share, if it may be chance, is not worth a search's runs
_WORTH_A_CLOSE_CALL = 0.01
_SURE = 0.75  # the share of walk-ins' and piece-work pay that more posts are taken not to displace


class Price:
    """Pay, then paid hours, then posts, then labels. Always on the first look's runs, so that all are alike."""

    def __init__(self, trial: Trial) -> None:
        self.trial = trial

    @cached_property
    def by_run(self) -> list[np.ndarray]:
        scenario, sample = self.trial.scenario, self.trial.first(LOOKS[0])
        cost, hours, labels = (sample.values(name) / periods(scenario) for name in SPENDING)
        return [cost, hours, np.full(len(sample), sum(t.headcount for t in staffed_teams(scenario).values())), labels]

    @cached_property
    def means(self) -> tuple[float, ...]:
        return tuple(float(values.mean()) for values in self.by_run)

    @cached_property
    def rostered(self) -> tuple[float, float]:
        """The pay and hours of the posts alone, known without a run. A batch's depend on when it ends."""
        scenario = self.trial.scenario
        teams = [] if scenario.is_batch else staffed_teams(scenario).values()
        hours = [(team.headcount * paid_post_hours(scenario, team), team.per_hour) for team in teams]
        return sum(own * rate for own, rate in hours), sum(own for own, _ in hours)

    def is_below(self, other: "Price") -> bool:
        for own, others, mean, other_mean in zip(self.by_run, other.by_run, self.means, other.means, strict=True):
            if math.isclose(mean, other_mean, rel_tol=1e-9):
                continue
            if abs(mean - other_mean) > _SLIGHT * other_mean or ((gap := student(own - others)) and gap.excludes_zero):
                return mean < other_mean
        return False

    def is_well_below(self, other: "Price") -> bool:
        """In the first thing that the other spends at all."""
        spent = ((own, others) for own, others in zip(self.means, other.means, strict=True) if others)
        return any(own < (1 - _WORTH_A_CLOSE_CALL) * others for own, others in islice(spent, 1))

    def might_be_below(self, other: "Price", alike: Iterable["Price"]) -> bool:
        """Before any run, from its posts and what else was spent by plans that differ from it only in posts."""
        part = 0 if other.means[0] else 1
        rest = min((one.means[part] - one.rostered[part] for one in alike), default=-_SLIGHT * other.means[part])
        return self.rostered[part] + min(rest, _SURE * rest) <= other.means[part] * (1 + _SLIGHT)


def post_prices(scenario: Scenario) -> dict[str, float]:
    """What one post costs on each team: in pay, or if nobody is paid by the hour, in hours."""
    teams = staffed_teams(scenario)
    paid = any(team.per_hour for team in teams.values())
    return {key: paid_post_hours(scenario, team) * (team.per_hour if paid else 1) for key, team in teams.items()}
