"""A plan's tables."""

from crowdsim.report.common.advice.outcomes import Figure, figure, figures_of
from crowdsim.report.common.advice.requirements import GUARD_NAMES
from crowdsim.report.common.description import shift_hours, target_limit
from crowdsim.report.common.grid import Cell, Grid
from crowdsim.report.common.settings import setting_name, setting_title, setting_value
from crowdsim.report.common.wording import counted, listed, number, signed, stated, stated_share
from crowdsim.scenario.model import Team
from crowdsim.studies.planning.confirmation import Tested
from crowdsim.studies.planning.explaining.margins import MORE_DEMAND, Variant
from crowdsim.studies.planning.judging.guards import KEEPING_UP
from crowdsim.studies.planning.judging.safety import HOLDS
from crowdsim.studies.planning.rota import FULL_TIME, rota_of, staffed_teams
from crowdsim.studies.planning.study import PlanStudy


def rota(study: PlanStudy) -> Grid:
    """Of the best plan. A batch has no weeks, so it gets only its posts."""
    chosen = study.ranges.design.groups  # their shifts have tables of their own
    lines = rota_of(study.best.tested.scenario, study.scenario, chosen) if study.best else []
    columns = 3 if study.scenario.is_batch else 5
    rows = [
        [
            Cell(setting_name(study.scenario, line.key), _hours(line.team, study.scenario.is_batch))
            if line.team
            else Cell("In all"),
            *map(Cell, (stated(line.today), stated(line.posts), stated(line.hours), f"{line.full_time:,.1f}")),
        ][:columns]
        for line in lines
    ]
    head = ["Who", "Posts today", "Posts in the plan", "Paid hours a week", "Full-time equivalents"][:columns]
    note = "A post is one person on duty."
    if not study.scenario.is_batch:
        note += (
            f" Hours are as rostered, without absence or overtime. A full-time equivalent is {FULL_TIME} hours a week"
        )
        if all(line.team.group.contract for line in lines if line.team):
            note += ", which is not the head count."
        else:
            note += ", with leave excluded. For a head count with cover, give each group on shifts a contract."
    if any(group.arrivals for group in study.scenario.predictors.values()):
        note += " Those who drop in are in the cost, but not on the rota."
    return Grid("The other posts" if chosen else "The rota", list(map(Cell, head)), rows, note)


def by_policy(study: PlanStudy) -> Grid:
    scenario, plans = study.scenario, list(study.plans.values())
    keys = dict.fromkeys(key for plan in plans for key in plan.searched)
    rows = [
        [Cell("Feasible")]
        + [Cell("yes" if plan.feasible else "no", "" if plan.feasible else "nearest miss") for plan in plans]
    ]
    for key in keys:
        values = (setting_value(key, own[key]) if key in (own := plan.tested.settings) else "–" for plan in plans)
        rows.append([Cell(setting_title(scenario, key)), *map(Cell, values)])
    for one in figures(study, [*main_sums(study), "labels_per_task", "utilisation"]):
        name = Cell(one.name + (", on average" if one.key == "labels_per_task" else ""), limit(study, one))
        rows.append([name, *(one.cell(plan.tested.outcome) for plan in plans)])
    rows.append([Cell("Runs on fresh seeds"), *(Cell(number(plan.tested.assessment.replications)) for plan in plans)])
    note = "A policy with no feasible plan shows its nearest miss." if not all(p.feasible for p in plans) else ""
    best = "cheapest" if study.criteria.minimise == "cost" else "best"
    return Grid(f"The {best} plan under each policy", [Cell(""), *map(Cell.policy, study.plans)], rows, note)


def neighbours(study: PlanStudy) -> Grid:
    assert study.best and study.margins
    planned = study.best.tested.scenario
    teams, rows = staffed_teams(planned), []
    for one in study.margins.neighbours:
        ((key, value),) = one.changes.items()
        name = setting_title(planned, key)
        if key in teams:
            rows.append((Cell(f"{name}: one {'more' if one.step > 0 else 'fewer'}", counted(value, "post")), one))
        else:
            rows.append((Cell(f"{name}: {setting_value(key, value)}"), one))
    return _variants(study, "One step from the plan", rows)


def harder_times(study: PlanStudy) -> Grid:
    assert study.margins
    busier, harder = study.margins.more_demand, study.margins.more_correlation
    rows = []
    if busier:
        (key, value), *others = busier.changes.items()
        demand = "in every class" if others else f"{setting_value(key, value)} {setting_name(study.scenario, key)}"
        rows.append((Cell(f"{stated_share(MORE_DEMAND)} more demand", demand), busier))
    if harder:
        (correlation,) = harder.changes.values()
        rows.append((Cell("More correlated errors", f"correlation {stated(correlation)}"), harder))
    return _variants(study, "", rows)


def year(study: PlanStudy) -> Grid:
    """Each target over the long span."""
    assert study.best
    found, outcome = study.best.tested.year, study.best.tested.outcome
    if found is None:
        return Grid("", [], [])
    rows = [
        [Cell(one.name, limit(study, one)), one.cell(outcome), Cell.of(found.estimate(one.key), one.unit)]
        for one in figures(study, [])
    ]
    head = [Cell("Target"), Cell("Over the file's period"), Cell(f"Over {counted(found.weeks, 'week')}")]
    note = f"The longer period had {counted(found.replications, 'run')}. It would show a backlog that grows slowly."
    return Grid("In the long run", head, rows, note)


def figures(study: PlanStudy, others: list[str]) -> list[Figure]:
    return figures_of(study.scenario, [plan.tested.outcome for plan in study.plans.values()], others)


def main_sums(study: PlanStudy) -> list[str]:
    """What the plan spends, and what it minimises."""
    minimised = study.criteria.minimise
    return [study.spending] + ([] if minimised == "cost" else [minimised])


def limit(study: PlanStudy, shown: Figure) -> str:
    judgement = study.nearest.tested.outcome.judgements.get(shown.key)
    return target_limit(study.scenario, judgement.target) if judgement else ""


def _variants(study: PlanStudy, caption: str, variants: list[tuple[Cell, Variant]]) -> Grid:
    assert study.best
    shown, spending = figures(study, main_sums(study)[1:]), figure(study.scenario, study.spending)
    plan = study.best.tested
    head = [Cell("Change"), Cell("Verdict"), *(Cell(one.name, limit(study, one)) for one in shown)]
    head.append(Cell(spending.name, "against the plan"))
    rows = [[Cell("The plan"), _verdict(plan), *(one.cell(plan.outcome) for one in shown), Cell("")]]
    for name, variant in variants:
        if tested := variant.tested:
            cells = [one.cell(tested.outcome) for one in shown]
            rows.append([name, _verdict(tested), *cells, Cell.of(variant.extra, signed(spending.unit))])
        else:
            rows.append([name, Cell("", "this cannot run", "missed"), *[Cell("")] * (len(shown) + 1)])
    runs = sorted({one.tested.assessment.replications for _, one in variants if one.tested})
    note = f"Each change had {listed(map(stated, runs), 'or')} runs, on the plan's own seeds." if runs else ""
    if runs and runs[-1] < plan.assessment.replications:
        note += f" The plan needed {stated(plan.assessment.replications)}, so one that is as good may show as unclear."
    steps_down = [one.tested for _, one in variants if one.tested and one.step < 0]
    if study.criteria.minimise == "cost" and any(tested.assessment.verdict == "met" for tested in steps_down):
        note += (
            " If a lower setting shows as met, it was still not chosen: it saves nothing, lies outside the search, or "
            "failed on the search's own seeds or over a year."
        )
    return Grid(caption, head, rows if variants else [], note, marked=[0])


def _verdict(tested: Tested) -> Cell:
    """A guard is named only where the targets' own columns do not explain the verdict."""
    unmet = tested.assessment.unmet
    if KEEPING_UP in unmet:
        return Cell("", "overloaded", tested.assessment.verdict)
    broken = dict.fromkeys(f"“{GUARD_NAMES[one.guard]}”" for one in unmet.values() if one.guard)
    if HOLDS in unmet and not broken:
        return Cell("", "holds in too few futures", tested.assessment.verdict)
    is_news = broken and tested.outcome.verdict != "missed"
    return Cell("", f"breaks {listed(broken)}" if is_news else "", tested.assessment.verdict)


def _hours(team: Team, is_batch: bool) -> str:
    if not team.shift:
        return "until the batch is done" if is_batch else "day and night"
    return shift_hours(team.shift)
