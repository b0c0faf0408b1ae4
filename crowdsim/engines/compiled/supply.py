"""Who is left to label a task."""

from crowdsim.engines.compiled.jit import inlined
from crowdsim.engines.compiled.state import NONE, Run


@inlined
def retire(run: Run, seat: int) -> bool:
    """Count out someone who will never work again. Returns whether that may have exhausted a task."""
    team, is_scarce = run.teams[run.seats[seat].team], False
    run.seats[seat].can_work = False
    for band in range(team.first_band, team.last_band):
        run.supply[band] -= 1
        is_scarce |= run.supply[band] <= run.state[0].most_labels
    return is_scarce


@inlined
def is_exhausted(run: Run, number: int) -> bool:
    task = run.tasks[number]
    left, row = run.supply[task.band], task.last_label
    if task.under_way or left > task.started:
        return False
    while row != NONE:
        labeller = run.assignments[row].predictor
        if labeller < run.state[0].recurring and run.seats[labeller].can_work:
            team = run.teams[run.seats[labeller].team]
            left -= team.first_band <= task.band < team.last_band
        row = run.links[row].on_task
    return left == 0
