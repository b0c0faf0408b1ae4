"""A plan's search, with the rota of its best plan improved by moves."""

import math
from collections.abc import Sequence

from crowdsim.analysis.cohorts import cohorts_of
from crowdsim.studies.planning.confirmation import distance
from crowdsim.studies.planning.judging.requirements import Assessment, Requirement
from crowdsim.studies.planning.rota import shifts_key
from crowdsim.studies.planning.searching.ranges import Space
from crowdsim.studies.planning.searching.search import Candidate, Search
from crowdsim.studies.planning.trials import Evaluator
from crowdsim.studies.shift_design.design import Design
from crowdsim.studies.shift_design.erlang import erlang_rota
from crowdsim.studies.shift_design.improvement import Improvement
from crowdsim.studies.shift_design.rotas import Rotas
from crowdsim.studies.variations import as_typed


class ShiftSearch(Search):
    """The walk over covers and rules finds a sound plan. Moves then look for a cheaper rota under its rule."""

    def __init__(self, evaluator: Evaluator, spaces: Sequence[Space], design: Design) -> None:
        super().__init__(evaluator, spaces)
        self._design, self._shift_keys = design, [shifts_key(name) for name in design.groups]
        self._improvements: dict[str, Improvement] = {}
        # Today's shifts need not be among the choices.
        self._today = {key: value for key, value in self._today.items() if key not in self._shift_keys}

    @property
    def is_exhaustive(self) -> bool:
        return False

    def cheapest(self) -> Candidate | None:
        while True:
            before = super().cheapest()
            origin = before or min(filter(_a_rota_could_mend, self.candidates), key=distance, default=None)
            if origin and cohorts_of(origin.trial.scenario):
                self._improve(origin)
            if self.best is before:
                break
        if best := self.best:  # a plan must never be dearer than the rota that is shown beside it, if that will do
            labels = best.trial.sample.mean("labels_per_task")
            if erlang := erlang_rota(self._design, labels):
                self._try([(best.space, best.trial.settings | erlang)])
        return self.best

    def reject(self, candidate: Candidate, on_fresh_seeds: Assessment) -> None:
        super().reject(candidate, on_fresh_seeds)
        if improvement := self._improvements.get(self._rule(candidate)):
            improvement.failed(candidate.trial, _is_only_late(on_fresh_seeds))

    def _improve(self, origin: Candidate) -> None:
        space, rule = origin.space, self._rule(origin)
        if rule not in self._improvements:
            rotas = Rotas(self._design, space)
            self._improvements[rule] = Improvement(self.evaluator, rotas, self._design.kinds, origin.trial)
        improvement = self._improvements[rule]
        while trial := improvement.next_hopeful(improvement.price(origin.trial) if origin is self.best else math.inf):
            self._try([(space, trial.settings)])
            judged = self._tried[space].get(trial)
            if judged and judged is self.best:
                return
            if judged and judged.result in ("failed", "doubtful"):
                improvement.failed(trial, _is_only_late(judged.assessment))

    def _rule(self, candidate: Candidate) -> str:
        """All of a plan but its rota."""
        rota = {*candidate.space.staff, *self._shift_keys}
        return as_typed({key: value for key, value in candidate.trial.settings.items() if key not in rota})


def _is_on_time(requirement: Requirement) -> bool:
    return requirement.target is not None and requirement.target.is_on_time


def _is_only_late(assessment: Assessment) -> bool:
    """Lateness that shows only over a year comes from a backlog, which takes more than a little to mend."""
    return all(_is_on_time(one) and one.guard != "keeps_up" for one in assessment.unmet.values())


def _a_rota_could_mend(candidate: Candidate) -> bool:
    """Whether all that the plan lacks is time or money."""
    lacking = {name: one for name, one in candidate.assessment.requirements.items() if one.shortfall}
    return all(name == "cost" or _is_on_time(one) for name, one in lacking.items())
