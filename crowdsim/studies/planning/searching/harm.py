"""Which of two plans does better by `total_cost`, `error` or `missed`. Unlike pay, these vary much from run to run."""

from crowdsim.analysis.estimates import Estimate
from crowdsim.studies.planning.rota import is_shifts_key, staffed_teams
from crowdsim.studies.planning.searching.race import LOOKS
from crowdsim.studies.planning.trials import Evaluator, Trial

_BEYOND_DOUBT = 1.6  # half-widths of a 95% interval; a search makes hundreds of comparisons
_LOOKS_IF_ALIKE, _LOOKS = LOOKS[:3], LOOKS[:5]


def gap(evaluator: Evaluator, one: Trial, other: Trial, settle: bool) -> float:
    """Return the first less the second, paired, in the measure to minimise. To `settle` it, runs are added.

    Two rotas under one rule are taken to err alike unless the runs leave no doubt. Otherwise a few lucky
    decisions, at a high price, would buy posts that prevent no mistake.
    """
    measure, scenario = evaluator.criteria.minimise, one.scenario
    posts = staffed_teams(scenario)
    same_rule = all(
        value == other.settings.get(key)
        for key, value in one.settings.items()
        if key not in posts and not is_shifts_key(scenario, key)
    )
    looks = _LOOKS_IF_ALIKE if same_rule and len(scenario.predictors) == 1 else _LOOKS
    for replications in looks if settle else looks[:1]:
        own, others = evaluator.sample(one, replications), evaluator.sample(other, replications)
        difference = own.difference(others, measure)
        if difference is None:
            return 0.0
        if _is_beyond_doubt(difference):
            return difference.mean
    assert difference
    if not same_rule:
        return difference.mean
    return difference.mean - own.mean("error_harm") + others.mean("error_harm") if measure == "total_cost" else 0.0


def _is_beyond_doubt(difference: Estimate) -> bool:
    assert difference.high is not None
    return abs(difference.mean) > _BEYOND_DOUBT * (difference.high - difference.mean)
