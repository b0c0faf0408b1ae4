"""`check`: what can be said of a scenario without simulating it."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

from crowdsim.api.inputs import ScenarioLike
from crowdsim.api.result import Result
from crowdsim.estimate.demand import Demand, window
from crowdsim.estimate.size import refuse_if_too_large
from crowdsim.report.check.words import shortages
from crowdsim.scenario.loading import load
from crowdsim.scenario.model import Scenario
from crowdsim.studies.check import CheckStudy, check_study
from crowdsim.week import WEEKDAYS

if TYPE_CHECKING:
    import pandas as pd

    from crowdsim.report.common.answer import Answer

_DEMAND_KEYS = (
    "labels_per_task",
    "needed",
    "available",
    "load",
    "finish",
    "exhausted",
    "reached",
    "classes",
    "short_hours",
    "steps",
    "capacity_runs_out",
    "catch_up",
)


class CheckResult(Result):
    def __init__(self, study: CheckStudy) -> None:
        self._study = study
        self.caveats = study.scenario.caveats or ()

    @cached_property
    def summary(self) -> "pd.DataFrame":
        """A row for each policy: the labels that it needs and those available, for a week or for the batch."""
        import pandas as pd

        columns = ["labels_per_task", "needed", "available", "load", "finish"]
        table = pd.DataFrame.from_dict(self._demand(), orient="index")[columns]
        return table.rename_axis("policy").astype(float)

    @property
    def warnings(self) -> list[str]:
        return self._study.warnings + shortages(self._study)

    def _demand(self) -> dict[str, dict[str, Any]]:
        by_policy = {policy: demand for demand in self._study.outlook.demands for policy in demand.policies}
        scenario = self._study.scenario
        return {policy: _demand_keys(scenario, by_policy.get(policy)) for policy in scenario.policies}

    def _keys(self) -> dict[str, Any]:
        return {"scenario": self._study.scenario.resolved(), "demand": self._demand()}

    def _answer(self) -> "Answer":
        from crowdsim.report.check.answer import check_answer

        return check_answer(self._study)

    def _page(self) -> str:
        from crowdsim.report.check.page import check_page

        return check_page(self._study, self.command)


def _demand_keys(scenario: Scenario, demand: Demand | None) -> dict[str, Any]:
    """None where there is no estimate. `load` is that of the tightest group."""
    if demand is None:
        return dict.fromkeys(_DEMAND_KEYS)
    # Without a time limit a batch has no load: people go on for as long as it takes, which `finish` gives.
    timed = not scenario.is_batch or window(scenario) is not None
    keys = {
        "labels_per_task": demand.labels_per_task,
        "needed": demand.load.needed,
        "available": demand.load.available if timed else None,
        "load": demand.tightest if timed else None,
        "finish": demand.finish,
        "exhausted": demand.exhausted,
        "reached": demand.reach,
        "short_hours": [{"day": WEEKDAYS[hour // 24], "hour": hour % 24} for hour in demand.short_hours],
        "steps": {step.name: {"reached": step.reached, "labels": step.labels} for step in demand.steps},
        "capacity_runs_out": demand.workload.runs_out and demand.workload.runs_out[0],
        "catch_up": demand.workload.catch_up and demand.workload.catch_up.seconds,
        "classes": {
            kind.name: {"labels_per_task": float(kind.needs.labels.sum()), "load": kind.load.ratio if timed else None}
            for kind in demand.classes
            if kind.name is not None
        },
    }
    return dict.fromkeys(_DEMAND_KEYS) | {"available": keys["available"]} if demand.open_ended else keys


def check(scenario: ScenarioLike, *, limits: bool = True) -> CheckResult:
    """Validate the scenario, and estimate the labels that it needs against those that its people can give."""
    loaded = load(scenario)
    if limits:
        refuse_if_too_large(loaded)
    return CheckResult(check_study(loaded))
