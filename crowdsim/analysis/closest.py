"""Where no policy meets every target, the one that falls least short."""

from collections.abc import Mapping
from typing import TypeVar

from crowdsim.analysis.targets import Judgement

Name = TypeVar("Name")


def closest(judgements: Mapping[Name, Mapping[str, Judgement]]) -> Name:
    """The fewest targets missed, then unclear, then the least excess. It goes by means, so it names no winner."""

    def distance(policy: Name) -> tuple[int, int, float]:
        verdicts = [one.verdict for one in judgements[policy].values()]
        excess = sum(one.excess for one in judgements[policy].values())
        return verdicts.count("missed"), verdicts.count("unclear"), excess

    return min(judgements, key=distance)
