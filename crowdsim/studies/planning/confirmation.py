"""Prove a plan on seeds that the search never saw. The cheapest of many is often only the luckiest."""

from dataclasses import dataclass, replace

from crowdsim.analysis.sample import Sample
from crowdsim.errors import InputError, Problem
from crowdsim.scenario.model import Scenario
from crowdsim.studies.findings.futures import Holding
from crowdsim.studies.outcome import Outcome, outcome_of
from crowdsim.studies.planning.judging.assessment import assessment
from crowdsim.studies.planning.judging.requirements import Assessment
from crowdsim.studies.planning.judging.safety import on_futures, over_futures, screen
from crowdsim.studies.planning.judging.year import Year, over_a_year
from crowdsim.studies.planning.searching.race import MOST_TO_CONFIRM
from crowdsim.studies.planning.searching.search import Candidate, Search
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
    outcome: Outcome
    year: Year | None  # only for a plan that was worth confirming
    holding: Holding | None = None  # likewise, over the futures of `unsure`

    def over(self, holding: Holding | None) -> "Tested":
        """Add its verdict over the futures, if there are any."""
        if holding is None:
            return self
        return replace(self, assessment=self.assessment.including(on_futures(holding)), holding=holding)

    @classmethod
    def of(cls, trial: Trial, assessment: Assessment, year: Year | None = None) -> "Tested":
        """Close the assessment, since no more runs are to come."""
        final = assessment.final().including(year.requirements if year else {})
        return cls(trial, final, outcome_of(trial.scenario, trial.first(assessment.replications)), year)

    @property
    def settings(self) -> Settings:
        return self.trial.settings

    @property
    def scenario(self) -> Scenario:
        return self.trial.scenario

    @property
    def sample(self) -> Sample:
        return self.trial.first(self.assessment.replications)


def measure_at(fresh: Evaluator, trial: Trial, replications: int) -> Tested:
    return Tested.of(trial, assessment(fresh, trial, replications))


def screened(fresh: Evaluator, tested: Tested) -> Tested:
    """Add a quick look at the futures of `unsure`, for a plan that would otherwise seem to do."""
    if tested.assessment.verdict == "missed":
        return tested
    return replace(tested, assessment=tested.assessment.including(screen(fresh, tested.trial)))


def confirm(fresh: Evaluator, settings: Settings, at_least: int = 0) -> Tested:
    """Add runs until the verdict is clear, and try the plan for a year and in the futures of `unsure`.

    Every look is a chance for luck to pass, so a plan that the search found close starts with `at_least` runs.
    """
    trial = fresh.trial(settings)
    assert trial
    now = assessment(fresh, trial, max(FEWEST_TO_CONFIRM, trial.scenario.replications, at_least))
    year = None if now.verdict == "missed" else over_a_year(fresh, trial)
    while now.verdict == "unclear" and now.replications < MOST_TO_CONFIRM and (year is None or year.holds):
        now = assessment(fresh, trial, min(2 * now.replications, MOST_TO_CONFIRM))
    tested = Tested.of(trial, now, year)
    if tested.assessment.verdict != "met" or not fresh.criteria.allows_for_doubt:
        return tested
    return tested.over(over_futures(fresh, trial, now.replications))


def confirm_cheapest(search: Search, fresh: Evaluator) -> tuple[Tested, list[Tested]]:
    """The cheapest plan that holds, or else the nearest miss. Then the cheaper ones that did not hold up."""
    tests: dict[Candidate, Tested] = {}
    while best := search.cheapest():
        tests[best] = confirm(fresh, best.trial.settings, best.assessment.replications)
        if tests[best].assessment.verdict == "met":
            break
        search.reject(best, tests[best].assessment)
    if not search.candidates:
        cause = "No combination of these values makes a scenario that can run."
        raise InputError(Problem(cause, "Try one with crowdsim check --set, to see why.", key="--vary"))
    # The search gives up on a close call sooner than a confirmation would. The likeliest gets a full hearing.
    doubtful = [one for one in search.candidates if one.result == "doubtful"]
    doubtful = [one for one in doubtful if search.saves(one) and search.saves_much(one)]
    if doubtful:
        likeliest = min(doubtful, key=distance)
        tests[likeliest] = confirm(fresh, likeliest.trial.settings, MOST_TO_CONFIRM // 2)
        best = likeliest if tests[likeliest].assessment.verdict == "met" else best
    if best is None:
        nearest = min(tests or shortlist(search, search.candidates), key=distance)
        return tests.get(nearest) or confirm(fresh, nearest.trial.settings), []
    cheaper = [test for one, test in tests.items() if one is not best and one.price.is_below(best.price)]
    return tests[best], sorted(cheaper, key=lambda test: fresh.criteria.price(test.outcome))


def shortlist(search: Search, candidates: list[Candidate]) -> list[Candidate]:
    """The nearest misses, with more runs: on a first look, the nearest is mostly the luckiest."""
    nearest = sorted(candidates, key=distance)[:_SHORTLIST]
    for one in nearest:
        longer = assessment(search.evaluator, one.trial, max(_RUNS_ON_SHORTLIST, one.assessment.replications))
        one.assessment = Assessment(one.assessment.requirements | longer.requirements, longer.replications)
    return nearest


def distance(candidate: Candidate) -> tuple[float, ...]:
    """A plan that lacks one thing tells more than one that nearly has several. A guard is one thing."""
    now = candidate.assessment
    lacking = {one.guard or name for name, one in now.requirements.items() if one.shortfall}
    return len(lacking), now.shortfall, *candidate.price.means
