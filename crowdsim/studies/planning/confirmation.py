"""Prove a plan on seeds that the search never saw. The cheapest of many is often only the luckiest."""

from dataclasses import dataclass
from functools import cached_property

from crowdsim.analysis.sample import Sample
from crowdsim.errors import InputError, Problem
from crowdsim.scenario.model import Scenario
from crowdsim.studies.outcome import Outcome, outcome_of
from crowdsim.studies.planning.race import MOST_TO_CONFIRM
from crowdsim.studies.planning.requirements import Assessment, assessment
from crowdsim.studies.planning.search import Candidate, Search
from crowdsim.studies.planning.trials import Evaluator, Trial
from crowdsim.studies.variations import Settings

FRESH_SEED = 1_000_000  # added to the scenario's
FEWEST_TO_CONFIRM = 20
_SHORTLIST, _RUNS_ON_SHORTLIST = 12, 40


@dataclass(frozen=True)
class Tested:
    """A plan on the fresh seeds."""

    trial: Trial
    assessment: Assessment

    @property
    def settings(self) -> Settings:
        return self.trial.settings

    @property
    def scenario(self) -> Scenario:
        return self.trial.scenario

    @property
    def sample(self) -> Sample:
        return self.trial.first(self.assessment.replications)

    @cached_property
    def outcome(self) -> Outcome:
        return outcome_of(self.scenario, self.sample)


def measure_at(fresh: Evaluator, trial: Trial, replications: int) -> Tested:
    return Tested(trial, assessment(fresh, trial, replications).final())


def confirm_cheapest(search: Search, fresh: Evaluator) -> tuple[Tested, list[Tested]]:
    """The cheapest plan that holds, or else the nearest miss. Then the cheaper ones that stayed unclear."""
    tests: dict[Candidate, Tested] = {}
    while best := search.cheapest():
        tests[best] = _confirm(fresh, best, best.assessment.replications)
        if tests[best].assessment.verdict == "met":
            break
        search.reject(best, tests[best].assessment)
    if not search.candidates:
        cause = "No combination of these values makes a scenario that can run."
        raise InputError(Problem(cause, "Try one with crowdsim check --set, to see why.", key="--vary"))
    # The search gives up on a close call sooner than a confirmation would. The likeliest gets a full hearing.
    doubtful = [one for one in search.candidates if one.result == "doubtful" and search.saves_much(one)]
    if doubtful:
        likeliest = min(doubtful, key=_distance)
        tests[likeliest] = _confirm(fresh, likeliest, MOST_TO_CONFIRM // 2)
        best = likeliest if tests[likeliest].assessment.verdict == "met" else best
    if best is None:
        nearest = min(tests or _shortlist(search), key=_distance)
        return tests.get(nearest) or _confirm(fresh, nearest, 0), []
    unproven = [
        test for one, test in tests.items() if test.assessment.verdict == "unclear" and one.price.is_below(best.price)
    ]
    return tests[best], sorted(unproven, key=lambda test: test.outcome.price)


def _shortlist(search: Search) -> list[Candidate]:
    """The nearest misses, with more runs: on a first look, the nearest is mostly the luckiest."""
    nearest = sorted(search.candidates, key=_distance)[:_SHORTLIST]
    for one in nearest:
        one.assessment = assessment(search.evaluator, one.trial, max(_RUNS_ON_SHORTLIST, one.assessment.replications))
    return nearest


def _distance(candidate: Candidate) -> tuple[float, ...]:
    """A plan that lacks one thing tells more than one that nearly has several."""
    now = candidate.assessment
    return sum(one.shortfall > 0 for one in now.requirements.values()), now.shortfall, *candidate.price.means


def _confirm(fresh: Evaluator, candidate: Candidate, at_least: int) -> Tested:
    """Every look is a chance for luck to pass, so a plan that the search found close starts with more runs."""
    trial = fresh.trial(candidate.trial.settings)
    assert trial
    replications = max(FEWEST_TO_CONFIRM, trial.scenario.replications, at_least)
    while assessment(fresh, trial, replications).verdict == "unclear" and replications < MOST_TO_CONFIRM:
        replications = min(2 * replications, MOST_TO_CONFIRM)
    return measure_at(fresh, trial, replications)
