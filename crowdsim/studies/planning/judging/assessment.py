"""Judge a plan on the targets and the guards together."""

from crowdsim.analysis.targets import judge
from crowdsim.studies.planning.judging.guards import on_guards
from crowdsim.studies.planning.judging.requirements import Assessment, on_target
from crowdsim.studies.planning.trials import Evaluator, Trial


def assessment(evaluator: Evaluator, trial: Trial, replications: int) -> Assessment:
    sample = evaluator.sample(trial, replications)
    targets = {name: on_target(judgement) for name, judgement in judge(trial.scenario, sample).items()}
    return Assessment(targets | on_guards(evaluator, trial.scenario, sample), replications)
