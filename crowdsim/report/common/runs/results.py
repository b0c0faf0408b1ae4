"""One scenario's results as tables: by policy, by class and by group."""

import math
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

from crowdsim.analysis.amounts import amount
from crowdsim.analysis.measuring.decisions import by_answer
from crowdsim.analysis.measuring.measures import MEASURES
from crowdsim.analysis.sample import Sample
from crowdsim.analysis.targets import Judgement, targets_of
from crowdsim.report.common.description import period, target_limit, target_name, under
from crowdsim.report.common.grid import Cell, Grid
from crowdsim.report.common.names import measure_meaning, measure_name, measure_unit
from crowdsim.report.common.wording import UNDEFINED, capital, counted, listed, number, share
from crowdsim.scenario.model import Scenario
from crowdsim.studies.run import RunStudy

Samples = Mapping[str, Sample]

MISTAKES = {"error": "wrong decisions", "missed": "misses", "false_alarms": "false alarms"}
TIMES = ("wait_mean", "wait_p90", "turnaround_mean", "turnaround_p50", "turnaround_p90", "turnaround_p95")
SUMS = ("cost", "total_cost")
AMOUNTS = (*SUMS, "work_hours")  # shown for a week, or for a batch
_MOST_COLUMNS = 4
_ONLY_IF_SEEN = ("cost", "cost_per_task", "cut_short", "unfinished", "never_labelled", "backlog", "makespan", *TIMES)


def telling(measures: Iterable[str], scenario: Scenario, samples: Iterable[Sample]) -> list[str]:
    """Those with something to show. A cost of 0 where no pay is set, say, would only mislead."""
    samples = list(samples)

    in_rounds = any(demand.every for demand in scenario.tasks.demands)
    is_plain_work = not scenario.has_accuracy or scenario.map is not None
    has_one_label = is_plain_work and all(sample.mean("labels_per_task") <= 1 for sample in samples)
    applies = {
        "makespan": scenario.is_batch or (scenario.targets.makespan and not in_rounds),
        "round_makespan": in_rounds,
        "machine_only": any(sample.mean("machine_only") > 0 for sample in samples),
        "abandoned": any(sample.mean("abandoned") > 0 for sample in samples) or scenario.has_patience,
        "labels_per_task": not has_one_label,
        "rounds_skipped": any(sample.mean("rounds_skipped") > 0 for sample in samples),
        "collision_rate": not has_one_label,
    }

    def tells(measure: str) -> bool:
        if not applies.get(measure, True):
            return False
        means = [sample.mean(measure) for sample in samples]
        return any(mean > 0 if measure in _ONLY_IF_SEEN else mean >= 0 for mean in means)

    return list(filter(tells, dict.fromkeys(by_answer(scenario, measures))))


def reads_in_steps(scenario: Scenario) -> bool:
    """Tell whether the question is one of triage, which is weighed in hours saved and positives found."""
    return scenario.has_steps or scenario.machine is not None


def main_measures(scenario: Scenario) -> list[str]:
    """List those beyond the usual ones that this scenario's keys put in the foreground."""
    of_triage = ["flagged", "detected", "machine_only", "work_hours"] if reads_in_steps(scenario) else []
    if of_triage and not scenario.answers:
        of_triage.insert(0, "missed")  # with rare positives, few wrong decisions can hide many misses
    on_a_map = ["time_to_find_mean", "between_visits_max", "rounds_skipped"]
    return [*of_triage, *on_a_map, "abandoned", "backlog_cleared"]


def main_time(scenario: Scenario, usual: str = "turnaround_p90") -> str:
    """Name the time that a planner asks about first. Turnaround would be taken for the time to find trouble."""
    return "makespan" if scenario.is_batch else "time_to_find_mean" if scenario.trouble else usual


def row_name(scenario: Scenario, measure: str) -> str:
    name = measure_name(measure, scenario.nouns)
    return f"{name} {period(scenario)}" if measure in AMOUNTS else name


def measured(scenario: Scenario, sample: Sample, measure: str) -> Cell:
    """Cost is for a week, or for the batch."""
    value = amount(scenario, sample, measure) if measure in AMOUNTS else sample.estimate(measure)
    return Cell.of(value, measure_unit(measure, scenario.currency))


def judged(judgement: Judgement, currency: str | None = None) -> Cell:
    target = judgement.target
    cell = Cell.of(judgement.estimate, measure_unit(target.measure, currency), judgement.verdict)
    if not judgement.is_overruled:
        return replace(cell, note=f"{cell.note}\nWorst: {judgement.part.name}".lstrip()) if judgement.part else cell
    if target.measure == "backlog_cleared" and judgement.estimate:
        why = "because too many leave unseen" if judgement.excess_leaving else "after arrivals stop"
        return Cell(cell.text, f"but only {why}", judgement.verdict)
    if target.measure == "backlog_cleared":
        return Cell("not cleared", "before the run ends", judgement.verdict)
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
    main = ["error", "labels_per_task", *main_measures(scenario), main_time(scenario)]
    main += ["utilisation", "cost", "total_cost"]
    shown = {target.name for target in targets} | {one.measure for one in targets if one.measure == "backlog_cleared"}
    if scenario.has_skills:
        shown.add("utilisation")  # an average over people who cannot stand in for each other would mislead
    untargeted = [measure for measure in main if measure not in shown]
    rows += _rows(scenario, samples, untargeted)
    if any(sample.overloaded or (scenario.has_skills and sample.loads) for sample in samples.values()):
        note = "new work against capacity" if scenario.opening_backlog else "work against capacity"
        rows.append([Cell("Load", note), *(_load_cell(scenario, sample) for sample in samples.values())])
    rows += [
        [Cell(f"{capital(scenario.nouns.tasks)} that reach {name}")]
        + [Cell.of(sample.groups[name].estimate("reached"), share) for sample in samples.values()]
        for name, group in scenario.predictors.items()
        if group.from_label > 1
    ]
    return _by_policy(scenario, caption, samples, rows, runs_note(scenario))


def _load_cell(scenario: Scenario, sample: Sample) -> Cell:
    """Show the highest load of any class, whose it is, and whether the work piles up."""
    text = f"{sample.load:.0%}" if math.isfinite(sample.load) else UNDEFINED
    notes = ["overloaded"] if sample.overloaded else []
    if scenario.has_skills and sample.loads:
        notes.append(listed(max(sample.loads, key=lambda one: one.ratio).groups))
    return Cell(text, ": ".join(notes), "missed" if sample.overloaded else None)


def runs_note(scenario: Scenario) -> str:
    if scenario.replications == 1:
        return "These figures are from one run, so they have no intervals."
    note = f"Each figure is the average of {counted(scenario.replications, 'run')}, with its 95% interval."
    return note + (" A target that lies inside its interval is unclear." if targets_of(scenario) else "")


def mistakes_grid(scenario: Scenario, samples: Samples) -> Grid:
    rows = [
        [Cell(f"{capital(name)} {period(scenario)}")]
        + [Cell.of(amount(scenario, sample, measure), number) for sample in samples.values()]
        for measure, name in MISTAKES.items()
        if measure == "error" or not scenario.answers
    ]
    shares = ["missed", "false_alarms", *(["flagged", "detected"] if reads_in_steps(scenario) else [])]
    shares += [f"false_alarms.{answer}" for answer in scenario.answers]
    return _by_policy(scenario, "", samples, rows + _rows(scenario, samples, shares, explained=True))


def service_grid(scenario: Scenario, samples: Samples) -> Grid:
    times = [one for one in TIMES if one != "wait_p90" or not scenario.has_accuracy or scenario.has_patience]
    times += ["turnaround_positive_mean"] if reads_in_steps(scenario) else []
    fates = ("abandoned", "backlog_cleared", "makespan", "cut_short", "never_labelled", "unfinished")
    wanted = ("on_time", "started_on_time", *times, *fates)
    return _by_policy(scenario, "", samples, _rows(scenario, samples, wanted))


def explained_grid(scenario: Scenario, samples: Samples, measures: Iterable[str]) -> Grid:
    """Give a row to each of these measures that has something to show, with what it means."""
    return _by_policy(scenario, "", samples, _rows(scenario, samples, measures, explained=True))


def measures_grid(scenario: Scenario, samples: Samples) -> Grid:
    return _by_policy(scenario, "", samples, _rows(scenario, samples, MEASURES, explained=True), runs_note(scenario))


def _rows(scenario: Scenario, samples: Samples, measures: Iterable[str], explained: bool = False) -> list[list[Cell]]:
    return [
        [Cell(row_name(scenario, measure), measure_meaning(measure, scenario.nouns) if explained else "")]
        + [measured(scenario, sample, measure) for sample in samples.values()]
        for measure in telling(measures, scenario, samples.values())
    ]


def _by_policy(scenario: Scenario, caption: str, samples: Samples, rows: list[list[Cell]], note: str = "") -> Grid:
    return Grid(caption, [Cell("Measure"), *policy_heads(scenario, samples)], rows, note)


def policy_heads(scenario: Scenario, policies: Collection[str]) -> list[Cell]:
    """Head a column for each policy, or the only one with "Result" where there is no policy to speak of."""
    return [Cell.policy(one) if len(policies) > 1 or under(scenario, one) else Cell("Result") for one in policies]


def classes_grid(study: RunStudy, policy: str) -> Grid:
    """Each class alone, against its own target."""
    scenario, judgements, classes = study.scenario, study.judgements[policy], study.samples[policy].classes
    targets = [one.target for one in judgements.values() if one.target.task_class is not None]
    usual = ["on_time", "turnaround_p90", "error", "missed", "false_alarms", "labels_per_task"]
    usual += ["abandoned", "backlog_cleared"]
    measures = telling(dict.fromkeys((*usual, *(one.own_measure for one in targets))), scenario, classes.values())
    rows = []
    for name, own in classes.items():
        found = {target.own_measure: judgements[target.name] for target in targets if target.task_class == name}
        cells = [judged(found[each]) if each in found else measured(scenario, own, each) for each in measures]
        limit = (
            f"target: {target_limit(scenario, found['on_time'].target)}" if "on_time" in found else "no target on time"
        )
        rows.append([Cell(name, limit), Cell.of(amount(scenario, own, "tasks"), number), *cells])
    head = ["Class", f"{capital(scenario.nouns.tasks)} {period(scenario)}"]
    head += [row_name(scenario, measure) for measure in measures]
    grid = Grid(f"Each class{under(scenario, policy)}", list(map(Cell, head)), rows)
    return grid.turned() if len(rows) <= _MOST_COLUMNS else grid


def groups_grid(study: RunStudy, policy: str) -> Grid:
    """Workload and cost."""
    scenario = study.scenario
    nouns, groups = scenario.nouns, study.samples[policy].groups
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
    return Grid(f"Workload of each group{under(scenario, policy)}", list(map(Cell, head)), rows, note)
