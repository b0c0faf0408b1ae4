"""The scenario behind a page, as the values that `ui.assumptions` shows."""

from collections.abc import Iterable
from dataclasses import dataclass

from crowdsim.report.common.answer import Topic
from crowdsim.report.common.said_back.scenario import FLATTERING, describe, flattering_defaults
from crowdsim.scenario.model import Scenario
from crowdsim.scenario.writing import as_yaml


@dataclass(frozen=True)
class Assumptions:
    flattering: Topic
    topics: list[Topic]
    resolved: str  # as YAML, with every default filled in
    seed: int
    has_other_policies: bool  # than its file names


def assumptions(scenario: Scenario, policies: Iterable[str]) -> Assumptions:
    """Describe the scenario as it was run under these policies."""
    used = list(policies)
    return Assumptions(
        flattering=Topic(FLATTERING, flattering_defaults(scenario)),
        topics=[Topic(*topic) for topic in describe(scenario, used)],
        resolved=as_yaml(scenario.resolved()),
        seed=scenario.seed,
        has_other_policies=used != list(scenario.policies),
    )
