"""Check an order by simulation: how often is the goal missed, with all of the labels and with fewer?"""

from dataclasses import dataclass

import numpy as np

from crowdsim.analysis.estimates import Estimate, wilson
from crowdsim.analysis.targets import Target, Verdict, verdict
from crowdsim.market.guarantee import Counts, Floats, mixes_noise
from crowdsim.market.simulation.learner import Learner
from crowdsim.market.simulation.trials import trial_errors
from crowdsim.progress import Progress
from crowdsim.scenario.market import Market

SHARES = (0.05, 0.1, 0.15, 0.25, 0.35, 0.5, 0.75, 1.0)
_TRIALS_PER_TICK = 50  # of the progress bar


@dataclass(frozen=True)
class Outcome:
    """Of many trials with this share of each supplier's labels."""

    share: float
    labels: int
    failures: int
    failure_rate: Estimate
    verdict: Verdict  # on that rate, against the risk
    mean_error: float


@dataclass(frozen=True)
class MonteCarlo:
    outcomes: list[Outcome]  # by rising share
    unweighted: Outcome | None  # the whole order with every label counted alike, if it mixes noise rates

    @property
    def whole(self) -> Outcome:
        return self.outcomes[-1]

    @property
    def least_enough(self) -> Outcome | None:
        """The smallest share from which on the failure rate is clearly within the risk."""
        enough = None
        for outcome in reversed(self.outcomes):
            if outcome.verdict != "met":
                break
            enough = outcome
        return enough


def simulate_order(market: Market, learner: Learner, noise: Floats, labels: Counts, progress: Progress) -> MonteCarlo:
    settings = [(share, True) for share in SHARES] + [(1.0, False)] * mixes_noise(noise, labels)
    outcomes = []
    progress.expect(len(settings) * market.replications)
    for share, weighted in settings:
        # Rounding the running total keeps the share right when many suppliers give a few labels each.
        bought = np.diff(np.rint(share * np.cumsum(labels)), prepend=0).astype(np.int64)
        rng = np.random.default_rng(np.random.SeedSequence(market.seed, spawn_key=(round(100 * share),)))
        parts = []
        for done in range(0, market.replications, _TRIALS_PER_TICK):
            trials = min(_TRIALS_PER_TICK, market.replications - done)
            parts.append(trial_errors(learner, noise, bought, trials, rng, weighted=weighted))
            progress.advance(trials)
        errors = np.concatenate(parts)
        failures = int(np.count_nonzero(errors > market.goal.error))
        rate = wilson(failures, market.replications)
        judged = verdict(Target("failure_rate", market.goal.risk), rate)
        outcomes.append(Outcome(share, int(bought.sum()), failures, rate, judged, float(errors.mean())))
    return MonteCarlo(outcomes[: len(SHARES)], outcomes[-1] if len(outcomes) > len(SHARES) else None)
