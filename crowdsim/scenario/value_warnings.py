"""Values that are valid, but seldom what was meant."""

from collections.abc import Iterator

from crowdsim.scenario.model import Group, Scenario, Tasks
from crowdsim.scenario.values.distributions import Beta, Distribution, Exponential, Gamma, Lognormal, Mixture
from crowdsim.scenario.values.units import HOUR, format_clock, format_duration

LAX = 0.8  # as a limit on mistakes, this much is the share that should be right
SPREADS_OF_ROOM = 2.5  # with less room below 100%, about 1% of people or more would be drawn above it


def likely_slips(scenario: Scenario) -> Iterator[str]:
    """Warnings, as sentences."""
    for key in ("error", "missed", "false_alarms"):
        stated = getattr(scenario.targets, key) or 0
        limit = max(stated.values()) if isinstance(stated, dict) else stated
        if limit == 1:
            yield f"A target of 100% for `{key}` is always met. If one in a hundred was meant, write 1%."
        elif limit >= LAX:
            yield (
                f"The target for `{key}` lets {limit * 100:g}% be wrong. "
                f"If that many should be right, write {100 - limit * 100:g}%."
            )
    yield from _in_classes(scenario.tasks)
    for name, group in scenario.predictors.items():
        yield from _in_group(name, group, len(scenario.answers))
        if group.absence == 1:
            yield f"At an `absence` of 100% nobody of {name} ever comes. If one in a hundred was meant, write 1%."
        for key in ("accuracy", "sensitivity", "specificity"):
            for slip in dict.fromkeys(_in_rate(getattr(group, key))):
                yield f"The `{key}` of {name} {slip}"


def _in_classes(tasks: Tasks) -> Iterator[str]:
    classes = tasks.classes or {}
    unset = [name for name, kind in classes.items() if kind.prevalence is None]
    if 0 < len(unset) < len(classes) and tasks.prevalence == Tasks().prevalence:
        for name in unset:
            yield f"The class {name} has no `prevalence`, so half of it is taken to be positive. Give it its own."


def _in_group(name: str, group: Group, answers: int) -> Iterator[str]:
    rates = (group.sensitivity or group.accuracy, group.specificity or group.accuracy)
    if answers and group.has_rates and group.laws["accuracy"].mean * answers < 1 - 1e-9:
        yield f"The people of {name} do worse than a guess among {answers} answers. Give the chance of being right."
    elif not answers and any(rates) and sum(rate.mean for rate in rates if rate) < 1 - 1e-9:
        yield (
            f"The people of {name} do worse than a guess, and a dispatcher who knows it reverses their answers. "
            "`accuracy`, `sensitivity` and `specificity` are each the chance of being right, not of a mistake."
        )
    if all(isinstance(rate, Mixture) and len(rate.parts) > 1 for rate in (group.sensitivity, group.specificity)):
        yield (
            f"The `sensitivity` and `specificity` of {name} are drawn apart, so a person from the last part of one "
            "mixture is seldom from the last part of the other. If the parts are kinds of people, such as spammers "
            "who always say no, give each kind a group of its own."
        )
    for shift_name, shift in (group.shifts or {}).items():
        if HOUR <= shift.end < shift.start < 13 * HOUR and shift.length > 16 * HOUR:
            yield (
                f"The shift {shift_name} of {name} lasts {format_duration(shift.length)}, until "
                f"{format_clock(shift.end)} the next day. If it ends on the same day, write "
                f"{format_clock(shift.end + 12 * HOUR)}."
            )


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
