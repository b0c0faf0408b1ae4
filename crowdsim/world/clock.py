"""Time inside a simulation: whole milliseconds, and the order of things within one of them."""

from collections.abc import Sequence

NEVER = 2**60

# Events sort by (time, phase, predictor number). Work that takes no time lands in an earlier phase of the same
# instant, so the phases repeat until nothing is left but patience.
LABELS_LAND = 1
DEADLINES = 2
RUN_ENDS = 3
TASKS_ARRIVE = 4
TASKS_AGE = 5  # so that more groups may take them
SHIFTS_END = 6  # and breaks begin
VISITS_BEGIN = 7
OTHER_WORK_ENDS = 8
OFFERS = 9
TASKS_LEAVE = 10
PATIENCE_ENDS = 11


def turn(phase: int, predictor: int) -> int:
    """An event's place within its instant."""
    return (phase << 32) + predictor


def phase_of(turn: int) -> int:
    return turn >> 32


def next_break(breaks: Sequence[int], first: int, last: int, shift_start: int, now: int) -> tuple[int, int]:
    """When the break under way, or else the next one, begins and ends. `breaks` holds begin, end, begin, end..."""
    at = first
    while at < last:  # making a `range` for each label would slow SimPy
        if now < shift_start + breaks[at + 1]:
            return shift_start + breaks[at], shift_start + breaks[at + 1]
        at += 2
    return NEVER, NEVER


def end_of_waiting(out_of_patience: int, shift_end: int, break_begins: int) -> tuple[int, int]:
    """The time and phase at which an idle predictor stops waiting for a task."""
    called_away = min(shift_end, break_begins)
    return (called_away, SHIFTS_END) if called_away <= out_of_patience else (out_of_patience, PATIENCE_ENDS)
