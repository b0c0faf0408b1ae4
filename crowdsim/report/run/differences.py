"""What would change under each other policy."""

from crowdsim.report.common.grid import Cell, Grid
from crowdsim.report.common.names import policy_title
from crowdsim.report.common.runs.changes import change
from crowdsim.report.common.runs.results import main_time, row_name, telling
from crowdsim.studies.run import RunStudy


def differences_grid(study: RunStudy) -> Grid:
    """Each other policy, minus the featured one."""
    scenario, policy = study.scenario, study.featured
    wanted = ("error", "on_time", main_time(scenario), "labels_per_task", "cost")
    measures = telling((*wanted, "total_cost"), scenario, study.samples.values())
    rows = [
        [Cell.policy(other)] + [change(scenario, sample, study.samples[policy], measure).cell for measure in measures]
        for other, sample in study.samples.items()
        if other != policy
    ]
    note = (
        f"In each run, all policies meet the same {scenario.nouns.tasks} and the same people, so a difference "
        "can be clear even where two policies' own intervals overlap. It is clear only if its 95% interval leaves "
        "out 0. Points are percentage points."
    )
    head = [Cell("Policy"), *(Cell(row_name(scenario, measure)) for measure in measures)]
    return Grid(f"What would change, if you chose another in place of {policy_title(policy)}", head, rows, note)
