"""`run`: each policy, over all replications."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Unpack

from crowdsim.analysis.measuring.measures import MEASURES
from crowdsim.api.inputs import ComputeOptions, PolicyLike, ScenarioLike, compute_for, refusing_unknown, with_policies
from crowdsim.api.result import Result
from crowdsim.api.saving.by_hour import by_hour_table
from crowdsim.api.saving.by_site import sites_table
from crowdsim.api.saving.files import File, safe_name
from crowdsim.api.saving.formats import csv_text, plain_data
from crowdsim.api.saving.graphml import graphml_text
from crowdsim.api.simulate import Simulation
from crowdsim.studies.run import RunStudy, run_study

if TYPE_CHECKING:
    import pandas as pd

    from crowdsim.report.common.answer import Answer


class RunResult(Result):
    def __init__(self, study: RunStudy) -> None:
        self._study = study
        self.caveats = study.scenario.caveats or ()

    @cached_property
    def summary(self) -> "pd.DataFrame":
        """A row for each policy and measure: its mean, and the ends of its 95% interval."""
        import pandas as pd

        rows = [
            {"policy": policy, "measure": measure} | (plain_data(estimate) or {})
            for policy, sample in self._study.samples.items()
            for measure, estimate in sample.estimates().items()
        ]
        table = pd.DataFrame(rows, columns=["policy", "measure", "mean", "low", "high"])
        return table.set_index(["policy", "measure"]).astype(float)

    @cached_property
    def replications(self) -> "pd.DataFrame":
        """A row for each policy and replication, and a column for each measure."""
        import pandas as pd

        return pd.DataFrame(
            {"policy": policy, "replication": number} | {measure: run.values[measure] for measure in MEASURES}
            for policy, sample in self._study.samples.items()
            for number, run in enumerate(sample.runs)
        )

    @cached_property
    def by_hour(self) -> "pd.DataFrame":
        """A row for each policy and hour of the week, with all replications pooled. A batch has none."""
        return by_hour_table(self._study.weeks)

    @cached_property
    def sites(self) -> "pd.DataFrame":
        """A row for each policy and site, with all replications pooled. It is empty without a map."""
        return sites_table(self._study.scenario, self._study.sites)

    @property
    def recommended(self) -> str | None:
        """The cheapest policy that keeps up and meets every target, if any does."""
        recommendation = self._study.recommendation
        return recommendation.policy if recommendation else None

    @property
    def warnings(self) -> list[str]:
        return self._study.warnings

    def _keys(self) -> dict[str, Any]:
        return self._study.summary()

    def _answer(self) -> "Answer":
        from crowdsim.report.run.answer import run_answer

        return run_answer(self._study)

    def _page(self) -> str:
        from crowdsim.report.run.page import run_page

        return run_page(self._study, self.command)

    def _more_files(self) -> Iterator[File]:
        yield "replications.csv", csv_text(self.replications)
        if self._study.weeks:
            yield "by_hour.csv", csv_text(self.by_hour)
        if self._study.sites:
            yield "sites.csv", csv_text(self.sites)
        for policy, records in self._study.first_runs.items():
            folder, run = safe_name(policy), Simulation(records)
            yield f"{folder}/assignments.csv", csv_text(run.assignments)
            yield f"{folder}/tasks.csv", csv_text(run.tasks)
            yield f"{folder}/predictors.csv", csv_text(run.predictors)
            yield f"{folder}/graph.graphml", graphml_text(run.graph())


@refusing_unknown
def run(
    scenario: ScenarioLike,
    policies: PolicyLike | Sequence[PolicyLike] | None = None,
    *,
    explain: bool = False,
    keep_records: bool = True,
    **how: Unpack[ComputeOptions],
) -> RunResult:
    """Simulate the scenario under its own policies, or under these, which may include a user's own.

    `explain` also simulates the steps from the theory's ideal to this scenario, which takes up to six times as long.
    The result keeps the records of each policy's first replication, for its page and files. `keep_records=False`
    saves their memory, and leaves out what is drawn from them.
    """
    loaded, chosen = with_policies(scenario, policies)
    return RunResult(run_study(loaded, chosen, compute_for(how), explain=explain, keep_records=keep_records))
