"""`sweep`: a grid of settings."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from crowdsim.analysis.measuring.measures import MEASURES
from crowdsim.api.inputs import ComputeOptions, PolicyLike, ScenarioLike, compute_for, refusing_unknown, with_policies
from crowdsim.api.result import Result
from crowdsim.api.saving.checkpoint import CheckpointFolder
from crowdsim.api.saving.files import File
from crowdsim.api.saving.formats import csv_text, plain_data
from crowdsim.errors import InputError, Problem
from crowdsim.studies.planning.criteria import usual_criteria
from crowdsim.studies.sweep import sweep_study
from crowdsim.studies.sweep_results import Row, SweepStudy
from crowdsim.studies.variations import Vary, as_typed

if TYPE_CHECKING:
    import pandas as pd

    from crowdsim.report.common.answer import Answer


class SweepResult(Result):
    def __init__(self, study: SweepStudy, checkpoint: CheckpointFolder | None = None) -> None:
        self._study, self._checkpoint = study, checkpoint
        self.caveats = study.scenario.caveats or ()

    def clear_checkpoint(self) -> None:
        """Remove this sweep's points from its checkpoint folder, as one may once the result is saved."""
        if self._checkpoint:
            self._checkpoint.forget([point.findings.name for point in self._study.points])

    @cached_property
    def points(self) -> "pd.DataFrame":
        """What points.csv holds: a row for each point and policy, with verdicts, and every measure's interval."""
        import pandas as pd

        efficient = {row[:2] for row in self._study.efficient}
        return pd.DataFrame(self._columns(row, row[:2] in efficient) for row in self._study.rows)

    @cached_property
    def summary(self) -> "pd.DataFrame":
        """The verdict and the main means, by the varied keys and the policy."""
        main = ["verdict", "cost_per_period", "error", "on_time", "started_on_time", "turnaround_p90", "utilisation"]
        main += ["found", "time_to_find_mean", "rounds_skipped"]
        return self.points.set_index([*self._study.variations, "policy"])[main].dropna(axis=1, how="all")

    @property
    def warnings(self) -> list[str]:
        return self._study.warnings

    def _columns(self, row: Row, efficient: bool) -> dict[str, Any]:
        point, outcome = self._study.points[row.point], row.outcome
        cells = {
            key: value if type(value) in (int, float) else as_typed(value) for key, value in point.settings.items()
        }
        cells |= {"policy": row.policy, "verdict": outcome.verdict}
        cells |= {f"{name}_verdict": one.verdict for name, one in outcome.judgements.items()}
        cells |= {"overloaded": int(outcome.overloaded), "efficient": int(efficient)}
        estimates = {"cost_per_period": outcome.figures["cost"]}
        estimates |= {measure: point.findings.results["policies"][row.policy][measure] for measure in MEASURES}
        estimates |= {name: one.estimate for name, one in outcome.judgements.items() if name not in estimates}
        for name, estimate in plain_data(estimates).items():
            ends = ((estimate or {}).get(end) for end in ("mean", "low", "high"))
            numbers = (float("nan") if value is None else value for value in ends)
            cells |= dict(zip((name, f"{name}_low", f"{name}_high"), numbers, strict=True))
        return cells

    def _keys(self) -> dict[str, Any]:
        return self._study.summary()

    def _answer(self) -> "Answer":
        from crowdsim.report.sweep.answer import sweep_answer

        return sweep_answer(self._study)

    def _page(self) -> str:
        from crowdsim.report.sweep.page import sweep_page

        return sweep_page(self._study, self.command)

    def _more_files(self) -> Iterator[File]:
        yield "points.csv", csv_text(self.points)


@refusing_unknown
def sweep(
    scenario: ScenarioLike,
    vary: Vary,
    policies: PolicyLike | Sequence[PolicyLike] | None = None,
    *,
    checkpoint: str | Path | None = None,
    guards: bool = True,
    **how: Unpack[ComputeOptions],
) -> SweepResult:
    """Simulate every combination of the values in `vary`, such as {"dispatch.labels_per_task": "2..5"} or a list.

    `checkpoint` is a folder that keeps each finished point, so that a call that was cut off can go on where it stopped.
    The recommended point keeps the guards of `plan`, unless `guards` is False.
    """
    loaded, chosen = with_policies(scenario, policies)
    if checkpoint is not None and not all(isinstance(policy, str) for policy in chosen):
        cause = "A checkpoint cannot tell whether your own policy has changed since it was written."
        raise InputError(Problem(cause, "Leave it out.", key="checkpoint"))
    store = None if checkpoint is None else CheckpointFolder(Path(checkpoint))
    given, criteria = None if policies is None else chosen, usual_criteria(loaded, guards)
    return SweepResult(sweep_study(loaded, vary, given, compute_for(how), criteria, store), store)
