"""`compare`: today's service against proposals."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from crowdsim.api.inputs import ComputeOptions, ScenarioLike, compute_for, refusing_unknown
from crowdsim.api.result import Result
from crowdsim.api.saving.formats import plain_data
from crowdsim.errors import InputError, Problem
from crowdsim.scenario.loading import Overrides, load
from crowdsim.scenario.model import Scenario
from crowdsim.studies.compare import Comparison, compare_scenarios

if TYPE_CHECKING:
    import pandas as pd

    from crowdsim.report.common.answer import Answer
    from crowdsim.report.common.grid import Grid


class CompareResult(Result):
    def __init__(self, comparison: Comparison) -> None:
        self._comparison = comparison
        self.caveats = comparison.caveats

    @cached_property
    def summary(self) -> "pd.DataFrame":
        """A row for each proposal, policy and measure: the paired change from today, and its 95% interval."""
        import pandas as pd

        index = ["scenario", "policy", "measure"]
        rows = [
            dict(zip(index, (*key, measure), strict=True)) | (plain_data(change) or {})
            for key, changes in self._comparison.differences.items()
            for measure, change in changes.items()
        ]
        return pd.DataFrame(rows, columns=[*index, "mean", "low", "high"]).set_index(index).astype(float)

    @cached_property
    def side_by_side(self) -> "Grid":
        """The key figures, with a column for each scenario."""
        from crowdsim.report.compare.side_by_side import side_by_side

        return side_by_side(self._comparison)

    @property
    def warnings(self) -> list[str]:
        return self._comparison.warnings

    def _keys(self) -> dict[str, Any]:
        return self._comparison.summary()

    def _answer(self) -> "Answer":
        from crowdsim.report.compare.answer import compare_answer

        return compare_answer(self._comparison)

    def _page(self) -> str:
        from crowdsim.report.compare.page import compare_page

        return compare_page(self._comparison, self.command)


@refusing_unknown
def compare(
    scenarios: Sequence[ScenarioLike], overrides: Overrides = None, **how: Unpack[ComputeOptions]
) -> CompareResult:
    """Hold each later scenario against the first, whose seed and replications apply to all, as `overrides` do."""
    if not isinstance(scenarios, list | tuple) or len(scenarios) < 2:
        remedy = "Give today's service first, then each proposal (in Python, as one list)."
        raise InputError(Problem("A comparison needs two or more scenarios.", remedy))
    return CompareResult(compare_scenarios(_by_stem(scenarios, overrides), compute_for(how)))


def _by_stem(sources: Sequence[ScenarioLike], overrides: Overrides) -> dict[str, Scenario]:
    scenarios: dict[str, Scenario] = {}
    problems: list[Problem] = []
    for source in sources:
        try:
            scenario = load(source, overrides)
        except InputError as error:
            problems += error.problems
            continue
        stem = Path(scenario.file).stem if scenario.file else scenario.name
        names = (stem, *(f"{stem}-{number}" for number in range(2, len(sources) + 1)))
        scenarios[next(name for name in names if name not in scenarios)] = scenario
    if problems:
        raise InputError(*dict.fromkeys(problems))
    return scenarios
