"""What a sweep found, in sentences and tables."""

from typing import Any

from crowdsim.report.common.advice.outcomes import Figure, figures_of
from crowdsim.report.common.description import target_limit
from crowdsim.report.common.grid import Cell, Grid
from crowdsim.report.common.names import policy_code
from crowdsim.report.common.settings import setting_title, setting_value
from crowdsim.report.common.table import Table
from crowdsim.report.common.wording import counted
from crowdsim.studies.sweep_results import Row, SweepStudy

MOST_ROWS = 400  # of one table on the page
_MOST_IN_SHORT = 30


def extent(study: SweepStudy) -> str:
    runs = sorted({point.scenario.replications for point in study.points})
    sizes = f"{counted(len(study.points), 'point')} under {counted(len(study.policies), 'policy', 'policies')}"
    each = counted(runs[0], "run") if len(runs) == 1 else f"{runs[0]:,} to {runs[-1]:,} runs"
    return f"{sizes}, with {each} of each" + ("." if "seed" in study.variations else " on the same random numbers.")


def figures(study: SweepStudy, all_of_them: bool = True) -> list[Figure]:
    others = ["error", study.spending, "total_cost", "time_to_find_mean", "rounds_skipped"]
    if all_of_them:
        time = "between_visits_max" if study.scenario.trouble else "turnaround_p90"
        others += [time, "labels_per_task", "utilisation"]
    return figures_of(study.scenario, [row.outcome for row in study.rows], others)


def _overall(row: Row) -> str:
    return "overloaded" if row.outcome.overloaded else row.outcome.verdict or "none set"


def rows_grid(study: SweepStudy, rows: list[Row], caption: str, with_policy: bool) -> Grid:
    shown = figures(study, all_of_them=False)
    keys = " · ".join(setting_title(study.scenario, key) for key in study.variations)
    head = [Cell(keys), *[Cell("Policy")] * with_policy, *(Cell(one.name) for one in shown)]
    cells = [
        [Cell(" · ".join(_values(study, row)), "overloaded" if row.outcome.overloaded else "")]
        + [Cell.policy(row.policy)] * with_policy
        + [one.cell(row.outcome) for one in shown]
        for row in rows[:MOST_ROWS]
    ]
    note = f"The first {MOST_ROWS} of {len(rows):,}; points.csv has them all." if len(rows) > MOST_ROWS else ""
    # A phone shows no heading over a row's name, so the caption says what its values are.
    return Grid(f"{caption}, as {keys}" if caption else f"As {keys}", head, cells, note)


def short_table(study: SweepStudy) -> Table:
    shown, rows, caption = figures(study, all_of_them=False), study.rows, "Every point"
    if len(rows) > _MOST_IN_SHORT and (study.meeting or (study.efficient and not study.guesses)):
        rows, caption = (
            study.meeting or study.efficient,
            "Meeting every target" if study.meeting else "Efficient points",
        )
    head = [*(setting_title(study.scenario, key) for key in study.variations), "Policy"]
    lines = [
        [*_values(study, row), policy_code(row.policy) or row.policy, _overall(row)]
        + [one.cell(row.outcome).text for one in shown]
        for row in rows[:_MOST_IN_SHORT]
    ]
    note = extent(study) + (
        f" {len(lines)} rows of {len(study.rows):,} are shown." if len(lines) < len(study.rows) else ""
    )
    return Table(caption, [*head, "Targets", *(one.name for one in shown)], lines, note, words=len(head) + 1)


def what_if(study: SweepStudy) -> dict[str, Any]:
    """All that the panel can show, already in words: its script only looks up."""
    shown = figures(study)
    sentences: dict[str, int] = {}

    def written(row: Row) -> list[Any]:
        scenario, cells = study.points[row.point].scenario, []
        for one in shown:
            cell, judgement = one.cell(row.outcome), row.outcome.judgements.get(one.key)
            limit = f"target: {target_limit(scenario, judgement.target)}" if judgement else ""
            cells.append([cell.text, cell.verdict, "\n".join(filter(None, (cell.note, limit)))])
        warnings = [
            sentences.setdefault(text, len(sentences))
            for text in study.points[row.point].findings.by_policy[row.policy]
        ]
        return [row.outcome.verdict, cells, warnings]

    points: list[dict[str, Any]] = [{} for _ in study.points]
    for row in study.rows:
        points[row.point][str(study.policies.index(row.policy))] = written(row)
    values = [[setting_value(key, value) for value in own] for key, own in study.variations.items()]
    return {"values": values, "points": points, "warnings": list(sentences)}


def _values(study: SweepStudy, row: Row) -> list[str]:
    return [setting_value(key, value) for key, value in study.points[row.point].settings.items()]
