"""One scenario's results as tables: by policy, by class and by group."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import replace

from crowdsim.analysis.amounts import amount
from crowdsim.analysis.measures import MEASURES
from crowdsim.analysis.sample import Sample
from crowdsim.analysis.targets import Judgement, targets_of
from crowdsim.report.common.description import period, target_limit, target_name
from crowdsim.report.common.grid import Cell, Grid
from crowdsim.report.common.names import NOUNS, measure_meaning, measure_name, measure_unit, policy_title
from crowdsim.report.common.wording import UNDEFINED, capital, counted, number, share
from crowdsim.scenario.model import Scenario
from crowdsim.studies.run import RunStudy

Samples = Mapping[str, Sample]

MISTAKES = {"error": "wrong decisions", "missed": "misses", "false_alarms": "false alarms"}
TIMES = ("wait_mean", "turnaround_mean", "turnaround_p50", "turnaround_p90", "turnaround_p95")
SUMS = ("cost", "total_cost")  # shown for a week, or for a batch
_MOST_COLUMNS = 4
_ONLY_IF_SEEN = ("cost", "cost_per_task", "cut_short", "unfinished", "never_labelled", "backlog", "makespan", *TIMES)


def telling(measures: Iterable[str], scenario: Scenario, samples: Iterable[Sample]) -> list[str]:
    """Those with something to show. A cost of 0 where no pay is set, say, would only mislead."""
    samples = list(samples)

    def tells(measure: str) -> bool:
        if measure == "makespan" and not (
            scenario.is_batch or (scenario.targets.makespan and not scenario.tasks.every)
        ):
            return False
        if measure == "round_makespan" and not scenario.tasks.every:
            return False
        means = [sample.mean(measure) for sample in samples]
        return any(mean > 0 if measure in _ONLY_IF_SEEN else mean >= 0 for mean in means)

    return list(filter(tells, measures))


def row_name(scenario: Scenario, measure: str) -> str:
    name = measure_name(measure, NOUNS[scenario.domain])
    return f"{name} {period(scenario)}" if measure in SUMS else name


def measured(scenario: Scenario, sample: Sample, measure: str) -> Cell:
    """Cost is for a week, or for the batch."""
    value = amount(scenario, sample, measure) if measure in SUMS else sample.estimate(measure)
    return Cell.of(value, measure_unit(measure, scenario.currency))


def judged(judgement: Judgement, currency: str | None = None) -> Cell:
    target = judgement.target
    cell = Cell.of(judgement.estimate, measure_unit(target.measure, currency), judgement.verdict)
    if not judgement.is_overruled:
        return replace(cell, note=f"{cell.note}\nWorst: {judgement.part.name}".lstrip()) if judgement.part else cell
    return Cell(cell.text, "but work piles up, or is left undone", judgement.verdict)


def results_grid(study: RunStudy, caption: str = "") -> Grid:
    """The compact table: each target with its verdict, then the main measures that have none."""
    scenario, samples = study.scenario, study.samples
    targets = targets_of(scenario)
    rows = [
        [Cell(target_name(scenario, target), target_limit(scenario, target))]
        + [judged(own[target.name], scenario.currency) for own in study.judgements.values()]
        for target in targets
    ]
    main = ("error", "labels_per_task", "makespan" if scenario.is_batch else "turnaround_p90", "utilisation", "cost")
    untargeted = [measure for measure in (*main, "total_cost") if measure not in {target.name for target in targets}]
    rows += _rows(scenario, samples, untargeted)
    if any(sample.overloaded for sample in samples.values()):
        rows.append([Cell("Load", "work against capacity"), *map(load_cell, samples.values())])
    rows += [
        [Cell(f"{capital(NOUNS[scenario.domain].tasks)} that reach {name}")]
        + [Cell.of(sample.groups[name].estimate("reached"), share) for sample in samples.values()]
        for name, group in scenario.predictors.items()
        if group.from_label > 1
    ]
    return _by_policy(caption, samples, rows, runs_note(scenario))


def load_cell(sample: Sample) -> Cell:
    """Show the highest load of any class, and whether the work piles up."""
    text = f"{sample.load:.0%}" if math.isfinite(sample.load) else UNDEFINED
    return Cell(text, "overloaded", "missed") if sample.overloaded else Cell(text)


def runs_note(scenario: Scenario) -> str:
    if scenario.replications == 1:
        return "From one run, so there are no intervals."
    note = f"Means of {counted(scenario.replications, 'run')}. Intervals are 95%."
    return note + (" A target that lies inside its interval is unclear." if targets_of(scenario) else "")


def mistakes_grid(scenario: Scenario, samples: Samples) -> Grid:
    rows = [
        [Cell(f"{capital(name)} {period(scenario)}")]
        + [Cell.of(amount(scenario, sample, measure), number) for sample in samples.values()]
        for measure, name in MISTAKES.items()
    ]
    return _by_policy("", samples, rows + _rows(scenario, samples, ("missed", "false_alarms"), explained=True))


def service_grid(scenario: Scenario, samples: Samples) -> Grid:
    wanted = ("on_time", "started_on_time", *TIMES, "makespan", "cut_short", "never_labelled", "unfinished")
    return _by_policy("", samples, _rows(scenario, samples, wanted))


def explained_grid(scenario: Scenario, samples: Samples, measures: Iterable[str]) -> Grid:
    """Give a row to each of these measures that has something to show, with what it means."""
    return _by_policy("", samples, _rows(scenario, samples, measures, explained=True))


def measures_grid(scenario: Scenario, samples: Samples) -> Grid:
    return _by_policy("", samples, _rows(scenario, samples, MEASURES, explained=True), runs_note(scenario))


def _rows(scenario: Scenario, samples: Samples, measures: Iterable[str], explained: bool = False) -> list[list[Cell]]:
    return [
        [Cell(row_name(scenario, measure), measure_meaning(measure, NOUNS[scenario.domain]) if explained else "")]
        + [measured(scenario, sample, measure) for sample in samples.values()]
        for measure in telling(measures, scenario, samples.values())
    ]


def _by_policy(caption: str, samples: Samples, rows: list[list[Cell]], note: str = "") -> Grid:
    return Grid(caption, [Cell("Measure"), *map(Cell.policy, samples)], rows, note)


def classes_grid(study: RunStudy, policy: str) -> Grid:
    """Each class alone, against its own target."""
    scenario, judgements, classes = study.scenario, study.judgements[policy], study.samples[policy].classes
    targets = [one.target for one in judgements.values() if one.target.task_class is not None]
    usual = ("on_time", "turnaround_p90", "error", "missed", "false_alarms", "labels_per_task")
    measures = telling(dict.fromkeys((*usual, *(target.measure for target in targets))), scenario, classes.values())
    rows = []
    for name, own in classes.items():
        found = {target.measure: judgements[target.name] for target in targets if target.task_class == name}
        cells = [judged(found[each]) if each in found else measured(scenario, own, each) for each in measures]
        limit = (
            f"target: {target_limit(scenario, found['on_time'].target)}" if "on_time" in found else "no target on time"
        )
        rows.append([Cell(name, limit), Cell.of(amount(scenario, own, "tasks"), number), *cells])
    head = ["Class", f"{capital(NOUNS[scenario.domain].tasks)} {period(scenario)}"]
    head += [row_name(scenario, measure) for measure in measures]
    grid = Grid(f"Each class under {policy_title(policy)}", list(map(Cell, head)), rows)
    return grid.turned() if len(rows) <= _MOST_COLUMNS else grid


def groups_grid(study: RunStudy, policy: str) -> Grid:
    """Workload and cost."""
    scenario = study.scenario
    nouns, groups = NOUNS[scenario.domain], study.samples[policy].groups
    totals = {"labels": capital(nouns.labels), "paid_hours": "Paid hours"}
    measures = telling(("utilisation", "cost"), scenario, groups.values())
    rows = [
        [Cell(name), Cell.of(group.estimate("reached"), share)]
        + [Cell.of(amount(scenario, group, total), number) for total in totals]
        + [measured(scenario, group, measure) for measure in measures]
        for name, group in groups.items()
    ]
    head = [
        "Group",
        f"{capital(nouns.tasks)} that reach it",
        *(f"{name} {period(scenario)}" for name in totals.values()),
    ]
    head += [row_name(scenario, measure) for measure in measures]
    note = nouns.fill("{A_task} reaches a group if one of its people starts {a_label} on it.")
    if any(group.arrivals for group in scenario.predictors.values()):
        note += " For those who drop in, paid hours are the time that they are present."
    return Grid(f"Workload of each group under {policy_title(policy)}", list(map(Cell, head)), rows, note)
