"""SimPy events that keep the model's order within an instant."""

from typing import Any

import simpy

from crowdsim.core.clock import turn


class Moment(simpy.Event):
    """A timeout with a place in its instant. SimPy's own events, such as a process starting, come before all."""

    def __init__(self, env: simpy.Environment) -> None:
        self.env, self.callbacks = env, []

    def at(self, time: int, phase: int, predictor: int = 0) -> "Moment":
        self._ok, self._value = True, None
        priority: Any = turn(phase, predictor)
        self.env.schedule(self, priority, time - self.env.now)
        return self
