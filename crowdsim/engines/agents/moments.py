"""SimPy events that keep the model's order within an instant. SimPy's own, such as a process starting, come first."""

from typing import Any

import simpy

from crowdsim.world.clock import OFFERS, turn

_OFFERS_TURN: Any = turn(OFFERS, 0)


class Moment(simpy.Event):
    """A timeout with a place in its instant."""

    def __init__(self, env: simpy.Environment, delay: float, phase: int, predictor: int = 0) -> None:
        self.env, self.callbacks, self._ok, self._value = env, [], True, None
        priority: Any = turn(phase, predictor)
        env.schedule(self, priority, delay)


class OfferRound(simpy.Event):
    """Once called, it begins when all else in the instant has happened."""

    def __init__(self, env: simpy.Environment) -> None:
        self.env, self.callbacks, self.is_called = env, [], False

    def call(self) -> None:
        self._ok, self._value, self.is_called = True, None, True
        self.env.schedule(self, _OFFERS_TURN)
