"""Where no policy meets every target, the one that falls least short."""

from collections.abc import Mapping

from crowdsim.analysis.targets import Judgement


def closest(judgements: Mapping[str, Mapping[str, Judgement]]) -> str:
    """The fewest targets missed, then unclear, then the least excess. It goes by means, so it names no winner."""

    def distance(policy: str) -> tuple[int, int, float]:
        verdicts = [one.verdict for one in judgements[policy].values()]
        return verdicts.count("missed"), verdicts.count("unclear"), sum(map(_excess, judgements[policy].values()))

    return min(judgements, key=distance)


def _excess(judgement: Judgement) -> float:
    """As a share of what the target allows: 20% late, where 10% may be, is 1."""
    target, estimate = judgement.target, judgement.estimate
    if estimate is None:
        return 0.0
    found, allowed = (1 - estimate.mean, 1 - target.limit) if target.at_least else (estimate.mean, target.limit)
    return max(found - allowed, 0) / (allowed or 1)
