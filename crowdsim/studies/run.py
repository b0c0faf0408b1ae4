"""One scenario under each of its policies."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import combinations
from typing import TYPE_CHECKING, Any, Literal

from crowdsim.analysis.amounts import amount, yearly
from crowdsim.analysis.closest import closest
from crowdsim.analysis.detail.day import Day, day_of
from crowdsim.analysis.estimates import Estimate
from crowdsim.analysis.hours import ENOUGH_TASKS
from crowdsim.analysis.measuring.learning import LEARNING_MEASURES
from crowdsim.analysis.measuring.measures import GROUP_MEASURES, SHARE_MEASURES, STEP_MEASURES, TASK_MEASURES
from crowdsim.analysis.sample import Sample
from crowdsim.analysis.targets import (
    NOTICEABLE,
    Judgement,
    Recommendation,
    Verdict,
    judge,
    judge_parts,
    overall,
    recommend,
    targets_of,
    worst,
)
from crowdsim.analysis.warnings import MANY_DROPPED, warnings_for
from crowdsim.dispatch.own_policy import Policy
from crowdsim.engines.records import Records
from crowdsim.estimate.posts import on_too_few_posts
from crowdsim.estimate.workload import has_growth
from crowdsim.execution.compute import Compute
from crowdsim.execution.replicate import Order, replicate
from crowdsim.scenario import limits
from crowdsim.scenario.loading import load
from crowdsim.scenario.model import Scenario
from crowdsim.scenario.usage import Reader, no_estimate
from crowdsim.studies.findings.by_hour import Week, week_of
from crowdsim.studies.findings.by_site import SiteFigures, neglected_sites, site_figures
from crowdsim.studies.findings.one_more_post import Shortage, falls_short, find_shortage
from crowdsim.studies.looks import looks

if TYPE_CHECKING:
    from crowdsim.studies.findings.explain import Explained
    from crowdsim.studies.findings.futures import Holding
    from crowdsim.studies.findings.run_detail import RunDetail
    from crowdsim.studies.findings.run_theory import RunTheory

_MOST_TIMES_THE_RUNS = 10
_TIGHT = 0.5  # of the lateness that a target allows


@dataclass(frozen=True)
class RunStudy:
    """All that a run's page, files and lines in the terminal show. Nothing in it can start a simulation.

    What only the page needs (`details` and `theory`) is worked out on first use, as its libraries are slow to import.
    """

    scenario: Scenario
    samples: dict[str, Sample]  # by policy, as are the others
    judgements: dict[str, dict[str, Judgement]]
    recommendation: Recommendation | None
    warnings: list[str]
    first_runs: dict[str, Records] = field(default_factory=dict)  # replication 0 as it was measured, if it was kept
    explained: "Explained | None" = None
    futures: "dict[str, Holding]" = field(default_factory=dict)  # with `unsure`
    weeks: dict[str, Week] = field(default_factory=dict)  # unless it is a batch
    shortage: Shortage | None = None  # under the featured policy, if it is short of time
    is_settled: bool = True  # False at a stage whose figures or verdicts may still change

    @cached_property
    def featured(self) -> str:
        """The policy to look at closely: the recommended one, or else the one that falls least short."""
        if self.recommendation:
            return self.recommendation.policy
        keeping_up = {policy: own for policy, own in self.judgements.items() if not self.samples[policy].overloaded}
        return closest(keeping_up or self.judgements)

    @property
    def rival(self) -> str | None:
        """The policy to hold the featured one against, which is the first listed of the others."""
        return next((policy for policy in self.samples if policy != self.featured), None)

    @property
    def is_measured(self) -> bool:
        """Whether any task arrived in the measured time."""
        return self.samples[self.featured].mean("tasks") > 0

    @cached_property
    def verdicts(self) -> dict[str, Verdict | None]:
        """Each policy's verdict on all the targets at the stated values, or None if there are no targets.

        An overloaded service meets nothing for long.
        """
        return {
            policy: "missed" if own and self.samples[policy].overloaded else overall(own)
            for policy, own in self.judgements.items()
        }

    @property
    def is_clear(self) -> bool:
        """Whether each policy's verdict is clear, and that on each target of the featured one."""
        own = (one.verdict for one in self.judgements[self.featured].values())
        return "unclear" not in (*self.verdicts.values(), *own)

    @property
    def undone(self) -> Literal["overloaded", "unfinished", "never_labelled", "rounds_skipped", "abandoned"] | None:
        """How the featured policy fails to get through its work, which targets on quality alone do not show."""
        sample = self.samples[self.featured]
        if sample.overloaded:
            return "overloaded"
        if sample.mean("unfinished") > 0:
            return "unfinished"
        skips_a_site = any(site.neglected == "rounds_skipped" for site in self.sites.get(self.featured, ()))
        if skips_a_site or sample.mean("rounds_skipped") > NOTICEABLE:
            return "rounds_skipped"
        if sample.mean("never_labelled") > NOTICEABLE:
            return "never_labelled"
        # A target on time counts those who leave as late, so they are hidden only where there is none.
        watched = {one.task_class for one in targets_of(self.scenario) if one.is_on_time or one.measure == "abandoned"}
        hidden = [one.name for one in self.scenario.task_classes if not watched & {None, one.name}]
        return "abandoned" if any(sample.of_class(name).mean("abandoned") > MANY_DROPPED for name in hidden) else None

    @cached_property
    def too_few_posts(self) -> list[str]:
        """A sentence for each group whose rota breaks its `at_least`."""
        return list(on_too_few_posts(self.scenario))

    @property
    def verdict(self) -> Verdict | None:
        """The verdict on the featured policy, which also counts `at_least`, work left undone and the futures."""
        found = [verdict] if (verdict := self.verdicts[self.featured]) else []
        if self.too_few_posts:
            found.append("missed")
        if self.undone:
            found.append("missed" if self.undone == "overloaded" else "unclear")
        if self.futures:
            found.append(self.futures[self.featured].verdict)
        return worst(found) if found else None

    @cached_property
    def sites(self) -> dict[str, list[SiteFigures]]:
        """Each site's figures, by policy. It is empty without a map."""
        samples = self.samples if self.scenario.map else {}
        return {policy: site_figures(self.scenario, sample) for policy, sample in samples.items()}

    @cached_property
    def differences(self) -> dict[tuple[str, str], dict[str, Estimate | None]]:
        """The paired differences in every measure, by (later, earlier) policy."""
        pairs = combinations(self.samples, 2)
        return {(later, earlier): self.samples[later].differences(self.samples[earlier]) for earlier, later in pairs}

    @cached_property
    def details(self) -> "dict[str, RunDetail]":
        """The time lines and the graph of each policy's first run."""
        from crowdsim.studies.findings.run_detail import run_detail

        return {policy: run_detail(records) for policy, records in self.first_runs.items()}

    @cached_property
    def day(self) -> Day | None:
        """A day of the featured policy's first run, to play back."""
        return day_of(self.first_runs[self.featured]) if self.first_runs else None

    @cached_property
    def no_theory(self) -> str | None:
        """Why the theory declines this scenario, if it does."""
        return no_estimate(self.scenario, Reader.THEORY, "the error in theory")

    @cached_property
    def theory(self) -> "RunTheory | None":
        """The simulated errors beside the exact ones of the idealised twin."""
        from crowdsim.studies.findings.run_theory import run_theory

        return None if self.no_theory else run_theory(self.scenario, self.samples)

    def summary(self) -> dict[str, Any]:
        """Return the command's own keys of summary.json."""
        differences = {f"{later}-{earlier}": found for (later, earlier), found in self.differences.items()}
        neglected = {policy: [site.name for site in neglected_sites(own)] for policy, own in self.sites.items()}
        return {
            "scenario": self.scenario.resolved(),
            **results_by_policy(self),
            "differences": differences,
            "recommended": self.recommendation and self.recommendation.policy,
            **({"one_more_post": self.shortage.summary()} if self.shortage else {}),
            **({"neglected": neglected} if self.sites else {}),
            **({"explained": self.explained} if self.explained else {}),
            **({"futures": {policy: one.summary() for policy, one in self.futures.items()}} if self.futures else {}),
        }


def run_study(
    scenario: Scenario,
    policies: Sequence[str | Policy],
    compute: Compute,
    *,
    explain: bool = False,
    keep_records: bool = False,
) -> RunStudy:
    """Simulate the scenario under each policy, and judge the results."""
    *_, study = run_stages(scenario, policies, compute, keep_records=keep_records)
    if explain and study.no_theory:
        study = replace(study, warnings=[*study.warnings, f"{study.no_theory} So there is no gap to explain."])
    elif explain:
        from crowdsim.studies.findings.explain import explain_gap  # the theory's libraries are slow to import

        study = replace(study, explained=explain_gap(study.scenario, policies, study.samples, compute))
    return study


def run_stages(
    scenario: Scenario,
    policies: Sequence[str | Policy],
    compute: Compute,
    *,
    keep_records: bool = False,
    early: Sequence[int] = (),
) -> Iterator[RunStudy]:
    """Yield the study each time that it has more to show, first after the `early` numbers of runs."""
    order = Order(scenario, policies, range(scenario.replications), keep_records, with_week=True)
    for (look,) in looks([order], compute, early):
        study = judge_samples(look.scenario, look.samples)
        if look.is_enough(study.is_clear):
            break
        yield replace(_with_weeks(study), is_settled=False)
    study = replace(_with_weeks(_with_enough_runs(study, order, compute)), first_runs=look.first_runs)
    if scenario.unsure:
        yield replace(study, is_settled=False)
        study = _with_futures(study, policies, compute)
    yield study
    if _is_short_or_tight(study):
        featured, sample = policies[list(study.samples).index(study.featured)], study.samples[study.featured]
        yield replace(study, shortage=find_shortage(study.scenario, featured, sample, compute))


def _with_weeks(study: RunStudy) -> RunStudy:
    if study.scenario.is_batch:
        return study
    return replace(study, weeks={policy: week_of(study.scenario, sample) for policy, sample in study.samples.items()})


def _is_short_or_tight(study: RunStudy) -> bool:
    """Tell whether one more post is worth trying: some hours fail, or another policy does and this has little room."""
    own, week = study.judgements[study.featured], study.weeks.get(study.featured)
    if falls_short(own) or (week and week.weakest):
        return True
    is_tight = any(one.target.at_least and one.strain > _TIGHT for one in own.values())
    return is_tight and any(map(falls_short, study.judgements.values()))


def _with_enough_runs(study: RunStudy, order: Order, compute: Compute) -> RunStudy:
    """Add runs where a target with `each` is unclear for want of tasks in its quiet hours."""
    runs = study.scenario.replications
    fewest = min(_tasks_in_unclear_parts(study), default=ENOUGH_TASKS)
    wanted = min(math.ceil(runs * ENOUGH_TASKS / fewest), _MOST_TIMES_THE_RUNS * runs, limits.REPLICATIONS)
    if wanted <= runs or runs == 1:
        return study
    (more,) = replicate([order._replace(replications=range(runs, wanted))], compute)
    samples = {policy: sample + more[policy] for policy, sample in study.samples.items()}
    study = judge_samples(load(study.scenario, {"replications": wanted}), samples)
    note = f"There are {wanted:,} runs in place of {runs:,}, so that `each` has more to go by in the quiet hours."
    return replace(study, warnings=[*study.warnings, note])


def _tasks_in_unclear_parts(study: RunStudy) -> Iterator[int]:
    for policy, sample in study.samples.items():
        for target in (one.target for one in study.judgements[policy].values() if one.verdict == "unclear"):
            counts = target.part_of(sample).by_hour(target.measure)
            parts = (one.part for one in judge_parts(sample, target) if one.verdict == "unclear")
            yield from (counts.tasks(part.hours) for part in parts if counts and part)


def _with_futures(study: RunStudy, policies: Sequence[str | Policy], compute: Compute) -> RunStudy:
    """Add the futures, and recommend a policy that holds in enough of them before one that may not."""
    from crowdsim.studies.findings.futures import futures_study  # SciPy's statistics are slow to import

    futures = futures_study(study.scenario, policies, compute)
    for accepted in (("met",), ("met", "unclear")):
        safe = {policy: sample for policy, sample in study.samples.items() if futures[policy].verdict in accepted}
        if recommendation := recommend(study.scenario, safe):
            return replace(study, futures=futures, recommendation=recommendation)
    return replace(study, futures=futures)


def judge_samples(scenario: Scenario, samples: dict[str, Sample]) -> RunStudy:
    """Make a study of samples that have been simulated already."""
    judgements = {policy: judge(scenario, sample) for policy, sample in samples.items()}
    return RunStudy(scenario, samples, judgements, recommend(scenario, samples), warnings_for(scenario, samples))


def results_by_policy(study: RunStudy) -> dict[str, Any]:
    """The keys of summary.json that describe one scenario's results, in whichever command."""
    scenario, samples = study.scenario, study.samples
    results: dict[str, Any] = {
        "policies": {policy: sample.estimates() for policy, sample in samples.items()},
        "targets": {
            policy: {name: one.verdict for name, one in own.items()} for policy, own in study.judgements.items()
        },
        "groups": {
            policy: {name: group.estimates(GROUP_MEASURES) for name, group in sample.groups.items()}
            for policy, sample in samples.items()
        },
    }
    if not scenario.is_batch:
        results["weekly_cost"] = {policy: amount(scenario, sample, "cost") for policy, sample in samples.items()}
        results["yearly_cost"] = {policy: yearly(scenario, sample, "cost") for policy, sample in samples.items()}
        results["load"] = {policy: sample.load for policy, sample in samples.items()}
        if has_growth(scenario):
            results["capacity_runs_out"] = {policy: sample.runs_out for policy, sample in samples.items()}
        results["overloaded"] = {policy: sample.overloaded for policy, sample in samples.items()}
    if scenario.answers:
        results["answers"] = {
            policy: {
                answer: {name: sample.estimate(f"{name}.{answer}") for name in ("missed", "false_alarms")}
                for answer in scenario.answers
            }
            for policy, sample in samples.items()
        }
    if scenario.tasks.classes:
        results["classes"] = {
            policy: {name: own.estimates(TASK_MEASURES) for name, own in sample.classes.items()}
            for policy, sample in samples.items()
        }
    if scenario.tasks.classes and len(scenario.predictors) > 1:
        results["groups_by_class"] = {
            policy: {
                group: {name: own.estimates(SHARE_MEASURES) for name, own in work.classes.items()}
                for group, work in sample.groups.items()
            }
            for policy, sample in samples.items()
        }
    if scenario.beliefs_change:
        results["learning"] = {
            policy: {name: group.estimates(LEARNING_MEASURES) for name, group in sample.groups.items()}
            for policy, sample in samples.items()
        }
    if scenario.has_steps:
        results["steps"] = {
            policy: {name: step.estimates(STEP_MEASURES) for name, step in sample.steps.items()}
            for policy, sample in samples.items()
        }
    return results
