"""How many runs a plan deserves in the search: few where the verdict is plain, more where it is close."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from crowdsim.analysis.estimates import Estimate, student
from crowdsim.analysis.targets import Target, excess, target_values
from crowdsim.studies.planning.judging.assessment import assessment
from crowdsim.studies.planning.judging.guards import KEEPING_UP
from crowdsim.studies.planning.judging.requirements import Assessment, Requirement
from crowdsim.studies.planning.judging.safety import screen
from crowdsim.studies.planning.judging.year import YEAR
from crowdsim.studies.planning.rota import staffed_teams
from crowdsim.studies.planning.trials import Evaluator, Trial
from crowdsim.world.tasks import expected_tasks

LOOKS = (5, 10, 20, 40, 80, 160)  # replications
_SHORT_LOOKS = LOOKS[:4]
MOST_TO_CONFIRM = 640
_ENOUGH_TO_PASS, _ENOUGH_TO_COMPARE, _CLOSE = 10, 20, 80
_RELIEF = 0.95  # of the turnaround
_GLANCE, _LONG_RUN = 2, 1500  # replications; tasks in each
_HOPELESS = 0.9  # a shortfall: two and a half times as many late as allowed

Result = Literal["passed", "failed", "doubtful"]


def first_looks(evaluator: Evaluator, trials: Sequence[Trial]) -> dict[Trial, tuple[Result | None, Assessment]]:
    """Give each plan its first few runs. Where runs are long, two are enough to show that one is hopelessly late."""
    found: dict[Trial, tuple[Result | None, Assessment]] = {}
    if expected_tasks(evaluator.today.scenario) >= _LONG_RUN:
        evaluator.extend(trials, _GLANCE)
        glances = {trial: assessment(evaluator, trial, _GLANCE) for trial in trials}
        found = {trial: ("failed", now) for trial, now in glances.items() if _is_hopelessly_late(now)}
    rest = [trial for trial in trials if trial not in found]
    evaluator.extend(rest, LOOKS[0])
    for trial in rest:
        now = assessment(evaluator, trial, LOOKS[0])
        found[trial] = "failed" if now.verdict == "missed" else None, now
    return {trial: found[trial] for trial in trials}


def _is_hopelessly_late(now: Assessment) -> bool:
    """Mistakes are left out, since they may be too rare for two runs to tell."""
    on_time = (one for one in now.requirements.values() if one.target and one.target.at_least and one.estimate)
    return now.requirements[KEEPING_UP].verdict == "missed" or any(one.shortfall > _HOPELESS for one in on_time)


class CloseCall(NamedTuple):
    """A plan that many runs could not show to meet this target."""

    trial: Trial
    target: Target
    estimate: Estimate
    replications: int

    @property
    def lacking(self) -> float:
        """How much better a plan must be for the longest confirmation to show that it meets the target."""
        end = self.estimate.low if self.target.at_least else self.estimate.high
        assert end is not None
        provable = self.estimate.mean + (end - self.estimate.mean) * math.sqrt(self.replications / MOST_TO_CONFIRM)
        return (self.target.limit - provable) * (1 if self.target.at_least else -1)


class Race:
    """Among the plans of one stopping rule.

    Error often hardly depends on staffing, so if one rota is a close call, dozens are. Later plans are therefore
    compared with earlier close calls run by run, which common random numbers make far sharper than their own interval.
    """

    def __init__(self, evaluator: Evaluator) -> None:
        self.evaluator = evaluator
        self.close_calls: list[CloseCall] = []
        self.overturned: dict[Trial, dict[str, Requirement]] = {}  # what each failed over a year
        self.close_misses: dict[str, Requirement] = {}  # the parts of that guard that stopped a plan which passed here

    def run(self, trial: Trial, saves_much: bool) -> tuple[Result, Assessment]:
        """Judge a plan at the stated values, and if it passes, in the futures that `unsure` allows."""
        if foreseen := self._foreseen_failures(trial):
            return "failed", assessment(self.evaluator, trial, LOOKS[0]).including(foreseen)
        result, now = self._at_stated_values(trial, saves_much)
        if result == "passed" and (doubts := self.doubts_of(trial)):
            return "failed", now.including(doubts)
        futures = screen(self.evaluator, trial) if result == "passed" else {}
        return "failed" if any(one.shortfall for one in futures.values()) else result, now.including(futures)

    def doubts_of(self, trial: Trial) -> dict[str, Requirement]:
        """Hold a plan that has passed against what earlier ones failed. Misses then go by their mean in more runs."""
        if failures := self._foreseen_failures(trial):
            return failures
        for name in self.close_misses:
            misses = assessment(self.evaluator, trial, _SHORT_LOOKS[-1]).requirements[name]
            if misses.estimate and misses.target and misses.estimate.mean > misses.target.limit:
                shortfall = math.log1p(excess(misses.estimate.mean, misses.target.limit))
                return {name: replace(misses, verdict="missed", shortfall=shortfall)}
        return {}

    def _foreseen_failures(self, trial: Trial) -> dict[str, Requirement]:
        """Give what an earlier plan failed over a year, if this one plainly does nothing to mend that."""
        for earlier, failures in self.overturned.items():
            for failure in failures.values():
                if failure.target and _is_no_relief(trial, earlier, failure.target.task_class):
                    return failures
        return {}

    def _at_stated_values(self, trial: Trial, saves_much: bool) -> tuple[Result, Assessment]:
        """A plan that saves little must pass clearly and soon. A large rota has hundreds such along the edge."""
        for replications in LOOKS if saves_much else _SHORT_LOOKS:
            now = assessment(self.evaluator, trial, replications)
            if now.verdict == "missed":
                self.remember(trial, now)
                return "failed", now
            if replications >= _ENOUGH_TO_COMPARE and self._is_futile(trial, now):
                return "doubtful", now
            if now.verdict == "met" and replications >= (_ENOUGH_TO_COMPARE if self.close_calls else _ENOUGH_TO_PASS):
                return "passed", now
            if now.is_good_so_far and replications >= _ENOUGH_TO_COMPARE:
                return "passed", now
        if saves_much and not now.shortfall:
            return "passed", now
        self.remember(trial, now)
        return "doubtful", now

    def learn_from(self, trial: Trial, on_fresh_seeds: Assessment) -> None:
        """Note why a plan that passed here failed its confirmation, since plans like it would be as lucky here."""
        unmet = on_fresh_seeds.unmet
        if failures := {name: one for name, one in unmet.items() if name.startswith(YEAR)}:
            self.overturned[trial] = failures
        self.close_misses |= {
            name: one for name, one in unmet.items() if one.guard == "misses" and one.verdict == "missed"
        }
        self.remember(trial, on_fresh_seeds)

    def remember(self, trial: Trial, unmet: Assessment) -> None:
        """The assessment may be that on fresh seeds."""
        if unmet.replications >= _CLOSE:
            self.close_calls += [
                CloseCall(trial, one.target, one.estimate, unmet.replications)
                for one in unmet.unmet.values()
                if one.target and not (one.guard or one.target.each) and one.estimate and one.estimate.low is not None
            ]

    def _is_futile(self, trial: Trial, now: Assessment) -> bool:
        for name, own in now.requirements.items():
            if own.guard:
                continue
            if own.estimate is None:
                return True
            gains = [
                (gain, call)
                for call in self.close_calls
                if call.target.name == name and (gain := self._gain(trial, call, now.replications))
            ]
            if gains:
                gain, call = min(gains, key=lambda pair: _half_width(pair[0]))
                # Half of the half-width is about one standard error, which is the benefit of the doubt.
                if _half_width(gain) <= _half_width(own.estimate) and gain.mean + _half_width(gain) / 2 < call.lacking:
                    return True
        return False

    def _gain(self, trial: Trial, call: CloseCall, replications: int) -> Estimate | None:
        if len(call.trial.sample) < replications:
            return None
        own, other = (target_values(one.scenario, one.first(replications), call.target) for one in (trial, call.trial))
        return student(own - other if call.target.at_least else other - own)


def _is_no_relief(trial: Trial, earlier: Trial, task_class: str | None) -> bool:
    """Tell whether the plan only has other posts, no more of them for this class, and leaves it waiting as long."""
    teams = staffed_teams(trial.scenario)
    for key, value in trial.settings.items():
        if key not in teams:
            if value != earlier.settings[key]:
                return False
        elif value > earlier.settings[key] and (task_class is None or teams[key].group.skill(task_class)):
            return False
    own, before = (one.first(LOOKS[0]).of_class(task_class).mean("turnaround_mean") for one in (trial, earlier))
    return own > _RELIEF * before


def _half_width(estimate: Estimate) -> float:
    return math.inf if estimate.low is None or estimate.high is None else (estimate.high - estimate.low) / 2
