"""How a policy stands against its targets, and why a verdict is unclear."""

from collections.abc import Iterator, Mapping

from crowdsim.analysis.targets import Judgement
from crowdsim.report.common.description import target_limit, target_name
from crowdsim.report.common.names import measure_unit
from crowdsim.report.common.wording import (
    counted,
    interval,
    listed,
    quoted,
)
from crowdsim.scenario.model import Scenario

_MOST_NAMED = 3  # targets in one sentence


def standing(scenario: Scenario, judgements: Mapping[str, Judgement]) -> str:
    """'meets every target', 'misses the target for wrong decisions (at most 5%)'."""
    missed, unclear = _with(judgements, "missed"), _with(judgements, "unclear")
    if missed:
        return f"misses {named_targets(scenario, missed)}"
    if unclear:
        return f"may or may not meet {named_targets(scenario, unclear)}"
    return "meets every target" if len(judgements) > 1 else "meets its target"


def named_targets(scenario: Scenario, judgements: list[Judgement]) -> str:
    if len(judgements) > _MOST_NAMED:
        return f"{len(judgements)} of the targets"
    targets = [one.target for one in judgements]
    names = (f"{quoted(target_name(scenario, target))} ({target_limit(scenario, target)})" for target in targets)
    return f"the target{'s' if len(judgements) > 1 else ''} {listed(names)}"


def why_unclear(scenario: Scenario, judgements: Mapping[str, Judgement]) -> Iterator[str]:
    """Say why each unclear verdict is so, and how many runs should settle them."""
    unclear, runs = _with(judgements, "unclear"), scenario.replications
    if unclear and runs == 1:
        yield "One run gives no interval, so it cannot confirm a target. Add --replications 20."
        return
    needed = []
    for one in unclear[:_MOST_NAMED]:
        name = quoted(target_name(scenario, one.target))
        if one.is_overruled:
            yield f"{name} is unclear because it comes only after arrivals stop. Lengthen `duration`."
            continue
        if one.estimate is None or one.estimate.low is None:
            yield f"{name} is unclear because too few {scenario.nouns.tasks} arose on which to measure it."
            continue
        span = interval(one.estimate, measure_unit(one.target.measure, scenario.currency))
        when = f" ({one.part.name})" if one.part else ""
        found = f"{counted(runs, 'run')} put it anywhere from {span}{when}"
        yield f"{name} is unclear because {found}, on both sides of its target."
        if enough := one.runs_to_settle(runs):
            needed.append(enough)
        else:
            yield "Its mean lies so near the target that it would take thousands of runs to settle."
    if needed:
        yield f"If the mean is right, about {max(needed):,} runs will settle it: add --replications {max(needed)}."


def _with(judgements: Mapping[str, Judgement], verdict: str) -> list[Judgement]:
    return [judgement for judgement in judgements.values() if judgement.verdict == verdict]
