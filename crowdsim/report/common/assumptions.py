"""The scenario behind a page, as the values that `ui.assumptions` shows."""

from collections.abc import Iterable
from dataclasses import dataclass

from crowdsim.report.common.answer import Topic
from crowdsim.report.common.said_back.scenario import FLATTERING, describe, flattering_defaults
from crowdsim.scenario.model import Scenario
from crowdsim.scenario.text.writing import as_yaml

_LONGEST_MAP = 4000  # letters


@dataclass(frozen=True)
class Assumptions:
    flattering: Topic
    topics: list[Topic]
    resolved: str  # as YAML, with every default filled in
    lacks_map: bool  # which is too long to show
    seed: int
    has_other_policies: bool  # than its file names


def assumptions(scenario: Scenario, policies: Iterable[str]) -> Assumptions:
    """Describe the scenario as it was run under these policies."""
    used, keys = list(policies), scenario.resolved()
    lacks_map = len(str(keys.get("map"))) > _LONGEST_MAP
    if lacks_map:
        del keys["map"]
    return Assumptions(
        flattering=Topic(FLATTERING, flattering_defaults(scenario)),
        topics=[Topic(*topic) for topic in describe(scenario, used)],
        resolved=as_yaml(keys),
        lacks_map=lacks_map,
        seed=scenario.seed,
        has_other_policies=used != list(scenario.policies),
    )
