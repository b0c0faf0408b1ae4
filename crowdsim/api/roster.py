"""`roster`: how many people a scenario's shifts take, and who works when."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Unpack

from crowdsim.api.inputs import ComputeOptions, PolicyLike, ScenarioLike, compute_for, refusing_unknown, with_policies
from crowdsim.api.result import Result
from crowdsim.api.saving.files import File
from crowdsim.studies.rostering.study import Roster, Rosters, RosterStudy, roster_study
from crowdsim.studies.run import results_by_policy
from crowdsim.week import WEEKDAYS

if TYPE_CHECKING:
    import pandas as pd

    from crowdsim.report.common.answer import Answer

WORKBOOK = "rota.xlsx"


class RosterResult(Result):
    def __init__(self, study: RosterStudy) -> None:
        self._study = study
        self.caveats = study.run.scenario.caveats or ()

    @cached_property
    def summary(self) -> "pd.DataFrame":
        """A row for each group that has a roster: its lines, head count, hours a week and payroll a year."""
        import pandas as pd

        columns = ["lines", "head_count", "proven", "rostered_hours", "unused_hours", "payroll"]
        rows = {name: _keys_of(one) | {"lines": len(one.lines)} for name, one in self._study.rosters.found.items()}
        return pd.DataFrame(list(rows.values()), index=pd.Index(list(rows), name="group"), columns=columns)

    @cached_property
    def lines(self) -> "pd.DataFrame":
        """A row for each group and line, counted from 1, with the name of each weekday's shift or None."""
        return lines_table(self._study.rosters)

    @property
    def impossible(self) -> dict[str, list[str]]:
        """For each group that has no roster, the keys of its contract that no roster can meet."""
        return self._study.rosters.impossible

    @property
    def warnings(self) -> list[str]:
        return self._study.run.warnings

    def _keys(self) -> dict[str, Any]:
        run = self._study.run
        return {"scenario": run.scenario.resolved(), **roster_keys(self._study.rosters), **results_by_policy(run)}

    def _answer(self) -> "Answer":
        from crowdsim.report.roster.answer import roster_answer

        return roster_answer(self._study)

    def _page(self) -> str:
        from crowdsim.report.roster.page import roster_page

        return roster_page(self._study, self.command)

    def _more_files(self) -> Iterator[File]:
        from crowdsim.report.workbook.sheets import rota_workbook

        if not self.impossible:
            run = self._study.run
            yield WORKBOOK, rota_workbook(self.answer, self._study.rosters, run.weeks.get(run.featured))


def lines_table(rosters: Rosters) -> "pd.DataFrame":
    import pandas as pd

    rows = [
        [name, place, *line]
        for name, one in rosters.found.items()
        for place, line in enumerate(_keys_of(one)["lines"], 1)
    ]
    return pd.DataFrame(rows, columns=["group", "line", *WEEKDAYS], dtype=object).set_index(["group", "line"])


def roster_keys(rosters: Rosters) -> dict[str, Any]:
    """The keys of summary.json that `roster` and `plan` share."""
    return {
        "rosters": {name: _keys_of(one) for name, one in rosters.found.items()},
        "impossible_rules": rosters.impossible,
    }


def _keys_of(found: Roster) -> dict[str, Any]:
    paid_for = found.establishment
    return {
        "lines": [[duty.name if duty else None for duty in line] for line in found.lines],
        "head_count": paid_for.head_count,
        "proven": found.is_proven,
        "fewest_possible": found.fewest_possible,
        "lines_for_hours": found.lines_for_hours,
        "forced_by": found.forced_by,
        "rostered_hours": paid_for.rostered_hours,
        "unused_hours": paid_for.unused_hours,
        "payroll": paid_for.payroll,
        "below_at_least": found.short_with_absence,
    }


@refusing_unknown
def roster(
    scenario: ScenarioLike, policies: PolicyLike | Sequence[PolicyLike] | None = None, **how: Unpack[ComputeOptions]
) -> RosterResult:
    """Find, for each group on shifts, the smallest rolling roster that fills every post and keeps its `contract`.

    A group without a contract gets the default one. The scenario is simulated too, under its own policies or these,
    to tell whether its posts meet the targets. Where no roster can keep a rule, the result's `impossible` names it.
    """
    return RosterResult(roster_study(*with_policies(scenario, policies), compute_for(how)))
