"""Who has labelled which task.

Assignments are chained by task and by predictor. Whoever skips many tasks also gets one of a few marks, a bit that
every task they have labelled bears, and by which a lane passes those over.
"""

from crowdsim.engines.compiled import lane
from crowdsim.engines.compiled.jit import inlined, jitted
from crowdsim.engines.compiled.state import ANYONE, MARKS, NONE, Run

MANY_SKIPS = 32


@inlined
def add_labeller(run: Run, seat: int, task: int, row: int) -> None:
    """The task must be out of line."""
    predictor, link = run.seats[seat], run.links[row]
    link.on_task, link.by_predictor = run.tasks[task].last_label, predictor.last_label
    run.tasks[task].last_label = predictor.last_label = row
    run.tasks[task].marks |= predictor.mark & ~ANYONE
    predictor.all_labels += 1


@inlined
def has_labelled(run: Run, seat: int, task: int) -> bool:
    predictor = run.seats[seat]
    if predictor.mark != ANYONE or predictor.last_label == NONE:
        return run.tasks[task].marks & predictor.mark != 0
    row = run.tasks[task].last_label
    while row != NONE and run.assignments[row].predictor != predictor.number:
        row = run.links[row].on_task
    return row != NONE


@inlined
def mark_if_it_pays(run: Run, seat: int) -> None:
    """Once skipping has cost more than marking will. Marks are handed on in turn, so any number may share them."""
    state, predictor = run.state[0], run.seats[seat]
    if predictor.mark == ANYONE and predictor.skips > predictor.all_labels + MANY_SKIPS:
        number = state.marks_given % MARKS
        state.marks_given += 1
        if run.mark_holders[number] != NONE:
            set_mark(run, run.mark_holders[number], ANYONE)
        run.mark_holders[number] = seat
        set_mark(run, seat, ANYONE << (number + 1))


@jitted
def set_mark(run: Run, seat: int, mark: int) -> None:
    """Give a mark, or with ANYONE take it away."""
    predictor = run.seats[seat]
    change, row = (predictor.mark ^ mark) & ~ANYONE, predictor.last_label
    predictor.mark, predictor.skips = mark, 0
    while change and row != NONE:
        task = run.assignments[row].task
        run.tasks[task].marks ^= change
        if run.tasks[task].in_line:
            lane.change_marks(run.lanes, task, run.tasks[task].marks)
        row = run.links[row].by_predictor
