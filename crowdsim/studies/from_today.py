"""Hold one proposal after another against today's service, whose runs are made only once."""

import threading

from crowdsim.analysis.sample import Sample
from crowdsim.errors import InputError
from crowdsim.execution.compute import Compute
from crowdsim.execution.replicate import Order, replicate
from crowdsim.scenario.model import Scenario
from crowdsim.studies.compare import Comparison, other_spans
from crowdsim.studies.run import RunStudy, judge_samples

PROPOSAL = "proposal"


class Today:
    """Today's scenario, and all the runs of it that have been made so far. Several threads may share it."""

    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario
        self._samples: dict[tuple[int, str], Sample] = {}  # by seed and policy
        self._lock = threading.Lock()

    def remember(self, study: RunStudy) -> None:
        """Keep the runs of a study of today's own scenario."""
        with self._lock:
            for policy, sample in study.samples.items():
                if len(sample) > len(self._samples.get((study.scenario.seed, policy), ())):
                    self._samples[study.scenario.seed, policy] = sample

    def against(self, study: RunStudy, compute: Compute) -> Comparison | None:
        """Pair the study's featured policy with today, as `compare` does. Return None if they cannot be compared."""
        if any(other_spans(self.scenario, study.scenario, PROPOSAL)):
            return None
        policies, runs = self.scenario.policies, study.scenario.replications
        policy = study.featured if study.featured in policies else policies[0]
        scenario = self.scenario.model_copy(update={"seed": study.scenario.seed, "replications": runs})
        try:
            sample = self._first(scenario, policy, compute)
        except InputError:  # today may have no shifts yet, or be too large
            return None
        return Comparison({"today": judge_samples(scenario, {policy: sample}), PROPOSAL: study})

    def _first(self, scenario: Scenario, policy: str, compute: Compute) -> Sample:
        key, runs = (scenario.seed, policy), scenario.replications
        with self._lock:
            known = self._samples.get(key, Sample(()))
            if len(known) < runs:
                (more,) = replicate([Order(scenario, [policy], range(len(known), runs))], compute)
                known = self._samples[key] = known + more[policy]
        return Sample(known.runs[:runs])
