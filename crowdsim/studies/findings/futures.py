"""In how many of the futures that `unsure` allows does a service meet its targets?

A future is one value for each guess. All futures meet the same replications, so chance moves them together and cannot
pass for doubt about the inputs. What chance leaves undecided gets more runs, and at last widens the interval.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy import stats
from scipy.stats import qmc

from crowdsim.analysis.estimates import Estimate, student, wilson
from crowdsim.analysis.sample import Sample
from crowdsim.analysis.targets import Judgement, Target, Verdict, judge, verdict, worst
from crowdsim.dispatch.own_policy import Policy, policy_name
from crowdsim.execution.compute import Compute
from crowdsim.execution.replicate import Order, replicate
from crowdsim.scenario.loading import with_guessed_values
from crowdsim.scenario.model import Scenario
from crowdsim.scenario.values import distributions as dist
from crowdsim.scenario.values.guesses import Guess, is_whole
from crowdsim.theory.laws import continuous_law
from crowdsim.world.streams import Stream

SCRAMBLES = 8  # independent sets of futures, whose spread gives the interval
FUTURES = 16 * SCRAMBLES
FIRST_RUNS = 4  # of each future

Future = dict[str, float]  # a value for each unsure key: a number, a share, or seconds


class Standing(NamedTuple):
    """How a policy does in one future."""

    holds: bool  # it keeps up and meets every target, going by the means
    is_clear: bool  # more runs would hardly change that


@dataclass(frozen=True)
class Swing:
    """How much one guess matters: the share that holds among the futures in its lowest quarter, and in its highest."""

    key: str
    low_values: tuple[float, float]
    high_values: tuple[float, float]
    holds_if_low: float
    holds_if_high: float

    @property
    def size(self) -> float:
        return abs(self.holds_if_high - self.holds_if_low)


@dataclass(frozen=True)
class Holding:
    """How one policy does over all futures."""

    holds: Estimate
    wanted: float  # the share of futures that `targets.holds_in` asks for
    swings: list[Swing]  # the largest first

    @property
    def verdict(self) -> Verdict:
        return verdict(Target("holds_in", self.wanted, within=0), self.holds)

    def summary(self) -> dict[str, Any]:
        """Return its keys in summary.json."""
        return {"holds": self.holds, "verdict": self.verdict, "guesses": self.swings}


def draw_futures(scenario: Scenario) -> list[Future]:
    """Spread futures evenly over the guesses, as SCRAMBLES successive sets of scrambled Sobol points."""
    guesses, stream = scenario.unsure or {}, Stream((scenario.seed, "futures"))
    seeds = stream.generator.integers(2**32, size=SCRAMBLES)
    points = np.vstack([qmc.Sobol(len(guesses), seed=int(seed)).random(FUTURES // SCRAMBLES) for seed in seeds])
    # Sorted, so that the order of the lines in the file changes nothing.
    columns = {
        key: _values(guesses[key], is_whole(scenario, key), points[:, n]) for n, key in enumerate(sorted(guesses))
    }
    return [{key: float(values[row]) for key, values in columns.items()} for row in range(FUTURES)]


def _values(guess: Guess, whole: bool, chances: np.ndarray) -> np.ndarray:
    law = guess.law
    if whole and isinstance(law, dist.Uniform) and law.low.is_integer() and law.high.is_integer():
        law = dist.Uniform(law.low - 0.5, law.high + 0.5)  # so that each end is as likely
    values = _quantiles(law, chances)
    return np.floor(values + 0.5) if whole else values


def _quantiles(law: dist.Distribution, chances: np.ndarray) -> Any:
    match law:
        case dist.Fixed(value):
            return np.full(len(chances), value)
        case dist.Empirical(values):
            return np.sort(values)[(chances * len(values)).astype(int)]
        case dist.Geometric(mean):
            return stats.geom.ppf(chances, 1 / mean)
        case dist.Mixture(weights, parts):
            found, starts = np.zeros(len(chances)), np.cumsum([0, *weights])
            for start, weight, part in zip(starts, weights, parts, strict=False):
                own = (start <= chances) & (chances < start + weight)
                found[own] = _quantiles(part, (chances[own] - start) / weight)
            return found
    continuous = continuous_law(law)
    assert continuous is not None
    return continuous.ppf(chances)


def standing(scenario: Scenario, sample: Sample) -> Standing:
    """Judge one future's sample."""
    if sample.overloaded:
        return Standing(holds=False, is_clear=True)
    judgements = judge(scenario, sample).values()
    return Standing(all(map(_holds_on_average, judgements)), worst(one.verdict for one in judgements) != "unclear")


def _holds_on_average(judgement: Judgement) -> bool:
    """A target with nothing to measure it on is not broken."""
    if judgement.verdict != "unclear" or judgement.estimate is None:
        return judgement.verdict != "missed"
    mean = judgement.estimate.mean
    return verdict(judgement.target, Estimate(mean, mean, mean)) == "met"


def holding(scenario: Scenario, futures: Sequence[Future], standings: Sequence[Standing]) -> Holding:
    """Sum up the standings of all the futures of `draw_futures`, in their order."""
    holds, is_clear = np.array(standings).T
    swings = [_swing(key, np.array([future[key] for future in futures]), holds) for key in scenario.unsure or ()]
    swings.sort(key=lambda swing: -swing.size)
    return Holding(_share_holding(holds, is_clear), scenario.targets.share_of_futures, swings)


def _share_holding(holds: np.ndarray, is_clear: np.ndarray) -> Estimate:
    """Join two doubts: which futures were drawn (Owen 1995, by independent scrambles), and those left undecided."""
    drawn = student(holds.reshape(SCRAMBLES, -1).mean(axis=1))
    if holds.all() or not holds.any():
        drawn = wilson(int(holds.sum()), len(holds))  # so that seeing no exception does not read as certainty
    assert drawn and drawn.low is not None and drawn.high is not None
    below = math.hypot(drawn.mean - drawn.low, np.mean(holds & ~is_clear))
    above = math.hypot(drawn.high - drawn.mean, np.mean(~holds & ~is_clear))
    return Estimate(drawn.mean, drawn.mean - below, drawn.mean + above).within(0.0, 1.0)


def _swing(key: str, values: np.ndarray, holds: np.ndarray) -> Swing:
    ordered, quarter = np.sort(values).tolist(), len(values) // 4
    low, high = (ordered[0], ordered[quarter - 1]), (ordered[-quarter], ordered[-1])
    return Swing(key, low, high, float(holds[values <= low[1]].mean()), float(holds[values >= high[0]].mean()))


def futures_study(scenario: Scenario, policies: Sequence[str | Policy], compute: Compute) -> dict[str, Holding]:
    """Simulate every future under each policy. Runs are doubled where it is unclear, up to twice `replications`."""
    futures = draw_futures(scenario)
    found = standings_in(scenario, futures, policies, max(2 * scenario.replications, FIRST_RUNS), compute)
    return {name: holding(scenario, futures, standings) for name, standings in found.items()}


def standings_in(
    scenario: Scenario, futures: Sequence[Future], policies: Sequence[str | Policy], most: int, compute: Compute
) -> dict[str, list[Standing]]:
    """Judge these futures under each policy, with at `most` so many runs of each."""
    scenarios = [with_guessed_values(scenario, future) for future in futures]
    names = [policy_name(policy) for policy in policies]
    standings: dict[tuple[int, str], Standing] = {}
    unclear = {(number, name): Sample(()) for number in range(len(futures)) for name in names}
    done = 0
    while unclear and done < most:
        runs = range(done, min(2 * done or FIRST_RUNS, most))
        orders = {
            number: Order(scenarios[number], [one for one in policies if (number, policy_name(one)) in unclear], runs)
            for number in sorted({number for number, _ in unclear})
        }
        for number, samples in zip(orders, replicate(list(orders.values()), compute), strict=True):
            for name, more in samples.items():
                sample = unclear.pop((number, name)) + more
                standings[number, name] = standing(scenarios[number], sample)
                if not standings[number, name].is_clear:
                    unclear[number, name] = sample
        done = runs.stop
    return {name: [standings[number, name] for number in range(len(futures))] for name in names}
