"""A scenario and a policy as the plain numbers that the engines work with."""

from dataclasses import dataclass
from statistics import NormalDist

from crowdsim.dispatch.setup import Setup, set_up
from crowdsim.engines.run_length import earliest_end, latest_end
from crowdsim.scenario.answers import matrix, mean_matrix, stated_confusions
from crowdsim.scenario.model import Scenario
from crowdsim.scenario.remembering import remembered
from crowdsim.world.clock import NEVER
from crowdsim.world.draws import tabulate
from crowdsim.world.labels import Mistakes
from crowdsim.world.people import RATE_MARGIN

NO_PATIENCE_LIMIT = -1


@dataclass(frozen=True, slots=True)
class TeamParameters:
    other_work: int  # this and the next are places in Parameters.durations
    patience: int
    shift_length: int  # NEVER without shifts
    first_break: int  # this and the next are a range of Parameters.breaks
    last_break: int
    is_recurring: bool  # false where each walk-in is a new person
    is_staff: bool


@dataclass(frozen=True, eq=False)
class Parameters:
    setup: Setup
    correlation: float
    mistakes: Mistakes
    earliest_end: int
    latest_end: int
    teams: list[TeamParameters]
    services: list[int]  # places in `durations`: for each stage, from a team's `first_service` on
    durations: list[float]
    breaks: list[int]


@remembered
def parameters_for(scenario: Scenario, policy: str) -> Parameters:
    durations: list[float] = []
    breaks: list[int] = []
    return Parameters(
        setup=set_up(scenario, policy),
        correlation=scenario.tasks.correlation,
        mistakes=mistakes_of(scenario),
        earliest_end=earliest_end(scenario),
        latest_end=latest_end(scenario, policy),
        teams=_teams(scenario, durations, breaks),
        services=_services(scenario, durations),
        durations=durations,
        breaks=breaks,
    )


def _teams(scenario: Scenario, durations: list[float], breaks: list[int]) -> list[TeamParameters]:
    """This also fills `durations` and `breaks`."""
    teams = []
    for team in scenario.teams:
        group, first_break = team.group, len(breaks)
        if team.shift:
            breaks += [time * 1000 for pause in team.shift.pauses for time in pause]
        teams.append(
            TeamParameters(
                other_work=tabulate(group.other_work, durations),
                patience=tabulate(group.patience, durations) if group.arrivals else NO_PATIENCE_LIMIT,
                shift_length=team.shift.length * 1000 if team.shift else NEVER,
                first_break=first_break,
                last_break=len(breaks),
                is_recurring=not team.one_time,
                is_staff=group.staff is not None,
            )
        )
    return teams


def _services(scenario: Scenario, durations: list[float]) -> list[int]:
    """This also fills `durations`, with each distribution once."""
    stages = scenario.stages
    laws = [stage.service(group) for group in scenario.predictors.values() for stage in stages]
    distinct = {id(law): law for law in laws}
    places = {identity: tabulate(law, durations) for identity, law in distinct.items()}
    return [places[id(law)] for law in laws]


def mistakes_of(scenario: Scenario) -> Mistakes:
    """Lay out how people go wrong among the scenario's named answers."""
    stated = [matrix(scenario, rates) for rates in stated_confusions(scenario)]
    matrices = [*stated, mean_matrix(scenario)]
    right = [min(max(row[truth], RATE_MARGIN), 1 - RATE_MARGIN) for one in matrices for truth, row in enumerate(one)]
    return Mistakes(
        lure=scenario.tasks.lure or 0.0,
        mean_confusion=len(stated),
        error_rows=[share for one in matrices for row in one for share in row],
        probits=list(map(NormalDist().inv_cdf, right)),
    )
