"""Which supplier is best value if its labels are votes on each task, as in Manino et al. (2019), and train nothing."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from crowdsim.market.guarantee import Floats
from crowdsim.market.step_function import along_steps
from crowdsim.scenario.values.distributions import Fixed
from crowdsim.theory.accuracies import tabulate
from crowdsim.theory.constants import constants
from crowdsim.theory.population import Population, known
from crowdsim.theory.sizing import uni_labels_needed, us_labels_needed
from crowdsim.theory.us import us_curve


@dataclass(frozen=True)
class Voting:
    """One way of voting, with an entry per supplier. Votes and costs are infinite where the error is out of reach."""

    rates: Floats  # c_uni or c_ada: how fast the log of the error falls with each vote; infinite if flawless
    price: Floats
    votes: Floats

    @cached_property
    def costs(self) -> Floats:
        """Of one task."""
        return np.multiply(self.price, self.votes, out=np.full(len(self.price), np.inf), where=np.isfinite(self.votes))

    @property
    def long_run_costs(self) -> Floats:
        """price / rate, which ranks the suppliers as the error tends to 0."""
        return np.divide(self.price, self.rates, out=np.full(len(self.price), np.inf), where=self.rates > 0)

    @property
    def best(self) -> int | None:
        return int(np.argmin(self.costs)) if np.isfinite(self.costs).any() else None

    @property
    def best_in_the_long_run(self) -> int:
        # One flawless vote is enough for any error, so among flawless suppliers the price decides.
        return int(np.lexsort((self.price, self.long_run_costs))[0])


def compare_voting(noise: Floats, price: Floats, error: float) -> dict[str, Voting]:
    """For a fixed number of votes (`uni`) and for stopping when confident (`us`), each to at most `error`."""
    distinct, kind = np.unique(noise, return_inverse=True)
    voters = [known(tabulate(Fixed(1 - rate))) for rate in distinct]
    rates = [constants(voter) for voter in voters]

    def voting(rates: list[float], votes: list[float]) -> Voting:
        # The theory, like the simulator, takes a flawless worker for one that errs once in a billion labels.
        return Voting(np.where(noise > 0, np.array(rates)[kind], np.inf), price, np.array(votes)[kind])

    quotas = along_steps(len(voters), lambda index: _quota(voters[index], error), float)
    return {
        "uni": voting([rate.c_uni for rate in rates], quotas),
        "us": voting([rate.c_ada for rate in rates], [_votes_until_confident(voter, error) for voter in voters]),
    }


def _quota(voters: Population, error: float) -> float:
    needed = uni_labels_needed(voters, error).exact
    return math.inf if needed is None else max(needed, 1)


def _votes_until_confident(voters: Population, error: float) -> float:
    """At the curve's next corner, where every task waits for the same lead. Between corners some would stop short."""
    between_corners = us_labels_needed(voters, error).exact
    if between_corners is None:
        return math.inf
    step = 1 / (2 * float(voters.accuracy[0]) - 1)  # the mean number of votes that it takes to gain one more lead
    corners = us_curve(voters, between_corners + 3 * step).labels
    reached = corners[corners >= max(between_corners, 1) * (1 - 1e-7)]
    return float(reached[0]) if reached.size else between_corners
