"""Values that are valid, but seldom what was meant."""

from collections.abc import Iterator

from crowdsim.scenario.distributions import Beta, Distribution, Exponential, Gamma, Lognormal, Mixture
from crowdsim.scenario.model import Scenario

SPREADS_OF_ROOM = 2.5  # with less room below 100%, about 1% of people or more would be drawn above it


def likely_slips(scenario: Scenario) -> Iterator[str]:
    """Warnings, as sentences."""
    for key in ("error", "missed", "false_alarms"):
        if getattr(scenario.targets, key) == 1:
            yield f"A target of 100% for `{key}` is always met. If one in a hundred was meant, write 1%."
    for name, group in scenario.predictors.items():
        if group.absence == 1:
            yield f"At an `absence` of 100% nobody of {name} ever comes. If one in a hundred was meant, write 1%."
        for key in ("accuracy", "sensitivity", "specificity"):
            for slip in dict.fromkeys(_in_rate(getattr(group, key))):
                yield f"The `{key}` of {name} {slip}"


def _in_rate(law: Distribution | None) -> Iterator[str]:
    match law:
        case Mixture(_, parts):
            for part in parts:
                yield from _in_rate(part)
        case Beta(a, b) if a + b <= 1:
            yield (
                "makes most people nearly always right or nearly always wrong. `beta` takes counts of right and "
                "wrong answers, not a mean and a spread: {beta: [43, 7]} is 86%, give or take 5 points."
            )
        case Exponential(mean as sd) | Lognormal(mean, sd) | Gamma(mean, sd) if mean + SPREADS_OF_ROOM * sd > 1:
            yield (
                "is often drawn above 100%. Such people count as never wrong, and the mean falls short of the one "
                "stated. Use `beta` or `uniform`."
            )
