"""`plan_choices`: what a plan would change, and so what may be locked."""

from typing import NamedTuple

from crowdsim.api.inputs import ScenarioLike
from crowdsim.report.common.settings import setting_title, setting_value
from crowdsim.scenario.loading import load
from crowdsim.studies.planning.criteria import read_criteria
from crowdsim.studies.planning.rota import staffed_teams
from crowdsim.studies.planning.searching.ranges import value_of
from crowdsim.studies.planning.searching.rules import rule_values


class Choice(NamedTuple):
    """One setting that a plan searches."""

    key: str  # as `lock` takes it
    name: str
    today: str  # its value, in words


def plan_choices(scenario: ScenarioLike) -> list[Choice]:
    """List the posts and the keys of the rule that `plan` searches unless they are locked."""
    loaded = load(scenario)
    designed = [name for name, group in loaded.predictors.items() if group.shift_choices]
    minimise = read_criteria(loaded, None, True).minimise
    keys = [key for key, team in staffed_teams(loaded).items() if team.group_name not in designed]
    keys += [key for policy in loaded.policies for key in rule_values(loaded, policy, minimise)]
    rotas = [
        Choice(f"predictors.{name}.shifts", f"{name}: shifts and posts", ", ".join(shifts))
        for name in designed
        if (shifts := loaded.predictors[name].shifts)
    ]
    return rotas + [
        Choice(key, setting_title(loaded, key), setting_value(key, value_of(loaded, key)))
        for key in dict.fromkeys(keys)
    ]
