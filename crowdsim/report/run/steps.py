"""What each step of a protocol comes to."""

from crowdsim.analysis.amounts import amount
from crowdsim.report.common.description import period, under
from crowdsim.report.common.grid import Cell, Grid
from crowdsim.report.common.wording import capital, duration, number, share
from crowdsim.studies.run import RunStudy


def steps_grid(study: RunStudy, policy: str) -> Grid:
    """Give a row to each step."""
    scenario, nouns = study.scenario, study.scenario.nouns
    rows = [
        [Cell(name), Cell.of(step.estimate("reached"), share)]
        + [Cell.of(amount(scenario, step, total), number) for total in ("labels", "work_hours")]
        + [Cell.of(step.estimate("wait_mean"), duration)]
        for name, step in study.samples[policy].steps.items()
    ]
    head = ["Step", f"{capital(nouns.tasks)} that reach it", f"{capital(nouns.labels)} {period(scenario)}"]
    head += [f"Hours {period(scenario)}", "Average wait"]
    note = nouns.fill("The wait is from the end of the step before until this step's first {label} is begun.")
    return Grid(f"Each step{under(scenario, policy)}", list(map(Cell, head)), rows, note)
