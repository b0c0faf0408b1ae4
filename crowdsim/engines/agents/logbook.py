"""What the predictors write down as they work. See engines/records.py for the columns."""

from dataclasses import dataclass, field

from crowdsim.world.world import World

Assignment = tuple[int, int, float, int, int, int, int, bool, bool]
COUNT_EVERY = 4096


@dataclass
class Logbook:
    world: World
    assignments: list[Assignment] = field(default_factory=list)
    used: list[int] = field(default_factory=list)  # places in `assignments`
    duties: list[tuple[int, int, int]] = field(default_factory=list)
    left: list[int] = field(default_factory=list)

    def enter(self, assignment: Assignment) -> int:
        """Returns its place."""
        row = len(self.assignments)
        if row % COUNT_EVERY == 0:
            self.world.count_labels(row)
        self.assignments.append(assignment)
        return row
