"""Improve one plan's rota: simulate it, correct it where it is late, cut it where it is not, and simulate again."""

import numpy as np

from crowdsim.studies.planning.searching.race import LOOKS, MOST_TO_CONFIRM
from crowdsim.studies.planning.trials import Evaluator, Trial
from crowdsim.studies.shift_design.lateness import Forecast, Lateness, Observed
from crowdsim.studies.shift_design.moves import Mover, Prices
from crowdsim.studies.shift_design.rotas import Rotas
from crowdsim.world.tasks import expected_tasks

_TASKS_A_LOOK, _TASKS_TO_CONFIRM = 100_000, 2_500_000  # which set the runs for each, within the race's own bounds
_MOST_LOOKS = 120
_PATIENCE = 8  # looks in a row that find nothing better
_HOPELESS = 0.5  # a forecast strain that is not worth a look
_FIRST_CUT = 0.12  # the most that one look takes off the price, until a look has overshot
_OVERSHOT = 0.7  # the strain of a rota with twice as many late as may be
_SLIGHT = 0.002  # of the price; a smaller saving is not worth a look
_STRICTER, _STRICTEST = 0.95, 0.1  # times the lateness allowed, after a failure
_MOST_FAILURES = 5


class Improvement:
    """Under one stopping rule. A rota is hopeful if its hours kept their limits; the search then judges it in full."""

    def __init__(self, evaluator: Evaluator, rotas: Rotas, kinds: list[int], start: Trial) -> None:
        self._evaluator, self._rotas, self._mover = evaluator, rotas, Mover(rotas)
        tasks = max(expected_tasks(start.scenario), 1)
        self._runs = int(np.clip(_TASKS_A_LOOK / tasks, LOOKS[0], LOOKS[3]))
        runs_to_confirm = int(np.clip(_TASKS_TO_CONFIRM / tasks, LOOKS[2], MOST_TO_CONFIRM))
        self._lateness = Lateness(evaluator, kinds, rotas.groups, runs_to_confirm)
        self._start = self._origin = start
        self._strictness, self._cut = 1.0, _FIRST_CUT
        self._tried = {self._rota(start).tobytes()}
        self._hopeful: list[Trial] = []
        self._idle = self._failures = 0

    def price(self, trial: Trial) -> float:
        return float(self._rota(trial) @ self._rotas.price)

    def next_hopeful(self, below: float) -> Trial | None:
        """The cheapest hopeful rota with a price below this that has not been handed out before."""
        while self._idle < _PATIENCE and len(self._tried) < _MOST_LOOKS:
            to_beat = min([below, *map(self.price, self._hopeful)]) * (1 - _SLIGHT)
            prices = Prices(min(self.price(self._origin), to_beat) * (1 - self._cut), to_beat)
            proposal = self._mover.propose(self._rota(self._origin), self._forecast(self._origin), prices, self._tried)
            if proposal and (proposal.strain < _HOPELESS or np.isinf(to_beat)):
                self._look_at(proposal.rota)
            else:
                self._idle = _PATIENCE
        cheapest = min((one for one in self._hopeful if self.price(one) < below), key=self.price, default=None)
        if cheapest:
            self._hopeful.remove(cheapest)
        return cheapest

    def failed(self, trial: Trial, is_only_late: bool) -> None:
        """Go on from a rota that did not hold. If its hours do not explain that, ask more of all hours from now on.

        A rota that was only late was so by a little. For any other fault, such as too few futures that hold, the
        lateness that will do lies somewhere between this rota's and the first one's.
        """
        strain = self._strain(trial)
        if strain <= 0:
            step = _STRICTER if is_only_late else min(np.exp((self._strain(self._start) - strain) / 2), _STRICTER)
            self._strictness *= max(np.exp(strain) * step, _STRICTEST)
        self._hopeful = [one for one in self._hopeful if self._strain(one) <= 0]
        self._origin, self._failures = trial, self._failures + 1
        self._idle = _PATIENCE // 2 if self._failures < _MOST_FAILURES else _PATIENCE

    def _look_at(self, rota: np.ndarray) -> None:
        self._tried.add(rota.tobytes())
        self._idle += 1
        trial = self._evaluator.trial(self._rotas.settings(rota, self._origin.settings))
        if trial is None:
            return
        self._lateness.learn(self._observed(self._origin), self._observed(trial))
        strain = self._strain(trial)
        if strain > max(_OVERSHOT, self._strain(self._origin)):
            self._cut /= 2  # a queue near its capacity tips over with little warning
            return
        self._origin = trial
        if strain <= 0:
            self._hopeful.append(trial)
            self._idle = 0

    def _rota(self, trial: Trial) -> np.ndarray:
        return self._rotas.of(trial.scenario)

    def _observed(self, trial: Trial) -> Observed:
        self._evaluator.extend([trial], self._runs)
        return Observed(self._rota(trial) @ self._rotas.at_work, trial.sample)

    def _forecast(self, trial: Trial) -> Forecast:
        return self._lateness.forecast(self._observed(trial), self._strictness)

    def _strain(self, trial: Trial) -> float:
        """On the limit that the simulated rota keeps least well."""
        forecast = self._forecast(trial)
        return float(forecast.strain(forecast.origin).max())
