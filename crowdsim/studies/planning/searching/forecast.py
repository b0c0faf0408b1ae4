"""The work to come, for a search that does not know its own length. It sets the time left, and the engine."""

from collections.abc import Sequence

from crowdsim.dispatch.own_policy import Policy, policy_name
from crowdsim.execution import engine_choice
from crowdsim.execution.compute import Compute
from crowdsim.progress import Progress
from crowdsim.studies.planning.searching.ranges import Ranges, valid

_FEWEST_RUNS, _RUNS_A_PLAN, _USUAL_RUNS = 200, 15, 3000  # under one policy


class Forecast(Progress):
    """Announces a guess at all the runs to come, and corrects it as each stage ends."""

    def __init__(self, shown: Progress, stages: int, runs_a_stage: int) -> None:
        self.shown, self.stages, self.runs_a_stage = shown, stages, runs_a_stage
        self.stages_done = self.ordered = self.ordered_before = self.announced = 0
        self._announce()

    def expect(self, runs: int) -> None:
        self.ordered += runs
        self._announce()

    def advance(self, runs: int) -> None:
        self.shown.advance(runs)

    def say(self, message: str) -> None:
        self.shown.say(message)

    def end_stage(self) -> None:
        self.stages_done += 1
        self.ordered_before, self.runs_a_stage = self.ordered, self.ordered // self.stages_done
        self._announce()

    def _announce(self) -> None:
        left = self.stages - self.stages_done
        # A stage that outruns its guess is taken to have a fifth still to go.
        this_stage = max(self.runs_a_stage, (self.ordered - self.ordered_before) * 5 // 4)
        total = self.ordered_before + this_stage + (left - 1) * self.runs_a_stage if left else self.ordered
        self.shown.expect(total - self.announced)
        self.announced = total


def start_forecast(ranges: Ranges, policies: Sequence[str | Policy], compute: Compute) -> Forecast:
    """A stage for each policy. A run under the middle stopping rule stands for them all."""
    total = 0
    for policy in policies:
        spaces = ranges.spaces(policy_name(policy))
        runs = min(_FEWEST_RUNS + _RUNS_A_PLAN * sum(space.size for space in spaces), _USUAL_RUNS)
        engine_choice.foresee(
            compute, valid(ranges.scenario, spaces[len(spaces) // 2].start) or ranges.scenario, policy, runs
        )
        total += runs
    compute.progress = forecast = Forecast(compute.progress, len(policies), total // len(policies))
    return forecast
