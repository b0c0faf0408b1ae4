"""Who has labelled which task.

Assignments are chained by task and by predictor. Whoever skips many tasks also gets one of a few marks, a bit that
every task they have labelled bears, and by which a lane passes those over.
"""

from crowdsim.dispatch.state import NONE
from crowdsim.engines.compiled import lane
from crowdsim.engines.compiled.state import ANYONE, MARKS, Run

MANY_SKIPS = 32


def add(run: Run, seat: int, task: int, row: int) -> None:
    """The task must be out of line."""
    predictor = run.workers[seat]
    run.labels[row].earlier_by_predictor = predictor.last_label
    if predictor.last_label == NONE:
        predictor.first_label = row
    predictor.last_label = row
    predictor.all_labels += 1
    run.tasks[task].marks |= predictor.mark & ~ANYONE


def includes(run: Run, seat: int, task: int) -> bool:
    predictor = run.workers[seat]
    if predictor.mark != ANYONE or predictor.last_label == NONE:
        return run.tasks[task].marks & predictor.mark != 0
    row = run.tasks[task].last_label
    while row >= predictor.first_label and run.labels[row].predictor != predictor.number:
        row = run.labels[row].earlier
        run.effort += 1
    return row >= predictor.first_label


def mark_if_it_pays(run: Run, seat: int) -> None:
    """That is once skipping has cost more than marking will. Marks are handed on in turn, so any number share them."""
    predictor = run.workers[seat]
    if predictor.mark == ANYONE and predictor.skips > predictor.all_labels + MANY_SKIPS:
        number = run.marks_given % MARKS
        run.marks_given += 1
        if run.mark_holders[number] != NONE:
            set_mark(run, run.mark_holders[number], ANYONE)
        run.mark_holders[number] = seat
        set_mark(run, seat, ANYONE << (number + 1))


def set_mark(run: Run, seat: int, mark: int) -> None:
    """Give a mark, or with ANYONE take it away."""
    predictor = run.workers[seat]
    change, row = (predictor.mark ^ mark) & ~ANYONE, predictor.last_label
    predictor.mark, predictor.skips = mark, 0
    while change and row != NONE:
        number = run.labels[row].task
        task = run.tasks[number]
        task.marks ^= change
        if task.lane != NONE:
            lane.change_marks(run, number, task.marks)
        row = run.labels[row].earlier_by_predictor
