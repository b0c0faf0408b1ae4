"""`plan`: the cheapest settings that meet every target."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Unpack

from crowdsim.api.inputs import ComputeOptions, PolicyLike, ScenarioLike, compute_for, refusing_unknown, with_policies
from crowdsim.api.result import Result
from crowdsim.api.roster import WORKBOOK, lines_table, roster_keys
from crowdsim.api.saving.files import File
from crowdsim.report.plan import reasons
from crowdsim.scenario.loading import load
from crowdsim.scenario.model import POLICIES
from crowdsim.scenario.policies import is_uniform
from crowdsim.studies.planning.confirmation import Tested
from crowdsim.studies.planning.criteria import read_criteria
from crowdsim.studies.planning.explaining.margins import Margins, Variant
from crowdsim.studies.planning.explaining.trade_off import BlockShare, TradeOff
from crowdsim.studies.planning.judging.year import YEAR, Year
from crowdsim.studies.planning.planner import Plan
from crowdsim.studies.planning.study import PlanStudy, plan_study
from crowdsim.studies.rostering.study import Rosters
from crowdsim.studies.shift_design.comparison import Comparison, Side
from crowdsim.studies.variations import Vary

if TYPE_CHECKING:
    import pandas as pd

    from crowdsim.report.common.answer import Answer


class PlanResult(Result):
    def __init__(self, study: PlanStudy) -> None:
        self._study = study
        self.caveats = study.scenario.caveats or ()

    @property
    def best(self) -> str | None:
        """The policy with the cheapest feasible plan, if there is one."""
        return self._study.best.policy if self._study.best else None

    @property
    def impossible(self) -> dict[str, list[str]]:
        """For each group whose planned posts no roster can fill, the keys of its contract that stand in the way."""
        return self._study.impossible

    @property
    def settings(self) -> dict[str, dict[str, Any]]:
        """Each feasible plan, by policy, as overrides for `load`."""
        return {plan.policy: self._study.settings(plan.tested) for plan in self._study.plans.values() if plan.feasible}

    @property
    def adopted(self) -> dict[str, Any]:
        """The overrides that put the best plan in place, its policy included. They are empty if there is none."""
        best = self._study.best
        return self._study.settings(best.tested) | _only_its_policy(best) if best else {}

    @cached_property
    def lines(self) -> "pd.DataFrame":
        """The best plan's rosters, as `roster` gives them."""
        study = self._study
        return lines_table(study.people.rosters if study.people else Rosters(study.scenario, {}, {}))

    @cached_property
    def summary(self) -> "pd.DataFrame":
        """A row for each policy: its settings and means. One that is not feasible shows its nearest miss."""
        import pandas as pd

        plans = self._study.plans.values()
        keys = dict.fromkeys(key for plan in plans for key in plan.tested.settings)
        rows = [
            {"policy": plan.policy, "feasible": plan.feasible}
            | {key: plan.tested.settings.get(key) for key in keys}
            | {"cost_per_period": plan.tested.outcome.mean("cost")}
            | {name: plan.tested.outcome.mean(name) for name in plan.tested.outcome.judgements if name != "cost"}
            for plan in plans
        ]
        return pd.DataFrame(rows).set_index("policy")

    @property
    def warnings(self) -> list[str]:
        return self._study.warnings

    def _keys(self) -> dict[str, Any]:
        study = self._study
        return {
            "scenario": study.scenario.resolved(),
            "plans": {policy: self._of_plan(plan) for policy, plan in study.plans.items()},
            "best": self.best,
            "margins": self._of_margins(study.margins) if study.margins else None,
            "safety": study.safety and {"bare": self._of_tested(study.safety.bare), "extra": study.safety.extra},
            "after_backlog": study.after_backlog and self._of_tested(study.after_backlog.tested),
            "live": study.live
            and {
                "confidence": study.live.confidence.model_dump(),
                **study.live.sample.estimates(("labels_per_task", "error", "missed", "false_alarms")),
            },
            "runs": study.runs,
            "minimised": study.criteria.minimise,
            "guards": {"on": bool(study.criteria.guards), "dropped": list(study.dropped)},
            "erlang_c": self._of_erlang(study.erlang) if study.erlang else None,
            **roster_keys(study.people.rosters if study.people else Rosters(study.scenario, {}, {})),
        }

    def _of_erlang(self, comparison: Comparison) -> dict[str, Any]:
        def of(side: Side) -> dict[str, Any]:
            return {"hours": side.hours, "worst_hour": {one.target.name: one.estimate for one in side.worst_hours}}

        return self._of_tested(comparison.erlang.tested) | of(comparison.erlang) | {"plan": of(comparison.plan)}

    def _of_plan(self, plan: Plan) -> dict[str, Any]:
        return {
            "feasible": plan.feasible,
            "reason": None if plan.feasible else " ".join(reasons.why_not(self._study, plan)),
            **self._of_tested(plan.tested),
            "seed": plan.tested.scenario.seed,
            "year": _of_year(plan.tested.year) if plan.tested.year else None,
            "unproven": [self._of_tested(tested) for tested in plan.unproven],
        }

    def _of_tested(self, tested: Tested) -> dict[str, Any]:
        return {
            "settings": self._study.settings(tested),
            "measures": tested.sample.estimates(),
            "targets": {name: one.verdict for name, one in tested.outcome.judgements.items()},
            "cost_per_period": tested.outcome.figures["cost"],
            "replications": tested.assessment.replications,
        } | ({"futures": tested.holding.summary()} if tested.holding else {})

    def _of_margins(self, margins: Margins) -> dict[str, Any]:
        def of(variant: Variant | None) -> dict[str, Any] | None:
            return self._of_tested(variant.tested) if variant and variant.tested else None

        return {
            "today": margins.today and self._of_tested(margins.today),
            "binding": list(self._study.binding),
            "gives_up": trade_off_data(margins.trade_off),
            "single_runs": margins.single_runs,
            "neighbours": list(filter(None, map(of, margins.neighbours))),
            "more_demand": of(margins.more_demand),
            "more_correlation": of(margins.more_correlation),
        }

    def _answer(self) -> "Answer":
        from crowdsim.report.plan.answer import plan_answer

        return plan_answer(self._study)

    def _page(self) -> str:
        from crowdsim.report.plan.page import plan_page

        return plan_page(self._study, self.command)

    def _more_files(self) -> Iterator[File]:
        for policy, plan in self._study.plans.items():
            if plan.feasible and policy in POLICIES:
                yield f"{policy}.yaml", _scenario_file(plan)
        if self._study.people and not self.impossible:
            from crowdsim.report.workbook.sheets import rota_workbook

            yield WORKBOOK, rota_workbook(self.answer, self._study.people.rosters, self._study.week)


def trade_off_data(found: TradeOff) -> dict[str, Any]:
    """Give what summary.json says under `gives_up`."""

    def of_block(share: BlockShare) -> dict[str, Any]:
        cohort, part = share.block.cohort, share.block.part
        return {"target": cohort.target.name, "positive": cohort.positive, "hours": part.name, "share": share.on_time}

    def pair(plan: Any, today: Any) -> dict[str, Any]:
        return {"plan": plan, "today": today if found.has_today else None}

    hours = [pair(of_block(one.plan), one.today and of_block(one.today)) for one in found.worst_hours]
    changes = {one.measure: pair(one.plan.of_tasks, one.today.of_tasks) for one in found.changes}
    return changes | {"worst_hours": hours}


def _of_year(year: Year) -> dict[str, Any]:
    figures = {name.removeprefix(YEAR): one.estimate for name, one in year.requirements.items() if one.target}
    return {"weeks": year.weeks, "replications": year.replications, "holds": year.holds, "targets": figures}


def _only_its_policy(plan: Plan) -> dict[str, Any]:
    changes: dict[str, Any] = {"dispatch.policies": [plan.policy]}
    if is_uniform(plan.policy):
        classes = plan.tested.scenario.tasks.classes or {}
        changes |= {f"tasks.classes.{name}.dispatch.agree": None for name, keys in classes.items() if keys.dispatch}
        changes["dispatch.agree"] = None
    return changes


def _scenario_file(plan: Plan) -> str:
    changes = _only_its_policy(plan) | {"replications": plan.tested.assessment.replications}
    return (
        f"# The best plan that crowdsim plan found under the policy {plan.policy}.\n"
        "# Its seed and replications are those that confirmed it, so crowdsim run gives the plan's own figures.\n"
        f"{load(plan.tested.scenario, changes).to_yaml()}"
    )


@refusing_unknown
def plan(
    scenario: ScenarioLike,
    vary: Vary | None = None,
    policies: PolicyLike | Sequence[PolicyLike] | None = None,
    *,
    lock: str | Sequence[str] = (),
    guards: bool = True,
    minimise: str | None = None,
    **how: Unpack[ComputeOptions],
) -> PlanResult:
    """Find, for each policy, the cheapest staffing and stopping rule that meet every target on fresh seeds.

    `vary` limits the search to these keys and values, as in `sweep`. `lock` names keys that stay as they are.
    `guards=False` lets the plan save on whatever the targets do not name, such as the night or missed positives.
    `minimise` may be "error" or "missed", to find the best that `targets.cost` can buy. By default it is "total_cost"
    if the scenario has `prices`, and otherwise "cost".
    Where no plan is feasible, the result's `best` is None. Where `shift_choices` or `at_least` leave some hour that
    no rota can cover, it raises Infeasible.
    """
    locked = [lock] if isinstance(lock, str) else lock
    loaded, chosen = with_policies(scenario, policies)
    criteria = read_criteria(loaded, minimise, guards)
    return PlanResult(plan_study(loaded, chosen, vary, locked, compute_for(how), criteria))
