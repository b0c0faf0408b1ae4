"""Time inside a simulation: whole milliseconds, and the order of things within one of them."""

NEVER = 2**60

# Events sort by (time, phase, predictor number). Work that takes no time lands in an earlier phase of the same
# instant, so the phases repeat until nothing is left but patience.
LABELS_LAND = 1
DEADLINES = 2
RUN_ENDS = 3
TASKS_ARRIVE = 4
SHIFTS_END = 5  # and breaks begin
VISITS_BEGIN = 6
OTHER_WORK_ENDS = 7
OFFERS = 8
PATIENCE_ENDS = 9


def turn(phase: int, predictor: int) -> int:
    """An event's place within its instant."""
    return (phase << 32) + predictor


def phase_of(turn: int) -> int:
    return turn >> 32
