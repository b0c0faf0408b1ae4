"""Whether a plan holds in enough of the futures that `unsure` allows."""

import math

from crowdsim.analysis.estimates import Estimate
from crowdsim.analysis.targets import Judgement, Target, Verdict
from crowdsim.dispatch.own_policy import policy_name
from crowdsim.scenario.loading import load
from crowdsim.studies.findings.futures import FUTURES, SCRAMBLES, Holding, draw_futures, futures_study, standings_in
from crowdsim.studies.planning.judging.requirements import Requirement
from crowdsim.studies.planning.trials import Evaluator, Trial

HOLDS = "holds_in"  # the name of the requirement
_A_SET = FUTURES // SCRAMBLES  # futures, which are evenly spread by themselves
_LOOKS = (1, 2, 4)  # sets
_DOUBT = 0.16  # how far off the share of one set may be
_MOST_RUNS_TO_SCREEN, _MOST_REPLICATIONS = 8, 40
# A plan that fails only in some futures is nearer than one that fails at the stated values, where no future is tried.
_WEIGHT = 0.2


def screen(evaluator: Evaluator, trial: Trial) -> dict[str, Requirement]:
    """Take a quick look at the futures, if there are any: one set, and more while the verdict is close."""
    if not _is_unsure(evaluator, trial):
        return {}
    scenario, futures = trial.scenario, draw_futures(trial.scenario)
    wanted, holds = scenario.targets.share_of_futures, list[bool]()
    for sets in _LOOKS:
        more = futures[len(holds) : sets * _A_SET]
        (found,) = standings_in(scenario, more, [evaluator.policy], _MOST_RUNS_TO_SCREEN, evaluator.compute).values()
        holds += [one.holds for one in found]
        share = sum(holds) / len(holds)
        if abs(share - wanted) > _DOUBT / sets or (sets > 1 and all(holds)):
            break
    return _requirement(Estimate(share, None, None), wanted, "met" if share >= wanted else "missed")


def over_futures(evaluator: Evaluator, trial: Trial, replications: int) -> Holding | None:
    """Simulate all the futures, as `run` would with so many replications."""
    if not trial.scenario.unsure:
        return None
    scenario = load(trial.scenario, {"replications": min(replications, _MOST_REPLICATIONS)})
    return futures_study(scenario, [evaluator.policy], evaluator.compute)[policy_name(evaluator.policy)]


def on_futures(holding: Holding) -> dict[str, Requirement]:
    return _requirement(holding.holds, holding.wanted, holding.verdict)


def _is_unsure(evaluator: Evaluator, trial: Trial) -> bool:
    return evaluator.criteria.allows_for_doubt and bool(trial.scenario.unsure)


def _requirement(holds: Estimate, wanted: float, verdict: Verdict) -> dict[str, Requirement]:
    target = Target(HOLDS, wanted, within=0)
    shortfall = _WEIGHT * math.log1p(Judgement(target, holds, verdict).excess)
    return {HOLDS: Requirement(verdict, shortfall, holds, target)}
