"""The key figures of all the scenarios in one table."""

from crowdsim.report.common.grid import Cell, Grid
from crowdsim.report.common.names import policy_name
from crowdsim.report.common.runs.key_figures import key_figures
from crowdsim.report.common.runs.results import runs_note
from crowdsim.report.common.wording import UNDEFINED
from crowdsim.studies.compare import Comparison


def side_by_side(comparison: Comparison) -> Grid:
    """Give each scenario a column, under the policy that its own report would feature."""
    studies = comparison.studies
    scenarios = [study.scenario for study in studies.values()]
    columns = [
        {figure.name: Cell(figure.value, figure.note, figure.verdict) for figure in key_figures(study, scenarios)}
        for study in studies.values()
    ]
    names = dict.fromkeys(name for column in columns for name in column)
    has_choice = len({policy for study in studies.values() for policy in study.samples}) > 1
    head = [Cell(stem, policy_name(study.featured) if has_choice else "") for stem, study in studies.items()]
    rows = [[Cell(name), *(column.get(name, Cell(UNDEFINED)) for column in columns)] for name in names]
    return Grid("", [Cell("Measure"), *head], rows, runs_note(comparison.scenario))
